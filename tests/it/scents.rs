//! The explanations of whole scents.

use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::Value;
use sillage::base::Job;
use sillage::chem::{Pattern, groups};
use sillage::explain::{Scent, ScentOptions, bundled_scents};
use sillage::model::{Model, bundled};
use sillage::report::text::{self, Citation, Direction, Length, Reply, Sentence, Style, Subject};

use crate::support::*;

const STALE: &str = "the bundled explanations are stale: run scripts/explain_scents.rhai";

fn scents() -> &'static [Scent] {
    static SCENTS: LazyLock<Vec<Scent>> = LazyLock::new(|| {
        let model = bundled::open("scent").unwrap();
        let all = (0..model.outputs().len()).collect_vec();
        bundled_scents(&*model, &all, &ScentOptions::default()).expect(STALE)
    });
    &SCENTS
}

/// The scents whose rule in `file` the bundled explanations miss, and the number of rules.
fn missed_rules(file: &str) -> (Vec<String>, usize) {
    let rules = std::fs::read_to_string(root().join("tests/data").join(file)).unwrap();
    let rules = rules.lines().filter(|line| !line.starts_with('#')).skip(1);
    let rules: Vec<[&str; 4]> = rules
        .map(|line| line.split('\t').collect_array().unwrap())
        .collect();
    let missed = rules.iter().filter(|[label, _, with, without]| {
        let scent = scents().iter().find(|scent| scent.label == *label).unwrap();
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
fn textbook_rules_are_recovered() {
    for file in ["known_rules.tsv", "more_rules.tsv"] {
        let (missed, rules) = missed_rules(file);
        assert!(missed.len() * 8 <= rules, "{file}: {missed:?}");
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

#[test]
#[ignore = "needs the data sets"]
fn the_bundled_explanations_are_what_the_method_gives() {
    let fresh: Vec<Scent> =
        value(r#"model("scent").explain_scents(#{ data: "scents", labels: ["mossy", "radish"] })"#);
    for fresh in fresh {
        let old = scents()
            .iter()
            .find(|scent| scent.label == fresh.label)
            .unwrap();
        assert_eq!(
            (old.molecules, &old.examples),
            (fresh.molecules, &fresh.examples),
            "{STALE}"
        );
        // The last bits of a score depend on the processor.
        for (old, fresh) in old.findings.iter().zip_eq(&fresh.findings) {
            assert_eq!(old.feature, fresh.feature, "{STALE}");
            assert!((old.effect - fresh.effect).abs() < 0.01, "{STALE}");
        }
    }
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
    assert_says(musk["text"].as_str().unwrap(), "a large ring");
}

#[test]
fn every_text_rests_on_significant_findings_and_passes_the_fact_check() {
    for (scent, length) in
        scents()
            .iter()
            .cartesian_product([Length::Short, Length::Medium, Length::Long])
    {
        let style = Style {
            length,
            ..Style::default()
        };
        let subject = Subject::Scent(scent.clone().into());
        let brief = subject.brief(&style);
        let finding = |name: &str| {
            scent
                .findings
                .iter()
                .find(|it| it.feature.name == name)
                .unwrap()
        };
        for claim in &brief.findings {
            assert!(finding(&claim.name).t.abs() > 1.96, "{claim:?}");
            assert_eq!(
                claim.direction,
                Direction::of(finding(&claim.name).effect > 0.0)
            );
        }
        for (a, b) in brief.findings.iter().tuple_combinations() {
            let kin = finding(&a.name)
                .feature
                .is_kin_of(&finding(&b.name).feature);
            assert!(a.direction == b.direction || !kin, "{a:?} {b:?}");
        }

        let text = text::summarize(&[subject], &style, None, &Job::default())
            .unwrap()
            .remove(0)
            .text;
        let body = text.split_inclusive(". ").filter(|it| {
            ["chief sign", "also point", "against it"]
                .iter()
                .any(|mark| it.contains(mark))
        });
        let states = brief.findings.iter().map(|claim| Citation {
            finding: claim.id.clone(),
            direction: claim.direction,
        });
        let sentence = Sentence {
            text: body.collect(),
            states: states.collect(),
        };
        let sentences = (!brief.findings.is_empty())
            .then_some(sentence)
            .into_iter()
            .collect();
        assert_eq!(text::fact_check(&brief, &Reply { sentences }), [], "{text}");
    }
}

#[test]
fn a_text_says_when_the_model_is_too_weak() {
    let told = |label: &str| {
        value::<(bool, String)>(&format!(
            r#"let s = why_scent("{label}"); [s.trusted, s.text]"#
        ))
    };
    let (trusted, text) = told("sulfurous");
    assert!(trusted && !text.contains("trusted"), "{text}");
    let (trusted, text) = told("metallic");
    assert!(!trusted);
    assert_says(&text, "too weak on this scent");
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
