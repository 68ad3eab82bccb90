//! Thresholds, curves and intensity at a dilution, by the bundled models.

use itertools::Itertools;
use serde_json::Value;
use sillage::model::{Model, bundled};

use crate::support::*;

#[test]
fn a_predicted_threshold_has_its_unit_and_lies_inside_its_interval() {
    let user = User::new();
    let potency: Value = user.value(r#"potency("ethyl hexanoate")"#);
    for medium in ["air", "water"] {
        let [low, high] =
            [0, 1].map(|end| potency[format!("{medium}_interval")][end].as_f64().unwrap());
        let value = potency[medium].as_f64().unwrap();
        assert!(low < value && value < high && (low * high / value.powi(2) - 1.0).abs() < 1e-6);
        assert_eq!(potency[format!("{medium}_source")], "predicted");
    }
    let shown = user.run(&["-e", r#"potency("ethyl hexanoate")"#]).ok();
    assert_says(&shown, "ng/L (80% interval");
    assert_says(&shown, "µg/kg (80% interval");
}

#[test]
fn thresholds_follow_the_textbook() {
    // A thiol is far below its alcohol, and an aldehyde below its alkane, in either medium.
    for (potent, weak) in [("CCC(C)CCS", "CCC(C)CCO"), ("CCCCC(C)CC=O", "CCCCC(C)CC")] {
        let [a, b]: [[f64; 2]; 2] = value(&format!(
            r#"["{potent}", "{weak}"].map(|m| potency(m)).map(|p| [p.air_predicted, p.water_predicted])"#
        ));
        assert!(
            10.0 * a[0] < b[0] && 10.0 * a[1] < b[1],
            "{potent}: {a:?} {b:?}"
        );
    }
}

#[test]
fn an_odorless_molecule_has_no_threshold_and_stays_faint() {
    assert!(value::<bool>(
        r#"let p = potency("sucrose"); p.air == () && p.water == () && p.ceiling == 0"#
    ));
    assert!(!shown(r#"smell("sucrose")"#).contains("threshold in"));
    assert!(value::<f64>(r#"smell("sucrose", #{ dilution: 1 }).intensity"#) < 25.0);
}

#[test]
fn intensity_rises_with_the_dose_from_nothing_for_every_odorant() {
    let levels = [1e-30, 1e-9, 1e-6, 1e-3, 1.1e-3, 0.1, 0.5, 1.0];
    let rows: Vec<Vec<f64>> = value(&format!(
        r#"{levels:?}.map(|d| model("intensity").at(#{{ dilution: d }}).predict(odorants()).intensity)"#
    ));
    for (lower, higher) in rows.iter().tuple_windows() {
        assert!(lower.iter().zip(higher).all(|(a, b)| a < b && *b < 100.0));
    }
    assert!(
        rows[0]
            .iter()
            .all(|&intensity| (0.0..1e-6).contains(&intensity))
    );
}

#[test]
fn each_way_to_ask_for_a_dilution_gives_one_intensity() {
    let all: Vec<f64> = value(
        r#"[smell("indole", #{ dilution: 0.01 }).intensity, smell("indole", #{ dilution: "1%" }).intensity,
            smell(["indole"], #{ dilution: "1/100" }).intensity[0], potency("indole").dilutions.intensity[2],
            model("intensity").predict([#{ smiles: "indole", dilution: 0.01 }]).intensity[0],
            why("indole", "intensity", #{ dilution: 0.01, samples: 200 }).score]"#,
    );
    let row: Vec<Value> = serde_json::from_str(
        &User::new()
            .run(&["predict", "indole", "--dilution", "1%", "--format", "json"])
            .ok(),
    )
    .unwrap();
    let typed = row[0]["intensity"].as_f64().unwrap();
    assert!(
        all.iter().all(|intensity| (intensity - typed).abs() < 1e-4),
        "{all:?} {typed}"
    );
    assert!(value::<bool>(r#"smell("indole").intensity == ()"#));
}

#[test]
fn a_dilution_that_is_no_fraction_is_refused() {
    for dilution in ["0", "-0.1", "10", r#""some""#] {
        assert_says(
            &error(&format!(r#"smell("indole", #{{ dilution: {dilution} }})"#)),
            "above 0 and up to 1",
        );
    }
    assert_says(
        &User::new()
            .run(&["predict", "indole", "--dilution", "2"])
            .err,
        "above 0 and up to 1",
    );
    assert_says(
        &error(r#"why("indole", "floral", #{ dilution: 0.01 })"#),
        "only \"intensity\" depends",
    );
}

#[test]
fn smell_says_why_a_weak_material_is_potent_and_gives_hours_that_agree_with_the_tenacity() {
    let vanillin = User::new().run(&["predict", "vanillin"]).ok();
    let lines = vanillin
        .lines()
        .skip_while(|line| !line.starts_with("strength"))
        .collect_vec();
    assert!(lines[1].starts_with("threshold in air"), "{vanillin}");
    assert_says(&vanillin, "detectable in traces");
    assert!(!shown(r#"smell("ethyl butyrate")"#).contains("traces"));
    for (hours, note) in value::<Vec<(f64, String)>>(
        "odorants().head(80).map(|row| smell(row.smiles)).map(|s| [s.hours, s.tenacity])",
    ) {
        assert_eq!(
            note,
            ["top", "heart", "base"][usize::from(hours >= 24.0) + usize::from(hours >= 168.0)]
        );
    }
}

#[test]
fn ten_times_more_potent_is_a_tenth_of_the_threshold() {
    let why: Value = value(
        r#"why("hexanol", "water threshold", #{ by: 1, direction: "stronger", samples: 1000 })"#,
    );
    let (own, found) = (
        why["score"].as_f64().unwrap(),
        why["counterfactuals"].as_array().unwrap(),
    );
    assert!(
        !found.is_empty()
            && found
                .iter()
                .all(|row| row["score"].as_f64().unwrap() <= own - 1.0)
    );
    assert_says(why["text"].as_str().unwrap(), "µg/kg (80% interval");
    assert_says(
        &error(r#"why("hexanol", "green", #{ by: 1, samples: 100 })"#),
        "`by` is for a grade or an amount",
    );
}

#[test]
fn a_more_potent_design_has_a_lower_threshold_in_both_media() {
    let (own, found): ([f64; 2], Vec<[f64; 2]>) = value(
        r#"let s = smell("geraniol");
           [[s["air_threshold"], s["water_threshold"]], design("geraniol", #{ more: "potency", steps: 1 }).map(|row| [row.air_threshold, row.water_threshold])]"#,
    );
    assert!(
        !found.is_empty() && found.iter().all(|it| it[0] < own[0] && it[1] < own[1]),
        "{own:?} {found:?}"
    );
}

#[test]
fn the_shapley_values_of_a_curve_and_of_a_graded_amount_add_up() {
    for nose in [
        r#"model("intensity").at(#{ dilution: 0.1 })"#,
        r#"model("tenacity")"#,
    ] {
        let gap: f64 = value(&format!(
            r#"let s = {nose}.shap("geraniol", #{{ samples: 4, background: ["vanillin"] }}); s.base + sum(s.values.value) - s.prediction"#
        ));
        assert!(gap.abs() < 1e-3, "{nose}: {gap}");
    }
}

#[test]
fn curves_are_plotted_alone_or_together() {
    let user = User::new();
    user.run(&["-e", r#"plot(potency(["linalool", "Javanol"])).save("a.svg"); plot([potency("linalool"), potency("Javanol")]).save("b.svg")"#]).ok();
    let [a, b] = ["a.svg", "b.svg"].map(|name| std::fs::read_to_string(user.path(name)).unwrap());
    assert_eq!(a, b);
    assert_says(&a, "Javanol (predicted)");
    assert_says(
        &shown(r#"plot(potency("linalool"))"#),
        "log10 of ng/L in air",
    );
}

#[test]
fn a_bundled_model_saves_whole_and_the_intervals_of_each_held_four_values_of_five() {
    let user = User::new();
    for model in bundled::all().skip(1) {
        let name = model.name();
        assert!(user.value::<bool>(&format!(r#"let m = model("{name}"); m.save("m.safetensors"); model("m.safetensors").predict("citral").scores == m.predict("citral").scores"#)));
        let coverage = model.validation().figures.figure("coverage");
        assert!(
            model.outputs()[0].margin.is_none() || (0.75..0.85).contains(&coverage.unwrap()),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the data sets"]
fn a_measured_threshold_comes_first_with_its_source() {
    let skatole: Value = with_data().value(r#"potency("skatole")"#);
    // Nagata found 5.6 parts per trillion, which are 0.030 ng/L.
    assert!((skatole["air"].as_f64().unwrap() / 0.030 - 1.0).abs() < 0.02);
    assert_eq!(
        [&skatole["air_source"], &skatole["curve_source"]],
        ["Abraham et al.", "Wakayama et al."]
    );
    let linalool = with_data().run(&["-e", r#"potency("linalool")"#]).ok();
    assert_says(&linalool, "squeeze bottle");
    assert_says(&linalool, "of (S)-linalool");
    // The record of one enantiomer does not stand for the other.
    assert_eq!(
        with_data().value::<String>(r#"potency("(R)-linalool").water_source"#),
        "predicted"
    );
}

#[test]
#[ignore = "needs the data sets"]
fn the_recipe_of_intensity_ranks_molecules_that_it_has_not_seen_in_any_data_set() {
    let spearman: f64 = value(
        r#"cross_validate(dataset("intensity"), model("intensity").recipe).by("dilution").filter(|row| row.dilution == 0.001).spearman[0]"#,
    );
    assert!(spearman >= 0.7, "{spearman}");
}
