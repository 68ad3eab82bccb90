//! Designs, smell-alikes and comparisons.

use itertools::Itertools;
use sillage_base::english::{counted, list};
use sillage_chem::Molecule;
use sillage_core::design::{Alikes, Comparison, Design, Likeness, Proposal, carbons};
use sillage_core::identity::{name_of, name_or_smiles};
use sillage_core::model::Prediction;
use sillage_core::table::{Cell, Table};

use super::warnings::Footnotes;
use super::{illustrate, model};
use crate::amount::{amount, value};
use crate::picture::{Picture, Plot, Series};
use crate::{Block, View};

/// The most molecules that each get a column.
const MAX_COLUMNS: usize = 4;

/// A change in words, and the name of the molecule that it makes.
pub(super) fn with_name(change: impl std::fmt::Display, name: Option<&str>) -> Cell {
    name.map_or_else(
        || change.to_string(),
        |name| format!("{change} (it is {name})"),
    )
    .into()
}

/// One caution for all the predictions that need one.
fn caution<'a>(predictions: impl Iterator<Item = &'a Prediction>) -> Option<Block> {
    let strange = predictions
        .filter(|it| it.warning().is_some())
        .map(|it| name_or_smiles(&it.molecule))
        .collect_vec();
    (!strange.is_empty()).then(|| {
        Block::Caution(format!(
            "Outside what the model knows: {}.",
            list(strange, "and")
        ))
    })
}

impl View for Design {
    fn blocks(&self) -> Vec<Block> {
        let wishes = self.goals.iter().zip(self.labels()).map(|(goal, label)| {
            format!(
                "{} {label}",
                if goal.still {
                    "still"
                } else if goal.more {
                    "more"
                } else {
                    "less"
                }
            )
        });
        let wishes = if self.goals.is_empty() {
            "the same smell".to_owned()
        } else {
            wishes.collect_vec().join(", ")
        };
        let mut blocks = vec![
            Block::Heading(format!(
                "From {}: {wishes}",
                name_or_smiles(&self.base.molecule)
            )),
            Block::source(&self.base.model, None),
        ];
        blocks.extend(self.base.warning().map(Block::Caution));
        let scores = self.goals.iter().zip(self.labels()).map(|(goal, label)| {
            let (output, score) = (&self.base.outputs[goal.index], self.base.scores[goal.index]);
            format!("{} for {label}", value(output, score))
        });
        let start = if self.goals.is_empty() {
            String::new()
        } else {
            format!("The molecule itself scores {}. ", list(scores, "and"))
        };
        let tried = counted(self.tried, "molecule");
        if self.proposals.is_empty() {
            blocks.push(Block::Paragraph(format!(
                "{start}None of the {tried} that were tried meets the brief within what the model knows. Ask for less (`still` only keeps a note), lower `hold`, or allow more `steps`."
            )));
            return blocks;
        }
        let row = |it: &Proposal| {
            let molecule = &it.prediction.molecule;
            let scores = self.goals.iter().map(|goal| {
                let (output, score) = (
                    &it.prediction.outputs[goal.index],
                    it.prediction.scores[goal.index],
                );
                output
                    .unit
                    .as_ref()
                    .map_or_else(|| score.into(), |_| amount(output, score).into())
            });
            [molecule.into(), with_name(&it.route, name_of(molecule))]
                .into_iter()
                .chain(scores)
                .chain([it.held.into(), it.confidence.into()])
                .collect_vec()
        };
        let columns = ["smiles", "edits"]
            .into_iter()
            .chain(self.labels())
            .chain(["held", "confidence"]);
        blocks.extend([
            Block::Table(Table::new(columns, self.proposals.iter().map(row))),
            Block::Aside(format!(
                "{start}Held is how alike the other notes stay, up to 1. Of {tried} that the {} model scored, these are the best trade-offs. They are predictions, and nothing here says that a molecule is safe or easy to make.",
                self.base.model
            )),
            Block::InReport(vec![Block::Picture(illustrate::design(self))]),
        ]);
        blocks
    }
}

