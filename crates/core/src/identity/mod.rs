//! From whatever the user typed to a molecule, and from a molecule to its name.

pub(crate) mod cas;
mod error;
mod grammar;
mod key;
mod label;
mod order;
pub mod registry;
mod respell;

use itertools::Itertools;
use sillage_chem::selfies::looks_like_selfies;
use sillage_chem::smiles::{Canonical, looks_like_smiles};
use sillage_chem::{ChemError, Molecule};

use crate::table::read::names_a_mixture;

pub use error::ResolveError;
pub use key::key;
pub use label::Grade;
pub use registry::Identity;

/// The most structures that an error lists.
const MAX_CHOICES: usize = 8;

/// One molecule that a text may mean.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub molecule: Molecule,
    /// The entry that it was found by, if it was not given as a structure.
    pub identity: Option<Identity>,
    /// Whether the text is not one of that entry's names as it stands.
    is_reworded: bool,
    /// Whether the text names a stereoisomer that is not known, or a mixture of them.
    is_opened: bool,
}

impl Choice {
    fn new(molecule: Molecule, identity: Option<Identity>) -> Self {
        Self {
            molecule,
            identity,
            is_reworded: false,
            is_opened: false,
        }
    }

    pub fn name(&self) -> &str {
        self.identity
            .map_or_else(|| name_or_smiles(&self.molecule), |identity| identity.name)
    }
}

fn listed(choices: &[Choice]) -> String {
    let first = choices.iter().take(MAX_CHOICES);
    let rest =
        (choices.len() > MAX_CHOICES).then(|| format!("{} more", choices.len() - MAX_CHOICES));
    first
        .map(|choice| format!("\"{}\" ({})", choice.name(), choice.molecule))
        .chain(rest)
        .join(", ")
}

/// What a text was found to mean.
#[derive(Clone, Debug)]
pub struct Material {
    /// The molecule.
    pub molecule: Molecule,
    /// Its purity, dilution and solvent, as far as the text gives them.
    pub grade: Grade,
    /// How the text was understood, if that took more than looking it up.
    pub read_as: Option<String>,
}

/// The molecules that one text may mean. There is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Meanings {
    pub choices: Vec<Choice>,
    pub grade: Grade,
}

impl Meanings {
    fn of_structure(molecule: Molecule) -> Self {
        Self {
            choices: vec![Choice::new(molecule, None)],
            grade: Grade::default(),
        }
    }

    /// The meanings of any notation.
    pub fn of(text: &str) -> Result<Self, ResolveError> {
        if looks_like_selfies(text) {
            return Ok(Self::of_structure(Molecule::from_selfies(text)?));
        } else if is_inchi(text) {
            return Err(ResolveError::Inchi(text.to_owned()));
        } else if let numbers @ [_, ..] = &cas::numbers_alone(text)[..] {
            return Self::of_numbers(numbers);
        }
        match Molecule::from_smiles(text) {
            Ok(molecule) => Ok(Self::of_structure(molecule)),
            Err(fault @ ChemError::Invalid { .. }) => {
                Self::of_name(text).ok_or_else(|| unknown(text, fault))
            }
            Err(fault) => Err(fault.into()),
        }
    }

    /// The meanings of a name, if it is known.
    pub fn of_name(text: &str) -> Option<Self> {
        let (choices, grade) = if has_lost_letter(text) {
            return None;
        } else {
            grammar::read(text)
        };
        (!choices.is_empty()).then_some(Self { choices, grade })
    }

    /// The meanings of a cell in a column of CAS numbers, if it has any.
    pub fn of_cas(text: &str) -> Option<Result<Self, ResolveError>> {
        if cas::is_date(text) && cas::numbers_in(text).is_empty() {
            return Some(Err(ResolveError::Date(text.to_owned())));
        }
        let numbers =
            cas::hyphenated(text).map_or_else(|| cas::numbers_in(text), |number| vec![number]);
        (!numbers.is_empty()).then(|| Self::of_numbers(&numbers))
    }

    /// The first number is the material's own. Others may be those of its isomers, or no longer in use.
    fn of_numbers(numbers: &[String]) -> Result<Self, ResolveError> {
        if let Some(wrong) = numbers
            .iter()
            .find(|number| !cas::is_sound(number) && !cas::is_fda_code(number))
        {
            return Err(ResolveError::WrongCas(wrong.clone()));
        } else if registry::under(&numbers[0]).is_empty() {
            return Err(ResolveError::UnknownCas(numbers[0].clone()));
        }
        let mut choices: Vec<Choice> = Vec::new();
        for identity in numbers.iter().flat_map(|number| registry::under(number)) {
            let molecule = identity.molecule()?;
            if !choices
                .iter()
                .any(|choice| choice.molecule.is_same_compound(&molecule))
            {
                choices.push(Choice::new(molecule, Some(identity)));
            }
        }
        Ok(Self {
            choices,
            grade: Grade::default(),
        })
    }

