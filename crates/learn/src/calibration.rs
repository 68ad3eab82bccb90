//! Making probabilities mean what they say, and measuring how far they do.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::probability;

/// Scores are held this far from 0 and 1, so that their logarithms are finite.
const EDGE: f64 = 1e-7;
/// The pull toward changing nothing, which keeps a fit to few cases tame.
const PRIOR: f64 = 4.0;
/// The error is measured over probabilities above this. The many near 0 would hide it.
pub const LEAST_MEASURED: f64 = 0.1;

/// Beta calibration (Kull et al. 2017): the log-odds become `a ln p - b ln(1 - p) + c`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration([f64; 3]);

fn terms(score: f64) -> [f64; 3] {
    let score = score.clamp(EDGE, 1.0 - EDGE);
    [score.ln(), -(1.0 - score).ln(), 1.0]
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// By Cramer's rule. The matrix is symmetric.
fn solve([x, y, z]: [[f64; 3]; 3], right: [f64; 3]) -> [f64; 3] {
    let cross =
        |a: [f64; 3], b: [f64; 3]| [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
    [cross(y, z), cross(z, x), cross(x, y)].map(|row| dot(row, right) / dot(x, cross(y, z)))
}

impl Calibration {
    const IDENTITY: [f64; 3] = [1.0, 1.0, 0.0];

    /// Fits held-out scores to the truth, by Newton's method. Scores that know nothing have no
    /// calibration that keeps their order.
    pub fn fit(cases: impl IntoIterator<Item = (f64, bool)>) -> Option<Self> {
        Some(Self(Self::newton(cases, terms))).filter(Self::keeps_order)
    }

    /// The same with `a = b`, which is Platt's method: the log-odds are scaled and shifted, so a net can do it
    /// in its last layer.
    pub fn fit_line(cases: impl IntoIterator<Item = (f64, bool)>) -> Option<Self> {
        let [slope, _, shift] = Self::newton(cases, |score| {
            let [up, down, one] = terms(score);
            [up + down, 0.0, one]
        });
        Some(Self([slope, slope, shift])).filter(Self::keeps_order)
    }

    /// Its slope and its shift, if it is such a line.
    pub fn line(&self) -> Option<(f64, f64)> {
        (self.0[0] == self.0[1]).then_some((self.0[0], self.0[2]))
    }

    fn newton(
        cases: impl IntoIterator<Item = (f64, bool)>,
        terms: fn(f64) -> [f64; 3],
    ) -> [f64; 3] {
        let cases = cases
            .into_iter()
            .map(|(score, has)| (terms(score), f64::from(has)))
            .collect_vec();
        let loss = |at: [f64; 3]| {
            let offset = [0, 1, 2].map(|i| at[i] - Self::IDENTITY[i]);
            let each = cases.iter().map(|&(x, has)| {
                let odds = dot(at, x);
                odds.max(0.0) + (-odds.abs()).exp().ln_1p() - has * odds
            });
            each.sum::<f64>() + PRIOR / 2.0 * dot(offset, offset)
        };
        let mut at = Self::IDENTITY;
        for _ in 0..50 {
            let mut slope = [0, 1, 2].map(|i| PRIOR * (at[i] - Self::IDENTITY[i]));
            let mut bend = [0, 1, 2].map(|i| [0, 1, 2].map(|j| PRIOR * f64::from(i == j)));
            for &(x, has) in &cases {
                let p = probability(dot(at, x));
                for i in 0..3 {
                    slope[i] += (p - has) * x[i];
                    (0..3).for_each(|j| bend[i][j] += p * (1.0 - p) * x[i] * x[j]);
                }
            }
            let (step, before) = (solve(bend, slope), loss(at));
            let mut tries =
                (0..20).map(|halvings| [0, 1, 2].map(|i| at[i] - step[i] / 2f64.powi(halvings)));
            match tries.find(|&next| loss(next) < before - 1e-9) {
                Some(next) => at = next,
                None => break,
            }
        }
        // Rounded, so that the last bits of a platform's logarithm do not reach a model file.
        at.map(|value| (value * 1e6).round() / 1e6)
    }

    /// Whether a higher score always stays higher.
    pub fn keeps_order(&self) -> bool {
        self.0[0] > 0.0 && self.0[1] > 0.0
    }

    /// The probability that a score stands for.
    pub fn apply(&self, score: f64) -> f64 {
        probability(dot(self.0, terms(score)))
    }
}

/// The mean gap between probability and frequency, in bins of a tenth, over the probabilities above
/// [`LEAST_MEASURED`]; nothing if there is none.
pub fn error(cases: impl IntoIterator<Item = (f64, bool)>) -> Option<f64> {
    let (mut gaps, mut count) = ([0.0; 10], 0.0);
    for (score, has) in cases.into_iter().filter(|case| case.0 > LEAST_MEASURED) {
        gaps[((10.0 * score) as usize).min(9)] += score - f64::from(has);
        count += 1.0;
    }
    (count > 0.0).then(|| gaps.map(f64::abs).iter().sum::<f64>() / count)
}
