//! `sillage predict`.

use std::io::Write;

use itertools::Itertools;

use super::arguments::Predict;
use super::stdout::Stdout;
use super::{Failure, error_line};
use crate::data::molecule_in;
use crate::host::Job;
use crate::model::{self, Model, Output, Panel, Prediction, bundled};
use crate::script::Format;
use crate::table::csv::{Row, Sheet};
use crate::table::{Cell, Table, free_name};
use crate::text::english::counted;
use crate::view::{View, brief};

/// The most notes in one row of the table for reading.
const MAX_NOTES: usize = 6;

/// Predicts, and gives the exit status: 1 if a molecule on the command line, or every row of a
/// file, could not be read.
pub fn run(request: &Predict, format: Format, job: &Job) -> Result<u8, Failure> {
    let names = request
        .model
        .as_deref()
        .map_or(bundled::USUAL.to_vec(), |name| vec![name]);
    let model = &Panel::new(names.into_iter().map(bundled::open).try_collect()?)?;
    let (sheet, column) = match &request.input {
        Some(path) => {
            let sheet = Sheet::read(path)?;
            let column = sheet.require("smiles")?;
            (sheet, column)
        }
        None => (typed(&request.molecules), 0),
    };
    let results = predict(model, &sheet, column, job)?;

    let failures = sheet
        .rows
        .iter()
        .zip(&results)
        .filter_map(|(row, result)| Some((row, result.as_ref().err()?)))
        .collect_vec();
    for (row, cause) in &failures {
        match request.input {
            Some(_) => job.warn(&format!("{}, line {}: {cause}", sheet.file, row.line)),
            None => write!(std::io::stderr(), "{}", error_line(cause))?,
        }
    }
    match format {
        Format::Table if request.input.is_some() => {
            Stdout.table(&digest(&sheet, model, &results), format)
        }
        Format::Table if failures.len() == results.len() => {}
        Format::Table => Stdout.blocks(
            &results
                .iter()
                .flatten()
                .flat_map(View::blocks)
                .collect_vec(),
        ),
        Format::Markdown => Stdout.table(&digest(&sheet, model, &results), format),
        Format::Csv | Format::Json => Stdout.table(&in_full(&sheet, model, &results), format),
    }
    if request.input.is_some() && !failures.is_empty() {
        job.warn(&format!(
            "{} of {} had no prediction",
            failures.len(),
            counted(results.len(), "row")
        ));
    }
    let failed =
        !failures.is_empty() && (request.input.is_none() || failures.len() == results.len());
    Ok(failed.into())
}

/// The molecules of the command line, as if from a file.
fn typed(molecules: &[String]) -> Sheet {
    let row = |(line, text): (usize, &String)| Row {
        line,
        fields: vec![text.clone()],
        fault: None,
    };
    Sheet {
        file: String::new(),
        columns: vec!["input".to_owned()],
        rows: (1..).zip(molecules).map(row).collect(),
    }
}

fn predict(
    model: &dyn Model,
    sheet: &Sheet,
    column: usize,
    job: &Job,
) -> Result<Vec<Result<Prediction, String>>, Failure> {
    let read = job
        .stage("Reading molecules", sheet.rows.len())
        .map(&sheet.rows, |row| molecule_in(row, column))?;
    let molecules = read.iter().flatten().cloned().collect_vec();
    let rows = sheet.table().take(read.iter().positions(Result::is_ok));
    let mut predictions = model::predict(model, &molecules, Some(&rows), job)?.into_iter();
    Ok(read
        .into_iter()
        .filter_map(|row| row.map(|_| predictions.next()).transpose())
        .collect())
}

/// The input's columns, then `names` with the cells that `cells` gives, then the error or warning.
fn extended<'a>(
    sheet: &Sheet,
    results: &[Result<Prediction, String>],
    names: impl IntoIterator<Item = &'a str>,
    cells: impl Fn(&Prediction) -> Vec<Cell>,
) -> Table {
    let mut columns = sheet.columns.clone();
    for name in names.into_iter().chain(["error"]) {
        columns.push(free_name(name, &columns));
    }
    let rows = sheet.rows.iter().zip(results).map(|(row, result)| {
        let mut row = row
            .fields
            .iter()
            .map(|field| Cell::from(field.as_str()))
            .collect_vec();
        row.extend(result.iter().flat_map(&cells));
        row.resize(columns.len() - 1, Cell::Empty);
        row.push(match result {
            Ok(prediction) => prediction
                .warning()
                .map(|warning| format!("warning: {warning}"))
                .into(),
            Err(cause) => cause.as_str().into(),
        });
        row
    });
    Table::new(&columns, rows)
}

fn in_full(sheet: &Sheet, model: &dyn Model, results: &[Result<Prediction, String>]) -> Table {
    let labels = model.outputs().iter().map(|output| output.label.as_str());
    extended(
        sheet,
        results,
        ["smiles"].into_iter().chain(labels),
        |prediction| {
            let scores = prediction.scores.iter().map(|&score| score.into());
            [(&prediction.molecule).into()]
                .into_iter()
                .chain(scores)
                .collect()
        },
    )
}

/// A column for each label would not fit on a screen.
fn digest(sheet: &Sheet, model: &dyn Model, results: &[Result<Prediction, String>]) -> Table {
    let (labels, numbers): (Vec<&Output>, Vec<&Output>) = model
        .outputs()
        .iter()
        .partition(|output| output.is_yes_or_no());
    let names = labels
        .first()
        .map(|_| "notes")
        .into_iter()
        .chain(numbers.iter().map(|output| output.label.as_str()));
    extended(sheet, results, names, |prediction| {
        let notes = prediction
            .notes()
            .take(MAX_NOTES)
            .map(|(output, score)| format!("{} {score:.2}", output.label));
        let number = |(output, score): (&Output, f64)| Cell::from(brief(output, score));
        labels
            .first()
            .map(|_| notes.collect())
            .into_iter()
            .chain(prediction.numbers().map(number))
            .collect()
    })
}
