//! Shapley values of a trained model's own inputs: its features, or the atoms of its graph.

use itertools::Itertools;
use ndarray::{Array2, ArrayView1, Axis};
use rayon::prelude::*;
use sillage_base::random::{Rng, stream};
use sillage_base::{Cancelled, Job};
use sillage_chem::Molecule;
use sillage_learn::shapley::{self, Coalition, Shares};
use sillage_learn::trees::Trees;

use super::Column;
use super::ensemble::Member;
use super::features::encoder::Inputs;
use super::features::estimator::Estimate;
use super::features::graph;
use super::scoring::BATCH;
use super::train::task::Link;
use super::{Model, ModelError, Trained};
use crate::table::Table;

/// What all the members of a model read, if it is one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// A row of features.
    Features,
    /// The graph.
    Graph,
    /// Some of each.
    Both,
}

impl Trained {
    /// What its members read.
    pub fn reads(&self) -> InputKind {
        match (self.encoder.graph, self.encoder.len()) {
            (false, _) => InputKind::Features,
            (true, 0) => InputKind::Graph,
            (true, _) => InputKind::Both,
        }
    }

    /// Whether its features include estimates of other properties, which say little about the structure.
    pub fn reads_estimates(&self) -> bool {
        !self.encoder.estimates.is_empty()
    }

    /// The names of those properties.
    pub fn estimate_names(&self) -> Vec<&str> {
        self.encoder.estimates.iter().map(Estimate::name).collect()
    }

    /// What each of its features is.
    pub fn columns(&self) -> Vec<Column> {
        self.encoder.describe()
    }

    /// The features of a few training molecules. NaN stands for a missing value.
    pub fn background(&self) -> &Array2<f32> {
        &self.background
    }

    /// The features of `molecules`. `rows` has the user's columns, if the model reads any.
    pub fn features(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f32>, ModelError> {
        self.encoder.features(molecules, rows, job)
    }

    /// Whether some of its members are trees, and whether some are not.
    pub fn shap_methods(&self) -> (bool, bool) {
        let trees = self
            .ensemble
            .members
            .iter()
            .filter(|member| member.trees().is_some())
            .count();
        (trees > 0, trees < self.ensemble.members.len())
    }

    /// What each feature of `case` adds to `output`, in place of that of each row of `background`.
    ///
    /// Shapley values are linear in the game, so those of the members and rows are averaged. What is
    /// not trees is sampled, with `pairs` pairs of orders for each row.
    pub fn shap(
        &self,
        case: ArrayView1<f32>,
        output: usize,
        background: &Array2<f32>,
        (pairs, seed): (usize, u64),
        job: &Job,
    ) -> Result<Shares, Cancelled> {
        let mut total = Shares::none(case.len());
        for (index, member) in self.ensemble.members.iter().enumerate() {
            let (case, rows) = (
                member.prepare(case.insert_axis(Axis(0))).row(0).to_vec(),
                member.prepare(background.view()),
            );
            if let Some((trees, link)) = member.trees() {
                job.check()?;
                let shares =
                    shapley::of_trees(trees, output, &case, rows.view(), |output| link.of(output));
                total.add(&shares, member.share, member.places.iter().copied());
                continue;
            }
            let against = |row: usize| {
                job.check()?;
                sampled(
                    member,
                    output,
                    &case,
                    &rows.row(row).to_vec(),
                    pairs,
                    stream(seed, (index << 32 | row) as u64),
                    job,
                )
            };
            for shares in (0..rows.nrows())
                .into_par_iter()
                .map(against)
                .collect::<Result<Vec<_>, _>>()?
            {
                total.add(
                    &shares,
                    member.share / rows.nrows() as f64,
                    member.places.iter().copied(),
                );
            }
        }
        if let Some(readout) = self.ensemble.readout {
            total.bend(|answer| readout.score(answer, case));
        }
        if self.is_bent() {
            total.bend(|score| self.calibrated(score));
        }
        Ok(total)
    }

    /// The score of each set of the atoms of `molecule`, with the others masked out of the graph.
    ///
    /// No net can read an empty graph, so that has the mean of the training molecules.
    pub fn score_masked(
        &self,
        molecule: &Molecule,
        output: usize,
        kept: &[Vec<bool>],
        job: &Job,
    ) -> Result<Vec<f64>, Cancelled> {
        let (whole, atoms) = (graph::encode(molecule), graph::atoms(molecule));
        let batch = |kept: &[Vec<bool>]| {
            job.check()?;
            let graphs = kept
                .iter()
                .map(|kept| whole.masked(|node| kept[atoms[node]]))
                .collect_vec();
            let filled = graphs
                .iter()
                .filter(|graph| !graph.nodes.is_empty())
                .cloned()
                .collect_vec();
            let inputs = Inputs {
                features: Array2::zeros((filled.len(), 0)),
                graphs: filled,
                origins: Vec::new(),
            };
            let mut scores = self.ensemble.predict(&inputs);
            scores
                .rows_mut()
                .into_iter()
                .for_each(|row| self.finish(row, molecule));
            let mut scores = scores.column(output).into_iter().copied();
            let score = |empty: bool| {
                (!empty)
                    .then(|| scores.next())
                    .flatten()
                    .unwrap_or(self.outputs()[output].usual)
            };
            Ok(graphs
                .iter()
                .map(|graph| graph.nodes.is_empty())
                .map(score)
                .collect_vec())
        };
        Ok(kept
            .par_chunks(BATCH)
            .map(batch)
            .collect::<Result<Vec<_>, Cancelled>>()?
            .concat())
    }
}

impl Member {
    /// Its trees and their link, if that is all it is.
    fn trees(&self) -> Option<(&Trees, Link)> {
        let step = self.steps.iter().exactly_one().ok()?;
        Some((step.fitted.trees()?, step.link))
    }
}

fn sampled(
    member: &Member,
    output: usize,
    case: &[f32],
    other: &[f32],
    pairs: usize,
    mut rng: Rng,
    job: &Job,
) -> Result<Shares, Cancelled> {
    // A feature that the two share adds nothing, and most bits of a fingerprint are such.
    let players = (0..case.len())
        .filter(|&feature| case[feature] != other[feature])
        .collect_vec();
    let game = |coalitions: &[Coalition]| {
        job.check()?;
        let mut rows = Array2::from_shape_fn((coalitions.len(), case.len()), |(_, feature)| {
            other[feature]
        });
        for (mut row, coalition) in rows.rows_mut().into_iter().zip(coalitions) {
            players
                .iter()
                .zip(coalition)
                .filter(|(_, takes_part)| **takes_part)
                .for_each(|(&feature, _)| row[feature] = case[feature]);
        }
        Ok(member.predict(&[], rows.view()).column(output).to_vec())
    };
    let mut shares = Shares::none(case.len());
    shares.add(
        &shapley::sampled(players.len(), pairs, &mut rng, game)?,
        1.0,
        players.iter().copied(),
    );
    Ok(shares)
}
