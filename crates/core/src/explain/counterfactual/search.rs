//! The search for counterfactuals, which widens only while there is room for more.

use itertools::Itertools;
use sillage_base::Job;
use sillage_learn::OutOfRange;

use super::choice::{Candidate, instructive, nearest};
use super::{Counterfactual, CounterfactualOptions, Counterfactuals, Search, Toward};
use crate::data::odorants;
use crate::explain::change::foreign_element;
use crate::explain::{Change, ExplainError, Question};
use crate::model::Model;
use crate::neighbors::{Edited, Editor, Method, NeighborOptions, Origin, Space};
use crate::regulation::Regulations;

/// The most counterfactuals of one molecule.
const MAX_COUNT: usize = 100;
/// For each one that is wanted, so many of the most similar in a space become candidates.
const CANDIDATES: usize = 20;
/// How many of the most promising single edits get a second one; and how many, if that finds nothing.
const SECOND_EDITS: [usize; 2] = [8, 32];
/// A score within this share of the threshold is on the border.
const MARGIN: f64 = 0.15;
/// The least similarity of a well-known odorant that is tried.
const AKIN: f64 = 0.4;

/// A search under way.
struct Hunt<'a> {
    model: &'a dyn Model,
    question: &'a Question,
    options: CounterfactualOptions,
    job: &'a Job,
    regulations: &'a Regulations,
    is_as_published: bool,
    /// Those that score lower, and those that score higher.
    candidates: [Vec<Candidate>; 2],
    neighbors: usize,
    seed: Option<u64>,
}

impl Counterfactuals {
    /// Finds neighbors with another verdict. It prefers small changes to what the molecule has, and real compounds.
    pub fn find(
        model: &dyn Model,
        question: Question,
        search: Search,
        options: CounterfactualOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        OutOfRange::check_count("count", options.count, 1, MAX_COUNT)?;
        if let Some(by) = options.by {
            OutOfRange::check("by", by, 1e-9, 1e15)?;
            if question.output().is_yes_or_no() {
                return Err(ExplainError::ByOfLabel(question.output().label.clone()));
            }
        }
        search.neighbors.check()?;
        let mut hunt = Hunt {
            model,
            question: &question,
            options,
            job,
            regulations: search.regulations,
            is_as_published: !search.neighbors.plausible,
            candidates: Default::default(),
            neighbors: 0,
            seed: None,
        };
        let is_edits_alone = search.neighbors.method == Method::Edits && search.edits;
        if search.edits {
            hunt.try_edits(search.neighbors, !is_edits_alone)?;
        }
        match search.space {
            _ if hunt.lacking().is_empty() => {}
            Some(space) => {
                hunt.take_from(space)?;
                // The edits in it have been counted before.
                let edited = space
                    .origins()
                    .iter()
                    .filter(|it| search.edits && it.route.is_some());
                hunt.neighbors -= edited.count();
            }
            None if is_edits_alone => {}
            None => hunt.take_from(&Space::sample(question.molecule(), search.neighbors, job)?)?,
        }
        let found = [true, false].into_iter().flat_map(|up| hunt.chosen(up));
        Ok(Self {
            found: found.map(|it| it.counterfactual.clone()).collect(),
            neighbors: hunt.neighbors,
            seed: hunt.seed,
            by: options.by,

            question,
        })
    }
}

