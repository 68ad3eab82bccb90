//! Design: a search over several edits for molecules that meet a brief.

use itertools::{Itertools, chain, izip};
use sillage_chem::{ChemError, Molecule};
use sillage_learn::OutOfRange;

use super::brief::NEGLIGIBLE;
use super::proposal::{Proposal, Trial, choose};
use super::{DesignOptions, Goal, Standing, difficulty};
use crate::Context;
use crate::explain::ExplainError;
use crate::model::{self, ApplicabilityDomain, Model, Prediction, bundled};
use crate::neighbors::{Edited, Editor, NeighborOptions};
use crate::table::{Cell, Table, distinct_names};

/// The molecules from which each further edit is tried.
const BEAM: usize = 32;
/// What it costs the search to pass through a molecule that has what is to be avoided.
const OFFENCE_COST: f64 = 0.3;
/// The fewest training molecules that must have each new atom with its neighbors.
const LEAST_PRECEDENTS: usize = 2;
/// The molecule's own notes that a replacement may keep, if the brief names none.
const LEADING: usize = 2;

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
    /// Why there is no proposal, if there is none.
    pub obstacle: Option<Obstacle>,
    /// Whether IFRA's standards were there for the statuses.
    pub has_standards: bool,
}

/// The first demand that left no molecule.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// No edit keeps what is to be kept, within the chemistry that the model knows.
    Unknown,
    /// Each has what is to be avoided, or releases it.
    Avoided,
    /// None meets this goal. The score is the best that any has.
    Goal(Goal, f64),
    /// Each goal is met by some, but all together by none.
    Together,
    /// Those that meet the goals lose the other notes. The best holds this much.
    Hold(f64),
    /// Those that are left are prohibited.
    Prohibited,
}

impl Obstacle {
    fn among(trials: &[Trial], base: &Prediction, goals: &[Goal], hold: f64) -> Self {
        let clean = trials.iter().filter(|it| it.offences == 0).collect_vec();
        let unmet = goals.iter().find_map(|&goal| {
            let best = clean
                .iter()
                .map(|it| &it.prediction)
                .max_by(|a, b| goal.moved(base, a).total_cmp(&goal.moved(base, b)))?;
            (!goal.is_met(base, best)
                || goal.more && !goal.still && goal.moved(base, best) <= NEGLIGIBLE)
                .then_some(Self::Goal(goal, best.scores[goal.index]))
        });
        let held = clean
            .iter()
            .filter(|it| it.meets_goals)
            .map(|it| it.held.unwrap_or(1.0))
            .reduce(f64::max);
        match held {
            _ if trials.is_empty() => Self::Unknown,
            _ if clean.is_empty() => Self::Avoided,
            None => unmet.unwrap_or(Self::Together),
            Some(held) if held < hold => Self::Hold(held),
            Some(_) => Self::Prohibited,
        }
    }
}

