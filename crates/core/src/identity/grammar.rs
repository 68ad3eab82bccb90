//! Names as suppliers and chromatographers write them.
//!
//! A name is first sought as it is. Then its parts are put in order, and what cannot change the
//! molecule is taken off its end, a piece at a time. Nothing is ever taken for a similar name.

use itertools::Itertools;
use sillage_chem::element::N;
use sillage_chem::{Geometry, Molecule};

use super::key::key;
use super::label::Grade;
use super::order::{is_prefixes, prefixes_first, series_first, uninverted};
use super::registry::{self, Identity};
use super::{Choice, cas};
use crate::table::read::names_a_mixture;

/// No name with its grade and remarks is longer.
const MAX_LENGTH: usize = 250;

/// A number from this one up may be an assay or a maker's code. A smaller one, as in "alcohol 10", may
/// count carbons.
const LEAST_GRADE: u32 = 50;

/// Words for the quality, the form or the maker of a material.
const GRADES: &str = "natural nat naturel synthetic synth syn pure purified extra fine super supra \
    coeur cœur prime special standard std tech technical fcc fg usp bp ep nf ph eur kosher halal \
    food grade perfumery crystal crystals crystalline cryst powder flakes liquid solid neat undiluted \
    rectified redistilled redist distilled refined anhydrous stabilized stabilised isolate solution \
    eu us tm bri pq hc co iff givaudan giv firmenich fir dsm symrise sym takasago kao basf bedoukian \
    synarome drt mane robertet pfw quest sigma aldrich";
/// Words in a remark which say that the material is not the molecule that it is named for.
const DENIALS: &str = "replacer replacement substitute sub alternative type like free without not \
    base accord blend oil extract salt derivative related impurity dimer trimer polymer";
/// The units of a dilution that was not understood.
const DOSES: &str = "ppm ppb percent";
/// The ways to say that a material has several stereoisomers.
const MIXED: [&str; 12] = [
    "mixture of isomers",
    "mixed isomers",
    "isomer mixture",
    "mixture of cis and trans",
    "cis and trans",
    "cis- and trans",
    "cis & trans",
    "cis + trans",
    "cis+trans",
    "cis/trans",
    "e/z",
    "z/e",
];
/// The bare prefixes that name an enantiomer or a racemate.
const ROTATIONS: [&str; 8] = ["d", "l", "dl", "rac", "racemic", "dextro", "laevo", "levo"];

fn has_word(list: &str, word: &str) -> bool {
    list.split(' ').contains(&word)
}

/// How much of an entry's stereochemistry does not hold for a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Open {
    Nothing,
    Centres,
    All,
}

/// The entries that a name may mean. There is at least one.
#[derive(Clone, Debug)]
struct Found(Vec<Identity>, Open);

impl Found {
    fn of(entries: Vec<Identity>) -> Option<Self> {
        (!entries.is_empty()).then_some(Self(entries, Open::Nothing))
    }

    fn opened(self, open: Open) -> Self {
        Self(self.0, self.1.max(open))
    }

    fn molecules(&self) -> impl Iterator<Item = Molecule> {
        self.0
            .iter()
            .filter_map(|identity| identity.molecule().ok())
    }

    /// Those of its entries that another name of the same material may mean too.
    fn shared_with(&self, other: &Self) -> Option<Self> {
        let theirs = other.molecules().collect_vec();
        let agrees = |identity: &Identity| {
            let own = identity.molecule();
            own.is_ok_and(|own| theirs.iter().any(|other| other.is_same_compound(&own)))
        };
        Some(Self::of(self.0.iter().copied().filter(agrees).collect())?.opened(self.1))
    }

    fn choices(self) -> Vec<Choice> {
        let choice = |&identity: &Identity| {
            let molecule = identity.molecule().ok()?;
            let opened = match self.1 {
                Open::Nothing => return Some(Choice::new(molecule, Some(identity))),
                Open::Centres => molecule.without_centres().ok()?,
                Open::All => molecule.without_stereo().ok()?,
            };
            Some(Choice {
                is_opened: true,
                ..Choice::new(opened, Some(identity))
            })
        };
        let choices = self.0.iter().filter_map(choice);
        choices
            .unique_by(|choice| choice.molecule.clone())
            .collect()
    }
}

fn exact(name: &str) -> Option<Found> {
    Found::of(registry::named(name))
}