impl Hunt<'_> {
    fn chosen(&self, up: bool) -> Vec<&Candidate> {
        let (candidates, count) = (&self.candidates[usize::from(up)], self.options.count);
        if self.is_as_published {
            nearest(candidates, count)
        } else {
            instructive(candidates, up, count)
        }
    }

    /// How many are chosen in a direction, apart from those that spoil the score with a foreign element.
    fn settled(&self, up: bool) -> usize {
        let chosen = self.chosen(up).into_iter();
        chosen.filter(|it| up || it.foreign.is_none()).count()
    }

    fn wants(&self, up: bool) -> bool {
        let is_stronger = up != self.question.output().is_detection_threshold();
        match self.options.direction {
            Toward::Either => true,
            Toward::Up => up,
            Toward::Down => !up,
            Toward::Stronger => is_stronger,
            Toward::Weaker => !is_stronger,
        }
    }

    /// Whether a neighbor with this score is a counterfactual.
    fn counts(&self, score: f64) -> bool {
        let own = self.question.score();
        self.options.by.map_or_else(
            || self.question.output().differs(own, score),
            |by| (score - own).abs() >= by,
        )
    }

    /// The directions, with true for up, in which more are wanted and can exist.
    fn lacking(&self) -> Vec<bool> {
        let (output, score) = (self.question.output(), self.question.score());
        let possible = |up: bool| {
            let end = if up {
                output.levels.last()
            } else {
                output.levels.first()
            };
            match output.level(score).filter(|_| self.options.by.is_none()) {
                Some(level) => Some(level) != end.map(String::as_str),
                None => !output.is_yes_or_no() || self.question.holds() != up,
            }
        };
        [true, false]
            .into_iter()
            .filter(|&up| possible(up) && self.wants(up) && self.settled(up) < self.options.count)
            .collect()
    }

    /// Tries every edit, then a second edit of the most promising; and with `known`, the well-known odorants.
    fn try_edits(&mut self, neighbors: &NeighborOptions, known: bool) -> Result<(), ExplainError> {
        let (question, job) = (self.question, self.job);
        let base = question.molecule();
        let (mut editor, sieve) = (
            Editor::new(base, neighbors)?,
            neighbors.constraints.lock(base)?,
        );
        let space = |edited: Vec<Edited>| {
            Space::sifted(base, edited.into_iter().map_into().collect(), &sieve, job)
        };
        let first = space(editor.first(job)?)?;
        self.take_from(&first)?;
        let scores = first.scores(self.model, job)?;
        let scores = scores.column(question.index);
        // A second edit to one that has crossed already would only be an ornament.
        let short = (0..scores.len())
            .filter(|&row| !self.counts(scores[row]))
            .collect_vec();
        for (from, to) in [(0, SECOND_EDITS[0]), SECOND_EDITS.into()] {
            if from > 0 && self.settled(true) + self.settled(false) > 0 {
                break;
            }
            // Among equals, the most similar stays first.
            let best = |up: bool| {
                let sign = if up { -1.0 } else { 1.0 };
                (short.iter().copied())
                    .filter(|&row| up || foreign_element(base, &first.neighbors()[row]).is_none())
                    .sorted_by(|&a, &b| (sign * scores[a]).total_cmp(&(sign * scores[b])))
                    .take(to)
                    .skip(from)
            };
            let parent = |row: usize| {
                Some(Edited {
                    molecule: first.neighbors()[row].clone(),
                    route: first.origins()[row].route.clone()?,
                })
            };
            let parents = self.lacking().into_iter().flat_map(best).filter_map(parent);
            self.take_from(&space(editor.step(&parents.collect_vec(), job)?)?)?;
        }
        if known {
            let akin = odorants::molecules().iter().filter(|it| {
                base.similarity(it) >= AKIN
                    && foreign_element(base, it).is_none()
                    && !editor.has_reached(it)
            });
            let akin = akin.map(|it| (it.clone(), Origin::default())).collect();
            self.take_from(&Space::sifted(base, akin, &sieve, job)?)?;
        }
        Ok(())
    }

    /// Makes candidates of the most similar molecules in `space` that have another verdict.
    fn take_from(&mut self, space: &Space) -> Result<(), ExplainError> {
        self.neighbors += space.neighbors().len();
        self.seed = self.seed.or(space.seed());
        let (index, prediction) = (self.question.index, &self.question.prediction);
        let (outputs, before) = (&prediction.outputs, &prediction.scores);
        let scores = space.scores(self.model, self.job)?;
        let flips =
            |row: usize, label: usize| outputs[label].differs(before[label], scores[[row, label]]);
        let is_borderline = |score: f64| {
            let threshold = outputs[index].threshold;
            outputs[index].is_yes_or_no() && (score - threshold).abs() < MARGIN * threshold.abs()
        };
        // Each direction has its own quota, and so have the foreign, which are often the most similar.
        let mut taken = [[0; 2]; 2];
        for (row, molecule) in space.neighbors().iter().enumerate() {
            let up = scores[[row, index]] > before[index];
            let foreign = foreign_element(space.base(), molecule);
            let taken = &mut taken[usize::from(up)][usize::from(foreign.is_some())];
            if !self.counts(scores[[row, index]])
                || !self.wants(up)
                || *taken == CANDIDATES * self.options.count
            {
                continue;
            }
            let status = self.regulations.status(molecule);
            if status.is_prohibited() && !self.options.prohibited && !self.is_as_published {
                continue;
            }
            *taken += 1;
            self.job.check()?;
            let shift = |label: usize| scores[[row, label]] - before[label];
            let also_changed = (0..outputs.len())
                .filter(|&label| {
                    label != index && outputs[label].is_yes_or_no() && flips(row, label)
                })
                .sorted_by(|&a, &b| shift(b).abs().total_cmp(&shift(a).abs()))
                .map(|label| (outputs[label].label.clone(), shift(label) > 0.0));
            let counterfactual = Counterfactual {
                molecule: molecule.clone(),
                similarity: space.similarities()[row],
                score: scores[[row, index]],
                change: Change::between(space.base(), molecule)?,
                route: space.origins()[row].route.clone(),
                name: space.name(row).map(str::to_owned),
                status,
                also_changed: also_changed.collect(),
            };
            self.candidates[usize::from(up)].push(Candidate {
                is_borderline: is_borderline(counterfactual.score),
                counterfactual,
                foreign,
            });
        }
        Ok(())
    }
}
