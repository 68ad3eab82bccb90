//! From names and CAS numbers to the right molecule.

use itertools::Itertools;
use proptest::prelude::*;
use rayon::prelude::*;
use sillage::data::odorants;
use sillage::identity::{identify, key, name_of, registry, resolve};

use crate::support::*;

fn refusal(text: &str) -> String {
    resolve(text).unwrap_err().to_string()
}

#[track_caller]
fn assert_means(text: &str, smiles: &str) {
    let found = resolve(text).unwrap_or_else(|error| panic!("{error}"));
    assert!(found.is_stereoisomer_of(&mol(smiles)), "{text} is {found}");
}

#[test]
fn each_entry_is_found_by_its_name_its_numbers_and_its_structure() {
    let entries = registry::all().collect_vec();
    assert!(entries.len() >= 3_000);
    let is_lost = |entry: &&registry::Identity| {
        let Ok(molecule) = entry.molecule() else {
            return true;
        };
        let mut keys = entry.cas().chain([entry.name]);
        name_of(&molecule) != Some(entry.name)
            || keys.any(|key| resolve(key).ok().as_ref() != Some(&molecule))
            || entry.sources().next().is_none()
    };
    let lost: Vec<_> = entries
        .par_iter()
        .filter(is_lost)
        .map(|entry| entry.name)
        .collect();
    assert!(lost.is_empty(), "{lost:?}");
}

#[test]
fn the_well_known_odorants_keep_all_their_names() {
    for odorant in odorants::all() {
        let molecule = mol(odorant.smiles);
        assert_eq!(name_of(&molecule), Some(odorant.name));
        assert!(
            odorant.cas.iter().all(|cas| mol(cas) == molecule),
            "{}",
            odorant.name
        );
        for name in odorant.names() {
            let meant = registry::named(name);
            assert!(
                meant.iter().any(|entry| entry.name == odorant.name),
                "{name}"
            );
        }
    }
}

#[test]
fn what_one_source_has_wrong_is_right() {
    for (text, smiles) in [
        ("79-77-6", "CC(=O)C=CC1=C(C)CCCC1(C)C"),
        ("84-69-5", "CC(C)COC(=O)c1ccccc1C(=O)OCC(C)C"),
        ("109-20-6", "CC(C)=CCCC(C)=CCOC(=O)CC(C)C"),
        ("25265-71-8", "CC(O)COCC(C)O"),
        ("cinnamic aldehyde dimethyl acetal", "COC(OC)C=Cc1ccccc1"),
        ("sedanolide", "CCCCC1OC(=O)C2=CCCCC21"),
        ("BHT", "Cc1cc(C(C)(C)C)c(O)c(C(C)(C)C)c1"),
        ("alpha-copaene", "CC1=CCC2C3C(C(C)C)CCC2(C)C13"),
    ] {
        assert_means(text, smiles);
    }
}

#[test]
fn a_name_is_read_as_suppliers_and_chromatographers_write_it() {
    for (usual, spellings) in [
        (
            r"CC/C=C\CCO",
            &[
                "(3Z)-hex-3-enol",
                "Hexenol cis-3",
                "HEXENOL-3-CIS",
                "3-Hexen-1-ol, (Z)-",
                "c-3-hexenol",
            ][..],
        ),
        (
            r"CC/C=C\CCOC(C)=O",
            &[
                "Hexenyl cis-3 acetate",
                "Hexenyl-3-cis acetate",
                "3-Hexen-1-ol, acetate, (Z)-",
            ],
        ),
        (
            "beta-ionone",
            &[
                "Ionone Beta",
                "ß-Ionone",
                "b-ionone",
                ".beta.-Ionone",
                "Ionone (beta)",
                "IONONE, BETA-",
            ],
        ),
        (
            "CCOC(=O)C(C)CC",
            &[
                "Butanoic acid, 2-methyl-, ethyl ester",
                "Ethyl 2-methyl butyrate, natural FCC",
            ],
        ),
        (
            "CC(=O)OCCC(C)C",
            &[
                "1-Butanol, 3-methyl-, acetate",
                "Amyl acetate iso",
                "isopentyl acetate",
            ],
        ),
        (
            "linalool",
            &[
                "Linalool ex bois de rose",
                "Linalool (Givaudan)",
                "linalool [78-70-6]",
                "Linalool $$ peak two",
                "CAS 78-70-6",
                "000078-70-6",
                "78 - 70 - 6",
            ],
        ),
        (
            "dodecanal",
            &[
                "Aldehyde C-12 Lauric",
                "Aldehyde C-12 Lauric Dodecanal",
                "n-dodecanal",
                "C12 aldehyde lauric",
            ],
        ),
        ("beta-caryophyllene", &["(E)-β-Caryophylleneᵃ"]),
        ("l-menthol", &["Menthol Laevo crystals"]),
        (
            "delta-decalactone",
            &["d-decalactone", "δ-Decalactone", "Decalactone Delta"],
        ),
        (
            "geraniol",
            &["trans-geraniol", "Geraniol 980", "Geraniol® Extra"],
        ),
        (
            r"C=CC(C)(O)CC/C=C(/C)CCC=C(C)C",
            &["(Z)-nerolidol", "cis-nerolidol", "Nerolidol, cis-"],
        ),
    ] {
        for spelling in spellings {
            assert_eq!(resolve(spelling), Ok(mol(usual)), "{spelling}");
        }
    }
}

