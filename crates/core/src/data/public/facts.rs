//! What the public files record of single molecules: notes, strength, thresholds, hours on a blotter and vapor pressure.

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::english::significant;

use super::catalog::{ARCTANDER, AROMADB, FLAVORNET, GOODSCENTS, KNOWN, SIGMA};
use super::files;

use super::physical::Substantivity;
use super::potency::{self, Curve, Measured};
use super::{enantiomers, goodscents, notes, physical};
use crate::data::labels::listed;
use crate::data::units::Medium;
use crate::data::{DataError, Structures};

/// The words in the source of a threshold that reads too high.
pub const SQUEEZE_BOTTLE: &str = "squeeze bottle";

/// What a fact is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// Words for its notes.
    Notes,
    /// A description of its odor, in prose.
    Odor,
    /// A grade of its strength.
    Strength,
    /// Its detection threshold in air.
    Air,
    /// Its detection threshold in water.
    Water,
    /// Its intensity against its concentration in air.
    Curve,
    /// Its hours on a blotter.
    Hours,
    /// Its measured vapor pressure.
    Pressure,
}

impl Topic {
    /// What to call it.
    pub fn name(self) -> &'static str {
        [
            "notes",
            "odor",
            "strength",
            "threshold in air",
            "threshold in water",
            "curve",
            "on a blotter",
            "vapor pressure",
        ][self as usize]
    }

    /// That of a threshold in this medium.
    pub fn threshold(medium: Medium) -> Self {
        [Self::Air, Self::Water][medium as usize]
    }

    /// The topic that the bundled output with this label predicts.
    pub fn predicted_by(label: &str) -> Option<Self> {
        match label {
            "strength" => Some(Self::Strength),
            "tenacity" | "hours" => Some(Self::Hours),
            "volatility" => Some(Self::Pressure),
            _ => Medium::ALL
                .into_iter()
                .find(|medium| medium.target() == label)
                .map(Self::threshold),
        }
    }
}

/// One thing that one source records of a molecule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// What it is about.
    pub topic: Topic,
    /// Who records it.
    pub source: String,
    /// What it says. Notes have commas between them.
    pub text: String,
    /// The same in hours, in pascals, or in the unit of a medium.
    pub number: Option<f64>,
    /// The same as a curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<Curve>,
}

impl Fact {
    fn new(topic: Topic, source: &str, text: String) -> Self {
        Self {
            topic,
            source: source.to_owned(),
            text,
            number: None,
            curve: None,
        }
    }

    /// The notes that it lists.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.text.split(", ").filter(|_| self.topic == Topic::Notes)
    }
}

/// A SMILES, and a fact about it.
type Facts = Result<Vec<(String, Fact)>, DataError>;

fn leffingwell(folder: &Path) -> Facts {
    let rows = KNOWN.columns(
        &files::LEFFINGWELL,
        folder,
        ["database_id", "smiles", "odor_labels_filtered"],
    )?;
    let fact = |[id, smiles, labels]: &[String; 3]| {
        let smiles = Structures::Corrected.of("leffingwell", id, smiles)?;
        Some((
            smiles.to_owned(),
            Fact::new(
                Topic::Notes,
                "Leffingwell",
                listed(labels).sorted().join(", "),
            ),
        ))
    };
    Ok(rows.iter().filter_map(fact).collect())
}

fn strength_and_hours(folder: &Path) -> Facts {
    let structures = goodscents::structures(&KNOWN, folder, Structures::Corrected)?;
    let rows = KNOWN
        .columns(&files::GOODSCENTS_ODORS, folder, ["TGSC ID", "Strength"])?
        .into_iter();
    let grades = rows.filter_map(|[id, grade]| {
        Some((
            structures.get(&id)?.clone(),
            Fact::new(Topic::Strength, "Good Scents", grade),
        ))
    });
    let lasting = |Substantivity {
                       smiles,
                       hours,
                       is_least,
                       percent,
                   }| {
        let diluted = percent
            .filter(|&percent| percent < 100.0)
            .map(|percent| format!(" at {percent}%"));
        let (bound, plural) = (
            if is_least { "over " } else { "" },
            if hours == 1.0 { "" } else { "s" },
        );
        let text = format!("{bound}{hours} hour{plural}{}", diluted.unwrap_or_default());
        (
            smiles,
            Fact {
                number: Some(hours),
                ..Fact::new(Topic::Hours, "Good Scents", text)
            },
        )
    };
    Ok(grades
        .chain(
            physical::substantivities(folder, Structures::Corrected)?
                .into_iter()
                .map(lasting),
        )
        .collect())
}

