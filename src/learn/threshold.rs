//! Where to cut a score into yes and no, for the best F1.

use super::metrics::{Cut, cuts};

/// The threshold for a label that has no positive to learn one from.
const FALLBACK: f64 = 0.5;

/// A way to estimate, from scored cases, the threshold that maximizes F1 on new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The cut that is best on these cases. With few positives it is noisy.
    BestCut,
    /// Half of the best F1, which is the optimum if the scores are calibrated probabilities
    /// (Lipton et al. 2014). It is steadier.
    HalfBestF1,
}

impl Rule {
    /// The threshold for one label.
    pub fn threshold(self, scores: &[f64], truth: &[bool]) -> f64 {
        let cuts = cuts(scores, truth);
        let positives = cuts.last().map_or(0.0, |all| all.true_positives);
        let f1 = |cut: &Cut| {
            2.0 * cut.true_positives / (cut.true_positives + cut.false_positives + positives)
        };
        let best = (0..cuts.len()).max_by(|&a, &b| f1(&cuts[a]).total_cmp(&f1(&cuts[b])));
        match (best.filter(|_| positives > 0.0), self) {
            (None, _) => FALLBACK,
            // The scores know nothing of the label, and "every molecule has it" is no verdict.
            (Some(best), _) if best + 1 == cuts.len() && cuts[best].false_positives > positives => {
                FALLBACK
            }
            (Some(best), Self::HalfBestF1) => f1(&cuts[best]) / 2.0,
            (Some(best), Self::BestCut) => cuts[best]
                .score
                .midpoint(cuts.get(best + 1).map_or(0.0, |cut| cut.score)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_rules_start_from_the_best_f1() {
        let (scores, truth) = ([0.9, 0.8, 0.6, 0.2, 0.1], [true, false, true, false, false]);
        assert_eq!(Rule::BestCut.threshold(&scores, &truth), 0.4);
        assert_eq!(Rule::HalfBestF1.threshold(&scores, &truth), 0.8 / 2.0);
        assert_eq!(Rule::BestCut.threshold(&scores, &[false; 5]), FALLBACK);
        assert_eq!(Rule::BestCut.threshold(&[0.0; 5], &truth), FALLBACK);
    }
}
