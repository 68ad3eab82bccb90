//! The outputs of a model that the user brings: a closure, or a program.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;
use sillage_learn::split::evenly;

use super::{Output, Scale};
use crate::data::odorants;

/// The number of well-known odorants on which such a model is tried.
const PROBES: usize = 48;
const THRESHOLD: f64 = 0.5;

/// What its scores mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OwnKind {
    /// Any number, and from a threshold on a molecule has the label.
    Label,
    /// The probability that a molecule has the label.
    Probability,
    /// An amount.
    Number,
}

/// What the user says of its scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnOptions {
    /// If absent, the scores tell.
    pub kind: Option<OwnKind>,
    /// The score from which a molecule has the label.
    pub threshold: Option<f64>,
    /// The unit of an amount, such as "log10 ng/L".
    pub unit: Option<String>,
}

impl OwnOptions {
    /// The molecules whose scores show what is usual: well-known odorants of all sizes.
    pub fn probes() -> Vec<Molecule> {
        let all = odorants::molecules();
        let places = evenly(all.len(), PROBES, |place| {
            all[place].graph().atoms.len() as f64
        });
        places.into_iter().map(|place| all[place].clone()).collect()
    }

    /// The output that gives the [`probes`](Self::probes) these scores.
    pub fn output(&self, label: &str, probed: ArrayView1<f64>) -> Result<Output, OutOfRange> {
        let kind = self.kind.unwrap_or(match self.threshold {
            _ if self.unit.is_some() => OwnKind::Number,
            _ if probed.iter().all(|score| (0.0..=1.0).contains(score)) => OwnKind::Probability,
            Some(_) => OwnKind::Label,
            None => OwnKind::Number,
        });
        let (usual, threshold) = (
            probed.mean().unwrap_or(0.0),
            self.threshold.unwrap_or(THRESHOLD),
        );
        let (scale, threshold) = match kind {
            OwnKind::Label => (Scale::Number, threshold),
            OwnKind::Probability => {
                OutOfRange::check("the threshold of a probability", threshold, 0.0, 1.0)?;
                (Scale::Probability, threshold)
            }
            OwnKind::Number => (Scale::Amount, usual),
        };
        // Changes are measured against the spread, so it cannot be nothing.
        let spread = (!probed.is_empty())
            .then(|| probed.std(0.0))
            .filter(|&spread| spread > 0.0);
        Ok(Output {
            scale,
            unit: self.unit.clone(),
            usual,
            spread: spread.unwrap_or(1.0),
            ..Output::number(label, threshold)
        })
    }
}
