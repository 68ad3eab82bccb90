//! Formulas: what a blend smells of, what drives that, how it dries down, and whether it is allowed.
//!
//! A [`Formula`] is only the accounts. Each question about it takes a [`Context`](crate::Context), has the bundled
//! models score the molecules in it once, and is arithmetic from there.

mod amounts;
mod drydown;
mod impact;
mod ingredient;
mod limits;
mod materials;
mod naturals;
mod odorants;
pub mod panel;
mod read;
mod reformulate;
mod smell;
mod solvents;
mod why;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use itertools::Itertools;
use sillage_base::Cancelled;
use sillage_base::english::{list, percent};
use sillage_base::suggest::{excerpt, hint, some_of};
use sillage_chem::{ChemError, Molecule};
use sillage_learn::OutOfRange;

use crate::data::DataError;
use crate::data::units::Medium;
use crate::model::ModelError;
use crate::regulation::LimitError;
use crate::table::{Cell, Table, TableError};
use ingredient::Origin;

pub use drydown::{Drydown, HOURS, Moment};
pub use impact::{Impact, OdorValue, Setting};
pub use ingredient::{Ingredient, Kind};
pub use limits::{Allergen, Check, Limit, Product};
pub use materials::Materials;
pub use naturals::Natural;
pub use read::ReadOptions;
pub use reformulate::{Brief, Reformulation};
pub use smell::{BlendSmell, Notes};
pub use why::{Contribution, DoseChange, Drivers};

/// The most ingredients of a formula or a palette.
const MAX_INGREDIENTS: usize = 20_000;

