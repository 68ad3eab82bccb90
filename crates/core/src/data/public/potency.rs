//! Detection thresholds, curves of intensity, and intensities at a dilution, from the public files.

use std::fmt;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::english::significant;
use sillage_chem::Molecule;
use sillage_learn::metrics::mean;
use sillage_learn::probability;

use super::catalog::{AIR_THRESHOLD, CURVES, KELLER, SMELLING_DILUTION, WATER_THRESHOLD};
use super::{enantiomers, files, goodscents, physical};
use crate::data::units::{Medium, Unit, in_air};
use crate::data::{DataError, Level, Structures, Target};
use crate::table::{Cell, Table};

/// The name of a rating of how strongly something smells.
pub const INTENSITY: &str = "intensity";
/// The name of the share of a solution that is odorant.
pub const DILUTION: &str = "dilution";
const ABRAHAM: &str = "Abraham et al.";
pub(super) const WAKAYAMA: &str = "Wakayama et al.";
const COMPILATION: &str = "yuanhonglun's compilation";

/// By how many powers of ten a threshold from squeeze bottles is above one from an olfactometer. It is the
/// effect of Abraham's indicator `C1` in a regression of their thresholds on structure.
const SQUEEZE_BOTTLE_EXCESS: f64 = 2.0;
/// The intensity that is "barely detectable" on the labelled magnitude scale.
const BARELY_DETECTABLE: f64 = 1.4;
/// By how many powers of ten a curve reaches that above an olfactometer's threshold, for molecules that have both.
const DETECTABLE_EXCESS: f64 = 0.5;
/// The mean width of a curve, and the least: some are published as 0.
const WIDTHS: (f64, f64) = (0.5, 0.1);

/// Intensity against concentration in air: `ceiling / (1 + exp((midpoint - x) / width))`, where `x` is log10 ng/L.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The log10 ng/L at which it has half its ceiling.
    pub midpoint: f64,
    /// The intensity that it levels off at, from 0 to 100.
    pub ceiling: f64,
    /// In powers of ten. The lower it is, the steeper the curve.
    pub width: f64,
}

impl Curve {
    /// The curve of a midpoint, a ceiling and a width, each held within what it can be.
    pub fn new([midpoint, ceiling, width]: [f64; 3]) -> Self {
        Self {
            midpoint,
            ceiling: ceiling.clamp(2.0 * BARELY_DETECTABLE, 100.0),
            width: width.max(WIDTHS.1),
        }
    }

    /// The intensity at `10^x` ng/L.
    pub fn at(self, x: f64) -> f64 {
        self.ceiling * probability((x - self.midpoint) / self.width)
    }

    /// The log10 ng/L of the threshold that it implies. A width is the least certain of the three numbers,
    /// and the foot of the curve depends on it most, so it is taken halfway to the mean.
    fn threshold(self) -> f64 {
        let width = self.width.midpoint(WIDTHS.0);
        self.midpoint - width * (self.ceiling / BARELY_DETECTABLE - 1.0).ln() - DETECTABLE_EXCESS
    }

    pub(crate) fn targets() -> Vec<Target> {
        let all = [
            ("midpoint", "log10 ng/L"),
            ("ceiling", "of 100"),
            ("width", "powers of ten"),
        ];
        all.map(|(name, unit)| Target::amount(name, unit)).into()
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "levels off at {:.0} of 100, with half of that at {} ng/L",
            self.ceiling,
            significant(10f64.powf(self.midpoint))
        )
    }
}

/// A threshold as it was published.
pub(super) struct Measured {
    pub name: String,
    pub smiles: String,
    pub medium: Medium,
    /// In the unit of its medium.
    pub value: f64,
    pub source: &'static str,
    /// The share of the measurements behind it that were made with squeeze bottles.
    pub squeezed: f64,
}

