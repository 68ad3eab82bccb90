//! Scoring a model on molecules whose labels or numbers are known.

pub(crate) mod cases;
mod uncertainty;

use std::sync::Arc;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_learn::Observation;
use sillage_learn::grades::NumberScores;
use sillage_learn::metrics::{Scores, auroc, roc};

use super::{EvaluationError, Model, ModelError, Output, Overlap, Scale, Trained, find_output};
use crate::data::{Dataset, words};
use crate::model::evaluate::cases::{Metrics, ScoredCases, SourceMetrics, known, sources_of};
use crate::table::{Cell, Table, free_name};

/// The corners of a line.
type Curve = Vec<(f64, f64)>;

/// How well a model did on a data set.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The model's name.
    pub model: String,
    /// The data set's name.
    pub data: String,
    /// The labels that both have, or the name of the model's number.
    pub labels: Vec<String>,
    /// The names of the grades, if it is one.
    pub levels: Vec<String>,
    /// The figures.
    pub figures: Metrics,
    /// The figures of each source, if there are several or the model is a student.
    pub sources: Vec<SourceMetrics>,
    /// The 95% bootstrap interval of the macro AUROC of labels.
    pub auroc_interval: Option<[f64; 2]>,
    /// How many of the molecules have the fingerprint of a training molecule.
    pub seen: Option<usize>,
    /// For a cross-validation, the mean macro AUROC of single nets on single folds.
    pub single_auroc: Option<f64>,
    /// For a cross-validation, what the model that training started from had seen.
    pub overlap: Option<Overlap>,
    /// Nothing for the figures in a model file, which keeps no molecules.
    pub(crate) cases: Option<Arc<ScoredCases>>,
}

/// Scores `model` on the labels that it shares with `data`, at its own thresholds; or on the number
/// of `data`. A model of another number gets correlations only.
pub fn evaluate(
    model: &dyn Model,
    data: &Dataset,
    seed: u64,
    job: &Job,
) -> Result<Evaluation, ModelError> {
    let (outputs, molecules, rows) = (model.outputs(), data.molecules(), data.table());
    let recorded = |(index, output): (usize, &Output)| {
        let task = match data.targets() {
            [] if output.is_yes_or_no() => &data.labels()
                [words::find(data.labels().iter().map(String::as_str), &output.label)?],
            targets => {
                &targets
                    .iter()
                    .find(|target| target.name == output.label)?
                    .name
            }
        };
        Some((index, task.clone()))
    };
    let (mut shared, mut tasks): (Vec<usize>, Vec<String>) =
        outputs.iter().enumerate().filter_map(recorded).unzip();
    if let (true, Some(target)) = (shared.is_empty(), data.targets().first()) {
        let sole = outputs
            .iter()
            .positions(|output| output.scale != Scale::Probability)
            .exactly_one();
        let sole = sole.ok().filter(|_| data.target().is_some());
        shared.push(sole.ok_or_else(|| EvaluationError::NoSharedNumber {
            model: model.name().to_owned(),
            data: data.name().to_owned(),
            target: target.name.clone(),
        })?);
        tasks.push(target.name.clone());
    }
    let truth = data.observations(&tasks).mapv(Observation::exact);
    let scores = model
        .score_rows(&molecules, Some(&rows), job)?
        .select(Axis(1), &shared);
    let comparable = data.targets().first().is_some_and(|target| {
        let output = &outputs[shared[0]];
        output.label == tasks[0]
            && (output.scale == Scale::Number || output.levels == target.levels)
    });
    let cases = ScoredCases {
        rows,
        labels: shared
            .iter()
            .map(|&index| outputs[index].label.clone())
            .collect(),
        levels: data.targets().first().map(|target| {
            if comparable {
                target.levels.clone()
            } else {
                Vec::new()
            }
        }),
        comparable,
        called: Array2::from_shape_fn(scores.dim(), |place| {
            outputs[shared[place.1]].accepts(scores[place])
        }),
        scores,
        truth,
        sources: sources_of(data).collect(),
        teachers: None,
        margins: None,
    };
    let mut evaluation = Evaluation::of(model.name(), data.name(), cases)?;
    let domains = model.domains();
    let seen = |molecule: &&Molecule| domains.iter().any(|(_, domain)| domain.has_seen(molecule));
    evaluation.seen = (!domains.is_empty()).then(|| molecules.iter().filter(seen).count());
    if data.targets().is_empty() {
        evaluation.auroc_interval = Some(evaluation.bootstrap(seed, job)?[0]);
    }
    Ok(evaluation)
}

