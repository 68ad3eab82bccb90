//! Why a molecule has a note, or has not.

use sillage_chem::Molecule;

use crate::Context;
use crate::data::words::word;
use crate::explain::{
    Attribution, CounterfactualOptions, Counterfactuals, ExplainError, Feature, FeatureKind, Lime,
    LimeOptions, Membership, Players, Question, Scent, ScentOptions, Search, ShapOptions,
    bundled_scents,
};
use crate::model::{Model, Prediction};
use crate::neighbors::{NeighborOptions, Space};

/// A feature is typical of a scent if this share of its molecules have it.
const TYPICAL: f64 = 0.2;

/// What [`Context::why`] explains, and how.
#[derive(Clone, Default)]
pub struct WhyOptions<'a> {
    /// The note or the number to explain. If absent, it is the likeliest note.
    pub label: Option<&'a str>,
    /// If absent, the bundled model that has the label.
    pub model: Option<&'a dyn Model>,
    /// The vocabulary of the findings.
    pub features: FeatureKind,
    /// How many counterfactuals to find.
    pub counterfactuals: CounterfactualOptions,
    /// Whether named edits are tried first for those. If absent they are, unless a `space` is given.
    pub edits: Option<bool>,
    /// How neighbors are made. If absent, [`DISTINCT`](Self::DISTINCT) mutants are drawn with the context's seed.
    pub neighbors: Option<NeighborOptions>,
    /// Neighbors that are already made.
    pub space: Option<&'a Space>,
    /// The explained scent among whose families the molecule is placed. If absent, the bundled one, if there is one.
    pub scent: Option<&'a Scent>,
}

impl WhyOptions<'_> {
    /// A large molecule has thousands of rare mutants, and this many of them say nearly as much as all.
    pub const DISTINCT: usize = 2_000;
}

/// The evidence on one score of one molecule.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The molecule's family, if the note has families.
    pub membership: Option<Membership>,
    /// The features that move the score among the molecule's neighbors.
    pub surrogate: Lime,
    /// The Shapley values, for a grade or an amount.
    pub attribution: Option<Attribution>,
    /// The nearest molecules with another verdict.
    pub counterfactuals: Counterfactuals,
}

impl Context {
    /// Explains one score of a molecule. The surrogate and the counterfactuals share one scored space.
    pub fn why(
        &self,
        molecule: &Molecule,
        options: WhyOptions,
    ) -> Result<Explanation, ExplainError> {
        let neighbors = options.neighbors.unwrap_or_else(|| NeighborOptions {
            distinct: Some(WhyOptions::DISTINCT),
            seed: self.settings.seed,
            ..NeighborOptions::default()
        });
        let job = &self.job;
        self.with_model(options.model, options.label.as_slice(), |model| {
            let prediction = Prediction::of(model, molecule, job)?;
            let leading = prediction
                .notes()
                .map(|note| note.0)
                .chain(prediction.top())
                .next();
            let index = prediction.find(
                options
                    .label
                    .or(leading.map(|output| output.label.as_str())),
            )?;
            let question = Question { prediction, index };
            let bundled = bundled_scents(model, &[index], &ScentOptions::default());
            let scent = options
                .scent
                .or(bundled.as_ref().and_then(|scents| scents.first()));
            let label = &question.output().label;
            if let Some(other) = scent.filter(|scent| word(&scent.label) != word(label)) {
                return Err(ExplainError::OtherScent(other.label.clone(), label.clone()));
            }
            let edits = options.edits.unwrap_or(options.space.is_none());
            let space = match options.space {
                Some(given) => given,
                // A grade or an amount changes in small steps, which only the many mutants can resolve.
                None if edits && question.output().is_yes_or_no() => {
                    &Space::sample(molecule, &neighbors, job)?.with_edits(job)?
                }
                None => &Space::sample(molecule, &neighbors, job)?,
            };
            let fitting = LimeOptions {
                features: options.features,
                ..LimeOptions::default()
            };
            let search = Search {
                regulations: self.regulations(),
                edits,
                space: Some(space),
                neighbors: &neighbors,
            };
            // A chemist can change a part of the molecule, and cannot change an estimate.
            let players = model
                .trained()
                .filter(|model| model.reads_estimates())
                .map(|_| Players::Fragments);
            let shap = ShapOptions {
                players,
                seed: neighbors.seed,
                ..ShapOptions::default()
            };
            let attribute = || Attribution::of(model, question.clone(), None, None, shap, job);
            let place = |scent: &Scent| Membership::of(model, &question, &scent.families, job);
            let is_typical = |feature: &Feature| {
                let comparable =
                    scent.filter(|it| it.options.surrogate.features == options.features);
                comparable.is_none_or(|scent| scent.shares.get(&feature.name) >= Some(&TYPICAL))
            };
            Ok(Explanation {
                membership: scent.map(place).transpose()?.flatten(),
                surrogate: Lime::fit(model, question.clone(), space, fitting, job)?
                    .with_knockouts(model, space, job)?
                    .informative(is_typical),
                counterfactuals: Counterfactuals::find(
                    model,
                    question.clone(),
                    search,
                    options.counterfactuals,
                    job,
                )?,
                attribution: (!question.output().is_yes_or_no())
                    .then(attribute)
                    .transpose()?,
            })
        })
    }
}
