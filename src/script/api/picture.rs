//! Drawings and plots.

use itertools::Itertools;
use rhai::Map;
use rhai::plugin::*;
use serde::{Deserialize, Serialize};
use sillage_core::explain::{Attribution, Importance, Lime, Scent};
use sillage_core::formula::{BlendSmell, Drydown};
use sillage_core::model::Evaluation;
use sillage_core::table::Cell;
use sillage_core::verbs::{Potency, Smell};
use sillage_learn::OutOfRange;
use sillage_learn::tune::Study;
use sillage_report::picture::{Drawing, MAX_DRAWINGS, Picture, Plot, Series};
use sillage_report::views::{self, illustrate};

use super::arguments;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, AnyTable, Listing};
use crate::script::{OrThrow, Outcome, export, fail};

/// The most classes that one plot tells apart.
const MAX_CLASSES: usize = 20;
/// The length of an axis must be finite too.
const MAX_NUMBER: f64 = 1e300;

#[derive(Default, Serialize, Deserialize)]
struct Captions {
    caption: Vec<String>,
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

/// The rows that have a number in each of `columns`, by their class.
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
    let points = table
        .rows()
        .iter()
        .filter_map(point)
        .chunk_by(|point| point.0.clone());
    let classes = points
        .into_iter()
        .map(|(class, points)| (class, points.map(|point| point.1).collect()))
        .collect_vec();
    if classes.is_empty() {
        return fail(format!(
            "no row has a number in {}",
            columns.join(" and in ")
        ));
    }
    let numbers = classes
        .iter()
        .flat_map(|class: &(String, Vec<[f64; N]>)| class.1.as_flattened());
    if numbers.clone().any(|number| number.abs() > MAX_NUMBER) {
        return fail(format!("a plot takes numbers up to {MAX_NUMBER:e}"));
    }
    let (plotted, all) = (numbers.count() / N, table.rows().len());
    if plotted < all {
        Runtime::of(call).job.warn(&format!(
            "{} of {all} rows lack a number, and are not plotted",
            all - plotted
        ));
    }
    OutOfRange::check_count("the number of classes", classes.len(), 1, MAX_CLASSES).or_throw()?;
    Ok(classes)
}

/// A class, and its numbers.
type Distribution = (String, Vec<f64>);

/// The end of a title, and the numbers of a column in each class.
fn distributions(
    call: &NativeCallContext,
    table: &Dynamic,
    column: &str,
    options: Map,
) -> Outcome<(String, Vec<Distribution>)> {
    let Classes { by } = Options::only(options, &Runtime::of(call))?;
    let classes = classes(table, [column], by.as_deref(), call)?
        .into_iter()
        .map(|(name, values)| (name, values.into_flattened()));
    Ok((
        by.map(|by| format!(", by {by}")).unwrap_or_default(),
        classes.collect(),
    ))
}

/// A Potency, an array of them, or the Table that `potency` gives.
fn potencies(value: &Dynamic) -> Option<Vec<Potency>> {
    let one = |value: &Dynamic| Some(value.read_lock::<Potency>()?.clone());
    let array = || {
        value
            .read_lock::<rhai::Array>()
            .filter(|all| !all.is_empty())?
            .iter()
            .map(one)
            .collect()
    };
    let listed = || match &*AnyTable::listing(value)? {
        Listing::Potencies(all) => Some(all.clone()),
        _ => None,
    };
    one(value)
        .map(|only| vec![only])
        .or_else(array)
        .or_else(listed)
}

