//! Training: from a data set and a recipe to a model with thresholds and held-out scores.

use itertools::Itertools;
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::trained::{Provenance, probabilities};
use super::{Domain, ModelError, Trained, encoder};
use crate::data::{Dataset, Part};
use crate::host::random::{DEFAULT_SEED, stream};
use crate::host::{Cancelled, Job, Stage};
use crate::learn::OutOfRange;
use crate::learn::metrics::{MultiLabelScores, auroc, mean};
use crate::learn::net::{self, GraphInput, GraphNet, NetOptions};
use crate::learn::split::deal_folds;
use crate::learn::threshold::Rule;

/// The number of folds for a data set that has none of its own.
const FOLDS: usize = 5;
/// Fewer molecules than this leave too few in a fold to score.
const MIN_MOLECULES: usize = 20;

/// The kind of model to fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    /// A message-passing net on the molecular graph.
    #[default]
    Gnn,
}

/// Everything that decides a trained model, apart from the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    /// The kind of model.
    pub learner: Learner,
    /// The number of nets whose probabilities are averaged.
    pub members: usize,
    /// The seed of the weights, the batches and the folds.
    pub seed: u64,
    /// The settings of each net.
    #[serde(flatten)]
    pub net: NetOptions,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            learner: Learner::default(),
            members: 1,
            seed: DEFAULT_SEED,
            net: NetOptions::default(),
        }
    }
}

/// How a recipe did on molecules that were held out, fold by fold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    /// The number of folds.
    pub folds: usize,
    /// The macro AUROC of one net on one fold, averaged over nets and folds.
    pub single_auroc: Option<f64>,
    /// The scores of the pooled held-out predictions. Each fold's thresholds come from the others.
    pub scores: MultiLabelScores,
}

/// A data set as numbers.
struct Examples {
    graphs: Vec<GraphInput>,
    truth: Array2<bool>,
    folds: Vec<usize>,
}

impl Examples {
    fn rows(&self, keep: impl Fn(usize) -> bool) -> Vec<usize> {
        self.folds.iter().positions(|&fold| keep(fold)).collect()
    }
}

impl Recipe {
    /// Trains on all of `data`, after training once for each fold to find thresholds and scores.
    pub fn train(&self, data: &Dataset, job: &Job) -> Result<Trained, ModelError> {
        self.check(data)?;
        let molecules = data.molecules();
        let occurs = |label: &&String| {
            data.records()
                .iter()
                .any(|record| record.labels.contains(*label))
        };
        let labels: Vec<String> = data.labels().iter().filter(occurs).cloned().collect();
        let truth = data.truth(&labels);
        if truth
            .columns()
            .into_iter()
            .all(|label| label.iter().all_equal())
        {
            return Err(ModelError::Data(format!(
                "no label tells the molecules of {} apart",
                data.name()
            )));
        }
        let examples = Examples {
            graphs: molecules.iter().map(encoder::encode).collect(),
            folds: data
                .folds()
                .unwrap_or_else(|| deal_folds(truth.view(), FOLDS, self.seed)),
            truth,
        };

        let folds: Vec<usize> = examples.folds.iter().copied().sorted().dedup().collect();
        let held_out = [None].into_iter().chain(folds.iter().copied().map(Some));
        let tasks = held_out.cartesian_product(0..self.members).collect_vec();
        let stage = job.stage("Training", tasks.len() * self.net.epochs);
        let nets: Vec<GraphNet> = (tasks.par_iter().with_max_len(1))
            .map(|&(fold, member)| self.fit(&examples, fold, member, &stage))
            .collect::<Result<_, _>>()?;
        let (nets, fold_nets) = nets.split_at(self.members);

        let ensembles = folds
            .into_iter()
            .zip(fold_nets.chunks(self.members))
            .collect_vec();
        let (thresholds, validation) = validate(&examples, &ensembles, job)?;
        let provenance = Provenance {
            data: data.name().to_owned(),
            recipe: self.clone(),
            validation,
        };
        Ok(Trained::new(
            "trained",
            labels,
            thresholds,
            nets.to_vec(),
            Domain::of(&molecules),
            provenance,
        ))
    }

