//! Weighted linear regression on sparse features, with forward selection and standard errors.

use std::cell::OnceCell;

use itertools::{Itertools, izip};
use ndarray::{Array1, Array2};

/// An exact fit has no error, and so no finite t. This stands in for it.
pub const MAX_T: f64 = 999.0;
/// A feature with less than this share of its variance left is collinear with those before it.
const COLLINEAR: f64 = 1e-6;

/// One observation.
#[derive(Clone, Debug)]
pub struct Observation {
    /// The features that are not zero, with their values.
    pub features: Vec<(u32, f32)>,
    /// What is to be explained.
    pub response: f64,
    /// How much it counts; above zero.
    pub weight: f64,
    /// Observations in one cluster may have related errors. A cluster's come one after another.
    pub cluster: usize,
}

/// Kish's effective number of observations with these weights.
pub fn effective_count(weights: impl IntoIterator<Item = f64>) -> f64 {
    let mut clusters = Clusters::default();
    weights
        .into_iter()
        .enumerate()
        .for_each(|(cluster, weight)| clusters.add(cluster, weight));
    clusters.effective_count()
}

/// Sums of the weights of clusters, whose observations come one after another.
#[derive(Default)]
struct Clusters {
    latest: (usize, f64),
    sum: f64,
    squares: f64,
}

impl Clusters {
    fn add(&mut self, cluster: usize, weight: f64) {
        let before = if self.latest.0 == cluster {
            self.latest.1
        } else {
            0.0
        };
        self.latest = (cluster, before + weight);
        self.sum += weight;
        self.squares += weight * (2.0 * before + weight);
    }

    fn effective_count(&self) -> f64 {
        if self.sum > 0.0 {
            self.sum * self.sum / self.squares
        } else {
            0.0
        }
    }
}

/// Observations, with the weighted sums that fits to them share.
pub struct Sample<'a> {
    rows: Vec<&'a Observation>,
    /// The rows that have each feature, with its value there.
    columns: Vec<Vec<(u32, f32)>>,
    total_weight: f64,
    means: Vec<f64>,
    mean_response: f64,
    variances: Vec<f64>,
    /// Each feature's covariance with the response.
    shared: Vec<f64>,
    supports: Vec<f64>,
    /// Each feature's covariance with every feature, once it is asked for.
    covariances: Vec<OnceCell<Array1<f64>>>,
}

/// When forward selection stops.
#[derive(Clone, Copy, Debug)]
pub struct Stopping {
    /// The most features.
    pub most: usize,
    /// The least t with which a feature enters.
    pub least_t: f64,
    /// The least share of the response's variance that a feature must newly explain.
    pub least_share: f64,
    /// The least share of a feature's own variance that the chosen ones must leave unexplained.
    pub least_novelty: f64,
}

/// A fitted plane.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The features that it uses.
    pub features: Vec<u32>,
    /// Each one's coefficient; 0 for one that those before it determine.
    pub coefficients: Vec<f64>,
    intercept: f64,
    /// The inverse of the features' weighted covariance matrix.
    inverse: Array2<f64>,
}

impl<'a> Sample<'a> {
    /// Gathers `rows`, whose features are numbered below `features`.
    pub fn new(rows: impl IntoIterator<Item = &'a Observation>, features: usize) -> Self {
        let rows = rows.into_iter().collect_vec();
        let total_weight = rows
            .iter()
            .map(|row| row.weight)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let mean_response = rows
            .iter()
            .map(|row| row.weight * row.response)
            .sum::<f64>()
            / total_weight;
        let mut lengths = vec![0; features];
        rows.iter()
            .flat_map(|row| &row.features)
            .for_each(|entry| lengths[entry.0 as usize] += 1);
        let mut columns = lengths.into_iter().map(Vec::with_capacity).collect_vec();
        for (index, row) in (0..).zip(&rows) {
            for &(feature, value) in &row.features {
                columns[feature as usize].push((index, value));
            }
        }
        let cases = rows
            .iter()
            .map(|row| {
                (
                    row.weight / total_weight,
                    row.response - mean_response,
                    row.cluster,
                )
            })
            .collect_vec();
        let summary = |column: &Vec<(u32, f32)>| {
            let ([mut mean, mut squares, mut shared], mut support) =
                ([0.0; 3], Clusters::default());
            for &(row, x) in column {
                let ((weight, response, cluster), x) = (cases[row as usize], f64::from(x));
                mean += weight * x;
                squares += weight * x * x;
                shared += weight * x * response;
                support.add(cluster, weight);
            }
            (
                mean,
                (squares - mean * mean).max(0.0),
                shared,
                support.effective_count(),
            )
        };
        let (means, variances, shared, supports) = columns.iter().map(summary).multiunzip();
        Self {
            rows,
            columns,
            total_weight,
            means,
            mean_response,
            variances,
            shared,
            supports,
            covariances: vec![OnceCell::new(); features],
        }
    }

