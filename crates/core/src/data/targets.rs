//! Which columns of a table are to be predicted, and what their cells say.

use std::collections::BTreeSet;

use itertools::Itertools;
use sillage_base::Job;
use sillage_base::suggest::{excerpt, some_of};
use sillage_chem::Molecule;
use sillage_learn::{Observation, OutOfRange};

use super::labels::{is_bookkeeping, listed, mark, rating, yes_or_no};
use super::public::strength::{LEVELS, STRENGTH};
use super::thresholds::{self, Thresholds};
use super::wanted::{TargetOptions, number};
use super::{DataError, Target};
use crate::table::number::is_missing;
use crate::table::{Cell, Sheet};

/// The most grades of a scale.
const MAX_LEVELS: usize = 20;

/// How the column to be predicted is read.
pub(super) enum Reading {
    /// A list of labels.
    Labels(usize),
    /// A column for each label.
    Marks(Vec<(usize, String)>),
    /// Columns of yes and no, in which an empty cell is no answer.
    Answers(Vec<(usize, String)>),
    Numbers(Vec<(usize, Target)>),
    Thresholds(Thresholds),
}

/// What one row says of the tasks.
#[derive(Default)]
pub(super) struct Observed {
    pub labels: BTreeSet<String>,
    pub unknown_labels: BTreeSet<String>,
    pub values: Vec<Observation>,
}

/// Whether a cell gives its column's label. A rating of 0 does not, and any other does.
fn answer(cell: &Cell) -> Option<bool> {
    let rated = || Some(rating(cell.to_number()?)? > 0);
    mark(&cell.written())
        .or_else(|| yes_or_no(&cell.to_string()))
        .or_else(rated)
}

/// Whether a column says of each molecule if it has one label. A stray word spoils only its own row.
fn has_marks(sheet: &Sheet, column: usize) -> bool {
    let cells = sheet.rows.iter().map(|row| &row.cells[column]);
    let given = cells.filter(|cell| answer(cell).is_some() || !is_missing(&cell.written()));
    let counts = given.clone().counts_by(answer);
    let count = |answer: Option<bool>| counts.get(&answer).copied().unwrap_or(0);
    let numbers = || given.clone().filter_map(Cell::as_number);
    // A count or a batch number is not 0 for any molecule, or goes past the end of a scale.
    let is_scale = numbers().all(|number| number <= 1.0)
        || count(Some(false)) > 0 && numbers().all(|number| rating(number).is_some());
    10 * count(None) <= sheet.rows.len() && count(Some(true)) > 0 && is_scale
}

fn label_of(sheet: &Sheet, column: usize) -> (usize, String) {
    (column, sheet.columns[column].trim().to_lowercase())
}

impl Reading {
    /// The columns of marks among `free`. The user is told which are taken, and which are not.
    fn of_marks(sheet: &Sheet, free: &[usize], job: &Job) -> Option<Self> {
        let is_label =
            |&column: &usize| !is_bookkeeping(&sheet.columns[column]) && has_marks(sheet, column);
        let (taken, left): (Vec<usize>, Vec<usize>) = free.iter().copied().partition(is_label);
        let is_rated = |&column: &usize| {
            sheet
                .rows
                .iter()
                .any(|row| row.cells[column].as_number() > Some(1.0))
        };
        let rated = taken.iter().copied().filter(is_rated).collect_vec();
        let clause = |start: &str, columns: &[usize]| {
            let names = columns.iter().map(|&column| sheet.columns[column].as_str());
            (!columns.is_empty()).then(|| format!("{start} {}", some_of(names)))
        };
        let clauses = [
            Some(clause("the labels are the columns", &taken)?),
            clause("a rating above 0 counts as yes in", &rated),
            clause("not taken as labels:", &left),
        ];
        job.warn(&format!(
            "{}: {}. The option `labels` chooses the columns",
            sheet.file,
            clauses.iter().flatten().format("; ")
        ));
        Some(Self::Marks(
            taken
                .into_iter()
                .map(|column| label_of(sheet, column))
                .collect(),
        ))
    }

    fn of_labels(
        sheet: &Sheet,
        options: &TargetOptions,
        free: &[usize],
        job: &Job,
    ) -> Result<Self, DataError> {
        if !options.levels.is_empty() {
            return Err(DataError::LevelsWithoutTarget);
        }
        let named: Vec<usize> = options
            .labels
            .iter()
            .map(|name| sheet.require(name.trim()))
            .try_collect()?;
        match named[..] {
            [] => sheet.require("labels").map(Self::Labels).or_else(|error| {
                Self::of_marks(sheet, free, job).ok_or(DataError::NothingToPredict(error))
            }),
            [column] if !has_marks(sheet, column) => Ok(Self::Labels(column)),
            _ => Ok(Self::Marks(
                named
                    .into_iter()
                    .map(|column| label_of(sheet, column))
                    .collect(),
            )),
        }
    }

