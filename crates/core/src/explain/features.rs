//! The features in whose terms a surrogate speaks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::{EitherOrBoth, Itertools};
use serde::{Deserialize, Serialize};
use sillage_chem::{
    ChemError, Environment, Fingerprint, Fragment, Molecule, MorganOptions, Pattern, groups, maccs,
};

/// The radius of the largest Morgan environment, as in the scent paper.
const ECFP_RADIUS: u32 = 3;

/// The most Morgan environments in one fit, whose time grows with the cube of their number.
const MAX_ENVIRONMENTS: usize = 600;

/// The groups that only stand for their special cases.
const VAGUE: [&str; 5] = [
    "sulfur",
    "nitrogen",
    "aromatic nitrogen",
    "aliphatic ring",
    "six-membered carbon ring",
];
/// The groups that say little of a ring with many substituents.
const VAGUE_ALWAYS: [&str; 2] = [
    "ortho-substituted benzene ring",
    "para-substituted benzene ring",
];

/// A vocabulary of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureKind {
    /// The groups that odor chemists talk about.
    #[default]
    Groups,
    /// The 166 MACCS keys.
    Maccs,
    /// The Morgan environments of the molecules that are explained, of radius 1 to 3.
    Ecfp,
}

impl FeatureKind {
    /// The identifiers of the features that `molecule` has, in order.
    pub(super) fn read(self, molecule: &Molecule) -> Result<Vec<u32>, ChemError> {
        let ids = |print: Fingerprint| print.features().iter().map(|feature| feature.id).collect();
        Ok(match self {
            Self::Groups => {
                let present = groups::present_in(molecule).into_iter();
                present
                    .positions(|present| present)
                    .map(|group| group as u32)
                    .collect()
            }
            Self::Maccs => ids(Fingerprint::maccs(molecule)),
            Self::Ecfp => {
                let options = MorganOptions {
                    radius: ECFP_RADIUS,
                    ..MorganOptions::default()
                };
                ids(Fingerprint::morgan(molecule, options)?)
            }
        })
    }
}

/// A feature, spelled out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// What to call it in a table, such as "ester".
    pub name: String,
    /// What to call it in a sentence, such as "an ester".
    pub phrase: String,
    /// Its definition; empty for the few MACCS keys that have no pattern.
    pub smarts: String,
}

impl Feature {
    pub(super) fn of_group(group: &groups::Group) -> Self {
        Self {
            name: group.name.to_owned(),
            phrase: group.phrase(),
            smarts: group.pattern.smarts().to_owned(),
        }
    }

    /// Whether the two are the same, or one is a special case of the other.
    pub fn is_kin_of(&self, other: &Self) -> bool {
        let within = |narrow: &Self, broad: &Self| {
            groups::lineage(&narrow.name).any(|name| name == broad.name)
        };
        self == other || within(self, other) || within(other, self)
    }
    /// The atoms of `molecule` that are part of it.
    pub fn atoms_in(&self, molecule: &Molecule) -> Result<Vec<usize>, ChemError> {
        if self.smarts.is_empty() {
            return Ok(Vec::new());
        }
        let matches = Pattern::new(&self.smarts)?.matches_in(molecule)?;
        Ok(matches.into_iter().flatten().sorted().dedup().collect())
    }
}

/// Features, numbered from 0.
pub(super) enum Vocabulary {
    Groups,
    Maccs,
    /// The smallest first, each with a molecule that has it, and the number of each identifier.
    Ecfp(Vec<(Molecule, Environment)>, BTreeMap<u32, u32>),
}

impl Vocabulary {
    /// The features of `kind` for explaining `bases`.
    pub fn new(kind: FeatureKind, bases: &[Molecule]) -> Result<Self, ChemError> {
        Ok(match kind {
            FeatureKind::Groups => Self::Groups,
            FeatureKind::Maccs => Self::Maccs,
            FeatureKind::Ecfp => {
                let mut found = Vec::new();
                for base in bases {
                    let environments = base.environments(ECFP_RADIUS)?.into_iter();
                    found.extend(
                        environments
                            .filter(|place| place.radius > 0)
                            .map(|place| (base.clone(), place)),
                    );
                }
                let counts = found.iter().counts_by(|(_, place)| place.id);
                let found = (found.into_iter().unique_by(|(_, place)| place.id))
                    .k_smallest_by_key(MAX_ENVIRONMENTS, |(_, place)| {
                        (Reverse(counts[&place.id]), place.radius, place.id)
                    })
                    .sorted_by_key(|(_, place)| (place.radius, place.id))
                    .collect_vec();
                let numbers = found.iter().map(|(_, place)| place.id).zip(0..).collect();
                Self::Ecfp(found, numbers)
            }
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Groups => groups::all().len(),
            Self::Maccs => maccs::KEY_COUNT as usize,
            Self::Ecfp(environments, _) => environments.len(),
        }
    }

    /// The number of the feature that has this identifier, if it is one of ours.
    pub fn number(&self, id: u32) -> Option<u32> {
        match self {
            Self::Groups => Some(id),
            Self::Maccs => Some(id - 1),
            Self::Ecfp(_, numbers) => numbers.get(&id).copied(),
        }
    }

    /// Values by identifier, as values by number.
    pub fn numbered(&self, values: &[(u32, f32)]) -> Vec<(u32, f32)> {
        let numbered = values
            .iter()
            .filter_map(|&(id, value)| Some((self.number(id)?, value)));
        numbered.collect()
    }

    /// Whether one of two features is a special case of the other.
    pub fn nested(&self, a: u32, b: u32) -> bool {
        let (broad, narrow) = (a.min(b) as usize, a.max(b) as usize);
        matches!(self, Self::Groups) && groups::broader_than(narrow).contains(&broad)
    }

    /// Whether a chemist would not credit `feature` in a molecule that has the features `own`: it is a bare
    /// element or a pattern of substitution, and the molecule has something more telling of its kind.
    pub fn is_vague(&self, feature: u32, own: &[u32]) -> bool {
        let Self::Groups = self else { return false };
        let name = groups::all()[feature as usize].name;
        let has_narrower = own
            .iter()
            .any(|&other| other > feature && self.nested(feature, other));
        VAGUE_ALWAYS.contains(&name) || VAGUE.contains(&name) && has_narrower
    }

    pub fn describe(&self, feature: u32) -> Result<Feature, ChemError> {
        Ok(match self {
            Self::Groups => Feature::of_group(&groups::all()[feature as usize]),
            Self::Maccs => {
                let key = maccs::key(feature + 1).expect("a feature should be a key");
                Feature {
                    name: key.name.to_owned(),
                    phrase: key.name.to_owned(),
                    smarts: key.smarts.to_owned(),
                }
            }
            Self::Ecfp(environments, _) => {
                let (molecule, environment) = &environments[feature as usize];
                let Fragment { name, smarts, .. } = Fragment::of(molecule, *environment)?;
                Feature {
                    phrase: format!("the {name}"),
                    name,
                    smarts,
                }
            }
        })
    }
}

/// +1 for each feature that only `neighbor` has, and -1 for each that only `base` has.
pub(super) fn difference(base: &[u32], neighbor: &[u32]) -> Vec<(u32, f32)> {
    let features = base.iter().merge_join_by(neighbor, Ord::cmp);
    let changes = features.filter_map(|feature| match feature {
        EitherOrBoth::Left(&lost) => Some((lost, -1.0)),
        EitherOrBoth::Right(&gained) => Some((gained, 1.0)),
        EitherOrBoth::Both(..) => None,
    });
    changes.collect()
}
