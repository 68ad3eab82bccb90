//! From many dimensions to few: principal components and UMAP.

mod eigen;
mod pca;
mod umap;

use itertools::Itertools;
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use sillage_base::{Cancelled, Job};

pub(super) use eigen::leading;
pub use pca::Pca;
pub use umap::{Umap, UmapOptions};

/// The rows whose distances are found in one matrix product.
const BLOCK: usize = 64;
/// The most points whose neighbors are checked for trustworthiness.
const MAX_PROBES: usize = 500;

/// What `work` makes of the Euclidean distances from each row of `from`, by its index, to all of `to`.
pub(super) fn by_distances<T: Send>(
    from: ArrayView2<f64>,
    to: ArrayView2<f64>,
    job: &Job,
    work: impl Fn(usize, &[f64]) -> T + Sync,
) -> Result<Vec<T>, Cancelled> {
    let squares: Vec<f64> = to.rows().into_iter().map(|row| row.dot(&row)).collect();
    let block = |(number, rows): (usize, ArrayView2<f64>)| {
        job.check()?;
        let mut products = Array2::zeros((rows.nrows(), to.nrows()));
        ndarray::linalg::general_mat_mul(1.0, &rows, &to.t(), 0.0, &mut products);
        let each = rows
            .rows()
            .into_iter()
            .zip(products.rows())
            .enumerate()
            .map(|(place, (row, products))| {
                let own = row.dot(&row);
                // What rounding leaves of the distance between two equal rows is no distance.
                let distance = |(product, square): (&f64, &f64)| {
                    let left = own + square - 2.0 * product;
                    (if left > 1e-12 * own { left } else { 0.0 }).sqrt()
                };
                work(
                    number * BLOCK + place,
                    &products
                        .to_slice()
                        .unwrap_or_default()
                        .iter()
                        .zip(&squares)
                        .map(distance)
                        .collect_vec(),
                )
            });
        Ok(each.collect_vec())
    };
    let blocks = from
        .axis_chunks_iter(Axis(0), BLOCK)
        .enumerate()
        .collect_vec();
    Ok(blocks
        .into_par_iter()
        .map(block)
        .collect::<Result<Vec<_>, Cancelled>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// The `count` least of `distances` but the one at `except`, each after its index, the least first.
pub(super) fn nearest(distances: &[f64], count: usize, except: Option<usize>) -> Vec<(usize, f64)> {
    let mut least: Vec<(usize, f64)> = Vec::with_capacity(count + 1);
    let mut bound = f64::INFINITY;
    for (index, &distance) in distances.iter().enumerate() {
        if distance < bound && Some(index) != except {
            least.insert(
                least.partition_point(|other| other.1 <= distance),
                (index, distance),
            );
            least.truncate(count);
            bound = least
                .last()
                .filter(|_| least.len() == count)
                .map_or(bound, |last| last.1);
        }
    }
    least
}

/// How far the `count` nearest neighbors of each point on a map are its neighbors in truth, from 0 to 1
/// (Venna and Kaski 2001). `count` must be less than half of the points. Of many points, an even sample is checked.
pub fn trustworthiness(
    features: ArrayView2<f64>,
    points: ArrayView2<f64>,
    count: usize,
    job: &Job,
) -> Result<f64, Cancelled> {
    let step = features.nrows().div_ceil(MAX_PROBES).max(1);
    let shown = by_distances(
        points.slice(s![..;step, ..]),
        points,
        job,
        |probe, distances| nearest(distances, count, Some(probe * step)),
    )?;
    let excesses = by_distances(
        features.slice(s![..;step, ..]),
        features,
        job,
        |row, distances| {
            // The point itself is among those that are closer, which makes ranks count from 1.
            let rank = |&(other, _): &(usize, f64)| {
                distances
                    .iter()
                    .filter(|&&distance| distance < distances[other])
                    .count()
            };
            shown[row]
                .iter()
                .map(|other| rank(other).saturating_sub(count))
                .sum::<usize>()
        },
    )?;
    let (n, k) = (features.nrows() as f64, count as f64);
    Ok(1.0
        - excesses.iter().sum::<usize>() as f64 * 2.0
            / (excesses.len() as f64 * k * (2.0 * n - 3.0 * k - 1.0)))
}
