//! Typical compositions of common naturals.

use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;
use sillage_chem::{Molecule, bundled_rows};

use crate::identity::resolve;
use crate::table::{Cell, Table};

/// Words that tell neither one natural from another, nor one composition: grades and origins.
const IDLE: &str = "of essential pure natural nat organic extra super type grade cold pressed cp expressed steam i ii iii complete \
    italy italian calabria calabrian sicily sicilian france french bulgaria bulgarian turkey turkish morocco moroccan egypt egyptian \
    india indian indonesia indonesian haiti haitian madagascar comoros brazil brazilian spain spanish tunisia tunisian china chinese \
    usa florida california ceylon mysore paraguay bourbon provence";
/// Words for a citrus oil that has lost its furocoumarins.
const CLEARED: &str =
    "fcf bf bergaptene bergapten furocoumarin furocoumarins free rectified distilled";

/// Those of them of which a name must have one.
const CLEARING: &str = "fcf bf free rectified distilled";
/// Origins that make another oil of a name: basil from the Comoros is mostly estragole.
const OTHER_OILS: [(&str, &str); 4] = [
    ("basil", "comoros madagascar india indian"),
    ("cedarwood", "china chinese morocco moroccan india indian"),
    ("cinnamon", "china chinese"),
    ("lavender", "spain spanish"),
];
/// Words that tell apart materials which have one CAS number.
const TELLING: &str = "exotic estragole chavicol leaf bark bud absolute resinoid extract concrete co2 terpeneless terpenes fold folded";

/// An essential oil or an absolute.
#[derive(Debug)]
pub struct Natural {
    /// Its usual name.
    pub name: &'static str,
    /// The words of each of its names, in alphabetical order.
    spellings: Vec<Vec<String>>,
    cas: &'static str,
    /// Its name in the digest of IFRA's annex on naturals, or nothing.
    pub digest: &'static str,
    /// Whether the expressed oil is phototoxic.
    has_furocoumarins: bool,
    composition: &'static str,
    molecules: OnceLock<Vec<(Molecule, f64)>>,
}

/// The telling words of a name.
fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    let is_telling = |word: &&str| {
        OTHER_OILS
            .iter()
            .any(|(oil, origins)| name.contains(oil) && origins.split(' ').contains(word))
    };
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && (!IDLE.split(' ').contains(word) || is_telling(word)));
    let spelled = words.map(|word| match word {
        "eo" => "oil",
        "abs" => "absolute",
        _ => word,
    });
    spelled.map(str::to_owned).sorted().dedup().collect()
}

static ALL: LazyLock<Vec<Natural>> = LazyLock::new(|| {
    let natural =
        |[name, synonyms, cas, digest, furocoumarins, composition]: [&'static str; 6]| Natural {
            name,
            spellings: synonyms
                .split_terminator(';')
                .chain([name])
                .map(words)
                .collect(),
            cas,
            digest,
            has_furocoumarins: !furocoumarins.is_empty(),
            composition,
            molecules: OnceLock::new(),
        };
    bundled_rows(include_str!("naturals.tsv"))
        .map(natural)
        .collect()
});

impl Natural {
    /// Every one.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The one that a name or a CAS number means, and whether it then has furocoumarins.
    pub(super) fn find(text: &str) -> Option<(&'static Self, bool)> {
        let spelled = |words: &[String]| {
            ALL.iter()
                .find(|it| it.spellings.iter().any(|own| own == words))
        };
        let numbered = || {
            ALL.iter()
                .filter(|it| it.cas().any(|number| number == text.trim()))
                .exactly_one()
                .ok()
        };
        let mut words = words(text);
        if let Some(natural) = spelled(&words).or_else(numbered) {
            return Some((natural, natural.has_furocoumarins));
        }
        words
            .iter()
            .find(|word| CLEARING.split(' ').contains(&word.as_str()))?;
        words.retain(|word| !CLEARED.split(' ').contains(&word.as_str()));
        spelled(&words).map(|natural| (natural, false))
    }

    /// Whether a name that stands beside one of its CAS numbers says nothing against it.
    pub(super) fn may_be_called(&self, name: &str) -> bool {
        let is_telling = |word: &&String| {
            TELLING
                .split(' ')
                .chain(OTHER_OILS.iter().flat_map(|oil| oil.1.split(' ')))
                .contains(&word.as_str())
        };
        words(name)
            .iter()
            .filter(is_telling)
            .all(|word| self.spellings.iter().flatten().contains(word))
    }

    /// Its CAS numbers.
    pub fn cas(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.cas.split(';')
    }

    /// Its constituents, each with its share by weight.
    pub fn molecules(&self) -> &[(Molecule, f64)] {
        let read = |entry: &str| {
            let (name, percent) = entry.rsplit_once(' ')?;
            Some((resolve(name).ok()?, percent.parse::<f64>().ok()? / 100.0))
        };
        let all = || {
            self.composition
                .split(';')
                .map(|entry| read(entry).expect("a bundled constituent should be known"))
                .collect()
        };
        self.molecules.get_or_init(all)
    }

    /// A row for each: name, cas, identified (a percentage), composition.
    pub fn table() -> Table {
        let row = |it: &Self| -> [Cell; 4] {
            let identified: f64 = it.molecules().iter().map(|part| part.1).sum();
            [
                it.name.into(),
                it.cas().collect(),
                (100.0 * identified).into(),
                it.composition.split(';').collect(),
            ]
        };
        Table::new(
            ["name", "cas", "identified", "composition"],
            ALL.iter().map(row),
        )
    }
}
