//! The display of each kind of result, and the pictures that go with it.

mod card;
mod chem;
pub mod design;
mod evaluation;
mod explain;
pub mod family;
pub mod formula;
pub mod illustrate;
pub mod map;
pub mod model;
mod numbers;
pub mod potency;
mod scent;
pub mod screen;
mod shap;
mod smell;
pub mod study;
mod text;
mod warnings;

use itertools::Itertools;
use sillage_core::table::{Cell, Table};

use crate::Block;

/// A table without the columns that have nothing in them.
fn filled<const N: usize>(columns: [&str; N], rows: Vec<[Cell; N]>) -> Block {
    let kept = (0..N)
        .filter(|&column| rows.iter().any(|row| !row[column].written().is_empty()))
        .collect_vec();
    let row = |row: &[Cell; N]| kept.iter().map(|&column| row[column].clone()).collect_vec();
    Block::Table(Table::new(
        kept.iter().map(|&column| columns[column]),
        rows.iter().map(row),
    ))
}
