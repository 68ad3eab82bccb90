//! A family's rule: to be read, matched and named.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::english::list;
use sillage_base::suggest::{excerpt, hint};
use sillage_chem::{ChemError, Molecule};

use super::condition::{CONDITIONS, Condition, Reading, range};

static PHRASES: LazyLock<Vec<String>> =
    LazyLock::new(|| CONDITIONS.iter().map(|it| it.phrase()).collect());

/// A text is no rule.
#[derive(Debug, thiserror::Error)]
#[error("\"{}\" is no condition of a rule{hint}", excerpt(.phrase))]
pub struct RuleError {
    phrase: String,
    hint: String,
}

/// Conditions that must all hold. It is written, and read back, as "an aldehyde; at most 9 carbons".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rule(pub(super) Vec<u16>);

impl Rule {
    fn conditions(&self) -> impl Iterator<Item = Condition> + Clone {
        self.0.iter().map(|&number| CONDITIONS[usize::from(number)])
    }

    /// Whether `molecule` meets every condition.
    pub fn holds(&self, molecule: &Molecule) -> bool {
        let reading = Reading::of(molecule);
        self.conditions().all(|condition| reading.meets(condition))
    }

    /// How `molecule` fails each condition that it does not meet: "lacks a large ring".
    pub fn failures(&self, molecule: &Molecule) -> Vec<String> {
        let reading = Reading::of(molecule);
        let failed = self.conditions().filter(|&it| !reading.meets(it));
        failed.map(Condition::failure).collect()
    }

    /// The atoms of `molecule` that its conditions ask for.
    pub fn atoms_in(&self, molecule: &Molecule) -> Result<Vec<usize>, ChemError> {
        let reading = Reading::of(molecule);
        let atoms = self.conditions().map(|it| reading.atoms(it)).flatten_ok();
        atoms.process_results(|atoms| atoms.sorted().dedup().collect())
    }

    /// The condition that gives the noun, with its place: the first that cannot be an adjective.
    fn head(&self) -> Option<(usize, Condition)> {
        let nouns = self
            .conditions()
            .enumerate()
            .filter(|(_, it)| !it.noun().is_empty());
        nouns.min_by_key(|(_, it)| !it.adjective().is_empty())
    }

    /// Whether `molecule` is of the class that its [noun](Self::noun) names.
    pub(super) fn has_class_of(&self, molecule: &Molecule) -> bool {
        self.head()
            .is_none_or(|(_, head)| Reading::of(molecule).meets(head))
    }

    /// The broad class of the molecules that it holds: "aldehydes".
    pub fn noun(&self) -> &'static str {
        self.head().map_or("compounds", |head| head.1.noun())
    }

    /// What a chemist would call the molecules that it holds: "open-chain aldehydes of 9 or 10 carbons".
    /// The name leaves out no condition.
    pub fn name(&self) -> String {
        let head = self.head();
        let (mut before, mut with, mut carbons) = (Vec::new(), Vec::new(), [None; 2]);
        for (place, condition) in self.conditions().enumerate() {
            match condition {
                Condition::AtLeast(least) => carbons[0] = Some(least),
                Condition::AtMost(most) => carbons[1] = Some(most),
                Condition::Feature(_) if head.is_some_and(|head| head.0 == place) => {}
                _ if condition.adjective().is_empty() => with.push(condition.phrase()),
                _ => before.insert(0, condition.adjective()),
            }
        }
        let noun = self.noun();
        // "Compounds with two benzene rings" takes its size before its "with".
        let (noun, rest) = noun.split_once(" with ").unwrap_or((noun, ""));
        let mut size = match carbons {
            [Some(least), Some(most)] => Some(format!("{} carbons", range(least, most))),
            [Some(least), None] => Some(format!("{least}+ carbons")),
            [None, Some(most)] => Some(format!("up to {most} carbons")),
            [None, None] => None,
        };
        // In "esters of branched acids of 9 carbons" the size would be the acid's.
        with.extend(
            size.take_if(|_| noun.contains(" of "))
                .map(|size| format!("{size} in all")),
        );
        let with = (!rest.is_empty())
            .then(|| rest.to_owned())
            .into_iter()
            .chain(with);
        let with = Some(list(with, "and")).filter(|with| !with.is_empty());
        let size = size.map(|size| format!("of {size}"));
        let start = before.into_iter().chain([noun]).map(str::to_owned);
        (start
            .chain(size)
            .chain(with.map(|with| format!("with {with}"))))
        .join(" ")
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.conditions().map(Condition::phrase).format("; ").fmt(f)
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let number = |phrase: &str| {
            let phrase = phrase.split_whitespace().join(" ");
            let place = PHRASES
                .iter()
                .position(|it| it.eq_ignore_ascii_case(&phrase));
            place.map(|place| place as u16).ok_or_else(|| RuleError {
                hint: hint(&phrase, PHRASES.iter().map(String::as_str)),
                phrase,
            })
        };
        let numbers = text.split(';').map(number);
        numbers.process_results(|numbers| Self(numbers.sorted().dedup().collect()))
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}

impl TryFrom<String> for Rule {
    type Error = RuleError;

    fn try_from(text: String) -> Result<Self, RuleError> {
        text.parse()
    }
}
