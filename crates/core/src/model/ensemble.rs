//! Fitted learners, and how their scores combine.

use std::sync::Arc;

use itertools::{Itertools, izip};
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use sillage_base::Stage;
use sillage_learn::calibration::Calibration;
use sillage_learn::net::{GraphInput, Net};
use sillage_learn::scaler::Scaler;
use sillage_learn::{Observation, TrainingSet};

use super::features::encoder::Inputs;
use super::learners::{Fit, Fitted};
use super::response::Readout;
use super::train::recipe::{Approach, Part};
use super::train::start::WarmStart;
use super::train::task::{Link, Task};
use super::{ModelError, Recipe, TrainingError};

/// A fitted learner, and how its outputs become scores.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub fitted: Arc<dyn Fitted>,
    pub link: Link,
}

impl Step {
    /// The scores of each net, or of the one learner that is no net.
    fn votes(&self, graphs: &[GraphInput], features: ArrayView2<f32>) -> Vec<Array2<f64>> {
        let outputs = self.fitted.predict(graphs, features).into_iter();
        outputs.map(|outputs| self.link.apply(outputs)).collect()
    }

    fn predict(&self, graphs: &[GraphInput], features: ArrayView2<f32>) -> Array2<f64> {
        let votes = self.votes(graphs, features);
        let count = votes.len() as f64;
        let sum = votes.into_iter().reduce(|a, b| a + b).unwrap_or_default();
        if count > 1.0 { sum / count } else { sum }
    }
}

/// One fitted part of a recipe.
#[derive(Clone, Debug)]
pub(super) struct Member {
    /// Which of the model's features it reads.
    pub places: Vec<usize>,
    pub scaler: Scaler,
    pub standardized: bool,
    /// The score is the product of theirs.
    pub steps: Vec<Step>,
    /// Its share of the ensemble.
    pub share: f64,
    /// For a student, its step with twice the outputs: the scores, and then the spreads of its teachers.
    pub with_spreads: Option<Step>,
}

impl Member {
    /// A student, whose `nets` give the log-odds of each label and then those of each spread.
    pub fn student(nets: Vec<Net>) -> Self {
        let labels = (0..nets[0].shape().outputs / 2).collect_vec();
        let step = |nets: Vec<Net>| Step {
            fitted: Arc::new(nets),
            link: Link::Odds,
        };
        Self {
            places: Vec::new(),
            scaler: Scaler(Array2::zeros((3, 0))),
            standardized: true,
            steps: vec![step(
                nets.iter().map(|net| net.with_outputs(&labels)).collect(),
            )],
            share: 1.0,
            with_spreads: Some(step(nets)),
        }
    }

    /// The same student with `calibration` in its last layer, where it takes no time; nothing for any other member.
    pub fn calibrated(&self, calibration: Calibration) -> Option<Self> {
        let (mut nets, (slope, shift)) = (
            self.with_spreads.as_ref()?.fitted.nets().to_vec(),
            calibration.line()?,
        );
        let outputs = nets[0].shape().outputs;
        let for_labels = |value: f64, neutral: f32| {
            Array1::from_shape_fn(outputs, |output| {
                if output < outputs / 2 {
                    value as f32
                } else {
                    neutral
                }
            })
        };
        nets.iter_mut().for_each(|net| {
            net.rescale(for_labels(slope, 1.0).view(), for_labels(shift, 0.0).view())
        });
        Some(Self::student(nets))
    }

    /// Its nets; none unless it is one step of nets.
    pub fn nets(&self) -> &[Net] {
        match &self.steps[..] {
            [only] => only.fitted.nets(),
            _ => &[],
        }
    }
    /// Its own features, as its steps read them.
    pub fn prepare(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let own = features.select(Axis(1), &self.places);
        self.scaler.prepare(own.view(), self.standardized)
    }

    pub fn predict(&self, graphs: &[GraphInput], prepared: ArrayView2<f32>) -> Array2<f64> {
        let scores = self.steps.iter().map(|step| step.predict(graphs, prepared));
        scores.reduce(|a, b| a * b).unwrap_or_default()
    }
}

/// The fitted parts of a recipe.
#[derive(Clone, Debug)]
pub(super) struct Ensemble {
    pub members: Vec<Member>,
    /// Nothing if the answers of the members are the scores.
    pub readout: Option<Readout>,
}

