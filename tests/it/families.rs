//! The structural families of a scent, and what `why` makes of them.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use sillage::explain::Rule;
use sillage::model::{Model, bundled};

use crate::scents::scents;
use crate::support::*;

#[test]
fn a_rule_is_read_back_matched_and_named() {
    for (text, name, member, outsider, failure) in [
        (
            "an aldehyde; no ring; at least 9 carbons; at most 10 carbons",
            "open-chain aldehydes of 9 or 10 carbons",
            "decanal",
            "undecanal",
            "has too many carbons",
        ),
        (
            "a lactone; a large ring",
            "macrocyclic lactones",
            "Exaltolide",
            "muscone",
            "lacks a lactone",
        ),
        (
            "a phenol; no carbonyl group",
            "phenols with no carbonyl group",
            "guaiacol",
            "vanillin",
            "has a carbonyl group",
        ),
        (
            "an ester; no second functional group",
            "monofunctional esters",
            "ethyl butyrate",
            "ethyl lactate",
            "has a second functional group",
        ),
        (
            "an ester of a branched acid; at most 8 carbons",
            "esters of branched acids with up to 8 carbons in all",
            "ethyl isobutyrate",
            "ethyl butyrate",
            "lacks an ester of a branched acid",
        ),
        (
            "a C=C double bond 3 bonds from the hydroxyl group",
            "alcohols with a C=C double bond 3 bonds from the hydroxyl group",
            "CCC=CCCO",
            "CCCC=CCO",
            "lacks a hydroxyl group whose nearest C=C double bond is at a distance of 3",
        ),
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!(
            (rule.to_string().as_str(), rule.name().as_str()),
            (text, name)
        );
        assert!(
            rule.holds(&mol(member)) && !rule.holds(&mol(outsider)),
            "{text}"
        );
        assert_eq!(rule.failures(&mol(outsider)), [failure]);
    }
    assert_says(
        &error(r#""hexanal".meets("an aldehide")"#),
        "did you mean \"an aldehyde\"",
    );
}

#[test]
fn every_example_is_a_member_and_every_near_miss_breaks_one_condition() {
    let model = bundled::open("scent").unwrap();
    for (index, scent) in scents().iter().enumerate() {
        assert!(scent.families.list.len() <= 4);
        for family in &scent.families.list {
            assert!(
                !family.examples.is_empty() && family.held_out.hits <= family.molecules,
                "{family:?}"
            );
            for example in &family.examples {
                assert!(
                    family.rule.holds(&example.molecule().unwrap()),
                    "{example:?}"
                );
            }
            if let Some(miss) = family.near_miss.as_ref().map(|it| it.molecule().unwrap()) {
                assert_eq!(family.rule.failures(&miss).len(), 1, "{family:?}");
                assert_eq!(scent.families.holding(&miss), None);
                let score = model.score(&[miss], &Default::default()).unwrap()[[0, index]];
                assert!(
                    score < model.outputs()[index].threshold + 1e-3,
                    "{family:?}"
                );
            }
        }
    }
}

#[test]
fn the_three_classes_of_musk_are_three_families() {
    let names: Vec<Option<String>> = value(
        r#"let musk = why_scent("musk"); ["civetone", "Tonalide", "musk xylene", "cyclohexanone", "nitrobenzene"].map(|m| musk.family(m))"#,
    );
    assert!(
        names[..3].iter().flatten().unique().count() == 3 && names[3..] == [None, None],
        "{names:?}"
    );
}

/// Alcohols, aldehydes, esters, thiols, ketones and sulfides of 3 to 14 carbons, with and without a branch or a double bond.
fn panel(has_note: impl Fn(&str, usize) -> bool) -> String {
    let heads = ["O", "=O", "OC(C)=O", "S", "(C)=O", "SC"];
    let rows = itertools::iproduct!(heads, 0..12, ["CC", "C=C", "CC(C)", "C1CC1"]).map(
        |(head, length, tail)| {
            let smiles = format!("{tail}{}C{head}", "C".repeat(length));
            let note = if has_note(head, smiles.matches('C').count()) {
                "zest"
            } else {
                "plain"
            };
            format!("{smiles},{note}")
        },
    );
    format!("smiles,labels\n{}\n", rows.format("\n"))
}

#[derive(Debug, Deserialize)]
struct Row {
    rule: String,
    precision: f64,
    coverage: f64,
}

const EXPLAIN: &str = r#"let data = dataset("panel.csv"); let mine = train(data, #{ learner: "forest" });
    let zest = mine.explain_scent("zest", #{ data: data, samples: 10 });"#;

#[test]
fn the_families_of_a_users_own_label_are_found() {
    let user = User::new();
    user.write(
        "panel.csv",
        panel(|head, carbons| head == "S" || head == "=O" && (8..=12).contains(&carbons)),
    );
    let (rows, unexplained, family, text): (Vec<Row>, f64, String, String) = user.value(&format!(
        r#"{EXPLAIN} let why = why("decanal", "zest", #{{ model: mine, scent: zest, samples: 300 }});
        [zest.families, zest.unexplained, why.family, summarize(zest).text]"#
    ));
    let rules = rows.iter().map(|row| &row.rule).collect_vec();
    assert_eq!(
        rules,
        [
            "a thiol",
            "an aldehyde; at least 8 carbons; at most 12 carbons"
        ]
    );
    assert!(
        rows.iter().all(|row| row.precision == 1.0) && rows[0].coverage > 0.6,
        "{rows:?}"
    );
    assert_eq!(
        (unexplained, family.as_str()),
        (0.0, "aldehydes of 8 to 12 carbons")
    );
    assert_says(
        &text,
        "account for 100% of the 68 molecules recorded as zest",
    );
}

#[test]
fn a_label_that_ignores_structure_has_no_family() {
    let (user, count) = (User::new(), std::cell::Cell::new(0));
    let at_random =
        |_: &str, _| sillage::base::random::mix(count.replace(count.get() + 1)).is_multiple_of(5);
    user.write("panel.csv", panel(at_random));
    let (families, text): (Vec<Row>, String) =
        user.value(&format!("{EXPLAIN} [zest.families, summarize(zest).text]"));
    assert!(families.is_empty(), "{families:?}");
    assert_says(&text, "no structural family that holds up");
}

#[test]
fn why_names_the_family_then_what_the_molecule_has_then_a_change() {
    let why: Value = value(r#"why("Galaxolide", "musk")"#);
    assert_says(why["family"].as_str().unwrap(), "indanes");
    assert!(
        why["relatives"]
            .as_array()
            .unwrap()
            .contains(&json!("Tonalide"))
    );
    let text = why["text"].as_str().unwrap();
    let places =
        ["family of indanes", "raised by its", "no musk note to"].map(|it| text.find(it).unwrap());
    assert!(places.is_sorted() && !text.contains("aining"), "{text}");

    let text: String = value(r#"why("gamma-hexalactone", "peach").text"#);
    assert_says(&text, "a near miss for the peach family of lactones");
    assert_says(
        &error(r#"why("muscone", "musk", #{ scent: why_scent("rose") })"#),
        "explains rose, not musk",
    );
}

#[test]
fn the_credit_goes_to_the_groups_that_a_chemist_would_name() {
    for (molecule, note, group) in [
        ("vanillin", "vanilla", "phenol"),
        ("2,5-dimethylpyrazine", "nutty", "pyrazine ring"),
        ("diallyl disulfide", "garlic", "disulfide"),
    ] {
        let (names, present): (Vec<String>, Vec<bool>) = value(&format!(
            "let found = why({molecule:?}, {note:?}).findings; [found.name, found.present]"
        ));
        assert!(
            names.iter().take(3).contains(&group.to_owned()) && !present.contains(&false),
            "{names:?}"
        );
    }
}

#[test]
fn a_note_is_taken_away_without_adding_sulfur_or_nitrogen_and_given_by_adding_it() {
    let flips = |molecule: &str, note: &str| {
        value::<Vec<String>>(&format!(
            "why({molecule:?}, {note:?}).counterfactuals.smiles"
        ))
    };
    for (molecule, note) in [
        ("Ambroxan", "amber"),
        ("Iso E Super", "woody"),
        ("vanillin", "vanilla"),
    ] {
        let found = flips(molecule, note);
        assert!(
            found.len() == 3 && !found.concat().contains(['S', 's', 'N', 'n']),
            "{found:?}"
        );
    }
    let found = flips("diallyl ether", "garlic");
    assert!(
        found.len() == 3 && found.iter().all(|it| it.contains('S')),
        "{found:?}"
    );
}

#[test]
fn the_atlas_has_an_index_and_a_plate_for_each_family() {
    let user = User::new();
    user.run(&[
        "-e",
        r#"why_scents(#{ labels: ["musk", "rose", "walnut"] }).save("atlas.html")"#,
    ])
    .ok();
    let page = std::fs::read_to_string(user.path("atlas.html")).unwrap();
    let links = regex::Regex::new(r##"<a href="#(\w+)">(\w+)</a>"##).unwrap();
    let links = links
        .captures_iter(&page)
        .map(|link| link.extract().1)
        .collect_vec();
    assert_eq!(
        links.iter().map(|[_, label]| *label).collect_vec(),
        ["musk", "rose", "walnut"]
    );
    for [anchor, label] in links {
        assert_says(&page, &format!("id=\"{anchor}\">{label}</h2>"));
    }
    let families: usize =
        value(r#"why_scent("musk").families.len + why_scent("rose").families.len"#);
    assert_eq!(page.matches("Rule: ").count(), families);
}

#[test]
#[ignore = "needs the data sets"]
fn the_families_alone_beat_the_scent_papers_net_on_its_test_split() {
    let script = root().join("benches/families.rhai");
    let scores = with_data()
        .run(&["run", script.to_str().unwrap(), "--format", "json"])
        .ok();
    let f1 = serde_json::from_str::<Value>(&scores).unwrap()["f1"]
        .as_f64()
        .unwrap();
    assert!(f1 >= 0.33, "{f1}");
}
