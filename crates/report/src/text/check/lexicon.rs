//! A sentence as a run of the things that the fact check cares about.

use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use sillage_chem::{bundled_rows, groups};
use sillage_core::data::odorants;
use sillage_core::model::{Model, bundled};

use super::words::{span, words};
use crate::text::{About, Brief};

/// What a phrase of ordinary English does in a sentence. `words.tsv` has the phrases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    /// "raises".
    Up,
    /// "weakens".
    Down,
    /// "does the reverse".
    Opposite,
    /// "so does".
    Same,
    /// "never".
    Not,
    /// "makes no difference".
    Nothing,
    /// "removing".
    Removal,
    /// "without it".
    Undone,
    /// "lacks".
    Lack,
    /// "adding".
    Gain,
    /// "its".
    Own,
    /// "that it already has".
    Held,
    /// "more than".
    Beyond,
    /// "less than".
    Short,
    /// "would".
    If,
    /// "because".
    Because,
    /// "since": a reason follows.
    Cause,
    /// "with": what follows narrows the name before it.
    Narrowing,
    /// "nearly all".
    Many,
    /// "every".
    All,
    /// "retains".
    Kept,
    /// "a handful".
    Few,
    /// "%".
    Percent,
    /// "strongest".
    First,
    /// "whereas", or a semicolon: the end of a clause.
    Contrast,
    /// "and".
    And,
    /// "or".
    Or,
    /// A comma.
    Comma,
    /// The scent that is explained.
    Label,
    /// A word that texts about findings are made of, and that says nothing of one.
    Plain,
    /// A word that is in no list.
    Unknown,
    /// What no finding says: "receptor".
    Foreign,
}

/// What a phrase stands for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Meaning {
    /// One of these features or neighbors.
    Named(Vec<String>),
    Number(f64),
    Word(Role),
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub text: String,
    pub meaning: Meaning,
}

impl Term {
    pub fn is(&self, role: Role) -> bool {
        self.meaning == Meaning::Word(role)
    }

    pub fn is_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.is(role))
    }

    pub fn is_filler(&self) -> bool {
        self.is_any(&[
            Role::Plain,
            Role::Unknown,
            Role::Narrowing,
            Role::Many,
            Role::All,
            Role::Few,
            Role::Percent,
        ])
    }

    pub fn is_cue(&self) -> bool {
        self.is_any(&[Role::Up, Role::Down])
    }

    pub fn number(&self) -> Option<f64> {
        if let Meaning::Number(number) = self.meaning {
            Some(number)
        } else {
            None
        }
    }

    pub fn is_name(&self) -> bool {
        matches!(self.meaning, Meaning::Named(_))
    }
}

type Entry = (Vec<String>, Meaning);

fn items(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.split(", ").filter(|item| !item.is_empty())
}

fn group_rows() -> impl Iterator<Item = [&'static str; 3]> {
    bundled_rows(include_str!("groups.tsv"))
}

/// Of two phrases of one length, the earlier entry counts.
static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let own = groups::all().iter().map(|group| (group.name, group.name));
    let others = group_rows()
        .flat_map(|[name, others, _]| items(others).chain([name]).map(move |other| (other, name)));
    let names = own
        .chain(others)
        .unique()
        .map(|(phrase, name)| (words(phrase), name.to_owned()));
    let names = names.into_group_map().into_iter().sorted();
    let names = names.map(|(phrase, names)| (phrase, Meaning::Named(names)));

    let roles = bundled_rows(include_str!("words.tsv")).flat_map(|[role, phrases]| {
        let role = Role::deserialize(StrDeserializer::<Error>::new(role));
        let role = role.expect("a bundled role should be known");
        items(phrases).map(move |phrase| (phrase, role))
    });
    let marks = [
        (";", Role::Contrast),
        (",", Role::Comma),
        ("and", Role::And),
        ("or", Role::Or),
        ("nor", Role::Or),
        ("%", Role::Percent),
    ];
    let model = bundled::open(bundled::SCENT).expect("the scent model should be bundled");
    let scents = model.outputs().iter().map(|output| output.label.as_str());
    // These are scents, but far more often mean something else.
    let foreign = (scents
        .filter(|&label| !["alkane", "aromatic", "chemical", "natural"].contains(&label)))
    .chain(
        odorants::all()
            .iter()
            .flat_map(|odorant| odorant.names().map(|name| -> &str { name })),
    )
    .map(|name| (name, Role::Foreign));
    let roles = roles
        .chain(marks)
        .map(|(phrase, role)| (words(phrase), Meaning::Word(role)));
    let foreign = foreign.cartesian_product(["", "y"]);
    let foreign = foreign
        .map(|((phrase, role), ending)| (words(&format!("{phrase}{ending}")), Meaning::Word(role)));
    names.chain(roles).chain(foreign).collect()
});

/// Whether a definition of the group `whole` may mention the group `part`.
pub(super) fn is_part_of(part: &str, whole: &str) -> bool {
    groups::lineage(whole).any(|broad| {
        let parts = group_rows()
            .filter(|row| row[0] == broad)
            .flat_map(|row| items(row[2]));
        broad == part
            || parts
                .flat_map(|it| groups::lineage(it).chain([it]))
                .contains(part)
    })
}

/// The phrases that are known while one brief is checked.
pub(super) struct Lexicon {
    /// Molecules' names, which are not English and may be SMILES, each with the word in its place.
    masks: Vec<(String, String)>,
    own: Vec<Entry>,
}

