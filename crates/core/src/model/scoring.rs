//! Scoring molecules in batches, with one or several trained models that share the encoding.

use itertools::{Itertools, izip};
use ndarray::{Array2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;
use sillage_base::Job;
use sillage_chem::Molecule;

use super::features::encoder::{Encoder, Inputs};
use super::{Model, ModelError, Output, Trained};
use crate::table::Table;

/// The molecules that one matrix product needs for its full speed.
pub(super) const BATCH: usize = 64;
/// Where there are enough for every thread, larger batches have more of their work in common.
const LARGE_BATCH: usize = 384;

/// Scores, and how much the members of an ensemble disagree about them.
#[derive(Clone, Debug)]
pub struct Estimates {
    /// A row for each molecule and a column for each output.
    pub scores: Array2<f64>,
    /// The standard deviation among the members; NaN where there is only one.
    pub spreads: Array2<f64>,
}

/// One trained model, or several side by side. That is all it takes to be a [`Model`].
pub trait TrainedModels: Sync {
    /// The name and the outputs of the whole.
    fn title(&self) -> (&str, &[Output]);

    /// The models, in the order of those outputs.
    fn members(&self) -> Vec<&Trained>;
}

impl<T: TrainedModels> Model for T {
    fn name(&self) -> &str {
        self.title().0
    }

    fn outputs(&self) -> &[Output] {
        self.title().1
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

    fn trained_models(&self) -> Vec<&Trained> {
        self.members()
    }
}

/// Some trained models, and the molecules that they are asked about.
pub(super) struct Scoring<'a> {
    pub models: &'a [&'a Trained],
    pub molecules: &'a [Molecule],
    pub rows: Option<&'a Table>,
    pub job: &'a Job,
}

fn finished(model: &Trained, mut scores: Array2<f64>, molecules: &[Molecule]) -> Array2<f64> {
    izip!(scores.rows_mut(), molecules).for_each(|(row, molecule)| model.finish(row, molecule));
    scores
}

impl Scoring<'_> {
    pub fn scores(&self) -> Result<Array2<f64>, ModelError> {
        let [scores] = self.collect(
            |model| model.outputs().len(),
            |model, inputs, molecules| [finished(model, model.ensemble.predict(inputs), molecules)],
        )?;
        self.finite(scores)
    }

    pub fn estimates(&self) -> Result<Estimates, ModelError> {
        let [scores, spreads] = self.collect(
            |model| model.outputs().len(),
            |model, inputs, molecules| {
                let (means, mut spreads) = model.ensemble.poll(inputs);
                model.finish_spreads(&mut spreads, &means);
                [finished(model, means, molecules), spreads]
            },
        )?;
        Ok(Estimates {
            scores: self.finite(scores)?,
            spreads,
        })
    }

    pub fn embeddings(&self) -> Result<Array2<f64>, ModelError> {
        let [embeddings] = self.collect(
            |model| model.ensemble.embedding_width(),
            |model, inputs, _| [model.ensemble.embed(inputs)],
        )?;
        Ok(embeddings)
    }

    fn finite(&self, scores: Array2<f64>) -> Result<Array2<f64>, ModelError> {
        if scores.iter().all(|score| score.is_finite()) {
            return Ok(scores);
        }
        let name = self.models.iter().map(|model| model.name()).join(" + ");
        Err(ModelError::Overflow(name))
    }

    /// The `N` matrices that `work` makes of each model, with `width` columns for each model, side by side.
    fn collect<const N: usize>(
        &self,
        width: impl Fn(&Trained) -> usize + Sync,
        work: impl Fn(&Trained, &Inputs, &[Molecule]) -> [Array2<f64>; N] + Sync,
    ) -> Result<[Array2<f64>; N], ModelError> {
        let Self {
            models,
            molecules,
            rows,
            job,
        } = *self;
        let encoder = Encoder::union(models.iter().map(|model| &model.encoder));
        let places = models
            .iter()
            .map(|model| encoder.places(&model.encoder))
            .collect_vec();
        let columns = encoder.read_columns(molecules.len(), rows, job)?;
        let stage = job.stage("Predicting", molecules.len());
        let mut all = [(); N].map(|()| {
            Array2::zeros((
                molecules.len(),
                models.iter().map(|model| width(model)).sum(),
            ))
        });
        let size = molecules
            .len()
            .div_ceil(6 * rayon::current_num_threads())
            .clamp(BATCH, LARGE_BATCH);
        let fill = |(batch, mut found): (usize, [ArrayViewMut2<f64>; N])| {
            let rows = batch * size..batch * size + found[0].nrows();
            let mut inputs = encoder.encode(
                &molecules[rows.clone()],
                columns.slice(s![rows.clone(), ..]),
                &stage,
            )?;
            let (features, mut start) = (std::mem::take(&mut inputs.features), 0);
            for (model, places) in models.iter().zip(&places) {
                inputs.features = features.select(Axis(1), places);
                for (found, own) in
                    izip!(&mut found, work(model, &inputs, &molecules[rows.clone()]))
                {
                    found
                        .slice_mut(s![.., start..start + width(model)])
                        .assign(&own);
                }
                start += width(model);
            }
            Ok::<_, ModelError>(())
        };
        let mut chunks = all
            .each_mut()
            .map(|matrix| matrix.axis_chunks_iter_mut(Axis(0), size));
        let batches =
            std::iter::from_fn(|| chunks.iter_mut().filter_map(Iterator::next).collect_array())
                .enumerate()
                .collect_vec();
        batches.into_par_iter().with_max_len(1).try_for_each(fill)?;
        Ok(all)
    }
}
