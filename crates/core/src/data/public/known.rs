//! What the public data sets record of their odorants, by molecule.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_chem::{Count, Molecule, rdkit_version, tanimoto};

use super::catalog::KNOWN;
use super::corrections;
use super::facts::{self, Fact, Topic};
use super::files::SourceFile;
use crate::data::DataError;
use crate::data::words::word;
use crate::host::Settings;
use crate::host::cache::Cache;
use crate::identity::{Identity, registry};
use crate::table::{Cell, Table};

/// Changes whenever the same files and corrections would give other entries.
const CACHE_VERSION: u32 = 4;

/// One molecule of the data sets.
#[derive(Debug, Serialize, Deserialize)]
pub struct Known {
    /// Its canonical SMILES.
    pub smiles: String,
    /// What is recorded of it, by topic. A source has at most one list of notes.
    pub facts: Vec<Fact>,
    outline: u32,
    fingerprint: Vec<(u32, u32)>,
}

impl Known {
    fn identity(&self) -> Option<Identity> {
        registry::of(&Molecule::from_smiles(&self.smiles).ok()?)
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.identity().map(|identity| identity.name)
    }

    /// The facts on one topic.
    pub fn on(&self, topic: Topic) -> impl Iterator<Item = &Fact> + Clone {
        self.facts.iter().filter(move |fact| fact.topic == topic)
    }

    /// Its notes in the scent model's words, first those that the most sources give, and among equals
    /// those of the highest `merit`.
    pub fn notes(&self, merit: impl Fn(&str) -> f64) -> Vec<String> {
        let given = self
            .on(Topic::Notes)
            .flat_map(|fact| fact.notes().map(word).unique())
            .collect_vec();
        let counts = given.iter().counts();
        let ranked = given.iter().unique().sorted_by(|a, b| {
            counts[b]
                .cmp(&counts[a])
                .then(merit(b).total_cmp(&merit(a)))
        });
        ranked.map(ToString::to_string).collect()
    }

    fn add(&mut self, fact: Fact) {
        let same_list = |own: &&mut Fact| {
            (own.topic, &own.source) == (Topic::Notes, &fact.source) && fact.topic == Topic::Notes
        };
        if let Some(own) = self.facts.iter_mut().find(same_list) {
            let notes = own.notes().chain(fact.notes()).unique().join(", ");
            own.text = notes;
        } else if !self.facts.contains(&fact) {
            self.facts.insert(
                self.facts.partition_point(|own| own.topic <= fact.topic),
                fact,
            );
        }
    }
}

/// The entries, in the order of their outlines and then of their SMILES.
fn read(folder: &Path) -> Vec<Known> {
    let facts = facts::read(folder);
    let spellings = facts
        .iter()
        .map(|fact| fact.0.as_str())
        .unique()
        .collect_vec();
    // On threads of its own. A worker of the shared pool may be waiting for this, so handing the
    // work to that pool could leave no one to do it.
    let share = spellings
        .len()
        .div_ceil(rayon::current_num_threads())
        .max(1);
    let molecules = std::thread::scope(|scope| {
        let parse = |some: &[&str]| {
            some.iter()
                .map(|smiles| Molecule::from_smiles(smiles).ok())
                .collect_vec()
        };
        let workers = spellings
            .chunks(share)
            .map(|some| scope.spawn(move || parse(some)))
            .collect_vec();
        let joined = workers
            .into_iter()
            .map(|worker| worker.join().expect("reading a SMILES should not panic"));
        joined.concat()
    });
    let molecules: BTreeMap<&str, Option<Molecule>> =
        spellings.into_iter().zip(molecules).collect();
    let mut entries = BTreeMap::<(u32, &str), Known>::new();
    for (smiles, fact) in &facts {
        let Some(molecule) = &molecules[smiles.as_str()] else {
            continue;
        };
        let features = molecule.fingerprint().features().iter();
        let known = entries
            .entry((molecule.outline(), molecule.smiles()))
            .or_insert_with(|| Known {
                smiles: molecule.to_string(),
                facts: Vec::new(),
                outline: molecule.outline(),
                fingerprint: features
                    .map(|feature| (feature.id, feature.count))
                    .collect(),
            });
        known.add(fact.clone());
    }
    entries.into_values().collect()
}

