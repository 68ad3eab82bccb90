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

/// How steeply `link` rises from `base` over a `difference`.
fn slope(base: f64, difference: f64, link: impl Fn(f64) -> f64) -> f64 {
    let size = base.abs().max(1.0);
    let run = if difference.abs() < 1e-9 * size {
        1e-7 * size
    } else {
        difference
    };
    (link(base + run) - link(base)) / run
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

    /// Makes these the shares of `link` of the score. All values are scaled alike, so that they still
    /// add up.
    pub fn bend(&mut self, link: impl Fn(f64) -> f64) {
        let slope = slope(self.base, self.values.iter().sum(), &link);
        self.values.iter_mut().for_each(|value| *value *= slope);
        self.variances
            .iter_mut()
            .for_each(|variance| *variance *= slope * slope);
        self.base = link(self.base);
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
