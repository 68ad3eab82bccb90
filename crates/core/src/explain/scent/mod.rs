//! What makes molecules smell of a scent: its families, and one surrogate over the neighbors of its molecules.

mod bundled;
mod contrast;
mod fit;
mod survey;

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sillage_base::Job;

use self::survey::Survey;
use super::family::{Evidence, Families, NearestScent};
use super::population::{Census, Population};
use super::{ExplainError, Feature, LimeOptions, rounded};
use crate::data::odorants;
use crate::model::Model;
use crate::neighbors::NeighborOptions;
use crate::table::{Cell, Table};

pub use bundled::bundled_scents;
pub use contrast::{Contrast, Difference};

/// The samples for each molecule, as in the scent paper.
pub const SCENT_SAMPLES: usize = 200;
/// The scent paper trusts an explanation if the model's held-out AUROC is above this...
pub const TRUSTED_AUROC: f64 = 0.8;
/// ...and its recall above this.
pub const TRUSTED_RECALL: f64 = 0.7;
/// The most odorants that are given as examples.
const MAX_EXAMPLES: usize = 3;

/// How a scent is explained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScentOptions {
    /// The surrogate.
    pub surrogate: LimeOptions,
    /// The neighbors of each molecule.
    pub sampling: NeighborOptions,
}

impl Default for ScentOptions {
    fn default() -> Self {
        Self {
            surrogate: LimeOptions::default(),
            sampling: NeighborOptions {
                samples: SCENT_SAMPLES,
                ..NeighborOptions::default()
            },
        }
    }
}

/// A feature that significantly moves a scent's score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScentFinding {
    /// The feature.
    #[serde(flatten)]
    pub feature: Feature,
    /// What having it adds to the score; in log-odds for a probability.
    pub effect: f64,
    /// The effect over its standard error.
    pub t: f64,
    /// The share of the scent's typical molecules that have it.
    pub share: f64,
    /// Whether it says something about this scent in particular: many of its molecules have what
    /// raises it, or what lowers it does so more than it lowers other scents.
    pub telling: bool,
}

/// The explanation of one scent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scent {
    /// The scent.
    pub label: String,
    /// The name of the model that is explained.
    pub model: String,
    /// That model's [checksum](Model::checksum).
    pub checksum: Option<String>,
    /// The name of the data that the molecules come from.
    pub data: String,
    /// Whether the data records the scent for them. If not, the model predicts it.
    pub recorded: bool,
    /// How it was made.
    pub options: ScentOptions,
    /// The number of molecules that have the scent.
    pub molecules: usize,
    /// The number of neighbors that the surrogate was fitted to.
    pub neighbors: usize,
    /// The weighted correlation between the surrogate and the model.
    pub correlation: f64,
    /// The model's held-out AUROC for the scent.
    pub auroc: Option<f64>,
    /// The model's held-out recall for the scent.
    pub recall: Option<f64>,
    /// The structural families that make it.
    #[serde(flatten)]
    pub families: Families,
    /// The scent that most often goes with it.
    pub nearest: Option<NearestScent>,
    /// What raises it and then what lowers it, each with the most important first.
    pub findings: Vec<ScentFinding>,
    /// The bundled odorants that the model scores highest, if they reach the threshold.
    pub examples: Vec<String>,
    /// The share of the molecules that have each feature, by its name, where that is not 0.
    pub shares: BTreeMap<String, f64>,
}

impl Scent {
    /// Explains the outputs of `model` at `indices`. Each molecule is sampled and scored once.
    pub fn explain(
        model: &dyn Model,
        indices: &[usize],
        population: &Population,
        options: &ScentOptions,
        job: &Job,
    ) -> Result<Vec<Self>, ExplainError> {
        if let Some(&index) = indices
            .iter()
            .find(|&&index| !model.outputs()[index].is_yes_or_no())
        {
            return Err(ExplainError::NoScent(model.outputs()[index].label.clone()));
        }
        let census = Census::of(model, population, job)?;
        let survey = Survey::of(model, indices, &census, options, job)?;
        let evidence = Evidence::of(model, &census, job)?;
        let known = odorants::molecules();
        let scores = model.score(known, &job.quiet())?;
        let checksum = model.checksum();

        let stage = job.stage("Fitting", indices.len());
        let explain = |&index: &usize| {
            let output = &model.outputs()[index];
            let fitted = fit::fit(&survey, index, output.scale, options.surrogate)?;
            let families = Families::find(&evidence, index);
            let examples = (0..known.len())
                .filter(|&row| output.accepts(scores[[row, index]]))
                .sorted_by(|&a, &b| scores[[b, index]].total_cmp(&scores[[a, index]]))
                // Stereoisomers are one example.
                .unique_by(|&row| known[row].without_stereo().ok())
                .map(|row| odorants::all()[row].name.to_owned());
            stage.advance(1)?;
            Ok(Self {
                label: output.label.clone(),
                model: model.name().to_owned(),
                checksum: checksum.clone(),
                data: population.name().to_owned(),
                recorded: census.is_recorded(index),
                options: options.clone(),
                molecules: families.held_out.total,
                neighbors: fitted.neighbors,
                correlation: rounded(fitted.correlation),
                auroc: output.skill.map(|skill| rounded(skill.auroc)),
                recall: output.skill.map(|skill| rounded(skill.recall)),
                families,
                nearest: NearestScent::of(&evidence, index),
                findings: fitted.findings,
                examples: examples.take(MAX_EXAMPLES).collect(),
                shares: fitted.shares,
            })
        };
        indices.par_iter().map(explain).collect()
    }

    /// Whether the model passes the scent paper's rule; nothing if it has no held-out scores.
    pub fn trusted(&self) -> Option<bool> {
        Some(self.auroc? > TRUSTED_AUROC && self.recall? > TRUSTED_RECALL)
    }

    /// A row for each finding.
    pub fn table(&self) -> Table {
        let row = |finding: &ScentFinding| -> [Cell; 6] {
            [
                finding.feature.name.as_str().into(),
                finding.feature.smarts.as_str().into(),
                finding.effect.into(),
                finding.t.into(),
                finding.share.into(),
                finding.telling.into(),
            ]
        };
        Table::new(
            ["name", "smarts", "effect", "t", "share", "telling"],
            self.findings.iter().map(row),
        )
    }
}
