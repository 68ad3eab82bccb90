//! The molecules near a molecule.

mod constraints;
mod edits;
mod generated;
mod moves;
mod plausible;
mod relatives;
mod series;
mod stoned;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::{Itertools, izip};
use ndarray::Array2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sillage_base::random::DEFAULT_SEED;
use sillage_base::suggest::excerpt;
use sillage_base::{Cancelled, Job};
use sillage_chem::{ChemError, Molecule, element};
use sillage_learn::OutOfRange;

use crate::data::Library;
use crate::identity;
use crate::model::{Model, ModelError};
use crate::table::{Cell, Table};

pub use constraints::{Constraints, SubstructureFilter};
pub use edits::{Edited, Editor, Route, Swap, vocabulary};
pub use generated::generated;
pub use plausible::{Motifs, implausible_motifs};
pub use relatives::relatives;
pub use series::{SeriesOptions, homologs};
pub use stoned::Drawn;

/// The most samples for one molecule.
const MAX_SAMPLES: usize = 1_000_000;
/// The most mutations in one sample.
const MAX_MUTATIONS: usize = 10;

/// Neighbors could not be made.
#[derive(Debug, thiserror::Error)]
pub enum SpaceError {
    /// A mutation cannot add this element.
    #[error(
        "\"{}\" cannot be one of the elements: choose among B, C, N, O, P, S, F, Cl, Br and I",
        excerpt(.0)
    )]
    Element(String),
    /// What is to be kept is not there.
    #[error("{} has no \"{}\" to keep", excerpt(molecule), excerpt(pattern))]
    NothingToKeep {
        /// The molecule.
        molecule: String,
        /// The substructure.
        pattern: String,
    },
    /// There is no chain to make a series of, at all or where the user points.
    #[error("{} has no CH2 or CH3{} to make a series of", excerpt(.0), .1.as_ref().map(|at| format!(" in a match of \"{}\"", excerpt(at))).unwrap_or_default())]
    NoChain(String, Option<String>),
    /// An option is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// The molecule cannot be mutated.
    #[error(transparent)]
    Chem(#[from] ChemError),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A way to make neighbors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Random changes to the molecule's SELFIES (Nigam et al. 2021).
    #[default]
    Stoned,
    /// Every move that a chemist would make.
    Edits,
}

/// How neighbors are made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NeighborOptions {
    /// The way to make them.
    pub method: Method,
    /// The number of mutants to draw. Many repeat, so there are fewer neighbors.
    pub samples: usize,
    /// The most distinct mutants to examine. Those that are drawn often are preferred.
    pub distinct: Option<usize>,
    /// The most tokens that one mutant changes.
    pub mutations: usize,
    /// The most edits in one neighbor.
    pub steps: usize,
    /// What a neighbor must keep, and must lack.
    #[serde(flatten)]
    pub constraints: Constraints,
    /// The elements that a change may add.
    pub elements: Vec<String>,
    /// Whether to lean toward small, likely changes, and drop mutants that gain an implausible motif.
    pub plausible: bool,
    /// The seed of the mutations.
    pub seed: u64,
}

impl Default for NeighborOptions {
    fn default() -> Self {
        Self {
            method: Method::default(),
            samples: 20_000,
            distinct: None,
            mutations: 2,
            steps: 1,
            constraints: Constraints::default(),
            elements: ["C", "N", "O", "S"].map(String::from).into(),
            plausible: true,
            seed: DEFAULT_SEED,
        }
    }
}

impl NeighborOptions {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        OutOfRange::check_count("distinct", self.distinct.unwrap_or(1), 1, MAX_SAMPLES)?;
        OutOfRange::check_count("steps", self.steps, 1, 2)?;
        OutOfRange::check_count("samples", self.samples, 1, MAX_SAMPLES)?;
        OutOfRange::check_count("mutations", self.mutations, 1, MAX_MUTATIONS)
    }

    fn atomic_numbers(&self) -> Result<Vec<u8>, SpaceError> {
        let number = |symbol: &String| {
            element::from_symbol(symbol)
                .filter(|&element| !element::usual_valences(element).is_empty())
                .ok_or_else(|| SpaceError::Element(symbol.clone()))
        };
        let numbers: Vec<u8> = self.elements.iter().map(number).try_collect()?;
        Ok(numbers.into_iter().sorted().dedup().collect())
    }
}

