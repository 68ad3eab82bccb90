//! Training models.

use std::collections::BTreeMap;

use rhai::plugin::*;
use rhai::{Array, Map};
use serde::{Deserialize, Serialize};
use serde_json::json;

use sillage_core::data::Dataset;
use sillage_core::model::{
    Evaluation, FoldOptions, Learner, LearnerKind, Part, Recipe, Student, bundled,
};
use sillage_core::{Context, neighbors};

use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, ToScript};
use crate::script::{OrThrow, Outcome, fail};

fn part(options: &mut Options) -> Outcome<Part> {
    #[derive(Serialize, Deserialize)]
    struct Named {
        learner: LearnerKind,
    }
    #[derive(Serialize, Deserialize)]
    struct Nets {
        members: usize,
    }
    let kind = options
        .amend(Named {
            learner: LearnerKind::Forest,
        })?
        .learner;
    let learner = options.amend(Learner::from(kind))?;
    let nets = learner.is_net().then(|| options.amend(Nets { members: 1 }));
    Ok(Part {
        members: nets.transpose()?.map(|nets| nets.members),
        learner,
        usage: options.take()?,
    })
}

/// An option outside the array of learners is for each of them that has such an option.
pub fn recipe(options: &mut Options, data: &Dataset, context: &Context) -> Outcome<Recipe> {
    let job = &context.job;
    #[derive(Default, Serialize, Deserialize)]
    struct Overall {
        seed: u64,
        source_weights: BTreeMap<String, f32>,
        curve: Option<bool>,
        scale: Option<f64>,
        leeway: Option<f64>,
        estimates: Vec<String>,
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Starting {
        start: Option<String>,
        pretrain: usize,
        distill: usize,
    }
    #[derive(Serialize, Deserialize)]
    struct Rarity {
        min_positives: usize,
    }
    impl Default for Rarity {
        fn default() -> Self {
            Self {
                min_positives: Recipe::MIN_POSITIVES,
            }
        }
    }
    let Starting {
        start,
        pretrain,
        distill,
    } = options.take()?;
    if let Some(name) = &start {
        options.defaults(
            bundled::open(name)
                .and_then(|start| start.fine_tuning())
                .or_throw()?,
        )?;
    }
    let has_features = options.has("encoder") || options.has("columns");
    let usual = json!(Recipe::usual_learner(data, has_features)).to_script()?;
    let learners = options.take_value("learner").unwrap_or(usual);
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
    let Overall {
        seed,
        source_weights,
        curve,
        scale,
        leeway,
        estimates,
    } = options.take()?;
    let auxiliary = options
        .take_value("auxiliary")
        .filter(|given| !given.is_unit());
    let auxiliary = auxiliary
        .map(|given| {
            given
                .try_cast_result::<Array>()
                .unwrap_or_else(|one| vec![one])
        })
        .unwrap_or_default();
    let read =
        |one: &Dynamic| super::data::read(one, &mut Options::new(Map::new(), context), context);
    let auxiliary_data = auxiliary
        .iter()
        .map(read)
        .collect::<Outcome<Vec<Dataset>>>()?;
    let student = match options.take_value("student").map(Dynamic::try_cast::<Map>) {
        None => (distill > 0).then(Student::default),
        Some(Some(own)) if distill > 0 => Some(options.apart(own)?),
        Some(_) => {
            return fail(
                "the option \"student\" is a map that goes with \"distill\", as in #{ distill: 50000, student: #{ width: 32 } }",
            );
        }
    };
    Ok(Recipe {
        parts,
        seed,
        source_weights,
        min_positives: options.take::<Rarity>()?.min_positives,
        start,
        pretrain,
        distill,
        student,
        relatives: neighbors::relatives(&data.distinct_molecules(), distill, seed, job)
            .or_throw()?,
        conditions: Vec::new(),
        curve,
        scale,
        leeway,
        estimates,
        auxiliary: auxiliary_data
            .iter()
            .map(|set| set.name().to_owned())
            .collect(),
        auxiliary_data,
        estimator: None,
        unlabelled: neighbors::generated(pretrain, seed, job).or_throw()?,
    })
}

/// A recipe of all of `options`.
pub fn recipe_of(options: Map, data: &Dataset, context: &Context) -> Outcome<Recipe> {
    let mut options = Options::new(options, context);
    let recipe = recipe(&mut options, data, context)?;
    options.finish().map(|()| recipe)
}

#[export_module]
pub mod functions {
    /// Trains a model on a data set, a Table or a file. It also trains once for each fold, to find the
    /// scores in `.validation`, and for labels a calibration and the thresholds that maximize F1 on
    /// held-out molecules. It takes the options of `dataset`, and:
    ///
    /// - `start` (none): "scent" or a file of nets, whose weights to start from when rows are few
    /// - `pretrain` (0): the number of generated molecules whose descriptors a graph net learns first
    /// - `distill` (0): the number of generated molecules on which one quick graph net learns the answers of
    ///   the learners, and then takes their place
    /// - `student` (none): a map of that net's own options, such as `width`, `epochs` or `members`
    /// - `auxiliary` (none): other data sets of numbers, or their names; estimates of their numbers become features
    /// - `estimates` (all): the names of the numbers among those that the learners read
    /// - `curve` (true for an `intensity` at several doses): whether to learn a number as a curve that always rises
    ///   with the column `dilution` or `concentration`
    /// - `scale` (found): the top of the scale of that curve's ratings, such as 9
    /// - `learner` ("gnn" for labels, else "forest"): or "linear", "logistic", "extra_trees", "boosting",
    ///   "gaussian_process", "mlp", "coral", "dmpnn" or "paper_gnn"; or an array of names, or of maps of these options, to be
    ///   averaged
    /// - `encoder` ("descriptors", or "graph" for a graph net): or "morgan", "maccs", "rdkit", "torsions"
    ///   or "atom_pairs"; or an array of them, to be joined
    /// - `columns` (none): columns of the data that are features too; "emb*" is all that start so
    /// - `approach` ("direct"): "two_step" learns first whether a grade is above 0, and then which it is
    /// - `class_weights` ("auto"): "balanced", "none" or an array; "auto" balances grades only
    /// - `leeway` (none): by how much of a grade, up to 0.5, a score may fall short of the top grade and still get it
    /// - `source_weights` (1 each): a map of how much each source of the data counts
    /// - `min_positives` (5): a label that fewer molecules have is too rare to learn, and is left out
    /// - `weight` (1): a learner's say in an ensemble
    /// - `seed` (0): the seed of the learners and the folds
    /// - `folds` (the data set's own, or 5): the number of folds to make
    /// - `similarity` (0.8): molecules this similar share a fold; 0.5 keeps close analogs together too, and 1 only stereoisomers
    /// - `by` ("similarity"): "scaffold" also keeps molecules with the same rings and linkers in one fold
    /// - `landmarks` (1000): the most training molecules that a Gaussian process compares a new one with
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
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let data = super::super::data::read(&data, &mut options, &context)?;
        let recipe = recipe(&mut options, &data, &context)?;
        let folding: FoldOptions = options.take()?;
        if folding.repeats != 1 {
            return fail("`repeats` is an option of `cross_validate`");
        }
        options.finish()?;
        Ok(AnyModel::Trained(
            recipe
                .train(&data, folding, &context.job)
                .or_throw()?
                .into(),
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
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let data = super::super::data::read(&data, &mut options, &context)?;
        let (folding, recipe) = (options.take()?, recipe(&mut options, &data, &context)?);
        options.finish()?;
        recipe
            .cross_validate(&data, folding, &context.job)
            .or_throw()
    }
}
