//! What the user wants a molecule to keep, and to lack.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_chem::{ChemError, Molecule, Pattern, groups, hydrolysis};

use super::SpaceError;

/// Substructures, each a SMARTS or the name of a group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Constraints {
    /// Those that must stay.
    pub keep: Vec<String>,
    /// Those that must be absent.
    pub avoid: Vec<String>,
    /// Whether a molecule may release one of those, as an acetal does its aldehyde.
    pub precursors: bool,
}

/// Constraints, ready to test molecules.
#[derive(Clone, Debug)]
pub struct SubstructureFilter {
    /// Each with the fewest matches that will do.
    keep: Vec<(Pattern, usize)>,
    avoid: Vec<Pattern>,
    allows_precursors: bool,
}

impl Constraints {
    /// For any molecule: it must have each substructure that is to be kept.
    pub fn sieve(&self) -> Result<SubstructureFilter, ChemError> {
        Ok(SubstructureFilter {
            allows_precursors: self.precursors,
            keep: self
                .keep
                .iter()
                .map(|text| groups::pattern(text))
                .map_ok(|pattern| (pattern, 1))
                .try_collect()?,
            avoid: self
                .avoid
                .iter()
                .map(|text| groups::pattern(text))
                .try_collect()?,
        })
    }

    /// For changes to `base`: they must have each as often as it has.
    pub fn lock(&self, base: &Molecule) -> Result<SubstructureFilter, SpaceError> {
        let mut sieve = self.sieve()?;
        for ((pattern, least), text) in sieve.keep.iter_mut().zip(&self.keep) {
            *least = pattern.count_in(base)?;
            if *least == 0 {
                return Err(SpaceError::NothingToKeep {
                    molecule: base.to_string(),
                    pattern: text.clone(),
                });
            }
        }
        Ok(sieve)
    }
}

impl SubstructureFilter {
    /// Whether `molecule` has all that is to be kept.
    pub fn keeps(&self, molecule: &Molecule) -> Result<bool, ChemError> {
        let kept = self
            .keep
            .iter()
            .map(|(pattern, least)| Ok(pattern.count_in(molecule)? >= *least));
        kept.process_results(|mut kept| kept.all(|kept| kept))
    }

    /// How often it has what is to be avoided; if it has none, 1 if it would release some.
    pub fn offences(&self, molecule: &Molecule) -> Result<usize, ChemError> {
        let count = |molecule: &Molecule| {
            self.avoid
                .iter()
                .map(|pattern| pattern.count_in(molecule))
                .sum::<Result<usize, _>>()
        };
        match count(molecule)? {
            0 if !self.avoid.is_empty() && !self.allows_precursors => {
                let released = hydrolysis::products(molecule)?
                    .into_iter()
                    .map(|part| count(&part.1));
                released.process_results(|mut counts| counts.any(|count| count > 0).into())
            }
            own => Ok(own),
        }
    }

    /// Whether it meets every constraint.
    pub fn passes(&self, molecule: &Molecule) -> Result<bool, ChemError> {
        Ok(self.keeps(molecule)? && self.offences(molecule)? == 0)
    }
}
