//! Parts of a molecule that other molecules may share: its branches, and its scaffold.

use itertools::Itertools;
use sillage_base::random::mix;

use crate::{Graph, Links};

/// What hangs on one end of a single bond that is in no ring.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// The atom that it hangs on, and its own first atom.
    pub bond: [usize; 2],
    /// The same for any branch of the same constitution, whatever its stereochemistry.
    pub key: u64,
    /// Its number of atoms.
    pub size: usize,
    /// Whether it has a ring.
    pub has_ring: bool,
}

impl Graph {
    /// A hash of the part that `atoms` make up, in which the first of them is marked if it `is_rooted`.
    fn key_of(&self, adjacency: &[Links], atoms: &[usize], is_rooted: bool) -> u64 {
        let mut colours = vec![0; self.atoms.len()];
        for (place, &index) in atoms.iter().enumerate() {
            let atom = &self.atoms[index];
            colours[index] = mix(u64::from_le_bytes([
                atom.element,
                atom.charge as u8,
                atom.aromatic.into(),
                (is_rooted && place == 0).into(),
                1,
                0,
                0,
                0,
            ]));
        }
        let mut next = colours.clone();
        // After so many rounds each atom has heard of all the others.
        for _ in 0..=atoms.len() / 2 {
            for &atom in atoms {
                let inside = adjacency[atom]
                    .iter()
                    .filter(|link| colours[link.atom] != 0);
                let heard = inside.map(|link| {
                    let bond = &self.bonds[link.bond];
                    mix(colours[link.atom]
                        ^ if bond.aromatic {
                            4
                        } else {
                            u64::from(bond.order)
                        })
                });
                next[atom] = mix(heard.fold(colours[atom], u64::wrapping_add));
            }
            std::mem::swap(&mut colours, &mut next);
        }
        colours.into_iter().fold(0, u64::wrapping_add)
    }

    /// The two branches at each single bond that is in no ring.
    pub fn branches(&self) -> Vec<[Branch; 2]> {
        let adjacency = self.adjacency();
        let branch = |anchor: usize, first: usize| {
            let (mut atoms, mut done) = (vec![first], 0);
            while let Some(&atom) = atoms.get(done) {
                for link in adjacency[atom].iter().filter(|link| link.atom != anchor) {
                    atoms.extend((!atoms.contains(&link.atom)).then_some(link.atom));
                }
                done += 1;
            }
            Branch {
                bond: [anchor, first],
                key: self.key_of(&adjacency, &atoms, true),
                size: atoms.len(),
                has_ring: atoms.iter().any(|&atom| self.atoms[atom].rings > 0),
            }
        };
        let free = self
            .bonds
            .iter()
            .filter(|bond| bond.order == 1 && bond.smallest_ring == 0);
        free.map(|bond| bond.ends())
            .map(|(a, b)| [branch(a, b), branch(b, a)])
            .collect()
    }

    /// A hash of its rings and the chains between them (Bemis and Murcko 1996); nothing if it has no ring.
    pub fn scaffold(&self) -> Option<u64> {
        let (adjacency, mut atoms) = (self.adjacency(), (0..self.atoms.len()).collect_vec());
        loop {
            let is_inner = |&atom: &usize| {
                adjacency[atom]
                    .iter()
                    .filter(|link| atoms.binary_search(&link.atom).is_ok())
                    .count()
                    > 1
            };
            let inner = atoms.iter().copied().filter(is_inner).collect_vec();
            if inner.len() == atoms.len() {
                return (!atoms.is_empty()).then(|| self.key_of(&adjacency, &atoms, false));
            }
            atoms = inner;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Molecule;

    #[test]
    fn equal_parts_have_equal_keys_and_isomers_have_others() {
        let graph = |smiles: &str| Molecule::from_smiles(smiles).unwrap().graph().clone();
        // The branch that hangs on a chlorine.
        let branch = |smiles: &str| {
            let graph = graph(smiles);
            graph
                .branches()
                .into_iter()
                .flatten()
                .find(|it| graph.atoms[it.bond[0]].element == 17)
                .unwrap()
                .key
        };
        assert_eq!(branch("C[C@H](Cl)CC"), branch("CCC(C)Cl"));
        for [a, b] in [
            ["CCCCCl", "CCC(C)Cl"],
            ["Cc1ccccc1Cl", "Cc1cccc(Cl)c1"],
            ["C=CCCl", "CC=CCl"],
        ] {
            assert_ne!(branch(a), branch(b), "{a}");
        }
        let scaffolds = [
            "CCc1ccccc1",
            "O=Cc1ccc(O)c(OC)c1",
            "c1ccccc1Cc1ccccc1",
            "C1CCCCC1",
            "CCCCO",
        ]
        .map(|it| graph(it).scaffold());
        assert!(
            scaffolds[0] == scaffolds[1]
                && scaffolds[1] != scaffolds[2]
                && scaffolds[1] != scaffolds[3]
                && scaffolds[4].is_none()
        );
    }
}
