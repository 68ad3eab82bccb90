//! Everything that decides a trained model, apart from the data.

use std::borrow::Cow;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::suggest::hint;
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;
use sillage_learn::trees::MAX_COLUMNS;

use super::student::{Relative, Student};
use super::task::{ClassWeights, Task};
use crate::data::{Condition, Dataset};
use crate::model::Encoding;
use crate::model::features::encoder::{Encoder, feature};
use crate::model::{Learner, LearnerKind, ModelError, TrainingError};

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
    pub(crate) fn encoder(&self, conditions: &[Condition]) -> Encoder {
        let graph = self.learner.reads_graph();
        let encodings = self.usage.encoder.iter().copied().unique();
        Encoder {
            graph,
            encodings: encodings
                .filter(|&encoding| !graph || encoding != Encoding::Graph)
                .collect(),
            columns: self.usage.columns.clone(),
            conditions: conditions.to_vec(),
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

/// The columns of `data` that `pattern` names. A name must hold numbers; a `*` passes over those that do not.
fn columns(pattern: &str, data: &Dataset) -> Result<Vec<String>, ModelError> {
    let fits = |name: &str| {
        pattern
            .strip_suffix('*')
            .map_or(name == pattern, |start| name.starts_with(start))
    };
    let numeric = |column: usize| {
        data.records()
            .iter()
            .any(|record| !feature(&record.cells[column]).is_nan())
    };
    let found = data
        .columns()
        .iter()
        .enumerate()
        .filter(|&(column, name)| fits(name) && numeric(column));
    match found.map(|(_, name)| name.clone()).collect_vec() {
        none if none.is_empty() => {
            let columns = data
                .columns()
                .iter()
                .enumerate()
                .filter(|&(column, _)| numeric(column));
            let hint = hint(pattern, columns.map(|(_, name)| name.as_str()));
            Err(TrainingError::NoColumn {
                data: data.name().to_owned(),
                pattern: pattern.to_owned(),
                hint,
            }
            .into())
        }
        names => Ok(names),
    }
}

/// Learners whose scores are averaged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        Ok(Self {
            conditions: conditions.cloned().collect(),
            parts,
            ..self.clone()
        })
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
        Encoder::union(
            parts
                .map(|part| part.encoder(&self.conditions))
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
