//! Splits that are stratified, and that keep similar molecules together.

use std::collections::HashMap;

use itertools::Itertools;
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_chem::{Fingerprint, Molecule, MorganOptions};
use sillage_learn::OutOfRange;
use sillage_learn::cluster::components;
use sillage_learn::split::stratify;

use super::{DataError, Dataset, Part, Record};

/// Molecules this similar are one for the purpose of a split, as in the strength paper.
pub const ALIKE: f64 = 0.8;
/// A number that is no grade is stratified by this many ranges of equal size.
const RANGES: usize = 5;
const BITS: usize = 2048;

/// Which molecules stay together in a split, where no `group` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SplitBy {
    /// Similar ones.
    #[default]
    Similarity,
    /// Those with the same rings and chains between rings. Half of all odorants have no ring, and they go by similarity.
    Scaffold,
}

/// The strength paper's fingerprint: Morgan bits of radius 3.
struct Bits {
    words: [u64; BITS / 64],
    /// The same bits, by number.
    set: Vec<usize>,
}

impl Bits {
    fn all(molecules: &[Molecule], job: &Job) -> Result<Vec<Self>, DataError> {
        let options = MorganOptions {
            radius: 3,
            bits: Some(BITS as u32),
            counts: None,
        };
        let bits = |print: Fingerprint| {
            let mut words = [0; BITS / 64];
            print
                .features()
                .iter()
                .for_each(|bit| words[bit.id as usize / 64] |= 1 << (bit.id % 64));
            Self {
                words,
                set: print.features().iter().map(|bit| bit.id as usize).collect(),
            }
        };
        let prints = job
            .quiet()
            .stage("", 0)
            .map(molecules, |molecule| Fingerprint::morgan(molecule, options))?;
        Ok(prints.into_iter().map_ok(bits).try_collect()?)
    }

    /// The rarest bits of each: so many that two which reach this `similarity` share one of them (Chaudhuri et al. 2006).
    fn rarest(all: &[Self], similarity: f64) -> Vec<Vec<usize>> {
        let mut holders = [0; BITS];
        all.iter()
            .flat_map(|bits| &bits.set)
            .for_each(|&bit| holders[bit] += 1);
        let rarest = |bits: &Self| {
            let shared = (similarity * bits.set.len() as f64 - 1e-9).ceil() as usize;
            bits.set
                .iter()
                .copied()
                .sorted_by_key(|&bit| (holders[bit], bit))
                .take(bits.set.len() + 1 - shared)
                .collect()
        };
        all.iter().map(rarest).collect()
    }

    fn is_like(&self, other: &Self, similarity: f64) -> bool {
        let (ours, theirs) = (self.set.len(), other.set.len());
        let reaches = |shared: usize| shared as f64 / (ours + theirs - shared) as f64 >= similarity;
        // The sizes alone rule out most pairs.
        reaches(ours.min(theirs))
            && reaches(
                self.set
                    .iter()
                    .map(|bit| (other.words[bit / 64] >> (bit % 64) & 1) as usize)
                    .sum(),
            )
    }
}

