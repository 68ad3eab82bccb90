//! The bridge to RDKit's C++ library, and the only unsafe code in the crate.
//!
//! RDKit fills caches inside molecules that are `const`, so sharing one between threads corrupts
//! the heap. [`Mol`] is therefore neither `Send` nor `Sync`, and each thread builds its own.
#![allow(unsafe_code)]

pub use ffi::*;

#[cxx::bridge(namespace = "sillage")]
mod ffi {
    /// The turn of an atom's neighbors, in the order of its bonds, seen from the first of them.
    /// An attached hydrogen comes last.
    #[derive(Debug)]
    enum Chirality {
        /// Not a stereocentre, or not said.
        Unspecified,
        /// `@@` in SMILES.
        Clockwise,
        /// `@` in SMILES.
        Anticlockwise,
    }

    /// An atom's hybridization.
    #[derive(Debug)]
    enum Hybridization {
        /// sp.
        Sp,
        /// sp².
        Sp2,
        /// sp³.
        Sp3,
        /// Any other.
        Other,
    }

    /// The mark of a single bond beside a double bond, read from its begin to its end.
    #[derive(Debug)]
    enum Slant {
        /// No mark.
        Level,
        /// `/` in SMILES.
        Up,
        /// `\` in SMILES.
        Down,
    }

    /// A double bond's configuration.
    #[derive(Debug)]
    enum Geometry {
        /// It has none, or it is not said.
        Unspecified,
        /// (E).
        E,
        /// (Z).
        Z,
    }

    /// One of RDKit's fingerprints of a molecule's topology.
    enum Topological {
        /// Fragments of up to seven bonds.
        Paths,
        /// Four atoms in a row.
        Torsions,
        /// Two atoms at a distance.
        AtomPairs,
    }