/// An odorant that is like some molecule.
#[derive(Clone, Copy, Debug)]
pub struct Neighbor<'a> {
    /// The odorant.
    pub known: &'a Known,
    /// Its similarity to the molecule.
    pub similarity: f64,
}

/// How an entry of the data sets relates to a molecule of the same constitution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// It is this very molecule.
    Same,
    /// It is the molecule's enantiomer.
    Mirror,
    /// It leaves open some of the stereochemistry that the molecule has, as a racemate does.
    Unspecified,
    /// It is another stereoisomer.
    Isomer,
}

impl Relation {
    /// What to call such an entry.
    pub fn name(self) -> &'static str {
        [
            "this molecule",
            "mirror image",
            "mixed isomers",
            "stereoisomer",
        ][self as usize]
    }
}

/// All that the files in a data folder know. Nothing is read until it is needed.
#[derive(Debug)]
pub struct Archive {
    settings: Arc<Settings>,
    entries: OnceLock<Vec<Known>>,
    /// Whether the user has been told how to fetch the files.
    advised: AtomicBool,
}

/// Reads those of the files that are there. That takes a second, so the result is cached.
fn open(settings: &Settings) -> Result<Vec<Known>, DataError> {
    let stamp = |file: &SourceFile| {
        let found = settings.data.join(file.path).metadata().ok()?;
        Some((file.sha256, found.len(), found.modified().ok()))
    };
    let stamps = KNOWN.files.iter().filter_map(stamp).collect_vec();
    let question = format!(
        "{CACHE_VERSION} {} {stamps:?} {}",
        rdkit_version(),
        corrections::TABLE
    );
    let cache = Cache::of(settings, "known");
    if let Some(entries) = cache.as_ref().and_then(|cache| cache.get(&question)) {
        return Ok(entries);
    }
    let states = KNOWN
        .files
        .iter()
        .map(|file| KNOWN.read(file, &settings.data).map(drop));
    let (present, mut faults): (Vec<()>, Vec<DataError>) = states.partition_result();
    if present.is_empty() {
        return Err(faults.remove(0));
    }
    let entries = read(&settings.data);
    // Without a cache it is only slower.
    cache.and_then(|cache| cache.put(&question, &entries).ok());
    Ok(entries)
}

impl Archive {
    /// The archive of the data folder of `settings`. It is empty if the files are not there.
    pub fn new(settings: Arc<Settings>) -> Self {
        Self {
            settings,
            entries: OnceLock::new(),
            advised: AtomicBool::new(false),
        }
    }

    fn entries(&self) -> &[Known] {
        self.entries
            .get_or_init(|| open(&self.settings).unwrap_or_default())
    }

    /// Whether no data set is there.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// Whether all its files are there.
    pub fn is_complete(&self) -> bool {
        KNOWN
            .files
            .iter()
            .all(|file| self.settings.data.join(file.path).exists())
    }

    /// Whether to say how the files are fetched: only the first time, and only if some are missing.
    pub fn advise(&self) -> bool {
        !self.advised.swap(true, Ordering::Relaxed) && !self.is_complete()
    }

    /// The entries for `molecule` and for its stereoisomers, the closest relation first.
    pub fn about(&self, molecule: &Molecule) -> Vec<(Relation, &Known)> {
        let (entries, outline) = (self.entries(), molecule.outline());
        let candidates = entries[entries.partition_point(|known| known.outline < outline)..].iter();
        let related = |known: &Known| {
            if known.smiles == molecule.smiles() {
                return Some(Relation::Same);
            }
            let other = Molecule::from_smiles(&known.smiles)
                .ok()
                .filter(|other| other.is_stereoisomer_of(molecule))?;
            let is = |form: Result<Molecule, _>| form.is_ok_and(|form| form == other);
            Some(if is(molecule.mirrored()) {
                Relation::Mirror
            } else if is(molecule.without_centres()) || is(molecule.without_stereo()) {
                Relation::Unspecified
            } else {
                Relation::Isomer
            })
        };
        let found = candidates
            .take_while(|known| known.outline == outline)
            .filter_map(|known| Some((related(known)?, known)));
        found
            .sorted_by_key(|(relation, known)| (*relation, std::cmp::Reverse(known.facts.len())))
            .collect()
    }

