//! The same cells in another shape: other names, fewer columns or rows, long and wide, and a summary.

use std::collections::HashMap;

use itertools::{Itertools, chain};
use ndarray::aview1;
use sillage_base::Job;
use sillage_learn::metrics::{mean, quantile};

use super::{Cell, Table, TableError, distinct_names, row_size};

impl Table {
    /// The indices of some columns.
    pub fn positions(&self, names: &[String]) -> Result<Vec<usize>, TableError> {
        names.iter().map(|name| self.position(name)).collect()
    }

    fn other_positions(&self, positions: &[usize]) -> Vec<usize> {
        (0..self.columns.len())
            .filter(|column| !positions.contains(column))
            .collect()
    }

    /// The same, with the first name of each pair changed to the second.
    pub fn renamed(&self, pairs: &[(String, String)]) -> Result<Self, TableError> {
        let mut columns = self.columns.to_vec();
        for (old, new) in pairs {
            new.clone_into(&mut columns[self.position(old)?]);
        }
        match columns.iter().duplicates().next() {
            Some(name) => Err(TableError::NamedTwice(name.clone())),
            None => Ok(Self {
                columns: columns.into(),
                rows: self.rows.clone(),
            }),
        }
    }

    /// The same without the named columns.
    pub fn without(&self, names: &[String]) -> Result<Self, TableError> {
        let kept = self.other_positions(&self.positions(names)?);
        self.select(
            &kept
                .iter()
                .map(|&column| self.columns[column].as_str())
                .collect_vec(),
        )
    }

    /// From wide to long: a row for each cell outside the `kept` columns, with its column's name and its value
    /// under the two `names`.
    pub fn melt(&self, kept: &[String], names: [&str; 2], job: &Job) -> Result<Self, TableError> {
        let kept = self.positions(kept)?;
        let melted = self.other_positions(&kept);
        let lead = |row: &[Cell]| kept.iter().map(|&column| row[column].clone()).collect_vec();
        let bytes = self
            .rows
            .iter()
            .map(|row| melted.len() as u64 * row_size(&lead(row)) + 3 * row_size(row));
        job.afford("the long table", bytes.sum())?;
        let columns = chain(
            kept.iter().map(|&column| self.columns[column].as_str()),
            names,
        );
        let rows = self
            .rows
            .iter()
            .cartesian_product(&melted)
            .map(|(row, &column)| {
                chain(
                    lead(row),
                    [self.columns[column].as_str().into(), row[column].clone()],
                )
                .collect_vec()
            });
        Ok(Self::new(distinct_names(columns), rows))
    }

    /// From long to wide: a row for each distinct value in the `kept` columns, and a column for each name in the column
    /// `names`, which holds the cells of the column `values`. Several numbers for one cell become their mean if `averaged`.
    pub fn pivot(
        &self,
        kept: &[String],
        [names, values]: [&str; 2],
        averaged: bool,
        job: &Job,
    ) -> Result<Self, TableError> {
        let (kept, values) = (self.positions(kept)?, self.position(values)?);
        let (keys, names) = (
            self.rows
                .iter()
                .map(|row| kept.iter().map(|&column| row[column].key()).collect_vec())
                .collect_vec(),
            self.column(names)?.map(Cell::written).collect_vec(),
        );
        let (firsts, added) = (
            (0..keys.len()).unique_by(|&row| &keys[row]).collect_vec(),
            names.iter().unique().collect_vec(),
        );
        job.afford(
            "the wide table",
            (firsts.len() * added.len() * size_of::<Cell>()) as u64,
        )?;
        let filled = self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| !row[values].is_empty());
        let cells: HashMap<_, Vec<&Cell>> = filled
            .map(|(place, row)| ((&keys[place], &names[place]), &row[values]))
            .into_group_map();
        let row = |&first: &usize| {
            job.check()?;
            let lead = kept.iter().map(|&column| &self.rows[first][column]);
            let cell = |&name| match cells.get(&(&keys[first], name)).map(Vec::as_slice) {
                None => Ok(Cell::Empty),
                Some([only]) => Ok(Cell::clone(only)),
                Some(several) => {
                    let numbers: Option<Vec<f64>> =
                        several.iter().map(|cell| cell.as_number()).collect();
                    let crowded = || TableError::Crowded {
                        count: several.len(),
                        row: lead.clone().join(", "),
                        column: name.to_string(),
                    };
                    numbers
                        .filter(|_| averaged)
                        .map(|numbers| mean(&numbers).into())
                        .ok_or_else(crowded)
                }
            };
            chain(lead.clone().cloned().map(Ok), added.iter().map(cell))
                .collect::<Result<Vec<Cell>, _>>()
        };
        let columns = chain(
            kept.iter().map(|&column| self.columns[column].as_str()),
            added.iter().map(|name| name.as_ref()),
        );
        Ok(Self::new(
            distinct_names(columns),
            firsts.iter().map(row).collect::<Result<Vec<_>, _>>()?,
        ))
    }

    /// A row for each column: how many of its cells are filled, empty, distinct and numbers, and the statistics of those numbers.
    pub fn describe(&self) -> Self {
        let row = |(column, name): (usize, &String)| {
            let filled = self
                .rows
                .iter()
                .map(|row| &row[column])
                .filter(|cell| !cell.is_empty())
                .collect_vec();
            let numbers = filled
                .iter()
                .filter_map(|cell| cell.as_number())
                .sorted_by(f64::total_cmp)
                .collect_vec();
            let distinct = filled.iter().map(|cell| cell.key()).unique().count();
            let counts = [
                filled.len(),
                self.rows.len() - filled.len(),
                distinct,
                numbers.len(),
            ];
            let moments = [
                aview1(&numbers).mean(),
                (numbers.len() > 1).then(|| aview1(&numbers).std(1.0)),
            ];
            let marks = [0.0, 0.25, 0.5, 0.75, 1.0]
                .map(|share| (!numbers.is_empty()).then(|| quantile(numbers.clone(), share)));
            chain![
                [name.as_str().into()],
                counts.map(Cell::from),
                moments.map(Cell::from),
                marks.map(Cell::from)
            ]
            .collect_vec()
        };
        let columns = [
            "column", "count", "empty", "distinct", "numbers", "mean", "std", "min", "q1",
            "median", "q3", "max",
        ];
        Self::new(columns, self.columns.iter().enumerate().map(row))
    }
}
