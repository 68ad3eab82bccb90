//! The models that ship inside the program.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::{ModelError, Trained};
use crate::host::suggest::hint;

/// The name of the model that predicts Leffingwell's scents.
pub const SCENT: &str = "scent";

/// The name of the model that predicts how strong a smell is.
pub const STRENGTH: &str = "strength";

fn embedded(name: &str, bytes: &[u8]) -> Arc<Trained> {
    Arc::new(Trained::from_bytes(name, bytes).expect("a bundled model should be sound"))
}

static SCENT_MODEL: LazyLock<Arc<Trained>> =
    LazyLock::new(|| embedded(SCENT, include_bytes!("../../models/scent.safetensors")));
static STRENGTH_MODEL: LazyLock<Arc<Trained>> = LazyLock::new(|| {
    embedded(
        STRENGTH,
        include_bytes!("../../models/strength.safetensors"),
    )
});

/// A bundled model by its name, or any other by the path of its file.
pub fn open(name: &str) -> Result<Arc<Trained>, ModelError> {
    let path = Path::new(name);
    match name {
        SCENT => Ok(SCENT_MODEL.clone()),
        STRENGTH => Ok(STRENGTH_MODEL.clone()),
        _ if path.extension().is_some() || path.is_file() => Trained::load(path).map(Arc::new),
        _ => Err(ModelError::Unknown {
            name: name.to_owned(),
            hint: hint(name, [SCENT, STRENGTH]),
        }),
    }
}
