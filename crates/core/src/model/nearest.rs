//! Finding a molecule's similarity to the nearest of many.

use std::ops::Range;

use itertools::izip;
use sillage_chem::{Count, Molecule};

/// A feature that one molecule in so many has is quicker to read for all molecules than to look up for those.
const COMMON: usize = 12;
/// The molecules that are ruled out at one time.
const LANES: usize = 32;

/// The training set's fingerprints, by feature, so that a search touches only what is shared.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Index {
    /// The Morgan identifiers, in order.
    pub features: Vec<u32>,
    /// Where each feature's entries end in `molecules` and `counts`.
    pub ends: Vec<u32>,
    pub molecules: Vec<u32>,
    pub counts: Vec<u8>,
    /// The [signatures](sillage_chem::Graph::signature) of the training molecules, in order.
    pub signatures: Vec<u32>,
    /// Those of the molecules that the model which it started from had learned.
    pub inherited: Vec<u32>,
}

impl Index {
    /// Where a Morgan feature's entries are.
    pub fn entries(&self, id: u32) -> Range<usize> {
        let Ok(feature) = self.features.binary_search(&id) else {
            return 0..0;
        };
        let start = feature
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous]);
        start as usize..self.ends[feature] as usize
    }
}

/// What a search needs beside the [`Index`], which is all that a file holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Search {
    /// The sum of each molecule's counts.
    totals: Vec<f32>,
    /// The common features, in order, each with its count in every molecule.
    common: Vec<(u32, Vec<i16>)>,
}

impl Search {
    pub fn new(index: &Index, molecules: usize) -> Self {
        let mut totals = vec![0.0; molecules];
        for (&row, &count) in izip!(&index.molecules, &index.counts) {
            totals[row as usize] += f32::from(count);
        }
        let spread_out = |(&id, (&start, &end)): (&u32, (&u32, &u32))| {
            let entries = start as usize..end as usize;
            (entries.len() * COMMON >= molecules).then(|| {
                let mut counts = vec![0; molecules];
                entries.for_each(|entry| {
                    counts[index.molecules[entry] as usize] = index.counts[entry].into()
                });
                (id, counts)
            })
        };
        let ranges = [0].iter().chain(&index.ends).zip(&index.ends);
        Self {
            common: index
                .features
                .iter()
                .zip(ranges)
                .filter_map(spread_out)
                .collect(),
            totals,
        }
    }

    /// The greatest Tanimoto similarity of `molecule` to one of those that are `wanted`, by their rows.
    pub fn nearest(
        &self,
        index: &Index,
        molecule: &Molecule,
        wanted: impl Fn(usize) -> bool,
    ) -> f64 {
        let (mut shared, mut total) = (vec![0_i16; self.totals.len()], 0.0);
        for &Count { id, count } in molecule.fingerprint().features() {
            let count = count as i16;
            total += f32::from(count);
            if let Ok(place) = self.common.binary_search_by_key(&id, |feature| feature.0) {
                izip!(&mut shared, &self.common[place].1)
                    .for_each(|(shared, &theirs)| *shared = shared.wrapping_add(count.min(theirs)));
                continue;
            }
            let entries = index.entries(id);
            for (&row, &theirs) in izip!(&index.molecules[entries.clone()], &index.counts[entries])
            {
                shared[row as usize] = shared[row as usize].wrapping_add(count.min(theirs.into()));
            }
        }
        // Fractions are compared without dividing. Their parts are small whole numbers, so the products are exact.
        let mut best: [f32; 2] = [0.0, 1.0];
        let fraction = |(&shared, theirs): (&i16, &f32)| {
            [f32::from(shared), total + theirs - f32::from(shared)]
        };
        for (chunk, (shared, totals)) in
            izip!(shared.chunks(LANES), self.totals.chunks(LANES)).enumerate()
        {
            let fractions = || shared.iter().zip(totals).map(fraction);
            let beats = |[shared, all]: [f32; 2], best: [f32; 2]| shared * best[1] > best[0] * all;
            if fractions().fold(false, |any, it| any | beats(it, best)) {
                for (lane, it) in fractions().enumerate() {
                    if beats(it, best) && wanted(chunk * LANES + lane) {
                        best = it;
                    }
                }
            }
        }
        f64::from(best[0]) / f64::from(best[1])
    }
}