/// Abraham's thresholds in air, which are published as -log10 ppm.
pub(super) fn abraham(folder: &Path) -> Result<Vec<Measured>, DataError> {
    let molecules = AIR_THRESHOLD.columns(
        &files::ABRAHAM_MOLECULES,
        folder,
        ["CID", "name", "IsomericSMILES", "MolecularWeight"],
    )?;
    let measured = |[id, logarithm, squeezed]: [String; 3]| {
        let [_, name, smiles, weight] = molecules.iter().find(|row| row[0] == id)?.clone();
        let value = in_air(
            1e-6 / 10f64.powf(logarithm.parse().ok()?),
            weight.parse().ok()?,
        );
        Some(Measured {
            name,
            smiles,
            medium: Medium::Air,
            value,
            source: ABRAHAM,
            squeezed: squeezed.parse().ok()?,
        })
    };
    let rows = AIR_THRESHOLD.columns(&files::ABRAHAM, folder, ["Stimulus", "Log (1/ODT)", "C1"])?;
    Ok(rows.into_iter().filter_map(measured).collect())
}

/// The thresholds of the list of enantiomers whose units say that they are in air or in water.
pub(super) fn coleman(folder: &Path) -> Result<Vec<Measured>, DataError> {
    let measured = |[smiles, threshold, unit]: [String; 3]| {
        // Where it has "ppb in air", the papers have ng/L. A standard deviation may follow the unit.
        (unit.starts_with("ng") || !unit.contains("air")).then_some(())?;
        let unit = Unit::read(unit.replace("ngL-1", "ng/L").split("(+").next()?, None).ok()?;
        let value = threshold.parse::<f64>().ok()?
            * unit.factor(
                Molecule::from_smiles(&smiles)
                    .and_then(|molecule| molecule.weight())
                    .ok()?,
            );
        // An odorless enantiomer has a threshold of 1e99.
        (value > 0.0 && value < 1e9).then(|| Measured {
            name: String::new(),
            smiles,
            medium: unit.medium,
            value,
            source: enantiomers::SOURCE,
            squeezed: 0.0,
        })
    };
    let rows = enantiomers::rows(
        folder,
        ["SMILES String", "Detection Threshold", "Detection Units"],
    )?;
    Ok(rows.into_iter().filter_map(measured).collect())
}

/// The thresholds in water, which are published in mg/kg, in the order of their file.
pub(super) fn in_water(folder: &Path) -> Result<Vec<Measured>, DataError> {
    let measured = |[name, smiles, threshold]: [String; 3]| {
        let value = 1e3 * threshold.parse::<f64>().ok()?;
        Some(Measured {
            name,
            smiles,
            medium: Medium::Water,
            value,
            source: COMPILATION,
            squeezed: 0.0,
        })
    };
    let rows = WATER_THRESHOLD.columns(&files::WATER, folder, ["name", "SMILES", "threshold"])?;
    Ok(rows.into_iter().filter_map(measured).collect())
}

/// The name, the SMILES and the curve of each of Wakayama's odorants. Their midpoints are in log10 µg/L.
pub(super) fn wakayama(folder: &Path) -> Result<Vec<(String, String, Curve)>, DataError> {
    let molecules = CURVES.columns(
        &files::WAKAYAMA_MOLECULES,
        folder,
        ["CID", "name", "IsomericSMILES"],
    )?;
    let curve = |[id, numbers @ ..]: [String; 4]| {
        let [_, name, smiles] = molecules.iter().find(|row| row[0] == id)?.clone();
        let [midpoint, ceiling, width]: [f64; 3] = numbers
            .iter()
            .flat_map(|number| number.parse())
            .collect_array()?;
        Some((name, smiles, Curve::new([midpoint + 3.0, ceiling, width])))
    };
    let rows = CURVES.columns(&files::WAKAYAMA, folder, ["Stimulus", "C", "I_max", "D"])?;
    Ok(rows.into_iter().filter_map(curve).collect())
}

/// The thresholds in air of Abraham and of Wakayama's curves, as an olfactometer would give them, and as they were published.
pub(crate) fn air_table(folder: &Path) -> Result<Table, DataError> {
    let direct = abraham(folder)?.into_iter().map(|it| -> [Cell; 6] {
        let published = it.value.log10();
        [
            it.name.into(),
            it.smiles.into(),
            (published - SQUEEZE_BOTTLE_EXCESS * it.squeezed).into(),
            it.source.into(),
            published.into(),
            it.squeezed.into(),
        ]
    });
    let implied = wakayama(folder)?.into_iter().map(|(name, smiles, curve)| {
        [
            name.into(),
            smiles.into(),
            curve.threshold().into(),
            WAKAYAMA.into(),
            Cell::Empty,
            Cell::Empty,
        ]
    });
    Ok(Table::new(
        [
            "name",
            "smiles",
            Medium::Air.target(),
            "source",
            "published",
            "squeeze_bottles",
        ],
        direct.chain(implied),
    ))
}

