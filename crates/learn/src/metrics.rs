//! How well scores separate yes from no. The definitions are scikit-learn's.

use itertools::{Itertools, izip};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::calibration;

/// The cases that score at least some value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub score: f64,
    pub true_positives: f64,
    pub false_positives: f64,
}

fn descending(scores: &[f64]) -> Vec<usize> {
    (0..scores.len())
        .sorted_by(|&a, &b| scores[b].total_cmp(&scores[a]))
        .collect()
}

/// A cut at each distinct score, from the highest down. Case `i` counts `weight(i)` times.
fn weighted_cuts(
    order: &[usize],
    scores: &[f64],
    truth: &[bool],
    weight: impl Fn(usize) -> f64,
) -> Vec<Cut> {
    let (mut true_positives, mut false_positives) = (0.0, 0.0);
    let ties = order.chunk_by(|&a, &b| scores[a] == scores[b]);
    ties.map(|tie| {
        for &case in tie {
            *(if truth[case] {
                &mut true_positives
            } else {
                &mut false_positives
            }) += weight(case);
        }
        Cut {
            score: scores[tie[0]],
            true_positives,
            false_positives,
        }
    })
    .collect()
}

pub(super) fn cuts(scores: &[f64], truth: &[bool]) -> Vec<Cut> {
    weighted_cuts(&descending(scores), scores, truth, |_| 1.0)
}

fn area_under_roc(cuts: &[Cut]) -> Option<f64> {
    let pairs = cuts
        .last()
        .map(|all| all.true_positives * all.false_positives)?;
    let corners = cuts
        .iter()
        .map(|cut| (cut.false_positives, cut.true_positives));
    let steps = [(0.0, 0.0)].into_iter().chain(corners).tuple_windows();
    let area: f64 = steps
        .map(|((x0, y0), (x1, y1))| (x1 - x0) * (y0 + y1) / 2.0)
        .sum();
    (pairs > 0.0).then(|| area / pairs)
}

/// The area under the ROC curve; nothing unless both classes occur.
pub fn auroc(scores: &[f64], truth: &[bool]) -> Option<f64> {
    area_under_roc(&cuts(scores, truth))
}

/// The corners of the ROC curve, as false and true positive rates; nothing unless both classes occur.
pub fn roc(scores: &[f64], truth: &[bool]) -> Option<Vec<(f64, f64)>> {
    let cuts = cuts(scores, truth);
    let all = cuts
        .last()
        .filter(|all| all.true_positives * all.false_positives > 0.0)?;
    let rates = cuts.iter().map(|cut| {
        (
            cut.false_positives / all.false_positives,
            cut.true_positives / all.true_positives,
        )
    });
    Some([(0.0, 0.0)].into_iter().chain(rates).collect())
}

/// The area under the precision-recall curve, as average precision; nothing without a positive.
pub fn auprc(scores: &[f64], truth: &[bool]) -> Option<f64> {
    average_precision(&cuts(scores, truth))
}

fn average_precision(cuts: &[Cut]) -> Option<f64> {
    let (mut area, mut found) = (0.0, 0.0);
    for cut in cuts.iter().filter(|cut| cut.true_positives > 0.0) {
        let precision = cut.true_positives / (cut.true_positives + cut.false_positives);
        area += (cut.true_positives - found) * precision;
        found = cut.true_positives;
    }
    (found > 0.0).then(|| area / found)
}

/// The five figures for one label, or an average of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The area under the ROC curve.
    pub auroc: f64,
    /// The area under the precision-recall curve.
    pub auprc: f64,
    /// The share of the predicted positives that are right; 0 if there are none.
    pub precision: f64,
    /// The share of the positives that are found.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Scores {
    /// The names of the figures, in the order of [`values`](Self::values).
    pub const NAMES: [&str; 5] = ["auroc", "auprc", "precision", "recall", "f1"];

    /// Scores one label; nothing unless both classes occur.
    pub fn of(scores: &[f64], predicted: &[bool], truth: &[bool]) -> Option<Self> {
        Self::weighted(&cuts(scores, truth), predicted, truth, |_| 1.0)
    }

    fn weighted(
        cuts: &[Cut],
        predicted: &[bool],
        truth: &[bool],
        weight: impl Fn(usize) -> f64,
    ) -> Option<Self> {
        let called = || predicted.iter().positions(|&called| called);
        let (calls, hits): (f64, f64) = (
            called().map(&weight).sum(),
            called().filter(|&case| truth[case]).map(&weight).sum(),
        );
        let positives = cuts.last()?.true_positives;
        // An empty sum is -0.
        let hits = hits + 0.0;
        Some(Self {
            auroc: area_under_roc(cuts)?,
            auprc: average_precision(cuts)?,
            precision: hits / calls.max(1.0),
            recall: hits / positives,
            f1: 2.0 * hits / (calls + positives),
        })
    }

    /// The figures.
    pub fn values(&self) -> [f64; 5] {
        [self.auroc, self.auprc, self.precision, self.recall, self.f1]
    }

    /// Combines each figure over several labels.
    fn combine(labels: &[Self], average: impl Fn(Vec<f64>) -> f64) -> Self {
        let column = |figure: usize| labels.iter().map(|label| label.values()[figure]).collect();
        let [auroc, auprc, precision, recall, f1] =
            std::array::from_fn(|figure| average(column(figure)));
        Self {
            auroc,
            auprc,
            precision,
            recall,
            f1,
        }
    }
}

