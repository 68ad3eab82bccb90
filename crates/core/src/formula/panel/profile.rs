//! The ratings that a panel gives a mixture.
//!
//! A mixture's ratings are the mean of those of its molecules, each by its say. Those are a kernel ridge regression on
//! the scent model's scores, which is fitted to single molecules and to mixtures at once, through that mean.

use half::f16;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use sillage_learn::gaussian::solve;

use super::super::odorants::Odorants;
use crate::model::store::tensors::{Reader, Writer};

/// The variance of a rating of a mixture, and of one of a single molecule, which says less about its part in a mixture.
const NOISE: [f64; 2] = [0.1, 0.3];

pub(super) struct Profiles {
    /// One row: the mean of the landmarks' roots of their scores, and last the factor that gives them a mean squared distance of 1.
    scaling: Array2<f32>,
    landmarks: Array2<f32>,
    /// Landmarks × words.
    weights: Array2<f32>,
    /// One row: the mean ratings.
    means: Array2<f32>,
}

/// A line, a curve, and a narrow peak by which a molecule that the panel has smelled keeps its own character.
fn kernel(points: &Array2<f64>, others: &Array2<f64>) -> Array2<f64> {
    let [own, theirs] = [points, others].map(|all| all.map_axis(Axis(1), |row| row.dot(&row)));
    let mut products = points.dot(&others.t());
    for ((row, column), product) in products.indexed_iter_mut() {
        let distance = (own[row] + theirs[column] - 2.0 * *product).max(0.0);
        *product = 2.0 * *product + 0.5 / (0.5 + distance) + 0.003 / (0.01 + distance);
    }
    products
}

fn points(scores: &Array2<f64>, scaling: &Array2<f32>) -> Array2<f64> {
    let scaling = scaling.row(0).mapv(f64::from);
    (scores.sqrt() - scaling.slice(ndarray::s![..-1])) * scaling[scaling.len() - 1]
}

impl Profiles {
    /// `says` is stimuli × molecules, and `ratings` stimuli × words.
    pub fn fit(odorants: &Odorants, says: ArrayView2<f64>, ratings: ArrayView2<f64>) -> Self {
        let roots = odorants.scores.sqrt();
        let factor = (2.0 * roots.var_axis(Axis(0), 0.0).sum()).sqrt().recip();
        let scaling: Array1<f32> = (roots.sum_axis(Axis(0)) / roots.nrows() as f64)
            .into_iter()
            .chain([factor])
            .map(|value| value as f32)
            .collect();
        let scaling = scaling.insert_axis(Axis(0));
        let landmarks =
            points(&odorants.scores, &scaling).mapv(|value| f16::from_f64(value).to_f64());
        let mut covariance = says.dot(&kernel(&landmarks, &landmarks)).dot(&says.t());
        for (variance, says) in covariance.diag_mut().iter_mut().zip(says.rows()) {
            *variance += NOISE[usize::from(says.dot(&says) > 0.999)];
        }
        let means = (ratings.sum_axis(Axis(0)) / ratings.nrows() as f64).insert_axis(Axis(0));
        let weights = says
            .t()
            .dot(&solve(covariance.view(), (&ratings - &means).view()));
        let [landmarks, weights, means] =
            [landmarks, weights, means].map(|matrix| matrix.mapv(|value| value as f32));
        Self {
            scaling,
            landmarks,
            weights,
            means,
        }
    }

    /// Mixtures × words, given the `says` as mixtures × molecules.
    pub fn predict(&self, odorants: &Odorants, says: ArrayView2<f64>) -> Array2<f64> {
        let likeness = says.dot(&kernel(
            &points(&odorants.scores, &self.scaling),
            &self.landmarks.mapv(f64::from),
        ));
        (likeness.dot(&self.weights.mapv(f64::from)) + self.means.mapv(f64::from))
            .mapv_into(|rating| rating.clamp(0.0, 5.0))
    }

    pub fn store(&self, tensors: &mut Writer) {
        for (name, tensor) in [
            ("scaling", &self.scaling),
            ("landmarks", &self.landmarks),
            ("weights", &self.weights),
            ("means", &self.means),
        ] {
            tensors.matrix(&format!("profile.{name}"), tensor);
        }
    }

    pub fn load(tensors: &Reader) -> Option<Self> {
        let tensor = |name: &str| tensors.matrix(&format!("profile.{name}"));
        Some(Self {
            scaling: tensor("scaling")?,
            landmarks: tensor("landmarks")?,
            weights: tensor("weights")?,
            means: tensor("means")?,
        })
    }
}
