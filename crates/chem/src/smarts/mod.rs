//! A matcher for the bundled SMARTS, which works on sets of atoms.
//!
//! Descriptors, MACCS keys, groups and motifs are hundreds of patterns for each molecule. RDKit spends
//! microseconds on each, even to find nothing; here most are dismissed by a few bitwise operations. It
//! knows only as much of the language as the tables use, so patterns from users go to
//! [`Pattern`](crate::chem::Pattern).

mod parse;
mod target;

use itertools::Itertools;

use self::target::Measure;
use crate::atom_set::AtomSet;
use crate::{Bond, Geometry, element};

pub use target::Target;

/// A condition on an atom.
#[derive(Debug)]
enum Test {
    /// A bit for each element that passes.
    Elements(u128),
    Aromatic,
    InRing,
    Has(Measure, usize),
    Isotope(u16),
    Charge(i8),
    Rings(u8),
    SmallestRing(u8),
    StartOf(Query),
    Not(Box<Test>),
    All(Vec<Test>),
    Either(Vec<Test>),
}

impl Test {
    /// The atoms of `among` that pass.
    fn filter(&self, target: &Target, among: AtomSet) -> AtomSet {
        if among.is_empty() {
            return among;
        }
        let atoms = target.atoms;
        match self {
            Self::Elements(elements) => among & target.of_elements(*elements),
            Self::Aromatic => among & target.aromatic,
            Self::InRing => among & target.in_ring,
            Self::Has(measure, value) => among & target.having(*measure, *value),
            Self::Isotope(isotope) => among.filter(|i| atoms[i].isotope == *isotope),
            Self::Charge(0) => among & target.neutral,
            Self::Charge(charge) => (among - target.neutral).filter(|i| atoms[i].charge == *charge),
            Self::Rings(count) => among.filter(|i| atoms[i].rings == *count),
            Self::SmallestRing(size) => {
                (among & target.in_ring).filter(|i| atoms[i].smallest_ring == *size)
            }
            Self::StartOf(query) => query.starts(target, among),
            Self::Not(test) => among - test.filter(target, among),
            Self::All(tests) => (tests.iter()).fold(among, |left, test| test.filter(target, left)),
            Self::Either(tests) => tests.iter().fold(AtomSet::EMPTY, |found, test| {
                found | test.filter(target, among - found)
            }),
        }
    }

    /// The elements that could pass.
    fn elements(&self) -> u128 {
        match self {
            Self::Elements(elements) => *elements,
            Self::StartOf(query) => query.nodes[0].test.elements(),
            Self::All(tests) => tests
                .iter()
                .fold(u128::MAX, |all, test| all & test.elements()),
            Self::Either(tests) => tests.iter().fold(0, |any, test| any | test.elements()),
            _ => u128::MAX,
        }
    }

    /// Whether any atom passes.
    fn is_met(&self, target: &Target) -> bool {
        match self {
            Self::StartOf(query) => query.is_in(target),
            Self::Either(tests) => tests.iter().any(|test| test.is_met(target)),
            _ => !self.filter(target, target.all).is_empty(),
        }
    }
}

/// A set of kinds of bond. The low byte is for bonds in a chain, and the high byte for those in a ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct BondKinds(u16);

impl BondKinds {
    const NONE: Self = Self(0);
    const SINGLE: u16 = 0x0101;
    const TRIPLE: u16 = Self::SINGLE << 1;
    const AROMATIC: u16 = Self::SINGLE << 2;
    const OTHER: u16 = Self::SINGLE << 3;
    const UNSPECIFIED: u16 = Self::SINGLE << 4;
    const E: u16 = Self::SINGLE << 5;
    const Z: u16 = Self::SINGLE << 6;
    const DOUBLE: u16 = Self::UNSPECIFIED | Self::E | Self::Z;
    const IN_RING: u16 = 0xff00;
    const ANY: u16 = 0xffff;

    fn of(bond: &Bond) -> Self {
        let kind = match (bond.order, bond.geometry) {
            (1, _) if bond.aromatic => Self::AROMATIC,
            (1, _) => Self::SINGLE,
            (2, Geometry::E) => Self::E,
            (2, Geometry::Z) => Self::Z,
            (2, _) => Self::UNSPECIFIED,
            (3, _) => Self::TRIPLE,
            _ => Self::OTHER,
        };
        Self(
            kind & if bond.smallest_ring > 0 {
                Self::IN_RING
            } else {
                !Self::IN_RING
            },
        )
    }
}

/// The most atoms in a query.
const MAX_NODES: usize = 20;

/// An atom of a query, with its bonds to earlier atoms.
#[derive(Debug)]
struct Node {
    test: Test,
    /// Whether it is in a ring of the query.
    cyclic: bool,
    bonds: Vec<(usize, BondKinds)>,
}

/// A compiled SMARTS from a bundled table.
#[derive(Debug)]
pub struct Query {
    nodes: Vec<Node>,
    /// Sets of elements and of bonds. A molecule that has none of one set has no match.
    elements: Vec<u128>,
    bonds: Vec<BondKinds>,
}

