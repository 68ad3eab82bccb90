//! What a molecule smells of.

use std::sync::{Arc, OnceLock};

use sillage_chem::Molecule;

use crate::Context;
use crate::data::public::known::{Archive, Known, Neighbor, Relation};
use crate::identity::Material;
use crate::model::{Model, ModelError, Prediction};

/// The number of known odorants that are given as evidence.
const RELATIVES: usize = 3;

/// A prediction, with access to what the data sets record of the molecule and of its relatives.
#[derive(Clone, Debug)]
pub struct Smell {
    /// What the model says.
    pub prediction: Prediction,
    /// How the name of the molecule was understood, if that took more than looking it up.
    pub read_as: Option<String>,
    archive: Arc<Archive>,
    /// Settled when it is first shown.
    advises: Arc<OnceLock<bool>>,
}

/// A material's card: what it is, what is recorded of it, and what the bundled models predict.
#[derive(Clone, Debug)]
pub struct Card(pub Smell);

impl Smell {
    /// Takes the records for `prediction` from the data folder of `context`, once they are asked for.
    pub fn new(prediction: Prediction, context: &Context) -> Self {
        Self {
            prediction,
            read_as: None,
            archive: context.archive().clone(),
            advises: Arc::default(),
        }
    }

    /// The same, for a name that was understood in this way.
    pub fn read_as(self, read_as: Option<String>) -> Self {
        Self { read_as, ..self }
    }

    /// What the data sets record of the molecule and of its stereoisomers; nothing without the data.
    pub fn recorded(&self) -> Vec<(Relation, &Known)> {
        self.archive.about(&self.prediction.molecule)
    }

    /// The nearest odorants whose notes are recorded, the molecule included; nothing without the data.
    pub fn evidence(&self) -> Vec<Neighbor<'_>> {
        self.archive.nearest(&self.prediction.molecule, RELATIVES)
    }

    /// Whether all the files of records are there.
    pub fn has_all_records(&self) -> bool {
        self.archive.is_complete()
    }

    /// Whether it is the one result of its context that says how to fetch the missing ones.
    pub fn advises_fetching(&self) -> bool {
        *self.advises.get_or_init(|| self.archive.advise())
    }
}

impl Context {
    /// The card of a material.
    pub fn about(&self, material: Material) -> Result<Card, ModelError> {
        Ok(Card(
            self.smell(&material.molecule, None)?
                .read_as(material.read_as),
        ))
    }

    /// What a molecule smells of, by `model` or else by the [usual ones](Self::usual_models).
    pub fn smell(
        &self,
        molecule: &Molecule,
        model: Option<&dyn Model>,
    ) -> Result<Smell, ModelError> {
        let prediction = self.install(|| match model {
            Some(model) => Prediction::of(model, molecule, &self.job),
            None => Prediction::of(&self.usual_models()?, molecule, &self.job),
        })?;
        Ok(Smell::new(prediction, self))
    }
}
