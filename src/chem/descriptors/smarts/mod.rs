//! A matcher for the bundled SMARTS, which works on sets of atoms.
//!
//! The descriptors need over 300 patterns. RDKit spends microseconds on each, even to find nothing;
//! here most are dismissed by a few bitwise operations. It knows no chirality, and only as much of
//! the language as the tables use, so patterns from users go to [`Pattern`](crate::chem::Pattern).

mod parse;

use super::atom_set::AtomSet;
use super::structure::Structure;
use crate::chem::Bond;

/// A condition on an atom.
enum Test {
    Any,
    Aromatic,
    Element(u8),
    Isotope(u16),
    Charge(i8),
    Hydrogens(usize),
    Degree(usize),
    Connections(usize),
    Valence(usize),
    Rings(usize),
    StartOf(Query),
    Not(Box<Test>),
    All(Vec<Test>),
    Either(Vec<Test>),
}

impl Test {
    /// The atoms of `among` that pass.
    fn filter(&self, target: &Structure, among: AtomSet) -> AtomSet {
        if among.is_empty() {
            return among;
        }
        let atoms = target.atoms;
        match self {
            Self::Any => among,
            Self::Aromatic => among & target.aromatic,
            Self::Element(element) => among & target.of_element(*element),
            Self::Isotope(isotope) => among.filter(|i| atoms[i].isotope == *isotope),
            Self::Charge(charge) => among.filter(|i| atoms[i].charge == *charge),
            Self::Hydrogens(count) => among.filter(|i| target.hydrogens[i] == *count),
            Self::Degree(count) => among.filter(|i| target.degree(i) == *count),
            Self::Connections(count) => among.filter(|i| target.connections(i) == *count),
            Self::Valence(count) => among.filter(|i| target.valence(i) == *count),
            Self::Rings(count) => among.filter(|i| usize::from(atoms[i].rings) == *count),
            Self::StartOf(query) => query.starts(target, among),
            Self::Not(test) => among - test.filter(target, among),
            Self::All(tests) => (tests.iter()).fold(among, |left, test| test.filter(target, left)),
            Self::Either(tests) => tests.iter().fold(AtomSet::EMPTY, |found, test| {
                found | test.filter(target, among - found)
            }),
        }
    }
}

/// The kinds of bond that a query accepts: a bit for each of single, double, triple, aromatic and
/// other in a chain, then the same five in a ring.
#[derive(Clone, Copy)]
struct BondKinds(u16);

impl BondKinds {
    fn accept(self, bond: &Bond) -> bool {
        let kind = match bond.order {
            1 if bond.aromatic => 3,
            order @ 1..=3 => order - 1,
            _ => 4,
        };
        let shift = if bond.smallest_ring > 0 { 5 } else { 0 };
        (self.0 >> (kind + shift)) & 1 == 1
    }
}

/// An atom of a query, with its bonds to earlier atoms.
struct Node {
    test: Test,
    bonds: Vec<(usize, BondKinds)>,
}

/// A compiled SMARTS.
pub struct Query(Vec<Node>);

impl Query {
    /// Whether there is a match.
    pub fn is_in(&self, target: &Structure) -> bool {
        Search::new(self, target, target.all).is_some_and(|mut search| search.run(&mut |_| true))
    }

    /// The number of matches that differ in their set of atoms.
    pub fn count(&self, target: &Structure) -> usize {
        let mut matches = Vec::new();
        if let Some(mut search) = Search::new(self, target, target.all) {
            search.run(&mut |atoms| {
                matches.push(atoms);
                false
            });
        }
        matches.sort_unstable();
        matches.dedup();
        matches.len()
    }

    /// The atoms of `among` at which a match starts.
    pub fn starts(&self, target: &Structure, among: AtomSet) -> AtomSet {
        if let [only] = self.0.as_slice() {
            return only.test.filter(target, among);
        }
        Search::new(self, target, among).map_or(AtomSet::EMPTY, |mut search| {
            search.candidates[0].filter(|atom| {
                search.candidates[0] = AtomSet::EMPTY.with(atom);
                search.run(&mut |_| true)
            })
        })
    }
}

/// A backtracking search for one query in one molecule.
struct Search<'a> {
    nodes: &'a [Node],
    target: &'a Structure<'a>,
    /// For each node, the atoms that pass its test.
    candidates: Vec<AtomSet>,
    /// The atom of each node so far.
    placed: Vec<usize>,
}

impl<'a> Search<'a> {
    /// Gives up if some node has no candidate.
    fn new(query: &'a Query, target: &'a Structure, starts: AtomSet) -> Option<Self> {
        let nodes = query.0.as_slice();
        if nodes.len() > target.atoms.len() {
            return None;
        }
        let mut candidates: Vec<AtomSet> = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            let among = match node.bonds.first() {
                Some(&(earlier, _)) => target.around(candidates[earlier]),
                None if index == 0 => starts,
                None => target.all,
            };
            let passing = node.test.filter(target, among);
            if passing.is_empty() {
                return None;
            }
            candidates.reserve_exact(nodes.len() - index);
            candidates.push(passing);
        }
        Some(Self {
            nodes,
            target,
            candidates,
            placed: vec![0; nodes.len()],
        })
    }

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
        for &(earlier, kinds) in &node.bonds {
            let links = target.links[self.placed[earlier]].iter();
            let accepted = links.filter(|link| kinds.accept(&target.bonds[link.bond]));
            choices = choices & accepted.map(|link| link.atom).collect();
        }
        choices.iter().any(|atom| {
            self.placed[index] = atom;
            self.place(index + 1, used.with(atom), is_enough)
        })
    }
}
