//! How well numbers are predicted, and how well sources agree on grades.

use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use crate::metrics::{auroc, mean};

/// The grade, counted from 0, that is nearest to a score.
pub fn grade(score: f64, levels: usize) -> usize {
    (score.round() as usize).min(levels - 1)
}

/// Pearson's correlation; nothing if either side is constant.
pub fn pearson(a: &[f64], b: &[f64]) -> Option<f64> {
    let (of_a, of_b) = (mean(a), mean(b));
    let product = |x: &[f64], of_x: f64, y: &[f64], of_y: f64| -> f64 {
        izip!(x, y).map(|(x, y)| (x - of_x) * (y - of_y)).sum()
    };
    let scale = (product(a, of_a, a, of_a) * product(b, of_b, b, of_b)).sqrt();
    (!a.iter().all_equal() && !b.iter().all_equal()).then(|| product(a, of_a, b, of_b) / scale)
}

/// Twice the mean rank of `value` among `sorted`, less one. Correlations ignore the scale and shift.
fn rank(sorted: &[f64], value: f64) -> f64 {
    (sorted.partition_point(|&x| x < value) + sorted.partition_point(|&x| x <= value)) as f64
}

/// Spearman's correlation, with tied values at their mean rank.
pub fn spearman(a: &[f64], b: &[f64]) -> Option<f64> {
    let ranks = |values: &[f64]| {
        let sorted = values
            .iter()
            .copied()
            .sorted_by(f64::total_cmp)
            .collect_vec();
        values
            .iter()
            .map(|&value| rank(&sorted, value))
            .collect_vec()
    };
    pearson(&ranks(a), &ranks(b))
}

/// Cohen's kappa with quadratic weights, for pairs of grades; nothing if no disagreement is possible.
pub fn quadratic_kappa(pairs: &[(f64, f64)]) -> Option<f64> {
    let average = |of: fn(&(f64, f64)) -> f64| mean(&pairs.iter().map(of).collect_vec());
    let by_chance =
        average(|(a, b)| a * a + b * b) - 2.0 * average(|pair| pair.0) * average(|pair| pair.1);
    (by_chance > 1e-12).then(|| 1.0 - average(|(a, b)| (a - b).powi(2)) / by_chance)
}

/// Krippendorff's alpha for ordinal data. Each unit has the grades that it was given, by any number
/// of sources.
pub fn ordinal_alpha(units: &[Vec<f64>]) -> Option<f64> {
    let units = units.iter().filter(|grades| grades.len() > 1).collect_vec();
    let all = units
        .iter()
        .copied()
        .flatten()
        .copied()
        .sorted_by(f64::total_cmp)
        .collect_vec();
    // The ordinal distance between two grades is the difference of their mean ranks.
    let scatter = |grades: &[f64]| {
        let ranks = grades.iter().map(|&grade| rank(&all, grade)).collect_vec();
        let count = grades.len() as f64;
        let centre = mean(&ranks);
        ranks
            .iter()
            .map(|rank| (rank - centre).powi(2))
            .sum::<f64>()
            * count
            / (count - 1.0)
    };
    let by_chance = scatter(&all);
    (by_chance > 0.0)
        .then(|| 1.0 - units.iter().map(|grades| scatter(grades)).sum::<f64>() / by_chance)
}

/// The figures of rounded scores against true grades. Macro averages are over the grades that occur.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeScores {
    /// The mean over true grades of the squared error.
    pub macro_mse: f64,
    /// The mean over cases of the squared error.
    pub micro_mse: f64,
    /// The share of the cases that get their own grade, which is also the micro F1.
    pub accuracy: f64,
    /// The macro F1.
    pub f1: f64,
    /// The mean, over the cuts between grades, of the area under the ROC curve.
    pub auroc: Option<f64>,
    /// The number of cases, with a row for each true grade and a column for each predicted one.
    pub confusion: Vec<Vec<usize>>,
}

impl GradeScores {
    /// The share of the cases that get their own grade or one next to it.
    pub fn within_one(&self) -> f64 {
        let near = |(level, row): (usize, &Vec<usize>)| {
            row.iter()
                .take(level + 2)
                .skip(level.saturating_sub(1))
                .sum::<usize>()
        };
        self.confusion.iter().enumerate().map(near).sum::<usize>() as f64
            / self.confusion.iter().flatten().sum::<usize>() as f64
    }
    fn of(scores: &[f64], truth: &[f64], levels: usize) -> Self {
        let mut confusion = vec![vec![0; levels]; levels];
        for (&score, &truth) in izip!(scores, truth) {
            confusion[grade(truth, levels)][grade(score, levels)] += 1;
        }
        let actual = |level: usize| confusion[level].iter().sum::<usize>() as f64;
        let called = |level: usize| confusion.iter().map(|row| row[level]).sum::<usize>() as f64;
        let squares = |level: usize| {
            (0..levels)
                .map(|other| confusion[level][other] * other.abs_diff(level).pow(2))
                .sum::<usize>() as f64
        };
        // A grade that does not count gives 0 over 0.
        let average = |of: &dyn Fn(usize) -> f64| {
            mean(&(0..levels).map(of).filter(|x| x.is_finite()).collect_vec())
        };
        let above = |cut: usize| {
            truth
                .iter()
                .map(|&truth| grade(truth, levels) >= cut)
                .collect_vec()
        };
        let area = average(&|cut| auroc(scores, &above(cut)).unwrap_or(f64::NAN));
        Self {
            macro_mse: average(&|level| squares(level) / actual(level)),
            micro_mse: (0..levels).map(squares).sum::<f64>() / truth.len() as f64,
            accuracy: (0..levels)
                .map(|level| confusion[level][level])
                .sum::<usize>() as f64
                / truth.len() as f64,
            f1: average(&|level| {
                2.0 * confusion[level][level] as f64 / (actual(level) + called(level))
            }),
            auroc: area.is_finite().then_some(area),
            confusion,
        }
    }
}

