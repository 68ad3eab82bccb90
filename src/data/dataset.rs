//! Molecules with labels.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;

use super::DataError;
use crate::chem::Molecule;
use crate::table::{Cell, Table};

/// Which side of a data set's split a molecule is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// For learning.
    Train {
        /// The fold that holds it out, if the data set has folds.
        fold: Option<usize>,
    },
    /// For scoring only.
    Test,
}

/// One labelled molecule.
#[derive(Clone, Debug)]
pub struct Record {
    /// The line of the file that it came from.
    pub line: usize,
    /// Its name, or nothing.
    pub name: String,
    /// The molecule.
    pub molecule: Molecule,
    /// The labels that it has.
    pub labels: BTreeSet<String>,
    /// Its side of the split.
    pub part: Part,
}

/// Distinct molecules with labels. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Dataset {
    name: String,
    labels: Arc<[String]>,
    records: Arc<[Record]>,
}

impl Dataset {
    /// Gathers records, and tells `report` of each that repeats a molecule.
    ///
    /// The records of one molecule become one, with all their labels. It is a test molecule if any
    /// of them was, so that nothing is learned from a molecule that is scored later.
    pub fn new(name: &str, records: Vec<Record>, mut report: impl FnMut(String)) -> Self {
        let mut places: HashMap<Molecule, usize> = HashMap::new();
        let mut merged: Vec<Record> = Vec::new();
        for record in records {
            let place = *places
                .entry(record.molecule.clone())
                .or_insert(merged.len());
            let Some(first) = merged.get_mut(place) else {
                merged.push(record);
                continue;
            };
            report(format!(
                "line {}: {} is also on line {}; the rows are merged, with the labels of both",
                record.line, record.molecule, first.line
            ));
            first.labels.extend(record.labels);
            if record.part == Part::Test {
                first.part = Part::Test;
            }
        }
        let labels: BTreeSet<&String> = merged.iter().flat_map(|record| &record.labels).collect();
        Self {
            name: name.to_owned(),
            labels: labels.into_iter().cloned().collect(),
            records: merged.into(),
        }
    }

    /// Its name, which says which part it is.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every label of the whole data set, in alphabetical order.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The records.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The molecules.
    pub fn molecules(&self) -> Vec<Molecule> {
        self.records
            .iter()
            .map(|record| record.molecule.clone())
            .collect()
    }

    /// Whether each molecule, a row, has each of `labels`, a column.
    pub fn truth(&self, labels: &[String]) -> Array2<bool> {
        Array2::from_shape_fn((self.records.len(), labels.len()), |(row, label)| {
            self.records[row].labels.contains(&labels[label])
        })
    }

    /// The fold of each molecule, if they all have one and there are several.
    pub fn folds(&self) -> Option<Vec<usize>> {
        let folds = self.records.iter().map(|record| record.part.fold());
        folds
            .collect::<Option<Vec<usize>>>()
            .filter(|folds| !folds.iter().all_equal())
    }

    /// The molecules to learn from.
    pub fn train(&self) -> Result<Self, DataError> {
        self.subset("training split", |part| part != Part::Test)
    }

    /// The molecules to score on.
    pub fn test(&self) -> Result<Self, DataError> {
        self.subset("test split", |part| part == Part::Test)
    }

    /// The training molecules outside fold `index`, and as its test split those inside it.
    pub fn fold(&self, index: usize) -> Result<Self, DataError> {
        let name = format!("fold {index}");
        self.subset(&name, |part| part.fold() == Some(index))?;
        let records = self
            .records
            .iter()
            .filter(|record| record.part != Part::Test);
        let hold_out = |record: &Record| match record.part.fold() {
            Some(fold) if fold == index => Record {
                part: Part::Test,
                ..record.clone()
            },
            _ => record.clone(),
        };
        Ok(self.with(&name, records.map(hold_out).collect()))
    }

    fn subset(&self, name: &str, keep: impl Fn(Part) -> bool) -> Result<Self, DataError> {
        let records = self.records.iter().filter(|record| keep(record.part));
        match records.cloned().collect::<Arc<[Record]>>() {
            none if none.is_empty() => Err(DataError::NoSuchPart(format!(
                "{} has no {name}",
                self.name
            ))),
            records => Ok(self.with(name, records)),
        }
    }

    fn with(&self, part: &str, records: Arc<[Record]>) -> Self {
        Self {
            name: format!("{}, {part}", self.name),
            labels: self.labels.clone(),
            records,
        }
    }

    /// The records as a table.
    pub fn table(&self) -> Table {
        let row = |record: &Record| -> [Cell; 5] {
            [
                record.name.as_str().into(),
                (&record.molecule).into(),
                record.labels.iter().cloned().collect(),
                if record.part == Part::Test {
                    "test"
                } else {
                    "train"
                }
                .into(),
                record.part.fold().into(),
            ]
        };
        Table::new(
            ["name", "smiles", "labels", "split", "fold"],
            self.records.iter().map(row),
        )
    }
}

impl Part {
    fn fold(self) -> Option<usize> {
        match self {
            Self::Train { fold } => fold,
            Self::Test => None,
        }
    }
}