    fn check(&self, data: &Dataset) -> Result<(), ModelError> {
        OutOfRange::check_count("members", self.members, 1, 100)?;
        self.net.check()?;
        let (name, records) = (data.name(), data.records());
        if records.iter().any(|record| record.part == Part::Test) {
            return Err(ModelError::Data(format!(
                "{name} holds test molecules, which must stay unseen: train on its `.train` split"
            )));
        }
        if records.len() < MIN_MOLECULES {
            return Err(ModelError::Data(format!(
                "training needs at least {MIN_MOLECULES} molecules, and {name} has {}",
                records.len()
            )));
        }
        Ok(())
    }

    fn fit(
        &self,
        examples: &Examples,
        held_out: Option<usize>,
        member: usize,
        stage: &Stage,
    ) -> Result<GraphNet, Cancelled> {
        let rows = examples.rows(|fold| Some(fold) != held_out);
        let graphs = rows.iter().map(|&row| &examples.graphs[row]).collect_vec();
        let targets = examples.truth.select(Axis(0), &rows).mapv(f32::from);
        let shape = self.net.shape(
            encoder::ATOM_FEATURES,
            encoder::BOND_FEATURES,
            targets.ncols(),
        );
        let task = held_out.map_or(0, |fold| fold as u64 + 1) << 32 | member as u64;
        net::train(
            shape,
            &self.net,
            &graphs,
            targets.view(),
            stream(self.seed, task),
            stage,
        )
    }
}

/// The thresholds and scores that come of predicting each fold with the nets that did not see it.
fn validate(
    examples: &Examples,
    ensembles: &[(usize, &[GraphNet])],
    job: &Job,
) -> Result<(Vec<f64>, CrossValidation), ModelError> {
    let truth = &examples.truth;
    let mut scores = Array2::zeros(truth.dim());
    let mut singles: Vec<f64> = Vec::new();
    for &(fold, nets) in ensembles {
        let rows = examples.rows(|other| other == fold);
        let predict = |nets| {
            probabilities(
                nets,
                &rows,
                |&row| examples.graphs[row].clone(),
                &job.quiet(),
            )
        };
        for (&row, predicted) in rows.iter().zip(predict(nets)?.rows()) {
            scores.row_mut(row).assign(&predicted);
        }
        for net in nets.chunks(1) {
            let areas = by_label(
                predict(net)?.view(),
                truth.select(Axis(0), &rows).view(),
                auroc,
            );
            singles.push(mean(&areas.into_iter().flatten().collect_vec()));
        }
    }
    if !scores.iter().all(|score| score.is_finite()) {
        return Err(ModelError::Data(
            "training diverged: lower the learning_rate".to_owned(),
        ));
    }

    let thresholds = |rule: Rule, rows: &[usize]| {
        let (scores, truth) = (scores.select(Axis(0), rows), truth.select(Axis(0), rows));
        by_label(scores.view(), truth.view(), |scores, truth| {
            rule.threshold(scores, truth)
        })
    };
    let results = |rule: Rule| {
        let mut predicted = Array2::default(truth.dim());
        for &(fold, _) in ensembles {
            let thresholds = thresholds(rule, &examples.rows(|other| other != fold));
            let rows = examples.rows(|other| other == fold);
            for place in rows.into_iter().cartesian_product(0..truth.ncols()) {
                predicted[place] = scores[place] >= thresholds[place.1];
            }
        }
        let results = MultiLabelScores::of(scores.view(), predicted.view(), truth.view());
        (rule, results.expect("some label should have both classes"))
    };
    let [first, second] = [Rule::BestCut, Rule::HalfBestF1].map(results);
    let (rule, scores) = if second.1.r#macro.f1 > first.1.r#macro.f1 {
        second
    } else {
        first
    };

    singles.retain(|area| area.is_finite());
    let validation = CrossValidation {
        folds: ensembles.len(),
        single_auroc: (!singles.is_empty()).then(|| mean(&singles)),
        scores,
    };
    Ok((thresholds(rule, &examples.rows(|_| true)), validation))
}

fn by_label<T>(
    scores: ArrayView2<f64>,
    truth: ArrayView2<bool>,
    measure: impl Fn(&[f64], &[bool]) -> T,
) -> Vec<T> {
    let labels = scores.columns().into_iter().zip(truth.columns());
    labels
        .map(|(scores, truth)| measure(&scores.to_vec(), &truth.to_vec()))
        .collect()
}
