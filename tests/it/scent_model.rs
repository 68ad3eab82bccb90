//! The bundled scent model: its words, its limits and its scores.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;

use crate::support::*;

#[test]
fn well_known_perfumery_materials_get_their_main_note() {
    let rows =
        sillage::chem::bundled_rows(include_str!("../data/perfumery_materials.tsv")).collect_vec();
    let names = rows.iter().map(|[name, _]| name).collect_vec();
    let notes: Vec<Vec<String>> = User::new().value(&format!("smell({names:?}).notes"));
    let missed = rows
        .iter()
        .zip_eq(&notes)
        .filter(|([_, note], notes)| !notes.iter().take(5).contains(&note.to_string()))
        .collect_vec();
    assert!(rows.len() == 30 && missed.len() <= 3, "{missed:?}");
}

#[test]
fn a_synonym_finds_its_word() {
    for (typed, word) in [
        ("minty", "mint"),
        ("Jasmin", "jasmine"),
        ("lily of the valley", "muguet"),
        ("ambergris", "amber"),
        ("oakmoss", "mossy"),
    ] {
        let found: (String, bool, String) = value(&format!(
            r#"let p = smell("Lilial"); [model("scent").label({typed:?}), p[{typed:?}] == p.scores.{word}, why_scent({typed:?}).label]"#
        ));
        assert_eq!(found, (word.to_owned(), true, word.to_owned()));
    }
    assert!(value::<bool>(r#"model("scent").label("toxic") == ()"#));
}

#[test]
fn perfumery_is_the_scent_model_with_the_labels_of_gslf() {
    let user = User::new();
    let (labels, same, saved, spread): (Vec<String>, bool, bool, bool) = user.value(
        r#"let few = model("perfumery"); few.save("few.safetensors");
        let all = model("scent").predict("Hedione"); let own = few.predict("Hedione");
        [few.labels, few.labels.all(|label| own[label] == all[label]), model("few.safetensors").predict("Hedione").scores == own.scores, own.spreads.jasmin == all.spreads.jasmine]"#,
    );
    assert!(labels.len() == 138 && labels.contains(&"rummy".to_owned()) && same && saved && spread);
    assert_says(
        &user.run(&["scent", "jasmin", "--model", "perfumery"]).ok(),
        "jasmin",
    );
}

#[test]
fn musk_fades_as_the_ring_grows_and_the_table_says_why() {
    let series = r#"series("cyclopentadecanone", #{ shorter: 0, longer: 12, labels: ["musk", "odorless"] })"#;
    let rows: Vec<Value> = value(series);
    let musk = rows
        .iter()
        .map(|row| row["musk"].as_f64().unwrap())
        .collect_vec();
    assert!(
        musk[0] > 0.7 && musk[5] < 0.5 && musk[8] < 0.1 && musk[3..].is_sorted_by(|a, b| a >= b),
        "{musk:?}"
    );
    assert!(rows[0]["warning"].is_null() && rows[8]["odorless"].as_f64() > Some(0.6));
    assert_says(
        &shown(series),
        "[1] This molecule is outside what the model knows",
    );
    assert_says(&shown(series), "hardly evaporates");
    assert_says(
        &shown(r#"compare(["l-carvone", "d-carvone"])"#),
        "enantiomers get the same prediction",
    );
    // The heaviest musk that is sold does not fade.
    assert!(value::<bool>(
        r#"let p = smell("musk ketone"); p.in_domain && "musk" in p.notes"#
    ));
}

#[test]
fn nothing_is_both_odorless_and_something_else() {
    let smells: Vec<(Vec<String>, String)> = value(
        r#"(generated(400) + ["sucrose", "triacetin", "benzoic acid", "ethyl stearate", "cholesterol"]).map(|m| { let p = smell(m); [p.notes, p.grade] })"#,
    );
    assert!(smells.iter().all(
        |(notes, grade)| notes.is_empty() || (notes[0] == "odorless") == (grade == "odorless")
    ));
    let notes = smells.into_iter().map(|smell| smell.0).collect_vec();
    let odorless = notes
        .iter()
        .filter(|notes| notes.contains(&"odorless".to_owned()))
        .collect_vec();
    assert!(
        odorless.len() >= 2 && odorless.iter().all(|notes| notes.len() == 1),
        "{odorless:?}"
    );
}

#[test]
fn shapley_values_add_up_to_a_faded_score() {
    let gap: f64 = value(
        r#"let parts = model("scent").shap("CCCCCCCCCCCCCCCCCCC(=O)OCC", "waxy", #{ samples: 200 }); parts.base + parts.values.value.sum() - parts.prediction"#,
    );
    assert!(gap.abs() < 1e-6, "{gap}");
}

#[test]
#[ignore = "needs the data sets"]
fn it_beats_the_best_published_auroc_and_is_calibrated_on_molecules_that_it_never_saw() {
    let [auroc, auprc, f1, error]: [f64; 4] = value(
        r#"let test = model("scent").evaluate(dataset("leffingwell", #{ structures: "published" }).test);
        [test.auroc, test.auprc, test.f1, test.calibration]"#,
    );
    assert!(
        auroc > 0.919 && auprc > 0.42 && f1 > 0.40 && error < 0.05,
        "{auroc} {auprc} {f1} {error}"
    );
}

#[test]
#[ignore = "needs the data sets"]
fn it_learned_from_every_source_but_from_no_stereoisomer_of_a_test_molecule() {
    let (sources, learned, trained, tested): (usize, bool, Vec<String>, Vec<(String, bool)>) =
        value(
            r#"let nose = model("scent"); let trained = dataset("scents").train.molecules;
        let tested = dataset("leffingwell").test.molecules + dataset("leffingwell", #{ structures: "published" }).test.molecules;
        [nose.validation.by_source.len, trained.extract(0, 500).all(|m| nose.predict(m).learned),
         trained.map(|m| m.smiles), tested.map(|m| [m.smiles, nose.predict(m).learned])]"#,
        );
    let flat = |smiles: &String| mol(smiles).without_stereo().unwrap();
    let trained: HashSet<_> = trained.iter().map(flat).collect();
    let leaked = tested
        .iter()
        .filter(|(smiles, learned)| *learned || trained.contains(&flat(smiles)));
    assert_eq!(
        (sources, learned, leaked.collect_vec()),
        (7, true, Vec::new())
    );
}
