//! The molecules near a molecule.

mod plausible;
mod stoned;

use std::sync::{Arc, Mutex, PoisonError};

use itertools::{Itertools, izip};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

pub use plausible::{Motifs, implausible_motifs};

use crate::chem::{ChemError, Molecule, element};
use crate::data::odorants;
use crate::host::random::DEFAULT_SEED;
use crate::host::suggest::excerpt;
use crate::host::{Cancelled, Job};
use crate::learn::OutOfRange;
use crate::model::{Model, ModelError};
use crate::table::{Cell, Table};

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
}

/// How neighbors are made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NeighborOptions {
    /// The way to make them.
    pub method: Method,
    /// The number of mutants to draw. Many repeat, so there are fewer neighbors.
    pub samples: usize,
    /// The most tokens that one mutant changes.
    pub mutations: usize,
    /// The elements that a mutation may add.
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
            mutations: 2,
            elements: ["C", "N", "O", "S"].map(String::from).into(),
            plausible: true,
            seed: DEFAULT_SEED,
        }
    }
}

impl NeighborOptions {
    fn check(&self) -> Result<(), OutOfRange> {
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

/// A molecule and distinct molecules near it, the most similar first.
#[derive(Clone, Debug)]
pub struct Space {
    base: Molecule,
    neighbors: Vec<Molecule>,
    similarities: Vec<f64>,
    draws: Vec<usize>,
    seed: Option<u64>,
    /// Shared with its clones.
    scored: Arc<Mutex<Option<Scored>>>,
}

/// The checksum of the last model that scored a space, and its scores.
type Scored = (String, Arc<Array2<f64>>);

impl Space {
    /// Makes the neighbors of `base`.
    pub fn sample(
        base: &Molecule,
        options: &NeighborOptions,
        job: &Job,
    ) -> Result<Self, SpaceError> {
        options.check()?;
        let neighbors = match options.method {
            Method::Stoned => stoned::sample(base, options, job)?,
        };
        Ok(Self {
            seed: Some(options.seed),
            ..Self::of_draws(base, neighbors)
        })
    }

    /// The space of `base` that holds `molecules`, without repeats and without `base` itself.
    pub fn of(base: &Molecule, molecules: impl IntoIterator<Item = Molecule>) -> Self {
        Self::of_draws(base, molecules.into_iter().map(|molecule| (molecule, 1)))
    }

    fn of_draws(base: &Molecule, drawn: impl IntoIterator<Item = (Molecule, usize)>) -> Self {
        let others = drawn.into_iter().filter(|(molecule, _)| molecule != base);
        let (similarities, neighbors, draws) = others
            .map(|(molecule, draws)| (base.similarity(&molecule), molecule, draws))
            .sorted_by(|a, b| {
                b.0.total_cmp(&a.0)
                    .then_with(|| a.1.smiles().cmp(b.1.smiles()))
            })
            .dedup_by(|a, b| a.1 == b.1)
            .multiunzip();
        Self {
            base: base.clone(),
            neighbors,
            similarities,
            draws,
            seed: None,
            scored: Arc::default(),
        }
    }

    /// The seed that drew it, if it was sampled.
    pub fn seed(&self) -> Option<u64> {
        self.seed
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

    /// How often each neighbor was drawn. A simple change is reached in more ways than a freak one.
    pub fn draws(&self) -> &[usize] {
        &self.draws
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
        let row = |(molecule, &similarity, &draws): (&Molecule, &f64, &usize)| -> [Cell; 4] {
            let name = odorants::identify(molecule).map(|odorant| odorant.name);
            [
                molecule.into(),
                similarity.into(),
                draws.into(),
                name.into(),
            ]
        };
        let rows = izip!(&self.neighbors, &self.similarities, &self.draws).map(row);
        Table::new(["smiles", "similarity", "draws", "name"], rows).with_origin(self.clone())
    }
}
