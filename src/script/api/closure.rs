//! Running a script's closure as a model.

use std::sync::{Mutex, PoisonError};

use ndarray::Array2;
use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext};
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_core::model::{Model, ModelError, Output, Scale};
use sillage_core::table::Table;

use super::arguments;
use crate::script::types::kind;
use crate::script::values::{AnyModel, CLOSURE};
use crate::script::{Outcome, fail};

/// A closure during a call, which is the only time that it can be run.
struct Running<'a> {
    call: &'a NativeCallContext<'a>,
    function: &'a FnPtr,
    outputs: &'a [Output],
    /// Kept whole, so that it still points into the closure.
    failure: Mutex<Option<Box<EvalAltResult>>>,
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
            Ok(score)
                if self.outputs[0].scale == Scale::Probability && !(0.0..=1.0).contains(&score) =>
            {
                fail(format!(
                    "the model's closure gave {score} for {molecule}, which is no probability"
                ))
            }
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
    fn score_rows(
        &self,
        molecules: &[Molecule],
        _: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        let stage = job.stage("Predicting", molecules.len());
        let mut scores = Array2::zeros((molecules.len(), 1));
        for (score, molecule) in scores.iter_mut().zip(molecules) {
            *score = self.score_one(molecule).map_err(|failure| {
                let error = ModelError::Custom(failure.to_string().into());
                *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(failure);
                error
            })?;
            stage.advance(1)?;
        }
        Ok(scores)
    }
}

impl AnyModel {
    /// Does `work` with the model.
    pub fn with<T>(
        &self,
        call: &NativeCallContext,
        work: impl FnOnce(&dyn Model) -> Outcome<T>,
    ) -> Outcome<T> {
        match self {
            Self::Trained(model) => work(&**model),
            Self::Panel(panel) => work(&**panel),
            Self::Program(program) => work(&**program),
            Self::Closure(function, outputs) => {
                let running = Running {
                    call,
                    function,
                    outputs: &**outputs,
                    failure: Mutex::default(),
                };
                let outcome = work(&running);
                outcome
                    .map_err(|error| running.failure.into_inner().ok().flatten().unwrap_or(error))
            }
        }
    }
}

/// Does `work` with the model, if there is one.
pub fn with_any<T>(
    model: Option<AnyModel>,
    call: &NativeCallContext,
    work: impl FnOnce(Option<&dyn Model>) -> Outcome<T>,
) -> Outcome<T> {
    match model {
        Some(model) => model.with(call, |model| work(Some(model))),
        None => work(None),
    }
}
