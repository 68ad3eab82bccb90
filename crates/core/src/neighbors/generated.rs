//! Many plausible molecules that owe nothing to any data set.

use itertools::Itertools;
use rayon::prelude::*;
use sillage_base::Job;
use sillage_base::random::scatter;
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;

use super::{NeighborOptions, Space, SpaceError};
use crate::data::odorants;

const MAX_MOLECULES: usize = 200_000;
/// About one sample in this many is a plausible molecule that no other sample gives.
const SAMPLES_FOR_ONE: usize = 4;

/// At most `count` distinct mutants of the bundled odorants.
pub fn generated(count: usize, seed: u64, job: &Job) -> Result<Vec<Molecule>, SpaceError> {
    OutOfRange::check_count("the number of generated molecules", count, 0, MAX_MOLECULES)?;
    let bases = &odorants::all()[..count.min(odorants::all().len())];
    let stage = job.stage("Generating molecules", bases.len());
    let mutants = |(odorant, molecule): (&odorants::Odorant, &Molecule)| {
        let options = NeighborOptions {
            samples: SAMPLES_FOR_ONE * count.div_ceil(bases.len()),
            mutations: 3,
            seed: seed ^ scatter(odorant.name),
            ..NeighborOptions::default()
        };
        stage.advance(1)?;
        Ok(Space::sample(molecule, &options, &job.quiet())?
            .neighbors()
            .to_vec())
    };
    let mutants: Vec<Vec<Molecule>> = bases
        .par_iter()
        .zip(odorants::molecules())
        .map(mutants)
        .collect::<Result<_, SpaceError>>()?;
    let distinct = mutants.into_iter().flatten().unique();
    Ok(distinct
        .sorted_by_cached_key(|molecule| scatter(molecule.smiles()))
        .take(count)
        .collect())
}