impl From<Vec<Member>> for Ensemble {
    fn from(members: Vec<Member>) -> Self {
        Self {
            members,
            readout: None,
        }
    }
}

impl Part {
    /// What each of its steps is to predict.
    pub(super) fn tasks(&self, task: Task) -> Vec<Task> {
        match (self.usage.approach, task) {
            (Approach::TwoStep, Task::Grades { high, .. }) => {
                vec![Task::Labels(1), Task::Grades { low: 1, high }]
            }
            _ => vec![task],
        }
    }

    /// The steps by which fitting it advances a stage.
    pub(super) fn work(&self, task: Task) -> usize {
        let of_step = |task: Task| self.learner.work(task.outputs()) * self.members.unwrap_or(1);
        self.tasks(task).into_iter().map(of_step).sum()
    }
}

impl Recipe {
    /// Each part's share of the ensemble, and which of the features it reads.
    pub(super) fn seats(&self) -> Vec<(f64, Vec<usize>)> {
        let (encoder, total) = (
            self.encoder(),
            self.parts.iter().map(|part| part.usage.weight).sum::<f64>(),
        );
        let seat = |part: &Part| {
            (
                part.usage.weight / total,
                encoder.places(&self.encoder_of(part)),
            )
        };
        self.parts.iter().map(seat).collect()
    }

    /// Fits everything, the scaling included, to these cases alone. Each `run` has its own randomness.
    pub(super) fn fit(
        &self,
        inputs: &Inputs,
        truth: ArrayView2<Observation>,
        task: Task,
        start: Option<&WarmStart>,
        run: usize,
        stage: &Stage,
    ) -> Result<Ensemble, ModelError> {
        let member = |(index, (part, (share, places))): (usize, (&Part, (f64, Vec<usize>)))| {
            let own = inputs.features.select(Axis(1), &places);
            let scaler = start.and_then(WarmStart::model).map_or_else(
                || Scaler::fit(own.view()),
                |model| model.ensemble.members[0].scaler.clone(),
            );
            let (standardized, blocks) =
                (part.learner.standardizes(), self.encoder_of(part).blocks());
            let features = scaler.prepare(own.view(), standardized);
            let mut weights = part.usage.class_weights.of(truth, task);
            // A net weighs its sources when it merges their heads.
            if !part.learner.is_net() && !inputs.origins.is_empty() {
                let usual = inputs
                    .origins
                    .iter()
                    .map(|origin| origin.weight)
                    .sum::<f32>()
                    / weights.len() as f32;
                weights
                    .iter_mut()
                    .zip(&inputs.origins)
                    .for_each(|(weight, origin)| *weight *= origin.weight / usual);
            }
            let step = |(number, own_task): (usize, Task)| {
                let least = if let Task::Grades { low, .. } = own_task {
                    low as f64
                } else {
                    f64::MIN
                };
                let rows = truth
                    .column(0)
                    .iter()
                    .positions(|value| value.value().is_none_or(|value| value >= least))
                    .collect_vec();
                if rows.is_empty() {
                    return Err(ModelError::from(TrainingError::OnlyLowestGrade));
                }
                let mut truth = truth.select(Axis(0), &rows);
                if own_task != task && number == 0 {
                    truth.mapv_inplace(|grade| grade.map(|grade| grade.min(1.0)));
                }
                let (loss, _, link) = own_task.plan(part.learner.outputs());
                let training = TrainingSet {
                    features: features.select(Axis(0), &rows),
                    targets: own_task.targets(part.learner.outputs(), truth.view()),
                    weights: rows.iter().map(|&row| weights[row]).collect(),
                    loss,
                    origins: rows
                        .iter()
                        .filter_map(|&row| inputs.origins.get(row).copied())
                        .collect(),
                };
                let graphs = rows
                    .iter()
                    .filter_map(|&row| inputs.graphs.get(row))
                    .collect_vec();
                let piece = (run << 32 | index << 16 | number << 8) as u64;
                let fit = Fit {
                    training: &training,
                    graphs: &graphs,
                    blocks: &blocks,
                    members: part.members.unwrap_or(1),
                    start,
                    seed: (self.seed, piece),
                    stage,
                };
                Ok(Step {
                    fitted: part.learner.fit(&fit)?,
                    link,
                })
            };
            let steps = part
                .tasks(task)
                .into_iter()
                .enumerate()
                .map(step)
                .collect::<Result<_, ModelError>>()?;
            Ok(Member {
                places,
                scaler,
                standardized,
                steps,
                share,
                with_spreads: None,
            })
        };
        let members = self
            .parts
            .par_iter()
            .zip(self.seats())
            .enumerate()
            .map(member);
        members.collect::<Result<Vec<_>, _>>().map(Ensemble::from)
    }
}

