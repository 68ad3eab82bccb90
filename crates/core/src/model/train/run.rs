//! Fitting a recipe once without each fold, and once to everything.

use std::borrow::Cow;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use sillage_base::english::list;
use sillage_base::suggest::some_of;
use sillage_base::{Job, Stage};
use sillage_chem::Molecule;
use sillage_learn::Observation;
use sillage_learn::calibration::Calibration;
use sillage_learn::interval::Margin;
use sillage_learn::metrics::{auroc, mean};

use super::task::MIN_MOLECULES;
use crate::data::{Dataset, Part};
use crate::model::ensemble::Ensemble;
use crate::model::evaluate::cases::ScoredCases;
use crate::model::evaluate::cases::by_label;
use crate::model::features::encoder::Inputs;
use crate::model::train::auxiliary::{Auxiliary, Estimated};
use crate::model::train::distillation::Syllabus;
use crate::model::train::start::{Overlap, WarmStart};
use crate::model::train::task::Task;
use crate::model::{
    ApplicabilityDomain, DoseResponse, FoldOptions, ModelError, ODORLESS, Recipe, Trained,
    TrainingError,
};

/// The fewest measured values of a number: one to score in each fold.
const MIN_VALUES: usize = 5;

/// A data set as numbers, and a recipe that fits it.
pub(super) struct TrainingRun<'a> {
    pub data: &'a Dataset,
    pub recipe: Recipe,
    pub goal: Task,
    pub labels: Vec<String>,
    pub inputs: Inputs,
    /// Records × labels.
    pub truth: Array2<Observation>,
    pub deals: Vec<Vec<usize>>,
    pub start: Option<WarmStart>,
    /// What the student learns from, if there is one.
    pub syllabus: Option<Syllabus>,
    pub domain: ApplicabilityDomain,
    /// The auxiliary data, and what is learned from all of it.
    auxiliary: Option<(Auxiliary, Estimated)>,
}

/// The predictions for one fold.
struct Tested {
    repeat: usize,
    rows: Vec<usize>,
    scores: Array2<f64>,
    /// For a student, the scores of its teachers.
    teachers: Option<Array2<f64>>,
    /// For labels, the macro AUROC of each single net.
    areas: Vec<f64>,
}

/// What comes of predicting each fold with learners that did not see it.
pub(super) struct HeldOut {
    pub cases: ScoredCases,
    /// Empty for a number.
    pub thresholds: Vec<f64>,
    /// Empty unless the targets are amounts.
    pub margins: Vec<Margin>,
    pub calibration: Option<Calibration>,
    pub single_auroc: Option<f64>,
    pub overlap: Option<Overlap>,
}

/// Fails unless there is something to learn from `data`, of whose tasks `truth` is known.
fn check_data(data: &Dataset, truth: &Array2<Observation>) -> Result<(), TrainingError> {
    let (name, count) = (data.name().to_owned(), data.distinct_molecules().len());
    if data
        .records()
        .iter()
        .any(|record| record.part == Part::Test)
    {
        return Err(TrainingError::HoldsTestMolecules(name));
    } else if count < MIN_MOLECULES {
        return Err(TrainingError::TooFewMolecules {
            data: name,
            count,
            least: MIN_MOLECULES,
        });
    }
    let measured = |task: usize| {
        truth
            .column(task)
            .into_iter()
            .filter_map(|observation| observation.exact())
    };
    for (task, target) in data.targets().iter().enumerate() {
        if let count @ ..MIN_VALUES = measured(task).count() {
            return Err(TrainingError::TooFewValues {
                data: name,
                target: target.name.clone(),
                count,
                least: MIN_VALUES,
            });
        }
    }
    if (0..truth.ncols()).all(|task| measured(task).all_equal()) {
        return Err(TrainingError::Constant(name));
    }
    Ok(())
}

fn odorless(goal: Task, labels: &[String]) -> Option<usize> {
    let has_notes = matches!(goal, Task::Labels(2..));
    labels
        .iter()
        .position(|label| has_notes && label == ODORLESS)
}

