//! Molecules with labels, or with a number.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use itertools::{Itertools, chain};
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;
use sillage_learn::Observation;

use super::{Condition, DataError};
use crate::table::{Cell, Table, distinct_names};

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

/// A number that a data set records of its molecules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    /// What it is called, such as "strength".
    pub name: String,
    /// If it is a grade, the name of each from 0 up.
    pub levels: Vec<String>,
    /// Its unit. One that starts with "log10 " is also shown without the logarithm.
    pub unit: Option<String>,
}

impl Target {
    pub(super) fn amount(name: &str, unit: &str) -> Self {
        Self {
            name: name.to_owned(),
            levels: Vec::new(),
            unit: Some(unit.to_owned()),
        }
    }
}

/// What one source observed of one molecule under one set of conditions, which are among its cells.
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
    /// The labels of which it is not known whether it has them.
    pub unknown_labels: Arc<BTreeSet<String>>,
    /// Its number for each [`Target`] of the data set.
    pub values: Vec<Observation>,
    /// Who observed it, if the data set has several sources.
    pub source: Option<String>,
    /// Its side of the split.
    pub part: Part,
    /// The name of the molecules that it must not be split from, if the data set says.
    pub group: Option<String>,
    /// A cell for each of the data set's other columns.
    pub cells: Vec<Cell>,
}

/// Molecules with labels or with numbers. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Dataset {
    name: String,
    labels: Arc<[String]>,
    targets: Arc<[Target]>,
    conditions: Arc<[Condition]>,
    columns: Arc<[String]>,
    records: Arc<[Record]>,
    /// Molecules that are to be scored and are no longer among the records.
    withheld: Arc<[Molecule]>,
}

impl Record {
    /// Whether it has a label, as 1 or 0.
    pub fn label(&self, label: &str) -> Observation {
        if self.unknown_labels.contains(label) {
            return Observation::Unknown;
        }
        Observation::Exact(self.labels.contains(label).into())
    }
}

impl Dataset {
    /// Where its [table](Self::table) has the split and the fold.
    pub fn part_columns(&self) -> [usize; 2] {
        [2, 3].map(|place| place + self.targets.len().max(1))
    }
    /// The column of its [table](Self::table) that lists the labels which are not known.
    pub const UNKNOWN_COLUMN: &str = "unknown_labels";

