//! Data with gaps, bounds, conditions, sources and several numbers.

use ndarray::Array2;
use proptest::prelude::*;
use serde_json::{Value, json};
use sillage::base::Job;
use sillage::base::random::stream;
use sillage::learn::linear::LinearOptions;
use sillage::learn::trees::{BoostingOptions, ForestOptions};
use sillage::learn::{Loss, Observation, TrainingSet};

use crate::support::*;

const LEARNERS: [&str; 5] = [
    r#"learner: "linear", l2: 0.1"#,
    r#"learner: "forest", trees: 30, feature_share: 1"#,
    r#"learner: "extra_trees", trees: 30, feature_share: 1"#,
    r#"learner: "boosting", trees: 100, learning_rate: 0.2"#,
    r#"learner: "mlp", dense: [32], dropout: 0, batch: 16"#,
];

#[test]
fn one_model_learns_numbers_of_any_size_through_gaps_and_survives_a_file() {
    for learner in LEARNERS {
        let (figures, same, labels): (Vec<Value>, bool, Vec<String>) = User::new().value(&format!(
            r#"let rows = [];
            for (row, index) in odorants().head(200) {{
                rows.push(#{{
                    smiles: row.smiles,
                    mass: if index % 3 == 0 {{ () }} else {{ 1e4 * row.smiles.weight }},
                    oxygen: if index % 3 == 1 {{ "n/a" }} else {{ 1e-3 * row.smiles.matches("[#8]").len }},
                }});
            }}
            let data = dataset(rows, #{{ targets: ["mass", "oxygen"] }});
            let mine = train(data, #{{ {learner}, encoder: "graph", folds: 3 }});
            mine.save("m.safetensors");
            let saved = model("m.safetensors");
            [saved.validation.by_label, saved.predict(rows) == mine.predict(rows) && saved.evaluate(data).pearson > 0.9, saved.labels]"#
        ));
        assert!(same && labels == ["mass", "oxygen"], "{learner}");
        for figure in figures {
            assert_eq!(figure["molecules"], 133, "{learner}");
            assert!(
                figure["pearson"].as_f64() > Some(0.85),
                "{learner}: {figure}"
            );
        }
    }
}

