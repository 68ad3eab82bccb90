//! Odor values: how many times its threshold each molecule of a formula is.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;

use super::{Formula, FormulaError, Kind, solvents};
use crate::Context;
use crate::data::Level;
use crate::data::units::Medium;
use crate::identity::name_or_smiles;
use crate::table::{Cell, Table};

/// The share of a drink that a flavour usually is.
const USUAL_DOSE: f64 = 0.001;

/// One molecule against its threshold.
#[derive(Clone, Debug)]
pub struct OdorValue {
    /// The name of its ingredient if it is one, and otherwise its own.
    pub name: String,
    /// The molecule.
    pub molecule: Molecule,
    /// How much of it the formula has, from all ingredients.
    pub amount: f64,
    /// In the unit of the medium.
    pub concentration: f64,
    /// In the same unit; nothing if it is predicted to be odorless.
    pub threshold: Option<f64>,
    /// Who measured that, or "predicted", or [`Self::OWN`].
    pub source: String,
}

impl OdorValue {
    /// The source of a threshold that the user gave.
    pub const OWN: &str = "yours";

    /// The concentration over the threshold.
    pub fn value(&self) -> f64 {
        self.threshold
            .map_or(0.0, |threshold| self.concentration / threshold)
    }
}

/// What odor values are reckoned in.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// If absent, the formula's own.
    pub medium: Option<Medium>,
    /// The formula's share of the liquid. If absent, it is 0.1% in water, unless the amounts are concentrations such as
    /// ppm, and neat under air.
    pub dose: Option<f64>,
    /// The user's own thresholds, in the unit of the medium. They take the place of any other.
    pub thresholds: HashMap<Molecule, f64>,
}

/// The odor values of a formula.
#[derive(Clone, Debug)]
pub struct Impact {
    /// The formula.
    pub formula: Formula,
    /// Air or water.
    pub medium: Medium,
    /// The share of the water that the formula is; or, for air, of the liquid under it.
    pub dose: f64,
    /// The largest first.
    pub values: Vec<OdorValue>,
}

impl Impact {
    /// A row for each molecule.
    pub fn table(&self) -> Table {
        let row = |it: &OdorValue| -> [Cell; 8] {
            [
                it.name.as_str().into(),
                it.amount.into(),
                it.concentration.into(),
                it.threshold.into(),
                self.medium.unit().into(),
                it.source.as_str().into(),
                it.value().into(),
                (&it.molecule).into(),
            ]
        };
        Table::new(
            [
                "name",
                "amount",
                "concentration",
                "threshold",
                "unit",
                "source",
                "odor_value",
                "smiles",
            ],
            self.values.iter().map(row),
        )
    }
}

impl Formula {
    /// The odor value of each of its molecules but the solvents.
    pub fn impact(&self, setting: &Setting, context: &Context) -> Result<Impact, FormulaError> {
        let (medium, dose) = (setting.medium.unwrap_or(self.medium()), setting.dose);
        setting
            .thresholds
            .values()
            .try_for_each(|&own| OutOfRange::check("a threshold", own, 1e-12, 1e12))?;
        let usual = if medium == Medium::Water && self.per_unit.is_none() {
            USUAL_DOSE
        } else {
            1.0
        };
        let dose = Level::Amount(dose.unwrap_or(usual)).dilution()? * self.concentration();
        let composition = self.composition();
        let is_absent = |given: &&Molecule| {
            !composition
                .iter()
                .any(|part| part.0.is_stereoisomer_of(given))
        };
        if let Some(absent) = setting
            .thresholds
            .keys()
            .filter(is_absent)
            .min_by_key(|given| given.smiles())
        {
            return Err(FormulaError::Absent {
                formula: self.name.clone(),
                name: name_or_smiles(absent).to_owned(),
                hint: ", for which a threshold was given".to_owned(),
            });
        }
        let moles: Vec<f64> = composition
            .iter()
            .map(|(molecule, share)| molecule.weight().map(|weight| share / weight))
            .try_collect()?;
        // What is not identified is taken to have the mean molecular weight of the rest.
        let all_moles =
            moles.iter().sum::<f64>() / composition.iter().map(|part| part.1).sum::<f64>();
        let odorants = izip!(composition, moles)
            .filter(|((molecule, _), _)| solvents::pressure(molecule).is_none())
            .collect_vec();
        let potencies = context.potency(&odorants.iter().map(|it| it.0.0.clone()).collect_vec())?;
        let names = self
            .known()
            .filter(|it| it.kind == Kind::Molecule)
            .map(|it| (it.identity.as_str(), it.name.as_str()))
            .collect::<HashMap<_, _>>();
        let value = |(((molecule, share), moles), potency): (
            ((Molecule, f64), f64),
            crate::verbs::Potency,
        )| {
            // One that is given for the mixed isomers stands for each, and that of one isomer for their mixture.
            let akin = setting.thresholds.iter().filter(|(given, _)| {
                given.is_stereoisomer_of(&molecule)
                    && !(given.graph().has_marks() && molecule.graph().has_marks())
            });
            let own = setting
                .thresholds
                .get(&molecule)
                .or(akin.map(|given| given.1).min_by(|a, b| a.total_cmp(b)));
            let own = own.map(|&own| (own, OdorValue::OWN));
            let (threshold, source) = own.unwrap_or(potency.threshold(medium).comparable());
            OdorValue {
                name: names
                    .get(molecule.smiles())
                    .copied()
                    .unwrap_or_else(|| name_or_smiles(&molecule))
                    .to_owned(),
                amount: share * self.total,
                concentration: dose
                    * if medium == Medium::Water {
                        1e9 * share
                    } else {
                        potency.headspace * moles / all_moles
                    },
                threshold: (own.is_some() || !potency.is_odorless()).then_some(threshold),
                source: source.to_owned(),
                molecule,
            }
        };
        let values = izip!(odorants, potencies)
            .map(value)
            .sorted_by(|a, b| b.value().total_cmp(&a.value()));
        Ok(Impact {
            formula: self.clone(),
            medium,
            dose,
            values: values.collect(),
        })
    }
}
