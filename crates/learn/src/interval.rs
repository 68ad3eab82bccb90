//! How far from the truth a prediction may be, by its errors on held-out cases.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::metrics::quantile;

/// The share of the true values that an interval is to hold.
pub const COVERAGE: f64 = 0.8;
/// The factors that are tried, by which a margin grows from a known case to one that is like no other.
const GROWTHS: [f64; 7] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 9.0];

/// Half the width of an interval. It grows in a line as a case is less like its nearest training case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Margin {
    /// At a similarity of 1.
    near: f64,
    /// At a similarity of 0.
    far: f64,
}

impl Margin {
    /// Its size for a case at this similarity.
    pub fn at(self, similarity: f64) -> f64 {
        self.far + (self.near - self.far) * similarity
    }

    /// The margin that holds [`COVERAGE`] of the errors, each of which comes after its similarity. Of the
    /// lines that do so, it is the one with the least quantile loss. Nothing if there are no errors.
    pub fn fit(errors: &[(f64, f64)]) -> Option<Self> {
        // As in conformal prediction, few errors call for a slightly higher quantile.
        let share = (COVERAGE * (1.0 + 1.0 / errors.len() as f64)).min(1.0);
        let covering = |growth: f64| {
            let shape = Self {
                near: 1.0,
                far: growth,
            };
            let ratios = errors
                .iter()
                .map(|&(similarity, error)| error.abs() / shape.at(similarity));
            let near = quantile(ratios.collect(), share);
            Self {
                near,
                far: near * growth,
            }
        };
        let loss = |margin: &Self| -> f64 {
            let excesses = errors
                .iter()
                .map(|&(similarity, error)| error.abs() - margin.at(similarity));
            excesses
                .map(|excess| (COVERAGE * excess).max((COVERAGE - 1.0) * excess))
                .sum()
        };
        let candidates = GROWTHS
            .into_iter()
            .filter(|_| !errors.is_empty())
            .map(covering);
        candidates
            .sorted_by(|a, b| loss(a).total_cmp(&loss(b)))
            .next()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use sillage_base::random::stream;

    use super::*;

    #[test]
    fn it_holds_four_errors_in_five_both_near_and_far() {
        let mut rng = stream(0, 0);
        let error = |_| {
            let similarity: f64 = rng.random();
            (
                similarity,
                rng.random_range(-1.0..1.0) * (3.0 - 2.0 * similarity),
            )
        };
        let margin = Margin::fit(&(0..5000).map(error).collect_vec()).unwrap();
        assert!(
            (margin.at(1.0) - 0.8).abs() < 0.05 && (margin.at(0.0) - 2.4).abs() < 0.15,
            "{margin:?}"
        );
        assert_eq!(Margin::fit(&[]), None);
    }
}
