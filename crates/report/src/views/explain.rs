//! Surrogates, counterfactuals and summaries.

use itertools::Itertools;
use sillage_base::english::{against, counted};
use sillage_core::explain::{Counterfactual, Counterfactuals, Finding, FitMethod, Lime};
use sillage_core::model::Scale;
use sillage_core::regulation::Status;
use sillage_core::table::{Cell, Table};
use sillage_core::verbs::Explanation;

use super::design::with_name;
use super::family;
use super::illustrate::{self, topic};
use crate::amount::{amount, difference};
use crate::{Block, View};

/// The most side effects of a counterfactual that its display names.
const MAX_SIDE_EFFECTS: usize = 3;

impl View for Explanation {
    fn blocks(&self) -> Vec<Block> {
        let place = self
            .membership
            .iter()
            .flat_map(|it| family::membership(it, &self.surrogate.question));
        let shares = self.attribution.iter().flat_map(View::blocks).collect();
        [
            place.collect(),
            self.surrogate.blocks(),
            shares,
            self.counterfactuals.blocks(),
        ]
        .concat()
    }
}

impl View for Lime {
    fn blocks(&self) -> Vec<Block> {
        let heading = Block::Heading(format!("What moves {}", topic(&self.question)));
        let neighbors = counted(self.neighbors, "neighbor");
        if self.findings.is_empty() {
            return vec![
                heading,
                Block::Paragraph(format!("Nothing significant among {neighbors}.")),
            ];
        }
        let row = |finding: &Finding| -> [Cell; 4] {
            [
                finding.feature.name.as_str().into(),
                finding.present.into(),
                finding.effect.into(),
                finding.t.into(),
            ]
        };
        let unit = match (self.question.output().scale, &self.question.output().unit) {
            (Scale::Probability, _) if self.options.fit == FitMethod::Paper => {
                "probability".to_owned()
            }
            (Scale::Probability, _) => "log-odds".to_owned(),
            (_, Some(unit)) if unit.starts_with("log") => format!("score, in {unit}"),
            _ => "score".to_owned(),
        };
        let tested_on = match self.options.fit {
            FitMethod::Select => format!("held-out halves of {neighbors}"),
            FitMethod::Paper => neighbors,
        };
        let mut blocks = vec![
            heading,
            Block::source(&self.question.prediction.model, self.seed),
            Block::Table(Table::new(
                ["name", "present", "effect", "t"],
                self.findings.iter().map(row),
            )),
            Block::Aside(format!(
                "The effect is what having the feature adds to the {unit}. The fit correlates {:.2} with the model on {tested_on}.",
                self.correlation
            )),
            Block::InReport(vec![Block::Picture(illustrate::findings(self))]),
        ];
        if self.findings.iter().any(|finding| finding.present) {
            blocks.insert(1, Block::Illustration(illustrate::painted(self)));
        }
        blocks
    }
}

impl View for Counterfactuals {
    fn blocks(&self) -> Vec<Block> {
        let question = &self.question;
        let output = question.output();
        let verb = if output.is_yes_or_no() {
            "flips"
        } else {
            "changes"
        };
        let heading = Block::Heading(format!("What {verb} {}", topic(question)));
        let (score, threshold) = against(question.score(), output.threshold);
        let (goal, context) = match output.level(question.score()) {
            Some(level) => (
                "is clearly of another grade".to_owned(),
                format!(", which is {level}"),
            ),
            None if output.is_yes_or_no() => (
                format!("crosses the threshold of {threshold}"),
                format!(", and the threshold is {threshold}"),
            ),
            None => (
                "scores clearly otherwise".to_owned(),
                output
                    .unit
                    .as_ref()
                    .map(|_| format!(", which is {}", amount(output, question.score())))
                    .unwrap_or_default(),
            ),
        };
        let goal = self
            .by
            .map_or(goal, |by| format!("differs by {}", difference(output, by)));
        let neighbors = counted(self.neighbors, "neighbor");
        if self.found.is_empty() {
            return vec![
                heading,
                Block::Paragraph(format!("None of {neighbors} {goal}.")),
            ];
        }
        let row = |found: &Counterfactual| -> [Cell; 5] {
            let more = found.also_changed.len().saturating_sub(MAX_SIDE_EFFECTS);
            let rest = (more > 0).then(|| format!("{more} more"));
            [
                (&found.molecule).into(),
                found.similarity.into(),
                found.score.into(),
                with_name(
                    found.words(),
                    found
                        .name
                        .as_ref()
                        .map(|name| match found.status {
                            Status::New | Status::KnownOdorant => name.clone(),
                            _ => format!("{name}, {}", found.status.name()),
                        })
                        .as_deref(),
                ),
                output
                    .level(found.score)
                    .map(str::to_owned)
                    .or_else(|| output.unit.as_ref().map(|_| amount(output, found.score)))
                    .into_iter()
                    .chain(found.side_effects().take(MAX_SIDE_EFFECTS))
                    .chain(rest)
                    .join(", ")
                    .into(),
            ]
        };
        vec![
            heading,
            Block::Table(Table::new(
                [
                    "smiles",
                    "similarity",
                    "score",
                    "change",
                    match output.scale {
                        Scale::Grade => "grade",
                        Scale::Amount if output.unit.is_some() => "predicted",
                        _ => "also_changed",
                    },
                ],
                self.found.iter().map(row),
            )),
            Block::Aside(format!(
                "From {neighbors}. The molecule itself scores {score}{context}."
            )),
            Block::InReport(vec![Block::Picture(illustrate::counterfactuals(self))]),
            Block::source(&question.prediction.model, self.seed),
        ]
    }
}
