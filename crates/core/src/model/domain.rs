//! Whether a molecule is like those that a model learned from.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_chem::{Graph, Molecule, element};
use sillage_learn::metrics::quantile;

use super::nearest::{Index, Search};
use super::odor;

/// A molecule is unfamiliar if it is more isolated than all but this share of the training set.
const ISOLATED_SHARE: f64 = 0.02;
/// The most training molecules whose isolation is measured.
const MAX_PROBES: usize = 3_000;

/// A ring of up to this many atoms is never an objection in itself.
const USUAL_RING: u8 = 7;

/// The range of the training molecules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Bounds {
    pub molecules: usize,
    elements: BTreeSet<u8>,
    most_heavy_atoms: usize,

    /// The least similarity to a training molecule that counts as familiar.
    least_similarity: f64,
    /// The atoms of the largest ring; nothing in an older file.
    #[serde(default)]
    largest_ring: Option<u8>,
    /// Whether the model's notes [fade](odor::faded) in a molecule that hardly evaporates.
    #[serde(default)]
    pub fades: bool,
}

fn largest_ring(graph: &Graph) -> u8 {
    graph
        .atoms
        .iter()
        .map(|atom| atom.smallest_ring)
        .max()
        .unwrap_or(0)
}

/// What a model learned from.
#[derive(Clone, Debug, PartialEq)]
pub struct ApplicabilityDomain {
    pub(super) bounds: Bounds,
    pub(super) index: Index,
    search: Search,
}

/// How one molecule relates to a [`ApplicabilityDomain`].
#[derive(Clone, Debug, PartialEq)]
pub struct Applicability {
    /// Its similarity to the nearest training molecule.
    pub similarity: f64,
    /// Whether it is a training molecule, but for the configuration of its stereocentres.
    pub learned: bool,
    /// If it is outside the domain, a clause that says why.
    pub objection: Option<String>,
}

impl Applicability {
    /// The first of those for some named models, with the first objection of any.
    pub(super) fn joined<'a>(mut each: impl Iterator<Item = (&'a str, Self)>) -> Option<Self> {
        let (_, mut first) = each.next()?;
        let others =
            || each.find_map(|(name, other)| Some(format!("for {name}, {}", other.objection?)));
        first.objection = first.objection.or_else(others);
        Some(first)
    }
}

impl ApplicabilityDomain {
    pub(super) fn of(molecules: &[Molecule], start: Option<&Self>, fades: bool) -> Self {
        let entries = (0..).zip(molecules).flat_map(|(row, molecule)| {
            molecule
                .fingerprint()
                .features()
                .iter()
                .map(move |feature| (feature.id, row, feature.count))
        });
        let earlier = start
            .into_iter()
            .flat_map(|start| start.index.signatures.iter().chain(&start.index.inherited));
        let mut index = Index {
            signatures: molecules
                .iter()
                .map(|molecule| molecule.graph().signature())
                .sorted()
                .dedup()
                .collect(),
            inherited: earlier.copied().sorted().dedup().collect(),
            ..Index::default()
        };
        for feature in entries.sorted().collect_vec().chunk_by(|a, b| a.0 == b.0) {
            index.features.push(feature[0].0);
            index.molecules.extend(feature.iter().map(|entry| entry.1));
            index.counts.extend(
                feature
                    .iter()
                    .map(|entry| u8::try_from(entry.2).unwrap_or(u8::MAX)),
            );
            index.ends.push(index.molecules.len() as u32);
        }
        let graphs = || molecules.iter().map(Molecule::graph);
        let bounds = Bounds {
            molecules: molecules.len(),
            elements: graphs()
                .flat_map(|graph| graph.composition().into_keys())
                .collect(),
            most_heavy_atoms: graphs().map(|graph| graph.heavy_atoms()).max().unwrap_or(0),

            least_similarity: 0.0,
            largest_ring: graphs().map(largest_ring).max(),
            fades,
        };
        let mut domain = Self::assemble(bounds, index);
        let probes = molecules
            .iter()
            .enumerate()
            .step_by(molecules.len().div_ceil(MAX_PROBES));
        let isolation =
            probes.map(|(row, molecule)| domain.nearest_of(molecule, |other| other != row));
        domain.bounds.least_similarity = quantile(isolation.collect(), ISOLATED_SHARE);
        domain
    }