/// The isomer that "(E,E)-farnesol" means, where only "farnesol" is a known name. Each of its double
/// bonds must have that one geometry.
fn by_geometry(name: &str) -> Option<Found> {
    let key = key(name);
    let (plain, marks) = key.split_once('/')?;
    let wanted = match marks.chars().all_equal_value().ok()? {
        'e' => Geometry::E,
        _ => Geometry::Z,
    };
    let fits = |molecule: &Molecule| {
        let geometries = molecule.graph().bonds.iter().map(|bond| bond.geometry);
        let given = geometries.filter(|&geometry| geometry != Geometry::Unspecified);
        given.eq(marks.chars().map(|_| wanted))
    };
    let plain = Found::of(registry::under(plain))?;
    // Cis and trans may be meant for the centres of a ring.
    if plain.molecules().all(|own| fits(&own)) && !name.contains("cis") && !name.contains("trans") {
        return Some(plain);
    }
    let molecules = plain.molecules().collect_vec();
    let isomers = molecules
        .iter()
        .flat_map(registry::stereoisomers)
        .filter(|(_, molecule)| fits(molecule));
    let (racemic, chiral): (Vec<_>, Vec<_>) = isomers
        .map(|isomer| isomer.0)
        .unique()
        .partition(|isomer| !isomer.smiles.contains('@'));
    Found::of(racemic).or_else(|| Some(Found::of(chiral)?.opened(Open::Centres)))
}

/// What follows a first prefix such as "(+)-", "(1r,5s)-" or "laevo ".
fn after_rotation(name: &str) -> Option<&str> {
    let rest = match name.strip_prefix('(') {
        Some(bracketed) => {
            let (inside, rest) = bracketed.split_once(')')?;
            let is_sign = |c: char| c.is_ascii_digit() || "rsadl+-−±/,. ".contains(c);
            (inside.chars().all(is_sign) && !inside.ends_with(|c: char| c.is_ascii_digit()))
                .then_some(rest)
        }
        None => name
            .split_once(['-', ' '])
            .filter(|(word, _)| ROTATIONS.contains(word))
            .map(|split| split.1),
    };
    Some(rest?.trim_start_matches(['-', ' ']))
}

/// A name in the order of speech, whose first prefix may be abbreviated or say more than is known.
fn prefixed(name: &str) -> Option<Found> {
    let spelled_out = || match name.split_once('-')? {
        ("d", rest) => exact(&format!("delta-{rest}")),
        ("t", rest) => exact(&format!("trans-{rest}")),
        ("c", rest) => exact(&format!("cis-{rest}")),
        ("i", rest) => exact(&format!("iso{rest}")),
        // With a nitrogen it could be a locant, and not "normal".
        ("n", rest) => exact(rest).filter(|found| {
            found
                .molecules()
                .all(|own| !own.graph().composition().contains_key(&N))
        }),
        _ => None,
    };
    (exact(name)
        .or_else(spelled_out)
        .or_else(|| by_geometry(name)))
    .or_else(|| Some(prefixed(after_rotation(name)?)?.opened(Open::Centres)))
}

fn in_any_order(name: &str) -> Option<Found> {
    let orders = [uninverted, prefixes_first, series_first];
    prefixed(name).or_else(|| orders.iter().find_map(|reorder| prefixed(&reorder(name)?)))
}

/// The name, and a last remark in brackets or after a dash or NIST's `$$`.
fn split_remark(text: &str) -> Option<(&str, &str)> {
    let bracketed = || {
        let (inside, mut depth) = (text.strip_suffix([')', ']'])?, 1);
        let start = inside.rfind(|c: char| {
            depth += i32::from(")]".contains(c)) - i32::from("([".contains(c));
            depth == 0
        })?;
        Some((&inside[..start], &inside[start + 1..]))
    };
    let parted = || {
        ["$$", " - ", " – ", " = ", "; "]
            .iter()
            .find_map(|mark| text.rsplit_once(mark))
    };
    let (name, remark) = bracketed().or_else(parted)?;
    Some((name.trim(), remark.trim())).filter(|(name, _)| !name.is_empty())
}

/// A remark may be a prefix, another name or a CAS number, which must agree; or nothing that matters.
fn with_remark(name: &str, remark: &str) -> Option<Found> {
    let words = remark.split(|c: char| !c.is_alphabetic());
    let number = cas::numbers_alone(remark).into_iter().next();
    // An (R) stands for ® as well.
    if number.is_none() && is_prefixes(remark) && remark != "r" {
        return search(&format!("({remark})-{name}"))
            .or_else(|| search(&format!("{remark}-{name}")));
    } else if let Some(found) = (remark == "r")
        .then(|| exact(&format!("(r)-{name}")))
        .flatten()
    {
        return Some(found);
    } else if words.clone().any(|word| has_word(DENIALS, word))
        && !remark.starts_with("ex ")
        && !remark.starts_with("from ")
    {
        return None;
    }
    let other = number.map_or_else(
        || in_any_order(remark),
        |number| Found::of(registry::under(&number)),
    );
    // "Maltol (ethyl)" is not maltol, and "Indole (10 mg/mL)" is not neat.
    let ends_in = |text: &str, endings: &[&str]| endings.iter().any(|end| text.ends_with(end));
    let clauses = || remark.split(',').map(str::trim);
    let is_substituted =
        clauses().any(|clause| ends_in(clause, &["yl", "hydro", "oxy"]) || clause == "iso");
    let is_derivative = clauses().any(|clause| {
        ends_in(clause, &["ate", "oxide", "ether", "ester"])
            && !clause.contains([' ', '-'])
            && !has_word(GRADES, clause)
            || clause.ends_with("acetal")
    });
    let is_dose = remark.contains(|c: char| c.is_ascii_digit())
        && (words.clone().any(|word| has_word(DOSES, word))
            || ends_in(remark, &["g/l", "g/ml", "g/kg", "g/g"]));
    if other.is_none() && is_substituted {
        return in_any_order(&format!("{remark}-{name}"));
    }
    match (search(name)?, other) {
        // Where they differ, the user is asked which is meant.
        (named, Some(other)) => named
            .shared_with(&other)
            .or(Found::of([named.0, other.0].concat())),
        (_, None) if is_derivative || is_dose => None,
        (named, None) => Some(named),
    }
}

