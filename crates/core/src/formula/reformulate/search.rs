//! The search for materials and their amounts.
//!
//! It is greedy. Each step adds the material and the amount that bring the notes nearest to the target's, at the start
//! and in the dry-down, and then finds each amount again. Last, each material may give way to a better one.

use std::collections::HashMap;

use itertools::izip;
use ndarray::{Array1, Array2, ArrayView1, Axis, Zip, aview1};
use rayon::prelude::*;

use super::super::odorants::{NOTES, Odorants};
use super::super::{FormulaError, Ingredient};
use crate::Context;

/// A further material must take away this share of the mismatch that is left.
const LEAST_GAIN: f64 = 0.05;
/// The amounts that are tried first, as halvings of the most that may be added.
const HALVINGS: i32 = 18;

/// What a search is after.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// The most materials to add.
    pub count: usize,
    /// The most of each, as a share of the target's weight.
    pub room: f64,
    /// What it costs that the total say is off by a factor of e, where notes that have nothing in common cost about 2.
    pub strength_cost: f64,
    /// A material must also take away this share of the mismatch that there was at first.
    pub least_effect: f64,
    /// What it costs if all the say is with molecules that the target does not have.
    pub foreign_cost: f64,
}

/// A material of the palette.
pub(super) struct Candidate<'a> {
    pub ingredient: &'a Ingredient,
    pub parts: Vec<(usize, f64)>,
    /// The share of each limit that it uses, for each share of the formula.
    pub usage: Vec<(usize, f64)>,
}

/// A blend as the search has it so far. Its rows are the times.
#[derive(Clone)]
struct Sums {
    /// The says times the scores.
    notes: Array2<f64>,
    says: Array1<f64>,
    /// The same, each by its molecule's strangeness.
    foreign: Array1<f64>,
}

pub(super) struct Search<'a> {
    odorants: &'a Odorants,
    /// Times × molecules: the say of a share of 1, of which only some is left by then.
    lasting: Array2<f64>,
    /// For each molecule, from 0 if it is among those that lead in the target to 1 if the target lacks it.
    strangeness: Array1<f64>,
    /// Times × notes: the roots of the target's scores.
    roots: Array2<f64>,
    /// Its total says.
    strengths: Array1<f64>,
    shares: Vec<f64>,
    sums: Sums,
    used: HashMap<usize, f64>,
    aim: Aim,
}

impl<'a> Search<'a> {
    /// Starts from nothing, toward a blend that has the shares `wanted`. `left` has the share of each molecule that remains at each time.
    pub fn new(odorants: &'a Odorants, wanted: &[f64], left: &[&[f64]], aim: Aim) -> Self {
        let lasting = Array2::from_shape_fn((left.len(), wanted.len()), |(time, place)| {
            odorants.say(place, left[time][place], NOTES)
        });
        let says = &lasting * &aview1(wanted).powf(NOTES.dose);
        let at_first = odorants.weights(wanted, NOTES);
        let leading = at_first.iter().copied().fold(0.0, f64::max);
        let totals = says
            .sum_axis(Axis(1))
            .mapv(|total| total.max(f64::MIN_POSITIVE));
        Self {
            odorants,
            strangeness: at_first.mapv(|say| 1.0 - (2.0 * say / leading).min(1.0)),
            roots: (says.dot(&odorants.scores) / totals.view().insert_axis(Axis(1))).sqrt(),
            strengths: totals,
            shares: vec![0.0; wanted.len()],
            sums: Sums {
                notes: Array2::zeros((left.len(), odorants.outputs.len())),
                says: Array1::zeros(left.len()),
                foreign: Array1::zeros(left.len()),
            },
            used: HashMap::new(),
            aim,
            lasting,
        }
    }

    fn with(&self, parts: &[(usize, f64)], amount: f64) -> Sums {
        let mut sums = self.sums.clone();
        for &(place, own) in parts {
            let gain = (self.shares[place] + amount * own)
                .max(0.0)
                .powf(NOTES.dose)
                - self.shares[place].powf(NOTES.dose);
            sums.foreign
                .scaled_add(gain * self.strangeness[place], &self.lasting.column(place));
            for (mut notes, says, lasting) in izip!(
                sums.notes.rows_mut(),
                &mut sums.says,
                self.lasting.column(place)
            ) {
                notes.scaled_add(gain * lasting, &self.odorants.scores.row(place));
                *says += gain * lasting;
            }
        }
        sums
    }

    pub fn add(&mut self, parts: &[(usize, f64)], usage: &[(usize, f64)], amount: f64) {
        self.sums = self.with(parts, amount);
        parts.iter().for_each(|&(place, own)| {
            self.shares[place] = (self.shares[place] + amount * own).max(0.0)
        });
        usage
            .iter()
            .for_each(|&(limit, used)| *self.used.entry(limit).or_default() += amount * used);
    }

