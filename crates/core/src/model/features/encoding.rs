//! The ways to describe a molecule in numbers.

use super::graph;
use serde::{Deserialize, Serialize};
use sillage_chem::{ChemError, Fingerprint, Molecule, MorganOptions, descriptors, maccs};

/// The length of a folded fingerprint.
const BITS: usize = 2048;
/// It grows exponentially with size, to 1e50 and beyond, so its logarithm is taken.
const IPC: &str = "Ipc";

/// A way to describe a molecule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// Atoms and bonds. A learner that cannot read a graph gets the count of each kind.
    Graph,
    /// RDKit's 217 descriptors.
    Descriptors,
    /// Morgan counts of radius 2.
    Morgan,
    /// The MACCS keys.
    Maccs,
    /// RDKit's path fingerprint.
    Rdkit,
    /// Topological torsions.
    Torsions,
    /// Atom pairs.
    AtomPairs,
}

/// What one feature is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its short name, such as "TPSA".
    pub name: String,
    /// The same in plain English.
    pub meaning: String,
    /// What it is about, such as "polarity".
    pub theme: String,
}

impl Encoding {
    /// What to call it in a sentence.
    pub fn name(self) -> String {
        serde_json::json!(self)
            .as_str()
            .unwrap_or_default()
            .replace('_', " ")
    }

    /// Whether its features are the bits or counts of a fingerprint.
    pub(super) fn is_fingerprint(self) -> bool {
        !matches!(self, Self::Descriptors | Self::Graph)
    }

    pub(super) fn len(self) -> usize {
        match self {
            Self::Graph => graph::ATOM_FEATURES + graph::BOND_FEATURES,
            Self::Descriptors => descriptors::all().len(),
            Self::Maccs => maccs::KEY_COUNT as usize,
            Self::Morgan | Self::Rdkit | Self::Torsions | Self::AtomPairs => BITS,
        }
    }

    pub(super) fn column(self, index: usize) -> Column {
        let numbered = |kind: &str, theme: &str| {
            (
                format!("{kind} {index}"),
                format!("bit {index} of the {theme}"),
                theme.to_owned(),
            )
        };
        let (name, meaning, theme) = match self {
            Self::Graph => (
                graph::NAMES[index].to_owned(),
                format!("number of {}", graph::NAMES[index]),
                "atoms and bonds".to_owned(),
            ),
            Self::Descriptors => {
                let descriptor = &descriptors::all()[index];
                (
                    descriptor.name.to_owned(),
                    descriptor.meaning.to_owned(),
                    descriptor.theme.to_owned(),
                )
            }
            Self::Maccs => {
                let meaning = maccs::key(index as u32 + 1).map_or("", |key| key.name);
                (
                    format!("maccs {}", index + 1),
                    meaning.to_owned(),
                    "MACCS keys".to_owned(),
                )
            }
            Self::Morgan => numbered("morgan", "Morgan fingerprint"),
            Self::Rdkit => numbered("rdkit", "RDKit fingerprint"),
            Self::Torsions => numbered("torsion", "torsion fingerprint"),
            Self::AtomPairs => numbered("pair", "atom-pair fingerprint"),
        };
        Column {
            name,
            meaning,
            theme,
        }
    }

    pub(super) fn values(self, molecule: &Molecule) -> Result<Vec<f64>, ChemError> {
        let (print, first) = match self {
            Self::Graph => return Ok(graph::counts(molecule)),
            Self::Descriptors => {
                let values = descriptors::all().iter().zip(descriptors::of(molecule)?);
                return Ok(values
                    .map(|(descriptor, value)| {
                        if descriptor.name == IPC {
                            value.ln_1p()
                        } else {
                            value
                        }
                    })
                    .collect());
            }
            Self::Morgan => {
                let options = MorganOptions {
                    bits: Some(BITS as u32),
                    counts: Some(true),
                    ..MorganOptions::default()
                };
                (Fingerprint::morgan(molecule, options)?, 0)
            }
            Self::Maccs => (Fingerprint::maccs(molecule), 1),
            Self::Rdkit => (Fingerprint::rdkit(molecule)?, 0),
            Self::Torsions => (Fingerprint::torsions(molecule)?, 0),
            Self::AtomPairs => (Fingerprint::atom_pairs(molecule)?, 0),
        };
        let mut values = vec![0.0; self.len()];
        print
            .features()
            .iter()
            .for_each(|feature| values[(feature.id - first) as usize] = feature.count.into());
        Ok(values)
    }
}
