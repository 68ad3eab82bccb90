//! What makes molecules smell of a scent.

use itertools::Itertools;

use crate::Context;
use crate::data::LoadOptions;
use crate::data::public::catalog;
use crate::explain::{Contrast, ExplainError, Population, Scent, ScentOptions, bundled_scents};
use crate::model::{Model, ODORLESS, find_output};

/// Whose scents are explained, on which molecules, and how.
#[derive(Clone, Default)]
pub struct ScentRequest<'a> {
    /// If absent, the bundled model that has the scents.
    pub model: Option<&'a dyn Model>,
    /// If absent, the public data set that the model learned from.
    pub data: Option<&'a Population>,
    /// If absent, the usual ones with the context's seed.
    pub options: Option<ScentOptions>,
}

impl Context {
    /// Explains one scent. For a bundled model and the usual options, the answer is bundled too.
    pub fn why_scent(
        &self,
        label: Option<&str>,
        request: ScentRequest,
    ) -> Result<Scent, ExplainError> {
        let choose =
            |model: &dyn Model| Ok(vec![find_output(model.name(), model.outputs(), label)?]);
        let scent = self
            .explain_scents(label.as_slice(), request, choose)?
            .pop();
        scent
            .filter(|scent| scent.molecules > 0)
            .ok_or(ExplainError::NoMolecules)
    }

    /// Explains some scents, or all of the model's. Each molecule is sampled and scored once.
    pub fn why_scents(
        &self,
        labels: Option<&[&str]>,
        request: ScentRequest,
    ) -> Result<Vec<Scent>, ExplainError> {
        let choose = |model: &dyn Model| {
            let find = |label: &&str| Ok(find_output(model.name(), model.outputs(), Some(label))?);
            match labels {
                Some(labels) => labels.iter().map(find).collect(),
                None => Ok(model
                    .outputs()
                    .iter()
                    .positions(|output| output.label != ODORLESS)
                    .collect()),
            }
        };
        self.explain_scents(labels.unwrap_or_default(), request, choose)
    }

    /// What separates two scents.
    pub fn contrast_scents(
        &self,
        labels: [&str; 2],
        request: ScentRequest,
    ) -> Result<Contrast, ExplainError> {
        let scents = self.why_scents(Some(&labels), request)?;
        Contrast::of(scents.try_into().expect("each label should be explained"))
    }

    /// Explains the outputs whose indices `choose` gives.
    fn explain_scents(
        &self,
        labels: &[&str],
        request: ScentRequest,
        choose: impl FnOnce(&dyn Model) -> Result<Vec<usize>, ExplainError> + Send,
    ) -> Result<Vec<Scent>, ExplainError> {
        let options = request.options.unwrap_or_else(|| {
            let mut usual = ScentOptions::default();
            usual.sampling.seed = self.settings.seed;
            usual
        });
        self.with_model(request.model, labels, |model| {
            let indices = choose(model)?;
            let population = match request.data {
                Some(given) => given,
                None => match bundled_scents(model, &indices, &options) {
                    Some(scents) => return Ok(scents),
                    None => &self.training_data(model)?,
                },
            };
            Scent::explain(model, &indices, population, &options, &self.job)
        })
    }

    /// The whole public data set that `model` learned a part of.
    fn training_data(&self, model: &dyn Model) -> Result<Population, ExplainError> {
        // The name of a part of a data set starts with the name of the whole.
        let name = model
            .trained()
            .and_then(|model| model.data().split(',').next());
        let source = name
            .and_then(|name| catalog::find(name).ok())
            .ok_or(ExplainError::NeedsData)?;
        Ok(Population::Labelled(
            self.dataset(source.name, &LoadOptions::default())?,
        ))
    }
}
