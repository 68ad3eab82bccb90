//! Models, predictions and evaluations.

use itertools::Itertools;

use super::{Block, View, number};
use crate::data::odorants::name_or_smiles;
use crate::model::{Evaluation, Model, Output, Prediction, Scale, Trained};
use crate::table::{Cell, Table};
use crate::text::english::counted;

/// A prediction shows at least this many labels, whether or not they reach their thresholds.
const LEAST_SHOWN: usize = 5;
/// The length of the bar for a probability of 1.
const BAR_WIDTH: f64 = 16.0;

fn bar(probability: f64) -> String {
    let halves = (2.0 * BAR_WIDTH * probability).round() as usize;
    ["━".repeat(halves / 2), "╸".repeat(halves % 2)].concat()
}

impl View for Prediction {
    fn blocks(&self) -> Vec<Block> {
        let name = name_or_smiles(&self.molecule);
        let heading = if name == self.molecule.smiles() {
            name.to_owned()
        } else {
            format!("{name}  {}", self.molecule)
        };
        let mut blocks = vec![Block::Heading(heading)];
        blocks.extend(self.warning().map(Block::Caution));
        if let [
            Output {
                scale: Scale::Number,
                label,
                threshold,
                ..
            },
        ] = &*self.outputs
        {
            blocks.push(Block::fields([
                (label.as_str(), number(self.scores[0])),
                ("threshold", number(*threshold)),
            ]));
            return blocks;
        }

        let shown = self
            .ranked()
            .enumerate()
            .filter(|(rank, (output, score))| *rank < LEAST_SHOWN || output.accepts(*score));
        let row = |(_, (output, score)): (usize, (&Output, f64))| -> [Cell; 6] {
            [
                output.label.as_str().into(),
                score.into(),
                bar(score).into(),
                output.threshold.into(),
                output.accepts(score).into(),
                output.skill.map(|skill| skill.auroc).into(),
            ]
        };
        blocks.push(Block::Table(Table::new(
            ["note", "probability", "", "threshold", "present", "auroc"],
            shown.map(row),
        )));
        let nearest = self
            .familiarity
            .as_ref()
            .map(|familiarity| match familiarity.similarity {
                1.0 => {
                    " The model learned from this molecule, or from one with the same fingerprint."
                        .to_owned()
                }
                similarity => {
                    format!(" The nearest training molecule has similarity {similarity:.2}.")
                }
            });
        blocks.push(Block::Aside(format!(
            "A note is present from its threshold up. AUROC is the model's skill on held-out molecules: 0.5 is chance.{}",
            nearest.unwrap_or_default()
        )));
        blocks
    }
}

impl View for Trained {
    fn blocks(&self) -> Vec<Block> {
        let (recipe, validation) = (self.recipe(), self.validation());
        let held_out = validation.scores.r#macro;
        let learned = self.domain().map_or(0, |domain| domain.size());
        vec![
            Block::Heading(format!("Model \"{}\"", self.name())),
            Block::fields([
                (
                    "learner",
                    format!(
                        "{} of width {} with {}",
                        counted(recipe.members, "graph net"),
                        recipe.net.width,
                        counted(recipe.net.layers, "layer")
                    ),
                ),
                (
                    "data",
                    format!("{}: {}", self.data(), counted(learned, "molecule")),
                ),
                (
                    "out of fold",
                    format!(
                        "macro AUROC {:.3}, AUPRC {:.3}, F1 {:.3}",
                        held_out.auroc, held_out.auprc, held_out.f1
                    ),
                ),
                (
                    "labels",
                    self.outputs().iter().map(|output| &output.label).join(", "),
                ),
            ]),
        ]
    }
}

impl View for Evaluation {
    fn blocks(&self) -> Vec<Block> {
        let scored = self
            .scores
            .labels
            .iter()
            .filter(|label| label.scores.is_some())
            .count();
        let mut notes = vec![format!(
            "{} and {}; .by_label has each.",
            counted(self.scores.cases, "molecule"),
            counted(scored, "label")
        )];
        notes.extend(self.auroc_interval.map(|[low, high]| {
            format!("The 95% bootstrap interval of the macro AUROC is {low:.3} to {high:.3}.")
        }));
        notes.extend(self.single_auroc.map(|auroc| {
            format!("One net on one fold has a macro AUROC of {auroc:.4} on average.")
        }));
        notes.extend(self.seen.filter(|&seen| seen > 0).map(|seen| {
            format!("{seen} of the molecules have the fingerprint of a training molecule.")
        }));
        vec![
            Block::Heading(format!("Model \"{}\" on {}", self.model, self.data)),
            Block::Table(self.averages()),
            Block::Aside(notes.join(" ")),
        ]
    }
}
