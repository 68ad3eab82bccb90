//! From files to data sets.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::catalog::LEFFINGWELL;
use super::{DataError, Dataset, Part, Record, resolve};
use crate::host::suggest::hint;
use crate::host::{Job, Settings};
use crate::table::csv::{Row, Sheet};

/// Loads a public data set by name, or the user's own from the path of a CSV file.
///
/// Rows that cannot be used, and repeated molecules, are reported through `job`.
pub fn load(name: &str, settings: &Settings, job: &Job) -> Result<Dataset, DataError> {
    let path = Path::new(name);
    if name.eq_ignore_ascii_case(LEFFINGWELL.name) {
        leffingwell(&settings.data, job)
    } else if path.extension().is_some() || path.is_file() {
        own(path, job)
    } else {
        Err(DataError::Unknown {
            name: name.to_owned(),
            hint: hint(name, [LEFFINGWELL.name]),
        })
    }
}

fn leffingwell(folder: &Path, job: &Job) -> Result<Dataset, DataError> {
    let file = &LEFFINGWELL.files[0];
    let bytes = LEFFINGWELL.read(file, folder)?;
    let sheet = Sheet::parse(file.path, &String::from_utf8_lossy(&bytes))?;
    let columns = Columns {
        name: sheet.find("chemical_name"),
        smiles: sheet.require("smiles")?,
        labels: sheet.require("odor_labels_filtered")?,
    };
    let split = sheet.require("labels_train/test")?;
    let folds: Vec<usize> = (0..5)
        .map(|fold| sheet.require(&format!("labels_cv{fold}")))
        .try_collect()?;
    // In each of these columns, 0 marks the molecules that are held out.
    gather(LEFFINGWELL.name, &sheet, columns, job, |row| {
        let held_out = |&column: &usize| row.fields[column] == "0.0";
        Ok(if held_out(&split) {
            Part::Test
        } else {
            Part::Train {
                fold: folds.iter().position(held_out),
            }
        })
    })
}

fn own(path: &Path, job: &Job) -> Result<Dataset, DataError> {
    let sheet = Sheet::read(path)?;
    let columns = Columns {
        name: sheet.find("name"),
        smiles: sheet.require("smiles")?,
        labels: sheet.require("labels")?,
    };
    let split = sheet.find("split");
    // The name goes into model files, which should not tell where the user keeps things.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    gather(&name, &sheet, columns, job, |row| {
        match split
            .map(|column| row.fields[column].trim().to_lowercase())
            .as_deref()
        {
            None | Some("train") => Ok(Part::Train { fold: None }),
            Some("test") => Ok(Part::Test),
            Some(other) => Err(format!(
                "the split is \"{other}\", not \"train\" or \"test\""
            )),
        }
    })
}

#[derive(Clone, Copy)]
struct Columns {
    name: Option<usize>,
    smiles: usize,
    labels: usize,
}

fn gather(
    name: &str,
    sheet: &Sheet,
    columns: Columns,
    job: &Job,
    part: impl Fn(&Row) -> Result<Part, String> + Sync,
) -> Result<Dataset, DataError> {
    let read = |row: &Row| -> Result<Record, String> {
        if let Some(fault) = &row.fault {
            return Err(fault.clone());
        }
        Ok(Record {
            line: row.line,
            name: columns
                .name
                .map_or("", |column| row.fields[column].trim())
                .to_owned(),
            molecule: resolve(&row.fields[columns.smiles]).map_err(|error| error.to_string())?,
            labels: labels(&row.fields[columns.labels]),
            part: part(row)?,
        })
    };
    let report = |message: String| job.warn(&format!("{}, {message}", sheet.file));
    let results = job
        .stage("Reading molecules", sheet.rows.len())
        .map(&sheet.rows, read)?;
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
    Ok(Dataset::new(name, records, report))
}

/// The labels in a list such as `fruity; green` or `['fruity', 'green']`.
fn labels(list: &str) -> BTreeSet<String> {
    let padding = |c: char| c.is_whitespace() || "[]'\"".contains(c);
    let labels = list
        .split([';', ',', '|'])
        .map(|label| label.trim_matches(padding).to_lowercase());
    labels.filter(|label| !label.is_empty()).collect()
}