    /// A data set of records among which there are no repeats.
    pub(super) fn new(
        name: &str,
        targets: Vec<Target>,
        conditions: Vec<Condition>,
        columns: Vec<String>,
        records: Vec<Record>,
    ) -> Self {
        let labels: BTreeSet<&String> = records.iter().flat_map(|record| &record.labels).collect();
        Self {
            name: name.to_owned(),
            labels: labels.into_iter().cloned().collect(),
            targets: targets.into(),
            conditions: conditions.into(),
            columns: columns.into(),
            records: records.into(),
            withheld: Arc::default(),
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

    /// The labels that at least `least` of its molecules have, and those that fewer have, but some.
    pub fn labels_by_rarity(&self, least: usize) -> (Vec<String>, Vec<String>) {
        let pairs = self
            .records
            .iter()
            .flat_map(|record| record.labels.iter().map(|label| (label, &record.molecule)));
        let counts = pairs.unique().counts_by(|(label, _)| label);
        let present = self
            .labels
            .iter()
            .filter(|label| counts.contains_key(label));
        present.cloned().partition(|label| counts[label] >= least)
    }

    /// The numbers that it has in place of labels; none if it has labels.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Its number, if it has just one.
    pub fn target(&self) -> Option<&Target> {
        self.targets.iter().exactly_one().ok()
    }

    /// The conditions in which the rows of a molecule may differ.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The names of its other columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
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

    /// Its molecules, each once.
    pub fn distinct_molecules(&self) -> Vec<Molecule> {
        self.records
            .iter()
            .map(|record| &record.molecule)
            .unique()
            .cloned()
            .collect()
    }

    /// Records × `tasks`, which are names of its targets if it has any, and otherwise of labels.
    pub fn observations(&self, tasks: &[String]) -> Array2<Observation> {
        let place = |task: &String| self.targets.iter().position(|target| target.name == *task);
        let places = tasks.iter().map(place).collect_vec();
        Array2::from_shape_fn(
            (self.records.len(), tasks.len()),
            |(row, task)| match places[task] {
                Some(target) => self.records[row].values[target],
                None if self.targets.is_empty() => self.records[row].label(&tasks[task]),
                None => Observation::Unknown,
            },
        )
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
        let train = self.subset("training split", "", |part| part != Part::Test)?;
        Ok(Self {
            withheld: self.unseen(),
            ..train
        })
    }

    /// The molecules that were left out of it to be scored. Distillation makes no use of them.
    pub fn withheld(&self) -> &[Molecule] {
        &self.withheld
    }

    /// Those, and its test molecules.
    pub(super) fn unseen(&self) -> Arc<[Molecule]> {
        let tested = self
            .records
            .iter()
            .filter(|record| record.part == Part::Test);
        tested
            .map(|record| &record.molecule)
            .chain(self.withheld())
            .unique()
            .cloned()
            .collect()
    }

    /// The same with `molecules`, their stereoisomers and their isotopic forms on the test side, in every source.
    pub(super) fn holding_out<'a>(
        &'a self,
        molecules: impl IntoIterator<Item = &'a Molecule>,
    ) -> Result<Self, DataError> {
        let withheld: Arc<[Molecule]> = molecules
            .into_iter()
            .chain(self.withheld())
            .unique()
            .cloned()
            .collect();
        let flat = |molecule: &Molecule| {
            molecule
                .without_stereo()
                .map(|flat| flat.graph().signature())
        };
        let hidden: HashSet<u32> = withheld.iter().map(flat).try_collect()?;
        let mut tested = HashSet::new();
        for molecule in self.distinct_molecules() {
            if hidden.contains(&flat(&molecule)?) {
                tested.insert(molecule);
            }
        }
        let mut records = self.records.to_vec();
        records
            .iter_mut()
            .filter(|record| tested.contains(&record.molecule))
            .for_each(|record| record.part = Part::Test);
        Ok(Self {
            records: records.into(),
            withheld,
            ..self.clone()
        })
    }

    /// The molecules to score on.
    pub fn test(&self) -> Result<Self, DataError> {
        self.subset("test split", ": `split` makes one", |part| {
            part == Part::Test
        })
    }

    /// The training molecules outside fold `index`, and as its test split those inside it.
    pub fn fold(&self, index: usize) -> Result<Self, DataError> {
        let name = format!("fold {index}");
        self.subset(&name, "", |part| part.fold() == Some(index))?;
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
        Ok(Self {
            withheld: self.unseen(),
            ..self.with(&name, records.map(hold_out).collect())
        })
    }

    fn subset(
        &self,
        name: &str,
        advice: &'static str,
        keep: impl Fn(Part) -> bool,
    ) -> Result<Self, DataError> {
        let records = self.records.iter().filter(|record| keep(record.part));
        match records.cloned().collect::<Arc<[Record]>>() {
            none if none.is_empty() => Err(DataError::NoPart {
                data: self.name.clone(),
                part: name.to_owned(),
                advice,
            }),
            records => Ok(self.with(name, records)),
        }
    }

    /// The same, with the unit of each of its targets taken from the one of that name among `others`.
    pub(super) fn with_units(self, others: &[&Target]) -> Self {
        let unit = |name: &str| others.iter().find(|other| other.name == name)?.unit.clone();
        let targets = self.targets.iter().map(|target| Target {
            unit: unit(&target.name),
            ..target.clone()
        });
        Self {
            targets: targets.collect(),
            ..self
        }
    }

    pub(super) fn renamed(self, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..self
        }
    }

    pub(super) fn with(&self, part: &str, records: Arc<[Record]>) -> Self {
        Self {
            name: format!("{}, {part}", self.name),
            records,
            ..self.clone()
        }
    }

    /// The records as a table, which reads back as the same data set.
    pub fn table(&self) -> Table {
        let grouped = self.records.iter().any(|record| record.group.is_some());
        let has_gaps = self
            .records
            .iter()
            .any(|record| !record.unknown_labels.is_empty());
        let number = |(target, value): (&Target, &Observation)| match *value {
            Observation::Unknown => Cell::Empty,
            Observation::Exact(value) if target.levels.is_empty() => value.into(),
            Observation::Exact(grade) => Cell::Int(grade as i64),
            Observation::AtMost(limit) => format!("<={limit}").into(),
            Observation::AtLeast(limit) => format!(">={limit}").into(),
        };
        let row = |record: &Record| {
            let split = if record.part == Part::Test {
                "test"
            } else {
                "train"
            };
            chain![
                [record.name.as_str().into(), (&record.molecule).into()],
                self.targets
                    .is_empty()
                    .then(|| record.labels.iter().cloned().collect()),
                self.targets.iter().zip(&record.values).map(number),
                [split.into(), record.part.fold().into()],
                grouped.then(|| record.group.clone().into()),
                has_gaps.then(|| record.unknown_labels.iter().cloned().collect()),
                record.cells.iter().cloned(),
            ]
            .collect_vec()
        };
        let columns = chain![
            ["name", "smiles"],
            self.targets.is_empty().then_some("labels"),
            self.targets.iter().map(|target| target.name.as_str()),
            ["split", "fold"],
            grouped.then_some("group"),
            has_gaps.then_some(Self::UNKNOWN_COLUMN),
            self.columns.iter().map(String::as_str),
        ];
        Table::new(distinct_names(columns), self.records.iter().map(row))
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
