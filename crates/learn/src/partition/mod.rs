//! Clustering cases, and judging the clusters.

mod scores;

use itertools::{Itertools, izip};
use linfa::DatasetBase;
use linfa::traits::{Fit, Predict, Transformer};
use linfa_clustering::{Dbscan, GaussianMixtureModel, KMeans};
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand_xoshiro::Xoshiro256Plus;
use rand_xoshiro::rand_core::SeedableRng;
use serde::{Deserialize, Serialize};
use sillage_base::random::DEFAULT_SEED;
use sillage_base::{Cancelled, Job};

use crate::cluster::components;
use crate::metrics::quantile;
use crate::project::{by_distances, leading, nearest};
use crate::{OutOfRange, for_linfa};

pub use scores::{Agreement, silhouette};

/// The most cases. Agglomeration holds the distance between every two.
pub const MAX_CASES: usize = 10_000;

/// Cases could not be clustered.
#[derive(Debug, thiserror::Error)]
pub enum PartitionError {
    /// The method did not settle.
    #[error("the clustering failed ({0}); try fewer clusters")]
    Failed(String),
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A way to cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The best of ten runs of k-means.
    Kmeans,
    /// A mixture of Gaussians with full covariances.
    Mixture,
    /// Dense regions. What lies in none is in no cluster.
    Dbscan,
    /// Ward's linkage.
    Agglomerative,
    /// k-means on the leading eigenvectors of the graph of nearest neighbors.
    Spectral,
}

/// How to cluster.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionOptions {
    /// The way.
    pub method: Method,
    /// The number of clusters, except for DBSCAN.
    pub count: usize,
    /// The size of a case's neighborhood, with the case itself: in the spectral graph, or in a dense region.
    pub neighbors: usize,
    /// DBSCAN's reach. If absent, it is such that half of the cases have their neighborhood within it.
    pub distance: Option<f64>,
    /// The seed of the first centres.
    pub seed: u64,
}

impl Default for PartitionOptions {
    fn default() -> Self {
        Self {
            method: Method::Kmeans,
            count: 4,
            neighbors: 10,
            distance: None,
            seed: DEFAULT_SEED,
        }
    }
}

fn failed(error: impl ToString) -> PartitionError {
    PartitionError::Failed(error.to_string())
}

impl PartitionOptions {
    /// Fails if so many cases cannot be clustered with these options.
    pub fn check(&self, cases: usize) -> Result<(), OutOfRange> {
        OutOfRange::check_count("the number of molecules to cluster", cases, 3, MAX_CASES)?;
        OutOfRange::check_count("neighbors", self.neighbors, 2, 200)
    }

    /// The cluster of each row, if it is in one. They are numbered from 0, the largest first.
    pub fn run(
        &self,
        points: ArrayView2<f64>,
        job: &Job,
    ) -> Result<Vec<Option<usize>>, PartitionError> {
        self.check(points.nrows())?;
        if self.method != Method::Dbscan {
            let distinct = points
                .rows()
                .into_iter()
                .map(|row| row.mapv(f64::to_bits))
                .unique()
                .count();
            OutOfRange::check_count("count", self.count, 1, distinct.min(200))?;
        }
        let all = |clusters: Vec<usize>| clusters.into_iter().map(Some).collect_vec();
        let clusters = match self.method {
            Method::Kmeans => all(self.kmeans(points)?),
            Method::Mixture => {
                let data = DatasetBase::from(for_linfa(points));
                let settings = GaussianMixtureModel::params_with_rng(self.count, self.rng())
                    .max_n_iterations(1_000)
                    .reg_covariance(1e-4);
                all(settings
                    .fit(&data)
                    .map_err(failed)?
                    .predict(data.records())
                    .to_vec())
            }
            Method::Dbscan => {
                let reaches = self
                    .neighborhoods(points, job)?
                    .iter()
                    .filter_map(|near| Some(near.last()?.1))
                    .collect();
                let distance = self
                    .distance
                    .unwrap_or_else(|| quantile(reaches, 0.5).max(1e-9));
                OutOfRange::check("distance", distance, 1e-9, 1e15)?;
                Dbscan::params(self.neighbors)
                    .tolerance(distance)
                    .transform(&for_linfa(points))
                    .map_err(failed)?
                    .to_vec()
            }
            Method::Agglomerative => all(self.agglomerate(points, job)?),
            Method::Spectral => all(self.kmeans(self.spectrum(points, job)?.view())?),
        };
        let sizes = clusters.iter().flatten().counts();
        let order = clusters
            .iter()
            .flatten()
            .unique()
            .sorted_by_key(|cluster| std::cmp::Reverse(sizes[cluster]))
            .collect_vec();
        Ok(clusters
            .iter()
            .map(|cluster| order.iter().position(|&&other| Some(other) == *cluster))
            .collect())
    }

