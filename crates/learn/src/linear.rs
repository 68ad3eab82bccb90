//! Ridge and logistic regression.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};
use serde::{Deserialize, Serialize};
use sillage_base::{Cancelled, Stage};

use crate::{Loss, Observation, OutOfRange, TrainingSet};

const MAX_STEPS: usize = 2000;
/// It stops when the gradient has shrunk to this share of the first.
const TOLERANCE: f32 = 1e-4;

/// The settings of a linear model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LinearOptions {
    /// The penalty on the squared weights: scikit-learn's `alpha`, or its `1 / C`.
    pub l2: f64,
}

impl Default for LinearOptions {
    fn default() -> Self {
        Self { l2: 30.0 }
    }
}

/// A plane for each output.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    /// A row for each feature and a column for each output.
    pub weights: Array2<f32>,
    /// One row.
    pub bias: Array2<f32>,
}

impl Linear {
    /// The outputs, with a row for each row of `features`.
    pub fn predict(&self, features: ArrayView2<f32>) -> Array2<f64> {
        features.mapv(f64::from).dot(&self.weights.mapv(f64::from)) + self.bias.mapv(f64::from)
    }
}

impl LinearOptions {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        OutOfRange::check("l2", self.l2, 0.0, 1e9)
    }

    /// Fits by Nesterov's method with restarts (O'Donoghue and Candès 2015), which needs only matrix
    /// products however many outputs there are. It advances `stage` by one.
    pub fn fit(&self, training: &TrainingSet, stage: &Stage) -> Result<Linear, Cancelled> {
        let (cases, count) = training.features.dim();
        let mut x = Array2::ones((cases, count + 1));
        x.slice_mut(s![.., ..count]).assign(&training.features);
        let weights = ndarray::aview1(&training.weights).insert_axis(Axis(1));
        let penalty = Array2::from_shape_fn((count + 1, 1), |(row, _)| {
            if row < count { self.l2 as f32 } else { 0.0 }
        });
        let curvature = if training.loss == Loss::Logistic {
            0.25
        } else {
            1.0
        };
        let stride = 1.0 / (curvature * steepest(x.view(), &training.weights) + self.l2 as f32);

        // With exact numbers in more cases than features, a step needs only the sums of products, and not the cases.
        let is_exact = training.loss == Loss::Squared
            && training
                .targets
                .iter()
                .all(|target| matches!(target, Observation::Exact(_)));
        let products = (is_exact && cases > count).then(|| {
            let (weighted, targets) = (
                &x * &weights,
                training
                    .targets
                    .mapv(|target| target.value().unwrap_or(0.0)),
            );
            [weighted.t().dot(&x), weighted.t().dot(&targets)]
        });
        let mut at = Array2::zeros((count + 1, training.targets.ncols()));
        at.row_mut(count).assign(&Array1::from(training.starts()));
        let (mut ahead, mut run, mut first) = (at.clone(), 0.0, None);
        for _ in 0..MAX_STEPS {
            stage.advance(0)?;
            let gradient = &ahead * &penalty
                + match &products {
                    Some([squares, shared]) => squares.dot(&ahead) - shared,
                    None => {
                        let mut errors = x.dot(&ahead);
                        Zip::from(&mut errors).and(&training.targets).for_each(
                            |output, &target| {
                                *output = training.loss.slopes((*output).into(), target).0 as f32;
                            },
                        );
                        x.t().dot(&(errors * weights))
                    }
                };
            let next = &ahead - &gradient * stride;
            let step = &next - &at;
            run = if (&gradient * &step).sum() > 0.0 {
                0.0
            } else {
                run + 1.0
            };
            ahead = &next + step * (run / (run + 3.0));
            at = next;
            let size = gradient.pow2().sum().sqrt();
            if size <= TOLERANCE * *first.get_or_insert(size) {
                break;
            }
        }
        stage.advance(1)?;
        let (weights, bias) = at.view().split_at(Axis(0), count);
        Ok(Linear {
            weights: weights.to_owned(),
            bias: bias.to_owned(),
        })
    }
}

/// A little more than the largest eigenvalue of `xᵀ W x`, by power iteration.
fn steepest(x: ArrayView2<f32>, weights: &[f32]) -> f32 {
    // Not all ones, to which a feature and its opposite would be orthogonal.
    let mut vector = Array1::from_shape_fn(x.ncols(), |index| (index as f32 + 1.0).sqrt());
    let mut length = 1.0;
    for _ in 0..30 {
        let (pulls, mut next) = (
            x.dot(&vector) * ndarray::aview1(weights),
            Array1::zeros(x.ncols()),
        );
        x.rows()
            .into_iter()
            .zip(pulls)
            .for_each(|(row, pull)| next.scaled_add(pull, &row));
        vector = next;
        length = vector.dot(&vector).sqrt();
        vector /= length;
    }
    1.2 * length
}
