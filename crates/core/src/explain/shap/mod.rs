//! SHAP (Lundberg and Lee 2017): how much each feature, or each part of a molecule, adds to its score.

mod importance;
mod structure;

use itertools::Itertools;
use ndarray::{Array2, ArrayView1};
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_base::random::DEFAULT_SEED;
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;
use sillage_learn::metrics::mean;

use super::{ExplainError, Question};
use crate::identity::name_or_smiles;
use crate::model::{Column, InputKind, Model, Trained};
use crate::table::{Cell, Table};

pub use importance::{Clusters, Importance, ImportanceOptions};

/// The most molecules in a background.
const MAX_BACKGROUND: usize = 2000;

/// Among what the score is shared out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Players {
    /// The features that the model reads. One that is left out takes its value from the background.
    Features,
    /// The atoms. One that is left out is masked in the graph.
    Atoms,
    /// The molecule's ring systems, functional groups and chains, masked likewise.
    Groups,
    /// The same parts, for any model: one that is left out is removed, and hydrogen takes its place.
    Fragments,
}

/// How Shapley values are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShapOptions {
    /// If absent, what suits the model.
    pub players: Option<Players>,
    /// The number of random orders of the players, where the values are not exact.
    pub samples: usize,
    /// Their seed.
    pub seed: u64,
}

impl Default for ShapOptions {
    fn default() -> Self {
        Self {
            players: None,
            samples: 160,
            seed: DEFAULT_SEED,
        }
    }
}

impl ShapOptions {
    fn players_for(&self, model: &dyn Model) -> Result<Players, ExplainError> {
        OutOfRange::check_count("samples", self.samples, 4, 1_000_000)?;
        match (self.players, model.trained().map(Trained::reads)) {
            (None | Some(Players::Features), Some(InputKind::Features)) => Ok(Players::Features),
            (None, Some(InputKind::Graph)) => Ok(Players::Groups),
            (Some(masked @ (Players::Atoms | Players::Groups)), Some(InputKind::Graph)) => {
                Ok(masked)
            }
            (None | Some(Players::Fragments), _) => Ok(Players::Fragments),
            (Some(Players::Features), _) => Err(ExplainError::Players(
                "features are players only for a model that reads nothing else",
            )),
            (Some(_), _) => Err(ExplainError::Players(
                "atoms and groups are masked only for a model that reads nothing but the graph",
            )),
        }
    }
}

/// The cases whose features stand in for those that are left out.
#[derive(Clone, Debug)]
pub struct Background {
    name: String,
    features: Array2<f32>,
}

impl Background {
    /// The one that a model carries.
    pub fn of(model: &Trained) -> Self {
        let features = model.background().clone();
        Self {
            name: format!(
                "a sample of {} training molecules ({})",
                features.nrows(),
                model.data()
            ),
            features,
        }
    }

    /// One of the user's choice. `rows` has the columns that the model reads, if any.
    pub fn given(
        model: &dyn Model,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        OutOfRange::check_count(
            "the size of the background",
            molecules.len(),
            1,
            MAX_BACKGROUND,
        )?;
        let model = model
            .trained()
            .filter(|model| model.reads() == InputKind::Features)
            .ok_or(ExplainError::NoBackground)?;
        let name = match molecules {
            [only] => name_or_smiles(only).to_owned(),
            _ => format!("the {} given molecules", molecules.len()),
        };
        Ok(Self {
            name,
            features: model.features(molecules, rows, job)?,
        })
    }
}

/// One player's part of a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Contribution {
    /// What the player is. For an atom, the theme is the group that it is in.
    pub player: Column,
    /// Its Shapley value.
    pub value: f64,
    /// The standard error of that; 0 if it is exact.
    pub error: f64,
    /// For a feature, its value in the molecule and its mean in the background. Either may be missing.
    pub feature: [Option<f64>; 2],
    /// For a part of the molecule, its atoms by their order in the SMILES.
    pub atoms: Vec<usize>,
}

/// The contributions that share a theme.
#[derive(Clone, Debug)]
pub struct Theme<'a> {
    /// The sum of their values.
    pub value: f64,
    /// Its standard error, if theirs are independent.
    pub error: f64,
    /// The one that does most toward that sum.
    pub lead: &'a Contribution,
}

/// A score, shared out.
#[derive(Clone, Debug)]
pub struct Attribution {
    /// What it explains.
    pub question: Question,
    /// Among what.
    pub players: Players,
    /// How the values were found, in words.
    pub method: String,
    /// What the base is the score of, in words.
    pub background: String,
    /// The score with no player. The values add up to the rest.
    pub base: f64,
    /// The seed of any sampling.
    pub seed: u64,
    /// The largest first.
    pub contributions: Vec<Contribution>,
}