impl<'a> TrainingRun<'a> {
    pub fn new(
        recipe: &Recipe,
        data: &'a Dataset,
        folding: FoldOptions,
        job: &Job,
    ) -> Result<Self, ModelError> {
        let records = data.records();
        let (common, rare) = data.labels_by_rarity(recipe.min_positives);
        let labels = common
            .into_iter()
            .chain(data.targets().iter().map(|target| target.name.clone()))
            .collect_vec();
        let truth = data.observations(&labels);
        if labels.is_empty() && !rare.is_empty() && data.distinct_molecules().len() >= MIN_MOLECULES
        {
            return Err(TrainingError::OnlyRareLabels {
                data: data.name().to_owned(),
                least: recipe.min_positives,
            }
            .into());
        }
        check_data(data, &truth)?;
        let (mut recipe, goal) = (
            recipe.for_data(data)?,
            Task::of(data.targets(), labels.len()),
        );
        if (recipe.start.is_some() || recipe.pretrain > 0) && !recipe.conditions.is_empty() {
            let names = recipe.conditions.drain(..).map(|condition| condition.name);
            job.warn(&format!("nets that have learned before cannot read {}, so the model gives one score for every level", list(names, "and")));
        }
        recipe.check(goal)?;
        if !rare.is_empty() {
            job.warn(&format!(
                "{} of {} labels are on fewer than {} molecules, too few to learn, and are left out: {}. The option `min_positives` sets that number",
                rare.len(),
                rare.len() + labels.len(),
                recipe.min_positives,
                some_of(rare.iter().map(String::as_str))
            ));
        }
        let start = WarmStart::of(&recipe, &labels, job)?;
        let deals = folding.deal(data, recipe.seed, job)?;
        let auxiliary = match &std::mem::take(&mut recipe.auxiliary_data)[..] {
            [] => None,
            sets => {
                let auxiliary = Auxiliary::of(sets, job)?;
                let stage = job.stage("Learning the auxiliary data", auxiliary.work());
                let whole = auxiliary.fit(data.withheld().iter(), recipe.seed, &stage)?;
                recipe.estimator = Some(whole.estimator.clone());
                Some((auxiliary, whole))
            }
        };
        let encoder = recipe.encoder();
        let columns = encoder.read_columns(records.len(), Some(&data.table()), job)?;
        let mut inputs = encoder.encode(
            &data.molecules(),
            columns.view(),
            &job.stage("Encoding", records.len()),
        )?;
        let read = encoder
            .columns
            .iter()
            .chain(encoder.conditions.iter().map(|condition| &condition.name));
        inputs.origins = data.origins(
            &read.map(String::as_str).collect_vec(),
            &recipe.source_weights,
        );
        let syllabus = |_| Syllabus::new(data.distinct_molecules(), &recipe.relatives, &encoder);
        let syllabus = recipe.student.as_ref().map(syllabus);
        (recipe.unlabelled, recipe.relatives) = Default::default();
        let domain = ApplicabilityDomain::of(
            &data.distinct_molecules(),
            start
                .as_ref()
                .and_then(WarmStart::model)
                .map(|model| &model.domain),
            odorless(goal, &labels).is_some(),
        );
        Ok(Self {
            domain,
            auxiliary,
            data,
            recipe,
            goal,
            labels,
            inputs,
            truth,
            deals,
            start,
            syllabus,
        })
    }

    /// The place of the label `odorless`, if it is learned beside notes.
    pub fn odorless(&self) -> Option<usize> {
        odorless(self.goal, &self.labels)
    }

    /// The molecules of the rows `unseen`, and those that were withheld from the data.
    fn hidden(&self, unseen: &[usize]) -> impl Iterator<Item = &Molecule> {
        unseen
            .iter()
            .map(|&row| &self.data.records()[row].molecule)
            .chain(self.data.withheld())
    }