impl Lexicon {
    pub fn of(brief: &Brief) -> Self {
        let mut lexicon = Self {
            masks: Vec::new(),
            own: Vec::new(),
        };
        for claim in &brief.findings {
            let meaning = Meaning::Named(vec![claim.name.clone()]);
            match claim.about {
                About::Neighbor { .. } => lexicon.molecule(&claim.name, meaning),
                About::Contribution { ref detail, .. } => {
                    lexicon.own.push((words(&claim.name), meaning));
                    let details = detail
                        .iter()
                        .flat_map(|detail| [format!("above all {detail}"), detail.clone()]);
                    lexicon
                        .own
                        .extend(details.map(|detail| (words(&detail), Meaning::Word(Role::Plain))));
                }
                _ => lexicon.own.push((words(&claim.name), meaning)),
            }
        }
        if let Some(name) = &brief.molecule {
            let start = lexicon.own.len();
            lexicon.molecule(name, Meaning::Word(Role::Plain));
            // "Vanillin's".
            let possessive = |(phrase, _): &Entry| {
                (
                    [phrase.as_slice(), &["s".to_owned()]].concat(),
                    Meaning::Word(Role::Own),
                )
            };
            let possessives = lexicon.own[start..].iter().map(possessive).collect_vec();
            lexicon.own.extend(possessives);
        }
        // "Musky" for musk, and "smoke" for smoky.
        let label = brief.scent.as_str();
        let stem = ["ellic", "eous", "ous", "ic", "y", "e", "al"]
            .into_iter()
            .find_map(|ending| label.strip_suffix(ending));
        let forms = [
            "", "e", "y", "ey", "ier", "er", "iness", "yness", "ness", "ish",
        ]
        .map(|ending| format!("{}{ending}", stem.unwrap_or(label)));
        let forms = forms.iter().map(|form| words(form)).filter(|form| {
            !ENTRIES
                .iter()
                .any(|(phrase, meaning)| phrase == form && *meaning != Meaning::Word(Role::Foreign))
        });
        let forms = forms.chain([words(label)]).collect_vec();
        lexicon.own.extend(
            forms
                .into_iter()
                .map(|form| (form, Meaning::Word(Role::Label))),
        );
        lexicon
            .masks
            .sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        lexicon
    }

    fn molecule(&mut self, name: &str, meaning: Meaning) {
        let is_it = |odorant: &&odorants::Odorant| odorant.name.eq_ignore_ascii_case(name);
        let known = odorants::all().iter().find(is_it);
        let names = known.iter().flat_map(|odorant| odorant.names());
        self.own
            .extend(names.map(|name| (words(name), meaning.clone())));
        if known.is_none() {
            let mask = format!("molecule{}", self.masks.len());
            self.own.push((vec![mask.clone()], meaning));
            self.masks.push((name.to_owned(), mask));
        }
    }

    /// The terms of `text`, each the longest phrase that fits.
    pub fn read(&self, text: &str) -> Vec<Term> {
        let words = words(&self.masked(text));
        let (mut rest, mut terms) = (words.as_slice(), Vec::new());
        while let Some(word) = rest.first() {
            let entries = self.own.iter().chain(ENTRIES.iter());
            let fitting = entries
                .filter_map(|(phrase, meaning)| Some((span(phrase, rest)?, phrase, meaning)));
            // A whole word beats a stem: "adding" is not "add*".
            let best = fitting
                .rev()
                .max_by_key(|&(length, phrase, _)| (length, !phrase.concat().contains('*')));
            let (length, meaning) = best.map_or_else(
                || (1, unlisted(word)),
                |(length, _, meaning)| (length, meaning.clone()),
            );
            terms.push(Term {
                text: rest[..length].join(" "),
                meaning,
            });
            rest = &rest[length..];
        }
        terms
    }

    /// A SMILES counts only as a whole: one inside a longer one is another molecule.
    fn masked(&self, text: &str) -> String {
        let joined = |name: &str| name.replace(' ', "_");
        let mask = |piece: &str| {
            let found = self.masks.iter().find_map(|(name, mask)| {
                let (before, after) = piece.split_once(&joined(name))?;
                let after_all = after
                    .strip_prefix("'s")
                    .or(after.strip_prefix("’s"))
                    .unwrap_or(after);
                let alone = !before
                    .chars()
                    .chain(after_all.chars())
                    .any(char::is_alphanumeric);
                alone.then(|| format!("{before}{mask}{after}"))
            });
            found.unwrap_or_else(|| piece.to_owned())
        };
        // A name of several words is first made one.
        let spaced = self
            .masks
            .iter()
            .filter(|(name, _)| name.contains(' '))
            .sorted_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        let text = spaced.fold(text.to_owned(), |text, (name, _)| {
            text.replace(name, &joined(name))
        });
        text.split_whitespace().map(mask).join(" ")
    }
}

/// A word that is in no list: a number, something that looks like chemistry, or any other.
fn unlisted(word: &str) -> Meaning {
    if word.starts_with(|c: char| c.is_ascii_digit())
        && let Ok(number) = word.parse()
    {
        return Meaning::Number(number);
    }
    let stem = word.trim_end_matches('s');
    let endings = [
        "yl", "oxy", "azole", "azine", "idine", "anol", "enol", "anone", "enone", "oate",
        "aldehyde", "lactone",
    ];
    let common = ["methyl", "ethyl", "alkyl", "aryl", "acyl", "proxy"].contains(&stem);
    let formula = word.contains(|c: char| c.is_ascii_digit())
        || word.contains("cc") && !word.contains(['a', 'e', 'i', 'u']);
    let chemical = formula || endings.iter().any(|ending| stem.ends_with(ending)) && !common;
    Meaning::Word(if chemical {
        Role::Foreign
    } else {
        Role::Unknown
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_names_belong_to_groups_that_exist() {
        for [name, _, parts] in group_rows() {
            for name in items(parts).chain([name]) {
                assert!(
                    groups::named(name).is_some() || name == "carbonyl",
                    "{name}"
                );
            }
        }
    }
}
