//! The explanations of whole scents.

use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::Value;

use sillage::chem::{Pattern, groups};
use sillage::explain::{Scent, ScentOptions, bundled_scents};
use sillage::model::{Model, bundled};
use sillage::report::text::{Audience, Length, Passage, Style, Subject, fact_check};

use crate::support::*;

const STALE: &str = "the bundled explanations are stale: run scripts/explain_scents.rhai";

pub fn scents() -> &'static [Scent] {
    static SCENTS: LazyLock<Vec<Scent>> = LazyLock::new(|| {
        let model = bundled::open("scent").unwrap();
        let all = (0..model.outputs().len()).collect_vec();
        bundled_scents(&*model, &all, &ScentOptions::default()).expect(STALE)
    });
    &SCENTS
}

/// The scents whose rule in `file` is missed when they are explained afresh, and the number of rules.
fn missed_rules(file: &str) -> (Vec<String>, usize) {
    let rules = std::fs::read_to_string(root().join("tests/data").join(file)).unwrap();
    let rules = rules.lines().filter(|line| !line.starts_with('#')).skip(1);
    let rules: Vec<[&str; 4]> = rules
        .map(|line| line.split('\t').collect_array().unwrap())
        .collect();
    let labels = rules.iter().map(|rule| rule[0]).unique().collect_vec();
    let fresh: Vec<Scent> = value(&format!(
        r#"model("scent").explain_scents(#{{ data: "scents", labels: {labels:?} }})"#
    ));
    fresh.iter().for_each(assert_is_bundled);
    let missed = rules.iter().filter(|[label, _, with, without]| {
        let scent = fresh.iter().find(|scent| scent.label == *label).unwrap();
        let mut first = scent
            .findings
            .iter()
            .filter(|finding| finding.effect > 0.0)
            .take(3);
        !first.any(|finding| {
            let pattern = Pattern::new(&finding.feature.smarts).unwrap();
            let matches = |list: &str| {
                list.split(' ')
                    .any(|smiles| pattern.is_in(&mol(smiles)).unwrap())
            };
            matches(with) && !matches(without)
        })
    });
    (missed.map(|rule| rule[0].to_owned()).collect(), rules.len())
}

#[test]
#[ignore = "needs the data sets"]
fn textbook_rules_are_recovered_and_the_bundled_explanations_are_what_the_method_gives() {
    for file in ["known_rules.tsv", "more_rules.tsv"] {
        let (missed, rules) = missed_rules(file);
        assert!(missed.len() * 12 <= rules, "{file}: {missed:?}");
    }
}

