//! Dealing a data set into folds.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_learn::OutOfRange;
use sillage_learn::split::stratify;

use crate::data::{ALIKE, Dataset, SplitBy};
use crate::model::{ModelError, TrainingError};

/// The number of folds for a data set that has none of its own.
pub(super) const FOLDS: usize = 5;
const MAX_FOLDS: usize = 50;

/// How a data set is divided for cross-validation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FoldOptions {
    /// The number of folds. If absent, the first repeat has the data set's own, if it has any.
    pub folds: Option<usize>,
    /// How many times the molecules are dealt into folds.
    pub repeats: usize,
    /// Molecules this similar share a fold, unless the data set has groups.
    pub similarity: f64,
    /// Whether those with one scaffold do too. The data set's own folds are then not used.
    pub by: SplitBy,
}

impl Default for FoldOptions {
    fn default() -> Self {
        Self {
            folds: None,
            repeats: 1,
            similarity: ALIKE,
            by: SplitBy::Similarity,
        }
    }
}

impl FoldOptions {
    /// For each repeat, the fold of each molecule.
    pub(crate) fn deal(
        self,
        data: &Dataset,
        seed: u64,
        job: &Job,
    ) -> Result<Vec<Vec<usize>>, ModelError> {
        let own = data
            .folds()
            .filter(|_| self.folds.is_none() && self.by == SplitBy::Similarity);
        let count = own
            .as_ref()
            .map(|folds| folds.iter().unique().count())
            .or(self.folds)
            .unwrap_or(FOLDS);
        OutOfRange::check_count("folds", count, 2, MAX_FOLDS)?;
        OutOfRange::check_count("repeats", self.repeats, 1, 100)?;
        OutOfRange::check("similarity", self.similarity, 0.1, 1.0)?;
        let mut deals = Vec::from_iter(own);
        if deals.len() < self.repeats {
            let (strata, groups, shares) = (
                data.strata(),
                data.groups(self.by, self.similarity, job)?,
                vec![1.0 / count as f64; count],
            );
            let seeds = (deals.len()..self.repeats).map(|repeat| seed.wrapping_add(repeat as u64));
            deals.extend(seeds.map(|seed| stratify(strata.view(), &groups, &shares, seed)));
        }
        if deals.iter().any(|folds| folds.iter().all_equal()) {
            return Err(TrainingError::TooAlike(data.name().to_owned()).into());
        }
        Ok(deals)
    }
}
