//! Odor strength: its data, its model and its explanations.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};
use sillage::chem::descriptors;
use sillage::learn::grades::{NumberScores, quadratic_kappa};

use crate::support::*;

#[test]
fn a_sugar_is_odorless_and_a_thiol_is_strong() {
    let grade = |molecule: &str| value::<String>(&format!(r#"smell("{molecule}").grade"#));
    assert_eq!(grade("OCC(O)C(O)C(O)CO"), "odorless");
    assert_eq!(grade("CCC(C)CS"), "high");
    assert_eq!(value::<String>(r#"smell("CCC(C)CS").top"#), "sulfurous");

    let user = User::new();
    assert_says(
        &user.run(&["predict", "CCC(C)CS"]).ok(),
        "strength            predicted high (",
    );
    let header = |arguments: &[&str]| {
        user.run(&[&["predict", "CCO", "--format", "csv"], arguments].concat())
            .ok()
    };
    assert_says(
        &header(&[]),
        ",ylang,strength,volatility,tenacity,hours,air_threshold,water_threshold,error\n",
    );
    assert_says(
        &header(&["--model", "strength"]),
        "input,smiles,strength,error\n",
    );
}

#[test]
fn why_strength_gives_findings_shapley_values_and_changes_both_ways() {
    let why: Value = value(r#"why("eugenol", "strength", #{ samples: 3000 })"#);
    let score = why["score"].as_f64().unwrap();
    let others = why["counterfactuals"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["score"].as_f64().unwrap());
    assert!(
        others
            .clone()
            .all(|other| other.round() != score.round() && (other - score).abs() >= 0.25)
    );
    assert!(others.clone().any(|other| other > score) && others.clone().any(|other| other < score));
    assert_eq!(why["shap"]["prediction"], score);
    let (name, effect): (String, f64) =
        value(r#"let first = why("geraniol", "strength").findings[0]; [first.name, first.effect]"#);
    assert!(name.contains("alcohol") && effect < 0.0, "{name} {effect}");
    assert_says(
        why["text"].as_str().unwrap(),
        "eugenol has the strength grade",
    );
}

#[test]
fn counterfactuals_of_a_plain_number_go_the_way_that_is_asked() {
    let (own, others): (f64, Vec<f64>) = value(&format!(
        r#"{} let m = train(numbers, #{{ learner: "linear" }});
        [m.predict("citral")["weight"], m.counterfactuals("citral", #{{ direction: "down", samples: 1000 }}).score]"#,
        crate::learners::ROWS
    ));
    assert!(
        others.len() == 3 && others.iter().all(|&other| other < own - 15.0),
        "{own} {others:?}"
    );
}

#[test]
fn descriptions_become_grades_by_their_first_clause() {
    let grades: Vec<Option<u8>> = value(
        r#"["Very faint, sweet odor", "Faint odor; strong taste", "POWERFUL", "Weak or strong", "Strongly fixative", "Not very strong"].map(|it| grade(it))"#,
    );
    assert_eq!(grades, [Some(0), Some(1), Some(3), None, None, None]);
}

#[test]
fn the_first_source_decides_whatever_the_stereochemistry() {
    let sources = r#"[
        table([#{ smiles: "geraniol", strength: "medium" }, #{ smiles: "[Na+].[Cl-]", strength: 0 }, #{ smiles: "CCS", strength: 3 }]),
        table([#{ smiles: "nerol", strength: 1 }, #{ smiles: "CCO", strength: () }, #{ smiles: "CCS", strength: 3 }, #{ smiles: "C", strength: 0 }]),
    ]"#;
    assert_eq!(
        value::<Vec<u8>>(&format!("merge_grades({sources}).strength")),
        [2, 3, 0]
    );
    let agreed: Value = value(&format!("agreement({sources})[0]"));
    assert_eq!(agreed["molecules"], 2);
    assert!((agreed["kappa"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-12);
    assert_says(
        &error(r#"merge_grades([#{ smiles: "C", strength: "loud" }])"#),
        "\"loud\", not 0 to 3",
    );
}

/// The reference table, where there is a copy beside the data folder.
fn reference() -> std::path::PathBuf {
    let path = std::env::var_os("SILLAGE_TEST_STRENGTH");
    path.expect("SILLAGE_TEST_STRENGTH should name the reference table")
        .into()
}

fn curated() -> HashMap<String, u8> {
    let code = r#"dataset("strength", #{ structures: "published" }).table.map(|row| [row.smiles.smiles, row.strength])"#;
    value::<Vec<(String, u8)>>(code).into_iter().collect()
}

#[test]
#[ignore = "needs the data sets"]
fn the_curated_table_has_its_known_number_of_each_grade() {
    let counts = curated().into_values().counts();
    for (grade, known) in (0..).zip([488, 307, 317, 753]) {
        assert!(counts[&grade].abs_diff(known) <= 2, "{counts:?}");
    }
}

#[test]
#[ignore = "needs the data sets and the reference table"]
fn the_curated_table_is_the_reference_table() {
    let theirs = sillage::data::open(&reference(), &Default::default()).unwrap();
    let (ours, theirs) = (curated(), theirs.whole(&Default::default()).unwrap().rows);
    assert_eq!(ours.len(), theirs.len());
    let differing = theirs.iter().filter(|row| {
        ours[mol(&row.cells[0].written()).smiles()].to_string() != row.cells[1].written()
    });
    assert!(differing.count() <= 2);
}

#[test]
#[ignore = "needs the data sets and the reference table"]
fn the_bundled_recipe_calls_few_high_molecules_medium_on_the_reference_table() {
    let [mse, medium]: [f64; 2] = value(&format!(
        r#"let e = cross_validate(dataset({}), model("strength").recipe); [e.macro_mse, e.confusion[3].medium]"#,
        json!(reference())
    ));
    // It is a third, and one seed or another moves it by half a dozen molecules.
    assert!(mse <= 0.58 && medium / 753.0 <= 0.345, "{mse} {medium}");
}

#[test]
#[ignore = "needs the data sets and the Python oracles"]
fn the_learners_and_their_figures_match_scikit_learn_and_xgboost() {
    for learner in ["forest", "boosting", "linear"] {
        let rows: Vec<Value> = value(&format!(
            r#"cross_validate(dataset("strength"), #{{ learner: "{learner}" }}).predictions()"#
        ));
        let column = |name: &str| {
            rows.iter()
                .map(|row| row[name].as_f64().unwrap())
                .collect_vec()
        };
        let (scores, truth) = (column("score"), column("strength"));
        let features = rows
            .iter()
            .map(|row| descriptors::of(&mol(row["smiles"].as_str().unwrap())).unwrap());
        let theirs: HashMap<String, f64> = oracle(
            "strength",
            &json!({
                "learner": learner, "features": features.collect_vec(), "truth": truth, "folds": column("fold"), "ours": scores,
                "logged": descriptors::all().iter().position(|descriptor| descriptor.name == "Ipc"),
            }),
        );

        let figures = NumberScores::of(&scores, &truth, 4);
        let kappa = quadratic_kappa(
            &truth
                .iter()
                .zip(&scores)
                .map(|(a, b)| (*a, b.round()))
                .collect_vec(),
        );
        for (name, figure) in figures.figures().into_iter().chain([("kappa", kappa)]) {
            assert!((figure.unwrap() - theirs[name]).abs() < 1e-9, "{name}");
        }
        // Rounding the scores to grades would add as much noise as the two may differ by.
        let (ours, peer) = (theirs["unrounded"], theirs["peer_unrounded"]);
        println!(
            "{learner}: {ours:.3}, and {peer:.3} in Python; the scores differ by {:.4}",
            theirs["distance"]
        );
        assert!(
            ours < peer + 0.02
                && theirs["distance"] < if learner == "linear" { 0.01 } else { 0.15 }
        );
    }
}