#[test]
fn the_bundled_explanations_belong_to_the_bundled_model_and_groups() {
    let labels: Vec<String> = value(r#"model("scent").labels"#);
    assert_eq!(
        scents().iter().map(|scent| &scent.label).collect_vec(),
        labels.iter().collect_vec()
    );
    for finding in scents().iter().flat_map(|scent| &scent.findings) {
        let group = groups::named(&finding.feature.name).expect(STALE);
        assert_eq!(group.pattern.smarts(), finding.feature.smarts, "{STALE}");
    }
}

/// The last bits of a score depend on the processor, and a few molecules then cross a threshold.
fn assert_is_bundled(fresh: &Scent) {
    let old = scents()
        .iter()
        .find(|scent| scent.label == fresh.label)
        .unwrap();
    assert_eq!(old.molecules, fresh.molecules, "{STALE}");
    assert!(
        (old.families.explained - fresh.families.explained).abs() < 0.1,
        "{STALE}"
    );
    assert_eq!(
        old.findings[0].feature, fresh.findings[0].feature,
        "{STALE}"
    );
    assert!(
        (old.findings[0].effect - fresh.findings[0].effect).abs() < 0.05,
        "{STALE}"
    );
}

#[test]
fn the_page_of_scents_is_what_the_command_writes_without_data() {
    let page = std::fs::read_to_string(root().join("docs/scents.md")).unwrap();
    assert!(
        User::new().run(&["scent", "--all"]).ok() == page,
        "docs/scents.md is stale"
    );
    assert_eq!(page.matches("\n## ").count(), scents().len() - 1);
}

#[test]
fn all_scents_come_as_csv_and_json_too() {
    let user = User::new();
    let csv = user.run(&["scent", "--all", "--format", "csv"]).ok();
    assert!(csv.starts_with("label,text,writer,note,raises,lowers,"));
    assert_eq!(csv.lines().count(), scents().len());
    let json: Value =
        serde_json::from_str(&user.run(&["scent", "--all", "--format", "json"]).ok()).unwrap();
    let musk = json["scents"]
        .as_array()
        .unwrap()
        .iter()
        .find(|scent| scent["label"] == "musk")
        .unwrap();
    assert_eq!(musk["findings"][0]["name"], "large ring");
    assert_says(musk["families"][0]["name"].as_str().unwrap(), "macrocycl");
    assert_says(musk["text"].as_str().unwrap(), "muscone");
}

#[test]
fn every_draft_names_its_families_and_passes_the_fact_check() {
    let styles = [
        (Length::Medium, Audience::Chemist),
        (Length::Long, Audience::General),
    ];
    for (scent, (length, audience)) in scents().iter().step_by(3).cartesian_product(styles) {
        let passages = Subject::Scent(scent.clone().into()).passages(&Style {
            length,
            audience,
            ..Style::default()
        });
        let drafts = passages.iter().map(Passage::draft).join("\n");
        assert_eq!(fact_check(&passages, &drafts), [], "{drafts}");
        let text = passages.iter().map(Passage::text).join(" ");
        for family in &scent.families.list {
            assert_says(
                &text,
                &format!(
                    "{} (such as {}",
                    family.rule.name(),
                    family.examples[0].name
                ),
            );
        }
    }
}

#[test]
fn the_last_sentence_differs_where_the_reliability_does() {
    for (label, verdict) in [
        ("sulfurous", "a good guide"),
        ("musty", "a rough and partial guide"),
        ("walnut", "a tentative guide"),
    ] {
        assert_says(
            &value::<String>(&format!("why_scent({label:?}).text")),
            verdict,
        );
    }
}

#[test]
fn a_lactone_separates_peach_from_apple() {
    let text = User::new()
        .run(&["scent", "apple", "--versus", "peach", "--format", "json"])
        .ok();
    let json: Value = serde_json::from_str(&text).unwrap();
    let lactone = json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "lactone")
        .unwrap();
    assert_eq!(lactone["toward"], "peach");
    assert_says(
        &shown(r#"why_scent("apple", "apple")"#),
        "Nothing significant separates",
    );
}

const ESTERS_AND_OTHERS: &str = r#"
    let data = [];
    for acid in ["C", "CC", "CCC", "CC(C)", "CCCCC", "c1ccccc1"] {
        for alcohol in ["C", "CC", "CC=C", "CCCC"] { data += [`${acid}C(=O)O${alcohol}`, `${acid}CO${alcohol}`]; }
    }
"#;

#[test]
fn the_rule_of_any_model_is_found_in_any_molecules() {
    let names: Vec<String> = value(&format!(
        r#"{ESTERS_AND_OTHERS}
        let rule = model(|m| if m.has("[#6]C(=O)O[#6]") {{ 1.0 }} else {{ 0.0 }});
        rule.explain_scent(#{{ data: data, samples: 60 }}).findings.name"#
    ));
    assert_eq!(names[0], "ester");
}

#[test]
fn a_model_that_ignores_structure_gives_nothing_significant() {
    let text: String = value(&format!(
        r#"{ESTERS_AND_OTHERS}
        let noise = model(|m| {{
            let hash = 7;
            for c in m.smiles.chars() {{ hash = (hash * hash + c.to_int()) % 1000003; }}
            (hash % 1000) / 1000.0
        }});
        let scent = noise.explain_scent(#{{ data: data, samples: 60 }});
        `${{scent.findings.len()}} ${{summarize(scent).text}}`"#
    ));
    assert!(text.starts_with("0 "), "{text}");
    assert_says(&text, "nothing significant");
}

#[test]
fn the_published_method_speaks_in_maccs_keys() {
    let smarts: Vec<String> = value(&format!(
        r#"{ESTERS_AND_OTHERS}
        model("scent").explain_scent("fruity", #{{ data: data, method: "paper", samples: 40 }}).findings.smarts"#
    ));
    let keys = (1..=166)
        .filter_map(sillage::chem::maccs::key)
        .map(|key| key.smarts)
        .collect_vec();
    assert!(
        !smarts.is_empty() && smarts.iter().all(|it| keys.contains(&it.as_str())),
        "{smarts:?}"
    );
}

#[test]
fn mistakes_are_named() {
    let user = User::new();
    assert_says(
        &user.run(&["scent", "coconot"]).failure(),
        "did you mean \"coconut\"",
    );
    assert_says(
        &error(r#"why_scent("musk", #{ length: "shrot" })"#),
        "did you mean \"short\"",
    );
    assert_says(
        &error(r#"model(|m| 1.0).explain_scent()"#),
        "needs molecules",
    );
    assert_eq!(user.run(&["scent"]).status, 2);
    assert_eq!(user.run(&["scent", "musk", "--all"]).status, 2);
}
