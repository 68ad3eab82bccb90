//! The solvents of perfumery and flavour work. They only dilute, whatever they smell of when neat.

use std::sync::LazyLock;

use sillage_chem::Molecule;

use super::Ingredient;

/// The names of each, its SMILES, and its vapor pressure at 25 °C in Pa. An oil has a typical molecule.
const TABLE: [(&[&str], &str, f64); 12] = [
    (
        &["dipropylene glycol", "dpg", "solvent"],
        "CC(O)COCC(C)O",
        1.3,
    ),
    (
        &[
            "ethanol",
            "etoh",
            "alcohol",
            "ethyl alcohol",
            "perfumer's alcohol",
            "perfumers alcohol",
            "alcohol denat",
            "alcohol denat.",
        ],
        "CCO",
        7900.0,
    ),
    (&["water", "aqua", "distilled water"], "O", 3170.0),
    (&["propylene glycol", "pg", "mpg"], "CC(O)CO", 17.0),
    (
        &["isopropyl myristate", "ipm"],
        "CCCCCCCCCCCCCC(=O)OC(C)C",
        0.012,
    ),
    (
        &["diethyl phthalate", "dep"],
        "CCOC(=O)c1ccccc1C(=O)OCC",
        0.2,
    ),
    (
        &["triethyl citrate", "tec"],
        "CCOC(=O)CC(O)(CC(=O)OCC)C(=O)OCC",
        0.09,
    ),
    (&["triacetin"], "CC(=O)OCC(COC(C)=O)OC(C)=O", 0.33),
    (&["dpm", "dowanol dpm"], "COCC(C)OCC(C)O", 50.0),
    (&["mmb"], "COC(C)(C)CCO", 90.0),
    (
        &[
            "mct",
            "mct oil",
            "fractionated coconut oil",
            "jojoba oil",
            "carrier oil",
            "vegetable oil",
        ],
        "CCCCCCCC(=O)OCC(COC(=O)CCCCCCC)OC(=O)CCCCCCC",
        1e-7,
    ),
    (
        &["paraffin oil", "mineral oil"],
        "CCCCCCCCCCCCCCCCCCCCCCCC",
        1e-5,
    ),
];

static MOLECULES: LazyLock<[Molecule; TABLE.len()]> = LazyLock::new(|| {
    TABLE.map(|(_, smiles, _)| {
        Molecule::from_smiles(smiles).expect("a solvent should have a sound SMILES")
    })
});

/// The solvent of this name.
pub(super) fn named(name: &str) -> Option<&'static Molecule> {
    let place = TABLE
        .iter()
        .position(|(names, ..)| names.contains(&name.trim().to_lowercase().as_str()))?;
    Some(&MOLECULES[place])
}

/// One part of what a dilution is made with if it does not say: dipropylene glycol.
pub(super) fn usual() -> Ingredient {
    Ingredient::of_molecule(TABLE[0].0[0], &MOLECULES[0])
}

/// The vapor pressure of a molecule, if it is a solvent.
pub(super) fn pressure(molecule: &Molecule) -> Option<f64> {
    MOLECULES
        .iter()
        .position(|own| own == molecule)
        .map(|place| TABLE[place].2)
}

/// What to call a molecule. A solvent has the name that formulas give it.
pub(super) fn name_of(molecule: &Molecule) -> &str {
    let place = MOLECULES.iter().position(|own| own == molecule);
    place.map_or_else(
        || crate::identity::name_or_smiles(molecule),
        |place| TABLE[place].0[0],
    )
}
