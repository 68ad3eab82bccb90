//! Curating grades of odor strength: from words to grades, merging sources, and their agreement.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use sillage_base::Job;
use sillage_base::suggest::excerpt;
use sillage_chem::Molecule;
use sillage_chem::element::{C, CL, H, N, O, P, S};
use sillage_learn::grades::{ordinal_alpha, quadratic_kappa};

use super::catalog::STRENGTH as SOURCE;
use super::files;
use super::goodscents;
use crate::data::labels::grade_of;
use crate::data::{DataError, MoleculeColumns, Structures};
use crate::table::number::is_missing;
use crate::table::{Cell, Sheet, Table};

pub use super::keywords::Keywords;

/// The name of the grade.
pub const STRENGTH: &str = "strength";
/// The names of its levels.
pub const LEVELS: [&str; 4] = ["odorless", "low", "medium", "high"];
const MAX_HEAVY_ATOMS: usize = 60;

/// What one source says of one molecule.
#[derive(Clone, Debug)]
pub struct Grading {
    molecule: Molecule,
    grade: usize,
    source: String,
}

/// The molecule without its stereochemistry, if it is a small organic one.
fn in_scope(molecule: &Molecule) -> Option<Molecule> {
    let (graph, elements) = (molecule.graph(), molecule.graph().composition());
    let organic = elements.contains_key(&C)
        && elements
            .keys()
            .all(|element| [C, H, N, O, S, P, CL].contains(element));
    (organic && graph.heavy_atoms() <= MAX_HEAVY_ATOMS).then(|| molecule.without_stereo().ok())?
}

/// The gradings of a table with the columns `smiles`, `strength` and perhaps `source`.
///
/// A row without a grade is passed over. Those that are out of scope are counted in a warning.
pub fn gradings(sheet: &Sheet, job: &Job) -> Result<Vec<Grading>, DataError> {
    let (smiles, strength, source) = (
        sheet.require("smiles")?,
        sheet.require(STRENGTH)?,
        sheet.find("source"),
    );
    let graded = sheet
        .rows
        .iter()
        .filter(|row| !is_missing(&row.cells[strength].written()))
        .collect_vec();
    let stage = job.stage("Reading molecules", graded.len());
    let column = MoleculeColumns::at(smiles);
    let molecules = stage.map(&graded, |row| in_scope(&column.molecule(row).ok()?))?;
    let mut gradings = Vec::new();
    for (row, molecule) in graded.iter().zip(molecules) {
        let text = &row.cells[strength].written();
        let grade = grade_of(text, &LEVELS).ok_or_else(|| {
            sheet.malformed(format!(
                "on line {} the strength is \"{}\", not 0 to 3 or {}",
                row.line,
                excerpt(text),
                LEVELS.join(", ")
            ))
        })?;
        let source = source.map_or_else(
            || sheet.file.clone(),
            |column| row.cells[column].written().into_owned(),
        );
        gradings.extend(molecule.map(|molecule| Grading {
            molecule,
            grade,
            source,
        }));
    }
    if gradings.len() < graded.len() {
        job.warn(&format!(
            "{}: {} of {} graded rows are left out: they are not one molecule with carbon, of C, H, N, O, S, P and Cl, with up to {MAX_HEAVY_ATOMS} heavy atoms",
            sheet.file,
            graded.len() - gradings.len(),
            graded.len()
        ));
    }
    Ok(gradings)
}

