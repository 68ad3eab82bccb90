//! What IFRA's standards and the EU's cosmetics regulation say of a material.

pub(crate) mod eu;
pub(crate) mod ifra;

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use sillage_base::Job;
use sillage_chem::{Molecule, Query, Target, element, hydrolysis};

use crate::data::DataError;
use crate::identity::{cas_covering, name_or_smiles, registry};
use crate::table::{Cell, TableError};
use ifra::{Rule, Standards};

/// IFRA's category of fine fragrances.
pub(crate) const FINE_FRAGRANCE: &str = "4";

/// The two methyl esters, which are only restricted.
const PERMITTED_ALKYNOATES: [&str; 2] = ["111-12-6", "111-80-8"];

/// Whether it is an ester of 2-octynoic or 2-nonynoic acid. IFRA prohibits those as a class, and its workbook gives only examples.
pub(crate) fn is_alkynoate(molecule: &Molecule) -> bool {
    static ESTER: LazyLock<Query> = LazyLock::new(|| {
        Query::bundled("[$([CH3]),$([CH2][CH3])][CH2][CH2][CH2][CH2]C#CC(=O)O[#6]")
    });
    ESTER.is_in(&Target::new(molecule.graph()))
}

/// The two halves of a Schiff base, each with its weight over that of the base. IFRA counts them as if they were free.
pub(crate) fn bound_in(molecule: &Molecule) -> impl Iterator<Item = (Molecule, f64)> {
    let has_nitrogen = molecule
        .graph()
        .atoms
        .iter()
        .any(|atom| atom.element == element::N);
    let parts = has_nitrogen
        .then(|| hydrolysis::products(molecule))
        .into_iter()
        .flatten()
        .flatten()
        .filter(|part| part.0 == hydrolysis::SCHIFF_BASE);
    parts
        .filter_map(|(_, part)| Some((part.clone(), part.weight().ok()? / molecule.weight().ok()?)))
}

/// IFRA's standards could not be read.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum LimitError {
    #[error("there is no IFRA category \"{name}\"{hint}")]
    Category { name: String, hint: String },
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Where a molecule stands. Of several that hold, it has the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// By the EU or by IFRA, as the text says.
    Prohibited(String),
    /// IFRA limits it, as the text says.
    Restricted(String),
    /// The EU wants it on a label, under this name.
    Allergen(String),
    /// A list of fragrance or flavour materials has it, or a stereoisomer of it.
    KnownOdorant,
    /// None has.
    New,
}

impl Status {
    /// Its word.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Prohibited(_) => "prohibited",
            Self::Restricted(_) => "restricted",
            Self::Allergen(_) => "allergen",
            Self::KnownOdorant => "known odorant",
            Self::New => "new",
        }
    }

    /// Whether it may not be used.
    pub fn is_prohibited(&self) -> bool {
        matches!(self, Self::Prohibited(_))
    }
}

/// Its word, with the rule behind it.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prohibited(rule) | Self::Restricted(rule) => {
                write!(f, "{} by {rule}", self.name())
            }
            Self::Allergen(name) => write!(f, "allergen, to be declared in the EU as {name}"),
            Self::KnownOdorant => f.write_str(self.name()),
            Self::New => f.write_str("new: no list of odorants has it"),
        }
    }
}

impl From<&Status> for Cell {
    fn from(status: &Status) -> Self {
        status.name().into()
    }
}

/// The rules that are bundled, and those in a data folder, which are read when they are first needed.
#[derive(Default)]
pub struct Regulations {
    folder: PathBuf,
    standards: OnceLock<Option<Standards>>,
    allergens: OnceLock<Option<HashMap<String, String>>>,
}

impl Regulations {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            ..Self::default()
        }
    }

    fn standards(&self) -> Option<&Standards> {
        let read = || Standards::open(None, &self.folder, FINE_FRAGRANCE, &Job::default()).ok();
        self.standards.get_or_init(read).as_ref()
    }

    /// The name on a label of each CAS number that is an allergen; nothing if the list is not fetched.
    pub(crate) fn allergens(&self) -> Option<&HashMap<String, String>> {
        self.allergens
            .get_or_init(|| eu::allergens(&self.folder))
            .as_ref()
    }

    /// Whether IFRA's standards and the EU's allergens are there. Without them, only the EU's prohibitions are known.
    pub fn is_complete(&self) -> bool {
        self.standards().is_some() && self.allergens().is_some()
    }

    /// Where a molecule stands.
    pub fn status(&self, molecule: &Molecule) -> Status {
        let own = self.listed(molecule);
        let as_part = |(part, _): (Molecule, f64)| match self.by_ifra(&part)? {
            Status::Prohibited(rule) => Some(Status::Prohibited(format!(
                "{rule}, as a Schiff base of {}",
                name_or_smiles(&part)
            ))),
            _ => Some(Status::Restricted(format!(
                "IFRA, as a Schiff base of {}",
                name_or_smiles(&part)
            ))),
        };
        let is_exempt = || {
            cas_covering(molecule)
                .iter()
                .any(|number| PERMITTED_ALKYNOATES.contains(number))
        };
        match own {
            Status::Prohibited(_) | Status::Restricted(_) => own,
            _ if is_alkynoate(molecule) && !is_exempt() => {
                Status::Prohibited("IFRA, as an ester of 2-octynoic or 2-nonynoic acid".to_owned())
            }
            _ => bound_in(molecule)
                .filter_map(as_part)
                .max_by_key(Status::is_prohibited)
                .unwrap_or(own),
        }
    }

    fn by_ifra(&self, molecule: &Molecule) -> Option<Status> {
        let standards = self.standards()?;
        let verdicts = standards.of(molecule).into_iter().filter_map(|place| {
            match standards.all[place].rule {
                Rule::Free => None,
                Rule::Prohibited(_) => Some(Status::Prohibited("IFRA".to_owned())),
                Rule::Limit(limit) => Some(Status::Restricted(format!(
                    "IFRA, to {limit}% of a fine fragrance"
                ))),
                Rule::Unread => Some(Status::Restricted("IFRA".to_owned())),
            }
        });
        verdicts.max_by_key(Status::is_prohibited)
    }

    /// What the lists say of the molecule itself.
    fn listed(&self, molecule: &Molecule) -> Status {
        let Some(is_odorant) = registry::stereoisomers(molecule)
            .map(|form| form.0.is_odorant())
            .max()
        else {
            return Status::New;
        };
        let numbers = cas_covering(molecule);
        let in_eu = eu::prohibition(numbers.iter().copied())
            .map(|entry| Status::Prohibited(format!("the EU (Annex II, entry {entry})")));
        let declared = || {
            numbers
                .iter()
                .find_map(|&number| self.allergens()?.get(number).cloned().map(Status::Allergen))
        };
        in_eu
            .or_else(|| self.by_ifra(molecule))
            .or_else(declared)
            .unwrap_or(if is_odorant {
                Status::KnownOdorant
            } else {
                Status::New
            })
    }
}
