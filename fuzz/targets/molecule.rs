//! The bridge to RDKit: SMILES, SMARTS and molfiles, and what is computed from a molecule.
#![no_main]

use sillage::chem::{Fingerprint, Molecule, Pattern, descriptors, molfile};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = molfile::to_smiles(text);
    let (smiles, smarts) = text.split_once(' ').unwrap_or((text, "C"));
    if let Ok(molecule) = Molecule::from_smiles(smiles) {
        let _ = Pattern::new(smarts).and_then(|pattern| pattern.matches_in(&molecule));
        let _ = (Fingerprint::maccs(&molecule), descriptors::of(&molecule));
        let _ = (molecule.selfies(), molfile::of(Some(&molecule)));
    }
});
