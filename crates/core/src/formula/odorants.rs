//! What the bundled models say of each molecule of some formulas, and how much each counts in a blend.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::{Itertools, izip};
use ndarray::{Array1, Array2, aview1};
use sillage_chem::Molecule;

use super::{Formula, FormulaError, Ingredient, solvents};
use crate::Context;
use crate::data::public::physical::VOLATILITY;
use crate::data::public::potency::INTENSITY;
use crate::model::{DoseCurve, Model, Output, bundled, predict};
use crate::verbs::Smell;

/// A molecule's say in a blend is `share^dose × exp(potency × its potency)`, over the sum of those. That is a power
/// of its intensity at a low dose, so no solvent and no scaling changes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighting {
    pub dose: f64,
    pub potency: f64,
}

/// For the notes and the panel's profile. It is what fits the DREAM panel's ratings of mixtures, and its power of the
/// dose is also the usual one of Stevens's law for odors.
pub(super) const NOTES: Weighting = Weighting {
    dose: 0.5,
    potency: 1.1,
};

/// Some molecules with their scores. The share of each in one formula is a slice in the same order.
pub(super) struct Odorants {
    pub molecules: Vec<Molecule>,
    places: HashMap<Molecule, usize>,
    pub outputs: Arc<[Output]>,
    /// Molecules × notes.
    pub scores: Array2<f64>,
    /// Whether each is outside what the scent model knows.
    pub is_strange: Vec<bool>,
    curves: Vec<DoseCurve>,
    is_solvent: Vec<bool>,
}

impl Odorants {
    pub fn of<'a>(
        molecules: impl IntoIterator<Item = &'a Molecule>,
        context: &Context,
    ) -> Result<Self, FormulaError> {
        let molecules = molecules
            .into_iter()
            .unique()
            .cloned()
            .sorted_by(|a, b| a.smiles().cmp(b.smiles()))
            .collect_vec();
        let models = context.panel([bundled::SCENT, INTENSITY])?;
        let (scent, intensity, job) = (&models.models()[0], &models.models()[1], &context.job);
        let predictions = context.install(|| predict(&**scent, &molecules, None, job))?;
        Ok(Self {
            places: molecules.iter().cloned().zip(0..).collect(),
            outputs: scent.outputs().into(),
            scores: Array2::from_shape_fn(
                (molecules.len(), scent.outputs().len()),
                |(row, note)| predictions[row].scores[note],
            ),
            is_strange: predictions
                .iter()
                .map(|it| it.warning().is_some())
                .collect(),
            curves: context.install(|| intensity.dose_curves(&molecules, job))?,
            is_solvent: molecules
                .iter()
                .map(|molecule| solvents::pressure(molecule).is_some())
                .collect(),
            molecules,
        })
    }

    pub fn of_formulas<'a>(
        formulas: impl IntoIterator<Item = &'a Formula>,
        context: &Context,
    ) -> Result<Self, FormulaError> {
        let ingredients = formulas.into_iter().flat_map(Formula::ingredients);
        Self::of(
            ingredients
                .flat_map(Ingredient::molecules)
                .map(|part| part.0),
            context,
        )
    }

    pub fn place(&self, molecule: &Molecule) -> usize {
        self.places[molecule]
    }

    /// The place of each molecule of an ingredient, once, with its share of the ingredient.
    pub fn parts(&self, ingredient: &Ingredient) -> Vec<(usize, f64)> {
        let parts = ingredient
            .molecules()
            .map(|(molecule, share)| (self.place(molecule), share));
        parts
            .into_grouping_map()
            .sum()
            .into_iter()
            .sorted_by_key(|part| part.0)
            .collect()
    }

    /// The share of `formula` that each is.
    pub fn shares(&self, formula: &Formula) -> Vec<f64> {
        let mut shares = vec![0.0; self.molecules.len()];
        formula
            .composition()
            .iter()
            .for_each(|(molecule, share)| shares[self.place(molecule)] = *share);
        shares
    }

    /// The say of one molecule at a share, before it is divided by the sum.
    pub fn say(&self, place: usize, share: f64, weighting: Weighting) -> f64 {
        if self.is_solvent[place] || share <= 0.0 {
            return 0.0;
        }
        share.powf(weighting.dose) * (weighting.potency * self.curves[place].potency()).exp()
    }

    /// The say of each, which add up to 1 unless nothing is there. Solvents have one only where they are alone.
    pub fn weights(&self, shares: &[f64], weighting: Weighting) -> Array1<f64> {
        let says: Array1<f64> = shares
            .iter()
            .enumerate()
            .map(|(place, &share)| self.say(place, share, weighting))
            .collect();
        let says = if says.sum() > 0.0 {
            says
        } else {
            aview1(shares).to_owned()
        };
        &says / says.sum().max(f64::MIN_POSITIVE)
    }

    /// The intensity of the strongest. That of a pair is close to that of its stronger part, and far below their sum (Ma et al. 2021).
    pub fn intensity(&self, shares: &[f64], dilution: f64) -> f64 {
        let present =
            izip!(self.weights(shares, NOTES), shares, &self.curves).filter(|part| part.0 > 0.0);
        present
            .map(|(_, share, curve)| curve.at(share * dilution))
            .fold(0.0, f64::max)
    }

    /// The vapor pressure of each, in Pa: as it is measured, or else as it is predicted.
    pub fn pressures(&self, context: &Context) -> Result<Vec<f64>, FormulaError> {
        let model = context.model(VOLATILITY)?;
        let predictions =
            context.install(|| predict(&*model, &self.molecules, None, &context.job))?;
        let pressure = |prediction: crate::model::Prediction| {
            solvents::pressure(&prediction.molecule).or_else(|| {
                Some(
                    Smell::new(prediction, context)
                        .quantity(VOLATILITY)?
                        .value(),
                )
            })
        };
        Ok(predictions
            .into_iter()
            .map(|it| pressure(it).expect("the model of volatility should have its output"))
            .collect())
    }
}
