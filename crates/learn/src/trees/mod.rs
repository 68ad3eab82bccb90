//! Decision trees: random forests, extra trees and gradient boosting.

mod bins;
mod fit;
mod grow;
mod packed;

pub use fit::{BoostingOptions, ForestOptions};
pub use packed::Packed;

/// The most features, and the most outputs, that a tree can number.
pub const MAX_COLUMNS: usize = u16::MAX as usize;

/// A node of a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    /// A question. A row at or below the threshold goes on to the next node.
    Split {
        /// The column that it asks about.
        feature: u16,
        /// The greatest value that goes left.
        threshold: f32,
        /// The node for the other rows.
        right: u32,
    },
    /// An answer: a range of the tree's entries.
    Leaf {
        /// The first entry.
        start: u32,
        /// The number of entries.
        length: u16,
    },
}

/// Nodes, each before its left side and that before its right.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    nodes: Vec<Node>,
    /// Outputs with their values. A leaf of a forest has few of a hundred labels, so zeros are left out.
    entries: Vec<(u16, f32)>,
}

impl Tree {
    fn push_leaf(&mut self, entries: impl IntoIterator<Item = (u16, f32)>) {
        let start = self.entries.len();
        self.entries.extend(entries);
        self.nodes.push(Node::Leaf {
            start: start as u32,
            length: (self.entries.len() - start) as u16,
        });
    }

    /// The nodes; the first is the root.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The outputs and values of a leaf.
    pub fn entries(&self, start: u32, length: u16) -> &[(u16, f32)] {
        &self.entries[start as usize..][..length.into()]
    }

    /// Whether any leaf adds to an output.
    pub fn has_output(&self, output: u16) -> bool {
        self.entries.iter().any(|entry| entry.0 == output)
    }

    /// The entries of the leaf that `row` ends in.
    pub fn answer(&self, row: &[f32]) -> &[(u16, f32)] {
        let mut at = 0;
        loop {
            match self.nodes[at] {
                Node::Split {
                    feature,
                    threshold,
                    right,
                } => {
                    at = std::hint::select_unpredictable(
                        row[usize::from(feature)] <= threshold,
                        at + 1,
                        right as usize,
                    )
                }
                Node::Leaf { start, length } => return self.entries(start, length),
            }
        }
    }
}

/// Trees whose answers add up.
#[derive(Clone, Debug, PartialEq)]
pub struct Trees {
    /// What each output starts from.
    pub start: Vec<f32>,
    /// The trees.
    pub trees: Vec<Tree>,
}

impl Trees {
    /// The sum for each output, with a row for each row of `features`.
    pub fn predict(&self, features: ndarray::ArrayView2<f32>) -> ndarray::Array2<f64> {
        let shape = (features.nrows(), self.start.len());
        let mut sums =
            ndarray::Array2::from_shape_fn(shape, |(_, output)| self.start[output].into());
        let rows: Vec<Vec<f32>> = features
            .rows()
            .into_iter()
            .map(|row| row.to_vec())
            .collect();
        // A tree at a time, so that it stays in the cache.
        for tree in &self.trees {
            for (index, row) in rows.iter().enumerate() {
                for &(output, value) in tree.answer(row) {
                    sums[[index, output.into()]] += f64::from(value);
                }
            }
        }
        sums
    }
}
