//! How alike two cases are, by several measures.

use std::ops::Range;

use itertools::izip;
use ndarray::{Array2, ArrayView2, Axis, Zip, s};

use crate::scaler::{REACH, Scaler};

/// The squared distances at which the near and the far kernel have fallen to a half. That of two random cases is 1.
const REACHES: [f32; 2] = [0.4, 5.0];

/// What some adjacent features are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Numbers on different scales, which are standardized.
    Measures,
    /// The counts of a fingerprint. Standardizing them would make a rare one outweigh all the others.
    Counts,
    /// A few measures, each of which may say much by itself.
    Estimates,
}

/// Features of one kind, among which distance is measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Their places.
    pub columns: Range<usize>,
    /// What they are.
    pub kind: Kind,
}

impl Block {
    /// The features that have a kernel of their own.
    fn singles(&self) -> Range<usize> {
        if self.kind == Kind::Estimates {
            self.columns.clone()
        } else {
            0..0
        }
    }

    /// The number of kernels of some blocks.
    pub fn kernels(blocks: &[Self]) -> usize {
        blocks
            .iter()
            .map(|block| REACHES.len() + 1 + block.singles().len())
            .sum()
    }
}

/// The centre, the gain and the limit of each feature, with which two random cases are at a squared
/// distance of 1 in each block.
pub(super) fn scaling(features: ArrayView2<f32>, blocks: &[Block]) -> Array2<f32> {
    let Scaler(figures) = Scaler::fit(features);
    let mut scaling = Array2::zeros(figures.dim());
    scaling.row_mut(0).assign(&figures.row(1));
    for Block { columns, kind } in blocks {
        let varying = columns.clone().filter(|&column| figures[[2, column]] > 0.0);
        let gain = |column: usize| {
            if *kind == Kind::Counts {
                1.0
            } else {
                figures[[2, column]]
            }
        };
        let variance: f32 = varying
            .clone()
            .map(|column| (gain(column) / figures[[2, column]]).powi(2))
            .sum();
        let factor = (2.0 * variance).sqrt().recip();
        for column in varying {
            (scaling[[1, column]], scaling[[2, column]]) = (factor * gain(column), factor * REACH);
        }
    }
    scaling
}

/// The points that `features` are under a [`scaling`]. A missing value is at the centre.
pub(super) fn scaled(features: ArrayView2<f32>, scaling: &Array2<f32>) -> Array2<f32> {
    let mut points = features.as_standard_layout().into_owned();
    Zip::from(&mut points)
        .and_broadcast(scaling.row(0))
        .and_broadcast(scaling.row(1))
        .and_broadcast(scaling.row(2))
        .for_each(|value, centre, gain, &limit| {
            *value = if value.is_nan() {
                0.0
            } else {
                ((*value - centre) * gain).min(limit).max(-limit)
            }
        });
    points
}

/// Gives `visit` the number of each kernel, the number of each of `points`, and the values of that kernel
/// between that point and all of `others`.
///
/// Each block has a linear kernel, and two of Cauchy's: `1 / (1 + distance² / reach)`.
pub(super) fn each(
    blocks: &[Block],
    points: ArrayView2<f32>,
    others: ArrayView2<f32>,
    mut visit: impl FnMut(usize, usize, &[f32]),
) {
    let (mut values, mut first) = (vec![0.0; others.nrows()], 0);
    let mut products = Array2::zeros((points.nrows(), others.nrows()));
    for block in blocks {
        let [own, theirs] =
            [points.view(), others.view()].map(|all| all.slice_move(s![.., block.columns.clone()]));
        ndarray::linalg::general_mat_mul(1.0, &own, &theirs.t(), 0.0, &mut products);
        let lengths = theirs.map_axis(Axis(1), |row| row.dot(&row)).to_vec();
        let singles: Vec<Vec<f32>> = block
            .singles()
            .map(|column| others.column(column).to_vec())
            .collect();
        for (row, (point, products)) in izip!(own.rows(), products.rows()).enumerate() {
            let (length, products) = (point.dot(&point), products.to_slice().unwrap_or_default());
            visit(first, row, products);
            for (kernel, reach) in izip!(first + 1.., REACHES) {
                for (value, product, other) in izip!(&mut values, products, &lengths) {
                    *value = reach / (reach + length + other - 2.0 * product);
                }
                visit(kernel, row, &values);
            }
            let reach = REACHES[1] / block.columns.len() as f32;
            for (kernel, own, theirs) in izip!(first + 1 + REACHES.len().., point, &singles) {
                for (value, other) in izip!(&mut values, theirs) {
                    *value = reach / (reach + (own - other) * (own - other));
                }
                visit(kernel, row, &values);
            }
        }
        first += Block::kernels(std::slice::from_ref(block));
    }
}
