//! What a molecule smells of.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use sillage_chem::Molecule;

use crate::Context;
use crate::data::public::facts::{Fact, Topic};
use crate::data::public::known::{Archive, Known, Neighbor, Relation};
use crate::data::public::physical::VOLATILITY;
use crate::data::units::{Medium, in_air};
use crate::design::Standing;
use crate::identity::Material;
use crate::model::bundled::STRENGTH;
use crate::model::{Model, ModelError, Prediction};

/// The number of known odorants that are given as evidence.
const RELATIVES: usize = 3;
/// The vapor pressure of a base note, in Pa.
const LOW_PRESSURE: f64 = 1.0;
/// The share of the air that counts as a trace.
const TRACE: f64 = 1e-9;
/// The scores of strength from low to medium. A fainter material is faint at any dose.
const WEAK: RangeInclusive<f64> = 1.0..=2.0;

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
pub struct Card {
    /// What is recorded and predicted.
    pub smell: Smell,
    /// What the rules say of it, how hard it is to make, and its alerts.
    pub standing: Standing,
    /// Whether IFRA's standards were there for that.
    pub has_standards: bool,
}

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

    /// What is recorded on one topic of the molecule itself, and then of a form that can stand for it.
    pub fn facts(&self, topic: Topic) -> Vec<Fact> {
        let is_mixture = !self.prediction.molecule.graph().has_marks();
        let mut facts = Vec::new();
        for (relation, known) in self.recorded() {
            let of = match (relation, topic) {
                // Enantiomers and their racemate evaporate alike, though they may not smell alike.
                (Relation::Same, _)
                | (Relation::Mirror | Relation::Unspecified, Topic::Pressure) => String::new(),
                (Relation::Unspecified, Topic::Air | Topic::Water | Topic::Curve) => {
                    "of mixed isomers; ".to_owned()
                }
                (Relation::Isomer, Topic::Air | Topic::Water | Topic::Curve) if is_mixture => {
                    format!("of {}; ", known.name().unwrap_or("one stereoisomer"))
                }
                _ => continue,
            };
            facts.extend(known.on(topic).map(|fact| {
                (
                    relation,
                    Fact {
                        source: [&of, fact.source.as_str()].concat(),
                        ..fact.clone()
                    },
                )
            }));
        }
        // A mixture of isomers is detected by its most potent one.
        let rank = |(relation, fact): &(Relation, Fact)| {
            (
                *relation,
                fact.number
                    .filter(|_| *relation == Relation::Isomer)
                    .map(f64::to_bits),
            )
        };
        facts
            .into_iter()
            .sorted_by_key(rank)
            .map(|entry| entry.1)
            .collect()
    }

    /// Whether it hardly evaporates and is graded low to medium, and yet has a low threshold, as vanillin does.
    pub fn is_weak_neat_but_potent(&self) -> bool {
        let prediction = &self.prediction;
        let is_weak = prediction
            .find_own(STRENGTH)
            .is_some_and(|index| WEAK.contains(&prediction.scores[index]));
        let is_below = |label: &str, limit: f64| {
            self.quantity(label)
                .is_some_and(|quantity| quantity.value() <= limit)
        };
        is_weak
            && !prediction.is_odorless()
            && is_below(VOLATILITY, LOW_PRESSURE)
            && prediction
                .molecule
                .weight()
                .is_ok_and(|weight| is_below(Medium::Air.target(), in_air(TRACE, weight)))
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
        Ok(Card {
            standing: Standing::of(&material.molecule, self)?,
            has_standards: self.regulations().is_complete(),
            smell: self
                .smell(&material.molecule, None)?
                .read_as(material.read_as),
        })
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
