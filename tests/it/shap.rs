//! Shapley values.

use std::convert::Infallible;

use itertools::Itertools;
use ndarray::Array2;
use ndarray::Axis;
use proptest::prelude::*;
use rand::RngExt;
use serde::Deserialize;
use sillage::base::Job;
use sillage::base::random::stream;
use sillage::chem::{Molecule, parts};
use sillage::data::odorants;
use sillage::learn::shapley::{self, Coalition};
use sillage::learn::trees::{BoostingOptions, ForestOptions, Trees};
use sillage::learn::{Loss, TrainingSet};

use crate::learners::{QUICK, ROWS};
use crate::support::*;

fn training(features: Array2<f32>, targets: Array2<f32>) -> TrainingSet {
    TrainingSet {
        weights: vec![1.0; targets.nrows()],
        features,
        targets: targets.mapv(sillage::learn::Observation::Exact),
        loss: Loss::Squared,
        origins: Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn tree_shap_equals_brute_force_and_trees_survive_packing(seed: u64, boosted: bool) {
        let (mut rng, job) = (stream(seed, 0), Job::default());
        let mut random = |shape| Array2::from_shape_simple_fn(shape, || rng.random_range(0..5) as f32);
        let (training, stage) = (training(random((40, 6)), random((40, 2))), job.stage("", 0));
        let trees = if boosted {
            BoostingOptions { trees: 4, ..BoostingOptions::default() }.fit(&training, &mut rng, &stage)
        } else {
            ForestOptions { trees: 4, leaf: 1, ..ForestOptions::default() }.fit(&training, seed % 2 == 0, &mut rng, &stage)
        };
        let trees = trees.unwrap();
        prop_assert_eq!(Trees::unpack(trees.start.clone(), &trees.pack(), 6), Some(trees.clone()));

        let [case, other] = [0, 1].map(|row| training.features.row(row).to_vec());
        let game = |coalitions: &[Coalition]| {
            let rows = Array2::from_shape_fn((coalitions.len(), 6), |(row, at)| if coalitions[row][at] { case[at] } else { other[at] });
            Ok::<_, Infallible>(trees.predict(rows.view()).column(1).to_vec())
        };
        let (fast, slow) = (shapley::of_trees(&trees, 1, &case, training.features.select(Axis(0), &[1]).view(), |it| it), shapley::exact(6, game).unwrap());
        prop_assert!((fast.base - slow.base).abs() < 1e-9);

        // Many background cases share their walks, in words of 64.
        let background = training.features.select(Axis(0), &(0..70).map(|row| row % training.features.nrows()).collect::<Vec<_>>());
        let mut mean = shapley::Shares::none(6);
        for row in background.axis_chunks_iter(Axis(0), 1) {
            let mut alone = shapley::of_trees(&trees, 1, &case, row, |it| it);
            alone.bend(f64::tanh);
            mean.add(&alone, 1.0 / 70.0, 0..6);
        }
        let together = shapley::of_trees(&trees, 1, &case, background.view(), f64::tanh);
        prop_assert!(together.values.iter().zip(&mean.values).all(|(a, b)| (a - b).abs() < 1e-7) && (together.base - mean.base).abs() < 1e-9);
        prop_assert!(fast.values.iter().zip(&slow.values).all(|(a, b)| (a - b).abs() < 1e-9), "{fast:?} {slow:?}");
    }
}

/// Each feature singles out one case, so the tree is a chain of 150 splits.
#[test]
fn tree_shap_adds_up_at_any_depth() {
    let training = training(
        Array2::eye(151),
        Array2::from_shape_fn((151, 1), |(row, _)| (row as f32).sin()),
    );
    let options = ForestOptions {
        trees: 1,
        leaf: 1,
        feature_share: 1.0,
        depth: None,
    };
    let trees = options
        .fit(
            &training,
            true,
            &mut stream(0, 0),
            &Job::default().stage("", 0),
        )
        .unwrap();
    assert_eq!(trees.trees[0].nodes().len(), 301);
    let rows = Array2::from_shape_fn((2, 151), |(row, feature)| {
        f32::from(row == 1 && feature % 7 != 0)
    });
    let scores = trees.predict(rows.view());
    for (case, other) in [(0, 1), (1, 0)] {
        let shares = shapley::of_trees(
            &trees,
            0,
            &rows.row(case).to_vec(),
            rows.select(Axis(0), &[other]).view(),
            |it| it,
        );
        assert!(
            (shares.base + shares.values.iter().sum::<f64>() - scores[[case, 0]]).abs() < 1e-12
        );
    }
}

#[derive(Debug, Deserialize)]
struct Row {
    name: String,
    value: f64,
    error: f64,
}

#[derive(Debug, Deserialize)]
struct Attribution {
    base: f64,
    prediction: f64,
    values: Vec<Row>,
    method: String,
    background: String,
}

impl Attribution {
    #[track_caller]
    fn checked(self) -> Self {
        let sum: f64 = self.values.iter().map(|row| row.value).sum();
        assert!(
            (self.base + sum - self.prediction).abs() < 1e-6,
            "{} + {sum} is not {}: {}",
            self.base,
            self.prediction,
            self.method
        );
        self
    }

    #[track_caller]
    fn of(code: &str) -> Self {
        value::<Self>(code).checked()
    }
}

#[test]
fn the_values_of_every_kind_of_model_add_up() {
    let mut recipes = QUICK
        .map(|(learner, options)| format!(r#"[grades, #{{ learner: "{learner}", {options} }}]"#))
        .to_vec();
    recipes.extend([
        r#"[answers, #{ learner: "boosting", trees: 9 }]"#,
        r#"[numbers, #{ leaf: 1, trees: 9, encoder: "morgan" }]"#,
        r#"[grades, #{ approach: "two_step", trees: 3, encoder: "maccs" }]"#,
        r#"[grades, #{ learner: ["forest", "gnn"], trees: 3, epochs: 1, width: 4, dense: [] }]"#,
    ].map(str::to_owned));
    let all: Vec<Attribution> = value(&format!(
        r#"{ROWS} [{}].map(|it| train(it[0], it[1]).shap("linalyl acetate"))"#,
        recipes.join(", ")
    ));
    for attribution in all.into_iter().map(Attribution::checked) {
        assert!(attribution.values[0].value.abs() > 0.0);
        assert_eq!(
            attribution.method == "TreeSHAP" || attribution.method.starts_with("exact"),
            attribution.values.iter().all(|row| row.error == 0.0)
        );
    }
}

#[test]
fn sampled_values_name_their_background_and_agree_within_their_errors() {
    let [first, second] = [1, 2].map(|seed| {
        Attribution::of(&format!(
            r#"model("strength").shap("citral", #{{ seed: {seed} }})"#
        ))
    });
    assert_says(&first.background, "40 training molecules");
    assert_eq!(first.values.len(), 217 + 166 + 8);
    for row in &first.values[..20] {
        let other = second
            .values
            .iter()
            .find(|other| other.name == row.name)
            .unwrap();
        assert!(
            row.error > 0.0 && (row.value - other.value).abs() < 4.0 * row.error.hypot(other.error),
            "{row:?} {other:?}"
        );
    }
    let against =
        Attribution::of(r#"model("strength").shap("citral", #{ background: "geraniol" })"#);
    assert_eq!(against.background, "geraniol");
    assert!((against.base - value::<f64>(r#"smell("geraniol").strength"#)).abs() < 1e-6);
}

#[test]
fn a_closure_is_explained_by_fragments_with_known_values() {
    let rule = Attribution::of(r#"model(|m| m.has("[#16]")).shap("methional")"#);
    assert_eq!((rule.values[0].name.as_str(), rule.base), ("sulfide", 0.0));
    assert!((rule.values[0].value - 1.0).abs() < 1e-12);

    // A methyl in place of a hydrogen adds one CH2.
    let weight = Attribution::of(r#"model(|m| m.weight).shap("toluene")"#);
    assert!(weight.values[1].name == "CH3" && (weight.values[1].value - 14.027).abs() < 1e-3);
}

#[test]
fn the_graph_net_credits_the_ester_for_fruity_and_the_sulfur_for_sulfurous() {
    assert_eq!(
        Attribution::of(r#"model("scent").shap("ethyl butyrate", "fruity")"#).values[0].name,
        "ester"
    );
    let atoms = Attribution::of(
        r#"model("scent").shap("CCCCCCCCCCCCS", "sulfurous", #{ players: "atoms" })"#,
    );
    assert!(atoms.values[0].name == "S12" && atoms.values[0].error > 0.0);
    assert_says(
        &error(r#"model("strength").shap("citral", #{ players: "atoms" })"#),
        "\"fragments\" work for any model",
    );
}

#[test]
fn the_parts_of_every_odorant_are_molecules_and_together_are_itself() {
    for odorant in odorants::all() {
        let molecule = mol(odorant.smiles);
        let (parts, count) = (parts::of(&molecule).unwrap(), molecule.graph().atoms.len());
        assert!(
            parts
                .iter()
                .flat_map(|part| part.atoms.clone())
                .sorted()
                .eq(0..count)
        );
        let whole = parts::remains(&molecule, &vec![true; count]);
        assert_eq!(
            Molecule::from_smiles(&whole[0]).unwrap(),
            molecule.without_stereo().unwrap()
        );
        for part in &parts {
            let pieces = parts::remains(
                &molecule,
                &(0..count)
                    .map(|atom| !part.atoms.contains(&atom))
                    .collect_vec(),
            );
            let pieces = pieces
                .iter()
                .map(|smiles| Molecule::from_smiles(smiles).unwrap())
                .collect_vec();
            assert_eq!(
                pieces
                    .iter()
                    .map(|piece| piece.graph().atoms.len())
                    .sum::<usize>(),
                count - part.atoms.len()
            );
            assert!(
                pieces
                    .iter()
                    .all(|piece| piece.graph().atoms.iter().all(|atom| !atom.radical))
            );
        }
    }
}

#[test]
fn importance_finds_the_cluster_of_size_in_a_model_of_size() {
    let (name, trend, members, columns): (String, f64, Vec<String>, Vec<String>) = value(&format!(
        r#"{ROWS}
        let found = train(grades, #{{ trees: 10 }}).importance(grades, #{{ molecules: 20, clusters: "silhouette" }}).values;
        [found[0].name, found[0].trend, found[0].members, found.columns]"#
    ));
    assert!(name.starts_with("size: ") && trend > 0.8, "{name} {trend}");
    assert!(members.contains(&"MolWt".to_owned()) && members.contains(&"ExactMolWt".to_owned()));
    assert_eq!(columns[3..7], ["tiny", "small", "medium", "large"]);

    let kinds: Vec<String> =
        value(r#"model(|m| m.has("[#16]")).importance(["CCS", "OCCS", "CCO"]).values.name"#);
    assert_eq!(kinds[0], "thiol");
}

#[test]
fn an_attribution_is_put_into_words_that_pass_the_fact_check() {
    let (text, faults): (String, Vec<String>) = value(
        r#"let parts = model("strength").shap("OCC(O)C(O)CO");
        let text = summarize(parts).text;
        let reply = "";
        for request in prompt(parts).requests { reply += request.split("\n")[0].sub_string(9) + "\n"; }
        [text, fact_check(parts, reply)]"#,
    );
    assert_says(&text, "its polarity");
    assert_eq!(faults, [""; 0], "{text}");
}
