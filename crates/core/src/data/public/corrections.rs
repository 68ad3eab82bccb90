//! The rows of the public data sets whose structures are wrong, by the evidence behind the registry.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sillage_chem::{ChemError, Molecule, bundled_rows};

use crate::data::{Dataset, Record};

pub(crate) const TABLE: &str = include_str!("corrections.tsv");

/// The right SMILES for a data set and the identifier of a row; an empty one if none is established.
static CORRECTIONS: LazyLock<HashMap<(&str, &str), &str>> = LazyLock::new(|| {
    let rows = bundled_rows(TABLE);
    rows.map(|[data, id, smiles]| ((data, id), smiles))
        .collect()
});

/// Which structures a public data set is to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Structures {
    /// A wrong structure is replaced, or its row is left out if the right one is not known.
    #[default]
    Corrected,
    /// Those of the files, for comparison with published figures.
    Published,
}

impl Structures {
    /// The SMILES for the row `id` of `data`, whose file has `published`; nothing if the row is left out.
    pub(crate) fn of<'a>(self, data: &str, id: &str, published: &'a str) -> Option<&'a str> {
        let corrections: &HashMap<(&str, &str), &'static str> = &CORRECTIONS;
        match corrections
            .get(&(data, id))
            .filter(|_| self == Self::Corrected)
        {
            None => Some(published),
            Some(&right) => (!right.is_empty()).then_some(right),
        }
    }

    /// `data` with these structures, given its `list` of corrections and the identifier of each line. A row whose right structure is
    /// there already is left out, since the two could lie on different sides of the split.
    pub(crate) fn apply<'a>(
        self,
        data: &Dataset,
        list: &str,
        id: impl Fn(usize) -> &'a str,
    ) -> Result<Dataset, ChemError> {
        let verdict = |record: &Record| {
            self.of(list, id(record.line), record.molecule.smiles())
                .map(str::to_owned)
        };
        let is_sound =
            |record: &&Record| verdict(record).as_deref() == Some(record.molecule.smiles());
        let sound = data.records().iter().filter(is_sound);
        // Each structure with the identifier that has it, which may be on several rows.
        let flat = |record: &Record| Ok((record.molecule.without_stereo()?, id(record.line)));
        let mut present: HashMap<Molecule, &str> =
            sound.map(flat).collect::<Result<_, ChemError>>()?;
        let mut records = Vec::new();
        for record in data.records() {
            if is_sound(&record) {
                records.push(record.clone());
            } else if let Some(smiles) = verdict(record) {
                let molecule = Molecule::from_smiles(&smiles)?;
                if *present
                    .entry(molecule.without_stereo()?)
                    .or_insert(id(record.line))
                    == id(record.line)
                {
                    records.push(Record {
                        molecule,
                        ..record.clone()
                    });
                }
            }
        }
        Ok(data.with("", records.into()).renamed(data.name()))
    }
}
