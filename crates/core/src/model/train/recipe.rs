//! Everything that decides a trained model, apart from the data.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::suggest::hint;
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;
use sillage_learn::trees::MAX_COLUMNS;

use super::student::{Relative, Student};
use super::task::{ClassWeights, Task};
use crate::data::public::potency::INTENSITY;
use crate::data::public::strength::STRENGTH;
use crate::data::{Condition, Dataset};
use crate::model::Encoding;
use crate::model::features::encoder::columns_named;
use crate::model::features::encoder::{Encoder, feature};
use crate::model::features::estimator::{Estimate, Estimator};
use crate::model::response::Readout;
use crate::model::{DoseResponse, Learner, LearnerKind, ModelError, TrainingError};

/// The most learners in an ensemble.
const MAX_PARTS: usize = 20;

/// How grades are learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approach {
    /// All at once.
    #[default]
    Direct,
    /// First whether the grade is above 0, and then which it is. The score is the product.
    TwoStep,
}

/// How a learner is put to work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// What it reads of a molecule. A graph net always reads the graph; any other learner reads the
    /// descriptors unless it is given something else.
    pub encoder: Vec<Encoding>,
    /// The columns of the data that it reads too. A final `*` stands for any ending.
    pub columns: Vec<String>,
    /// How it learns grades.
    pub approach: Approach,
    /// How much each class counts.
    pub class_weights: ClassWeights,
    /// Its say in an ensemble.
    pub weight: f64,
}

impl Default for Usage {
    fn default() -> Self {
        Self {
            encoder: Vec::new(),
            columns: Vec::new(),
            approach: Approach::default(),
            class_weights: ClassWeights::default(),
            weight: 1.0,
        }
    }
}

/// One learner of a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// The learner.
    #[serde(flatten)]
    pub learner: Learner,
    /// The number of nets whose scores are averaged, if it is a net.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub members: Option<usize>,
    /// What it reads, and how it counts.
    #[serde(flatten)]
    pub usage: Usage,
}

impl Part {
    /// What it reads by its own settings.
    pub(crate) fn encoder(&self) -> Encoder {
        let graph = self.learner.reads_graph();
        let encodings = self.usage.encoder.iter().copied().unique();
        Encoder {
            graph,
            encodings: encodings
                .filter(|&encoding| !graph || encoding != Encoding::Graph)
                .collect(),
            columns: self.usage.columns.clone(),
            ..Encoder::default()
        }
    }

    /// The same with its defaults and patterns spelled out.
    fn for_data(&self, data: &Dataset) -> Result<Self, ModelError> {
        let mut part = self.clone();
        let columns = self
            .usage
            .columns
            .iter()
            .map(|pattern| columns(pattern, data))
            .flatten_ok();
        part.usage.columns = columns.process_results(|names| names.unique().collect())?;
        if self.learner.reads_graph() && !part.usage.encoder.contains(&Encoding::Graph) {
            part.usage.encoder.insert(0, Encoding::Graph);
        } else if part.usage.encoder.is_empty() && part.usage.columns.is_empty() {
            part.usage.encoder.push(Encoding::Descriptors);
        }
        Ok(part)
    }

    fn check(&self, task: Task) -> Result<(), ModelError> {
        self.learner.check(task)?;
        OutOfRange::check_count("members", self.members.unwrap_or(1), 1, 100)?;
        OutOfRange::check("weight", self.usage.weight, 1e-6, 1e6)?;

        self.usage.class_weights.check(task)?;
        if self.usage.approach == Approach::TwoStep
            && !matches!(task, Task::Grades { high: 2.., .. })
        {
            return Err(TrainingError::TooFewGrades.into());
        }
        Ok(())
    }
}

/// The columns of `data` that `pattern` names.
fn columns(pattern: &str, data: &Dataset) -> Result<Vec<String>, ModelError> {
    let is_numeric = |column: usize| {
        data.records()
            .iter()
            .any(|record| !feature(&record.cells[column]).is_nan())
    };
    Ok(columns_named(
        pattern,
        data.name(),
        data.columns(),
        is_numeric,
    )?)
}