    /// The `count` odorants with notes that are most like `molecule`, itself included. Stereoisomers count
    /// as one, and the molecule itself or else the best described of them stands for all.
    pub fn nearest(&self, molecule: &Molecule, count: usize) -> Vec<Neighbor<'_>> {
        let kinds = self
            .entries()
            .chunk_by(|a, b| a.outline == b.outline)
            .filter_map(|isomers| {
                let rank = |known: &&Known| {
                    (
                        known.smiles == molecule.smiles(),
                        known.on(Topic::Notes).count(),
                    )
                };
                let known = isomers
                    .iter()
                    .filter(|known| rank(known).1 > 0)
                    .max_by_key(rank)?;
                let theirs = known
                    .fingerprint
                    .iter()
                    .map(|&(id, count)| Count { id, count });
                Some(Neighbor {
                    known,
                    similarity: tanimoto(molecule.fingerprint().features().iter().copied(), theirs),
                })
            });
        kinds
            .k_smallest_by(count, |a, b| {
                b.similarity
                    .total_cmp(&a.similarity)
                    .then_with(|| a.known.smiles.cmp(&b.known.smiles))
            })
            .collect()
    }

    /// The molecules that have recorded notes.
    pub fn described(&self) -> impl Iterator<Item = &Known> {
        described(self.entries())
    }
}

/// In the order of their SMILES.
fn described(entries: &[Known]) -> impl Iterator<Item = &Known> {
    entries
        .iter()
        .filter(|known| known.on(Topic::Notes).next().is_some())
        .sorted_by_key(|known| &known.smiles)
}

/// A row for each molecule that has recorded notes.
pub(crate) fn table(settings: &Settings) -> Result<Table, DataError> {
    let row = |known: &Known| -> [Cell; 5] {
        let identity = known.identity();
        [
            identity.map(|identity| identity.name).into(),
            known.smiles.as_str().into(),
            known.notes(|_| 0.0).into_iter().collect(),
            identity.and_then(|identity| identity.cas().next()).into(),
            known
                .on(Topic::Notes)
                .map(|fact| fact.source.as_str())
                .collect(),
        ]
    };
    Ok(Table::new(
        ["name", "smiles", "labels", "cas", "source"],
        described(&open(settings)?).map(row),
    ))
}

/// A row for the notes that each source gives each of `neighbors`.
pub fn evidence(neighbors: &[Neighbor]) -> Table {
    let rows = neighbors
        .iter()
        .flat_map(|&Neighbor { known, similarity }| {
            known.on(Topic::Notes).map(move |fact| -> [Cell; 5] {
                [
                    known.name().into(),
                    known.smiles.as_str().into(),
                    similarity.into(),
                    fact.notes().collect(),
                    fact.source.as_str().into(),
                ]
            })
        });
    Table::new(["name", "smiles", "similarity", "notes", "source"], rows)
}

/// A row for each fact of each of `entries`.
pub fn recorded(entries: &[(Relation, &Known)]) -> Table {
    let rows = entries.iter().flat_map(|&(relation, known)| {
        known.facts.iter().map(move |fact| -> [Cell; 7] {
            let value = if fact.topic == Topic::Notes {
                fact.notes().collect()
            } else {
                fact.text.as_str().into()
            };
            [
                fact.topic.name().into(),
                value,
                fact.number.into(),
                fact.source.as_str().into(),
                relation.name().into(),
                known.name().into(),
                known.smiles.as_str().into(),
            ]
        })
    });
    Table::new(
        ["fact", "value", "number", "source", "of", "name", "smiles"],
        rows,
    )
}
