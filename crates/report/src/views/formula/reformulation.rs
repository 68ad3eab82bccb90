//! A formula that stands for another.

use itertools::chain;
use sillage_core::data::units::Medium;
use sillage_core::formula::Reformulation;
use sillage_core::table::{Cell, Table};

use super::check::{scope, verdict};
use super::{amount, and, filled, percentage, plain_cell, provisos};
use crate::{Block, View};

impl View for Reformulation {
    fn blocks(&self) -> Vec<Block> {
        let title = match self.removed[..] {
            [] => format!("A match for {}", self.target.name),
            _ => format!(
                "What can replace {} in {}",
                and(&self.removed),
                self.target.name
            ),
        };
        let added = self
            .added
            .iter()
            .map(|it| -> [Cell; 2] { [it.label().into(), amount(&self.target, it.amount).into()] });
        let distances = self
            .distances
            .iter()
            .map(|&(hours, left, without)| [plain_cell(hours), left.into(), without.into()]);
        let legend = "A distance is from 0, the same smell, to 1, a wholly different one. It is predicted: smell the trial before you trust it.";
        let unchecked = match self.target.medium() {
            Medium::Air => {
                "It adds nothing that the EU prohibits in cosmetics. IFRA's limits are kept only if a category is given."
            }
            Medium::Water => "Whether these materials are allowed in food was not checked.",
        };
        chain![
            [
                Block::Heading(title),
                Block::Table(Table::new(["put in", "amount"], added)),
                filled(
                    ["hours", "distance from the original", "with nothing put in"],
                    distances.collect()
                ),
                Block::Aside(legend.to_owned()),
            ],
            self.check.as_ref().map_or_else(
                || vec![Block::Aside(unchecked.to_owned())],
                |check| vec![
                    Block::Paragraph(format!(
                        "The new formula, in category {} at {}:",
                        check.category,
                        percentage(check.dose)
                    )),
                    verdict(check),
                    scope(check)
                ]
            ),
            provisos(&self.formula),
            self.target
                .omission()
                .filter(|_| self.formula.omission().is_none())
                .map(Block::Caution),
        ]
        .collect()
    }
}
