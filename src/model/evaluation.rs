//! Scoring a model on labelled molecules.

use itertools::Itertools;
use ndarray::{Array2, Axis};

use super::{Model, ModelError, Trained};
use crate::data::Dataset;
use crate::host::Job;
use crate::learn::metrics::{MultiLabelScores, Scores, macro_auroc_interval};
use crate::table::{Cell, Table};

/// How well a model did on a data set.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The model's name.
    pub model: String,
    /// The data set's name.
    pub data: String,
    /// The labels that both have.
    pub labels: Vec<String>,
    /// The scores of those labels.
    pub scores: MultiLabelScores,
    /// The 95% bootstrap interval of the macro AUROC.
    pub auroc_interval: Option<[f64; 2]>,
    /// How many of the molecules have the fingerprint of a training molecule.
    pub seen: Option<usize>,
    /// For a cross-validation, the mean macro AUROC of single nets on single folds.
    pub single_auroc: Option<f64>,
}

/// Scores `model` on the labels that it shares with `data`, at its own thresholds.
pub fn evaluate(
    model: &dyn Model,
    data: &Dataset,
    seed: u64,
    job: &Job,
) -> Result<Evaluation, ModelError> {
    let outputs = model.outputs();
    let shared = outputs
        .iter()
        .positions(|output| data.labels().contains(&output.label))
        .collect_vec();
    let labels = shared
        .iter()
        .map(|&column| outputs[column].label.clone())
        .collect_vec();
    let molecules = data.molecules();
    let scores = model.score(&molecules, job)?.select(Axis(1), &shared);
    let predicted = Array2::from_shape_fn(scores.dim(), |place| {
        outputs[shared[place.1]].accepts(scores[place])
    });
    let truth = data.truth(&labels);
    let Some(results) = MultiLabelScores::of(scores.view(), predicted.view(), truth.view()) else {
        return Err(ModelError::Data(format!(
            "nothing to score: no label of the model \"{}\" is on some molecules of {} and not on others",
            model.name(),
            data.name()
        )));
    };
    let seen = model.domain().map(|domain| {
        molecules
            .iter()
            .filter(|molecule| domain.assess(molecule).similarity == 1.0)
            .count()
    });
    Ok(Evaluation {
        model: model.name().to_owned(),
        data: data.name().to_owned(),
        labels,
        scores: results,
        auroc_interval: Some(macro_auroc_interval(
            scores.view(),
            truth.view(),
            seed,
            job,
        )?),
        seen,
        single_auroc: None,
    })
}

impl Evaluation {
    /// The out-of-fold scores that were recorded when `model` was trained.
    pub fn out_of_fold(model: &Trained) -> Self {
        let validation = model.validation();
        Self {
            model: model.name().to_owned(),
            data: format!(
                "{}, {}-fold cross-validation",
                model.data(),
                validation.folds
            ),
            labels: model
                .outputs()
                .iter()
                .map(|output| output.label.clone())
                .collect(),
            scores: validation.scores.clone(),
            auroc_interval: None,
            seen: None,
            single_auroc: validation.single_auroc,
        }
    }

    /// A row for each way of averaging over labels.
    pub fn averages(&self) -> Table {
        let rows = self
            .scores
            .averages()
            .map(|(name, scores)| row([name.into()], Some(scores)));
        Table::new(["average"].into_iter().chain(Scores::NAMES), rows)
    }

    /// A row for each label.
    pub fn by_label(&self) -> Table {
        let results = self.labels.iter().zip(&self.scores.labels);
        let rows = results.map(|(label, result)| {
            row(
                [label.as_str().into(), result.positives.into()],
                result.scores,
            )
        });
        Table::new(
            ["label", "positives"].into_iter().chain(Scores::NAMES),
            rows,
        )
    }
}

fn row<const N: usize>(start: [Cell; N], scores: Option<Scores>) -> Vec<Cell> {
    let figures =
        (0..Scores::NAMES.len()).map(|figure| scores.map(|scores| scores.values()[figure]).into());
    start.into_iter().chain(figures).collect()
}
