//! Replacements of fragments that pairs of known odorants vouch for.
//!
//! Two odorants that differ in one branch and share the rest are a matched pair (Hussain and Rea 2010). If the first has a
//! branch of the molecule at hand, and the second has the note that is wanted, the second's branch is worth a try.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use sillage_base::Job;
use sillage_chem::{Branch, Molecule, Sketch, element};

use crate::Context;
use crate::data::public::known::Relation;
use crate::identity::registry::{self, Identity};
use crate::model::{Model, ModelError, bundled};
use crate::neighbors::Swap;

/// The fewest atoms that the two of a pair have in common. A hydroxyl group alone makes no pair.
const LEAST_SHARED: usize = 4;
/// The fewest atoms of the molecule that stay.
const LEAST_KEPT: usize = 2;
/// The most atoms by which a new branch is larger or smaller than the old one.
const MAX_GROWTH: usize = 5;
/// The least similarity of the first of a pair to the molecule at hand. What holds for pentane says little of a terpene.
const LEAST_NEARNESS: f64 = 0.2;
/// The most replacements that are tried, those with the most evidence first.
const MAX_TRIED: usize = 1_200;

struct Odorant {
    name: &'static str,
    molecule: Molecule,
    /// Those that the scent model gives it; and if it has a record, only those that are in that too. A stray word in one
    /// source is no precedent.
    notes: Vec<String>,
}

/// One odorant, parted at a bond into the branch that varies and the one that stays.
#[derive(Clone, Copy)]
struct Cut {
    odorant: usize,
    varied: Branch,
    shared: Branch,
}

/// Every cut of every known odorant.
pub(crate) struct Precedents {
    odorants: Vec<Odorant>,
    /// In the order of the keys of what varies; and again, of what stays.
    by_varied: Vec<Cut>,
    by_shared: Vec<Cut>,
}

fn cuts(molecule: &Molecule, odorant: usize) -> impl Iterator<Item = Cut> + use<> {
    let sides = molecule
        .graph()
        .branches()
        .into_iter()
        .flat_map(|[a, b]| [(a, b), (b, a)]);
    sides.map(move |(varied, shared)| Cut {
        odorant,
        varied,
        shared,
    })
}

fn run(cuts: &[Cut], key: u64, of: fn(&Cut) -> u64) -> &[Cut] {
    &cuts[cuts.partition_point(|cut| of(cut) < key)..cuts.partition_point(|cut| of(cut) <= key)]
}

/// The kind of atom that a branch hangs on. A replacement carries over only between equal ones.
fn foothold(molecule: &Molecule, cut: &Cut) -> (u8, [bool; 3]) {
    let (graph, index) = (molecule.graph(), cut.varied.bond[0]);
    let atom = &graph.atoms[index];
    let is_unsaturated = graph
        .bonds
        .iter()
        .any(|bond| bond.order > 1 && <[usize; 2]>::from(bond.ends()).contains(&index));
    (
        atom.element,
        [
            atom.aromatic,
            atom.rings > 0,
            atom.aromatic || is_unsaturated,
        ],
    )
}

/// Any functional group changes the smell of one, so it is no precedent for a molecule that has a group already.
fn is_hydrocarbon(molecule: &Molecule) -> bool {
    molecule
        .graph()
        .atoms
        .iter()
        .all(|atom| atom.element == element::C)
}

impl Precedents {
    pub fn gather(context: &Context) -> Result<Self, ModelError> {
        let listed = registry::all()
            .filter(|identity| identity.is_odorant())
            .collect_vec();
        let read = |identity: &Identity| {
            let molecule = identity.molecule().ok()?;
            let own = context
                .archive()
                .about(&molecule)
                .into_iter()
                .find(|entry| entry.0 == Relation::Same);
            let notes = own.map(|entry| entry.1.notes(|_| 0.0)).unwrap_or_default();
            Some((
                molecule.outline(),
                Odorant {
                    name: identity.name,
                    molecule,
                    notes,
                },
            ))
        };
        // The records are read with all threads, before each of them asks for one.
        context.archive().is_empty();
        let all = context
            .job
            .stage("Reading known odorants", listed.len())
            .map(&listed, read)?;
        // Of some stereoisomers, the one with the fullest record stands for all.
        let all = all
            .into_iter()
            .flatten()
            .sorted_by_key(|(outline, it)| (*outline, usize::MAX - it.notes.len(), it.name.len()));
        let mut odorants = all.dedup_by(|a, b| a.0 == b.0).map(|it| it.1).collect_vec();

        let scent = bundled::open(bundled::SCENT)?;
        let scores = scent.score(
            &odorants.iter().map(|it| it.molecule.clone()).collect_vec(),
            &context.job,
        )?;
        for (it, scores) in izip!(&mut odorants, scores.rows()) {
            let present = izip!(scent.outputs(), scores)
                .filter(|(output, score)| output.accepts(**score))
                .map(|note| note.0.label.clone());
            it.notes = present
                .filter(|note| it.notes.is_empty() || it.notes.contains(note))
                .collect();
        }

        let places = (0..odorants.len()).collect_vec();
        let telling = |&place: &usize| {
            cuts(&odorants[place].molecule, place)
                .filter(|cut| cut.shared.size >= LEAST_SHARED)
                .collect_vec()
        };
        let mut by_varied = context
            .job
            .stage("Cutting them", places.len())
            .map(&places, telling)?
            .concat();
        by_varied.sort_by_key(|cut| cut.varied.key);
        let by_shared = by_varied
            .iter()
            .copied()
            .sorted_by_key(|cut| cut.shared.key)
            .collect();
        Ok(Self {
            odorants,
            by_varied,
            by_shared,
        })
    }

