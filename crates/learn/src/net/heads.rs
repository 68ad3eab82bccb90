//! Learning from several sources that use the same words differently.
//!
//! In training a net has a *head* for each task of each source. A head's weights are the sum of its own
//! and those of its task, which all sources share. Afterwards the heads of a task are averaged, so the
//! finished net has one output for each task, like any other.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use ndarray::{Array1, Array2, Axis, aview1};

use super::optimizer::AdamW;
use super::{Matrix, Net};
use crate::{Loss, Observation, TrainingSet};

pub(super) struct Heads {
    /// The task of each head.
    pub tasks: Vec<usize>,
    /// Heads × tasks: the say of each head in the finished output of its task.
    shares: Matrix,
    /// Embedding × tasks.
    shared: Matrix,
    /// Embedding × heads.
    own: Matrix,
}

impl Heads {
    /// Gives `net` a head for each task of each source of `training`. With them come a set that has a case
    /// for each subject and a task for each head, and the first row of each subject in `training`.
    pub fn split(net: &mut Net, training: &TrainingSet) -> (Self, TrainingSet, Vec<usize>) {
        let origins = &training.origins;
        let known = || {
            training
                .targets
                .indexed_iter()
                .filter(|(_, target)| **target != Observation::Unknown)
        };
        let heads = known()
            .map(|((row, task), _)| (task, origins[row].source))
            .unique()
            .sorted()
            .collect_vec();
        let rows = (0..origins.len())
            .unique_by(|&row| origins[row].subject)
            .sorted_by_key(|&row| origins[row].subject)
            .collect_vec();
        let mut targets = Array2::default((rows.len(), heads.len()));
        for ((row, task), &target) in known() {
            let origin = origins[row];
            let subject = rows.partition_point(|&first| origins[first].subject < origin.subject);
            targets[[
                subject,
                heads.partition_point(|&head| head < (task, origin.source)),
            ]] = target;
        }
        let by_subject = TrainingSet {
            features: training.features.select(Axis(0), &rows),
            targets,
            weights: rows.iter().map(|&row| training.weights[row]).collect(),
            loss: training.loss,
            origins: Vec::new(),
        };
        let tasks = heads.iter().map(|head| head.0).collect_vec();
        let shared = net.tensors["output.weight"].clone();
        let offsets =
            Array1::from(by_subject.starts()) - aview1(&training.starts()).select(Axis(0), &tasks);
        let weights: HashMap<usize, f32> = origins
            .iter()
            .map(|origin| (origin.source, origin.weight))
            .collect();
        let shares = shares(
            &by_subject,
            heads.iter().map(|(task, source)| (*task, weights[source])),
            shared.ncols(),
        );
        *net = net.with_outputs(&tasks);
        *net.tensor_mut("output.bias") += &offsets;
        let own = Matrix::zeros((shared.nrows(), tasks.len()));
        (
            Self {
                tasks,
                shares,
                shared,
                own,
            },
            by_subject,
            rows,
        )
    }

    /// Takes one step on the heads' `weights`, given their gradient.
    pub fn update(&mut self, optimizer: &mut AdamW, weights: &mut Matrix, gradient: &Matrix) {
        let mut by_task = Matrix::zeros(self.shared.dim());
        for (mut sums, gradient) in izip!(by_task.rows_mut(), gradient.rows()) {
            izip!(&self.tasks, gradient).for_each(|(&task, gradient)| sums[task] += gradient);
        }
        optimizer.update("output.shared".to_owned(), &mut self.shared, &by_task);
        optimizer.update("output.own".to_owned(), &mut self.own, gradient);

        for (weights, shared, own) in izip!(weights.rows_mut(), self.shared.rows(), self.own.rows())
        {
            izip!(weights, &self.tasks, own)
                .for_each(|(weight, &task, own)| *weight = shared[task] + own);
        }
    }

    /// Gives `net` one output for each task again.
    pub fn merge(self, net: &mut Net) {
        net.shape.outputs = self.shares.ncols();
        for name in ["output.weight", "output.bias"] {
            let tensor = net.tensor_mut(name);
            *tensor = super::rows::product(tensor.view(), self.shares.view());
        }
    }
}

/// A head counts as much as it has to learn from: the cases that have its label, or all its numbers.
/// `heads` has the task of each, and the weight of its source.
fn shares(
    by_subject: &TrainingSet,
    heads: impl Iterator<Item = (usize, f32)>,
    tasks: usize,
) -> Matrix {
    let mut shares = Matrix::zeros((by_subject.targets.ncols(), tasks));
    for (head, ((task, weight), (positives, cases))) in
        izip!(heads, by_subject.weighted_sums()).enumerate()
    {
        shares[[head, task]] = weight
            * match by_subject.loss {
                Loss::Logistic => positives as f32 + 0.5,
                Loss::Squared => cases as f32,
            };
    }
    let totals = shares
        .sum_axis(Axis(0))
        .mapv(|total| total.max(f32::MIN_POSITIVE));
    shares / totals
}
