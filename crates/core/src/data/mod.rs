//! Data sets: the public ones, the user's own, their splits, and PubChem.

mod columns;
mod conditions;
mod dataset;
mod files;
mod labels;
mod library;
mod load;
mod matching;
pub mod odorants;
mod own;
pub mod pubchem;
pub mod public;
mod repeats;
mod sources;
mod split;
mod targets;
pub mod thresholds;
pub mod units;
mod wanted;
pub mod words;

use std::path::PathBuf;

use sillage_base::Cancelled;
use sillage_chem::ChemError;
use sillage_learn::OutOfRange;

use crate::host::files::FileError;
use crate::host::http::HttpError;
use crate::table::TableError;

pub use columns::MoleculeColumns;
pub use conditions::{Condition, Level};
pub use dataset::{Dataset, Part, Record, Target};
pub use files::{FileOptions, open};
pub use public::corrections::Structures;

pub use library::Library;
pub use load::{LoadOptions, load};
pub use matching::Matching;
pub use own::gather;
pub use split::{ALIKE, SplitBy};
pub use wanted::TargetOptions;

/// A data set could not be fetched, loaded or used.
#[derive(Debug, thiserror::Error)]
pub enum DataError {
    /// Nothing has this name.
    #[error("there is no data set named \"{name}\"{hint}")]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// A suggestion, or nothing.
        hint: String,
    },
    /// The files are not in the data folder.
    #[error("the {name} data set is not in {}: run `sillage data fetch {name}`", .folder.display())]
    Missing {
        /// The data set.
        name: &'static str,
        /// The data folder.
        folder: PathBuf,
    },
    /// A file in the data folder is not the published one.
    #[error("{} is not the published file: run `sillage data fetch {name}`", .path.display())]
    Damaged {
        /// The data set.
        name: &'static str,
        /// The file.
        path: PathBuf,
    },
    /// A download is not the published file.
    #[error("cannot download {url}: what came has the wrong checksum")]
    WrongChecksum {
        /// Where it came from.
        url: String,
    },
    /// The data set lacks a split or a fold.
    #[error("{data} has no {part}{advice}")]
    NoPart {
        /// The data set.
        data: String,
        /// What it lacks.
        part: String,
        /// How to make that, or nothing.
        advice: &'static str,
    },
    /// One side of a split would be empty.
    #[error("the molecules of {0} are too few or too alike to split")]
    TooAlike(String),
    /// Every molecule is like one of those that it should be unlike.
    #[error("no molecule of {0} is unlike all the others")]
    NoneUnlike(String),
    /// No column is named or found to predict.
    #[error(
        "{0}, and no column is of yes and no; the option `labels` or `target` names the column to predict"
    )]
    NothingToPredict(TableError),
    /// Levels are given for labels.
    #[error("levels need a target: the column that holds the grades")]
    LevelsWithoutTarget,
    /// Numbers and labels are both asked for.
    #[error("give the option `target` or `labels`, not both")]
    TargetAndLabels,
    /// Levels are given for several targets.
    #[error("levels are for one target: several targets are learned as plain numbers")]
    SeveralGrades,
    /// Data sets cannot be combined.
    #[error(
        "the sources must all have labels, or all have the same grade, or all have numbers, with one unit for each name"
    )]
    UnlikeSources,
    /// A medium is given for something else than thresholds.
    #[error(
        "the option `medium` is for thresholds in a unit of concentration; the option `target` names their column"
    )]
    MediumWithoutThresholds,
    /// A dilution is no fraction.
    #[error(
        "a dilution is a fraction above 0 and up to 1, such as 0.001, \"0.1%\" or \"1/1000\", and cannot be {0}"
    )]
    Dilution(String),
    /// The files are of something else than single molecules.
    #[error(
        "{0} is no data set of single molecules: `check` reads the limits, and `train_mixtures` the mixtures"
    )]
    NoMolecules(&'static str),
    /// A dose is not above 0.
    #[error("a dose must be above 0, and cannot be {0}")]
    NoDose(f64),
    /// A condition is asked for at a level that the data had not.
    #[error("the model cannot predict at {name} \"{level}\": it learned from {name} {seen}")]
    UnseenLevel {
        /// The condition.
        name: String,
        /// The level that was asked for.
        level: String,
        /// The levels of the data, in words.
        seen: String,
    },
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// A molecule has no fingerprint.
    #[error(transparent)]
    Chem(#[from] ChemError),
    /// A download failed.
    #[error(transparent)]
    Http(#[from] HttpError),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A file is not the table that was expected.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
