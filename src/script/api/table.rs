//! Tables.

use std::any::TypeId;

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{Array, Engine, FnPtr, INT, Map};
use serde::{Deserialize, Serialize};
use sillage_base::english::counted;
use sillage_base::random;
use sillage_learn::OutOfRange;

use sillage_core::table::{Table, free_name};

use super::arguments;
use crate::script::lookups::Column;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyTable, from_cell, row, row_place, rows};
use crate::script::{OrThrow, Outcome, export, fail};

pub fn register_iterator(engine: &mut Engine) {
    let mut module = Module::new();
    module.set_iter(TypeId::of::<AnyTable>(), |table| {
        Box::new(rows(Table::clone(&table.cast::<AnyTable>())))
    });
    engine.register_global_module(module.into());
}

#[derive(Default, Serialize, Deserialize)]
struct SortOptions {
    descending: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Seed {
    seed: u64,
}

#[export_module]
pub mod functions {
    /// A Table from an array of maps, or the rows of any result that has some.
    ///
    /// ```rhai
    /// table(["citral", "citronellal"].map(|name| #{ name: name, weight: name.weight }))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn table(rows: Dynamic) -> Outcome<AnyTable> {
        export::table(&rows).map(Into::into)
    }

    #[rhai_fn(pure)]
    pub fn len(table: &mut AnyTable) -> INT {
        table.rows().len() as INT
    }

    #[rhai_fn(pure)]
    pub fn is_empty(table: &mut AnyTable) -> bool {
        table.rows().is_empty()
    }

    #[rhai_fn(name = "==")]
    pub fn equal(a: AnyTable, b: AnyTable) -> bool {
        *a == *b
    }

    #[rhai_fn(name = "!=")]
    pub fn unequal(a: AnyTable, b: AnyTable) -> bool {
        *a != *b
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn row_at(table: &mut AnyTable, index: INT) -> Outcome<Dynamic> {
        let length = table.rows().len();
        match row_place(table, index) {
            Some(place) => Ok(row(table, place)),
            None => fail(format!(
                "there is no row {index}: the table has {}, counted from 0",
                counted(length, "row")
            )),
        }
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn column(
        call: NativeCallContext,
        table: &mut AnyTable,
        name: ImmutableString,
    ) -> Outcome<Dynamic> {
        if Runtime::of(&call).lookups.has(&call, &name) {
            return Ok(Dynamic::from(Column(
                Table::clone(table),
                table.position(&name).or_throw()?,
            )));
        }
        Ok(table
            .column(&name)
            .or_throw()?
            .map(from_cell)
            .collect::<Array>()
            .into())
    }

    /// The first rows of a table.
    ///
    /// ```rhai
    /// odorants().head(3)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn head(table: AnyTable, count: Dynamic) -> Outcome<AnyTable> {
        let count = arguments::count(&count)?.min(table.rows().len());
        Ok(table.take(&(0..count).collect_vec()))
    }

    /// The rows of a table from `start` up to, but without, `end`. They are counted from 0, or from the end if negative.
    ///
    /// ```rhai
    /// odorants().slice(10, 13)
    /// ```
    pub fn slice(table: AnyTable, start: INT, end: INT) -> AnyTable {
        let length = table.rows().len() as INT;
        let [start, end] = [start, end]
            .map(|place| if place < 0 { place + length } else { place }.clamp(0, length) as usize);
        table.take(&(start..end).collect_vec())
    }

    #[rhai_fn(name = "slice")]
    pub fn slice_to_end(table: AnyTable, start: INT) -> AnyTable {
        slice(table, start, INT::MAX)
    }

    /// So many rows of a table, drawn at random, and none twice.
    ///
    /// - `seed` (0): the seed of the draw
    ///
    /// ```rhai
    /// odorants().sample(3, #{ seed: 7 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn sample(
        call: NativeCallContext,
        table: AnyTable,
        count: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let (Seed { seed }, count) = (
            Options::only(options, &Runtime::of(&call))?,
            arguments::count(&count)?,
        );
        OutOfRange::check_count("the size of the sample", count, 0, table.rows().len())
            .or_throw()?;
        Ok(table.take(&random::sample(table.rows().len(), count, seed)))
    }

    /// A row for each column of a table: how many of its cells are filled, empty, distinct and numbers, and the mean, the
    /// standard deviation, the quartiles and the range of those numbers.
    ///
    /// ```rhai
    /// model("strength").predict(odorants()).describe()
    /// ```
    pub fn describe(table: AnyTable) -> AnyTable {
        table.describe().into()
    }

