//! Which of the bundled models answers a question.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use sillage_base::suggest::excerpt;

use crate::Context;
use crate::data::Level;
use crate::data::public::potency::{DILUTION, INTENSITY};
use crate::data::units::Medium;
use crate::model::{Model, ModelError, Panel, Trained, as_label, bundled, is_potency};

/// The bundled model of the grade or the amount that `label` names, such as "strength". Potency is a low
/// threshold in air.
fn number(label: &str) -> Option<&'static str> {
    let (label, is_threshold) = as_label(label);
    let label = if is_threshold {
        Medium::Air.target()
    } else {
        &label
    };
    bundled::NUMBERS.into_iter().find(|&name| name == label)
}

impl Context {
    /// Some bundled models, side by side. Those that have not been read yet are read at the same time.
    pub(crate) fn panel<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Panel, ModelError> {
        let names = names.into_iter().unique().collect_vec();
        Panel::new(self.install(|| {
            names
                .into_par_iter()
                .with_max_len(1)
                .map(bundled::open)
                .collect::<Result<_, _>>()
        })?)
    }

    /// A bundled model by its name, or any other by the path of its file.
    pub fn model(&self, name: &str) -> Result<Arc<Trained>, ModelError> {
        bundled::open(name)
    }

    /// The models that say what a molecule is like: its scent, strength, volatility, tenacity and thresholds.
    pub fn usual_models(&self) -> Result<Panel, ModelError> {
        self.panel(bundled::usual())
    }

    /// `models` at a dilution. If none of them has learned from dilutions, the bundled model of intensity joins them.
    pub fn diluted(&self, models: &Panel, dilution: &Level) -> Result<Panel, ModelError> {
        dilution.dilution()?;
        let mut models = models.models().to_vec();
        if !models.iter().any(|model| model.knows(DILUTION)) {
            models.push(bundled::open(INTENSITY)?);
        }
        Panel::new(models)?.at(&[(DILUTION, dilution.clone())])
    }

    /// The model that explains `label` at a dilution: the one that is `given`, or else the bundled one of intensity.
    pub fn explained_at(
        &self,
        given: Option<Panel>,
        label: Option<&str>,
        dilution: &Level,
    ) -> Result<Panel, ModelError> {
        dilution.dilution()?;
        let model = match (given, label) {
            (Some(given), _) => given,
            (None, Some(label)) if number(label) != Some(INTENSITY) => {
                return Err(ModelError::Undiluted(excerpt(label)));
            }
            (None, _) => self.panel([INTENSITY])?,
        };
        model.at(&[(DILUTION, dilution.clone())])
    }

    /// The bundled model that has `labels`, or several side by side if no one has them all.
    pub fn model_for(&self, labels: &[&str]) -> Result<Panel, ModelError> {
        match labels
            .iter()
            .exactly_one()
            .ok()
            .and_then(|only| number(only))
        {
            Some(name) => self.panel([name]),
            None => self.scent_model_with(labels),
        }
    }

    /// The scent model, beside the models of the numbers among `labels`.
    pub fn scent_model_with(&self, labels: &[&str]) -> Result<Panel, ModelError> {
        self.panel(
            [bundled::SCENT]
                .into_iter()
                .chain(labels.iter().filter_map(|label| number(label)))
                .chain(
                    labels
                        .iter()
                        .any(|label| is_potency(label))
                        .then_some(Medium::Water.target()),
                ),
        )
    }

    /// Does `work` on this context's threads, with the model that is `given`, or else the one for `labels`.
    pub(super) fn with_model<T: Send, E: From<ModelError> + Send>(
        &self,
        given: Option<&dyn Model>,
        labels: &[&str],
        work: impl FnOnce(&dyn Model) -> Result<T, E> + Send,
    ) -> Result<T, E> {
        self.install(|| match given {
            Some(model) => work(model),
            None => work(&self.model_for(labels)?),
        })
    }
}
