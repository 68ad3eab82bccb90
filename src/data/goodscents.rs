//! The files of Good Scents, which refer to each other by number.

use std::collections::HashMap;
use std::path::Path;

use super::DataError;
use super::catalog::{Source, files};

/// The SMILES of each material, by Good Scents' own number for it.
pub fn structures(source: &Source, folder: &Path) -> Result<HashMap<String, String>, DataError> {
    let compounds = source.columns(
        &files::GOODSCENTS_MOLECULES,
        folder,
        ["CID", "IsomericSMILES"],
    )?;
    let compounds: HashMap<String, String> = compounds.into_iter().map(Into::into).collect();
    let materials = source.columns(&files::GOODSCENTS_STIMULI, folder, ["TGSC ID", "CID"])?;
    let found = materials
        .into_iter()
        .filter_map(|[id, compound]| Some((id, compounds.get(&compound)?.clone())));
    Ok(found.collect())
}