impl Evaluation {
    pub(crate) fn of(model: &str, data: &str, cases: ScoredCases) -> Result<Self, ModelError> {
        let figures = cases.all().ok_or_else(|| match cases.levels {
            Some(_) => EvaluationError::NoExactValue(data.to_owned()),
            None => EvaluationError::NoSharedLabel {
                model: model.to_owned(),
                data: data.to_owned(),
            },
        })?;
        Ok(Self {
            model: model.to_owned(),
            data: data.to_owned(),
            labels: cases.labels.clone(),
            levels: cases.levels.clone().unwrap_or_default(),
            figures,
            sources: cases.by_source(),
            auroc_interval: None,
            seen: None,
            single_auroc: None,
            overlap: None,
            cases: Some(cases.into()),
        })
    }

    /// The out-of-fold figures that were recorded when `model` was trained.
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
            levels: model.outputs()[0].levels.clone(),
            figures: validation.figures.clone(),
            sources: validation.sources.clone(),
            auroc_interval: None,
            seen: None,
            single_auroc: validation.single_auroc,
            overlap: validation.overlap,
            cases: None,
        }
    }

    /// The figures: for labels a row for each way of averaging over them, and for a number one row.
    pub fn averages(&self) -> Table {
        let Metrics::Labels(scores) = &self.figures else {
            let (names, figures): (Vec<&str>, Vec<Cell>) = self
                .figures
                .named()
                .into_iter()
                .map(|(name, it)| (name, it.into()))
                .unzip();
            return Table::new(names, [figures]);
        };
        let rows = scores
            .averages()
            .map(|(name, scores)| row([name.into()], Some(scores)));
        Table::new(["average"].into_iter().chain(Scores::NAMES), rows)
    }

    /// A row for each source; nothing unless there are several, or the model is a student.
    pub fn by_source(&self) -> Option<Table> {
        let is_student = self.sources.first()?.teacher_auroc.is_some();
        let names = self.figures.names();
        let row = |source: &SourceMetrics| {
            let figures = names.iter().map(|name| source.figures.figure(name));
            let figures = figures
                .chain(is_student.then_some(source.teacher_auroc))
                .map_into();
            [source.name.as_str().into(), source.figures.cases().into()]
                .into_iter()
                .chain(figures)
                .collect::<Vec<Cell>>()
        };
        let columns = ["source", "molecules"]
            .into_iter()
            .chain(names.clone())
            .chain(is_student.then_some("teacher_auroc"));
        Some(Table::new(columns, self.sources.iter().map(row)))
    }

    /// A row for each label, or for each of several numbers; nothing for one number.
    pub fn by_label(&self) -> Option<Table> {
        if let Metrics::Numbers(each) = &self.figures {
            let row = |(label, scores): (&String, &Option<NumberScores>)| -> [Cell; 8] {
                let figure =
                    |of: fn(&NumberScores) -> Option<f64>| scores.as_ref().and_then(of).into();
                let count = scores.as_ref().map_or(0, |scores| scores.cases);
                [
                    label.as_str().into(),
                    count.into(),
                    figure(|it| it.mse),
                    figure(|it| it.pearson),
                    figure(|it| it.spearman),
                    figure(NumberScores::rmse),
                    figure(|it| it.r2),
                    figure(|it| it.coverage),
                ]
            };
            return Some(Table::new(
                [
                    "label",
                    "molecules",
                    "mse",
                    "pearson",
                    "spearman",
                    "rmse",
                    "r2",
                    "coverage",
                ],
                self.labels.iter().zip(each).map(row),
            ));
        }
        let Metrics::Labels(scores) = &self.figures else {
            return None;
        };
        let results = self.labels.iter().zip(&scores.labels);
        let rows = results.map(|(label, result)| {
            row(
                [label.as_str().into(), result.positives.into()],
                result.scores,
            )
        });
        Some(Table::new(
            ["label", "positives"].into_iter().chain(Scores::NAMES),
            rows,
        ))
    }

    /// The cases by their true class, a row, and their predicted one. All the labels count as one.
    pub fn confusion(&self) -> Option<(Vec<String>, Vec<Vec<usize>>)> {
        if let Metrics::Number(scores) = &self.figures {
            return Some((
                self.levels.clone(),
                scores.grades.as_ref()?.confusion.clone(),
            ));
        }
        let (cases, mut counts) = (
            self.cases.as_ref().filter(|cases| cases.levels.is_none())?,
            vec![vec![0; 2]; 2],
        );
        cases
            .truth
            .iter()
            .zip(&cases.called)
            .filter_map(|(&has, &called)| Some((has? as usize, usize::from(called))))
            .for_each(|(has, called)| counts[has][called] += 1);
        Some((vec!["no".to_owned(), "yes".to_owned()], counts))
    }

    /// The confusion matrix, with a row for each true class.
    pub fn confusion_table(&self) -> Option<Table> {
        let (classes, counts) = self.confusion()?;
        let row = |(class, counts): (&String, &Vec<usize>)| {
            [Cell::from(class.as_str())]
                .into_iter()
                .chain(counts.iter().map(|&count| count.into()))
                .collect_vec()
        };
        let columns = [free_name("true", &classes)]
            .into_iter()
            .chain(classes.clone());
        Some(Table::new(columns, classes.iter().zip(&counts).map(row)))
    }
    pub(crate) fn cases(&self) -> Result<&ScoredCases, ModelError> {
        Ok(self.cases.as_deref().ok_or(EvaluationError::OnlyTotals)?)
    }

    /// ROC curves with their names: of one label, of all labels pooled, or of each cut between grades.
    pub fn roc(&self, label: Option<&str>) -> Result<Vec<(String, Curve)>, ModelError> {
        let cases = self.cases()?;
        let outputs = self
            .labels
            .iter()
            .map(|label| Output::number(label, 0.0))
            .collect_vec();
        let chosen = label
            .map(|label| find_output(&self.model, &outputs, Some(label)))
            .transpose()?;
        let columns = chosen.map_or_else(|| (0..outputs.len()).collect(), |column| vec![column]);
        let (scores, truth) = known(
            &cases.scores.select(Axis(1), &columns),
            &cases.truth.select(Axis(1), &columns),
        );
        let cuts = match &cases.levels {
            Some(levels) => levels
                .iter()
                .skip(1)
                .map(|level| format!("{level} or more"))
                .collect(),
            None => vec![label.unwrap_or("all labels").to_owned()],
        };
        let curve = |(cut, name): (u32, String)| {
            let truth = truth.iter().map(|&truth| truth >= cut.into()).collect_vec();
            Some((
                format!("{name} ({:.3})", auroc(&scores, &truth)?),
                roc(&scores, &truth)?,
            ))
        };
        let curves = (1..).zip(cuts).filter_map(curve).collect_vec();
        let objection = || EvaluationError::OneSided.into();
        Some(curves)
            .filter(|curves| !curves.is_empty())
            .ok_or_else(objection)
    }

    /// The figures within each value of some columns of the data.
    pub fn by(&self, columns: &[&str]) -> Result<Table, ModelError> {
        let cases = self.cases()?;
        let keys = cases.rows.select(columns)?;
        let kinds = (0..keys.rows().len())
            .into_group_map_by(|&row| keys.rows()[row].iter().map(Cell::to_string).collect_vec());
        let names = self.figures.names();
        let row = |rows: Vec<usize>| {
            let figures = cases.figures(&rows);
            let figures = names.iter().map(|name| {
                figures
                    .as_ref()
                    .and_then(|figures| figures.figure(name))
                    .into()
            });
            keys.rows()[rows[0]]
                .iter()
                .cloned()
                .chain([rows.len().into()])
                .chain(figures)
                .collect_vec()
        };
        let table = Table::new(
            [columns, &["molecules"], &names].concat(),
            kinds.into_values().sorted().map(row),
        );
        Ok(columns
            .iter()
            .rev()
            .try_fold(table, |table, column| table.sorted(column, false))?)
    }

    /// The rows of the data, each with its scores.
    pub fn predictions(&self) -> Result<Table, ModelError> {
        let cases = self.cases()?;
        let mut columns = cases.rows.columns().to_vec();
        for label in &cases.labels {
            columns.push(free_name(
                if matches!(self.figures, Metrics::Number(_)) {
                    "score"
                } else {
                    label
                },
                &columns,
            ));
        }
        let rows = cases.rows.rows().iter().zip(cases.scores.rows());
        Ok(Table::new(
            columns,
            rows.map(|(row, scores)| {
                row.iter()
                    .cloned()
                    .chain(scores.iter().map(|&score| score.into()))
                    .collect_vec()
            }),
        ))
    }
}

fn row<const N: usize>(start: [Cell; N], scores: Option<Scores>) -> Vec<Cell> {
    let figures =
        (0..Scores::NAMES.len()).map(|figure| scores.map(|scores| scores.values()[figure]).into());
    start.into_iter().chain(figures).collect()
}