    /// `free` are the columns that have no other meaning.
    pub fn of(
        sheet: &Sheet,
        options: &TargetOptions,
        free: &[usize],
        job: &Job,
    ) -> Result<Self, DataError> {
        let mut names = options
            .target
            .iter()
            .chain(&options.targets)
            .map(String::as_str)
            .collect_vec();
        if !names.is_empty() && !options.labels.is_empty() {
            return Err(DataError::TargetAndLabels);
        } else if names.len() > 1 && !options.levels.is_empty() {
            return Err(DataError::SeveralGrades);
        }
        let has_marks = |&column: &usize| {
            has_marks(sheet, column)
                && !is_bookkeeping(&sheet.columns[column])
                && !thresholds::is_heading(&sheet.columns[column])
        };
        let has_other =
            !options.labels.is_empty() || sheet.find("labels").or(sheet.find(STRENGTH)).is_some();
        let is_default = names.is_empty() && !has_other && !free.iter().any(has_marks);
        if let Some(thresholds) = Thresholds::find(sheet, &names, options, is_default)? {
            return Ok(Self::Thresholds(thresholds));
        }
        let mut levels = options.levels.clone();
        if names.is_empty() {
            if !options.labels.is_empty()
                || sheet.find("labels").is_some()
                || sheet.find(STRENGTH).is_none()
            {
                return Self::of_labels(sheet, options, free, job);
            }
            names.push(STRENGTH);
            if levels.is_empty() {
                levels = LEVELS.map(str::to_owned).into();
            }
        }
        if !levels.is_empty() {
            OutOfRange::check_count("the number of levels", levels.len(), 2, MAX_LEVELS)?;
        }
        let columns: Vec<usize> = names
            .iter()
            .map(|name| sheet.require(name.trim()))
            .try_collect()?;
        let columns = columns
            .into_iter()
            .unique()
            .map(|column| label_of(sheet, column))
            .collect_vec();
        let binary: Vec<bool> = columns
            .iter()
            .map(|(column, name)| is_binary(sheet, *column, name, !levels.is_empty()))
            .try_collect()?;
        if !binary.contains(&false) {
            return Ok(Self::Answers(columns));
        }
        let target = |(column, name): (usize, String)| {
            (
                column,
                Target {
                    name,
                    levels: levels.clone(),
                    unit: options.unit.clone(),
                },
            )
        };
        Ok(Self::Numbers(columns.into_iter().map(target).collect()))
    }

    pub fn columns(&self) -> Vec<usize> {
        match self {
            Self::Labels(column) => vec![*column],
            Self::Marks(columns) | Self::Answers(columns) => {
                columns.iter().map(|it| it.0).collect()
            }
            Self::Numbers(columns) => columns.iter().map(|it| it.0).collect(),
            Self::Thresholds(thresholds) => thresholds.columns(),
        }
    }

    /// The numbers that it reads.
    pub fn targets(&self) -> Vec<Target> {
        match self {
            Self::Numbers(columns) => columns.iter().map(|it| it.1.clone()).collect(),
            Self::Thresholds(thresholds) => thresholds.targets(),
            _ => Vec::new(),
        }
    }

    /// The labels or the numbers of one row. A gap is unknown, unless the row has nothing else.
    pub fn read(&self, cells: &[Cell], molecule: &Molecule) -> Result<Observed, String> {
        let is_gap = |column: usize| is_missing(&cells[column].written());
        let is_blank = self.columns().into_iter().all(is_gap);
        let not = |column: usize, name: &str, wanted: &str| {
            format!(
                "its {name} is \"{}\", not {wanted}",
                excerpt(&cells[column].written())
            )
        };
        let mut observed = Observed::default();
        match self {
            Self::Thresholds(thresholds) => observed.values = thresholds.read(cells, molecule)?,
            Self::Labels(_) if is_blank => {}
            Self::Labels(column) => observed.labels = listed(&cells[*column].written()).collect(),
            Self::Marks(columns) | Self::Answers(columns) => {
                for (column, label) in columns {
                    let cell = &cells[*column];
                    let given = if matches!(self, Self::Marks(_)) {
                        answer(cell)
                    } else {
                        yes_or_no(&cell.to_string())
                    };
                    match given {
                        Some(has) => observed.labels.extend(has.then(|| label.clone())),
                        None if is_gap(*column) && !is_blank => {
                            observed.unknown_labels.extend([label.clone()])
                        }
                        None => return Err(not(*column, label, "yes or no")),
                    }
                }
            }
            Self::Numbers(columns) => {
                for (column, target) in columns {
                    observed
                        .values
                        .push(match number(&cells[*column], &target.levels) {
                            Err(_) if is_gap(*column) && !is_blank => Observation::Unknown,
                            value => value.map_err(|wanted| not(*column, &target.name, &wanted))?,
                        });
                }
            }
        }
        Ok(observed)
    }
}

/// Whether a column to predict is of yes and no. It fails if it is not of numbers or grades either.
fn is_binary(sheet: &Sheet, column: usize, name: &str, is_graded: bool) -> Result<bool, DataError> {
    if let Some(doubt) = sheet.doubt(column) {
        return Err(sheet.malformed(doubt).into());
    }
    let cells = sheet.rows.iter().map(|row| &row.cells[column]);
    let filled = cells.filter(|cell| !is_missing(&cell.written()));
    let (numbers, words): (Vec<&Cell>, Vec<&Cell>) =
        filled.partition(|cell| cell.to_number().is_some());
    let is_answer = |cell: &&&Cell| yes_or_no(&cell.to_string()).is_some();
    let answers = words.iter().filter(is_answer).count();
    // A stray word spoils its own row, not the column.
    let binary = !is_graded
        && numbers.iter().all(|cell| is_answer(&cell))
        && 2 * (answers + numbers.len()) > words.len() + numbers.len();
    if !is_graded && !binary && numbers.is_empty() {
        let cause = format!(
            "the column \"{name}\" holds no numbers; for grades in words, list them from the lowest as the option `levels`; for lists of labels, name it in the option `labels`"
        );
        return Err(sheet.malformed(cause).into());
    }
    Ok(binary)
}
