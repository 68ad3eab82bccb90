//! A molecule that is proposed, its merit, and the choice among many.

use itertools::{Itertools, izip};
use sillage_chem::Molecule;

use super::brief::NEGLIGIBLE;
use super::{Goal, Standing, cosine};
use crate::model::Prediction;
use crate::neighbors::Route;

/// What losing the whole rest of the profile costs, where a goal met in full is worth 1.
const DRIFT_COST: f64 = 0.5;
/// What each edit costs: it is more work, and more that the model may have wrong.
const EDIT_COST: f64 = 0.04;
/// What it is worth that pairs of real odorants vouch for the first edit, for each doubling of the evidence.
const PRECEDENT_WORTH: f64 = 0.006;
/// What more it costs that the first edit replaces a whole fragment.
const REPLACEMENT_COST: f64 = 0.02;
/// What each point of difficulty costs.
const DIFFICULTY_COST: f64 = 0.015;
/// A brief that leaves nothing to gain asks for an analog, and there the effort counts so many times.
const ANALOG_EFFORT: f64 = 5.0;
/// The most proposals that are a short list.
const FEW: usize = 10;
/// The similarity to a training molecule below which confidence is low, and from which it can be high.
const NEARNESS: [f64; 2] = [0.45, 0.6];

/// A molecule that meets the brief.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// How it is made, and how it scores.
    pub trial: Trial,
    /// How fit it is for the bench.
    pub standing: Standing,
}

/// A molecule that was scored against the brief.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The edits that make it.
    pub route: Route,
    /// What the model says of it.
    pub prediction: Prediction,
    /// The cosine between its other notes and those of the base, if the model has other notes.
    pub held: Option<f64>,
    /// "high", "medium" or "low"; nothing for a model that learned from nothing.
    pub confidence: Option<&'static str>,
    /// The gain on each goal, less half of the ensemble's spread: a gain that one net sees is not sought.
    gains: Vec<f64>,
    pub(super) merit: f64,
    pub(super) offences: usize,
    pub(super) meets_goals: bool,
}

impl Trial {
    pub(super) fn new(
        base: &Prediction,
        goals: &[Goal],
        route: Route,
        prediction: Prediction,
        (offences, difficulty): (usize, f64),
    ) -> Self {
        let others = (0..base.outputs.len()).filter(|&index| {
            base.outputs[index].is_yes_or_no() && goals.iter().all(|goal| goal.index != index)
        });
        let held = cosine(others.map(|index| (base.scores[index], prediction.scores[index])));
        let moved = |goal: &Goal| goal.moved(base, &prediction);
        let doubt = |goal: &Goal, of: &Prediction| {
            goal.share(base, of.spreads[goal.index].unwrap_or(0.0))
                .abs()
        };
        let gains = goals
            .iter()
            .map(|goal| moved(goal) - doubt(goal, &prediction) / 2.0)
            .collect_vec();
        let open = || goals.iter().filter(|goal| goal.is_open(base));
        // The least gain counts again, so that one goal is not met at the cost of another.
        let least = izip!(goals, &gains)
            .filter(|(goal, _)| goal.is_open(base))
            .map(|(_, &gain)| gain)
            .reduce(f64::min);
        let gain =
            (gains.iter().sum::<f64>() / open().count().max(1) as f64 + least.unwrap_or(0.0)) / 2.0;
        let clear = |times: f64| {
            open()
                .all(|goal| moved(goal) > times * doubt(goal, base).hypot(doubt(goal, &prediction)))
        };
        let confidence = prediction
            .applicability
            .as_ref()
            .map(|applicability| match applicability.similarity {
                near if near >= NEARNESS[1] && clear(2.0) => "high",
                near if near >= NEARNESS[0] && clear(1.0) => "medium",
                _ => "low",
            });
        // A brief that asks for more is not met by a molecule that only stays at the top of the scale.
        let mut wishes = goals.iter().filter(|goal| !goal.still);
        let has_moved =
            !wishes.clone().any(|goal| goal.more) || wishes.any(|goal| moved(goal) > NEGLIGIBLE);
        let effort = EDIT_COST * route.steps() as f64
            + DIFFICULTY_COST * difficulty
            + REPLACEMENT_COST * f64::from(route.is_replacement())
            - route
                .swap()
                .map_or(0.0, |swap| PRECEDENT_WORTH * (1.0 + swap.evidence).log2());
        Self {
            merit: gain
                - DRIFT_COST * (1.0 - held.unwrap_or(1.0))
                - effort * if least.is_some() { 1.0 } else { ANALOG_EFFORT },
            meets_goals: has_moved && goals.iter().all(|goal| goal.is_met(base, &prediction)),
            route,
            prediction,
            held,
            confidence,
            gains,
            offences,
        }
    }

    /// The molecule.
    pub fn molecule(&self) -> &Molecule {
        &self.prediction.molecule
    }

    /// Whether `other` is as good on every goal, holds the profile as well, and takes no more edits.
    fn is_beaten_by(&self, other: &Self) -> bool {
        izip!(&self.gains, &other.gains).all(|(ours, theirs)| ours <= theirs)
            && self.held <= other.held
            && self.route.steps() >= other.route.steps()
    }
}

/// If there are `trade_offs`, the best ones, which no other proposal beats in every respect; then, if there is room, the
/// best of the rest. No two differ only in stereochemistry, and in a short list no two have the same edits.
pub(super) fn choose(mut found: Vec<Trial>, count: usize, trade_offs: bool) -> Vec<Trial> {
    found.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut chosen: Vec<usize> = Vec::new();
    for strict in [trade_offs, false] {
        for (place, it) in found.iter().enumerate() {
            let repeats = |&other: &usize| {
                found[other].route == it.route && count <= FEW
                    || found[other].molecule().similarity(it.molecule()) == 1.0
            };
            let beaten = || found[..place].iter().any(|other| it.is_beaten_by(other));
            if chosen.len() < count && !chosen.iter().any(repeats) && !(strict && beaten()) {
                chosen.push(place);
            }
        }
    }
    chosen
        .into_iter()
        .sorted()
        .map(|place| found[place].clone())
        .collect()
}
