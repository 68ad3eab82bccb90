//! Every encoder and learner, on targets that are known functions of the bundled odorants.

use serde_json::{Value, json};

use crate::support::*;

/// `rows` has a number, a grade and an answer of yes or no for each of 170 odorants.
pub const ROWS: &str = r##"
    let rows = [];
    for (row, index) in odorants() {
        if index % 2 == 1 { continue; }
        let weight = row.smiles.weight;
        let size = if weight < 120 { 0 } else if weight < 150 { 1 } else if weight < 190 { 2 } else { 3 };
        rows.push(#{ smiles: row.smiles, weight: weight, size: size, ringed: row.smiles.has("[R]"), noise: (index * index * 7919) % 101 });
    }
    let numbers = dataset(rows, #{ target: "weight" });
    let grades = dataset(rows, #{ target: "size", levels: ["tiny", "small", "medium", "large"] });
    let answers = dataset(rows, #{ target: "ringed" });
"##;

pub const QUICK: [(&str, &str); 9] = [
    ("linear", ""),
    ("logistic", ""),
    ("forest", "trees: 15"),
    ("extra_trees", "trees: 15"),
    ("boosting", "trees: 20, learning_rate: 0.2"),
    ("mlp", "dense: [32], epochs: 12, batch: 16"),
    ("coral", "dense: [32], epochs: 12, batch: 16"),
    (
        "gnn",
        "dense: [16], width: 8, layers: 1, epochs: 10, batch: 16, dropout: 0.1",
    ),
    (
        "dmpnn",
        "dense: [16], width: 8, layers: 2, epochs: 10, batch: 16, dropout: 0.1",
    ),
];

#[test]
fn each_learner_learns_each_target_that_suits_it_and_is_saved_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = json!(folder.path().join("m.safetensors"));
    let mut script = Script::new();
    let mut run = |code: &str| script.run(code, sillage::script::Format::Json);
    run(ROWS).unwrap();
    for (learner, options) in QUICK {
        for (data, figure, unsuited) in [
            ("numbers", "spearman", ["logistic", "coral"]),
            ("grades", "auroc", ["", ""]),
            ("answers", "auroc", ["linear", "coral"]),
        ] {
            let outcome = run(&format!(
                r#"let m = train({data}, #{{ learner: "{learner}", {options} }});
                m.save({path});
                [m.validation.{figure}, model({path}).predict(rows) == m.predict(rows)]"#
            ));
            if unsuited.contains(&learner) {
                assert_says(
                    &outcome.unwrap_err(),
                    &format!("the learner \"{learner}\" predicts"),
                );
                continue;
            }
            let (figure, same): (f64, bool) = serde_json::from_str(&outcome.unwrap()).unwrap();
            assert!(
                figure > 0.85 && same,
                "{learner} on {data}: {figure}, {same}"
            );
        }
    }
}

#[test]
fn each_encoder_tells_size_to_a_table_learner_and_joins_a_graph_net() {
    let figures: Vec<f64> = value(&format!(
        r#"{ROWS}
        let figures = [];
        for encoder in ["graph", "descriptors", "morgan", "maccs", "rdkit", "torsions", "atom_pairs", ["maccs", "morgan"]] {{
            figures.push(cross_validate(numbers, #{{ encoder: encoder, trees: 10, folds: 3 }}).spearman);
        }}
        let net = #{{ learner: "dmpnn", encoder: "descriptors", dense: [16], width: 8, epochs: 8, batch: 16, folds: 3 }};
        figures + [cross_validate(numbers, net).spearman]"#
    ));
    assert!(figures.iter().all(|&figure| figure > 0.55), "{figures:?}");
}

#[test]
fn an_ensemble_is_the_weighted_mean_of_its_learners_and_its_recipe_rebuilds_it() {
    let [mixed, linear, logistic, again]: [f64; 4] = value(&format!(
        r#"{ROWS}
        let mixed = train(grades, #{{ learner: ["linear", #{{ learner: "logistic", weight: 3, encoder: "maccs" }}], l2: 5 }});
        let models = [
            mixed,
            train(grades, #{{ learner: "linear", l2: 5 }}),
            train(grades, #{{ learner: "logistic", l2: 5, encoder: "maccs" }}),
            train(grades, mixed.recipe),
        ];
        models.map(|m| m.predict("citral")["size"])"#
    ));
    assert!((mixed - (linear + 3.0 * logistic) / 4.0).abs() < 1e-6);
    assert_eq!(mixed, again);
}

#[test]
fn two_steps_learn_grades_and_class_weights_move_them() {
    let [auroc, plain, weighted]: [f64; 3] = value(&format!(
        r#"{ROWS}
        let mean = |weights| train(grades, #{{ learner: "linear", l2: 3000, class_weights: weights }}).predict(rows).size.sum() / rows.len();
        [cross_validate(grades, #{{ approach: "two_step", trees: 10 }}).auroc, mean.call("none"), mean.call([1, 1, 1, 20])]"#
    ));
    assert!(
        auroc > 0.9 && weighted > plain + 0.3,
        "{auroc} {plain} {weighted}"
    );
}

#[test]
fn cross_validation_finds_nothing_in_noise_and_keeps_groups_together() {
    let (spearman, rows): (f64, Vec<Value>) = value(&format!(
        r#"{ROWS}
        let grouped = rows.map(|row, index| row + #{{ group: index / 4 }});
        let held_out = cross_validate(dataset(grouped, #{{ target: "noise" }}), #{{ trees: 15, leaf: 1, folds: 4, repeats: 2 }});
        [held_out.spearman, held_out.predictions()]"#
    ));
    assert!(spearman < 0.2, "{spearman}");
    let (first, second) = rows.split_at(rows.len() / 2);
    let folds = |rows: &[Value]| {
        rows.iter()
            .map(|row| row["fold"].clone())
            .collect::<Vec<_>>()
    };
    assert_ne!(folds(first), folds(second));
    for rows in [first, second] {
        assert!(
            rows.windows(2)
                .all(|two| two[0]["group"] != two[1]["group"] || two[0]["fold"] == two[1]["fold"])
        );
    }
}

#[test]
fn a_split_keeps_similar_molecules_on_one_side() {
    let [test, novel, all]: [f64; 3] = value(&format!(
        "{ROWS} let data = grades.split(#{{ test: 0.3 }}); [data.test.len, data.test.unlike(data.train).len, data.len]"
    ));
    assert!(
        test == novel && (test / all - 0.3).abs() < 0.03,
        "{test} {novel} {all}"
    );
}

#[test]
fn columns_of_a_table_are_features_however_wild_but_cannot_describe_a_new_molecule() {
    let user = User::new();
    let row = |n: usize| {
        let wild = ["", "1e300", "divide by zero", "-3"][n % 4];
        format!("{}O,{n},{},{wild},{n}\n", "C".repeat(n), 2 * n + n % 2)
    };
    user.write(
        "own.csv",
        format!(
            "smiles,y,emb_0,emb_1,group\n{}",
            (1..41).map(row).collect::<String>()
        ),
    );
    let script = r#"
        let m = train(dataset("own.csv", #{ target: "y" }), #{ learner: ["linear", "forest", "mlp"], columns: "emb*", l2: 0.1, dense: [8] });
        m.save("m.safetensors");
        [m.validation.spearman > 0.9, m.shap(read_table("own.csv")[0]).values[0].name]"#;
    assert_eq!(user.run(&["-e", script]).ok(), "[true, \"emb_0\"]\n");

    let scored = user
        .run(&[
            "predict",
            "--model",
            "m.safetensors",
            "--input",
            "own.csv",
            "--format",
            "csv",
        ])
        .ok();
    assert!(
        scored.lines().count() == 41 && !scored.contains("NaN"),
        "{scored}"
    );
    for code in ["predict", "lime", "counterfactuals", "shap"] {
        let message = user
            .run(&["-e", &format!(r#"model("m.safetensors").{code}("citral")"#)])
            .failure();
        assert_says(&message, "cannot score a new molecule");
    }
}

#[test]
fn training_gives_the_same_bytes_on_any_number_of_threads() {
    let user = User::new();
    let files = ["1", "3"].map(|threads| {
        let script = format!(r#"{ROWS} train(grades, #{{ learner: ["forest", "boosting", "coral"], trees: 5, epochs: 2, dense: [8] }}).save("m.safetensors")"#);
        user.run(&["--threads", threads, "-e", &script]).ok();
        std::fs::read(user.path("m.safetensors")).unwrap()
    });
    assert!(files[0] == files[1]);
}

#[test]
fn mistakes_in_a_recipe_are_named() {
    let mut script = Script::new();
    let mut run = |code: &str| script.run(code, sillage::script::Format::Table);
    run(ROWS).unwrap();
    for (data, options, message) in [
        ("grades", r#"learner: "forrest""#, "did you mean \"forest\""),
        (
            "grades",
            r#"learner: "forest", epochs: 3"#,
            "no option \"epochs\"",
        ),
        (
            "grades",
            r#"learner: [#{ learner: "linear", trees: 3 }, "forest"]"#,
            "no option \"trees\"",
        ),
        ("grades", r#"learner: []"#, "the number of learners"),
        ("grades", r#"encoder: "morgen""#, "did you mean \"morgan\""),
        ("grades", r#"columns: "nose""#, "did you mean \"noise\""),
        (
            "grades",
            r#"class_weights: [1, 2]"#,
            "the number of class weights",
        ),
        ("grades", r#"class_weights: true"#, "or an array of numbers"),
        (
            "numbers",
            r#"approach: "two_step""#,
            "at least three grades",
        ),
        ("numbers", r#"folds: 1"#, "folds must be from 2"),
    ] {
        assert_says(
            &run(&format!("cross_validate({data}, #{{ {options} }})")).unwrap_err(),
            message,
        );
    }
}

#[test]
fn a_table_is_read_with_its_numbers_and_its_codes() {
    let user = User::new();
    user.write("t.csv", "id,x,note\n007,1.5,a\n12,NA,\n");
    let read = user
        .run(&["-e", r#"print(to_json(read_table("t.csv")))"#])
        .ok();
    assert_eq!(
        read.trim(),
        r#"[{"id":"007","x":1.5,"note":"a"},{"id":"12","x":null,"note":null}]"#
    );
    user.write("t.csv", "a,b\n1,2\n1,2,3\n");
    assert_says(
        &user.run(&["-e", r#"read_table("t.csv")"#]).failure(),
        "on line 3",
    );
}

#[test]
fn faults_in_a_table_are_never_silent() {
    let user = User::new();
    user.write("t.csv", "a,b\n1,\"two\nlines\"\n2,\"5 inch\n3,x\n");
    assert_says(
        &user.run(&["-e", r#"read_table("t.csv")"#]).failure(),
        "a quote on line 4 is never closed",
    );

    let rows = |x: &str| {
        (1..30)
            .map(|n| {
                format!(
                    "{}O,{},{n}{x},{n}\n",
                    "C".repeat(n),
                    ["no", "yes", "maybe"][n / 14]
                )
            })
            .collect::<String>()
    };
    let train = [
        "-e",
        r#"train(dataset("t.csv", #{ target: "y" }), #{ columns: "x", trees: 2 }).labels"#,
    ];
    user.write(
        "t.csv",
        format!("smiles,y,x,group\nCN,no,1,0\n{}", rows("")),
    );
    let run = user.run(&train);
    assert_says(
        &run.err,
        "line 30: left out: its y is \"maybe\", not yes or no",
    );
    assert_eq!(run.ok(), "[\"y\"]\n");
    user.write(
        "t.csv",
        format!(
            "smiles,y,x,group\nCN,no,1,0\n{}",
            rows(",5")
                .replace("no,", "no,\"")
                .replace("yes,", "yes,\"")
                .replace("maybe,", "no,\"")
                .replace(",5,", ",5\",")
        ),
    );
    assert_eq!(user.run(&train).ok(), "[\"y\"]\n");
}
