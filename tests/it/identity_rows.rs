//! Which molecule a row of a file is, when it has names, CAS numbers or structures.

use itertools::Itertools;
use serde_json::{Value, json};
use sillage::identity::{Grade, identify};

use crate::support::*;

/// For each row of a file, the SMILES that it gets or else its error; and then its note.
fn screened(content: impl AsRef<[u8]>, more: &[&str]) -> Vec<(String, String)> {
    let user = User::new();
    user.write("f.txt", content);
    let usual = [
        "predict",
        "--model",
        "volatility",
        "--format",
        "jsonl",
        "--input",
        "f.txt",
    ];
    let outcome = |line: &str| {
        let row: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
        let ours = row
            .iter()
            .rfind(|(name, _)| name.starts_with("smiles"))
            .unwrap()
            .1;
        let remark = row["error"].as_str().unwrap_or_default().to_owned();
        (
            ours.as_str().map_or_else(|| remark.clone(), str::to_owned),
            remark,
        )
    };
    user.run(&[&usual, more].concat())
        .out
        .lines()
        .map(outcome)
        .collect()
}

#[track_caller]
fn assert_rows(content: impl AsRef<[u8]>, expected: &[&str]) {
    for ((found, _), expected) in screened(content, &[]).iter().zip_eq(expected) {
        match expected.strip_prefix("error: ") {
            Some(cause) => assert_says(found, cause),
            None => assert_eq!(found, mol(expected).smiles()),
        }
    }
}

