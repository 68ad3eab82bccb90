//! Models as values of the language.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;
use rhai::plugin::*;
use rhai::{Array, FnPtr, Map};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::arguments;
use super::prediction::{by_label, many};
use crate::chem::Molecule;

use crate::host::Job;
use crate::model::{
    self, Evaluation, Model, ModelError, Output, Panel, Prediction, Trained, bundled,
};
use crate::script::context::Context;
use crate::script::options::Options;
use crate::script::value::{Field, ToScript, Value, field, kind};
use crate::script::{OrThrow, Outcome, fail};
use crate::text::english::list;
use crate::view::{Block, View, number};

const CLOSURE: &str = "closure";

/// A model as scripts hold it.
#[derive(Clone)]
pub enum AnyModel {
    Trained(Arc<Trained>),
    Panel(Arc<Panel>),
    Closure(FnPtr, Arc<[Output; 1]>),
}

#[derive(Serialize, Deserialize)]
struct ClosureOptions {
    label: String,
    threshold: f64,
}

impl Default for ClosureOptions {
    fn default() -> Self {
        Self {
            label: "score".to_owned(),
            threshold: 0.5,
        }
    }
}

/// A closure during a call, which is the only time that it can be run.
struct Running<'a> {
    call: &'a NativeCallContext<'a>,
    function: &'a FnPtr,
    outputs: &'a [Output],
    /// Kept whole, so that it still points into the closure.
    failure: RefCell<Option<Box<EvalAltResult>>>,
}

impl Running<'_> {
    fn score_one(&self, molecule: &Molecule) -> Outcome<f64> {
        let value: Dynamic = self
            .function
            .call_within_context(self.call, (molecule.clone(),))?;
        match value
            .as_bool()
            .map(f64::from)
            .or_else(|_| arguments::number(&value))
        {
            Ok(score) if score.is_finite() => Ok(score),
            Ok(score) => fail(format!(
                "the model's closure gave {score} for {molecule}; a score must be finite"
            )),
            Err(_) => fail(format!(
                "the model's closure gave {} for {molecule}, not a number",
                kind(&value)
            )),
        }
    }
}

impl Model for Running<'_> {
    fn name(&self) -> &str {
        CLOSURE
    }

    fn outputs(&self) -> &[Output] {
        self.outputs
    }

    /// On one thread: Rhai refuses to share the variables that a closure captures.
    fn score(&self, molecules: &[Molecule], job: &Job) -> Result<Array2<f64>, ModelError> {
        let stage = job.stage("Predicting", molecules.len());
        let mut scores = Array2::zeros((molecules.len(), 1));
        for (score, molecule) in scores.iter_mut().zip(molecules) {
            *score = self.score_one(molecule).map_err(|failure| {
                let error = ModelError::Custom(failure.to_string().into());
                self.failure.replace(Some(failure));
                error
            })?;
            stage.advance(1)?;
        }
        Ok(scores)
    }
}