impl Attribution {
    /// Shares out the score in `question`. `row` has the molecule's columns, if the model reads any.
    pub fn of(
        model: &dyn Model,
        question: Question,
        row: Option<&Table>,
        background: Option<&Background>,
        options: ShapOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        let players = options.players_for(model)?;
        let mut attribution = match (players, model.trained()) {
            (Players::Features, Some(model)) => {
                let features =
                    model.features(std::slice::from_ref(question.molecule()), row, &job.quiet())?;
                Self::of_features(
                    model,
                    question,
                    features.row(0),
                    background.unwrap_or(&Background::of(model)),
                    options,
                    job,
                )?
            }
            _ if background.is_some() => return Err(ExplainError::NoBackground),
            _ => structure::attribute(model, question, players, options, job)?,
        };
        attribution
            .contributions
            .sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        Ok(attribution)
    }

    /// The contributions are in the order of the features.
    fn of_features(
        model: &Trained,
        question: Question,
        case: ArrayView1<f32>,
        background: &Background,
        options: ShapOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        let rows = &background.features;
        let pairs = options.samples.div_ceil(2 * rows.nrows()).max(2);
        let mut shares = model.shap(case, question.index, rows, (pairs, options.seed), job)?;
        let (base, total) = (shares.base, shares.values.iter().sum::<f64>());
        if model.fades() && total != 0.0 {
            // Fading is no feature's doing, so all share it.
            let wanted = question.prediction.scores[question.index] - base;
            shares.bend(|score| base + (score - base) * wanted / total);
        }
        let contribution = |(index, player): (usize, Column)| {
            let known = rows
                .column(index)
                .into_iter()
                .filter(|value| !value.is_nan())
                .map(|&value| value.into())
                .collect_vec();
            Contribution {
                player,
                value: shares.values[index],
                error: shares.variances[index].sqrt(),
                feature: [case[index].into(), mean(&known)]
                    .map(|value| value.is_finite().then_some(value)),
                atoms: Vec::new(),
            }
        };
        let sampling = format!("sampled from {} orders", 2 * pairs * rows.nrows());
        Ok(Self {
            question,
            players: Players::Features,
            method: match model.shap_methods() {
                (true, false) => "TreeSHAP".to_owned(),
                (true, true) => format!("TreeSHAP for the trees, and the rest {sampling}"),
                (false, _) => sampling,
            },
            background: background.name.clone(),
            base: shares.base,
            seed: options.seed,
            contributions: model
                .columns()
                .into_iter()
                .enumerate()
                .map(contribution)
                .collect(),
        })
    }

    /// The contributions by theme, the largest first.
    pub fn themes(&self) -> Vec<Theme<'_>> {
        let themes = self
            .contributions
            .iter()
            .into_group_map_by(|it| &it.player.theme);
        let themes = themes
            .into_iter()
            .sorted_by_key(|theme| theme.0)
            .filter_map(|(_, members)| {
                let value: f64 = members.iter().map(|it| it.value).sum();
                let error = members
                    .iter()
                    .map(|it| it.error.powi(2))
                    .sum::<f64>()
                    .sqrt();
                let lead = members
                    .into_iter()
                    .max_by(|a, b| (a.value * value).total_cmp(&(b.value * value)))?;
                Some(Theme { value, error, lead })
            });
        themes
            .sorted_by(|a, b| b.value.abs().total_cmp(&a.value.abs()))
            .collect()
    }

    /// A row for each player.
    pub fn table(&self) -> Table {
        let of_features = self.players == Players::Features;
        let row = |Contribution {
                       player,
                       value,
                       error,
                       feature,
                       atoms,
                   }: &Contribution| {
            let rest: Vec<Cell> = if of_features {
                vec![
                    player.meaning.as_str().into(),
                    feature[0].into(),
                    feature[1].into(),
                ]
            } else {
                vec![atoms.iter().copied().collect()]
            };
            [
                vec![
                    player.name.as_str().into(),
                    (*value).into(),
                    (*error).into(),
                    player.theme.as_str().into(),
                ],
                rest,
            ]
            .concat()
        };
        let rest: &[&str] = if of_features {
            &["meaning", "feature", "usual"]
        } else {
            &["atoms"]
        };
        Table::new(
            [&["name", "value", "error", "theme"], rest].concat(),
            self.contributions.iter().map(row),
        )
    }

    /// A row for each theme.
    pub fn theme_table(&self) -> Table {
        let row = |Theme { value, error, lead }: Theme| -> [Cell; 4] {
            [
                lead.player.theme.as_str().into(),
                value.into(),
                error.into(),
                lead.player.meaning.as_str().into(),
            ]
        };
        Table::new(
            ["name", "value", "error", "lead"],
            self.themes().into_iter().map(row),
        )
    }
}
