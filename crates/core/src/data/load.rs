//! The public data sets, from their files.

use std::path::Path;

use itertools::Itertools;
use sillage_base::Job;

use super::files::is_file;
use super::public::catalog::{self, GSLF, KELLER, LABEL_SETS, LEFFINGWELL, SCENTS, Source};
use super::public::notes::{self, Described};
use super::public::potency::{self, Curve};
use super::public::{files, known, physical, strength};
use super::units::Medium;
use super::{DataError, Dataset, FileOptions, Structures, Target, TargetOptions, gather, open};
use crate::host::Settings;
use crate::table::{Cell, Sheet, Table};

/// GS-LF has no published split. Ours is fixed, so that figures on it can be compared.
const GSLF_SEED: u64 = 0;
const GSLF_TEST_SHARE: f64 = 0.1;
/// The dilution at which the most molecules were rated.
const KELLER_DILUTION: f64 = 0.001;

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
    // The numbers that a data set has, unless the user names others.
    let numbers = match name {
        "keller" => vec![Target {
            unit: None,
            ..Target::amount(potency::INTENSITY, "")
        }],
        "intensity" => vec![Target::amount(name, "of 100")],
        "air_threshold" => vec![Medium::Air.threshold()],
        "water_threshold" => vec![Medium::Water.threshold()],
        "curves" => Curve::targets(),
        "smelling_dilution" => vec![Target::amount(name, "log10 of neat")],
        "volatility" | "vapor_pressure" => {
            vec![Target::amount(physical::VOLATILITY, physical::PRESSURE)]
        }
        "hours" => vec![Target::amount(name, "log10 hours")],
        "tenacity" => vec![Target {
            name: name.to_owned(),
            levels: physical::NOTES.map(str::to_owned).into(),
            unit: None,
        }],
        _ => Vec::new(),
    };
    let is_usual = options.target.is_none() && options.targets.is_empty();
    if let Some(first) = numbers.first().filter(|_| is_usual) {
        options.targets = numbers.iter().map(|target| target.name.clone()).collect();
        options.levels.clone_from(&first.levels);
    }
    if name == Medium::Air.target() {
        options.source = Some("source".to_owned());
    }
    let (table, ids) = match name {
        "leffingwell" => leffingwell(folder)?,
        "gslf" => gslf(folder)?,
        "strength" => (
            strength::merge(&strength::public(folder, wanted, job)?),
            Vec::new(),
        ),
        "keller" => potency::keller(folder, Some(KELLER_DILUTION))?,
        "intensity" => potency::keller(folder, None)?,
        "air_threshold" => (potency::air_table(folder)?, Vec::new()),
        "water_threshold" => (potency::water_table(folder)?, Vec::new()),
        "curves" => (potency::curve_table(folder)?, Vec::new()),
        "smelling_dilution" => (potency::smelling_dilutions(folder, wanted)?, Vec::new()),
        "volatility" => (physical::volatility(folder)?, Vec::new()),
        "vapor_pressure" => (physical::vapor_pressures(folder)?, Vec::new()),
        "tenacity" => (physical::tenacity(folder, wanted)?, Vec::new()),
        "hours" => (physical::hours(folder, wanted)?, Vec::new()),
        "mixtures" | "limits" => return Err(DataError::NoMolecules(name)),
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
    if is_usual {
        data = data.with_units(&numbers.iter().collect_vec());
    }
    if name == GSLF.name && alone {
        data = data
            .split(GSLF_TEST_SHARE, super::SplitBy::Similarity, GSLF_SEED, job)?
            .renamed(name);
    }
    // Only now, so that no correction moves another molecule across the split.
    Ok(if ids.is_empty() {
        data
    } else {
        // The two sets of Keller's panel have one list of corrections.
        let list = if name == potency::INTENSITY {
            KELLER.name
        } else {
            name
        };
        wanted.apply(&data, list, |line| &ids[line - Sheet::FIRST_LINE])?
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