#[test]
fn what_could_be_another_material_is_never_guessed() {
    for text in [
        "Lilial (replacer)",
        "Coumarin free",
        "Alcohol 10",
        "Camphor oil",
        "Indole 150%",
        "Geraniol (tiglate)",
        "Linalool 50% + Geraniol 50%",
        "Rose base (geraniol)",
        "(Z)-vanillin",
    ] {
        assert_says(&refusal(text), "is not a known name");
    }
    assert_says(&refusal("Linalool (geraniol)"), "names several structures");
    assert_says(&refusal("?-Terpinene"), "lost a Greek letter");
    assert_says(&refusal("?-Bourbonene"), "beta-bourbonene");
    assert_says(
        &refusal("InChI=1S/CH4O/c1-2/h2H,1H3"),
        "InChI is not supported",
    );
    let unknown = identify("(+)-Galaxolide").unwrap();
    assert_says(&unknown.read_as.unwrap(), "configuration left open");
}

#[test]
fn a_suggestion_is_a_respelling_and_never_another_compound() {
    for (typed, meant) in [
        ("linalyl acetatte", "linalyl acetate"),
        ("Galaxolid 50%", "Galaxolide"),
        ("eugneol", "eugenol"),
    ] {
        assert_says(&refusal(typed), &format!("did you mean \"{meant}\""));
    }
    for typed in [
        "ethyl cedryl ketone oxime",
        "11-undecenal",
        "(Z)-cinnamyl nitrile oxide",
        "gamma-copaene",
        "germacrene F",
        "vanillone",
        "linaloal",
        "ethyl pamplemousse",
    ] {
        assert!(
            !refusal(typed).contains("did you mean"),
            "{}",
            refusal(typed)
        );
    }
}

#[test]
fn a_name_with_spaces_is_told_from_the_label_after_it() {
    let run = User::new().pipe(":why Iso E Super wody\n", &[]);
    assert_says(&run.err, r#"why("Iso E Super", "wody")"#);
    assert_says(
        &error(r#"smell("Calone", "perfumery")"#),
        r#"#{ model: "perfumery" }"#,
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn case_and_spacing_do_not_change_a_name(index: prop::sample::Index, gap in " |  |\u{a0}") {
        let name = index.get(odorants::all()).name;
        prop_assert_eq!(key(&name.to_uppercase().replace(' ', &gap)), key(name));
    }

    #[test]
    fn no_label_is_a_panic(pieces in prop::collection::vec(prop::sample::select(vec![
        "linalool", "(", ")", "[", "]", " ", " ", ", ", "-", " - ", "cis", "E", "α", "10", "%", " in ", "DPG", "/", "$$", "?", "ester", "é", "+", "78-70-6", "ex ",
    ]), 1..14)) {
        let label = pieces.concat();
        if let Ok(material) = identify(&label) {
            prop_assert!(material.grade.dilution.is_none_or(|share| (0.0..=1.0).contains(&share)), "{}", label);
        }
    }
}

#[test]
#[ignore = "needs the data sets"]
fn wrong_structures_are_corrected_and_no_molecule_crosses_a_split() {
    let wrong = mol("CC(=O)/C=C/C1=CCCC(C)C1(C)C");
    for name in ["leffingwell", "gslf"] {
        let [published, corrected] = ["published", "corrected"].map(|structures| {
            value::<[Vec<String>; 2]>(&format!(
                r#"let data = dataset("{name}", #{{ structures: "{structures}" }}); [data.train.molecules, data.test.molecules]"#
            ))
        });
        assert_ne!(published, corrected);
        for (side, other) in [(0, 1), (1, 0)] {
            assert!(
                corrected[side]
                    .iter()
                    .all(|smiles| !published[other].contains(smiles))
            );
            assert!(20 * corrected[side].len() > 19 * published[side].len());
        }
        assert!(
            !corrected
                .concat()
                .iter()
                .any(|smiles| mol(smiles).is_stereoisomer_of(&wrong))
        );
    }
}

#[test]
fn a_remark_that_changes_the_molecule_or_its_dose_is_never_dropped() {
    let read = |label: &str| {
        sillage::identity::identify(label)
            .ok()
            .map(|it| (it.molecule, it.grade.dilution.map(|share| share as f32)))
    };
    for (label, name, dilution) in [
        ("Linalool (tetrahydro)", "tetrahydrolinalool", None),
        ("Maltol (ethyl)", "ethyl maltol", None),
        ("Coumarin - dihydro", "dihydrocoumarin", None),
        ("Citronellol (R)", "(R)-citronellol", None),
        ("Hedione (R)", "Hedione", None),
        ("Geraniol (isolate)", "geraniol", None),
        ("Indole 1,000 ppm", "indole", Some(1e-3)),
        ("Skatole (100 PPM)", "skatole", Some(1e-4)),
        ("Skatole (100 ppb)", "skatole", Some(1e-7)),
        ("Galaxolide 50% (10% in DPG)", "Galaxolide", Some(0.05)),
        ("Galaxolide 50 IPM 10%", "Galaxolide", Some(0.05)),
        (
            "Galaxolide 50% in DEP 10% in EtOH",
            "Galaxolide",
            Some(0.05),
        ),
        ("Galaxolide 50 IPM (50%)", "Galaxolide", Some(0.5)),
        ("Indole 10% in ethanol 96%", "indole", Some(0.1)),
    ] {
        assert_eq!(read(label), Some((mol(name), dilution)), "{label}");
    }
    for label in [
        "Geraniol (acetate, natural)",
        "Indole 1,500 ppm",
        "Indole (1,500 ppm)",
        "Indole (10 mg/mL)",
        "Indole (10 percent)",
    ] {
        assert_eq!(read(label), None, "{label}");
    }
}
