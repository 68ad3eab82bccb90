//! The passages for Shapley values.

use itertools::Itertools;
use sillage_core::explain::{Attribution, Contribution, Players, Theme};

use super::outcome::quantity;
use super::{in_vain, listed};
use crate::amount::{gap, value};
use crate::text::Length;
use crate::text::passage::{Passage, slot};

/// A theme is named if it is this share of the largest, and twice its own error.
const LEAST_SHARE: f64 = 0.15;
/// The most words of detail for any theme but the first of its side.
const MAX_ASIDE: usize = 6;

pub(super) fn passages(attribution: &Attribution, length: Length) -> Vec<Passage> {
    let output = attribution.question.output();
    let quantity = quantity(output);
    let themes = attribution.themes();
    let largest = themes.first().map_or(0.0, |theme| theme.value.abs());
    let told = |theme: &&Theme| {
        theme.value.abs() > (LEAST_SHARE * largest).max(2.0 * theme.error).max(1e-9)
    };
    let themes = themes.iter().filter(told).collect_vec();
    let start = slot(
        format!("a typical {quantity}"),
        format!(
            "the {quantity} of {} for {}",
            value(output, attribution.base),
            attribution.background
        ),
    );
    // What a model makes of hydrogen is where the sum of the fragments starts, and means nothing else.
    let of_fragments = attribution.players == Players::Fragments;
    let start = (!of_fragments).then(|| Passage::new("The baseline is {}.", [start]));
    if themes.is_empty() {
        let nothing = in_vain("nothing significant that sets the molecule apart".to_owned());
        return start.into_iter().chain([nothing]).collect();
    }

    let thing = |(place, theme): (usize, &&Theme)| {
        let name = format!("its {}", theme.lead.player.theme);
        let detail = detail(theme.lead)
            .filter(|detail| place == 0 || detail.split(' ').count() <= MAX_ASIDE)
            .map(|detail| format!(": above all {detail}"));
        let phrase = format!(
            "{name} ({}{})",
            gap(output, theme.value),
            detail.unwrap_or_default()
        );
        // A fragment would give a part of the structure away.
        let is_secret = attribution.players != Players::Features;
        (
            if is_secret {
                "a certain part".to_owned()
            } else {
                name
            },
            phrase,
        )
    };
    let first = attribution.question.score() >= attribution.base;

    let side = |raises: bool| {
        let side = themes.iter().filter(|theme| (theme.value > 0.0) == raises);
        let things = side
            .take(length.findings())
            .enumerate()
            .map(thing)
            .collect_vec();
        let things = (!things.is_empty()).then(|| listed(&things, "and"))?;
        let verb = if raises { "raised" } else { "lowered" };
        Some(Passage::new(
            &format!(
                "{} {quantity} is {verb} by {{}}.",
                if of_fragments {
                    "Compared with leaving a part out, the"
                } else {
                    "The"
                }
            ),
            [things],
        ))
    };
    start
        .into_iter()
        .chain([first, !first].into_iter().filter_map(side))
        .collect()
}

/// What is unusual about a feature: "a high molecular weight", "having no thiol groups".
fn detail(contribution: &Contribution) -> Option<String> {
    let ([own, usual], meaning) = (contribution.feature, &contribution.player.meaning);
    let (own, usual) = (own?, usual?);
    Some(match meaning.strip_prefix("number of ") {
        Some(things) if own == 0.0 => format!("having no {things}"),
        _ => format!("a {} {meaning}", if own > usual { "high" } else { "low" }),
    })
}
