//! Design: a search over several edits for molecules that meet a brief.

use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_chem::{ChemError, Molecule};
use sillage_learn::OutOfRange;

use super::cosine;
use crate::explain::ExplainError;
use crate::identity;
use crate::model::{self, ApplicabilityDomain, Model, Output, Prediction, Scale, is_potency};
use crate::neighbors::{Constraints, Edited, Editor, NeighborOptions, Route};
use crate::table::{Cell, Table, distinct_names};

/// The molecules from which each further edit is tried.
const BEAM: usize = 32;
/// What losing the whole rest of the profile costs, where a goal met in full is worth 1.
const DRIFT_COST: f64 = 0.5;
/// What each edit costs: it is more work, and more that the model may have wrong.
const EDIT_COST: f64 = 0.04;
/// What it costs the search to pass through a molecule that has what is to be avoided.
const OFFENCE_COST: f64 = 0.3;
/// A score that moves less than this share of its range has not moved.
const NEGLIGIBLE: f64 = 0.04;
/// A note that falls by this share of its range has faded.
const FADING: f64 = 0.1;
/// The fewest training molecules that must have each new atom with its neighbors.
const LEAST_PRECEDENTS: usize = 2;
/// The similarity to a training molecule below which confidence is low, and from which it can be high.
const NEARNESS: [f64; 2] = [0.45, 0.6];

/// What is wanted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DesignOptions {
    /// The labels whose scores are to rise.
    pub more: Vec<String>,
    /// Those that are to fall.
    pub less: Vec<String>,
    /// Those that must not fade.
    pub still: Vec<String>,
    /// What must stay, and what must be absent.
    #[serde(flatten)]
    pub constraints: Constraints,
    /// The elements that an edit may add.
    pub elements: Vec<String>,
    /// The least cosine between the other notes of the molecule and those of a proposal.
    pub hold: f64,
    /// The most edits in a proposal.
    pub steps: usize,
    /// The most proposals.
    pub count: usize,
}

impl Default for DesignOptions {
    fn default() -> Self {
        Self {
            more: Vec::new(),
            less: Vec::new(),
            still: Vec::new(),
            constraints: Constraints::default(),
            elements: NeighborOptions::default().elements,
            hold: 0.5,
            steps: 3,
            count: 5,
        }
    }
}

/// One score that is to move.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The index of the output.
    pub index: usize,
    /// Whether it is to rise.
    pub more: bool,
    /// Whether it need only not fade.
    pub still: bool,
}

/// The scores that an output can be expected to have.
fn range(output: &Output) -> (f64, f64) {
    match output.scale {
        Scale::Probability | Scale::Number => (0.0, 1.0),
        Scale::Grade => (0.0, (output.levels.len() - 1) as f64),
        Scale::Amount => (
            output.usual - 2.0 * output.spread,
            output.usual + 2.0 * output.spread,
        ),
    }
}

impl Goal {
    /// A difference in the score, as a share of its range. It is positive the way that is wanted.
    fn share(self, base: &Prediction, difference: f64) -> f64 {
        let (low, high) = range(&base.outputs[self.index]);
        difference / (high - low) * if self.more { 1.0 } else { -1.0 }
    }

    /// Whether the base leaves anything to gain. "Less fatty" asks only that a 0 stay 0.
    fn is_open(self, base: &Prediction) -> bool {
        let (output, score) = (&base.outputs[self.index], base.scores[self.index]);
        let end = if self.more {
            range(output).1
        } else {
            range(output).0
        };
        !self.still
            && (matches!(output.scale, Scale::Number | Scale::Amount)
                || self.share(base, end - score) > 3.0 * NEGLIGIBLE)
    }
}

/// A molecule that meets the brief.
#[derive(Clone, Debug)]
pub struct Proposal {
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
    merit: f64,
    offences: usize,
    meets_goals: bool,
}