fn pressures(folder: &Path) -> Facts {
    // Its rows for inorganic gases are not to be trusted: hydrogen sulfide has the pressure of water.
    let is_sound =
        |(smiles, pascals): &(String, f64)| smiles.contains(['C', 'c']) && *pascals > 0.0;
    let fact = |(smiles, pascals): (String, f64)| {
        let fact = Fact::new(
            Topic::Pressure,
            "Mayhew et al.",
            format!("{} Pa", significant(pascals)),
        );
        (
            smiles,
            Fact {
                number: Some(pascals),
                ..fact
            },
        )
    };
    Ok(physical::pressures(folder)?
        .into_iter()
        .filter(is_sound)
        .map(fact)
        .collect())
}

fn descriptions(folder: &Path) -> Facts {
    let rows = enantiomers::rows(folder, ["SMILES String", "Molecule Odour"])?.into_iter();
    Ok(rows
        .map(|[smiles, odor]| (smiles, Fact::new(Topic::Odor, enantiomers::SOURCE, odor)))
        .collect())
}

fn thresholds(all: Vec<Measured>) -> Vec<(String, Fact)> {
    let fact = |it: Measured| {
        let remark = match it.squeezed {
            0.0 => String::new(),
            1.0 => format!(", by {SQUEEZE_BOTTLE}, which reads about 100 times too high"),
            _ => format!(", partly by {SQUEEZE_BOTTLE}, which reads too high"),
        };
        let text = format!("{} {}", significant(it.value), it.medium.unit());
        (
            it.smiles,
            Fact {
                number: Some(it.value),
                ..Fact::new(
                    Topic::threshold(it.medium),
                    &[it.source, &remark].concat(),
                    text,
                )
            },
        )
    };
    all.into_iter().map(fact).collect()
}

fn curves(folder: &Path) -> Facts {
    let fact = |(_, smiles, curve): (String, String, Curve)| {
        (
            smiles,
            Fact {
                curve: Some(curve),
                ..Fact::new(Topic::Curve, potency::WAKAYAMA, curve.to_string())
            },
        )
    };
    Ok(potency::wakayama(folder)?.into_iter().map(fact).collect())
}

/// Every fact, with the SMILES that it is about. A file that is missing or damaged says nothing.
pub(super) fn read(folder: &Path) -> Vec<(String, Fact)> {
    let notes = |source, name: &str| -> Facts {
        let entries = notes::read(source, folder, Structures::Corrected)?.into_iter();
        Ok(entries
            .map(|(smiles, notes)| (smiles, Fact::new(Topic::Notes, name, notes.join(", "))))
            .collect())
    };
    let all = [
        notes(&GOODSCENTS, "Good Scents"),
        leffingwell(folder),
        notes(&ARCTANDER, "Arctander"),
        notes(&SIGMA, "Sigma-Aldrich"),
        notes(&FLAVORNET, "Flavornet"),
        notes(&AROMADB, "AromaDb"),
        descriptions(folder),
        strength_and_hours(folder),
        pressures(folder),
        potency::in_water(folder).map(thresholds),
        potency::coleman(folder).map(thresholds),
        potency::abraham(folder).map(thresholds),
        curves(folder),
    ];
    all.into_iter()
        .flatten()
        .flatten()
        .filter(|(_, fact)| !fact.text.is_empty())
        .collect()
}
