//! Gaussian process regression, with a sum of kernels whose variances are learned for each task.

mod cholesky;
mod fit;
mod kernels;

use std::cmp::Reverse;

use half::f16;
use itertools::{Itertools, izip};
use ndarray::{Array1, Array2, ArrayView2, Axis, aview1};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sillage_base::random::Rng;
use sillage_base::{Cancelled, Stage};

use crate::{Observation, OutOfRange, TrainingSet};
pub use cholesky::solve;
use fit::Cases;
pub use kernels::{Block, Kind};

/// The settings of a Gaussian process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProcessOptions {
    /// The most cases of a task that a new case is compared with. All cases are learned from.
    pub landmarks: usize,
}

impl Default for ProcessOptions {
    fn default() -> Self {
        Self { landmarks: 1000 }
    }
}

/// A fitted process for each task. They share their landmarks.
#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    blocks: Vec<Block>,
    /// The centre, the gain and the limit of each feature.
    scaling: Array2<f32>,
    /// Landmarks × features, scaled, in half precision.
    landmarks: Array2<f32>,
    /// Tasks × landmarks.
    weights: Array2<f32>,
    /// Tasks × kernels.
    variances: Array2<f32>,
    /// One row: the mean of each task.
    means: Array2<f32>,
}

impl ProcessOptions {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        OutOfRange::check_count("landmarks", self.landmarks, 10, 5000)
    }

    /// Fits each task, which advances `stage` by one. With the process comes what the other cases predict
    /// of each case, for each task; NaN where its target is unknown.
    ///
    /// Cases with the same features count as one, and are left out together.
    pub fn fit(
        &self,
        training: &TrainingSet,
        blocks: &[Block],
        rng: &mut Rng,
        stage: &Stage,
    ) -> Result<(Process, Array2<f32>), Cancelled> {
        let scaling = kernels::scaling(training.features.view(), blocks);
        let points = kernels::scaled(training.features.view(), &scaling)
            .mapv_into(|x| f16::from_f32(x).to_f32());
        let alike =
            (0..points.nrows()).into_group_map_by(|&row| points.row(row).mapv(f32::to_bits));
        let mut subjects = alike.into_values().sorted().collect_vec();
        let pooled = |rows: &[usize], task: usize| {
            Observation::pooled(
                &rows
                    .iter()
                    .map(|&row| training.targets[[row, task]].map(f64::from))
                    .collect_vec(),
            )
        };
        let (means, spreads) = (training.means(), training.spreads());
        // Those that have many tasks come first, so that the tasks have many landmarks in common.
        subjects.shuffle(rng);
        subjects.sort_by_cached_key(|rows| {
            Reverse(
                (0..means.len())
                    .filter_map(|task| pooled(rows, task).value())
                    .count(),
            )
        });

        let solve = |task: usize| {
            let own = subjects
                .iter()
                .filter(|rows| pooled(rows, task).value().is_some())
                .collect_vec();
            let standard = |value: f64| (value - f64::from(means[task])) / f64::from(spreads[task]);
            let weight = |rows: &[usize]| {
                rows.iter()
                    .map(|&row| f64::from(training.weights[row]))
                    .sum::<f64>()
                    / rows.len() as f64
            };
            let cases = Cases {
                blocks,
                points: points.select(Axis(0), &own.iter().map(|rows| rows[0]).collect_vec()),
                targets: own
                    .iter()
                    .map(|rows| pooled(rows, task).map(standard))
                    .collect(),
                weights: own.iter().map(|rows| weight(rows)).collect(),
            };
            Ok((cases.solve(own.len().min(self.landmarks), stage)?, own))
        };
        let solved: Vec<_> = (0..means.len())
            .into_par_iter()
            .with_max_len(1)
            .map(solve)
            .collect::<Result<_, Cancelled>>()?;

        let firsts = solved
            .iter()
            .flat_map(|(_, own)| own.iter().take(self.landmarks));
        let landmarks = firsts.map(|rows| rows[0]).sorted().dedup().collect_vec();
        let mut weights = Array2::zeros((means.len(), landmarks.len()));
        let mut variances = Array2::zeros((means.len(), Block::kernels(blocks)));
        let mut left_out = Array2::from_elem(training.targets.dim(), f32::NAN);
        for (task, (solution, own)) in solved.iter().enumerate() {
            variances
                .row_mut(task)
                .assign(&aview1(&solution.variances).mapv(|variance| variance as f32));
            for (rows, &weight) in izip!(own, &solution.weights) {
                weights[[task, landmarks.partition_point(|&row| row < rows[0])]] =
                    spreads[task] * weight as f32;
            }
            for (rows, &value) in izip!(own, &solution.left_out) {
                rows.iter().for_each(|&row| {
                    left_out[[row, task]] = means[task] + spreads[task] * value as f32
                });
            }
        }
        let process = Process {
            blocks: blocks.to_vec(),
            scaling,
            landmarks: points.select(Axis(0), &landmarks),
            weights,
            variances,
            means: Array1::from(means).insert_axis(Axis(0)),
        };
        Ok((process, left_out))
    }
}