    /// The effective number of independent observations.
    pub fn size(&self) -> f64 {
        let mut clusters = Clusters::default();
        self.rows
            .iter()
            .for_each(|row| clusters.add(row.cluster, row.weight));
        clusters.effective_count()
    }

    /// The effective number of independent observations in which `feature` is not zero.
    pub fn support(&self, feature: u32) -> f64 {
        self.supports[feature as usize]
    }

    fn column(&self, feature: u32) -> impl Iterator<Item = (&Observation, f64)> {
        let entries = self.columns[feature as usize].iter();
        entries.map(|&(row, value)| (self.rows[row as usize], f64::from(value)))
    }

    /// The weighted mean of a value for each row.
    fn average(&self, values: impl Iterator<Item = f64>) -> f64 {
        izip!(&self.rows, values)
            .map(|(row, value)| row.weight * value)
            .sum::<f64>()
            / self.total_weight
    }

    /// The weighted variance of the response.
    pub fn response_variance(&self) -> f64 {
        self.average(
            self.rows
                .iter()
                .map(|row| (row.response - self.mean_response).powi(2)),
        )
    }

    /// The weighted variance of a feature.
    pub fn variance(&self, feature: u32) -> f64 {
        self.variances[feature as usize]
    }

    /// The covariance of `feature` with every feature.
    fn covariances(&self, feature: u32) -> &Array1<f64> {
        self.covariances[feature as usize].get_or_init(|| {
            let mut sums = self
                .means
                .iter()
                .map(|mean| -mean * self.means[feature as usize])
                .collect_vec();
            for (row, x) in self.column(feature) {
                let scale = row.weight * x / self.total_weight;
                for &(other, y) in &row.features {
                    sums[other as usize] += scale * f64::from(y);
                }
            }
            sums.into()
        })
    }

    /// What `fit` makes of each row.
    fn predictions(&self, fit: &Fit) -> Vec<f64> {
        let mut predictions = vec![fit.intercept; self.rows.len()];
        for (&feature, slope) in izip!(&fit.features, &fit.coefficients) {
            for &(row, x) in &self.columns[feature as usize] {
                predictions[row as usize] += slope * f64::from(x);
            }
        }
        predictions
    }

    fn residuals(&self, fit: &Fit) -> Vec<f64> {
        izip!(&self.rows, self.predictions(fit))
            .map(|(row, prediction)| row.response - prediction)
            .collect()
    }

    fn mean_square(&self, values: &[f64]) -> f64 {
        self.average(values.iter().map(|value| value * value))
    }

    /// The weighted correlation between two features that vary.
    pub fn correlation_of(&self, a: u32, b: u32) -> f64 {
        self.covariances(a)[b as usize] / (self.variance(a) * self.variance(b)).sqrt()
    }

