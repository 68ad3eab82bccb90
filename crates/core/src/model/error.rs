//! Why a model could not be trained, loaded, used or scored.
#![expect(missing_docs, reason = "each message says what its variant means")]

use std::error::Error;

use sillage_base::Cancelled;
use sillage_chem::ChemError;
use sillage_learn::OutOfRange;
use sillage_learn::tune::StudyError;

use crate::data::DataError;
use crate::host::files::FileError;
use crate::table::TableError;

/// A model could not be trained, loaded or used. A `hint` is a suggestion, or nothing.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("there is no bundled model or file named \"{name}\"{hint}")]
    Unknown { name: String, hint: String },
    #[error("the model \"{model}\" has no label \"{label}\"{hint}")]
    UnknownLabel {
        model: String,
        label: String,
        hint: String,
    },
    #[error("the model \"{model}\" has {count} labels: name one, such as \"{example}\"")]
    LabelNeeded {
        model: String,
        count: usize,
        example: String,
    },
    #[error("the model \"{model}\" did not learn from the condition \"{name}\"{hint}")]
    UnknownCondition {
        model: String,
        name: String,
        hint: String,
    },
    #[error("{file} cannot be opened as a model: {cause}")]
    BadFile { file: String, cause: String },
    #[error(
        "the model reads columns of your table, such as \"{0}\", so it cannot score a new molecule: it takes only rows that have them"
    )]
    NeedsColumns(String),
    #[error("in the column \"{column}\", {doubt}")]
    DoubtfulNumber { column: String, doubt: String },
    #[error("the model \"{0}\" has no embedding: only a model whose first learner is a net has")]
    NoEmbedding(String),
    #[error("the model \"{0}\" has no profile of notes to compare")]
    NoProfile(String),
    #[error("the weights of the model \"{0}\" overflow")]
    Overflow(String),
    #[error("two of the models have the label \"{0}\"")]
    SharedLabel(String),
    #[error("the estimator takes the name of another file in the model's folder, not \"{0}\"")]
    NotBeside(String),
    #[error(
        "of the bundled models only \"intensity\" depends on the dilution, and \"{0}\" does not"
    )]
    Undiluted(String),
    #[error("the array holds no model")]
    NoModels,
    #[error(
        "a command is a program and its arguments, as in #{{ command: [\"python\", \"score.py\"] }}"
    )]
    NoCommand,
    #[error("the command \"{command}\" {cause}")]
    Program { command: String, cause: String },
    /// A model that the user wrote failed.
    #[error(transparent)]
    Custom(Box<dyn Error + Send + Sync>),
    #[error(transparent)]
    Training(#[from] TrainingError),
    #[error(transparent)]
    Evaluation(#[from] EvaluationError),
    #[error(transparent)]
    Screen(#[from] ScreenError),
    #[error(transparent)]
    Study(#[from] StudyError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Dataset(#[from] DataError),
    #[error(transparent)]
    Chem(#[from] ChemError),
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A recipe and a data set do not go together. A lone string is the name of the data set.
#[derive(Debug, thiserror::Error)]
pub enum TrainingError {
    #[error("{0} holds test molecules, which must stay unseen: train on its `.train` split")]
    HoldsTestMolecules(String),
    #[error("training needs at least {least} molecules, and {data} has {count}")]
    TooFewMolecules {
        data: String,
        count: usize,
        least: usize,
    },
    #[error(
        "no label of {data} is on {least} molecules, which is the fewest to learn from; see the option `min_positives`"
    )]
    OnlyRareLabels { data: String, least: usize },
    #[error("{data} has {count} measured values of \"{target}\", and learning it takes {least}")]
    TooFewValues {
        data: String,
        target: String,
        count: usize,
        least: usize,
    },
    #[error("no label or number tells the molecules of {0} apart")]
    Constant(String),
    #[error(
        "the molecules of {0} are too alike to hold any out; a `group` column says which must stay together"
    )]
    TooAlike(String),
    #[error("{data} has no column of numbers named \"{pattern}\"{hint}")]
    NoColumn {
        data: String,
        pattern: String,
        hint: String,
    },
    #[error("the learner \"{learner}\" predicts {predicts}; {instead}")]
    WrongLearner {
        learner: &'static str,
        predicts: &'static str,
        instead: &'static str,
    },
    #[error("the data has no source named \"{name}\"{hint}")]
    UnknownSource { name: String, hint: String },
    #[error("the two-step approach needs at least three grades")]
    TooFewGrades,
    #[error("a fold has no molecule above the lowest grade to learn from")]
    OnlyLowestGrade,
    #[error("class_weights need labels or grades, and this target is a plain number")]
    WeightsWithoutClasses,
    #[error(
        "a curve takes one number, and a column `dilution` or `concentration` of amounts above 0 in which a molecule's rows differ"
    )]
    NoCurve,
    #[error(
        "the ratings make no curve: they must be from 0 to the top of the `scale`, and rise with the dose of a molecule. With `curve: false` the dose is a feature like any other"
    )]
    NotRising,
    #[error("{0} cannot be auxiliary data: that takes numbers or grades, and no conditions")]
    UnfitAuxiliary(String),
    #[error("the auxiliary data has no number \"{name}\"{hint}")]
    UnknownEstimate { name: String, hint: String },
    #[error("`auxiliary` does not go with `start`, `pretrain` or `distill`")]
    AuxiliaryAndStart,
    #[error(
        "{data} makes no curve: {cause}. Write percentages with their sign and leave out the blanks, or give `curve: false`"
    )]
    BadDose { data: String, cause: DataError },
    #[error("`leeway` needs at least three grades")]
    LeewayWithoutGrades,
    #[error("training diverged: lower the learning_rate")]
    Diverged,
    #[error(
        "training cannot start from \"{model}\": that takes a model of nets, such as \"scent\""
    )]
    StartIsNoNet { model: String },
    #[error(
        "to start from \"{model}\", leave out the options learner, encoder, columns, width, layers and dense: they must be its own"
    )]
    StartHasOtherLayout { model: String },
    #[error(
        "`distill` takes labels, and learners that read no columns or conditions: they must score new molecules"
    )]
    NothingToDistill,
    #[error("give the option `start` or `pretrain`, not both")]
    StartAndPretrain,
    #[error("pretraining takes one learner, a graph net that reads nothing but the graph")]
    PretrainingNeedsGraphNet,
    #[error("an ensemble has no usual space: give one, or tune each learner on its own")]
    NoUsualSpace,
    #[error("{file} cannot be resumed: {cause}. It is left as it is; name another file")]
    ForeignStudy { file: String, cause: StudyError },
}

