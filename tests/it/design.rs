use itertools::Itertools;
use serde_json::{Value, json};
use sillage::chem::Pattern;

use crate::support::*;

fn has(row: &Value, smarts: &str) -> bool {
    Pattern::new(smarts)
        .unwrap()
        .is_in(&mol(row["smiles"].as_str().unwrap()))
        .unwrap()
}

#[test]
fn a_design_meets_its_brief_and_stays_where_the_model_knows() {
    let rows: Vec<Value> = value(
        r#"design("O=CCCc1ccccc1", #{ more: ["rose"], less: ["green"], keep: "c1ccccc1", avoid: "[CH]=O", steps: 2 })"#,
    );
    let base: Value = value(r#"smell("O=CCCc1ccccc1").scores"#);
    assert!(rows.len() >= 3 && rows.iter().map(|row| row["smiles"].as_str()).all_unique());
    for row in rows {
        assert!(has(&row, "c1ccccc1") && !has(&row, "[CH]=O"), "{row}");
        assert!(
            row["rose"].as_f64() > base["rose"].as_f64()
                && row["green"].as_f64() < base["green"].as_f64(),
            "{row}"
        );
        assert!(row["held"].as_f64().unwrap() >= 0.5 && row["confidence"].is_string());
        let again: Value = value(&format!(r#"model("scent").predict({})"#, row["smiles"]));
        assert_eq!(
            (&again["scores"]["rose"], &again["in_domain"]),
            (&row["rose"], &json!(true))
        );
    }
}

#[test]
fn a_design_finds_the_known_answer_of_a_closure() {
    let best: Value = value(
        r#"design("hexanal", #{ model: model(|m| if m.has("ester") { 1.0 - (m.heavy_atoms - 10).abs() / 10 } else { 0.0 }), more: "score" })[0]"#,
    );
    assert!(has(&best, "C(=O)O[#6]"));
    assert_eq!((&best["score"], &best["held"]), (&json!(1.0), &Value::Null));
}

#[test]
fn strength_can_be_a_goal_and_the_threads_do_not_matter() {
    let code = r#"design("linalool", #{ more: "strength", steps: 2 })"#;
    let [one, three] = ["1", "3"].map(|threads| {
        User::new()
            .run(&["-e", code, "--format", "json", "--threads", threads])
            .ok()
    });
    assert_eq!(one, three);
    let rows: Vec<Value> = serde_json::from_str(&one).unwrap();
    assert!(rows[0]["strength"].as_f64().unwrap() > value(r#"smell("linalool").strength"#));
}

#[test]
fn a_brief_that_cannot_be_followed_says_why() {
    assert_says(&error(r#"design("hexanal")"#), "the brief asks for nothing");
    assert_says(
        &error(r#"design("hexanal", #{ more: "rose", less: "Rose" })"#),
        "names \"rose\" twice",
    );
    assert_says(
        &error(r#"design("hexanal", #{ more: "roze" })"#),
        "did you mean \"rose\"",
    );
    assert_says(
        &shown(r#"design("hexanal", #{ more: "musk", steps: 1 })"#),
        "None of the",
    );
}

#[test]
fn smell_alikes_of_lilial_are_muguet_and_heed_the_constraints() {
    for by in ["profile", "embedding"] {
        let names: Vec<String> = value(&format!(
            r#"smells_like("Lilial", #{{ library: odorants(), by: "{by}", count: 3 }}).name"#
        ));
        assert!(names.iter().any(|name| name == "Bourgeonal"), "{names:?}");
    }
    let rows: Vec<Value> =
        value(r#"smells_like("Lilial", #{ library: odorants(), avoid: "[CH]=O" })"#);
    assert!(rows.len() == 10 && !rows.iter().any(|row| has(row, "[CH]=O")));
    assert!(rows.is_sorted_by(|a, b| a["likeness"].as_f64() >= b["likeness"].as_f64()));
    assert_says(
        &error(
            r#"smells_like("Lilial", #{ library: odorants(), model: "strength", by: "embedding" })"#,
        ),
        "has no embedding",
    );
}

#[test]
fn a_series_changes_one_chain_or_ring() {
    let series = |code: &str| value::<Vec<String>>(&format!("series({code}).smiles"));
    assert_eq!(
        series(r#""CCCC=O", #{ longer: 1 }"#),
        ["CC=O", "CCC=O", "CCCC=O", "CCCCC=O"]
    );
    assert_eq!(
        series(r#""CCCCC(=O)OCC", #{ at: "C(=O)O[CH2]", shorter: 1, longer: 1 }"#),
        ["CCCCC(=O)OC", "CCCCC(=O)OCC", "CCCCC(=O)OCCC"].map(|it| mol(it).to_string())
    );
    assert_eq!(
        series(r#""O=C1CCCCC1", #{ longer: 0 }"#),
        ["O=C1CCCC1", "O=C1CCCCC1"]
    );
    assert_says(&error(r#"series("c1ccccc1")"#), "has no CH2 or CH3");
    // The textbook shift along the gamma-lactones, from coconut to peach.
    let [coconut, peach]: [Vec<f64>; 2] = value(
        r#"let s = series("gamma-nonalactone", #{ shorter: 1, longer: 3, labels: ["coconut", "peach"] }); [s.coconut, s.peach]"#,
    );
    assert!(coconut[0] > coconut[4] && peach[0] < peach[4]);
}

#[test]
fn a_comparison_has_the_models_own_scores_and_a_plot() {
    assert!(value::<bool>(
        r#"let c = compare("geraniol", "citral", #{ labels: "rose" }); c.rose[1] == smell("citral")["rose"] && plot(c).svg.contains("rose: citral")"#
    ));
    assert_says(&shown(r#"compare(["geraniol", "citral"])"#), "tenacity");
}

#[test]
fn a_note_that_is_still_wanted_does_not_fade() {
    let (before, after): (f64, Vec<f64>) = value(
        r#"[model("scent").predict("citronellal")["rose"], design("citronellal", #{ still: "rose", avoid: "aldehyde", steps: 1 }).rose]"#,
    );
    assert!(
        !after.is_empty() && after.iter().all(|&rose| rose > before - 0.1),
        "{before} {after:?}"
    );
}

#[test]
fn prohibited_molecules_are_left_out_unless_they_are_asked_for() {
    let statuses = |options: &str| -> Vec<(String, String)> {
        value(&format!(
            r#"smells_like("Tonalide", #{{ library: ["Versalide", "Celestolide", "CC(=O)c1cc2c(cc1CCCC)C(C)(C)CCC2(C)C"], {options} }}).map(|row| [row.status, `${{row.cas}}`])"#
        ))
    };
    let (usual, all) = (statuses(""), statuses("prohibited: true"));
    assert_eq!(
        usual.iter().map(|it| &it.0).sorted().collect_vec(),
        ["known odorant", "new"]
    );
    assert!(all.len() == 3 && all.contains(&("prohibited".to_owned(), "88-29-9".to_owned())));
    assert_says(&shown(r#"about("Lilial")"#), "prohibited by the EU");

    // Lilial is one methyl group from Bourgeonal.
    for call in [
        r#"design("Bourgeonal", #{ model: m, more: "score", steps: 1"#,
        r#"m.counterfactuals("Bourgeonal", #{ count: 5"#,
    ] {
        let code = |end: &str| {
            format!(
                r#"let m = model(|m| m.has("CC(C=O)Cc1ccc(C(C)(C)C)cc1") && m.heavy_atoms == 15); {call}, {end} }}).status"#
            )
        };
        assert!(!value::<Vec<String>>(&code("")).contains(&"prohibited".to_owned()));
        assert!(value::<Vec<String>>(&code("prohibited: true")).contains(&"prohibited".to_owned()));
    }
}

#[test]
fn a_replacement_shows_its_pair_and_none_is_learned_from_an_unseen_molecule() {
    let precedents = |unseen: &str| -> Vec<Option<String>> {
        value(&format!(
            r#"design("vanillin", #{{ still: "vanilla", steps: 1, count: 20, unseen: [{unseen}] }}).precedent"#
        ))
    };
    let mentions = |all: Vec<Option<String>>| {
        all.iter()
            .flatten()
            .any(|pair| pair.to_lowercase().contains("to ethyl vanillin,"))
    };
    assert!(mentions(precedents("")) && !mentions(precedents(r#""ethyl vanillin""#)));
    let rows: Vec<Value> =
        value(r#"design("phenethyl alcohol", #{ more: "muguet", steps: 1, count: 20, hold: 0 })"#);
    let replaced = rows
        .iter()
        .filter(|row| row["edits"].as_str().unwrap().contains("replaced"))
        .collect_vec();
    assert!(
        !replaced.is_empty()
            && replaced
                .iter()
                .all(|row| row["precedent"].as_str().unwrap().ends_with("muguet"))
    );
}

#[test]
fn at_the_top_of_a_scale_there_is_no_more_and_the_answer_says_so() {
    assert_says(
        &shown(r#"design("Javanol", #{ more: "tenacity", steps: 1 })"#),
        "top of the scale",
    );
}

#[test]
fn a_shortlist_saves_as_a_page_with_drawings_cas_numbers_and_terms() {
    let user = User::new();
    user.run(&[
        "-e",
        r#"design("vanillin", #{ still: "vanilla", steps: 1 }).head(2).save("list.html")"#,
    ])
    .ok();
    let page = std::fs::read_to_string(user.path("list.html")).unwrap();
    for part in ["<svg", "121-32-4", "non-commercial"] {
        assert_says(&page, part);
    }
}

#[test]
#[ignore = "needs the data sets"]
fn no_proposal_in_thirty_briefs_is_prohibited_releases_an_avoided_group_or_goes_the_wrong_way() {
    // What frees each group in water, written apart from the product's own rules.
    let freeing = |group: &str| match group {
        "aldehyde" => {
            "[$([CX3H1](=O)[#6]),$([CX4H1]([#6])(O)O),$([CX3H1]([#6])=[NX2;!R]),$([CX3H1](=C)!@O[#6])]"
        }
        "ketone" => {
            "[$([CX3](=O)([#6])[#6]),$([CX4]([#6])([#6])(O)O),$([CX3]([#6])([#6])=[NX2;!R])]"
        }
        "phenol" => "c1ccccc1[$([OH]),$(OC=O)]",
        "thiol" => "[#6][$([SH]),$(SC=O)]",
        _ => "[U]",
    };
    let briefs = [
        "Lilial still muguet aldehyde",
        "Lyral still muguet aldehyde",
        "Bourgeonal more muguet -",
        "citral still citrus aldehyde",
        "hydroxycitronellal still floral aldehyde",
        "cinnamaldehyde still spicy aldehyde",
        "vanillin still sweet aldehyde",
        "Helional less green aldehyde",
        "decanal more citrus aldehyde",
        "phenylacetaldehyde more rose aldehyde",
        "Tonalide more tenacity -",
        "Galaxolide more potency -",
        "Phantolide still musk -",
        "Javanol more tenacity -",
        "Javanol more hours -",
        "eugenol still spicy phenol",
        "isoeugenol less smoky phenol",
        "thymol still herbal phenol",
        "anethole more sweet -",
        "estragole still anise -",
        "coumarin more tenacity -",
        "carvone still mint ketone",
        "alpha-damascone more rose ketone",
        "beta-ionone more woody ketone",
        "menthone less camphoreous ketone",
        "furfurylthiol still roasted thiol",
        "linalool more strength -",
        "limonene less volatility -",
        "geraniol more potency -",
        "hexanal less fatty -",
    ];
    let mut proposals = 0;
    for brief in briefs {
        let [name, wish, label, group] = brief.split(' ').collect_array().unwrap();
        let avoid = if group == "-" {
            "[]".to_owned()
        } else {
            format!("{group:?}")
        };
        let (column, sign) = if label == "potency" {
            ("air_threshold", -1.0)
        } else {
            (label, 1.0)
        };
        let (before, after, rows): (f64, Vec<f64>, Vec<Value>) = value(&format!(
            r#"let found = design({name:?}, #{{ {wish}: {label:?}, avoid: {avoid}, steps: 2, count: 10 }});
            let m = model_for({column:?});
            [m.predict({name:?})[{column:?}], found.smiles.map(|it| m.predict(it)[{column:?}]), found]"#
        ));
        for (score, row) in after.iter().zip(&rows) {
            let change = sign * (score - before);
            let is_right = match wish {
                "more" => change >= 0.0,
                "less" => change <= 0.0,
                _ => change > -0.1,
            };
            assert!(
                is_right && row["status"] != "prohibited" && !has(row, freeing(group)),
                "{brief}: {row}"
            );
        }
        proposals += rows.len();
    }
    assert!(proposals > 150, "{proposals}");
}

#[test]
fn a_class_that_ifra_prohibits_is_prohibited_but_for_its_two_permitted_members() {
    let statuses: Vec<String> = value(
        r#"["CCCCCC#CC(=O)OCCCC", "CCCCCCC#CC(=O)OCC", "CCCCCC#CC(=O)OC", "CCCCCCCC#CC(=O)OC"].map(|it| about(it).status)"#,
    );
    assert_eq!(
        statuses.iter().map(|it| it == "prohibited").collect_vec(),
        [true, true, false, false]
    );
}

#[test]
#[ignore = "needs the data sets"]
fn a_schiff_base_is_restricted_as_its_aldehyde_is() {
    assert_says(
        &shown(r#"about("Aurantiol")"#),
        "restricted by IFRA, as a Schiff base of hydroxycitronellal",
    );
}
