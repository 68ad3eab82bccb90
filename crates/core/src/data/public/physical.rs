//! How fast molecules evaporate, and how long they last, from the public files.

use std::path::Path;

use itertools::Itertools;
use sillage_chem::Molecule;
use sillage_chem::element::{BR, C, CL, F, H, I, N, O, P, S};
use sillage_learn::metrics::quantile;

use super::catalog::{TENACITY, VOLATILITY, files};
use super::goodscents;
use crate::data::{DataError, Structures};
use crate::table::{Cell, Table};

/// The unit of volatility.
pub const PRESSURE: &str = "log10 Pa";
/// The grades of tenacity.
pub const NOTES: [&str; 3] = ["top", "heart", "base"];
/// The hours on a blotter from which a material is a heart note, and a base note: a day and a week.
const HOURS: [f64; 2] = [24.0, 168.0];
const PASCALS_PER_MM_HG: f64 = 133.322;

/// A row for each organic molecule, whatever its stereochemistry, with the median of its numbers.
fn medians<'a>(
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
    let rows = VOLATILITY.columns(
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
    Ok(medians(VOLATILITY.name, measured, Cell::from))
}

/// The grade of each substantivity. A dilution, or a figure given as "more than", says only how long
/// the material lasts at least, so it counts only if that makes a base note.
pub fn tenacity(folder: &Path, wanted: Structures) -> Result<Table, DataError> {
    let structures = goodscents::structures(&TENACITY, folder, wanted)?;
    let columns = [
        "TGSC ID",
        "Substantivity (Hours)",
        "Substantivity Min (Hours)",
        "Substantivity Concentration %",
    ];
    let rows = TENACITY.columns(&files::GOODSCENTS_ODORS, folder, columns)?;
    let hours = rows.iter().filter_map(|[id, hours, least, concentration]| {
        let exact = !hours.is_empty() && concentration.parse() == Ok(100.0);
        let hours: f64 = hours.parse().or_else(|_| least.parse()).ok()?;
        (exact || hours >= HOURS[1]).then_some((structures.get(id)?.as_str(), hours))
    });
    Ok(medians(TENACITY.name, hours, |hours| {
        HOURS.partition_point(|&from| from <= hours).into()
    }))
}
