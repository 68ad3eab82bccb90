//! The structural families that make a scent.
//!
//! A scent is seldom one thing: musks are macrocycles, or crowded indanes and tetralins, or nitrobenzenes. One
//! linear fit averages these into a false rule, so each gets a rule of its own.

mod condition;
mod evidence;
mod exemplars;
mod membership;
mod nearest;
mod rule;
mod trial;

use std::cmp::Reverse;

use itertools::Itertools;

use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;

use self::trial::{Judged, Trial};
use super::rounded;
use crate::table::{Cell, Table};

pub(super) use evidence::Evidence;
pub use exemplars::Exemplar;
pub use membership::Membership;
pub use nearest::{Mark, NearestScent};
pub use rule::{Rule, RuleError};

/// Of a family's molecules with the scent, this share must be in no larger family.
const LEAST_NOVELTY: f64 = 0.25;

/// How well a rule, or several, tell a scent on molecules that did not shape them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldOut {
    /// The number of such molecules that are held.
    pub held: usize,
    /// How many of those have the scent.
    pub hits: usize,
    /// The number of such molecules that have the scent, held or not.
    pub total: usize,
}

impl HeldOut {
    fn of(held: &[Judged], total: usize) -> Self {
        Self {
            held: held.len(),
            hits: held.iter().filter(|it| it.has_scent).count(),
            total,
        }
    }

    /// The share of the molecules held that have the scent.
    pub fn precision(self) -> f64 {
        self.hits as f64 / self.held.max(1) as f64
    }

    /// The share of the scent's molecules that are held.
    pub fn coverage(self) -> f64 {
        self.hits as f64 / self.total.max(1) as f64
    }
}

/// Molecules of one kind that tend to have a scent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Family {
    /// What its members have in common.
    pub rule: Rule,
    /// The number of the scent's molecules that it holds.
    pub molecules: usize,
    /// Whether records say which molecules have the scent. If not, the model does.
    pub recorded: bool,
    /// Its precision and coverage.
    pub held_out: HeldOut,
    /// The share of its members that the model gives the scent.
    pub agreement: f64,
    /// The share of the folds without which it is found all the same.
    pub stability: f64,
    /// Well-known members that have the scent.
    pub examples: Vec<Exemplar>,
    /// A molecule like those that breaks one condition, and lacks the scent.
    pub near_miss: Option<Exemplar>,
}

/// The families of one scent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Families {
    /// At most four, the largest first.
    #[serde(rename = "families")]
    pub list: Vec<Family>,
    /// The precision and coverage of all of them together.
    pub held_out: HeldOut,
    /// The share of the scent's molecules that one of them holds.
    pub explained: f64,
    /// The share of all molecules that have the scent, which is the precision of a guess.
    pub prevalence: f64,
}

impl Families {
    /// Finds the families of the output at `index`, and keeps those that hold up on the folds.
    pub(super) fn find(evidence: &Evidence, index: usize) -> Self {
        let (census, trial) = (evidence.census, Trial::new(evidence, index));
        let (mut list, mut unseen, mut scented) = (Vec::new(), Vec::new(), Vec::new());

        let rules = evidence.rules(index, None).into_iter();
        for rule in rules.sorted_by_cached_key(|rule| Reverse(trial.support(rule))) {
            let is_new = || {
                trial.novelty(&rule, list.iter().map(|it: &Family| &it.rule.0[..])) >= LEAST_NOVELTY
            };
            let Some(verdict) = trial.judge(&rule).filter(|_| is_new()) else {
                continue;
            };
            let held = trial.held_by(&rule).collect_vec();
            let predicted = held.iter().filter(|it| census.is_predicted(it.row, index));
            let own = held.iter().copied().filter(|it| it.has_scent).collect_vec();
            list.push(Family {
                molecules: own.len(),
                recorded: census.is_recorded(index),
                agreement: rounded(predicted.count() as f64 / held.len() as f64),
                stability: verdict.stability,
                held_out: HeldOut::of(&verdict.unseen, verdict.total),
                examples: Vec::new(),
                near_miss: None,
                rule: Rule(rule),
            });
            unseen.extend(verdict.unseen);
            scented.extend(own);
        }
        list.sort_by_key(|family| Reverse(family.molecules));
        exemplars::choose(&mut list, evidence, index);
        let total = trial.members.iter().filter(|it| it.has_scent).count();
        Self {
            held_out: HeldOut::of(&unseen.into_iter().unique().collect_vec(), total),
            explained: rounded(scented.iter().unique().count() as f64 / total.max(1) as f64),
            prevalence: rounded(total as f64 / trial.members.len().max(1) as f64),
            list,
        }
    }

    /// The family that holds `molecule`; of several, the one whose members most often have the scent.
    pub fn holding(&self, molecule: &Molecule) -> Option<&Family> {
        let holding = self.list.iter().filter(|it| it.rule.holds(molecule));
        holding.max_by(|a, b| a.held_out.precision().total_cmp(&b.held_out.precision()))
    }

    /// The share of the scent's molecules that no family explains.
    pub fn unexplained(&self) -> f64 {
        rounded(1.0 - self.explained)
    }

    /// A row for each family.
    pub fn table(&self) -> Table {
        let row = |family: &Family| -> [Cell; 10] {
            [
                family.rule.name().into(),
                family.rule.to_string().into(),
                family.molecules.into(),
                family.held_out.precision().into(),
                family.held_out.coverage().into(),
                family.examples.iter().map(|it| it.name.clone()).collect(),
                family.near_miss.as_ref().map(|it| it.name.clone()).into(),
                family.agreement.into(),
                family.stability.into(),
                family.held_out.held.into(),
            ]
        };
        let columns = [
            "name",
            "rule",
            "molecules",
            "precision",
            "coverage",
            "examples",
            "near_miss",
            "agreement",
            "stability",
            "checked",
        ];
        Table::new(columns, self.list.iter().map(row))
    }
}
