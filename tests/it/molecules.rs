use std::collections::HashMap;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;
use sillage::chem::{Fingerprint, Fragment, Molecule, MorganOptions, Pattern, groups, maccs};
use sillage::data::odorants;
use sillage::identity::resolve;

use crate::support::*;

fn refusal(text: &str) -> String {
    resolve(text).unwrap_err().to_string()
}

#[test]
fn what_is_not_one_whole_molecule_is_refused_with_the_cause() {
    for (text, cause) in [
        ("", "is empty"),
        ("1243124124", "starts with `1`"),
        ("C1CC", "ring 1 is opened but never closed"),
        ("C(C)(C)(C)(C)C", "atom 1 (C) has more bonds"),
        ("c1cccn1", "no Kekulé form"),
        ("*CC(=O)OCC", "not a complete molecule"),
        ("[R1]CCO", "not a complete molecule"),
        ("CCO.CC=O", "a mixture"),
        ("CC(=O)[O-].[Na+]", "a salt"),
        ("CCO ethanol", "not a known name"),
        ("78-70-7", "check digit"),
        ("vanilin", "did you mean \"vanillin\""),
        ("[C][Branch9][O]", "is not a token"),
    ] {
        assert_says(&refusal(text), cause);
    }
}

#[test]
fn a_molecule_past_a_limit_is_refused() {
    assert_says(
        &refusal(&"C".repeat(5_000)),
        "characters; the limit is 2000",
    );
    assert_says(&refusal(&"C".repeat(201)), "heavy atoms; the limit is 200");
    assert_says(
        &refusal(&"C([2H])([2H])".repeat(81)),
        "labelled atoms; the limit is 240",
    );
    assert_says(&refusal(&"C1CC1".repeat(16)), "rings; the limit is 15");
    assert_says(
        &refusal(&format!("C{}C{}", "(".repeat(900), ")".repeat(900))),
        "nest too deeply",
    );
}

#[test]
fn every_spelling_is_one_molecule_also_through_selfies() {
    for spellings in [
        &["CN(=O)=O", "C[N+](=O)[O-]"][..],
        &["C1=CC=CC=C1O", "Oc1ccccc1", "[H]OC1=C([H])C=CC=C1"],
        &["CS(C)=O", "C[S+](C)[O-]"],
        &["OCC", "[CH3:1][CH2]O", "[C][C][O]", "ethanol"],
        &["Linalool", "LINALOOL ", "78-70-6", "(±)-linalool"],
        &["γ-decalactone", "gamma decalactone", "CCCCCCC1CCC(=O)O1"],
        &[r"CC/C=C\CCO", r"OCC\C=C/CC", "leaf alcohol"],
    ] {
        for spelling in spellings {
            assert_eq!(mol(spelling), mol(spellings[0]));
            assert_eq!(mol(&mol(spelling).selfies().unwrap()), mol(spellings[0]));
        }
    }
    assert_ne!(mol("geraniol"), mol("nerol"));
}

#[test]
fn a_name_with_several_structures_lists_them() {
    let message = refusal("ionone");
    assert_says(&message, "\"alpha-ionone\" (");
    assert_says(&message, "\"beta-ionone\" (");
}

#[test]
fn each_group_is_in_its_example_and_not_in_its_counterexample() {
    assert!(groups::all().len() >= 100);
    assert!(groups::all().iter().map(|group| group.name).all_unique());
    for (index, group) in groups::all().iter().enumerate() {
        assert!(
            groups::present_in(&mol(group.example))[index],
            "{}",
            group.name
        );
        assert!(
            !group.pattern.is_in(&mol(group.counterexample)).unwrap(),
            "{}",
            group.name
        );
    }
}

#[test]
fn each_maccs_key_has_a_name_of_its_own() {
    assert!(
        (1..=166)
            .map(|number| maccs::key(number).unwrap().name)
            .all_unique()
    );
}

