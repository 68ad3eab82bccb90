//! Sampling and scoring the neighbors of many molecules, and keeping only what a fit needs.

use itertools::{Itertools, izip};
use ndarray::{Array2, ArrayView1, ArrayView2, Axis, s};
use rayon::prelude::*;
use sillage_base::Job;
use sillage_base::random::scatter;
use sillage_chem::Molecule;

use super::ScentOptions;
use crate::explain::features::difference;
use crate::explain::population::Census;
use crate::explain::{ExplainError, FitMethod, surrogate};
use crate::model::Model;
use crate::neighbors::{NeighborOptions, Space};

/// The number of molecules that stand for all the other scents.
const BACKGROUND: usize = 300;
/// About this many samples are held as molecules at one time.
const SAMPLES_AT_ONCE: usize = 20_000;

/// One molecule and its neighbors, as numbers.
pub(super) struct Site {
    pub molecule: Molecule,
    /// The indices of the outputs that it has.
    pub labels: Vec<usize>,
    /// Whether it is one of those that stand for the whole population.
    pub background: bool,
    /// The identifiers of its features.
    pub own: Vec<u32>,
    /// Each neighbor's features, by identifier, and its weight.
    pub neighbors: Vec<(Vec<(u32, f32)>, f64)>,
    /// A row for each neighbor and a column for each of `labels`.
    pub responses: Array2<f64>,
}

/// Every site that some scents need.
pub(super) struct Survey(pub Vec<Site>);

impl Survey {
    pub fn of(
        model: &dyn Model,
        indices: &[usize],
        census: &Census,
        options: &ScentOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        let molecules = census.members.iter().map(|it| &it.molecule).collect_vec();
        let (outputs, scores) = (census.outputs, &census.scores);
        let has = |row: usize, index: usize| census.is_typical(row, index);
        let compared = outputs.len() > 1 && options.surrogate.fit == FitMethod::Select;
        let in_background =
            |row: usize| compared && row.is_multiple_of(molecules.len().div_ceil(BACKGROUND));
        let wanted = (0..molecules.len())
            .filter(|&row| in_background(row) || indices.iter().any(|&index| has(row, index)))
            .collect_vec();

        let (stage, quiet) = (job.stage("Surveying molecules", wanted.len()), job.quiet());
        let mut sites = Vec::new();
        for rows in wanted.chunks((SAMPLES_AT_ONCE / options.sampling.samples.max(1)).max(1)) {
            let sample = |&row: &usize| {
                // With one seed, every molecule would get the same mutations.
                let seed = options.sampling.seed ^ scatter(molecules[row].smiles());
                Space::sample(
                    molecules[row],
                    &NeighborOptions {
                        seed,
                        ..options.sampling.clone()
                    },
                    &quiet,
                )
            };
            let spaces: Vec<Space> = rows.par_iter().map(sample).collect::<Result<_, _>>()?;
            let theirs = model.score(
                &spaces
                    .iter()
                    .flat_map(Space::neighbors)
                    .cloned()
                    .collect_vec(),
                &quiet,
            )?;
            let linear = |scores: ArrayView2<f64>| {
                Array2::from_shape_fn(scores.dim(), |place| {
                    surrogate::linear(scores[place], outputs[place.1].scale, options.surrogate.fit)
                })
            };
            let (ours, theirs) = (
                linear(scores.select(Axis(0), rows).view()),
                linear(theirs.view()),
            );

            let mut end = 0;
            let work = izip!(rows, &spaces, ours.rows()).map(|(&row, space, ours)| {
                let start = end;
                end += space.neighbors().len();
                (row, space, ours, theirs.slice(s![start..end, ..]))
            });
            let site = |(row, space, ours, theirs)| {
                quiet.check()?;
                let labels = (0..outputs.len())
                    .filter(|&index| has(row, index))
                    .collect();
                Site::new(space, ours, theirs, labels, in_background(row), options)
            };
            sites.extend(
                work.collect_vec()
                    .into_par_iter()
                    .map(site)
                    .collect::<Result<Vec<_>, _>>()?,
            );
            stage.advance(rows.len())?;
        }
        Ok(Self(sites))
    }
}

impl Site {
    /// `ours` and `theirs` are the scores of the base and of the neighbors, on the linear scale.
    fn new(
        space: &Space,
        ours: ArrayView1<f64>,
        theirs: ArrayView2<f64>,
        labels: Vec<usize>,
        background: bool,
        options: &ScentOptions,
    ) -> Result<Self, ExplainError> {
        let kind = options.surrogate.features;
        let own = kind.read(space.base())?;
        let (reference, responses, weights) = match options.surrogate.fit {
            // Each molecule is its own control, and all of them count the same.
            FitMethod::Select => {
                let weights = surrogate::steady_weights(space);
                let total: f64 = weights.iter().sum();
                (
                    own.as_slice(),
                    &theirs - &ours,
                    weights.iter().map(|weight| weight / total).collect_vec(),
                )
            }
            // The cosine is in the authors' notebook, though not in their text.
            FitMethod::Paper => {
                let weights =
                    izip!(space.similarities(), theirs.rows()).map(|(similarity, theirs)| {
                        let cosine =
                            theirs.dot(&ours) / (theirs.dot(&theirs) * ours.dot(&ours)).sqrt();
                        surrogate::weight(
                            similarity * if ours.len() > 1 { cosine.max(0.0) } else { 1.0 },
                        )
                    });
                (&[][..], theirs.to_owned(), weights.collect())
            }
        };
        let features = space.neighbors().iter().map(|neighbor| kind.read(neighbor));
        let features: Vec<_> = features
            .map_ok(|theirs| difference(reference, &theirs))
            .try_collect()?;
        Ok(Self {
            molecule: space.base().clone(),
            neighbors: izip!(features, weights).collect(),
            responses: responses.select(Axis(1), &labels),
            labels,
            background,
            own,
        })
    }
}
