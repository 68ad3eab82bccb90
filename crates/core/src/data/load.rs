//! The public data sets, from their files.

use std::path::Path;

use itertools::Itertools;
use sillage_base::Job;
use sillage_learn::metrics::mean;

use super::files::is_file;
use super::public::catalog::{self, GSLF, KELLER, LABEL_SETS, LEFFINGWELL, SCENTS, Source, files};
use super::public::notes::{self, Described};
use super::public::{known, physical, strength};
use super::{DataError, Dataset, FileOptions, Structures, TargetOptions, gather, open};
use crate::host::Settings;
use crate::table::{Cell, Sheet, Table};

/// GS-LF has no published split. Ours is fixed, so that figures on it can be compared.
const GSLF_SEED: u64 = 0;
const GSLF_TEST_SHARE: f64 = 0.1;
/// The dilution at which the most molecules were rated.
const KELLER_DILUTION: &str = "1/1,000";

/// How a data set is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadOptions {
    /// What is to be predicted.
    pub target: TargetOptions,
    /// What a file of the user's may leave in doubt.
    pub file: FileOptions,
    /// Whether a public data set has its wrong structures corrected.
    pub structures: Structures,
}

/// The rows of a public data set, and the identifier of each by which it may be corrected.
type Rows = (Table, Vec<String>);

/// Loads a public data set by name, or the user's own from the path of a file.
///
/// Rows that cannot be used, and repeated molecules, are reported through `job`.
pub fn load(
    name: &str,
    options: &LoadOptions,
    settings: &Settings,
    job: &Job,
) -> Result<Dataset, DataError> {
    let path = Path::new(name);
    if catalog::find(name).is_err() && is_file(path) {
        // The name goes into model files, which should not tell where the user keeps things.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        return gather(
            &name,
            &open(path, &options.file)?.whole(job)?,
            &options.target,
            job,
        );
    }
    let source = catalog::find(name)?;
    if source.name == SCENTS.name {
        return scents(options, settings, job);
    }
    public(source, options, true, settings, job)
}

/// Every public set of labels as one. A molecule of Leffingwell's test split, as it was published or as it is
/// corrected, is a test molecule in every source, and no other is.
fn scents(options: &LoadOptions, settings: &Settings, job: &Job) -> Result<Dataset, DataError> {
    SCENTS.check(&settings.data)?;
    let read = |source: &Source, structures: Structures| {
        public(
            source,
            &LoadOptions {
                structures,
                ..LoadOptions::default()
            },
            false,
            settings,
            job,
        )
    };
    let parts: Vec<Dataset> = LABEL_SETS
        .into_iter()
        .map(|source| read(source, options.structures))
        .try_collect()?;
    let published = read(&LEFFINGWELL, Structures::Published)?.test()?;
    Dataset::combine(SCENTS.name, &parts, &job.quiet())?.holding_out(&published.molecules())
}

/// One public data set. GS-LF gets a test split of its own if it stands `alone`.
fn public(
    source: &Source,
    options: &LoadOptions,
    alone: bool,
    settings: &Settings,
    job: &Job,
) -> Result<Dataset, DataError> {
    let (folder, wanted) = (&settings.data, options.structures);
    let (name, mut options) = (source.name, options.target.clone());
    // The names in these files are no check on their structures: Leffingwell's have lost their locants.
    options.column = Some("smiles".to_owned());
    let mut predict = |target: &str, levels: &[&str], unit: Option<&str>| {
        if options.target.is_none() && options.targets.is_empty() {
            options.target = Some(target.to_owned());
            options.levels = levels.iter().map(|&level| level.to_owned()).collect();
            options.unit = unit.map(str::to_owned);
        }
    };
    let (table, ids) = match name {
        "leffingwell" => leffingwell(folder)?,
        "gslf" => gslf(folder)?,
        "strength" => (
            strength::merge(&strength::public(folder, wanted, job)?),
            Vec::new(),
        ),
        "keller" => {
            predict("intensity", &[], None);
            keller(folder)?
        }
        "volatility" => {
            predict(name, &[], Some(physical::PRESSURE));
            (physical::volatility(folder)?, Vec::new())
        }
        "tenacity" => {
            predict(name, &physical::NOTES, None);
            (physical::tenacity(folder, wanted)?, Vec::new())
        }
        "known" => (known::table(settings)?, Vec::new()),
        _ => {
            let row = |(smiles, notes): Described| -> [Cell; 2] {
                [smiles.into(), notes.into_iter().collect()]
            };
            let rows = notes::read(source, folder, wanted)?.into_iter().map(row);
            (Table::new(["smiles", "labels"], rows), Vec::new())
        }
    };
    // That a public file has salts, or gives two stereoisomers one SMILES, is nothing that a user can mend.
    let mut data = gather(name, &Sheet::of(name, &table), &options, &job.quiet())?;
    if name == GSLF.name && alone {
        data = data.split(GSLF_TEST_SHARE, GSLF_SEED, job)?.renamed(name);
    }
    // Only now, so that no correction moves another molecule across the split.
    Ok(if ids.is_empty() {
        data
    } else {
        wanted.apply(&data, |line| &ids[line - Sheet::FIRST_LINE])?
    })
}

fn gslf(folder: &Path) -> Result<Rows, DataError> {
    let rows = GSLF.columns(&files::GSLF, folder, ["nonStereoSMILES", "descriptors"])?;
    let ids = rows.iter().map(|[smiles, _]| smiles.clone()).collect();
    let rows = rows.into_iter().map(|row| row.map(Cell::from));
    Ok((Table::new(["smiles", "labels"], rows), ids))
}

fn leffingwell(folder: &Path) -> Result<Rows, DataError> {
    let columns = [
        "database_id",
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
    let row = |[_, name, smiles, labels, split, folds @ ..]: [String; 10]| -> [Cell; 5] {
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
    let ids = rows.iter().map(|[id, ..]| id.clone()).collect();
    let columns = ["name", "smiles", "labels", "split", "fold"];
    Ok((Table::new(columns, rows.into_iter().map(row)), ids))
}

/// The mean over all the ratings of each molecule. One that was not smelled is rated 0.
fn keller(folder: &Path) -> Result<Rows, DataError> {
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
    let row = |[id, name, smiles]: [String; 3]| -> Option<([Cell; 3], String)> {
        Some((
            [name.into(), smiles.into(), mean(ratings.get(&id)?).into()],
            id,
        ))
    };
    let molecules = molecules.into_iter().unique_by(|[id, ..]| id.clone());
    let (rows, ids): (Vec<_>, _) = molecules.filter_map(row).unzip();
    Ok((Table::new(["name", "smiles", "intensity"], rows), ids))
}
