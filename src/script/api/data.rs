//! Data sets.

use rhai::plugin::*;

use super::arguments;
use crate::data::{self, Dataset};
use crate::script::context::Context;
use crate::script::value::{Field, Value, field};
use crate::script::{OrThrow, Outcome};
use crate::table::Table;

impl Value for Dataset {
    const NAME: &str = "Dataset";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("name", "its name", |data: &Self| data.name().to_owned()),
            field("len", "its number of molecules", |data: &Self| {
                data.records().len()
            }),
            field("labels", "every label", |data: &Self| {
                data.labels().to_vec()
            }),
            field("molecules", "its molecules", Self::molecules),
            field("train", "the molecules to learn from", |data: &Self| {
                data.train().or_throw()
            }),
            field("test", "the molecules to score on", |data: &Self| {
                data.test().or_throw()
            }),
            field(
                "table",
                "a Table of its rows: name, smiles, labels, split, fold",
                Self::table,
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }

    fn json(&self) -> Option<serde_json::Value> {
        self.table().json()
    }
}

#[export_module]
pub mod functions {
    /// A public data set by its name ("leffingwell"), with its published split and folds, or your own
    /// from a CSV file with the columns `smiles` and `labels`. `sillage data fetch` downloads the
    /// public ones.
    ///
    /// ```rhai,data
    /// let data = dataset("leffingwell");
    /// [data.train.len, data.test.len]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn dataset(call: NativeCallContext, name: &str) -> Outcome<Dataset> {
        let context = Context::of(&call);
        data::load(name, &context.settings, &context.job).or_throw()
    }

    /// One fold of a data set's training split, counted from 0: `.test` is the fold, and `.train`
    /// the other folds.
    ///
    /// ```rhai,data
    /// dataset("leffingwell").fold(0).test.len
    /// ```
    #[rhai_fn(return_raw)]
    pub fn fold(data: Dataset, index: Dynamic) -> Outcome<Dataset> {
        data.fold(arguments::count(&index)?).or_throw()
    }

    #[rhai_fn(name = "len", pure)]
    pub fn size(data: &mut Dataset) -> rhai::INT {
        data.records().len() as rhai::INT
    }
}
