//! A grade that is read off an amount, so that the two never disagree.

use serde::{Deserialize, Serialize};

use super::{Output, Scale};

/// Three grades of an amount.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Grading {
    /// The name of the grade.
    pub label: String,
    pub levels: [String; 3],
    /// The amounts from which a molecule has the second level and the third.
    pub cuts: [f64; 2],
}

impl Grading {
    /// The place of an amount among the levels, in a line that has the cuts at 0.5 and 1.5.
    pub fn score(&self, amount: f64) -> f64 {
        (0.5 + (amount - self.cuts[0]) / (self.cuts[1] - self.cuts[0])).clamp(0.0, 2.0)
    }

    /// The output of the grade, given that of the amount.
    pub fn output(&self, amount: Output) -> Output {
        let usual = self.score(amount.usual);
        Output {
            scale: Scale::Grade,
            levels: self.levels.to_vec(),
            usual,
            spread: amount.spread / (self.cuts[1] - self.cuts[0]),
            ..Output::number(&self.label, usual)
        }
    }
}
