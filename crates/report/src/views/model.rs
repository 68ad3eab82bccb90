//! Models, and their scores in few letters.

use itertools::Itertools;
use sillage_base::english::{counted, list};
use sillage_core::model::{Approach, Model, Output, Part, Prediction, Scale, Trained};

use crate::amount::amount;
use crate::{Block, View, number};

/// A score in few letters: "0.82", "medium 2.10" or "21 Pa".
pub fn brief(prediction: &Prediction, output: &Output, score: f64) -> String {
    match prediction.level(output, score) {
        Some(level) => format!("{level} {score:.2}"),
        None if output.scale == Scale::Probability => format!("{score:.2}"),
        None => amount(output, score),
    }
}

fn recipe(part: &Part) -> String {
    let (noun, usage) = (part.learner.noun(), &part.usage);
    let encodings = usage.encoder.iter().map(|encoding| encoding.name());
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
                ("estimates", self.estimate_names().join(", ")),
                (
                    "distilled into",
                    self.recipe()
                        .student
                        .iter()
                        .map(|student| counted(student.members, "graph net"))
                        .join(""),
                ),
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
                (
                    "conditions",
                    self.conditions()
                        .iter()
                        .map(|it| format!("{} {} (learned: {})", it.name, it.level, it.levels()))
                        .join("; "),
                ),
            ]),
        ]
    }
}
