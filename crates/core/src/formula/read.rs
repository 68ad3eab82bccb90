//! A formula from a file or a table, as perfumers, flavourists and chromatographers keep them.

use std::path::{Path, PathBuf};

use sillage_base::Job;
use sillage_base::suggest::excerpt;
use sillage_learn::OutOfRange;

use super::amounts::{Amounts, Dilutions, typed_list};
use super::ingredient::Ingredient;
use super::materials::{Materials, of_material, refusal};
use super::naturals::Natural;
use super::{Formula, FormulaError, MAX_INGREDIENTS};
use crate::data::{self, FileOptions, MoleculeColumns};
use crate::identity::{Grade, cas};
use crate::table::number::{is_missing, number_in, split_unit, words};
use crate::table::read::{Heading, heading};
use crate::table::{Cell, Row, Sheet};

/// The most files that stand inside one another.
const MAX_DEPTH: usize = 8;
const TOTALS: [&str; 7] = [
    "total", "totals", "subtotal", "sum", "summe", "gesamt", "totale",
];

/// The words of headings and totals, of which no ingredient's name is wholly made.
const TITLES: [&str; 22] = [
    "top",
    "head",
    "heart",
    "middle",
    "mid",
    "base",
    "bottom",
    "note",
    "notes",
    "solvent",
    "solvents",
    "grand",
    "sub",
    "formula",
    "batch",
    "weight",
    "parts",
    "amount",
    "area",
    "g",
    "identified",
    "concentrate",
];

/// How a formula is read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The column of ingredients. If absent, it is found.
    pub column: Option<String>,
    /// The column of amounts. If absent, it is found.
    pub amount: Option<String>,
    /// The unit of the amounts. If absent, it is found, or not needed.
    pub unit: Option<String>,
    /// Whether to go on without the ingredients that are not known.
    pub skip_unknown: bool,
    /// Whether it is only a list of materials, each of which then has an amount of 1.
    pub is_palette: bool,
    /// The user's own bases and analyses.
    pub materials: Materials,
    /// What a file may leave in doubt.
    pub file: FileOptions,
}

/// The columns that say what each line is.
struct Names<'a> {
    column: usize,
    cas: Option<usize>,
    solvents: Option<usize>,
    /// Nothing if no row is of a known molecule.
    molecules: Option<MoleculeColumns>,
    dilutions: Option<Dilutions>,
    materials: &'a Materials,
}

impl<'a> Names<'a> {
    fn find(
        sheet: &Sheet,
        amounts: Option<usize>,
        options: &'a ReadOptions,
    ) -> Result<Self, FormulaError> {
        let headed = |kind: Heading| {
            sheet
                .columns
                .iter()
                .position(|name| heading(name) == Some(kind))
        };
        let is_worded = |&column: &usize| {
            sheet
                .rows
                .iter()
                .any(|row| row.cells[column].written().contains(char::is_alphabetic))
        };
        let molecules = MoleculeColumns::find(sheet, options.column.as_deref()).ok();
        let named = options
            .column
            .as_deref()
            .map(|name| sheet.require(name))
            .transpose()?;
        let found = molecules
            .as_ref()
            .map(|found| found.names().unwrap_or(found.main()));
        let worded = || {
            (0..sheet.columns.len())
                .filter(|&column| Some(column) != amounts)
                .find(is_worded)
        };
        let solvents = sheet.find("solvent");
        // A file of oils has molecules only in its column of solvents.
        let column = named
            .or(headed(Heading::Name))
            .or(found.filter(|&found| Some(found) != solvents))
            .or_else(worded);
        Ok(Self {
            column: column.ok_or_else(|| sheet.malformed("it has no column of ingredients"))?,
            cas: headed(Heading::Cas),
            solvents,
            molecules: molecules.filter(|found| Some(found.main()) != solvents),
            dilutions: Dilutions::find(sheet, amounts),
            materials: &options.materials,
        })
    }

    fn label(&self, cells: &[Cell]) -> String {
        cells[self.column].written().trim().to_owned()
    }