impl Dataset {
    /// A number for each molecule, shared by those that must stay together: those of one `group`, and a
    /// molecule without a group with those that have this `similarity` to it, or at 1 with its stereoisomers.
    pub fn groups(&self, by: SplitBy, similarity: f64, job: &Job) -> Result<Vec<usize>, DataError> {
        let (records, molecules) = (self.records(), self.distinct_molecules());
        let places: HashMap<&Molecule, usize> = molecules.iter().zip(0..).collect();
        let named = records
            .iter()
            .filter_map(|record| Some((record.group.as_ref()?, places[&record.molecule])))
            .sorted()
            .collect_vec();
        let mut links = named
            .iter()
            .tuple_windows()
            .filter(|(a, b)| a.0 == b.0)
            .map(|(a, b)| (a.1, b.1))
            .collect_vec();
        let mut is_grouped = vec![false; molecules.len()];
        named.iter().for_each(|it| is_grouped[it.1] = true);
        let free = (0..molecules.len())
            .filter(|&place| !is_grouped[place])
            .collect_vec();
        if by == SplitBy::Scaffold {
            let scaffolds = free
                .iter()
                .filter_map(|&place| Some((molecules[place].graph().scaffold()?, place)))
                .sorted();
            links.extend(
                scaffolds
                    .tuple_windows()
                    .filter(|(a, b)| a.0 == b.0)
                    .map(|(a, b)| (a.1, b.1)),
            );
        }
        if similarity >= 1.0 {
            // Long homologs have the same bits too, but are other molecules.
            let isomers = free
                .iter()
                .copied()
                .sorted_by_key(|&place| molecules[place].outline())
                .tuple_windows();
            links
                .extend(isomers.filter(|&(a, b)| molecules[a].outline() == molecules[b].outline()));
        } else if !free.is_empty() {
            let bits = Bits::all(&molecules, job)?;
            let (rarest, mut holders) = (Bits::rarest(&bits, similarity), vec![Vec::new(); BITS]);
            for (place, rarest) in rarest.iter().enumerate() {
                rarest.iter().for_each(|&bit| holders[bit].push(place));
            }
            let alike =
                job.stage("Grouping similar molecules", free.len())
                    .map(&free, |&place| {
                        let others = rarest[place].iter().flat_map(|&bit| &holders[bit]);
                        let others = others.filter(|&&other| other < place || is_grouped[other]);
                        others
                            .filter(|&&other| bits[place].is_like(&bits[other], similarity))
                            .map(|&other| (other, place))
                            .collect_vec()
                    })?;
            links.extend(alike.concat());
        }
        let groups = components(molecules.len(), links);
        Ok(records
            .iter()
            .map(|record| groups[places[&record.molecule]])
            .collect())
    }

    /// Records × what each part should have its share of: the labels, the grades, or ranges of each number.
    pub fn strata(&self) -> Array2<bool> {
        let records = self.records();
        if self.targets().is_empty() {
            let shape = (records.len(), self.labels().len());
            return Array2::from_shape_fn(shape, |(row, label)| {
                records[row].labels.contains(&self.labels()[label])
            });
        }
        let width = self
            .target()
            .map_or(0, |target| target.levels.len())
            .max(RANGES);
        let mut strata = Array2::default((records.len(), width * self.targets().len()));
        for (index, target) in self.targets().iter().enumerate() {
            let values = records
                .iter()
                .enumerate()
                .filter_map(|(row, record)| Some((row, record.values[index].value()?)));
            let sorted = values
                .clone()
                .map(|it| it.1)
                .sorted_by(f64::total_cmp)
                .collect_vec();
            for (row, value) in values {
                let stratum = match target.levels.len() {
                    0 => RANGES * sorted.partition_point(|&other| other < value) / sorted.len(),
                    _ => value as usize,
                };
                strata[[row, index * width + stratum]] = true;
            }
        }
        strata
    }

    /// The same molecules with a new test split of about this share, and no folds.
    pub fn split(&self, test: f64, by: SplitBy, seed: u64, job: &Job) -> Result<Self, DataError> {
        OutOfRange::check("test", test, 0.01, 0.9)?;
        let sides = stratify(
            self.strata().view(),
            &self.groups(by, ALIKE, job)?,
            &[1.0 - test, test],
            seed,
        );
        if sides.iter().all_equal() {
            return Err(DataError::TooAlike(self.name().to_owned()));
        }
        let records = self
            .records()
            .iter()
            .zip(sides)
            .map(|(record, side)| Record {
                part: [Part::Train { fold: None }, Part::Test][side],
                ..record.clone()
            });
        Ok(self.with(&format!("split with seed {seed}"), records.collect()))
    }

    /// The molecules that are less than `similarity` alike to every one of `others`.
    pub fn unlike(
        &self,
        others: &[Molecule],
        similarity: f64,
        job: &Job,
    ) -> Result<Self, DataError> {
        OutOfRange::check("similarity", similarity, 0.0, 1.0)?;
        let (ours, theirs) = (Bits::all(&self.molecules(), job)?, Bits::all(others, job)?);
        let stage = job.stage("Comparing molecules", ours.len());
        let novel = stage.map(&ours, |bits| {
            !theirs.iter().any(|other| bits.is_like(other, similarity))
        })?;
        if !novel.contains(&true) {
            return Err(DataError::NoneUnlike(self.name().to_owned()));
        }
        let records = self.records().iter().zip(novel).filter(|(_, novel)| *novel);
        Ok(self.with(
            "novel molecules",
            records.map(|(record, _)| record.clone()).collect(),
        ))
    }
}
