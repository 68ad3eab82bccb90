//! Plots of the columns of a table.

use itertools::Itertools;
use rhai::Map;
use rhai::plugin::*;
use serde::{Deserialize, Serialize};
use sillage_core::table::{Cell, Table};
use sillage_learn::OutOfRange;
use sillage_report::picture::{Picture, Plot, Series};

use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::{OrThrow, Outcome, export, fail};

/// The most bars in a chart.
const MAX_BARS: usize = 500;
/// The most classes that one plot tells apart.
const MAX_CLASSES: usize = 20;
/// The length of an axis must be finite too.
const MAX_NUMBER: f64 = 1e300;

#[derive(Default, Serialize, Deserialize)]
struct Labels {
    title: Option<String>,
    x_label: Option<String>,
    y_label: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Diagonal {
    diagonal: bool,
}

/// The picture that `make` gives for its own options, with the title and the axis labels that the others give.
pub fn labelled(
    call: &NativeCallContext,
    options: Map,
    make: impl FnOnce(&mut Options) -> Outcome<Picture>,
) -> Outcome<Picture> {
    let mut options = Options::new(options, &Runtime::of(call));
    let Labels {
        title,
        x_label,
        y_label,
    } = options.take()?;
    let Picture {
        title: usual,
        content,
        axes: [x, y],
    } = make(&mut options)?;
    options.finish()?;
    Ok(Picture {
        title: title.unwrap_or(usual),
        content,
        axes: [x_label.unwrap_or(x), y_label.unwrap_or(y)],
    })
}

#[derive(Default, Serialize, Deserialize)]
struct Classes {
    by: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Bins {
    bins: usize,
}

impl Default for Bins {
    fn default() -> Self {
        Self { bins: 15 }
    }
}

/// The rows that have a number in each of `columns`, each with its text in the column `by`.
fn points<const N: usize>(
    table: &Table,
    columns: [&str; N],
    by: Option<&str>,
    call: &NativeCallContext,
) -> Outcome<Vec<(String, [f64; N])>> {
    let places: Vec<usize> = columns
        .into_iter()
        .chain(by)
        .map(|name| table.position(name))
        .try_collect()
        .or_throw()?;
    let point = |row: &Vec<Cell>| {
        let numbers = places[..N]
            .iter()
            .map(|&place| row[place].as_number().filter(|number| number.is_finite()));
        Some((
            places
                .get(N)
                .map(|&place| row[place].to_string())
                .unwrap_or_default(),
            numbers.flatten().collect_array()?,
        ))
    };
    let (points, all) = (
        table.rows().iter().filter_map(point).collect_vec(),
        table.rows().len(),
    );
    if points.is_empty() {
        return fail(format!(
            "no row has a number in {}",
            columns.join(" and in ")
        ));
    }
    if points
        .iter()
        .flat_map(|point: &(String, [f64; N])| point.1)
        .any(|number| number.abs() > MAX_NUMBER)
    {
        return fail(format!("a plot takes numbers up to {MAX_NUMBER:e}"));
    }
    if points.len() < all {
        Runtime::of(call).job.warn(&format!(
            "{} of {all} rows lack a number, and are not plotted",
            all - points.len()
        ));
    }
    Ok(points)
}

/// The same, by their class.
fn classes<const N: usize>(
    rows: &Dynamic,
    columns: [&str; N],
    by: Option<&str>,
    call: &NativeCallContext,
) -> Outcome<Vec<(String, Vec<[f64; N]>)>> {
    let table = export::table(rows)?;
    let table = by
        .map_or(Ok(table.clone()), |by| table.sorted(by, false))
        .or_throw()?;
    let points = points(&table, columns, by, call)?
        .into_iter()
        .chunk_by(|point| point.0.clone());
    let classes = points
        .into_iter()
        .map(|(class, points)| (class, points.map(|point| point.1).collect()))
        .collect_vec();
    OutOfRange::check_count("the number of classes", classes.len(), 1, MAX_CLASSES).or_throw()?;
    Ok(classes)
}

/// A class, and its numbers.
type Distribution = (String, Vec<f64>);

/// The plot that `make` gives for the numbers of a column in each class, under a title that starts with `what` it shows.
fn distributions(
    call: &NativeCallContext,
    table: &Dynamic,
    column: &str,
    options: Map,
    what: &str,
    make: fn(Vec<Distribution>) -> Plot,
) -> Outcome<Picture> {
    labelled(call, options, |options| {
        let Classes { by } = options.take()?;
        let classes = classes(table, [column], by.as_deref(), call)?
            .into_iter()
            .map(|(name, values)| (name, values.into_flattened()));
        let by = by.map(|by| format!(", by {by}")).unwrap_or_default();
        Ok(Picture::of_plot(
            format!("{what} of {column}{by}"),
            make(classes.collect()),
        ))
    })
}

#[export_module]
pub mod functions {
    /// A plot of one column against another. Rows that lack a number are left out.
    ///
    /// - `by` (none): the column that gives each row's class
    /// - `diagonal` (false): whether to draw the line on which the two are equal
    /// - `title` (its own): the title
    /// - `x_label` (its own): the label of the axis that runs across
    /// - `y_label` (its own): the label of the axis that runs up
    ///
    /// ```rhai
    /// let scores = model("scent").predict(odorants().head(60));
    /// scores.add_column("ester", |row| row.has("ester")).scatter("fruity", "green", #{ by: "ester" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn scatter(
        call: NativeCallContext,
        table: Dynamic,
        x: &str,
        y: &str,
        options: Map,
    ) -> Outcome<Picture> {
        labelled(&call, options, |options| {
            let (Classes { by }, Diagonal { diagonal }) = (options.take()?, options.take()?);
            let series = classes(&table, [x, y], by.as_deref(), &call)?.into_iter();
            let mut series = series
                .map(|(name, points)| Series::new(name, points.into_iter().map(Into::into)))
                .collect_vec();
            series.extend(diagonal.then(|| Series::diagonal(&series)));
            let title = by.map(|by| format!("By {by}")).unwrap_or_default();
            Ok(Picture::of_plot(
                title,
                Plot::Points {
                    series,
                    joined: false,
                },
            )
            .with_axes([x, y].map(str::to_owned)))
        })
    }

