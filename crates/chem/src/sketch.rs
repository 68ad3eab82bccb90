//! A molecule on the drawing board: atoms and bonds that can be changed, with their stereochemistry.

use std::hash::Hash;

use itertools::Itertools;

use crate::rdkit::{self, Twist};
use crate::{Atom, Bond, ChemError, Chirality, Geometry, Molecule, Slant, element};

#[derive(Clone, Debug)]
struct Site {
    /// Its chirality refers to the order of `links`, with any hydrogen last.
    atom: Atom,
    /// Each neighbor, with the order of the bond.
    links: Vec<(usize, u8)>,
    gone: bool,
}

/// A double bond's ends, and whether the first substituent of each is on the same side.
type Configuration = ([usize; 2], bool);

/// An editable Kekulé structure. Its atoms keep the numbers that they have in the molecule.
///
/// Hydrogens make way for a new bond and take the place of a lost one. A change that needs more of
/// them than there are spoils the sketch. Stereochemistry that a change does not touch survives it.
#[derive(Clone, Debug)]
pub struct Sketch {
    sites: Vec<Site>,
    configurations: Vec<Configuration>,
    spoiled: bool,
}

impl Sketch {
    /// The sketch of a molecule.
    pub fn of(molecule: &Molecule) -> Result<Self, ChemError> {
        let (graph, orders) = (molecule.graph(), molecule.kekule_orders()?);
        let adjacency = graph.adjacency();
        let side = |end: usize, other: usize| {
            let substituents = adjacency[end].iter().filter(|link| link.atom != other);
            let mut slants = substituents.map(|link| graph.bonds[link.bond].slant_from(end));
            let (place, slant) = slants.find_position(|&slant| slant != Slant::Level)?;
            Some((slant == Slant::Up) == (place == 0))
        };
        let marked = graph
            .bonds
            .iter()
            .filter(|bond| bond.geometry != Geometry::Unspecified);
        let site = |(&atom, links): (&Atom, &super::Links)| Site {
            atom,
            links: links
                .iter()
                .map(|link| (link.atom, orders[link.bond]))
                .collect(),
            gone: false,
        };
        Ok(Self {
            configurations: marked
                .map(Bond::ends)
                .filter_map(|(a, b)| Some(([a, b], side(a, b)? == side(b, a)?)))
                .collect(),
            sites: graph.atoms.iter().zip(&adjacency).map(site).collect(),
            spoiled: false,
        })
    }

    /// The atoms that are bonded to `atom`.
    pub fn neighbors(&self, atom: usize) -> Vec<usize> {
        self.sites[atom].links.iter().map(|link| link.0).collect()
    }

    fn hydrogens(&mut self, atom: usize, change: i8) {
        let hydrogens = &mut self.sites[atom].atom.hydrogens;
        self.spoiled |= hydrogens.checked_add_signed(change).is_none();
        *hydrogens = hydrogens.saturating_add_signed(change);
    }

    fn place(&self, atom: usize, neighbor: usize) -> Option<usize> {
        self.sites[atom]
            .links
            .iter()
            .position(|link| link.0 == neighbor)
    }

    fn new_atom(&mut self, element: u8) -> usize {
        let hydrogens = element::usual_valences(element)[0];
        let atom = Atom {
            element,
            hydrogens,
            isotope: 0,
            charge: 0,
            chirality: Chirality::Unspecified,
            ..self.sites[0].atom
        };
        self.sites.push(Site {
            atom,
            links: Vec::new(),
            gone: false,
        });
        self.sites.len() - 1
    }

    /// Gives two atoms a bond of this order, whatever they had. Order 0 is no bond.
    pub fn bond(&mut self, a: usize, b: usize, order: u8) -> &mut Self {
        self.configurations
            .retain(|(ends, _)| *ends != [a, b] && *ends != [b, a]);
        for (atom, other) in [(a, b), (b, a)] {
            let place = self.place(atom, other);
            let before = place.map_or(0, |place| self.sites[atom].links[place].1);
            match place {
                Some(place) if order == 0 => self.unlink(atom, place),
                Some(place) => self.sites[atom].links[place].1 = order,
                None => self.sites[atom].links.push((other, order)),
            }
            if order > 1 {
                self.sites[atom].atom.chirality = Chirality::Unspecified;
            }
            self.hydrogens(atom, before as i8 - order as i8);
        }
        self
    }

