use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};
use sillage::base::Job;
use sillage::chem::{Molecule, Pattern, Sketch};
use sillage::data::odorants;
use sillage::neighbors::{self, Method, NeighborOptions, Space, implausible_motifs};

use crate::support::*;

fn edits(base: &Molecule, steps: usize) -> HashMap<Molecule, String> {
    let options = NeighborOptions {
        method: Method::Edits,
        steps,
        ..NeighborOptions::default()
    };
    let space = Space::sample(base, &options, &Job::default()).unwrap();
    let words = space
        .origins()
        .iter()
        .map(|origin| origin.route.as_ref().unwrap().to_string());
    space.neighbors().iter().cloned().zip(words).collect()
}

const KNOWN_ANSWERS: &[[&str; 3]] = &[
    ["CCCC(=O)OCC", "CCCC(=O)CCC", "ester to ketone"],
    ["CCCC(=O)OC", "CCCOC(C)=O", "ester reversed"],
    ["CCCCCC=O", "CCCCCC#N", "aldehyde to nitrile"],
    ["CCCCCC=O", "CCCCCC(OC)OC", "aldehyde to dimethyl acetal"],
    ["CCCCC1OCCO1", "CCCCC=O", "acetal to carbonyl"],
    ["C=CCN=C=S", "C=CCC#N", "isothiocyanate to nitrile"],
    ["SCc1ccco1", "SCc1cccs1", "ring oxygen to sulfur"],
    [
        "CCCCCC1CCC(=O)O1",
        "CCCCCC1CCCC(=O)O1",
        "ring larger by one",
    ],
    [
        "O=C1CCCCCCCCCCCCCCO1",
        "O=C1CCCCCCCCCCCCCO1",
        "ring smaller by one",
    ],
    [
        "COC(=O)c1ccccc1O",
        "COC(=O)c1ccc(O)cc1",
        "substituent moved",
    ],
    ["CCCc1ccccc1", "c1ccc2CCCc2c1", "ring closed"],
    ["CCCCCCO", r"CC/C=C\CCO", "double bond added, as (Z)"],
    [r"CC/C=C\CCO", "CC/C=C/CCO", "(Z) to (E)"],
    ["CCCCC/C=C/C=C/C=O", r"CCCCC/C=C\C=C\C=O", "(E) to (Z)"],
    ["CC/C=C/C=C\\CO", "CC/C=C/C/C=C\\CO", "chain longer by one"],
    [r"C/C(CC)=C(\C)CO", r"CC/C=C(/C)CO", "methyl removed"],
    [
        "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
        "CC(C)[C@@H]1CC[C@@H](C)CC1=O",
        "alcohol to ketone",
    ],
    [
        "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
        "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1CO",
        "chain longer by one",
    ],
    [
        "CC(C)[C@@H]1CC[C@@H](C)C[C@H]1O",
        "CC(C)[C@@H]1CC[C@@H](C)C[C@@]1(C)O",
        "methyl added",
    ],
    ["C=C[C@](C)(O)CCC", "C=C[C@H](O)CCC", "methyl removed"],
];

#[test]
fn each_edit_makes_what_its_words_say_and_keeps_the_stereochemistry() {
    let wrong = KNOWN_ANSWERS.iter().filter(|[before, after, words]| {
        edits(&mol(before), 1).get(&mol(after)).map(String::as_str) != Some(words)
    });
    assert_eq!(wrong.collect_vec(), Vec::<&[&str; 3]>::new());
    assert_eq!(
        edits(&mol("octanal"), 2)[&mol("hexanal")],
        "chain shorter by two"
    );
}

#[test]
fn an_untouched_sketch_is_its_molecule() {
    for odorant in odorants::all() {
        let molecule = mol(odorant.smiles);
        assert_eq!(
            Sketch::of(&molecule).unwrap().finish().unwrap().smiles(),
            molecule.smiles()
        );
    }
}

#[test]
fn every_edit_has_a_use_and_none_gains_an_implausible_motif() {
    let rare = [
        "CCCC#N",
        "CCOC=O",
        "CCC(=O)SC",
        "CCCN",
        "CCCCl",
        "CCC(=O)NC",
        "CCCC1OCCO1",
        "CC#CCC",
    ];
    let mut unused = neighbors::vocabulary().collect_vec();
    for base in odorants::all()
        .iter()
        .map(|odorant| odorant.smiles)
        .chain(rare)
        .map(mol)
    {
        let own = implausible_motifs(&base);
        for (neighbor, words) in edits(&base, 1) {
            unused.retain(|edit| !words.starts_with(edit) && !edit.starts_with(&words));
            if neighbor.graph().heavy_atoms() < 9 {
                assert!(
                    implausible_motifs(&neighbor)
                        .iter()
                        .all(|motif| own.contains(motif)),
                    "{neighbor}"
                );
            }
        }
    }
    assert_eq!(unused, [""; 0]);
}

