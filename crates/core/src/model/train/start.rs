//! Starting from the weights of another model, and scoring honestly after that.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sillage_base::Job;
use sillage_learn::net::{DenseOptions, Net, Pretrained};

use super::pretraining;
use crate::model::{Model, ModelError, Part, Recipe, Trained, TrainingError, bundled, find_output};

/// The nets from which new ones are trained.
pub enum WarmStart {
    /// Those of a model, and for each new label the old output of the same name.
    Model(Arc<Trained>, Vec<Option<usize>>),
    /// Nets that know only descriptors.
    Pretrained(Vec<Net>),
}

impl Trained {
    /// The settings of its first learner, if that is nets that read no columns.
    fn as_start(&self) -> Result<Part, ModelError> {
        match &self.recipe().served().parts[..] {
            [part, ..]
                if !self.ensemble.members[0].nets().is_empty()
                    && part.usage.columns.is_empty()
                    && self.conditions().is_empty()
                    && !self.reads_estimates() =>
            {
                Ok(part.clone())
            }
            _ => Err(TrainingError::StartIsNoNet {
                model: self.name().to_owned(),
            }
            .into()),
        }
    }

    /// The settings with which training goes on from it: the nets keep their layout, and take small steps.
    pub fn fine_tuning(&self) -> Result<serde_json::Value, ModelError> {
        let mut settings = json!(self.as_start()?);
        if self.recipe().student.is_some() {
            // A student had nothing to hold back, but real labels are noisy.
            let usual = DenseOptions::default();
            (settings["dropout"], settings["weight_decay"]) =
                (json!(usual.dropout), json!(usual.weight_decay));
        }
        (
            settings["learning_rate"],
            settings["epochs"],
            settings["batch"],
        ) = (json!(0.001), json!(20), json!(16));
        Ok(settings)
    }
}

impl WarmStart {
    /// Opens the model that `recipe` starts from, or pretrains, if it asks for either.
    pub fn of(recipe: &Recipe, labels: &[String], job: &Job) -> Result<Option<Self>, ModelError> {
        let name = match (&recipe.start, recipe.pretrain) {
            (None, 0) => return Ok(None),
            (None, _) => return Ok(Some(Self::Pretrained(pretraining::nets(recipe, job)?))),
            (Some(name), 0) => name,
            _ => {
                return Err(TrainingError::StartAndPretrain.into());
            }
        };
        let model = bundled::open(name)?;
        let layout = |part: &Part| (part.learner.net(0, 0).map(|net| net.1), part.encoder());
        if recipe.parts.iter().map(layout).collect_vec() != [layout(&model.as_start()?)] {
            return Err(TrainingError::StartHasOtherLayout {
                model: name.clone(),
            }
            .into());
        }
        let source = |label: &String| {
            let found = find_output(name, model.outputs(), Some(label)).ok();
            found.filter(|&old| model.outputs()[old].is_yes_or_no())
        };
        let sources = labels.iter().map(source).collect();
        Ok(Some(Self::Model(model, sources)))
    }

    /// The model, if it is one.
    pub fn model(&self) -> Option<&Trained> {
        match self {
            Self::Model(model, _) => Some(model),
            Self::Pretrained(_) => None,
        }
    }

    /// What the new net with this number starts from.
    pub fn pretrained(&self, number: usize) -> Option<Pretrained<'_>> {
        Some(match self {
            Self::Model(model, sources) => Pretrained::Whole(
                model.ensemble.members[0]
                    .nets()
                    .iter()
                    .cycle()
                    .nth(number)?,
                sources,
            ),
            Self::Pretrained(nets) => Pretrained::Body(nets.get(number)?),
        })
    }
}

/// The molecules of a cross-validation that the starting model had learned from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overlap {
    /// How many they are.
    pub molecules: usize,
    /// Whether they are scored all the same, because the others are too few.
    pub scored: bool,
}
