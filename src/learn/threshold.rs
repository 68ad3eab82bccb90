//! Where to cut a score into yes and no.

use super::metrics::{Cut, cuts};

/// The threshold for a label that has no positive to learn one from.
const FALLBACK: f64 = 0.5;

/// The threshold that maximizes F1, midway between the scores on either side of it.
pub fn maximizing_f1(scores: &[f64], truth: &[bool]) -> f64 {
    let cuts = cuts(scores, truth);
    let Some(positives) = cuts
        .last()
        .map(|all| all.true_positives)
        .filter(|&count| count > 0.0)
    else {
        return FALLBACK;
    };
    let f1 = |cut: &Cut| {
        2.0 * cut.true_positives / (cut.true_positives + cut.false_positives + positives)
    };
    let best = (0..cuts.len()).max_by(|&a, &b| f1(&cuts[a]).total_cmp(&f1(&cuts[b])));
    best.map_or(FALLBACK, |best| {
        let next = cuts.get(best + 1).map_or(0.0, |cut| cut.score);
        cuts[best].score.midpoint(next)
    })
}
