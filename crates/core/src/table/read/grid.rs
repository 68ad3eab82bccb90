//! From lines of fields to rows under a header, whatever stands above or between them.

use std::io;

use itertools::Itertools;
use sillage_chem::smiles::{Canonical, looks_like_smiles};

use super::heading::{Heading, heading, names_a_mixture};
use super::record::{Field, Record, Records};
use super::{ReadOptions, refusal};
use crate::table::number::number_in;

/// The rows among which the header is sought.
pub(super) const TOP: usize = 60;

/// Whether a row has a heading that is at least as telling as `weakest`.
fn has_heading(row: &Record, weakest: Heading) -> bool {
    row.texts()
        .any(|text| heading(text).is_some_and(|heading| heading <= weakest))
}

/// The first column in which most of the lower rows have a material, and the first row that has one there.
fn materials(top: &[Record], options: &ReadOptions) -> Option<(usize, usize)> {
    let is_molecule = |row: &Record, column: usize| (options.is_molecule)(row.text(column));
    let has =
        |row: &Record, column: usize| is_molecule(row, column) || names_a_mixture(row.text(column));
    let lower = &top[top.len() / 2..];
    // A column of Y and N is no column of ammonia.
    let holds = |&column: &usize| {
        2 * lower.iter().filter(|row| has(row, column)).count() >= lower.len()
            && top
                .iter()
                .any(|row| row.text(column).len() > 2 && is_molecule(row, column))
    };
    let column = (0..lower.iter().map(|row| row.fields.len()).max()?).find(holds)?;
    // A title may be the name of a material.
    let least = lower.iter().map(Record::filled).min()?.min(2);
    let is_data = |row: &Record| {
        has(row, column) && row.filled() >= least && !has_heading(row, Heading::Name)
    };
    Some((column, top.iter().position(is_data)?))
}

/// The place of the header among rows that hold no molecule: the last to name structures, or else the
/// first of full width. A header may lack the name of its first column.
fn header(rows: &[Record]) -> Option<usize> {
    let widest = rows.iter().map(Record::filled).max()?;
    let is_full = |row: &Record| row.filled() + usize::from(widest > 2) >= widest;
    let names =
        |row: &Record, weakest: Heading| has_heading(row, weakest) && 2 * row.filled() >= widest;
    (rows.iter().rposition(|row| names(row, Heading::Structure)))
        .or_else(|| {
            rows.iter()
                .position(|row| is_full(row) && names(row, Heading::Name))
        })
        .or_else(|| {
            rows.iter()
                .position(|row| row.filled() > 1 && names(row, Heading::Name))
        })
        .or_else(|| rows.iter().position(is_full))
}

/// Whether a row above the first known material is a row of data all the same: it has a SMILES that
/// is not sound, or an amount where the rows below have one.
fn is_unknown_row(row: &Record, below: &Record, column: usize) -> bool {
    let is_year = |number: f64| number.fract() == 0.0 && (1950.0..2100.0).contains(&number);
    let is_amount =
        |text: &str| number_in(text.trim_end_matches('%')).is_some_and(|number| !is_year(number));
    let amounts = || (0..row.fields.len()).filter(|&place| is_amount(below.text(place)));
    let is_bad_smiles = row.text(column).len() > 2 && looks_like_smiles(row.text(column));
    // A header of several numbers names panelists or dilutions.
    is_bad_smiles
        || (1..=2).contains(&amounts().count()) && amounts().all(|place| is_amount(row.text(place)))
}

/// Names for the columns of a list that has no header.
fn invented(top: &[Record], first: &Record, column: usize) -> Vec<String> {
    let kind = if Canonical::new(first.text(column)).is_ok() {
        "smiles"
    } else {
        "molecule"
    };
    let name = |place: usize| match place {
        _ if place == column => kind.to_owned(),
        1 if column == 0 && kind == "smiles" => "name".to_owned(),
        _ => format!("column{}", place + 1),
    };
    (0..top.iter().map(|row| row.fields.len()).max().unwrap_or(0))
        .map(name)
        .collect()
}

/// Finds the header. What is above it is a title.
pub(super) fn read(mut rows: Records, options: &ReadOptions) -> io::Result<(Vec<String>, Records)> {
    let mut top: Vec<Record> = rows
        .by_ref()
        .filter_ok(|row| row.filled() > 0)
        .take(TOP)
        .try_collect()?;
    let width = top.iter().map(Record::filled).max().unwrap_or(0);
    let first = materials(&top, options);
    let above = &top[..first.map_or(top.len(), |(_, row)| row)];
    let place = header(above).filter(|&place| {
        let row = &top[place];
        has_heading(row, Heading::Name)
            || first.is_none_or(|(column, below)| {
                row.filled() >= width.min(2) && !is_unknown_row(row, &top[below], column)
            })
    });
    let (mut columns, skipped) = match (place, first) {
        (Some(place), _) => (top[place].texts().map(str::to_owned).collect(), place + 1),
        (None, Some((column, row))) => (invented(&top, &top[row], column), 0),
        (None, None) => return Err(refusal("it is empty")),
    };
    top.drain(..skipped);
    // A spreadsheet writes the empty columns beside a table too.
    let is_used = |&column: &usize| {
        !columns[column].is_empty() || top.iter().any(|row| !row.text(column).is_empty())
    };
    let used = (0..columns.len()).filter(is_used).collect_vec();
    let margin = used.first().copied().unwrap_or(0);
    columns.truncate(used.last().map_or(0, |last| last + 1));
    let rows = under(
        columns.clone(),
        margin,
        Box::new(top.into_iter().map(Ok).chain(rows)),
    );
    Ok((columns.split_off(margin), rows))
}

/// The first row is the header.
pub(super) fn under_first(mut rows: Records) -> io::Result<(Vec<String>, Records)> {
    let first = rows.next().ok_or_else(|| refusal("it is empty"))??;
    let columns = first.texts().map(str::to_owned).collect_vec();
    Ok((columns.clone(), under(columns, 0, rows)))
}

/// The rows that are neither empty nor the header again, with a field for each column from `margin` on.
pub(super) fn under(header: Vec<String>, margin: usize, rows: Records) -> Records {
    Box::new(rows.filter_map_ok(move |mut row| {
        if row.texts().all(str::is_empty) {
            return None;
        }
        let mut extra = row.fields.split_off(header.len().min(row.fields.len()));
        row.fields.resize(header.len(), Field::default());
        if row.texts().eq(&header) {
            return None;
        }
        extra.extend(row.fields.drain(..margin));
        let extra = extra.iter().map(|field| &field.text).filter(|text| !text.is_empty()).join(",");
        if !extra.is_empty() {
            row.fault.get_or_insert(format!("the row has more fields than the header; left over: {extra}"));
        } else if row.texts().any(|text| !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER)) {
            let advice = "the row has a character that is not in the file's encoding; save the file as UTF-8";
            row.fault.get_or_insert(advice.to_owned());
        }
        Some(row)
    }))
}