#[test]
fn a_bound_is_learned_as_a_bound() {
    // A third of the weights are given only as over 160. As exact values they would bend the line.
    let (bounded, capped, scored): (f64, f64, usize) = value(
        r#"let rows = odorants().head(200).select(["smiles"]);
        let fit = |over| train(
            rows.add_column("weight", |row| if row.smiles.weight > 160 { over } else { row.smiles.weight }),
            #{ target: "weight", learner: "linear", encoder: "graph", l2: 0.1 });
        let mine = fit.call(">160");
        [mine.predict("dodecyl acetate").scores.weight, fit.call(160).predict("dodecyl acetate").scores.weight, mine.validation.molecules]"#,
    );
    assert!(
        (bounded - 228.4).abs() < 10.0 && capped < 200.0,
        "{bounded} {capped}"
    );
    assert!(scored < 150, "{scored}");
}

#[test]
fn repeats_at_other_conditions_stay_apart_and_on_one_side_of_a_split() {
    let user = User::new();
    user.write(
        "f.csv",
        "name,Dilution,rating,split\ncitral,1e-5,10,train\ncitral,0.1%,70,test\ncitral,\"1/1,000\",80,train\nindole,1e-5,<5,train\nindole,1e-5,<2,train\n",
    );
    let rows = |more: &str| {
        let code = format!(
            r#"let d = dataset("f.csv", #{{ target: "rating", {more} }}); [d.conditions, d.table.rating, d.table.split]"#
        );
        serde_json::from_str::<Value>(&user.run(&["-e", &code, "--format", "json"]).out).unwrap()
    };
    assert_eq!(
        rows(""),
        json!([["Dilution"], [10.0, 75.0, "<=2"], ["test", "test", "train"]])
    );
    assert_eq!(rows("conditions: []")[1], json!([160.0 / 3.0, "<=2"]));
}

const RATINGS: &str = r#"let rows = [];
    for row in odorants().head(40) {
        for power in [-5, -3, -1] {
            for medium in ["water", "Oil"] {
                let rating = row.smiles.heavy_atoms + 10 * power + if medium == "water" { 100 } else { 60 };
                rows.push(#{ smiles: row.smiles, dilution: 10.0 ** power, medium: medium, rating: rating });
            }
        }
    }
    let data = dataset(rows, #{ target: "rating" });
    let mine = train(data, #{ learner: "linear", encoder: "graph", l2: 0.01 });"#;

#[test]
fn a_model_at_other_conditions_is_a_model_like_any_other() {
    let found: [f64; 6] = User::new().value(&format!(
        r#"{RATINGS}
        let weak = mine.at(#{{ dilution: "0.01%", medium: "oil" }});
        weak.save("weak.safetensors");
        let score = |model, molecule| model.predict(molecule).scores.rating;
        let row = #{{ smiles: "hexanal", dilution: 0.1, medium: "water" }};
        let folds = cross_validate(data, mine.recipe).predictions().group_by("smiles", |rows| #{{ folds: rows.group_by("fold").len }});
        [score.call(mine, "hexanal"), score.call(mine, row), score.call(model("weak.safetensors"), row),
         weak.lime("hexanal", #{{ samples: 300 }}).score, mine.evaluate(data).mse, folds.folds.sum() / folds.len]"#
    ));
    // Hexanal has 7 heavy atoms.
    for (found, expected) in found.into_iter().zip([57.0, 97.0, 27.0, 27.0, 0.0, 1.0]) {
        assert!((found - expected).abs() < 0.3, "{found} for {expected}");
    }
    assert_says(
        &shown(&format!(r#"{RATINGS} mine.predict("citral")"#)),
        "At dilution 0.00001 and medium water.",
    );
    for (conditions, message) in [
        ("dilution: 0.5", "from 0.00001 to 0.1"),
        (r#"medium: "air""#, "cannot predict at medium \"air\""),
        ("dilutoin: 0.1", "did you mean \"dilution\""),
    ] {
        assert_says(
            &error(&format!("{RATINGS} mine.at(#{{ {conditions} }})")),
            message,
        );
    }
}

#[test]
fn a_row_at_a_level_that_was_not_learned_is_one_bad_row_of_a_screen() {
    let user = User::new();
    user.write("rows.csv", "smiles,dilution\nCCO,0.5\nCCS,0.001\n");
    user.run(&["-e", &format!(r#"{RATINGS} mine.save("m.safetensors")"#)])
        .ok();
    let csv = user
        .run(&[
            "predict",
            "--input",
            "rows.csv",
            "--model",
            "m.safetensors",
            "--format",
            "csv",
        ])
        .ok();
    assert_eq!(
        csv.lines()
            .map(|line| line.contains("cannot predict at"))
            .collect::<Vec<_>>(),
        [false, true, false]
    );
}

#[test]
fn a_label_that_a_source_never_uses_is_not_learned_as_absent() {
    for learner in [
        r#""logistic", l2: 0.1"#,
        r#""forest", trees: 30"#,
        r#""boosting", trees: 60, learning_rate: 0.3"#,
        r#""gnn", width: 16, dense: [16], batch: 16, epochs: 20"#,
    ] {
        // Only one source in four has the word "ester".
        let [masked, again, plain]: [f64; 3] = value(&format!(
            r#"let rows = [];
            for (row, index) in odorants() {{
                let words = if index % 4 == 0 {{ ["ester", "alcohol"] }} else {{ ["alcohol"] }};
                rows.push(#{{ smiles: row.smiles, panel: `${{index % 4}}`, labels: words.filter(|word| row.has(word)) }});
            }}
            let data = dataset(rows, #{{ source: "panel" }});
            [data, data.table, rows].map(|data| train(data, #{{ learner: {learner}, encoder: "maccs", folds: 2 }}).validation.by_label[1].precision)"#
        ));
        assert!(
            masked > 0.7 && again > 0.7 && plain < 0.45,
            "{learner}: {masked} {again} {plain}"
        );
    }
}

#[test]
fn a_mark_that_is_not_available_is_unknown_and_a_blank_is_a_no() {
    let user = User::new();
    user.write("f.csv", "name,rose,green\ncitral,x,n/a\nindole,,x\n");
    assert_eq!(
        user.value::<Value>(r#"let t = dataset("f.csv", #{ labels: ["rose", "green"] }).table; [t.labels, t.unknown_labels]"#),
        json!([[["rose"], ["green"]], [["green"], []]])
    );
}

#[test]
fn models_of_format_1_predict_what_they_did_and_so_after_saving_as_format_2() {
    let folder = root().join("tests/data/format_1");
    let stored: Value = serde_json::from_str(include_str!("../data/format_1/scores.json")).unwrap();
    for (name, expected) in stored.as_object().unwrap() {
        let path = folder.join(format!("{name}.safetensors"));
        let molecules = json!(
            expected
                .as_array()
                .unwrap()
                .iter()
                .map(|row| &row["smiles"])
                .collect::<Vec<_>>()
        );
        let both: [Vec<Value>; 2] = User::new().value(&format!(
            r#"model({path:?}).save("new.safetensors"); [{path:?}, "new.safetensors"].map(|path| model(path).predict({molecules}))"#
        ));
        for (row, expected) in both
            .concat()
            .iter()
            .zip(expected.as_array().unwrap().iter().cycle())
        {
            for (column, expected) in expected.as_object().unwrap() {
                // The last bits of a score depend on the processor.
                let is_near = row[column]
                    .as_f64()
                    .zip(expected.as_f64())
                    .is_some_and(|(a, b)| (a - b).abs() < 1e-5 * b.abs().max(1.0));
                assert!(
                    is_near || row[column] == *expected,
                    "{name}: {row} for {expected}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn rows_of_which_nothing_is_known_change_no_fit(values in prop::collection::vec(-9.0f32..9.0, 12), unknown in 1..6usize) {
        // The further rows repeat features, so that the bins of the trees stay the same.
        let training = |extra: usize| TrainingSet {
            origins: Vec::new(),
features: Array2::from_shape_fn((12 + extra, 1), |(row, _)| (row % 12) as f32 / 6.0 - 1.0),
            targets: Array2::from_shape_fn((12 + extra, 1), |(row, _)| values.get(row).map_or(Observation::Unknown, |&value| Observation::Exact(value))),
            weights: vec![1.0; 12 + extra],
            loss: Loss::Squared,
        };
        let (job, features) = (Job::default(), training(0).features);
        let [without, with] = [0, unknown].map(|extra| {
            let (training, stage) = (training(extra), job.stage("", 0));
            let forest = ForestOptions { trees: 3, ..Default::default() };
            let boosting = BoostingOptions { trees: 5, row_share: 1.0, ..Default::default() };
            [
                LinearOptions { l2: 1.0 }.fit(&training, &stage).unwrap().predict(features.view()),
                forest.fit(&training, false, &mut stream(0, 0), &stage).unwrap().predict(features.view()),
                boosting.fit(&training, &mut stream(0, 0), &stage).unwrap().predict(features.view()),
            ]
        });
        for (without, with) in without.iter().zip(&with) {
            prop_assert!((without - with).iter().all(|gap| gap.abs() < 5e-3), "{without} {with}");
        }
    }
}