/// Where a neighbor comes from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// How often it was drawn, if it was sampled.
    pub drawn: Option<Drawn>,
    /// The edits that make it, if they are known.
    pub route: Option<Route>,
    /// Its name in a library.
    pub name: Option<String>,
}

/// A molecule and distinct molecules near it, the most similar first.
#[derive(Clone, Debug)]
pub struct Space {
    base: Molecule,
    neighbors: Vec<Molecule>,
    similarities: Vec<f64>,
    origins: Vec<Origin>,
    options: Option<NeighborOptions>,
    /// Shared with its clones.
    scored: Arc<Mutex<Option<Scored>>>,
}

/// The checksum of the last model that scored a space, and its scores.
type Scored = (String, Arc<Array2<f64>>);

impl From<Edited> for (Molecule, Origin) {
    fn from(Edited { molecule, route }: Edited) -> Self {
        (
            molecule,
            Origin {
                route: Some(route),
                ..Origin::default()
            },
        )
    }
}

impl Space {
    /// Makes the neighbors of `base`.
    pub fn sample(
        base: &Molecule,
        options: &NeighborOptions,
        job: &Job,
    ) -> Result<Self, SpaceError> {
        options.check()?;
        let sieve = options.constraints.lock(base)?;
        let neighbors = match options.method {
            Method::Stoned => {
                let drawn = |(molecule, drawn): (Molecule, Drawn)| {
                    (
                        molecule,
                        Origin {
                            drawn: Some(drawn),
                            ..Origin::default()
                        },
                    )
                };
                stoned::sample(base, options, job)?
                    .into_iter()
                    .map(drawn)
                    .collect_vec()
            }
            Method::Edits => {
                let mut editor = Editor::new(base, options)?;
                let first = editor.first(job)?;
                let second = if options.steps > 1 {
                    editor.step(&first, job)?
                } else {
                    Vec::new()
                };
                first.into_iter().chain(second).map_into().collect()
            }
        };
        Ok(Self {
            options: Some(options.clone()),
            ..Self::sifted(base, neighbors, &sieve, job)?
        })
    }

    /// The same with every molecule that is one named edit from the base, if it was sampled.
    pub fn with_edits(self, job: &Job) -> Result<Self, SpaceError> {
        let Some(options) = self
            .options
            .clone()
            .filter(|it| it.method == Method::Stoned)
        else {
            return Ok(self);
        };
        let edited = Editor::new(&self.base, &options)?.first(job)?;
        // Of two equal molecules the first stays, which is the one with a route.
        let edited = edited.into_iter().map_into();
        let all = edited.chain(izip!(self.neighbors, self.origins)).collect();
        let sifted = Self::sifted(&self.base, all, &options.constraints.lock(&self.base)?, job)?;
        Ok(Self {
            options: Some(options),
            ..sifted
        })
    }

    /// The molecules of a library that meet some constraints. Those that are one edit away say which.
    pub fn of_library(
        base: &Molecule,
        library: Library,
        constraints: &Constraints,
        job: &Job,
    ) -> Result<Self, SpaceError> {
        let edited = Editor::new(base, &NeighborOptions::default())?.first(job)?;
        let mut routes: HashMap<Molecule, Route> = edited
            .into_iter()
            .map(|it| (it.molecule, it.route))
            .collect();
        let listed = |(molecule, name): (Molecule, Option<String>)| {
            let route = routes.remove(&molecule);
            (
                molecule,
                Origin {
                    drawn: None,
                    route,
                    name,
                },
            )
        };
        Self::sifted(
            base,
            library.entries.into_iter().map(listed).collect(),
            &constraints.lock(base)?,
            job,
        )
    }

