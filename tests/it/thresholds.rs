//! Training on the user's own thresholds and ratings, and on auxiliary data.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::*;

/// The table of the data set that a file gives, or the error.
fn read(content: &str, options: &str) -> Result<Vec<Value>, String> {
    let user = User::new();
    user.write("t.csv", content);
    let run = user.run(&[
        "-e",
        &format!(r#"dataset("t.csv", #{{ {options} }}).table"#),
        "--format",
        "json",
    ]);
    serde_json::from_str(&run.out).map_err(|_| run.err)
}

#[test]
fn each_way_to_write_a_threshold_gives_one_logarithm() {
    for (content, options) in [
        ("name,threshold,unit,medium\ncitral,0.1,ppm,Water", ""),
        ("name,Odor threshold in water (ppb)\ncitral,100", ""),
        (
            "name,threshold (µg / kg)\ncitral,100",
            r#"target: "threshold (µg / kg)""#,
        ),
        ("name,threshold_mg_kg\ncitral,0.1", ""),
        ("name;threshold\ncitral;0,1 mg/L in water", ""),
        (
            "name,ODT\ncitral,1e5",
            r#"target: "ODT", unit: "ng/L", medium: "water""#,
        ),
    ] {
        let rows = read(content, options).unwrap();
        assert!(
            (rows[0]["water_threshold"].as_f64().unwrap() - 2.0).abs() < 1e-9,
            "{content}"
        );
    }
}

#[test]
fn two_media_and_bounds_are_kept_apart_and_a_bad_row_is_left_out() {
    let wide = "name,threshold in air (ppm),threshold in water (ppb)\ntoluene,1,\ncitral,,below 10\nindole,0,\nethanol,1 to 5,";
    let long = "name,threshold,unit,medium\ntoluene,1,ppm,air\ncitral,<10,ppb,water\nindole,0,ppm,air\nethanol,1 to 5,ppm,air";
    for content in [wide, long] {
        let rows = read(content, "").unwrap();
        // One ppm of toluene is 3.77 mg/m³.
        assert!((rows[0]["air_threshold"].as_f64().unwrap() - 3770f64.log10()).abs() < 1e-3);
        assert_eq!(
            [&rows[0]["water_threshold"], &rows[1]["water_threshold"]],
            [&Value::Null, &json!("<=1")]
        );
        assert_eq!(rows.len(), 2);
    }
}

#[test]
fn a_unit_or_a_medium_that_is_unknown_or_in_doubt_is_an_error() {
    for (content, cause) in [
        (
            "name,threshold,unit\ncitral,1,ppb in water\nindole,1,drops",
            "on line 3, the unit is \"drops\"",
        ),
        ("name,threshold (ppb)\ncitral,1", "in air or in water"),
        (
            "name,threshold (µg/kg),medium\ncitral,1,wine",
            "the medium is \"wine\"",
        ),
        (
            "name,threshold in oil (µg/kg)\ncitral,1",
            "the medium is \"oil\"",
        ),
        (
            "name,threshold (10^-3 mg/kg)\ncitral,1",
            "not a concentration",
        ),
        (
            "name,threshold in water (ppb),unit\ncitral,1,ppm",
            "in the heading",
        ),
        ("name,threshold\ncitral,1", "has no unit"),
    ] {
        assert_says(&read(content, "").unwrap_err(), cause);
    }
    // A logarithm is not taken twice.
    assert_eq!(
        read(
            "name,log threshold,unit\ncitral,-2,ppbv",
            r#"target: "log threshold""#
        )
        .unwrap()[0]["log threshold"],
        -2.0
    );
}

/// Ratings out of 10 on a known curve, which lies further left for a heavier molecule.
const RATINGS: &str = r#"
    fn rating(m, dilution) { 10 / (1 + exp(-(m.weight / 60 + 0.9 * log(dilution)))) }
    let rows = [];
    for row in odorants().head(40) { for percent in [0.01, 1.0] {
        rows.push(#{ smiles: row.smiles, "Dilution (%)": percent, intensity: rating(mol(row.smiles), percent / 100) });
    } }"#;

#[test]
fn ratings_at_two_doses_give_the_whole_curve() {
    let gaps: Vec<f64> = value(&format!(
        r#"{RATINGS} let m = train(rows, #{{ target: "intensity", learner: "linear", l2: 1, scale: 10 }});
           [1e-6, 1e-3, 1.0].map(|d| m.at(#{{ dilution: d }}).predict("ethyl heptanoate").intensity - rating(mol("ethyl heptanoate"), d))"#
    ));
    assert!(gaps.iter().all(|gap| gap.abs() < 0.3), "{gaps:?}");
    let falling = format!(
        r#"{RATINGS} train(rows.map(|row| row + #{{ intensity: 10 - row.intensity }}), #{{ target: "intensity" }})"#
    );
    assert_says(&error(&falling), "curve: false");
}

/// Noise for each molecule, which nothing in its structure predicts.
const NOISE: &str = r#"let rows = odorants().head(120).rows.map(|row, place| #{ smiles: row.smiles, noise: sin(place * place * 1.0), weight: mol(row.smiles).weight });"#;

#[test]
fn a_held_out_molecule_is_hidden_from_the_auxiliary_data_too() {
    let r2: f64 = value(&format!(
        r#"{NOISE} let same = dataset(rows, #{{ target: "noise" }});
           cross_validate(same, #{{ learner: "linear", encoder: "maccs", l2: 100, auxiliary: same }}).r2"#
    ));
    assert!(r2 < 0.1, "{r2}");
}

#[test]
fn auxiliary_data_teaches_what_the_own_features_cannot_and_is_saved_with_the_model() {
    let user = User::new();
    let code = format!(
        r#"{NOISE} let weights = dataset(rows, #{{ target: "weight" }});
           let few = dataset(rows.extract(0, 40).map(|row| #{{ smiles: row.smiles, y: row.weight / 10 }}), #{{ target: "y" }});
           let recipe = #{{ learner: "gaussian_process", encoder: "maccs" }};
           let m = train(few, recipe + #{{ auxiliary: weights }});
           m.save("whole.safetensors"); m.save_apart("part.safetensors", "shared.safetensors");
           [train(few, recipe).validation.mse, m.validation.mse] + [m, model("whole.safetensors"), model("part.safetensors")].map(|m| m.predict("Javanol")["y"])"#
    );
    let figures: Vec<f64> = user.value(&code);
    assert!(
        figures[1] < figures[0] / 4.0 && figures[2..].iter().all_equal(),
        "{figures:?}"
    );
    std::fs::remove_file(user.path("shared.safetensors")).unwrap();
    assert_says(
        &user
            .run(&["predict", "CCO", "--model", "part.safetensors"])
            .failure(),
        "needs the file shared.safetensors",
    );
}
