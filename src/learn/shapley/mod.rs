//! Shapley values: exact for trees and for few players, sampled for the rest.

mod game;
mod tree;

pub use game::{Coalition, MAX_EXACT_PLAYERS, exact, sampled};
pub use tree::of_trees;

/// Each player's part of the difference between all of them and none.
#[derive(Clone, Debug, PartialEq)]
pub struct Shares {
    /// The score with no player.
    pub base: f64,
    /// Each player's value. With the base they add up to the score with every player.
    pub values: Vec<f64>,
    /// The variance of each value's estimate; 0 if it is exact.
    pub variances: Vec<f64>,
}

impl Shares {
    /// Nothing for so many players.
    pub fn none(players: usize) -> Self {
        Self {
            base: 0.0,
            values: vec![0.0; players],
            variances: vec![0.0; players],
        }
    }

    /// Adds `weight` times an independent estimate, whose player `i` is our `players[i]`.
    pub fn add(&mut self, other: &Self, weight: f64, players: impl IntoIterator<Item = usize>) {
        self.base += weight * other.base;
        for (player, value, variance) in itertools::izip!(players, &other.values, &other.variances)
        {
            self.values[player] += weight * value;
            self.variances[player] += weight * weight * variance;
        }
    }
}
