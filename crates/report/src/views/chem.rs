//! Molecules, fingerprints and data sets.

use itertools::Itertools;
use sillage_base::english::{counted, list};
use sillage_chem::{Fingerprint, Molecule};
use sillage_core::data::Dataset;
use sillage_core::identity;

use super::illustrate;
use crate::{Block, View};

/// The rows of a data set that its display shows.
const PREVIEW_ROWS: usize = 5;
const PREVIEW_COLUMNS: usize = 8;

/// What a molecule is, as fields.
pub(super) fn identity(molecule: &Molecule) -> [(&'static str, String); 3] {
    let weight = molecule
        .weight()
        .map(|weight| format!(", {weight:.2} g/mol"));
    [
        (
            "smiles",
            identity::name_of(molecule)
                .map(|_| molecule.to_string())
                .unwrap_or_default(),
        ),
        (
            "formula",
            [molecule.graph().formula(), weight.unwrap_or_default()].concat(),
        ),
        ("cas", identity::cas_of(molecule).join(", ")),
    ]
}

impl View for Molecule {
    fn blocks(&self) -> Vec<Block> {
        vec![
            Block::Heading(identity::name_or_smiles(self).to_owned()),
            Block::Illustration(illustrate::molecule(self)),
            Block::fields(
                identity(self).into_iter().chain([(
                    "groups",
                    sillage_chem::groups::of(self)
                        .iter()
                        .map(|group| group.name)
                        .join(", "),
                )]),
            ),
        ]
    }
}

impl View for Fingerprint {
    fn blocks(&self) -> Vec<Block> {
        let heading = format!("{self}: {}", counted(self.features().len(), "feature"));
        vec![
            Block::Heading(heading),
            Block::Table(sillage_core::table::Table::from(self)),
        ]
    }
}

impl View for Dataset {
    fn blocks(&self) -> Vec<Block> {
        // A table of embeddings has hundreds of columns.
        let preview = self.table().head(PREVIEW_ROWS);
        let columns: Vec<&str> = preview
            .columns()
            .iter()
            .take(PREVIEW_COLUMNS)
            .map(String::as_str)
            .collect();
        let size = |part: Result<Self, _>| part.map_or(0, |part| part.records().len());
        vec![
            Block::Heading(self.name().to_owned()),
            Block::Paragraph(format!(
                "{} ({} for training, {} for testing) and {}",
                match (self.records().len(), self.distinct_molecules().len()) {
                    (rows, molecules) if rows == molecules => counted(rows, "molecule"),
                    (rows, molecules) => format!(
                        "{} in {}",
                        counted(molecules, "molecule"),
                        counted(rows, "row")
                    ),
                },
                indicatif::HumanCount(size(self.train()) as u64),
                indicatif::HumanCount(size(self.test()) as u64),
                match self.targets() {
                    [] => counted(self.labels().len(), "label"),
                    [target] if !target.levels.is_empty() => format!(
                        "their {}: from 0 up, {}",
                        target.name,
                        target.levels.join(", ")
                    ),
                    targets => format!(
                        "their {}",
                        list(targets.iter().map(|target| &target.name), "and")
                    ),
                }
            )),
            Block::Table(preview.select(&columns).unwrap_or_else(|_| preview.clone())),
            Block::Aside("This is how it starts; .table has all of it.".to_owned()),
        ]
    }
}
