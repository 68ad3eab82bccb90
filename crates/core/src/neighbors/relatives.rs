//! Many molecules that are like those of a data set, for a student to learn from.

use std::collections::HashMap;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use sillage_base::Job;
use sillage_base::random::{Rng, scatter, stream};
use sillage_chem::{Molecule, Pattern, Sketch};
use sillage_learn::OutOfRange;

use super::moves::MOVES;
use super::{Motifs, SpaceError};
use crate::data::odorants;
use crate::identity::registry;
use crate::model::Relative;

const MAX_MOLECULES: usize = 1_000_000;
/// The most changes between a relative and the molecule that it starts from.
const STEPS: usize = 3;
/// The share of the changes that swap a branch for another molecule's. The rest are named edits.
const GRAFTS: f64 = 0.5;
/// At most this share of the relatives are known compounds from the registry.
const KNOWN: f64 = 0.1;
/// How often a change is tried before the walk ends.
const TRIES: usize = 30;

/// The elements at the two ends of a bond, and whether each is aromatic or has a double bond.
type Joint = [(u8, bool); 2];

/// The single bonds outside rings, in both directions.
fn joints(molecule: &Molecule) -> Vec<(Joint, [usize; 2])> {
    let graph = molecule.graph();
    let kind = |atom: usize| {
        (
            graph.atoms[atom].element,
            graph.atoms[atom].hybridization != sillage_chem::Hybridization::Sp3,
        )
    };
    let cuts = graph
        .bonds
        .iter()
        .filter(|bond| bond.order == 1 && bond.smallest_ring == 0);
    cuts.flat_map(|bond| {
        let (a, b) = bond.ends();
        [[a, b], [b, a]]
    })
    .map(|ends| (ends.map(kind), ends))
    .collect()
}

/// Real molecules, and their branches by the kind of bond that carries them.
struct Stock<'a> {
    branches: HashMap<Joint, Vec<(&'a Molecule, [usize; 2])>>,
    most_atoms: usize,
}

impl Stock<'_> {
    /// One random change, if it makes a molecule.
    fn change(&self, from: &Relative, rng: &mut Rng) -> Option<Relative> {
        let (molecule, mut parents) = (&from.molecule, from.parents.clone());
        let mut sketch;
        if rng.random_bool(GRAFTS) {
            let (joint, place) = *joints(molecule).choose(rng)?;
            let &(donor, branch) = self.branches.get(&joint)?.choose(rng)?;
            sketch = Sketch::of(molecule).ok()?;
            sketch.graft(place, &Sketch::of(donor).ok()?, branch);
            parents.push(donor.outline());
        } else {
            // Most moves do not match, and would leave the grafts all the turns.
            let (edit, atoms) = (0..MOVES.len()).find_map(|_| {
                let edit = MOVES.choose(rng)?;
                Some((
                    edit,
                    Pattern::bundled(edit.smarts)
                        .mappings_in(molecule)
                        .ok()?
                        .choose(rng)?
                        .clone(),
                ))
            })?;
            sketch = Sketch::of(molecule).ok()?;
            (edit.action)(&mut sketch, &atoms);
            if edit.either_way && rng.random() {
                sketch.configure(atoms[0], atoms[1], rng.random());
            }
        }
        Some(Relative {
            molecule: sketch.finish()?,
            parents,
        })
    }

    /// The plausible molecules along a random walk from `base`.
    fn walk(&self, base: &Molecule, rng: &mut Rng) -> Vec<Relative> {
        let (motifs, most_atoms) = (
            Motifs::of(base),
            self.most_atoms.max(base.graph().heavy_atoms() + 2),
        );
        let is_sound = |it: &Relative| {
            it.molecule.graph().heavy_atoms() <= most_atoms
                && motifs.first_gained(it.molecule.graph()).is_none()
        };
        let mut last = Relative {
            molecule: base.clone(),
            parents: vec![base.outline()],
        };
        let step = || {
            last = (0..TRIES).find_map(|_| self.change(&last, rng).filter(is_sound))?;
            Some(last.clone())
        };
        std::iter::from_fn(step).take(STEPS).collect()
    }
}

/// About `count` distinct molecules: known compounds, and others that are a few changes from one of
/// `molecules` or from a bundled odorant. A molecule with more rings has more relatives, because a data set
/// covers such skeletons thinly.
pub fn relatives(
    molecules: &[Molecule],
    count: usize,
    seed: u64,
    job: &Job,
) -> Result<Vec<Relative>, SpaceError> {
    OutOfRange::check_count("distill", count, 0, MAX_MOLECULES)?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let bases = [molecules, odorants::molecules()].concat();
    let sizes = bases
        .iter()
        .map(|base| base.graph().heavy_atoms() as f64)
        .collect();
    let branches = bases.iter().flat_map(|base| {
        joints(base)
            .into_iter()
            .map(move |(joint, ends)| (joint, (base, ends)))
    });
    let stock = Stock {
        branches: branches.into_group_map(),
        most_atoms: sillage_learn::metrics::quantile(sizes, 0.97) as usize,
    };
    let rings = |base: &Molecule| base.graph().bonds.len() + 1 - base.graph().atoms.len();
    let starts = bases
        .iter()
        .flat_map(|base| std::iter::repeat_n(base, 1 + rings(base).min(3)))
        .collect_vec();

    let listed = registry::all().sorted_by_cached_key(|identity| scatter(identity.smiles) ^ seed);
    let listed = listed.take((KNOWN * count as f64) as usize).collect_vec();
    let known = job
        .quiet()
        .stage("", 0)
        .map(&listed, |identity| identity.molecule())?;
    let known = known
        .into_iter()
        .flatten()
        .filter(|molecule| molecule.graph().heavy_atoms() <= stock.most_atoms);
    let known = known.map(|molecule| Relative {
        molecule,
        parents: Vec::new(),
    });

    // Some walks meet, so there are more of them than would be needed otherwise.
    let walks = (0..(count * 5 / 4).div_ceil(STEPS) as u64).collect_vec();
    let walks = job
        .stage("Generating molecules", walks.len())
        .map(&walks, |&number| {
            let mut rng = stream(seed, number);
            starts
                .choose(&mut rng)
                .map(|base| stock.walk(base, &mut rng))
        })?;
    let all = known.chain(walks.into_iter().flatten().flatten());
    Ok(all
        .unique_by(|it| it.molecule.clone())
        .take(count)
        .collect())
}