/// The model that the user gives. Without one, it is the first bundled model that has all the notes
/// among `labels`, beside those that have the numbers among them.
pub fn chosen(given: Option<Dynamic>, labels: &[String], context: &Context) -> Outcome<AnyModel> {
    if let Some(given) = given.filter(|given| !given.is_unit()) {
        return AnyModel::of(&given);
    }
    let is_number =
        |label: &&String| bundled::USUAL[1..].contains(&label.trim().to_lowercase().as_str());
    let (numbers, notes): (Vec<&String>, Vec<&String>) = labels.iter().partition(is_number);
    // For an unknown note, the one that has the others gives the better suggestion.
    let known = notes
        .iter()
        .filter(|note| bundled::with_labels(&[note]).is_some())
        .collect_vec();
    let nose = bundled::with_labels(&known)
        .map_or_else(|| bundled::open(bundled::SCENT), Ok)
        .or_throw()?;
    if nose.name() != bundled::SCENT {
        let lacking = known.iter().filter(|note| {
            bundled::with_labels(&[note]).is_some_and(|first| first.name() != bundled::SCENT)
        });
        context.job.warn(&format!(
            "the scent model has no {}, so the {} model answers",
            list(lacking, "or"),
            nose.name()
        ));
    }
    let others = numbers
        .iter()
        .filter_map(|label| bundled::with_labels(&[label]))
        .unique_by(|model| model.name().to_owned());
    match [nose].into_iter().chain(others).collect_vec() {
        one if one.len() == 1 => Ok(AnyModel::Trained(one[0].clone())),
        several => Ok(AnyModel::Panel(Panel::new(several).or_throw()?.into())),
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

    /// The models that say what a molecule is like.
    pub fn usual() -> Outcome<Self> {
        functions::panel(bundled::USUAL.map(Dynamic::from).into())
    }

    /// Does `work` with the model.
    pub fn with<T>(
        &self,
        call: &NativeCallContext,
        work: impl FnOnce(&dyn Model) -> Outcome<T>,
    ) -> Outcome<T> {
        match self {
            Self::Trained(model) => work(&**model),
            Self::Panel(panel) => work(&**panel),
            Self::Closure(function, outputs) => {
                let running = Running {
                    call,
                    function,
                    outputs: &**outputs,
                    failure: RefCell::default(),
                };
                work(&running).map_err(|error| running.failure.take().unwrap_or(error))
            }
        }
    }

    pub fn trained(&self) -> Option<&Trained> {
        match self {
            Self::Trained(model) => Some(model),
            _ => None,
        }
    }

    fn outputs(&self) -> &[Output] {
        match self {
            Self::Trained(model) => model.outputs(),
            Self::Panel(panel) => panel.outputs(),
            Self::Closure(_, outputs) => &**outputs,
        }
    }
}

impl View for AnyModel {
    fn blocks(&self) -> Vec<Block> {
        match self {
            Self::Trained(model) => model.blocks(),
            Self::Panel(panel) => panel
                .models()
                .iter()
                .flat_map(|model| model.blocks())
                .collect(),
            Self::Closure(_, outputs) => vec![
                Block::Heading("Model from a closure".to_owned()),
                Block::fields([
                    ("label", outputs[0].label.clone()),
                    ("threshold", number(outputs[0].threshold)),
                ]),
            ],
        }
    }
}

impl Value for AnyModel {
    const NAME: &str = "Model";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("name", "its name", |model: &Self| {
                match model {
                    Self::Trained(model) => model.name(),
                    Self::Panel(panel) => panel.name(),
                    Self::Closure(..) => CLOSURE,
                }
                .to_owned()
            }),
            field("labels", "what it scores", |model: &Self| {
                model
                    .outputs()
                    .iter()
                    .map(|output| output.label.clone())
                    .collect_vec()
            }),
            field(
                "thresholds",
                "for each label, the score from which a molecule has it",
                |model: &Self| {
                    by_label(
                        model.outputs(),
                        model.outputs().iter().map(|output| output.threshold),
                    )
                },
            ),
            field(
                "levels",
                "the names of its grades from 0 up, if it predicts one",
                |model: &Self| {
                    model
                        .outputs()
                        .iter()
                        .flat_map(|output| output.levels.clone())
                        .collect_vec()
                },
            ),
            field(
                "data",
                "the name of the data that it learned from",
                |model: &Self| model.trained().map(|model| model.data().to_owned()),
            ),
            field("recipe", "the options that trained it", |model: &Self| {
                model
                    .trained()
                    .map(|model| match &model.recipe().parts[..] {
                        [only] => {
                            let mut options = json!(only);
                            options["seed"] = model.recipe().seed.into();
                            options["pretrain"] = model.recipe().pretrain.into();
                            if let Some(start) = &model.recipe().start {
                                options["start"] = start.as_str().into();
                            }
                            options
                        }
                        _ => json!(model.recipe()),
                    })
            }),
            field(
                "validation",
                "its out-of-fold scores, as an Evaluation",
                |model: &Self| model.trained().map(Evaluation::out_of_fold),
            ),
        ]
    }
}

#[export_module]
pub mod functions {
    /// A bundled model by its name ("scent", "perfumery", "strength", "volatility" or "tenacity"), or a
    /// saved one by its path.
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

    /// The bundled model that has a label: "scent" if it has it, or else "perfumery", or that of a number.
    ///
    /// ```rhai
    /// model_for("tenacity").name
    /// ```
    #[rhai_fn(return_raw)]
    pub fn model_for(call: NativeCallContext, labels: Dynamic) -> Outcome<AnyModel> {
        let labels = labels
            .try_cast_result::<Array>()
            .unwrap_or_else(|one| vec![one]);
        let labels: Vec<String> = labels
            .iter()
            .map(arguments::label)
            .flatten_ok()
            .try_collect()?;
        match chosen(None, &labels, &Context::of(&call))? {
            AnyModel::Panel(panel) if labels.len() == 1 => {
                Ok(AnyModel::Trained(panel.models()[1].clone()))
            }
            model => Ok(model),
        }
    }

    /// The bundled models that `smell` uses, side by side: scent, strength, volatility and tenacity.
    ///
    /// ```rhai
    /// model().predict(["limonene", "vanillin"]).select(["smiles", "tenacity"])
    /// ```
    #[rhai_fn(name = "model", return_raw)]
    pub fn usual() -> Outcome<AnyModel> {
        AnyModel::usual()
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
    /// - `threshold` (0.5): the score from which a molecule has the label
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
        let ClosureOptions { label, threshold } = Options::only(options, &Context::of(&call))?;
        Ok(AnyModel::Closure(
            closure,
            [Output::number(&label, threshold)].into(),
        ))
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
        let job = &Context::of(&call).job;
        let rows = arguments::rows(&molecule);
        model.with(&call, |model| {
            let predict = |molecules: &[Molecule], job: &Job| {
                model::predict(model, molecules, rows.as_ref(), job).or_throw()
            };
            match arguments::molecules(&molecule, job)? {
                Some(molecules) => many(&predict(&molecules, job)?, model.outputs()).to_script(),
                None => predict(&[arguments::molecule(&molecule)?], &job.quiet())?
                    .pop()
                    .to_script(),
            }
        })
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn score_of(prediction: &mut Prediction, name: &str) -> Outcome<f64> {
        Ok(prediction.scores[prediction.find(Some(name)).or_throw()?])
    }
}
