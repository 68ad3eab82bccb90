//! The molecules by which a family is shown: well-known members, and a near miss.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_chem::{ChemError, Molecule};
use sillage_learn::rules::holds;

use super::{Evidence, Family};
use crate::data::odorants;
use crate::explain::population::Member;
use crate::identity::name_of;

/// The most examples of one family.
const MAX_EXAMPLES: usize = 3;

// A molecule's merit is counted in descriptions that give it the scent.

/// This many letters in its name cost one.
const LETTERS: f64 = 10.0;
/// What being a well-known odorant is worth.
const FAME: f64 = 3.0;
/// What having no name costs.
const NAMELESS: f64 = 10.0;
/// What the model's highest score in the family is worth.
const TYPICAL: f64 = 6.0;
/// What being in another family too costs.
const SHARED: f64 = 1.5;
/// What a similarity of 1 to an example is worth to a near miss.
const LIKENESS: f64 = 40.0;

/// A molecule that a text names and a picture shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exemplar {
    /// Its name, or else its SMILES.
    pub name: String,
    /// Its structure.
    pub smiles: String,
}

impl Exemplar {
    fn of(member: &Member) -> Self {
        let smiles = member.molecule.smiles();
        Self {
            name: name(member).unwrap_or(smiles).to_owned(),
            smiles: smiles.to_owned(),
        }
    }

    /// Its molecule.
    pub fn molecule(&self) -> Result<Molecule, ChemError> {
        Molecule::from_smiles(&self.smiles)
    }
}

/// Its name in the registry, or else in the data. A CAS number is no name.
fn name(member: &Member) -> Option<&str> {
    let mut names = name_of(&member.molecule)
        .into_iter()
        .chain([member.name.as_str()]);
    names.find(|name| name.contains(char::is_alphabetic) && *name != member.molecule.smiles())
}

/// How likely a chemist is to know a member, in descriptions.
fn renown(member: &Member, descriptions: u16) -> f64 {
    let outline = member.molecule.outline();
    let is_famous = odorants::molecules()
        .iter()
        .any(|it| it.outline() == outline);
    f64::from(descriptions) + FAME * f64::from(is_famous)
        - name(member).map_or(NAMELESS, |name| name.chars().count() as f64 / LETTERS)
}

/// Gives each family its examples and its near miss. The records and the model agree on each, where they can.
pub(super) fn choose(families: &mut [Family], evidence: &Evidence, index: usize) {
    let (census, members) = (evidence.census, &evidence.census.members);
    let rules = families.iter().map(|it| it.rule.0.clone()).collect_vec();
    let holders = |row: usize| {
        rules
            .iter()
            .filter(move |it| holds(it, &evidence.cases[row]))
    };
    let mut shown: Vec<u32> = Vec::new();
    for (family, rule) in families.iter_mut().zip(&rules) {
        let held = (0..members.len())
            .filter(|&row| census.has(row, index) == Some(true) && holders(row).contains(rule))
            .collect_vec();
        let excess = |row: usize| census.scores[[row, index]] - census.outputs[index].threshold;
        let highest = held
            .iter()
            .copied()
            .map(excess)
            .fold(f64::EPSILON, f64::max);
        let merit = |row: usize| {
            let votes = census.votes(row, index);
            let is_fresh = !shown.contains(&members[row].molecule.outline());
            let merit = renown(&members[row], votes.in_favor)
                + TYPICAL * (excess(row) / highest).max(0.0)
                - f64::from(votes.cast - votes.in_favor) / 2.0
                - SHARED * f64::from(holders(row).count() > 1);
            ((census.is_predicted(row, index), is_fresh), merit)
        };
        let has_names = held.iter().any(|&row| name(&members[row]).is_some());
        let examples = (held.iter())
            .filter(|&&row| !has_names || name(&members[row]).is_some())
            .map(|&row| (&members[row], merit(row)))
            .sorted_by(|(_, a), (_, b)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)))
            .map(|(member, _)| member)
            .unique_by(|member| member.molecule.outline())
            .take(MAX_EXAMPLES)
            .collect_vec();
        shown.extend(examples.iter().map(|it| it.molecule.outline()));

        let broken = |row: usize| {
            rule.iter()
                .filter(move |&&it| !holds(&[it], &evidence.cases[row]))
        };
        let misses = (0..members.len()).filter(|&row| {
            census.has(row, index) == Some(false)
                && !census.is_predicted(row, index)
                && broken(row).count() == 1
                && holders(row).next().is_none()
        });
        let likeness = |row: usize| {
            let each = examples
                .iter()
                .take(2)
                .map(|it| it.molecule.similarity(&members[row].molecule));
            LIKENESS * each.fold(0.0, f64::max)
        };
        let closest = misses.map(|row| (row, likeness(row)));
        let closest = closest.k_largest_by(30, |a, b| a.1.total_cmp(&b.1));
        let near_miss = closest
            .map(|(row, likeness)| {
                (
                    row,
                    likeness + renown(&members[row], census.votes(row, index).cast),
                )
            })
            .max_by(|a, b| a.1.total_cmp(&b.1));
        family.near_miss = near_miss.map(|(row, _)| Exemplar::of(&members[row]));
        family.examples = examples.into_iter().map(Exemplar::of).collect();
    }
}
