//! From the name on a line of a formula to what it is.

use sillage_base::suggest::{excerpt, nearest};
use sillage_chem::Molecule;

use super::ingredient::{Ingredient, Oil, Origin, Piece};
use super::naturals::Natural;

use super::{Formula, FormulaError, solvents};
use crate::identity::{Grade, Material, cas, identify, name_or_smiles, resolve};
use crate::table::read::names_a_mixture;

/// The user's own bases, and analyses of naturals, by name.
#[derive(Clone, Debug, Default)]
pub struct Materials(pub Vec<(String, Formula)>);

/// A molecule under the name that the user gave it, unless that is a SMILES or a CAS number.
pub(super) fn of_material(name: &str, material: &Material) -> Ingredient {
    let is_name = !name.is_empty()
        && cas::numbers_alone(name).is_empty()
        && Molecule::from_smiles(name).is_err();
    Ingredient::of_molecule(
        if is_name {
            name
        } else {
            name_or_smiles(&material.molecule)
        },
        &material.molecule,
    )
}

/// Why a name is nothing that a formula can have, given why it is no molecule.
pub(super) fn refusal(name: &str, cause: String) -> String {
    if !names_a_mixture(name) {
        return cause;
    }
    let near = nearest(name, Natural::all().iter().map(|natural| natural.name));
    let advice = near.map_or_else(
        || "naturals() lists those that have one".to_owned(),
        |near| format!("did you mean \"{near}\"?"),
    );
    format!("\"{}\" has no bundled composition; {advice}", excerpt(name))
}

impl Materials {
    /// One part of the base, the natural or the solvent of this name, which has no dilution in it.
    pub(super) fn mixture(&self, name: &str) -> Option<Ingredient> {
        let natural = Natural::find(name);
        let oil = |is_typical: bool| {
            natural.map(|(natural, has_furocoumarins)| Oil {
                natural,
                is_typical,
                has_furocoumarins,
            })
        };
        // An accord that is called "Vetiver" is no analysis of that oil, and its raw materials stay what they are.
        let is_its_analysis = |(own, formula): &&(String, Formula)| {
            let is_same = Natural::find(own)
                .zip(natural)
                .is_some_and(|(a, b)| a.0.name == b.0.name);
            is_same
                && names_a_mixture(own)
                && formula
                    .pieces()
                    .all(|(piece, _)| !matches!(piece.origin, Origin::Oil(_)))
        };
        let named = self
            .0
            .iter()
            .find(|own| own.0.trim().to_lowercase() == name.to_lowercase());
        match named.or_else(|| self.0.iter().find(is_its_analysis)) {
            Some(own) if is_its_analysis(&own) => Some(own.1.as_analysis(name, oil(false)?)),
            Some((_, formula)) => Some(formula.as_ingredient(name)),
            None => oil(true)
                .map(|oil| Ingredient::of_oil(name, oil, oil.natural.molecules().to_vec()))
                .or_else(|| Some(Ingredient::of_molecule(name, solvents::named(name)?))),
        }
    }

    /// One part of what a material is diluted with; of the usual solvent if that is not said. The error is a clause.
    pub(super) fn diluent(&self, name: Option<&str>) -> Result<Ingredient, String> {
        let Some(name) = name else {
            return Ok(solvents::usual());
        };
        let molecule = solvents::named(name).cloned().or_else(|| {
            resolve(if name.eq_ignore_ascii_case("bb") {
                "benzyl benzoate"
            } else {
                name
            })
            .ok()
        });
        let known = molecule
            .map(|molecule| Ingredient::of_molecule(solvents::name_of(&molecule), &molecule));
        known
            .or_else(|| self.mixture(name))
            .ok_or_else(|| format!("the solvent \"{}\" is not known", excerpt(name)))
    }

    /// One part of what a label such as "Indole 10% DPG" says.
    pub fn ingredient(&self, label: &str) -> Result<Ingredient, FormulaError> {
        let (name, grade) = Grade::split(label);
        let molecule = || identify(label).map(|material| of_material(&name, &material));
        let neat = self.mixture(&name).map_or_else(molecule, Ok);
        let neat =
            neat.map_err(|cause| FormulaError::Material(refusal(&name, cause.to_string())))?;
        let diluent = self
            .diluent(
                grade
                    .solvent
                    .as_deref()
                    .filter(|_| grade.dilution.is_some()),
            )
            .map_err(FormulaError::Material)?;
        Ok(neat.diluted(grade.dilution.unwrap_or(1.0), &diluent))
    }
}

impl Formula {
    /// One part of the `oil` of which this is an analysis. What its percentages lack of 100 is unidentified, and its
    /// unknown rows stay unknown.
    fn as_analysis(&self, name: &str, oil: Oil) -> Ingredient {
        let covered = if self.unit.as_deref() == Some("%") {
            (self.total / 100.0).min(1.0)
        } else {
            1.0
        };
        let known = 1.0 - covered * self.left_out().1;
        let molecules = self
            .composition()
            .into_iter()
            .map(|(molecule, share)| (molecule, covered * share / known));
        let mut ingredient = Ingredient::of_oil(name, oil, molecules.collect());
        ingredient.pieces[0].share = known;
        let unknown = self
            .pieces()
            .filter(|(piece, _)| matches!(piece.origin, Origin::Unknown(_)));
        ingredient
            .pieces
            .extend(unknown.map(|(piece, share)| Piece {
                share: covered * share,
                ..piece.clone()
            }));
        ingredient
    }
}
