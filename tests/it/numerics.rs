use std::collections::HashMap;

use itertools::Itertools;
use ndarray::Array2;
use proptest::prelude::*;
use rand::RngExt;
use serde_json::json;
use sillage::base::random::stream;
use sillage::learn::metrics::{MultiLabelScores, auprc, auroc};
use sillage::learn::regression::{Observation, Sample};
use sillage::learn::significance::{holm, p_value};

use crate::support::*;

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found
        .iter()
        .zip_eq(expected)
        .all(|(a, b)| (a - b).abs() <= tolerance * b.abs().max(1.0));
    assert!(close, "{found:?} is not {expected:?}");
}

/// Rows of -1, 0 and 1, in clusters of four, with `noise` both within and between clusters.
fn observations(seed: u64, slopes: &[f64], noise: f64) -> (Vec<Vec<f32>>, Vec<Observation>) {
    let mut rng = stream(seed, 0);
    let row = |index: usize| {
        let x = slopes
            .iter()
            .map(|_| f32::from(rng.random_range(-1_i8..=1)))
            .collect_vec();
        let signal: f64 = x
            .iter()
            .zip(slopes)
            .map(|(&x, slope)| f64::from(x) * slope)
            .sum();
        let shared = stream(seed, 1 + index as u64 / 4).random_range(-3.0..3.0) * f64::from(x[0]);
        let observation = Observation {
            features: (0..).zip(x.clone()).filter(|&(_, x)| x != 0.0).collect(),
            response: 2.0 + signal + noise * (shared + rng.random_range(-1.0..1.0)),
            weight: rng.random_range(0.1..1.0),
            cluster: index / 4,
        };
        (x, observation)
    };
    (0..2_000).map(row).unzip()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn auroc_is_the_share_of_pairs_in_the_right_order(cases in prop::collection::vec((0..6_u8, any::<bool>()), 2..40)) {
        let (scores, truth): (Vec<f64>, Vec<bool>) = cases.iter().map(|&(score, truth)| (f64::from(score), truth)).unzip();
        let pairs = cases.iter().cartesian_product(&cases).filter(|(a, b)| a.1 && !b.1);
        let wins = pairs.map(|(a, b)| f64::from(a.0.cmp(&b.0) as i8 + 1) / 2.0).collect_vec();
        match auroc(&scores, &truth) {
            Some(area) => assert_close(&[area], &[wins.iter().sum::<f64>() / wins.len() as f64], 1e-12),
            None => prop_assert!(wins.is_empty()),
        }
    }

    #[test]
    fn an_exact_plane_is_recovered_with_a_finite_t(seed: u64, slopes in prop::collection::vec(-3.0..3.0, 1..6)) {
        let (_, rows) = observations(seed, &slopes, 0.0);
        let sample = Sample::new(&rows, slopes.len());
        let fit = sample.fit(&(0..slopes.len() as u32).collect_vec());
        assert_close(&fit.coefficients, &slopes, 1e-9);
        prop_assert!(sample.robust_t(&fit).iter().all(|t| t.is_finite()));
    }
}

#[test]
fn known_answers() {
    // Precision is 1 at the first positive and 2/3 at the second.
    assert_close(
        &[auprc(&[0.9, 0.8, 0.7], &[true, false, true]).unwrap()],
        &[5.0 / 6.0],
        1e-12,
    );
    assert_close(&[p_value(2.228, 10.0)], &[0.05], 1e-4);
    assert_eq!(holm(&[0.04, 0.01, 0.03], 0.05), [false, true, false]);
}

#[test]
#[ignore = "needs Python"]
fn scores_equal_those_of_scikit_learn() {
    let mut rng = stream(3, 0);
    let truth = Array2::from_shape_fn((300, 8), |(_, label)| {
        rng.random_bool(0.05 * (1 + label) as f64)
    });
    // Rounded, so that there are ties.
    let scores =
        truth.mapv(|truth| (10.0 * (0.3 * f64::from(truth) + rng.random::<f64>())).round());
    let predicted = scores.mapv(|score| score > 8.0);
    fn rows<T: Clone>(matrix: &Array2<T>) -> Vec<Vec<T>> {
        matrix.rows().into_iter().map(|row| row.to_vec()).collect()
    }
    let case =
        json!({ "truth": rows(&truth), "scores": rows(&scores), "predicted": rows(&predicted) });
    let expected: HashMap<String, Vec<f64>> = oracle("multilabel_scores", &case);
    for (name, found) in
        MultiLabelScores::of(scores.view(), predicted.view(), truth.mapv(Some).view())
            .unwrap()
            .averages()
    {
        assert_close(&found.values(), &expected[name], 1e-12);
    }
}

#[test]
#[ignore = "needs Python"]
fn regression_equals_that_of_statsmodels() {
    let (x, rows) = observations(4, &[0.5, -1.0, 0.0], 1.0);
    let case = json!({
        "x": x,
        "y": rows.iter().map(|row| row.response).collect_vec(),
        "weights": rows.iter().map(|row| row.weight).collect_vec(),
        "clusters": rows.iter().map(|row| row.cluster).collect_vec(),
    });
    let expected: HashMap<String, Vec<f64>> = oracle("regression", &case);
    let sample = Sample::new(&rows, 3);
    let fit = sample.fit(&[0, 1, 2]);
    assert_close(&fit.coefficients, &expected["coefficients"], 1e-9);

    // The first slope varies by cluster, so there the clustered error is the larger.
    let robust = sample.robust_t(&fit);
    assert_close(&robust[..1], &expected["clustered_t"][..1], 0.005);
    assert!(
        robust
            .iter()
            .zip(&expected["clustered_t"])
            .all(|(ours, theirs)| ours.abs() <= theirs.abs())
    );
}
