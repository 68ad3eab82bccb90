//! What a model says of one molecule.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use sillage_base::Job;
use sillage_chem::Molecule;

use super::{Applicability, Estimates, Model, ModelError, ODORLESS, Output, Scale, find_output};
use crate::table::{Cell, Table};

/// A model's scores for one molecule, and how far to trust them.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The model's name.
    pub model: Arc<str>,
    /// The model's outputs.
    pub outputs: Arc<[Output]>,
    /// The conditions that the scores hold at, such as "dilution 0.001", unless the molecule's row gave them.
    pub conditions: Arc<[String]>,
    /// The molecule.
    pub molecule: Molecule,
    /// A score for each output.
    pub scores: Vec<f64>,
    /// For each, the standard deviation among the members of an ensemble.
    pub spreads: Vec<Option<f64>>,
    /// For the index of each amount, the range in which four true values of five lie.
    pub intervals: BTreeMap<usize, [f64; 2]>,
    /// How the molecule relates to the training set, if the model has one.
    pub applicability: Option<Applicability>,
}

/// A prediction for each molecule. `rows` are those of the table that they come from, if any.
pub fn predict(
    model: &dyn Model,
    molecules: &[Molecule],
    rows: Option<&Table>,
    job: &Job,
) -> Result<Vec<Prediction>, ModelError> {
    let Estimates { scores, spreads } = model.estimate(molecules, rows, job)?;
    let domains = model.domains();
    let stage = job.stage("Comparing with the training set", molecules.len());
    let members = model.trained_models();
    // An amount that reads estimates has learned from many more molecules than its own, and its interval widens with
    // the distance from those. Beside another model, it leaves the questions of size and similarity to that.
    let assess = |molecule: &Molecule| {
        let each = domains.iter().zip(&members).enumerate();
        each.map(|(place, ((_, domain), own))| {
            domain.assess(
                molecule,
                place > 0 && own.reads_estimates() && own.outputs()[0].scale == Scale::Amount,
            )
        })
        .collect_vec()
    };

    // The place of each output's model among the domains.
    let owners = members
        .iter()
        .enumerate()
        .flat_map(|(place, own)| vec![place; own.outputs().len()])
        .collect_vec();
    let (name, outputs): (Arc<str>, Arc<[Output]>) = (model.name().into(), model.outputs().into());
    let conditions: Arc<[String]> = model.fixed_conditions(rows).into();
    let amounts = outputs
        .iter()
        .positions(|output| output.margin.is_some())
        .collect_vec();
    let prediction = |&row: &usize| {
        let (applicabilities, scores) = (assess(&molecules[row]), scores.row(row).to_vec());
        let interval = |index: usize| {
            let margin = outputs[index]
                .margin?
                .at(applicabilities[*owners.get(index)?].similarity);
            Some((index, [scores[index] - margin, scores[index] + margin]))
        };
        Prediction {
            model: name.clone(),
            outputs: outputs.clone(),
            conditions: conditions.clone(),
            molecule: molecules[row].clone(),
            spreads: spreads
                .row(row)
                .iter()
                .map(|&spread| spread.is_finite().then_some(spread))
                .collect(),
            intervals: amounts.iter().copied().filter_map(interval).collect(),
            applicability: Applicability::joined(
                domains.iter().map(|domain| domain.0).zip(applicabilities),
            ),
            scores,
        }
    };
    Ok(stage.map(&(0..molecules.len()).collect_vec(), prediction)?)
}

impl Prediction {
    /// The prediction of `model` for one molecule.
    pub fn of(model: &dyn Model, molecule: &Molecule, job: &Job) -> Result<Self, ModelError> {
        Ok(predict(model, std::slice::from_ref(molecule), None, &job.quiet())?.remove(0))
    }

    /// The index of an output.
    pub fn find(&self, label: Option<&str>) -> Result<usize, ModelError> {
        find_output(&self.model, &self.outputs, label)
    }

    /// The index of an output that it may well lack.
    pub fn find_own(&self, label: &str) -> Option<usize> {
        self.outputs.iter().position(|output| output.label == label)
    }

    /// The spread of one of its outputs.
    pub fn spread(&self, output: &Output) -> Option<f64> {
        self.spreads[self.find_own(&output.label)?]
    }

    /// The 80% interval of one of its outputs.
    pub fn interval(&self, output: &Output) -> Option<[f64; 2]> {
        self.intervals.get(&self.find_own(&output.label)?).copied()
    }

    fn scored(&self) -> impl Iterator<Item = (&Output, f64)> {
        self.outputs.iter().zip(self.scores.iter().copied())
    }

    /// Each output of yes or no with its score, the highest first.
    pub fn ranked(&self) -> impl Iterator<Item = (&Output, f64)> {
        let labels = self.scored().filter(|(output, _)| output.is_yes_or_no());
        labels.sorted_by(|a, b| b.1.total_cmp(&a.1))
    }

    /// Each grade and amount with its score.
    pub fn numbers(&self) -> impl Iterator<Item = (&Output, f64)> {
        self.scored().filter(|(output, _)| !output.is_yes_or_no())
    }

    /// The name of the level that `score` has, if `output` is a grade. Where the grades start at `odorless`
    /// and that is a label too, the label decides: no molecule is graded odorless while it has notes.
    pub fn level<'a>(&self, output: &'a Output, score: f64) -> Option<&'a str> {
        let level = output.level(score)?;
        let label = self
            .find_own(ODORLESS)
            .filter(|_| output.levels[0] == ODORLESS);
        Some(
            match label.map(|label| self.outputs[label].accepts(self.scores[label])) {
                Some(true) => ODORLESS,
                Some(false) if level == ODORLESS && self.notes().next().is_some() => {
                    &output.levels[1]
                }
                _ => level,
            },
        )
    }

    /// Whether it is graded odorless, so that it has no threshold, and nothing of it lasts.
    pub fn is_odorless(&self) -> bool {
        self.numbers()
            .any(|(output, score)| self.level(output, score) == Some(ODORLESS))
    }

    /// The label with the highest score, or else the first number.
    pub fn top(&self) -> Option<&Output> {
        self.ranked()
            .chain(self.numbers())
            .next()
            .map(|(output, _)| output)
    }

    /// The outputs whose threshold the molecule reaches, the highest score first.
    pub fn notes(&self) -> impl Iterator<Item = (&Output, f64)> {
        self.ranked()
            .filter(|(output, score)| output.accepts(*score))
    }

    /// A sentence for the user, if the molecule is unlike what the model learned from.
    pub fn warning(&self) -> Option<String> {
        let objection = self.applicability.as_ref()?.objection.as_ref()?;
        Some(format!(
            "This molecule is outside what the model knows: {objection}."
        ))
    }

    /// A row for each output: the grades and amounts, and then the others from the highest score down.
    pub fn table(&self) -> Table {
        let row = |(output, score): (&Output, f64)| -> [Cell; 7] {
            let decided = output.is_yes_or_no();
            [
                output.label.as_str().into(),
                score.into(),
                self.spread(output).into(),
                decided.then_some(output.threshold).into(),
                decided.then(|| output.accepts(score)).into(),
                output.skill.map(|skill| skill.auroc).into(),
                self.level(output, score).into(),
            ]
        };
        let columns = [
            "label",
            "score",
            "spread",
            "threshold",
            "present",
            "auroc",
            "grade",
        ];
        Table::new(columns, self.numbers().chain(self.ranked()).map(row))
    }
}
