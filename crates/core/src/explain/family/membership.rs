//! Where one molecule stands among the families of a scent.

use itertools::Itertools;
use sillage_base::Job;
use sillage_chem::Molecule;

use super::{Exemplar, Families, Family};
use crate::data::odorants;
use crate::explain::{ExplainError, Question};
use crate::model::Model;

/// The most relatives that are shown.
const MAX_RELATIVES: usize = 3;
/// The least similarity of a relative. A broad family holds molecules that have little else in common.
const KIN: f64 = 0.2;
/// A molecule that breaks one condition is near a family only if it is this similar to one of its examples.
const NEAR: f64 = 0.3;

/// A molecule's family, and its relatives there.
#[derive(Clone, Debug)]
pub enum Membership {
    /// A family holds it.
    Member {
        /// The family.
        family: Family,
        /// Known members that have the scent, the closest first.
        relatives: Vec<Exemplar>,
    },
    /// No family holds it, but it is of the class of one, and breaks only one of its other conditions.
    NearMiss {
        /// That family.
        family: Family,
        /// How it breaks the rule: "has too many carbons".
        failure: String,
    },
    /// It is far from every family. This is the largest.
    Outsider(Family),
}

impl Membership {
    /// Places the molecule of `question`; nothing if there are no families.
    pub fn of(
        model: &dyn Model,
        question: &Question,
        families: &Families,
        job: &Job,
    ) -> Result<Option<Self>, ExplainError> {
        let molecule = question.molecule();
        let examples = |family: &Family| -> Result<Vec<Molecule>, _> {
            family.examples.iter().map(|it| it.molecule()).collect()
        };
        if let Some(family) = families.holding(molecule) {
            let is_kin = |it: &Molecule| {
                it.outline() != molecule.outline() && molecule.similarity(it) >= KIN
            };
            let odorants = odorants::all().iter().zip(odorants::molecules());
            let odorants = odorants
                .filter(|(_, it)| is_kin(it) && family.rule.holds(it))
                .map(|(odorant, it)| (odorant.name, it.clone()));
            let names = family.examples.iter().map(|it| it.name.as_str());
            let (names, known): (Vec<&str>, Vec<Molecule>) = (names
                .zip(examples(family)?)
                .filter(|(_, it)| is_kin(it))
                .chain(odorants))
            .unique_by(|(_, it)| it.outline())
            .unzip();
            let scores = model.score(&known, &job.quiet())?;
            let scores = scores.column(question.index);
            // A relative should be like the molecule, and smell clearly of the note.
            let highest = scores.fold(f64::EPSILON, |most, &score| most.max(score));
            let merit = |row: usize| molecule.similarity(&known[row]) + scores[row] / highest / 2.0;
            let relatives = (0..known.len())
                .filter(|&row| question.output().accepts(scores[row]))
                .sorted_by(|&a, &b| merit(b).total_cmp(&merit(a)))
                .map(|row| Exemplar {
                    name: names[row].to_owned(),
                    smiles: known[row].smiles().to_owned(),
                });
            return Ok(Some(Self::Member {
                family: family.clone(),
                relatives: relatives.take(MAX_RELATIVES).collect(),
            }));
        }
        for family in &families.list {
            if let Ok(failure) = family.rule.failures(molecule).into_iter().exactly_one()
                && family.rule.has_class_of(molecule)
                && examples(family)?
                    .iter()
                    .any(|it| it.similarity(molecule) >= NEAR)
            {
                let family = family.clone();
                return Ok(Some(Self::NearMiss { family, failure }));
            }
        }
        Ok(families.list.first().cloned().map(Self::Outsider))
    }

    /// The family that holds the molecule, if one does.
    pub fn family(&self) -> Option<&Family> {
        match self {
            Self::Member { family, .. } => Some(family),
            _ => None,
        }
    }

    /// Its relatives in that family.
    pub fn relatives(&self) -> &[Exemplar] {
        match self {
            Self::Member { relatives, .. } => relatives,
            _ => &[],
        }
    }
}
