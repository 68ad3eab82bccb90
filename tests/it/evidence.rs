use proptest::prelude::*;
use rand::RngExt;
use serde_json::{Value, json};
use sillage::base::random::stream;

use sillage::learn::calibration::{self, Calibration};

use crate::support::*;

proptest! {
    #![proptest_config(seeded(12))]
    #[test]
    fn calibration_undoes_overconfidence_and_a_bias(slope in 0.5..2.5f64, bias in -1.5..1.5f64, seed: u64) {
        let (mut rng, sigmoid) = (stream(seed, 0), |odds: f64| 1.0 / (1.0 + (-odds).exp()));
        let mut case = || { let odds = rng.random_range(-4.0..3.0); (sigmoid(slope * odds + bias), rng.random_bool(sigmoid(odds))) };
        let fitted = Calibration::fit((0..20_000).map(|_| case())).unwrap();
        for odds in [-2.0, 0.0, 2.0] {
            prop_assert!((fitted.apply(sigmoid(slope * odds + bias)) - sigmoid(odds)).abs() < 0.025);
        }
    }
}

#[test]
fn a_line_is_fitted_where_one_is_asked_for() {
    let (mut rng, sigmoid) = (stream(3, 0), sillage::learn::probability);
    let mut case = || {
        let odds = rng.random_range(-4.0..3.0);
        (sigmoid(2.0 * odds + 1.0), rng.random_bool(sigmoid(odds)))
    };
    let (slope, shift) = Calibration::fit_line((0..20_000).map(|_| case()))
        .unwrap()
        .line()
        .unwrap();
    assert!(
        (slope - 0.5).abs() < 0.03 && (shift + 0.5).abs() < 0.06,
        "{slope} {shift}"
    );
}

#[test]
fn the_calibration_error_is_the_weighted_gap_above_a_tenth() {
    let cases = [
        (0.05, true),
        (0.25, true),
        (0.25, false),
        (0.9, true),
        (1.0, true),
    ];
    assert!((calibration::error(cases).unwrap() - (0.5 + 0.1) / 4.0).abs() < 1e-12);
    assert_eq!(
        Calibration::fit((1..1000).map(|place| (f64::from(place) / 1000.0, place < 500))),
        None
    );
}

#[test]
fn a_prediction_has_a_spread_and_says_what_it_cannot_tell_apart() {
    let [known, strange]: [f64; 2] = value(
        r#"["CCCC(=O)OCC", "CC1=NC2(CCSC2)OC1C#N"].map(|m| smell(m).spreads.values().sum())"#,
    );
    assert!(0.0 < known && known < strange);
    assert!(value::<Value>(r#"model(|m| 1.0).predict("CCO").spreads"#) == json!({ "score": null }));
    assert_says(
        &shown(r#"smell("carvone")"#),
        "enantiomers get the same prediction",
    );
    assert!(!shown(r#"smell("vanillin")"#).contains("enantiomers"));
    assert!(value::<bool>(
        r#"smell("CC1=CC[C@@H](C(=C)C)CC1=O").scores == smell("CC1=CC[C@H](C(=C)C)CC1=O").scores"#
    ));
}

#[test]
fn models_side_by_side_score_as_they_do_alone() {
    assert!(value::<bool>(
        r#"let all = model().predict("eugenol"); ["strength", "volatility", "tenacity"].all(|name| all[name] == model(name).predict("eugenol")[name])"#
    ));
}

#[test]
fn volatility_and_tenacity_follow_the_textbook() {
    let notes: Vec<String> =
        value(r#"["ethyl butyrate", "geraniol", "Galaxolide"].map(|m| smell(m).tenacity)"#);
    assert_eq!(notes, ["top", "heart", "base"]);
    // Limonene has a vapor pressure of about 200 Pa.
    assert!((value::<f64>(r#"smell("limonene")["volatility"]"#) - 2.3).abs() < 0.5);
    // With the data sets, the recorded pressure would stand there.
    assert_says(
        &User::new().run(&["-e", r#"smell("limonene")"#]).ok(),
        " Pa; 80% interval",
    );
}

#[test]
#[ignore = "needs the data sets"]
fn the_data_sets_give_names_numbers_and_recorded_notes() {
    let user = with_data();
    for (text, smiles) in [
        ("furfuryl acetate", "CC(=O)OCc1ccco1"),
        ("623-17-6", "CC(=O)OCc1ccco1"),
        ("TYRAMINE ", "NCCc1ccc(O)cc1"),
    ] {
        assert_eq!(
            user.value::<String>(&format!("mol({text:?}).smiles")),
            smiles
        );
    }
    // Leffingwell's "Methoxybenzyl alcohol" is the 2-isomer, which must not pass for the only one.
    assert_says(
        &user.run(&["predict", "methoxybenzyl alcohol"]).failure(),
        "names several structures",
    );
    let evidence: Vec<Value> = user.value(r#"smell("vanillin").evidence"#);
    assert_eq!(
        (&evidence[0]["name"], &evidence[0]["similarity"]),
        (&json!("vanillin"), &json!(1.0))
    );
    assert!(
        evidence[0]["notes"]
            .as_array()
            .unwrap()
            .contains(&json!("vanilla"))
    );
    assert_says(&user.run(&["about", "vanillin"]).ok(), "Good Scents");
}
