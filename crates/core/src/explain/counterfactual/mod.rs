//! Counterfactuals (Wellawatte et al. 2022): the nearest molecules across a label's threshold.

mod choice;
mod search;

use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;

use super::{Change, Question};
use crate::identity::cas_of;
use crate::neighbors::{NeighborOptions, Route, Space};
use crate::regulation::{Regulations, Status};
use crate::table::{Cell, Table};

/// Where counterfactuals are sought.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// What says which molecules are prohibited.
    pub regulations: &'a Regulations,
    /// Whether named edits and well-known odorants are tried first.
    pub edits: bool,
    /// The molecules to try after those. If absent they are sampled, unless the method is edits.
    pub space: Option<&'a Space>,
    /// How neighbors are made.
    pub neighbors: &'a NeighborOptions,
}

/// Which way a score is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Toward {
    /// Up or down.
    Either,
    /// Up.
    Up,
    /// Down.
    Down,
    /// Up, but down for a detection threshold.
    Stronger,
    /// The other way.
    Weaker,
}

/// How many counterfactuals to find.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CounterfactualOptions {
    /// The most to give in each direction.
    pub count: usize,
    /// Which way the score is to move.
    pub direction: Toward,
    /// The least change of the score that counts, in place of another verdict. For a logarithm, 1 is ten times.
    pub by: Option<f64>,
    /// Whether prohibited molecules may be among them. In a search as it was published, they always may.
    pub prohibited: bool,
}

impl Default for CounterfactualOptions {
    fn default() -> Self {
        Self {
            count: 3,
            direction: Toward::Either,
            by: None,
            prohibited: false,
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
    /// The edits that make it, if they are known.
    pub route: Option<Route>,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What the rules say of it.
    pub status: Status,
    /// The other labels that it gains (true) or loses (false), the largest change in score first.
    pub also_changed: Vec<(String, bool)>,
}

impl Counterfactual {
    /// The edits, or else the groups that it loses and gains.
    pub fn words(&self) -> String {
        self.route
            .as_ref()
            .map_or_else(|| self.change.to_string(), Route::to_string)
    }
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
    /// Those that score higher and then those that score lower, each with the most instructive first.
    pub found: Vec<Counterfactual>,
    /// The least change of the score that was asked for.
    pub by: Option<f64>,
    /// The number of neighbors that were searched.
    pub neighbors: usize,
    /// The seed that drew them, if they were sampled.
    pub seed: Option<u64>,
}

impl Counterfactuals {
    /// The same with only some of those that were found, in the order of `rows`.
    pub fn picked(&self, rows: &[usize]) -> Self {
        Self {
            found: rows.iter().map(|&row| self.found[row].clone()).collect(),

            ..self.clone()
        }
    }

    /// A row for each.
    pub fn table(&self) -> Table {
        let row = |found: &Counterfactual| -> [Cell; 9] {
            [
                (&found.molecule).into(),
                found.similarity.into(),
                found.score.into(),
                found.words().into(),
                found.side_effects().collect(),
                found.name.clone().into(),
                found.route.as_ref().map(Route::steps).into(),
                cas_of(&found.molecule).first().copied().into(),
                (&found.status).into(),
            ]
        };
        let columns = [
            "smiles",
            "similarity",
            "score",
            "change",
            "also_changed",
            "name",
            "steps",
            "cas",
            "status",
        ];
        Table::new(columns, self.found.iter().map(row))
    }
}
