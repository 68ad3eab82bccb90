//! Several models as one.

use std::sync::Arc;

use itertools::Itertools;

use super::scoring::TrainedModels;
use super::{Model, ModelError, Output, Trained};
use crate::data::Level;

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
            return Err(ModelError::SharedLabel(label.clone()));
        } else if outputs.is_empty() {
            return Err(ModelError::NoModels);
        }
        Ok(Self {
            name: models.iter().map(|model| model.name()).join(" + "),
            outputs,
            models,
        })
    }

    /// The same with each model that knows one of the conditions at its level. One must know each.
    pub fn at(&self, levels: &[(&str, Level)]) -> Result<Self, ModelError> {
        let mut models = self.models.clone();
        for level in levels {
            let mut knowing = models
                .iter()
                .positions(|model| model.knows(level.0))
                .collect_vec();
            if knowing.is_empty() {
                // It says what is wrong.
                knowing.push(0);
            }
            for place in knowing {
                models[place] = models[place].at(std::slice::from_ref(level))?.into();
            }
        }
        Self::new(models)
    }

    /// The models.
    pub fn models(&self) -> &[Arc<Trained>] {
        &self.models
    }
}

impl TrainedModels for Panel {
    fn title(&self) -> (&str, &[Output]) {
        (&self.name, &self.outputs)
    }

    fn members(&self) -> Vec<&Trained> {
        self.models.iter().map(Arc::as_ref).collect()
    }
}
