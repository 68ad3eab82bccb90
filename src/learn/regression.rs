//! Weighted linear regression on sparse features, with forward selection and standard errors.

use itertools::Itertools;
use ndarray::{Array1, Array2};
use statrs::distribution::{ContinuousCDF, StudentsT};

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
    let (sum, squares) = weights
        .into_iter()
        .fold((0.0, 0.0), |(sum, squares), w| (sum + w, squares + w * w));
    if sum > 0.0 { sum * sum / squares } else { 0.0 }
}

/// The two-sided p-value of `t`.
pub fn p_value(t: f64, degrees_of_freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees_of_freedom).map_or(1.0, |student| 2.0 * student.sf(t.abs()))
}

/// Which of several tests stay significant at `level` after Holm's correction.
pub fn holm(p_values: &[f64], level: f64) -> Vec<bool> {
    let order = (0..p_values.len()).sorted_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut significant = vec![false; p_values.len()];
    for (rank, test) in order.enumerate() {
        if p_values[test] * (p_values.len() - rank) as f64 > level {
            break;
        }
        significant[test] = true;
    }
    significant
}

/// Which of several tests stay significant at `level`, when the earlier ones were expected to be
/// the stronger. They get more of the level, and each success passes its part on (Wiens 2003).
pub fn fallback(p_values: &[f64], level: f64) -> Vec<bool> {
    let mut passed_on = 0.0;
    let test = |(place, &p_value): (u32, &f64)| {
        let allowed = passed_on + level / f64::from(place * (place + 1));
        passed_on = if p_value <= allowed { allowed } else { 0.0 };
        p_value <= allowed
    };
    (1..).zip(p_values).map(test).collect()
}

