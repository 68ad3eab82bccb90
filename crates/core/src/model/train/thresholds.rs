//! Turning held-out scores into probabilities and verdicts.

use itertools::Itertools;
use ndarray::{Array2, Axis};
use sillage_learn::calibration::Calibration;
use sillage_learn::threshold::Rule;

use super::run::TrainingRun;
use crate::model::evaluate::cases::{ScoredCases, by_label, has_label};
use crate::model::odor::{self, ODORLESS_THRESHOLD};

impl TrainingRun<'_> {
    /// Calibrates the held-out scores of labels.
    pub(super) fn calibrate(&self, scores: &mut Array2<f64>) -> Option<Calibration> {
        let truth = self
            .truth
            .iter()
            .map(|truth| has_label(truth.exact()))
            .cycle();
        let pairs = scores
            .iter()
            .zip(truth)
            .filter_map(|(&score, has)| Some((score, has?)));
        let calibration = match self.recipe.student {
            _ if !self.data.targets().is_empty() => None,
            Some(_) => Calibration::fit_line(pairs),
            None => Calibration::fit(pairs),
        }?;
        scores.mapv_inplace(|score| calibration.apply(score));
        Some(calibration)
    }

    /// Raises the held-out scores of `odorless` as the finished model will.
    pub(super) fn fade(&self, scores: &mut Array2<f64>) {
        if let Some(odorless) = self.odorless() {
            for (mut row, record) in scores
                .rows_mut()
                .into_iter()
                .zip(self.data.records().iter().cycle())
            {
                row[odorless] = odor::faded(row[odorless], record.molecule.graph());
            }
        }
    }

    /// Finds thresholds by the rule that does best when each fold's come from the other folds.
    pub(super) fn decide(&self, scores: Array2<f64>) -> (ScoredCases, Vec<f64>) {
        let cases =
            ScoredCases::held_out(self.data, &self.labels, &self.deals, scores, &self.truth);
        if !self.data.targets().is_empty() {
            return (cases, Vec::new());
        }
        let count = self.truth.nrows();
        let place = |row: usize| (row / count, self.deals[row / count][row % count]);
        let thresholds = |rule: Rule, keep: &dyn Fn(&usize) -> bool| {
            let rows = (0..cases.scores.nrows()).filter(keep).collect_vec();
            let (scores, truth) = (
                cases.scores.select(Axis(0), &rows),
                cases.truth.select(Axis(0), &rows),
            );
            let mut thresholds = by_label(scores.view(), truth.view(), |scores, truth| {
                rule.threshold(scores, truth)
            });
            if let Some(odorless) = self.odorless() {
                thresholds[odorless] = ODORLESS_THRESHOLD;
            }
            thresholds
        };
        let outcome =
            |rule: Rule| {
                let mut decided = cases.clone();
                for ((repeat, fold), rows) in
                    (0..cases.scores.nrows()).into_group_map_by(|&row| place(row))
                {
                    let thresholds =
                        thresholds(rule, &|&row| place(row).0 == repeat && place(row).1 != fold);
                    for row in rows {
                        let mut scores = decided.scores.row_mut(row);
                        if let Some(odorless) = self.odorless() {
                            odor::reconcile(&mut scores, odorless, |note| thresholds[note]);
                        }
                        decided.called.row_mut(row).indexed_iter_mut().for_each(
                            |(label, called)| *called = scores[label] >= thresholds[label],
                        );
                    }
                }
                let f1 = decided.all().and_then(|figures| figures.figure("f1"));
                (f1, rule, decided)
            };
        let (first, second) = rayon::join(|| outcome(Rule::BestCut), || outcome(Rule::HalfBestF1));
        let (_, rule, decided) = if second.0 > first.0 { second } else { first };
        (decided, thresholds(rule, &|_| true))
    }
}
