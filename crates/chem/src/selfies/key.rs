//! Telling that two drafts are one molecule, at a small part of the cost of a canonical SMILES.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use sillage_base::random::mix;
use smallvec::SmallVec;

use super::AtomSymbol;
use super::draft::{Arm, Arms, Draft};
use crate::Chirality;

/// How far an atom looks to tell its neighbors apart.
const ROUNDS: usize = 4;

/// Two 64-bit hashes side by side.
struct Digest([u64; 2]);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        let [a, b] = self.0;
        self.0 = [mix(a ^ word), mix(b.wrapping_add(word).rotate_left(23) ^ a)];
    }

    fn finish(&self) -> u64 {
        self.0[0]
    }
}

fn code(atom: &AtomSymbol, chirality: Chirality) -> u64 {
    let [low, high] = atom.isotope.to_le_bytes();
    u64::from_le_bytes([
        atom.element,
        low,
        high,
        atom.charge as u8,
        atom.hydrogens.unwrap_or(u8::MAX),
        chirality.repr,
        0,
        1,
    ])
}

impl Draft {
    /// Drafts with one key are one molecule. The spellings of a molecule nearly always have one key.
    ///
    /// It is a hash of the whole graph, with the atoms in an order that seldom depends on the spelling.
    pub fn key(&self) -> [u64; 2] {
        let mut digest = Digest([1, 2]);
        let Some((atoms, arms)) = self.star() else {
            self.to_smiles().hash(&mut digest);
            return digest.0;
        };
        let order = walk(&atoms, &arms);
        let mut ranks = vec![0; order.len()];
        (0..)
            .zip(&order)
            .for_each(|(rank, &atom)| ranks[atom] = rank);
        for atom in order {
            let seen = |arm: &Arm| {
                ranks[arm.atom] << 16 | u64::from(arm.order) << 8 | u64::from(arm.slant.repr)
            };
            let mut around: SmallVec<[u64; 4]> = arms[atom].iter().map(seen).collect();
            let swaps = around
                .iter()
                .tuple_combinations()
                .filter(|(a, b)| a > b)
                .count();
            // SMILES counts a hydrogen second, but first on the first atom.
            let odd = (swaps % 2 == 1) != (atom == 0 && atoms[atom].hydrogens == Some(1));
            let chirality = atoms[atom].chirality;
            digest.write_u64(code(
                &atoms[atom],
                if odd { chirality.inverted() } else { chirality },
            ));
            around.sort_unstable();
            around.into_iter().for_each(|word| digest.write_u64(word));
        }
        digest.0
    }
}

/// The atoms depth first, always taking the one whose surroundings have the least hash.
fn walk(atoms: &[AtomSymbol], arms: &[Arms]) -> Vec<usize> {
    let mut colors = atoms
        .iter()
        .map(|atom| mix(code(atom, Chirality::Unspecified)))
        .collect_vec();
    let mut next = colors.clone();
    for _ in 0..ROUNDS {
        for (color, arms) in next.iter_mut().zip(arms) {
            let heard = arms
                .iter()
                .map(|arm| mix(colors[arm.atom] ^ u64::from(arm.order)));
            *color = mix(heard.fold(*color, u64::wrapping_add));
        }
        colors.copy_from_slice(&next);
    }
    let (mut order, mut met) = (Vec::with_capacity(atoms.len()), vec![false; atoms.len()]);
    let mut waiting = Vec::with_capacity(2 * atoms.len());
    waiting.extend(colors.iter().position_min());
    while let Some(atom) = waiting.pop() {
        if !std::mem::replace(&mut met[atom], true) {
            order.push(atom);
            let start = waiting.len();
            waiting.extend(
                arms[atom]
                    .iter()
                    .map(|arm| arm.atom)
                    .filter(|&next| !met[next]),
            );
            waiting[start..].sort_unstable_by_key(|&next| std::cmp::Reverse(colors[next]));
        }
    }
    order
}
