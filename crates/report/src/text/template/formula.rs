//! The passages for one note of a formula. A formula is a trade secret, so no handle has a name or an amount.

use itertools::Itertools;
use sillage_base::english::{against, figure, list};
use sillage_core::formula::{Contribution, DoseChange, Drivers};

use super::outcome::{any_outcome, verdict};
use super::{in_vain, note};
use crate::text::Length;
use crate::text::passage::{Passage, slot};
use crate::views::formula::{amount, plain};

/// An ingredient is named if it moves the score by this share of the threshold.
const TELLING: f64 = 0.05;

pub(super) fn draft(drivers: &Drivers, length: Length) -> Vec<Passage> {
    let (output, formula, count) = (&drivers.output, &drivers.formula, length.findings());
    let (score, threshold) = against(drivers.score, drivers.threshold);
    let outcome = format!(
        "{} (score {score}, against a threshold of {threshold})",
        verdict(output, drivers.is_present())
    );
    let opening = Passage::new(
        "The model predicts that {} has {}.",
        [
            slot("this formula", &formula.name),
            slot(any_outcome(output), outcome),
        ],
    );
    let least = TELLING * drivers.threshold;
    let passage = |frame: &str, handle: &str, phrases: Vec<String>, conjunction: &str| {
        (!phrases.is_empty())
            .then(|| Passage::new(frame, [slot(handle, list(phrases, conjunction))]))
    };

    let giver = |it: &Contribution| {
        let through = it.through.as_ref().map(|name| format!(": mostly {name}"));
        format!(
            "{} (+{}{})",
            it.name,
            figure(it.value),
            through.unwrap_or_default()
        )
    };
    let givers = drivers
        .contributions
        .iter()
        .filter(|it| it.value >= least)
        .take(count)
        .map(giver)
        .collect_vec();
    let lacks = givers.is_empty().then(|| {
        in_vain(format!(
            "no ingredient that brings much of {}",
            note(&output.label)
        ))
    });

    let covering = drivers
        .contributions
        .iter()
        .filter(|it| it.without - drivers.score >= 2.0 * least);
    let covering = covering
        .sorted_by(|a, b| b.without.total_cmp(&a.without))
        .take(count.min(2));
    let covering = covering.map(|it| format!("taking out {} (to {})", it.name, figure(it.without)));

    let change = |it: &DoseChange| match it.factor {
        0.0 => format!("taking out {}", it.name),
        factor => {
            let verb = if factor > 1.0 { "raising" } else { "cutting" };
            format!(
                "{verb} {} from {} to {}",
                it.name,
                plain(it.amount / factor),
                amount(formula, it.amount)
            )
        }
    };
    let changes = drivers.changes.iter().take(count).map(change).collect_vec();
    let flip = if drivers.is_present() {
        "lowered under"
    } else {
        "raised to"
    };
    let stays = (changes.is_empty() && lacks.is_none())
        .then(|| in_vain("no change of one dose that crosses the threshold".to_owned()));

    let passages = [
        Some(opening),
        passage(
            "The score is raised above that of an average odorant by {}.",
            "some ingredients",
            givers,
            "and",
        )
        .or(lacks),
        passage(
            "The score would be raised by {}.",
            "a certain omission",
            covering.collect(),
            "or",
        ),
        passage(
            &format!("The score would be {flip} the threshold by {{}}."),
            "a change of dose",
            changes,
            "or",
        )
        .or(stays),
        formula.omission().map(Passage::fixed),
    ];
    passages.into_iter().flatten().collect()
}