/// The figures of a model that predicts one number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberScores {
    /// The number of cases.
    pub cases: usize,
    /// The mean squared error of the scores as they are; nothing if the truth is in other units.
    pub mse: Option<f64>,
    /// The share of the truth's variance that the scores explain; nothing for a grade.
    #[serde(default)]
    pub r2: Option<f64>,
    /// The share of the true values that their 80% intervals hold, if the scores have any.
    #[serde(default)]
    pub coverage: Option<f64>,
    /// Pearson's correlation.
    pub pearson: Option<f64>,
    /// Spearman's correlation.
    pub spearman: Option<f64>,
    /// The figures of the rounded scores, if the number is a grade.
    pub grades: Option<GradeScores>,
}

impl NumberScores {
    /// Scores at least one case. `levels` is 0 for a number that is no grade.
    pub fn of(scores: &[f64], truth: &[f64], levels: usize) -> Self {
        let squares = izip!(scores, truth)
            .map(|(a, b)| (a - b).powi(2))
            .collect_vec();
        let variance = ndarray::aview1(truth).var(0.0);
        Self {
            r2: (levels == 0 && variance > 0.0).then(|| 1.0 - mean(&squares) / variance),
            coverage: None,
            cases: scores.len(),
            mse: Some(mean(&squares)),
            pearson: pearson(scores, truth),
            spearman: spearman(scores, truth),
            grades: (levels > 0).then(|| GradeScores::of(scores, truth, levels)),
        }
    }

    /// The root of the mean squared error.
    pub fn rmse(&self) -> Option<f64> {
        self.mse.map(f64::sqrt)
    }

    /// The figures that it has, by name.
    pub fn figures(&self) -> Vec<(&'static str, Option<f64>)> {
        let grades = self.grades.iter().flat_map(|grades| {
            let exact = [
                ("macro_mse", grades.macro_mse),
                ("micro_mse", grades.micro_mse),
                ("accuracy", grades.accuracy),
                ("f1", grades.f1),
            ];
            exact
                .map(|(name, figure)| (name, Some(figure)))
                .into_iter()
                .chain([("auroc", grades.auroc)])
        });
        let known = |(name, figure): (&'static str, Option<f64>)| figure.map(|_| (name, figure));
        grades
            .chain(known(("mse", self.mse)))
            .chain([("pearson", self.pearson), ("spearman", self.spearman)])
            .chain(
                [
                    ("rmse", self.rmse().filter(|_| self.grades.is_none())),
                    ("r2", self.r2),
                    ("coverage", self.coverage),
                ]
                .into_iter()
                .filter_map(known),
            )
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example in Krippendorff's "Computing Krippendorff's alpha-reliability" (2011).
    #[test]
    fn alpha_is_that_of_the_published_example() {
        let units: [&[u8]; 12] = [
            &[1, 1, 1],
            &[2, 2, 3, 2],
            &[3, 3, 3, 3],
            &[3, 3, 3, 3],
            &[2, 2, 2, 2],
            &[1, 2, 3, 4],
            &[4, 4, 4, 4],
            &[1, 1, 2, 1],
            &[2, 2, 2, 2],
            &[5, 5, 5],
            &[1, 1],
            &[3],
        ];
        let units = units.map(|unit| unit.iter().map(|&grade| grade.into()).collect());
        assert!((ordinal_alpha(&units).unwrap() - 0.815).abs() < 5e-4);
        assert_eq!(ordinal_alpha(&[vec![1.0], vec![2.0]]), None);
    }

    #[test]
    fn a_rare_grade_counts_as_much_as_a_common_one_in_the_macro_mse() {
        let scores = GradeScores::of(&[0.2, 0.4, -1.0, 1.4], &[0.0, 0.0, 0.0, 3.0], 4);
        assert_eq!(
            (scores.macro_mse, scores.micro_mse, scores.accuracy),
            (2.0, 1.0, 0.75)
        );
        assert_eq!((scores.f1, scores.auroc), (1.0 / 3.0, Some(1.0)));
    }
}