#[test]
fn an_environment_has_a_name_and_a_pattern_that_finds_it() {
    for molecule in ["ethyl benzoate", "camphor", "2-acetylthiazole"].map(mol) {
        for place in molecule.environments(3).unwrap() {
            let fragment = Fragment::of(&molecule, place).unwrap();
            let matches = Pattern::new(&fragment.smarts)
                .unwrap()
                .matches_in(&molecule)
                .unwrap();
            let same = |atoms: &Vec<usize>| atoms.iter().sorted().eq(&fragment.atoms);
            assert!(matches.iter().any(same), "{fragment:?}");
        }
    }
    assert_says(
        &shown(r#""ethyl acetate".environments().name"#),
        "ester oxygen in C",
    );
}

#[test]
fn similarity_is_tanimoto() {
    // The keys of ethanol are a subset of those of propanol.
    let [few, many]: [f64; 2] = value(r#"["CCO".maccs().on.len, "CCCO".maccs().on.len]"#);
    assert_eq!(
        value::<f64>(r#"similarity("CCO".maccs(), "CCCO".maccs())"#),
        few / many
    );
    assert_eq!(value::<f64>(r#"similarity("OCC", "ethanol")"#), 1.0);
    assert!(value::<f64>(r#"similarity("decanal", "dodecanal")"#) < 1.0);
    assert_says(
        &error(r#"similarity("CCO".maccs(), "CCO")"#),
        "cannot compare MACCS keys with Morgan",
    );
}

#[test]
#[ignore = "needs the data sets and Python"]
fn fingerprints_equal_those_of_rdkit_in_python() {
    #[derive(Deserialize)]
    struct Expected {
        counts: Vec<(u32, u32)>,
        bits: Vec<u32>,
        maccs: Vec<u32>,
        formula: String,
        weight: f64,
    }
    let molecules = leffingwell().molecules();
    let expected: Vec<Expected> = oracle(
        "describe",
        &json!(molecules.iter().map(Molecule::smiles).collect_vec()),
    );
    let folded = MorganOptions {
        radius: 3,
        bits: Some(2048),
        counts: None,
    };
    let on = |print: Fingerprint| {
        print
            .features()
            .iter()
            .map(|feature| feature.id)
            .collect_vec()
    };
    for (molecule, expected) in molecules.iter().zip_eq(expected) {
        let counts = molecule
            .fingerprint()
            .features()
            .iter()
            .map(|feature| (feature.id, feature.count));
        assert_eq!(counts.collect_vec(), expected.counts, "{molecule}");
        assert_eq!(
            on(Fingerprint::morgan(molecule, folded).unwrap()),
            expected.bits
        );
        assert_eq!(on(Fingerprint::maccs(molecule)), expected.maccs);
        assert_eq!(molecule.graph().formula(), expected.formula);
        assert!((molecule.weight().unwrap() - expected.weight).abs() < 1e-6);
    }
}

#[test]
#[ignore = "needs the data sets"]
fn the_odorants_have_the_structures_that_the_data_sets_give_their_cas_numbers() {
    let pairs = |file: &str, key: &str, value: &str| {
        let sheet = sillage::data::open(
            &data_folder().join("pyrfume").join(file),
            &Default::default(),
        )
        .unwrap()
        .whole(&Default::default())
        .unwrap();
        let [key, value] = [key, value].map(|name| sheet.require(name).unwrap());
        sheet
            .rows
            .into_iter()
            .map(move |row| (row.cells[key].to_string(), row.cells[value].to_string()))
    };
    let by_cid: HashMap<_, _> =
        pairs("goodscents/molecules.csv", "CID", "IsomericSMILES").collect();
    let recorded = pairs("goodscents/stimuli.csv", "Stimulus", "CID")
        .filter_map(|(cas, cid)| Some((cas, by_cid.get(&cid)?.clone())))
        .chain(pairs("leffingwell/leffingwell_data.csv", "cas", "smiles"))
        .into_group_map();

    let mut confirmed = 0;
    for odorant in odorants::all() {
        let structures = odorant
            .cas
            .iter()
            .filter_map(|cas| recorded.get(*cas))
            .flatten();
        let flat = |smiles: &str| resolve(smiles).ok()?.without_stereo().ok();
        let structures = structures.filter_map(|smiles| flat(smiles)).collect_vec();
        if !structures.is_empty() {
            assert!(
                structures.contains(&flat(odorant.smiles).unwrap()),
                "{}: {structures:?}",
                odorant.name
            );
            confirmed += 1;
        }
    }
    assert!(confirmed + 5 >= odorants::all().len(), "{confirmed}");
}

#[test]
fn a_marked_hydrogen_that_means_nothing_is_dropped() {
    for smiles in ["[H]/C=CCO", "[H]/N=C/C", "[H]/N=CC", "[2H]/C=C/C"] {
        let molecule = mol(smiles);
        assert_eq!(mol(molecule.smiles()).graph(), molecule.graph(), "{smiles}");
        assert_eq!(mol(&molecule.selfies().unwrap()), molecule);
    }
    assert_says(&refusal("C:C"), "in no aromatic ring");
    assert_says(
        &refusal("CC1=CCo(C(C)C)C=C1"),
        "more bonds than its valence",
    );
    assert_eq!(mol("CC1=CC[Pt@SP1]2C(C1)C2"), mol("CC1=CC[Pt]2C(C1)C2"));
}

#[test]
fn a_cage_has_the_rings_that_the_models_learned_from() {
    let copaene = mol("CC1=CCC2C3C(C(C)C)CCC2(C)C13");
    let atoms = copaene.graph().atoms.iter();
    // One ring of four atoms and three of six.
    assert_eq!(atoms.map(|atom| atom.rings).sum::<u8>(), 22);
}
