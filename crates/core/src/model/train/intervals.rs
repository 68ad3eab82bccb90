//! The intervals of amounts, from their errors on held-out folds.

use itertools::Itertools;
use ndarray::Array2;
use rayon::prelude::*;
use sillage_learn::interval::Margin;

use super::run::TrainingRun;
use super::task::Task;
use crate::data::Record;
use crate::model::evaluate::cases::ScoredCases;

impl TrainingRun<'_> {
    /// The margin of each amount; none for labels, grades and curves. Each of `cases` gets the margin that
    /// the other folds call for, so that the share which the intervals hold is a held-out figure too.
    pub(super) fn margins(&self, cases: &mut ScoredCases) -> Vec<Margin> {
        if !matches!(self.goal, Task::Amounts(_)) || self.recipe.is_curve() {
            return Vec::new();
        }
        let records = self.data.records();
        // The row of each molecule of the domain.
        let firsts = (0..records.len())
            .unique_by(|&row| &records[row].molecule)
            .collect_vec();

        let of_deal = |deal: &Vec<usize>| {
            let place = |(record, &fold): (&Record, &usize)| {
                (
                    fold,
                    self.domain
                        .nearest_of(&record.molecule, |other| deal[firsts[other]] != fold),
                )
            };
            records.par_iter().zip(deal).map(place).collect::<Vec<_>>()
        };
        let (folds, similarities): (Vec<usize>, Vec<f64>) =
            self.deals.iter().flat_map(of_deal).unzip();
        let fit = |task: usize, keep: &dyn Fn(&usize) -> bool| {
            let error = |row: usize| {
                Some((
                    similarities[row],
                    cases.scores[[row, task]] - cases.truth[[row, task]]?,
                ))
            };
            Margin::fit(
                &(0..folds.len())
                    .filter(keep)
                    .filter_map(error)
                    .collect_vec(),
            )
        };
        let mut margins = Array2::zeros(cases.scores.dim());
        let place = |row: &usize| (row / records.len(), folds[*row]);
        for ((repeat, fold), rows) in (0..folds.len()).into_group_map_by(place) {
            for task in 0..margins.ncols() {
                let margin = fit(task, &|row| place(row).0 == repeat && place(row).1 != fold);
                for &row in &rows {
                    margins[[row, task]] =
                        margin.map_or(0.0, |margin| margin.at(similarities[row]));
                }
            }
        }
        let all = (0..margins.ncols())
            .map(|task| fit(task, &|_| true))
            .collect::<Option<_>>();
        cases.margins = Some(margins);
        all.unwrap_or_default()
    }
}