/// Learners whose scores are averaged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recipe {
    /// The learners.
    #[serde(rename = "learner")]
    pub parts: Vec<Part>,
    /// The seed of the learners and of the folds.
    pub seed: u64,
    /// The fewest molecules that must have a label for it to be learned. A file does not hold it.
    #[serde(skip)]
    pub min_positives: usize,
    /// How much some of the data's sources count; each other counts once.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub source_weights: BTreeMap<String, f32>,
    /// The name or path of a model whose weights the nets start from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The number of generated molecules whose descriptors a graph net learns first.
    #[serde(default)]
    pub pretrain: usize,
    /// Those molecules. The seed makes them again, so a file does not hold them.
    #[serde(skip)]
    pub unlabelled: Vec<Molecule>,
    /// The number of generated molecules on which a student learns the learners' answers; 0 for no student.
    #[serde(default)]
    pub distill: usize,
    /// That student, which then predicts in their place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    /// Those molecules, which a file does not hold either.
    #[serde(skip)]
    pub relatives: Vec<Relative>,
    /// The conditions that every learner reads. They come from the data.
    #[serde(skip)]
    pub conditions: Vec<Condition>,
    /// Whether the target is learned as a [curve](crate::model::DoseCurve) of the dose. If absent, it is where
    /// it is an intensity that was rated at several doses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<bool>,
    /// The top of the scale of that curve's ratings. If absent, it is the least of the usual ones that holds them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// By how much an answer may fall short of the top grade, and still get it. That grade has no upper end, so the
    /// learners draw its molecules toward the grade below.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leeway: Option<f64>,
    /// The names of other data sets, whose numbers are estimated first and are then features.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub auxiliary: Vec<String>,
    /// Which of their numbers every learner reads; all, if none is named.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub estimates: Vec<String>,
    /// Those data sets, which a file does not hold.
    #[serde(skip)]
    pub auxiliary_data: Vec<Dataset>,
    /// What was learned from them.
    #[serde(skip)]
    pub estimator: Option<Arc<Estimator>>,
}

impl Recipe {
    /// One for each fold, so that every fold has a molecule to score a label on, and four to learn it from.
    pub const MIN_POSITIVES: usize = 5;

    /// The learner for a user who names none: a graph net for labels, unless features are chosen, and else a forest.
    pub fn usual_learner(data: &Dataset, has_features: bool) -> LearnerKind {
        if data.targets().is_empty() && !has_features {
            LearnerKind::Gnn
        } else {
            LearnerKind::Forest
        }
    }

    /// The same with its defaults and patterns spelled out.
    pub(crate) fn for_data(&self, data: &Dataset) -> Result<Self, ModelError> {
        let sources = data.sources();
        for (name, &weight) in &self.source_weights {
            OutOfRange::check("a source's weight", weight.into(), 1e-3, 1e3)?;
            if !sources.contains(&name.as_str()) {
                return Err(TrainingError::UnknownSource {
                    name: name.clone(),
                    hint: hint(name, sources),
                }
                .into());
            }
        }
        let parts = self.parts.iter().map(|part| part.for_data(data));
        let parts: Vec<Part> = parts.try_collect()?;
        let is_column = |name: &String| parts.iter().any(|part| part.usage.columns.contains(name));
        let conditions = data
            .conditions()
            .iter()
            .filter(|condition| !is_column(&condition.name));
        let mut recipe = Self {
            conditions: conditions.cloned().collect(),
            parts,
            ..self.clone()
        };
        let is_intensity = data
            .target()
            .is_some_and(|target| target.levels.is_empty() && target.name.contains(INTENSITY));
        if self.curve.is_none()
            && is_intensity
            && recipe.dose().is_some()
            && self.start.is_none()
            && self.pretrain == 0
        {
            recipe.curve = Some(true);
        }
        if let Some(dose) = recipe.dose().filter(|_| recipe.is_curve()) {
            recipe.conditions[dose]
                .allow_any_dose()
                .map_err(|cause| TrainingError::BadDose {
                    data: data.name().to_owned(),
                    cause,
                })?;
            let ratings = data
                .records()
                .iter()
                .filter_map(|record| record.values.first()?.value());
            recipe.scale = self
                .scale
                .or(ratings.reduce(f64::max).map(DoseResponse::usual_top));
        }
        Ok(recipe)
    }

    pub(crate) fn is_curve(&self) -> bool {
        self.curve == Some(true)
    }

    /// The place of the dilution or the concentration among its conditions.
    fn dose(&self) -> Option<usize> {
        self.conditions.iter().position(Condition::is_dose)
    }

    /// The place of the dose's logarithm among its features, if it learns a curve.
    pub(crate) fn dose_feature(&self) -> Option<usize> {
        let dose = self.conditions[self.dose().filter(|_| self.is_curve())?].clone();
        self.encoder()
            .places(&Encoder {
                conditions: vec![dose],
                ..Encoder::default()
            })
            .pop()
    }

