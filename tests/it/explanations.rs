use itertools::Itertools;
use serde::Deserialize;
use sillage::chem::Pattern;

use crate::support::*;

#[derive(Debug, Deserialize)]
struct Finding {
    name: String,
    smarts: String,
    effect: f64,
    t: f64,
    present: bool,
    atoms: Vec<usize>,
}

#[derive(Debug, Deserialize)]
struct Counterfactual {
    smiles: String,
    score: f64,
    change: String,
}

#[derive(Debug, Deserialize)]
struct Why {
    probability: f64,
    threshold: f64,
    present: bool,
    findings: Vec<Finding>,
    counterfactuals: Vec<Counterfactual>,
    text: String,
    writer: String,
}

#[test]
fn ethyl_benzoate_is_fruity_for_its_ester_and_despite_its_ring() {
    let why: Why = value(r#"why("ethyl benzoate", "fruity")"#);
    assert!(why.present && why.probability > why.threshold);
    let ester = &why.findings[0];
    assert!(
        ester.name == "ester" && ester.present && ester.effect > 0.0,
        "{ester:?}"
    );
    assert_eq!(ester.atoms, [1, 2, 3, 4]);
    let ring = why
        .findings
        .iter()
        .find(|finding| finding.name == "benzene ring")
        .unwrap();
    assert!(ring.present && ring.effect < 0.0);
    assert_says(
        &why.text,
        "is raised by its ester. The probability is lowered by its benzene ring",
    );
    assert_eq!(why.writer, "template");
}

#[test]
fn vanillin_is_not_fatty_and_the_text_says_why_not() {
    let why: Why = value(r#"why("vanillin", "fatty")"#);
    assert!(!why.present && why.probability < 0.005);
    assert!(why.findings[0].present && why.findings[0].effect < 0.0);
    assert_says(&why.text, "vanillin has no fatty note");
    assert_says(&why.text, "The probability is lowered by its");
}

#[test]
fn counterfactuals_are_distinct_sound_and_across_the_threshold() {
    let why: Why = value(r#"why("CCCCC/C=C/C=C/C=O", "fatty", #{ count: 10 })"#);
    assert_eq!(why.counterfactuals.len(), 10);
    assert!(
        why.counterfactuals
            .iter()
            .map(|one| &one.smiles)
            .all_unique()
    );
    let nonsense = Pattern::new("[$([OH]C=C),$(*=C=C),!+0,F,Cl,Br,I]").unwrap();
    for one in why.counterfactuals {
        assert!(!nonsense.is_in(&mol(&one.smiles)).unwrap(), "{one:?}");
        let again: f64 = value(&format!(r#"smell({:?})["fatty"]"#, one.smiles));
        assert!(
            again < why.threshold && (again - one.score).abs() < 1e-6,
            "{one:?}"
        );
    }
}

#[test]
fn the_change_names_the_groups_lost_and_gained() {
    let found: Vec<Counterfactual> = value(
        r#"model(|m| m.has("ester")).counterfactuals("ethyl butyrate", #{ space: ["CCCC(=O)CCC", "CCCC(=O)OC"] })"#,
    );
    assert_eq!(found.len(), 1);
    assert_says(&found[0].change, "loses ester; gains ketone");
}

#[test]
fn a_closure_that_tests_one_group_has_that_group_ranked_first() {
    for (group, molecule, present) in [
        ("ester", "isoamyl acetate", true),
        ("lactone", "gamma-nonalactone", true),
        ("aldehyde", "citronellal", true),
        ("ketone", "2-heptanone", true),
        ("phenol", "eugenol", true),
        ("thiol", "furfuryl mercaptan", true),
        ("pyrazine ring", "2-acetylpyrazine", true),
        ("tertiary alcohol", "linalool", true),
        ("chain of 8+ carbons", "nonanal", true),
        ("carboxylic acid", "isovaleric acid", true),
        ("benzene ring", "benzyl acetate", true),
        ("sulfur", "hexanal", false),
    ] {
        let findings: Vec<Finding> = value(&format!(
            "model(|m| m.has({group:?})).lime({molecule:?}, #{{ samples: 4000 }}).findings"
        ));
        assert_eq!(
            findings.iter().map(|finding| &finding.name).collect_vec(),
            [group]
        );
        let finding = &findings[0];
        assert!(
            (finding.effect - 1.0).abs() < 1e-6 && finding.t.is_finite(),
            "{finding:?}"
        );
        assert_eq!(finding.present, present);
    }
}

#[test]
fn shuffled_scores_give_no_findings() {
    let counts: Vec<usize> = value(
        r#"
        let space = "ethyl benzoate".neighbors();
        let scores = model("scent").predict(space).fruity;
        let counts = [];
        for seed in 1..=5 {
            let state = seed;
            let shuffled = model(|m| { state = state * 48271 % 2147483647; scores[state % scores.len] });
            for features in ["groups", "maccs", "ecfp"] {
                counts.push(shuffled.lime("ethyl benzoate", #{ space: space, features: features }).findings.len);
            }
        }
        counts"#,
    );
    assert_eq!(counts, [0; 15]);
}

#[test]
fn a_constant_model_has_nothing_significant() {
    let text: String = value(r#"why("linalool", #{ model: model(|m| 0.7), samples: 1000 }).text"#);
    assert_says(&text, "nothing significant");
    assert_says(
        &text,
        "no molecule that is given a score under the threshold",
    );
}

#[test]
fn fingerprint_findings_are_readable_fragments_with_their_atoms() {
    for features in ["ecfp", "maccs"] {
        for method in ["stoned", "paper"] {
            let findings: Vec<Finding> = value(&format!(
                r#"model("scent").lime("ethyl benzoate", "fruity", #{{ features: "{features}", method: "{method}", samples: 20000 }}).findings"#
            ));
            // One molecule's environments are so collinear that the published fit tells none apart.
            assert!(!findings.is_empty() || (features, method) == ("ecfp", "paper"));
            for finding in findings.iter().filter(|finding| !finding.smarts.is_empty()) {
                assert!(finding.name.contains(char::is_alphabetic), "{finding:?}");
                assert_eq!(finding.present, !finding.atoms.is_empty(), "{finding:?}");
                assert!(finding.t.abs() > 1.96);
            }
        }
    }
}

#[test]
fn a_space_that_is_passed_in_gives_what_its_options_give() {
    assert!(value::<bool>(
        r#"
        let nose = model("scent");
        let options = #{ samples: 2000, seed: 4 };
        let space = "hexanal".neighbors(options);
        nose.lime("hexanal", "green", options).findings == nose.lime("hexanal", "green", #{ space: space }).findings"#
    ));
}

#[test]
fn a_closure_that_fails_is_named_as_the_cause() {
    assert_says(
        &error(r#"model(|m| "high").lime("CCO")"#),
        "gave string for CCO, not a number",
    );
    assert_says(
        &error(r#"model(|m| 0.0 / 0.0).predict("CCO")"#),
        "must be finite",
    );
    assert_says(
        &error(r#"model("scent").lime("CCO")"#),
        "has 211 labels: name one, such as \"fruity\"",
    );
}

#[test]
fn why_gives_the_grade_of_its_own_label() {
    assert_eq!(
        value::<String>(r#"why("limonene", "tenacity", #{ model: model(), samples: 300 }).grade"#),
        "top"
    );
}

#[test]
fn some_rows_of_counterfactuals_are_still_counterfactuals() {
    let (second, first, text, same): (String, String, String, bool) = value(
        r#"let found = why("hexanal", "green", #{ samples: 500 }); let flips = found.counterfactuals;
        let spelled = |row| row.name ?? row.smiles; let second = flips[1].smiles;
        let picked = flips.filter(|row| row.smiles == second).select(["smiles"]);
        [spelled.call(flips[1]), spelled.call(flips[0]), summarize(picked).text, summarize(found).text == found.text]"#,
    );
    assert_says(&text, &format!("to {second} ("));
    assert!(!text.contains(&format!("to {first} (")) && same, "{text}");
    assert_says(
        &error(r#"summarize(model("scent").counterfactuals("hexanal", "green").head(0))"#),
        "nothing to summarize",
    );
}
