//! What is to be predicted, and how each learner goes about it.

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};
use sillage_learn::{Loss, Observation, OutOfRange, probability};

use crate::data::Target;
use crate::model::{ModelError, TrainingError};

/// Fewer molecules than this leave too few in a fold to score.
pub(super) const MIN_MOLECULES: usize = 20;

/// What is to be predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// So many answers of yes or no.
    Labels(usize),
    /// A whole number in this range.
    Grades { low: usize, high: usize },
    /// So many numbers of any size.
    Amounts(usize),
}

/// What the raw outputs of a learner are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outputs {
    /// Log-odds for labels; the value itself for a grade or an amount.
    LogOdds,
    /// Means of the targets, which for labels are probabilities.
    Means,
    /// Log-odds for labels, and for a grade the log-odds of passing each cut.
    Cuts,
}

/// From what a learner puts out to a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Link {
    /// The output itself, held within a range.
    Within(f64, f64),
    /// The output is log-odds.
    Odds,
    /// Each output is the log-odds of passing one more grade above this one.
    Steps(f64),
}

impl Link {
    /// The part of a score that is due to one output.
    pub fn of(self, output: f64) -> f64 {
        match self {
            Self::Within(low, high) => output.clamp(low, high),
            Self::Odds | Self::Steps(_) => probability(output),
        }
    }

    pub fn apply(self, outputs: Array2<f64>) -> Array2<f64> {
        let scores = outputs.mapv_into(|output| self.of(output));
        match self {
            Self::Steps(low) => {
                scores
                    .sum_axis(ndarray::Axis(1))
                    .insert_axis(ndarray::Axis(1))
                    + low
            }
            _ => scores,
        }
    }
}

impl Task {
    /// The task of these targets, or else of so many labels.
    pub fn of(targets: &[Target], labels: usize) -> Self {
        match targets {
            [] => Self::Labels(labels),
            [only] if !only.levels.is_empty() => Self::Grades {
                low: 0,
                high: only.levels.len() - 1,
            },
            _ => Self::Amounts(targets.len()),
        }
    }

    /// The number of scores.
    pub fn outputs(self) -> usize {
        match self {
            Self::Labels(count) | Self::Amounts(count) => count,
            Self::Grades { .. } => 1,
        }
    }

    /// What a learner with such raw `outputs` minimizes, how many it has, and how they become scores.
    pub(crate) fn plan(self, outputs: Outputs) -> (Loss, usize, Link) {
        match (self, outputs) {
            (Self::Labels(count), Outputs::Means) => {
                (Loss::Logistic, count, Link::Within(0.0, 1.0))
            }
            (Self::Labels(count), _) => (Loss::Logistic, count, Link::Odds),
            (Self::Grades { low, high }, Outputs::Cuts) => {
                (Loss::Logistic, high - low, Link::Steps(low as f64))
            }
            (Self::Grades { low, high }, _) => {
                (Loss::Squared, 1, Link::Within(low as f64, high as f64))
            }
            (Self::Amounts(count), _) => (Loss::Squared, count, Link::Within(f64::MIN, f64::MAX)),
        }
    }

    /// What its raw outputs should be, given the truth.
    pub(crate) fn targets(
        self,
        outputs: Outputs,
        truth: ArrayView2<Observation>,
    ) -> Array2<Observation<f32>> {
        match self.plan(outputs) {
            (_, cuts, Link::Steps(low)) => {
                Array2::from_shape_fn((truth.nrows(), cuts), |(row, cut)| {
                    truth[[row, 0]].map(|grade| f32::from(grade > low + cut as f64))
                })
            }
            _ => truth.mapv(|observation| observation.map(|value| value as f32)),
        }
    }
}

/// How much each class counts in training.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    rename_all = "snake_case",
    expecting = "\"auto\", \"balanced\", \"none\" or an array of numbers"
)]
pub enum ClassWeights {
    /// Balanced for grades, since the macro MSE is. None for labels, so that probabilities stay true.
    #[default]
    Auto,
    /// Each class counts the same in all.
    Balanced,
    /// Each molecule counts the same.
    None,
    /// A weight for each grade, or for no and yes.
    #[serde(untagged)]
    Given(Vec<f64>),
}

impl ClassWeights {
    pub(crate) fn check(&self, task: Task) -> Result<(), ModelError> {
        match (self, task) {
            (Self::Balanced | Self::Given(_), Task::Amounts(_)) => {
                Err(TrainingError::WeightsWithoutClasses.into())
            }
            (Self::Given(weights), _) => {
                let classes = if let Task::Grades { high, .. } = task {
                    high + 1
                } else {
                    2
                };
                OutOfRange::check_count(
                    "the number of class weights",
                    weights.len(),
                    classes,
                    classes,
                )?;
                Ok(weights.iter().try_for_each(|&weight| {
                    OutOfRange::check("a class weight", weight, 1e-6, 1e6)
                })?)
            }
            _ => Ok(()),
        }
    }

    /// The weight of each row, 1 on average. With several labels it is the mean over them, and a label that
    /// is unknown for the row counts as it does on average.
    pub(crate) fn of(&self, truth: ArrayView2<Observation>, task: Task) -> Vec<f32> {
        let by_class = |truth: ArrayView1<Observation>| {
            let classes = truth.mapv(|observation| observation.value().map(|class| class as usize));
            let counts = classes.iter().flatten().counts();
            let weight = |class: usize| match (self, task) {
                (Self::Given(weights), _) => weights[class],
                (Self::Balanced, _) | (Self::Auto, Task::Grades { .. }) => {
                    (counts[&class] as f64).recip()
                }
                _ => 1.0,
            };
            let known: Array1<f64> = classes.iter().flatten().copied().map(weight).collect();
            let usual = known.mean().unwrap_or(1.0);
            classes.mapv(|class| class.map_or(usual, weight))
        };
        let sums = truth
            .columns()
            .into_iter()
            .map(by_class)
            .reduce(|a, b| a + b)
            .unwrap_or_default();
        let mean = sums.mean().unwrap_or(1.0);
        sums.iter().map(|sum| (sum / mean) as f32).collect()
    }
}