    /// The named columns of a table, in that order.
    ///
    /// ```rhai
    /// odorants().select(["cas", "name"]).head(3)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn select(table: AnyTable, columns: Array) -> Outcome<AnyTable> {
        let names = columns
            .iter()
            .map(Dynamic::to_string)
            .unique()
            .collect_vec();
        let selected = table
            .select(&names.iter().map(String::as_str).collect_vec())
            .or_throw()?;
        Ok(table.with_columns(selected))
    }

    /// A table's rows in the order of a column. Empty cells come last.
    ///
    /// - `descending` (false): whether the largest comes first
    ///
    /// ```rhai
    /// model("scent").predict(odorants()).sort_by("rose", #{ descending: true }).head(3).smiles
    /// ```
    #[rhai_fn(return_raw)]
    pub fn sort_by(
        call: NativeCallContext,
        table: AnyTable,
        column: &str,
        options: Map,
    ) -> Outcome<AnyTable> {
        let SortOptions { descending } = Options::only(options, &Runtime::of(&call))?;
        Ok(table.take(&table.order(column, descending).or_throw()?))
    }

    /// The rows of a table for which a closure is true.
    ///
    /// ```rhai
    /// odorants().filter(|row| row.has("thiol")).name
    /// ```
    #[rhai_fn(return_raw)]
    pub fn filter(call: NativeCallContext, table: AnyTable, keep: FnPtr) -> Outcome<AnyTable> {
        let mut kept = Vec::new();
        for (index, verdict) in map(call, table.clone(), keep)?.iter().enumerate() {
            match verdict.as_bool() {
                Ok(keep) => kept.extend(keep.then_some(index)),
                Err(_) => {
                    return fail(format!(
                        "the filter gave {}, not true or false",
                        kind(verdict)
                    ));
                }
            }
        }
        Ok(table.take(&kept))
    }

    /// The table with a column of what a closure makes of each row, or of the items of an array.
    ///
    /// ```rhai
    /// odorants().head(3).add_column("weight", |row| row.smiles.weight).select(["name", "weight"])
    /// ```
    #[rhai_fn(return_raw)]
    pub fn add_column(
        call: NativeCallContext,
        table: AnyTable,
        name: &str,
        make: FnPtr,
    ) -> Outcome<AnyTable> {
        let cells = map(call, table.clone(), make)?;
        add_array(table, name, cells)
    }

    #[rhai_fn(name = "add_column", return_raw)]
    pub fn add_array(table: AnyTable, name: &str, cells: Array) -> Outcome<AnyTable> {
        if cells.len() != table.rows().len() {
            return fail(format!(
                "the array has {}, and the table {}",
                counted(cells.len(), "item"),
                counted(table.rows().len(), "row")
            ));
        }
        let wider = table.with_column(name, cells.iter().map(export::cell).try_collect()?);
        Ok(table.with_columns(wider))
    }

    /// A row for each value of a column, with the count of its rows. A closure may make a map of more
    /// cells from the Table of those rows.
    ///
    /// ```rhai
    /// let rows = odorants().add_column("ester", |row| row.has("ester"));
    /// rows.group_by("ester", |group| #{ first: group[0].name })
    /// ```
    #[rhai_fn(name = "group_by", return_raw)]
    pub fn summed_up_by(
        call: NativeCallContext,
        table: AnyTable,
        column: &str,
        summary: FnPtr,
    ) -> Outcome<AnyTable> {
        let groups = table.groups(column).or_throw()?.into_iter();
        let summaries: Array = groups
            .map(|(_, rows)| summary.call_within_context(&call, (AnyTable::from(rows),)))
            .try_collect()?;
        let summaries = export::table(&summaries.into())?;
        let add = |table: Table, name: &String| {
            Ok(table.with_new_column(name, summaries.column(name).or_throw()?.cloned().collect()))
        };
        summaries
            .columns()
            .iter()
            .try_fold(Table::clone(&*group_by(table, column)?), add)
            .map(Into::into)
    }

    #[rhai_fn(return_raw)]
    pub fn group_by(table: AnyTable, column: &str) -> Outcome<AnyTable> {
        let groups = table.groups(column).or_throw()?.into_iter();
        let columns = [column.to_owned(), free_name("count", &[column.to_owned()])];
        Ok(Table::new(
            columns,
            groups.map(|(value, rows)| [value, rows.rows().len().into()]),
        )
        .into())
    }

    /// An array of what a closure makes of each row of a table.
    ///
    /// ```rhai
    /// odorants().head(3).map(|row| row.smiles.formula)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn map(call: NativeCallContext, table: AnyTable, change: FnPtr) -> Outcome<Array> {
        rows(Table::clone(&table))
            .map(|row| change.call_within_context(&call, (row,)))
            .collect()
    }
}
