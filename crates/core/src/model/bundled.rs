//! The models that ship inside the program.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use sillage_base::suggest::hint;

use super::{Model, ModelError, Trained, find_output};
use crate::data::public::catalog::GSLF;

/// The name of the model that predicts scents.
pub const SCENT: &str = "scent";
/// The name of the model that predicts how strong a smell is.
pub const STRENGTH: &str = "strength";
/// The name of the scent model with GS-LF's 138 labels only, for comparison with OpenPOM.
pub const PERFUMERY: &str = "perfumery";
/// The models that say what a molecule is like, unless the user chooses another. Each but the first is
/// named after its one output.
pub const USUAL: [&str; 4] = [SCENT, STRENGTH, "volatility", "tenacity"];

macro_rules! files {
    ($($name:literal),*) => {
        [$(include_bytes!(concat!("../../models/", $name, ".safetensors"))),*]
    };
}

/// In the order of [`USUAL`].
static FILES: [&[u8]; 4] = files!["scent", "strength", "volatility", "tenacity"];
/// In the order of [`names`].
static MODELS: [OnceLock<Arc<Trained>>; 5] = [const { OnceLock::new() }; 5];

/// GS-LF spells two of the scent model's words in its own way.
fn as_in_gslf(word: &str) -> &str {
    match word {
        "jasmine" => "jasmin",
        "rum" => "rummy",
        _ => word,
    }
}

fn embedded(index: usize) -> Arc<Trained> {
    let read = || match FILES.get(index) {
        Some(bytes) => Trained::from_bytes(USUAL[index], bytes).ok(),
        None => embedded(0).for_source(PERFUMERY, GSLF.name, as_in_gslf),
    };
    MODELS[index]
        .get_or_init(|| read().expect("a bundled model should be sound").into())
        .clone()
}

/// The names of them all.
pub fn names() -> impl Iterator<Item = &'static str> {
    USUAL.into_iter().chain([PERFUMERY])
}

/// The [usual ones](USUAL), each read when it is reached.
pub fn all() -> impl Iterator<Item = Arc<Trained>> {
    (0..USUAL.len()).map(embedded)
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
    match names().position(|known| known == name) {
        Some(index) => Ok(embedded(index)),
        None if path.extension().is_some() || path.is_file() => Trained::load(path).map(Arc::new),
        None => Err(ModelError::Unknown {
            name: name.to_owned(),
            hint: hint(name, names()),
        }),
    }
}
