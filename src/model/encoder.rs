//! From a molecule to the graph that a net reads.
//!
//! Saved models depend on the meaning of every bit here. A change needs a new encoder name.

use crate::chem::element::{self, BR, C, CL, F, I, N, O, P, S};
use crate::chem::{Atom, Bond, Geometry, Hybridization, Molecule};
use crate::learn::net::{Edge, GraphInput};

/// What model files call this encoder.
pub const NAME: &str = "graph";
pub const ATOM_FEATURES: usize = 28;
pub const BOND_FEATURES: usize = 8;

/// Features packed into bits, from the lowest.
#[derive(Default)]
struct Bits {
    set: u64,
    used: usize,
}

impl Bits {
    /// Takes `choices` bits and sets one. The last stands for any larger choice too.
    fn one_of(self, choices: usize, choice: usize) -> Self {
        Self {
            set: self.set | 1 << (self.used + choice.min(choices - 1)),
            used: self.used + choices,
        }
    }

    fn flag(self, on: bool) -> Self {
        Self {
            set: self.set | u64::from(on) << self.used,
            used: self.used + 1,
        }
    }
}

fn atom_features(atom: &Atom, degree: usize) -> u64 {
    let element = match atom.element {
        C => 0,
        N => 1,
        O => 2,
        S => 3,
        P => 4,
        F | CL | BR | I => 5,
        _ => 6,
    };
    let ring = match atom.smallest_ring {
        0 => 0,
        1..=4 => 1,
        5 => 2,
        6 => 3,
        7..=11 => 4,
        _ => 5,
    };
    let bits = Bits::default()
        .one_of(7, element)
        .one_of(5, degree)
        .one_of(4, atom.hydrogens.into())
        .one_of(6, ring)
        .flag(atom.hybridization == Hybridization::Sp)
        .flag(atom.hybridization == Hybridization::Sp2)
        .flag(atom.hybridization == Hybridization::Sp3)
        .flag(atom.aromatic)
        .flag(atom.charge != 0)
        .flag(atom.rings > 1);
    debug_assert_eq!(bits.used, ATOM_FEATURES);
    bits.set
}

fn bond_features(bond: &Bond) -> u64 {
    let bits = Bits::default()
        .one_of(4, if bond.aromatic { 0 } else { bond.order.into() })
        .flag(bond.conjugated)
        .flag(bond.smallest_ring > 0)
        .flag(bond.geometry == Geometry::E)
        .flag(bond.geometry == Geometry::Z);
    debug_assert_eq!(bits.used, BOND_FEATURES);
    bits.set
}

/// Deuterium is counted as hydrogen, so that a labelled standard scores as its parent does.
pub fn encode(molecule: &Molecule) -> GraphInput {
    let graph = molecule.graph();
    let heavy_atoms = graph.heavy_atoms();
    let (mut atoms, mut nodes): (Vec<(Atom, usize)>, Vec<Option<usize>>) = Default::default();
    for &atom in &graph.atoms {
        let kept = atom.element != element::H || heavy_atoms == 0;
        nodes.push(kept.then_some(atoms.len()));
        atoms.extend(kept.then_some((atom, 0)));
    }
    let mut edges = Vec::with_capacity(graph.bonds.len());
    for bond in &graph.bonds {
        match (nodes[bond.ends().0], nodes[bond.ends().1]) {
            (Some(a), Some(b)) => {
                atoms[a].1 += 1;
                atoms[b].1 += 1;
                edges.push(Edge {
                    ends: (a, b),
                    features: bond_features(bond),
                });
            }
            (Some(heavy), None) | (None, Some(heavy)) => atoms[heavy].0.hydrogens += 1,
            (None, None) => {}
        }
    }
    let nodes = atoms
        .iter()
        .map(|(atom, degree)| atom_features(atom, *degree));
    GraphInput {
        nodes: nodes.collect(),
        edges,
    }
}
