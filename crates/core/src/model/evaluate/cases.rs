//! Predictions beside the truth, and the figures that come of them.

use itertools::Itertools;
use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use sillage_learn::Observation;
use sillage_learn::grades::NumberScores;
use sillage_learn::metrics::{MultiLabelScores, Scores, mean};

use crate::data::Dataset;
use crate::table::{Table, free_name};

/// The figures of labels, or of a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metrics {
    /// Of labels.
    Labels(MultiLabelScores),
    /// Of a grade or another number.
    Number(NumberScores),
    /// Of several numbers; nothing for one that has no measured value.
    Numbers(Vec<Option<NumberScores>>),
}

impl Metrics {
    /// The number of predictions.
    pub fn cases(&self) -> usize {
        match self {
            Self::Labels(scores) => scores.cases,
            Self::Number(scores) => scores.cases,
            Self::Numbers(each) => each
                .iter()
                .flatten()
                .map(|scores| scores.cases)
                .max()
                .unwrap_or(0),
        }
    }

    /// The figures by name. For labels, and for several numbers, they are the macro averages.
    pub fn named(&self) -> Vec<(&'static str, Option<f64>)> {
        match self {
            Self::Labels(scores) => Scores::NAMES
                .into_iter()
                .zip(scores.r#macro.values().map(Some))
                .collect(),
            Self::Number(scores) => scores.figures(),
            Self::Numbers(each) => {
                let average = |figure: fn(&NumberScores) -> Option<f64>| {
                    let figures = each.iter().flatten().filter_map(figure).collect_vec();
                    (!figures.is_empty()).then(|| mean(&figures))
                };
                vec![
                    ("mse", average(|it| it.mse)),
                    ("pearson", average(|it| it.pearson)),
                    ("spearman", average(|it| it.spearman)),
                    ("rmse", average(NumberScores::rmse)),
                    ("r2", average(|it| it.r2)),
                ]
            }
        }
    }

    /// The names of its figures.
    pub(super) fn names(&self) -> Vec<&'static str> {
        self.named().into_iter().map(|figure| figure.0).collect()
    }

    /// The calibration error of labels.
    pub fn calibration(&self) -> Option<f64> {
        match self {
            Self::Labels(scores) => scores.calibration,
            _ => None,
        }
    }

    /// One of them, if there is such a figure.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.named().into_iter().find(|figure| figure.0 == name)?.1
    }
}

/// The figures on the records of one source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceMetrics {
    /// The source.
    pub name: String,
    /// The figures.
    pub figures: Metrics,
    /// For a student, the macro AUROC of its teachers on the same records.
    pub teacher_auroc: Option<f64>,
}

/// Whether a truth says yes, if it is known.
pub(crate) fn has_label(truth: Option<f64>) -> Option<bool> {
    truth.map(|truth| truth > 0.0)
}

/// The scores whose truth is known, and that truth.
pub(crate) fn known<'a>(
    scores: impl IntoIterator<Item = &'a f64>,
    truth: impl IntoIterator<Item = &'a Option<f64>>,
) -> (Vec<f64>, Vec<f64>) {
    itertools::izip!(scores, truth)
        .filter_map(|(&score, &truth)| Some((score, truth?)))
        .unzip()
}

/// Each prediction beside the truth.
#[derive(Clone, Debug)]
pub(crate) struct ScoredCases {
    /// The data set's row for each.
    pub rows: Table,
    pub labels: Vec<String>,
    /// Nothing for labels, and empty for a number that is no grade.
    pub levels: Option<Vec<String>>,
    /// Whether the scores are in the units of the truth.
    pub comparable: bool,
    pub scores: Array2<f64>,
    /// Nothing where it is unknown or only bounded. Those predictions are not scored.
    pub truth: Array2<Option<f64>>,
    /// For labels, whether each score reaches its threshold.
    pub called: Array2<bool>,
    /// The source of each, or else the name of the data.
    pub sources: Vec<String>,
    /// For a student, the scores of its teachers.
    pub teachers: Option<Array2<f64>>,
    /// For held-out amounts, half the width of the interval of each score.
    pub margins: Option<Array2<f64>>,
}

/// The source of each record, or else the name of the data.
pub(super) fn sources_of(data: &Dataset) -> impl Iterator<Item = String> + Clone {
    data.records()
        .iter()
        .map(|record| record.source.as_deref().unwrap_or(data.name()).to_owned())
}

