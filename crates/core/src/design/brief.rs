//! What a design is to achieve.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::explain::ExplainError;
use crate::model::{Output, Prediction, Scale, is_potency};
use crate::neighbors::{Constraints, NeighborOptions};

/// A score that moves less than this share of its range has not moved.
pub(super) const NEGLIGIBLE: f64 = 0.04;
/// A note that falls by this share of its range has faded.
const FADING: f64 = 0.1;

/// What is wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DesignOptions {
    /// The labels whose scores are to rise.
    pub more: Vec<String>,
    /// Those that are to fall.
    pub less: Vec<String>,
    /// Those that must not fade.
    pub still: Vec<String>,
    /// What must stay, and what must be absent.
    #[serde(flatten)]
    pub constraints: Constraints,
    /// The elements that an edit may add.
    pub elements: Vec<String>,
    /// The least cosine between the other notes of the molecule and those of a proposal.
    pub hold: f64,
    /// The most edits in a proposal.
    pub steps: usize,
    /// The most proposals.
    pub count: usize,
    /// Whether fragments are replaced as in pairs of known odorants.
    pub replacements: bool,
    /// Whether prohibited molecules may be among the proposals.
    pub prohibited: bool,
}

impl Default for DesignOptions {
    fn default() -> Self {
        Self {
            more: Vec::new(),
            less: Vec::new(),
            still: Vec::new(),
            constraints: Constraints::default(),
            elements: NeighborOptions::default().elements,
            hold: 0.5,
            steps: 3,
            count: 5,
            replacements: true,
            prohibited: false,
        }
    }
}

/// One score that is to move.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The index of the output.
    pub index: usize,
    /// Whether it is to rise.
    pub more: bool,
    /// Whether it need only not fade.
    pub still: bool,
}

/// The scores that an output can be expected to have.
fn range(output: &Output) -> (f64, f64) {
    match output.scale {
        Scale::Probability | Scale::Number => (0.0, 1.0),
        Scale::Grade => (0.0, (output.levels.len() - 1) as f64),
        Scale::Amount => (
            output.usual - 2.0 * output.spread,
            output.usual + 2.0 * output.spread,
        ),
    }
}

impl Goal {
    /// A difference in the score, as a share of its range. It is positive the way that is wanted.
    pub(super) fn share(self, base: &Prediction, difference: f64) -> f64 {
        let (low, high) = range(&base.outputs[self.index]);
        difference / (high - low) * if self.more { 1.0 } else { -1.0 }
    }

    /// How far `other` has moved from the base, in the same terms.
    pub(super) fn moved(self, base: &Prediction, other: &Prediction) -> f64 {
        self.share(base, other.scores[self.index] - base.scores[self.index])
    }

    /// Whether `other` meets it. A score that is near the end of its scale need not move much, but never moves the wrong way.
    pub(super) fn is_met(self, base: &Prediction, other: &Prediction) -> bool {
        let output = &base.outputs[self.index];
        match self.moved(base, other) {
            moved if self.still => moved > -FADING,
            // More of a note that is still absent is no answer.
            _ if self.more
                && output.scale == Scale::Probability
                && !output.accepts(other.scores[self.index]) =>
            {
                false
            }
            moved if self.is_open(base) => moved > NEGLIGIBLE,
            moved => moved >= 0.0,
        }
    }

    /// Whether the base leaves anything to gain. "Less fatty" asks only that a low score not rise.
    pub fn is_open(self, base: &Prediction) -> bool {
        let (output, score) = (&base.outputs[self.index], base.scores[self.index]);
        let end = if self.more {
            range(output).1
        } else {
            range(output).0
        };
        !self.still
            && (matches!(output.scale, Scale::Number | Scale::Amount)
                || self.share(base, end - score) > 3.0 * NEGLIGIBLE)
    }
}

impl DesignOptions {
    pub(super) fn goals(&self, base: &Prediction) -> Result<Vec<Goal>, ExplainError> {
        if let Some(both) = self
            .constraints
            .keep
            .iter()
            .find(|kept| self.constraints.avoid.contains(kept))
        {
            return Err(ExplainError::NamedTwice(both.clone()));
        }
        let wanted = [
            (&self.more, true, false),
            (&self.less, false, false),
            (&self.still, true, true),
        ];
        let mut goals = Vec::new();
        for (labels, more, still) in wanted {
            for label in labels {
                let index = base.find(Some(label))?;
                if is_potency(label) && base.outputs[index].is_detection_threshold() {
                    // It is a low threshold in each medium. That in air alone also falls for a molecule that cannot evaporate.
                    let thresholds = base
                        .outputs
                        .iter()
                        .positions(Output::is_detection_threshold);
                    goals.extend(thresholds.map(|index| Goal {
                        index,
                        more: !more,
                        still,
                    }));
                } else {
                    goals.push(Goal { index, more, still });
                }
            }
        }
        match goals.iter().map(|goal| goal.index).duplicates().next() {
            Some(index) => Err(ExplainError::NamedTwice(base.outputs[index].label.clone())),
            None if goals.is_empty() && self.constraints.avoid.is_empty() => {
                Err(ExplainError::EmptyBrief)
            }
            None => Ok(goals),
        }
    }
}
