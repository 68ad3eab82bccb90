//! Designs, smell-alikes and comparisons.

use itertools::{Itertools, chain};
use sillage_base::english::{counted, list};
use sillage_chem::Molecule;
use sillage_core::design::{Alikes, Comparison, Design, Likeness, Obstacle, Proposal, carbons};
use sillage_core::identity::name_or_smiles;
use sillage_core::model::{Prediction, bundled};
use sillage_core::table::{Cell, Table};

use super::warnings::Footnotes;
use super::{filled, illustrate, model};
use crate::amount::value;
use crate::picture::{Picture, Plot, Series};
use crate::{Block, View};

/// The most molecules that each get a column.
const MAX_COLUMNS: usize = 4;

/// The difficulties from which a molecule is moderate to make, and hard. Half of the usual odorants are under the first.
const HARDER: [f64; 2] = [3.0, 4.5];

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

/// Says that only the EU's prohibitions were known, if so.
pub(super) fn without_standards(has_standards: bool) -> Option<Block> {
    let advice = "The status covers only the EU's prohibitions. For IFRA's standards and the allergens, run `sillage data fetch limits`.";
    (!has_standards).then(|| Block::Aside(advice.to_owned()))
}

/// What stood in the way, and what to try.
fn why_not(design: &Design, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Unknown => {
            "No edit stays within the chemistry that the model knows, and keeps what is to be kept."
                .to_owned()
        }
        Obstacle::Avoided => {
            "Each has what is to be avoided, or releases it. Allow more `steps`, or `keep` less."
                .to_owned()
        }
        Obstacle::Goal(goal, best) => {
            let output = &design.base.outputs[goal.index];
            let (label, end) = (&output.label, if goal.more { "top" } else { "bottom" });
            match label.as_str() {
                _ if goal.still || goal.is_open(&design.base) => format!(
                    "The best score for {label} is {}, which is not enough. Allow more `steps`, or ask for less.",
                    value(output, best)
                ),
                bundled::TENACITY => format!(
                    "Its tenacity is at the {end} of the scale already. Ask for \"hours\" instead, which has no {end}."
                ),
                _ => format!(
                    "Its score for {label} is at the {end} of the scale already. `still` keeps a note while something else changes."
                ),
            }
        }
        Obstacle::Together => {
            "Each goal is met by some, but none meets them all. Ask for fewer at once.".to_owned()
        }
        Obstacle::Hold(held) => format!(
            "Those that meet the goals lose the other notes. Lower `hold` to {:.2} to see them.",
            (100.0 * held).floor() / 100.0
        ),
        Obstacle::Prohibited => {
            "Those that would are prohibited. `prohibited: true` shows them.".to_owned()
        }
    }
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
            let score = value(output, score);
            if score.ends_with(label) || label == "score" {
                score
            } else {
                format!("{score} for {label}")
            }
        });
        let start = if self.goals.is_empty() {
            String::new()
        } else {
            format!("The molecule itself scores {}. ", list(scores, "and"))
        };
        let tried = counted(self.tried, "molecule");
        if let Some(obstacle) = self.obstacle {
            blocks.push(Block::Paragraph(format!(
                "{start}None of the {tried} that were tried meets the brief. {}",
                why_not(self, obstacle)
            )));
            return blocks;
        }
        let row = |(number, Proposal { trial: it, .. }): (usize, &Proposal)| {
            let scores = self.goals.iter().map(|goal| {
                let (output, score) = (
                    &it.prediction.outputs[goal.index],
                    it.prediction.scores[goal.index],
                );
                if output.unit.is_none() && output.levels.is_empty() {
                    score.into()
                } else {
                    model::brief(&it.prediction, output, score).into()
                }
            });
            let first = if it.route.steps() > 1 { "first " } else { "" };
            let precedent = it
                .route
                .swap()
                .map(|swap| format!(" ({first}as from {swap})"));
            let start: [Cell; 3] = [
                number.into(),
                it.molecule().into(),
                format!("{}{}", it.route, precedent.unwrap_or_default()).into(),
            ];
            chain![start, scores, [it.held.into(), it.confidence.into()]].collect_vec()
        };
        let standing = |(number, Proposal { standing: it, .. }): (usize, &Proposal)| -> [Cell; 6] {
            let making = ["easy", "moderate", "hard"]
                [HARDER.partition_point(|&bound| bound <= it.difficulty)];
            [
                number.into(),
                it.name().into(),
                it.cas().into(),
                (&it.status).into(),
                format!("{making} ({:.1})", it.difficulty).into(),
                it.alerts.join("; ").into(),
            ]
        };
        let columns = chain![
            ["", "smiles", "edits"],
            self.labels(),
            ["held", "confidence"]
        ];
        let table = Table::new(columns, (1..).zip(&self.proposals).map(row));
        let has_profile = self
            .proposals
            .iter()
            .any(|it| it.trial.held.is_some() || it.trial.confidence.is_some());
        let held = if has_profile {
            "Held is how alike the other notes stay, up to 1. "
        } else {
            ""
        };
        blocks.extend([Block::Table(if has_profile { table } else { table.without(&["held", "confidence"].map(str::to_owned)).unwrap_or(table) }),
   filled(["", "known as", "CAS", "status", "to make", "alerts"], (1..).zip(&self.proposals).map(standing).collect()),
   Block::Aside(format!(
     "{start}{held}Of {tried} that the {} model scored, these are the best trade-offs. They are predictions, and the lack of an alert does not make a molecule safe.",
     self.base.model
   )),
   Block::InReport(vec![Block::Picture(illustrate::design(self))]),
 ]);
        blocks.extend(without_standards(self.has_standards));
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
            .select(&["smiles", "name", "cas", "status", "likeness", "notes"])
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
            "Likeness is the cosine between the {} model's {compared}, among {} of {library}. The molecule itself: {}. A status is no safety assessment.",
            self.base.model,
            counted(*count, "molecule"),
            if notes.is_empty() { "no note" } else { &notes }
        ));
        let predictions = [&self.base]
            .into_iter()
            .chain(self.found.iter().map(|found| &found.prediction));
        [heading]
            .into_iter()
            .chain(shown.map(Block::Table))
            .chain(caution(predictions))
            .chain([
                aside,
                Block::source(&self.base.model, None),
                Block::InReport(vec![Block::Picture(illustrate::alikes(self))]),
            ])
            .chain(without_standards(self.has_standards))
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
                series: plotted.iter().map(curve).collect(),
                joined: true,
            },
        )
        .with_axes(axes);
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