#[test]
fn keep_locks_and_avoid_forbids_for_every_kind_of_neighbor() {
    for method in [r#"method: "edits""#, "samples: 1500", "library: odorants()"] {
        let found: Vec<String> = value(&format!(
            r#""vanillin".neighbors(#{{ {method}, keep: "phenol", avoid: ["[CH]=O", "sulfur"] }}).smiles"#
        ));
        assert!(found.len() > 3, "{method}");
        let has =
            |smiles: &str, smarts: &str| Pattern::new(smarts).unwrap().is_in(&mol(smiles)).unwrap();
        assert!(
            found
                .iter()
                .all(|smiles| has(smiles, "c[OH]") && !has(smiles, "[$([CH]=O),#16]"))
        );
    }
    assert_says(
        &error(r#""hexanal".neighbors(#{ keep: "ester" })"#),
        "has no \"ester\" to keep",
    );
    assert_says(
        &error(r#""hexanal".neighbors(#{ avoid: "aldehide" })"#),
        "did you mean the group \"aldehyde\"",
    );
}

#[test]
fn counterfactuals_prefer_edits_and_name_known_odorants() {
    let found: Vec<Value> =
        value(r#"model(|m| m.has("aldehyde")).counterfactuals("benzaldehyde", #{ count: 4 })"#);
    assert!(found.iter().all(|row| row["steps"] == 1), "{found:?}");
    let found: Value = value(
        r#"model(|m| m.heavy_atoms < 8).counterfactuals("octanal", #{ keep: "aldehyde" })[0]"#,
    );
    assert_eq!(
        (&found["change"], &found["name"]),
        (&json!("chain shorter by two"), &json!("hexanal"))
    );
    // No edit adds an amino group, so this takes STONED.
    let found: Value =
        value(r#"model(|m| m.has("amine")).counterfactuals("hexanal", #{ samples: 2000 })[0]"#);
    assert!(found["steps"].is_null());
    assert_says(found["change"].as_str().unwrap(), "amine");
}

#[test]
fn neighbors_can_come_from_a_file_and_keep_their_names() {
    let user = User::new();
    user.write(
        "shelf.csv",
        "name,smiles\nA-17,CCCCCCO\nbroken,C1CC\nB-2,c1ccccc1\n",
    );
    let run = user.run(&["-e", r#"model(|m| m.has("aldehyde")).counterfactuals("hexanal", #{ library: "shelf.csv", count: 1 })"#]);
    assert_says(&run.err, "shelf.csv, line 3: left out");
    assert_says(&run.ok(), "aldehyde to alcohol (it is A-17)");
}

#[test]
#[ignore = "needs the Python oracles"]
fn edits_give_what_rdkits_reactions_give_with_the_same_stereochemistry() {
    let reactions = HashMap::from([
        ("hydroxyl to acetate", "[OH:1]>>[O:1]C(C)=O"),
        ("hydroxyl to thiol", "[OH:1]>>[SH:1]"),
        ("aldehyde to alcohol", "[C:1]=[O:2]>>[C:1][O:2]"),
        ("ester to thioester", "[OX2:1]>>[S:1]"),
    ]);
    let bases = odorants::all()
        .iter()
        .map(|odorant| mol(odorant.smiles))
        .chain(leffingwell().molecules());
    let cases = bases
        .filter(|base| base.smiles().contains(['@', '/']))
        .flat_map(|base| {
            let made = edits(&base, 1).into_iter();
            made.filter_map(|(after, words)| {
                Some([
                    base.to_string(),
                    after.to_string(),
                    reactions.get(words.as_str())?.to_string(),
                ])
            })
            .collect_vec()
        });
    let cases = cases.collect_vec();
    assert!(cases.len() > 200);
    assert_eq!(
        oracle::<Value>("edit_disagreements", &json!(cases)),
        json!([])
    );
}

#[test]
#[ignore = "needs the data sets"]
fn edits_reach_a_counterfactual_and_point_the_way_that_real_pairs_do() {
    let script = root().join("benches/edits.rhai");
    let found: Value = serde_json::from_str(
        &with_data()
            .run(&["run", script.to_str().unwrap(), "--format", "json"])
            .ok(),
    )
    .unwrap();
    assert!(
        found["reached"].as_u64().unwrap() >= 95 && found["right"].as_f64().unwrap() > 0.63,
        "{found}"
    );
}
