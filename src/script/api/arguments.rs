//! Reading the arguments that may come in several types.

use itertools::Itertools;
use rhai::{Array, Dynamic, Map};
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_core::Context;
use sillage_core::data::{Dataset, Library, MoleculeColumns};
use sillage_core::identity::{Material, identify, resolve};
use sillage_core::table::{Sheet, Table};

use crate::script::types::kind;
use crate::script::values::AnyTable;
use crate::script::{OrThrow, Outcome, export, fail};

/// A molecule, a string that stands for one, or a table's row with a `smiles`.
pub fn molecule(value: &Dynamic) -> Outcome<Molecule> {
    let smiles = value.read_lock::<Map>().and_then(|row| {
        row.get("smiles")
            .or_else(|| {
                Some(
                    row.iter()
                        .find(|(name, _)| name.eq_ignore_ascii_case("smiles"))?
                        .1,
                )
            })
            .cloned()
    });
    let value = smiles.as_ref().unwrap_or(value);
    if let Some(molecule) = value.read_lock::<Molecule>() {
        return Ok(molecule.clone());
    }
    match value.as_immutable_string_ref() {
        Ok(text) => resolve(&text).or_throw(),
        Err(_) => fail(format!(
            "expected a molecule, or its SMILES or name in a string, not {}",
            kind(value)
        )),
    }
}

/// The same, with what else a name says.
pub fn material(value: &Dynamic) -> Outcome<Material> {
    match value.as_immutable_string_ref() {
        Ok(text) => identify(&text).or_throw(),
        Err(_) => Ok(Material {
            molecule: molecule(value)?,
            grade: Default::default(),
            read_as: None,
        }),
    }
}

/// The molecules of an array, a data set or a table; nothing if `value` is none of those.
pub fn molecules(value: &Dynamic, job: &Job) -> Outcome<Option<Vec<Molecule>>> {
    if let Some(data) = value.read_lock::<Dataset>() {
        return Ok(Some(data.molecules()));
    }
    if let Some(table) = value.read_lock::<AnyTable>() {
        let columns = MoleculeColumns::of_table(&table).or_throw()?;
        let stage = job.stage("Reading molecules", table.rows().len());
        let read = stage
            .map(table.rows(), |row| columns.material(row))
            .or_throw()?;
        let molecules = read.into_iter().map_ok(|material| material.molecule);
        return molecules
            .collect::<Result<_, String>>()
            .map(Some)
            .or_else(fail);
    }
    let Some(items) = value.read_lock::<Array>() else {
        return Ok(None);
    };
    let items = items.iter().map(Dynamic::flatten_clone).collect_vec();
    let read = job
        .stage("Reading molecules", items.len())
        .map(&items, molecule)
        .or_throw()?;
    read.into_iter().try_collect().map(Some)
}

/// The number of molecules in an array, a data set or a table, without reading them.
pub fn size(value: &Dynamic) -> Option<usize> {
    (value.read_lock::<Array>().map(|items| items.len()))
        .or_else(|| Some(value.read_lock::<AnyTable>()?.rows().len()))
        .or_else(|| Some(value.read_lock::<Dataset>()?.records().len()))
}

/// The molecules of a collection, or the one molecule that `value` is.
pub fn one_or_more(value: &Dynamic, job: &Job) -> Outcome<Vec<Molecule>> {
    molecules(value, job)?.map_or_else(|| molecule(value).map(|one| vec![one]), Ok)
}

/// A library: a path, a data set or its name, some rows, or an array of molecules.
pub fn library(value: &Dynamic, context: &Context) -> Outcome<Library> {
    if let Some(data) = value.read_lock::<Dataset>() {
        return Ok(Library::of_data(&data));
    }
    match rows(value).filter(|rows| !rows.columns().is_empty()) {
        _ if value.is_string() => context.library(&value.to_string()).or_throw(),
        Some(rows) => Library::of_sheet(&Sheet::of("your library", &rows), &context.job).or_throw(),
        None => match molecules(value, &context.job)? {
            Some(molecules) => Ok(Library::new(
                "your library",
                molecules
                    .into_iter()
                    .map(|molecule| (molecule, String::new())),
            )),
            None => fail(format!(
                "a library is a file, a Table, an array, or a data set or its name, not {}",
                kind(value)
            )),
        },
    }
}

/// The rows that molecules come in, if they do: a data set's, a table's, or maps.
pub fn rows(value: &Dynamic) -> Option<Table> {
    let maps = value
        .read_lock::<Array>()
        .is_some_and(|items| items.iter().all(Dynamic::is_map));
    (maps || value.is_map() || value.is::<AnyTable>() || value.is::<Dataset>())
        .then(|| export::table(value).ok())?
}

/// A label, which may have been left out.
pub fn label(value: &Dynamic) -> Outcome<Option<String>> {
    match value {
        _ if value.is_unit() => Ok(None),
        _ if value.is_string() => Ok(Some(value.to_string())),
        _ => fail(format!(
            "expected a label in a string, such as \"fruity\", not {}",
            kind(value)
        )),
    }
}

/// One label or an array of them, of which any may have been left out.
pub fn labels(value: Dynamic) -> Outcome<Vec<String>> {
    let labels = value
        .try_cast_result::<Array>()
        .unwrap_or_else(|one| vec![one]);
    labels.iter().map(label).flatten_ok().collect()
}

/// A whole or a real number.
pub fn number(value: &Dynamic) -> Outcome<f64> {
    let number = value
        .as_float()
        .or_else(|_| value.as_int().map(|whole| whole as f64));
    number.or_else(|_| fail(format!("expected a number, not {}", kind(value))))
}

/// A whole number that is not negative.
pub fn count(value: &Dynamic) -> Outcome<usize> {
    match number(value)? {
        count if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
        other => fail(format!(
            "expected a whole number, not below 0, and got {other}"
        )),
    }
}
