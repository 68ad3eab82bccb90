//! Drawings, and the plots of results.

use itertools::Itertools;
use rhai::Map;
use rhai::plugin::*;
use serde::{Deserialize, Serialize};
use sillage_core::explain::{Attribution, Importance, Lime, Scent};
use sillage_core::formula::{BlendSmell, Drydown};
use sillage_core::model::Evaluation;

use sillage_core::verbs::{Potency, Smell};
use sillage_learn::OutOfRange;
use sillage_learn::tune::Study;
use sillage_report::picture::{Drawing, MAX_DRAWINGS, Picture};
use sillage_report::views::{self, illustrate};

use super::arguments;
use super::plot::labelled;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, AnyTable, Listing};
use crate::script::{OrThrow, Outcome, export, fail};

#[derive(Default, Serialize, Deserialize)]
struct Captions {
    caption: Vec<String>,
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
        Listing::Alikes(alikes) => Some(Ok(illustrate::alikes(alikes))),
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

fn plot_of(result: Dynamic) -> Outcome<Picture> {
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
                    "a {} has no plot; for rows there are scatter, bars, histogram and boxplot",
                    kind(&result)
                ))
            })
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
    /// - `title` (its own): the title
    /// - `x_label` (its own): the label of the axis that runs across
    /// - `y_label` (its own): the label of the axis that runs up
    ///
    /// ```rhai
    /// plot(smell("linalool"), #{ title: "Linalool", x_label: "probability" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn plot(call: NativeCallContext, result: Dynamic, options: Map) -> Outcome<Picture> {
        labelled(&call, options, |_| plot_of(result))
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
}