    /// Adds, one at a time, the feature that explains most of what is left. One of several
    /// collinear features so speaks for them all; in a tie, the earliest.
    ///
    /// `preference(feature, chosen)` multiplies what a feature explains, and 0 rules it out.
    pub fn select_forward(
        &self,
        preference: impl Fn(u32, &[u32]) -> f64,
        stopping: Stopping,
    ) -> Vec<u32> {
        let variances = &self.variances;
        // What is left of each once the chosen features are regressed out.
        let mut left = Array1::from(variances.clone());
        let mut shared = Array1::from(self.shared.clone());
        let total = self.response_variance();
        let mut unexplained = total;
        let size = effective_count(self.rows.iter().map(|row| row.weight));

        let (mut chosen, mut factors): (Vec<u32>, Vec<Array1<f64>>) = Default::default();
        while chosen.len() < stopping.most {
            let freedom = size - chosen.len() as f64 - 2.0;
            let merits = (0..left.len()).filter_map(|feature| {
                let gain = shared[feature].powi(2) / left[feature];
                let enters = left[feature]
                    > stopping.least_novelty * variances[feature].max(COLLINEAR)
                    && gain > stopping.least_share * total
                    && gain * freedom > stopping.least_t.powi(2) * (unexplained - gain).max(0.0);
                let merit = enters.then(|| gain * preference(feature as u32, &chosen));
                Some((feature, gain, merit.filter(|&merit| merit > 0.0)?))
            });
            let best = merits.reduce(|best, next| {
                if next.2 > best.2 * (1.0 + 1e-9) {
                    next
                } else {
                    best
                }
            });
            let Some((best, gain, _)) = best else { break };
            unexplained -= gain;
            let mut factor = self.covariances(best as u32).clone();
            for earlier in &factors {
                factor.scaled_add(-earlier[best], earlier);
            }
            let spread = left[best].sqrt();
            factor /= spread;
            let slope = shared[best] / spread;
            shared.scaled_add(-slope, &factor);
            left -= &factor.pow2();
            factors.push(factor);
            chosen.push(best as u32);
        }
        chosen
    }

    /// Least squares on `features` and an intercept.
    pub fn fit(&self, features: &[u32]) -> Fit {
        let indices = features
            .iter()
            .map(|&feature| feature as usize)
            .collect_vec();
        let mut matrix = Array2::zeros((features.len(), features.len()));
        for (mut row, &feature) in matrix.rows_mut().into_iter().zip(features) {
            row += &self.covariances(feature).select(ndarray::Axis(0), &indices);
        }
        let inverse = invert(matrix, COLLINEAR);
        let shared = Array1::from_iter(indices.iter().map(|&feature| self.shared[feature]));
        let coefficients = inverse.dot(&shared).to_vec();
        let at_means: f64 = indices
            .iter()
            .zip(&coefficients)
            .map(|(&feature, slope)| self.means[feature] * slope)
            .sum();
        Fit {
            features: features.to_vec(),
            coefficients,
            intercept: self.mean_response - at_means,
            inverse,
        }
    }

    /// The weighted correlation between the response and what `fit` makes of it; 0 if either is constant.
    pub fn correlation(&self, fit: &Fit) -> f64 {
        let mut predictions = self.predictions(fit);
        let mean = self.average(predictions.iter().copied());
        predictions
            .iter_mut()
            .for_each(|prediction| *prediction -= mean);
        let variance = self.mean_square(&predictions);
        let shared = self.average(
            izip!(&self.rows, predictions)
                .map(|(row, prediction)| prediction * (row.response - self.mean_response)),
        );
        let scale = (variance * self.response_variance()).sqrt();
        if fit.features.is_empty() || scale == 0.0 {
            0.0
        } else {
            (shared / scale).clamp(-1.0, 1.0)
        }
    }

    /// The fit of exmol's `lime_explain` to all the features, and its t for each.
    ///
    /// It has no intercept, takes the plain mean off the response, and adds `ridge` to the weighted sums of squares. Its error
    /// is the sum of the unweighted squared residuals over `freedom`, so that distant observations make every t smaller.
    pub fn fit_as_exmol(&self, ridge: f64, freedom: usize) -> (Fit, Vec<f64>) {
        let (features, means) = (
            (0..self.means.len() as u32).collect_vec(),
            Array1::from(self.means.clone()),
        );
        let centre =
            self.rows.iter().map(|row| row.response).sum::<f64>() / self.rows.len().max(1) as f64;
        let mut matrix = Array2::eye(features.len()) * ridge;
        for (mut row, &feature, &mean) in izip!(matrix.rows_mut(), &features, &means) {
            row.scaled_add(
                self.total_weight,
                &(self.covariances(feature) + &means * mean),
            );
        }
        let inverse = invert(matrix, 0.0);
        let shared = (Array1::from(self.shared.clone()) + &means * (self.mean_response - centre))
            * self.total_weight;
        let fit = Fit {
            features,
            coefficients: inverse.dot(&shared).to_vec(),
            intercept: centre,
            inverse,
        };
        let error = self
            .residuals(&fit)
            .iter()
            .map(|residual| residual * residual)
            .sum::<f64>()
            / freedom as f64;
        let t = fit.t_statistics(&(&fit.inverse.diag() * error));
        (fit, t)
    }

