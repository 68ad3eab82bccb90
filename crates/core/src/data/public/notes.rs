//! The notes that Good Scents, Arctander, Sigma-Aldrich, Flavornet and AromaDb give their molecules.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::catalog::Source;
use super::files::{self, SourceFile};
use super::goodscents;
use crate::data::labels::listed;
use crate::data::words::word;
use crate::data::{DataError, Structures};

/// Tags that say how strong an odor is, or that the source has no description. AromaDb writes "no aroma"
/// for a gap.
const NO_NOTES: [&str; 11] = [
    "bland", "mild", "faint", "slight", "soft", "strong", "powerful", "rich", "deep", "heavy",
    "no aroma",
];

/// A SMILES, and the notes that one entry of a source gives it.
pub type Described = (String, Vec<String>);

/// Good Scents files a tag under its last words, as in "apple green apple".
fn without_heading(tag: String) -> String {
    let repeated = |(end, _): (usize, &str)| {
        let rest = &tag[end + 1..];
        let is_ending = |(space, _): (usize, &str)| word(&rest[space..]) == word(&tag[..end]);
        rest.match_indices(' ').any(is_ending).then_some(rest)
    };
    tag.rmatch_indices(' ')
        .find_map(repeated)
        .unwrap_or(&tag)
        .to_owned()
}

/// The entries of the data set `source` that have notes.
pub fn read(
    source: &Source,
    folder: &Path,
    wanted: Structures,
) -> Result<Vec<Described>, DataError> {
    let by_cid = |file: &SourceFile| -> Result<HashMap<String, String>, DataError> {
        Ok(source
            .columns(file, folder, ["CID", "IsomericSMILES"])?
            .into_iter()
            .map_into()
            .collect())
    };
    let (structures, file, columns) = match source.name {
        "goodscents" => (
            goodscents::structures(source, folder, wanted)?,
            files::GOODSCENTS_ODORS,
            ["TGSC ID", "Tags"],
        ),
        "arctander" => {
            let rows = source.columns(&files::ARCTANDER, folder, ["ArctanderNum", "SMILES"])?;
            let corrected = |[id, smiles]: &[String; 2]| {
                Some((id.clone(), wanted.of(source.name, id, smiles)?.to_owned()))
            };
            (
                rows.iter().filter_map(corrected).collect(),
                files::ARCTANDER_LABELS,
                ["Stimulus", "Labels"],
            )
        }
        "sigma" => (
            by_cid(&files::SIGMA_MOLECULES)?,
            files::SIGMA_LABELS,
            ["Stimulus", "descriptors"],
        ),
        "flavornet" => (
            by_cid(&files::FLAVORNET_MOLECULES)?,
            files::FLAVORNET_LABELS,
            ["Stimulus", "Descriptors"],
        ),
        _ => (
            by_cid(&files::AROMADB_MOLECULES)?,
            files::AROMADB_LABELS,
            ["Stimulus", "Filtered Descriptors"],
        ),
    };
    let described = |[id, tags]: [String; 2]| {
        let tags = tags
            .replace(" (onion, garlic)", "")
            .replace("'bois','de','rose'", "bois de rose");
        let notes = listed(&tags)
            .filter(|tag| !NO_NOTES.contains(&tag.as_str()))
            .map(without_heading)
            .collect_vec();
        let smiles = structures
            .get(&id)
            .filter(|smiles| !smiles.is_empty() && !notes.is_empty())?;
        Some((smiles.clone(), notes))
    };
    Ok(source
        .columns(&file, folder, columns)?
        .into_iter()
        .filter_map(described)
        .collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tag_loses_the_heading_that_it_repeats() {
        let tags = [
            "apple green apple",
            "currant bud black currant bud",
            "lily of the valley",
            "woody old wood",
        ];
        assert_eq!(
            tags.map(|tag| super::without_heading(tag.to_owned())),
            ["green apple", "black currant bud", tags[2], "old wood"]
        );
    }
}