#[test]
fn a_label_gives_its_purity_dilution_and_solvent() {
    for (label, name, purity, dilution, solvent) in [
        ("Indole 10% DPG", "indole", None, Some(0.1), Some("DPG")),
        (
            "0,5 % Skatole in triethyl citrate",
            "skatole",
            None,
            Some(0.005),
            Some("triethyl citrate"),
        ),
        (
            "Galaxolide 50 IPM",
            "Galaxolide",
            None,
            Some(0.5),
            Some("IPM"),
        ),
        (
            "Calone (1% solution in ethanol)",
            "Calone",
            None,
            Some(0.01),
            Some("ethanol"),
        ),
        ("Aldehyde C-10 @ 10%", "decanal", None, Some(0.1), None),
        ("Citral, ≥95%, FG", "citral", Some(0.95), None, None),
        (
            "Benzyl alcohol 99+%",
            "benzyl alcohol",
            Some(0.99),
            None,
            None,
        ),
        (
            "Geosmin 100 ppm in PG",
            "geosmin",
            None,
            Some(1e-4),
            Some("PG"),
        ),
        (
            "Triethyl Citrate (TEC)",
            "triethyl citrate",
            None,
            None,
            None,
        ),
    ] {
        let material = identify(label).unwrap();
        let solvent = solvent.map(str::to_owned);
        assert_eq!(
            (material.molecule, material.grade),
            (
                mol(name),
                Grade {
                    purity,
                    dilution,
                    solvent
                }
            ),
            "{label}"
        );
    }
    assert_eq!(
        value::<Value>(r#"let it = identify("Indole 10% DPG"); [it.dilution, it.cas, it.purity]"#),
        json!([0.1, "120-72-9", null])
    );
    let rows = screened("name,cas\nCoumarin 10% in DPG,91-64-5\nCoumarin,\n", &[]);
    assert_eq!(
        [&rows[0].1, &rows[1].1],
        ["note: read as coumarin, at 10% in DPG", ""]
    );
}

#[test]
fn a_row_is_bad_if_its_cells_disagree_beyond_stereochemistry() {
    assert_rows(
        "name,CAS No.,SMILES\n\
         nerol,106-24-1,\n\
         menthol,106-22-9,\n\
         citronellol,,CCCCCCCC=O\n\
         our lot 7,124-13-0,CCCCCCCCC=O\n\
         butanol,78-92-2,CCC(C)O\n\
         ionone,127-41-3,N/A\n\
         eugenol,n/a,\n\
         ,,\n\
         x,,\n",
        &[
            "geraniol",
            "error: 106-22-9 is citronellol, not menthol",
            "error: CCCCCCCC=O is octanal, not citronellol",
            "error: is nonanal, not 124-13-0, which is octanal",
            "CCC(C)O",
            "alpha-ionone",
            "eugenol",
            "error: not a known name",
        ],
    );
    // A ketone and its enol are one compound, and an allylic alcohol is another.
    assert_rows(
        "name,smiles\ncyclotene,CC1CCC(=O)C1=O\ncyclotene,CC1=CC(O)CC1=O\n",
        &["CC1CCC(=O)C1=O", "error: not cyclotene"],
    );
    // Not every column of molecules is about the row's own.
    assert_rows(
        "smiles,solvent\nCCCCO,ethanol\nCCCCCO,triacetin\n",
        &["CCCCO", "CCCCCO"],
    );
}

#[test]
fn a_cell_may_have_several_cas_numbers() {
    assert_rows(
        "name,cas\n,\"106-24-1\n106-25-2\"\n,5989-27-5; 138-86-3\n,106-24-1 / 78-70-6\nlinalool,106-24-1|78-70-6\n,64175\nLemon oil,8008-56-8\n",
        &[
            "geraniol",
            "d-limonene",
            "error: names several structures",
            "linalool",
            "CCO",
            "error: an oil or another mixture",
        ],
    );
}

#[test]
fn an_abbreviation_among_names_is_no_smiles() {
    assert_rows(
        "ingredient,parts\neugenol,1\nCO,2\nBOP,3\nCCCCO,4\nDEP,5\n",
        &[
            "eugenol",
            "error: \"CO\" is not a known name",
            "error: \"BOP\" is not",
            "CCCCO",
            "diethyl phthalate",
        ],
    );
    assert_rows("smiles\nCO\n", &["methanol"]);
}

#[test]
fn a_configuration_that_is_only_relative_is_left_open() {
    assert_rows(
        "C[C@H](O)CCC |&1:1| first\nC[C@H](O)CCC |a:1| second\n",
        &["CC(O)CCC", "C[C@H](O)CCC"],
    );
    let molfile = |group: &str| {
        format!(
            "one\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 5 4 0 0 0\nM  V30 BEGIN ATOM\n\
             M  V30 1 C 0 0 0 0\nM  V30 2 C 1.3 0.75 0 0\nM  V30 3 O 1.3 2.25 0 0\nM  V30 4 C 2.6 0 0 0\nM  V30 5 C 3.9 0.75 0 0\n\
             M  V30 END ATOM\nM  V30 BEGIN BOND\nM  V30 1 1 2 1\nM  V30 2 1 2 3 CFG=1\nM  V30 3 1 2 4\nM  V30 4 1 4 5\nM  V30 END BOND\n\
             M  V30 BEGIN COLLECTION\nM  V30 MDLV30/{group} ATOMS=(1 2)\nM  V30 END COLLECTION\nM  V30 END CTAB\n\nM  END\n$$$$\n"
        )
    };
    let rows = screened(
        [molfile("STERAC1"), molfile("STEREL1"), molfile("STEABS")].concat(),
        &[],
    );
    assert_eq!(
        rows.iter().map(|row| row.0.contains('@')).collect_vec(),
        [false, false, true]
    );
    assert_eq!(rows[0].0, mol("CCC(C)O").smiles());
}

#[test]
fn molecules_are_found_in_the_layouts_that_chemists_have() {
    assert_rows(
        "Lavender oil,12\nOur base 7,3\ncitral,4\neugenol,1\n",
        &["error: mixture", "error: mixture", "citral", "eugenol"],
    );
    assert_rows(
        "Zorbex,12\ncitral,4\neugenol,1\n",
        &["error: not a known name", "citral", "eugenol"],
    );
    assert_rows(
        "Stoff,2025,2026\ncitral,4,5\neugenol,1,2\n",
        &["citral", "eugenol"],
    );
    assert_rows(
        "Stimulus,Lot,Percent,Solvent\n66-25-1,1001,100,\n78-70-6,1002,100,\n120-72-9,1003,10,ethanol or so\n",
        &["hexanal", "linalool", "indole"],
    );
    let preamble = (0..80)
        .map(|number| format!("Setting {number}\t1\n"))
        .join("");
    assert_rows(
        format!(
            "[Header]\nData File Name\trun.qgd\n{preamble}\n[MC Peak Table]\n# of Peaks\t2\nPeak#\tArea\tName\n1\t5\tOctanal\n2\t9\t.alpha.-Pinene\n\n[MS Spectrum]\nm/z\tIntensity\n41\t7\n"
        ),
        &["octanal", "alpha-pinene"],
    );
    let user = User::new();
    user.write(
        "f.smi",
        "SMILES Name MW\nCCO ethyl alcohol 46.07\nCCCO propanol 60.1\n",
    );
    assert_eq!(
        user.value::<Value>(r#"read_table("f.smi")[0]"#),
        json!({ "SMILES": "CCO", "Name": "ethyl alcohol", "MW": 46.07 })
    );
    user.write(
        "f.csv",
        "id,structure id\n1,\"InChI=1S/CH4O/c1-2/h2H,1H3\"\n",
    );
    assert_says(
        &user.run(&["predict", "--input", "f.csv"]).failure(),
        "InChI is not supported",
    );
}
