//! A short list of well-known odorants, for examples and as a first library. The registry of
//! identities has them all, under the same names.

use std::sync::LazyLock;

use sillage_chem::{Molecule, bundled_rows};

use crate::table::{Cell, Table};

/// A well-known odorant.
#[derive(Debug)]
pub struct Odorant {
    /// Its usual name.
    pub name: &'static str,
    /// Its CAS numbers, the main one first.
    pub cas: Vec<&'static str>,
    /// Its structure.
    pub smiles: &'static str,
    /// Its trade names and other names.
    pub synonyms: Vec<&'static str>,
}

impl Odorant {
    /// Its usual name, then its others.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        std::iter::once(self.name).chain(self.synonyms.iter().copied())
    }
}

static ODORANTS: LazyLock<Vec<Odorant>> = LazyLock::new(|| {
    let list = |field: &'static str| field.split_terminator('|').collect();
    let rows = bundled_rows(include_str!("odorants.tsv"));
    rows.map(|[name, cas, smiles, synonyms]| Odorant {
        name,
        cas: list(cas),
        smiles,
        synonyms: list(synonyms),
    })
    .collect()
});

/// Every odorant, by name.
pub fn all() -> &'static [Odorant] {
    &ODORANTS
}

/// Their molecules, in the same order.
pub fn molecules() -> &'static [Molecule] {
    static MOLECULES: LazyLock<Vec<Molecule>> = LazyLock::new(|| {
        let read = |odorant: &Odorant| {
            Molecule::from_smiles(odorant.smiles).expect("a bundled odorant should be sound")
        };
        all().iter().map(read).collect()
    });
    &MOLECULES
}

/// Every odorant, as a table.
pub fn table() -> Table {
    let row = |odorant: &Odorant| -> [Cell; 4] {
        let synonyms = odorant.synonyms.iter().copied().collect();
        [
            odorant.name.into(),
            odorant.cas[0].into(),
            odorant.smiles.into(),
            synonyms,
        ]
    };
    Table::new(["name", "cas", "smiles", "synonyms"], all().iter().map(row))
}
