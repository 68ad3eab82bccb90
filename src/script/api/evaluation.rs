//! Scoring models, and comparing their figures.

use rhai::plugin::*;
use rhai::{Array, Map};
use sillage_core::data::Dataset;
use sillage_core::model::{self, Evaluation, FoldOptions, Recipe};

use super::training::recipe_of;
use crate::script::runtime::Runtime;
use crate::script::values::{AnyModel, AnyTable};
use crate::script::{OrThrow, Outcome, fail};

#[export_module]
pub mod functions {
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
        let context = Runtime::of(&call);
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
    pub fn by(evaluation: Evaluation, columns: Dynamic) -> Outcome<AnyTable> {
        let columns = columns
            .try_cast_result::<Array>()
            .unwrap_or_else(|one| vec![one]);
        let names: Vec<String> = columns.iter().map(Dynamic::to_string).collect();
        evaluation
            .by(&names.iter().map(String::as_str).collect::<Vec<&str>>())
            .map(Into::into)
            .or_throw()
    }

    /// The rows of the data that was evaluated, each with its scores.
    ///
    /// ```rhai,data
    /// model("strength").evaluate(dataset("keller")).predictions().sort_by("score").head(3)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn predictions(evaluation: Evaluation) -> Outcome<AnyTable> {
        evaluation.predictions().map(Into::into).or_throw()
    }

    /// A Table of an Evaluation's figures, each with its 95% bootstrap interval over the molecules.
    ///
    /// ```rhai,data
    /// model("strength").evaluate(dataset("keller")).intervals()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn intervals(call: NativeCallContext, evaluation: Evaluation) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        evaluation
            .intervals(context.settings.seed, &context.job)
            .map(Into::into)
            .or_throw()
    }

    /// Two Evaluations on the same molecules give a Table of their figures: first, second, difference, and
    /// the ends of its 95% paired bootstrap interval. Two cross-validations with `folds: 2, repeats: 5`
    /// also get `t` and `p` of the 5x2 paired t-test. A data set and two recipes run that test.
    ///
    /// ```rhai,data
    /// compare(dataset("tenacity"), #{ learner: "linear" }, #{ learner: "linear", encoder: "maccs" })
    /// ```
    #[rhai_fn(name = "compare", return_raw)]
    pub fn evaluations(
        call: NativeCallContext,
        first: Evaluation,
        second: Evaluation,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        first
            .against(&second, context.settings.seed, &context.job)
            .map(Into::into)
            .or_throw()
    }

    #[rhai_fn(name = "compare", return_raw)]
    pub fn recipes(
        call: NativeCallContext,
        data: Dataset,
        first: Map,
        second: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let [first, second] = [
            recipe_of(first, &data, &context)?,
            recipe_of(second, &data, &context)?,
        ];
        if first.seed != second.seed {
            return fail("the two recipes need one seed, or they would get different folds");
        }
        let score = |recipe: Recipe| {
            recipe
                .cross_validate(
                    &data,
                    FoldOptions {
                        folds: Some(2),
                        repeats: 5,
                        ..FoldOptions::default()
                    },
                    &context.job,
                )
                .or_throw()
        };
        evaluations(call, score(first)?, score(second)?)
    }
}
