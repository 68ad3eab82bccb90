//! Arithmetic on the rows of matrices, with no record for a gradient.

use std::ops::Range;

use ndarray::{Array1, ArrayView2, Axis, Zip};

use super::Matrix;

/// For each range of nodes, the sum of their rows, and beside it the maximum.
pub(super) fn pool(
    x: ArrayView2<f32>,
    ranges: &[Range<usize>],
    row_of: impl Fn(usize) -> usize,
) -> Matrix {
    let width = x.ncols();
    let mut value = Matrix::zeros((ranges.len(), 2 * width));
    for (graph, range) in ranges.iter().enumerate() {
        let (sums, maxima) = row_mut(&mut value, graph).split_at_mut(width);
        maxima.fill(f32::NEG_INFINITY);
        for node in range.clone() {
            for (sum, max, &x) in itertools::izip!(&mut *sums, &mut *maxima, row(x, row_of(node))) {
                *sum += x;
                *max = if x > *max { x } else { *max };
            }
        }
    }
    value
}

pub(super) fn relu(x: f32) -> f32 {
    gate(x, x)
}

pub(super) fn gate(x: f32, value: f32) -> f32 {
    if x > 0.0 { value } else { 0.0 }
}

/// Always in row-major order, which `dot` does not promise.
pub(super) fn product(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Matrix {
    let mut product = Matrix::zeros((a.nrows(), b.ncols()));
    ndarray::linalg::general_mat_mul(1.0, &a, &b, 0.0, &mut product);
    product
}

pub(super) fn column_dot(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array1<f32> {
    let mut sums = Array1::zeros(a.ncols());
    for (a, b) in a.rows().into_iter().zip(b.rows()) {
        Zip::from(&mut sums)
            .and(a)
            .and(b)
            .for_each(|sum, a, b| *sum += a * b);
    }
    sums
}

pub(super) fn row(matrix: ArrayView2<'_, f32>, index: usize) -> &[f32] {
    let row = matrix.index_axis_move(Axis(0), index);
    row.to_slice()
        .expect("a net's matrices should be row-major")
}

pub(super) fn row_mut(matrix: &mut Matrix, index: usize) -> &mut [f32] {
    let row = matrix.row_mut(index);
    row.into_slice()
        .expect("a net's matrices should be row-major")
}

/// An edge of a batch, with its features replaced by their row in `edge_kinds`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: (usize, usize),
    pub kind: usize,
}

pub(super) fn unpack(rows: &[u64], width: usize) -> Matrix {
    Matrix::from_shape_fn((rows.len(), width), |(row, bit)| {
        ((rows[row] >> bit) & 1) as f32
    })
}
