//! The results that scripts see as a Table.

use sillage_core::design::{Alikes, Comparison, Design};
use sillage_core::explain::Counterfactuals;
use sillage_core::formula::Impact;
use sillage_core::neighbors::Space;
use sillage_core::table::Table;
use sillage_core::verbs::{Potency, Smell};
use sillage_report::{Block, View};

/// A result that has a row for each of its molecules.
#[derive(Clone, Debug)]
pub enum Listing {
    Neighbors(Space),
    Counterfactuals(Counterfactuals),
    Design(Design),
    Alikes(Alikes),
    Comparison(Comparison),
    /// At least one.
    Smells(Vec<Smell>),
    Potencies(Vec<Potency>),
    Impact(Impact),
}

fn pick<T: Clone>(items: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| items[row].clone()).collect()
}

impl Listing {
    pub fn table(&self) -> Table {
        match self {
            Self::Neighbors(space) => space.table(),
            Self::Counterfactuals(found) => found.table(),
            Self::Design(design) => design.table(),
            Self::Alikes(alikes) => alikes.table(),
            Self::Comparison(comparison) => comparison.table(),
            Self::Smells(all) => super::prediction::smells(all),
            Self::Potencies(all) => super::potency::table(all),
            Self::Impact(impact) => impact.table(),
        }
    }

    /// Its display, if that is more than its rows.
    pub fn blocks(&self) -> Option<Vec<Block>> {
        match self {
            Self::Neighbors(_) => None,
            Self::Counterfactuals(found) => Some(found.blocks()),
            Self::Design(design) => Some(design.blocks()),
            Self::Alikes(alikes) => Some(alikes.blocks()),
            Self::Comparison(comparison) => Some(comparison.blocks()),
            Self::Smells(all) => Some(all.blocks()),
            Self::Potencies(all) => Some(all.blocks()),
            Self::Impact(impact) => Some(impact.blocks()),
        }
    }

    /// The same result with only these rows. No rows are no result, since that would read as a search
    /// that found nothing; nor are some neighbors a space, whose weights hold only for the whole sample.
    pub fn take(&self, rows: &[usize]) -> Option<Self> {
        Some(match self {
            _ if rows.is_empty() => return None,
            Self::Neighbors(_) => return None,
            Self::Counterfactuals(all) => Self::Counterfactuals(all.picked(rows)),
            Self::Smells(all) => Self::Smells(pick(all, rows)),
            Self::Potencies(all) => Self::Potencies(pick(all, rows)),
            Self::Impact(all) => Self::Impact(Impact {
                values: pick(&all.values, rows),
                ..all.clone()
            }),
            Self::Design(all) => Self::Design(Design {
                proposals: pick(&all.proposals, rows),
                ..all.clone()
            }),
            Self::Alikes(all) => Self::Alikes(Alikes {
                found: pick(&all.found, rows),
                ..all.clone()
            }),
            Self::Comparison(all) => Self::Comparison(Comparison {
                predictions: pick(&all.predictions, rows),
                ..all.clone()
            }),
        })
    }
}
