//! Learning from several sources, and distilling.

use std::collections::HashSet;

use itertools::Itertools;
use serde_json::{Value, json};
use sillage::base::Job;
use sillage::chem::{Molecule, Sketch, groups};
use sillage::data::odorants;
use sillage::neighbors::relatives;

use crate::support::*;

/// Two lists of half the odorants each. Both call esters fruity, in their own words; only one has "sulfurous".
fn with_two_lists() -> User {
    let user = User::new();
    for (half, file, words) in [
        (0, "a.csv", ["fruity", "sulfurous"]),
        (1, "b.csv", ["fruit", ""]),
    ] {
        let rows = odorants::all().iter().skip(half).step_by(2).map(|odorant| {
            let has = |name: &str| {
                groups::of(&mol(odorant.smiles))
                    .iter()
                    .any(|group| group.name == name)
            };
            let labels = ["ester", "sulfur"]
                .into_iter()
                .zip(words)
                .filter(|(group, _)| has(group));
            format!(
                "{},{}\n",
                odorant.smiles,
                labels.map(|label| label.1).format(";")
            )
        });
        user.write(file, format!("smiles,labels\n{}", rows.format("")));
    }
    user
}

#[test]
fn combined_sources_share_words_gaps_and_test_molecules() {
    let user = User::new();
    user.write(
        "a.csv",
        "smiles,labels,split,lot\nC/C=C/CO,minty,test,7\nCCS,sulfurous,train,8\n",
    );
    user.write("b.csv", "smiles,labels\nC/C=C\\CO,mint\nCCO,mint\n");
    let run = user.run(&["-e", r#"dataset(["a.csv", "b.csv"]).table.select(["labels", "unknown_labels", "split", "source", "lot"]).rows.map(|row| [row.labels, row.unknown_labels, row.split, row.source, row.lot])"#, "--format", "json"]);
    assert_says(&run.err, "the labels mint, minty are merged as mint");
    assert_eq!(
        serde_json::from_str::<Value>(&run.ok()).unwrap(),
        json!([
            [["mint"], [], "test", "a.csv", 7],
            [["sulfurous"], [], "train", "a.csv", 8],
            [["mint"], ["sulfurous"], "test", "b.csv", null],
            [["mint"], ["sulfurous"], "train", "b.csv", null],
        ])
    );
    user.write("c.csv", "smiles,strength\nCCO,low\n");
    assert_says(
        &user
            .run(&["-e", r#"dataset(["a.csv", "c.csv"])"#])
            .failure(),
        "must all have labels",
    );
}

#[test]
fn combined_sources_keep_their_units_conditions_and_columns() {
    let user = User::new();
    user.write(
        "a.csv",
        "smiles,x,y,temp,source\nCCO,1,9,20,Acme\nCCO,2,9,40,Acme\n",
    );
    user.write("b.csv", "smiles,y\nCCS,3\n");
    let parts = r#"[dataset("a.csv", #{ target: "x", unit: "Pa", conditions: ["temp"] }), dataset("b.csv", #{ target: "y", unit: "h" })]"#;
    let rows: Vec<Value> = user.value(&format!("dataset({parts}).table"));
    assert_eq!(
        rows.iter()
            .map(|row| json!([row["x"], row["y"], row["source"]]))
            .collect_vec(),
        [
            json!([1.0, null, "a.csv"]),
            json!([2.0, null, "a.csv"]),
            json!([null, 3.0, "b.csv"])
        ]
    );
    assert!(
        [json!(9), json!("Acme")].iter().all(|kept| rows[0]
            .as_object()
            .unwrap()
            .values()
            .contains(kept)),
        "{}",
        rows[0]
    );
}

#[test]
fn a_molecule_without_a_group_stays_with_its_stereoisomer() {
    let sides: Vec<String> = value(
        r#"let rows = [#{ smiles: "CCS", labels: "a", group: "own" }]; let chain = "";
        for length in 0..6 { chain += "OC"; for mark in ["@", "@@"] { rows.push(#{ smiles: `C[C${mark}H](N)C${chain}`, labels: "a", group: "" }) } }
        dataset(rows).split(#{ test: 0.4 }).table.split"#,
    );
    assert!(
        sides[1..].chunks(2).all(|pair| pair[0] == pair[1]),
        "{sides:?}"
    );
}

#[test]
fn a_net_does_not_take_the_silence_of_a_source_for_a_no() {
    let (labels, thiol, sources): (Vec<String>, f64, Vec<String>) = with_two_lists().value(
        r#"let mine = train(["a.csv", "b.csv"], #{ width: 16, dense: [16], epochs: 40, batch: 32, dropout: 0.1, folds: 2 });
        [mine.labels, mine.predict("CCC(C)CCS")["sulfurous"], mine.validation.by_source.source]"#,
    );
    assert!(
        labels == ["fruity", "sulfurous"] && sources == ["a.csv", "b.csv"] && thiol > 0.7,
        "{labels:?} {thiol}"
    );
}

#[test]
fn a_net_gives_the_weighted_mean_of_two_sources_that_are_offset() {
    let [short, long]: [f64; 2] = value(
        r#"let rows = []; let chain = "C";
        for length in 2..26 { chain += "C";
            for lab in [0, 1] { rows.push(#{ smiles: chain + "O", hours: length + 10 * lab, lab: `lab ${lab}` }) } }
        let mine = train(rows, #{ target: "hours", source: "lab", source_weights: #{ "lab 1": 4 }, learner: "gnn", width: 8, dense: [], epochs: 150, batch: 24, learning_rate: 0.02, weight_decay: 0, folds: 2 });
        mine.predict(["CCCCCCO", "CCCCCCCCCCCCCCCCCCCCO"]).hours"#,
    );
    assert!(
        (short - 14.0).abs() < 2.0 && (long - 28.0).abs() < 2.0,
        "{short} {long}"
    );
}

#[test]
fn a_student_answers_as_its_teachers_do_and_keeps_their_spread() {
    let user = with_two_lists();
    let found: Value = user.value(
        r#"let mine = train(["a.csv", "b.csv"], #{
            learner: [#{ learner: "forest", trees: 20 }, "logistic"], encoder: "maccs", folds: 2,
            distill: 1200, student: #{ width: 16, dense: [32], epochs: 12, batch: 32 } });
        mine.save("mine.safetensors");
        let again = model("mine.safetensors"); let ester = again.predict("CCC(C)CCOC(=O)CC");
        #{ sources: mine.validation.by_source, same: ester.scores == mine.predict(ester.molecule).scores, notes: ester.notes, spread: ester.spreads.fruity,
           width: again.recipe.student.width, distill: again.recipe.distill }"#,
    );
    for source in found["sources"].as_array().unwrap() {
        assert!(
            source["auroc"].as_f64().unwrap() > source["teacher_auroc"].as_f64().unwrap() - 0.03,
            "{source}"
        );
    }
    assert!(
        (0.005..0.3).contains(&found["spread"].as_f64().unwrap()),
        "{found}"
    );
    assert_eq!(
        [
            &found["same"],
            &found["notes"],
            &found["width"],
            &found["distill"]
        ],
        [&json!(true), &json!(["fruity"]), &json!(16), &json!(1200)]
    );
    let refusal = |options: &str| {
        user.run(&["-e", &format!(r#"train("a.csv", #{{ {options} }})"#)])
            .failure()
    };
    assert_says(&refusal("student: #{ width: 8 }"), "goes with \"distill\"");
    assert_says(
        &refusal("distill: 5, student: #{ trees: 8 }"),
        "there is no option \"trees\"",
    );
    assert_says(
        &user
            .run(&[
                "-e",
                r#"train(["a.csv", "b.csv"], #{ source_weights: #{ "c.csv": 2 } })"#,
            ])
            .failure(),
        "no source named \"c.csv\"",
    );
    assert_says(&refusal("distill: 5000000"), "distill must be from 0");
}

#[test]
fn a_graft_swaps_a_branch_and_keeps_the_stereochemistry_of_both_sides() {
    let bond = |molecule: &Molecule, smarts: &str| -> [usize; 2] {
        sillage::chem::Pattern::new(smarts)
            .unwrap()
            .mappings_in(molecule)
            .unwrap()[0][..2]
            .try_into()
            .unwrap()
    };
    let (stock, donor) = (mol("CC[C@H](C)C(=O)OCC"), mol(r"CC/C=C\CCOC=O"));
    let mut sketch = Sketch::of(&stock).unwrap();
    sketch.graft(
        bond(&stock, "O[CH2]"),
        &Sketch::of(&donor).unwrap(),
        bond(&donor, "O[CH2]"),
    );
    assert_eq!(sketch.finish().unwrap(), mol(r"CC[C@H](C)C(=O)OCC/C=C\CC"));
}

#[test]
fn relatives_are_distinct_and_know_their_parents() {
    let base = mol("CCC(F)CCOC(C)=O");
    let made = relatives(&vec![base.clone(); 100], 600, 1, &Job::default()).unwrap();
    assert_eq!(
        made.iter()
            .map(|it| &it.molecule)
            .collect::<HashSet<_>>()
            .len(),
        made.len()
    );
    // No bundled odorant has fluorine, and no edit adds it.
    let fluorinated = made
        .iter()
        .filter(|it| !it.parents.is_empty() && it.molecule.smiles().contains('F'))
        .collect_vec();
    assert!(
        made.len() > 550
            && fluorinated.len() > 20
            && fluorinated
                .iter()
                .all(|it| it.parents.contains(&base.outline()))
    );
}

#[test]
fn combined_sources_keep_their_thresholds_and_share_one_dilution() {
    let user = User::new();
    user.write("a.csv", "smiles,threshold in air,threshold unit,use level,unit\nCCCCCC=O,300,ng/L,5,ppmv\nCCCCO,10,ng/L,2,ppmv\n");
    user.write(
        "b.csv",
        "smiles,threshold in air (ng/L)\nCCCO,100\nCCO,1000\n",
    );
    let logarithms: Vec<f64> = user.value(r#"dataset(["a.csv", "b.csv"]).table.air_threshold"#);
    assert!(
        (logarithms[0] - 300_f64.log10()).abs() < 1e-9,
        "{logarithms:?}"
    );

    user.write("c.csv", "smiles,Dilution (%),y\nCCO,10,5\nCCO,0.1,1\n");
    user.write("d.csv", "smiles,dilution,y\nCCCO,1% in DPG,3\nCCCO,0.1,6\n");
    let code = r#"dataset(["c.csv", "d.csv"], #{ target: "y" }).table.dilution.map(|it| parse_float(`${it}`))"#;
    assert_eq!(user.value::<Vec<f64>>(code), [0.1, 0.001, 0.01, 0.1]);

    user.write("oil.csv", "smiles,Threshold oil (mg/kg)\nCCO,3\nCCCO,1\n");
    assert_says(&user.run(&["-e", r#"dataset("oil.csv")"#]).failure(), "oil");
}
