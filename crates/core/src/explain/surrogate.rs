//! A linear stand-in for a model, and which of its terms deserve to be reported.

use itertools::{Itertools, izip};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sillage_learn::regression::{Observation, Sample, Stopping, effective_count};
use sillage_learn::significance::{fallback, p_value};

use super::features::Vocabulary;
use crate::model::Scale;
use crate::neighbors::{Drawn, Origin, Space};

/// Added to a probability and to its complement. Far below it, a change means nothing to a nose.
const FLOOR: f64 = 0.003;
/// The least effect on a probability that matters, in log-odds: a third more or a quarter less.
const LEAST_LOGIT_EFFECT: f64 = 0.3;
/// The least effect on a plain number that matters, in standard deviations of the response.
const LEAST_RELATIVE_EFFECT: f64 = 0.2;

/// The number of ways in which the observations are halved. Each half chooses once.
const HALVINGS: u32 = 20;
/// The share of the trials that must confirm a finding.
const QUORUM: f64 = 0.5;
/// The chance of any false finding. Each trial tests at this level times the quorum.
const FAMILY_LEVEL: f64 = 0.05;
/// The most features that one trial chooses.
const MAX_TERMS: usize = 15;
/// The least t with which a feature is chosen.
const LEAST_T: f64 = 3.0;
/// The least share of a feature's variance that must be its own: a variance inflation of 5.
const LEAST_NOVELTY: f64 = 0.2;
/// The published fit's threshold, for each feature on its own.
const PAPER_LEVEL: f64 = 0.05;
/// The published fit's regularization.
const PAPER_RIDGE: f64 = 1e-3;
/// The published fit leaves out the observations that weigh less.
const PAPER_LEAST_WEIGHT: f64 = 1e-6;
/// The weights are flattened until they amount to this many neighbors.
const LEAST_EFFECTIVE_NEIGHBORS: f64 = 350.0;

/// The weight of a named edit among sampled mutants. No seed changes the edits.
const EDIT_WEIGHT: f64 = 16.0;
/// The most weight of a mutant among edits.
const MAX_MUTANT_WEIGHT: f64 = 4.0;
/// There, a mutant that is drawn once counts as this many draws.
const FLUKE: f64 = 0.02;

/// How a surrogate is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FitMethod {
    /// Choose features on half of the observations and test them on the other half, many times over.
    #[default]
    Select,
    /// As published, and as exmol does it: all the features at once, each tested on the observations that fitted it.
    Paper,
}

/// A significant term of a surrogate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub feature: u32,
    /// What having the feature adds to the response.
    pub effect: f64,
    pub t: f64,
    /// The effect times the feature's standard deviation: how much of the variation is its doing.
    pub importance: f64,
}

/// Which features should speak, where several could.
pub(super) trait Preferences: Sync {
    /// The least share of the variation that a feature must explain to be worth a mention.
    const LEAST_SHARE: f64;
    /// The effective number of clusters, in each half, in which a feature must change.
    const LEAST_SUPPORT: f64;

    /// How much more a feature counts than its share of the variation; 1 for no preference.
    fn favor(&self, feature: u32) -> f64;

    /// Whether two features say so nearly the same that one must do.
    fn clash(&self, a: u32, b: u32) -> bool;
}

/// A surrogate's significant terms, and how well it follows the model.
#[derive(Clone, Debug)]
pub(super) struct Surrogate {
    pub terms: Vec<Term>,
    pub correlation: f64,
}

/// A score on the scale where effects add up: log-odds for a probability.
pub(super) fn linear(score: f64, scale: Scale, fit: FitMethod) -> f64 {
    let floor = match (scale, fit) {
        (Scale::Number | Scale::Grade | Scale::Amount, _) => return score,
        (Scale::Probability, FitMethod::Select) => FLOOR,
        // Only to keep it finite.
        (Scale::Probability, FitMethod::Paper) => f32::EPSILON.into(),
    };
    ((score + floor) / (1.0 - score + floor)).ln()
}