    /// The inputs of every row, with estimates that owe nothing to the rows `unseen`.
    fn inputs_without(
        &self,
        unseen: &[usize],
        stage: &Stage,
    ) -> Result<Cow<'_, Inputs>, ModelError> {
        let Some((auxiliary, whole)) = &self.auxiliary else {
            return Ok(Cow::Borrowed(&self.inputs));
        };
        let estimated = match unseen {
            [] => whole,
            _ => &auxiliary.fit(self.hidden(unseen), self.recipe.seed, stage)?,
        };
        Ok(Cow::Owned(estimated.unbiased(
            &self.inputs,
            &self.recipe.encoder(),
            &self.data.molecules(),
        )))
    }

    /// Fits a curve to the ratings of the rows `seen`, and puts in their place the positions that they imply.
    fn fit_curve(
        &self,
        seen: &[usize],
        dose: usize,
        truth: &mut Array2<Observation>,
    ) -> Result<DoseResponse, TrainingError> {
        let rating = |&row: &usize| {
            (
                &self.data.records()[row].molecule,
                f64::from(self.inputs.features[[row, dose]]),
                self.truth[[row, 0]],
            )
        };
        let ratings = seen.iter().map(rating).collect_vec();
        let curve = self
            .recipe
            .scale
            .and_then(|top| DoseResponse::fit(&ratings, top))
            .ok_or(TrainingError::NotRising)?;
        for (truth, (_, dose, rating)) in truth.iter_mut().zip(ratings) {
            *truth = rating.map(|rating| curve.position(rating, dose));
        }
        Ok(curve)
    }

    /// Fits the recipe to all but the rows `unseen`. A student comes with its teachers.
    fn fit(
        &self,
        inputs: &Inputs,
        unseen: &[usize],
        run: usize,
        stage: &Stage,
    ) -> Result<(Ensemble, Option<Ensemble>), ModelError> {
        let seen = (0..self.truth.nrows())
            .filter(|row| unseen.binary_search(row).is_err())
            .collect_vec();
        let (inputs, mut truth) = (inputs.select(&seen), self.truth.select(Axis(0), &seen));
        let response = self
            .recipe
            .dose_feature()
            .map(|dose| self.fit_curve(&seen, dose, &mut truth))
            .transpose()?;
        let mut learners = self.recipe.fit(
            &inputs,
            truth.view(),
            self.goal,
            self.start.as_ref(),
            run,
            stage,
        )?;
        learners.readout = self.recipe.readout(self.goal, response);
        let Some((student, syllabus)) = self.recipe.student.as_ref().zip(self.syllabus.as_ref())
        else {
            return Ok((learners, None));
        };

        let (hidden, seed) = (
            self.hidden(unseen).map(Molecule::outline).collect(),
            (self.recipe.seed, (run as u64) << 32),
        );

        let student =
            student.learn(&learners, self.labels.len(), syllabus, &hidden, seed, stage)?;
        Ok((student, Some(learners)))
    }

    /// Fits once without each fold, and once to everything if a `whole` model is wanted.
    pub fn run(&self, whole: bool, job: &Job) -> Result<(HeldOut, Option<Ensemble>), ModelError> {
        let folds = self.deals.iter().enumerate().flat_map(|(repeat, folds)| {
            folds
                .iter()
                .sorted()
                .dedup()
                .map(move |&fold| Some((repeat, fold)))
        });
        let runs = whole.then_some(None).into_iter().chain(folds).collect_vec();
        let student = self.recipe.student.as_ref().map(|student| student.part());
        let work: usize = self
            .recipe
            .parts
            .iter()
            .chain(&student)
            .map(|part| part.work(self.goal))
            .sum();
        let refits = self.auxiliary.as_ref().map_or(0, |(auxiliary, _)| {
            auxiliary.work() * runs.iter().flatten().count()
        });
        let stage = job.stage("Training", runs.len() * work + refits);
        let run = |(place, held_out): (usize, &Option<(usize, usize)>)| {
            let held = |row: &usize| {
                held_out.is_some_and(|(repeat, fold)| self.deals[repeat][*row] == fold)
            };
            let unseen = (0..self.truth.nrows()).filter(held).collect_vec();
            let inputs = self.inputs_without(&unseen, &stage)?;
            let (ensemble, teachers) =
                self.fit(&inputs, &unseen, place + usize::from(!whole), &stage)?;
            // A fold's learners are let go at once: a forest for many labels is large.
            Ok::<_, ModelError>(match *held_out {
                None => itertools::Either::Left(ensemble),
                Some((repeat, _)) => itertools::Either::Right(
                    self.test(&inputs, &ensemble, teachers, repeat, unseen),
                ),
            })
        };
        let results: Vec<_> = runs
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(run)
            .collect::<Result<_, _>>()?;
        let (mut model, tests): (Vec<Ensemble>, Vec<Tested>) =
            results.into_iter().partition_map(|result| result);

        let count = self.truth.nrows();
        let gathered = |of: fn(&Tested) -> Option<&Array2<f64>>| {
            let mut all = Array2::zeros((self.deals.len() * count, self.labels.len()));
            for test in &tests {
                for (row, scores) in test.rows.iter().zip(of(test)?.rows()) {
                    all.row_mut(test.repeat * count + row).assign(&scores);
                }
            }
            Some(all)
        };
        let mut scores = gathered(|test| Some(&test.scores)).unwrap_or_default();
        let mut teachers = gathered(|test| test.teachers.as_ref());
        let singles = tests
            .iter()
            .flat_map(|test| &test.areas)
            .copied()
            .filter(|area| area.is_finite())
            .collect_vec();
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(TrainingError::Diverged.into());
        }
        let calibration = self.calibrate(&mut scores);
        self.fade(&mut scores);
        let (mut cases, thresholds) = self.decide(scores);
        teachers.iter_mut().for_each(|scores| self.fade(scores));
        cases.teachers = teachers;
        let margins = self.margins(&mut cases);
        let (cases, overlap) = self.without_overlap(cases);
        let single_auroc = (!singles.is_empty() && overlap.is_none()).then(|| mean(&singles));
        Ok((
            HeldOut {
                cases,
                thresholds,
                margins,
                calibration,
                single_auroc,
                overlap,
            },
            model.pop(),
        ))
    }

    /// The cases that are new to the model that training started from, if they are enough to score.
    fn without_overlap(&self, cases: ScoredCases) -> (ScoredCases, Option<Overlap>) {
        let count = self.truth.nrows();
        let new_to = |model: &Trained| {
            self.data
                .records()
                .iter()
                .positions(|record| !model.domain.has_seen(&record.molecule))
                .collect_vec()
        };
        let strangers = self.start.as_ref().and_then(WarmStart::model).map(new_to);
        let Some(strangers) = strangers.filter(|strangers| strangers.len() < count) else {
            return (cases, None);
        };
        let rows = (0..self.deals.len())
            .flat_map(|repeat| strangers.iter().map(move |row| repeat * count + row));
        let new = cases.only(&rows.collect_vec());
        let scored = strangers.len() < MIN_MOLECULES || new.all().is_none();
        (
            if scored { cases } else { new },
            Some(Overlap {
                molecules: count - strangers.len(),
                scored,
            }),
        )
    }

    fn test(
        &self,
        inputs: &Inputs,
        ensemble: &Ensemble,
        teachers: Option<Ensemble>,
        repeat: usize,
        rows: Vec<usize>,
    ) -> Tested {
        let (inputs, truth) = (
            inputs.select(&rows),
            self.truth.select(Axis(0), &rows).mapv(Observation::exact),
        );
        let area = |(_, scores): &(f64, Array2<f64>)| {
            let areas = by_label(scores.view(), truth.view(), auroc);
            mean(&areas.into_iter().flatten().collect_vec())
        };
        let of_single_nets = ensemble.members.len() == 1
            && !ensemble.members[0].nets().is_empty()
            && self.data.targets().is_empty()
            && teachers.is_none();
        let votes = if of_single_nets {
            ensemble.votes(&inputs)
        } else {
            Vec::new()
        };
        Tested {
            repeat,
            rows,
            scores: ensemble.predict(&inputs),
            teachers: teachers.map(|teachers| teachers.predict(&inputs)),
            areas: votes.iter().map(area).collect(),
        }
    }
}