    /// The t of each coefficient, when weights say only how much an observation matters.
    ///
    /// The error is the larger of two sandwich estimates. One sums residuals by cluster. The other
    /// gives each observation the mean squared residual, since the first is too small for a feature
    /// that few observations have.
    pub fn robust_t(&self, fit: &Fit) -> Vec<f64> {
        if fit.features.is_empty() {
            return Vec::new();
        }
        let mut centred = Array2::zeros((self.rows.len(), fit.features.len()));
        for (mut column, &feature) in izip!(centred.columns_mut(), &fit.features) {
            column.fill(-self.means[feature as usize]);
            self.columns[feature as usize]
                .iter()
                .for_each(|&(row, x)| column[row as usize] += f64::from(x));
        }
        let (influences, residuals) = (centred.dot(&fit.inverse), self.residuals(fit));
        let [mut clustered, mut pooled, mut pull] = [(); 3].map(|()| vec![0.0; fit.features.len()]);
        for (place, (row, influences)) in izip!(&self.rows, influences.rows()).enumerate() {
            let ends_cluster = self
                .rows
                .get(place + 1)
                .is_none_or(|next| next.cluster != row.cluster);
            let share = row.weight / self.total_weight;
            for (clustered, pooled, pull, influence) in
                izip!(&mut clustered, &mut pooled, &mut pull, influences)
            {
                *pooled += (share * influence).powi(2);
                *pull += residuals[place] * share * influence;
                if ends_cluster {
                    *clustered += std::mem::take(pull).powi(2);
                }
            }
        }
        let error = self.mean_square(&residuals);
        let clustered = Array1::from_iter(
            izip!(clustered, pooled)
                .map(|(clustered, pooled): (f64, f64)| clustered.max(pooled * error)),
        );
        let size = effective_count(self.rows.iter().map(|row| row.weight));
        let freedom = (size - fit.features.len() as f64 - 1.0).max(1.0);
        fit.t_statistics(&(clustered * (size / freedom)))
    }
}

impl Fit {
    fn t_statistics(&self, variances: &Array1<f64>) -> Vec<f64> {
        let t = self
            .coefficients
            .iter()
            .zip(variances)
            .map(|(slope, variance)| slope / variance.sqrt());
        t.map(|t| {
            if t.is_nan() {
                0.0
            } else {
                t.clamp(-MAX_T, MAX_T)
            }
        })
        .collect()
    }
}

/// Inverts a covariance matrix by the sweep operator (Goodnight 1979). A feature that those before
/// it determine, to within `tolerance` of its variance, is left out, with zeros in its row and column.
fn invert(mut matrix: Array2<f64>, tolerance: f64) -> Array2<f64> {
    let variances = matrix.diag().to_owned();
    for (k, variance) in variances.into_iter().enumerate() {
        let pivot = matrix[[k, k]];
        let mut swept = matrix.row(k).to_owned();
        if pivot > tolerance * variance.max(tolerance) {
            for (mut row, &entry) in matrix.rows_mut().into_iter().zip(&swept) {
                row.scaled_add(-entry / pivot, &swept);
            }
            swept /= pivot;
            swept[k] = -pivot.recip();
        } else {
            swept.fill(0.0);
        }
        matrix.row_mut(k).assign(&swept);
        matrix.column_mut(k).assign(&swept);
    }
    -matrix
}
