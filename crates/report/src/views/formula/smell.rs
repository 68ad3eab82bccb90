//! What a formula smells of, and which ingredients give it a note.

use itertools::{Itertools, chain};
use sillage_base::english::{against, percent, significant};
use sillage_core::formula::{BlendSmell, Contribution, DoseChange, Drivers};
use sillage_core::model::bundled;
use sillage_core::table::{Cell, Table};

use super::super::smell::bar;
use super::{MAX_RANKED, amount, and, filled, percentage, plain_cell, provisos, the_rest};
use crate::picture::{Picture, Plot};
use crate::{Block, View};

/// The notes that get a row. If fewer are present, the next fill the rows up to the first number.
const ROWS: std::ops::RangeInclusive<usize> = 3..=8;
/// The panel's words, and the ingredients, that are named in a line.
const NAMED: usize = 5;

/// The scores of the leading notes.
pub fn plot(smell: &BlendSmell) -> Picture {
    let notes = &smell.notes;
    let bar = |note: usize| {
        (
            notes.outputs[note].label.clone(),
            notes.scores[note],
            Some(notes.threshold(note)),
        )
    };
    Picture::of_plot(
        format!(
            "The scores of {}; a mark is the threshold",
            smell.formula.name
        ),
        Plot::bars(notes.ranked().take(MAX_RANKED).map(bar)),
    )
}

impl View for BlendSmell {
    fn blocks(&self) -> Vec<Block> {
        let notes = &self.notes;
        let (present, absent): (Vec<usize>, Vec<usize>) =
            notes.ranked().partition(|&note| notes.has(note));
        let shown = chain(&present, &absent).take(present.len().clamp(*ROWS.start(), *ROWS.end()));
        let row = |&note: &usize| -> [Cell; 4] {
            let bar = if notes.has(note) {
                bar(notes.scores[note])
            } else {
                "below its threshold".to_owned()
            };
            [
                notes.outputs[note].label.as_str().into(),
                notes.scores[note].into(),
                notes.outputs[note].usual.into(),
                bar.into(),
            ]
        };
        let others = notes.present().skip(*ROWS.end()).join(", ");
        let state = if self.dilution == 1.0 {
            "neat".to_owned()
        } else {
            format!("at {}", percentage(self.dilution))
        };
        let rated = self
            .profile
            .iter()
            .take(NAMED)
            .map(|(word, rating)| format!("{} {rating:.1}", word.to_lowercase()));
        let leaders = self
            .says
            .iter()
            .take(NAMED)
            .filter(|it| it.1 >= 0.01)
            .map(|(name, say)| format!("{name} {}", percent(*say)));
        let strangers = (!self.strangers.is_empty()).then(|| {
            format!(
                "Much of this rests on what the model knows little of: {}.",
                and(&self.strangers)
            )
        });
        let ratings = self
            .profile
            .iter()
            .take(MAX_RANKED)
            .map(|&(word, rating)| (word.to_owned(), rating, None));
        chain![
            [
                Block::Heading(format!("What {} smells of", self.formula.name)),
                Block::source(bundled::SCENT, None),
                Block::Table(Table::new(
                    ["predicted", "score", "average odorant", ""],
                    shown.map(row)
                )),
            ],
            (!others.is_empty()).then(|| Block::Aside(format!("and {others}"))),
            [
                Block::fields([
                    (
                        "panel's words",
                        format!("{} (predicted ratings, of 5)", rated.format(", "))
                    ),
                    (
                        "intensity",
                        format!("{:.0} of 100, {state}", self.intensity)
                    ),
                    ("shares of the odor", leaders.format(", ").to_string()),
                ]),
                Block::InReport(vec![
                    Block::Picture(plot(self)),
                    Block::Picture(Picture::of_plot(
                        "The ratings that a panel would give, of 5",
                        Plot::bars(ratings)
                    )),
                ]),
            ],
            strangers.map(Block::Caution),
            provisos(&self.formula),
        ]
        .collect()
    }
}

impl View for Drivers {
    fn blocks(&self) -> Vec<Block> {
        let (label, formula) = (&self.output.label, &self.formula);
        let (score, threshold) = against(self.score, self.threshold);
        let telling = self
            .contributions
            .iter()
            .filter(|it| it.say > 0.0)
            .collect_vec();
        let largest = telling
            .iter()
            .sorted_by(|a, b| b.value.abs().total_cmp(&a.value.abs()))
            .take(MAX_RANKED);
        let shown = largest
            .sorted_by(|a, b| b.value.total_cmp(&a.value))
            .collect_vec();
        let row = |it: &&&Contribution| -> [Cell; 6] {
            [
                it.name.as_str().into(),
                plain_cell(it.amount),
                percent(it.say).into(),
                format!("{:+.3}", it.value).into(),
                it.without.into(),
                it.through.as_deref().into(),
            ]
        };
        let change = |it: &DoseChange| -> [Cell; 4] {
            let factor = if it.factor == 0.0 {
                "taken out".to_owned()
            } else {
                format!("× {}", significant(it.factor))
            };
            [
                it.name.as_str().into(),
                amount(formula, it.amount).into(),
                factor.into(),
                it.score.into(),
            ]
        };
        let aim = if self.is_present() {
            "to lose the note"
        } else {
            "to gain the note"
        };
        let legend = format!(
            "The Shapley values and the score of an average odorant, {:.2}, add up to the formula's score. An ingredient's share of the odor grows with its dose and its potency.",
            self.output.usual
        );
        let bars = shown.iter().map(|it| (it.name.clone(), it.value, None));
        chain![
            [
                Block::Heading(format!(
                    "The {label} score of {}: {score}, against a threshold of {threshold}",
                    formula.name
                )),
                Block::source(bundled::SCENT, None),
                filled(
                    [
                        "ingredient",
                        "amount",
                        "share of the odor",
                        "Shapley value",
                        "score without it",
                        "mostly through"
                    ],
                    shown.iter().map(row).collect()
                ),
            ],
            the_rest(telling.len(), "ingredient"),
            [
                Block::Aside(legend),
                Block::InReport(vec![Block::Picture(Picture::of_plot(
                    format!("What each ingredient adds to the {label} score"),
                    Plot::bars(bars)
                ))]),
            ],
            (!self.changes.is_empty()).then(|| Block::Table(Table::new(
                [aim, "new amount", "change", "score"],
                self.changes.iter().map(change)
            ))),
            provisos(formula),
        ]
        .collect()
    }
}
