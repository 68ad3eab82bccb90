//! Gaussian process regression.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sillage_learn::gaussian::{Process, ProcessOptions};
use sillage_learn::net::GraphInput;

use super::{Algorithm, Fit, Fitted, Stored};
use crate::model::store::tensors::Writer;
use crate::model::train::task::Task;
use crate::model::{ModelError, TrainingError};

/// A Gaussian process for each number, with kernels for each kind of feature that it reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct GaussianProcess(pub ProcessOptions);

impl Algorithm for GaussianProcess {
    fn noun(&self) -> &'static str {
        "Gaussian process"
    }

    fn check(&self, task: Task) -> Result<(), ModelError> {
        if let Task::Labels(_) = task {
            return Err(TrainingError::WrongLearner {
                learner: "gaussian_process",
                predicts: "numbers and grades",
                instead: "for labels use \"gnn\" or \"forest\"",
            }
            .into());
        }
        Ok(self.0.check()?)
    }

    fn fit(&self, fit: &Fit) -> Result<Arc<dyn Fitted>, ModelError> {
        let (process, _) = self
            .0
            .fit(fit.training, fit.blocks, &mut fit.rng(0), fit.stage)?;
        Ok(Arc::new(process))
    }

    fn load(&self, stored: &Stored) -> Option<Arc<dyn Fitted>> {
        let tensor = |name: &str| stored.tensors.matrix(&stored.named(name));
        Some(Arc::new(Process::from_tensors(
            stored.blocks,
            stored.outputs,
            tensor,
        )?))
    }

    fn search_space(&self) -> Value {
        json!({ "landmarks": [250, 500, 1000, 2000] })
    }

    fn standardizes(&self) -> bool {
        false
    }

    fn work(&self, tasks: usize) -> usize {
        tasks
    }
}

impl Fitted for Process {
    fn predict(&self, _: &[GraphInput], features: ArrayView2<f32>) -> Vec<Array2<f64>> {
        vec![self.predict(features)]
    }

    fn store(&self, name: &str, tensors: &mut Writer) {
        for (own, tensor) in self.tensors() {
            tensors.matrix(&format!("{name}.{own}"), tensor);
        }
    }
}