impl Proposal {
    fn new(
        base: &Prediction,
        goals: &[Goal],
        route: Route,
        prediction: Prediction,
        offences: usize,
    ) -> Self {
        let others = (0..base.outputs.len()).filter(|&index| {
            base.outputs[index].is_yes_or_no() && goals.iter().all(|goal| goal.index != index)
        });
        let held = cosine(others.map(|index| (base.scores[index], prediction.scores[index])));
        let moved = |goal: &Goal| {
            goal.share(
                base,
                prediction.scores[goal.index] - base.scores[goal.index],
            )
        };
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
        Self {
            merit: gain
                - DRIFT_COST * (1.0 - held.unwrap_or(1.0))
                - EDIT_COST * route.steps() as f64,
            meets_goals: goals.iter().all(|goal| {
                moved(goal)
                    > if goal.is_open(base) {
                        NEGLIGIBLE
                    } else if goal.still {
                        -FADING
                    } else {
                        -NEGLIGIBLE
                    }
            }),
            route,
            prediction,
            held,
            confidence,
            gains,
            offences,
        }
    }

    fn molecule(&self) -> &Molecule {
        &self.prediction.molecule
    }

    /// Whether `other` is as good on every goal, holds the profile as well, and takes no more edits.
    fn is_beaten_by(&self, other: &Self) -> bool {
        izip!(&self.gains, &other.gains).all(|(ours, theirs)| ours <= theirs)
            && self.held <= other.held
            && self.route.steps() >= other.route.steps()
    }
}

/// The answers to a brief.
#[derive(Clone, Debug)]
pub struct Design {
    /// What the model says of the molecule that was to be changed.
    pub base: Prediction,
    /// The goals.
    pub goals: Vec<Goal>,
    /// The best first.
    pub proposals: Vec<Proposal>,
    /// The number of molecules that were scored.
    pub tried: usize,
}

/// Whether each atom of `molecule`, with its neighbors, is in the base or has precedents in training.
/// That keeps the search from chemistry that no odorant has, where scores mean nothing.
fn has_precedent(
    molecule: &Molecule,
    base: &Molecule,
    domain: &ApplicabilityDomain,
) -> Result<bool, ChemError> {
    let known =
        |id: u32| base.fingerprint().count(id) > 0 || domain.support(id) >= LEAST_PRECEDENTS;
    Ok(molecule
        .environments(1)?
        .iter()
        .all(|place| known(place.id)))
}

impl Design {
    /// A beam search: every edit of the molecule, then every edit of the best results, and so on.
    pub fn search(
        model: &dyn Model,
        molecule: &Molecule,
        options: &DesignOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        OutOfRange::check_count("steps", options.steps, 1, 5)?;
        OutOfRange::check_count("count", options.count, 1, 100)?;
        OutOfRange::check("hold", options.hold, 0.0, 1.0)?;
        let base = Prediction::of(model, molecule, job)?;
        let goals = Self::goals(&base, options)?;
        let sieve = options.constraints.lock(molecule)?;
        let editing = NeighborOptions {
            elements: options.elements.clone(),
            ..NeighborOptions::default()
        };
        let mut editor = Editor::new(molecule, &editing)?;
        let domain = model.domains().first().map(|(_, domain)| *domain);
        let screen = |edited: &Edited| -> Result<Option<usize>, ChemError> {
            let usual = domain.map_or(Ok(true), |domain| {
                has_precedent(&edited.molecule, molecule, domain)
            })?;
            (usual && sieve.keeps(&edited.molecule)?)
                .then(|| sieve.offences(&edited.molecule))
                .transpose()
        };

        let (mut found, mut tried, mut beam) = (Vec::new(), 0, Vec::new());
        for step in 0..options.steps {
            let edited = if step == 0 {
                editor.first(job)?
            } else {
                editor.step(&beam, job)?
            };
            let verdicts: Vec<_> = job
                .stage("Screening", edited.len())
                .map(&edited, screen)?
                .into_iter()
                .try_collect()?;
            let kept = izip!(edited, verdicts)
                .filter_map(|(edited, offences)| Some((edited, offences?)))
                .collect_vec();
            let molecules = kept
                .iter()
                .map(|(edited, _)| edited.molecule.clone())
                .collect_vec();
            tried += molecules.len();
            let scored = izip!(kept, model::predict(model, &molecules, None, job)?)
                .filter(|(_, prediction)| prediction.warning().is_none());
            let level = scored
                .map(|((edited, offences), prediction)| {
                    Proposal::new(&base, &goals, edited.route, prediction, offences)
                })
                .collect_vec();
            let promise = |it: &Proposal| it.merit - OFFENCE_COST * it.offences as f64;
            let best = level
                .iter()
                .sorted_by(|a, b| promise(b).total_cmp(&promise(a)))
                .take(BEAM);
            beam = best
                .map(|it| Edited {
                    molecule: it.molecule().clone(),
                    route: it.route.clone(),
                })
                .collect();
            found.extend(level.into_iter().filter(|it| {
                it.offences == 0
                    && it.meets_goals
                    && it.held.is_none_or(|held| held >= options.hold)
            }));
        }
        Ok(Self {
            proposals: choose(found, options.count),
            base,
            goals,
            tried,
        })
    }

