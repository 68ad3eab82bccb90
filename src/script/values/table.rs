//! Tables.

use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;
use rhai::{Dynamic, INT};
use sillage_core::table::Table;
use sillage_report::{Block, View};

use super::Listing;
use super::value::{Field, ToScript, Value, field, from_cell};
use crate::script::Outcome;

/// A Table as scripts hold it. It remembers the result whose rows it lists, as long as its rows are that result's.
#[derive(Clone, Debug)]
pub struct AnyTable {
    table: Table,
    listing: Option<Arc<Listing>>,
    /// Whether the table is still all that the result made, and so is shown as that result.
    is_untouched: bool,
}

impl From<Table> for AnyTable {
    fn from(table: Table) -> Self {
        Self {
            table,
            listing: None,
            is_untouched: false,
        }
    }
}

impl From<Listing> for AnyTable {
    fn from(listing: Listing) -> Self {
        Self {
            table: listing.table(),
            listing: Some(listing.into()),
            is_untouched: true,
        }
    }
}

impl Deref for AnyTable {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.table
    }
}

impl AnyTable {
    /// The result that a script's value lists, if it is such a table.
    pub fn listing(value: &Dynamic) -> Option<Arc<Listing>> {
        value.read_lock::<Self>()?.listing.clone()
    }

    /// The rows at these places, in that order.
    pub fn take(&self, rows: &[usize]) -> Self {
        Self {
            table: self.table.take(rows.iter().copied()),
            listing: self
                .listing
                .as_ref()
                .and_then(|listing| listing.take(rows))
                .map(Arc::new),
            is_untouched: false,
        }
    }

    /// The same rows with the columns of `table`. Other molecules than the result's are no longer that result.
    pub fn with_columns(self, table: Table) -> Self {
        let is_same = |_: &Arc<Listing>| match (self.table.column("smiles"), table.column("smiles"))
        {
            (Ok(before), Ok(after)) => before.eq(after),
            _ => true,
        };
        Self {
            listing: self.listing.clone().filter(is_same),
            table,
            is_untouched: false,
        }
    }
}

impl View for AnyTable {
    fn blocks(&self) -> Vec<Block> {
        let Some(whole) = self.listing.as_ref().and_then(|listing| listing.blocks()) else {
            return self.table.blocks();
        };
        if self.is_untouched {
            return whole;
        }
        // A shortlist keeps its drawings and its source.
        let rest = whole
            .into_iter()
            .filter(|block| matches!(block, Block::InReport(_) | Block::Source(_)));
        self.table.blocks().into_iter().chain(rest).collect()
    }
}

impl ToScript for Table {
    fn to_script(self) -> Outcome<Dynamic> {
        AnyTable::from(self).to_script()
    }
}

/// The row that an index stands for, if there is one. A negative index counts from the end.
pub fn row_place(table: &Table, index: INT) -> Option<usize> {
    let length = table.rows().len();
    usize::try_from(if index < 0 {
        index + length as INT
    } else {
        index
    })
    .ok()
    .filter(|&place| place < length)
}

pub fn row(table: &Table, index: usize) -> Dynamic {
    let names = table.columns().iter().map(Into::into);
    Dynamic::from_map(
        names
            .zip(table.rows()[index].iter().map(from_cell))
            .collect(),
    )
}

pub fn rows(table: Table) -> impl Iterator<Item = Dynamic> {
    (0..table.rows().len()).map(move |index| row(&table, index))
}

impl Value for AnyTable {
    const NAME: &str = "Table";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "len",
                "its number of rows; table[0] is the first, as a map",
                |Self { table, .. }: &Self| table.rows().len(),
            ),
            field(
                "is_empty",
                "whether it has no rows",
                |Self { table, .. }: &Self| table.rows().is_empty(),
            ),
            field(
                "columns",
                "the names of its columns; table[name] or table.name is one, as an array",
                |table: &Self| table.columns().to_vec(),
            ),
            field(
                "rows",
                "its rows, as an array of maps; `for row in table` visits each",
                |table: &Self| rows(table.table.clone()).collect_vec(),
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table.clone())
    }

    fn json(&self) -> Option<serde_json::Value> {
        serde_json::to_value(&self.table).ok()
    }
}