fn of_result(value: &Dynamic) -> Option<Outcome<Picture>> {
    let advice = "these Shapley values belong to features: `plot` them, or ask `shap` for #{ players: \"fragments\" }";
    let lime = || Some(Ok(illustrate::painted(&*value.read_lock::<Lime>()?)));
    let shares = || {
        Some(
            illustrate::shares(&*value.read_lock::<Attribution>()?)
                .map_or_else(|| fail(advice), Ok),
        )
    };
    let listed = || match &*AnyTable::listing(value)? {
        Listing::Counterfactuals(found) => Some(Ok(illustrate::counterfactuals(found))),
        Listing::Design(design) => Some(Ok(illustrate::design(design))),
        _ => None,
    };
    let families = || {
        let scent = super::scent::explained(value)?;
        Some(match scent.families.list[..] {
            [] => fail(format!(
                "{} has no families to draw: `plot` shows its findings",
                scent.label
            )),
            _ => Ok(views::family::gallery(&scent)),
        })
    };
    lime().or_else(shares).or_else(listed).or_else(families)
}

#[export_module]
pub mod functions {
    /// A Picture of a molecule, or a grid of an array or a Table of them. A LIME fit or Shapley values
    /// are painted on the atoms, and counterfactuals and designs stand beside their molecule with the change marked.
    /// An explained scent shows its families. `save` writes a Picture as `.svg` or `.png`.
    ///
    /// - `caption` (the name): for a Table, the column or columns to write under each
    ///
    /// ```rhai
    /// draw(["vanillin", "eugenol"]).save("two.svg");
    /// draw(model("scent").shap("vanillin", "vanilla"))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn draw(call: NativeCallContext, molecule: Dynamic, options: Map) -> Outcome<Picture> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let Captions { caption } = options.take()?;
        options.finish()?;
        if !caption.is_empty() && arguments::rows(&molecule).is_none() {
            return fail("a caption names columns, so it needs a Table");
        }
        if let Some(picture) = of_result(&molecule).filter(|_| caption.is_empty()) {
            return picture;
        }
        let Some(molecules) = arguments::molecules(&molecule, &context.job)? else {
            return Ok(Picture::of_molecules(
                "",
                vec![illustrate::named(&arguments::molecule(&molecule)?)],
            ));
        };
        OutOfRange::check_count(
            "the number of molecules in a picture",
            molecules.len(),
            0,
            MAX_DRAWINGS,
        )
        .or_throw()?;
        if caption.is_empty() {
            return Ok(Picture::of_molecules(
                "",
                molecules.iter().map(illustrate::named).collect(),
            ));
        }
        let captions = export::table(&molecule)?
            .select(&caption.iter().map(String::as_str).collect_vec())
            .or_throw()?;
        let drawings = molecules
            .iter()
            .zip(captions.rows())
            .map(|(molecule, row)| {
                Drawing::new(molecule, row.iter().map(sillage_report::cell_text))
            });
        Ok(Picture::of_molecules("", drawings.collect()))
    }

    /// The plot of a result: the scent profile of a molecule or a formula; a Drydown; the curves of one Potency or several;
    /// the t-statistics of a LIME fit or a Scent; a
    /// waterfall of Shapley values; a summary of Importance; a comparison, a series or a Study; an
    /// Evaluation's confusion matrix; or the
    /// training curves of a Model whose nets were just trained.
    ///
    /// ```rhai
    /// plot(smell("linalool"))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn plot(result: Dynamic) -> Outcome<Picture> {
        fn of<T: Clone + Send + Sync + 'static, P>(
            result: &Dynamic,
            plot: impl Fn(&T) -> P,
        ) -> Option<P> {
            result.read_lock::<T>().map(|value| plot(&value))
        }
        if let Some(all) = potencies(&result) {
            OutOfRange::check_count(
                "the number of curves in a plot",
                all.len(),
                1,
                views::potency::MAX_CURVES,
            )
            .or_throw()?;
            return Ok(views::potency::plot(&all));
        }
        let or = |advice: &'static str| {
            move |picture: Option<Picture>| picture.map_or_else(|| fail(advice), Ok)
        };
        let confusion = of::<Evaluation, _>(&result, illustrate::confusion);
        let curves = of::<AnyModel, _>(&result, |model| illustrate::training(model.trained()?));
        (of::<Smell, _>(&result, |smell| illustrate::profile(&smell.prediction)))
            .or_else(|| of::<BlendSmell, _>(&result, views::formula::smell_plot))
        .or_else(|| of::<Drydown, _>(&result, views::formula::drydown_plot))
        .or_else(|| of::<Lime, _>(&result, illustrate::findings))
            .or_else(|| of::<Study, _>(&result, views::study::plot))
            .or_else(|| of::<Scent, _>(&result, illustrate::scent))
            .or_else(|| of::<Attribution, _>(&result, illustrate::waterfall))
            .or_else(|| of::<Importance, _>(&result, illustrate::importance))
            .or_else(|| match &*AnyTable::listing(&result)? { Listing::Comparison(comparison) => Some(views::design::plot(comparison)), _ => None })
            .map(Ok)
            .or(confusion.map(or(
                "this evaluation has no confusion matrix. For labels, plot what `cross_validate` or `evaluate` gives; for a number, `scatter` its predictions()",
            )))
            .or(curves.map(or(
                "only nets have training curves, and a model file does not keep them",
            )))
            .unwrap_or_else(|| {
                fail(format!(
                    "a {} has no plot; for rows there are scatter, histogram and boxplot",
                    kind(&result)
                ))
            })
    }

    /// The same Picture under another title.
    ///
    /// ```rhai
    /// plot(series("hexanal")).titled("Aldehydes").title
    /// ```
    pub fn titled(mut picture: Picture, title: &str) -> Picture {
        title.clone_into(&mut picture.title);
        picture
    }

    /// The ROC curve of an evaluation: of one label, of all the labels pooled, or of each cut between grades.
    ///
    /// ```rhai,data
    /// model("scent").evaluate(dataset("leffingwell").test).roc("floral")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn roc(evaluation: Evaluation, label: Dynamic) -> Outcome<Picture> {
        illustrate::roc(&evaluation, arguments::label(&label)?.as_deref()).or_throw()
    }

    /// A plot of one column against another. Rows that lack a number are left out.
    ///
    /// - `by` (none): the column that gives each row's class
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
        let Classes { by } = Options::only(options, &Runtime::of(&call))?;
        let series = classes(&table, [x, y], by.as_deref(), &call)?.into_iter();
        let series =
            series.map(|(name, points)| Series::new(name, points.into_iter().map(Into::into)));
        let title = by.map(|by| format!("By {by}")).unwrap_or_default();
        Ok(Picture::of_plot(
            title,
            Plot::Points {
                axes: [x, y].map(str::to_owned),
                series: series.collect(),
                joined: false,
            },
        ))
    }

    /// A plot of how the numbers in a column are distributed.
    ///
    /// - `bins` (15): about the most ranges; their ends are round numbers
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
        let Bins { bins } = Options::only(options, &Runtime::of(&call))?;
        OutOfRange::check_count("bins", bins, 1, 200).or_throw()?;
        let values = classes(&table, [column], None, &call)?.remove(0).1;
        Ok(Picture::of_plot(
            format!("The number of rows by {column}"),
            Plot::histogram(values.as_flattened(), bins),
        ))
    }

    /// A plot of the range, the quartiles and the median of a column.
    ///
    /// - `by` (none): the column that gives each row's class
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
        let (by, classes) = distributions(&call, &table, column, options)?;
        Ok(Picture::of_plot(
            format!("The range, quartiles and median of {column}{by}"),
            Plot::boxes(classes),
        ))
    }

    /// A plot of the density of a column, with its quartiles and its median. Each violin has the same area.
    ///
    /// - `by` (none): the column that gives each row's class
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
        let (by, classes) = distributions(&call, &table, column, options)?;
        Ok(Picture::of_plot(
            format!("The density and median of {column}{by}"),
            Plot::violins(classes),
        ))
    }
}