/// Every grading in the public files, the most trusted first.
pub fn public(folder: &Path, wanted: Structures, job: &Job) -> Result<Vec<Grading>, DataError> {
    let mut rows: Vec<[Cell; 3]> = Vec::new();
    let mut add = |source: &str, smiles: &str, grade: Option<usize>| {
        rows.push([smiles.into(), grade.into(), source.into()])
    };

    let mayhew = SOURCE.columns(
        &files::MAYHEW,
        folder,
        ["Stimulus", "odor.class", "odor.class.source"],
    )?;
    let odorless = mayhew.iter().filter(|[_, class, _]| class == "Odorless");
    let (tested, reported): (Vec<_>, Vec<_>) =
        odorless.partition(|[.., source]| source == "Lab-Tested");
    tested
        .iter()
        .for_each(|[smiles, ..]| add("mayhew_tested", smiles, Some(0)));

    let structures = goodscents::structures(&SOURCE, folder, wanted)?;
    let entries = SOURCE.columns(
        &files::GOODSCENTS_ODORS,
        folder,
        ["TGSC ID", "Strength", "Description"],
    )?;
    let entries = entries
        .iter()
        .filter_map(|[id, strength, text]| Some((structures.get(id)?, strength, text)));
    for (smiles, strength, _) in entries.clone() {
        add(
            "goodscents",
            smiles,
            grade_of(strength.trim_start_matches("very "), &LEVELS),
        );
    }
    for (smiles, _, text) in entries {
        add(
            "goodscents_text",
            smiles,
            text.to_lowercase().contains("odorless").then_some(0),
        );
    }

    // The rule of the reference table, against which the figures are compared, knows no negation.
    let keywords = Keywords {
        negations: Vec::new(),
        ..Keywords::default()
    };
    for (data, file, columns) in [
        (
            "leffingwell",
            &files::LEFFINGWELL,
            ["database_id", "smiles", "odor_data"],
        ),
        (
            "arctander",
            &files::ARCTANDER,
            ["ArctanderNum", "SMILES", "Description"],
        ),
    ] {
        for [id, smiles, text] in SOURCE.columns(file, folder, columns)? {
            if let Some(smiles) = wanted.of(data, &id, &smiles) {
                add(&format!("{data}_text"), smiles, keywords.grade(&text));
            }
        }
    }
    reported
        .iter()
        .for_each(|[smiles, ..]| add("mayhew", smiles, Some(0)));
    // That these files hold salts and minerals is no news to warn of.
    gradings(
        &Sheet::of(
            SOURCE.name,
            &Table::new(["smiles", STRENGTH, "source"], rows),
        ),
        &job.quiet(),
    )
}

/// A row for each grading: smiles, strength, source.
pub fn table<'a>(gradings: impl IntoIterator<Item = &'a Grading>) -> Table {
    let row = |it: &Grading| -> [Cell; 3] {
        [
            (&it.molecule).into(),
            it.grade.into(),
            it.source.as_str().into(),
        ]
    };
    Table::new(
        ["smiles", STRENGTH, "source"],
        gradings.into_iter().map(row),
    )
}

/// A row for each molecule. Its first grading decides.
pub fn merge(gradings: &[Grading]) -> Table {
    table(gradings.iter().unique_by(|grading| &grading.molecule))
}

/// How well each two sources agree on the molecules that both grade, and then all of them together.
pub fn agreement(gradings: &[Grading]) -> Table {
    let mut grades: BTreeMap<&str, BTreeMap<&str, f64>> = BTreeMap::new();
    for Grading {
        molecule,
        grade,
        source,
    } in gradings
    {
        grades
            .entry(molecule.smiles())
            .or_default()
            .entry(source)
            .or_insert(*grade as f64);
    }
    let sources = gradings
        .iter()
        .map(|grading| grading.source.as_str())
        .unique()
        .collect_vec();
    let pair = |(&first, &second): (&&str, &&str)| -> Option<[Cell; 5]> {
        let both = grades
            .values()
            .filter_map(|by| Some((*by.get(first)?, *by.get(second)?)))
            .collect_vec();
        let alpha = ordinal_alpha(&both.iter().map(|&(a, b)| vec![a, b]).collect_vec());
        (!both.is_empty()).then(|| {
            [
                first.into(),
                second.into(),
                both.len().into(),
                quadratic_kappa(&both).into(),
                alpha.into(),
            ]
        })
    };
    let units = grades
        .values()
        .filter(|by| by.len() > 1)
        .map(|by| by.values().copied().collect())
        .collect_vec();
    let all = [
        "all".into(),
        "all".into(),
        units.len().into(),
        Cell::Empty,
        ordinal_alpha(&units).into(),
    ];
    let pairs = sources.iter().tuple_combinations().filter_map(pair);
    Table::new(
        ["first", "second", "molecules", "kappa", "alpha"],
        pairs.chain([all]),
    )
}