impl Query {
    fn new(nodes: Vec<Node>) -> Self {
        let elements = nodes
            .iter()
            .map(|node| node.test.elements())
            .filter(|elements| elements >> element::C & 1 == 0);
        let bonds = nodes
            .iter()
            .flat_map(|node| &node.bonds)
            .map(|bond| bond.1)
            .filter(|kinds| kinds.0 & BondKinds::SINGLE != BondKinds::SINGLE);
        Self {
            elements: elements.unique().collect(),
            bonds: bonds.unique().collect(),
            nodes,
        }
    }

    /// Whether there is a match.
    pub fn is_in(&self, target: &Target) -> bool {
        match self.nodes.as_slice() {
            [only] => only.test.is_met(target),
            _ => self.search(target, target.all, |search| search.run(&mut |_| true)),
        }
    }

    /// The number of matches that differ in their set of atoms.
    pub fn count(&self, target: &Target) -> usize {
        self.count_up_to(target, usize::MAX)
    }

    /// The same, but it may stop once there are `enough`.
    pub fn count_up_to(&self, target: &Target, enough: usize) -> usize {
        if let [only] = self.nodes.as_slice() {
            return only.test.filter(target, target.all).len();
        }
        let mut matches = Vec::new();
        self.search(target, target.all, |search| {
            search.run(&mut |atoms| {
                if let Err(place) = matches.binary_search(&atoms) {
                    matches.insert(place, atoms);
                }
                matches.len() >= enough
            })
        });
        matches.len()
    }

    /// The atoms at which a match starts.
    pub fn first_atoms(&self, target: &Target) -> Vec<usize> {
        self.starts(target, target.all).iter().collect()
    }

    /// The atoms of `among` at which a match starts.
    pub(super) fn starts(&self, target: &Target, among: AtomSet) -> AtomSet {
        if let [only] = self.nodes.as_slice() {
            return only.test.filter(target, among);
        }
        self.search(target, among, |search| {
            search.candidates[0].filter(|atom| {
                search.candidates[0] = AtomSet::EMPTY.with(atom);
                search.run(&mut |_| true)
            })
        })
    }

    /// What `work` makes of a search from `starts`; the default if too few atoms could take part in one.
    fn search<T: Default>(
        &self,
        target: &Target,
        starts: AtomSet,
        work: impl FnOnce(&mut Search) -> T,
    ) -> T {
        if self
            .elements
            .iter()
            .any(|elements| elements & target.all_elements == 0)
            || self
                .bonds
                .iter()
                .any(|kinds| kinds.0 & target.all_bonds.0 == 0)
        {
            return T::default();
        }
        let nodes = self.nodes.as_slice();
        let passing = |node: &Node, among: AtomSet| {
            node.test.filter(
                target,
                if node.cyclic {
                    among & target.in_ring
                } else {
                    among
                },
            )
        };
        let mut involved = passing(&nodes[0], starts);
        if involved.is_empty() || nodes.len() > target.atoms.len() {
            return T::default();
        }
        let mut search = Search {
            nodes,
            target,
            candidates: [involved; MAX_NODES],
            placed: [0; MAX_NODES],
        };
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let among = node.bonds.first().map_or(target.all, |&(earlier, _)| {
                target.around(search.candidates[earlier])
            });
            search.candidates[index] = passing(node, among);
            involved = involved | search.candidates[index];
            if search.candidates[index].is_empty() {
                return T::default();
            }
        }
        if involved.len() < nodes.len() {
            T::default()
        } else {
            work(&mut search)
        }
    }
}

/// A backtracking search for one query in one molecule.
struct Search<'a> {
    nodes: &'a [Node],
    target: &'a Target<'a>,
    /// For each node, the atoms that pass its test.
    candidates: [AtomSet; MAX_NODES],
    /// The atom of each node so far.
    placed: [u8; MAX_NODES],
}

impl Search<'_> {
    /// Shows each match to `is_enough` until that says so, and tells whether it did.
    fn run(&mut self, is_enough: &mut impl FnMut(AtomSet) -> bool) -> bool {
        self.place(0, AtomSet::EMPTY, is_enough)
    }

    fn place(
        &mut self,
        index: usize,
        used: AtomSet,
        is_enough: &mut impl FnMut(AtomSet) -> bool,
    ) -> bool {
        let Some(node) = self.nodes.get(index) else {
            return is_enough(used);
        };
        let target = self.target;
        let mut choices = self.candidates[index] - used;
        if let Some(&(earlier, _)) = node.bonds.first() {
            choices = choices & target.neighbors[usize::from(self.placed[earlier])];
        }
        choices.iter().any(|atom| {
            let fits = |&(earlier, kinds): &(usize, BondKinds)| {
                target.bond(self.placed[earlier].into(), atom).0 & kinds.0 != 0
            };
            node.bonds.iter().all(fits) && {
                self.placed[index] = atom as u8;
                self.place(index + 1, used.with(atom), is_enough)
            }
        })
    }
}
