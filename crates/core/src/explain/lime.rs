//! LIME (Ribeiro et al. 2016) for one molecule: a surrogate fitted to its neighbors.

use itertools::{Itertools, izip};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_base::random::scatter;
use sillage_learn::regression::Observation;

use super::features::{Vocabulary, difference};
use super::surrogate::{self, Preferences, Surrogate};
use super::{ExplainError, Feature, FeatureKind, FitMethod, Question};
use crate::model::Model;
use crate::neighbors::Space;
use crate::table::{Cell, Table};

/// What a surrogate is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LimeOptions {
    /// The vocabulary.
    pub features: FeatureKind,
    /// The way to fit it.
    pub fit: FitMethod,
}

/// A feature that significantly moves a molecule's score.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The feature.
    pub feature: Feature,
    /// What having it adds to the score; in log-odds for a probability, except in the published fit.
    pub effect: f64,
    /// The effect over its standard error.
    pub t: f64,
    /// Whether the molecule has it.
    pub present: bool,
    /// Where the molecule has it, by the order of the atoms in its SMILES.
    pub atoms: Vec<usize>,
}

/// What a surrogate found for one molecule.
#[derive(Clone, Debug)]
pub struct Lime {
    /// What it explains.
    pub question: Question,
    /// How it was made.
    pub options: LimeOptions,
    /// The significant findings, the most important first.
    pub findings: Vec<Finding>,
    /// The weighted correlation between the surrogate and the model.
    pub correlation: f64,
    /// The number of neighbors.
    pub neighbors: usize,
    /// The seed that drew them, if they were sampled.
    pub seed: Option<u64>,
}

/// How many times as much a group of the molecule counts as one that it lacks.
const OWN: f64 = 4.0;

/// Breaking a benzene ring leaves double bonds, so "has the ring" and "lacks C=C" fit equally well.
/// The user asked about this molecule, so what it has should speak.
struct OwnFirst<'a> {
    own: &'a [u32],
    vocabulary: &'a Vocabulary,
}

impl Preferences for OwnFirst<'_> {
    const LEAST_SHARE: f64 = 0.015;
    const LEAST_SUPPORT: f64 = 3.0;

    fn favor(&self, feature: u32) -> f64 {
        if self.own.contains(&feature) && !self.vocabulary.is_vague(feature, self.own) {
            OWN
        } else {
            1.0
        }
    }

    /// With both "aldehyde" and "aromatic aldehyde" in a fit, neither effect is that of the group.
    fn clash(&self, a: u32, b: u32) -> bool {
        self.own.contains(&a) == self.own.contains(&b) && self.vocabulary.nested(a, b)
    }
}

impl Lime {
    /// Regresses the change in score, from the base of `space` to each neighbor, on the change in features.
    pub fn fit(
        model: &dyn Model,
        question: Question,
        space: &Space,
        options: LimeOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        let (base, neighbors) = (space.base(), space.neighbors());
        let scores = space.scores(model, job)?;
        let vocabulary = Vocabulary::new(options.features, std::slice::from_ref(base))?;
        let ours = options.features.read(base)?;
        let own = ours
            .iter()
            .filter_map(|&id| vocabulary.number(id))
            .collect_vec();
        // The published fit takes the features themselves, and ours how they change.
        let reference = if options.fit == FitMethod::Paper {
            &[][..]
        } else {
            &ours
        };
        let stage = job.stage("Finding features", neighbors.len());
        let changes = stage.map(neighbors, |neighbor| {
            let theirs = options.features.read(neighbor);
            theirs.map(|theirs| vocabulary.numbered(&difference(reference, &theirs)))
        })?;
        let changes: Vec<_> = changes.into_iter().try_collect()?;
        let (scale, scores) = (question.output().scale, scores.column(question.index));
        let observation = |(cluster, (features, response, weight))| Observation {
            features,
            response,
            weight,
            cluster,
        };

        let surrogate = match options.fit {
            FitMethod::Paper => {
                let weights = space.similarities().iter().copied().map(surrogate::weight);
                let base = (
                    vocabulary.numbered(&difference(reference, &ours)),
                    question.score(),
                    1.0,
                );
                let all = izip!(changes, scores.iter().copied(), weights).chain([base]);
                Surrogate::as_published(
                    &all.enumerate().map(observation).collect_vec(),
                    &vocabulary,
                )
            }
            FitMethod::Select => {
                let linear = |score: f64| surrogate::linear(score, scale, options.fit);
                let responses = scores
                    .iter()
                    .map(|&score| linear(score) - linear(question.score()));
                let all = izip!(changes, responses, surrogate::steady_weights(space))
                    .enumerate()
                    .map(observation);
                let observations = all
                    .filter(|observation| observation.weight > 0.0)
                    .collect_vec();
                // A neighbor's half does not depend on the seed, which would only add to the noise.
                let keys: Vec<u64> = neighbors
                    .par_iter()
                    .map(|neighbor| scatter(neighbor.smiles()))
                    .collect();
                let own = OwnFirst {
                    own: &own,
                    vocabulary: &vocabulary,
                };
                Surrogate::selected(&observations, &keys, vocabulary.len(), scale, &own)
            }
        };

        let findings = surrogate.terms.iter().map(|term| {
            let (feature, present) = (
                vocabulary.describe(term.feature)?,
                own.contains(&term.feature),
            );
            let atoms = if present {
                feature.atoms_in(base)?
            } else {
                Vec::new()
            };
            Ok::<_, ExplainError>(Finding {
                feature,
                effect: term.effect,
                t: term.t,
                present,
                atoms,
            })
        });
        Ok(Self {
            findings: findings.try_collect()?,
            question,
            options,
            correlation: surrogate.correlation,
            neighbors: neighbors.len(),
            seed: space.seed(),
        })
    }

    /// The same without the absent features that say nothing about this molecule. What it has comes first,
    /// and the largest effect first.
    ///
    /// What it lacks is informative if it lacks a note and the feature would bring that, or if nothing that it
    /// has explains a note. `is_typical` says whether molecules with the note have a feature.
    pub fn informative(mut self, is_typical: impl Fn(&Feature) -> bool) -> Self {
        let (is_note, holds) = (self.question.output().is_yes_or_no(), self.question.holds());
        let is_explained = self.findings.iter().any(|it| it.present && it.effect > 0.0);
        let is_missed = |it: &Finding| match holds {
            true => it.effect < 0.0 && !is_explained,
            false => it.effect > 0.0 && is_typical(&it.feature),
        };
        self.findings
            .retain(|it| it.present || is_note && is_missed(it));
        self.findings.sort_by(|a, b| {
            b.present
                .cmp(&a.present)
                .then(b.effect.abs().total_cmp(&a.effect.abs()))
        });
        self
    }

    /// A row for each finding.
    pub fn table(&self) -> Table {
        let row = |finding: &Finding| -> [Cell; 6] {
            [
                finding.feature.name.as_str().into(),
                finding.feature.smarts.as_str().into(),
                finding.effect.into(),
                finding.t.into(),
                finding.present.into(),
                finding.atoms.iter().copied().collect(),
            ]
        };
        Table::new(
            ["name", "smarts", "effect", "t", "present", "atoms"],
            self.findings.iter().map(row),
        )
    }
}
