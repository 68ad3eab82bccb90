//! From molecules, and the user's columns beside them, to what a learner reads.

use std::ops::Range;

use itertools::Itertools;
use ndarray::{Array2, Axis, aview1, s};
use sillage_base::suggest::excerpt;
use sillage_base::suggest::hint;
use sillage_base::{Job, Stage};
use sillage_chem::{ChemError, Molecule};
use sillage_learn::Origin;
use sillage_learn::gaussian::{Block, Kind};
use sillage_learn::net::GraphInput;

use super::encoding::{Column, Encoding};
use super::estimator::{Estimate, Estimator};
use super::graph;
use crate::data::Condition;
use crate::model::ModelError;
use crate::model::TrainingError;
use crate::table::{Cell, Table, number};

/// No feature is further from 0, so that sums of squares stay finite in single precision.
const LIMIT: f64 = 1e15;

/// All that the members of a model read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Encoder {
    /// Whether any reads the graph as a graph.
    pub graph: bool,
    /// The features: these, then the columns, then those of the conditions, and then the estimates.
    pub encodings: Vec<Encoding>,
    pub columns: Vec<String>,
    pub conditions: Vec<Condition>,
    /// In an encoder that encodes, these come with [what they read](Estimator::ENCODING).
    pub estimates: Vec<Estimate>,
}

/// Encoded molecules.
#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    /// Empty unless the encoder has the graph.
    pub graphs: Vec<GraphInput>,
    /// NaN stands for a missing value. The rest are finite.
    pub features: Array2<f32>,
    /// Empty unless the molecules are records of several sources.
    pub origins: Vec<Origin>,
}

impl Inputs {
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            graphs: rows
                .iter()
                .filter_map(|&row| self.graphs.get(row).cloned())
                .collect(),
            features: self.features.select(Axis(0), rows),
            origins: rows
                .iter()
                .filter_map(|&row| self.origins.get(row).copied())
                .collect(),
        }
    }
}

/// A cell of a column of features. Mordred writes its errors as text, so any text is a missing value.
pub(crate) fn feature(cell: &Cell) -> f64 {
    let truth = || cell.to_string().trim().to_lowercase().parse::<bool>().ok();
    cell.to_number()
        .or_else(|| truth().map(f64::from))
        .unwrap_or(f64::NAN)
}

/// The number of features of some conditions.
fn width<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> usize {
    conditions
        .into_iter()
        .map(|condition| condition.feature_names().len())
        .sum()
}

/// Where `rows` give the level of a condition, unless the user has chosen one.
pub(crate) fn column_of<'a>(
    condition: &Condition,
    rows: Option<&'a Table>,
) -> Option<(&'a Table, usize)> {
    let rows = rows.filter(|_| !condition.is_chosen)?;
    Some((rows, rows.position(&condition.name).ok()?))
}

