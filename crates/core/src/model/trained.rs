//! A model that was trained here.

use std::sync::OnceLock;

use itertools::Itertools;
use ndarray::{Array2, ArrayViewMut1, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sillage_base::Job;
use sillage_base::suggest::hint;
use sillage_chem::Molecule;
use sillage_learn::calibration::Calibration;
use sillage_learn::interval::Margin;

use super::ensemble::{Ensemble, Member};
use super::features::encoder::Encoder;
use super::grading::Grading;

use super::scoring::{BATCH, Scoring, TrainedModels};
use super::{
    ApplicabilityDomain, CrossValidation, DoseCurve, Metrics, ModelError, ODORLESS, Output, Recipe,
    Scale, odor,
};
use crate::data::{Condition, Level, Target};
use crate::table::Table;

/// What a file records of one output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Label {
    pub name: String,
    pub threshold: f64,
    pub usual: f64,
    pub spread: f64,
}

/// What a model predicts, and where it came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Description {
    pub labels: Vec<Label>,
    /// One for each label if they are numbers, and otherwise none.
    pub targets: Vec<Target>,
    pub data: String,
    pub recipe: Recipe,
    pub calibration: Option<Calibration>,
    pub validation: CrossValidation,
    /// One for each label if they are amounts that have intervals, and otherwise none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub margins: Vec<Margin>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grading: Option<Grading>,
}

impl Description {
    fn output(&self, index: usize) -> Output {
        let Label {
            name,
            threshold,
            usual,
            spread,
        } = self.labels[index].clone();
        let target = self.targets.get(index);
        let levels = target.map(|target| target.levels.clone());
        let (skill, figures) = match &self.validation.figures {
            // Figures on molecules that the starting model had learned are not held out.
            _ if self
                .validation
                .overlap
                .is_some_and(|overlap| overlap.scored) =>
            {
                (None, None)
            }
            Metrics::Labels(scores) => (
                scores.labels.get(index).and_then(|label| label.scores),
                None,
            ),
            Metrics::Number(figures) => (None, Some(figures.clone())),
            Metrics::Numbers(each) => (None, each[index].clone()),
        };
        let scale = match &levels {
            None => Scale::Probability,
            Some(levels) if levels.is_empty() => Scale::Amount,
            Some(_) => Scale::Grade,
        };
        let output = Output {
            margin: self.margins.get(index).copied(),
            label: name,
            threshold,
            scale,
            levels: levels.unwrap_or_default(),
            unit: target.and_then(|target| target.unit.clone()),
            usual,
            spread,
            skill,
            figures,
        };
        match &self.grading {
            Some(grading) => grading.output(output),
            None => output,
        }
    }
}

/// Fitted learners, with their thresholds, their domain and their held-out figures.
#[derive(Clone, Debug)]
pub struct Trained {
    name: String,
    outputs: Vec<Output>,
    pub(super) description: Description,
    pub(super) encoder: Encoder,
    pub(super) ensemble: Ensemble,
    /// The features of a few training molecules.
    pub(super) background: Array2<f32>,
    pub(super) domain: ApplicabilityDomain,
    /// The place of the label `odorless`, if the limits of [`odor`] apply.
    odorless: Option<usize>,
    pub(super) checksum: OnceLock<String>,
}

impl Trained {
    pub(super) fn new(
        name: &str,
        description: Description,
        ensemble: Ensemble,
        background: Array2<f32>,
        domain: ApplicabilityDomain,
    ) -> Self {
        Self {
            name: name.to_owned(),
            odorless: description
                .labels
                .iter()
                .position(|label| domain.bounds.fades && label.name == ODORLESS),
            outputs: (0..description.labels.len())
                .map(|index| description.output(index))
                .collect(),
            encoder: description.recipe.served().encoder(),
            description,
            ensemble,
            background,
            domain,
            checksum: OnceLock::new(),
        }
    }

    /// The name of the data that it learned from.
    pub fn data(&self) -> &str {
        &self.description.data
    }