/// One label's result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelScores {
    /// How many cases have the label.
    pub positives: usize,
    /// Nothing if all the cases have it, or none.
    pub scores: Option<Scores>,
}

/// The results of a multi-label model. Averages leave out the labels that could not be scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MultiLabelScores {
    /// The number of cases.
    pub cases: usize,
    /// Each label's result.
    pub labels: Vec<LabelScores>,
    /// The mean over labels.
    pub r#macro: Scores,
    /// All the labels' cases pooled.
    pub micro: Scores,
    /// The mean over labels, weighted by their positives.
    pub weighted: Scores,
    /// The median over labels.
    pub median: Scores,
    /// The [calibration error](calibration::error) of all the labels pooled.
    pub calibration: Option<f64>,
}

impl MultiLabelScores {
    /// Scores matrices of cases × labels, leaving out where the truth is not known. It gives nothing if no
    /// label has both classes.
    pub fn of(
        scores: ArrayView2<f64>,
        predicted: ArrayView2<bool>,
        truth: ArrayView2<Option<bool>>,
    ) -> Option<Self> {
        let label = |label: usize| {
            let known = Known::of(izip!(
                scores.column(label),
                predicted.column(label),
                truth.column(label)
            ));
            LabelScores {
                positives: known.truth.iter().filter(|&&positive| positive).count(),
                scores: known.scores(),
            }
        };
        let labels: Vec<LabelScores> = (0..scores.ncols()).map(label).collect();
        let (scored, weights): (Vec<Scores>, Vec<f64>) = labels
            .iter()
            .filter_map(|label| Some((label.scores?, label.positives as f64)))
            .unzip();
        if scored.is_empty() {
            return None;
        }
        let pooled = Known::of(izip!(scores, predicted, truth));
        Some(Self {
            cases: scores.nrows(),
            calibration: calibration::error(
                pooled
                    .scores
                    .iter()
                    .copied()
                    .zip(pooled.truth.iter().copied()),
            ),
            r#macro: Scores::combine(&scored, |values| mean(&values)),
            micro: pooled.scores()?,
            weighted: Scores::combine(&scored, |values| {
                let total: f64 = values
                    .iter()
                    .zip(&weights)
                    .map(|(value, weight)| value * weight)
                    .sum();
                total / weights.iter().sum::<f64>()
            }),
            median: Scores::combine(&scored, |values| quantile(values, 0.5)),
            labels,
        })
    }

    /// The four averages, by name.
    pub fn averages(&self) -> [(&'static str, Scores); 4] {
        [
            ("macro", self.r#macro),
            ("micro", self.micro),
            ("weighted", self.weighted),
            ("median", self.median),
        ]
    }
}

/// The cases of one label whose truth is known.
struct Known {
    /// Their places among all the cases.
    cases: Vec<usize>,
    scores: Vec<f64>,
    predicted: Vec<bool>,
    truth: Vec<bool>,
}

impl Known {
    fn of<'a>(all: impl Iterator<Item = (&'a f64, &'a bool, &'a Option<bool>)>) -> Self {
        let known = all
            .enumerate()
            .filter_map(|(case, (&score, &predicted, &truth))| {
                Some((case, score, predicted, truth?))
            });
        let (cases, scores, predicted, truth) = known.multiunzip();
        Self {
            cases,
            scores,
            predicted,
            truth,
        }
    }

    fn scores(&self) -> Option<Scores> {
        Scores::of(&self.scores, &self.predicted, &self.truth)
    }
}

/// The cases of each label, sorted once so that many resamples can be scored.
pub struct Ranked(Vec<(Vec<usize>, Known)>);

impl Ranked {
    /// Each matrix is cases × labels.
    pub fn new(
        scores: ArrayView2<f64>,
        predicted: ArrayView2<bool>,
        truth: ArrayView2<Option<bool>>,
    ) -> Self {
        let label = |label: usize| {
            let known = Known::of(izip!(
                scores.column(label),
                predicted.column(label),
                truth.column(label)
            ));
            (descending(&known.scores), known)
        };
        Self((0..scores.ncols()).map(label).collect())
    }

    /// The macro averages, if each case counts `weights` times.
    pub fn macro_scores(&self, weights: &[f64]) -> Scores {
        let score = |(order, known): &(Vec<usize>, Known)| {
            let weight = |place: usize| weights[known.cases[place]];
            Scores::weighted(
                &weighted_cuts(order, &known.scores, &known.truth, weight),
                &known.predicted,
                &known.truth,
                weight,
            )
        };
        Scores::combine(&self.0.iter().filter_map(score).collect_vec(), |values| {
            mean(&values)
        })
    }
}

/// The arithmetic mean; NaN of nothing.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The value below which `share` of the values lie, interpolated; NaN of nothing.
pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else {
        return f64::NAN;
    };
    let place = share * last as f64;
    let (_, &mut low, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let high = above
        .iter()
        .copied()
        .min_by(f64::total_cmp)
        .filter(|_| place.fract() > 0.0)
        .unwrap_or(low);
    low + place.fract() * (high - low)
}
