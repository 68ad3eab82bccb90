//! A file's rows, each with its line and whatever is wrong with it.

use std::collections::BTreeSet;

use itertools::Itertools;
use sillage_base::suggest::{excerpt, some_of};

use super::{Cell, Stated, Table, TableError, number};

/// A file's rows, and where each came from.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The file's name, for messages.
    pub file: String,
    /// The names of the columns, made distinct.
    pub columns: Vec<String>,
    /// The rows, each with a cell for every column.
    pub rows: Vec<Row>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Debug)]
pub struct Row {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Its cells.
    pub cells: Vec<Cell>,
    /// What is wrong with its shape, if its cells cannot be trusted to be in their columns.
    pub fault: Option<String>,
}

impl Sheet {
    /// The line of the first row of a sheet that is made [of](Self::of) a table, under its header.
    pub const FIRST_LINE: usize = 2;

    /// A table as the file that it would be saved as.
    pub fn of(name: &str, table: &Table) -> Self {
        let row = |(line, cells): (usize, &Vec<Cell>)| Row {
            line,
            cells: cells.clone(),
            fault: None,
        };
        Self {
            file: name.to_owned(),
            columns: table.columns().to_vec(),
            rows: (Self::FIRST_LINE..).zip(table.rows()).map(row).collect(),
        }
    }

    /// Its rows, unless one of them may have its cells in the wrong columns.
    pub fn into_table(self) -> Result<Table, TableError> {
        let mut faults = self
            .rows
            .iter()
            .filter_map(|row| Some((row.line, row.fault.as_ref()?)));
        if let Some((line, fault)) = faults.next() {
            return Err(self.malformed(format!("on line {line}, {fault}")));
        }
        Ok(Table::new(
            self.columns,
            self.rows.into_iter().map(|row| row.cells),
        ))
    }

    /// A sentence about the first number in a column that has two meanings, if there is one.
    pub fn doubt(&self, column: usize) -> Option<String> {
        let row = self
            .rows
            .iter()
            .find(|row| matches!(row.cells[column].stated(), Stated::Doubtful))?;
        let doubt = number::doubt(&row.cells[column].written())?;
        Some(format!(
            "on line {} of the column \"{}\", {doubt}",
            row.line,
            excerpt(&self.columns[column])
        ))
    }

    /// The same for each column that has such a number.
    pub fn doubts(&self) -> Vec<String> {
        let is_doubtful = |cell: &Cell| matches!(cell.stated(), Stated::Doubtful);
        let columns = self
            .rows
            .iter()
            .flat_map(|row| row.cells.iter().positions(is_doubtful));
        columns
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter_map(|column| self.doubt(column))
            .collect()
    }

    /// The index of a column, whatever its letter case and the spaces around it.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|column| column == name);
        exact.or_else(|| {
            self.columns
                .iter()
                .position(|column| column.trim().to_lowercase() == name.to_lowercase())
        })
    }

    /// The index of a column that the file must have.
    pub fn require(&self, name: &str) -> Result<usize, TableError> {
        self.find(name).ok_or_else(|| {
            self.malformed(format!(
                "it has no \"{}\" column among {}",
                excerpt(name),
                self.listed_columns()
            ))
        })
    }

    /// The names of its columns, for a message.
    pub fn listed_columns(&self) -> String {
        some_of(self.columns.iter().map(String::as_str))
    }

    /// An error about this file.
    pub fn malformed(&self, cause: impl ToString) -> TableError {
        TableError::malformed(&self.file, cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_know_their_lines() {
        for end in ["\n", "\r\n"] {
            let text = ["a,b", "1,2", "", "\"3", "3\",4", "5,6,7", "8"].join(end);
            let rows = Sheet::parse("f", &text, b',').unwrap().rows;
            assert_eq!(rows.iter().map(|row| row.line).collect_vec(), [2, 4, 6, 7]);
            assert_eq!(
                rows.iter().map(|row| row.fault.is_some()).collect_vec(),
                [false, false, true, false]
            );
            assert_eq!(rows[3].cells, ["8".into(), Cell::Empty]);
        }
    }
}
