//! One line of a formula, and the molecules in it.

use sillage_chem::Molecule;

use super::naturals::Natural;
use super::solvents;

/// What an ingredient is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One odorant.
    Molecule,
    /// It only dilutes.
    Solvent,
    /// A natural, with its typical composition.
    Typical,
    /// A natural, with the user's analysis of it.
    Analysed,
    /// Another formula.
    Blend,
    /// It was not recognized, and counts only toward the total.
    Unknown,
}

impl Kind {
    /// What to call it.
    pub fn name(self) -> &'static str {
        [
            "molecule",
            "solvent",
            "natural, typical",
            "natural, analysed",
            "formula",
            "left out",
        ][self as usize]
    }
}

/// A natural as it is used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Oil {
    pub natural: &'static Natural,
    pub is_typical: bool,
    pub has_furocoumarins: bool,
}

/// What is behind a [`Piece`].
#[derive(Clone, Debug)]
pub(super) enum Origin {
    /// A molecule that was added as such.
    Neat,
    Oil(Oil),
    /// A name that was not recognized.
    Unknown(String),
}

/// One raw material within an ingredient.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// Its share of the ingredient.
    pub share: f64,
    /// The share of it that each molecule is. What is missing from 1 is unidentified.
    pub molecules: Vec<(Molecule, f64)>,
    pub origin: Origin,
}

impl Piece {
    /// What to call it, apart from its ingredient.
    pub fn name(&self) -> &str {
        match &self.origin {
            Origin::Neat => self
                .molecules
                .first()
                .map_or("", |only| solvents::name_of(&only.0)),
            Origin::Oil(oil) => oil.natural.name,
            Origin::Unknown(name) => name,
        }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self {
            share: self.share * factor,
            ..self.clone()
        }
    }
}

/// One line of a formula.
#[derive(Clone, Debug)]
pub struct Ingredient {
    /// What the user calls it, without its dilution.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// How much of it is weighed in, with its solvent.
    pub amount: f64,
    /// The share of that which is the material itself.
    pub dilution: f64,
    /// What the rest is.
    pub solvent: Option<String>,
    /// Two lines that have one identity are one ingredient.
    pub(super) identity: String,
    /// Their shares add up to 1.
    pub(super) pieces: Vec<Piece>,
}

impl Ingredient {
    pub(super) fn new(name: &str, kind: Kind, identity: &str, pieces: Vec<Piece>) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            amount: 1.0,
            dilution: 1.0,
            solvent: None,
            identity: identity.to_owned(),
            pieces,
        }
    }

    /// One part of a molecule.
    pub fn of_molecule(name: &str, molecule: &Molecule) -> Self {
        let kind = if solvents::pressure(molecule).is_some() {
            Kind::Solvent
        } else {
            Kind::Molecule
        };
        Self::new(
            name,
            kind,
            molecule.smiles(),
            vec![Piece {
                share: 1.0,
                molecules: vec![(molecule.clone(), 1.0)],
                origin: Origin::Neat,
            }],
        )
    }

    pub(super) fn of_oil(name: &str, oil: Oil, molecules: Vec<(Molecule, f64)>) -> Self {
        let kind = if oil.is_typical {
            Kind::Typical
        } else {
            Kind::Analysed
        };
        let identity = format!(
            "{} {} {}",
            oil.natural.name,
            oil.has_furocoumarins,
            if oil.is_typical { "" } else { name }
        );
        Self::new(
            name,
            kind,
            &identity,
            vec![Piece {
                share: 1.0,
                molecules,
                origin: Origin::Oil(oil),
            }],
        )
    }

    pub(super) fn unknown(name: &str) -> Self {
        let piece = Piece {
            share: 1.0,
            molecules: Vec::new(),
            origin: Origin::Unknown(name.to_owned()),
        };
        Self::new(name, Kind::Unknown, &format!("? {name}"), vec![piece])
    }

    /// Its name with its dilution: "indole 10%".
    pub fn label(&self) -> String {
        match self.solvent {
            Some(_) => format!("{} {}%", self.name, (100.0 * self.dilution) as f32),
            None => self.name.clone(),
        }
    }

    /// The same in another amount.
    pub fn weighed(self, amount: f64) -> Self {
        Self { amount, ..self }
    }

    /// A solution of which the material is this share.
    pub(super) fn diluted(self, dilution: f64, solvent: &Self) -> Self {
        if dilution == 1.0 {
            return self;
        }
        let pieces = self
            .pieces
            .iter()
            .map(|piece| piece.scaled(dilution))
            .chain(
                solvent
                    .pieces
                    .iter()
                    .map(|piece| piece.scaled(1.0 - dilution)),
            );
        Self {
            dilution,
            solvent: Some(solvent.name.clone()),
            pieces: pieces.collect(),
            ..self
        }
    }

    /// Takes in another line of the same material.
    pub(super) fn merge(&mut self, other: Self) {
        self.solvent = [self.solvent.take(), other.solvent]
            .into_iter()
            .flatten()
            .reduce(|ours, theirs| {
                if ours.contains(&theirs) {
                    ours
                } else {
                    format!("{ours} and {theirs}")
                }
            });
        let amount = self.amount + other.amount;
        if amount > 0.0 {
            let [ours, theirs] = [self.amount, other.amount].map(|own| own / amount);
            self.pieces.iter_mut().for_each(|piece| piece.share *= ours);
            self.pieces
                .extend(other.pieces.iter().map(|piece| piece.scaled(theirs)));
            (self.amount, self.dilution) = (amount, ours * self.dilution + theirs * other.dilution);
        }
    }

    /// Each molecule in it with its share. A molecule may come more than once.
    pub(super) fn molecules(&self) -> impl Iterator<Item = (&Molecule, f64)> {
        self.pieces.iter().flat_map(|piece| {
            piece
                .molecules
                .iter()
                .map(|(molecule, share)| (molecule, piece.share * share))
        })
    }
}