/// The thresholds in water, each with its row in the file, by which its authors' split is found.
pub(crate) fn water_table(folder: &Path) -> Result<Table, DataError> {
    let row = |(row, it): (usize, Measured)| -> [Cell; 4] {
        [
            it.name.into(),
            it.smiles.into(),
            it.value.log10().into(),
            row.into(),
        ]
    };
    Ok(Table::new(
        ["name", "smiles", Medium::Water.target(), "row"],
        in_water(folder)?.into_iter().enumerate().map(row),
    ))
}

pub(crate) fn curve_table(folder: &Path) -> Result<Table, DataError> {
    let row = |(name, smiles, curve): (String, String, Curve)| -> [Cell; 5] {
        [
            name.into(),
            smiles.into(),
            curve.midpoint.into(),
            curve.ceiling.into(),
            curve.width.into(),
        ]
    };
    Ok(Table::new(
        ["name", "smiles", "midpoint", "ceiling", "width"],
        wakayama(folder)?.into_iter().map(row),
    ))
}

/// The logarithm of the dilution at which Good Scents describes each material. Evaluators dilute the potent ones.
pub(crate) fn smelling_dilutions(folder: &Path, wanted: Structures) -> Result<Table, DataError> {
    let structures = goodscents::structures(&SMELLING_DILUTION, folder, wanted)?;
    let rows = SMELLING_DILUTION.columns(
        &files::GOODSCENTS_ODORS,
        folder,
        ["TGSC ID", "Concentration %"],
    )?;
    let dilutions = rows.iter().filter_map(|[id, percent]| {
        let dilution = percent.parse::<f64>().ok()? / 100.0;
        (dilution > 0.0 && dilution <= 1.0)
            .then_some((structures.get(id)?.as_str(), dilution.log10()))
    });
    Ok(physical::medians(
        SMELLING_DILUTION.name,
        dilutions,
        Cell::from,
    ))
}

/// The mean of the ratings of each molecule at each dilution, or at the `only` one, and the identifier of each
/// row's molecule. One that was not smelled is rated 0.
pub(crate) fn keller(folder: &Path, only: Option<f64>) -> Result<(Table, Vec<String>), DataError> {
    let ratings = KELLER.columns(
        &files::KELLER_RATINGS,
        folder,
        ["Compound Identifier", "Dilution", "INTENSITY/STRENGTH"],
    )?;
    let ratings = ratings
        .into_iter()
        .filter_map(|[id, dilution, rating]| Some((id, (dilution, rating.parse::<f64>().ok()?))))
        .into_group_map();
    let molecules = KELLER.columns(
        &files::KELLER_MOLECULES,
        folder,
        ["CID", "OdorName", "CanonicalSMILES"],
    )?;
    let (mut rows, mut ids) = (Vec::new(), Vec::new());
    for [id, name, smiles] in molecules.into_iter().unique_by(|[id, ..]| id.clone()) {
        let own = ratings
            .get(&id)
            .into_iter()
            .flatten()
            .cloned()
            .into_group_map();
        for (dilution, ratings) in own.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
            let dilution = Level::of(&dilution.into()).and_then(|level| level.amount());
            if only.is_none() || only == dilution {
                let row: [Cell; 3] = [
                    name.as_str().into(),
                    smiles.as_str().into(),
                    mean(&ratings).into(),
                ];
                rows.push(
                    row.into_iter()
                        .chain(only.is_none().then(|| dilution.into()))
                        .collect_vec(),
                );
                ids.push(id.clone());
            }
        }
    }
    let columns = ["name", "smiles", INTENSITY]
        .into_iter()
        .chain(only.is_none().then_some(DILUTION));
    Ok((Table::new(columns, rows), ids))
}
