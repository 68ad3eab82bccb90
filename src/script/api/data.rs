//! Data sets.

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{Array, Map};
use serde::{Deserialize, Serialize};
use sillage_base::random::DEFAULT_SEED;
use sillage_core::Context;
use sillage_core::data::{self, Dataset, LoadOptions, SplitBy, Structures};
use sillage_core::table::Sheet;

use super::arguments;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::values::AnyTable;
use crate::script::{OrThrow, Outcome, export};

#[derive(Default, Serialize, Deserialize)]
pub struct Edition {
    pub structures: Structures,
}

/// A data set, or the one that a name, a path or some rows stand for. It takes its own options.
pub fn read(source: &Dynamic, options: &mut Options, context: &Context) -> Outcome<Dataset> {
    let wanted = LoadOptions {
        target: options.take()?,
        file: options.take()?,
        structures: options.take::<Edition>()?.structures,
    };
    match source.read_lock::<Dataset>() {
        Some(data) if wanted == LoadOptions::default() => Ok(data.clone()),
        _ if is_list_of_sources(source) => {
            let read = |one: &Dynamic| match one.read_lock::<Dataset>() {
                Some(data) => Ok(data.clone()),
                None => load(one, &wanted, context),
            };
            let parts: Vec<Dataset> = source
                .clone()
                .cast::<Array>()
                .iter()
                .map(read)
                .try_collect()?;
            let name = parts
                .iter()
                .map(|part| part.name().replace(',', ""))
                .join(" + ");
            Dataset::combine(&name, &parts, &context.job).or_throw()
        }
        _ => load(source, &wanted, context),
    }
}

/// Whether it is an array of data sets, Tables, names or paths. An array of maps is rows.
fn is_list_of_sources(source: &Dynamic) -> bool {
    let is_source = |one: &Dynamic| one.is_string() || one.is::<Dataset>() || one.is::<AnyTable>();
    source
        .read_lock::<Array>()
        .is_some_and(|all| !all.is_empty() && all.iter().all(is_source))
}

fn load(source: &Dynamic, wanted: &LoadOptions, context: &Context) -> Outcome<Dataset> {
    match source {
        _ if source.is_string() => context.dataset(&source.to_string(), wanted).or_throw(),
        _ => data::gather(
            "your table",
            &Sheet::of("the table", &export::table(source)?),
            &wanted.target,
            &context.job,
        )
        .or_throw(),
    }
}

#[derive(Serialize, Deserialize)]
struct SplitOptions {
    test: f64,
    by: SplitBy,
    seed: u64,
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self {
            test: 0.2,
            by: SplitBy::Similarity,
            seed: DEFAULT_SEED,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Likeness {
    similarity: f64,
}

impl Default for Likeness {
    fn default() -> Self {
        Self {
            similarity: data::ALIKE,
        }
    }
}

#[export_module]
pub mod functions {
    /// A public data set by its name ("scents", "leffingwell", "gslf", "strength", or another that
    /// `sillage data list` shows), or your own from a file or a Table. That has a column of molecules, and
    /// a `labels` column, a column of yes and no for each label, a `strength` column or the one that
    /// `target` names. `sillage data fetch` downloads the public ones.
    ///
    /// An array of those is one data set of several sources, in which synonyms are merged.
    ///
    /// - `column` (found): the column of molecules
    /// - `sheet` (the one with molecules): the sheet of a workbook
    /// - `decimal` (found): "." or ",", for numbers such as 1.200 that have two meanings
    /// - `labels` (found): the column of lists of labels, or the columns of marks or ratings
    /// - `target` (none): the column to predict: numbers, grades, or yes and no
    /// - `targets` (none): several columns of numbers, or of yes and no, for one model; a gap is unknown
    /// - `conditions` (dilution, concentration, medium and solvent, where a molecule's rows differ in them): the
    ///   columns that say how a row was measured
    /// - `source` (none): the column that says who observed a row; a label that a source never uses is unknown there
    /// - `levels` (none): the names of the grades, from 0 up
    /// - `unit` (none): the unit of the numbers; a column of thresholds is converted from it to log10 ng/L or µg/kg
    /// - `medium` (found): "air" or "water", for thresholds whose unit and rows do not say
    /// - `structures` ("corrected"): "published" keeps those of a public data set that are known to be wrong
    ///
    /// ```rhai,data
    /// let data = dataset("leffingwell");
    /// [data.train.len, data.test.len]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn dataset(call: NativeCallContext, source: Dynamic, options: Map) -> Outcome<Dataset> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let data = super::read(&source, &mut options, &context)?;
        options.finish().map(|()| data)
    }

    /// The same molecules with a new `.train` and `.test`. Each side has its share of every label or
    /// grade, and molecules of similarity 0.8 or more, or of one `group`, stay on one side.
    ///
    /// - `test` (0.2): the share that is held out
    /// - `by` ("similarity"): "scaffold" also keeps molecules with the same rings and linkers on one side
    /// - `seed` (0): the seed of the split
    ///
    /// ```rhai,data
    /// dataset("strength").split(#{ test: 0.1 }).test.len
    /// ```
    #[rhai_fn(return_raw)]
    pub fn split(call: NativeCallContext, data: Dataset, options: Map) -> Outcome<Dataset> {
        let context = Runtime::of(&call);
        let SplitOptions { test, by, seed } = Options::only(options, &context)?;
        data.split(test, by, seed, &context.job).or_throw()
    }

    /// The molecules of a data set that are unlike all of some others, such as a model's training set.
    ///
    /// - `similarity` (0.8): the Tanimoto similarity, on Morgan bits of radius 3, from which two are alike
    ///
    /// ```rhai,data
    /// dataset("keller").unlike(dataset("strength")).len
    /// ```
    #[rhai_fn(return_raw)]
    pub fn unlike(
        call: NativeCallContext,
        data: Dataset,
        others: Dynamic,
        options: Map,
    ) -> Outcome<Dataset> {
        let context = Runtime::of(&call);
        let Likeness { similarity } = Options::only(options, &context)?;
        let others = arguments::one_or_more(&others, &context.job)?;
        data.unlike(&others, similarity, &context.job).or_throw()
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