    /// The one meaning of `text`, or an error that lists them all.
    pub fn settle(self, text: &str) -> Result<Material, ResolveError> {
        let [choice] = &self.choices[..] else {
            return Err(ResolveError::Ambiguous {
                name: text.to_owned(),
                choices: listed(&self.choices),
            });
        };
        let opened = if choice.is_opened {
            ", with its configuration left open"
        } else {
            ""
        };
        let is_plain = !choice.is_reworded && self.grade == Grade::default();
        Ok(Material {
            read_as: (!is_plain).then(|| format!("{}{opened}{}", choice.name(), self.grade)),
            molecule: choice.molecule.clone(),
            grade: self.grade,
        })
    }
}

/// The molecule that a SMILES, a SELFIES, a name or a CAS number stands for, with what else it says.
pub fn identify(text: &str) -> Result<Material, ResolveError> {
    Meanings::of(text.trim())?.settle(text.trim())
}

/// The molecule alone.
pub fn resolve(text: &str) -> Result<Molecule, ResolveError> {
    identify(text).map(|material| material.molecule)
}

/// Whether text is meant as a molecule, even one that is then refused as a salt or as unknown by its
/// CAS number. It is much quicker than failing to resolve it.
pub(crate) fn is_molecule(text: &str) -> bool {
    let is_structure = || {
        looks_like_selfies(text)
            || matches!(
                Canonical::new(text),
                Ok(_) | Err(ChemError::SeveralParts { .. })
            )
    };
    cas::numbers_alone(text)
        .iter()
        .any(|number| cas::is_sound(number))
        || text.contains(char::is_alphabetic)
            && (is_structure() || Meanings::of_name(text).is_some())
}

/// Whether it is an InChI, or the key of one.
pub(crate) fn is_inchi(text: &str) -> bool {
    let is_key =
        text.split('-').map(str::len).eq([14, 10, 1]) && !text.contains(char::is_lowercase);
    is_key || text.starts_with("InChI=") || text.starts_with("InChIKey=")
}

/// Whether it is a name of `molecule` but for its locants, as "butanol" is of 2-butanol.
pub(crate) fn is_name_without_locants(text: &str, molecule: &Molecule) -> bool {
    let wanted = key(text);
    let is_it = |name: &str| {
        let key = key(name);
        let letters = key
            .chars()
            .take_while(|&c| c != '/')
            .filter(|c| c.is_alphabetic());
        letters.eq(wanted.chars())
    };
    registry::stereoisomers(molecule).any(|(identity, _)| identity.names().any(is_it))
}

/// A file that was saved in an encoding without Greek letters has question marks for them.
fn has_lost_letter(text: &str) -> bool {
    text.trim_end_matches(['?', ' '])
        .contains(['?', '\u{fffd}'])
}

/// The error for text that is no known name, and has `fault` as a SMILES.
fn unknown(text: &str, fault: ChemError) -> ResolveError {
    let name = text.to_owned();
    if has_lost_letter(text)
        && let choices @ [_, ..] = &grammar::with_any_greek_letter(text)[..]
    {
        return ResolveError::LostLetter {
            name,
            choices: listed(choices),
        };
    } else if names_a_mixture(text) {
        return ResolveError::Mixture(name);
    } else if cas::is_date(text) {
        return ResolveError::Date(name);
    } else if looks_like_smiles(text) {
        return fault.into();
    }
    let wordlike = text.as_bytes().windows(4).any(|run| {
        run.iter().all(u8::is_ascii_alphabetic) && !looks_like_smiles(&String::from_utf8_lossy(run))
    });
    let advice = match (respell::respelled(&Grade::split(text).0), fault) {
        (Some(known), _) => format!("did you mean \"{known}\"?"),
        (None, ChemError::Invalid { cause, .. }) if !wordlike => cause,
        _ => error::FURTHER.to_owned(),
    };
    ResolveError::UnknownName { name, advice }
}

/// The name of a molecule, if the registry has it.
pub fn name_of(molecule: &Molecule) -> Option<&'static str> {
    registry::of(molecule).map(|identity| identity.name)
}

/// Its name, or else its SMILES.
pub fn name_or_smiles(molecule: &Molecule) -> &str {
    name_of(molecule).unwrap_or(molecule.smiles())
}

/// Its CAS numbers, the main one first.
pub fn cas_of(molecule: &Molecule) -> Vec<&'static str> {
    registry::of(molecule)
        .into_iter()
        .flat_map(Identity::cas)
        .collect()
}

/// The CAS numbers of a molecule and of all its stereoisomers.
pub(crate) fn cas_of_isomers(molecule: &Molecule) -> Vec<&'static str> {
    registry::stereoisomers(molecule)
        .flat_map(|(identity, _)| identity.cas())
        .collect()
}

/// The CAS numbers under which a regulation may list a molecule: its own, and those of its stereoisomers. An (E) isomer
/// and a (Z) one do not stand for each other, since nerol is not geraniol.
pub(crate) fn cas_covering(molecule: &Molecule) -> Vec<&'static str> {
    let geometry = |molecule: &Molecule| {
        molecule
            .without_centres()
            .ok()
            .filter(|own| molecule.without_stereo().as_ref() != Ok(own))
    };
    let own = geometry(molecule);
    let forms = registry::stereoisomers(molecule).filter(|(_, other)| {
        own.is_none() || geometry(other).is_none_or(|theirs| Some(theirs) == own)
    });
    forms.flat_map(|(identity, _)| identity.cas()).collect()
}
