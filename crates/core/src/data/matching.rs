//! When two rows of tables are the same: by their values, and in a column of SMILES by their molecules.

use itertools::{Itertools, izip};
use sillage_base::Job;
use sillage_chem::Molecule;

use crate::identity::resolve;
use crate::table::read::{Heading, heading};
use crate::table::{Cell, RowKeys, Table, TableError};

/// How rows are matched.
#[derive(Clone, Copy)]
pub struct Matching<'a> {
    /// Whether stereoisomers are different molecules.
    pub stereo: bool,
    /// The work that it is part of.
    pub job: &'a Job,
}

/// Whether a column has a heading such as "IsomericSMILES" or "Structure", or holds molecules.
fn has_molecules(table: &Table, name: &str) -> bool {
    name.to_lowercase().contains("smiles")
        || heading(name) == Some(Heading::Structure)
        || table
            .column(name)
            .is_ok_and(|mut cells| cells.any(|cell| matches!(cell, Cell::Molecule(_))))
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
            .map(|(a, b)| has_molecules(table, a) || has_molecules(other, b))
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

    /// The places of the rows that are the first with their values in the named columns. A row with none of them repeats no other.
    pub fn first_of_each(self, table: &Table, names: &[String]) -> Result<Vec<usize>, TableError> {
        let keys = self
            .keys(
                table,
                names,
                &names
                    .iter()
                    .map(|name| has_molecules(table, name))
                    .collect_vec(),
            )?
            .rows;
        let is_blank = |row: usize| keys[row].iter().all(String::is_empty);
        Ok((0..keys.len())
            .unique_by(|&row| (&keys[row], is_blank(row).then_some(row)))
            .collect())
    }
}