    /// One part of the neat material of a row. The error is a clause.
    fn material(&self, name: &str, cells: &[Cell]) -> Result<Ingredient, String> {
        let by_number = || {
            let number = cas::numbers_alone(&cells[self.cas?].written())
                .into_iter()
                .next()?;
            // The number of an oil is also that of its absolute and its other grades, so the name has the first say.
            let found = self.materials.mixture(&number).filter(|_| {
                Natural::find(&number).is_none_or(|(natural, _)| natural.may_be_called(name))
            })?;
            Some(Ingredient {
                name: if name.is_empty() {
                    number
                } else {
                    name.to_owned()
                },
                ..found
            })
        };
        if let Some(found) = self.materials.mixture(name).or_else(by_number) {
            return Ok(found);
        }
        let molecules = self
            .molecules
            .clone()
            .unwrap_or_else(|| MoleculeColumns::at(self.column));
        molecules
            .material(cells)
            .map(|material| of_material(name, &material))
            .map_err(|cause| {
                if name.is_empty() || name == "?" {
                    "it has no name".to_owned()
                } else {
                    refusal(name, cause)
                }
            })
    }

    /// The dilution of a row and its solvent, from its label or from its cells.
    fn dilution(&self, grade: Grade, cells: &[Cell]) -> Result<(f64, Option<String>), String> {
        let (given, solvent) = self
            .dilutions
            .as_ref()
            .map_or(Ok((None, None)), |column| column.read(cells))?;
        let beside = self
            .solvents
            .map(|column| cells[column].written().into_owned())
            .filter(|name| !is_missing(name));
        match (grade.dilution, given.filter(|&given| given < 1.0)) {
            (Some(named), Some(given)) if (named / given - 1.0).abs() > 1e-6 => Err(format!(
                "the name gives a dilution of {named}, and its column gives {given}"
            )),
            (named, given) => Ok((
                named.or(given).unwrap_or(1.0),
                grade.solvent.or(solvent).or(beside),
            )),
        }
    }
}

/// The file that a line names, if it names one.
fn file_in(label: &str, folder: &Path) -> Option<PathBuf> {
    let ending = Path::new(label).extension()?.to_str()?.to_lowercase();
    ["csv", "tsv", "txt", "xlsx"]
        .contains(&ending.as_str())
        .then(|| folder.join(label))
}

/// Whether a row adds up some of the `amounts` just before it.
fn is_total(row: &Row, label: &str, amount: Option<f64>, amounts: &[f64]) -> bool {
    let is_word = |word: String| TOTALS.contains(&word.as_str());
    let has_word = row
        .cells
        .iter()
        .any(|cell| words(&cell.written()).any(is_word));
    let is_bare = label.is_empty()
        && row.cells.iter().all(|cell| {
            is_missing(&cell.written()) || number_in(split_unit(&cell.written()).0).is_some()
        });
    let mut sums = amounts.iter().rev().scan(0.0, |sum, amount| {
        *sum += amount;
        Some(*sum)
    });
    let adds_up = |sum: f64| amount.is_some_and(|amount| (amount / sum - 1.0).abs() < 0.005);
    match (has_word, is_bare) {
        (true, _) => {
            words(label).all(|word| is_word(word.clone()) || TITLES.contains(&word.as_str()))
                || sums.any(adds_up)
        }
        (_, is_bare) => is_bare && adds_up(amounts.iter().sum()),
    }
}

impl Formula {
    /// Reads a file. A line may name another formula's file, in the same folder or by its path.
    pub fn open(path: &Path, options: &ReadOptions, job: &Job) -> Result<Self, FormulaError> {
        Self::open_within(path, options, 0, job)
    }

    fn open_within(
        path: &Path,
        options: &ReadOptions,
        depth: usize,
        job: &Job,
    ) -> Result<Self, FormulaError> {
        if depth > MAX_DEPTH {
            return Err(FormulaError::Nested(path.display().to_string()));
        }
        let sheet = data::open(path, &options.file)?.batch(MAX_INGREDIENTS + 1)?;
        let sheet = typed_list(&sheet)
            .filter(|_| !options.is_palette)
            .unwrap_or(sheet);
        let formula = Self::read_within(&sheet, path.parent(), options, depth, job)?;
        Ok(Self {
            name: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            ..formula
        })
    }

    /// Reads some rows. Those that are not known are all listed in one error, unless they are to be skipped.
    pub fn read(sheet: &Sheet, options: &ReadOptions, job: &Job) -> Result<Self, FormulaError> {
        Self::read_within(sheet, None, options, 0, job)
    }

