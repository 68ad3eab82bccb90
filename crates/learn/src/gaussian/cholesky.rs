//! The inverse of a Cholesky factor, by halves, so that nearly all the work is matrix products.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, s};

/// Rounding can take a pivot of a nearly singular matrix to 0 or below.
const LEAST_PIVOT: f64 = 1e-9;

/// The width of the strips in which a product is taken, where half of it is known to be 0 or a mirror image.
const STRIP: usize = 128;

fn strips(width: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..width)
        .step_by(STRIP)
        .map(move |start| (start, width.min(start + STRIP)))
}

/// `matrix × lowerᵀ`, where `lower` is a lower triangle.
pub(super) fn times_transposed(matrix: ArrayView2<f64>, lower: &Array2<f64>) -> Array2<f64> {
    let mut product = Array2::zeros(matrix.dim());
    for (start, end) in strips(lower.nrows()) {
        general_mat_mul(
            1.0,
            &matrix.slice(s![.., ..end]),
            &lower.slice(s![start..end, ..end]).t(),
            0.0,
            &mut product.slice_mut(s![.., start..end]),
        );
    }
    product
}

/// `matrixᵀ × matrix`.
pub(super) fn gram(matrix: ArrayView2<f64>) -> Array2<f64> {
    let mut product = Array2::zeros((matrix.ncols(), matrix.ncols()));
    for (start, end) in strips(matrix.ncols()) {
        let strip = matrix
            .slice(s![.., start..end])
            .t()
            .dot(&matrix.slice(s![.., ..end]));
        product.slice_mut(s![start..end, ..end]).assign(&strip);
        product.slice_mut(s![..end, start..end]).assign(&strip.t());
    }
    product
}

/// The lower triangle `W` for which `Wᵀ W` is the inverse of `matrix`, which is positive definite.
pub(super) fn inverse_factor(matrix: ArrayView2<f64>) -> Array2<f64> {
    let (size, half) = (matrix.nrows(), matrix.nrows() / 2);
    if size <= 1 {
        return matrix.mapv(|pivot| pivot.max(LEAST_PIVOT).sqrt().recip());
    }
    let first = inverse_factor(matrix.slice(s![..half, ..half]));
    let below = times_transposed(matrix.slice(s![half.., ..half]), &first);
    let second = inverse_factor((&matrix.slice(s![half.., half..]) - gram(below.t())).view());
    let mut factor = Array2::zeros((size, size));
    factor
        .slice_mut(s![half.., ..half])
        .assign(&-second.dot(&below).dot(&first));
    factor.slice_mut(s![..half, ..half]).assign(&first);
    factor.slice_mut(s![half.., half..]).assign(&second);
    factor
}

/// The `x` for which `matrix × x` is `right`, where `matrix` is positive definite.
pub fn solve(matrix: ArrayView2<f64>, right: ArrayView2<f64>) -> Array2<f64> {
    let factor = inverse_factor(matrix);
    factor.t().dot(&factor.dot(&right))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use sillage_base::random::stream;

    use super::*;

    #[test]
    fn it_inverts_a_matrix_of_any_size() {
        for size in [1, 2, 3, 17, 300] {
            let mut rng = stream(0, size as u64);
            let root = Array2::from_shape_simple_fn((size, size), || rng.random_range(-1.0..1.0));
            let matrix = root.dot(&root.t()) + Array2::<f64>::eye(size);
            let factor = inverse_factor(matrix.view());
            let gaps = gram(factor.view()).dot(&matrix) - Array2::<f64>::eye(size);
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-10), "{size}");
        }
    }
}
