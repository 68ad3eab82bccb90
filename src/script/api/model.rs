//! Models as values of the language.

use itertools::Itertools;
use ndarray::aview1;
use rhai::plugin::*;
use rhai::{Array, FnPtr, Map};
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_core::Context;
use sillage_core::data::Level;
use sillage_core::model::{self, OwnKind, OwnOptions, Panel, Program, bundled};
use sillage_core::verbs::Smell;

use super::arguments;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, ToScript, many};
use crate::script::{OrThrow, Outcome, export, fail};

#[derive(Serialize, Deserialize)]
struct Naming {
    label: String,
}

impl Default for Naming {
    fn default() -> Self {
        Self {
            label: "score".to_owned(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct CommandLine {
    command: Vec<String>,
    labels: Vec<String>,
}

fn own_options(options: &mut Options) -> Outcome<OwnOptions> {
    match options.take()? {
        OwnOptions {
            kind: Some(OwnKind::Number),
            threshold: Some(_),
            ..
        }
        | OwnOptions {
            unit: Some(_),
            threshold: Some(_),
            ..
        } => fail(
            "a model of the kind \"number\", or with a unit, has no threshold; one of the kind \"label\" has",
        ),
        own => Ok(own),
    }
}

/// The model that the option `model` gives, if it is there and is not ().
pub fn given(options: &mut Options) -> Outcome<Option<AnyModel>> {
    let given = options.take_value("model").filter(|given| !given.is_unit());
    given.as_ref().map(AnyModel::of).transpose()
}

pub fn level(value: &Dynamic) -> Outcome<Level> {
    Level::of(&export::cell(value)?)
        .map_or_else(|| fail("a condition needs a level, such as 0.001"), Ok)
}

/// The option `dilution`, if it is there and is not ().
pub fn dilution(options: &mut Options) -> Outcome<Option<Level>> {
    let given = options
        .take_value("dilution")
        .filter(|given| !given.is_unit());
    given.as_ref().map(level).transpose()
}

/// The trained models of a model that is asked for at some conditions.
pub fn conditioned(model: &AnyModel) -> Outcome<Panel> {
    model
        .panel()
        .map_or_else(|| fail("only a trained model has conditions"), Ok)
}

/// `model` at a dilution, if one is given.
pub fn diluted(model: AnyModel, dilution: Option<&Level>, context: &Context) -> Outcome<AnyModel> {
    match dilution {
        Some(dilution) => Ok(context
            .diluted(&conditioned(&model)?, dilution)
            .or_throw()?
            .into()),
        None => Ok(model),
    }
}

impl AnyModel {
    /// A model, or the one that a name, a path or an array of those stands for.
    pub fn of(value: &Dynamic) -> Outcome<Self> {
        if let Some(model) = value.read_lock::<Self>() {
            return Ok(model.clone());
        }
        match value.read_lock::<Array>() {
            Some(models) => functions::panel(models.clone()),
            None if value.is_string() => functions::open(&value.to_string()),
            None => fail(format!(
                "expected a model, or its name or path, not {}",
                kind(value)
            )),
        }
    }
}

#[export_module]
pub mod functions {
    /// A bundled model by its name ("scent", "strength", "volatility", "tenacity", "hours", "air_threshold",
    /// "water_threshold", "intensity" or "curve"), or a saved one by its path. "perfumery" is "scent" with only the 138 labels of GS-LF.
    ///
    /// ```rhai
    /// model("scent").predict("vanillin")["vanilla"]
    /// ```
    #[rhai_fn(name = "model", return_raw)]
    pub fn open(name: &str) -> Outcome<AnyModel> {
        bundled::open(name).map(AnyModel::Trained).or_throw()
    }

    #[rhai_fn(name = "model")]
    pub fn same(model: AnyModel) -> AnyModel {
        model
    }

    /// The bundled model that has a label: "scent" for a note, or else that of the number.
    ///
    /// ```rhai
    /// model_for("tenacity").name
    /// ```
    #[rhai_fn(return_raw)]
    pub fn model_for(call: NativeCallContext, labels: Dynamic) -> Outcome<AnyModel> {
        let labels = arguments::labels(labels)?;
        let labels = labels.iter().map(String::as_str).collect_vec();
        Ok(Runtime::of(&call).model_for(&labels).or_throw()?.into())
    }

    /// The bundled models that `smell` uses, side by side: scent, strength, volatility, tenacity, hours and the two thresholds.
    ///
    /// ```rhai
    /// model().predict(["limonene", "vanillin"]).select(["smiles", "tenacity"])
    /// ```
    #[rhai_fn(name = "model", return_raw)]
    pub fn usual(call: NativeCallContext) -> Outcome<AnyModel> {
        Ok(Runtime::of(&call).usual_models().or_throw()?.into())
    }

    /// An array of trained models, or of their names, is one model with the labels of them all.
    ///
    /// ```rhai
    /// model(["scent", "strength"]).predict(["indole", "citral"]).select(["floral", "strength"])
    /// ```
    #[rhai_fn(name = "model", return_raw)]
    pub fn panel(models: Array) -> Outcome<AnyModel> {
        let open = |model: &Dynamic| match model.read_lock::<AnyModel>().as_deref() {
            Some(AnyModel::Trained(model)) => Ok(model.clone()),
            None if model.is_string() => bundled::open(&model.to_string()).or_throw(),
            _ => fail("only trained models, or their names or paths, can be put side by side"),
        };
        Ok(AnyModel::Panel(
            Panel::new(models.iter().map(open).try_collect()?)
                .or_throw()?
                .into(),
        ))
    }

    /// A closure from a molecule to a number is a model too, and every explainer works on it.
    ///
    /// - `kind` ("label"): "label" is any score with a threshold, "probability" one from 0 to 1, and "number" an amount
    /// - `threshold` (0.5): the score from which a molecule has the label
    /// - `unit` (none): the unit, which makes the score an amount; one that starts with "log10 " is shown as the amount itself
    /// - `label` ("score"): the name of its output
    ///
    /// ```rhai
    /// let rule = model(|m| if m.has("[#16]") { 1.0 } else { 0.0 });
    /// rule.lime("methional", #{ samples: 2000 })
    /// ```
    #[rhai_fn(name = "model", return_raw)]
    pub fn from_closure(
        call: NativeCallContext,
        closure: FnPtr,
        options: Map,
    ) -> Outcome<AnyModel> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (Naming { label }, mut own) = (options.take()?, own_options(&mut options)?);
        options.finish()?;
        let kind = *own.kind.get_or_insert(if own.unit.is_some() {
            OwnKind::Number
        } else {
            OwnKind::Label
        });
        let model = |probed: &[f64]| {
            own.output(&label, aview1(probed))
                .map(|output| AnyModel::Closure(closure.clone(), [output].into()))
                .or_throw()
        };
        if kind == OwnKind::Label {
            return model(&[]);
        }
        let probed = model(&[])?.with(&call, |model| {
            model.score(&OwnOptions::probes(), &context.job).or_throw()
        })?;
        model(&probed.column(0).to_vec())
    }

    /// Any program is a model, and every explainer works on it. It gets one SMILES a line on its standard input, and writes
    /// CSV: a header of labels, and then a row of scores for each molecule. It runs once now, on some well-known odorants, and
    /// then once for each batch of molecules.
    ///
    /// - `command` (none): the program and its arguments, as an array; no shell reads them
    /// - `kind` (found): "probability" is a score from 0 to 1, "number" an amount, and "label" any score with a threshold
    /// - `labels` (found): its header; with this and a `kind` other than "number", the first run is not needed
    /// - `threshold` (0.5): the score from which a molecule has a label
    /// - `unit` (none): the unit, which makes the score an amount; one that starts with "log10 " is shown as the amount itself
    ///
    /// ```rhai
    /// let long = model(#{ command: ["awk", "BEGIN { print \"characters\" } { print length($0) }"], kind: "number" });
    /// long.counterfactuals("citral", #{ by: 3, direction: "up" })
    /// ```
    #[rhai_fn(name = "model", return_raw)]
    pub fn from_command(call: NativeCallContext, settings: Map) -> Outcome<AnyModel> {
        let context = Runtime::of(&call);
        let mut options = Options::new(settings, &context);
        let (CommandLine { command, labels }, own) = (options.take()?, own_options(&mut options)?);
        options.finish()?;
        Ok(AnyModel::Program(
            Program::open(command, labels, &own, &context.job)
                .or_throw()?
                .into(),
        ))
    }

    /// The model's own label for a word or one of its synonyms, or () if it has none.
    ///
    /// ```rhai
    /// model("scent").label("lily of the valley")
    /// ```
    #[rhai_fn(pure)]
    pub fn label(model: &mut AnyModel, word: &str) -> Dynamic {
        let found = model::find_output("", model.outputs(), Some(word));
        found.map_or(Dynamic::UNIT, |index| {
            model.outputs()[index].label.clone().into()
        })
    }

    /// Saves a model that was trained with `auxiliary` data as two files: itself, and beside it what it learned
    /// from that data. Models with the same auxiliary data and seed can share the second file, as the bundled ones do.
    ///
    /// ```rhai
    /// model("hours").save_apart("hours.safetensors", "estimator.safetensors");
    /// model("hours.safetensors").predict("coumarin").hours
    /// ```
    #[rhai_fn(return_raw)]
    pub fn save_apart(model: AnyModel, path: &str, estimator: &str) -> Outcome<()> {
        match model.trained() {
            Some(model) => model.save_apart(path.as_ref(), estimator).or_throw(),
            None => fail("only one trained model can be saved as a file"),
        }
    }

    /// The same model at other conditions, such as another dilution, if it learned from data that has them.
    /// Every explainer works on it.
    ///
    /// ```rhai
    /// let rows = [];
    /// for row in odorants().head(20) {
    ///     for dilution in [0.001, 0.1] { rows.push(#{ smiles: row.smiles, dilution: dilution, rating: 100 * dilution }) }
    /// }
    /// let mine = train(rows, #{ target: "rating", learner: "linear", encoder: "graph" });
    /// mine.at(#{ dilution: "1%" }).predict("citral")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn at(model: AnyModel, conditions: Map) -> Outcome<AnyModel> {
        let levels = conditions
            .iter()
            .map(|(name, value)| Ok((name.as_str(), level(value)?)));
        let levels = levels.collect::<Outcome<Vec<_>>>()?;
        Ok(conditioned(&model)?.at(&levels).or_throw()?.into())
    }

    /// A model's Prediction for a molecule. For an array, a data set or a Table with a `smiles`
    /// column, it gives a Table with a column for each label.
    ///
    /// ```rhai
    /// model("scent").predict(["hexanal", "nonanal"]).select(["smiles", "green", "fatty"])
    /// ```
    #[rhai_fn(return_raw)]
    pub fn predict(
        call: NativeCallContext,
        model: AnyModel,
        molecule: Dynamic,
    ) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        let job = &context.job;
        let rows = arguments::rows(&molecule);
        model.with(&call, |model| {
            let predict = |molecules: &[Molecule], job: &Job| {
                model::predict(model, molecules, rows.as_ref(), job).or_throw()
            };
            match arguments::molecules(&molecule, job)? {
                Some(molecules) => many(&predict(&molecules, job)?, model.outputs()).to_script(),
                None => predict(&[arguments::molecule(&molecule)?], &job.quiet())?
                    .pop()
                    .map(|prediction| Smell::new(prediction, &context))
                    .to_script(),
            }
        })
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn score_of(smell: &mut Smell, name: &str) -> Outcome<f64> {
        let prediction = &smell.prediction;
        Ok(prediction.scores[prediction.find(Some(name)).or_throw()?])
    }
}
