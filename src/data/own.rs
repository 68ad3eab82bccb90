//! A data set from a table of molecules.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::strength::{LEVELS, STRENGTH};
use super::{DataError, Dataset, Part, Record, Target, resolve};
use crate::host::Job;
use crate::host::suggest::excerpt;
use crate::learn::OutOfRange;
use crate::table::csv::Sheet;

/// The most grades of a scale.
const MAX_LEVELS: usize = 20;
/// The learners work in single precision, and square their errors.
const MAX_NUMBER: f64 = 1e15;

/// Which column of a table is to be predicted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetOptions {
    /// A column of numbers, grades or yes and no. If absent it is `labels`, or else `strength`.
    pub target: Option<String>,
    /// The names of the grades, from 0 up.
    pub levels: Vec<String>,
}

/// How the column to be predicted is read.
enum Reading {
    Labels,
    YesOrNo(String),
    Number(Target),
}

fn yes_or_no(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "1" | "1.0" | "true" | "yes" => Some(true),
        "0" | "0.0" | "false" | "no" => Some(false),
        _ => None,
    }
}

impl Reading {
    fn of(sheet: &Sheet, options: &TargetOptions) -> Result<(usize, Self), DataError> {
        let graded = sheet.find("labels").is_none() && sheet.find(STRENGTH).is_some();
        let Some(name) = options.target.as_deref().or(graded.then_some(STRENGTH)) else {
            if !options.levels.is_empty() {
                return Err(DataError::Unusable(
                    "levels need a target: the column that holds the grades".to_owned(),
                ));
            }
            let column = sheet.require("labels").map_err(|error| {
                DataError::Unusable(format!(
                    "{error}; the option `target` names another column to predict"
                ))
            })?;
            return Ok((column, Self::Labels));
        };
        let (column, name) = (sheet.require(name.trim())?, name.trim().to_lowercase());
        let mut levels = options.levels.clone();
        if options.target.is_none() && levels.is_empty() {
            levels = LEVELS.map(str::to_owned).into();
        } else if !levels.is_empty() {
            OutOfRange::check_count("the number of levels", levels.len(), 2, MAX_LEVELS)?;
        }
        let filled = sheet
            .rows
            .iter()
            .map(|row| &row.fields[column])
            .filter(|text| !text.trim().is_empty());
        let is_number = |text: &&String| text.trim().parse::<f64>().is_ok();
        let (numbers, words): (Vec<&String>, Vec<&String>) = filled.partition(is_number);
        let answers = words
            .iter()
            .filter(|text| yes_or_no(text).is_some())
            .count();
        // A stray word spoils its own row, not the column.
        let binary = levels.is_empty()
            && numbers.iter().all(|text| yes_or_no(text).is_some())
            && 2 * (answers + numbers.len()) > words.len() + numbers.len();
        if levels.is_empty() && !binary && numbers.is_empty() {
            let cause = format!(
                "the column \"{name}\" holds no numbers; for grades in words, list them from the lowest as the option `levels`"
            );
            return Err(sheet.malformed(cause).into());
        }
        Ok((
            column,
            if binary {
                Self::YesOrNo(name)
            } else {
                Self::Number(Target { name, levels })
            },
        ))
    }

    fn read(&self, text: &str) -> Result<(BTreeSet<String>, f64), String> {
        let number = text
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.abs() <= MAX_NUMBER);
        let not = |name: &str, wanted: String| {
            format!("its {name} is \"{}\", not {wanted}", excerpt(text))
        };
        match self {
            Self::Labels => Ok((labels(text), 0.0)),
            Self::YesOrNo(label) => {
                let has = yes_or_no(text).ok_or_else(|| not(label, "yes or no".to_owned()))?;
                Ok((has.then(|| label.clone()).into_iter().collect(), 0.0))
            }
            Self::Number(Target { name, levels }) if levels.is_empty() => Ok((
                BTreeSet::new(),
                number.ok_or_else(|| not(name, format!("a number up to {MAX_NUMBER:e}")))?,
            )),
            Self::Number(Target { name, levels }) => {
                let grade = grade_of(text, levels).ok_or_else(|| {
                    not(
                        name,
                        format!("one of {} or its place from 0", levels.join(", ")),
                    )
                });
                Ok((BTreeSet::new(), grade? as f64))
            }
        }
    }
}

