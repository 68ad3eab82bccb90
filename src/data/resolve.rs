//! From whatever the user typed to a molecule.

use itertools::Itertools;

use super::odorants::{self, Odorant};
use crate::chem::selfies::looks_like_selfies;
use crate::chem::smiles::looks_like_smiles;
use crate::chem::{ChemError, Molecule};
use crate::host::suggest::{excerpt, nearest};

/// Text does not stand for one molecule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ResolveError {
    /// It is meant as a structure, but is not a sound one.
    #[error(transparent)]
    Structure(#[from] ChemError),
    /// It is neither a structure nor a known name.
    #[error(
        "\"{}\" is not a bundled odorant's name, nor a SMILES; {advice}",
        excerpt(name)
    )]
    UnknownName {
        /// What was typed.
        name: String,
        /// The nearest name, or what else to do.
        advice: String,
    },
    /// It is a sound CAS number that no bundled odorant has.
    #[error("no bundled odorant has the CAS number {0}; give its SMILES instead")]
    UnknownCas(String),
    /// It has the form of a CAS number, but the wrong check digit.
    #[error("{0} is not a CAS number: its check digit is wrong")]
    WrongCas(String),
    /// Several odorants go by it.
    #[error("\"{name}\" names several structures; choose one of {choices}")]
    Ambiguous {
        /// What was typed.
        name: String,
        /// The odorants, with their structures.
        choices: String,
    },
}

/// The molecule that a SMILES, a SELFIES, a bundled odorant's name or its CAS number stands for.
pub fn resolve(text: &str) -> Result<Molecule, ResolveError> {
    let text = text.trim();
    if looks_like_selfies(text) {
        return Ok(Molecule::from_selfies(text)?);
    }
    let of = |odorant: &Odorant| Ok(Molecule::from_smiles(odorant.smiles)?);
    if let Some(sound) = cas_check(text) {
        return match odorants::with_cas(text.trim_start_matches('0')) {
            Some(odorant) => of(odorant),
            None if sound => Err(ResolveError::UnknownCas(text.to_owned())),
            None => Err(ResolveError::WrongCas(text.to_owned())),
        };
    }
    let fault = match Molecule::from_smiles(text) {
        Ok(molecule) => return Ok(molecule),
        Err(fault @ ChemError::Invalid { .. }) => fault,
        Err(fault) => return Err(fault.into()),
    };
    match odorants::named(text) {
        [odorant] => of(odorant),
        [] if looks_like_smiles(text) => Err(fault.into()),
        [] => Err(ResolveError::UnknownName {
            name: text.to_owned(),
            advice: advice(text, &fault),
        }),
        several => Err(ResolveError::Ambiguous {
            name: text.to_owned(),
            choices: several
                .iter()
                .map(|one| format!("\"{}\" ({})", one.name, one.smiles))
                .join(", "),
        }),
    }
}

fn advice(name: &str, fault: &ChemError) -> String {
    let wordlike = name.as_bytes().windows(4).any(|run| {
        run.iter().all(u8::is_ascii_alphabetic) && !looks_like_smiles(&String::from_utf8_lossy(run))
    });
    match (
        nearest(name, odorants::all().iter().flat_map(Odorant::names)),
        fault,
    ) {
        (Some(nearest), _) => format!("did you mean \"{nearest}\"?"),
        (None, ChemError::Invalid { cause, .. }) if !wordlike => cause.clone(),
        _ => "give its SMILES, or see odorants() for the names".to_owned(),
    }
}

/// Whether the check digit is right, if `text` has the form of a CAS number.
fn cas_check(text: &str) -> Option<bool> {
    let (first, second, check) = text.split('-').collect_tuple()?;
    if !((2..=7).contains(&first.len()) && second.len() == 2 && check.len() == 1) {
        return None;
    }
    let digits = first
        .chars()
        .chain(second.chars())
        .rev()
        .map(|c| c.to_digit(10));
    let sum: u32 = (1..)
        .zip(digits)
        .map(|(weight, digit)| Some(weight * digit?))
        .sum::<Option<u32>>()?;
    Some(sum % 10 == check.parse::<u32>().ok()?)
}
