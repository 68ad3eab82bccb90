//! Why a model scores as it does: counterfactuals, Shapley values, and surrogates for a molecule or a scent.

mod change;
mod counterfactual;
mod family;
mod features;
mod knockout;
mod lime;
mod population;
mod scent;
mod shap;
mod surrogate;

pub use change::Change;
pub use counterfactual::{Counterfactual, CounterfactualOptions, Counterfactuals, Search, Toward};
pub use family::{
    Exemplar, Families, Family, HeldOut, Mark, Membership, NearestScent, Rule, RuleError,
};
pub use features::{Feature, FeatureKind};
pub use lime::{Finding, Lime, LimeOptions};
pub use population::Population;
pub use scent::{
    Contrast, Difference, SCENT_SAMPLES, Scent, ScentFinding, ScentOptions, TRUSTED_AUROC,
    TRUSTED_RECALL, bundled_scents,
};
pub use shap::{
    Attribution, Background, Clusters, Contribution, Importance, ImportanceOptions, Players,
    ShapOptions, Theme,
};
pub use surrogate::FitMethod;

use sillage_base::{Cancelled, Job};
use sillage_chem::{ChemError, Molecule};
use sillage_learn::OutOfRange;
use sillage_learn::partition::PartitionError;

use crate::data::DataError;
use crate::model::{Model, ModelError, Output, Prediction};
use crate::neighbors::SpaceError;

/// An explanation could not be made.
#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    /// A change of a given size is asked of a label.
    #[error(
        "`by` is for a grade or an amount, and \"{0}\" is either present or not; a model of your own that gives an amount needs #{{ kind: \"number\" }}"
    )]
    ByOfLabel(String),
    /// An option is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// Two explanations cannot be compared.
    #[error("the two explanations have different kinds of features")]
    Mismatch,
    /// The model has not these players.
    #[error("{0}; the players \"fragments\" work for any model")]
    Players(&'static str),
    /// The output is not one that molecules have or lack.
    #[error("{0} is a number, not a scent: `importance` says what drives it over a data set")]
    NoScent(String),
    /// A model of the user's was given no molecules to explain its scents on.
    #[error("this needs molecules to explain: give #{{ data: … }} a data set, a Table or an array")]
    NeedsData,
    /// The families of one scent were given to explain another.
    #[error("the scent that was given explains {0}, not {1}")]
    OtherScent(String, String),
    /// No molecule has the scent.
    #[error("none of the molecules has that label, so there is nothing to explain")]
    NoMolecules,
    /// The molecules could not be loaded.
    #[error(transparent)]
    Data(#[from] DataError),
    /// A background was given where it has no part.
    #[error("a background applies only where the players are the model's features")]
    NoBackground,
    /// Molecules could not be clustered.
    #[error(transparent)]
    Partition(#[from] PartitionError),
    /// A brief has two wishes for one label.
    #[error("the brief names \"{0}\" twice")]
    NamedTwice(String),
    /// A brief has no wish.
    #[error(
        "the brief asks for nothing: give `more`, `less`, `still` or `avoid`, as in #{{ more: \"rose\" }}"
    )]
    EmptyBrief,
    /// Neighbors could not be made.
    #[error(transparent)]
    Space(#[from] SpaceError),
    /// The model failed.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// A molecule's features could not be found.
    #[error(transparent)]
    Chem(#[from] ChemError),
    /// The user stopped it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What is explained: one model's score for one label of one molecule.
#[derive(Clone, Debug)]
pub struct Question {
    /// The model's scores for the molecule.
    pub prediction: Prediction,
    /// The index of the output.
    pub index: usize,
}

impl Question {
    /// Asks about `label`, which may be left out for a model with one output.
    pub fn new(
        model: &dyn Model,
        molecule: &Molecule,
        label: Option<&str>,
        job: &Job,
    ) -> Result<Self, ModelError> {
        let prediction = Prediction::of(model, molecule, job)?;
        Ok(Self {
            index: prediction.find(label)?,
            prediction,
        })
    }

    /// The molecule.
    pub fn molecule(&self) -> &Molecule {
        &self.prediction.molecule
    }

    /// The output.
    pub fn output(&self) -> &Output {
        &self.prediction.outputs[self.index]
    }

    /// The molecule's score.
    pub fn score(&self) -> f64 {
        self.prediction.scores[self.index]
    }

    /// Whether the model gives the molecule the label.
    pub fn holds(&self) -> bool {
        self.output().accepts(self.score())
    }
}

/// Two questions are the same if they have the same answer from a model of the same name.
impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.prediction.model == other.prediction.model
            && self.molecule() == other.molecule()
            && self.output() == other.output()
            && self.score() == other.score()
    }
}

/// Further digits are noise, and would double the size of the bundled explanations.
fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
