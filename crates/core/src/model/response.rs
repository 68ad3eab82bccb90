//! From the learners' answers to scores, where the two differ.
//!
//! Intensity against dose is a logistic curve of the dose's logarithm, so it always rises, from 0 to the
//! top of its scale. The learners predict only how far along the axis a molecule's curve lies.

use itertools::Itertools;
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;
use sillage_learn::metrics::mean;
use sillage_learn::{Observation, probability};

/// The tops of the usual rating scales.
const SCALES: [f64; 7] = [1.0, 5.0, 6.0, 10.0, 15.0, 20.0, 100.0];
/// A rating is held this share of the scale away from its ends, which have no log-odds.
const EDGE: f64 = 0.02;
/// A grade of strength says how a material smells neat, so it caps the curve. This is the share of the scale for an
/// odorless one, which is what Keller's panel gave such samples, and what each grade adds.
const CAP: (f64, f64) = (0.2, 0.4);
/// What a grade adds to a molecule's potency. In a blend it is worth about ten times the dose.
const PER_GRADE: f64 = 1.0;

/// How an answer becomes a score. Each keeps the order of the answers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Readout {
    /// The answer is where a curve lies. The dose's logarithm and the estimated strength are at these places among the features.
    Curve {
        response: DoseResponse,
        dose: usize,
        strength: Option<usize>,
    },
    /// The answer is a grade. The span of the last grade but one is stretched, so that the `top` one starts sooner.
    Lifted { top: f64, leeway: f64 },
}

impl Readout {
    pub fn curve(self, position: f64, features: ArrayView1<f32>) -> Option<DoseCurve> {
        let Self::Curve {
            response, strength, ..
        } = self
        else {
            return None;
        };
        let cap = strength.map(|place| CAP.0 + CAP.1 * f64::from(features[place]).max(0.0));
        Some(DoseCurve {
            response,
            position,
            cap,
        })
    }

    pub fn score(self, answer: f64, features: ArrayView1<f32>) -> f64 {
        match self {
            Self::Curve { dose, .. } => self
                .curve(answer, features)
                .map_or(answer, |curve| curve.at_logarithm(features[dose].into())),
            Self::Lifted { top, leeway } => {
                let (from, cut) = (top - 1.5, top - 0.5 - leeway);
                answer
                    + leeway
                        * ((answer - from) / (cut - from))
                            .min((top - answer) / (top - cut))
                            .max(0.0)
            }
        }
    }
}

/// What the curves of all molecules have in common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DoseResponse {
    /// The top of the scale.
    top: f64,
    /// What ten times the dose adds to the log-odds of the rating's share of the scale.
    slope: f64,
}

/// A molecule, the logarithm of its dose, and its rating.
pub(super) type Rating<'a> = (&'a Molecule, f64, Observation);

impl DoseResponse {
    /// The top of the least of the usual scales that has a `rating`, or else the rating itself.
    pub(super) fn usual_top(rating: f64) -> f64 {
        SCALES
            .into_iter()
            .find(|&top| rating <= top)
            .unwrap_or(rating)
    }

    /// The slope is the least-squares one within molecules, since a panel gets the weak ones at higher doses.
    /// Nothing unless the ratings are from 0 to `top`, and rise with the dose.
    pub(super) fn fit(ratings: &[Rating], top: f64) -> Option<Self> {
        let (least, most) = ratings
            .iter()
            .filter_map(|rating| rating.2.value())
            .minmax()
            .into_option()?;
        let flat = Self { top, slope: 0.0 };
        let points = ratings.iter().filter_map(|&(molecule, dose, rating)| {
            Some((
                molecule.smiles(),
                (dose, flat.position(rating.exact()?, 0.0)),
            ))
        });
        let (mut covariance, mut variance) = (0.0, 0.0);
        for (_, points) in points
            .into_group_map()
            .into_iter()
            .sorted_by_key(|group| group.0)
        {
            let centre = mean(&points.iter().map(|point| point.0).collect_vec());
            covariance += points
                .iter()
                .map(|(dose, odds)| (dose - centre) * odds)
                .sum::<f64>();
            variance += points
                .iter()
                .map(|(dose, _)| (dose - centre).powi(2))
                .sum::<f64>();
        }
        Some(Self {
            slope: covariance / variance,
            ..flat
        })
        .filter(|curve| least >= 0.0 && most <= top && variance > 1e-9 && curve.is_sound())
    }

    pub(super) fn is_sound(self) -> bool {
        self.top > 0.0 && self.slope > 0.0
    }

    /// The position of the curve that has this `rating` at the logarithm `dose`: its log-odds at a dose of 1.
    pub(super) fn position(self, rating: f64, dose: f64) -> f64 {
        let share = (rating / self.top).clamp(EDGE, 1.0 - EDGE);
        (share / (1.0 - share)).ln() - self.slope * dose
    }
}

/// The curve of one molecule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DoseCurve {
    response: DoseResponse,
    position: f64,
    /// The share of the scale that it stays under, if its strength is estimated.
    cap: Option<f64>,
}

impl DoseCurve {
    fn at_logarithm(self, dose: f64) -> f64 {
        let share = probability(self.position + self.response.slope * dose);
        // A smooth minimum, so that the curve rises at every dose.
        let capped = |cap: f64| share / (1.0 + (share / cap).powi(4)).powf(0.25);
        self.response.top * self.cap.map_or(share, capped)
    }

    /// How little of it is needed, on the scale of the log-odds of a rating. It is its position, and a term for its grade of
    /// strength, since the positions of very potent and of very faint molecules are both predicted too near the middle.
    pub fn potency(&self) -> f64 {
        let by_grade = |cap: f64| {
            let grade = (cap - CAP.0) / CAP.1;
            PER_GRADE * grade + 2.0 * (cap / (CAP.0 + CAP.1)).min(1.0).ln()
        };
        self.position + self.cap.map_or(0.0, by_grade)
    }

    /// The same with a rating of 0 at every dose.
    pub fn silenced(self) -> Self {
        Self {
            position: f64::NEG_INFINITY,
            ..self
        }
    }

    /// The rating at a dose.
    pub fn at(self, dose: f64) -> f64 {
        self.at_logarithm(dose.log10())
    }
}
