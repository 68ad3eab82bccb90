//! Data from several sources, which use different words and leave different things unsaid.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use sillage_base::Job;
use sillage_learn::Origin;

use super::conditions::{Condition, Level};
use super::words::word;
use super::{DataError, Dataset, Record, Target, TargetOptions, gather};
use crate::table::{Cell, Sheet, Table};

/// The column that names the source of each row of a combined data set.
const SOURCE: &str = "source";
const DILUTION: &str = "dilution";

/// Gives the labels that mean the same one name, and tells `report` of each such group.
pub(super) fn merge_synonyms(records: &mut [Record], report: impl Fn(String)) {
    let labels: BTreeSet<String> = records
        .iter()
        .flat_map(|record| &record.labels)
        .cloned()
        .collect();
    let mut names = HashMap::new();
    for (word, labels) in labels
        .into_iter()
        .into_group_map_by(|label| word(label))
        .into_iter()
        .sorted()
    {
        if labels.len() > 1 {
            report(format!(
                "the labels {} are merged as {word}",
                labels.join(", ")
            ));
            names.extend(labels.into_iter().map(|label| (label, word.to_string())));
        }
    }
    let renamed = |labels: &BTreeSet<String>| -> BTreeSet<String> {
        labels
            .iter()
            .map(|label| names.get(label).unwrap_or(label).clone())
            .collect()
    };
    for record in records {
        record.labels = renamed(&record.labels);
        record.unknown_labels = Arc::new(&renamed(&record.unknown_labels) - &record.labels);
    }
}

/// Marks as unknown, in the records of each source, the labels that only other sources use.
pub(super) fn mask_unused_labels(records: &mut [Record]) {
    let mut used: HashMap<Option<String>, BTreeSet<String>> = HashMap::new();
    for record in &*records {
        used.entry(record.source.clone())
            .or_default()
            .extend(record.labels.iter().cloned());
    }
    let all: BTreeSet<String> = used.values().flatten().cloned().collect();
    let unused: HashMap<_, _> = used
        .into_iter()
        .map(|(source, own)| (source, Arc::new(&all - &own)))
        .collect();
    for record in records {
        let theirs = &unused[&record.source];
        record.unknown_labels = if record.unknown_labels.is_empty() {
            theirs.clone()
        } else {
            Arc::new(&*record.unknown_labels | theirs)
        };
    }
}

impl Dataset {
    /// One data set of several, each of which is a source unless it has sources of its own. A molecule that
    /// is a test molecule in one is a test molecule in all, whatever its stereochemistry.
    pub fn combine(name: &str, parts: &[Self], job: &Job) -> Result<Self, DataError> {
        let targets: Vec<&Target> = parts
            .iter()
            .flat_map(Self::targets)
            .unique_by(|target| &target.name)
            .collect();
        let fits = |part: &Self| {
            part.targets().is_empty() == targets.is_empty()
                && part.targets().iter().all(|own| targets.contains(&own))
        };
        let has_grades = targets.iter().any(|target| !target.levels.is_empty());
        if parts.is_empty() || !parts.iter().all(fits) || has_grades && targets.len() > 1 {
            return Err(DataError::UnlikeSources);
        }
        // A part of a data set is named after the whole.
        let names = crate::table::distinct_names(
            parts
                .iter()
                .map(|part| part.name().split(", ").next().unwrap_or_default()),
        );
        // "Dilution (%)" in one source is "dilution" in another.
        let dilutions = parts
            .iter()
            .flat_map(Self::conditions)
            .filter(|condition| condition.is_named(DILUTION));
        let is_respelled = !dilutions.map(|condition| &condition.name).all_equal();
        let respelled = |condition: &&Condition| is_respelled && condition.is_named(DILUTION);
        let table = |(part, name): (&Self, &String)| {
            let sources = part
                .records()
                .iter()
                .map(|record| Cell::from(record.source.as_deref().unwrap_or(name)));
            // The folds of different sources do not match.
            let empty = vec![Cell::Empty; part.records().len()];
            let mut table = part.table().with_column("fold", empty.clone());
            for condition in part.conditions().iter().filter(respelled) {
                let cells = table.column(&condition.name).into_iter().flatten();
                let levels = cells
                    .map(|cell| {
                        condition
                            .level_in(cell)
                            .map(|level| level.to_string())
                            .into()
                    })
                    .collect();
                table = table
                    .without(std::slice::from_ref(&condition.name))
                    .unwrap_or(table)
                    .with_column(DILUTION, levels);
            }
            // An ordinary column that has the name of one of ours moves aside.
            let theirs = targets
                .iter()
                .filter(|target| !part.targets().contains(target))
                .map(|target| target.name.as_str());
            for taken in theirs.chain(part.records()[0].source.is_none().then_some(SOURCE)) {
                if let Ok(cells) = table
                    .column(taken)
                    .map(|cells| cells.cloned().collect_vec())
                {
                    table = table
                        .with_new_column(taken, cells)
                        .with_column(taken, empty.clone());
                }
            }
            table.with_column(SOURCE, sources.collect())
        };
        let conditions = parts
            .iter()
            .flat_map(Self::conditions)
            .map(|condition| {
                if respelled(&condition) {
                    DILUTION.to_owned()
                } else {
                    condition.name.clone()
                }
            })
            .unique()
            .collect_vec();
        let options = TargetOptions {
            targets: targets.iter().map(|target| target.name.clone()).collect(),
            levels: targets
                .first()
                .map(|target| target.levels.clone())
                .unwrap_or_default(),
            conditions: Some(conditions).filter(|names| !names.is_empty()),
            // Thresholds are logarithms by now, and must not be converted again.
            unit: targets
                .iter()
                .find_map(|target| target.unit.clone().filter(|unit| unit.starts_with("log"))),
            column: Some("smiles".to_owned()),
            source: Some(SOURCE.to_owned()),
            ..TargetOptions::default()
        };
        let rows = Table::concat(&parts.iter().zip(&names).map(table).collect_vec());
        let data = gather(name, &Sheet::of(name, &rows), &options, job)?.with_units(&targets);
        let tested = data.unseen();
        data.holding_out(tested.iter().chain(parts.iter().flat_map(Self::withheld)))
    }

    /// The names of its sources, in the order of their first rows; none unless it has several.
    pub fn sources(&self) -> Vec<&str> {
        let names = self
            .records()
            .iter()
            .filter_map(|record| record.source.as_deref())
            .unique()
            .collect_vec();
        if names.len() > 1 { names } else { Vec::new() }
    }

    /// The subject and the source of each record, if there are several sources. Records have one subject if
    /// they have one molecule, and the same cells in the `columns` that a learner reads. A source without a weight counts once.
    pub(crate) fn origins(&self, columns: &[&str], weights: &BTreeMap<String, f32>) -> Vec<Origin> {
        let sources = self.sources();
        let places = self
            .columns()
            .iter()
            .positions(|column| columns.contains(&column.as_str()))
            .collect_vec();
        let mut subjects = HashMap::new();
        let origin = |record: &Record| {
            let source = sources
                .iter()
                .position(|&name| Some(name) == record.source.as_deref())?;
            let levels = places
                .iter()
                .map(|&place| Level::of(&record.cells[place]).map(|level| level.to_string()));
            let next = subjects.len();
            let subject = *subjects
                .entry((record.molecule.clone(), levels.collect_vec()))
                .or_insert(next);
            Some(Origin {
                subject,
                source,
                weight: *weights.get(sources[source]).unwrap_or(&1.0),
            })
        };
        self.records().iter().filter_map(origin).collect()
    }
}