impl View for Alikes {
    fn blocks(&self) -> Vec<Block> {
        let (library, count) = &self.library;
        let compared = if self.by == Likeness::Profile {
            "profiles"
        } else {
            "embeddings"
        };
        let shown = self
            .table()
            .select(&["smiles", "name", "likeness", "notes"])
            .ok();
        let heading = Block::Heading(format!(
            "What smells like {}",
            name_or_smiles(&self.base.molecule)
        ));
        let notes = self
            .base
            .notes()
            .take(5)
            .map(|(output, _)| &output.label)
            .join(", ");
        let aside = Block::Aside(format!(
            "Likeness is the cosine between the {} model's {compared}, among {} of {library}. The molecule itself: {}. Nothing here says that a molecule is safe or allowed.",
            self.base.model,
            counted(*count, "molecule"),
            if notes.is_empty() { "no note" } else { &notes }
        ));
        let predictions = [&self.base]
            .into_iter()
            .chain(self.found.iter().map(|found| &found.0));
        [heading]
            .into_iter()
            .chain(shown.map(Block::Table))
            .chain(caution(predictions))
            .chain([aside, Block::source(&self.base.model, None)])
            .collect()
    }
}

fn molecules(comparison: &Comparison) -> impl Iterator<Item = &Molecule> {
    comparison.predictions.iter().map(|it| &it.molecule)
}

/// A curve for each note of a series, or else a bar for each note of each molecule.
pub fn plot(comparison: &Comparison) -> Picture {
    let outputs = &comparison.predictions[0].outputs;
    let notes = comparison
        .indices
        .iter()
        .copied()
        .filter(|&index| outputs[index].is_yes_or_no())
        .collect_vec();
    let plotted = if notes.is_empty() {
        &comparison.indices
    } else {
        &notes
    };
    if comparison.series {
        let curve = |&index: &usize| {
            Series::new(
                &outputs[index].label,
                comparison
                    .predictions
                    .iter()
                    .map(|it| (carbons(&it.molecule) as f64, it.scores[index])),
            )
        };
        let axes = [
            "carbons",
            if notes.is_empty() {
                "score"
            } else {
                "probability"
            },
        ]
        .map(str::to_owned);
        return Picture::of_plot(
            format!(
                "The series from {}",
                [molecules(comparison).next(), molecules(comparison).last()]
                    .into_iter()
                    .flatten()
                    .map(name_or_smiles)
                    .join(" to ")
            ),
            Plot::Points {
                axes,
                series: plotted.iter().map(curve).collect(),
                joined: true,
            },
        );
    }
    let bars = plotted
        .iter()
        .cartesian_product(&comparison.predictions)
        .map(|(&index, it)| {
            (
                format!("{}: {}", outputs[index].label, name_or_smiles(&it.molecule)),
                it.scores[index],
                Some(outputs[index].threshold),
            )
        });
    Picture::of_plot("Side by side; a mark is the threshold", Plot::bars(bars))
}

impl View for Comparison {
    fn blocks(&self) -> Vec<Block> {
        let footnotes = Footnotes::of(self.predictions.iter());
        let cell = |it: &Prediction, index: usize| -> Cell {
            model::brief(it, &it.outputs[index], it.scores[index]).into()
        };
        let table = if self.series || self.predictions.len() > MAX_COLUMNS {
            let row = |it: &Prediction| {
                [footnotes.name(it).into()]
                    .into_iter()
                    .chain(self.indices.iter().map(|&index| cell(it, index)))
                    .collect_vec()
            };
            Table::new(
                ["molecule"].into_iter().chain(self.labels()),
                self.predictions.iter().map(row),
            )
        } else {
            let row = |(&index, label): (&usize, &str)| {
                [label.into()]
                    .into_iter()
                    .chain(self.predictions.iter().map(|it| cell(it, index)))
                    .collect_vec()
            };
            Table::new(
                [String::new()]
                    .into_iter()
                    .chain(self.predictions.iter().map(|it| footnotes.name(it))),
                self.indices.iter().zip(self.labels()).map(row),
            )
        };
        let drawings = Picture::of_molecules("", molecules(self).map(illustrate::named).collect());
        let mut blocks = vec![
            Block::Table(table),
            Block::source(&self.predictions[0].model, None),
        ];
        blocks.extend(footnotes.blocks());
        blocks.push(Block::InReport(vec![
            Block::Picture(drawings),
            Block::Picture(plot(self)),
        ]));
        blocks
    }
}