/// The grade that `text` names. A name wins over a place, so that levels may be called "1" to "5".
pub(super) fn grade_of(text: &str, levels: &[impl AsRef<str>]) -> Option<usize> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let same = |level: &str| {
        level.eq_ignore_ascii_case(text.trim())
            || number(level).is_some() && number(level) == number(text)
    };
    let numbered = levels.iter().any(|level| number(level.as_ref()).is_some());
    let by_place =
        || (0..levels.len()).find(|&place| !numbered && number(text) == Some(place as f64));
    levels
        .iter()
        .position(|level| same(level.as_ref()))
        .or_else(by_place)
}

/// The labels in a list such as `fruity; green` or `['fruity', 'green']`.
fn labels(list: &str) -> BTreeSet<String> {
    let padding = |c: char| c.is_whitespace() || "[]'\"".contains(c);
    let labels = list
        .split([';', ',', '|'])
        .map(|label| label.trim_matches(padding).to_lowercase());
    labels.filter(|label| !label.is_empty()).collect()
}

fn part(split: &str, fold: &str) -> Result<Part, String> {
    match (split.to_lowercase().as_str(), fold) {
        ("test", _) => Ok(Part::Test),
        ("train", "") => Ok(Part::Train { fold: None }),
        ("train", _) => match fold.trim_end_matches(".0").parse() {
            Ok(fold) => Ok(Part::Train { fold: Some(fold) }),
            Err(_) => Err(format!(
                "the fold is \"{}\", not a whole number",
                excerpt(fold)
            )),
        },
        (other, _) => Err(format!(
            "the split is \"{}\", not \"train\" or \"test\"",
            excerpt(other)
        )),
    }
}

/// Reads the columns that `docs/data.md` describes, and keeps the others.
///
/// Rows that cannot be used, and repeated molecules, are reported through `job`.
pub fn gather(
    name: &str,
    sheet: &Sheet,
    options: &TargetOptions,
    job: &Job,
) -> Result<Dataset, DataError> {
    let (smiles, (known, reading)) = (sheet.require("smiles")?, Reading::of(sheet, options)?);
    let [names, split, fold, group] =
        ["name", "split", "fold", "group"].map(|name| sheet.find(name));
    let ours = [Some(smiles), Some(known), names, split, fold, group];
    let others = (0..sheet.columns.len())
        .filter(|column| !ours.contains(&Some(*column)))
        .collect_vec();
    let typed = sheet.table();

    let read = |&index: &usize| -> Result<Record, String> {
        let row = &sheet.rows[index];
        if let Some(fault) = &row.fault {
            return Err(fault.clone());
        }
        let text = |column: Option<usize>| column.map(|column| row.fields[column].trim());
        let (labels, value) = reading.read(&row.fields[known])?;
        Ok(Record {
            line: row.line,
            name: text(names).unwrap_or_default().to_owned(),
            molecule: resolve(&row.fields[smiles]).map_err(|error| error.to_string())?,
            labels,
            value,
            part: part(
                text(split).unwrap_or("train"),
                text(fold).unwrap_or_default(),
            )?,
            group: text(group)
                .filter(|group| !group.is_empty())
                .map(str::to_owned),
            cells: others
                .iter()
                .map(|&column| typed.rows()[index][column].clone())
                .collect(),
        })
    };
    let report = |message: String| job.warn(&format!("{}, {message}", sheet.file));
    let results = job
        .stage("Reading molecules", sheet.rows.len())
        .map(&(0..sheet.rows.len()).collect_vec(), read)?;
    let mut records = Vec::new();
    for (row, result) in sheet.rows.iter().zip(results) {
        match result {
            Ok(record) => records.push(record),
            Err(cause) => report(format!("line {}: left out: {cause}", row.line)),
        }
    }
    if records.is_empty() {
        return Err(sheet.malformed("it has no usable row").into());
    }
    let columns = others
        .iter()
        .map(|&column| sheet.columns[column].clone())
        .collect();
    let target = if let Reading::Number(target) = reading {
        Some(target)
    } else {
        None
    };
    Ok(Dataset::new(name, target, columns, records, report))
}
