//! A formula against IFRA's standards and the EU's regulation.

use itertools::{Itertools, chain};
use sillage_base::english::{list, significant};

use sillage_core::formula::{Check, Limit};
use sillage_core::table::{Cell, Table};

use super::{and, percentage, plain, plain_cell, provisos};
use crate::{Block, View};

/// A share to three digits, and never more than it is, since it is a limit.
fn at_most(share: f64) -> String {
    let scale = 10f64.powf(2.0 - share.log10().floor());
    percentage((share * scale * (1.0 + 1e-9)).floor() / scale)
}

pub(super) fn verdict(check: &Check) -> Block {
    let (banned, over): (Vec<&Limit>, Vec<&Limit>) = check
        .limits
        .iter()
        .filter(|it| !it.is_within())
        .partition(|it| it.limit == 0.0);
    let names = |limits: &[&Limit]| list(limits.iter().map(|it| &it.name), "and");
    let in_eu = check
        .prohibited
        .iter()
        .map(|(name, entry)| format!("{name} (Annex II, entry {entry})"));
    let faults = [
        (!banned.is_empty()).then(|| format!("IFRA prohibits {}.", names(&banned))),
        (!over.is_empty()).then(|| format!("It is over IFRA's limit for {}.", names(&over))),
        (!check.prohibited.is_empty())
            .then(|| format!("The EU prohibits {} in cosmetics.", list(in_eu, "and"))),
    ];
    match check.passes() {
        Some(false) => Block::Caution(format!("It fails. {}", faults.iter().flatten().format(" "))),
        Some(true) => Block::Paragraph("It is within IFRA's limits, and has no ingredient that the EU prohibits.".to_owned()),
        None => Block::Caution("It has not passed, since some of it could not be checked. The rest is within IFRA's limits.".to_owned()),
    }
}

/// Which rules it was held against.
pub(super) fn scope(check: &Check) -> Block {
    Block::Aside(format!(
        "The rules are IFRA's standards up to amendment {}, and the annexes of the EU's cosmetics regulation as of 2023. This is no safety assessment.",
        check.amendment
    ))
}

impl View for Check {
    fn blocks(&self) -> Vec<Block> {
        let row = |it: &Limit| -> [Cell; 5] {
            let limit = if it.limit == 0.0 {
                "prohibited".to_owned()
            } else {
                plain(it.limit)
            };
            [
                it.name.as_str().into(),
                plain_cell(it.percent),
                limit.into(),
                it.is_within().into(),
                and(&it.from).into(),
            ]
        };
        let highest = match self.max_dose() {
            0.0 => "0%, since something in it is prohibited".to_owned(),
            dose if self.unchecked.is_empty() => {
                format!("{} of the product, by IFRA's limits", at_most(dose))
            }
            dose => format!(
                "{} of the product, by those of IFRA's limits that could be checked",
                at_most(dose)
            ),
        };
        let allergens = self
            .allergens
            .iter()
            .map(|it| format!("{} {}%", it.name, significant(it.percent)));
        let gaps = self
            .unchecked
            .iter()
            .map(|(name, reason)| -> [Cell; 2] { [name.as_str().into(), reason.as_str().into()] });
        chain![
            [
                Block::Heading(format!(
                    "The limits for {} in category {}, at {}",
                    self.formula.name,
                    self.category,
                    percentage(self.dose)
                )),
                verdict(self),
            ],
            (!self.limits.is_empty()).then(|| {
                Block::Table(Table::new(
                    ["standard", "% of the product", "limit, %", "within", "from"],
                    self.limits.iter().map(row),
                ))
            }),
            (!self.unchecked.is_empty())
                .then(|| Block::Table(Table::new(["not checked", "why"], gaps))),
            [
                Block::fields([
                    ("highest dose", highest),
                    ("allergens to declare", allergens.format(", ").to_string()),
                    ("purity rules to confirm", self.specifications.join("; ")),
                ]),
                scope(self),
            ],
            provisos(&self.formula),
        ]
        .collect()
    }
}
