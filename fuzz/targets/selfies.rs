//! Decoding any text, and encoding what comes of it.
#![no_main]

use sillage::chem::Molecule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(selfies) = Molecule::from_selfies(text).and_then(|molecule| molecule.selfies()) {
        let _ = Molecule::from_selfies(&selfies);
    }
});
