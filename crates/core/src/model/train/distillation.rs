//! Distillation: one quick net learns what a slow ensemble answers, and how much its members disagree
//! (Hinton et al. 2015).

use std::collections::HashSet;

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use sillage_base::random::stream;
use sillage_base::{Job, Stage};
use sillage_chem::Molecule;
use sillage_learn::net::GraphInput;
use sillage_learn::{Loss, Observation, TrainingSet, sigmoid};

use crate::model::ensemble::{Ensemble, Member};
use crate::model::features::encoder::Encoder;
use crate::model::{ModelError, Relative, Student};

/// The student learns log-odds divided by this, so that it heeds the order of small probabilities too.
const TEMPERATURE: f32 = 1.5;
/// How many times a training molecule counts, against a generated one.
const REAL_COPIES: usize = 3;
/// The molecules that the teachers score at one time.
const BATCH: usize = 384;

/// The molecules that a student may learn from: the training molecules, and then their relatives.
pub(super) struct Syllabus {
    molecules: Vec<Molecule>,
    /// What the teachers read. It is large, so it is made for one batch at a time.
    encoder: Encoder,
    /// The outline of each, and those of its parents.
    lineages: Vec<Vec<u32>>,
    /// The number of training molecules.
    real: usize,
}

impl Syllabus {
    pub fn new(real: Vec<Molecule>, relatives: &[Relative], encoder: &Encoder) -> Self {
        let count = real.len();
        let real = real.into_iter().map(|molecule| Relative {
            molecule,
            parents: Vec::new(),
        });
        let all = real
            .chain(relatives.iter().cloned())
            .unique_by(|it| it.molecule.clone());
        let (molecules, lineages): (Vec<Molecule>, _) = all
            .map(
                |Relative {
                     molecule,
                     mut parents,
                 }| {
                    parents.push(molecule.outline());
                    (molecule, parents)
                },
            )
            .unzip();
        Self {
            molecules,
            encoder: encoder.clone(),
            lineages,
            real: count,
        }
    }

    /// Those that owe nothing to a molecule with one of the outlines `unseen`.
    fn without(&self, unseen: &HashSet<u32>) -> Vec<Molecule> {
        let clean = self
            .lineages
            .iter()
            .positions(|lineage| !lineage.iter().any(|outline| unseen.contains(outline)));
        clean
            .flat_map(|row| {
                std::iter::repeat_n(
                    self.molecules[row].clone(),
                    if row < self.real { REAL_COPIES } else { 1 },
                )
            })
            .collect()
    }
}

impl Student {
    /// Learns what `teachers` say of `labels` labels. It never sees a molecule with an outline among `unseen`,
    /// nor one that was made from such a molecule.
    pub(super) fn learn(
        &self,
        teachers: &Ensemble,
        labels: usize,
        syllabus: &Syllabus,
        unseen: &HashSet<u32>,
        (seed, piece): (u64, u64),
        stage: &Stage,
    ) -> Result<Ensemble, ModelError> {
        let molecules = syllabus.without(unseen);

        let mut targets = Array2::default((molecules.len(), 2 * labels));
        let ask = |(molecules, mut targets): (&[Molecule], ArrayViewMut2<Observation<f32>>)| {
            let none = Array2::zeros((molecules.len(), 0));
            let inputs =
                syllabus
                    .encoder
                    .encode(molecules, none.view(), &Job::default().stage("", 0))?;
            let (scores, spreads) = teachers.poll(&inputs);
            targets.zip_mut_with(
                &ndarray::concatenate![Axis(1), scores, spreads],
                |target, &answer| {
                    // One teacher has no spread.
                    let answer =
                        if answer.is_nan() { 0.0 } else { answer as f32 }.clamp(1e-6, 1.0 - 1e-6);
                    *target =
                        Observation::Exact(sigmoid((answer / (1.0 - answer)).ln() / TEMPERATURE));
                },
            );
            stage.advance(0)?;
            Ok::<_, ModelError>(inputs.graphs)
        };
        let batches = molecules
            .chunks(BATCH)
            .zip(targets.axis_chunks_iter_mut(Axis(0), BATCH));
        let graphs: Vec<Vec<GraphInput>> = batches
            .collect_vec()
            .into_par_iter()
            .map(ask)
            .collect::<Result<_, _>>()?;

        let training = TrainingSet {
            features: Array2::zeros((molecules.len(), 0)),
            targets,
            weights: vec![1.0; molecules.len()],
            loss: Loss::Logistic,
            origins: Vec::new(),
        };
        let graphs = graphs.iter().flatten().collect_vec();
        let part = self.part();
        let (options, shape) = part
            .learner
            .net(0, 2 * labels)
            .expect("a student should be a net");
        let fit = |member: usize| {
            let mut net = options.fit(
                shape.clone(),
                &training,
                &graphs,
                None,
                stream(seed, !(piece | member as u64)),
                stage,
            )?;
            net.rescale(
                Array1::from_elem(2 * labels, TEMPERATURE).view(),
                Array1::zeros(2 * labels).view(),
            );
            Ok(net)
        };
        let nets = (0..self.members)
            .into_par_iter()
            .map(fit)
            .collect::<Result<_, ModelError>>()?;
        Ok(vec![Member::student(nets)].into())
    }
}
