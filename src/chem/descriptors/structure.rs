//! What several descriptors need to know of a molecule, worked out once.

use std::sync::LazyLock;

use super::atom_set::AtomSet;
use super::number;
use crate::chem::{Atom, Bond, ChemError, Graph, Link, Molecule, bundled_rows, element};

/// The constants of an element.
pub struct Element {
    pub weight: f64,
    pub commonest_isotope_mass: f64,
    pub outer_electrons: f64,
    /// In ångströms.
    pub bond_radius: f64,
}

static ELEMENTS: LazyLock<Vec<Element>> = LazyLock::new(|| {
    let rows = bundled_rows(include_str!("elements.tsv"));
    rows.map(|[_, weight, mass, electrons, radius]| Element {
        weight: number(weight),
        commonest_isotope_mass: number(mass),
        outer_electrons: number(electrons),
        bond_radius: number(radius),
    })
    .collect()
});

impl Element {
    pub fn of(element: u8) -> &'static Self {
        &ELEMENTS[usize::from(element).clamp(1, ELEMENTS.len()) - 1]
    }
}

/// A ring of RDKit's symmetrized smallest set.
pub struct Ring {
    /// In order around the ring.
    pub atoms: Vec<usize>,
    pub members: AtomSet,
    /// Bond `i` joins atom `i` to the next.
    pub bonds: Vec<usize>,
}

/// A molecule, indexed.
pub struct Structure<'a> {
    pub atoms: &'a [Atom],
    pub bonds: &'a [Bond],
    pub links: Vec<Vec<Link>>,
    pub rings: Vec<Ring>,
    /// The mass of each atom: its isotope's if it has one, or else the natural mean.
    pub masses: Vec<f64>,
    /// The hydrogens on each atom, with those that are atoms of the graph.
    pub hydrogens: Vec<usize>,
    pub all: AtomSet,
    pub aromatic: AtomSet,
    neighbors: Vec<AtomSet>,
    by_element: Vec<AtomSet>,
}

impl<'a> Structure<'a> {
    /// `graph` is the molecule's, and must fit in an [`AtomSet`].
    pub fn new(molecule: &Molecule, graph: &'a Graph) -> Result<Self, ChemError> {
        let (atoms, links) = (graph.atoms.as_slice(), graph.adjacency());
        let toolkit = molecule.rdkit()?;

        let mut by_element = vec![AtomSet::EMPTY; ELEMENTS.len() + 1];
        let mut masses = Vec::with_capacity(atoms.len());
        for (index, atom) in atoms.iter().enumerate() {
            if let Some(set) = by_element.get_mut(usize::from(atom.element)) {
                *set = set.with(index);
            }
            masses.push(match atom.isotope {
                0 => Element::of(atom.element).weight,
                _ => toolkit.mass(index as u32)?,
            });
        }
        let neighbors: Vec<AtomSet> = (links.iter())
            .map(|links| links.iter().map(|link| link.atom).collect())
            .collect();
        let isotopic = by_element[usize::from(element::H)];
        let hydrogens = (atoms.iter().zip(&neighbors))
            .map(|(atom, &around)| usize::from(atom.hydrogens) + (around & isotopic).len());
        let rings = toolkit.rings()?.into_iter().map(|ring| {
            let atoms: Vec<usize> = ring.atoms.iter().map(|&atom| atom as usize).collect();
            let steps = atoms.iter().zip(atoms.iter().cycle().skip(1));
            let bonds = steps.filter_map(|(&a, &b)| links[a].iter().find(|link| link.atom == b));
            Ring {
                bonds: bonds.map(|link| link.bond).collect(),
                members: atoms.iter().copied().collect(),
                atoms,
            }
        });
        let all: AtomSet = (0..atoms.len()).collect();
        Ok(Self {
            atoms,
            bonds: &graph.bonds,
            rings: rings.collect(),
            masses,
            hydrogens: hydrogens.collect(),
            all,
            aromatic: all.filter(|atom| atoms[atom].aromatic),
            links,
            neighbors,
            by_element,
        })
    }

    pub fn of_element(&self, element: u8) -> AtomSet {
        self.by_element[usize::from(element)]
    }

    pub fn heavy(&self) -> AtomSet {
        self.all - self.of_element(element::H)
    }

    /// The atoms that are bonded to one of `atoms`.
    pub fn around(&self, atoms: AtomSet) -> AtomSet {
        (atoms.iter()).fold(AtomSet::EMPTY, |found, atom| found | self.neighbors[atom])
    }

    pub fn degree(&self, atom: usize) -> usize {
        self.links[atom].len()
    }

    /// The number of neighbors, hydrogens included.
    pub fn connections(&self, atom: usize) -> usize {
        self.degree(atom) + usize::from(self.atoms[atom].hydrogens)
    }

    /// The valence of an atom that is not aromatic.
    pub fn valence(&self, atom: usize) -> usize {
        let orders = self.bonds_of(atom).map(|bond| usize::from(bond.order));
        orders.sum::<usize>() + usize::from(self.atoms[atom].hydrogens)
    }

    pub fn bonds_of(&self, atom: usize) -> impl Iterator<Item = &Bond> {
        self.links[atom].iter().map(|link| &self.bonds[link.bond])
    }

    /// The distance between every two atoms, row by row, given the length of each bond.
    pub fn distances(&self, length: impl Fn(&Bond) -> u32) -> Vec<u32> {
        let size = self.atoms.len();
        let mut matrix = vec![u32::MAX; size * size];
        let mut queue = std::collections::VecDeque::new();
        for (start, row) in matrix.chunks_mut(size).enumerate() {
            row[start] = 0;
            queue.push_back(start);
            while let Some(atom) = queue.pop_front() {
                for link in &self.links[atom] {
                    let distance = row[atom] + length(&self.bonds[link.bond]);
                    if distance < row[link.atom] {
                        row[link.atom] = distance;
                        queue.push_back(link.atom);
                    }
                }
            }
        }
        matrix
    }
}

/// A bond's order, with 1.5 for an aromatic one.
pub fn order(bond: &Bond) -> f64 {
    if bond.aromatic && bond.order == 1 {
        1.5
    } else {
        f64::from(bond.order)
    }
}

/// The outer electrons of an atom that do not hold a hydrogen: Kier and Hall's valence degree.
pub fn valence_degree(atom: &Atom) -> f64 {
    Element::of(atom.element).outer_electrons - f64::from(atom.hydrogens)
}
