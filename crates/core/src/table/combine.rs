//! Grouping rows, and joining tables.

use std::collections::HashMap;

use indicatif::HumanCount;
use itertools::{Itertools, izip};
use sillage_base::Job;

use super::{Cell, Table, TableError, free_name, row_size};

/// What the rows of a table are matched by.
pub struct RowKeys {
    /// The columns that the keys come from.
    pub columns: Vec<usize>,
    /// For each row, a text for each of those columns.
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// The same with a column, which takes the place of any that has its name.
    pub fn with_column(&self, name: &str, cells: Vec<Cell>) -> Self {
        let place = self
            .columns
            .iter()
            .position(|column| column == name)
            .unwrap_or(self.columns.len());
        let replaced = place..self.columns.len().min(place + 1);
        let mut columns = self.columns.to_vec();
        columns.splice(replaced.clone(), [name.to_owned()]);
        let rows = self.rows.iter().cloned().zip(cells).map(|(mut row, cell)| {
            row.splice(replaced.clone(), [cell]);
            row
        });
        Self::new(columns, rows)
    }

    /// The same with one more column, which gets a number after its name if that is taken.
    pub fn with_new_column(&self, name: &str, cells: Vec<Cell>) -> Self {
        self.with_column(&free_name(name, &self.columns), cells)
    }

    /// The rows of `tables`, one table after another, under the columns of them all.
    pub fn concat(tables: &[Self]) -> Self {
        let columns = tables.iter().flat_map(Self::columns).unique().collect_vec();
        let rows = tables.iter().flat_map(|table| {
            let places = columns
                .iter()
                .map(|&name| table.columns.iter().position(|own| own == name))
                .collect_vec();
            table.rows.iter().map(move |row| {
                places
                    .iter()
                    .map(|place| place.map_or(Cell::Empty, |place| row[place].clone()))
                    .collect_vec()
            })
        });
        Self::new(columns.iter().copied(), rows)
    }

    /// The rows for each value of a column, in the order of the values.
    pub fn groups(&self, name: &str) -> Result<Vec<(Cell, Self)>, TableError> {
        let sorted = self.sorted(name, false)?;
        let cells = sorted.column(name)?.collect_vec();
        let rows = (0..cells.len()).collect_vec();
        let runs = rows.chunk_by(|&a, &b| cells[a].compare(cells[b]).is_eq());
        Ok(runs
            .map(|run| (cells[run[0]].clone(), sorted.take(run.iter().copied())))
            .collect())
    }

    /// Each row beside each row of `other` with the same keys. A row without a match gets empty cells if it is `kept`.
    /// An empty cell matches nothing. A result that is too large for `job` is refused before it is made.
    pub fn join(
        &self,
        other: &Self,
        [ours, theirs]: [RowKeys; 2],
        kept: bool,
        job: &Job,
    ) -> Result<Self, TableError> {
        let added = (0..other.columns.len())
            .filter(|column| !theirs.columns.contains(column))
            .collect_vec();
        let mut columns = self.columns.to_vec();
        for &column in &added {
            columns.push(free_name(&other.columns[column], &columns));
        }
        let blank = vec![Cell::Empty; other.columns.len()];
        let sized = |rows: Vec<_>| {
            (
                rows.iter()
                    .map(|row: &&Vec<Cell>| row_size(row))
                    .sum::<u64>(),
                rows,
            )
        };
        let filled =
            izip!(&theirs.rows, &*other.rows).filter(|(key, _)| !key.iter().any(String::is_empty));
        let partners = filled.into_group_map();
        let partners: HashMap<_, _> = partners
            .into_iter()
            .map(|(key, rows)| (key, sized(rows)))
            .collect();
        let alone = sized(Vec::from_iter(kept.then_some(&blank)));
        let matches = ours
            .rows
            .iter()
            .map(|key| partners.get(key).unwrap_or(&alone))
            .collect_vec();

        let pairs = || self.rows.iter().zip(&matches);
        let count: usize = matches.iter().map(|(_, rows)| rows.len()).sum();
        let bytes = pairs().map(|(row, (theirs, rows))| theirs + rows.len() as u64 * row_size(row));
        job.afford(
            &format!("a join of {} rows", HumanCount(count as u64)),
            bytes.sum(),
        )?;

        let mut rows = Vec::with_capacity(count);
        for (row, (_, partners)) in pairs() {
            job.check()?;
            rows.extend(partners.iter().map(|partner| {
                let theirs = added.iter().map(|&column| &partner[column]);
                row.iter().chain(theirs).cloned().collect_vec()
            }));
        }
        Ok(Self::new(columns, rows))
    }
}
