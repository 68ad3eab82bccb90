//! A decoded molecule that RDKit has not seen yet.

use std::fmt::Write;

use smallvec::SmallVec;

use super::token::{AtomSymbol, bond_symbol};
use crate::{Chirality, Slant, element};

/// A bond outside the tree of chains and branches.
#[derive(Clone, Copy, Debug)]
pub(super) struct RingBond {
    /// The earlier and the later atom.
    pub atoms: [usize; 2],
    pub order: u8,
    pub slants: [Slant; 2],
}

#[derive(Clone, Debug)]
struct Node {
    atom: AtomSymbol,
    parent: Option<usize>,
    /// The order of the bond to the parent.
    order: u8,
    slant: Slant,
    /// The sum of the orders of its bonds.
    valence: u8,
}

impl Node {
    fn room(&self) -> u8 {
        self.atom.capacity().unwrap_or(0) - self.valence
    }
}

/// A bond, seen from one of its atoms.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub atom: usize,
    pub order: u8,
    pub slant: Slant,
}

/// An atom's bonds, in the order that its chirality refers to.
pub(super) type Arms = SmallVec<[Arm; 4]>;

/// Atoms in a tree, each after its parent, and the bonds that close rings.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    nodes: Vec<Node>,
    rings: Vec<RingBond>,
}

impl Draft {
    pub(super) fn with_capacity(atoms: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(atoms),
            rings: Vec::new(),
        }
    }

    pub(super) fn add_root(&mut self, atom: AtomSymbol) -> usize {
        self.push(None, 0, Slant::Level, atom)
    }

    pub(super) fn add_child(
        &mut self,
        parent: usize,
        order: u8,
        slant: Slant,
        atom: AtomSymbol,
    ) -> usize {
        self.nodes[parent].valence += order;
        self.push(Some(parent), order, slant, atom)
    }

    fn push(&mut self, parent: Option<usize>, order: u8, slant: Slant, atom: AtomSymbol) -> usize {
        self.nodes.push(Node {
            atom,
            parent,
            order,
            slant,
            valence: order,
        });
        self.nodes.len() - 1
    }

    /// Adds as much of a ring bond as fits. Between bonded atoms it raises the bond's order.
    pub(super) fn close_ring(&mut self, ring: RingBond) {
        let [earlier, later] = ring.atoms;
        let room = self.nodes[earlier].room().min(self.nodes[later].room());
        let mut order = ring.order.min(room);
        if earlier == later || order == 0 {
            return;
        }
        let existing = if self.nodes[later].parent == Some(earlier) {
            Some(&mut self.nodes[later].order)
        } else {
            let same = self
                .rings
                .iter_mut()
                .find(|other| other.atoms == ring.atoms);
            same.map(|other| &mut other.order)
        };
        match existing {
            Some(existing) => {
                order = order.min(3 - *existing);
                *existing += order;
            }
            None => self.rings.push(RingBond { order, ..ring }),
        }
        self.nodes[earlier].valence += order;
        self.nodes[later].valence += order;
    }

    /// The element of each atom.
    pub fn elements(&self) -> impl Iterator<Item = u8> {
        self.nodes.iter().map(|node| node.atom.element)
    }

    /// Turns each carbon stereocentre that has lost a neighbor into a plain carbon. Its token
    /// fixes its hydrogens, so it would otherwise be a radical.
    pub fn release_broken_stereocentres(&mut self) {
        for node in &mut self.nodes {
            let chiral = node.atom.chirality != Chirality::Unspecified;
            if chiral && node.atom.element == element::C && node.room() > 0 {
                node.atom = AtomSymbol::plain(element::C);
            }
        }
    }

    /// Its atoms, and the bonds of each. Nothing where the meaning of a mark depends on the spelling in
    /// RDKit's own ways: beside a lone pair, or at both ends of a ring bond.
    pub(super) fn star(&self) -> Option<(Vec<AtomSymbol>, Vec<Arms>)> {
        let mut arms = vec![Arms::new(); self.nodes.len()];
        let bonded = || {
            self.nodes.iter().enumerate().filter_map(|(child, node)| {
                Some((
                    node.parent?,
                    child,
                    node.order,
                    if node.order == 1 {
                        node.slant
                    } else {
                        Slant::Level
                    },
                ))
            })
        };
        for (atom, child, order, slant) in bonded() {
            arms[child].push(Arm {
                atom,
                order,
                slant: slant.reversed(),
            });
        }
        for &RingBond {
            atoms: [a, b],
            order,
            slants,
        } in &self.rings
        {
            let slant = match slants {
                _ if order > 1 => Slant::Level,
                [slant, Slant::Level] => slant,
                _ => return None,
            };
            arms[a].push(Arm {
                atom: b,
                order,
                slant,
            });
            arms[b].push(Arm {
                atom: a,
                order,
                slant: slant.reversed(),
            });
        }
        for (parent, atom, order, slant) in bonded() {
            arms[parent].push(Arm { atom, order, slant });
        }
        let atoms: Vec<AtomSymbol> = self.nodes.iter().map(|node| node.atom).collect();
        let is_plain = |(atom, arms): (&AtomSymbol, &Arms)| {
            atom.chirality == Chirality::Unspecified
                || arms.len() + usize::from(atom.hydrogens.unwrap_or(0)) == 4
        };
        atoms
            .iter()
            .zip(&arms)
            .all(is_plain)
            .then_some((atoms, arms))
    }

    /// Its SMILES, with each atom's ring bonds before its branches, as SELFIES orders them.
    pub fn to_smiles(&self) -> String {
        let mut smiles = String::with_capacity(3 * self.nodes.len());
        if !self.nodes.is_empty() {
            self.write_chain(0, &mut smiles);
        }
        smiles
    }

    fn write_chain(&self, mut index: usize, smiles: &mut String) {
        loop {
            self.write_atom(index, smiles);
            let later = index + 1..self.nodes.len();
            let mut children = later.filter(|&child| self.nodes[child].parent == Some(index));
            let Some(last) = children.next_back() else {
                return;
            };
            for child in children {
                smiles.push('(');
                self.write_chain(child, smiles);
                smiles.push(')');
            }
            index = last;
        }
    }

    fn write_atom(&self, index: usize, smiles: &mut String) {
        let Node {
            atom, order, slant, ..
        } = self.nodes[index];
        smiles.push_str(bond_symbol(order, slant));
        // Writing to a string cannot fail.
        match atom.hydrogens {
            None => smiles.push_str(element::symbol(atom.element)),
            Some(_) => drop(write!(smiles, "[{atom}]")),
        }
        for (number, ring) in (1..).zip(&self.rings) {
            if let Some(side) = ring.atoms.iter().position(|&atom| atom == index) {
                let bond = bond_symbol(ring.order, ring.slants[side]);
                let percent = if number > 9 { "%" } else { "" };
                write!(smiles, "{bond}{percent}{number}").ok();
            }
        }
    }
}
