//! What a formula smells of.

use std::sync::Arc;

use itertools::{Itertools, izip};
use ndarray::Array1;

use super::odorants::{NOTES, Odorants};
use super::panel::Panels;
use super::{Formula, FormulaError};
use crate::Context;
use crate::data::Level;
use crate::identity::name_or_smiles;
use crate::model::{ModelError, ODORLESS, Output, bundled, find_output};
use crate::table::{Cell, Table};

/// A molecule that is unlike what the model knows is named if it has this much say.
const TELLING: f64 = 0.05;
/// Notes whose usual scores are under this count as about equally rare.
const RARE: f64 = 0.02;

/// The scent model's scores for a blend: the mean of those of its molecules, each by its say.
#[derive(Clone, Debug)]
pub struct Notes {
    /// The model's outputs.
    pub outputs: Arc<[Output]>,
    /// A score for each.
    pub scores: Vec<f64>,
    /// The sum of the squares of the says: 1 for one molecule, and 1/n for n that are equal.
    focus: f64,
}

/// The score from which a blend of this `focus` has a note. A mean over many molecules lies nearer to the score of an
/// average odorant than one molecule's does, so the threshold moves toward that score: halfway at sixteen molecules.
pub(super) fn threshold(output: &Output, focus: f64) -> f64 {
    let floor = if output.label == ODORLESS {
        output.threshold
    } else {
        output.usual.min(output.threshold)
    };
    output.threshold - (output.threshold - floor) * (1.0 - focus.powf(0.25))
}

impl Notes {
    pub(super) fn of(odorants: &Odorants, weights: &Array1<f64>) -> Self {
        Self {
            outputs: odorants.outputs.clone(),
            scores: weights.dot(&odorants.scores).to_vec(),
            focus: weights.dot(weights),
        }
    }

    /// The place of a note, by its label or a synonym.
    pub fn find(&self, label: &str) -> Result<usize, ModelError> {
        find_output(bundled::SCENT, &self.outputs, Some(label))
    }

    /// The score from which the blend has the note at this place.
    pub fn threshold(&self, note: usize) -> f64 {
        threshold(&self.outputs[note], self.focus)
    }

    /// Whether it has that note.
    pub fn has(&self, note: usize) -> bool {
        self.scores[note] > 0.0 && self.scores[note] >= self.threshold(note)
    }

    /// The places of all notes, the most characteristic first. For one molecule that is the order of the scores. Any
    /// blend scores high for common notes such as sweet, so there each score is divided by the root of its usual one.
    pub fn ranked(&self) -> impl Iterator<Item = usize> + use<> {
        let character = |note: usize| {
            self.scores[note]
                / (self.outputs[note].usual + RARE).powf((1.0 - self.focus.powi(4)) / 2.0)
        };
        (0..self.scores.len()).sorted_by(|&a, &b| character(b).total_cmp(&character(a)))
    }

    /// The labels of those that it has, in that order.
    pub fn present(&self) -> impl Iterator<Item = &str> {
        self.ranked()
            .filter(|&note| self.has(note))
            .map(|note| self.outputs[note].label.as_str())
    }
}

/// What a formula smells of.
#[derive(Clone, Debug)]
pub struct BlendSmell {
    /// The formula.
    pub formula: Formula,
    /// Its notes, in the scent model's words.
    pub notes: Notes,
    /// The rating that a panel would give it for each of its 51 words, from 0 to 5, the highest first.
    pub profile: Vec<(&'static str, f64)>,
    /// From 0 to 100.
    pub intensity: f64,
    /// The dilution of the whole at which that holds.
    pub dilution: f64,
    /// The name of each ingredient with its say, the largest first.
    pub says: Vec<(String, f64)>,
    /// The molecules that have much say, and are unlike those that the model learned from.
    pub strangers: Vec<String>,
}

impl BlendSmell {
    /// The says: name, odor_share.
    pub fn ingredient_table(&self) -> Table {
        let row =
            |(name, say): &(String, f64)| -> [Cell; 2] { [name.as_str().into(), (*say).into()] };
        Table::new(["name", "odor_share"], self.says.iter().map(row))
    }

    /// The profile: note, rating.
    pub fn profile_table(&self) -> Table {
        Table::new(
            ["note", "rating"],
            self.profile
                .iter()
                .map(|&(word, rating)| -> [Cell; 2] { [word.into(), rating.into()] }),
        )
    }
}

impl Formula {
    /// For each ingredient, the places of its molecules with the say that it has through each.
    pub(super) fn says(
        &self,
        odorants: &Odorants,
        shares: &[f64],
        weights: &Array1<f64>,
    ) -> Vec<Vec<(usize, f64)>> {
        let of = |it: &super::Ingredient| {
            let present = odorants
                .parts(it)
                .into_iter()
                .filter(|&(place, _)| shares[place] > 0.0);
            present
                .map(|(place, own)| {
                    (
                        place,
                        weights[place] * own * it.amount / self.total / shares[place],
                    )
                })
                .collect()
        };
        self.ingredients.iter().map(of).collect()
    }

    /// What it smells of at a `dilution`, which changes only the intensity.
    pub fn smell(&self, dilution: f64, context: &Context) -> Result<BlendSmell, FormulaError> {
        let dilution = Level::Amount(dilution).dilution()? * self.concentration();
        let odorants = Odorants::of_formulas([self], context)?;
        let shares = odorants.shares(self);
        let weights = odorants.weights(&shares, NOTES);
        let says = izip!(self.ingredients(), self.says(&odorants, &shares, &weights)).map(
            |(it, parts)| {
                (
                    it.name.clone(),
                    parts.iter().map(|part| part.1).sum::<f64>(),
                )
            },
        );
        let strangers = izip!(&odorants.molecules, &odorants.is_strange, &weights)
            .filter(|it| *it.1 && *it.2 >= TELLING);
        Ok(BlendSmell {
            formula: self.clone(),
            notes: Notes::of(&odorants, &weights),
            profile: Panels::bundled().profile(&odorants, &shares),
            intensity: odorants.intensity(&shares, dilution),
            dilution,
            says: says.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect(),
            strangers: strangers
                .map(|it| name_or_smiles(it.0).to_owned())
                .collect(),
        })
    }

    /// How different it smells from `other`, from 0 for the same formula to about 1.
    pub fn distance(&self, other: &Self, context: &Context) -> Result<f64, FormulaError> {
        let odorants = Odorants::of_formulas([self, other], context)?;
        Ok(Panels::bundled().distance(&odorants, &odorants.shares(self), &odorants.shares(other)))
    }
}
