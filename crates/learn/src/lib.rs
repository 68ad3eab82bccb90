//! Numbers only, no chemistry: learners, metrics, splits, tuning, projection, clustering and
//! Shapley values.

pub mod calibration;
pub mod cluster;
pub mod gaussian;
pub mod grades;
pub mod interval;
pub mod linear;
pub mod metrics;
pub mod net;
mod observation;
pub mod partition;
pub mod project;
pub mod regression;
pub mod resample;
pub mod rules;
pub mod scaler;
pub mod shapley;
pub mod significance;
pub mod split;
pub mod threshold;
mod training_set;
pub mod trees;
pub mod tune;

pub use observation::Observation;
pub use training_set::{Loss, Origin, TrainingSet};

/// A learner's setting is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be from {low} to {high}, not {value}")]
pub struct OutOfRange {
    name: &'static str,
    value: f64,
    low: f64,
    high: f64,
}

impl OutOfRange {
    /// Fails unless the setting `name` lies between `low` and `high`, both included.
    pub fn check(name: &'static str, value: f64, low: f64, high: f64) -> Result<(), Self> {
        if (low..=high).contains(&value) {
            Ok(())
        } else {
            Err(Self {
                name,
                value,
                low,
                high,
            })
        }
    }

    /// The same, for a whole number.
    pub fn check_count(
        name: &'static str,
        value: usize,
        low: usize,
        high: usize,
    ) -> Result<(), Self> {
        Self::check(name, value as f64, low as f64, high as f64)
    }
}

/// The probability that has these log-odds.
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The same in double precision.
pub fn probability(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The same numbers in the version of `ndarray` that linfa takes.
fn for_linfa(values: ndarray::ArrayView2<f64>) -> linfa_ndarray::Array2<f64> {
    linfa_ndarray::Array2::from_shape_fn(values.dim(), |place| values[place])
}