/// The scent paper's weight for a neighbor: a half at similarity 0.5, and steep on both sides.
pub(super) fn weight(similarity: f64) -> f64 {
    1.0 / (1.0 + (similarity.recip() - 1.0).powi(5))
}

/// Weights that do not let a handful of neighbors, or the luck of the draw, decide everything.
///
/// Any change to a molecule of a few atoms halves its similarity, so the paper's weight is raised
/// to a power below 1 as need be. And the neighbors that every seed draws often count for more than
/// those that one seed chances on.
pub(super) fn steady_weights(space: &Space) -> Vec<f64> {
    let has_edits = space.seed().is_some() && space.origins().iter().any(|it| it.route.is_some());
    let often = |origin: &Origin| match origin.drawn {
        None if has_edits => EDIT_WEIGHT,
        None => 1.0,
        // The edits carry the fit, so the luck of a single draw can be left out of it.
        Some(Drawn { draws, weight }) if has_edits => {
            let redrawn = (draws as f64 - 1.0).max(FLUKE) / draws as f64;
            (weight * redrawn.sqrt()).min(MAX_MUTANT_WEIGHT)
        }
        Some(drawn) => drawn.weight,
    };
    let parts = izip!(space.similarities(), space.origins())
        .map(|(&similarity, origin)| (weight(similarity), often(origin)))
        .collect_vec();
    let at = |power: f64| {
        parts
            .iter()
            .map(move |(near, often)| near.powf(power) * often)
    };
    let wanted = LEAST_EFFECTIVE_NEIGHBORS.min(0.6 * space.neighbors().len() as f64);
    let mut powers = (1..=20).rev().map(|step| f64::from(step) / 20.0);
    let power = powers.find(|&power| effective_count(at(power)) >= wanted);
    at(power.unwrap_or(0.0)).collect()
}

impl Surrogate {
    /// The published fit, as exmol 3.3 makes it.
    pub fn as_published(observations: &[Observation], vocabulary: &Vocabulary) -> Self {
        let sample = Sample::new(
            observations
                .iter()
                .filter(|row| row.weight > PAPER_LEAST_WEIGHT),
            vocabulary.len(),
        );
        // RDKit's MACCS keys have one more bit, which is never set.
        let width = vocabulary.len() + usize::from(matches!(vocabulary, Vocabulary::Maccs));
        let (fit, t) = sample.fit_as_exmol(PAPER_RIDGE, observations.len().saturating_sub(width));
        let freedom = effective_count(observations.iter().map(|row| row.weight));
        let terms = izip!(0.., &fit.coefficients, t)
            .filter(|&(_, _, t)| p_value(t, freedom) < PAPER_LEVEL)
            .map(|(feature, &effect, t)| Term {
                feature,
                effect,
                t,
                importance: t.abs(),
            });
        Self::ranked(terms, sample.correlation(&fit))
    }