    /// What becomes of `molecule` by each replacement that has kept or gained one of the `notes`. No pair has one of the `unseen`.
    pub(super) fn replacements(
        &self,
        molecule: &Molecule,
        notes: &[String],
        unseen: &[Molecule],
        job: &Job,
    ) -> Result<Vec<(Molecule, Swap)>, ModelError> {
        let unseen = unseen.iter().map(Molecule::outline).collect_vec();
        let is_seen = self
            .odorants
            .iter()
            .map(|it| !unseen.contains(&it.molecule.outline()))
            .collect_vec();
        let wanted = self
            .odorants
            .iter()
            .map(|it| notes.iter().find(|note| it.notes.contains(note)))
            .collect_vec();
        let ours = cuts(molecule, 0)
            .filter(|cut| cut.shared.size >= LEAST_KEPT)
            .unique_by(|cut| (cut.varied.key, cut.shared.key))
            .collect_vec();

        // For each cut of ours and each new branch, the pairs that vouch for it.
        let mut vouched: HashMap<(usize, u64), Vec<[Cut; 2]>> = HashMap::new();
        for (place, own) in ours.iter().enumerate() {
            job.check()?;
            let alike = |cut: &&Cut| {
                let other = &self.odorants[cut.odorant].molecule;
                is_seen[cut.odorant]
                    && is_hydrocarbon(other) == is_hydrocarbon(molecule)
                    && foothold(other, cut) == foothold(molecule, own)
            };
            for &from in run(&self.by_varied, own.varied.key, |cut| cut.varied.key)
                .iter()
                .filter(alike)
            {
                let partners = run(&self.by_shared, from.shared.key, |cut| cut.shared.key)
                    .iter()
                    .filter(|to| {
                        is_seen[to.odorant]
                            && wanted[to.odorant].is_some()
                            && to.varied.key != own.varied.key
                            && to.varied.size.abs_diff(own.varied.size) <= MAX_GROWTH
                    });
                partners.for_each(|&to| {
                    vouched
                        .entry((place, to.varied.key))
                        .or_default()
                        .push([from, to])
                });
            }
        }

        let nearness = self
            .odorants
            .iter()
            .map(|it| molecule.similarity(&it.molecule))
            .collect_vec();
        let weighed = vouched.into_iter().filter_map(|((place, key), pairs)| {
            // A pair says more, the more its first molecule is like ours.
            let evidence: f64 = pairs
                .iter()
                .unique_by(|[from, _]| from.odorant)
                .map(|[from, _]| nearness[from.odorant])
                .sum();
            let best = pairs
                .into_iter()
                .max_by(|a, b| nearness[a[0].odorant].total_cmp(&nearness[b[0].odorant]))?;
            (nearness[best[0].odorant] >= LEAST_NEARNESS).then_some((evidence, (place, key), best))
        });
        let best = weighed
            .sorted_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)))
            .take(MAX_TRIED)
            .collect_vec();

        let sketch = Sketch::of(molecule)?;
        let make = |&(evidence, (place, _), [from, to]): &(f64, (usize, u64), [Cut; 2])| {
            let (own, [first, second]) = (
                &ours[place],
                [from, to].map(|cut| &self.odorants[cut.odorant]),
            );
            let note = wanted[to.odorant]?;
            Some((
                sketch
                    .clone()
                    .graft(
                        own.varied.bond,
                        &Sketch::of(&second.molecule).ok()?,
                        to.varied.bond,
                    )
                    .finish()?,
                Swap {
                    pair: [first.name, second.name],
                    is_gained: !first.notes.contains(note),
                    note: note.clone(),
                    is_of_rings: own.varied.has_ring || to.varied.has_ring,
                    evidence,
                },
            ))
        };
        Ok(job
            .stage("Replacing fragments", best.len())
            .map(&best, make)?
            .into_iter()
            .flatten()
            .collect())
    }
}
