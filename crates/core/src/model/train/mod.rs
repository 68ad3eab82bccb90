//! From a recipe and a data set to a model, with thresholds and scores from held-out folds.

mod auxiliary;
mod distillation;
pub(crate) mod folds;
mod intervals;
mod pretraining;
pub(crate) mod recipe;
mod run;
pub(crate) mod start;
pub(crate) mod student;
pub(crate) mod task;
mod thresholds;
pub mod tuning;

use itertools::Itertools;
use ndarray::{Array1, s};
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_learn::split::evenly;

use super::evaluate::cases::{Metrics, SourceMetrics};
use super::trained::{Description, Label};
use super::{Evaluation, FoldOptions, ModelError, Recipe, Trained};
use crate::data::{Dataset, SplitBy};
use crate::model::train::run::TrainingRun;
use crate::model::train::start::Overlap;

/// The number of training molecules whose features a model keeps, as the background of SHAP.
const BACKGROUND: usize = 40;

/// How a recipe did on molecules that were held out, fold by fold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    /// The number of folds.
    pub folds: usize,
    /// The macro AUROC of one net on one fold, averaged over nets and folds.
    pub single_auroc: Option<f64>,
    /// What the model that training started from had seen.
    pub overlap: Option<Overlap>,
    /// The figures of the pooled held-out predictions. Each fold's thresholds come from the others.
    pub figures: Metrics,
    /// The same for each source, if there are several or the model is a student.
    #[serde(default)]
    pub sources: Vec<SourceMetrics>,
}

impl Recipe {
    /// Trains on all of `data`, and once for each fold to find thresholds and held-out figures.
    pub fn train(
        &self,
        data: &Dataset,
        folding: FoldOptions,
        job: &Job,
    ) -> Result<Trained, ModelError> {
        let training = TrainingRun::new(self, data, folding, job)?;
        let (held_out, ensemble) = training.run(true, job)?;
        let label = |(index, name): (usize, &String)| {
            let truth: Array1<f64> = training
                .truth
                .column(index)
                .iter()
                .filter_map(|truth| truth.value())
                .collect();
            let usual = truth.mean().unwrap_or(0.0);
            Label {
                name: name.clone(),
                threshold: *held_out.thresholds.get(index).unwrap_or(&usual),
                usual,
                spread: truth.std(0.0),
            }
        };
        let validation = CrossValidation {
            folds: training.deals[0].iter().unique().count(),
            single_auroc: held_out.single_auroc,
            overlap: held_out.overlap,
            sources: held_out.cases.by_source(),
            figures: held_out
                .cases
                .all()
                .expect("some label should have both classes"),
        };

        let (mut ensemble, mut calibration) = (
            ensemble.expect("a whole model was asked for"),
            held_out.calibration,
        );
        if let Some(student) =
            calibration.and_then(|calibration| ensemble.members[0].calibrated(calibration))
        {
            (ensemble, calibration) = (vec![student].into(), None);
        }
        // Evenly along the scores, so that the background's mean score is the training set's.
        let scores = ensemble.predict(&training.inputs);
        let background = evenly(scores.nrows(), BACKGROUND, |row| scores[[row, 0]]);
        let description = Description {
            labels: training.labels.iter().enumerate().map(label).collect(),
            targets: data.targets().to_vec(),
            data: data.name().to_owned(),
            recipe: training.recipe.clone(),
            calibration,
            validation,
            margins: held_out.margins,
            grading: None,
        };
        let width = training.recipe.served().encoder().len();
        let background = training
            .inputs
            .select(&background)
            .features
            .slice(s![.., ..width])
            .to_owned();
        Ok(Trained::new(
            "trained",
            description,
            ensemble,
            background,
            training.domain,
        ))
    }

    /// Scores the recipe on folds of `data` that it is not fitted to.
    pub fn cross_validate(
        &self,
        data: &Dataset,
        folding: FoldOptions,
        job: &Job,
    ) -> Result<Evaluation, ModelError> {
        let training = TrainingRun::new(self, data, folding, job)?;
        let (held_out, _) = training.run(false, job)?;
        let name = self
            .parts
            .iter()
            .map(|part| part.learner.noun())
            .join(" + ");
        let times = if folding.repeats > 1 {
            format!("{} × ", folding.repeats)
        } else {
            String::new()
        };
        let data = format!(
            "{}, {times}{}-fold cross-validation{}",
            data.name(),
            training.deals[0].iter().unique().count(),
            if folding.by == SplitBy::Scaffold {
                " by scaffold"
            } else {
                ""
            }
        );
        Ok(Evaluation {
            single_auroc: held_out.single_auroc,
            overlap: held_out.overlap,
            ..Evaluation::of(&name, &data, held_out.cases)?
        })
    }
}
