//! Formulas against IFRA's standards and the EU's regulation.

use itertools::Itertools;
use serde_json::{Value, json};
use sillage::chem::Molecule;
use sillage::formula::Natural;
use sillage::identity::{cas_of, resolve};

use crate::support::*;

/// Made-up limits, in the layout of IFRA's overview.
const WORKBOOK: &str = "Key,Amendment number,Name of the IFRA Standard,CAS numbers,IFRA Standard type,Category 4 (%),Category 5A (%),Category 5B (%)
A,7,Eugenol,97-53-0,RESTRICTION,\"1,0\",No Restriction,1
B,9,Citral,\"5392-40-5\n141-27-5\n106-26-3\",RESTRICTION,0.5,0.0 (Prohibited),see the notes
C,8,Musk ambrette,83-66-9,PROHIBITION,,,
";

fn check(formula: &str, options: &str) -> Value {
    let user = User::new();
    user.write("ifra.csv", WORKBOOK);
    user.value(&format!(r#"formula({formula}, #{{ skip_unknown: true }}).check(#{{ workbook: "ifra.csv", {options} }})"#))
}

#[test]
fn a_limit_counts_dilutions_and_every_cas_number_of_its_standard() {
    let found = check(
        r#"#{ "eugenol 10%": 20, geranial: 3, neral: 2, linalool: 75 }"#,
        "category: 4, dose: 0.2",
    );
    let rows = found["limits"].as_array().unwrap().iter();
    let rows = rows.map(|row| {
        json!([
            row["name"],
            (1e6 * row["percent"].as_f64().unwrap()).round() / 1e6,
            row["limit"],
            row["within"]
        ])
    });
    assert_eq!(
        rows.collect_vec(),
        [
            json!(["Citral", 1.0, 0.5, false]),
            json!(["Eugenol", 0.4, 1.0, true])
        ]
    );
    assert!((found["max_dose"].as_f64().unwrap() - 0.1).abs() < 1e-12);
    assert_eq!(
        (&found["amendment"], &found["passes"]),
        (&json!(9), &json!(false))
    );
}

#[test]
fn a_prohibition_allows_no_dose() {
    for (formula, category) in [
        (r#"#{ "83-66-9": 1e-6, linalool: 1 }"#, "4"),
        ("#{ citral: 1 }", "5a"),
    ] {
        assert_eq!(
            check(formula, &format!("category: {category:?}"))["max_dose"],
            0.0
        );
    }
}

#[test]
fn what_could_not_be_checked_is_listed_and_does_not_pass() {
    let found = check(
        r#"#{ citral: 1, "Base X": 1, "CCCCC(C)C(C)CC(C)C(C)C(=O)OCCCF": 1 }"#,
        r#"category: "5B""#,
    );
    let reasons = found["unchecked"].to_string();
    for reason in [
        "is in words",
        "it is not known",
        "no known CAS number",
        "allergens",
    ] {
        assert_says(&reasons, reason);
    }
    assert_eq!(found["passes"], false);
}

#[test]
fn the_eu_prohibits_lilial_inside_a_base_too() {
    let found = check(
        r#"[[formula(#{ lilial: 1, linalool: 9 }, #{ name: "muguet" }), 1]]"#,
        "dose: 0.01",
    );
    assert_eq!(
        found["prohibited"],
        json!([{ "name": "Lilial in muguet", "entry": "1666" }])
    );
}

#[test]
fn a_wrong_category_a_wrong_dose_and_a_missing_workbook_each_say_what_to_do() {
    let user = User::new();
    user.write("ifra.csv", WORKBOOK);
    user.write("f.csv", "name,g\nlinalool,1\n");
    let refusal = |options: &[&str]| user.run(&[&["blend", "f.csv"], options].concat()).failure();
    assert_says(
        &refusal(&["--workbook", "ifra.csv", "--category", "5"]),
        r#""5A", "5B""#,
    );
    assert_says(&refusal(&["--workbook", "ifra.csv", "--dose", "20"]), "20%");
    assert_says(&refusal(&["--category", "4"]), "data fetch limits");
}

#[test]
fn a_reformulation_keeps_the_limits() {
    let user = User::new();
    user.write("ifra.csv", WORKBOOK);
    let [free, held]: [f64; 2] = user.value(
        r#"let f = formula(#{ isoeugenol: 30, linalool: 70 });
        [#{}, #{ workbook: "ifra.csv", dose: 0.5 }].map(|product| reformulate(f, product + #{ without: "isoeugenol", palette: ["eugenol"] }).added.amount[0])"#,
    );
    assert!(free > 2.0 && held <= 2.0 && held > 1.0, "{free} {held}");
}

/// An ingredient's label, its CAS number, its name in the digest of naturals, its amount and its dilution.
type Line = (&'static str, &'static str, &'static str, f64, f64);

const fn neat(name: &'static str, cas: &'static str, amount: f64) -> Line {
    (name, cas, "", amount, 1.0)
}

#[test]
#[ignore = "needs the data sets and the oracle"]
fn check_agrees_with_ten_cases_from_the_workbook() {
    let filler = neat("hedione", "24851-98-7", 80.0);
    let cases: [(&str, f64, &[Line]); 10] = [
        ("4", 0.2, &[neat("eugenol", "97-53-0", 20.0), filler]),
        (
            "4",
            0.1,
            &[
                neat("coumarin", "91-64-5", 5.0),
                neat("geraniol", "106-24-1", 15.0),
                filler,
            ],
        ),
        (
            "5A",
            0.01,
            &[
                neat("geranial", "141-27-5", 12.0),
                neat("neral", "106-26-3", 8.0),
                filler,
            ],
        ),
        (
            "4",
            0.15,
            &[("isoeugenol 10% DPG", "97-54-1", "", 5.0, 0.1), filler],
        ),
        (
            "9",
            0.02,
            &[
                neat("alpha-damascone", "24720-09-0", 1.0),
                neat("delta-damascone", "57378-68-4", 2.0),
                filler,
            ],
        ),
        ("4", 0.2, &[neat("musk ambrette", "83-66-9", 0.1), filler]),
        ("1", 0.01, &[neat("lilial", "80-54-6", 1.0), filler]),
        (
            "12",
            1.0,
            &[
                neat("cinnamaldehyde", "104-55-2", 20.0),
                neat("hydroxycitronellal", "107-75-5", 5.0),
                filler,
            ],
        ),
        (
            "4",
            0.2,
            &[
                ("lemon oil", "8008-56-8", "Lemon oil, expressed", 15.0, 1.0),
                neat("citral", "5392-40-5", 1.0),
                filler,
            ],
        ),
        (
            "3",
            0.05,
            &[
                (
                    "bergamot oil 50% DPG",
                    "8007-75-8",
                    "Bergamot oil expressed",
                    20.0,
                    0.5,
                ),
                filler,
            ],
        ),
    ];
    let answers: Vec<Value> = oracle(
        "ifra_limits",
        &json!({ "folder": data_folder(), "cases": cases }),
    );
    for ((category, dose, lines), answer) in cases.iter().zip_eq(answers) {
        let pairs = lines
            .iter()
            .map(|line| json!([line.0, line.3]))
            .collect_vec();
        let found: Value = with_data().value(&format!(
            "formula({}).check(#{{ category: {category:?}, dose: {dose:?} }})",
            json!(pairs)
        ));
        let (rows, wanted) = (
            found["limits"].as_array().unwrap(),
            answer["limits"].as_object().unwrap(),
        );
        for (name, figures) in wanted {
            let row = rows
                .iter()
                .find(|row| row["name"] == *name)
                .unwrap_or_else(|| panic!("{name} is not in {rows:?}"));
            assert!(
                (row["percent"].as_f64().unwrap() / figures[0].as_f64().unwrap() - 1.0).abs()
                    < 1e-9
                    && row["limit"] == figures[1],
                "{row} {figures}"
            );
        }
        // The typical composition of a natural may have more than the digest does.
        assert!(
            rows.len() == wanted.len() || lines.iter().any(|line| !line.2.is_empty()),
            "{rows:?}"
        );
        assert!(
            (found["max_dose"].as_f64().unwrap() - answer["max_dose"].as_f64().unwrap()).abs()
                < 1e-9,
            "{lines:?}"
        );
    }
}

#[test]
#[ignore = "needs the data sets"]
fn allergens_have_their_names_on_a_label_and_a_higher_floor_if_rinsed_off() {
    let [left_on, rinsed]: [Vec<String>; 2] = with_data().value(
        r#"let f = formula(#{ "lavender oil": 50, "lemon oil": 49.5, coumarin: 0.5 }); ["4", "9"].map(|it| f.check(#{ category: it, dose: 0.01 }).allergens.name)"#,
    );
    for name in [
        "LAVANDULA OIL/EXTRACT",
        "CITRUS LIMON PEEL OIL",
        "LIMONENE",
        "LINALOOL",
    ]
    .map(str::to_owned)
    {
        assert!(left_on.contains(&name) && rinsed.contains(&name), "{name}");
    }
    assert!(left_on.contains(&"COUMARIN".to_owned()) && !rinsed.contains(&"COUMARIN".to_owned()));
}

#[test]
#[ignore = "needs the data sets"]
fn the_typical_compositions_agree_with_the_digest_of_naturals() {
    let path = data_folder().join("ifra/DB_Naturals.csv");
    let rows: Vec<(String, String, f64)> = value(&format!(
        "read_table({path:?}).filter(|it| type_of(it.Percentage) != \"()\").map(|it| [it.Natural_Name, `${{it.Constituent_CAS}}`, it.Percentage])"
    ));
    let (mut compared, mut apart) = (0, Vec::new());
    for natural in Natural::all().iter().filter(|it| !it.digest.is_empty()) {
        let listed = rows
            .iter()
            .filter(|row| row.0 == natural.digest)
            .collect_vec();
        assert!(!listed.is_empty(), "{}", natural.digest);
        for (_, number, theirs) in listed.into_iter().filter(|row| row.2 >= 1.0) {
            let sum = |is_it: &dyn Fn(&Molecule) -> bool| {
                100.0
                    * natural
                        .molecules()
                        .iter()
                        .filter(|part| is_it(&part.0))
                        .map(|part| part.1)
                        .sum::<f64>()
            };
            // The digest may name another stereoisomer than the composition does.
            let is_isomer = |own: &Molecule| {
                resolve(number).is_ok_and(|named| named.outline() == own.outline())
            };
            let exact = sum(&|own| cas_of(own).contains(&number.as_str()));
            let ours = if exact > 0.0 { exact } else { sum(&is_isomer) };
            compared += 1;
            apart.extend((!(0.5..2.0).contains(&(ours / theirs))).then_some((
                natural.name,
                number,
                ours,
                theirs,
            )));
        }
    }
    assert!(compared > 40 && apart.is_empty(), "{compared} {apart:?}");
}

#[test]
fn nothing_hides_from_the_check() {
    let user = User::new();
    user.write("ifra.csv", WORKBOOK);
    let ask = |formula: &str, question: &str| -> Value {
        user.value(&format!(
            r#"let c = {formula}.check(#{{ workbook: "ifra.csv" }}); {question}"#
        ))
    };
    let percent = |formula: &str| ask(formula, "c.limits.percent[0]").as_f64().unwrap();
    user.write(
        "grades.csv",
        "Name,Amount,Odour strength,Density (g/ml)\neugenol,20,2,1.1\nhedione,80,3,1.0\n",
    );
    user.write("lot.csv", "Name,Area%\nlimonene,30\ncitral,2\n");
    for (formula, expected) in [
        (r#"formula("grades.csv")"#, 20.0),
        (r#"formula(#{ "hedione 50% in eugenol": 1 })"#, 50.0),
        (
            r#"formula(#{ eugenol: 5000, hedione: 100 }, #{ unit: "ppm" })"#,
            0.5,
        ),
        (
            r#"formula(#{ "orange oil": 1 }, #{ materials: #{ "orange oil": "lot.csv" } })"#,
            2.0,
        ),
        // The Schiff base of citral with methyl anthranilate, by their molecular weights.
        (
            r#"formula([["COC(=O)c1ccccc1N=CC=C(C)CCC=C(C)C", 1]])"#,
            100.0 * 152.237 / 285.387,
        ),
    ] {
        assert!(
            (percent(formula) - expected).abs() < 1e-3,
            "{formula}: {}",
            percent(formula)
        );
    }
    assert_eq!(
        ask(
            r#"formula([[formula(#{ lilial: 1, limonene: 9 }, #{ name: "Mandarin" }), 1]])"#,
            "c.prohibited.len"
        ),
        1
    );
    user.write(
        "gaps.csv",
        "Name,Amount\nHedione,60\nLilial,tr\nTotal Rose Base,40\nTotal,100\n",
    );
    let unchecked = ask(
        r#"formula("gaps.csv", #{ skip_unknown: true })"#,
        "c.unchecked.name",
    );
    assert_eq!(
        unchecked,
        json!(["Lilial (no amount)", "Total Rose Base", "allergens"])
    );
    for other in [
        "Comoros basil oil",
        "cedarwood oil China",
        "bergamot oil bergaptene",
        "linalool 10% in moonshine",
    ] {
        assert_says(&error(&format!("formula([[{other:?}, 1]])")), "not known");
    }
}
