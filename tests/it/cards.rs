//! `about`, and what `smell` shows of the records.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_card_gives_the_identity_and_then_the_predictions() {
    let user = User::new();
    let text = user.run(&["about", "vanillin"]).ok();
    let places = [
        "121-33-5",
        "sillage data fetch known",
        "Predicted",
        "vanilla  ",
    ]
    .map(|part| text.find(part).unwrap());
    assert!(places.is_sorted(), "{text}");
    assert_says(&text, "C8H8O3, 152.15 g/mol");
    let card: Value =
        serde_json::from_str(&user.run(&["about", "121-33-5", "--format", "json"]).ok()).unwrap();
    assert_eq!(
        (&card["name"], &card["recorded"], &card["predicted"]["top"]),
        (&json!("vanillin"), &json!([]), &json!("vanilla"))
    );
    user.run(&["about", "vanillin", "--report", "card.html"])
        .ok();
    assert_says(
        &std::fs::read_to_string(user.path("card.html")).unwrap(),
        "<svg",
    );
    assert_says(&user.run(&["about", "vanilin x"]).failure(), "vanilin x");
}

#[test]
fn smell_is_short_and_says_once_how_to_get_the_records() {
    let user = User::new();
    assert_eq!(
        user.run(&["predict", "vanillin", "citral"])
            .ok()
            .matches("sillage data fetch")
            .count(),
        1
    );
    assert!(user.run(&["predict", "Hedione"]).ok().lines().count() <= 18);
}

#[test]
fn a_name_that_was_not_taken_literally_is_pointed_out() {
    for call in ["smell", "about"] {
        assert_says(
            &shown(&format!(r#"{call}("Galaxolide 50% in IPM")"#)),
            "Read as Galaxolide",
        );
    }
}

#[test]
fn several_molecules_are_shown_by_their_leading_notes_and_keep_every_score() {
    let text = shown(r#"smell(["Galaxolide", "CC[Se]CC"])"#);
    let row = text
        .lines()
        .find(|line| line.starts_with("Galaxolide"))
        .unwrap();
    assert!(
        row.contains("musk") && text.lines().all(|line| line.chars().count() < 110),
        "{text}"
    );
    assert_says(
        &text,
        "[1] This molecule is outside what the model knows: no training molecule contains Se",
    );
    assert!(value::<bool>(
        r#"smell(["Galaxolide", "citral"]).musk[0] == smell("Galaxolide")["musk"]"#
    ));
}

#[test]
fn a_mirror_image_has_every_centre_inverted() {
    assert_eq!(mol("l-carvone").mirrored().unwrap(), mol("d-carvone"));
    let meso = mol("C[C@H](O)[C@@H](C)O");
    assert_eq!(meso.mirrored().unwrap(), meso);
}

#[test]
#[ignore = "needs the data sets"]
fn each_carvone_has_its_own_record_and_that_of_its_mirror_image() {
    let user = with_data();
    for (name, own, mirrored) in [
        ("l-carvone", "spearmint", "caraway"),
        ("d-carvone", "caraway", "spearmint"),
    ] {
        let text = user.run(&["predict", name]).ok();
        let line = |start: &str| text.lines().find(|line| line.starts_with(start)).unwrap();
        assert!(
            line("recorded").contains(own) && !line("recorded").contains(mirrored),
            "{text}"
        );
        assert_says(line("mirror image"), mirrored);
        assert!(
            text.find("recorded") < text.find("predicted") && !text.contains("fetch"),
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs the data sets"]
fn a_card_has_notes_by_source_strength_hours_and_pressure() {
    let facts: Vec<Value> =
        with_data().value(r#"about("limonene").recorded.rows + about("eugenol").recorded.rows"#);
    let has = |fact: &str, source: &str| {
        facts
            .iter()
            .any(|it| it["fact"] == fact && it["source"] == source)
    };
    assert!(
        has("notes", "Arctander")
            && has("notes", "Flavornet")
            && has("strength", "Good Scents")
            && has("on a blotter", "Good Scents"),
        "{facts:?}"
    );
    // Limonene has a vapor pressure of about 200 Pa.
    let pressure = facts
        .iter()
        .find(|it| it["fact"] == "vapor pressure")
        .unwrap()["number"]
        .as_f64()
        .unwrap();
    assert!((150.0..300.0).contains(&pressure), "{pressure}");
}
