//! The same cells in another shape: other names, fewer columns or rows, long and wide, and a summary.

use std::borrow::Cow;

use itertools::{Itertools, chain, izip};
use ndarray::aview1;
use rayon::prelude::*;
use sillage_base::Job;
use sillage_learn::metrics::{mean, quantile};
use smallvec::SmallVec;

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

    /// For each row, the number of its values in some columns among the distinct ones; and the first row with each of those.
    fn numbered(&self, columns: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let (mut numbers, mut firsts) = (foldhash::HashMap::default(), Vec::new());
        let number = |place: usize| {
            let key: SmallVec<[Cow<str>; 1]> = columns
                .iter()
                .map(|&column| self.rows[place][column].key())
                .collect();
            *numbers.entry(key).or_insert_with(|| {
                firsts.push(place);
                firsts.len() - 1
            })
        };
        ((0..self.rows.len()).map(number).collect(), firsts)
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
        let long = |row: &Vec<Cell>, column: usize| {
            let mut cells = lead(row);
            cells.extend([self.columns[column].as_str().into(), row[column].clone()]);
            cells
        };
        let rows = (0..self.rows.len() * melted.len())
            .into_par_iter()
            .map(|place| {
                long(
                    &self.rows[place / melted.len()],
                    melted[place % melted.len()],
                )
            });
        Ok(Self::new(distinct_names(columns), rows.collect::<Vec<_>>()))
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
        let names = self.position(names)?;
        let ((places, firsts), (slots, named)) =
            rayon::join(|| self.numbered(&kept), || self.numbered(&[names]));
        let heading = |&row: &usize| {
            Some(self.rows[row][names].written())
                .filter(|name| !name.is_empty())
                .unwrap_or("(empty)".into())
        };
        let added = named.iter().map(heading).collect_vec();
        job.afford(
            "the wide table",
            (firsts.len() * added.len() * size_of::<Cell>()) as u64,
        )?;
        let mut cells = vec![SmallVec::<[&Cell; 1]>::new(); firsts.len() * added.len()];
        for (row, place, slot) in
            izip!(&*self.rows, places, slots).filter(|(row, ..)| !row[values].is_empty())
        {
            cells[place * added.len() + slot].push(&row[values]);
        }
        let row = |(&first, cells): (&usize, &[SmallVec<[&Cell; 1]>])| {
            job.check()?;
            let lead = kept.iter().map(|&column| &self.rows[first][column]);
            let cell = |(name, cells): (&Cow<str>, &SmallVec<[&Cell; 1]>)| match cells.as_slice() {
                [] => Ok(Cell::Empty),
                [only] => Ok(Cell::clone(only)),
                several => {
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
            chain(
                lead.clone().cloned().map(Ok),
                added.iter().zip(cells).map(cell),
            )
            .collect::<Result<Vec<Cell>, _>>()
        };
        let columns = chain(
            kept.iter().map(|&column| self.columns[column].as_str()),
            added.iter().map(|name| name.as_ref()),
        );
        Ok(Self::new(
            distinct_names(columns),
            firsts
                .par_iter()
                .zip(cells.par_chunks(added.len().max(1)))
                .map(row)
                .collect::<Result<Vec<_>, _>>()?,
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
                .sorted_unstable_by(f64::total_cmp)
                .collect_vec();
            let words = filled
                .iter()
                .filter(|cell| cell.as_number().is_none())
                .map(|cell| cell.key());
            let distinct =
                numbers.iter().dedup().count() + words.collect::<foldhash::HashSet<_>>().len();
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
        Self::new(
            columns,
            self.columns
                .par_iter()
                .enumerate()
                .map(row)
                .collect::<Vec<_>>(),
        )
    }
}
