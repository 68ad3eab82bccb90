//! Dividing cases into folds.

use ndarray::ArrayView2;
use rand::seq::SliceRandom;

use crate::host::random::stream;

/// A fold for each row of `truth`, dealt so that each fold has its share of the rare labels.
pub fn deal_folds(truth: ArrayView2<bool>, folds: usize, seed: u64) -> Vec<usize> {
    let count = |label: usize| truth.column(label).iter().filter(|&&has| has).count();
    let counts: Vec<usize> = (0..truth.ncols()).map(count).collect();
    let rarest_label = |&row: &usize| {
        let labels = (0..truth.ncols()).filter(|&label| truth[[row, label]]);
        labels.map(|label| (counts[label], label)).min()
    };
    let mut rows: Vec<usize> = (0..truth.nrows()).collect();
    rows.shuffle(&mut stream(seed, 0));
    rows.sort_by_cached_key(rarest_label);
    let mut dealt = vec![0; rows.len()];
    for (place, row) in rows.into_iter().enumerate() {
        dealt[row] = place % folds;
    }
    dealt
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_label_reaches_every_fold() {
        let truth =
            ndarray::Array2::from_shape_fn((100, 2), |(row, label)| [row % 2 == 0, row < 5][label]);
        let folds = deal_folds(truth.view(), 5, 3);
        let mut of_rare = folds[..5].to_vec();
        of_rare.sort();
        assert_eq!(of_rare, [0, 1, 2, 3, 4]);
        assert!((0..5).all(|fold| folds.iter().filter(|&&f| f == fold).count() == 20));
    }
}