    /// A domain made of stored parts; nothing if they do not fit together.
    pub(super) fn from_parts(bounds: Bounds, index: Index) -> Option<Self> {
        let Index {
            features,
            ends,
            molecules,
            counts,
            ..
        } = &index;
        let sound = features.len() == ends.len()
            && ends.is_sorted()
            && ends
                .last()
                .is_some_and(|&end| end as usize == molecules.len())
            && molecules.len() == counts.len()
            && bounds.molecules <= molecules.len()
            && molecules
                .iter()
                .all(|&row| (row as usize) < bounds.molecules);
        sound.then(|| Self::assemble(bounds, index))
    }

    fn assemble(bounds: Bounds, index: Index) -> Self {
        Self {
            search: Search::new(&index, bounds.molecules),
            bounds,
            index,
        }
    }

    /// The number of training molecules.
    pub fn size(&self) -> usize {
        self.bounds.molecules
    }

    /// The Tanimoto similarity to the nearest training molecule.
    pub(super) fn nearest(&self, molecule: &Molecule) -> f64 {
        self.search.nearest(&self.index, molecule, |_| true)
    }

    /// The same among the training molecules that are `wanted`, by their rows.
    pub(super) fn nearest_of(&self, molecule: &Molecule, wanted: impl Fn(usize) -> bool) -> f64 {
        self.search.nearest(&self.index, molecule, wanted)
    }

    /// Whether training saw the molecule or its fingerprint, here or in a model that it started from.
    pub fn has_seen(&self, molecule: &Molecule) -> bool {
        self.nearest(molecule) == 1.0 || self.inherits(molecule)
    }

    fn inherits(&self, molecule: &Molecule) -> bool {
        let inherited = &self.index.inherited;
        !inherited.is_empty()
            && inherited
                .binary_search(&molecule.graph().signature())
                .is_ok()
    }

    /// How many training molecules have a Morgan feature.
    pub fn support(&self, id: u32) -> usize {
        self.index.entries(id).len()
    }

    /// How `molecule` relates to the training molecules. If it `is_lenient`, only a foreign element is an objection.
    pub(super) fn assess(&self, molecule: &Molecule, is_lenient: bool) -> Applicability {
        let (bounds, graph) = (&self.bounds, molecule.graph());
        let similarity = self.nearest(molecule);
        let elements = graph.composition().into_keys();
        let foreign = elements.filter(|element| !bounds.elements.contains(element));
        let foreign = foreign.map(element::name).join(" and ");
        // A stray ion among the training molecules does not make ions familiar.
        let is_faded = bounds.fades && odor::bulk(graph) > odor::MOST_BULK;
        let objection = if similarity == 1.0 && graph.charge() == 0 && !is_faded {
            None
        } else if !foreign.is_empty() {
            Some(format!("no training molecule contains {foreign}"))
        } else if is_lenient {
            None
        } else if graph.heavy_atoms() > bounds.most_heavy_atoms {
            Some(format!(
                "it has {} heavy atoms, and the largest training molecule has {}",
                graph.heavy_atoms(),
                bounds.most_heavy_atoms
            ))
        } else if graph.charge() != 0 {
            Some("it is an ion".to_owned())
        } else if graph.atoms.iter().any(|atom| atom.radical) {
            Some("it is a radical".to_owned())
        } else if is_faded {
            Some(
                "it is heavier or more polar than nearly all odorants and hardly evaporates, so its notes are faded"
                    .to_owned(),
            )
        } else if let Some(most) = bounds
            .largest_ring
            .filter(|&most| most.max(USUAL_RING) < largest_ring(graph))
        {
            Some(format!(
                "it has a ring of {} atoms, and the largest training ring has {most}",
                largest_ring(graph)
            ))
        } else if similarity < bounds.least_similarity {
            Some(format!(
                "its similarity to the nearest training molecule is only {similarity:.2}"
            ))
        } else {
            None
        };
        Applicability {
            similarity,
            learned: self.inherits(molecule)
                || similarity == 1.0
                    && self
                        .index
                        .signatures
                        .binary_search(&graph.signature())
                        .is_ok(),
            objection,
        }
    }
}
