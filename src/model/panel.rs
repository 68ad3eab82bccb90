//! Several models as one.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;

use super::scoring::{Estimates, Scoring};
use super::{Domain, Model, ModelError, Output, Trained};
use crate::chem::Molecule;
use crate::host::Job;
use crate::table::Table;

/// Models side by side, with the outputs of them all.
#[derive(Clone, Debug)]
pub struct Panel {
    name: String,
    outputs: Vec<Output>,
    models: Vec<Arc<Trained>>,
}

impl Panel {
    /// Fails unless there is a model, and no two have a label in common.
    pub fn new(models: Vec<Arc<Trained>>) -> Result<Self, ModelError> {
        let outputs = models
            .iter()
            .flat_map(|model| model.outputs())
            .cloned()
            .collect_vec();
        if let Some(label) = outputs
            .iter()
            .map(|output| &output.label)
            .duplicates()
            .next()
        {
            return Err(ModelError::Data(format!(
                "two of the models have the label \"{label}\""
            )));
        } else if outputs.is_empty() {
            return Err(ModelError::Data("the array holds no model".to_owned()));
        }
        Ok(Self {
            name: models.iter().map(|model| model.name()).join(" + "),
            outputs,
            models,
        })
    }

    fn members(&self) -> Vec<&Trained> {
        self.models.iter().map(Arc::as_ref).collect()
    }

    /// The models.
    pub fn models(&self) -> &[Arc<Trained>] {
        &self.models
    }
}

impl Model for Panel {
    fn name(&self) -> &str {
        &self.name
    }

    fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    fn score(&self, molecules: &[Molecule], job: &Job) -> Result<Array2<f64>, ModelError> {
        self.score_rows(molecules, None, job)
    }

    fn score_rows(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        Scoring {
            models: &self.members(),
            molecules,
            rows,
            job,
        }
        .scores()
    }

    fn estimate(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Estimates, ModelError> {
        Scoring {
            models: &self.members(),
            molecules,
            rows,
            job,
        }
        .estimates()
    }

    fn reads_columns(&self) -> bool {
        self.models.iter().any(|model| model.reads_columns())
    }

    fn domains(&self) -> Vec<(&str, &Domain)> {
        self.models
            .iter()
            .flat_map(|model| model.domains())
            .collect()
    }
}
