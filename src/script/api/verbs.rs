//! The verbs to start with. Each reads its options, calls the library, and gives the result to the script.

use rhai::Map;
use rhai::plugin::*;
use serde::{Deserialize, Serialize};
use sillage_core::explain::{CounterfactualOptions, FeatureKind};
use sillage_core::model::predict;
use sillage_core::verbs::{Card, Smell, WhyOptions};
use sillage_report::text::{Narrated, Style};

use super::closure::with_any;
use super::explain::{Edits, neighborhood, refuse_foreign_options};
use super::scent::{ScentArguments, explained};
use super::{arguments, model};
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyTable, Document, Listing, ToScript};
use crate::script::{OrThrow, Outcome, fail};

#[derive(Default, Serialize, Deserialize)]
struct Vocabulary {
    features: FeatureKind,
}

#[export_module]
pub mod functions {
    /// What a molecule smells of, how strongly and how long, and how far to trust that. With the data sets
    /// it shows first what they record of it. It is a Prediction: see help("Prediction"). For an array or a
    /// Table of molecules it shows the leading notes of each, and is a Table with a column for each label.
    ///
    /// - `model` (those of `model()`): a model, or its name or path, such as "perfumery"
    /// - `dilution` (none): a fraction such as 0.001, or "0.1%", at which to predict the `intensity` too
    ///
    /// ```rhai
    /// smell("vanillin")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn smell(call: NativeCallContext, molecule: Dynamic, options: Map) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (given, dilution) = (model::given(&mut options)?, model::dilution(&mut options)?);
        options.finish()?;
        let model = given.map_or_else(|| context.usual_models().map(Into::into).or_throw(), Ok)?;
        let model = model::diluted(model, dilution.as_ref(), &context)?;
        if arguments::size(&molecule).is_some() || molecule.is_map() {
            let Some(molecules) =
                arguments::molecules(&molecule, &context.job)?.filter(|all| !all.is_empty())
            else {
                return model::functions::predict(call, model, molecule);
            };
            let rows = arguments::rows(&molecule);
            let predictions = model.with(&call, |model| {
                predict(model, &molecules, rows.as_ref(), &context.job).or_throw()
            })?;
            let smells = predictions
                .into_iter()
                .map(|prediction| Smell::new(prediction, &context));
            return AnyTable::from(Listing::Smells(smells.collect())).to_script();
        }
        let material = arguments::material(&molecule)?;
        let smell = model.with(&call, |model| {
            context.smell(&material.molecule, Some(model)).or_throw()
        })?;
        smell.read_as(material.read_as).to_script()
    }

    /// How little of a molecule can be smelled: its detection thresholds in air, in ng/L, and in water, in µg/kg,
    /// and its curve of intensity against concentration, which `plot` draws. A measured value comes first, with its
    /// source, and a predicted one has an 80% interval. See help("Potency"). For an array or a Table of molecules it is a
    /// Table, whose `plot` compares the curves.
    ///
    /// ```rhai
    /// plot(potency(["linalool", "vanillin"]));
    /// potency("linalool")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn potency(call: NativeCallContext, molecule: Dynamic) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        if let Some(molecules) = arguments::molecules(&molecule, &context.job)? {
            return AnyTable::from(Listing::Potencies(context.potency(&molecules).or_throw()?))
                .to_script();
        }
        let material = arguments::material(&molecule)?;
        let mut potency = context.potency(&[material.molecule]).or_throw()?.remove(0);
        potency.smell.read_as = material.read_as;
        potency.to_script()
    }

    /// A material's card: its names, CAS numbers, formula and weight; what the data sets record of it and of
    /// its mirror image; and then all that the bundled models predict. See help("Card").
    ///
    /// ```rhai
    /// about("l-carvone")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn about(call: NativeCallContext, molecule: Dynamic) -> Outcome<Card> {
        Runtime::of(&call)
            .about(arguments::material(&molecule)?)
            .or_throw()
    }

    /// Why a molecule has a note, or has not: its family, the groups that move its probability, the nearest
    /// molecules across the threshold, and a few sentences. Without a label, it explains the likeliest
    /// note. For a number, such as "strength", "intensity", "air_threshold" or
    /// "water_threshold", it adds Shapley values, and finds stronger and weaker molecules. The result
    /// has the fields `molecule`, `label`, `score`, `findings`, `counterfactuals`, `text`, `writer` and
    /// `note`; for a note also `probability`, `threshold`, `present`, `family` and `relatives`, and otherwise `grade` and `shap`.
    /// It takes the options of `neighbors` and `summarize`, and:
    ///
    /// - `model` (the bundled one that has the label): a model, or its name or path
    /// - `features` ("groups"): the vocabulary; or "maccs" or "ecfp"
    /// - `distinct` (2000, or all if `samples` is given): the most distinct mutants to examine
    /// - `scent` (the bundled one, for the bundled model): an explained scent, among whose families to place it
    /// - `count` (3): the most counterfactuals in each direction
    /// - `direction`, `by`: as for `counterfactuals`
    /// - `dilution` (0.001): the dilution at which "intensity" is explained
    ///
    /// ```rhai
    /// why("ethyl benzoate", "fruity")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn why(
        call: NativeCallContext,
        molecule: Dynamic,
        label: Dynamic,
        options: Map,
    ) -> Outcome<Document> {
        let context = Runtime::of(&call);
        let (molecule, label) = (arguments::molecule(&molecule)?, arguments::label(&label)?);
        let by_edits = options
            .get("method")
            .is_some_and(|method| method.to_string() == "edits");
        let mut options = Options::new(options, &context);
        let (given, Vocabulary { features }, Edits { edits }) = (
            model::given(&mut options)?,
            options.take()?,
            options.take()?,
        );
        let given = match model::dilution(&mut options)? {
            Some(dilution) => {
                let given = given.as_ref().map(model::conditioned).transpose()?;
                Some(
                    context
                        .explained_at(given, label.as_deref(), &dilution)
                        .or_throw()?
                        .into(),
                )
            }
            None => given,
        };
        let (counterfactuals, style): (CounterfactualOptions, Style) =
            (options.take()?, options.take()?);
        let scent = options.take_value("scent").map(|given| {
            let advice = || {
                fail(format!(
                    "scent is what `explain_scent` gave, not {}",
                    kind(&given)
                ))
            };
            explained(&given).map_or_else(advice, Ok)
        });
        let scent = scent.transpose()?;
        let edits = edits.or(options.has("method").then_some(by_edits));
        if !by_edits
            && !["samples", "space", "library"]
                .iter()
                .any(|name| options.has(name))
        {
            options.default_to("distinct", WhyOptions::DISTINCT.to_script()?);
        }
        let (neighbors, space) = neighborhood(&molecule, options, &context)?;
        refuse_foreign_options(&neighbors)?;
        let explanation = with_any(given, &call, |model| {
            let wanted = WhyOptions {
                label: label.as_deref(),
                model,
                features,
                counterfactuals,
                edits,
                neighbors: Some(neighbors),
                space: space.as_ref(),
                scent: scent.as_ref(),
            };
            context.why(&molecule, wanted).or_throw()
        })?;
        Document::of_explanation(
            &Narrated::new(explanation, &style, context.llm.as_ref(), &context.job).or_throw()?,
        )
    }

    /// What makes molecules smell of a scent, as families, findings and words; with another scent, what
    /// separates the two. The result has the fields `text`, `writer` and `note`, and those
    /// of a Scent or a Contrast. It takes the options of `explain_scent` and `summarize`, and:
    ///
    /// - `model` (the bundled one that has the scent): a model, or its name or path
    ///
    /// ```rhai
    /// why_scent("coconut")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn why_scent(
        call: NativeCallContext,
        scent: Dynamic,
        versus: Dynamic,
        options: Map,
    ) -> Outcome<Document> {
        let context = Runtime::of(&call);
        let (scent, versus) = (arguments::label(&scent)?, arguments::label(&versus)?);
        let mut options = Options::new(options, &context);
        let (given, style): (_, Style) = (model::given(&mut options)?, options.take()?);
        let (wanted, llm, job) = (
            ScentArguments::read(options, &context)?,
            context.llm.as_ref(),
            &context.job,
        );
        with_any(given, &call, |model| {
            match (scent.as_deref(), versus.as_deref()) {
                (Some(first), Some(second)) => {
                    let contrast = context
                        .contrast_scents([first, second], wanted.request(model))
                        .or_throw()?;
                    Document::of_contrast(&Narrated::new(contrast, &style, llm, job).or_throw()?)
                }
                (first, second) => {
                    let scent = context
                        .why_scent(first.or(second), wanted.request(model))
                        .or_throw()?;
                    Document::of_scent(&Narrated::new(scent, &style, llm, job).or_throw()?)
                }
            }
        })
    }
}
