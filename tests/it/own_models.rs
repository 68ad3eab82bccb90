//! Models that the user brings: programs, and closures that give amounts.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::prompt::Terminal;
use crate::support::*;

/// Gives 0.9 for a SMILES with sulfur, and its length as a second score. It notes each run in a file.
const SCORER: &str = r#"echo run >> runs; awk 'BEGIN { print "smiles, sulfurous ,long" } { print $0 "," (/[Ss]/ ? 0.9 : 0.1) "," length($0) }'"#;
const MODEL: &str = r#"let mine = model(#{ command: ["sh", "my scorer.sh"] });"#;

fn user_with(script: &str) -> User {
    let user = User::new();
    user.write("my scorer.sh", script);
    user
}

#[test]
fn every_explainer_finds_the_rule_of_a_program() {
    let found: Value = user_with(SCORER).value(&format!(
        r#"{MODEL} let space = "methional".neighbors(#{{ samples: 1500 }});
        #{{
            scores: mine.predict(["CCS", "CCCCO", "CCS"]).sulfurous,
            lime: mine.lime("methional", "sulfurous", #{{ space: space }}).findings[0].smarts,
            flips: mine.counterfactuals("methional", "sulfurous").smiles,
            design: design("hexanal", #{{ model: mine, more: "sulfurous", steps: 1 }}).smiles,
            shap: table(mine.shap("methional", "sulfurous"))[0].value,
            families: mine.explain_scent("sulfurous", #{{ data: odorants(), samples: 20 }}).families.examples,
            text: why("methional", "sulfurous", #{{ model: mine }}).text,
            amount: why("citral", "long", #{{ model: mine }}).text,
        }}"#
    ));
    assert_eq!(found["scores"], json!([0.9, 0.1, 0.9]));
    let with_sulfur = |name: &str| {
        found[name]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap().contains('S'))
            .dedup()
            .collect_vec()
    };
    assert_eq!(
        [with_sulfur("flips"), with_sulfur("design")],
        [[false], [true]]
    );
    assert!(
        ["S", "16"]
            .iter()
            .any(|it| found["lime"].as_str().unwrap().contains(it)),
        "{found}"
    );
    assert!(found["shap"].as_f64().unwrap() > 0.3);
    assert!(!found["families"].as_array().unwrap().is_empty());
    assert_says(
        found["text"].as_str().unwrap(),
        "a sulfurous note (probability 0.90",
    );
    assert_says(
        found["amount"].as_str().unwrap(),
        "among well-known odorants",
    );
}

#[test]
fn a_program_runs_once_for_a_batch_and_again_for_the_next_input_at_the_prompt() {
    let user = user_with(SCORER);
    user.run(&[
        "-e",
        &format!("{MODEL} mine.predict(odorants()); mine.predict(\"citral\")"),
    ])
    .ok();
    assert_eq!(
        std::fs::read_to_string(user.path("runs"))
            .unwrap()
            .lines()
            .count(),
        2
    );

    let mut terminal = Terminal::open(&user);
    terminal.ask(
        &format!(r#"{MODEL} mine.predict("CCS").scores.sulfurous * 1000"#),
        "900",
    );
    user.write("my scorer.sh", SCORER.replace("0.9", "0.7"));
    terminal.ask(r#"mine.predict("CCS").scores.sulfurous * 1000"#, "700");
    terminal.close();
}

#[test]
fn a_program_that_goes_wrong_is_an_error_that_says_how() {
    let rows = |text: &str| format!("echo a,b; while read line; do echo '{text}'; done");
    for (script, expected) in [
        (
            "echo 'No module named sklearn' >&2; exit 3".to_owned(),
            "No module named sklearn",
        ),
        ("echo a; echo 1".to_owned(), "wrote 1 row for 48 molecules"),
        (
            "while read line; do echo 0.5; done".to_owned(),
            "must write a header",
        ),
        (rows("1,nan"), "\"nan\" as the b of"),
        (rows("1"), "wrote 1 field for"),
        ("exec yes".to_owned(), "was stopped"),
        (
            "echo smiles,a; sort | sed 's/$/,1/'".to_owned(),
            "must keep the order",
        ),
        (
            "printf '\\033]0;title\\007' >&2; exit 1".to_owned(),
            "title",
        ),
    ] {
        let message = user_with(&script).run(&["-e", MODEL]).failure();
        assert_says(&message, expected);
        assert!(!message.contains('\x1b'));
    }
    assert_says(
        &error(r#"model(#{ command: "python score.py" })"#),
        "Give each word apart",
    );
    assert_says(
        &error(r#"model(#{ kind: "number" })"#),
        "a command is a program",
    );
}

#[test]
fn no_shell_reads_the_arguments() {
    let user = user_with(r#"echo "$1"; while read line; do echo 1; done"#);
    let labels: Vec<String> =
        user.value(r#"model(#{ command: ["sh", "my scorer.sh", "$HOME; * > x"] }).labels"#);
    assert_eq!(labels, ["$HOME; * > x"]);
}

#[test]
fn ctrl_c_stops_a_program_even_if_that_ignores_it() {
    let user = user_with("trap '' INT; echo $$ > pid; exec sleep 600");
    let mut terminal = Terminal::open(&user);
    terminal.interrupt(MODEL, || {
        let start = Instant::now();
        while !user.path("pid").exists() && start.elapsed().as_secs() < 20 {
            std::thread::sleep(Duration::from_millis(20));
        }
    });
    let pid = std::fs::read_to_string(user.path("pid")).unwrap();
    assert!(
        !std::process::Command::new("sh")
            .args(["-c", &format!("kill -0 {pid}")])
            .output()
            .unwrap()
            .status
            .success()
    );
    terminal.close();
}

#[test]
fn counterfactuals_of_an_amount_move_by_at_least_as_much_as_is_asked() {
    let atoms = r#"model(|m| m.heavy_atoms, #{ kind: "number", label: "atoms" })"#;
    for (direction, sign) in [("up", 1.0), ("down", -1.0)] {
        let scores: Vec<f64> = value(&format!(
            r#"{atoms}.counterfactuals("octanal", #{{ by: 2, direction: "{direction}" }}).score"#
        ));
        assert!(
            !scores.is_empty() && scores.iter().all(|score| sign * (score - 9.0) >= 2.0),
            "{scores:?}"
        );
    }
    let (before, after): (f64, Vec<f64>) = value(
        r#"let m = model("air_threshold"); [m.predict("hexanol")["air_threshold"], m.counterfactuals("hexanol", #{ by: 1, direction: "stronger" }).score]"#,
    );
    assert!(!after.is_empty() && after.iter().all(|&score| score <= before - 1.0));
    assert_says(
        &error(r#"model(|m| m.weight).counterfactuals("octanal", #{ by: 2 })"#),
        "kind: \"number\"",
    );
    assert_says(
        &error(r#"model(|m| m.weight, #{ kind: "probability" })"#),
        "no probability",
    );
}

#[test]
#[ignore = "needs Python"]
fn the_published_fit_has_the_t_and_the_effects_of_exmol() {
    for (base, nose, label) in [
        ("ethyl benzoate", r#"model("scent")"#, "fruity"),
        ("citral", "model(|m| m.weight)", "score"),
    ] {
        let [molecules, findings]: [Vec<Value>; 2] = value(&format!(
            r#"let nose = {nose}; let space = {base:?}.neighbors(#{{ samples: 20000, plausible: false }});
            [nose.predict([mol({base:?})] + space.smiles), nose.lime({base:?}, {label:?}, #{{ space: space, method: "paper" }}).findings]"#
        ));
        let column =
            |rows: &[Value], name: &str| rows.iter().map(|row| row[name].clone()).collect_vec();
        let expected: HashMap<String, Vec<f64>> = oracle(
            "exmol_lime",
            &json!({ "smiles": column(&molecules, "smiles"), "scores": column(&molecules, label) }),
        );
        assert!(!findings.is_empty());
        for (name, theirs) in expected {
            for (ours, theirs) in column(&findings, &name).iter().zip_eq(theirs) {
                assert!(
                    (ours.as_f64().unwrap() / theirs - 1.0).abs() < 1e-3,
                    "{base}, {name}: {ours} is not {theirs}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the data sets and Python"]
fn the_example_explains_a_forest_of_scikit_learn() {
    let (user, python) = (with_data(), std::env::var("SILLAGE_PYTHON").unwrap());
    for name in ["train.py", "score.py", "explain.rhai"] {
        user.write(
            name,
            std::fs::read(root().join("examples/scikit_learn").join(name)).unwrap(),
        );
    }
    user.run(&["-e", r#"dataset("leffingwell").save("leffingwell.csv")"#])
        .ok();
    let mut training = std::process::Command::new(&python);
    assert!(
        training
            .args(["train.py", "leffingwell.csv", "forest.pkl"])
            .current_dir(user.path(""))
            .status()
            .unwrap()
            .success()
    );
    let out = user.run(&["run", "explain.rhai", &python]).ok();
    assert_says(&out, "has a fruity note");
    assert_says(&out, "esters");
}