    /// A hydrogen takes the place of the neighbor, and a hydrogen is counted last.
    fn unlink(&mut self, atom: usize, place: usize) {
        let site = &mut self.sites[atom];
        self.configurations.retain_mut(|(ends, cis)| {
            let Some(end) = ends.iter().position(|&end| end == atom) else {
                return true;
            };
            *cis ^= site.links.iter().position(|link| link.0 != ends[1 - end]) == Some(place);
            site.links.len() > 2
        });
        site.atom.chirality = match site.links.len() {
            4 if place % 2 == 1 => site.atom.chirality,
            4 => site.atom.chirality.inverted(),
            _ => Chirality::Unspecified,
        };
        site.links.remove(place);
    }

    /// Makes an atom another element.
    pub fn transmute(&mut self, atom: usize, element: u8) -> &mut Self {
        let valence = |element: u8| {
            element::usual_valences(element)
                .first()
                .map_or(0, |&valence| valence as i8)
        };
        self.hydrogens(
            atom,
            valence(element) - valence(self.sites[atom].atom.element),
        );
        let atom = &mut self.sites[atom].atom;
        (atom.element, atom.isotope) = (element, 0);
        self
    }

    /// Bonds a new atom to `anchor`, and gives its number.
    pub fn sprout(&mut self, anchor: usize, element: u8, order: u8) -> usize {
        let new = self.new_atom(element);
        self.bond(anchor, new, order);
        new
    }

    /// Bonds a chain of new atoms to `anchor`, by single bonds.
    pub fn attach(&mut self, anchor: usize, elements: &[u8]) -> &mut Self {
        elements
            .iter()
            .fold(anchor, |last, &element| self.sprout(last, element, 1));
        self
    }

    /// Takes away the branch that starts at `first`, seen from `anchor`.
    pub fn prune(&mut self, anchor: usize, first: usize) -> &mut Self {
        self.bond(anchor, first, 0).erase(first, anchor)
    }

    /// Puts a branch of `donor` in place of one of its own. Each is given as for [`prune`](Self::prune), by
    /// the two atoms of a single bond.
    pub fn graft(
        &mut self,
        [anchor, first]: [usize; 2],
        donor: &Self,
        branch: [usize; 2],
    ) -> &mut Self {
        let offset = self.sites.len();
        let moved = |site: &Site| Site {
            links: site
                .links
                .iter()
                .map(|&(atom, order)| (atom + offset, order))
                .collect(),
            ..site.clone()
        };
        self.sites.extend(donor.sites.iter().map(moved));
        self.configurations.extend(
            donor
                .configurations
                .iter()
                .map(|&(ends, cis)| (ends.map(|end| end + offset), cis)),
        );
        let [stump, scion] = branch.map(|atom| atom + offset);
        for (atom, old, new) in [
            (anchor, first, scion),
            (scion, stump, anchor),
            (first, anchor, stump),
            (stump, scion, first),
        ] {
            self.redirect(atom, old, new);
        }
        self.erase(first, anchor)
    }

    /// Takes away all that is not connected with `atom`.
    pub fn isolate(&mut self, atom: usize) -> &mut Self {
        // What erasing it would take away is what stays.
        let mut rest = self.clone();
        rest.erase(atom, atom);
        self.sites
            .iter_mut()
            .zip(rest.sites)
            .for_each(|(site, own)| site.gone |= !own.gone);
        self
    }

    /// Takes away all that is connected with `first`, which spoils the sketch if that includes `anchor`.
    fn erase(&mut self, first: usize, anchor: usize) -> &mut Self {
        let mut waiting = vec![first];
        while let Some(atom) = waiting.pop() {
            if !std::mem::replace(&mut self.sites[atom].gone, true) {
                waiting.extend(self.neighbors(atom));
            }
        }
        self.spoiled |= self.sites[anchor].gone;
        self
    }