    fn goals(base: &Prediction, options: &DesignOptions) -> Result<Vec<Goal>, ExplainError> {
        let wanted = [
            (&options.more, true, false),
            (&options.less, false, false),
            (&options.still, true, true),
        ];
        let mut goals = Vec::new();
        for (labels, more, still) in wanted {
            for label in labels {
                let index = base.find(Some(label))?;
                if is_potency(label) && base.outputs[index].is_detection_threshold() {
                    // It is a low threshold in each medium. That in air alone also falls for a molecule that cannot evaporate.
                    let thresholds = base
                        .outputs
                        .iter()
                        .positions(Output::is_detection_threshold);
                    goals.extend(thresholds.map(|index| Goal {
                        index,
                        more: !more,
                        still,
                    }));
                } else {
                    goals.push(Goal { index, more, still });
                }
            }
        }
        match goals.iter().map(|goal| goal.index).duplicates().next() {
            Some(index) => Err(ExplainError::NamedTwice(base.outputs[index].label.clone())),
            None if goals.iter().all(|goal| goal.still) && options.constraints.avoid.is_empty() => {
                Err(ExplainError::EmptyBrief)
            }
            None => Ok(goals),
        }
    }

    /// The labels of the goals.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.goals
            .iter()
            .map(|goal| self.base.outputs[goal.index].label.as_str())
    }

    /// A row for each proposal.
    pub fn table(&self) -> Table {
        let columns = distinct_names(["smiles", "edits"].into_iter().chain(self.labels()).chain([
            "held",
            "confidence",
            "similarity",
            "name",
        ]));
        let row = |it: &Proposal| {
            let scores = self
                .goals
                .iter()
                .map(|goal| it.prediction.scores[goal.index].into());
            let rest = [
                it.held.into(),
                it.confidence.into(),
                self.base.molecule.similarity(it.molecule()).into(),
                identity::name_of(it.molecule()).into(),
            ];
            [Cell::from(it.molecule()), it.route.to_string().into()]
                .into_iter()
                .chain(scores)
                .chain(rest)
                .collect_vec()
        };
        Table::new(columns, self.proposals.iter().map(row))
    }
}

/// The best trade-offs, which no other proposal beats in every respect; then, if there is room, the
/// best of the rest. No two have the same edits, or differ only in stereochemistry.
fn choose(mut found: Vec<Proposal>, count: usize) -> Vec<Proposal> {
    found.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    let mut chosen: Vec<usize> = Vec::new();
    for strict in [true, false] {
        for (place, it) in found.iter().enumerate() {
            let repeats = |&other: &usize| {
                found[other].route == it.route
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