impl ScoredCases {
    /// `scores` has all the molecules for the first of `deals`, then all for the second, and so on.
    pub fn held_out(
        data: &Dataset,
        labels: &[String],
        deals: &[Vec<usize>],
        scores: Array2<f64>,
        truth: &Array2<Observation>,
    ) -> Self {
        let (table, count) = (data.table(), truth.nrows());
        let [split, fold] = data.part_columns();
        let mut columns = table.columns().to_vec();
        columns[split] = free_name("repeat", &columns);
        let row = |case: usize| {
            let mut row = table.rows()[case % count].clone();
            (row[split], row[fold]) = (
                (case / count).into(),
                deals[case / count][case % count].into(),
            );
            row
        };
        Self {
            rows: Table::new(columns, (0..scores.nrows()).map(row)),
            labels: labels.to_vec(),
            levels: data.targets().first().map(|target| target.levels.clone()),
            comparable: true,
            truth: truth.mapv(Observation::exact).select(
                Axis(0),
                &(0..scores.nrows()).map(|case| case % count).collect_vec(),
            ),
            called: Array2::default(scores.dim()),
            sources: sources_of(data).cycle().take(scores.nrows()).collect(),
            teachers: None,
            margins: None,
            scores,
        }
    }

    pub fn only(&self, rows: &[usize]) -> Self {
        Self {
            rows: self.rows.take(rows.iter().copied()),
            scores: self.scores.select(Axis(0), rows),
            truth: self.truth.select(Axis(0), rows),
            called: self.called.select(Axis(0), rows),
            sources: rows.iter().map(|&row| self.sources[row].clone()).collect(),
            teachers: self
                .teachers
                .as_ref()
                .map(|scores| scores.select(Axis(0), rows)),
            margins: self
                .margins
                .as_ref()
                .map(|margins| margins.select(Axis(0), rows)),
            labels: self.labels.clone(),
            levels: self.levels.clone(),
            comparable: self.comparable,
        }
    }

    /// The figures of each source; none if that would only repeat those of the whole.
    pub fn by_source(&self) -> Vec<SourceMetrics> {
        if self.teachers.is_none() && self.sources.iter().all_equal() {
            return Vec::new();
        }
        let of = |name: &String| {
            let mut own = self.only(
                &self
                    .sources
                    .iter()
                    .positions(|source| source == name)
                    .collect_vec(),
            );
            let figures = own.all()?;
            let teachers = own.teachers.take().and_then(|scores| {
                own.scores = scores;
                own.all()
            });
            Some(SourceMetrics {
                name: name.clone(),
                figures,
                teacher_auroc: teachers.and_then(|figures| figures.figure("auroc")),
            })
        };
        self.sources.iter().unique().filter_map(of).collect()
    }

    /// Nothing if no label has both classes among `rows`, or no number a measured value.
    pub fn figures(&self, rows: &[usize]) -> Option<Metrics> {
        let (scores, truth) = (
            self.scores.select(Axis(0), rows),
            self.truth.select(Axis(0), rows),
        );
        let Some(levels) = &self.levels else {
            let (called, truth) = (self.called.select(Axis(0), rows), truth.mapv(has_label));
            return MultiLabelScores::of(scores.view(), called.view(), truth.view())
                .map(Metrics::Labels);
        };
        let number = |column: usize| {
            let (scores, truth) = known(scores.column(column), truth.column(column));
            let mut figures =
                (!truth.is_empty()).then(|| NumberScores::of(&scores, &truth, levels.len()))?;
            if !self.comparable {
                (figures.mse, figures.r2) = (None, None);
            }
            figures.coverage = self.margins.as_ref().map(|margins| {
                let holds = |&row: &usize| {
                    let error = self.scores[[row, column]] - self.truth[[row, column]]?;
                    Some(f64::from(error.abs() <= margins[[row, column]]))
                };
                mean(&rows.iter().filter_map(holds).collect_vec())
            });
            Some(figures)
        };
        let mut each = (0..scores.ncols()).map(number).collect_vec();
        match each.len() {
            1 => each.pop()?.map(Metrics::Number),
            _ => each
                .iter()
                .any(Option::is_some)
                .then_some(Metrics::Numbers(each)),
        }
    }

    pub fn all(&self) -> Option<Metrics> {
        self.figures(&(0..self.scores.nrows()).collect_vec())
    }
}

pub(in crate::model) fn by_label<T>(
    scores: ArrayView2<f64>,
    truth: ArrayView2<Option<f64>>,
    measure: impl Fn(&[f64], &[bool]) -> T,
) -> Vec<T> {
    let labels = scores.columns().into_iter().zip(truth.columns());
    labels
        .map(|(scores, truth)| {
            let (scores, truth) = known(scores, truth);
            measure(&scores, &truth.iter().map(|&has| has > 0.0).collect_vec())
        })
        .collect()
}