impl Ensemble {
    /// The share and the scores of each net, and of each member that is anything else.
    pub fn votes(&self, inputs: &Inputs) -> Vec<(f64, Array2<f64>)> {
        let of = |member: &Member| {
            let prepared = member.prepare(inputs.features.view());
            let votes = match &member.steps[..] {
                [only] => only.votes(&inputs.graphs, prepared.view()),
                _ => vec![member.predict(&inputs.graphs, prepared.view())],
            };
            let share = member.share / votes.len() as f64;
            votes.into_iter().map(move |scores| (share, scores))
        };
        self.members.iter().flat_map(of).collect()
    }

    /// The scores that the members' `answers` stand for.
    fn respond(&self, mut answers: Array2<f64>, inputs: &Inputs) -> Array2<f64> {
        if let Some(readout) = self.readout {
            izip!(answers.column_mut(0), inputs.features.rows())
                .for_each(|(answer, features)| *answer = readout.score(*answer, features));
        }
        answers
    }

    /// The mean of the members' answers, with a row for each case.
    pub fn answers(&self, inputs: &Inputs) -> Array2<f64> {
        match <[_; 1]>::try_from(self.votes(inputs)) {
            Ok([(_, only)]) => only,
            Err(votes) => mean(&votes),
        }
    }

    /// The scores, with a row for each case.
    pub fn predict(&self, inputs: &Inputs) -> Array2<f64> {
        self.respond(self.answers(inputs), inputs)
    }

    /// The scores, and the standard deviation of the votes for each; NaN if there is only one vote.
    pub fn poll(&self, inputs: &Inputs) -> (Array2<f64>, Array2<f64>) {
        if let Some(step) = &self.members[0].with_spreads {
            let both = step.predict(&inputs.graphs, inputs.features.slice(s![.., ..0]));
            let (scores, spreads) = both.view().split_at(Axis(1), both.ncols() / 2);
            return (scores.to_owned(), spreads.to_owned());
        }
        let mut votes = self.votes(inputs);
        let (scores, count) = (mean(&votes), votes.len() as f64);
        votes.iter_mut().for_each(|(_, vote)| {
            vote.zip_mut_with(&scores, |vote, mean| *vote = (*vote - mean).powi(2))
        });
        let unbias = if count > 1.0 {
            count / (count - 1.0)
        } else {
            f64::NAN
        };
        let mut spreads = mean(&votes).mapv_into(|variance| (unbias * variance).sqrt());
        if self.readout.is_some() {
            spreads = (self.respond(&scores + &spreads, inputs)
                - self.respond(&scores - &spreads, inputs))
                / 2.0;
        }
        (self.respond(scores, inputs), spreads)
    }

    /// The length of its embedding; 0 unless its first member is nets.
    pub fn embedding_width(&self) -> usize {
        self.members[0]
            .nets()
            .iter()
            .map(|net| net.shape().embedding())
            .sum()
    }

    /// What the last layer of each net of its first member reads, side by side.
    pub fn embed(&self, inputs: &Inputs) -> Array2<f64> {
        let features = self.members[0].prepare(inputs.features.view());
        let each = self.members[0]
            .nets()
            .iter()
            .map(|net| net.embed(&inputs.graphs, features.view()).mapv(f64::from));
        each.fold(Array2::zeros((features.nrows(), 0)), |all, one| {
            ndarray::concatenate![Axis(1), all, one]
        })
    }
}

fn mean(votes: &[(f64, Array2<f64>)]) -> Array2<f64> {
    let mut sum = Array2::zeros(votes[0].1.dim());
    votes
        .iter()
        .for_each(|(share, scores)| sum.scaled_add(*share, scores));
    sum
}
