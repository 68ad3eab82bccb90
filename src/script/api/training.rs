//! Training models, and scoring them.

use rhai::plugin::*;
use rhai::{Array, Map};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::model::AnyModel;
use crate::data::Dataset;
use crate::host::Job;
use crate::model::{self, Evaluation, Learner, Part, Recipe, Trained, bundled};
use crate::script::context::Context;
use crate::script::options::Options;
use crate::script::value::{Field, Value, field, kind};
use crate::script::{OrThrow, Outcome, fail};
use crate::space;
use crate::table::Table;

impl Value for Evaluation {
    const NAME: &str = "Evaluation";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("model", "the model's name", |e: &Self| e.model.clone()),
            field("data", "the data's name", |e: &Self| e.data.clone()),
            field(
                "molecules",
                "how many predictions were scored",
                |e: &Self| e.figures.cases(),
            ),
            field(
                "auroc",
                "the AUROC: the mean over labels, or over the cuts between grades",
                |e: &Self| e.figures.figure("auroc"),
            ),
            field("auprc", "the macro AUPRC of labels", |e: &Self| {
                e.figures.figure("auprc")
            }),
            field("precision", "the macro precision of labels", |e: &Self| {
                e.figures.figure("precision")
            }),
            field("recall", "the macro recall of labels", |e: &Self| {
                e.figures.figure("recall")
            }),
            field("f1", "the macro F1 of labels or grades", |e: &Self| {
                e.figures.figure("f1")
            }),
            field(
                "accuracy",
                "the share of the labels or grades that are right",
                |e: &Self| {
                    let (_, counts) = e.confusion()?;
                    let right: usize = (0..counts.len()).map(|class| counts[class][class]).sum();
                    Some(right as f64 / counts.iter().flatten().sum::<usize>() as f64)
                },
            ),
            field(
                "macro_mse",
                "the squared error of the rounded score, averaged over the true grades",
                |e: &Self| e.figures.figure("macro_mse"),
            ),
            field(
                "micro_mse",
                "the same, averaged over the molecules",
                |e: &Self| e.figures.figure("micro_mse"),
            ),
            field(
                "mse",
                "the mean squared error of a number, not rounded",
                |e: &Self| e.figures.figure("mse"),
            ),
            field(
                "pearson",
                "Pearson's correlation of a number",
                |e: &Self| e.figures.figure("pearson"),
            ),
            field(
                "spearman",
                "Spearman's correlation of a number",
                |e: &Self| e.figures.figure("spearman"),
            ),
            field(
                "confusion",
                "a Table with a row for each true class and a column for each predicted one",
                Self::confusion_table,
            ),
            field(
                "auroc_interval",
                "the 95% bootstrap interval of the macro AUROC of labels",
                |e: &Self| e.auroc_interval.map(Vec::from),
            ),
            field(
                "calibration",
                "the mean gap between probability and frequency, over probabilities above 0.1",
                |e: &Self| e.figures.calibration(),
            ),
            field(
                "single_auroc",
                "out of fold, the mean macro AUROC of one net on one fold",
                |e: &Self| e.single_auroc,
            ),
            field(
                "averages",
                "a Table of the figures; for labels, macro, micro, weighted and median",
                Self::averages,
            ),
            field("by_label", "a Table of each label's scores", Self::by_label),
        ]
    }

    fn rows(&self) -> Option<Table> {
        self.by_label().or_else(|| Some(self.averages()))
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Linear,
    Logistic,
    #[default]
    Forest,
    ExtraTrees,
    Boosting,
    Mlp,
    Coral,
    Gnn,
    Dmpnn,
    PaperGnn,
}

