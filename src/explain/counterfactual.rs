//! Counterfactuals (Wellawatte et al. 2022): the nearest molecules across a label's threshold.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Change, ExplainError, Question};
use crate::chem::Molecule;
use crate::data::odorants;
use crate::host::Job;
use crate::learn::OutOfRange;
use crate::model::Model;
use crate::space::Space;
use crate::table::{Cell, Table};

/// The most counterfactuals of one molecule.
const MAX_COUNT: usize = 100;
/// The most similarity that is given up for a neighbor that flips fewer other labels.
const SIDE_EFFECT_COST: f64 = 0.1;
/// Two counterfactuals this similar show the same thing.
const ALIKE: f64 = 0.7;

/// Which way a score is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Toward {
    /// Up or down.
    Either,
    /// Up.
    #[serde(alias = "stronger")]
    Up,
    /// Down.
    #[serde(alias = "weaker")]
    Down,
}

/// How many counterfactuals to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CounterfactualOptions {
    /// The most to give in each direction.
    pub count: usize,
    /// Which way the score is to move.
    pub direction: Toward,
}

impl Default for CounterfactualOptions {
    fn default() -> Self {
        Self {
            count: 3,
            direction: Toward::Either,
        }
    }
}

/// A neighbor with another verdict: across the threshold, of another grade, or clearly more or less.
#[derive(Clone, Debug)]
pub struct Counterfactual {
    /// The neighbor.
    pub molecule: Molecule,
    /// Its similarity to the base.
    pub similarity: f64,
    /// Its score.
    pub score: f64,
    /// How it differs from the base.
    pub change: Change,
    /// The other labels that it gains (true) or loses (false), the largest change in score first.
    pub also_changed: Vec<(String, bool)>,
}

impl Counterfactual {
    /// The other labels that flip: "green" for one that is gained, "not green" for one that is lost.
    pub fn side_effects(&self) -> impl Iterator<Item = String> {
        let flip = |(label, gained): &(String, bool)| {
            if *gained {
                label.clone()
            } else {
                format!("not {label}")
            }
        };
        self.also_changed.iter().map(flip)
    }
}

/// The counterfactuals of one molecule for one label.
#[derive(Clone, Debug)]
pub struct Counterfactuals {
    /// What they explain.
    pub question: Question,
    /// Those that score higher and then those that score lower, each with the most similar first.
    pub found: Vec<Counterfactual>,
    /// The number of neighbors that were searched.
    pub neighbors: usize,
    /// The seed that drew them, if they were sampled.
    pub seed: Option<u64>,
}

impl Counterfactuals {
    /// Searches `space` for neighbors that differ from each other, and flip few other labels.
    pub fn find(
        model: &dyn Model,
        question: Question,
        space: &Space,
        options: CounterfactualOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        OutOfRange::check_count("count", options.count, 1, MAX_COUNT)?;
        let scores = space.scores(model, job)?;
        let (outputs, before) = (&question.prediction.outputs, &question.prediction.scores);
        let flips =
            |row: usize, label: usize| outputs[label].differs(before[label], scores[[row, label]]);
        let others = |row: usize| {
            (0..outputs.len()).filter(move |&label| {
                label != question.index && outputs[label].is_yes_or_no() && flips(row, label)
            })
        };
        let merit = |row: usize| {
            let flipped = others(row).count() as f64;
            space.similarities()[row] - SIDE_EFFECT_COST * flipped / (flipped + 2.0)
        };
        let rises = |score: f64| score > question.score();
        let unwanted = |row: usize| {
            if rises(scores[[row, question.index]]) {
                Toward::Down
            } else {
                Toward::Up
            }
        };
        let crossing = (0..scores.nrows())
            .filter(|&row| flips(row, question.index) && options.direction != unwanted(row));
        let ranked = crossing
            .map(|row| (row, merit(row)))
            .sorted_by(|a, b| b.1.total_cmp(&a.1));

        let mut found: Vec<Counterfactual> = Vec::new();
        for (row, _) in ranked {
            job.check()?;
            let (molecule, score) = (&space.neighbors()[row], scores[[row, question.index]]);
            let peers = found
                .iter()
                .filter(|other| rises(other.score) == rises(score));
            // A geometric isomer of the base is as similar to the others as the base is.
            let alike = |other: &Counterfactual| {
                other.similarity < 1.0 && other.molecule.similarity(molecule) >= ALIKE
            };
            if peers.clone().count() == options.count || peers.clone().any(alike) {
                continue;
            }
            let change = Change::between(space.base(), molecule)?;
            if peers
                .clone()
                .any(|other| other.change.to_string() == change.to_string())
            {
                continue;
            }
            let shift = |label: usize| scores[[row, label]] - before[label];
            let also_changed =
                others(row).sorted_by(|&a, &b| shift(b).abs().total_cmp(&shift(a).abs()));
            found.push(Counterfactual {
                molecule: molecule.clone(),
                similarity: space.similarities()[row],
                score,
                change,
                also_changed: also_changed
                    .map(|label| (outputs[label].label.clone(), shift(label) > 0.0))
                    .collect(),
            });
        }
        found.sort_by(|a, b| {
            rises(b.score)
                .cmp(&rises(a.score))
                .then(b.similarity.total_cmp(&a.similarity))
        });
        Ok(Self {
            question,
            found,
            neighbors: space.neighbors().len(),
            seed: space.seed(),
        })
    }

    /// A row for each.
    pub fn table(&self) -> Table {
        let row = |found: &Counterfactual| -> [Cell; 6] {
            [
                (&found.molecule).into(),
                found.similarity.into(),
                found.score.into(),
                found.change.to_string().into(),
                found.side_effects().collect(),
                odorants::identify(&found.molecule)
                    .map(|odorant| odorant.name)
                    .into(),
            ]
        };
        let columns = [
            "smiles",
            "similarity",
            "score",
            "change",
            "also_changed",
            "name",
        ];
        Table::new(columns, self.found.iter().map(row)).with_origin(self.clone())
    }
}
