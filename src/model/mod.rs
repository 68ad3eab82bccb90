//! Models: anything that scores molecules, and how ours are trained, judged and stored.

pub mod bundled;
mod domain;
mod encoder;
mod evaluation;
mod file;
mod prediction;
mod recipe;
mod trained;

use std::error::Error;

use ndarray::Array2;

pub use domain::{Domain, Familiarity};
pub use evaluation::{Evaluation, evaluate};
pub use prediction::{Prediction, predict};
pub use recipe::{CrossValidation, Learner, Recipe};
pub use trained::Trained;

use crate::chem::Molecule;
use crate::host::files::FileError;
use crate::host::suggest::hint;
use crate::host::{Cancelled, Job};
use crate::learn::OutOfRange;
use crate::learn::metrics::Scores;

/// The one label that is not a scent.
pub const ODORLESS: &str = "odorless";

/// A model could not be trained, loaded or used.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// No bundled model and no file has this name.
    #[error("there is no bundled model or file named \"{name}\"{hint}")]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// A suggestion, or nothing.
        hint: String,
    },
    /// The model has no such output.
    #[error("the model \"{model}\" has no label \"{label}\"{hint}")]
    UnknownLabel {
        /// The model's name.
        model: String,
        /// The label that was asked for.
        label: String,
        /// A suggestion, or nothing.
        hint: String,
    },
    /// The model has several outputs and none was named.
    #[error("the model \"{model}\" has {count} labels: name one, such as \"{example}\"")]
    LabelNeeded {
        /// The model's name.
        model: String,
        /// How many it has.
        count: usize,
        /// One of them.
        example: String,
    },
    /// A file is not a model that this version can read.
    #[error("{file} cannot be opened as a model: {cause}")]
    BadFile {
        /// The file.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The data cannot support what was asked.
    #[error("{0}")]
    Data(String),
    /// A model that the user wrote failed.
    #[error(transparent)]
    Custom(Box<dyn Error + Send + Sync>),
    /// A setting is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What an output's scores mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The probability that a molecule has the label.
    Probability,
    /// Any number.
    Number,
}

/// One of the things that a model scores.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Its name, such as "fruity".
    pub label: String,
    /// The score from which a molecule has the label.
    pub threshold: f64,
    /// What the scores mean.
    pub scale: Scale,
    /// How well it did on molecules that it had not learned from, if that is known.
    pub skill: Option<Scores>,
}

impl Output {
    /// Whether a molecule with this score has the label.
    pub fn accepts(&self, score: f64) -> bool {
        score >= self.threshold
    }
}

/// Anything that scores molecules. Every explainer works through this.
pub trait Model {
    /// What to call it in messages.
    fn name(&self) -> &str;

    /// What it scores; at least one thing.
    fn outputs(&self) -> &[Output];

    /// Finite scores, with a row for each molecule and a column for each output.
    fn score(&self, molecules: &[Molecule], job: &Job) -> Result<Array2<f64>, ModelError>;

    /// The SHA-256 of its file, which tells it from every other model, if it can be saved.
    fn checksum(&self) -> Option<String> {
        None
    }

    /// What it learned from, if it was trained.
    fn domain(&self) -> Option<&Domain> {
        None
    }
}

/// The index of the output of `model` that has `label`, which may be left out if there is only one.
pub fn find_output(
    model: &str,
    outputs: &[Output],
    label: Option<&str>,
) -> Result<usize, ModelError> {
    let labels = || outputs.iter().map(|output| output.label.as_str());
    match (label, outputs) {
        (None, [_]) => Ok(0),
        (None, _) => Err(ModelError::LabelNeeded {
            model: model.to_owned(),
            count: outputs.len(),
            example: labels().next().unwrap_or_default().to_owned(),
        }),
        (Some(label), _) => {
            let wanted = label.trim().to_lowercase();
            let found = labels().position(|known| known.to_lowercase() == wanted);
            found.ok_or_else(|| ModelError::UnknownLabel {
                model: model.to_owned(),
                label: label.to_owned(),
                hint: hint(label, labels()),
            })
        }
    }
}
