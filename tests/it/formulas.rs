//! What a formula smells of, what drives that, how it dries down, and what can stand for it.

use std::sync::LazyLock;

use itertools::{Itertools, izip};
use proptest::prelude::*;
use serde_json::Value;
use sillage::Context;
use sillage::formula::{Formula, Materials};

use crate::support::*;

static CONTEXT: LazyLock<Context> =
    LazyLock::new(|| Context::new(Default::default(), Default::default()).unwrap());

const SHELF: [&str; 12] = [
    "linalool",
    "vanillin",
    "indole 10%",
    "bergamot oil",
    "hedione",
    "galaxolide 50% IPM",
    "eugenol",
    "lavender oil",
    "ethyl butyrate",
    "iso e super",
    "decanal",
    "geraniol",
];
const COLOGNE: &str = r#"formula(#{ "bergamot oil": 40, "lemon oil": 25, "petitgrain oil": 8, "iso e super": 10, galaxolide: 12, coumarin: 3, ambroxan: 1 })"#;

fn of(lines: &[(&str, f64)]) -> Formula {
    let line = |&(label, amount): &(&str, f64)| {
        Materials::default()
            .ingredient(label)
            .unwrap()
            .weighed(amount)
    };
    Formula::new("it", lines.iter().map(line)).unwrap()
}

fn lines() -> impl Strategy<Value = Vec<(&'static str, f64)>> {
    prop::collection::vec(
        (
            prop::sample::select(&SHELF[..]),
            (-2.0..2.0_f64).prop_map(|power| 10f64.powf(power)),
        ),
        1..7,
    )
}

/// Its scores, its profile by word and its intensity, at the start and its scores after four hours.
fn answers(formula: &Formula) -> Vec<f64> {
    let smell = formula.smell(1.0, &CONTEXT).unwrap();
    let later = formula.drydown(&[4.0], &CONTEXT).unwrap().moments.remove(0);
    let profile = smell
        .profile
        .iter()
        .sorted_by_key(|it| it.0)
        .map(|it| it.1 / 5.0)
        .collect();
    [
        smell.notes.scores,
        profile,
        later.notes.scores,
        vec![later.left],
    ]
    .concat()
}