impl Process {
    /// The mean of each task, with a row for each case. A case's row does not depend on the other cases.
    pub fn predict(&self, features: ArrayView2<f32>) -> Array2<f64> {
        let points = kernels::scaled(features, &self.scaling);
        let mut outputs =
            Array2::zeros((points.nrows(), self.means.len())) + self.means.mapv(f64::from);
        kernels::each(
            &self.blocks,
            points.view(),
            self.landmarks.view(),
            |kernel, row, values| {
                for (output, weights, variance) in izip!(
                    outputs.row_mut(row),
                    self.weights.rows(),
                    self.variances.column(kernel)
                ) {
                    *output += f64::from(variance * weights.dot(&aview1(values)));
                }
            },
        );
        outputs
    }

    /// Its tensors, by name.
    pub fn tensors(&self) -> [(&'static str, &Array2<f32>); 5] {
        [
            ("scaling", &self.scaling),
            ("landmarks", &self.landmarks),
            ("weights", &self.weights),
            ("variances", &self.variances),
            ("means", &self.means),
        ]
    }

    /// A process of stored tensors, which `load` gives by name; nothing if they do not fit together.
    pub fn from_tensors(
        blocks: &[Block],
        tasks: usize,
        load: impl Fn(&str) -> Option<Array2<f32>>,
    ) -> Option<Self> {
        let (landmarks, features) = (load("landmarks")?, blocks.last()?.columns.end);
        let sized =
            |name: &str, size: (usize, usize)| load(name).filter(|tensor| tensor.dim() == size);
        (landmarks.ncols() == features).then_some(())?;
        Some(Self {
            blocks: blocks.to_vec(),
            scaling: sized("scaling", (3, features))?,
            weights: sized("weights", (tasks, landmarks.nrows()))?,
            variances: sized("variances", (tasks, Block::kernels(blocks)))?,
            means: sized("means", (1, tasks))?,
            landmarks,
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::s;
    use rand::RngExt;
    use sillage_base::Job;
    use sillage_base::random::stream;

    use super::*;
    use crate::Loss;

    fn truth(x: ndarray::ArrayView1<f32>) -> f32 {
        10.0 + (2.0 * x[0]).sin() + x[1] * x[1]
    }

    fn cases(count: usize, seed: u64, observe: impl Fn(f32) -> Observation<f32>) -> TrainingSet {
        let mut rng = stream(seed, 0);
        let features = Array2::from_shape_simple_fn((count, 3), || rng.random_range(-1.5..1.5));
        let noisy = |(row, _)| observe(truth(features.row(row)) + rng.random_range(-0.2..0.2));
        TrainingSet {
            targets: Array2::from_shape_fn((count, 1), noisy),
            features,
            weights: vec![1.0; count],
            loss: Loss::Squared,
            origins: Vec::new(),
        }
    }

    fn fit(training: &TrainingSet, landmarks: usize) -> (Process, Array2<f32>) {
        let blocks = [Block {
            columns: 0..3,
            kind: Kind::Estimates,
        }];
        let options = ProcessOptions { landmarks };
        options
            .fit(
                training,
                &blocks,
                &mut stream(0, 0),
                &Job::default().stage("", 0),
            )
            .unwrap()
    }

    fn error(process: &Process, keep: impl Fn(f32) -> bool) -> f64 {
        let unseen = cases(300, 9, Observation::Exact).features;
        let scored =
            izip!(unseen.rows(), process.predict(unseen.view())).filter(|(x, _)| keep(truth(*x)));
        crate::metrics::mean(
            &scored
                .map(|(x, score)| (score - f64::from(truth(x))).abs())
                .collect_vec(),
        )
    }

    #[test]
    fn it_finds_a_curve_under_noise_with_all_landmarks_or_a_few() {
        for landmarks in [1000, 60] {
            let (process, _) = fit(&cases(200, 1, Observation::Exact), landmarks);
            assert!(error(&process, |_| true) < 0.06, "{landmarks}");
            let rows = cases(70, 2, Observation::Exact).features;
            assert_eq!(
                process.predict(rows.view()).row(37),
                process.predict(rows.slice(s![37..38, ..])).row(0)
            );
        }
    }

    #[test]
    fn what_is_left_out_does_not_follow_its_own_target_or_its_twins() {
        let mut training = cases(150, 1, Observation::Exact);
        let twin = training.features.row(0).to_owned();
        training.features.row_mut(1).assign(&twin);
        training
            .targets
            .slice_mut(s![..2, 0])
            .fill(Observation::Exact(truth(twin.view()) + 1.5));
        let (process, left_out) = fit(&training, 1000);
        let fitted = process.predict(training.features.view())[[0, 0]] as f32;
        assert_eq!(left_out[[0, 0]], left_out[[1, 0]]);
        assert!(
            (left_out[[0, 0]] - truth(twin.view())).abs() < 0.15 && fitted > left_out[[0, 0]] + 0.1
        );
    }

    #[test]
    fn a_bound_is_not_taken_for_a_value() {
        let censored = |as_value: bool| {
            let observe = |value: f32| match value {
                ..9.8 if as_value => Observation::Exact(9.8),
                ..9.8 => Observation::AtMost(9.8),
                _ => Observation::Exact(value),
            };
            error(&fit(&cases(200, 1, observe), 1000).0, |value| value < 9.8)
        };
        assert!(censored(false) < 0.7 * censored(true));
    }
}
