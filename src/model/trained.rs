//! A model that was trained here: an ensemble of graph nets.

use std::sync::OnceLock;

use ndarray::{Array2, Axis};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::{CrossValidation, Domain, Model, ModelError, Output, Recipe, Scale, encoder};
use crate::chem::Molecule;
use crate::host::{Cancelled, Job};
use crate::learn::net::{GraphInput, GraphNet};

/// Molecules in one matrix product: enough for its full speed, few enough to stay in the cache.
const BATCH: usize = 64;

/// Where a model came from.
#[derive(Clone, Debug)]
pub(super) struct Provenance {
    pub data: String,
    pub recipe: Recipe,
    pub validation: CrossValidation,
}

/// An ensemble of graph nets, with its thresholds, its domain and its held-out scores.
#[derive(Clone, Debug)]
pub struct Trained {
    name: String,
    outputs: Vec<Output>,
    pub(super) nets: Vec<GraphNet>,
    pub(super) domain: Domain,
    provenance: Provenance,
    checksum: OnceLock<String>,
}

impl Trained {
    pub(super) fn new(
        name: &str,
        labels: Vec<String>,
        thresholds: Vec<f64>,
        nets: Vec<GraphNet>,
        domain: Domain,
        provenance: Provenance,
    ) -> Self {
        let outputs = itertools::izip!(labels, thresholds, &provenance.validation.scores.labels)
            .map(|(label, threshold, held_out)| Output {
                label,
                threshold,
                scale: Scale::Probability,
                skill: held_out.scores,
            })
            .collect();
        Self {
            name: name.to_owned(),
            outputs,
            nets,
            domain,
            provenance,
            checksum: OnceLock::new(),
        }
    }

    /// The name of the data that it learned from.
    pub fn data(&self) -> &str {
        &self.provenance.data
    }

    /// How it was trained.
    pub fn recipe(&self) -> &Recipe {
        &self.provenance.recipe
    }

    /// How that recipe did out of fold.
    pub fn validation(&self) -> &CrossValidation {
        &self.provenance.validation
    }
}

impl Model for Trained {
    fn name(&self) -> &str {
        &self.name
    }

    fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    fn score(&self, molecules: &[Molecule], job: &Job) -> Result<Array2<f64>, ModelError> {
        Ok(probabilities(&self.nets, molecules, encoder::encode, job)?)
    }

    fn checksum(&self) -> Option<String> {
        Some(
            self.checksum
                .get_or_init(|| hex::encode(Sha256::digest(self.to_bytes())))
                .clone(),
        )
    }

    fn domain(&self) -> Option<&Domain> {
        Some(&self.domain)
    }
}

/// The ensemble's probabilities for `items`, in batches on every core.
pub(super) fn probabilities<T: Sync>(
    nets: &[GraphNet],
    items: &[T],
    encode: impl Fn(&T) -> GraphInput + Sync,
    job: &Job,
) -> Result<Array2<f64>, Cancelled> {
    // The nets are single precision, so further digits would be noise in every printed result.
    let rounded = |probability: f32| (f64::from(probability) * 1e7).round() / 1e7;
    let stage = job.stage("Predicting", items.len());
    let mut scores = Array2::zeros((items.len(), nets[0].shape().outputs));
    let batches: Vec<_> = scores
        .axis_chunks_iter_mut(Axis(0), BATCH)
        .zip(items.chunks(BATCH))
        .collect();
    batches
        .into_par_iter()
        .try_for_each(|(mut scores, items)| {
            let graphs: Vec<GraphInput> = items.iter().map(&encode).collect();
            scores.zip_mut_with(&GraphNet::predict(nets, &graphs), |score, &p| {
                *score = rounded(p)
            });
            stage.advance(items.len())
        })?;
    Ok(scores)
}