/// A formula could not be read, or a question about it could not be answered.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum FormulaError {
    #[error("{formula} has ingredients that are not known:\n{}\nCorrect them, say what they are with the option `materials` (--material), or go on without them with `skip_unknown` (--skip-unknown)", .rows.join("\n"))]
    Unknown { formula: String, rows: Vec<String> },
    #[error("{0}")]
    Material(String),
    #[error("the amount of {0} is {1}: it must be a number from 0 up")]
    Amount(String, f64),
    #[error("the amounts of the known ingredients of {0} add up to zero")]
    Empty(String),
    #[error("{0} has only solvents")]
    Solvents(String),
    #[error("{formula} has no ingredient \"{name}\"{hint}")]
    Absent {
        formula: String,
        name: String,
        hint: String,
    },
    #[error("{0} contains itself, or formulas are nested too deep")]
    Nested(String),
    #[error(transparent)]
    Limits(#[from] LimitError),
    #[error("the palette has no material that may be used")]
    EmptyPalette,
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Chem(#[from] ChemError),
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Ingredients with their amounts. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Formula {
    /// What to call it in a sentence.
    pub name: String,
    /// The unit of its amounts, if it is known.
    pub unit: Option<String>,
    /// The share of a product that an amount of 1 is, if the amounts are concentrations such as ppm.
    per_unit: Option<f64>,
    ingredients: Arc<[Ingredient]>,
    total: f64,
}

impl Formula {
    /// Lines of one material become one ingredient.
    pub fn new(
        name: &str,
        lines: impl IntoIterator<Item = Ingredient>,
    ) -> Result<Self, FormulaError> {
        let (mut ingredients, mut places) = (Vec::<Ingredient>::new(), HashMap::new());
        for line in lines {
            if !(0.0..=1e100).contains(&line.amount) {
                return Err(FormulaError::Amount(excerpt(&line.name), line.amount));
            }
            match places.entry(line.identity.clone()) {
                Entry::Occupied(place) => Ingredient::merge(&mut ingredients[*place.get()], line),
                Entry::Vacant(place) => {
                    place.insert(ingredients.len());
                    ingredients.push(line);
                }
            }
        }
        OutOfRange::check_count(
            "the number of ingredients",
            ingredients.len(),
            0,
            MAX_INGREDIENTS,
        )?;
        if !ingredients
            .iter()
            .any(|it| it.amount > 0.0 && it.kind != Kind::Unknown)
        {
            return Err(FormulaError::Empty(name.to_owned()));
        }
        Ok(Self {
            name: name.to_owned(),
            unit: None,
            per_unit: None,
            total: ingredients.iter().map(|it| it.amount).sum(),
            ingredients: ingredients.into(),
        })
    }

    /// Other ingredients under the same name and unit.
    fn with(&self, lines: impl IntoIterator<Item = Ingredient>) -> Result<Self, FormulaError> {
        Ok(Self {
            unit: self.unit.clone(),
            per_unit: self.per_unit,
            ..Self::new(&self.name, lines)?
        })
    }

    /// Its ingredients, in the order of their first lines, with those that were left out.
    pub fn ingredients(&self) -> &[Ingredient] {
        &self.ingredients
    }

    /// Its ingredients without those.
    pub fn known(&self) -> impl Iterator<Item = &Ingredient> {
        self.ingredients
            .iter()
            .filter(|it| it.kind != Kind::Unknown)
    }

    /// The sum of the amounts.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// Every raw material in it, with its share of the whole. One that has no amount is among the unknown.
    fn pieces(&self) -> impl Iterator<Item = (&ingredient::Piece, f64)> {
        let all = self.ingredients.iter().flat_map(|it| {
            it.pieces
                .iter()
                .map(|piece| (piece, piece.share * it.amount / self.total))
        });
        all.filter(|(piece, share)| *share > 0.0 || matches!(piece.origin, Origin::Unknown(_)))
    }

    /// Each molecule in it once, with its share of the whole, in the order of their SMILES.
    fn composition(&self) -> Vec<(Molecule, f64)> {
        let all = self.pieces().flat_map(|(piece, share)| {
            piece
                .molecules
                .iter()
                .map(move |(molecule, own)| (molecule.clone(), share * own))
        });
        all.into_grouping_map()
            .sum()
            .into_iter()
            .sorted_by(|a, b| a.0.smiles().cmp(b.0.smiles()))
            .collect()
    }

    /// The names that were not recognized, and their share of the whole.
    pub fn left_out(&self) -> (Vec<&str>, f64) {
        let unknown = self
            .pieces()
            .filter_map(|(piece, share)| match &piece.origin {
                Origin::Unknown(name) => Some((name.as_str(), share)),
                _ => None,
            });
        let (names, shares): (Vec<&str>, Vec<f64>) = unknown.unzip();
        (
            names.into_iter().unique().collect(),
            shares.iter().sum::<f64>() + 0.0,
        )
    }

    /// A sentence on what was left out, if anything was.
    pub fn omission(&self) -> Option<String> {
        let (names, share) = self.left_out();
        if share == 0.0 && !names.is_empty() {
            return Some(format!("These were left out: {}.", some_of(names)));
        }
        let share = if share < 0.01 {
            "Under 1%".to_owned()
        } else {
            percent(share)
        };
        (!names.is_empty()).then(|| {
            format!(
                "{share} of the formula is not known, and was left out: {}.",
                some_of(names)
            )
        })
    }

    /// The naturals that stand at their typical compositions.
    pub fn typical(&self) -> Vec<&'static str> {
        let oils = self.pieces().filter_map(|(piece, _)| match &piece.origin {
            Origin::Oil(oil) if oil.is_typical => Some(oil.natural.name),
            _ => None,
        });
        oils.unique().collect()
    }

    /// One part of it, as an ingredient of another formula.
    pub fn as_ingredient(&self, name: &str) -> Ingredient {
        let pieces = self
            .pieces()
            .map(|(piece, share)| ingredient::Piece {
                share,
                ..piece.clone()
            })
            .collect_vec();
        // Formulas that have no names of their own are told apart by what is in them.
        let identity = format!(
            "{name} {:?}",
            pieces
                .iter()
                .map(|piece| (
                    piece.share,
                    piece.molecules.first().map(|first| first.0.smiles())
                ))
                .collect_vec()
        );
        Ingredient::new(name, Kind::Blend, &identity, pieces)
    }

    /// The same with one more line.
    pub fn plus(&self, line: Ingredient) -> Result<Self, FormulaError> {
        self.with(self.ingredients.iter().cloned().chain([line]))
    }

    /// The place of the ingredient that has this name, or is what it names.
    fn find(&self, name: &str) -> Result<usize, FormulaError> {
        let named = self
            .ingredients
            .iter()
            .position(|it| it.name.to_lowercase() == name.trim().to_lowercase());
        let meant = || Materials::default().ingredient(name).ok();
        let same = || {
            // Lines of one material are one ingredient, so one dilution of several cannot be taken out alone.
            let is_it = |it: &Ingredient, meant: &Ingredient| {
                it.identity == meant.identity
                    && (meant.dilution == 1.0 || (it.dilution / meant.dilution - 1.0).abs() < 1e-9)
            };
            meant().and_then(|meant| self.ingredients.iter().position(|it| is_it(it, &meant)))
        };
        named.or_else(same).ok_or_else(|| {
            let holds = |it: &&Ingredient| {
                meant().is_some_and(|meant| {
                    it.identity != meant.identity
                        && it.molecules().any(|part| part.0.smiles() == meant.identity)
                })
            };
            let hint = match list(
                self.ingredients.iter().filter(holds).map(|it| &it.name),
                "and",
            ) {
                none if none.is_empty() => {
                    hint(name, self.ingredients.iter().map(|it| it.name.as_str()))
                }
                holders => format!(" of its own; that comes with {holders}"),
            };
            FormulaError::Absent {
                formula: self.name.clone(),
                name: excerpt(name),
                hint,
            }
        })
    }

    /// The same without some ingredients. What its naturals bring of them stays.
    pub fn without(&self, names: &[String]) -> Result<Self, FormulaError> {
        let places: Vec<usize> = names.iter().map(|name| self.find(name)).try_collect()?;
        let kept = self
            .ingredients
            .iter()
            .enumerate()
            .filter(|(place, _)| !places.contains(place));
        self.with(kept.map(|(_, it)| it.clone()))
    }

    /// The share of a product that all of it is, if its amounts are concentrations such as ppm; otherwise 1.
    fn concentration(&self) -> f64 {
        self.per_unit
            .map_or(1.0, |share| (share * self.total).min(1.0))
    }

    fn expect_odorants(&self) -> Result<(), FormulaError> {
        let has_any = self
            .composition()
            .iter()
            .any(|part| solvents::pressure(&part.0).is_none());
        has_any
            .then_some(())
            .ok_or_else(|| FormulaError::Solvents(self.name.clone()))
    }

    /// What it is smelled in unless the user says: amounts such as ppm are of a drink or a food.
    pub fn medium(&self) -> Medium {
        self.per_unit.map_or(Medium::Air, |_| Medium::Water)
    }

    /// A row for each molecule, with those of its naturals, the largest first: name, percent, smiles.
    pub fn molecule_table(&self) -> Table {
        let all = self
            .composition()
            .into_iter()
            .sorted_by(|a, b| b.1.total_cmp(&a.1));
        let row = |(molecule, share): (Molecule, f64)| -> [Cell; 3] {
            [
                solvents::name_of(&molecule).into(),
                (100.0 * share).into(),
                (&molecule).into(),
            ]
        };
        Table::new(["name", "percent", "smiles"], all.map(row))
    }

    /// A row for each ingredient, which can be read again. `percent` is of the material itself, without its solvent.
    pub fn table(&self) -> Table {
        let row = |it: &Ingredient| -> [Cell; 7] {
            [
                it.name.as_str().into(),
                it.amount.into(),
                self.unit.as_deref().into(),
                it.dilution.into(),
                it.solvent.as_deref().into(),
                (100.0 * it.amount * it.dilution / self.total).into(),
                it.kind.name().into(),
            ]
        };
        Table::new(
            [
                "name", "amount", "unit", "dilution", "solvent", "percent", "kind",
            ],
            self.ingredients.iter().map(row),
        )
    }
}