    /// A plot of how the numbers in a column are distributed.
    ///
    /// - `bins` (15): about the most ranges; their ends are round numbers
    /// - `title` (its own): the title
    /// - `x_label` (its own): the label of the axis that runs across
    /// - `y_label` (its own): the label of the axis that runs up
    ///
    /// ```rhai
    /// odorants().add_column("weight", |row| row.smiles.weight).histogram("weight")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn histogram(
        call: NativeCallContext,
        table: Dynamic,
        column: &str,
        options: Map,
    ) -> Outcome<Picture> {
        labelled(&call, options, |options| {
            let Bins { bins } = options.take()?;
            OutOfRange::check_count("bins", bins, 1, 200).or_throw()?;
            let values = classes(&table, [column], None, &call)?.remove(0).1;
            Ok(Picture::of_plot(
                format!("The number of rows by {column}"),
                Plot::histogram(values.as_flattened(), bins),
            ))
        })
    }

    /// A plot of the range, the quartiles and the median of a column.
    ///
    /// - `by` (none): the column that gives each row's class
    /// - `title` (its own): the title
    /// - `x_label` (its own): the label of the axis that runs across
    /// - `y_label` (its own): the label of the axis that runs up
    ///
    /// ```rhai
    /// let scores = model("strength").predict(odorants().head(80));
    /// scores.add_column("ring", |row| row.has("[R]")).boxplot("strength", #{ by: "ring" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn boxplot(
        call: NativeCallContext,
        table: Dynamic,
        column: &str,
        options: Map,
    ) -> Outcome<Picture> {
        distributions(
            &call,
            &table,
            column,
            options,
            "The range, quartiles and median",
            Plot::boxes,
        )
    }

    /// A plot of the density of a column, with its quartiles and its median. Each violin has the same area.
    ///
    /// - `by` (none): the column that gives each row's class
    /// - `title` (its own): the title
    /// - `x_label` (its own): the label of the axis that runs across
    /// - `y_label` (its own): the label of the axis that runs up
    ///
    /// ```rhai
    /// odorants().add_column("weight", |row| row.smiles.weight).violins("weight")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn violins(
        call: NativeCallContext,
        table: Dynamic,
        column: &str,
        options: Map,
    ) -> Outcome<Picture> {
        distributions(
            &call,
            &table,
            column,
            options,
            "The density and median",
            Plot::violins,
        )
    }

    /// A bar chart, with a bar for each row of a table. One column names the bars, and another has their lengths.
    ///
    /// - `title` (its own): the title
    /// - `x_label` (its own): the label of the axis that runs across
    /// - `y_label` (its own): the label of the axis that runs up
    ///
    /// ```rhai
    /// model("scent").predict(odorants()).sort_by("rose", #{ descending: true }).head(5).bars("smiles", "rose")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn bars(
        call: NativeCallContext,
        table: Dynamic,
        names: &str,
        values: &str,
        options: Map,
    ) -> Outcome<Picture> {
        labelled(&call, options, |_| {
            let rows = points(&export::table(&table)?, [values], Some(names), &call)?;
            OutOfRange::check_count("the number of bars", rows.len(), 1, MAX_BARS).or_throw()?;
            let bars = rows.into_iter().map(|(name, [value])| (name, value, None));
            Ok(
                Picture::of_plot("", Plot::bars(bars))
                    .with_axes([values.to_owned(), String::new()]),
            )
        })
    }
}