    /// How the answers of its learners become scores, given its curve if it has learned one.
    pub(crate) fn readout(&self, task: Task, curve: Option<DoseResponse>) -> Option<Readout> {
        match (curve.zip(self.dose_feature()), self.leeway, task) {
            (Some((response, dose)), ..) => {
                let encoder = self.encoder();
                let strength = encoder
                    .estimates
                    .iter()
                    .position(|estimate| estimate.name() == STRENGTH);
                Some(Readout::Curve {
                    response,
                    dose,
                    strength: strength.map(|place| encoder.first_estimate() + place),
                })
            }
            (_, Some(leeway), Task::Grades { high, .. }) => Some(Readout::Lifted {
                top: high as f64,
                leeway,
            }),
            _ => None,
        }
    }

    /// The estimates that its learners read.
    fn chosen_estimates(&self) -> Vec<Estimate> {
        let Some(estimator) = &self.estimator else {
            return Vec::new();
        };
        let chosen = estimator
            .names
            .iter()
            .positions(|name| self.estimates.is_empty() || self.estimates.contains(name));
        chosen
            .map(|index| Estimate {
                estimator: estimator.clone(),
                index,
            })
            .collect()
    }

    /// All that one of its parts reads. The dose of a curve is not among that.
    pub(crate) fn encoder_of(&self, part: &Part) -> Encoder {
        let mut conditions = self.conditions.clone();
        if let Some(dose) = self.dose().filter(|_| self.is_curve()) {
            conditions.remove(dose);
        }
        Encoder {
            conditions,
            estimates: self.chosen_estimates(),
            ..part.encoder()
        }
    }

    pub(crate) fn check(&self, task: Task) -> Result<(), ModelError> {
        OutOfRange::check_count("the number of learners", self.parts.len(), 1, MAX_PARTS)?;
        OutOfRange::check_count(
            "the number of features",
            self.encoder().len(),
            0,
            MAX_COLUMNS - 1,
        )?;
        OutOfRange::check_count("the number of labels", task.outputs(), 1, MAX_COLUMNS - 1)?;
        if self.is_curve() && (task != Task::Amounts(1) || self.dose().is_none()) {
            return Err(TrainingError::NoCurve.into());
        }
        if let Some(leeway) = self.leeway {
            OutOfRange::check("leeway", leeway, 0.0, 0.5)?;
            if !matches!(task, Task::Grades { high: 2.., .. }) {
                return Err(TrainingError::LeewayWithoutGrades.into());
            }
        }
        let is_warm = self.start.is_some() || self.pretrain > 0 || self.student.is_some();
        if is_warm && !self.auxiliary.is_empty() {
            return Err(TrainingError::AuxiliaryAndStart.into());
        }
        let known = self
            .auxiliary_data
            .iter()
            .flat_map(Dataset::targets)
            .map(|target| &target.name);
        let known = known
            .chain(self.estimator.iter().flat_map(|estimator| &estimator.names))
            .map(String::as_str);
        if let Some(name) = self
            .estimates
            .iter()
            .find(|name| !known.clone().contains(&name.as_str()))
        {
            return Err(TrainingError::UnknownEstimate {
                name: name.clone(),
                hint: hint(name, known),
            }
            .into());
        }
        let student = self.student.as_ref().map(Student::part);
        if student.is_some() && (!matches!(task, Task::Labels(_)) || self.encoder().reads_rows()) {
            return Err(TrainingError::NothingToDistill.into());
        }
        self.parts
            .iter()
            .chain(&student)
            .try_for_each(|part| part.check(task))
    }

    /// The recipe of what predicts: the student if there is one, and otherwise itself.
    pub(crate) fn served(&self) -> Cow<'_, Self> {
        match &self.student {
            Some(student) => Cow::Owned(Self {
                parts: vec![student.part()],
                ..self.clone()
            }),
            None => Cow::Borrowed(self),
        }
    }

    /// All that its parts read.
    pub(crate) fn encoder(&self) -> Encoder {
        let student = self.student.as_ref().map(Student::part);
        let parts = self.parts.iter().chain(&student);
        let shared = Encoder {
            encodings: self.estimator.iter().map(|_| Estimator::ENCODING).collect(),
            conditions: self.conditions.clone(),
            estimates: self.chosen_estimates(),
            ..Encoder::default()
        };
        Encoder::union(
            parts
                .map(Part::encoder)
                .chain([shared])
                .collect_vec()
                .iter(),
        )
    }
}

impl Student {
    /// Itself as the learner of a recipe.
    pub(crate) fn part(&self) -> Part {
        Part {
            learner: Learner::graph_net(self.net.clone()),
            members: Some(self.members),
            usage: Usage {
                encoder: vec![Encoding::Graph],
                ..Usage::default()
            },
        }
    }
}