/// Observations, with the weighted sums that fits to them share.
pub struct Sample<'a> {
    rows: Vec<&'a Observation>,
    /// The rows that have each feature, with its value there.
    columns: Vec<Vec<(u32, f32)>>,
    total_weight: f64,
    means: Vec<f64>,
    mean_response: f64,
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
        let (mut columns, mut means) = (vec![Vec::new(); features], vec![0.0; features]);
        for (index, row) in (0..).zip(&rows) {
            for &(feature, value) in &row.features {
                columns[feature as usize].push((index, value));
                means[feature as usize] += row.weight * f64::from(value) / total_weight;
            }
        }
        let mean_response = rows
            .iter()
            .map(|row| row.weight * row.response)
            .sum::<f64>()
            / total_weight;
        Self {
            rows,
            columns,
            total_weight,
            means,
            mean_response,
        }
    }

    /// The number of observations.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// The effective number of clusters among `rows`.
    fn clusters<'r>(rows: impl Iterator<Item = &'r Observation>) -> f64 {
        let clusters = rows.chunk_by(|row| row.cluster);
        effective_count(
            clusters
                .into_iter()
                .map(|(_, rows)| rows.map(|row| row.weight).sum()),
        )
    }

    /// The effective number of independent observations.
    pub fn size(&self) -> f64 {
        Self::clusters(self.rows.iter().copied())
    }

    /// The effective number of independent observations in which `feature` is not zero.
    pub fn support(&self, feature: u32) -> f64 {
        Self::clusters(self.column(feature).map(|(row, _)| row))
    }

    fn column(&self, feature: u32) -> impl Iterator<Item = (&Observation, f64)> {
        let entries = self.columns[feature as usize].iter();
        entries.map(|&(row, value)| (self.rows[row as usize], f64::from(value)))
    }

    fn average(&self, value: impl Fn(&Observation) -> f64) -> f64 {
        self.rows
            .iter()
            .map(|row| row.weight * value(row))
            .sum::<f64>()
            / self.total_weight
    }

    /// The weighted variance of the response.
    pub fn response_variance(&self) -> f64 {
        self.average(|row| (row.response - self.mean_response).powi(2))
    }

    /// The weighted variance of a feature.
    pub fn variance(&self, feature: u32) -> f64 {
        let squares: f64 = self
            .column(feature)
            .map(|(row, x)| row.weight * x * x)
            .sum();
        (squares / self.total_weight - self.means[feature as usize].powi(2)).max(0.0)
    }

    fn covariance_with_response(&self, feature: u32) -> f64 {
        let products = self
            .column(feature)
            .map(|(row, x)| row.weight * x * (row.response - self.mean_response));
        products.sum::<f64>() / self.total_weight
    }

    /// The covariance of `feature` with every feature.
    fn covariances(&self, feature: u32) -> Array1<f64> {
        let mut sums = Array1::from_iter(
            self.means
                .iter()
                .map(|mean| -mean * self.means[feature as usize]),
        );
        for (row, x) in self.column(feature) {
            let scale = row.weight * x / self.total_weight;
            for &(other, y) in &row.features {
                sums[other as usize] += scale * f64::from(y);
            }
        }
        sums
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
        let all = || 0..self.columns.len() as u32;
        let variances = Array1::from_iter(all().map(|feature| self.variance(feature)));
        // What is left of each once the chosen features are regressed out.
        let mut left = variances.clone();
        let mut shared =
            Array1::from_iter(all().map(|feature| self.covariance_with_response(feature)));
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
            let mut factor = self.covariances(best as u32);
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

    /// Least squares on `features` and an intercept, with `ridge` added to their weighted sums of squares.
    pub fn fit(&self, features: &[u32], ridge: f64) -> Fit {
        let indices = features
            .iter()
            .map(|&feature| feature as usize)
            .collect_vec();
        let mut matrix = Array2::eye(features.len()) * (ridge / self.total_weight);
        for (mut row, &feature) in matrix.rows_mut().into_iter().zip(features) {
            row += &self.covariances(feature).select(ndarray::Axis(0), &indices);
        }
        let inverse = invert(matrix);
        let shared = Array1::from_iter(
            features
                .iter()
                .map(|&feature| self.covariance_with_response(feature)),
        );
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
        let predict = fit.predictor(self.columns.len());
        let mean = self.average(&predict);
        let variance = self.average(|row| (predict(row) - mean).powi(2));
        let shared =
            self.average(|row| (predict(row) - mean) * (row.response - self.mean_response));
        let scale = (variance * self.response_variance()).sqrt();
        if fit.features.is_empty() || scale == 0.0 {
            0.0
        } else {
            (shared / scale).clamp(-1.0, 1.0)
        }
    }

    /// The textbook t of each coefficient, which takes a weight for an inverse variance.
    pub fn classical_t(&self, fit: &Fit) -> Vec<f64> {
        let predict = fit.predictor(self.columns.len());
        let freedom = self.rows.len().saturating_sub(fit.features.len() + 1);
        let error = self.average(|row| (row.response - predict(row)).powi(2)) / freedom as f64;
        fit.t_statistics(&fit.inverse.diag().mapv(|inverse| inverse * error))
    }

    /// The t of each coefficient, when weights say only how much an observation matters.
    ///
    /// The error is the larger of two sandwich estimates. One sums residuals by cluster. The other
    /// gives each observation the mean squared residual, since the first is too small for a feature
    /// that few observations have.
    pub fn robust_t(&self, fit: &Fit) -> Vec<f64> {
        let predict = fit.predictor(self.columns.len());
        let places = fit.places(self.columns.len());
        let means = Array1::from_iter(
            fit.features
                .iter()
                .map(|&feature| self.means[feature as usize]),
        );
        let centre = -fit.inverse.dot(&means);
        let zeros = || Array1::<f64>::zeros(fit.features.len());
        let (mut clustered, mut pooled) = (zeros(), zeros());
        for cluster in self.rows.chunk_by(|a, b| a.cluster == b.cluster) {
            let mut pull = zeros();
            for row in cluster {
                let mut influence = centre.clone();
                for &(feature, value) in &row.features {
                    if let Some(place) = places[feature as usize] {
                        influence.scaled_add(value.into(), &fit.inverse.row(place));
                    }
                }
                influence *= row.weight / self.total_weight;
                pull.scaled_add(row.response - predict(row), &influence);
                pooled += &influence.pow2();
            }
            clustered += &pull.pow2();
        }
        pooled *= self.average(|row| (row.response - predict(row)).powi(2));
        clustered.zip_mut_with(&pooled, |clustered, &pooled| {
            *clustered = clustered.max(pooled)
        });
        let size = effective_count(self.rows.iter().map(|row| row.weight));
        let freedom = (size - fit.features.len() as f64 - 1.0).max(1.0);
        fit.t_statistics(&(clustered * (size / freedom)))
    }
}

impl Fit {
    /// Where each of `count` features comes in this fit, if it does.
    fn places(&self, count: usize) -> Vec<Option<usize>> {
        let mut places = vec![None; count];
        for (place, &feature) in self.features.iter().enumerate() {
            places[feature as usize] = Some(place);
        }
        places
    }

    fn predictor(&self, count: usize) -> impl Fn(&Observation) -> f64 {
        let places = self.places(count);
        move |row| {
            let terms = row.features.iter().filter_map(|&(feature, value)| {
                Some(self.coefficients[places[feature as usize]?] * f64::from(value))
            });
            self.intercept + terms.sum::<f64>()
        }
    }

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
/// it determine is left out, with zeros in its row and column.
fn invert(mut matrix: Array2<f64>) -> Array2<f64> {
    let variances = matrix.diag().to_owned();
    for (k, variance) in variances.into_iter().enumerate() {
        let pivot = matrix[[k, k]];
        let mut swept = matrix.row(k).to_owned();
        if pivot > COLLINEAR * variance.max(COLLINEAR) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_success_passes_its_part_of_the_level_on_and_a_failure_does_not() {
        // The parts of 0.06 are 0.03, 0.01 and 0.005.
        assert_eq!(fallback(&[0.029, 0.039, 0.044], 0.06), [true, true, true]);
        assert_eq!(fallback(&[0.031, 0.009, 0.014], 0.06), [false, true, true]);
        assert_eq!(fallback(&[0.029, 0.041, 0.006], 0.06), [true, false, false]);
    }
}
