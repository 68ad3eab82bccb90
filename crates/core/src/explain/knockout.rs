//! What a molecule's groups are worth when each is simply taken off.
//!
//! A surrogate averages over every way of losing a group. Beside a ring without which nothing is left of a
//! note, a group that only halves it is then lost in the noise, though a chemist would test it first.

use itertools::Itertools;
use ndarray::Array1;
use sillage_base::Job;
use sillage_chem::groups;

use super::change::foreign_element;
use super::surrogate::linear;
use super::{Change, ExplainError, Feature, FeatureKind, Finding, FitMethod, Lime};
use crate::model::{Model, Scale};
use crate::neighbors::Space;

/// The least number of edits that keep every group, against which a removal is measured.
const LEAST_CONTROLS: usize = 5;
/// A removal must stand out from those by this many of their standard deviations...
const LEAST_T: f64 = 2.5;
/// ...and by this much in log-odds.
const LEAST_EFFECT: f64 = 0.7;

impl Lime {
    /// The same with the groups that it has passed over, and whose removal by one edit in `space` moves the
    /// probability of a note much more than other edits do.
    pub fn with_knockouts(
        mut self,
        model: &dyn Model,
        space: &Space,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        let (question, base) = (&self.question, space.base());
        if self.options.features != FeatureKind::Groups
            || question.output().scale != Scale::Probability
        {
            return Ok(self);
        }
        let scores = space.scores(model, job)?;
        let log_odds = |score: f64| linear(score, question.output().scale, FitMethod::Select);
        let (mut controls, mut removals) = (Vec::new(), Vec::new());
        for (row, neighbor) in space.neighbors().iter().enumerate() {
            if space.origins()[row]
                .route
                .as_ref()
                .is_none_or(|route| route.steps() > 1)
            {
                continue;
            }
            let fall = log_odds(question.score()) - log_odds(scores[[row, question.index]]);
            let is_smaller = neighbor.graph().heavy_atoms() < base.graph().heavy_atoms();
            match Change::between(base, neighbor)? {
                Change::Groups { lost, gained } if !lost.is_empty() => {
                    // The groups come in the order of their importance, so an edit is named by its first.
                    let is_clean = gained.is_empty();
                    removals.extend((is_smaller && is_clean).then_some((lost[0], fall)))
                }
                _ if foreign_element(base, neighbor).is_none() => controls.push(fall),
                _ => {}
            }
        }
        if controls.len() < LEAST_CONTROLS {
            return Ok(self);
        }
        let controls = Array1::from(controls);
        let (usual, spread) = (controls.mean().unwrap_or_default(), controls.std(1.0));

        let mut knockouts: Vec<Finding> = Vec::new();
        // A group speaks before its special cases.
        removals.sort_by_key(|(group, _)| groups::lineage(group.name).count());
        for (group, _) in removals.iter().unique_by(|(group, _)| group.name) {
            // Of several ways to take it off, the mildest says how much is due to the group itself.
            let falls = removals.iter().filter(|it| it.0.name == group.name);
            let effects = falls.map(|it| it.1 - usual);
            let effect = effects
                .min_by(|a, b| a.abs().total_cmp(&b.abs()))
                .unwrap_or_default();
            let feature = Feature::of_group(group);
            let is_told = self
                .findings
                .iter()
                .chain(&knockouts)
                .any(|it| it.feature.is_kin_of(&feature));
            if !is_told && effect.abs() >= LEAST_EFFECT.max(LEAST_T * spread) {
                knockouts.push(Finding {
                    atoms: feature.atoms_in(base)?,
                    t: effect / spread.max(LEAST_EFFECT / 10.0),
                    present: true,
                    feature,
                    effect,
                });
            }
        }
        self.findings.extend(knockouts);
        Ok(self)
    }
}
