//! The features in whose terms a surrogate speaks.

use std::collections::BTreeMap;

use itertools::{EitherOrBoth, Itertools};
use serde::{Deserialize, Serialize};

use crate::chem::{
    ChemError, Environment, Fingerprint, Fragment, Molecule, MorganOptions, Pattern, groups, maccs,
};

/// The radius of the largest Morgan environment, as in the scent paper.
const ECFP_RADIUS: u32 = 3;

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
                found.sort_by_key(|(_, place)| (place.radius, place.id));
                found.dedup_by_key(|(_, place)| place.id);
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

    /// The features that `molecule` has, in order.
    pub fn present_in(&self, molecule: &Molecule) -> Result<Vec<u32>, ChemError> {
        Ok(match self {
            Self::Groups => {
                let present = groups::present_in(molecule)?.into_iter();
                (0..)
                    .zip(present)
                    .filter_map(|(group, present)| present.then_some(group))
                    .collect()
            }
            Self::Maccs => Fingerprint::maccs(molecule)?
                .features()
                .iter()
                .map(|key| key.id - 1)
                .collect(),
            Self::Ecfp(_, numbers) => {
                let options = MorganOptions {
                    radius: ECFP_RADIUS,
                    ..MorganOptions::default()
                };
                let fingerprint = Fingerprint::morgan(molecule, options)?;
                let known = fingerprint
                    .features()
                    .iter()
                    .filter_map(|feature| numbers.get(&feature.id));
                known.copied().sorted().collect()
            }
        })
    }

    /// Whether one of two features is a special case of the other.
    pub fn nested(&self, a: u32, b: u32) -> bool {
        let (broad, narrow) = (a.min(b) as usize, a.max(b) as usize);
        matches!(self, Self::Groups) && groups::broader_than(narrow).contains(&broad)
    }

    pub fn describe(&self, feature: u32) -> Result<Feature, ChemError> {
        Ok(match self {
            Self::Groups => {
                let group = &groups::all()[feature as usize];
                Feature {
                    name: group.name.to_owned(),
                    phrase: group.phrase(),
                    smarts: group.pattern.smarts().to_owned(),
                }
            }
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
