//! The models that ship inside the program.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::{ModelError, Trained};
use crate::host::suggest::hint;

/// The name of the model that predicts Leffingwell's scents.
pub const SCENT: &str = "scent";

static SCENT_MODEL: LazyLock<Arc<Trained>> = LazyLock::new(|| {
    let model = Trained::from_bytes(SCENT, include_bytes!("../../models/scent.safetensors"));
    Arc::new(model.expect("the bundled model should be sound"))
});

/// A bundled model by its name, or any other by the path of its file.
pub fn open(name: &str) -> Result<Arc<Trained>, ModelError> {
    let path = Path::new(name);
    if name == SCENT {
        Ok(SCENT_MODEL.clone())
    } else if path.extension().is_some() || path.is_file() {
        Trained::load(path).map(Arc::new)
    } else {
        Err(ModelError::Unknown {
            name: name.to_owned(),
            hint: hint(name, [SCENT]),
        })
    }
}
