//! The public data sets, from their files.

use std::path::Path;

use itertools::Itertools;

use super::catalog::{self, KELLER, LEFFINGWELL, files};
use super::own::{TargetOptions, gather};
use super::{DataError, Dataset, strength};
use crate::host::suggest::hint;
use crate::host::{Job, Settings};
use crate::learn::metrics::mean;
use crate::table::csv::Sheet;
use crate::table::{Cell, Table};

/// The dilution at which the most molecules were rated.
const KELLER_DILUTION: &str = "1/1,000";

/// Loads a public data set by name, or the user's own from the path of a CSV file.
///
/// Rows that cannot be used, and repeated molecules, are reported through `job`.
pub fn load(
    name: &str,
    options: &TargetOptions,
    settings: &Settings,
    job: &Job,
) -> Result<Dataset, DataError> {
    let (path, folder, public) = (Path::new(name), &settings.data, name.to_lowercase());
    let mut options = options.clone();
    let table = if public == LEFFINGWELL.name {
        leffingwell(folder)?
    } else if public == catalog::STRENGTH.name {
        strength::merge(&strength::public(folder, job)?)
    } else if public == KELLER.name {
        options.target.get_or_insert_with(|| "intensity".to_owned());
        keller(folder)?
    } else if path.extension().is_some() || path.is_file() {
        // The name goes into model files, which should not tell where the user keeps things.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return gather(&name, &Sheet::read(path)?, &options, job);
    } else {
        let hint = hint(
            name,
            [LEFFINGWELL.name, catalog::STRENGTH.name, KELLER.name],
        );
        return Err(DataError::Unknown {
            name: name.to_owned(),
            hint,
        });
    };
    // That two stereoisomers have one SMILES in a public file is nothing that a user can mend.
    gather(&public, &Sheet::of(&public, &table), &options, &job.quiet())
}

fn leffingwell(folder: &Path) -> Result<Table, DataError> {
    let columns = [
        "chemical_name",
        "smiles",
        "odor_labels_filtered",
        "labels_train/test",
        "labels_cv0",
        "labels_cv1",
        "labels_cv2",
        "labels_cv3",
        "labels_cv4",
    ];
    // In each of the last six columns, 0 marks the molecules that are held out.
    let held_out = |mark: &String| mark == "0.0";
    let row = |[name, smiles, labels, split, folds @ ..]: [String; 9]| -> [Cell; 5] {
        let side = if held_out(&split) { "test" } else { "train" };
        [
            name.into(),
            smiles.into(),
            labels.into(),
            side.into(),
            folds.iter().position(held_out).into(),
        ]
    };
    let rows = LEFFINGWELL.columns(&files::LEFFINGWELL, folder, columns)?;
    Ok(Table::new(
        ["name", "smiles", "labels", "split", "fold"],
        rows.into_iter().map(row),
    ))
}

/// The mean over all the ratings of each molecule. One that was not smelled is rated 0.
fn keller(folder: &Path) -> Result<Table, DataError> {
    let ratings = KELLER.columns(
        &files::KELLER_RATINGS,
        folder,
        ["Compound Identifier", "Dilution", "INTENSITY/STRENGTH"],
    )?;
    let ratings = ratings
        .into_iter()
        .filter(|[_, dilution, _]| dilution == KELLER_DILUTION);
    let ratings = ratings
        .filter_map(|[id, _, rating]| Some((id, rating.parse::<f64>().ok()?)))
        .into_group_map();
    let molecules = KELLER.columns(
        &files::KELLER_MOLECULES,
        folder,
        ["CID", "OdorName", "CanonicalSMILES"],
    )?;
    let row = |[id, name, smiles]: [String; 3]| -> Option<[Cell; 3]> {
        Some([name.into(), smiles.into(), mean(ratings.get(&id)?).into()])
    };
    let molecules = molecules.into_iter().unique_by(|[id, ..]| id.clone());
    Ok(Table::new(
        ["name", "smiles", "intensity"],
        molecules.filter_map(row),
    ))
}
