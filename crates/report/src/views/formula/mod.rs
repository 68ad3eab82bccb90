//! Formulas, and the answers about them.

mod check;
mod drydown;
mod reformulation;
mod smell;

use itertools::{Itertools, chain};
use sillage_base::english::{counted, list, significant};

use sillage_core::data::units::Medium;
use sillage_core::formula::{Formula, Impact, OdorValue};
use sillage_core::table::{Cell, Table};

use super::filled;
use crate::{Block, View};

pub use drydown::plot as drydown_plot;
pub use smell::plot as smell_plot;

/// The most ingredients that a display ranks. The result's Table has them all.
const MAX_RANKED: usize = 15;

/// A number to at most four digits, without the zeros that would follow: "40", "0.125".
pub(crate) fn plain(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    if rounded != 0.0 && !(1e-5..1e9).contains(&rounded.abs()) {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// A number that is shown as [`plain`] has it.
fn plain_cell(number: f64) -> Cell {
    plain(number).into()
}

/// A share as a percentage: "20%", "0.05%".
fn percentage(share: f64) -> String {
    format!("{}%", plain(100.0 * share))
}

/// An amount of a formula, with its unit.
pub(crate) fn amount(formula: &Formula, amount: f64) -> String {
    match formula.unit.as_deref() {
        Some("%") => format!("{}%", plain(amount)),
        Some(unit) => format!("{} {unit}", plain(amount)),
        None => plain(amount),
    }
}

/// What every answer about a formula must say: what was left out, and which naturals are only typical.
fn provisos(formula: &Formula) -> impl Iterator<Item = Block> + use<> {
    let typical = formula.typical();
    let typical = (!typical.is_empty()).then(|| {
        format!(
            "Typical compositions stand in for {}. A real lot differs, and your own analysis can take its place.",
            and(typical)
        )
    });
    chain(
        formula.omission().map(Block::Caution),
        typical.map(Block::Aside),
    )
}

/// Says that a ranking of `count` things shows only the first.
fn the_rest(count: usize, noun: &str) -> Option<Block> {
    (count > MAX_RANKED).then(|| {
        Block::Aside(format!(
            "These are the first {MAX_RANKED} of {}.",
            counted(count, noun)
        ))
    })
}

impl View for Formula {
    fn blocks(&self) -> Vec<Block> {
        let rows = self.ingredients().iter().map(|it| {
            let solvent = it
                .solvent
                .as_ref()
                .map(|name| format!("{} in {name}", percentage(it.dilution)));
            [
                it.name.as_str().into(),
                plain_cell(it.amount),
                solvent.into(),
                plain_cell(100.0 * it.amount * it.dilution / self.total()),
                it.kind.name().into(),
            ]
        });
        let head = [
            Block::Heading(self.name.clone()),
            filled(
                ["ingredient", "amount", "dilution", "% neat", "kind"],
                rows.collect(),
            ),
            Block::Aside(format!(
                "{}, {} in all.",
                counted(self.ingredients().len(), "ingredient"),
                amount(self, self.total())
            )),
        ];
        chain(head, provisos(self)).collect()
    }
}

impl View for Impact {
    fn blocks(&self) -> Vec<Block> {
        let unit = self.medium.unit();
        let shown = self.values.iter().take(MAX_RANKED);
        let sources = shown
            .clone()
            .map(|it| it.source.as_str())
            .filter(|&source| !["predicted", OdorValue::OWN].contains(&source))
            .unique()
            .collect_vec();
        let letters = || ('a'..).zip(&sources);
        let row = |it: &OdorValue| -> [Cell; 5] {
            let letter = letters().find(|own| *own.1 == it.source);
            let source = match (it.threshold, letter) {
                (None, _) => "predicted odorless".to_owned(),
                (_, Some((letter, _))) => format!("measured ({letter})"),
                _ => it.source.clone(),
            };
            let figure = |number: f64| Cell::from(significant(number));
            [
                it.name.as_str().into(),
                figure(it.concentration),
                it.threshold.map(figure).into(),
                source.into(),
                it.threshold.map(|_| figure(it.value())).into(),
            ]
        };
        let (medium, setting) = match self.medium {
            Medium::Water => (
                "water",
                format!("The formula is {} of the water.", percentage(self.dose)),
            ),
            Medium::Air if self.dose == 1.0 => {
                ("air", "The air is that over the neat formula.".to_owned())
            }
            Medium::Air => (
                "air",
                format!(
                    "The air is that over a solution of {}.",
                    percentage(self.dose)
                ),
            ),
        };
        let legend = "An odor value is the concentration over the detection threshold. Under 1, a molecule is not smelled on its own. \
            A predicted threshold is typically off by a factor of seven, and by more for the most potent molecules.";
        let credits = letters()
            .map(|(letter, source)| format!(" ({letter}) {}.", source.trim_end_matches('.')))
            .join("");
        let columns = [
            "molecule".to_owned(),
            unit.to_owned(),
            format!("threshold, {unit}"),
            "source".to_owned(),
            "odor value".to_owned(),
        ];
        chain![
            [
                Block::Heading(format!(
                    "The odor values of {} in {medium}",
                    self.formula.name
                )),
                Block::Table(Table::new(columns, shown.map(row))),
            ],
            the_rest(self.values.len(), "molecule"),
            [Block::Aside(format!("{setting} {legend}{credits}"))],
            provisos(&self.formula),
        ]
        .collect()
    }
}

/// "a, b and c", or the first few and the number of the others.
fn and(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    const MAX_NAMED: usize = 8;
    let mut items = items.into_iter();
    let first = items
        .by_ref()
        .take(MAX_NAMED)
        .map(|item| item.to_string())
        .collect_vec();
    let rest = Some(items.count())
        .filter(|&rest| rest > 0)
        .map(|rest| format!("{rest} more"));
    list(chain(first, rest), "and")
}