    /// Keeps the features that are chosen on one half and confirmed on the other, over many
    /// halvings (Meinshausen, Meier and Bühlmann 2009).
    ///
    /// A model has no noise, so t grows with the sample, and choosing inflates it: hence the other
    /// half, and a least effect. One halving leaves much to chance: hence many. The bits of `keys`,
    /// one for each cluster, say which half it is in.
    pub fn selected(
        observations: &[Observation],
        keys: &[u64],
        features: usize,
        scale: Scale,
        preferences: &impl Preferences,
    ) -> Self {
        let whole = Sample::new(observations, features);
        let least_effect = match scale {
            Scale::Probability => LEAST_LOGIT_EFFECT,
            _ => LEAST_RELATIVE_EFFECT * whole.response_variance().sqrt(),
        };
        let trials: Vec<Self> = (0..HALVINGS)
            .into_par_iter()
            .flat_map_iter(|bit| {
                let [a, b] = [0, 1].map(|side| {
                    let on_side = |row: &&Observation| keys[row.cluster] >> bit & 1 == side;
                    Sample::new(observations.iter().filter(on_side), features)
                });
                [(&a, &b), (&b, &a)].map(|halves| Self::trial(halves, features, preferences))
            })
            .collect();

        let count = trials.len() as f64;
        let confirmed = trials.iter().flat_map(|trial| &trial.terms);
        let confirmed = confirmed.sorted_by_key(|term| term.feature).collect_vec();
        let agreed = confirmed
            .chunk_by(|a, b| a.feature == b.feature)
            .filter(|terms| terms.len() as f64 >= QUORUM * count)
            .map(|terms| {
                let sum = |of: fn(&Term) -> f64| terms.iter().copied().map(of).sum::<f64>();
                Term {
                    feature: terms[0].feature,
                    effect: sum(|term| term.effect) / terms.len() as f64,
                    t: sum(|term| term.t) / terms.len() as f64,
                    importance: sum(|term| term.importance) / count,
                }
            })
            .filter(|term| term.effect.abs() >= least_effect);
        let correlation = trials.iter().map(|trial| trial.correlation).sum::<f64>() / count;
        let mut surrogate = Self::ranked(agreed, correlation);

        // Two features that stood in for each other in different trials are one finding.
        let mut kept: Vec<u32> = Vec::new();
        surrogate.terms.retain(|&Term { feature, .. }| {
            let fresh = !kept.iter().any(|&other| {
                preferences.clash(feature, other)
                    || 1.0 - whole.correlation_of(feature, other).powi(2) < LEAST_NOVELTY
            });
            kept.extend(fresh.then_some(feature));
            fresh
        });
        surrogate
    }

    /// Chooses features on one half, then measures and tests them on the other.
    fn trial<P: Preferences>(
        (choosing, testing): (&Sample, &Sample),
        features: usize,
        preferences: &P,
    ) -> Self {
        let supported = (0..features as u32)
            .map(|feature| {
                choosing.support(feature).min(testing.support(feature)) >= P::LEAST_SUPPORT
            })
            .collect_vec();
        let preference = |feature: u32, chosen: &[u32]| {
            let free = !chosen
                .iter()
                .any(|&other| preferences.clash(feature, other));
            f64::from(free && supported[feature as usize]) * preferences.favor(feature)
        };
        let stopping = Stopping {
            most: MAX_TERMS,
            least_t: LEAST_T,
            least_share: P::LEAST_SHARE,
            least_novelty: LEAST_NOVELTY,
        };
        let chosen = choosing.select_forward(preference, stopping);

        let (expected, found) = (choosing.fit(&chosen), testing.fit(&chosen));
        let (t, size) = (testing.robust_t(&found), testing.size());
        // A feature that few clusters have leaves fewer degrees of freedom than the sample has.
        let p_values = izip!(&chosen, &t)
            .map(|(&feature, &t)| p_value(t, size.min(10.0 * testing.support(feature)) - 1.0));
        let significant = fallback(&p_values.collect_vec(), FAMILY_LEVEL * QUORUM);
        let terms = izip!(
            chosen,
            &expected.coefficients,
            found.coefficients,
            t,
            significant
        )
        .filter(|&(_, expected, effect, _, significant)| significant && expected * effect > 0.0)
        .map(|(feature, _, effect, t, _)| Term {
            feature,
            effect,
            t,
            importance: effect.abs()
                * testing.variance(feature).sqrt()
                * preferences.favor(feature),
        });
        Self::ranked(terms, testing.correlation(&expected))
    }

    fn ranked(terms: impl Iterator<Item = Term>, correlation: f64) -> Self {
        Self {
            terms: terms
                .sorted_by(|a, b| b.importance.total_cmp(&a.importance))
                .collect(),
            correlation,
        }
    }
}