    /// The sum over the times of the squared distance between the roots of the scores, and of the costs of the aim.
    fn mismatch(&self, sums: &Sums) -> f64 {
        let at = |(notes, &says, &foreign, wanted, &strength): (
            ArrayView1<f64>,
            &f64,
            &f64,
            ArrayView1<f64>,
            &f64,
        )| {
            let says = says.max(1e-6 * strength);
            let apart = Zip::from(notes).and(wanted).fold(0.0, |sum, own, wanted| {
                sum + ((own / says).max(0.0).sqrt() - wanted).powi(2)
            });
            apart / wanted.dot(&wanted)
                + self.aim.strength_cost * (says / strength).ln().powi(2)
                + self.aim.foreign_cost * foreign / says
        };
        izip!(
            sums.notes.rows(),
            &sums.says,
            &sums.foreign,
            self.roots.rows(),
            &self.strengths
        )
        .map(at)
        .sum()
    }

    /// The best amount of a material, and the mismatch with it; nothing if no limit leaves room for it.
    fn best(&self, candidate: &Candidate) -> Option<(f64, f64)> {
        let headroom =
            |&(limit, used): &(usize, f64)| (1.0 - self.used.get(&limit).unwrap_or(&0.0)) / used;
        let most = Some(
            candidate
                .usage
                .iter()
                .map(headroom)
                .fold(self.aim.room, f64::min),
        )
        .filter(|&most| most > 0.0)?;
        let least = |amounts: &mut dyn Iterator<Item = f64>| {
            let tried =
                amounts.map(|amount| (amount, self.mismatch(&self.with(&candidate.parts, amount))));
            tried.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (rough, _) = least(
            &mut (0..HALVINGS)
                .step_by(3)
                .map(|halvings| most / f64::from(halvings).exp2()),
        )?;
        let around = |amount: f64, step: f64| {
            [-2.0, -1.0, 0.0, 1.0, 2.0].map(|steps: f64| (amount * (steps * step).exp2()).min(most))
        };
        let (closer, _) = least(&mut around(rough, 0.75).into_iter())?;
        least(&mut around(closer, 0.15).into_iter())
    }

    /// The best of the candidates that are not `chosen`: its place, its amount, and the mismatch with it.
    fn next(
        &self,
        candidates: &[Candidate],
        chosen: &[(usize, f64)],
        context: &Context,
    ) -> Option<(usize, f64, f64)> {
        let free = candidates
            .par_iter()
            .enumerate()
            .filter(|(place, _)| chosen.iter().all(|own| own.0 != *place));
        let tried = free.filter_map(|(place, it)| {
            self.best(it)
                .map(|(amount, mismatch)| (place, amount, mismatch))
        });
        context.install(|| tried.min_by(|a, b| a.2.total_cmp(&b.2).then(a.0.cmp(&b.0))))
    }

    /// Finds each amount again, a few times over.
    fn settle(&mut self, candidates: &[Candidate], chosen: &mut [(usize, f64)]) {
        for _ in 0..6 {
            for (place, amount) in chosen.iter_mut() {
                let (it, before) = (&candidates[*place], self.mismatch(&self.sums));
                self.add(&it.parts, &it.usage, -*amount);
                *amount = self
                    .best(it)
                    .filter(|best| best.1 < before)
                    .map_or(*amount, |best| best.0);
                self.add(&it.parts, &it.usage, *amount);
            }
        }
    }

    /// Adds materials while they are worth it.
    fn grow(
        &mut self,
        candidates: &[Candidate],
        chosen: &mut Vec<(usize, f64)>,
        least: f64,
        context: &Context,
    ) -> Result<(), FormulaError> {
        while chosen.len() < self.aim.count {
            context.job.check()?;
            let now = self.mismatch(&self.sums);
            let found = self.next(candidates, chosen, context);
            let Some((place, amount, _)) =
                found.filter(|found| now - found.2 > least.max(LEAST_GAIN * now))
            else {
                break;
            };
            self.add(&candidates[place].parts, &candidates[place].usage, amount);
            chosen.push((place, amount));
            self.settle(candidates, chosen);
        }
        Ok(())
    }

    /// The places of the candidates to add, with their amounts.
    pub fn run(
        &mut self,
        candidates: &[Candidate],
        context: &Context,
    ) -> Result<Vec<(usize, f64)>, FormulaError> {
        let (mut chosen, least) = (
            Vec::new(),
            self.aim.least_effect * self.mismatch(&self.sums),
        );
        self.grow(candidates, &mut chosen, least, context)?;
        // The first to be chosen stood for the whole, and may be second best now that it has company.
        for _ in 0..chosen.len() {
            context.job.check()?;
            let (before, (place, amount)) = (self.mismatch(&self.sums), chosen.remove(0));
            self.add(&candidates[place].parts, &candidates[place].usage, -amount);
            let better = self
                .next(candidates, &chosen, context)
                .filter(|found| found.2 < before);
            let (place, amount) = better.map_or((place, amount), |found| (found.0, found.1));
            self.add(&candidates[place].parts, &candidates[place].usage, amount);
            chosen.push((place, amount));
            self.settle(candidates, &mut chosen);
        }
        self.grow(candidates, &mut chosen, least, context)?;
        Ok(chosen)
    }
}
