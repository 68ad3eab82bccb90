//! The words for what a model gives a molecule.

use sillage_core::model::{ODORLESS, Output, Scale};

use super::note;
use crate::amount::noun;

pub(super) fn quantity(output: &Output) -> &'static str {
    match output.scale {
        Scale::Probability => "probability",
        _ => noun(output).unwrap_or("score"),
    }
}

/// The handle of whatever a molecule is given.
pub(super) fn any_outcome(output: &Output) -> &'static str {
    match output.scale {
        Scale::Probability => "a certain note",
        Scale::Grade => "a certain grade",
        Scale::Number | Scale::Amount => "a certain score",
    }
}

/// What a molecule has if it has the label, or if it has not: "a fruity note", "no fruity note".
pub(super) fn verdict(output: &Output, holds: bool) -> String {
    match (output.scale, output.label.as_str(), holds) {
        (Scale::Number, _, true) => "a score that reaches the threshold".to_owned(),
        (Scale::Number, _, false) => "a score under the threshold".to_owned(),
        (_, label, true) => note(label),
        (_, ODORLESS, false) => "an odor".to_owned(),
        (_, label, false) => format!("no {label} note"),
    }
}