fn part(options: &mut Options) -> Outcome<Part> {
    #[derive(Default, Serialize, Deserialize)]
    struct Named {
        learner: Kind,
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Nets {
        members: Option<usize>,
    }
    let learner = match options.take::<Named>()?.learner {
        Kind::Linear => Learner::Linear(options.take()?),
        Kind::Logistic => Learner::Logistic(options.take()?),
        Kind::Forest => Learner::Forest(options.take()?),
        Kind::ExtraTrees => Learner::ExtraTrees(options.take()?),
        Kind::Boosting => Learner::Boosting(options.take()?),
        Kind::Mlp => Learner::Mlp(options.take()?),
        Kind::Coral => Learner::Coral(options.take()?),
        Kind::Gnn => Learner::Gnn(options.take()?),
        Kind::Dmpnn => Learner::Dmpnn(options.take()?),
        Kind::PaperGnn => {
            // The sizes are those of the paper's table S1. Its rate of 1e-5 takes 138 epochs.
            options.defaults(json!({ "width": 256, "layers": 4, "dense": [112], "dropout": 0, "epochs": 30, "batch": 32, "learning_rate": 5e-4, "weight_decay": 0.01 }))?;
            Learner::PaperGnn(options.take()?)
        }
    };
    let members = learner
        .net()
        .map(|_| options.take().map(|Nets { members }| members.unwrap_or(1)));
    options.allow_one("encoder");
    options.allow_one("columns");
    Ok(Part {
        members: members.transpose()?,
        learner,
        usage: options.take()?,
    })
}

/// The nets keep their layout, and take small steps.
fn tuning_defaults(options: &mut Options, start: &Trained) -> Outcome<()> {
    let mut settings = json!(start.as_start().or_throw()?);
    settings["learning_rate"] = json!(0.001);
    settings["epochs"] = json!(20);
    settings["batch"] = json!(16);
    options.defaults(settings)
}

/// An option outside the array of learners is for each of them that has such an option.
pub fn recipe(options: &mut Options, data: &Dataset, job: &Job) -> Outcome<Recipe> {
    #[derive(Default, Serialize, Deserialize)]
    struct Seeded {
        seed: u64,
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Starting {
        start: Option<String>,
        pretrain: usize,
    }
    let Starting { start, pretrain } = options.take()?;
    if let Some(name) = &start {
        tuning_defaults(options, &*bundled::open(name).or_throw()?)?;
    }
    let has_features = options.has("encoder") || options.has("columns");
    let usual = if data.target().is_none() && !has_features {
        "gnn"
    } else {
        "forest"
    };
    let learners = options
        .take_value("learner")
        .unwrap_or_else(|| usual.into());
    let learners = learners
        .try_cast_result::<Array>()
        .unwrap_or_else(|one| vec![one]);
    let part = |learner: Dynamic| match learner.try_cast_result::<Map>() {
        Ok(own) if own.contains_key("learner") => options.branch(own, part),
        Ok(_) => fail(
            "each map in an ensemble names its learner, as in #{ learner: \"forest\", trees: 100 }",
        ),
        Err(name) if name.is_string() => options.branch([("learner".into(), name)].into(), part),
        Err(other) => fail(format!(
            "a learner is a name or a map of options, not {}",
            kind(&other)
        )),
    };
    let parts = learners.into_iter().map(part).collect::<Outcome<_>>()?;
    let Seeded { seed } = options.take()?;
    Ok(Recipe {
        parts,
        seed,
        start,
        pretrain,
        unlabelled: space::generated(pretrain, seed, job).or_throw()?,
    })
}

#[export_module]
pub mod functions {
    /// Trains a model on a data set, a Table or a file. It also trains once for each fold, to find the
    /// scores in `.validation`, and for labels a calibration and the thresholds that maximize F1 on
    /// held-out molecules. It takes the options of `dataset`, and:
    ///
    /// - `start` (none): "scent", "perfumery" or a file of nets, whose weights to start from when rows are few
    /// - `pretrain` (0): the number of generated molecules whose descriptors a graph net learns first
    /// - `learner` ("gnn" for labels, else "forest"): or "linear", "logistic", "extra_trees", "boosting",
    ///   "mlp", "coral", "dmpnn" or "paper_gnn"; or an array of names, or of maps of these options, to be
    ///   averaged
    /// - `encoder` ("descriptors", or "graph" for a graph net): or "morgan", "maccs", "rdkit", "torsions"
    ///   or "atom_pairs"; or an array of them, to be joined
    /// - `columns` (none): columns of the data that are features too; "emb*" is all that start so
    /// - `approach` ("direct"): "two_step" learns first whether a grade is above 0, and then which it is
    /// - `class_weights` ("auto"): "balanced", "none" or an array; "auto" balances grades only
    /// - `weight` (1): a learner's say in an ensemble
    /// - `seed` (0): the seed of the learners and the folds
    /// - `folds` (the data set's own, or 5): the number of folds to make
    /// - `l2` (30; boosting 1): for "linear", "logistic" and "boosting", the penalty on squared weights
    /// - `trees` (200; boosting 300): the number of trees
    /// - `depth` (any; boosting 5): the most splits above a leaf
    /// - `leaf` (2; boosting 3): the fewest molecules in a leaf
    /// - `feature_share` (0.3): the share of the features that a split tries
    /// - `row_share` (0.8): the share of the molecules that a boosted tree sees
    /// - `learning_rate` (0.008; boosting 0.03): a net's peak rate, or the share of a tree's step
    /// - `members` (1): the number of nets whose scores are averaged
    /// - `dense` ([320, 256]): the widths of a net's dense layers
    /// - `dropout` (0.45): the share of those layers' outputs that is dropped in training
    /// - `epochs` (60): the number of passes over the data
    /// - `batch` (64): the number of molecules in a step
    /// - `weight_decay` (0.3): AdamW's weight decay
    /// - `width` (64): the length of an atom's state in a graph net
    /// - `layers` (3): the number of its message-passing layers
    ///
    /// ```rhai,data
    /// let data = dataset("strength").split();
    /// let mine = train(data.train, #{ learner: ["forest", "linear"], trees: 20 });
    /// mine.evaluate(data.test)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn train(call: NativeCallContext, data: Dynamic, options: Map) -> Outcome<AnyModel> {
        let context = Context::of(&call);
        let mut options = Options::new(options, &context);
        let data = super::super::data::read(&data, &mut options, &context)?;
        let recipe = recipe(&mut options, &data, &context.job)?;
        let folds = options
            .take_value("folds")
            .map(|folds| super::super::arguments::count(&folds))
            .transpose()?;
        options.finish()?;
        Ok(AnyModel::Trained(
            recipe.train(&data, folds, &context.job).or_throw()?.into(),
        ))
    }

    /// Scores a recipe on molecules that it is not fitted to. Folds are stratified and keep similar
    /// molecules together, and everything, the scaling included, is fitted inside the fold. One seed
    /// gives every recipe the same folds. It takes the options of `train`, and:
    ///
    /// - `repeats` (1): how many times to make the folds
    ///
    /// ```rhai,data
    /// cross_validate(dataset("strength"), #{ learner: "linear", repeats: 2 }).by("repeat")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn cross_validate(
        call: NativeCallContext,
        data: Dynamic,
        options: Map,
    ) -> Outcome<Evaluation> {
        let context = Context::of(&call);
        let mut options = Options::new(options, &context);
        let data = super::super::data::read(&data, &mut options, &context)?;
        let (folding, recipe) = (options.take()?, recipe(&mut options, &data, &context.job)?);
        options.finish()?;
        recipe
            .cross_validate(&data, folding, &context.job)
            .or_throw()
    }

    /// Scores a model on a data set. Labels get AUROC, AUPRC, precision, recall and F1; grades get MSE,
    /// accuracy, F1, AUROC and a confusion matrix; and any number gets correlations.
    ///
    /// ```rhai,data
    /// model("strength").evaluate(dataset("keller")).spearman
    /// ```
    #[rhai_fn(return_raw)]
    pub fn evaluate(
        call: NativeCallContext,
        model: AnyModel,
        data: Dataset,
    ) -> Outcome<Evaluation> {
        let context = Context::of(&call);
        model.with(&call, |model| {
            model::evaluate(model, &data, context.settings.seed, &context.job).or_throw()
        })
    }

    /// An evaluation's figures within each value of a column of the data, or of an array of columns. A
    /// cross-validation also has "fold" and "repeat".
    ///
    /// ```rhai,data
    /// cross_validate(dataset("strength"), #{ learner: "linear" }).by("source")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn by(evaluation: Evaluation, columns: Dynamic) -> Outcome<Table> {
        let columns = columns
            .try_cast_result::<Array>()
            .unwrap_or_else(|one| vec![one]);
        let names: Vec<String> = columns.iter().map(Dynamic::to_string).collect();
        evaluation
            .by(&names.iter().map(String::as_str).collect::<Vec<&str>>())
            .or_throw()
    }

    /// The rows of the data that was evaluated, each with its scores.
    ///
    /// ```rhai,data
    /// model("strength").evaluate(dataset("keller")).predictions().sort_by("score").head(3)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn predictions(evaluation: Evaluation) -> Outcome<Table> {
        evaluation.predictions().or_throw()
    }
}
