//! The writer that needs no LLM. It drafts every text, as passages whose slots hold the facts.

mod attribution;
mod change;
mod contrast;
mod formula;
mod molecule;
mod outcome;
mod scent;

use itertools::Itertools;
use sillage_base::english::{list, percent, with_article};
use sillage_core::explain::Family;
use sillage_core::model::ODORLESS;

use super::passage::{Passage, Slot, slot};
use super::{Style, Subject};

/// A share of fewer molecules than this is given as a count.
const FEW: usize = 20;

/// The passages of a text, in order.
pub(super) fn draft(subject: &Subject, style: &Style) -> Vec<Passage> {
    match subject {
        Subject::Molecule(evidence) => molecule::draft(evidence, style),
        Subject::Formula(drivers) => formula::draft(drivers, style.length),
        Subject::Scent(scent) => scent::draft(scent, style),
        Subject::Contrast(it) => vec![Passage::fixed(contrast::sentences(it, style.length))],
    }
}

/// "a coconut note".
fn note(label: &str) -> String {
    match label {
        ODORLESS => "no odor".to_owned(),
        _ => format!("{} note", with_article(label)),
    }
}

/// "62% of them have the note".
fn precision(family: &Family, label: &str) -> String {
    let held_out = family.held_out;
    let have = if family.recorded {
        "have"
    } else {
        "are predicted to have"
    };
    let note = if label == ODORLESS {
        "no odor"
    } else {
        "the note"
    };
    if held_out.held < FEW {
        format!(
            "{} of {} that were checked {have} {note}",
            held_out.hits, held_out.held
        )
    } else {
        format!("{} of them {have} {note}", percent(held_out.precision()))
    }
}

/// Says that a search found `nothing`.
fn in_vain(nothing: String) -> Passage {
    Passage::new("The search found {}.", [slot("a certain result", nothing)])
}

/// One slot for a list of things, each as its name and its phrase. The handle names at most two.
fn listed(things: &[(String, String)], conjunction: &str) -> Slot {
    let names = things.iter().take(2).map(|thing| &thing.0);
    let handle = if names.clone().all_unique() {
        list(names, conjunction)
    } else {
        "some parts".to_owned()
    };
    slot(
        handle,
        list(things.iter().map(|thing| &thing.1), conjunction),
    )
}