impl Encoder {
    /// All that some encoders read, so that nothing is computed twice.
    pub fn union<'a>(encoders: impl Iterator<Item = &'a Self> + Clone) -> Self {
        Self {
            graph: encoders.clone().any(|encoder| encoder.graph),
            encodings: encoders
                .clone()
                .flat_map(|encoder| &encoder.encodings)
                .copied()
                .unique()
                .collect(),
            conditions: (encoders.clone().flat_map(|encoder| &encoder.conditions))
                .unique_by(|condition| serde_json::json!(condition).to_string())
                .cloned()
                .collect(),
            estimates: (encoders.clone().flat_map(|encoder| &encoder.estimates))
                .unique_by(|estimate| (&estimate.estimator.checksum, estimate.index))
                .cloned()
                .collect(),
            columns: encoders
                .flat_map(|encoder| &encoder.columns)
                .unique()
                .cloned()
                .collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.encodings
            .iter()
            .map(|encoding| encoding.len())
            .sum::<usize>()
            + self.columns.len()
            + width(&self.conditions)
            + self.estimates.len()
    }

    /// The place among its features at which the estimates start.
    pub fn first_estimate(&self) -> usize {
        self.len() - self.estimates.len()
    }

    /// Its features by their kind.
    pub fn blocks(&self) -> Vec<Block> {
        let encoded = self.encodings.iter().map(|&encoding| {
            (
                self.range(encoding),
                if encoding.is_fingerprint() {
                    Kind::Counts
                } else {
                    Kind::Measures
                },
            )
        });
        let estimates = self.first_estimate();
        let conditions = estimates - width(&self.conditions);
        let others = [
            (conditions - self.columns.len()..conditions, Kind::Measures),
            (conditions..estimates, Kind::Measures),
            (estimates..self.len(), Kind::Estimates),
        ];
        let all = encoded
            .chain(others)
            .filter(|(columns, _)| !columns.is_empty());
        all.map(|(columns, kind)| Block { columns, kind }).collect()
    }

    pub fn reads_rows(&self) -> bool {
        !self.columns.is_empty() || !self.conditions.is_empty()
    }

    pub fn range(&self, wanted: Encoding) -> Range<usize> {
        let before = self
            .encodings
            .iter()
            .take_while(|&&encoding| encoding != wanted);
        let start = before.map(|encoding| encoding.len()).sum();
        start..start + wanted.len()
    }

    /// Where the features of `other`, which are among ours, are.
    pub fn places(&self, other: &Self) -> Vec<usize> {
        let last = self.first_estimate();
        let estimates = other
            .estimates
            .iter()
            .filter_map(|estimate| self.estimates.iter().position(|own| own == estimate));
        let end = last - width(&self.conditions);
        let start = end - self.columns.len();
        let conditions = other.conditions.iter().flat_map(|condition| {
            let before = self.conditions.iter().take_while(|own| *own != condition);
            (end + width(before)..).take(width([condition]))
        });
        let columns = other
            .columns
            .iter()
            .filter_map(|column| self.columns.iter().position(|own| own == column));
        let encoded = other
            .encodings
            .iter()
            .flat_map(|&encoding| self.range(encoding));
        encoded
            .chain(columns.map(|place| start + place))
            .chain(conditions)
            .chain(estimates.map(|place| last + place))
            .collect()
    }

    pub fn describe(&self) -> Vec<Column> {
        let encoded = self
            .encodings
            .iter()
            .flat_map(|&encoding| (0..encoding.len()).map(move |index| encoding.column(index)));
        let own = |name: &String| Column {
            name: name.clone(),
            meaning: name.clone(),
            theme: name.clone(),
        };
        let conditions = self
            .conditions
            .iter()
            .flat_map(Condition::feature_names)
            .collect_vec();
        encoded
            .chain(self.columns.iter().chain(&conditions).map(own))
            .chain(self.estimates.iter().map(Estimate::column))
            .collect()
    }

    /// The features that are not of the molecule, from a table with a row for each of `count` molecules.
    pub fn read_columns(
        &self,
        count: usize,
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        let mut features = self.read_numbers(count, rows, job)?;
        for condition in &self.conditions {
            let mut own = Array2::zeros((count, width([condition])));
            for (row, mut features) in own.rows_mut().into_iter().enumerate() {
                let given = column_of(condition, rows)
                    .and_then(|(rows, column)| condition.level_in(&rows.rows()[row][column]));
                features.assign(&aview1(
                    &condition.features(given.as_ref().unwrap_or(&condition.level))?,
                ));
            }
            features = ndarray::concatenate![Axis(1), features, own];
        }
        Ok(features)
    }

    /// The values of the user's columns.
    fn read_numbers(
        &self,
        count: usize,
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        let Some(first) = self.columns.first() else {
            return Ok(Array2::zeros((count, 0)));
        };
        let rows = rows.ok_or_else(|| ModelError::NeedsColumns(first.clone()))?;
        let places: Vec<usize> = self
            .columns
            .iter()
            .map(|name| rows.position(name))
            .try_collect()?;
        let cells = rows
            .rows()
            .iter()
            .flat_map(|row| places.iter().map(move |&place| (place, &row[place])));
        let is_word = |(_, cell): &(usize, &Cell)| {
            matches!(cell.value(), Cell::Text(_)) && feature(cell).is_nan()
        };
        let words = cells
            .filter(is_word)
            .map(|(place, cell)| (&rows.columns()[place], cell.written()))
            .collect_vec();
        if let Some((column, doubt)) = words
            .iter()
            .find_map(|(column, text)| Some((column, number::doubt(text)?)))
        {
            return Err(ModelError::DoubtfulNumber {
                column: (*column).clone(),
                doubt,
            });
        } else if let Some((column, text)) = words.first() {
            job.warn(&format!("text such as \"{}\" in the column \"{column}\" counts as missing, in {} of the cells", excerpt(text), words.len()));
        }
        Ok(Array2::from_shape_fn(
            (count, places.len()),
            |(row, column)| feature(&rows.rows()[row][places[column]]),
        ))
    }

    /// The features of `molecules`. `rows` has the user's columns, if it reads any.
    pub fn features(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f32>, ModelError> {
        let columns = self.read_columns(molecules.len(), rows, job)?;
        Ok(self
            .encode(
                molecules,
                columns.view(),
                &job.stage("Encoding", molecules.len()),
            )?
            .features)
    }

    /// Encodes on every core. Each molecule advances `stage` by one.
    pub fn encode(
        &self,
        molecules: &[Molecule],
        columns: ndarray::ArrayView2<f64>,
        stage: &Stage,
    ) -> Result<Inputs, ModelError> {
        let row = |&row: &usize| -> Result<Vec<f32>, ChemError> {
            let encoded: Vec<Vec<f64>> = self
                .encodings
                .iter()
                .map(|encoding| encoding.values(&molecules[row]))
                .try_collect()?;
            let values = encoded
                .into_iter()
                .flatten()
                .chain(columns.row(row).to_vec());
            Ok(values
                .map(|value| value.clamp(-LIMIT, LIMIT) as f32)
                .collect())
        };
        let rows: Vec<Vec<f32>> = stage
            .map(&(0..molecules.len()).collect_vec(), row)?
            .into_iter()
            .try_collect()?;
        let mut features = Array2::from_shape_fn((rows.len(), self.len()), |(row, column)| {
            rows[row].get(column).copied().unwrap_or_default()
        });
        self.estimate(&mut features);
        Ok(Inputs {
            origins: Vec::new(),
            graphs: molecules
                .iter()
                .filter(|_| self.graph)
                .map(graph::encode)
                .collect(),
            features,
        })
    }

    /// Fills in the estimates, from the features before them.
    fn estimate(&self, features: &mut Array2<f32>) {
        let mut place = self.first_estimate();
        for run in self.estimates.chunk_by(|a, b| a.estimator == b.estimator) {
            let all = run[0]
                .estimator
                .process
                .predict(features.slice(s![.., self.range(Estimator::ENCODING)]));
            for estimate in run {
                features
                    .column_mut(place)
                    .assign(&all.column(estimate.index).mapv(|value| value as f32));
                place += 1;
            }
        }
    }
}

/// Those of the `columns` of `data` that `pattern` names. A name must hold numbers; a `*` at its end stands for any ending, and passes
/// over the columns that do not.
pub fn columns_named(
    pattern: &str,
    data: &str,
    columns: &[String],
    is_numeric: impl Fn(usize) -> bool,
) -> Result<Vec<String>, TrainingError> {
    let fits = |name: &str| {
        pattern
            .strip_suffix('*')
            .map_or(name.eq_ignore_ascii_case(pattern), |start| {
                name.starts_with(start)
            })
    };
    let numeric = |fits: &dyn Fn(&str) -> bool| {
        let found = columns
            .iter()
            .enumerate()
            .filter(|&(column, name)| fits(name) && is_numeric(column));
        found.map(|(_, name)| name.clone()).collect_vec()
    };
    let exact = Some(numeric(&|name| name == pattern)).filter(|found| !found.is_empty());
    match exact.unwrap_or_else(|| numeric(&fits)) {
        none if none.is_empty() => Err(TrainingError::NoColumn {
            data: data.to_owned(),
            pattern: pattern.to_owned(),
            hint: hint(pattern, numeric(&|_| true).iter().map(String::as_str)),
        }),
        names => Ok(names),
    }
}
