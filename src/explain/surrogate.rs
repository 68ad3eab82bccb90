//! A linear stand-in for a model, and which of its terms deserve to be reported.

use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use crate::learn::regression::{Observation, Sample, Stopping, effective_count, holm, p_value};
use crate::model::Scale;

/// Probabilities are kept this far from 0 and 1. Nearer than that, a change means nothing to a nose.
const CLIP: f64 = 1e-3;
/// The least effect on a probability that matters, in log-odds: a third more or a quarter less.
const LEAST_LOGIT_EFFECT: f64 = 0.3;
/// The least effect on a plain number that matters, in standard deviations of the response.
const LEAST_RELATIVE_EFFECT: f64 = 0.2;
/// A feature must change in this many independent observations in each half.
const LEAST_SUPPORT: f64 = 3.0;
/// The chance of any false finding among those that are tested.
const FAMILY_LEVEL: f64 = 0.01;
const STOPPING: Stopping = Stopping {
    most: 12,
    least_t: 3.0,
    least_share: 0.005,
};
/// The published fit's threshold, for each feature on its own.
const PAPER_LEVEL: f64 = 0.05;
/// The published fit's regularization.
const PAPER_RIDGE: f64 = 1e-3;
/// The weights are flattened until they amount to this many neighbors.
const LEAST_EFFECTIVE_NEIGHBORS: f64 = 300.0;

/// How a surrogate is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FitMethod {
    /// Choose features on half of the observations, and test them on the other half.
    #[default]
    Select,
    /// As published: all the features at once, each tested on the observations that fitted it.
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

/// A surrogate's significant terms, and how well it follows the model.
#[derive(Clone, Debug)]
pub(super) struct Surrogate {
    pub terms: Vec<Term>,
    pub correlation: f64,
}

/// A score on the scale where effects add up: log-odds for a probability.
pub(super) fn linear(score: f64, scale: Scale) -> f64 {
    match scale {
        Scale::Number => score,
        Scale::Probability => {
            let probability = score.clamp(CLIP, 1.0 - CLIP);
            (probability / (1.0 - probability)).ln()
        }
    }
}

/// The scent paper's weight for a neighbor: a half at similarity 0.5, and steep on both sides.
pub(super) fn weight(similarity: f64) -> f64 {
    1.0 / (1.0 + (similarity.recip() - 1.0).powi(5))
}

/// Raises `weights` to a power below 1 if a handful of them would otherwise decide everything.
///
/// Any change to a molecule of a few atoms halves its similarity, so it has hardly a close neighbor.
pub(super) fn widen(weights: &mut [f64]) {
    let wanted = LEAST_EFFECTIVE_NEIGHBORS.min(weights.len() as f64 / 4.0);
    let powers = (1..=20).rev().map(|step| f64::from(step) / 20.0);
    let enough =
        |&power: &f64| effective_count(weights.iter().map(|weight| weight.powf(power))) >= wanted;
    let power = powers.clone().find(enough).or(powers.last()).unwrap_or(1.0);
    for weight in weights {
        *weight = weight.powf(power);
    }
}

impl Surrogate {
    /// The published fit.
    pub fn as_published(sample: &Sample, features: usize) -> Self {
        let varying = (0..features as u32)
            .filter(|&feature| sample.variance(feature) > 0.0)
            .collect_vec();
        let fit = sample.fit(&varying, PAPER_RIDGE);
        let freedom = sample.count().saturating_sub(varying.len() + 1) as f64;
        let terms = izip!(varying, &fit.coefficients, sample.classical_t(&fit))
            .filter(|&(_, _, t)| p_value(t, freedom) < PAPER_LEVEL)
            .map(|(feature, &effect, t)| Term {
                feature,
                effect,
                t,
                importance: t.abs(),
            });
        Self::ranked(terms, sample.correlation(&fit))
    }

    /// Chooses features on one half, then measures and tests them on the other.
    ///
    /// A model has no noise, so t grows with the sample, and choosing inflates it. Hence the second
    /// half, and a least effect.
    pub fn selected(
        [choosing, testing]: [&[Observation]; 2],
        features: usize,
        scale: Scale,
    ) -> Self {
        let (choosing, testing) = (
            Sample::new(choosing, features),
            Sample::new(testing, features),
        );
        let supported = |&feature: &u32| {
            choosing.support(feature).min(testing.support(feature)) >= LEAST_SUPPORT
        };
        let candidates = (0..features as u32).filter(supported).collect_vec();
        let chosen = choosing.select_forward(&candidates, STOPPING);

        let fit = testing.fit(&chosen, 0.0);
        let t = testing.robust_t(&fit);
        let p_values = chosen.iter().zip(&t).map(|(&feature, &t)| {
            p_value(t, testing.size().min(10.0 * testing.support(feature)) - 1.0)
        });
        let significant = holm(&p_values.collect_vec(), FAMILY_LEVEL);
        let least_effect = match scale {
            Scale::Probability => LEAST_LOGIT_EFFECT,
            Scale::Number => LEAST_RELATIVE_EFFECT * testing.response_variance().sqrt(),
        };
        let first_fit = choosing.fit(&chosen, 0.0);
        let terms = izip!(
            &chosen,
            &first_fit.coefficients,
            &fit.coefficients,
            t,
            significant
        )
        .filter(|&(_, first, effect, _, significant)| {
            significant && first * effect > 0.0 && effect.abs() >= least_effect
        })
        .map(|(&feature, _, &effect, t, _)| Term {
            feature,
            effect,
            t,
            importance: effect.abs() * testing.variance(feature).sqrt(),
        });
        Self::ranked(terms, testing.correlation(&first_fit))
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