    pub(super) fn digest(&self) -> &str {
        self.checksum
            .get_or_init(|| hex::encode(Sha256::digest(self.to_bytes())))
    }

    /// The number of molecules that it learned from.
    pub fn learned(&self) -> usize {
        self.domain.size()
    }

    /// How it was trained.
    pub fn recipe(&self) -> &Recipe {
        &self.description.recipe
    }

    /// The conditions that it learned from, each with the level at which it predicts.
    pub fn conditions(&self) -> &[Condition] {
        &self.recipe().conditions
    }

    /// Whether it learned from the condition of this name.
    pub fn knows(&self, name: &str) -> bool {
        self.conditions()
            .iter()
            .any(|condition| condition.is_named(name))
    }

    /// The same model at other levels of its conditions, whatever the rows of its molecules say.
    pub fn at(&self, levels: &[(&str, Level)]) -> Result<Self, ModelError> {
        let mut description = self.description.clone();
        for (name, level) in levels {
            let mut conditions = description.recipe.conditions.iter_mut();
            let Some(condition) = conditions.find(|condition| condition.is_named(name)) else {
                let hint = hint(
                    name,
                    self.conditions()
                        .iter()
                        .map(|condition| condition.name.as_str()),
                );
                return Err(ModelError::UnknownCondition {
                    model: self.name.clone(),
                    name: (*name).to_owned(),
                    hint,
                });
            };
            condition.features(level)?;
            (condition.level, condition.is_chosen) = (level.clone(), true);
        }
        Ok(self.described(&self.name, description))
    }

    /// The same learners under another description.
    fn described(&self, name: &str, description: Description) -> Self {
        Self::new(
            name,
            description,
            self.ensemble.clone(),
            self.background.clone(),
            self.domain.clone(),
        )
    }

    /// The model of the grade that its one amount falls in.
    pub(super) fn graded(&self, grading: Grading) -> Self {
        self.described(
            &grading.label.clone(),
            Description {
                grading: Some(grading),
                ..self.description.clone()
            },
        )
    }

    /// The curve of each molecule's score against its dose; none unless it has learned curves.
    pub fn dose_curves(
        &self,
        molecules: &[Molecule],
        job: &Job,
    ) -> Result<Vec<DoseCurve>, ModelError> {
        let (columns, stage) = (
            self.encoder.read_columns(molecules.len(), None, job)?,
            job.stage("Predicting", molecules.len()),
        );
        let of_batch = |(batch, molecules): (usize, &[Molecule])| {
            let inputs =
                self.encoder
                    .encode(molecules, columns.slice(s![batch * BATCH.., ..]), &stage)?;
            let curve = |(&answer, features)| self.ensemble.readout?.curve(answer, features);
            Ok(self
                .ensemble
                .answers(&inputs)
                .iter()
                .zip(inputs.features.rows())
                .filter_map(curve)
                .collect_vec())
        };
        let batches = molecules.par_chunks(BATCH).enumerate().map(of_batch);
        Ok(batches.collect::<Result<Vec<_>, ModelError>>()?.concat())
    }

    /// The same student with only the labels that one of its sources uses, as `spelled` there, and with the
    /// figures on that source.
    pub(super) fn for_source(
        &self,
        name: &str,
        source: &str,
        spelled: fn(&str) -> &str,
    ) -> Option<Self> {
        let mut description = self.description.clone();
        let own = std::mem::take(&mut description.validation.sources)
            .into_iter()
            .find(|own| own.name == source)?;
        let Metrics::Labels(mut figures) = own.figures else {
            return None;
        };
        let kept = figures
            .labels
            .iter()
            .positions(|label| label.positives > 0)
            .collect_vec();
        let label = |&index: &usize| {
            let label = &self.description.labels[index];
            Label {
                name: spelled(&label.name).to_owned(),
                ..label.clone()
            }
        };
        figures.labels.retain(|label| label.positives > 0);
        (description.labels, description.validation.figures) =
            (kept.iter().map(label).collect(), Metrics::Labels(figures));
        let spreads = kept.iter().map(|index| self.outputs.len() + index);
        let outputs = kept.iter().copied().chain(spreads).collect_vec();
        let nets = self.ensemble.members[0]
            .with_spreads
            .as_ref()?
            .fitted
            .nets()
            .iter();
        let student = Member::student(nets.map(|net| net.with_outputs(&outputs)).collect());
        Some(Self::new(
            name,
            description,
            vec![student].into(),
            self.background.clone(),
            self.domain.clone(),
        ))
    }

