//! Whether a family holds up on molecules that did not shape it.
//!
//! The search is repeated without each fold. A family's counterpart there is the rule that holds most nearly the
//! same molecules of the scent. A member of the family counts as unseen if the counterpart that was found without
//! it holds it too. The test split decides nothing, and only adds to the figures.

use itertools::Itertools;
use rayon::prelude::*;
use sillage_learn::rules::{Conjunction, holds};

use super::HeldOut;
use super::evidence::{Evidence, FOLDS};

/// Two rules are one family if the Jaccard index of the scent's molecules among their members reaches this.
const SAME_FAMILY: f64 = 0.4;
/// A family must be found again without this many of the folds...
const LEAST_FOLDS: usize = 2;
/// ...hold this many molecules with the scent that did not shape it...
const LEAST_HITS: usize = 2;
/// ...have this precision on them...
const LEAST_PRECISION: f64 = 0.1;
/// ...and beat chance by this many standard errors.
const LEAST_Z: f64 = 3.0;

/// A family belongs to another note if this share of its members have that one...
const OWNED: f64 = 2.0 / 3.0;
/// ...and they are this many times those that have the scent...
const OWNER_RATIO: f64 = 2.5;
/// ...though the other note is at most this many times as common overall, and so is no broader word.
const BROADER: f64 = 2.0;

/// A member of which it is known whether it has the scent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Judged {
    pub row: usize,
    pub has_scent: bool,
    is_test: bool,
}

/// How a family did.
pub(super) struct Verdict {
    /// The members that it holds without having been shaped by them.
    pub unseen: Vec<Judged>,
    /// The number of molecules with the scent on which it was so tried.
    pub total: usize,
    /// The share of the folds without which it has a counterpart.
    pub stability: f64,
}

/// The means to judge the families of one scent.
pub(super) struct Trial<'a> {
    evidence: &'a Evidence<'a>,
    index: usize,
    pub members: Vec<Judged>,
    /// The rules that are found without each fold.
    folds: Vec<Vec<Conjunction>>,
}

impl<'a> Trial<'a> {
    pub fn new(evidence: &'a Evidence<'a>, index: usize) -> Self {
        let census = evidence.census;
        let judged = |row: usize| {
            Some(Judged {
                row,
                has_scent: census.has(row, index)?,
                is_test: census.members[row].is_test,
            })
        };
        let without = |fold: usize| evidence.rules(index, Some(fold));
        Self {
            members: (0..census.members.len()).filter_map(judged).collect(),
            folds: (0..FOLDS).into_par_iter().map(without).collect(),
            evidence,
            index,
        }
    }

    fn holds(&self, rule: &[u16], member: Judged) -> bool {
        holds(rule, &self.evidence.cases[member.row])
    }

    pub fn held_by(&self, rule: &[u16]) -> impl Iterator<Item = Judged> {
        self.members
            .iter()
            .copied()
            .filter(move |&it| self.holds(rule, it))
    }

    fn training(&self) -> impl Iterator<Item = Judged> + Clone {
        self.members.iter().copied().filter(|it| !it.is_test)
    }

    /// The number of training molecules with the scent that `rule` holds.
    pub fn support(&self, rule: &[u16]) -> usize {
        self.training()
            .filter(|&it| it.has_scent && self.holds(rule, it))
            .count()
    }

    /// The share of those that none of `others` holds.
    pub fn novelty<'b>(
        &self,
        rule: &[u16],
        others: impl Iterator<Item = &'b [u16]> + Clone,
    ) -> f64 {
        let own = self
            .training()
            .filter(|&it| it.has_scent && self.holds(rule, it));
        let new = own.filter(|&it| !others.clone().any(|other| self.holds(other, it)));
        new.count() as f64 / self.support(rule).max(1) as f64
    }

    /// The rule found without `fold` that is the same family as `rule`.
    fn counterpart(&self, rule: &[u16], fold: usize) -> Option<&Conjunction> {
        let overlap = |other: &[u16]| {
            jaccard(
                self.training()
                    .filter(|it| it.has_scent)
                    .map(|it| (self.holds(rule, it), self.holds(other, it))),
            )
        };
        let others = self.folds[fold].iter().map(|other| (other, overlap(other)));
        let best = others.max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|best| best.1 >= SAME_FAMILY).map(|best| best.0)
    }

    /// Whether the members of `rule` are first of all something else, and have this scent only as a facet.
    fn is_borrowed(&self, rule: &[u16]) -> bool {
        let census = self.evidence.census;
        let held = self
            .training()
            .filter(|&it| self.holds(rule, it))
            .collect_vec();
        let count = |members: &mut dyn Iterator<Item = Judged>, index: usize| {
            members
                .filter(|it| census.is_typical(it.row, index))
                .count() as f64
        };
        let inside = |index: usize| count(&mut held.iter().copied(), index);
        let overall = |index: usize| count(&mut self.training(), index);
        let bar = (OWNED * held.len() as f64).max(OWNER_RATIO * inside(self.index));
        (0..census.outputs.len())
            .any(|other| inside(other) >= bar && overall(other) <= BROADER * overall(self.index))
    }

    /// Nothing unless `rule` holds up.
    pub fn judge(&self, rule: &[u16]) -> Option<Verdict> {
        let (mut unseen, mut total, mut found_again) = (Vec::new(), 0, 0);
        for fold in 0..FOLDS {
            if let Some(counterpart) = self.counterpart(rule, fold) {
                let left_out = self
                    .training()
                    .filter(|it| self.evidence.is_in_fold(it.row, fold));
                total += left_out.clone().filter(|it| it.has_scent).count();
                unseen.extend(
                    left_out.filter(|&it| self.holds(counterpart, it) && self.holds(rule, it)),
                );
                found_again += 1;
            }
        }
        let held_out = HeldOut::of(&unseen, total);
        let chance = HeldOut::of(&self.training().collect_vec(), 0).precision();
        let error = (chance * (1.0 - chance) / held_out.held as f64).sqrt();
        let holds_up = found_again >= LEAST_FOLDS
            && held_out.hits >= LEAST_HITS
            && held_out.precision() > LEAST_PRECISION.max(chance + LEAST_Z * error);
        if !holds_up || self.is_borrowed(rule) {
            return None;
        }
        let tested = self.members.iter().copied().filter(|it| it.is_test);
        unseen.extend(tested.clone().filter(|&it| self.holds(rule, it)));
        Some(Verdict {
            unseen,
            total: total + tested.filter(|it| it.has_scent).count(),
            stability: found_again as f64 / FOLDS as f64,
        })
    }
}

/// The Jaccard index of two sets, from whether each thing is in the one and in the other.
pub(super) fn jaccard(memberships: impl Iterator<Item = (bool, bool)>) -> f64 {
    let (both, either) = memberships.fold((0.0, 0.0_f64), |(both, either), (a, b)| {
        (both + f64::from(a && b), either + f64::from(a || b))
    });
    both / either.max(1.0)
}
