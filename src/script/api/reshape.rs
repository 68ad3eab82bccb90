//! Changing the shape of tables, and putting them together.

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{Array, Map};
use serde::{Deserialize, Serialize};
use sillage_core::data::Matching;
use sillage_core::table::Table;

use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::AnyTable;
use crate::script::{OrThrow, Outcome, export, fail};

#[derive(Serialize, Deserialize)]
struct JoinOptions {
    keep: bool,
    stereo: bool,
}

impl Default for JoinOptions {
    fn default() -> Self {
        Self {
            keep: true,
            stereo: true,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct UniqueOptions {
    stereo: Option<bool>,
}

#[derive(Default, Serialize, Deserialize)]
struct PivotOptions {
    mean: bool,
}

#[derive(Serialize, Deserialize)]
struct MeltOptions {
    names: String,
    values: String,
}

impl Default for MeltOptions {
    fn default() -> Self {
        Self {
            names: "variable".to_owned(),
            values: "value".to_owned(),
        }
    }
}

fn name(value: Dynamic) -> Outcome<String> {
    match value.is_string() {
        true => Ok(value.to_string()),
        false => fail(format!(
            "expected the name of a column in a string, not {}",
            kind(&value)
        )),
    }
}

/// The name of one column, or an array of names.
fn names(value: Dynamic) -> Outcome<Vec<String>> {
    value
        .try_cast_result::<Array>()
        .unwrap_or_else(|one| vec![one])
        .into_iter()
        .map(name)
        .collect()
}

fn pairs(map: Map) -> Outcome<Vec<(String, String)>> {
    map.into_iter()
        .map(|(first, second)| Ok((first.to_string(), name(second)?)))
        .collect()
}

#[export_module]
pub mod functions {
    /// The table with other names for some columns. The map has each old name with its new one.
    ///
    /// ```rhai
    /// odorants().rename(#{ cas: "CAS number" }).head(3)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn rename(table: AnyTable, names: Map) -> Outcome<AnyTable> {
        let renamed = table.renamed(&pairs(names)?).or_throw()?;
        Ok(table.with_columns(renamed))
    }

    #[rhai_fn(name = "rename", return_raw)]
    pub fn rename_one(table: AnyTable, old: &str, renamed: &str) -> Outcome<AnyTable> {
        rename(table, Map::from([(old.into(), renamed.into())]))
    }

    /// The table without a column, or without an array of columns.
    ///
    /// ```rhai
    /// odorants().drop("cas").head(3)
    /// ```
    #[rhai_fn(name = "drop", return_raw)]
    pub fn drop_columns(table: AnyTable, columns: Dynamic) -> Outcome<AnyTable> {
        let narrower = table.without(&names(columns)?).or_throw()?;
        Ok(table.with_columns(narrower))
    }

    /// The rows of two tables, or of an array of tables, one after another. A column that one of them lacks is empty there.
    ///
    /// ```rhai
    /// odorants().head(2).concat(table([#{ name: "my musk", price: 90 }]))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn concat(tables: Array) -> Outcome<AnyTable> {
        let tables: Vec<Table> = tables.iter().map(export::table).try_collect()?;
        Ok(Table::concat(&tables).into())
    }

    #[rhai_fn(name = "concat", return_raw)]
    pub fn concat_two(table: AnyTable, other: Dynamic) -> Outcome<AnyTable> {
        concat(vec![Dynamic::from(table), other])
    }

    /// The table without the rows that repeat an earlier one in the named columns, or in all columns. A column of SMILES is
    /// compared by molecule. Rows in which those columns are empty all stay.
    ///
    /// - `stereo` (true): whether stereoisomers are different molecules
    ///
    /// ```rhai
    /// table([#{ smiles: "OCC" }, #{ smiles: "CCO" }]).unique("smiles")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn unique(
        call: NativeCallContext,
        table: AnyTable,
        columns: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let UniqueOptions { stereo } = Options::only(options, &context)?;
        let matching = Matching {
            stereo: stereo.unwrap_or(true),
            job: &context.job,
        };
        Ok(table.take(
            &matching
                .first_of_each(&table, &names(columns)?)
                .or_throw()?,
        ))
    }

    #[rhai_fn(name = "unique", return_raw)]
    pub fn unique_rows(
        call: NativeCallContext,
        table: AnyTable,
        options: Map,
    ) -> Outcome<AnyTable> {
        let columns = table.columns().to_vec().into();
        unique(call, table, columns, options)
    }

    /// Each row of a table beside the rows of another that have the same values. `on` is a column, an array of columns, or a
    /// map from the first table's names to the other's, as in `#{ CID: "cid" }`. A column of SMILES matches by molecule,
    /// however each is spelled.
    ///
    /// - `keep` (true): whether a row without a match stays, with empty cells
    /// - `stereo` (true): whether stereoisomers are different molecules
    ///
    /// ```rhai
    /// table([#{ smiles: "OCC", price: 3 }]).join(odorants(), "smiles");
    /// table([#{ material: "vanillin", price: 20 }]).join(odorants(), #{ material: "name" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn join(
        call: NativeCallContext,
        table: AnyTable,
        other: AnyTable,
        on: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let JoinOptions { keep, stereo } = Options::only(options, &context)?;
        let (ours, theirs): (Vec<String>, Vec<String>) = match on.try_cast_result::<Map>() {
            Ok(map) => pairs(map)?.into_iter().unzip(),
            Err(shared) => names(shared)?
                .into_iter()
                .map(|name| (name.clone(), name))
                .unzip(),
        };
        if ours.is_empty() {
            return fail("a join needs at least one column to match");
        }
        Matching {
            stereo,
            job: &context.job,
        }
        .join([&table, &other], [&ours, &theirs], keep)
        .map(Into::into)
        .or_throw()
    }

    /// A long table made wide. It has a row for each value of the `kept` column or columns, and a column for each name in the
    /// column `names`. The cells come from the column `values`. SMILES are compared as they are spelled.
    ///
    /// - `mean` (false): whether several numbers for one cell, such as those of several panelists, are averaged
    ///
    /// ```rhai
    /// let ratings = table([#{ name: "citral", note: "lemon", rating: 80 }, #{ name: "citral", note: "rose", rating: 5 }]);
    /// ratings.pivot("name", "note", "rating")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn pivot(
        call: NativeCallContext,
        table: AnyTable,
        kept: Dynamic,
        names: &str,
        values: &str,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let PivotOptions { mean } = Options::only(options, &context)?;
        table
            .pivot(&super::names(kept)?, [names, values], mean, &context.job)
            .map(Into::into)
            .or_throw()
    }

    /// A wide table made long. Each cell outside the `kept` column or columns gets a row, with its column's name and its value.
    ///
    /// - `names` ("variable"): the heading of the names
    /// - `values` ("value"): the heading of the values
    ///
    /// ```rhai
    /// table([#{ name: "citral", lemon: 80, rose: 5 }]).melt("name", #{ names: "note", values: "rating" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn melt(
        call: NativeCallContext,
        table: AnyTable,
        kept: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let headings: MeltOptions = Options::only(options, &context)?;
        table
            .melt(
                &names(kept)?,
                [&headings.names, &headings.values],
                &context.job,
            )
            .map(Into::into)
            .or_throw()
    }
}
