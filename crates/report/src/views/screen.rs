//! The rows of a screen: the user's columns, and ours after them.

use itertools::Itertools;
use rayon::prelude::*;
use sillage_base::english::counted;
use sillage_core::model::screen::{Scored, Tally};
use sillage_core::model::{Output, Prediction};
use sillage_core::table::{Cell, Table, distinct_names};

use super::model::brief;
use crate::Format;

/// The most notes in one row of the table for reading.
const MAX_NOTES: usize = 6;

/// Says what became of the rows.
pub fn count(tally: Tally) -> String {
    let kept = (tally.kept != tally.rows)
        .then(|| format!(", {} kept", indicatif::HumanCount(tally.kept as u64)));
    format!(
        "{}, {} without a prediction{}",
        counted(tally.rows, "row"),
        indicatif::HumanCount(tally.failed as u64),
        kept.unwrap_or_default()
    )
}

/// The columns of the input; then the SMILES and every score, or for reading only the notes, the
/// numbers and the outputs in `focus`; and then the error, or any warning and note.
pub fn table(
    columns: &[String],
    outputs: &[Output],
    focus: &[usize],
    scored: &[Scored],
    format: Format,
) -> Table {
    let for_reading = matches!(format, Format::Table | Format::Markdown);
    let has_notes = outputs.iter().any(Output::is_yes_or_no);
    let shown = (0..outputs.len())
        .filter(|index| !for_reading || !outputs[*index].is_yes_or_no() || focus.contains(index))
        .collect_vec();
    let labels = shown.iter().map(|&index| outputs[index].label.as_str());
    let first = if for_reading {
        has_notes.then_some("notes")
    } else {
        Some("smiles")
    };
    let names = distinct_names(
        columns
            .iter()
            .map(String::as_str)
            .chain(first)
            .chain(labels)
            .chain(["error"]),
    );
    let ours =
        |prediction: &Prediction| -> Vec<Cell> {
            if !for_reading {
                return [(&prediction.molecule).into()]
                    .into_iter()
                    .chain(prediction.scores.iter().map(|&score| score.into()))
                    .collect();
            }
            let notes = prediction
                .notes()
                .take(MAX_NOTES)
                .map(|(output, score)| format!("{} {score:.2}", output.label));
            has_notes
                .then(|| notes.collect())
                .into_iter()
                .chain(shown.iter().map(|&index| {
                    brief(prediction, &outputs[index], prediction.scores[index]).into()
                }))
                .collect()
        };
    let rows = scored.par_iter().map(
        |Scored {
             row,
             result,
             read_as,
         }| {
            let mut cells = Vec::with_capacity(names.len());
            cells.extend_from_slice(&row.cells);
            if for_reading {
                // A reader's table would round the user's own numbers.
                cells
                    .iter_mut()
                    .for_each(|cell| *cell = cell.written().into_owned().into());
            }
            cells.append(&mut result.as_ref().map(ours).unwrap_or_default());
            cells.resize(names.len() - 1, Cell::Empty);
            cells.push(match result {
                Ok(prediction) => {
                    let warning = prediction
                        .warning()
                        .map(|warning| format!("warning: {warning}"));
                    let note = read_as
                        .as_ref()
                        .map(|read_as| format!("note: read as {read_as}"));
                    warning
                        .into_iter()
                        .chain(note)
                        .reduce(|first, second| format!("{first} {second}"))
                        .into()
                }
                Err(cause) => cause.as_str().into(),
            });
            cells
        },
    );
    Table::new(&names, rows.collect::<Vec<_>>())
}
