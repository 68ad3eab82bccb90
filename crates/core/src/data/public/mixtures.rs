//! Mixtures as panels rated and compared them, from the public files.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use sillage_chem::Molecule;

use super::catalog::MIXTURES;
use super::files::{self, SourceFile};
use crate::data::DataError;
use crate::table::Row;

/// The first of the panel's words. The others follow it.
const FIRST_WORD: &str = "Green";

/// One molecule or several, as the DREAM panel rated them.
pub(crate) struct Stimulus {
    /// Each molecule with its dilution. Solvents are left out.
    pub parts: Vec<(Molecule, f64)>,
    /// From 0 to 5, for each word.
    pub ratings: Vec<f64>,
    pub is_mixture: bool,
}

/// Two mixtures of equally strong parts, and how different a panel found them, from 0 to 1.
pub(crate) struct Pair {
    pub study: String,
    pub mixtures: [Vec<Molecule>; 2],
    pub distance: f64,
}

/// An amine that is listed as its salt is smelled as the base.
fn odorant(smiles: &str) -> Option<Molecule> {
    Molecule::from_smiles(smiles.split('.').max_by_key(|part| part.len())?).ok()
}

/// The name of a stimulus, and its rating for each word.
type Ratings = (String, Vec<f64>);

/// The words of a file, and its rows.
fn ratings(file: &SourceFile, folder: &Path) -> Result<(Vec<String>, Vec<Ratings>), DataError> {
    let sheet = MIXTURES.sheet(file, folder)?;
    let first = sheet.require(FIRST_WORD)?;
    let row = |row: &Row| {
        (
            row.cells[0].to_string(),
            row.cells[first..]
                .iter()
                .map(|cell| cell.to_number().unwrap_or(0.0))
                .collect(),
        )
    };
    Ok((
        sheet.columns[first..].to_vec(),
        sheet.rows.iter().map(row).collect(),
    ))
}

/// The 51 words, and every stimulus that has an odorant.
pub(crate) fn rated(folder: &Path) -> Result<(Vec<String>, Vec<Stimulus>), DataError> {
    let molecules = MIXTURES
        .columns(&files::DREAM_MOLECULES, folder, ["molecule", "SMILES"])?
        .into_iter();
    let molecules: HashMap<String, Molecule> = molecules
        .filter_map(|[id, smiles]| Some((id, odorant(&smiles)?)))
        .collect();
    let parts =
        |file: &SourceFile, key: &str| -> Result<HashMap<String, (Molecule, f64)>, DataError> {
            let rows = MIXTURES
                .columns(file, folder, [key, "molecule", "dilution"])?
                .into_iter();
            Ok(rows
                .filter_map(|[key, id, dilution]| {
                    Some((key, (molecules.get(&id)?.clone(), dilution.parse().ok()?)))
                })
                .collect())
        };
    let (components, mut singles) = (
        parts(&files::DREAM_COMPONENTS, "id")?,
        parts(&files::DREAM_SINGLE_DEFINITIONS, "stimulus")?,
    );
    singles.extend(parts(&files::DREAM_PARTS, "stimulus")?);
    let recipes: HashMap<String, String> = MIXTURES
        .columns(&files::DREAM_DEFINITIONS, folder, ["id", "components"])?
        .into_iter()
        .map(Into::into)
        .collect();

    let (words, mixed) = ratings(&files::DREAM_MIXTURES, folder)?;
    let mixed = mixed.into_iter().filter_map(|(name, ratings)| {
        let parts = recipes
            .get(&name)?
            .split(';')
            .filter_map(|id| components.get(id).cloned())
            .collect_vec();
        (!parts.is_empty()).then_some(Stimulus {
            parts,
            ratings,
            is_mixture: true,
        })
    });
    let alone = [
        ratings(&files::DREAM_PARTS, folder)?.1,
        ratings(&files::DREAM_SINGLES, folder)?.1,
    ]
    .concat()
    .into_iter()
    .unique_by(|row| row.0.clone());
    let alone = alone.filter_map(|(name, ratings)| {
        Some(Stimulus {
            parts: vec![singles.get(&name)?.clone()],
            ratings,
            is_mixture: false,
        })
    });
    Ok((words, mixed.chain(alone).collect()))
}

/// The pairs, in the order of their file.
pub(crate) fn compared(folder: &Path) -> Result<Vec<Pair>, DataError> {
    let sheet = MIXTURES.sheet(&files::POMMIX_MIXTURES, folder)?;
    let first = sheet.require("smi_0")?;
    let spellings = sheet
        .rows
        .iter()
        .flat_map(|row| &row.cells[first..])
        .map(ToString::to_string)
        .unique();
    let molecules: HashMap<String, Molecule> = spellings
        .filter_map(|smiles| Some((smiles.clone(), odorant(&smiles)?)))
        .collect();
    let mixture = |row: &Row| {
        let parts = row.cells[first..]
            .iter()
            .filter_map(|cell| molecules.get(&cell.to_string()).cloned());
        Some((
            (row.cells[0].to_string(), row.cells[1].to_number()? as u32),
            parts.collect(),
        ))
    };
    let mixtures: HashMap<(String, u32), Vec<Molecule>> =
        sheet.rows.iter().filter_map(mixture).collect();
    let pair = |[study, first, second, distance]: [String; 4]| {
        let of = |label: &str| {
            mixtures
                .get(&(study.clone(), label.parse::<f64>().ok()? as u32))
                .cloned()
        };
        Some(Pair {
            mixtures: [of(&first)?, of(&second)?],
            distance: distance.parse().ok()?,
            study,
        })
    };
    let rows = MIXTURES.columns(
        &files::POMMIX_PAIRS,
        folder,
        ["Dataset", "Mixture 1", "Mixture 2", "Experimental Values"],
    )?;
    Ok(rows.into_iter().filter_map(pair).collect())
}
