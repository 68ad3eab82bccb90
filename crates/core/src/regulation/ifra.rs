//! IFRA's standards, from its own workbook.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use sillage_base::Job;
use sillage_base::suggest::{excerpt, some_of};
use sillage_chem::Molecule;

use super::LimitError;
use crate::data::public::catalog::LIMITS;
use crate::data::public::files;
use crate::data::{self, FileOptions};
use crate::identity::{cas, cas_of, cas_of_isomers};
use crate::table::number::number_in;
use crate::table::{Cell, Row, Sheet};

/// "does not exceed 100ppm" or "does not exceed 0.01%".
static NOTED_LIMIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)not exceed ([0-9.]+) ?(%|ppm)").expect("the pattern should be sound")
});

/// What a standard says of one category. Limits are percentages of the finished product.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Free,
    Limit(f64),
    /// It may not be added. Naturals may bring up to this much, if the standard says.
    Prohibited(Option<f64>),
    /// The cell is in words that are not understood.
    Unread,
}

#[derive(Clone, Debug)]
pub(crate) struct Standard {
    pub name: String,
    pub cas: Vec<String>,
    pub rule: Rule,
    /// Whether it also demands a purity or a way of making.
    pub has_specification: bool,
    /// Whether it limits an oil for its furocoumarins, which add up over all such oils.
    pub is_of_furocoumarins: bool,
    /// Whether its notes limit its sum with another standard.
    pub is_joint: bool,
}

/// The standards for one category.
pub(crate) struct Standards {
    /// The latest amendment among them.
    pub amendment: u32,
    pub category: String,
    pub all: Vec<Standard>,
    by_cas: HashMap<String, Vec<usize>>,
}

fn rule(cell: &Cell, kind: &str, notes: &str) -> Rule {
    let text = cell.written().trim().to_lowercase();
    let noted = NOTED_LIMIT.captures(notes).and_then(|found| {
        Some(found[1].parse::<f64>().ok()? / if &found[2] == "%" { 1.0 } else { 1e4 })
    });
    // No limit has thousands, so a comma is a decimal one.
    match number_in(&text.split(' ').next().unwrap_or_default().replace(',', ".")) {
        Some(0.0) => Rule::Prohibited(None),
        Some(limit) => Rule::Limit(limit),
        None if text == "no restriction" => Rule::Free,
        None if kind.contains("PROHIBITION") => Rule::Prohibited(noted),
        None if text.is_empty() && !kind.contains("RESTRICTION") => Rule::Free,
        None => Rule::Unread,
    }
}

impl Standards {
    /// Reads the `workbook`, or else the one in the data `folder`.
    pub fn open(
        workbook: Option<&Path>,
        folder: &Path,
        category: &str,
        job: &Job,
    ) -> Result<Self, LimitError> {
        let fetched = || {
            LIMITS
                .read(&files::IFRA, folder)
                .map(|_| folder.join(files::IFRA.path))
        };
        let path = workbook.map_or_else(fetched, |path| Ok(path.to_owned()))?;
        Self::read(
            &data::open(&path, &FileOptions::default())?.whole(&job.quiet())?,
            category,
        )
    }

    fn read(sheet: &Sheet, category: &str) -> Result<Self, LimitError> {
        let [name, numbers, kind, amendment] = [
            "Name of the IFRA Standard",
            "CAS numbers",
            "IFRA Standard type",
            "Amendment number",
        ]
        .map(|name| sheet.require(name));
        let (name, numbers, kind, amendment) = (name?, numbers?, kind?, amendment?);
        let categories = sheet
            .columns
            .iter()
            .enumerate()
            .filter_map(|(place, name)| {
                Some((name.strip_prefix("Category ")?.split(' ').next()?, place))
            })
            .collect_vec();
        let wanted = category
            .to_uppercase()
            .replace("CATEGORY", "")
            .replace("CAT", "")
            .replace(['.', ' '], "");
        let Some(&(category, column)) = categories.iter().find(|own| own.0 == wanted) else {
            let near = categories
                .iter()
                .map(|own| own.0)
                .filter(|own| own.trim_end_matches(char::is_alphabetic) == wanted)
                .collect_vec();
            let hint = if near.is_empty() {
                categories.iter().map(|own| own.0).join(", ")
            } else {
                some_of(near)
            };
            return Err(LimitError::Category {
                name: excerpt(category),
                hint: format!("; the choices are {hint}"),
            });
        };
        let [notes, light] = [
            "Restricted ingredients: notes",
            "Restricted ingredients due to phototoxicity considerations: notes",
        ]
        .map(|name| sheet.find(name));
        let standard = |row: &Row| {
            let text = |column: Option<usize>| {
                column
                    .map(|column| row.cells[column].written().into_owned())
                    .unwrap_or_default()
            };
            let (kind, notes) = (text(Some(kind)), text(notes));
            Standard {
                name: text(Some(name)).split_whitespace().join(" "),
                cas: cas::numbers_in(&text(Some(numbers))),
                rule: rule(&row.cells[column], &kind, &notes),
                has_specification: kind.contains("SPECIFICATION"),
                is_of_furocoumarins: text(light).contains("furocoumarin"),
                is_joint: ["sum total", "presence of Atranol"]
                    .iter()
                    .any(|words| notes.contains(words)),
            }
        };
        let all = sheet.rows.iter().map(standard).collect_vec();
        Ok(Self {
            amendment: sheet
                .rows
                .iter()
                .filter_map(|row| row.cells[amendment].to_number())
                .fold(0.0, f64::max) as u32,
            category: category.to_owned(),
            by_cas: all
                .iter()
                .enumerate()
                .flat_map(|(place, it)| it.cas.iter().map(move |number| (number.clone(), place)))
                .into_group_map(),
            all,
        })
    }

    /// The places of those that cover a molecule. A standard is not limited to the isomers whose numbers it lists, except
    /// that geraniol's leaves out nerol.
    pub fn of(&self, molecule: &Molecule) -> Vec<usize> {
        const NEROL: &str = "106-25-2";
        self.covering(if cas_of(molecule).contains(&NEROL) {
            vec![NEROL]
        } else {
            cas_of_isomers(molecule)
        })
    }

    /// The places of those that cover any of some CAS numbers.
    pub fn covering<'a>(&self, numbers: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
        numbers
            .into_iter()
            .filter_map(|number| self.by_cas.get(number))
            .flatten()
            .copied()
            .unique()
            .collect()
    }
}

/// What IFRA's annex says that each natural brings: its CAS numbers with their shares. Nothing if that is not fetched.
pub(crate) fn digest(folder: &Path) -> HashMap<String, Vec<(String, f64)>> {
    let rows = LIMITS
        .columns(
            &files::IFRA_NATURALS,
            folder,
            ["Natural_Name", "Constituent_CAS", "Percentage"],
        )
        .unwrap_or_default();
    // Some rows are there twice.
    let entry = |[natural, number, percent]: [String; 3]| {
        Some((natural, (number, percent.parse::<f64>().ok()? / 100.0)))
    };
    rows.into_iter().unique().filter_map(entry).into_group_map()
}
