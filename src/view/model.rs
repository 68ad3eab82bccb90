//! Models and their predictions.

use itertools::Itertools;
use serde_json::json;

use super::{Block, View, illustrate, number};
use crate::data::odorants::name_or_smiles;
use crate::model::{Approach, Model, Output, Part, Prediction, Scale, Trained};
use crate::table::{Cell, Table};
use crate::text::english::{counted, list, percent};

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
        let mut blocks = vec![
            Block::Heading(heading),
            Block::Illustration(illustrate::molecule(&self.molecule)),
            Block::source(&self.model, None),
        ];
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
        let mut advice = Vec::new();
        if self.ranked().next().is_some() {
            blocks.push(Block::Table(Table::new(
                ["note", "probability", "", "threshold", "present", "auroc"],
                shown.map(row),
            )));
            advice.push("A note is present from its threshold up. AUROC is the model's skill on held-out molecules: 0.5 is chance.".to_owned());
        }
        for (output, score) in self.numbers() {
            let top = output.levels.len().saturating_sub(1);
            let verdict = output.level(score).map_or_else(
                || number(score),
                |level| format!("{level} ({score:.2} on a scale from 0 to {top})"),
            );
            blocks.push(Block::fields([(output.label.as_str(), verdict)]));
            advice.extend(output.figures.as_ref().and_then(|figures| match &figures.grades {
                Some(grades) => Some(format!("The grade of {} is right for {} of held-out molecules, and within a step for {}.", output.label, percent(grades.accuracy), percent(grades.within_one()))),
                None => Some(format!("The typical error of {} on held-out molecules is {}.", output.label, number(figures.mse?.sqrt()))),
            }));
        }
        let first = self.model.split(" + ").next().unwrap_or_default();
        let nearest = self
            .familiarity
            .as_ref()
            .map(|familiarity| match familiarity.similarity {
                1.0 => {
                    format!("The {first} model learned from this molecule, or from one with the same fingerprint.")
                }
                similarity => {
                    format!("The nearest molecule that the {first} model learned from has similarity {similarity:.2}.")
                }
            });
        blocks.push(Block::Aside(advice.into_iter().chain(nearest).join(" ")));
        blocks.push(Block::InReport(vec![Block::Picture(illustrate::profile(
            self,
        ))]));
        blocks
    }
}

fn recipe(part: &Part) -> String {
    let (noun, usage) = (part.learner.noun(), &part.usage);
    let encodings = usage.encoder.iter().map(|encoding| {
        json!(encoding)
            .as_str()
            .unwrap_or_default()
            .replace('_', " ")
    });
    let columns = (!usage.columns.is_empty()).then(|| counted(usage.columns.len(), "column"));
    format!(
        "{} on {}{}",
        part.members
            .filter(|&members| members > 1)
            .map_or_else(|| noun.to_owned(), |members| counted(members, noun)),
        list(encodings.chain(columns), "and"),
        if usage.approach == Approach::TwoStep {
            ", in two steps"
        } else {
            ""
        }
    )
}

impl View for Trained {
    fn blocks(&self) -> Vec<Block> {
        let figures = self.validation().figures.named().into_iter().take(3);
        let mut figures = figures.filter_map(|(name, figure)| {
            Some(format!(
                "{} {}",
                name.replace('_', " ")
                    .replace("mse", "MSE")
                    .replace("auroc", "AUROC")
                    .replace("auprc", "AUPRC"),
                number(figure?)
            ))
        });
        vec![
            Block::Heading(format!("Model \"{}\"", self.name())),
            Block::fields([
                ("learner", self.recipe().parts.iter().map(recipe).join("; ")),
                (
                    "data",
                    format!("{}: {}", self.data(), counted(self.learned(), "molecule")),
                ),
                ("out of fold", figures.join(", ")),
                (
                    "labels",
                    self.outputs().iter().map(|output| &output.label).join(", "),
                ),
                ("grades", self.outputs()[0].levels.join(", ")),
            ]),
        ]
    }
}
