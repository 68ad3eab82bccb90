//! Learning related properties from other data sets first, so that their estimates can be features.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use itertools::{Itertools, izip};
use ndarray::{Array2, Axis, s};
use sillage_base::random::stream;
use sillage_base::{Job, Stage};
use sillage_chem::Molecule;
use sillage_learn::gaussian::ProcessOptions;
use sillage_learn::{Loss, Observation, TrainingSet};

use super::task::MIN_MOLECULES;
use crate::data::{DataError, Dataset, Part, Target};
use crate::model::features::encoder::{Encoder, Inputs};
use crate::model::features::estimator::Estimator;
use crate::model::{ModelError, TrainingError};

/// The auxiliary data sets as one table, with a row for each molecule, whatever its stereochemistry.
pub(super) struct Auxiliary {
    names: Vec<String>,
    /// The [outline](Molecule::outline) of each row, in order.
    outlines: Vec<u32>,
    features: Array2<f32>,
    truth: Array2<Observation<f32>>,
}

/// An estimator, and what it would give each molecule that it learned from if it had not.
pub(super) struct Estimated {
    pub estimator: Arc<Estimator>,
    outlines: Vec<u32>,
    left_out: Array2<f32>,
}

impl Auxiliary {
    /// Their test molecules are left out.
    pub fn of(sets: &[Dataset], job: &Job) -> Result<Self, ModelError> {
        let is_unfit = |set: &&Dataset| set.targets().is_empty() || !set.conditions().is_empty();
        if let Some(set) = sets.iter().find(is_unfit) {
            return Err(TrainingError::UnfitAuxiliary(set.name().to_owned()).into());
        }
        let targets: Vec<&Target> = sets
            .iter()
            .flat_map(Dataset::targets)
            .unique_by(|target| &target.name)
            .collect();
        let mut rows: BTreeMap<u32, (&Molecule, Vec<Vec<Observation>>)> = BTreeMap::new();
        for set in sets {
            let place = |own: &Target| {
                targets
                    .iter()
                    .position(|&target| target == own)
                    .ok_or(DataError::UnlikeSources)
            };
            let places: Vec<usize> = set.targets().iter().map(place).try_collect()?;
            for record in set
                .records()
                .iter()
                .filter(|record| record.part != Part::Test)
            {
                let row = rows.entry(record.molecule.outline());
                let (_, repeats) =
                    row.or_insert_with(|| (&record.molecule, vec![Vec::new(); targets.len()]));
                izip!(&places, &record.values)
                    .for_each(|(&place, &value)| repeats[place].push(value));
            }
        }
        let (outlines, rows): (Vec<u32>, Vec<_>) = rows.into_iter().unzip();
        let molecules = rows.iter().map(|row| row.0.clone()).collect_vec();
        let encoder = Encoder {
            encodings: vec![Estimator::ENCODING],
            ..Encoder::default()
        };
        Ok(Self {
            names: targets.iter().map(|target| target.name.clone()).collect(),
            outlines,
            features: encoder.features(&molecules, None, job)?,
            truth: Array2::from_shape_fn((rows.len(), targets.len()), |(row, task)| {
                Observation::pooled(&rows[row].1[task]).map(|value| value as f32)
            }),
        })
    }

    /// The steps by which one fit advances a stage.
    pub fn work(&self) -> usize {
        self.names.len()
    }

    /// Fits an estimator that sees nothing of the `hidden` molecules, nor of their stereoisomers.
    pub fn fit<'a>(
        &self,
        hidden: impl Iterator<Item = &'a Molecule>,
        seed: u64,
        stage: &Stage,
    ) -> Result<Estimated, ModelError> {
        let hidden: HashSet<u32> = hidden.map(Molecule::outline).collect();
        let rows = self
            .outlines
            .iter()
            .positions(|outline| !hidden.contains(outline))
            .collect_vec();
        let training = TrainingSet {
            features: self.features.select(Axis(0), &rows),
            targets: self.truth.select(Axis(0), &rows),
            weights: vec![1.0; rows.len()],
            loss: Loss::Squared,
            origins: Vec::new(),
        };
        for (name, truth) in izip!(&self.names, training.targets.columns()) {
            if let count @ ..MIN_MOLECULES = truth.iter().filter_map(|value| value.exact()).count()
            {
                let (data, target) = ("the auxiliary data".to_owned(), name.clone());
                return Err(TrainingError::TooFewValues {
                    data,
                    target,
                    count,
                    least: MIN_MOLECULES,
                }
                .into());
            }
        }
        let (process, left_out) = ProcessOptions::default().fit(
            &training,
            &Estimator::blocks(),
            &mut stream(seed, 0),
            stage,
        )?;
        Ok(Estimated {
            estimator: Estimator::new(self.names.clone(), process).into(),
            outlines: rows.iter().map(|&row| self.outlines[row]).collect(),
            left_out,
        })
    }
}

impl Estimated {
    /// `inputs` with estimates that owe nothing to a molecule's own measurements. Learners that were
    /// given the fitted values would trust the estimates more than those of a new molecule deserve.
    pub fn unbiased(&self, inputs: &Inputs, encoder: &Encoder, molecules: &[Molecule]) -> Inputs {
        let mut inputs = inputs.clone();
        let fitted = self.estimator.process.predict(
            inputs
                .features
                .slice(s![.., encoder.range(Estimator::ENCODING)]),
        );
        let first = encoder.first_estimate();
        for (mut features, fitted, molecule) in
            izip!(inputs.features.rows_mut(), fitted.rows(), molecules)
        {
            let row = self.outlines.binary_search(&molecule.outline()).ok();
            for (place, estimate) in izip!(first.., &encoder.estimates) {
                let left_out = row.map(|row| self.left_out[[row, estimate.index]]);
                features[place] = left_out
                    .filter(|value| !value.is_nan())
                    .unwrap_or(fitted[estimate.index] as f32);
            }
        }
        inputs
    }
}