    /// Puts `new` where `old` was among the neighbors of `atom`, which keeps its configuration.
    fn redirect(&mut self, atom: usize, old: usize, new: usize) {
        match self.place(atom, old) {
            Some(place) if self.place(atom, new).is_none() => self.sites[atom].links[place].0 = new,
            _ => self.spoiled = true,
        }
    }

    /// Puts a new atom into the single bond between two atoms.
    pub fn insert(&mut self, a: usize, b: usize, element: u8) -> &mut Self {
        let new = self.new_atom(element);
        self.redirect(a, b, new);
        self.redirect(b, a, new);
        self.sites[new].links = vec![(a, 1), (b, 1)];
        self.hydrogens(new, -2);
        self
    }

    /// Takes out an atom that has two single bonds, and joins its neighbors.
    pub fn excise(&mut self, atom: usize) -> &mut Self {
        match self.sites[atom].links[..] {
            [(a, 1), (b, 1)] => {
                self.redirect(a, atom, b);
                self.redirect(b, atom, a);
                self.sites[atom].gone = true;
            }
            _ => self.spoiled = true,
        }
        self
    }

    /// Gives a double bond a configuration. It is dropped later if the bond cannot have one.
    pub fn configure(&mut self, a: usize, b: usize, cis: bool) -> &mut Self {
        self.configurations.push(([a, b], cis));
        self
    }

    /// Turns a double bond over. One without a configuration spoils the sketch.
    pub fn turn(&mut self, a: usize, b: usize) -> &mut Self {
        match self
            .configurations
            .iter_mut()
            .find(|(ends, _)| *ends == [a, b] || *ends == [b, a])
        {
            Some((_, cis)) => *cis = !*cis,
            None => self.spoiled = true,
        }
        self
    }

    /// What two sketches of one molecule have in common if they are changed in the same way.
    pub fn outline(&self) -> impl Hash + Eq + use<> {
        let site = |site: &Site| {
            (
                site.gone,
                site.atom.element,
                site.links.iter().copied().sorted().collect_vec(),
            )
        };
        let configurations = self
            .configurations
            .iter()
            .map(|&([a, b], cis)| (a.min(b), a.max(b), cis));
        (
            self.spoiled,
            self.sites.iter().map(site).collect_vec(),
            configurations.collect_vec(),
        )
    }

    /// The molecule that it shows, if that is one sound molecule within the limits.
    pub fn finish(&self) -> Option<Molecule> {
        if self.spoiled {
            return None;
        }
        let kept = self.sites.iter().positions(|site| !site.gone).collect_vec();
        let number = |atom: usize| kept.partition_point(|&other| other < atom) as u16;
        let (mut atoms, mut bonds) = (Vec::new(), Vec::new());
        for &index in &kept {
            let Site {
                mut atom,
                ref links,
                ..
            } = self.sites[index];
            // RDKit gets the bonds sorted, so each atom meets its neighbors in the order of their numbers.
            if links
                .iter()
                .tuple_combinations()
                .filter(|(a, b)| a.0 > b.0)
                .count()
                % 2
                == 1
            {
                atom.chirality = atom.chirality.inverted();
            }
            atoms.push(atom);
            let later = links.iter().filter(|link| link.0 > index).sorted();
            bonds.extend(later.map(|&(other, order)| rdkit::Join {
                begin: number(index),
                end: number(other),
                order,
            }));
        }
        let twist = |&([a, b], cis): &Configuration| {
            let [a, b] = [a.min(b), a.max(b)];
            let first = |end: usize, other: usize| {
                self.neighbors(end).into_iter().find(|&atom| atom != other)
            };
            (!self.sites[a].gone).then_some(Twist {
                atoms: [first(a, b)?, a, b, first(b, a)?].map(number),
                cis,
            })
        };
        let twists = self.configurations.iter().filter_map(twist).collect_vec();
        Molecule::from_smiles(&rdkit::assemble(&atoms, &bonds, &twists).ok()?).ok()
    }
}
