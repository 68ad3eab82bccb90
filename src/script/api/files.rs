//! Reading files, whole or in batches.

use std::path::PathBuf;

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{FnPtr, Map};
use serde::{Deserialize, Serialize};
use sillage_base::{Job, Unit};
use sillage_core::data;
use sillage_core::host::files;
use sillage_core::model::screen::{Screen, Tally};
use sillage_core::model::{ModelError, ScreenError};
use sillage_core::table::Sheet;
use sillage_learn::OutOfRange;
use sillage_report::views::screen;
use sillage_report::write::Writer;
use sillage_report::{Format, screening};

use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::values::{AnyModel, AnyTable, ToScript};
use crate::script::{OrThrow, Outcome, export, fail};

/// The most rows that a screen gives as a Table.
const MAX_KEPT: usize = 200_000;

#[derive(Default, Serialize, Deserialize)]
struct Choosing {
    column: Option<String>,
    filter: Vec<String>,
    top: Option<usize>,
    by: Option<String>,
    shard: Option<String>,
    output: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Batching {
    rows: usize,
    output: Option<PathBuf>,
}

impl Default for Batching {
    fn default() -> Self {
        Self {
            rows: 4_096,
            output: None,
        }
    }
}

/// Tells of the first number in each column that has two meanings, and so stays text.
fn warn_of_doubts(sheet: &Sheet, job: &Job) {
    for doubt in sheet.doubts() {
        job.warn(&format!("{}: {doubt}", sheet.file));
    }
}

#[export_module]
pub mod functions {
    /// A Table from a file: CSV, TSV, xlsx, SMILES, SDF, MOL or JSON Lines, gzipped or not; "-" is standard
    /// input. A column that is mostly numbers gives numbers, with () for a gap such as `n/a`. A cell that
    /// is saved again is written as it was read.
    ///
    /// - `sheet` (the one with molecules): the sheet of a workbook
    /// - `decimal` (found): "." or ",", for numbers such as 1.200 that have two meanings
    ///
    /// ```rhai
    /// odorants().head(2).save("two.xlsx");
    /// read_table("two.xlsx").name
    /// ```
    #[rhai_fn(return_raw)]
    pub fn read_table(call: NativeCallContext, path: &str, options: Map) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let reader = data::open(path.as_ref(), &Options::only(options, &context)?);
        let sheet = reader
            .and_then(|reader| reader.whole(&context.job))
            .or_throw()?;
        warn_of_doubts(&sheet, &context.job);
        sheet.into_table().map(Into::into).or_throw()
    }

    /// Scores a file of any length, as `sillage predict --input` does. It gives a Table of the file's
    /// columns, the scores and any error; or with `output` a map of the counts `rows`, `failed` and `kept`.
    /// It takes the options of `read_table`, and:
    ///
    /// - `column` (found): the column of molecules
    /// - `filter` (none): bounds on scores, such as "rose>0.5", or an array of them
    /// - `top` (all): how many of the highest to keep
    /// - `by` (the first filter's): the label that `top` ranks by; without `top`, it ranks every row
    /// - `shard` (none): "2/8" takes the second eighth of the rows
    /// - `output` (none): a file to write the rows to, as they come
    ///
    /// ```rhai
    /// odorants().save("shelf.csv");
    /// model("scent").screen("shelf.csv", #{ filter: ["rose>0.3", "green<0.3"], top: 3 }).name
    /// ```
    #[rhai_fn(return_raw)]
    pub fn screen(
        call: NativeCallContext,
        model: AnyModel,
        path: &str,
        options: Map,
    ) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (
            file,
            Choosing {
                column,
                filter,
                top,
                by,
                shard,
                output,
            },
        ) = (options.take()?, options.take()?);
        options.finish()?;
        let filters = filter
            .iter()
            .map(|text| text.parse())
            .try_collect()
            .or_else(fail::<_>)?;
        let wanted = Screen {
            input: path.into(),
            file,
            column,
            filters,
            top,
            by,
            shard: shard.map(|text| text.parse()).transpose().or_else(fail)?,
        };
        model.with(&call, |model| {
            if let Some(output) = output {
                let format = screening::format_of(&output, None).or_else(fail)?;
                let Tally { rows, failed, kept } =
                    screening::into_file(&output, format, model, &wanted, &context.job)
                        .or_else(fail)?;
                let counts = [("rows", rows), ("failed", failed), ("kept", kept)];
                return Ok(Dynamic::from_map(
                    counts
                        .into_iter()
                        .map(|(name, count)| (name.into(), (count as rhai::INT).into()))
                        .collect(),
                ));
            }
            let screening = wanted.open(model, &context.job).or_throw()?;
            let (columns, mut all) = (screening.columns().to_vec(), Vec::new());
            let gather = |scored: &[_]| {
                all.extend_from_slice(scored);
                let advice = || ModelError::from(ScreenError::TooManyKept(MAX_KEPT));
                (all.len() <= MAX_KEPT).then_some(()).ok_or_else(advice)
            };
            screening.run(&context.job, gather).or_throw()?;
            screen::table(&columns, model.outputs(), &[], &all, Format::Json).to_script()
        })
    }

    /// Gives a closure the rows of a file of any length, a Table at a time, and returns their number. The
    /// cells have the types that `read_table` gives them. It takes the options of `read_table`, and:
    ///
    /// - `rows` (4096): the most rows in one Table
    /// - `output` (none): a file that gets the rows that the closure gives back
    ///
    /// ```rhai
    /// odorants().save("shelf.csv");
    /// stream("shelf.csv", |rows| rows.filter(|row| row.has("thiol")), #{ output: "thiols.sdf" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn stream(
        call: NativeCallContext,
        path: &str,
        work: FnPtr,
        options: Map,
    ) -> Outcome<rhai::INT> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (file, Batching { rows, output }) = (options.take()?, options.take()?);
        options.finish()?;
        OutOfRange::check_count("rows", rows, 1, 1_000_000).or_throw()?;
        let create = |output: &PathBuf| {
            files::refuse_to_overwrite(path.as_ref(), output).or_throw()?;
            Writer::create(
                output,
                screening::format_of(output, None).or_else(fail)?,
                true,
            )
            .or_throw()
        };
        let (mut writer, mut reader) = (
            output.as_ref().map(create).transpose()?,
            data::open(path.as_ref(), &file).or_throw()?,
        );
        let stage = context
            .job
            .stage_in("Streaming", reader.gauge.size.unwrap_or(0), Unit::Bytes);
        let (mut count, mut columns) = (0, None);
        while let Some(batch) =
            Some(reader.batch(rows).or_throw()?).filter(|batch| !batch.rows.is_empty())
        {
            if count == 0 {
                warn_of_doubts(&batch, &context.job);
            }
            count += batch.rows.len();
            let made: Dynamic =
                work.call_within_context(&call, (AnyTable::from(batch.into_table().or_throw()?),))?;
            if let Some(writer) = writer.as_mut().filter(|_| !made.is_unit()) {
                let made = export::table(&made)?;
                if !made.columns().is_empty() {
                    if *columns.get_or_insert_with(|| made.columns().to_vec()) != made.columns() {
                        return fail("the closure must give the same columns each time");
                    }
                    writer
                        .write(&made, &context.job.without_stages())
                        .or_throw()?;
                }
            }
            stage.advance(reader.gauge.progress()).or_throw()?;
        }
        writer.map(Writer::save).transpose().or_throw()?;
        Ok(count as rhai::INT)
    }
}
