//! How fast molecules evaporate, and how long they last, from the public files.

use std::path::Path;

use itertools::Itertools;
use sillage_chem::Molecule;
use sillage_chem::element::{BR, C, CL, F, H, I, N, O, P, S};
use sillage_learn::metrics::quantile;

use super::catalog::{self, VAPOR_PRESSURE};
use super::files;
use super::goodscents;
use crate::data::units::ATMOSPHERE;
use crate::data::{DataError, Structures};
use crate::table::{Cell, Table};

/// The name of the logarithm of a vapor pressure.
pub const VOLATILITY: &str = "volatility";
/// The name of the logarithm of the hours on a blotter.
pub const HOURS: &str = "hours";
/// The unit of volatility.
pub const PRESSURE: &str = "log10 Pa";
/// The grades of tenacity.
pub const NOTES: [&str; 3] = ["top", "heart", "base"];
/// The hours on a blotter from which a material is a heart note, and a base note: a day and a week.
pub const NOTE_HOURS: [f64; 2] = [24.0, 168.0];
/// An Antoine equation whose range starts above this many °C is not followed down to 25. Below, it stays within a
/// factor of four of the measured pressures, and above, it may be off by many powers of ten.
const FURTHEST: f64 = 125.0;
const PASCALS_PER_MM_HG: f64 = 133.322;

/// A row for each organic molecule, whatever its stereochemistry, with the median of its numbers.
pub(super) fn medians<'a>(
    name: &str,
    rows: impl Iterator<Item = (&'a str, f64)>,
    cell: impl Fn(f64) -> Cell,
) -> Table {
    let organic = |(smiles, number): (&str, f64)| {
        let molecule = Molecule::from_smiles(smiles).ok()?.without_stereo().ok()?;
        let elements = molecule.graph().composition();
        let usual = elements
            .keys()
            .all(|element| [C, H, N, O, S, P, F, CL, BR, I].contains(element));
        (usual && elements.contains_key(&C)).then_some((molecule, number))
    };
    let rows = rows.filter_map(organic).collect_vec();
    let numbers = rows.iter().cloned().into_group_map();
    let row = |molecule: &Molecule| {
        [
            molecule.into(),
            cell(quantile(numbers[molecule].clone(), 0.5)),
        ]
    };
    Table::new(
        ["smiles", name],
        rows.iter().map(|row| &row.0).unique().map(row),
    )
}

/// Each SMILES whose vapor pressure was measured, with that in pascals. Mayhew's others are the estimates of a program.
pub(super) fn pressures(folder: &Path) -> Result<Vec<(String, f64)>, DataError> {
    let rows = catalog::VOLATILITY.columns(
        &files::MAYHEW,
        folder,
        ["Stimulus", "vapor.pressure.experimental"],
    )?;
    let measured = |[smiles, pressure]: [String; 2]| {
        Some((smiles, pressure.parse::<f64>().ok()? * PASCALS_PER_MM_HG))
    };
    Ok(rows.into_iter().filter_map(measured).collect())
}

/// The logarithms of the measured vapor pressures.
pub fn volatility(folder: &Path) -> Result<Table, DataError> {
    let pressures = pressures(folder)?;
    let measured = pressures
        .iter()
        .map(|(smiles, pascals)| (smiles.as_str(), pascals.log10()));
    Ok(medians(VOLATILITY, measured, Cell::from))
}

/// The pressures of [`volatility`], and for other molecules those of Yaws' Antoine equations at 25 °C.
/// Only the equations that were fitted to measurements count.
pub fn vapor_pressures(folder: &Path) -> Result<Table, DataError> {
    let rows = VAPOR_PRESSURE.columns(
        &files::YAWS,
        folder,
        [
            "smiles",
            "code",
            "A [log10(atm)]",
            "B [C]",
            "C [C]",
            "TMIN [C]",
        ],
    )?;
    let pressures = rows.iter().filter_map(|[smiles, code, numbers @ ..]| {
        let [a, b, c, coldest]: [f64; 4] = numbers
            .iter()
            .flat_map(|number| number.parse())
            .collect_array()?;
        (code == "1,2" && coldest <= FURTHEST)
            .then(|| (smiles.as_str(), a - b / (25.0 + c) + ATMOSPHERE.log10()))
    });
    let sourced = |table: Table, source: &str| {
        table.with_column("source", vec![source.into(); table.rows().len()])
    };
    let both = Table::concat(&[
        sourced(volatility(folder)?, "Mayhew et al."),
        sourced(medians(VOLATILITY, pressures, Cell::from), "Yaws"),
    ]);
    Ok(both.take((0..both.rows().len()).unique_by(|&row| both.rows()[row][0].to_string())))
}

/// How long a material lasted on a blotter.
pub(super) struct Substantivity {
    pub smiles: String,
    pub hours: f64,
    /// Whether that is given as "more than".
    pub is_least: bool,
    /// The strength of the solution that was dipped.
    pub percent: Option<f64>,
}

impl Substantivity {
    /// A dilution, or a figure given as "more than", says only how long the material lasts at least.
    fn is_exact(&self) -> bool {
        !self.is_least && self.percent == Some(100.0)
    }
}

pub(super) fn substantivities(
    folder: &Path,
    wanted: Structures,
) -> Result<Vec<Substantivity>, DataError> {
    let structures = goodscents::structures(&catalog::TENACITY, folder, wanted)?;
    let columns = [
        "TGSC ID",
        "Substantivity (Hours)",
        "Substantivity Min (Hours)",
        "Substantivity Concentration %",
    ];
    let read = |[id, hours, least, percent]: [String; 4]| {
        Some(Substantivity {
            smiles: structures.get(&id)?.clone(),
            hours: hours.parse().or_else(|_| least.parse()).ok()?,
            is_least: hours.is_empty(),
            percent: percent.parse().ok(),
        })
    };
    let rows = catalog::TENACITY.columns(&files::GOODSCENTS_ODORS, folder, columns)?;
    Ok(rows.into_iter().filter_map(read).collect())
}

/// The grade of each substantivity. A lower bound counts only if it makes a base note.
pub fn tenacity(folder: &Path, wanted: Structures) -> Result<Table, DataError> {
    let all = substantivities(folder, wanted)?;
    let decisive = all
        .iter()
        .filter(|it| it.is_exact() || it.hours >= NOTE_HOURS[1]);
    let grade = |hours: f64| NOTE_HOURS.partition_point(|&from| from <= hours).into();
    Ok(medians(
        catalog::TENACITY.name,
        decisive.map(|it| (it.smiles.as_str(), it.hours)),
        grade,
    ))
}

/// The logarithm of each substantivity. A molecule may have a second row with a lower bound.
pub fn hours(folder: &Path, wanted: Structures) -> Result<Table, DataError> {
    let all = substantivities(folder, wanted)?;
    let of = |exact: bool| {
        all.iter()
            .filter(move |it| it.is_exact() == exact && it.hours > 0.0)
            .map(|it| (it.smiles.as_str(), it.hours.log10()))
    };
    Ok(Table::concat(&[
        medians(HOURS, of(true), Cell::from),
        medians(HOURS, of(false), |least| format!(">={least}").into()),
    ]))
}
