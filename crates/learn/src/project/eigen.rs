//! The leading eigenvectors of a large symmetric matrix.

use itertools::Itertools;
use linfa_linalg::eigh::Eigh;
use ndarray::{Array1, Array2, ArrayView2, Axis, ShapeBuilder, Zip, s};
use rand::RngExt;
use sillage_base::random::stream;
use sillage_base::{Cancelled, Job};

use crate::for_linfa;

/// Vectors that are carried along beyond those wanted, which then settle much sooner.
const SPARE: usize = 12;
const MAX_ROUNDS: usize = 100;
/// The most products with the matrix in a round.
const MAX_DEGREE: f64 = 60.0;
/// How much the leading direction may grow in a round, before the others would be lost in rounding.
const MAX_GROWTH: f64 = 1e5;
/// The residual at which an eigenvector is found, relative to the largest eigenvalue.
const TOLERANCE: f64 = 1e-9;

/// Gram-Schmidt on the rows. One that lies in the span of those before it becomes 0.
fn orthonormalize(rows: &mut Array2<f64>) {
    for index in 0..rows.nrows() {
        let (done, mut rest) = rows.view_mut().split_at(Axis(0), index);
        let mut row = rest.row_mut(0);
        let before = row.dot(&row).sqrt();
        // Twice, since once leaves rounding that grows.
        for other in done.rows().into_iter().chain(done.rows()) {
            let along = row.dot(&other);
            row.scaled_add(-along, &other);
        }
        let length = row.dot(&row).sqrt();
        row *= if length > 1e-10 * before {
            length.recip()
        } else {
            0.0
        };
    }
}

/// `rows` times a Chebyshev polynomial of the matrix, which damps the eigenvalues below the `least` and stretches the gaps
/// between those above (Zhou and Saad 2007). `moved` is `rows` times the matrix.
fn filtered(
    rows: Array2<f64>,
    moved: &Array2<f64>,
    [largest, least]: [f64; 2],
    times: impl Fn(ArrayView2<f64>) -> Array2<f64>,
) -> Array2<f64> {
    let degree = (MAX_GROWTH.ln() / (2.0 * largest / least - 1.0).acosh()).min(MAX_DEGREE);
    if least <= 0.0 || degree < 2.0 {
        return moved.clone();
    }
    // Column by column, the order in which a sparse matrix reads them.
    let [mut before, mut now] = [(); 2].map(|()| Array2::zeros(rows.dim().f()));
    before.assign(&rows);
    now.assign(&(moved * (2.0 / least) - rows));
    for _ in 1..degree as usize {
        Zip::from(&mut before)
            .and(&now)
            .and(&times(now.view()))
            .for_each(|before, now, moved| *before = 4.0 / least * moved - 2.0 * now - *before);
        std::mem::swap(&mut before, &mut now);
    }
    now.as_standard_layout().into_owned()
}

/// The `count` largest eigenvalues of a positive semidefinite matrix of this `size`, and a row for each
/// eigenvector, by subspace iteration with a Chebyshev filter. `times` multiplies rows by the matrix.
pub fn leading(
    size: usize,
    count: usize,
    times: impl Fn(ArrayView2<f64>) -> Array2<f64>,
    job: &Job,
) -> Result<(Array1<f64>, Array2<f64>), Cancelled> {
    let mut rng = stream(0, 0);
    let mut basis = Array2::from_shape_simple_fn(((count + SPARE).min(size), size), || {
        rng.random_range(-1.0..1.0)
    });
    for round in 0.. {
        job.check()?;
        orthonormalize(&mut basis);
        let moved = times(basis.view());
        let (spectrum, turn) = for_linfa(moved.dot(&basis.t()).view())
            .eigh()
            .expect("the matrix should be square");
        let order = (0..spectrum.len())
            .sorted_by(|&a, &b| spectrum[b].total_cmp(&spectrum[a]))
            .collect_vec();
        let turn = Array2::from_shape_fn(turn.dim(), |(row, column)| turn[[column, order[row]]]);
        let values: Array1<f64> = order[..count]
            .iter()
            .map(|&index| spectrum[index].max(0.0))
            .collect();
        let (mut vectors, moved) = (turn.slice(s![..count, ..]).dot(&basis), turn.dot(&moved));
        let residuals =
            &moved.slice(s![..count, ..]) - &vectors * &values.view().insert_axis(Axis(1));
        if round == MAX_ROUNDS
            || residuals
                .iter()
                .all(|residual| residual.abs() <= TOLERANCE * values[0])
        {
            for mut vector in vectors.rows_mut() {
                // The sign is free. As in scikit-learn, the largest part is made positive.
                vector *= vector
                    .iter()
                    .copied()
                    .max_by(|a, b| a.abs().total_cmp(&b.abs()))
                    .map_or(1.0, f64::signum);
            }
            return Ok((values, vectors));
        }
        basis = filtered(
            turn.dot(&basis),
            &moved,
            [
                spectrum[order[0]],
                spectrum[order[order.len() - 1]].max(0.0),
            ],
            &times,
        );
    }
    unreachable!("the rounds should run out")
}
