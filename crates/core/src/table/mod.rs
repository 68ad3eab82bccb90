//! The table value and its file formats.

mod cell;
mod combine;
pub mod number;
pub mod read;
mod reshape;
mod sheet;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde::ser::{Serialize, Serializer};
use sillage_base::Cancelled;
use sillage_base::memory::OutOfMemory;
use sillage_base::suggest::hint;
use sillage_chem::Fingerprint;

use crate::host::files::FileError;

pub use cell::{Cell, Spelled, Stated};
pub use combine::RowKeys;
pub use sheet::{Row, Sheet};

/// A table could not be read or used.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// No column has this name.
    #[error("the table has no column \"{name}\"{hint}")]
    NoColumn {
        /// The name that was asked for.
        name: String,
        /// A suggestion, or nothing.
        hint: String,
    },
    /// Stereochemistry is to be ignored where there is none.
    #[error("`stereo: false` needs a column of SMILES among those that are matched")]
    NoStructures,
    /// Two columns would have one name.
    #[error("the table would have two columns named \"{0}\"")]
    NamedTwice(String),
    /// Several values belong in one cell.
    #[error(
        "{count} rows have a value for \"{row}\" and \"{column}\". Keep a column that tells them apart, or average them with #{{ mean: true }}, which takes only numbers and no bounds"
    )]
    Crowded {
        /// How many.
        count: usize,
        /// What the cell's row stands for.
        row: String,
        /// The cell's column.
        column: String,
    },
    /// The file could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The file is not the table that was expected.
    #[error("{file}: {cause}")]
    Malformed {
        /// The file.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The table would not fit in the memory that the work may take.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl TableError {
    fn malformed(file: &str, cause: impl ToString) -> Self {
        Self::Malformed {
            file: file.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Named columns and rows of cells. Immutable, and cheap to clone.
#[derive(Clone, Debug)]
pub struct Table {
    columns: Arc<[String]>,
    rows: Arc<[Vec<Cell>]>,
}

impl Table {
    /// A table of `rows`, each with a cell for every column.
    pub fn new<Row: Into<Vec<Cell>>>(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let table = Self {
            columns: columns.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().map(Into::into).collect(),
        };
        debug_assert!(
            table
                .rows
                .iter()
                .all(|row| row.len() == table.columns.len())
        );
        table
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The index of a column; of one in other letter case, if there is none with just this name.
    pub fn position(&self, name: &str) -> Result<usize, TableError> {
        let position = self.columns.iter().position(|column| column == name);
        let position = position.or_else(|| {
            self.columns
                .iter()
                .position(|column| column.eq_ignore_ascii_case(name))
        });
        position.ok_or_else(|| TableError::NoColumn {
            name: name.to_owned(),
            hint: hint(name, self.columns.iter().map(String::as_str)),
        })
    }

    /// The cells of a column.
    pub fn column(&self, name: &str) -> Result<impl Iterator<Item = &Cell> + use<'_>, TableError> {
        let position = self.position(name)?;
        Ok(self.rows.iter().map(move |row| &row[position]))
    }

    /// The rows at `indices`, in that order.
    pub fn take(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self {
            columns: self.columns.clone(),

            rows: indices
                .into_iter()
                .map(|index| self.rows[index].clone())
                .collect(),
        }
    }

    /// The first `count` rows.
    pub fn head(&self, count: usize) -> Self {
        self.take(0..count.min(self.rows.len()))
    }

    /// The named columns, in that order.
    pub fn select(&self, names: &[&str]) -> Result<Self, TableError> {
        let positions: Vec<usize> = names.iter().map(|name| self.position(name)).try_collect()?;
        let cells = |row: &Vec<Cell>| positions.iter().map(|&at| row[at].clone()).collect_vec();
        Ok(Self::new(
            names.iter().copied(),
            self.rows.iter().map(cells),
        ))
    }

    /// The rows in the order of a column. Ties keep their order, and empty cells come last.
    pub fn sorted(&self, name: &str, descending: bool) -> Result<Self, TableError> {
        Ok(self.take(self.order(name, descending)?))
    }

    /// The places of the rows in that order.
    pub fn order(&self, name: &str, descending: bool) -> Result<Vec<usize>, TableError> {
        let cells: Vec<&Cell> = self.column(name)?.collect();
        Ok(Cell::order(&cells, descending))
    }
}

/// A row for each feature that occurs.
impl From<&Fingerprint> for Table {
    fn from(fingerprint: &Fingerprint) -> Self {
        let features = fingerprint.features().iter();
        let named = features
            .clone()
            .any(|feature| fingerprint.name_of(feature.id).is_some());
        if named {
            Self::new(
                ["id", "name"],
                features.map(|key| [key.id.into(), fingerprint.name_of(key.id).into()]),
            )
        } else {
            Self::new(
                ["id", "count"],
                features.map(|feature| [feature.id.into(), feature.count.into()]),
            )
        }
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns && self.rows == other.rows
    }
}

/// An array of objects.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Row<'a>(&'a [String], &'a [Cell]);
        impl Serialize for Row<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().zip(self.1))
            }
        }
        serializer.collect_seq(self.rows.iter().map(|row| Row(&self.columns, row)))
    }
}

/// About how many bytes of memory a row takes.
fn row_size(row: &[Cell]) -> u64 {
    (size_of::<Row>() + row.iter().map(Cell::size).sum::<usize>()) as u64
}

/// The names, with a number after each that is taken by an earlier one.
pub fn distinct_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let (mut taken, mut next) = (HashSet::new(), HashMap::<String, usize>::new());
    let distinct = |name: &str| {
        let mut candidate = name.to_owned();
        while !taken.insert(candidate.clone()) {
            let number = next
                .entry(name.to_owned())
                .and_modify(|number| *number += 1)
                .or_insert(2);
            candidate = format!("{name}_{number}");
        }
        candidate
    };
    names
        .into_iter()
        .collect_vec()
        .iter()
        .map(AsRef::as_ref)
        .map(distinct)
        .collect()
}

/// `wanted`, with a number after it if need be to make it differ from the names in `taken`.
pub fn free_name(wanted: &str, taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
    candidates
        .find(|name| !taken.contains(name))
        .unwrap_or_default()
}