    /// Rows that are not from a file have no `folder`, and no lines to point to.
    fn read_within(
        sheet: &Sheet,
        folder: Option<&Path>,
        options: &ReadOptions,
        depth: usize,
        job: &Job,
    ) -> Result<Self, FormulaError> {
        OutOfRange::check_count(
            "the number of rows of a formula",
            sheet.rows.len(),
            1,
            MAX_INGREDIENTS,
        )?;
        let amounts = (!options.is_palette)
            .then(|| Amounts::find(sheet, options.amount.as_deref(), options.unit.as_deref()))
            .transpose()?;
        let names = Names::find(
            sheet,
            amounts.as_ref().map(|amounts| amounts.column),
            options,
        )?;
        let identified =
            job.stage("Reading ingredients", sheet.rows.len())
                .map(&sheet.rows, |row| {
                    let (name, grade) = Grade::split(&names.label(&row.cells));
                    (names.material(&name, &row.cells), name, grade)
                })?;

        let (mut lines, mut unknown, mut weighed) = (Vec::new(), Vec::new(), Vec::new());
        for (row, (found, name, grade)) in sheet.rows.iter().zip(identified) {
            let label = names.label(&row.cells);
            let fault = |cause: String| {
                sheet.malformed(match folder {
                    Some(_) => format!("on line {} ({}), {cause}", row.line, excerpt(&label)),
                    None => format!("for {}, {cause}", excerpt(&label)),
                })
            };
            let amount = row.fault.clone().map_or_else(
                || {
                    amounts
                        .as_ref()
                        .map_or(Ok(Some(1.0)), |amounts| amounts.read(&row.cells))
                },
                Err,
            );

            let is_title = !label.is_empty()
                && words(&label).all(|word| TITLES.contains(&word.as_str()))
                && (options.is_palette || amount == Ok(None));
            if found.is_err()
                && (is_title || is_total(row, &label, amount.clone().ok().flatten(), &weighed))
            {
                continue;
            }
            // It may be there all the same, as a trace or by an oversight, so every result names it.
            let Some(amount) = amount.map_err(fault)? else {
                lines
                    .extend((!label.is_empty()).then(|| {
                        Ingredient::unknown(&format!("{label} (no amount)")).weighed(0.0)
                    }));
                continue;
            };
            let mut give_up = |name: &str, cause: String| {
                let place = folder.map(|_| format!("line {}: ", row.line));
                unknown.push(format!("  {}{cause}", place.unwrap_or_default()));
                Ingredient::unknown(&if name.is_empty() {
                    format!("line {}", row.line)
                } else {
                    name.to_owned()
                })
            };
            let inner = ReadOptions {
                skip_unknown: options.skip_unknown,
                materials: options.materials.clone(),
                ..ReadOptions::default()
            };
            let neat = match (found, file_in(&name, folder.unwrap_or(Path::new("")))) {
                (Ok(found), _) => found,
                (_, Some(path)) => {
                    Self::open_within(&path, &inner, depth + 1, job)?.as_ingredient(&name)
                }
                (Err(cause), None) => give_up(&name, cause),
            };
            let (dilution, diluent) = names.dilution(grade, &row.cells).map_err(fault)?;
            let diluent = diluent.filter(|_| dilution < 1.0);
            let diluent = options
                .materials
                .diluent(diluent.as_deref())
                .unwrap_or_else(|cause| give_up(&diluent.unwrap_or_default(), cause));
            weighed.push(amount);
            lines.push(neat.diluted(dilution, &diluent).weighed(amount));
        }
        if !unknown.is_empty() && !options.skip_unknown {
            return Err(FormulaError::Unknown {
                formula: sheet.file.clone(),
                rows: unknown,
            });
        }
        let formula = Self::new(&sheet.file, lines)?;
        Ok(Self {
            per_unit: amounts.as_ref().and_then(Amounts::per_unit),
            unit: amounts.and_then(|amounts| amounts.unit),
            ..formula
        })
    }
}

impl Materials {
    /// What `text` stands for as the definition of a material: a formula's file, or one ingredient.
    pub fn define(text: &str, options: &ReadOptions, job: &Job) -> Result<Formula, FormulaError> {
        match file_in(text, Path::new("")) {
            Some(path) => Formula::open(&path, options, job),
            None => Formula::new(text, [Self::default().ingredient(text)?]),
        }
    }
}
