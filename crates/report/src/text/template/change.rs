//! The passages for counterfactuals.

use itertools::Itertools;
use sillage_base::english::{against, counted, list};
use sillage_chem::Geometry;
use sillage_chem::groups::Group;
use sillage_core::explain::{Change, Counterfactual, Counterfactuals, Question};
use sillage_core::model::Scale;
use sillage_core::neighbors::Route;

use super::in_vain;
use super::outcome::{any_outcome, quantity, verdict};
use crate::amount::{self, value};
use crate::text::Length;
use crate::text::passage::{Passage, Slot, slot};

/// Below this similarity, a neighbor is another molecule altogether.
const DISTANT: f64 = 0.3;

/// What a neighbor with this score is given that the molecule is not: "no fruity note".
fn otherwise(question: &Question, score: f64) -> String {
    let output = question.output();
    match output.level(score) {
        Some(level) => format!("the grade \"{level}\""),
        None if output.is_yes_or_no() => verdict(output, !question.holds()),
        None if score > question.score() => format!("a clearly higher {}", quantity(output)),
        None => format!("a clearly lower {}", quantity(output)),
    }
}

pub(super) fn passages(counterfactuals: &Counterfactuals, length: Length) -> Vec<Passage> {
    let (question, found) = (&counterfactuals.question, &counterfactuals.found);
    let output = question.output();
    let passage = |outcome: String, whom: Slot| {
        Passage::new(
            "The model gives {} to {}.",
            [slot(any_outcome(output), outcome), whom],
        )
    };
    if found.is_empty() {
        let none = match output.scale {
            Scale::Grade => "no molecule of a clearly different grade".to_owned(),
            Scale::Amount => "no molecule with a clearly different score".to_owned(),
            _ => format!(
                "no molecule that is given {}",
                verdict(output, !question.holds())
            ),
        };
        let none = counterfactuals.by.map_or(none, |by| {
            format!(
                "no molecule whose {} differs by {}",
                quantity(output),
                amount::difference(output, by)
            )
        });
        let neighbors = counted(counterfactuals.neighbors, "neighbor");
        return vec![in_vain(format!("{none} among its {neighbors}"))];
    }
    let phrase = |neighbor: &Counterfactual| {
        let change = neighbor
            .route
            .as_ref()
            .map_or_else(|| format!("it {}", difference(&neighbor.change)), edits);
        let is_distant = neighbor.route.is_none() && neighbor.similarity < DISTANT;
        let score = if output.is_yes_or_no() {
            against(neighbor.score, output.threshold).0
        } else {
            value(output, neighbor.score)
        };
        format!(
            "{} ({}{change}; predicted {} {score})",
            neighbor
                .name
                .as_deref()
                .unwrap_or(neighbor.molecule.smiles()),
            if is_distant { "a large change: " } else { "" },
            quantity(output)
        )
    };
    let most = if length == Length::Long {
        length.findings()
    } else {
        1
    };
    let rises = |neighbor: &Counterfactual| neighbor.score > question.score();
    let sides = found.chunk_by(|a, b| rises(a) == rises(b));
    let told = sides.flat_map(|side| side.iter().take(most));
    let outcomes = told
        .map(|it| (otherwise(question, it.score), phrase(it)))
        .collect_vec();
    let group = |same: &[(String, String)]| {
        let handle = if same.len() == 1 {
            "a related compound"
        } else {
            "some related compounds"
        };
        passage(
            same[0].0.clone(),
            slot(handle, list(same.iter().map(|it| &it.1), "and")),
        )
    };
    outcomes.chunk_by(|a, b| a.0 == b.0).map(group).collect()
}

fn edits(route: &Route) -> String {
    format!(
        "{} away: {}",
        if route.steps() == 1 {
            "one edit"
        } else {
            "two edits"
        },
        route.to_string().replace("; ", ", and ")
    )
}

fn difference(change: &Change) -> String {
    match change {
        Change::Groups { lost, gained } => {
            let lost = list(
                lost.iter().map(|group| format!("the {}", group.name)),
                "and",
            );
            let gained = list(gained.iter().copied().map(Group::phrase), "and");
            match (lost.is_empty(), gained.is_empty()) {
                (false, false) => format!("trades {lost} for {gained}"),
                (false, true) => format!("loses {lost}"),
                (true, _) => format!("gains {gained}"),
            }
        }
        Change::Atoms(_) => format!("has {change}"),
        Change::Geometry(Geometry::E) => "has an (E) double bond in place of a (Z)".to_owned(),
        Change::Geometry(_) => "has a (Z) double bond in place of an (E)".to_owned(),
        Change::Arrangement => "has the same groups, differently arranged".to_owned(),
    }
}