    /// How that recipe did out of fold.
    pub fn validation(&self) -> &CrossValidation {
        &self.description.validation
    }

    /// The training error of each of its nets by epoch, with a name for the net.
    pub fn curves(&self) -> Vec<(String, &[f32])> {
        let mut curves = Vec::new();
        for (part, member) in self
            .recipe()
            .served()
            .parts
            .iter()
            .zip(&self.ensemble.members)
        {
            let nets = member.steps.iter().flat_map(|step| step.fitted.nets());
            let recorded = nets.filter(|net| !net.errors.is_empty());
            curves.extend((1..).zip(recorded).map(|(number, net)| {
                (
                    format!("{} {number}", part.learner.noun()),
                    net.errors.as_slice(),
                )
            }));
        }
        curves
    }

    /// Makes the learners' answers for a molecule into the scores that they stand for. The learners work in
    /// single precision, so further digits would be noise in every printed result.
    pub(super) fn finish(&self, mut scores: ArrayViewMut1<f64>, molecule: &Molecule) {
        if self.outputs[0].scale == Scale::Amount {
            return;
        }
        if self.is_bent() {
            scores.mapv_inplace(|score| self.calibrated(score));
        }
        if let Some(odorless) = self.odorless {
            // Its verdict is read from the rounded score.
            scores[odorless] = rounded(odor::faded(scores[odorless], molecule.graph()));
            odor::reconcile(&mut scores, odorless, |note| self.outputs[note].threshold);
        }
        scores.mapv_inplace(rounded);
    }

    /// Puts the `spreads` of the learners about their `means` on the scale of the calibrated scores.
    pub(super) fn finish_spreads(&self, spreads: &mut Array2<f64>, means: &Array2<f64>) {
        if self.is_bent() {
            spreads.zip_mut_with(means, |spread, mean| {
                *spread = (self.calibrated(mean + *spread) - self.calibrated(mean - *spread)) / 2.0
            });
        }
        if self.outputs[0].scale != Scale::Amount {
            spreads.mapv_inplace(rounded);
        }
    }

    /// Whether its scores are faded in a molecule that hardly evaporates, and held down by `odorless`.
    pub fn fades(&self) -> bool {
        self.odorless.is_some()
    }

    /// Whether its scores are not its learners' own, but are calibrated or graded.
    pub(super) fn is_bent(&self) -> bool {
        self.description.calibration.is_some() || self.description.grading.is_some()
    }

    pub(super) fn calibrated(&self, score: f64) -> f64 {
        match (self.description.calibration, &self.description.grading) {
            (Some(calibration), _) => calibration.apply(score),
            (None, Some(grading)) => grading.score(score),
            (None, None) => score,
        }
    }

    /// What its nets make of each molecule before their last layer, with a row for each.
    pub fn embed(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        if self.ensemble.embedding_width() == 0 {
            return Err(ModelError::NoEmbedding(self.name.clone()));
        }
        Scoring {
            models: &[self],
            molecules,
            rows,
            job,
        }
        .embeddings()
    }
}

impl TrainedModels for Trained {
    fn title(&self) -> (&str, &[Output]) {
        (&self.name, &self.outputs)
    }

    fn members(&self) -> Vec<&Trained> {
        vec![self]
    }
}

/// To seven places, for a score that is not negative. Unlike `round`, this needs no call into the C library.
fn rounded(score: f64) -> f64 {
    if score.is_finite() {
        (score * 1e7 + 0.5) as i64 as f64 / 1e7
    } else {
        score
    }
}
