//! The bundled registry: which structure each name and CAS number means.
//!
//! `scripts/identities` compiles it, and the build script indexes it. Both are searched as the text
//! that they are, so the first lookup costs no more than any other.

use std::sync::LazyLock;

use itertools::Itertools;
use sillage_chem::{ChemError, Molecule};

use super::key::key;
use crate::table::{Cell, Table};

static REGISTRY: &str = include_str!(concat!(env!("OUT_DIR"), "/registry.tsv"));
/// Sorted lines of a key, a tab, and the offset of an entry in the registry.
static INDEX: &str = include_str!(concat!(env!("OUT_DIR"), "/registry.index"));

/// The name of each source, after the code that the entries have for it.
static SOURCES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let comments = REGISTRY.lines().take_while(|line| line.starts_with('#'));
    let source = |line: &'static str| {
        line.strip_prefix("# source ")?
            .split(':')
            .next()?
            .split_once(" = ")
    };
    comments.filter_map(source).collect()
});

/// One structure of the registry, with all that it goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    /// Its usual name.
    pub name: &'static str,
    /// Its structure, as the RDKit that compiled the registry spells it.
    pub smiles: &'static str,
    cas: &'static str,
    synonyms: &'static str,
    sources: &'static str,
}

impl Identity {
    /// Whether a list of fragrance or flavour materials has it.
    pub fn is_odorant(self) -> bool {
        const LISTS: [&str; 9] = [
            "Sillage",
            "Trade names",
            "Good Scents",
            "IFRA",
            "Leffingwell",
            "Arctander",
            "Wakayama",
            "Dravnieks",
            "Sigma-Aldrich",
        ];
        self.sources().any(|source| LISTS.contains(&source))
    }

    fn of_row(row: &'static str) -> Option<Self> {
        let [name, cas, smiles, _outline, synonyms, sources] = row.split('\t').collect_array()?;
        Some(Self {
            name,
            smiles,
            cas,
            synonyms,
            sources,
        })
    }

    pub(super) fn at(offset: &str) -> Option<Self> {
        Self::of_row(
            REGISTRY
                .get(offset.parse::<usize>().ok()?..)?
                .lines()
                .next()?,
        )
    }

    /// Its structure.
    pub fn molecule(self) -> Result<Molecule, ChemError> {
        Molecule::from_smiles(self.smiles)
    }

    /// Its CAS numbers, the main one first.
    pub fn cas(self) -> impl Iterator<Item = &'static str> {
        self.cas.split_terminator('|')
    }

    /// Its usual name, then its others.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.synonyms.split_terminator('|'))
    }

    /// The lists and programs that bear it out.
    pub fn sources(self) -> impl Iterator<Item = &'static str> {
        let named = |code: &'static str| {
            SOURCES
                .iter()
                .find(|source| source.0 == code)
                .map_or(code, |source| source.1)
        };
        self.sources.split_terminator('|').map(named)
    }
}

/// The keys that start with `prefix`, each with the offset of an entry.
pub(super) fn starting_with(prefix: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let bytes = INDEX.as_bytes();
    // Both ends stay at the start of a line.
    let (mut low, mut high) = (0, bytes.len());
    while low < high {
        let before = &bytes[low..low.midpoint(high)];
        let start = low
            + before
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(0, |end| end + 1);
        let line = INDEX[start..]
            .split_inclusive('\n')
            .next()
            .unwrap_or_default();
        if line < prefix {
            low = start + line.len();
        } else {
            high = start;
        }
    }
    let lines = INDEX[low..]
        .lines()
        .take_while(move |line| line.starts_with(prefix));
    lines.filter_map(|line| line.rsplit_once('\t'))
}

/// The entries under a name's key, or under a CAS number.
pub(super) fn under(key: &str) -> Vec<Identity> {
    let line = format!("{key}\t");
    let entries = starting_with(&line).filter_map(|(_, offset)| Identity::at(offset));
    entries.sorted_by_key(|identity| identity.name).collect()
}

/// The entries that go by `name`, in any of its spellings.
pub fn named(name: &str) -> Vec<Identity> {
    under(&key(name))
}

/// The entries that may be stereoisomers of `molecule`.
fn outlined_as(molecule: &Molecule) -> Vec<Identity> {
    under(&format!("#{:08x}", molecule.outline()))
}

/// The entries that differ from `molecule` at most in their stereochemistry.
pub(crate) fn stereoisomers(molecule: &Molecule) -> impl Iterator<Item = (Identity, Molecule)> {
    let read = |identity: Identity| Some((identity, identity.molecule().ok()?));
    let entries = outlined_as(molecule).into_iter().filter_map(read);
    entries.filter(|(_, other)| other.is_stereoisomer_of(molecule))
}

/// The entry with this structure; or else, where one of the two leaves its stereochemistry open, that of a stereoisomer.
pub fn nearest(molecule: &Molecule) -> Option<Identity> {
    let forms = || {
        stereoisomers(molecule)
            .filter(|form| !(molecule.graph().has_marks() && form.1.graph().has_marks()))
    };
    let rank = |(identity, form): &(Identity, Molecule)| {
        (
            form.graph().has_marks(),
            !identity.is_odorant(),
            identity.cas.is_empty(),
        )
    };
    of(molecule).or_else(|| Some(forms().min_by_key(rank)?.0))
}

/// The entry with exactly this structure.
pub fn of(molecule: &Molecule) -> Option<Identity> {
    let entries = outlined_as(molecule);
    let spelled_alike = entries
        .iter()
        .find(|identity| identity.smiles == molecule.smiles());
    let same = |identity: &&Identity| identity.molecule().is_ok_and(|own| own == *molecule);
    spelled_alike.or_else(|| entries.iter().find(same)).copied()
}

/// Every entry, by name.
pub fn all() -> impl Iterator<Item = Identity> {
    let rows = REGISTRY.lines().filter(|line| !line.starts_with('#'));
    rows.skip(1).filter_map(Identity::of_row)
}

/// Every entry, as a table.
pub fn table() -> Table {
    let row = |identity: Identity| -> [Cell; 6] {
        [
            identity.name.into(),
            identity.cas().next().into(),
            identity.smiles.into(),
            identity.names().skip(1).collect(),
            identity.cas().skip(1).collect(),
            identity.sources().collect(),
        ]
    };
    Table::new(
        ["name", "cas", "smiles", "synonyms", "other_cas", "sources"],
        all().map(row),
    )
}
