//! What the search for families sees: the members of a population, and molecules like them that the model scores.

use std::collections::HashSet;

use itertools::Itertools;
use ndarray::Array2;
use sillage_base::Job;
use sillage_base::random::mix;
use sillage_chem::Molecule;
use sillage_learn::rules::{Conjunction, Price, RuleSearch};

use super::condition::{CONDITIONS, Condition, Reading};

use crate::explain::ExplainError;
use crate::explain::population::Census;
use crate::model::Model;
use crate::neighbors::relatives;

/// The number of folds on which families are checked.
pub(super) const FOLDS: usize = 5;
/// The most families of one scent.
const MAX_FAMILIES: usize = 4;
/// The most conditions in a rule.
const MAX_CONDITIONS: usize = 4;
/// The generated molecules for each real one, and the most of them.
const GENERATED: (usize, usize) = (3, 20_000);

/// What all the generated molecules together weigh against the real ones.
const GENERATED_WEIGHT: f32 = 0.3;
/// A rule gains by a molecule whose chance of the label is over this share of the best possible F1. A half
/// would be right if rules could reach that F1.
const BAR: f32 = 0.38;
/// What a named group costs a rule: so many molecules, and this share of those that have the label.
const COST: (f32, f32) = (0.3, 0.004);

/// Molecules as the conditions that they meet: first the members, and then the generated ones.
pub(in crate::explain) struct Evidence<'a> {
    pub census: &'a Census<'a>,
    pub cases: Vec<Vec<u16>>,
    /// For each case, a bit for the fold of each real molecule that it is or comes from.
    folds: Vec<u8>,
    /// Generated molecules × outputs: whether the model gives the label.
    verdicts: Array2<bool>,
}

/// Stereoisomers share a fold.
fn fold_of(outline: u32) -> u8 {
    1 << (mix(outline.into()) % FOLDS as u64)
}

impl<'a> Evidence<'a> {
    /// Real molecules alone leave a rule untested: if the only nitro compounds on record are musks, "a nitro
    /// group" is a perfect rule. Generated molecules show which conditions the model needs. They do not
    /// depend on the user's seed, so neither do the families.
    pub fn of(model: &dyn Model, census: &'a Census<'a>, job: &Job) -> Result<Self, ExplainError> {
        let (tested, shaping): (Vec<_>, Vec<_>) = census.members.iter().partition(|it| it.is_test);
        let tested = tested.iter().map(|it| &it.molecule).chain(census.withheld);
        let tested: HashSet<u32> = tested.map(Molecule::outline).collect();
        let shaping = shaping.iter().map(|it| it.molecule.clone()).collect_vec();
        let real: HashSet<u32> = shaping.iter().map(Molecule::outline).collect();

        let count = (GENERATED.0 * shaping.len()).min(GENERATED.1);
        let mut generated = relatives(&shaping, count, 0, job)?;
        generated.retain(|it| {
            let outline = it.molecule.outline();
            let mut kin = it.parents.iter().chain([&outline]);
            !real.contains(&outline) && !kin.any(|outline| tested.contains(outline))
        });
        let folds =
            (census.members.iter())
                .map(|it| fold_of(it.molecule.outline()))
                .chain(generated.iter().map(|it| {
                    (it.parents.iter()).fold(0, |folds, &parent| folds | fold_of(parent))
                }))
                .collect();
        let generated = generated.into_iter().map(|it| it.molecule).collect_vec();
        let all = census.members.iter().map(|it| &it.molecule);
        let all = all.chain(&generated).collect_vec();
        let stage = job.stage("Reading structures", all.len());
        let cases = stage.map(&all, |molecule| Reading::of(molecule).conditions())?;
        drop(stage);
        let scores = model.score(&generated, job)?;
        Ok(Self {
            verdicts: Array2::from_shape_fn(scores.dim(), |place| {
                census.outputs[place.1].accepts(scores[place])
            }),
            census,
            cases,
            folds,
        })
    }

    /// Whether the member at `row` is in a fold.
    pub fn is_in_fold(&self, row: usize, fold: usize) -> bool {
        self.folds[row] >> fold & 1 == 1
    }

    /// The weight of a case in the search for the output at `index`, and the chance that it has the label.
    fn belief(&self, row: usize, index: usize) -> (f32, f32) {
        let (census, members) = (self.census, self.census.members.len());
        if row >= members {
            let weight = GENERATED_WEIGHT * members as f32 / self.verdicts.nrows() as f32;
            return (weight, self.verdicts[[row - members, index]].into());
        }
        let (votes, verdict) = (
            census.votes(row, index),
            f32::from(census.is_predicted(row, index)),
        );
        let chance = match votes.cast {
            0 => verdict,
            cast => verdict.midpoint(f32::from(votes.in_favor) / f32::from(cast)),
        };
        ((!census.members[row].is_test).into(), chance)
    }

    /// The rules for the output at `index`. The search does not see the test split, nor the fold `without`.
    pub fn rules(&self, index: usize, without: Option<usize>) -> Vec<Conjunction> {
        let belief = |row: usize| match without {
            Some(fold) if self.is_in_fold(row, fold) => (0.0, 0.0),
            _ => self.belief(row, index),
        };
        let beliefs = (0..self.cases.len()).map(belief).collect_vec();
        let total: f32 = beliefs.iter().map(|(weight, chance)| weight * chance).sum();
        let bar = BAR * best_f1(&beliefs[..self.census.members.len()]);
        let price = |condition: &Condition| Price {
            stands_alone: !condition.noun().is_empty(),
            cost: (COST.0 + COST.1 * total) * obscurity(*condition),
        };
        let search = RuleSearch {
            cases: &self.cases,
            prices: &CONDITIONS.iter().map(price).collect_vec(),
            most_conditions: MAX_CONDITIONS,
            most_rules: MAX_FAMILIES,
        };
        let gains = beliefs
            .iter()
            .map(|(weight, chance)| weight * (chance - bar));
        search.cover(&gains.collect_vec())
    }
}

/// How many times the cost of a named group a condition has. What is harder to read must gain more.
fn obscurity(condition: Condition) -> f32 {
    match condition {
        Condition::AtLeast(_) | Condition::AtMost(_) => 0.6,
        Condition::Apart(..) => 3.0,
        Condition::Feature(feature)
            if feature.is_absence && feature.noun.is_empty() && feature.adjective.is_empty() =>
        {
            3.0
        }
        _ if condition.noun().is_empty() && condition.adjective().is_empty() => 2.0,
        Condition::Feature(feature) if !feature.noun.is_empty() && !feature.is_union() => 1.0,
        _ => 1.4,
    }
}

/// The best F1 that any choice among cases with these weights and chances can expect.
fn best_f1(cases: &[(f32, f32)]) -> f32 {
    let total: f32 = cases.iter().map(|(weight, chance)| weight * chance).sum();
    let ranked = cases.iter().sorted_by(|a, b| b.1.total_cmp(&a.1));
    let scores = ranked.scan((0.0, 0.0), |(held, hits), (weight, chance)| {
        (*held, *hits) = (*held + weight, *hits + weight * chance);
        Some(2.0 * *hits / (*held + total))
    });
    scores.fold(0.0, f32::max)
}
