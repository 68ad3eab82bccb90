//! Teaching graph nets the descriptors of unlabelled molecules before they see a label, in the manner
//! of CheMeleon (Burns et al. 2025).

use ndarray::Array2;
use rayon::prelude::*;
use sillage_base::Job;
use sillage_base::random::stream;
use sillage_learn::net::{DenseOptions, Net};
use sillage_learn::scaler::Scaler;
use sillage_learn::{Loss, Observation, TrainingSet};

use crate::model::Encoding;
use crate::model::features::encoder::Encoder;
use crate::model::{ModelError, Recipe, TrainingError};

/// Descriptors have no noise, so nothing needs holding back.
fn schedule(head: &DenseOptions) -> DenseOptions {
    DenseOptions {
        dropout: 0.0,
        epochs: 8,
        batch: 128,
        learning_rate: 0.005,
        weight_decay: 0.01,
        ..head.clone()
    }
}

/// A pretrained net for each member of the one learner of `recipe`.
pub(crate) fn nets(recipe: &Recipe, job: &Job) -> Result<Vec<Net>, ModelError> {
    let molecules = &recipe.unlabelled;
    let encoder = Encoder {
        graph: true,
        encodings: vec![Encoding::Descriptors],
        ..Encoder::default()
    };
    let (part, only_graph) = (
        &recipe.parts[0],
        Encoder {
            graph: true,
            ..Encoder::default()
        },
    );
    let (Some((head, shape)), true) = (
        part.learner.net(0, encoder.len()),
        recipe.parts.len() == 1 && part.encoder() == only_graph,
    ) else {
        return Err(TrainingError::PretrainingNeedsGraphNet.into());
    };
    let none = Array2::zeros((molecules.len(), 0));
    let inputs = encoder.encode(
        molecules,
        none.view(),
        &job.stage("Encoding", molecules.len()),
    )?;
    let training = TrainingSet {
        origins: Vec::new(),
        features: Array2::zeros((molecules.len(), 0)),
        targets: Scaler::fit(inputs.features.view())
            .standardize(inputs.features.view())
            .mapv(Observation::Exact),
        weights: vec![1.0; molecules.len()],
        loss: Loss::Squared,
    };
    let (options, members) = (schedule(head), part.members.unwrap_or(1));
    let (graphs, stage) = (
        Vec::from_iter(&inputs.graphs),
        job.stage("Pretraining", members * options.epochs),
    );
    let fit = |member: usize| {
        options.fit(
            shape.clone(),
            &training,
            &graphs,
            None,
            stream(recipe.seed, !(member as u64)),
            &stage,
        )
    };
    Ok((0..members)
        .into_par_iter()
        .with_max_len(1)
        .map(fit)
        .collect::<Result<_, _>>()?)
}
