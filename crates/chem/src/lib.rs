//! Chemistry: molecules, patterns, fingerprints, descriptors, named groups and SELFIES.

mod atom_set;
mod conjugation;
mod cxsmiles;
mod depiction;
pub mod descriptors;
pub mod element;
mod environment;
mod error;
mod fingerprint;
mod graph;
pub mod groups;
pub mod hydrolysis;
pub mod maccs;
mod molecule;
pub mod molfile;
mod morgan;
pub mod parts;

mod pattern;
mod rdkit;
pub mod reference;
pub mod selfies;
mod skeleton;
mod sketch;
mod smarts;
pub mod smiles;
mod tautomer;

pub use environment::Fragment;
pub use error::ChemError;
pub use fingerprint::{Fingerprint, MorganOptions, tanimoto};
pub use graph::{Graph, Link, Links};
pub use molecule::{Molecule, Reading};
pub use morgan::Count;
pub use pattern::Pattern;
pub use rdkit::{Atom, Bond, Chirality, Environment, Geometry, Highlight, Hybridization, Slant};
pub use rdkit::{set_up, version as rdkit_version};
pub use skeleton::Branch;
pub use sketch::Sketch;
pub use smarts::{Query, Target};

/// The rows of a bundled tab-separated table, without its header and `#` comments.
///
/// # Panics
/// If a row has not `N` fields. The tables are compiled in, and tests read each of them.
pub fn bundled_rows<const N: usize>(
    table: &'static str,
) -> impl Iterator<Item = [&'static str; N]> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.skip(1).map(|line| {
        itertools::Itertools::collect_array(line.split('\t'))
            .unwrap_or_else(|| panic!("a bundled row should have {N} fields: {line}"))
    })
}
