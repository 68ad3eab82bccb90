//! How little of a molecule can be smelled, and how its intensity grows from there.

use itertools::{Itertools, izip};
use sillage_chem::Molecule;

use super::Smell;
use crate::Context;

use crate::data::public::facts::{Fact, SQUEEZE_BOTTLE, Topic};
use crate::data::public::physical::VOLATILITY;
use crate::data::public::potency::{Curve, INTENSITY};
use crate::data::units::{ATMOSPHERE, Medium, in_air};
use crate::model::{DoseCurve, ModelError, bundled, predict};

/// A quantity as it was measured, if it was, and as it is predicted.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    /// Each measurement with its source, the most trusted first.
    pub measured: Vec<(f64, String)>,
    /// What the model says.
    pub predicted: f64,
    /// The range about that in which four true values of five lie.
    pub interval: [f64; 2],
}

impl Quantity {
    /// The first measurement, or else the prediction.
    pub fn value(&self) -> f64 {
        self.measured
            .first()
            .map_or(self.predicted, |first| first.0)
    }

    /// The value and its source, among those that can be set beside another molecule's: none from a squeeze bottle.
    pub fn comparable(&self) -> (f64, &str) {
        let sound = self
            .measured
            .iter()
            .find(|measured| !measured.1.contains(SQUEEZE_BOTTLE));
        sound.map_or((self.predicted, "predicted"), |(value, source)| {
            (*value, source)
        })
    }

    /// Who measured that, or "predicted".
    pub fn source(&self) -> &str {
        self.measured.first().map_or("predicted", |first| &first.1)
    }
}

/// A molecule's detection thresholds, and its intensity above them.
#[derive(Clone, Debug)]
pub struct Potency {
    /// The predictions behind it, and the way to the records.
    pub smell: Smell,
    /// In ng/L.
    pub air: Quantity,
    /// In µg/kg.
    pub water: Quantity,
    /// The vapor pressure at 25 °C, in Pa.
    pub pressure: Quantity,
    /// The ng/L in the air over the neat material at 25 °C.
    pub headspace: f64,
    /// Intensity against concentration in air.
    pub curve: Curve,
    /// Who measured that; nothing if it is predicted.
    pub curve_source: Option<String>,
    /// The predicted intensity of a solution against its dilution, from 0 to 100.
    pub intensity: DoseCurve,
}

impl Smell {
    /// The quantity whose logarithm the output with this label predicts.
    pub fn quantity(&self, label: &str) -> Option<Quantity> {
        let index = self.prediction.find_own(label)?;
        let measured = |fact: Fact| Some((fact.number?, fact.source));
        Some(Quantity {
            measured: self
                .facts(Topic::predicted_by(label)?)
                .into_iter()
                .filter_map(measured)
                .collect(),
            predicted: 10f64.powf(self.prediction.scores[index]),
            interval: self
                .prediction
                .intervals
                .get(&index)?
                .map(|end| 10f64.powf(end)),
        })
    }
}

impl Potency {
    fn of(smell: Smell, weight: f64, intensity: DoseCurve) -> Option<Self> {
        let score = |label: &str| Some(smell.prediction.scores[smell.prediction.find_own(label)?]);
        let predicted = Curve::new(
            Curve::targets()
                .iter()
                .filter_map(|target| score(&target.name))
                .collect_array()?,
        );
        let measured = smell
            .facts(Topic::Curve)
            .into_iter()
            .find_map(|fact| Some((fact.curve?, fact.source)));
        let pressure = smell.quantity(VOLATILITY)?;
        let mut potency = Self {
            air: smell.quantity(Medium::Air.target())?,
            water: smell.quantity(Medium::Water.target())?,
            headspace: in_air((pressure.value() / ATMOSPHERE).min(1.0), weight),
            pressure,
            curve: measured.as_ref().map_or(predicted, |measured| measured.0),
            curve_source: measured.map(|measured| measured.1),
            intensity,
            smell,
        };
        if potency.is_odorless() {
            potency.curve.ceiling = 0.0;
            potency.intensity = potency.intensity.silenced();
        }
        Some(potency)
    }

    /// The molecule.
    pub fn molecule(&self) -> &Molecule {
        &self.smell.prediction.molecule
    }

    /// Its threshold in a medium.
    pub fn threshold(&self, medium: Medium) -> &Quantity {
        [&self.air, &self.water][medium as usize]
    }

    /// The same in the unit of the medium: as it is measured, or else as it is predicted. An odorless molecule has none.
    pub fn detectable(&self, medium: Medium) -> Option<f64> {
        let threshold = self.threshold(medium);
        (!self.is_odorless()).then(|| threshold.value())
    }

    /// Whether it is predicted to be odorless, and nothing that was measured says otherwise.
    pub fn is_odorless(&self) -> bool {
        self.smell.prediction.is_odorless()
            && self.air.measured.is_empty()
            && self.water.measured.is_empty()
            && self.curve_source.is_none()
    }
}

impl Context {
    /// The potency of each of `molecules`. What the data sets record comes before what is predicted.
    pub fn potency(&self, molecules: &[Molecule]) -> Result<Vec<Potency>, ModelError> {
        let panel = self.panel([
            bundled::SCENT,
            bundled::STRENGTH,
            Medium::Air.target(),
            Medium::Water.target(),
            bundled::CURVE,
            VOLATILITY,
        ])?;
        let predictions = self.install(|| predict(&panel, molecules, None, &self.job))?;
        let intensities =
            self.install(|| bundled::open(INTENSITY)?.dose_curves(molecules, &self.job))?;
        let potency = |(molecule, prediction, intensity): (&Molecule, _, _)| {
            let potency = Potency::of(Smell::new(prediction, self), molecule.weight()?, intensity);
            Ok(potency.expect("the bundled models should have their outputs"))
        };
        izip!(molecules, predictions, intensities)
            .map(potency)
            .collect()
    }
}
