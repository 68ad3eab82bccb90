//! The one tree learner under forests and boosting.

use itertools::izip;
use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use sillage_base::random::Rng;

use super::bins::{Binned, MAX_BINS};
use super::{Node, Tree};

/// The columns of a row of sums, before one for each output.
const COUNT: usize = 0;
const WEIGHT: usize = 1;
const OUTPUTS: usize = 2;
/// The features whose histograms are filled in one pass. Most rows of a feature fall into one bin, where each sum would wait for
/// the last; those of other features need not.
const BUNDLE: usize = 4;

/// When a tree stops, and where it looks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Growth {
    pub depth: usize,
    /// The fewest rows in a leaf.
    pub leaf: usize,
    /// The number of features that a split tries.
    pub tries: usize,
    /// Added to a leaf's weight, which shrinks its values.
    pub l2: f64,
    /// Whether each feature offers one random cut instead of its best.
    pub random_cuts: bool,
}

/// What a tree is fitted to. A leaf's values are the sums of `pulls` over the sum of `weights`.
///
/// With weighted targets as the pulls that is a mean, and the splits are those of least squares or
/// of Gini impurity. With gradients and curvatures it is a Newton step.
pub(super) fn sums(weights: &[f64], pulls: ArrayView2<f64>) -> Array2<f64> {
    Array2::from_shape_fn(
        (weights.len(), OUTPUTS + pulls.ncols()),
        |(row, column)| match column {
            COUNT => 1.0,
            WEIGHT => weights[row],
            _ => pulls[[row, column - OUTPUTS]],
        },
    )
}

struct Split {
    feature: usize,
    /// The last bin on the left, and the first on the right.
    bins: (usize, usize),
    gain: f64,
}

pub(super) struct Grower<'a> {
    features: &'a [Binned],
    sums: &'a [f64],
    width: usize,
    growth: Growth,
    /// For each feature of a bundle, a row of sums for each bin; all zeros between uses.
    histograms: Vec<f64>,
    /// The features, in the order in which the last node drew them.
    order: Vec<usize>,
}

impl<'a> Grower<'a> {
    pub fn new(features: &'a [Binned], sums: &'a Array2<f64>, growth: Growth) -> Self {
        Self {
            features,
            sums: sums.as_slice().expect("sums should be row-major"),
            width: sums.ncols(),
            growth,
            histograms: vec![0.0; BUNDLE * MAX_BINS * sums.ncols()],
            order: (0..features.len()).collect(),
        }
    }

    /// A tree on `rows`. `value` makes a leaf's entry of an output's index and its step.
    pub fn grow(
        mut self,
        rows: &mut [usize],
        value: impl Fn(usize, f64) -> (u16, f32),
        rng: &mut Rng,
    ) -> Tree {
        let mut tree = Tree::default();
        // Each waits with its depth, and the split whose right side it is.
        let mut waiting: Vec<(&mut [usize], usize, Option<usize>)> = vec![(rows, 0, None)];
        while let Some((rows, depth, parent)) = waiting.pop() {
            let here = tree.nodes.len();
            if let Some(Node::Split { right, .. }) = parent.map(|parent| &mut tree.nodes[parent]) {
                *right = here as u32;
            }
            let sum = |column: usize| {
                rows.iter()
                    .map(|&row| self.sums[row * self.width + column])
                    .sum()
            };
            let mut total: Vec<f64> = vec![0.0; self.width];
            match total.as_mut_slice() {
                // Column by column the sums stay in registers, and with many outputs row by row they stay in the cache.
                [count, weight, pull] => {
                    (*count, *weight, *pull) = (rows.len() as f64, sum(WEIGHT), sum(OUTPUTS))
                }
                total => rows
                    .iter()
                    .for_each(|&row| add(total, &self.sums[row * self.width..])),
            }
            let splittable = depth < self.growth.depth && rows.len() >= 2 * self.growth.leaf;
            let Some(split) = splittable
                .then(|| self.best_split(rows, &total, rng))
                .flatten()
            else {
                let weight = (total[WEIGHT] + self.growth.l2).max(f64::MIN_POSITIVE);
                let entries = total[OUTPUTS..]
                    .iter()
                    .enumerate()
                    .map(|(output, sum)| value(output, sum / weight));
                tree.push_leaf(entries.filter(|entry| entry.1 != 0.0));
                continue;
            };
            let feature = &self.features[split.feature];
            tree.nodes.push(Node::Split {
                feature: feature.column as u16,
                threshold: feature.between(split.bins.0, split.bins.1),
                right: 0,
            });
            // Without a branch, which would be mispredicted for every other row.
            let mut count = 0;
            for place in 0..rows.len() {
                let goes_left = usize::from(feature.bins[rows[place]]) <= split.bins.0;
                rows.swap(count, place);
                count += usize::from(goes_left);
            }
            let (left, right) = rows.split_at_mut(count);
            waiting.extend([(right, depth + 1, Some(here)), (left, depth + 1, None)]);
        }
        tree
    }

    fn merit(&self, sums: impl Iterator<Item = f64>, weight: f64) -> f64 {
        sums.map(|sum| sum * sum).sum::<f64>() / (weight + self.growth.l2).max(f64::MIN_POSITIVE)
    }