/// A model's predictions cannot be scored as was asked.
#[derive(Debug, thiserror::Error)]
pub enum EvaluationError {
    #[error(
        "nothing to score: {data} has the number \"{target}\", and the model \"{model}\" predicts no one number"
    )]
    NoSharedNumber {
        model: String,
        data: String,
        target: String,
    },
    #[error(
        "nothing to score: no label of the model \"{model}\" is on some molecules of {data} and not on others"
    )]
    NoSharedLabel { model: String, data: String },
    #[error("nothing to score: {0} has only gaps and bounds")]
    NoExactValue(String),
    #[error(
        "a model keeps only the totals of its validation; `cross_validate` keeps each prediction"
    )]
    OnlyTotals,
    #[error("a ROC curve needs molecules on both sides of a label or a grade")]
    OneSided,
    #[error(
        "a paired comparison needs the same molecules and labels on both sides, and these are of \"{0}\" and \"{1}\""
    )]
    Unpaired(String, String),
    #[error("this data gives no figure \"{name}\"{hint}")]
    UnknownFigure { name: String, hint: String },
}

/// The options of a screen do not go together.
#[derive(Debug, thiserror::Error)]
pub enum ScreenError {
    #[error("top needs a label to rank by: give --by or the option `by`")]
    NothingToRankBy,
    #[error(
        "ranking needs every row, and a shard has only some: filter the shards, and rank them together"
    )]
    RankedShard,
    #[error("a shard counts the rows first, so its input must be a file, not a pipe")]
    PipedShard,
    #[error("at most {0} rows can be ranked: give a top or a filter")]
    TooManyRanked(usize),
    #[error("more than {0} rows are kept: give an `output`, a `filter` or a `top`")]
    TooManyKept(usize),
}
