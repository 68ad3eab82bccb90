//! What a model says of one molecule.

use std::sync::Arc;

use itertools::Itertools;

use super::{Familiarity, Model, ModelError, Output, find_output};
use crate::chem::Molecule;
use crate::host::Job;
use crate::table::{Cell, Table};

/// A model's scores for one molecule, and how far to trust them.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The model's name.
    pub model: Arc<str>,
    /// The model's outputs.
    pub outputs: Arc<[Output]>,
    /// The molecule.
    pub molecule: Molecule,
    /// A score for each output.
    pub scores: Vec<f64>,
    /// How the molecule relates to the training set, if the model has one.
    pub familiarity: Option<Familiarity>,
}

/// A prediction for each molecule.
pub fn predict(
    model: &dyn Model,
    molecules: &[Molecule],
    job: &Job,
) -> Result<Vec<Prediction>, ModelError> {
    let scores = model.score(molecules, job)?;
    let domain = model.domain();
    let stage = job.stage("Comparing with the training set", molecules.len());
    let familiarities = stage.map(molecules, |molecule| {
        domain.map(|domain| domain.assess(molecule))
    })?;
    let (name, outputs): (Arc<str>, Arc<[Output]>) = (model.name().into(), model.outputs().into());
    let predictions = itertools::izip!(molecules, scores.rows(), familiarities);
    Ok(predictions
        .map(|(molecule, scores, familiarity)| Prediction {
            model: name.clone(),
            outputs: outputs.clone(),
            molecule: molecule.clone(),
            scores: scores.to_vec(),
            familiarity,
        })
        .collect())
}

impl Prediction {
    /// The prediction of `model` for one molecule.
    pub fn of(model: &dyn Model, molecule: &Molecule, job: &Job) -> Result<Self, ModelError> {
        Ok(predict(model, std::slice::from_ref(molecule), &job.quiet())?.remove(0))
    }

    /// The index of an output.
    pub fn find(&self, label: Option<&str>) -> Result<usize, ModelError> {
        find_output(&self.model, &self.outputs, label)
    }

    /// Each output with its score, the highest first.
    pub fn ranked(&self) -> impl Iterator<Item = (&Output, f64)> {
        let scored = self.outputs.iter().zip(self.scores.iter().copied());
        scored.sorted_by(|a, b| b.1.total_cmp(&a.1))
    }

    /// The outputs whose threshold the molecule reaches, the highest score first.
    pub fn notes(&self) -> impl Iterator<Item = (&Output, f64)> {
        self.ranked()
            .filter(|(output, score)| output.accepts(*score))
    }

    /// A sentence for the user, if the molecule is unlike what the model learned from.
    pub fn warning(&self) -> Option<String> {
        let objection = self.familiarity.as_ref()?.objection.as_ref()?;
        Some(format!(
            "This molecule is outside what the model knows: {objection}."
        ))
    }

    /// A row for each output, the highest score first.
    pub fn table(&self) -> Table {
        let row = |(output, score): (&Output, f64)| -> [Cell; 5] {
            [
                output.label.as_str().into(),
                score.into(),
                output.threshold.into(),
                output.accepts(score).into(),
                output.skill.map(|skill| skill.auroc).into(),
            ]
        };
        Table::new(
            ["label", "score", "threshold", "present", "auroc"],
            self.ranked().map(row),
        )
    }
}
