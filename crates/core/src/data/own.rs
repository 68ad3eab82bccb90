//! A data set from a table of molecules.

use itertools::Itertools;
use sillage_base::Job;
use sillage_base::suggest::excerpt;

use super::conditions::{self, Condition};
use super::labels::listed;
use super::targets::{Observed, Reading};
use super::wanted::TargetOptions;
use super::{DataError, Dataset, MoleculeColumns, Part, Record, repeats, sources};
use crate::table::{Row, Sheet};

/// The columns that have a meaning of their own.
const RESERVED: [&str; 5] = ["name", "split", "fold", "group", Dataset::UNKNOWN_COLUMN];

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

/// Reads the columns that `docs/guides/data.md` describes, and keeps the others.
///
/// Rows that cannot be used, and repeated molecules, are reported through `job`.
pub fn gather(
    name: &str,
    sheet: &Sheet,
    options: &TargetOptions,
    job: &Job,
) -> Result<Dataset, DataError> {
    let molecules = MoleculeColumns::find(sheet, options.column.as_deref())?;
    let [names, split, fold, group, unknown] = RESERVED.map(|name| sheet.find(name));
    let ours = [Some(molecules.main()), names, split, fold, group, unknown];
    let source = options
        .source
        .as_deref()
        .map(|name| sheet.require(name))
        .transpose()?;
    let mut others = (0..sheet.columns.len())
        .filter(|&column| !ours.contains(&Some(column)))
        .collect_vec();
    let named: Option<Vec<usize>> = (options.conditions.as_ref())
        .map(|names| names.iter().map(|name| sheet.require(name)).try_collect())
        .transpose()?;
    let candidates = named.clone().unwrap_or_else(|| {
        sheet
            .columns
            .iter()
            .positions(|heading| conditions::is_usual(heading))
            .collect()
    });
    let free = others
        .iter()
        .copied()
        .filter(|column| !candidates.contains(column) && source != Some(*column));
    let reading = Reading::of(sheet, options, &free.collect_vec(), job)?;
    let known = reading.columns();
    others.retain(|column| !known.contains(column));

    let read = |row: &Row| -> Result<Record, String> {
        let molecule = molecules.molecule(row)?;
        let text = |column: Option<usize>| {
            column.map(|column| row.cells[column].written().trim().to_owned())
        };
        let Observed {
            labels,
            mut unknown_labels,
            values,
        } = reading.read(&row.cells, &molecule)?;
        unknown_labels.extend(
            listed(&text(unknown).unwrap_or_default()).filter(|label| !labels.contains(label)),
        );
        let fold = fold
            .map(|column| row.cells[column].to_string())
            .unwrap_or_default();
        Ok(Record {
            line: row.line,
            name: text(names.or(molecules.names())).unwrap_or_default(),
            molecule,
            labels,
            unknown_labels: unknown_labels.into(),
            values,
            source: text(source),
            part: part(text(split).as_deref().unwrap_or("train"), fold.trim())?,
            group: text(group).filter(|group| !group.is_empty()),
            cells: others
                .iter()
                .map(|&column| row.cells[column].clone())
                .collect(),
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
    let columns = others
        .iter()
        .map(|&column| sheet.columns[column].clone())
        .collect_vec();
    let (places, conditions): (Vec<usize>, Vec<Condition>) = (candidates.iter())
        .filter_map(|column| others.iter().position(|other| other == column))
        .filter(|&place| named.is_some() || repeats::differ_in(&records, place))
        .filter_map(|place| {
            Some((
                place,
                Condition::of(
                    &columns[place],
                    records.iter().map(|record| &record.cells[place]),
                )?,
            ))
        })
        .unzip();
    let targets = reading.targets();
    if source.is_some() {
        sources::merge_synonyms(&mut records, report);
    }
    let mut records = repeats::merge(records, &targets, &places, report);
    if source.is_some() {
        sources::mask_unused_labels(&mut records);
    }
    Ok(Dataset::new(name, targets, conditions, columns, records))
}