fn gap(a: &[f64], b: &[f64]) -> f64 {
    izip!(a, b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn scaling_reordering_and_splitting_change_nothing(lines in lines(), factor in 0.001..1000.0, part in 0.1..0.9) {
        let usual = answers(&of(&lines));
        let scaled = lines.iter().map(|&(name, amount)| (name, factor * amount)).collect_vec();
        let reversed = lines.iter().rev().copied().collect_vec();
        let (name, amount) = lines[0];
        let split = [&[(name, part * amount)], &lines[1..], &[(name, (1.0 - part) * amount)]].concat();
        for same in [scaled, reversed, split] {
            prop_assert!(gap(&usual, &answers(&of(&same))) < 1e-9);
            prop_assert_eq!(of(&lines).distance(&of(&same), &CONTEXT).unwrap(), 0.0);
        }
    }

    #[test]
    fn a_vanishing_amount_has_a_vanishing_effect(lines in lines()) {
        let (formula, usual) = (of(&lines), answers(&of(&lines)));
        let effects = [1e-3, 1e-7, 1e-13].map(|share| {
            let with = of(&[&lines[..], &[("furfuryl mercaptan", share * formula.total())]].concat());
            [gap(&usual[..211], &answers(&with)[..211]), formula.distance(&with, &CONTEXT).unwrap()]
        });
        for kind in 0..2 {
            prop_assert!(effects[0][kind] > effects[1][kind] && effects[2][kind] < 1e-3, "{effects:?}");
        }
    }

    #[test]
    fn a_solvent_only_dilutes(lines in lines()) {
        let formula = of(&lines);
        let solution = of(&[&lines[..], &[("ethanol", 99.0 * formula.total())]].concat());
        let [diluted, dissolved] = [(&formula, 0.01), (&solution, 1.0)].map(|(it, dilution)| it.smell(dilution, &CONTEXT).unwrap());
        prop_assert!(gap(&diluted.notes.scores, &dissolved.notes.scores) < 1e-9);
        prop_assert!((diluted.intensity - dissolved.intensity).abs() < 1e-6);
        prop_assert!(dissolved.intensity < formula.smell(1.0, &CONTEXT).unwrap().intensity);
    }

    #[test]
    fn mass_is_conserved_and_only_leaves(lines in lines()) {
        let formula = of(&lines);
        let drydown = formula.drydown(&[0.0, 0.5, 8.0, 500.0], &CONTEXT).unwrap();
        let rows = drydown.ingredient_table();
        let column = |name| rows.column(name).unwrap().map(|cell| cell.as_number().unwrap()).collect_vec();
        let count = formula.ingredients().len();
        let [kept, gone] = ["amount", "evaporated"].map(column);
for (moment, kept, gone) in izip!(&drydown.moments, kept.chunks(count), gone.chunks(count)) {
            let [kept, gone] = [kept, gone].map(|amounts| amounts.iter().sum::<f64>() / formula.total());
            prop_assert!((kept + gone - 1.0).abs() < 1e-9 && (kept - moment.left).abs() < 1e-9);
        }
        let left = column("left");
        prop_assert!(left[..count].iter().all(|left| (left - 1.0).abs() < 1e-12));
        prop_assert!(izip!(&left, &left[count..]).all(|(before, after)| (0.0..=*before).contains(after)));
    }

    #[test]
    fn distance_is_symmetric_and_least_for_a_formula_and_itself(a in lines(), b in lines()) {
        let (a, b) = (of(&a), of(&[&b[..], &[("guaiacol", 1.0)]].concat()));
        let [there, back, same] = [(&a, &b), (&b, &a), (&a, &a)].map(|(a, b)| a.distance(b, &CONTEXT).unwrap());
        prop_assert!((there - back).abs() < 1e-6 && same == 0.0 && there > 0.0 && there <= 1.0);
    }

    #[test]
    fn shapley_values_add_up_and_each_change_flips_the_note(lines in lines(), label in prop::sample::select(&["citrus", "floral", "spicy"][..])) {
        let formula = of(&lines);
        let drivers = formula.why(Some(label), &CONTEXT).unwrap();
        let sum: f64 = drivers.contributions.iter().map(|it| it.value).sum();
        prop_assert!((drivers.output.usual + sum - drivers.score).abs() < 1e-9);
        for change in &drivers.changes {
            let dosed = formula.ingredients().iter().map(|it| it.clone().weighed(if it.name == change.name { change.amount } else { it.amount }));
            let Ok(changed) = Formula::new("it", dosed) else { continue };
            let after = changed.why(Some(label), &CONTEXT).unwrap();
            prop_assert!(after.is_present() != drivers.is_present() && (after.score - change.score).abs() < 1e-9);
        }
    }
}

#[test]
fn a_formula_of_one_molecule_agrees_with_that_molecule() {
    for name in ["vanillin", "indole", "Galaxolide", "CCCCCC(=O)OCC"] {
        let [blend, alone]: [Value; 2] = value(&format!(
            r#"[formula([["{name}", 3]]), "{name}"].map(|it| smell(it, #{{ dilution: 0.01 }})).map(|s| [s.notes, s.intensity, s["fruity"]])"#
        ));
        assert_eq!(blend[0], alone[0], "{name}");
        assert!(
            [1, 2].iter().all(
                |&at| (blend[at].as_f64().unwrap() - alone[at].as_f64().unwrap()).abs() < 1e-3
            ),
            "{blend} {alone}"
        );
    }
}

#[test]
fn classic_accords_have_their_leading_notes() {
    let misses = sillage::chem::bundled_rows(include_str!("../data/accords.tsv")).map(
        |[name, lines, expected]| {
            let lines = lines
                .split(';')
                .map(|line| line.rsplit_once(' ').unwrap())
                .map(|(name, amount)| (name, amount.parse().unwrap()));
            let notes = of(&lines.collect_vec()).smell(1.0, &CONTEXT).unwrap().notes;
            let is_met = notes
                .present()
                .take(3)
                .any(|note| expected.split(';').contains(&note));
            (!is_met).then_some(name)
        },
    );
    for ten in misses.collect_vec().chunks(10) {
        assert!(
            ten.len() == 10 && ten.iter().flatten().count() <= 2,
            "{ten:?}"
        );
    }
}

#[test]
fn a_trace_of_a_potent_material_leads() {
    let smell = of(&[("benzyl benzoate", 99.9), ("furfuryl mercaptan", 0.1)])
        .smell(1.0, &CONTEXT)
        .unwrap();
    assert_eq!(smell.says[0].0, "furfuryl mercaptan");
    assert!(smell.notes.present().take(3).contains(&"coffee"));
}

#[test]
fn a_cologne_goes_from_citrus_to_its_base() {
    let [start, end]: [Vec<String>; 2] = value(&format!(
        "{COLOGNE}.drydown(#{{ hours: [0, 48] }}).notes.notes"
    ));
    assert_eq!(start[0], "citrus");
    assert!(
        !end.contains(&"citrus".to_owned())
            && end[..2]
                .iter()
                .all(|note| ["woody", "amber", "musk"].contains(&note.as_str())),
        "{end:?}"
    );
}

#[test]
fn one_molecule_evaporates_at_a_steady_rate_and_a_fixative_slows_it() {
    // Its mole fraction stays 1, so by Raoult's law the loss is in proportion to the time.
    let left = |lines: &[(&str, f64)]| {
        let moments = of(lines).drydown(&[1.0, 3.0], &CONTEXT).unwrap().moments;
        [0, 1].map(|at| moments[at].ingredients[0][1])
    };
    let [alone, fixed] = [
        left(&[("linalool", 1.0)]),
        left(&[("linalool", 1.0), ("isopropyl myristate", 1.0)]),
    ];
    assert!(
        ((1.0 - alone[1]) / (1.0 - alone[0]) - 3.0).abs() < 1e-6,
        "{alone:?}"
    );
    // The same weight is on the blotter, so half as much of it is linalool.
    assert!(0.5 * (1.0 - fixed[1]) < 1.0 - alone[1]);
}

#[test]
fn an_odor_value_is_a_concentration_over_its_threshold() {
    let rows: Vec<Value> = value(
        r#"formula(#{ linalool: 3, vanillin: 0.5, ethanol: 900 }, #{ unit: "ppm" }).impact(#{ thresholds: #{ vanillin: 20 } }).rows"#,
    );
    let threshold: f64 = value(r#"potency("linalool").water"#);
    let of = |name: &str| rows.iter().find(|row| row["name"] == name).unwrap();
    assert_eq!(
        (rows.len(), &of("vanillin")["source"]),
        (2, &"yours".into())
    );
    for (name, expected) in [("vanillin", 500.0 / 20.0), ("linalool", 3000.0 / threshold)] {
        assert!(
            (of(name)["odor_value"].as_f64().unwrap() / expected - 1.0).abs() < 1e-6,
            "{name}"
        );
    }
}

#[test]
fn the_text_of_a_formula_names_its_drivers_and_an_llm_is_told_none() {
    let [text, prompt]: [String; 2] = value(&format!(
        r#"let w = why({COLOGNE}, "citrus"); [w.text, prompt(w).request]"#
    ));
    assert_says(&text, "has a citrus note");
    assert_says(&text, "bergamot oil (+");
    assert!(
        !prompt.contains("bergamot") && !prompt.contains(|c: char| c.is_ascii_digit()),
        "{prompt}"
    );
    let faults: Vec<String> = value(&format!(
        r#"let w = why({COLOGNE}, "citrus"); fact_check(w, prompt(w).requests.reduce(|all, it| `${{all ?? ""}}${{it.split("\n")[0].sub_string(9)}}${{"\n"}}`))"#
    ));
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_replacement_is_a_close_relative_and_beats_leaving_it_out() {
    for (gone, relatives) in [
        ("vanillin", ["ethyl vanillin"; 2]),
        ("lilial", ["cyclamen aldehyde", "bourgeonal"]),
    ] {
        let (added, [with, without, total]): (Vec<String>, [f64; 3]) = value(&format!(
            r#"let f = formula(#{{ {gone}: 20, linalool: 10, hedione: 20 }});
            let r = reformulate(f, #{{ without: "{gone}", palette: ["ethyl vanillin", "cyclamen aldehyde", "bourgeonal", "lyral", "{gone}", "decanal", "eugenol"] }});
            [r.added.name, [distance(f, r.formula), distance(f, f.without("{gone}")), r.formula.total]]"#
        ));
        assert!(
            relatives.contains(&added[0].as_str()) && with < without && total >= 50.0 - 1e-6,
            "{added:?} {with} {without}"
        );
        assert!(
            !added
                .iter()
                .any(|name| [gone, "lyral"].contains(&name.as_str())),
            "{added:?}"
        );
    }
}

#[test]
fn a_match_finds_the_materials_of_its_target_among_others() {
    let (added, distance): (Vec<String>, f64) = value(&format!(
        r#"let r = reformulate(formula(#{{ geraniol: 60, eugenol: 30, decanal: 10 }}), #{{ palette: {SHELF:?} }}); [r.added.name, r.distance]"#
    ));
    assert_eq!(added[..3], ["geraniol", "eugenol", "decanal"]);
    assert!(distance < 0.1, "{distance}");
}

#[test]
fn blend_shows_all_of_it_and_says_once_what_was_left_out() {
    let user = User::new();
    user.write(
        "a.csv",
        "name,parts\nlemon oil,60\nlinalool,30\n<b>Base X</b>,10\n",
    );
    let shown = user
        .run(&["blend", "a.csv", "--skip-unknown", "--hours", "0,8"])
        .ok();
    for part in [
        "smells of",
        "Shapley value",
        "In words",
        "odor value",
        "The dry-down",
    ] {
        assert_says(&shown, part);
    }
    assert_eq!(shown.matches("Typical compositions").count(), 1);
    user.run(&["blend", "a.csv", "--skip-unknown", "--report", "a.html"])
        .ok();
    let page = std::fs::read_to_string(user.path("a.html")).unwrap();
    assert!(page.matches("<svg").count() >= 4 && !page.contains("<b>Base"));
    for question in [
        "smell(f)",
        "why(f)",
        "f.impact()",
        "f.drydown()",
        r#"reformulate(f, #{ without: "linalool", palette: ["geraniol"] })"#,
    ] {
        let code = format!(r#"let f = formula("a.csv", #{{ skip_unknown: true }}); {question}"#);
        assert_says(
            &user.run(&["-e", &code]).ok(),
            "10% of the formula is not known",
        );
    }
}

#[test]
#[ignore = "needs the data sets"]
fn the_models_of_mixtures_agree_with_the_panels_on_held_out_mixtures() {
    let rows: Vec<Value> = with_data().value(r#"train_mixtures("m.safetensors").rows"#);
    let r = |held_out: &str| {
        rows.iter().find(|row| row["held_out"] == held_out).unwrap()["r"]
            .as_f64()
            .unwrap()
    };
    assert!(
        r("a fifth of the mixtures") > 0.75 && r("pairs, by random splits") > 0.77,
        "{rows:?}"
    );
}
