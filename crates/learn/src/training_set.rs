//! What every learner is given.

use itertools::izip;
use ndarray::Array2;

use crate::Observation;

/// What a learner's outputs are measured by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The squared error of a number.
    Squared,
    /// The cross-entropy of yes or no, against log-odds.
    Logistic,
}

impl Loss {
    /// The derivative of the loss with respect to `output`. An unknown target is masked, and a bound costs
    /// nothing while it is met.
    pub fn error(self, output: f32, target: Observation<f32>) -> f32 {
        let predicted = match self {
            _ if target == Observation::Unknown => return 0.0,
            Self::Squared => output,
            Self::Logistic => super::sigmoid(output),
        };
        target
            .target_for(predicted)
            .map_or(0.0, |target| predicted - target)
    }

    /// The same in double precision, with the second derivative.
    pub fn slopes(self, output: f64, target: Observation<f32>) -> (f64, f64) {
        let (predicted, curvature) = match self {
            _ if target == Observation::Unknown => return (0.0, 0.0),
            Self::Squared => (output, 1.0),
            Self::Logistic => {
                let probability = super::probability(output);
                (probability, (probability * (1.0 - probability)).max(1e-6))
            }
        };
        let target = target.map(f64::from).target_for(predicted);
        (target.map_or(0.0, |target| predicted - target), curvature)
    }
}

/// What a case is about, and who observed it. Subjects and sources are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    /// Cases of one subject have the same inputs.
    pub subject: usize,
    /// A source has at most one case of a subject.
    pub source: usize,
    /// How much the source counts against the others.
    pub weight: f32,
}

/// Cases to learn from. Every number is finite.
#[derive(Clone, Debug)]
pub struct TrainingSet {
    /// Cases × features, in row-major order.
    pub features: Array2<f32>,
    /// Cases × tasks.
    pub targets: Array2<Observation<f32>>,
    /// How much each case counts; 1 on average.
    pub weights: Vec<f32>,
    /// What the targets are.
    pub loss: Loss,
    /// One for each case if there are several sources, and otherwise none.
    pub origins: Vec<Origin>,
}

impl TrainingSet {
    /// For each task, the weighted sum of its known targets and the sum of their weights.
    pub(crate) fn weighted_sums(&self) -> impl Iterator<Item = (f64, f64)> {
        self.targets.columns().into_iter().map(|targets| {
            let known = izip!(targets, &self.weights)
                .filter_map(|(target, &weight)| Some((target.value()?, f64::from(weight))));
            known.fold((0.0, 0.0), |(sum, total), (value, weight)| {
                (sum + f64::from(value) * weight, total + weight)
            })
        })
    }

    /// The weighted mean of each task; 0 if nothing is known of it.
    pub fn means(&self) -> Vec<f32> {
        let means = self
            .weighted_sums()
            .map(|(sum, total)| sum / total.max(f64::MIN_POSITIVE));
        means.map(|mean| mean as f32).collect()
    }

    /// The standard deviation of each task, which is above 0.
    pub fn spreads(&self) -> Vec<f32> {
        let spread = |targets: ndarray::ArrayView1<Observation<f32>>| {
            let known: ndarray::Array1<f32> =
                targets.iter().filter_map(|target| target.value()).collect();
            known.std(0.0).max(f32::MIN_POSITIVE)
        };
        self.targets.columns().into_iter().map(spread).collect()
    }

    /// The best constant outputs. Half a case on each side keeps log-odds finite.
    pub fn starts(&self) -> Vec<f32> {
        if self.loss == Loss::Squared {
            return self.means();
        }
        let priors = self
            .weighted_sums()
            .map(|(sum, total)| (sum as f32 + 0.5) / (total as f32 + 1.0));
        priors.map(|prior| (prior / (1.0 - prior)).ln()).collect()
    }
}
