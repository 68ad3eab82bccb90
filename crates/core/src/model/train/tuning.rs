//! Searching for the settings that cross-validate best, and keeping the search in a file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sillage_base::Job;
use sillage_base::suggest::hint;
use sillage_learn::OutOfRange;
use sillage_learn::tune::{Plan, Range, Study};

use crate::data::Dataset;
use crate::host::files;
use crate::model::{EvaluationError, FoldOptions, ModelError, Recipe, TrainingError};

/// Options by name, as `train` takes them.
pub type Options = serde_json::Map<String, Value>;

/// The range of each option that is searched.
pub type SearchSpace = BTreeMap<String, Range>;

/// How long a search is, and where it is kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    /// The number of settings to try.
    pub trials: usize,
    /// A file that keeps each trial, and from which a search that was stopped goes on.
    pub study: Option<PathBuf>,
    /// Whether every trial is drawn at random.
    pub random: bool,
    /// The seed of the search, and of the recipes.
    pub seed: u64,
}

impl Default for Search {
    fn default() -> Self {
        Self {
            trials: 30,
            study: None,
            random: false,
            seed: 0,
        }
    }
}

/// How a recipe is judged in a trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judging {
    /// The figure to make best. If absent, it is what suits the data.
    pub figure: Option<String>,
    /// The folds of one cross-validation.
    pub folds: Option<usize>,
    /// The cross-validations in a whole trial.
    pub repeats: usize,
    /// After each, a trial goes on only if it is in this best percentile...
    pub prune: f64,
    /// ...or within this of the best.
    pub tolerance: f64,
}

impl Default for Judging {
    fn default() -> Self {
        Self {
            figure: None,
            folds: None,
            repeats: 3,
            prune: 25.0,
            tolerance: 0.0,
        }
    }
}

/// Several numbers may have different units, so their errors cannot be averaged.
fn usual_figure(data: &Dataset) -> &'static str {
    match data.targets() {
        [] => "auroc",
        [only] if only.levels.is_empty() => "mse",
        [_] => "macro_mse",
        _ => "pearson",
    }
}

/// What is worth searching for the one learner of `recipe`, apart from the options that are `fixed`.
fn usual_space(recipe: &Recipe, fixed: &Options) -> Result<SearchSpace, ModelError> {
    let [part] = &recipe.parts[..] else {
        return Err(TrainingError::NoUsualSpace.into());
    };
    let mut space = SearchSpace::deserialize(part.learner.search_space())
        .expect("a learner's search space should be sound");
    space.retain(|name, _| !fixed.contains_key(name));
    Ok(space)
}

/// The `figure` of one cross-validation.
fn measure(
    mut recipe: Recipe,
    data: &Dataset,
    figure: &str,
    folds: Option<usize>,
    repeat: usize,
    job: &Job,
) -> Result<f64, ModelError> {
    recipe.seed = recipe.seed.wrapping_add(repeat as u64);
    // A data set's own folds serve once.
    let folding = FoldOptions {
        folds: folds.or((repeat > 0).then_some(super::folds::FOLDS)),
        ..FoldOptions::default()
    };
    let figures = recipe.cross_validate(data, folding, &job.quiet())?.figures;
    figures.figure(figure).ok_or_else(|| {
        let names = figures
            .named()
            .into_iter()
            .filter_map(|(name, value)| value.map(|_| name));
        EvaluationError::UnknownFigure {
            name: figure.to_owned(),
            hint: hint(figure, names),
        }
        .into()
    })
}

impl Search {
    /// Searches the options of a recipe, which `recipe_of` makes of those that are `fixed` and those of a trial.
    pub fn recipes<E: From<ModelError>>(
        &self,
        data: &Dataset,
        mut fixed: Options,
        space: Option<SearchSpace>,
        judging: Judging,
        recipe_of: impl Fn(Options) -> Result<Recipe, E>,
        job: &Job,
    ) -> Result<Study, E> {
        let checked = OutOfRange::check_count("repeats", judging.repeats, 1, 100)
            .and(OutOfRange::check("prune", judging.prune, 0.0, 100.0));
        checked.map_err(ModelError::from)?;
        fixed.insert("seed".to_owned(), self.seed.into());
        fixed.sort_keys();
        let space = match space {
            Some(space) => space,
            None => usual_space(&recipe_of(fixed.clone())?, &fixed)?,
        };
        let figure = judging
            .figure
            .unwrap_or_else(|| usual_figure(data).to_owned());
        let content = hex::encode(Sha256::digest(json!(data.table()).to_string()));
        let plan = Plan {
            subject: json!({ "data": content, "folds": judging.folds, "options": fixed }),
            maximize: !figure.ends_with("mse"),
            figure: figure.clone(),
            steps: judging.repeats,
            prune: judging.prune,
            tolerance: judging.tolerance,
            ..self.plan(space)
        };
        self.run(plan, job, |trial, repeat| {
            let recipe = recipe_of(fixed.clone().into_iter().chain(trial.clone()).collect())?;
            Ok(measure(recipe, data, &figure, judging.folds, repeat, job)?)
        })
    }

    /// Searches for the settings at which `score` is least.
    pub fn minimize<E: From<ModelError>>(
        &self,
        space: SearchSpace,
        job: &Job,
        mut score: impl FnMut(&Options) -> Result<f64, E>,
    ) -> Result<Study, E> {
        self.run(self.plan(space), job, |trial, _| score(trial))
    }

    /// The plan to make one score least, without pruning.
    fn plan(&self, space: SearchSpace) -> Plan {
        Plan {
            space,
            figure: "score".to_owned(),
            maximize: false,
            steps: 1,
            prune: 100.0,
            tolerance: 0.0,
            random: self.random,
            seed: self.seed,
            subject: Value::Null,
        }
    }

    /// A new study, or the one in the file if that exists.
    fn open(&self, plan: Plan, job: &Job) -> Result<Study, ModelError> {
        OutOfRange::check_count("trials", self.trials, 1, 10_000)?;
        OutOfRange::check_count(
            "the number of settings in the space",
            plan.space.len(),
            1,
            100,
        )?;
        let mut study = Study::new(plan)?;
        if let Some(path) = self.study.as_deref().filter(|path| files::exists(path)) {
            let file = path.display().to_string();
            match study.resume(&files::read(path)?) {
                Ok(true) => {}
                Ok(false) => job.warn(&format!(
                    "the trials in {file} were scored on the data as Sillage 0.1.0 read them, which differs from today. If these are other data, name another file"
                )),
                Err(cause) => return Err(TrainingError::ForeignStudy { file, cause }.into()),
            }
        }
        Ok(study)
    }

    /// Runs the trials that are still to come, and keeps each in the file as it ends.
    fn run<E: From<ModelError>>(
        &self,
        plan: Plan,
        job: &Job,
        mut measure: impl FnMut(&Options, usize) -> Result<f64, E>,
    ) -> Result<Study, E> {
        let (mut study, stage) = (self.open(plan, job)?, job.stage("Tuning", self.trials));
        stage
            .advance(study.trials.len().min(self.trials))
            .map_err(ModelError::from)?;
        while study.trials.len() < self.trials {
            study.advance(&mut measure)?;
            if let Some(path) = &self.study {
                files::write(path, format!("{:#}\n", json!(study)).as_bytes())
                    .map_err(ModelError::from)?;
            }
            stage.advance(1).map_err(ModelError::from)?;
        }
        Ok(study)
    }
}
