//! Interventional TreeSHAP (Lundberg et al. 2020): exact values against each of some background cases.
//!
//! A leaf is reached by the coalitions that hold the `a` features on which it follows the case, and
//! none of the `b` on which it follows the background. Its value goes to the first with the weight
//! `(a - 1)! b! / (a + b)!` each, and is taken from the others likewise. The weights are built up as
//! products of fractions, so nothing cancels and any depth is safe.
//!
//! Background cases that have turned the same way so far share one walk, as the bits of a word.

use itertools::{Itertools, izip};
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use super::{Shares, slope};
use crate::trees::{Node, Tree, Trees};

/// The trees of one piece of parallel work.
const TREES_AT_ONCE: usize = 16;
/// The background cases of one walk.
const LANES: usize = u64::BITS as usize;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Undecided,
    Case,
    Background,
}

struct Walk<'a> {
    case: &'a [f32],
    /// For each feature, its value in each background case.
    background: &'a [[f32; LANES]],
    /// What the values against each background case count.
    weights: [f64; LANES],
    output: u16,
    /// Whose value each feature takes on the way to this node.
    sides: Vec<Side>,
    values: Vec<f64>,
}

fn members(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize % LANES)
}

/// What each feature adds to `link` of one output of `trees`, on the way from a row of `background` to `case`; on average
/// over those rows.
pub fn of_trees(
    trees: &Trees,
    output: usize,
    case: &[f32],
    background: ArrayView2<f32>,
    link: impl Fn(f64) -> f64,
) -> Shares {
    let (mut shares, count) = (Shares::none(case.len()), background.nrows() as f64);
    let score = trees.predict(ndarray::aview1(case).insert_axis(Axis(0)))[[0, output]];
    for rows in background.axis_chunks_iter(Axis(0), LANES) {
        let mut weights = [0.0; LANES];
        for (weight, &base) in izip!(&mut weights, trees.predict(rows).column(output)) {
            *weight = slope(base, score - base, &link) / count;
            shares.base += link(base) / count;
        }
        let lanes = |feature: usize| {
            std::array::from_fn(|lane| rows.get((lane, feature)).copied().unwrap_or(0.0))
        };
        let background = (0..case.len()).map(lanes).collect_vec();
        let walk = |trees: &[Tree]| {
            let mut walk = Walk {
                case,
                background: &background,
                weights,
                output: output as u16,
                sides: vec![Side::Undecided; case.len()],
                values: vec![0.0; case.len()],
            };
            for tree in trees.iter().filter(|tree| tree.has_output(output as u16)) {
                walk.visit(tree, 0, u64::MAX >> (LANES - rows.nrows()), (0.0, 0.0), 1.0);
            }
            walk.values
        };
        for values in trees
            .trees
            .par_chunks(TREES_AT_ONCE)
            .map(walk)
            .collect::<Vec<_>>()
        {
            izip!(&mut shares.values, values).for_each(|(sum, value)| *sum += value);
        }
    }
    shares
}

impl Walk<'_> {
    /// What the leaves under `at` give to each feature that has followed the case so far, and take from each that has followed
    /// the background, for a `set` of background cases. `chance` is `a! b! / (a + b)!`.
    fn visit(
        &mut self,
        tree: &Tree,
        mut at: usize,
        mut set: u64,
        (a, b): (f64, f64),
        chance: f64,
    ) -> (f64, f64) {
        let mut total = (0.0, 0.0);
        let mut add = |(given, taken): (f64, f64)| total = (total.0 + given, total.1 + taken);
        while set != 0 {
            let (feature, threshold, right) = match tree.nodes()[at] {
                Node::Split {
                    feature,
                    threshold,
                    right,
                } => (usize::from(feature), threshold, right as usize),
                Node::Leaf { start, length } => {
                    let entry = tree
                        .entries(start, length)
                        .iter()
                        .find(|entry| entry.0 == self.output);
                    let weight: f64 = members(set).map(|lane| self.weights[lane]).sum();
                    let worth = chance * weight * entry.map_or(0.0, |entry| entry.1.into());
                    add((worth / a.max(1.0), worth / b.max(1.0)));
                    break;
                }
            };
            let goes_left = self.case[feature] <= threshold;
            let (ours, other) = if goes_left {
                (at + 1, right)
            } else {
                (right, at + 1)
            };
            let (side, theirs) = (self.sides[feature], &self.background[feature]);
            let parting = match side {
                Side::Case => 0,
                _ => members(set).fold(0, |parting, lane| {
                    parting | u64::from((theirs[lane] <= threshold) != goes_left) << lane
                }),
            };
            if parting != 0 && side == Side::Background {
                add(self.visit(tree, other, parting, (a, b), chance));
            } else if parting != 0 {
                let step = chance / (a + b + 1.0);
                self.sides[feature] = Side::Case;
                let with = self.visit(tree, ours, parting, (a + 1.0, b), step * (a + 1.0));
                self.sides[feature] = Side::Background;
                let without = self.visit(tree, other, parting, (a, b + 1.0), step * (b + 1.0));
                self.sides[feature] = Side::Undecided;
                self.values[feature] += with.0 - without.1;
                add((with.0 + without.0, with.1 + without.1));
            }
            (at, set) = (ours, set & !parting);
        }
        total
    }
}
