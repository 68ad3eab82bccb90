//! When two rows of tables are the same: by their values, and in a column of SMILES by their molecules.

use itertools::{Itertools, izip};
use sillage_base::Job;
use sillage_chem::Molecule;

use crate::identity::resolve;
use crate::table::{Cell, RowKeys, Table, TableError};

/// How rows are matched.
#[derive(Clone, Copy)]
pub struct Matching<'a> {
    /// Whether stereoisomers are different molecules.
    pub stereo: bool,
    /// The work that it is part of.
    pub job: &'a Job,
}

/// Whether a heading is "smiles", "IsomericSMILES" or the like.
fn has_smiles(column: &str) -> bool {
    column.to_lowercase().contains("smiles")
}

impl Matching<'_> {
    fn molecule_key(self, cell: &Cell) -> Option<String> {
        let molecule: Molecule = match cell.value() {
            Cell::Molecule(molecule) => molecule.clone(),
            Cell::Text(text) => resolve(text).ok()?,
            _ => return None,
        };
        Some(
            if self.stereo {
                molecule
            } else {
                molecule.without_stereo().ok()?
            }
            .to_string(),
        )
    }

    fn keys(
        self,
        table: &Table,
        names: &[String],
        are_molecules: &[bool],
    ) -> Result<RowKeys, TableError> {
        if !self.stereo && !are_molecules.contains(&true) {
            return Err(TableError::NoStructures);
        }
        let columns = table.positions(names)?;
        let key = |row: &Vec<Cell>| {
            let parts = izip!(&columns, are_molecules).map(|(&column, is_molecule)| {
                is_molecule
                    .then(|| self.molecule_key(&row[column]))
                    .flatten()
                    .unwrap_or_else(|| row[column].key().into_owned())
            });
            parts.collect()
        };
        Ok(RowKeys {
            rows: self
                .job
                .stage("Matching rows", table.rows().len())
                .map(table.rows(), key)?,
            columns,
        })
    }

    /// [`Table::join`], on the columns that the two lists name, pair by pair.
    pub fn join(
        self,
        [table, other]: [&Table; 2],
        [ours, theirs]: [&[String]; 2],
        kept: bool,
    ) -> Result<Table, TableError> {
        let are_molecules = izip!(ours, theirs)
            .map(|(a, b)| has_smiles(a) || has_smiles(b))
            .collect_vec();
        table.join(
            other,
            [
                self.keys(table, ours, &are_molecules)?,
                self.keys(other, theirs, &are_molecules)?,
            ],
            kept,
            self.job,
        )
    }

    /// The places of the rows that are the first with their values in the named columns.
    pub fn first_of_each(self, table: &Table, names: &[String]) -> Result<Vec<usize>, TableError> {
        let keys = self
            .keys(
                table,
                names,
                &names.iter().map(|name| has_smiles(name)).collect_vec(),
            )?
            .rows;
        Ok((0..keys.len()).unique_by(|&row| &keys[row]).collect())
    }
}