/// The scent model's words for what a replacement must keep or gain: the notes that the brief asks for, or else the molecule's own.
fn wanted_notes(
    base: &Prediction,
    goals: &[Goal],
    context: &Context,
) -> Result<Vec<String>, ExplainError> {
    let own = Prediction::of(
        &*bundled::open(bundled::SCENT)?,
        &base.molecule,
        &context.job,
    )?;
    let notes = |more: bool| {
        let labels = goals
            .iter()
            .filter(move |goal| goal.more == more)
            .map(|goal| &base.outputs[goal.index].label);
        labels.filter_map(|label| Some(&own.outputs[own.find_own(label)?].label))
    };
    let leading = own
        .notes()
        .map(|note| &note.0.label)
        .filter(|label| !notes(false).contains(label))
        .take(LEADING);
    let asked = notes(true).cloned().collect_vec();
    Ok(if asked.is_empty() {
        leading.cloned().collect()
    } else {
        asked
    })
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
    /// A beam search: every edit of the molecule and the replacements of its fragments, then every edit of the best results,
    /// and so on. No replacement is learned from one of the `unseen`.
    pub fn search(
        model: &dyn Model,
        molecule: &Molecule,
        options: &DesignOptions,
        unseen: &[Molecule],
        context: &Context,
    ) -> Result<Self, ExplainError> {
        let job = &context.job;
        OutOfRange::check_count("steps", options.steps, 1, 5)?;
        OutOfRange::check_count("count", options.count, 1, 100)?;
        OutOfRange::check("hold", options.hold, 0.0, 1.0)?;
        let base = Prediction::of(model, molecule, job)?;
        let goals = options.goals(&base)?;
        let sieve = options.constraints.lock(molecule)?;
        let editing = NeighborOptions {
            elements: options.elements.clone(),
            ..NeighborOptions::default()
        };
        let mut editor = Editor::new(molecule, &editing)?;
        let domain = model.domains().first().map(|(_, domain)| *domain);
        let screen = |edited: &Edited| -> Result<Option<(usize, f64)>, ExplainError> {
            let usual = domain.map_or(Ok(true), |domain| {
                has_precedent(&edited.molecule, molecule, domain)
            })?;
            (usual && sieve.keeps(&edited.molecule)?)
                .then(|| {
                    Ok((
                        sieve.offences(&edited.molecule)?,
                        difficulty(&edited.molecule)?,
                    ))
                })
                .transpose()
        };

        let (mut found, mut tried, mut beam) = (Vec::new(), 0, Vec::new());
        for step in 0..options.steps {
            let mut edited = if step == 0 {
                editor.first(job)?
            } else {
                editor.step(&beam, job)?
            };
            if step == 0 && options.replacements {
                let swaps = context.precedents()?.replacements(
                    molecule,
                    &wanted_notes(&base, &goals, context)?,
                    unseen,
                    job,
                )?;
                edited = editor.with_swaps(edited, swaps, job)?;
            }
            let verdicts: Vec<_> = job
                .stage("Screening", edited.len())
                .map(&edited, screen)?
                .into_iter()
                .try_collect()?;
            let kept = izip!(edited, verdicts)
                .filter_map(|(edited, costs)| Some((edited, costs?)))
                .collect_vec();
            let molecules = kept
                .iter()
                .map(|(edited, _)| edited.molecule.clone())
                .collect_vec();
            tried += molecules.len();
            let scored = izip!(kept, model::predict(model, &molecules, None, job)?)
                .filter(|(_, prediction)| prediction.warning().is_none());
            let level = scored
                .map(|((edited, costs), prediction)| {
                    Trial::new(&base, &goals, edited.route, prediction, costs)
                })
                .collect_vec();
            let promise = |it: &Trial| it.merit - OFFENCE_COST * it.offences as f64;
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
            found.extend(level);
        }
        let is_fit = |it: &&Trial| {
            it.offences == 0
                && it.meets_goals
                && it.held.is_none_or(|held| held >= options.hold)
                && (options.prohibited
                    || !context.regulations().status(it.molecule()).is_prohibited())
        };
        let chosen = choose(
            found.iter().filter(is_fit).cloned().collect(),
            options.count,
            goals.iter().any(|goal| goal.is_open(&base)),
        );
        let proposals = chosen.into_iter().map(|trial| {
            Standing::of(trial.molecule(), context).map(|standing| Proposal { trial, standing })
        });
        let proposals: Vec<Proposal> = proposals.try_collect()?;
        Ok(Self {
            obstacle: proposals
                .is_empty()
                .then(|| Obstacle::among(&found, &base, &goals, options.hold)),
            has_standards: context.regulations().is_complete(),
            proposals,
            base,
            goals,
            tried,
        })
    }

    /// The labels of the goals.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.goals
            .iter()
            .map(|goal| self.base.outputs[goal.index].label.as_str())
    }

    /// A row for each proposal.
    pub fn table(&self) -> Table {
        let columns = chain![
            ["smiles", "edits"],
            self.labels(),
            ["held", "confidence", "similarity", "name"],
            Standing::COLUMNS,
            ["precedent"]
        ];
        let row = |Proposal {
                       trial: it,
                       standing,
                   }: &Proposal| {
            chain![
                [Cell::from(it.molecule()), it.route.to_string().into()],
                self.goals
                    .iter()
                    .map(|goal| it.prediction.scores[goal.index].into()),
                [
                    it.held.into(),
                    it.confidence.into(),
                    self.base.molecule.similarity(it.molecule()).into(),
                    standing.name().into()
                ],
                standing.cells(),
                [it.route.swap().map(ToString::to_string).into()],
            ]
            .collect_vec()
        };
        Table::new(distinct_names(columns), self.proposals.iter().map(row))
    }
}
