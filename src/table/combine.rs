//! Grouping rows, and joining tables.

use itertools::Itertools;

use super::{Cell, Table, TableError, free_name};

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

    /// Each row beside each row of `other` with the same `key` of its cell in a column that both have.
    /// A row without a match gets empty cells if it is `kept`. An empty cell matches nothing.
    pub fn join(
        &self,
        other: &Self,
        name: &str,
        kept: bool,
        key: impl Fn(&Cell) -> String,
    ) -> Result<Self, TableError> {
        let (ours, theirs) = (self.position(name)?, other.position(name)?);
        let added = (0..other.columns.len())
            .filter(|&column| column != theirs)
            .collect_vec();
        let mut columns = self.columns.to_vec();
        for &column in &added {
            columns.push(free_name(&other.columns[column], &columns));
        }
        let filled = other.rows.iter().filter(|row| row[theirs] != Cell::Empty);
        let partners = filled.into_group_map_by(|row| key(&row[theirs]));
        let blank = vec![Cell::Empty; other.columns.len()];
        let alone = Vec::from_iter(kept.then_some(&blank));
        let rows = self.rows.iter().flat_map(|row| {
            let partners = partners.get(&key(&row[ours])).unwrap_or(&alone);
            partners.iter().map(|partner| {
                row.iter()
                    .chain(added.iter().map(|&column| &partner[column]))
                    .cloned()
                    .collect_vec()
            })
        });
        Ok(Self::new(columns, rows))
    }
}
