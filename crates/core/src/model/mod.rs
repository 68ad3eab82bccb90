//! Models: anything that scores molecules, and how ours are trained, judged and stored.

pub mod bundled;
mod domain;
mod ensemble;
mod error;
mod evaluate;
mod features;
mod grading;
mod learners;
mod nearest;
mod odor;
mod output;
mod own;
mod panel;
mod prediction;
mod program;
mod response;
mod scoring;
pub mod screen;
mod shap;
pub(crate) mod store;
mod train;
mod trained;

use itertools::Itertools;
use ndarray::Array2;
use sillage_base::Job;
use sillage_base::suggest::hint;
use sillage_chem::Molecule;

use crate::data::words;
use crate::table::Table;

pub use domain::{Applicability, ApplicabilityDomain};
pub use error::{EvaluationError, ModelError, ScreenError, TrainingError};
pub use evaluate::cases::{Metrics, SourceMetrics};
pub use evaluate::{Evaluation, evaluate};
pub use features::Features;
pub use features::encoding::{Column, Encoding};
pub use learners::{Learner, LearnerKind};
pub(crate) use output::as_label;
pub use output::{Output, POTENCY, Scale, is_potency};
pub use own::{OwnKind, OwnOptions};
pub use panel::Panel;
pub use prediction::{Prediction, predict};
pub use program::Program;
pub use response::DoseCurve;
use response::DoseResponse;
pub use scoring::Estimates;
pub use shap::InputKind;
pub use train::folds::FoldOptions;
pub use train::recipe::{Approach, Part, Recipe, Usage};
pub use train::start::Overlap;
pub use train::student::{Relative, Student};
pub use train::task::ClassWeights;
pub use train::{CrossValidation, tuning};
pub use trained::Trained;

/// The one label that is not a scent.
pub const ODORLESS: &str = "odorless";

/// Anything that scores molecules. Every explainer works through this.
pub trait Model: Sync {
    /// What to call it in messages.
    fn name(&self) -> &str;

    /// What it scores; at least one thing.
    fn outputs(&self) -> &[Output];

    /// Finite scores, with a row for each molecule and a column for each output. The molecules may come
    /// with `rows` of the user's table, which some models read.
    fn score_rows(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError>;

    /// The scores of molecules that come without rows.
    fn score(&self, molecules: &[Molecule], job: &Job) -> Result<Array2<f64>, ModelError> {
        self.score_rows(molecules, None, job)
    }

    /// Says that these molecules will be asked about soon. A model that is slow to start scores them with the next batch.
    fn expect(&self, _molecules: &[Molecule]) {}

    /// The same scores, with how much the members of an ensemble disagree.
    fn estimate(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Estimates, ModelError> {
        let scores = self.score_rows(molecules, rows, job)?;
        Ok(Estimates {
            spreads: Array2::from_elem(scores.dim(), f64::NAN),
            scores,
        })
    }

    /// The models in it that were trained here.
    fn trained_models(&self) -> Vec<&Trained> {
        Vec::new()
    }

    /// The one trained model that it is, which has features or a graph to look into.
    fn trained(&self) -> Option<&Trained> {
        self.trained_models().into_iter().exactly_one().ok()
    }

    /// Whether it reads columns of the rows that molecules come with.
    fn reads_columns(&self) -> bool {
        self.trained_models()
            .iter()
            .any(|model| model.encoder.reads_rows())
    }

    /// The conditions that its scores hold at, such as "dilution 0.001", apart from those that `rows` give.
    fn fixed_conditions(&self, rows: Option<&Table>) -> Vec<String> {
        let all = self
            .trained_models()
            .into_iter()
            .flat_map(Trained::conditions);
        let fixed = all.filter(|condition| features::encoder::column_of(condition, rows).is_none());
        fixed
            .map(|condition| format!("{} {}", condition.name, condition.level))
            .unique()
            .collect()
    }

    /// The SHA-256 of its file, which tells it from every other model, if it can be saved.
    fn checksum(&self) -> Option<String> {
        self.trained().map(|model| model.digest().to_owned())
    }

    /// What it learned from, by the name of each model in it; nothing if it was not trained.
    fn domains(&self) -> Vec<(&str, &ApplicabilityDomain)> {
        let models = self.trained_models().into_iter();
        models.map(|model| (model.name(), &model.domain)).collect()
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
            example: outputs
                .iter()
                .rev()
                .max_by(|a, b| a.usual.total_cmp(&b.usual))
                .map(|output| output.label.clone())
                .unwrap_or_default(),
        }),
        (Some(label), _) => words::find(labels(), label)
            .or_else(|| outputs.iter().position(|output| output.answers_to(label)))
            .ok_or_else(|| ModelError::UnknownLabel {
                model: model.to_owned(),
                label: label.to_owned(),
                hint: hint(label, labels()),
            }),
    }
}