    fn rng(&self) -> Xoshiro256Plus {
        Xoshiro256Plus::seed_from_u64(self.seed)
    }

    fn kmeans(&self, points: ArrayView2<f64>) -> Result<Vec<usize>, PartitionError> {
        let data = DatasetBase::from(for_linfa(points));
        let fitted = KMeans::params_with_rng(self.count, self.rng())
            .n_runs(10)
            .fit(&data)
            .map_err(failed)?;
        Ok(fitted.predict(data.records()).to_vec())
    }

    fn neighborhoods(
        &self,
        points: ArrayView2<f64>,
        job: &Job,
    ) -> Result<Vec<Vec<(usize, f64)>>, Cancelled> {
        by_distances(points, points, job, |row, distances| {
            nearest(distances, self.neighbors - 1, Some(row))
        })
    }

    fn agglomerate(&self, points: ArrayView2<f64>, job: &Job) -> Result<Vec<usize>, Cancelled> {
        let later = |row: usize, distances: &[f64]| {
            distances[row + 1..]
                .iter()
                .map(|&distance| distance as f32)
                .collect_vec()
        };
        let (mut condensed, count) = (
            by_distances(points, points, job, later)?.concat(),
            points.nrows(),
        );
        let dendrogram = kodama::linkage(&mut condensed, count, kodama::Method::Ward);
        // Step `i` makes the node `count + i`.
        let joins = dendrogram.steps()[..count - self.count].iter().zip(count..);
        let mut roots = components(
            2 * count,
            joins.flat_map(|(step, node)| [(step.cluster1, node), (step.cluster2, node)]),
        );
        roots.truncate(count);
        Ok(roots)
    }

    /// The leading eigenvectors of the random walk on the graph of neighbors (Shi and Malik 2000).
    fn spectrum(&self, points: ArrayView2<f64>, job: &Job) -> Result<Array2<f64>, Cancelled> {
        let near = self.neighborhoods(points, job)?;
        let edges = near
            .iter()
            .enumerate()
            .flat_map(|(row, near)| near.iter().flat_map(move |it| [(row, it.0), (it.0, row)]))
            .collect_vec();
        let mut degrees = Array1::<f64>::zeros(points.nrows());
        edges.iter().for_each(|edge| degrees[edge.0] += 1.0);
        let scale = degrees.mapv(|degree| degree.sqrt().recip());
        // Adding the identity makes every eigenvalue positive, and keeps their order.
        let edges = edges
            .into_iter()
            .sorted()
            .dedup_with_count()
            .map(|(count, (a, b))| (a, b, count as f64 * scale[a] * scale[b]))
            .collect_vec();
        let times = |rows: ArrayView2<f64>| {
            let (columns, width) = (rows.reversed_axes(), rows.nrows());
            let columns = columns.as_standard_layout();
            let mut moved = columns.to_owned();
            if let (Some(from), Some(to)) = (columns.as_slice(), moved.as_slice_mut()) {
                for &(a, b, weight) in &edges {
                    izip!(&mut to[a * width..][..width], &from[b * width..][..width])
                        .for_each(|(to, from)| *to += weight * from);
                }
            }
            moved.reversed_axes()
        };
        Ok(leading(points.nrows(), self.count, times, job)?
            .1
            .reversed_axes()
            * scale.view().insert_axis(Axis(1)))
    }
}
