//! Features as small whole numbers, so that a split is found in one pass over a node.

use itertools::Itertools;
use ndarray::ArrayView2;

/// The most bins of one feature.
pub(super) const MAX_BINS: usize = 256;

/// One feature.
pub(super) struct Binned {
    /// The column that it comes from.
    pub column: usize,
    /// Each row's bin.
    pub bins: Vec<u8>,
    /// The least and the greatest value in each bin.
    ranges: Vec<(f32, f32)>,
}

impl Binned {
    /// The columns that vary. A value has a bin to itself if there are bins enough.
    pub fn all(features: ArrayView2<f32>) -> Vec<Self> {
        let columns = features.columns().into_iter().enumerate();
        let binned = columns.map(|(column, values)| Self::new(column, &values.to_vec()));
        binned.filter(|binned| binned.ranges.len() > 1).collect()
    }

    fn new(column: usize, values: &[f32]) -> Self {
        let distinct = values
            .iter()
            .copied()
            .sorted_by(f32::total_cmp)
            .dedup()
            .collect_vec();
        let runs = distinct.chunks(distinct.len().div_ceil(MAX_BINS).max(1));
        let ranges = runs.map(|run| (run[0], run[run.len() - 1])).collect_vec();
        let bin = |&value: &f32| ranges.partition_point(|range| range.1 < value) as u8;
        Self {
            column,
            bins: values.iter().map(bin).collect(),
            ranges,
        }
    }

    /// Lists the bins of some `rows` in order, and counts them. `is_used` knows the same of each bin, which is quicker for many rows.
    #[inline(always)]
    pub fn used(
        &self,
        rows: &[usize],
        is_used: impl Fn(usize) -> bool,
        list: &mut [u8; MAX_BINS],
    ) -> usize {
        let mut count = 0;
        if 4 * rows.len() > self.ranges.len() {
            for bin in 0..self.ranges.len().min(MAX_BINS) {
                list[count % MAX_BINS] = bin as u8;
                count += usize::from(is_used(bin));
            }
            return count;
        }
        let mut words = [0_u64; MAX_BINS / 64];
        rows.iter()
            .map(|&row| usize::from(self.bins[row]))
            .for_each(|bin| words[bin / 64] |= 1 << (bin % 64));
        for (place, mut word) in words.into_iter().enumerate() {
            while word != 0 {
                list[count % MAX_BINS] = (64 * place) as u8 + word.trailing_zeros() as u8;
                (count, word) = (count + 1, word & (word - 1));
            }
        }
        count
    }

    /// The value halfway between two bins. Those of `low` are at or below it, and those of `high` above.
    pub fn between(&self, low: usize, high: usize) -> f32 {
        let (below, above) = (self.ranges[low].1, self.ranges[high].0);
        Some(below.midpoint(above))
            .filter(|&middle| middle < above)
            .unwrap_or(below)
    }
}
