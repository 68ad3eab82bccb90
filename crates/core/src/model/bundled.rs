//! The models that ship inside the program.

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use itertools::Itertools;
use sillage_base::suggest::hint;

use super::features::estimator::Estimator;
use super::grading::Grading;
use super::{Model, ModelError, Trained, find_output};
use crate::data::public::catalog::GSLF;
use crate::data::public::physical::{self, HOURS, VOLATILITY};
use crate::data::public::potency::INTENSITY;
use crate::data::units::Medium;

/// The name of the model that predicts scents.
pub const SCENT: &str = "scent";
/// The name of the model that predicts how strong a smell is.
pub const STRENGTH: &str = "strength";
/// The name of the scent model with GS-LF's 138 labels only, for comparison with OpenPOM.
pub const PERFUMERY: &str = "perfumery";
/// The name of the model that grades the hours on a blotter as top, heart or base.
pub const TENACITY: &str = "tenacity";
/// The name of the model of the midpoint, the ceiling and the width of a curve of intensity against concentration in air.
pub const CURVE: &str = "curve";
/// The models that have one number, and are named after it. All but the last are [`usual`].
pub const NUMBERS: [&str; 7] = [
    STRENGTH,
    VOLATILITY,
    TENACITY,
    HOURS,
    Medium::Air.target(),
    Medium::Water.target(),
    INTENSITY,
];

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../models/", $name, ".safetensors")))),*]
    };
}

static FILES: [(&str, &[u8]); 8] = files![
    "scent",
    "strength",
    "volatility",
    "hours",
    "air_threshold",
    "water_threshold",
    "intensity",
    "curve"
];
/// All but the scent model share it.
static ESTIMATOR: LazyLock<Option<Arc<Estimator>>> = LazyLock::new(|| {
    Estimator::from_bytes(include_bytes!("../../models/estimator.safetensors")).map(Arc::new)
});
/// In the order of [`names`].
static MODELS: [OnceLock<Arc<Trained>>; NUMBERS.len() + 3] = [const { OnceLock::new() }; _];

/// GS-LF spells two of the scent model's words in its own way.
fn as_in_gslf(word: &str) -> &str {
    match word {
        "jasmine" => "jasmin",
        "rum" => "rummy",
        _ => word,
    }
}

fn read(name: &str) -> Option<Trained> {
    match name {
        PERFUMERY => embedded(SCENT)?.for_source(PERFUMERY, GSLF.name, as_in_gslf),
        TENACITY => Some(embedded(HOURS)?.graded(Grading {
            label: TENACITY.to_owned(),
            levels: physical::NOTES.map(str::to_owned),
            cuts: physical::NOTE_HOURS.map(f64::log10),
        })),
        _ => Trained::from_bytes(
            name,
            FILES.iter().find(|file| file.0 == name)?.1,
            &|_| ESTIMATOR.clone(),
            true,
        )
        .ok(),
    }
}

fn embedded(name: &str) -> Option<Arc<Trained>> {
    let model = &MODELS[names().position(|known| known == name)?];
    Some(
        model
            .get_or_init(|| read(name).expect("a bundled model should be sound").into())
            .clone(),
    )
}

/// The names of them all.
pub fn names() -> impl Iterator<Item = &'static str> {
    [SCENT].into_iter().chain(NUMBERS).chain([CURVE, PERFUMERY])
}

/// The names of those that say what a molecule is like, unless the user chooses another.
pub fn usual() -> impl Iterator<Item = &'static str> {
    names().take_while(|&name| name != INTENSITY)
}

/// The scent model and those of the [`NUMBERS`], each read when it is reached.
pub fn all() -> impl Iterator<Item = Arc<Trained>> {
    names().take(1 + NUMBERS.len()).filter_map(embedded)
}

/// The labels of them all.
pub fn labels() -> Vec<String> {
    all()
        .flat_map(|model| {
            model
                .outputs()
                .iter()
                .map(|output| output.label.clone())
                .collect_vec()
        })
        .collect()
}

/// The one that has `label`.
pub fn with_label(label: &str) -> Option<Arc<Trained>> {
    all().find(|model| find_output(model.name(), model.outputs(), Some(label)).is_ok())
}

/// A bundled model by its name, or any other by the path of its file.
pub fn open(name: &str) -> Result<Arc<Trained>, ModelError> {
    let path = Path::new(name);
    match embedded(name) {
        Some(model) => Ok(model),
        None if path.extension().is_some() || path.is_file() => Trained::load(path).map(Arc::new),
        None => Err(ModelError::Unknown {
            name: name.to_owned(),
            hint: hint(name, names()),
        }),
    }
}
