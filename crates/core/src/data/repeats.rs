//! Rows that repeat a molecule: which of them are one observation, and how those are merged.

use std::sync::Arc;

use std::collections::HashMap;

use itertools::Itertools;
use sillage_chem::Molecule;
use sillage_learn::Observation;
use sillage_learn::cluster::components;

use super::conditions::Level;
use super::{Part, Record, Target};

/// The rows of each molecule that has several, in the order of the file.
fn repeated(records: &[Record]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let rows = (0..records.len()).into_group_map_by(|&row| records[row].molecule.clone());
    rows.into_values().filter(|rows| rows.len() > 1).sorted()
}

fn level(record: &Record, column: usize) -> Option<String> {
    Level::of(&record.cells[column]).map(|level| level.to_string())
}

/// Whether some molecule has rows at different levels of the column at this place among the cells.
pub(super) fn differ_in(records: &[Record], column: usize) -> bool {
    repeated(records).any(|rows| {
        !rows
            .iter()
            .filter_map(|&row| level(&records[row], column))
            .all_equal()
    })
}

/// Puts all the rows of a molecule in one group, one fold and one side of the split. It is a test molecule
/// if any row says so, so that nothing is learned from a molecule that is scored later.
fn keep_together(records: &mut [Record]) {
    let mut joins = Vec::new();
    for rows in repeated(records) {
        let is_test = rows.iter().any(|&row| records[row].part == Part::Test);
        let part = if is_test {
            Part::Test
        } else {
            records[rows[0]].part
        };
        let groups = rows
            .iter()
            .filter_map(|&row| records[row].group.clone())
            .collect_vec();
        for &row in &rows {
            (records[row].part, records[row].group) = (part, groups.first().cloned());
        }
        joins.extend(groups.into_iter().tuple_windows::<(String, String)>());
    }
    // Groups that share a molecule are one, under the name that was met first.
    let names = joins
        .iter()
        .flat_map(|(a, b)| [a, b])
        .unique()
        .collect_vec();
    let places: HashMap<&String, usize> = names.iter().copied().zip(0..).collect();
    let roots = components(
        names.len(),
        joins.iter().map(|(a, b)| (places[a], places[b])),
    );
    for group in records
        .iter_mut()
        .filter_map(|record| record.group.as_mut())
    {
        if let Some(&place) = places.get(group) {
            group.clone_from(names[roots[place]]);
        }
    }
}

/// One record of `rows`, with all their labels or their pooled numbers, and the rest of the first.
fn pooled(rows: &[Record], targets: &[Target]) -> Record {
    let value = |(index, target): (usize, &Target)| {
        let value = Observation::pooled(&rows.iter().map(|row| row.values[index]).collect_vec());
        if target.levels.is_empty() {
            value
        } else {
            value.map(f64::round)
        }
    };
    let is_unknown = |label: &&String| rows.iter().all(|row| row.unknown_labels.contains(*label));
    Record {
        labels: rows.iter().flat_map(|row| &row.labels).cloned().collect(),
        unknown_labels: Arc::new(
            rows[0]
                .unknown_labels
                .iter()
                .filter(is_unknown)
                .cloned()
                .collect(),
        ),
        values: targets.iter().enumerate().map(value).collect(),
        ..rows[0].clone()
    }
}

/// Merges the records that have one molecule, one source and one level of each of `conditions`, which are
/// places among the cells, and tells `report` of each.
pub(super) fn merge(
    mut records: Vec<Record>,
    targets: &[Target],
    conditions: &[usize],
    mut report: impl FnMut(String),
) -> Vec<Record> {
    keep_together(&mut records);
    let rule = if targets.is_empty() {
        "the labels of both"
    } else {
        "the mean of their numbers"
    };
    let key = |record: &Record| -> (Molecule, Option<String>, Vec<Option<String>>) {
        let levels = conditions.iter().map(|&column| level(record, column));
        (
            record.molecule.clone(),
            record.source.clone(),
            levels.collect(),
        )
    };
    let alike = records
        .into_iter()
        .enumerate()
        .into_group_map_by(|(_, record)| key(record));
    let alike = alike.into_values().sorted_by_key(|rows| rows[0].0);
    let mut merge = |mut rows: Vec<Record>| {
        for row in &rows[1..] {
            report(format!(
                "line {}: {} is also on line {}; the rows are merged, with {rule}",
                row.line, row.molecule, rows[0].line
            ));
        }
        if rows.len() == 1 {
            rows.remove(0)
        } else {
            pooled(&rows, targets)
        }
    };
    alike
        .map(|rows| merge(rows.into_iter().map(|row| row.1).collect()))
        .collect()
}
