//! Fitting a Gaussian process to one task.

use itertools::izip;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, aview1, s};
use sillage_base::{Cancelled, Stage};
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::cholesky::{gram, inverse_factor, times_transposed};
use super::kernels::{self, Block};
use crate::Observation;

/// The most cases on which the variances are found.
const MAX_PROBES: usize = 600;
/// The steps toward the likeliest variances. Stopping early keeps each kernel in use on few cases.
const STEPS: usize = 12;
/// The least noise, as a share of the variance of the targets.
const LEAST_NOISE: f64 = 2e-3;
/// What is added to the landmarks' own covariance, as a share of it, since kernels are in single precision.
const JITTER: f64 = 5e-5;
/// How often each bound is replaced by the value that is expected within it.
const BOUND_STEPS: usize = 5;

/// The cases of one task. Their first few are its landmarks.
pub(super) struct Cases<'a> {
    pub blocks: &'a [Block],
    pub points: Array2<f32>,
    /// In standard deviations from their mean. None is unknown.
    pub targets: Vec<Observation>,
    pub weights: Array1<f64>,
}

/// What is learned of one task.
pub(super) struct Solution {
    /// One for each kernel.
    pub variances: Vec<f64>,
    /// One for each landmark.
    pub weights: Array1<f64>,
    /// What the other cases predict of each case.
    pub left_out: Array1<f64>,
}

/// The mean of a normal variable, given that it is within a bound.
fn expected(target: Observation, mean: f64, deviation: f64) -> f64 {
    let excess = |beyond: f64| {
        let (normal, distance) = (Normal::standard(), beyond / deviation);
        deviation
            * if distance > 8.0 {
                distance
            } else {
                normal.pdf(distance) / normal.sf(distance)
            }
    };
    match target {
        Observation::AtLeast(limit) => mean + excess(limit - mean),
        Observation::AtMost(limit) => mean - excess(mean - limit),
        _ => target.value().unwrap_or(mean),
    }
}

impl Cases<'_> {
    fn values(&self) -> Array1<f64> {
        self.targets
            .iter()
            .filter_map(|target| target.value())
            .collect()
    }

    /// The variance of each kernel and of the noise, by a fixed point of the marginal likelihood: each
    /// grows by the ratio of what it explains to what it is expected to explain (MacKay 1992).
    fn variances(&self, stage: &Stage) -> Result<(Vec<f64>, f64), Cancelled> {
        let (count, size) = (
            Block::kernels(self.blocks),
            self.points.nrows().min(MAX_PROBES),
        );
        let (points, values) = (
            self.points.slice(s![..size, ..]),
            self.values().slice_move(s![..size]),
        );
        let mut matrices = vec![Array2::zeros((size, size)); count];
        kernels::each(self.blocks, points, points, |kernel, row, values| {
            matrices[kernel].row_mut(row).assign(&aview1(values))
        });
        matrices.push(Array2::eye(size));
        let mut variances = vec![1.0 / count as f64; count + 1];
        for _ in 0..STEPS {
            stage.advance(0)?;
            let mut covariance = Array2::zeros((size, size));
            for (matrix, variance) in izip!(&matrices, &variances) {
                covariance.zip_mut_with(matrix, |sum, &value| *sum += variance * f64::from(value));
            }
            let inverse = gram(inverse_factor(covariance.view()).view());
            let pulls = inverse.dot(&values);
            for (matrix, variance) in izip!(&matrices, &mut variances) {
                let matrix = matrix.mapv(f64::from);
                let expected = izip!(matrix.rows(), inverse.rows())
                    .map(|(a, b)| a.dot(&b))
                    .sum::<f64>();
                // A kernel of constant features is 0 throughout.
                if expected > 0.0 {
                    *variance *= (pulls.dot(&matrix.dot(&pulls)) / expected).clamp(0.25, 4.0);
                }
            }
            variances[count] = variances[count].max(LEAST_NOISE);
        }
        let noise = variances.remove(count);
        Ok((variances, noise))
    }

    /// The covariance of each case with each landmark.
    fn covariance(&self, landmarks: ArrayView2<f32>, variances: &[f64]) -> Array2<f64> {
        let mut covariance = Array2::zeros((self.points.nrows(), landmarks.nrows()));
        kernels::each(
            self.blocks,
            self.points.view(),
            landmarks,
            |kernel, row, values| {
                Zip::from(covariance.row_mut(row))
                    .and(values)
                    .for_each(|sum, &value| *sum += variances[kernel] * f64::from(value))
            },
        );
        covariance
    }

    /// Ridge regression on the whitened covariances with so many `landmarks`, which is the subset of
    /// regressors of Rasmussen and Williams (2006, 8.3.1). It is exact if every case is a landmark.
    pub fn solve(&self, landmarks: usize, stage: &Stage) -> Result<Solution, Cancelled> {
        let (variances, noise) = self.variances(stage)?;
        let covariance = self.covariance(self.points.slice(s![..landmarks, ..]), &variances);
        let mut own = covariance.slice(s![..landmarks, ..]).to_owned();
        own.diag_mut()
            .mapv_inplace(|variance| variance * (1.0 + JITTER));
        let whitening = inverse_factor(own.view());
        stage.advance(0)?;

        let trust = self.weights.mapv(|weight| (weight / noise).sqrt());
        let basis =
            times_transposed(covariance.view(), &whitening) * trust.view().insert_axis(Axis(1));
        let posterior = inverse_factor((gram(basis.view()) + Array2::<f64>::eye(landmarks)).view());
        stage.advance(0)?;

        // The fitted values are `hat hatᵀ` times the values, so the squares of a row sum to its leverage.
        let hat = times_transposed(basis.view(), &posterior);
        let freedom = hat.map_axis(Axis(1), |row| (1.0 - row.dot(&row)).max(1e-9));
        let left_out = |values: &Array1<f64>| {
            let fitted = hat.dot(&(values * &trust).dot(&hat)) / &trust;
            values - (values - fitted) / &freedom
        };
        let mut values = self.values();
        for _ in 0..BOUND_STEPS {
            let others = izip!(&self.targets, left_out(&values), &trust, &freedom);
            values = others
                .map(|(&target, mean, trust, freedom)| {
                    expected(target, mean, 1.0 / (trust * freedom.sqrt()))
                })
                .collect();
        }
        stage.advance(1)?;
        Ok(Solution {
            variances,
            weights: (&values * &trust).dot(&hat).dot(&posterior).dot(&whitening),
            left_out: left_out(&values),
        })
    }
}