    /// The space of those of `neighbors` that pass `sieve`.
    pub fn sifted(
        base: &Molecule,
        neighbors: Vec<(Molecule, Origin)>,
        sieve: &SubstructureFilter,
        job: &Job,
    ) -> Result<Self, SpaceError> {
        let passes: Vec<bool> = job
            .quiet()
            .stage("", 0)
            .map(&neighbors, |it| sieve.passes(&it.0))?
            .into_iter()
            .try_collect()?;
        Ok(Self::new(
            base,
            izip!(neighbors, passes).filter_map(|(it, passes)| passes.then_some(it)),
        ))
    }

    /// The space of `base` that holds `molecules`, without repeats and without `base` itself.
    pub fn of(base: &Molecule, molecules: impl IntoIterator<Item = Molecule>) -> Self {
        Self::new(
            base,
            molecules
                .into_iter()
                .map(|molecule| (molecule, Origin::default())),
        )
    }

    fn new(base: &Molecule, neighbors: impl Iterator<Item = (Molecule, Origin)>) -> Self {
        let others = neighbors
            .filter(|(molecule, _)| molecule != base)
            .collect_vec();
        let mut rows: Vec<_> = others
            .into_par_iter()
            .map(|(molecule, origin)| (base.similarity(&molecule), molecule, origin))
            .collect();
        rows.par_sort_by(|a, b| {
            b.0.total_cmp(&a.0)
                .then_with(|| a.1.smiles().cmp(b.1.smiles()))
        });
        let (similarities, neighbors, origins) =
            rows.into_iter().dedup_by(|a, b| a.1 == b.1).multiunzip();
        Self {
            base: base.clone(),
            neighbors,
            similarities,
            origins,
            options: None,
            scored: Arc::default(),
        }
    }

    /// The options that made it, unless its molecules were given.
    pub fn options(&self) -> Option<&NeighborOptions> {
        self.options.as_ref()
    }

    /// The seed that drew it, if it was sampled.
    pub fn seed(&self) -> Option<u64> {
        self.options()
            .filter(|options| options.method == Method::Stoned)
            .map(|options| options.seed)
    }

    /// The molecule in the middle.
    pub fn base(&self) -> &Molecule {
        &self.base
    }

    /// The neighbors.
    pub fn neighbors(&self) -> &[Molecule] {
        &self.neighbors
    }

    /// Each neighbor's similarity to the base.
    pub fn similarities(&self) -> &[f64] {
        &self.similarities
    }

    /// Where each neighbor comes from.
    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    /// The name of a neighbor in its library, or the one that it is known by.
    pub fn name(&self, row: usize) -> Option<&str> {
        self.origins[row]
            .name
            .as_deref()
            .or_else(|| identity::name_of(&self.neighbors[row]))
    }

    /// The scores that `model` gives the neighbors. A second explainer finds them ready.
    pub fn scores(&self, model: &dyn Model, job: &Job) -> Result<Arc<Array2<f64>>, ModelError> {
        let (checksum, last) = (model.checksum(), || {
            self.scored.lock().unwrap_or_else(PoisonError::into_inner)
        });
        if let Some((_, scores)) = last()
            .clone()
            .filter(|last| Some(&last.0) == checksum.as_ref())
        {
            return Ok(scores);
        }
        let scores = Arc::new(model.score(&self.neighbors, job)?);
        *last() = checksum.map(|checksum| (checksum, scores.clone()));
        Ok(scores)
    }

    /// A row for each neighbor.
    pub fn table(&self) -> Table {
        let sampled = self.seed().is_some();
        let row = |(row, origin): (usize, &Origin)| -> [Cell; 4] {
            let made = if sampled {
                origin.drawn.map(|drawn| drawn.draws).into()
            } else {
                origin.route.as_ref().map(Route::to_string).into()
            };
            [
                (&self.neighbors[row]).into(),
                self.similarities[row].into(),
                made,
                self.name(row).into(),
            ]
        };
        let columns = [
            "smiles",
            "similarity",
            if sampled { "draws" } else { "edits" },
            "name",
        ];
        let rows: Vec<_> = self.origins.par_iter().enumerate().map(row).collect();
        Table::new(columns, rows)
    }
}
