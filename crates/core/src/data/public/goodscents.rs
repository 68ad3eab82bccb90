//! The files of Good Scents, which refer to each other by number.

use std::collections::HashMap;
use std::path::Path;

use super::catalog::Source;
use super::files;
use crate::data::{DataError, Structures};

/// The SMILES of each material, by Good Scents' own number for it.
pub fn structures(
    source: &Source,
    folder: &Path,
    wanted: Structures,
) -> Result<HashMap<String, String>, DataError> {
    let compounds = source.columns(
        &files::GOODSCENTS_MOLECULES,
        folder,
        ["CID", "IsomericSMILES"],
    )?;
    let compounds: HashMap<String, String> = compounds.into_iter().map(Into::into).collect();
    let materials = source.columns(&files::GOODSCENTS_STIMULI, folder, ["TGSC ID", "CID"])?;
    let found = |[id, compound]: [String; 2]| {
        let smiles = wanted.of("goodscents", &id, compounds.get(&compound)?)?;
        Some((id, smiles.to_owned()))
    };
    Ok(materials.into_iter().filter_map(found).collect())
}
