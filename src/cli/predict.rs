//! `sillage predict`.

use std::io::{IsTerminal, Write};
use std::path::Path;

use itertools::Itertools;
use sillage_core::Context;
use sillage_core::data::{FileOptions, MoleculeColumns};
use sillage_core::host::files;
use sillage_core::model::screen::{self, Scored, Screen};
use sillage_core::model::{Model, Panel, Prediction};
use sillage_core::table::{Row, Sheet};
use sillage_core::verbs::Smell;
use sillage_report::{Block, Format, View, screening, write};

use sillage_report::views;

use super::arguments::Predict;
use super::stdout::Stdout;
use super::{Failure, error_line};
use crate::script::Console;

/// Predicts, and gives the exit status: 1 if a molecule on the command line, or every row of a
/// file, could not be read.
pub fn run(request: Predict, format: Option<Format>, context: &Context) -> Result<u8, Failure> {
    let job = &context.job;
    if let Some((name, output)) = request.model.as_ref().zip(request.output.as_ref()) {
        files::refuse_to_overwrite(name.as_ref(), output)?;
    }
    let model = &match &request.model {
        Some(name) => Panel::new(vec![context.model(name)?])?,
        None => context.usual_models()?,
    };
    let model = match &request.dilution {
        Some(dilution) => &context.diluted(model, dilution)?,
        None => model,
    };
    let output = request.output.as_deref();
    let format = output.map_or(Ok(format.unwrap_or_default()), |output| {
        screening::format_of(output, format)
    })?;
    if format == Format::Xlsx && output.is_none() {
        return Err("a workbook goes into a file: give --output".into());
    }
    let Some(input) = request.input else {
        return typed(model, &request.molecules, output, format, context);
    };
    let wanted = Screen {
        input,
        file: FileOptions {
            sheet: request.sheet,
            decimal: request.decimal,
        },
        column: request.column,
        filters: request.filter,
        top: request.top,
        by: request.by,
        shard: request.shard,
    };
    let tally = if let Some(output) = output {
        // Ctrl-C then ends the work in order, which takes the unfinished file away. A pipe that is
        // waited for could not be ended so.
        if wanted.input.is_file() {
            let job = job.clone();
            ctrlc::set_handler(move || job.cancel())?;
        }
        screening::into_file(output, format, model, &wanted, job)?
    } else {
        files::refuse_to_overwrite(&wanted.input, "/dev/stdout".as_ref())?;
        screening::into_stream(
            &mut Stdout::of(format),
            format,
            Stdout.layout(),
            model,
            &wanted,
            job,
        )?
    };
    if tally.failed > 0 || output.is_some() || std::io::stderr().is_terminal() {
        writeln!(std::io::stderr(), "{}", views::screen::count(tally))?;
    }
    Ok((tally.is_all_bad() && wanted.shard.is_none()).into())
}

/// The molecules of the command line.
fn typed(
    model: &dyn Model,
    molecules: &[String],
    output: Option<&Path>,
    format: Format,
    context: &Context,
) -> Result<u8, Failure> {
    let job = &context.job;
    let rows = (1..).zip(molecules).map(|(line, text)| Row {
        line,
        cells: vec![text.as_str().into()],
        fault: None,
    });
    let columns = vec!["input".to_owned()];
    let scored = screen::score(
        model,
        Sheet {
            file: String::new(),
            columns: columns.clone(),
            rows: rows.collect(),
        },
        &MoleculeColumns::at(0),
        job,
    )?;
    let faults = scored
        .iter()
        .filter_map(|it| it.result.as_ref().err())
        .collect_vec();
    let is_all_bad = faults.len() == scored.len();
    faults
        .iter()
        .try_for_each(|cause| write!(std::io::stderr(), "{}", error_line(cause)))?;
    let table = views::screen::table(&columns, model.outputs(), &[], &scored, format);
    match (output, format) {
        (Some(output), _) if is_all_bad && files::exists(output) => {
            return Err(screening::kept(output));
        }
        (Some(output), _) => write::save(&table, output, format, job)?,
        (None, Format::Table) if is_all_bad => {}
        (None, Format::Table) => Stdout.blocks(
            &scored
                .iter()
                .flat_map(|it| blocks(it, context))
                .collect_vec(),
        ),
        (None, _) => Stdout.table(&table, format)?,
    }
    Ok((!faults.is_empty()).into())
}

/// A prediction for reading, and how its molecule was understood.
fn blocks(scored: &Scored, context: &Context) -> Vec<Block> {
    let smell = |prediction: &Prediction| {
        Smell::new(prediction.clone(), context).read_as(scored.read_as.clone())
    };
    scored
        .result
        .iter()
        .flat_map(|prediction| smell(prediction).blocks())
        .collect()
}
