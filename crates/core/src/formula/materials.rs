//! From the name on a line of a formula to what it is.

use std::path::Path;

use sillage_base::Job;
use sillage_base::suggest::{excerpt, nearest};
use sillage_chem::Molecule;

use super::ingredient::{Ingredient, Oil};
use super::naturals::Natural;
use super::read::file_in;
use super::{Formula, FormulaError, ReadOptions, solvents};
use crate::identity::{Grade, Material, cas, identify, name_or_smiles, resolve};
use crate::table::read::names_a_mixture;

/// The user's own bases, and analyses of naturals, by name.
#[derive(Clone, Debug, Default)]
pub struct Materials(pub Vec<(String, Formula)>);

/// The solvent that a label names. One that is not known evaporates as the usual one does.
pub(super) fn solvent(name: Option<&str>) -> Molecule {
    let known = name.and_then(|name| {
        solvents::named(name).cloned().or_else(|| {
            resolve(if name.eq_ignore_ascii_case("bb") {
                "benzyl benzoate"
            } else {
                name
            })
            .ok()
        })
    });
    known.unwrap_or_else(|| solvents::usual().clone())
}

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
        let is_it = |own: &str| own.trim().to_lowercase() == name.to_lowercase();
        let is_its_oil = |own: &str| {
            Natural::find(own)
                .zip(natural)
                .is_some_and(|(a, b)| a.0.name == b.0.name)
        };
        let own = self
            .0
            .iter()
            .find(|own| is_it(&own.0))
            .or_else(|| self.0.iter().find(|own| is_its_oil(&own.0)));
        let oil = |is_typical: bool| {
            natural.map(|(natural, has_furocoumarins)| Oil {
                natural,
                is_typical,
                has_furocoumarins,
            })
        };
        match own {
            Some((_, formula)) => Some(oil(false).map_or_else(
                || formula.as_ingredient(name),
                |oil| Ingredient::of_oil(name, oil, formula.composition()),
            )),
            None => oil(true)
                .map(|oil| Ingredient::of_oil(name, oil, oil.natural.molecules().to_vec()))
                .or_else(|| Some(Ingredient::of_molecule(name, solvents::named(name)?))),
        }
    }

    /// What `text` stands for as the definition of a material: a formula's file, or one ingredient.
    pub fn define(text: &str, options: &ReadOptions, job: &Job) -> Result<Formula, FormulaError> {
        match file_in(text, Path::new("")) {
            Some(path) => Formula::open(&path, options, job),
            None => Formula::new(text, [Self::default().ingredient(text)?]),
        }
    }

    /// One part of what a label such as "Indole 10% DPG" says.
    pub fn ingredient(&self, label: &str) -> Result<Ingredient, FormulaError> {
        let (name, grade) = Grade::split(label);
        let molecule = || identify(label).map(|material| of_material(&name, &material));
        let neat = self.mixture(&name).map_or_else(molecule, Ok);
        let neat =
            neat.map_err(|cause| FormulaError::Material(refusal(&name, cause.to_string())))?;
        Ok(neat.diluted(
            grade.dilution.unwrap_or(1.0),
            &solvent(grade.solvent.as_deref()),
        ))
    }
}
