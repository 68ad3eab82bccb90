//! Explanations of whole scents.

use itertools::Itertools;
use rhai::Map;
use rhai::plugin::*;
use sillage_core::Context;
use sillage_core::data::Dataset;
use sillage_core::explain::{Contrast, Population, Rule, SCENT_SAMPLES, Scent, ScentOptions};
use sillage_core::model::Model;
use sillage_core::verbs::ScentRequest;
use sillage_report::text::Subject;

use super::arguments;
use super::explain::surrogate_options;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, Document, ToScript};
use crate::script::{OrThrow, Outcome, fail};

fn population(given: &Dynamic, context: &Context) -> Outcome<Population> {
    if let Some(data) = given.read_lock::<Dataset>() {
        return Ok(Population::Labelled(data.clone()));
    }
    match arguments::molecules(given, &context.job)? {
        Some(molecules) => Ok(Population::Unlabelled(molecules)),
        None if given.is_string() => context
            .dataset(&given.to_string(), &Default::default())
            .map(Population::Labelled)
            .or_throw(),
        None => fail(format!(
            "data is a data set, its name, a Table or an array of molecules, not {}",
            kind(given)
        )),
    }
}

/// The scent that `explain_scent` or `why_scent` gave.
pub fn explained(value: &Dynamic) -> Option<Scent> {
    match value.read_lock::<Document>().map(|it| it.subject.clone()) {
        Some(Some(Subject::Scent(scent))) => Some(*scent),
        _ => value.read_lock::<Scent>().map(|scent| scent.clone()),
    }
}

/// The options of `explain_scent`.
pub struct ScentArguments {
    data: Option<Population>,
    options: ScentOptions,
}

impl ScentArguments {
    /// Reads all of the remaining `options`.
    pub fn read(mut options: Options, context: &Context) -> Outcome<Self> {
        let data = options.take_value("data");
        options.default_to("samples", SCENT_SAMPLES.to_script()?);
        let wanted = ScentOptions {
            surrogate: surrogate_options(&mut options)?,
            sampling: options.take()?,
        };
        options.finish()?;
        Ok(Self {
            data: data.map(|given| population(&given, context)).transpose()?,
            options: wanted,
        })
    }

    pub fn request<'a>(&'a self, model: Option<&'a dyn Model>) -> ScentRequest<'a> {
        ScentRequest {
            model,
            data: self.data.as_ref(),
            options: Some(self.options.clone()),
        }
    }
}

#[export_module]
pub mod functions {
    /// What makes molecules smell of a scent: its structural families, and the findings of one surrogate over
    /// the neighbors of the molecules that have it.
    /// For the bundled model and no options the answer is bundled too. It takes the options of
    /// `neighbors` except `library`, and:
    ///
    /// - `data` (the public data set that the model learned from): a data set, or molecules without
    ///   labels, among which the model picks those that have the scent
    /// - `samples` (200): the number of mutants of each molecule
    /// - `features` ("groups"): the vocabulary; or "maccs" or "ecfp"
    /// - `method` ("stoned"): "paper" is the published sampling, features and fit
    ///
    /// ```rhai
    /// model("scent").explain_scent("musk").families.select(["name", "precision", "coverage"])
    /// ```
    #[rhai_fn(return_raw)]
    pub fn explain_scent(
        call: NativeCallContext,
        model: AnyModel,
        label: Dynamic,
        options: Map,
    ) -> Outcome<Scent> {
        let (context, label) = (Runtime::of(&call), arguments::label(&label)?);
        let wanted = ScentArguments::read(Options::new(options, &context), &context)?;
        model.with(&call, |model| {
            context
                .why_scent(label.as_deref(), wanted.request(Some(model)))
                .or_throw()
        })
    }

    /// An array with the explanation of every scent. Each molecule is sampled and scored once. It
    /// takes the options of `explain_scent`, and:
    ///
    /// - `labels` (all but "odorless"): the scents to explain
    ///
    /// ```rhai
    /// model("scent").explain_scents().filter(|scent| scent.trusted).map(|scent| scent.label)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn explain_scents(
        call: NativeCallContext,
        model: AnyModel,
        options: Map,
    ) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let labels = options
            .take_value("labels")
            .map(arguments::labels)
            .transpose()?;
        let labels = labels
            .as_ref()
            .map(|labels| labels.iter().map(String::as_str).collect_vec());
        let wanted = ScentArguments::read(options, &context)?;
        model
            .with(&call, |model| {
                context
                    .why_scents(labels.as_deref(), wanted.request(Some(model)))
                    .or_throw()
            })
            .to_script()
    }

    /// The name of the family of an explained scent that holds a molecule, or `()` if none does. Of several,
    /// it is the one whose members most often have the scent.
    ///
    /// ```rhai
    /// model("scent").explain_scent("musk").family("Galaxolide")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn family(scent: Dynamic, molecule: Dynamic) -> Outcome<Dynamic> {
        let Some(scent) = explained(&scent) else {
            return fail(format!(
                "families belong to what `explain_scent` or `why_scent` gave, not to {}",
                kind(&scent)
            ));
        };
        let family = scent.families.holding(&arguments::molecule(&molecule)?);
        family.map(|family| family.rule.name()).to_script()
    }

    /// Whether a molecule meets the `rule` of a family: conditions that are parted by semicolons.
    ///
    /// ```rhai
    /// let rule = model("scent").explain_scent("musk").families.rule[0];
    /// ["muscone".meets(rule), "hexanal".meets("an aldehyde; at most 8 carbons")]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn meets(molecule: Dynamic, rule: &str) -> Outcome<bool> {
        Ok(rule
            .parse::<Rule>()
            .or_throw()?
            .holds(&arguments::molecule(&molecule)?))
    }

    /// What separates two explained scents: the features that favor one in the surrogates, and that
    /// significantly more of its molecules have.
    ///
    /// ```rhai
    /// let nose = model("scent");
    /// compare(nose.explain_scent("peach"), nose.explain_scent("apple"))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn compare(first: Scent, second: Scent) -> Outcome<Contrast> {
        Contrast::of([first, second]).or_throw()
    }
}
