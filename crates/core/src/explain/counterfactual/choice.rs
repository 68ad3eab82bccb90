//! Which of the molecules across a threshold teach the most.

use itertools::Itertools;

use super::Counterfactual;
use crate::explain::Change;

// A candidate's merit is its similarity to the base, with these added or taken away.

/// The most that it loses for flipping other labels too.
const SIDE_EFFECTS: f64 = 0.1;
/// What it loses for a second edit. A change that is no named edit loses twice as much.
const LONG_WAY: f64 = 0.15;
/// What it gains for being a known compound, which can be smelled.
const KNOWN: f64 = 0.2;
/// What it loses for only adding to the base. That says little about why the base scores as it does.
const ADDITION: f64 = 0.25;
/// What it loses for ending so near the threshold that the model hardly tells it from the base.
const BORDERLINE: f64 = 0.1;
/// What it loses for bringing in an element. Sulfur spoils nearly every note, and so explains none.
const FOREIGN: f64 = 0.5;
/// What it loses for each one already chosen that makes one of its edits or loses the same groups.
const REPETITION: f64 = 0.15;
/// Two counterfactuals this similar show the same thing.
const ALIKE: f64 = 0.7;

/// A molecule across the threshold.
pub(super) struct Candidate {
    pub counterfactual: Counterfactual,
    pub foreign: Option<u8>,
    pub is_borderline: bool,
}

impl Candidate {
    fn nearness(&self) -> f64 {
        let flipped = self.counterfactual.also_changed.len() as f64;
        self.counterfactual.similarity - SIDE_EFFECTS * flipped / (flipped + 2.0)
    }

    /// To give a molecule a note that it lacks, adding something is the natural way.
    fn merit(&self, rises: bool) -> f64 {
        let it = &self.counterfactual;

        let detours = it.route.as_ref().map_or(2, |route| route.steps() - 1);
        let only_adds = matches!(&it.change, Change::Groups { lost, .. } if lost.is_empty());
        let additions =
            ADDITION * f64::from(only_adds) + FOREIGN * f64::from(self.foreign.is_some());
        self.nearness() + KNOWN * f64::from(it.name.is_some())
            - BORDERLINE * f64::from(self.is_borderline)
            - LONG_WAY * detours as f64
            - if rises { additions / 4.0 } else { additions }
    }

    /// Whether showing both would show nothing more than one does.
    fn duplicates(&self, other: &Self) -> bool {
        let (a, b) = (&self.counterfactual, &other.counterfactual);
        // A geometric isomer of the base is as similar to the others as the base is.
        a.molecule == b.molecule
            || a.similarity.max(b.similarity) < 1.0 && a.molecule.similarity(&b.molecule) >= ALIKE
            || a.words() == b.words()
    }

    fn echoes(&self, other: &Self) -> bool {
        let (a, b) = (&self.counterfactual, &other.counterfactual);
        let lost = |it: &Counterfactual| match &it.change {
            Change::Groups { lost, .. } => lost.iter().map(|group| group.name).collect_vec(),
            _ => Vec::new(),
        };
        a.route
            .iter()
            .zip(&b.route)
            .any(|(a, b)| a.shares_an_edit_with(b))
            || !lost(a).is_empty() && lost(a) == lost(b)
    }
}

/// Up to `count` of `candidates`, the best first. All of them score above the base if `rises`, and otherwise below.
pub(super) fn instructive(candidates: &[Candidate], rises: bool, count: usize) -> Vec<&Candidate> {
    let mut left = candidates
        .iter()
        .map(|it| (it, it.merit(rises)))
        .collect_vec();
    let mut chosen = Vec::new();
    while chosen.len() < count
        && let Some(&(best, _)) = left.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    {
        let spoils_alike =
            |it: &Candidate| !rises && it.foreign.is_some() && it.foreign == best.foreign;
        left.retain(|(it, _)| !it.duplicates(best) && !spoils_alike(it));
        for (it, merit) in &mut left {
            *merit -= REPETITION * f64::from(it.echoes(best));
        }
        chosen.push(best);
    }
    chosen
}

/// Up to `count` of the nearest, whatever they change, as in the scent paper.
pub(super) fn nearest(candidates: &[Candidate], count: usize) -> Vec<&Candidate> {
    let mut chosen: Vec<&Candidate> = Vec::new();
    for candidate in candidates
        .iter()
        .sorted_by(|a, b| b.nearness().total_cmp(&a.nearness()))
    {
        if chosen.len() < count && !chosen.iter().any(|it| it.duplicates(candidate)) {
            chosen.push(candidate);
        }
    }
    chosen
}