    /// An atom of a molecule's graph. Hydrogens are counted, unless they are isotopes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Atom {
        /// The atomic number.
        element: u8,
        /// The mass number, or 0 for the natural mixture.
        isotope: u16,
        /// The formal charge.
        charge: i8,
        /// The number of attached hydrogens.
        hydrogens: u8,
        /// The sum of the orders of its bonds in a Kekulé form, those to hydrogens included.
        valence: u8,
        /// Whether it has an unpaired electron.
        radical: bool,
        /// Whether it is in an aromatic ring.
        aromatic: bool,
        /// Its hybridization.
        hybridization: Hybridization,
        /// Its configuration.
        chirality: Chirality,
        /// The size of the smallest ring that it is in, or 0.
        smallest_ring: u8,
        /// The number of rings that it is in.
        rings: u8,
    }

    /// A bond of a molecule's graph.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Bond {
        /// The index of one atom.
        begin: u16,
        /// The index of the other.
        end: u16,
        /// 1, 2 or 3; 1 if aromatic.
        order: u8,
        /// Whether it is in an aromatic ring.
        aromatic: bool,
        /// Whether it is conjugated.
        conjugated: bool,
        /// The size of the smallest ring that it is in, or 0.
        smallest_ring: u8,
        /// Its mark, if it sets the configuration of a double bond.
        slant: Slant,
        /// Its configuration, if it is a double bond.
        geometry: Geometry,
    }

    /// A bond of a molecule that is to be assembled.
    struct Join {
        /// The index of one atom.
        begin: u16,
        /// The index of the other.
        end: u16,
        /// 1, 2 or 3.
        order: u8,
    }

    /// The configuration of a double bond that is to be assembled.
    struct Twist {
        /// A substituent, the begin and the end of the bond, and a substituent of that.
        atoms: [u16; 4],
        /// Whether the two substituents are on the same side.
        cis: bool,
    }

    /// One occurrence of a Morgan feature: all within `radius` bonds of an atom.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Environment {
        /// RDKit's identifier for it.
        id: u32,
        /// The index of the atom in the middle.
        centre: u32,
        /// How many bonds it reaches.
        radius: u32,
    }

    /// The one spelling of a molecule.
    struct Spelling {
        /// Its canonical SMILES.
        smiles: String,
        /// The indices of the atoms, as they come in that.
        order: Vec<u32>,
    }

    /// A ring of a molecule.
    struct Ring {
        /// The indices of its atoms, in order around it.
        atoms: Vec<u32>,
    }

    /// The colour of a disc behind an atom.
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Highlight {
        /// The index of the atom.
        atom: u32,
        /// Red, green and blue, from 0 to 1.
        color: [f64; 3],
    }

    unsafe extern "C++" {
        include!("sillage-chem/src/rdkit/bridge.h");

        /// An RDKit molecule or SMARTS query.
        type Mol;

        /// A sanitized molecule, with its atoms in the order written. The error is a clause that names the fault.
        fn from_smiles(smiles: &str) -> Result<UniquePtr<Mol>>;
        /// A SMILES of a Kekulé structure. Of an atom only the element, isotope, charge, hydrogens
        /// and chirality count.
        fn assemble(atoms: &[Atom], bonds: &[Join], twists: &[Twist]) -> Result<String>;
        /// A SMILES of what a molfile shows.
        fn molfile_to_smiles(molfile: &str) -> Result<String>;
        /// A query.
        fn from_smarts(smarts: &str) -> Result<UniquePtr<Mol>>;
        /// The mass of an isotope of a real element, or the natural mean for isotope 0.
        fn mass(element: u8, isotope: u16) -> f64;
        /// Silences RDKit's log, and fixes how it perceives stereochemistry. That sets an environment
        /// variable, which is sound only while no other thread reads one, so call this before any starts.
        /// Later calls do nothing.
        #[cxx_name = "configure"]
        fn set_up();
        /// RDKit's version.
        fn version() -> String;

        /// The x and y of each atom in a drawing, one atom after another.
        fn coordinates(self: &Mol) -> Result<Vec<f64>>;
        /// An SVG drawing. A bond between two highlighted atoms of one colour is highlighted too.
        fn svg(self: &Mol, width: u32, height: u32, highlights: &[Highlight]) -> Result<String>;
        /// The number of atoms.
        fn size(self: &Mol) -> u32;
        /// Its canonical SMILES.
        fn spelling(self: &Mol) -> Result<Spelling>;
        /// The number of rings whose bonds are all aromatic.
        fn aromatic_rings(self: &Mol) -> Result<u8>;
        /// The atoms.
        fn atoms(self: &Mol) -> Result<Vec<Atom>>;
        /// The bonds.
        fn bonds(self: &Mol) -> Result<Vec<Bond>>;
        /// The order of each of `bonds` in one Kekulé form, the same in every version of RDKit.
        fn kekule_orders(self: &Mol, bonds: &[Bond]) -> Result<Vec<u8>>;
        /// A molfile with an empty title.
        fn molfile(self: &Mol) -> Result<String>;
        /// The molecular weight.
        fn weight(self: &Mol) -> Result<f64>;
        /// The number of unpaired electrons.
        fn unpaired_electrons(self: &Mol) -> Result<u32>;
        /// The symmetrized smallest set of smallest rings.
        fn rings(self: &Mol) -> Result<Vec<Ring>>;
        /// Where each Morgan feature occurs, by identifier.
        fn environments(self: &Mol, radius: u32) -> Result<Vec<Environment>>;
        /// Each folded feature that occurs, in order, followed by its count. Those of `atoms` that are sp³
        /// count as such, since versions of RDKit differ on that beside sulfur and phosphorus.
        fn topological(self: &Mol, kind: Topological, atoms: &[Atom]) -> Result<Vec<u32>>;
        /// The MACCS keys that are set, in order.
        fn maccs(self: &Mol) -> Result<Vec<u32>>;
        /// The number of distinct matches of a query, up to `limit`.
        fn count(self: &Mol, query: &Mol, limit: u32) -> Result<u32>;
        /// The atoms of up to `limit` matches, one match after another. `distinct` ones differ in
        /// their sets of atoms.
        fn matches(self: &Mol, query: &Mol, limit: u32, distinct: bool) -> Result<Vec<u32>>;
        /// A part of the molecule in SMILES notation, with every bond shown and with
        /// `symbols[i]` written for atom `i`.
        fn fragment(
            self: &Mol,
            atoms: &[u32],
            bonds: &[Bond],
            symbols: &[String],
        ) -> Result<String>;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_outside_the_molecule_is_an_error() {
        let ethanol = from_smiles("CCO").unwrap();
        let (bonds, symbols) = (ethanol.bonds().unwrap(), ["C", "C", "O"].map(String::from));
        assert_eq!(
            ethanol.fragment(&[1, 2], &bonds[1..], &symbols).unwrap(),
            "C-O"
        );
        for (atoms, bonds, symbols) in [
            (&[1, 3], &bonds[..0], &symbols[..]),
            (&[1, 2], &bonds[..], &symbols[..]),
            (&[1, 2], &bonds[1..], &symbols[..2]),
        ] {
            assert!(ethanol.fragment(atoms, bonds, symbols).is_err());
        }
        let painted = |atom: u32| {
            ethanol.svg(
                100,
                100,
                &[Highlight {
                    atom,
                    color: [1.0; 3],
                }],
            )
        };
        assert!(painted(2).is_ok());
        assert_eq!(painted(3).unwrap_err().what(), "there is no atom 3 among 3");
    }
}
