//! Which of the bundled models answers a question.

use std::sync::Arc;

use itertools::Itertools;

use crate::Context;
use crate::model::{Model, ModelError, Panel, Trained, bundled};

/// The bundled model of the grade or the amount that `label` names, such as "strength".
fn number(label: &str) -> Option<&'static str> {
    bundled::USUAL[1..]
        .iter()
        .copied()
        .find(|name| name.eq_ignore_ascii_case(label.trim()))
}

fn panel<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Panel, ModelError> {
    Panel::new(
        names
            .into_iter()
            .unique()
            .map(bundled::open)
            .try_collect()?,
    )
}

impl Context {
    /// A bundled model by its name, or any other by the path of its file.
    pub fn model(&self, name: &str) -> Result<Arc<Trained>, ModelError> {
        bundled::open(name)
    }

    /// The models that say what a molecule is like: scent, strength, volatility and tenacity.
    pub fn usual_models(&self) -> Result<Panel, ModelError> {
        panel(bundled::USUAL)
    }

    /// The bundled model that has `labels`, or several side by side if no one has them all.
    pub fn model_for(&self, labels: &[&str]) -> Result<Panel, ModelError> {
        match labels
            .iter()
            .exactly_one()
            .ok()
            .and_then(|only| number(only))
        {
            Some(name) => panel([name]),
            None => self.scent_model_with(labels),
        }
    }

    /// The scent model, beside the models of the numbers among `labels`.
    pub fn scent_model_with(&self, labels: &[&str]) -> Result<Panel, ModelError> {
        panel(
            [bundled::SCENT]
                .into_iter()
                .chain(labels.iter().filter_map(|label| number(label))),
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
