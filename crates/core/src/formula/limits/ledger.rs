//! What each raw material brings under each of IFRA's standards.

use std::collections::HashMap;

use itertools::Itertools;
use sillage_chem::Molecule;

use super::super::ingredient::{Origin, Piece};
use super::super::{FormulaError, Ingredient};
use super::Product;
use crate::Context;
use crate::identity::cas_covering;
use crate::regulation::ifra::{self, Rule, Standards};
use crate::regulation::{bound_in, eu};

/// The share of a raw material that falls under a standard.
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub standard: usize,
    pub share: f64,
    /// Whether it is there only as a constituent of a natural.
    pub is_natural: bool,
}

/// The standards for a product, and what naturals bring of them.
pub(in super::super) struct Ledger {
    pub(super) standards: Standards,
    digest: HashMap<String, Vec<(String, f64)>>,
    pub(super) dose: f64,
}

impl Piece {
    /// The CAS numbers of the raw material itself.
    pub(super) fn cas(&self) -> Vec<&'static str> {
        match &self.origin {
            Origin::Oil(oil) => oil.natural.cas().collect(),
            _ => self
                .molecules
                .iter()
                .flat_map(|part| cas_covering(&part.0))
                .collect(),
        }
    }

    /// The constituents of a natural; none of anything else.
    pub(super) fn constituents(&self) -> &[(Molecule, f64)] {
        if matches!(self.origin, Origin::Oil(_)) {
            &self.molecules
        } else {
            &[]
        }
    }
}

impl Ingredient {
    /// Whether the EU prohibits one of its raw materials.
    pub(in super::super) fn is_prohibited_in_eu(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| eu::prohibition(piece.cas()).is_some())
    }
}

impl Ledger {
    /// `concentration` is that which the amounts of the formula state, or 1.
    pub fn open(
        product: &Product,
        concentration: f64,
        context: &Context,
    ) -> Result<Self, FormulaError> {
        let folder = &context.settings.data;
        Ok(Self {
            dose: crate::data::Level::Amount(product.dose).dilution()? * concentration,
            standards: Standards::open(
                product.workbook.as_deref(),
                folder,
                &product.category,
                &context.job,
            )?,
            digest: ifra::digest(folder),
        })
    }

    /// What IFRA's annex says of a natural that stands at its typical composition.
    pub(super) fn annexed(&self, piece: &Piece) -> Option<&[(String, f64)]> {
        let Origin::Oil(oil) = &piece.origin else {
            return None;
        };
        self.digest
            .get(oil.natural.digest)
            .filter(|_| oil.is_typical)
            .map(Vec::as_slice)
    }

    /// Where the annex has a figure for a standard, that takes the place of the typical composition's.
    pub(super) fn loads(&self, piece: &Piece) -> Vec<Load> {
        let is_cleared = matches!(piece.origin, Origin::Oil(oil) if !oil.has_furocoumarins);
        let neat = piece
            .molecules
            .first()
            .filter(|_| matches!(piece.origin, Origin::Neat))
            .map(|only| &only.0);
        let own = neat
            .map_or_else(
                || self.standards.covering(piece.cas()),
                |molecule| self.standards.of(molecule),
            )
            .into_iter()
            .filter(|&standard| !(is_cleared && self.standards.all[standard].is_of_furocoumarins));
        let under = |standards: Vec<usize>, share: f64| {
            standards.into_iter().map(move |standard| (standard, share))
        };
        let mut brought = piece
            .constituents()
            .iter()
            .flat_map(|(molecule, share)| under(self.standards.of(molecule), *share))
            .into_grouping_map()
            .sum();
        brought.extend(
            self.annexed(piece)
                .into_iter()
                .flatten()
                .flat_map(|(number, share)| {
                    under(self.standards.covering([number.as_str()]), *share)
                })
                .into_grouping_map()
                .sum(),
        );
        let brought = brought
            .into_iter()
            .sorted_by_key(|load| load.0)
            .map(|(standard, share)| Load {
                standard,
                share,
                is_natural: true,
            });
        let bound = neat
            .into_iter()
            .flat_map(bound_in)
            .flat_map(|(part, share)| under(self.standards.of(&part), share));
        own.map(|standard| Load {
            standard,
            share: 1.0,
            is_natural: false,
        })
        .chain(brought)
        .chain(bound.map(|(standard, share)| Load {
            standard,
            share,
            is_natural: false,
        }))
        .collect()
    }

    /// The limit that a load counts against, as a percentage of the product; nothing if there is none, or it is not known.
    pub(super) fn limit(&self, load: Load) -> Option<f64> {
        match self.standards.all[load.standard].rule {
            Rule::Limit(limit) => Some(limit),
            Rule::Prohibited(natural) if load.is_natural => natural,
            Rule::Prohibited(_) => Some(0.0),
            Rule::Free | Rule::Unread => None,
        }
    }

    /// The share of each limit that a formula of only this ingredient would use. All oils with furocoumarins also
    /// share one limit, which is the last.
    pub fn usage(&self, ingredient: &Ingredient) -> Vec<(usize, f64)> {
        let mut used = Vec::new();
        for piece in &ingredient.pieces {
            for load in self
                .loads(piece)
                .into_iter()
                .filter(|load| load.share > 0.0)
            {
                let Some(limit) = self.limit(load) else {
                    continue;
                };
                let share = 100.0 * self.dose * piece.share * load.share / limit;
                used.push((load.standard, share));
                used.extend(
                    self.standards.all[load.standard]
                        .is_of_furocoumarins
                        .then_some((self.standards.all.len(), share)),
                );
            }
        }
        used.into_iter()
            .into_grouping_map()
            .sum()
            .into_iter()
            .sorted_by_key(|used| used.0)
            .collect()
    }
}