/// The name without its origin, or without one word or number that is a grade.
fn without_grade(name: &str) -> Option<&str> {
    let is_grade = |word: &str| has_word(GRADES, word.trim_matches([',', '.']));
    let is_number = |word: &str| {
        word.parse::<u32>()
            .is_ok_and(|number| number >= LEAST_GRADE)
    };
    let origin = [" ex ", " ex. ", " ex-", " from "]
        .iter()
        .find_map(|mark| name.split_once(mark));
    let last = name
        .rsplit_once([' ', ','])
        .filter(|(_, word)| is_grade(word) || is_number(word));
    let first = || {
        name.split_once(' ')
            .filter(|(word, _)| is_grade(word))
            .map(|split| split.1)
    };
    let rest = origin.or(last).map(|split| split.0).or_else(first)?;
    Some(rest.trim_end_matches([' ', ',']))
}

/// Two names of one molecule in a row, as in "aldehyde c-10 decanal".
fn side_by_side(text: &str) -> Option<Found> {
    let mut splits = text
        .match_indices([' ', '/'])
        .map(|(place, _)| text.split_at(place));
    splits.find_map(|(first, second)| {
        exact(first)?.shared_with(&search(second[1..].trim_start_matches([' ', '/']))?)
    })
}

fn without_mixing(text: &str) -> Option<String> {
    let phrase = MIXED.iter().find(|phrase| text.contains(*phrase))?;
    let rest = text.replacen(phrase, "", 1).replace("()", "");
    Some(
        rest.trim_start_matches(['-', ' '])
            .trim_end_matches([',', '-', ' '])
            .to_owned(),
    )
}

/// Each step leaves a shorter text, or one with a remark fewer.
fn search(text: &str) -> Option<Found> {
    let whole = in_any_order(text);
    if whole.as_ref().is_some_and(|found| found.1 == Open::Nothing) {
        return whole;
    }
    let shortened = if let Some(rest) = without_mixing(text) {
        search(&rest).map(|found| found.opened(Open::All))
    } else if let Some((name, remark)) = split_remark(text) {
        with_remark(name, remark)
    } else {
        without_grade(text).map_or_else(|| side_by_side(text), search)
    };
    whole
        .into_iter()
        .chain(shortened)
        .min_by_key(|found| found.1)
}

/// The molecules that a label may mean, and what else it says. Nothing is known of it if there are none.
pub(super) fn read(label: &str) -> (Vec<Choice>, Grade) {
    if label.len() > MAX_LENGTH || !label.contains(char::is_alphabetic) {
        return Default::default();
    } else if let Some(found) = exact(label).filter(|_| !label.contains('%')) {
        return (found.choices(), Grade::default());
    }
    let (name, mut grade) = Grade::split(label);
    let origin = name.split(" ex ").next().unwrap_or_default();
    let is_mixture = names_a_mixture(origin.split('(').next().unwrap_or_default());
    let found = if is_mixture {
        exact(&name)
    } else {
        search(&name.to_lowercase())
    };
    // In "Isopropyl myristate (IPM)" the solvent is the material itself.
    let solvent = grade.solvent.as_deref().and_then(exact);
    if found
        .as_ref()
        .zip(solvent)
        .is_some_and(|(found, solvent)| found.0 == solvent.0)
    {
        grade.solvent = None;
    }
    let reworded = |choice: Choice| Choice {
        is_reworded: true,
        ..choice
    };
    (
        found
            .into_iter()
            .flat_map(Found::choices)
            .map(reworded)
            .collect(),
        grade,
    )
}

/// The molecules that a name may mean whose Greek letter has become a question mark.
pub(super) fn with_any_greek_letter(label: &str) -> Vec<Choice> {
    let letters = ["α", "β", "γ", "δ", "ε", "τ", "ω"].into_iter();
    let choices = letters.flat_map(|letter| read(&label.replace(['?', '\u{fffd}'], letter)).0);
    choices
        .unique_by(|choice| choice.molecule.clone())
        .collect()
}