    fn best_split(&mut self, rows: &[usize], total: &[f64], rng: &mut Rng) -> Option<Split> {
        let pulls = |row: usize| &self.sums[row * self.width..][..self.width];
        let unsplit = self.merit(total[OUTPUTS..].iter().copied(), total[WEIGHT]);
        let alone = rows
            .iter()
            .map(|&row| self.merit(pulls(row)[OUTPUTS..].iter().copied(), pulls(row)[WEIGHT]));
        if self.growth.l2 == 0.0 && alone.sum::<f64>() <= unsplit * (1.0 + 1e-9) {
            return None;
        }
        let (mut best, mut varied, mut drawn): (Option<Split>, bool, usize) = (None, false, 0);
        // In a small node most bits of a fingerprint are constant, so it looks on until one is not.
        while drawn < self.order.len() && (drawn < self.growth.tries || !varied) {
            let end = self
                .order
                .len()
                .min(drawn + self.growth.tries.saturating_sub(drawn).clamp(1, BUNDLE));
            for place in drawn..end {
                let other = rng.random_range(place..self.order.len());
                self.order.swap(place, other);
            }
            let bundle = std::array::from_fn(|place| self.order[(drawn + place).min(end - 1)]);
            // An array of a known length lets the compiler keep the sums of the usual case in registers.
            let cuts = match *total {
                [count, weight, pull] => self.best_cuts(bundle, rows, &[count, weight, pull], rng),
                _ => self.best_cuts(bundle, rows, &total.to_vec(), rng),
            };
            for found in cuts.into_iter().take(end - drawn).flatten() {
                varied = true;
                if found.gain
                    > best
                        .as_ref()
                        .map_or(unsplit * (1.0 + 1e-9), |best| best.gain)
                {
                    best = Some(found);
                }
            }
            drawn = end;
        }
        best
    }

    /// The best cut of each feature of a bundle.
    fn best_cuts<Row: Sums>(
        &mut self,
        bundle: [usize; BUNDLE],
        rows: &[usize],
        total: &Row,
        rng: &mut Rng,
    ) -> [Option<Split>; BUNDLE] {
        let (width, cases) = (total.as_ref().len(), self.features[bundle[0]].bins.len());
        let bins = bundle.map(|feature| &self.features[feature].bins[..cases]);
        let histograms = &mut self.histograms[..BUNDLE * MAX_BINS * width];
        for &row in rows {
            let sums = &self.sums[row * width..][..width];
            for (place, bins) in bins.iter().enumerate() {
                add(
                    &mut histograms[(place * MAX_BINS + usize::from(bins[row])) * width..][..width],
                    sums,
                );
            }
        }
        std::array::from_fn(|place| {
            let (feature, histogram) = (
                &self.features[bundle[place]],
                &mut histograms[place * MAX_BINS * width..][..MAX_BINS * width],
            );
            let mut used = [0; MAX_BINS];
            let count = feature.used(rows, |bin| histogram[bin * width + COUNT] > 0.0, &mut used);
            let (bins, gain) = self
                .growth
                .best_cut(histogram, &used[..count], total, rng)?;
            Some(Split {
                feature: bundle[place],
                bins,
                gain,
            })
        })
    }
}

/// A row of sums.
trait Sums: AsRef<[f64]> + AsMut<[f64]> + Clone {}
impl<T: AsRef<[f64]> + AsMut<[f64]> + Clone> Sums for T {}

impl Growth {
    /// The two bins on either side of the best cut of a histogram, and its gain. It leaves the histogram empty.
    #[inline(always)]
    fn best_cut<Row: Sums>(
        &self,
        histogram: &mut [f64],
        used: &[u8],
        total: &Row,
        rng: &mut Rng,
    ) -> Option<((usize, usize), f64)> {
        let mut left = total.clone();
        let (left, total) = (left.as_mut(), total.as_ref());
        left.fill(0.0);
        let drawn = self.random_cuts.then(|| {
            let [first, last] = [used[0], used[used.len() - 1]].map(usize::from);
            let bin = rng.random_range(first..last.max(first + 1));
            used.partition_point(|&used| usize::from(used) <= bin) - 1
        });
        let (mut best, mut gain, least) = (None, -1.0, self.leaf as f64);
        for (place, &bin) in used.iter().enumerate() {
            let sums = &mut histogram[usize::from(bin) * total.len()..][..total.len()];
            add(left, sums);
            sums.fill(0.0);
            let weights = [left[WEIGHT], total[WEIGHT] - left[WEIGHT]]
                .map(|weight| (weight + self.l2).max(1e-100));
            let squares = izip!(&left[OUTPUTS..], &total[OUTPUTS..])
                .map(|(left, all)| left * left * weights[1] + (all - left).powi(2) * weights[0]);
            // The gain is this fraction, and only a better one is worth a division.
            let (above, below) = (squares.sum::<f64>(), weights[0] * weights[1]);
            if above > gain * below
                && left[COUNT] >= least
                && total[COUNT] - left[COUNT] >= least
                && drawn.is_none_or(|drawn| drawn == place)
            {
                (best, gain) = (Some(place), above / below);
            }
        }
        best.map(|place| ((used[place].into(), used[place + 1].into()), gain))
    }
}

#[inline(always)]
fn add(sums: &mut [f64], row: &[f64]) {
    sums.iter_mut()
        .zip(row)
        .for_each(|(sum, value)| *sum += value);
}
