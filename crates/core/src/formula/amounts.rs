//! The columns of amounts and of dilutions in a formula's file, and what their cells say.

use std::cmp::Ordering;

use itertools::Itertools;
use sillage_base::suggest::{excerpt, some_of};

use crate::data::Level;
use crate::identity::Grade;
use crate::table::number::{Bound, doubt, is_missing, number_in, split_unit, words};
use crate::table::{Cell, Row, Sheet, TableError};

/// The words that head a column of amounts, those that say so most surely first.
const AMOUNTS: [&[&str]; 4] = [
    &[
        "amount",
        "amounts",
        "quantity",
        "qty",
        "parts",
        "menge",
        "teile",
        "quantité",
        "grams",
        "gram",
        "g",
        "kg",
        "mg",
        "weight",
        "mass",
        "wt",
        "drops",
        "ml",
    ],
    &["ppm", "ppb", "concentration", "content", "dosage", "dose"],
    &["area"],
    &["percent", "percentage", "pct", "%", "conc"],
];
/// A heading with one of these is of something else.
const OTHERS: [&str; 27] = [
    "density",
    "stock",
    "inventory",
    "base",
    "ri",
    "rt",
    "index",
    "retention",
    "no",
    "id",
    "match",
    "qual",
    "strength",
    "molecular",
    "mol",
    "molar",
    "exact",
    "price",
    "cost",
    "purity",
    "threshold",
    "limit",
    "max",
    "ifra",
    "cumulative",
    "height",
    "time",
];
const DILUTIONS: [&str; 4] = ["dilution", "dil", "diluted", "verdünnung"];

/// What amounts can be measured in, so that two of them can be added.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Measure {
    /// In grams.
    Mass(f64),
    /// As a fraction.
    Share(f64),
    /// Drops, millilitres and parts, which convert to nothing else.
    Other,
}

fn measure(unit: &str) -> Option<Measure> {
    Some(
        match unit
            .to_lowercase()
            .replace(['µ', 'μ'], "u")
            .replace(' ', "")
            .as_str()
        {
            "kg" => Measure::Mass(1e3),
            "g" | "gram" | "grams" => Measure::Mass(1.0),
            "mg" => Measure::Mass(1e-3),
            "ug" => Measure::Mass(1e-6),
            "%" => Measure::Share(1e-2),
            "‰" | "g/l" | "g/kg" | "mg/g" | "mg/ml" => Measure::Share(1e-3),
            "ppm" | "mg/kg" | "mg/l" | "ug/g" | "ug/ml" => Measure::Share(1e-6),
            "mg/100g" | "mg/100ml" => Measure::Share(1e-5),
            "ug/100g" | "ug/100ml" => Measure::Share(1e-8),
            "ppb" | "ug/kg" | "ug/l" | "ng/g" | "ng/ml" => Measure::Share(1e-9),
            "ng/kg" | "ng/l" => Measure::Share(1e-12),
            "drop" | "drops" | "ml" | "ul" | "part" | "parts" => Measure::Other,
            _ => return None,
        },
    )
}

fn has_word(heading: &str, among: &[&str]) -> bool {
    words(heading).any(|word| among.contains(&word.as_str()))
        || heading.contains('%') && among.contains(&"%")
}

/// The unit in a heading such as "Amount (g)".
fn unit_in(heading: &str) -> Option<String> {
    let heading = heading.replace("/100 ", "/100");
    let mut parts = heading.split(|c: char| c.is_whitespace() || "()[],_".contains(c));
    parts
        .rfind(|part| measure(part).is_some())
        .or(heading.contains('%').then_some("%"))
        .map(str::to_owned)
}

/// The column of amounts.
pub(super) struct Amounts {
    pub column: usize,
    units: Option<usize>,
    /// The unit that all amounts are converted to: the user's, the heading's, or else the first row's.
    pub unit: Option<String>,
}

impl Amounts {
    /// The column that is `named`, or else the one whose heading says so, or else the only one of numbers.
    pub fn find(
        sheet: &Sheet,
        named: Option<&str>,
        unit: Option<&str>,
    ) -> Result<Self, TableError> {
        let has_numbers = |&column: &usize| {
            sheet.rows.iter().any(|row| {
                number_in(split_unit(&row.cells[column].written()).0).is_some()
                    || doubt(&row.cells[column].written()).is_some()
            })
        };
        let is_free = |&column: &usize| {
            !has_word(&sheet.columns[column], &OTHERS)
                && !has_word(&sheet.columns[column], &DILUTIONS)
        };
        let numeric = (0..sheet.columns.len())
            .filter(is_free)
            .filter(has_numbers)
            .collect_vec();
        let rank = |&column: &usize| {
            let heading = &sheet.columns[column];
            let by_unit = unit_in(heading)
                .filter(|unit| unit.contains('/'))
                .map(|_| 1);
            AMOUNTS
                .iter()
                .position(|words| has_word(heading, words))
                .or(by_unit)
                .unwrap_or(AMOUNTS.len())
        };
        let best = numeric.iter().copied().min_set_by_key(rank);
        let column = match (named, &best[..]) {
            (Some(name), _) => sheet.require(name)?,
            (None, [only]) => *only,
            // An area and its percentage, or parts and their weight in a batch, say the same.
            (None, [first, rest @ ..])
                if rest
                    .iter()
                    .all(|&other| is_proportional(sheet, *first, other)) =>
            {
                *first
            }
            (None, []) => {
                return Err(sheet.malformed(format!(
                    "it has no column of amounts among {}",
                    sheet.listed_columns()
                )));
            }
            (None, several) => {
                let names = some_of(several.iter().map(|&column| sheet.columns[column].as_str()));
                return Err(sheet.malformed(format!("the amounts may be in any of {names}; name one with --amount or the option `amount`")));
            }
        };
        if let Some(doubt) = sheet.doubt(column) {
            return Err(sheet.malformed(doubt));
        } else if let Some(unknown) = unit.filter(|unit| measure(unit).is_none()) {
            return Err(sheet.malformed(format!(
                "the unit is \"{}\", not one such as g, %, ppm or µg/kg",
                excerpt(unknown)
            )));
        }
        let mut amounts = Self {
            column,
            units: sheet.find("unit").or(sheet.find("units")),
            unit: None,
        };
        let first = || {
            sheet.rows.iter().find_map(|row| {
                amounts
                    .own_unit(&row.cells)
                    .filter(|unit| measure(unit).is_some())
            })
        };
        amounts.unit = unit
            .map(str::to_owned)
            .or_else(|| unit_in(&sheet.columns[column]))
            .or_else(first);
        Ok(amounts)
    }

    fn own_unit(&self, cells: &[Cell]) -> Option<String> {
        let own = split_unit(&cells[self.column].written()).1.to_owned();
        [own]
            .into_iter()
            .chain(
                self.units
                    .map(|column| cells[column].written().into_owned()),
            )
            .find(|unit| !is_missing(unit))
    }

    /// The share of a product that an amount of 1 is, if the amounts are trace concentrations.
    pub fn per_unit(&self) -> Option<f64> {
        let unit = self.unit.as_deref()?;
        match measure(unit)? {
            Measure::Share(share) if !["%", "‰"].contains(&unit) => Some(share),
            _ => None,
        }
    }

    /// The amount of a row; nothing for a gap or a trace. One under a limit is half of that. The error is a clause.
    pub fn read(&self, cells: &[Cell]) -> Result<Option<f64>, String> {
        let text = cells[self.column].written();
        let bare = split_unit(&text).0;
        let number = match (cells[self.column].as_number(), Bound::read(bare)) {
            (Some(number), _) => number,
            _ if ["nd", "n.d.", "-", "–"].contains(&text.to_lowercase().as_str()) => 0.0,
            _ if is_missing(&text) => return Ok(None),
            (
                _,
                Some(Bound {
                    side: Ordering::Equal,
                    ..
                }),
            ) => return Ok(None),
            (
                _,
                Some(Bound {
                    limit,
                    side: Ordering::Less,
                    ..
                }),
            ) => limit / 2.0,
            _ => doubt(bare).map_or_else(
                || {
                    number_in(bare).ok_or_else(|| {
                        format!("the amount is \"{}\", not a number", excerpt(&text))
                    })
                },
                Err,
            )?,
        };
        if number < 0.0 {
            return Err(format!("the amount is {number}, and cannot be negative"));
        }
        let Some(own) = self.own_unit(cells) else {
            return Ok(Some(number));
        };
        let all = self.unit.as_deref().unwrap_or_default();
        match (measure(&own), measure(all)) {
            (Some(Measure::Mass(own)), Some(Measure::Mass(all)))
            | (Some(Measure::Share(own)), Some(Measure::Share(all))) => {
                Ok(Some(number * (own / all)))
            }
            (Some(_), _)
                if own
                    .trim_end_matches('s')
                    .eq_ignore_ascii_case(all.trim_end_matches('s')) =>
            {
                Ok(Some(number))
            }
            (Some(_), _) => Err(format!(
                "the amount is in {}, which cannot be added to those in {}",
                excerpt(&own),
                excerpt(all)
            )),
            (None, _) => Err(format!(
                "the unit is \"{}\", not one such as g, %, ppm or µg/kg",
                excerpt(&own)
            )),
        }
    }
}

/// Whether two columns of numbers differ by one factor, but for rounding.
fn is_proportional(sheet: &Sheet, first: usize, second: usize) -> bool {
    let number = |cell: &Cell| {
        cell.as_number()
            .or_else(|| number_in(split_unit(&cell.written()).0))
    };
    let pairs = sheet
        .rows
        .iter()
        .filter_map(|row| number(&row.cells[first]).zip(number(&row.cells[second])))
        .collect_vec();
    let (a, b) = pairs
        .iter()
        .fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
    pairs.len() > 1
        && pairs
            .iter()
            .all(|pair| (pair.0 / a - pair.1 / b).abs() <= 0.02 * pair.0 / a + 1e-3)
}

/// The column of dilutions.
pub(super) struct Dilutions {
    column: usize,
    /// What a bare number is divided by: 100 if the heading says percent or any number is above 1, and otherwise 1.
    whole: f64,
    /// Whether some cells are percentages by their sign, and nothing says that the others are.
    is_mixed: bool,
}

impl Dilutions {
    /// A column of concentrations beside one of weights is of dilutions, unless it only repeats the weights.
    pub fn find(sheet: &Sheet, amounts: Option<usize>) -> Option<Self> {
        let is_weighed = amounts.is_none_or(|column| has_word(&sheet.columns[column], AMOUNTS[0]));
        let says = |column: usize, words: &[&str]| {
            Some(column) != amounts && has_word(&sheet.columns[column], words)
        };
        let is_dilution = |&column: &usize| {
            let cells = || sheet.rows.iter().map(|row| row.cells[column].written());
            // A column "strength" may hold grades, and a column "%" is of shares unless it adds up to more than the whole.
            let has_signs =
                sheet.columns[column].contains('%') || cells().any(|text| text.contains('%'));
            let is_too_much = || {
                cells()
                    .filter_map(|text| number_in(split_unit(&text).0))
                    .sum::<f64>()
                    > 102.0
            };
            let may_be = says(column, &["conc", "concentration"])
                || sheet.columns[column].trim() == "%" && Some(column) != amounts && is_too_much();
            says(column, &DILUTIONS)
                || says(column, &["strength", "solution"]) && has_signs
                || is_weighed
                    && may_be
                    && amounts.is_none_or(|amounts| !is_proportional(sheet, amounts, column))
        };
        let column = (0..sheet.columns.len()).find(is_dilution)?;
        let has_signs = sheet.rows.iter().any(|row| {
            row.cells[column].as_number().is_none() && row.cells[column].written().contains('%')
        });
        let is_percent = sheet.columns[column].contains('%')
            || sheet
                .rows
                .iter()
                .any(|row| row.cells[column].as_number() > Some(1.0));
        Some(Self {
            column,
            whole: if is_percent { 100.0 } else { 1.0 },
            is_mixed: has_signs && !is_percent,
        })
    }

    /// The dilution of a row, and the solvent if the cell names it. The error is a clause.
    pub fn read(&self, cells: &[Cell]) -> Result<(Option<f64>, Option<String>), String> {
        let cell = &cells[self.column];
        let (level, solvent) = match (cell.as_number(), Level::of(cell)) {
            (Some(number), _) if self.is_mixed => {
                return Err(format!(
                    "the dilution {number} may be a fraction or a percentage; write it with a % sign, as the others are"
                ));
            }
            (Some(number), _) => (Level::Amount(number / self.whole), None),
            (_, None) => return Ok((None, None)),
            (_, Some(Level::Word(word))) => {
                let (
                    _,
                    Grade {
                        dilution,
                        purity,
                        solvent,
                    },
                ) = Grade::split(&format!("it {word}"));
                (
                    dilution.or(purity).map_or(Level::Word(word), Level::Amount),
                    solvent,
                )
            }
            (_, Some(level)) => (level, None),
        };
        Ok((
            Some(level.dilution().map_err(|error| error.to_string())?),
            solvent,
        ))
    }
}

/// A list that is typed without delimiters, as "lemon oil 60" on each line, as names and amounts. Nothing for any other sheet.
pub(super) fn typed_list(sheet: &Sheet) -> Option<Sheet> {
    let [first] = &sheet.columns[..] else {
        return None;
    };
    let split = |line: usize, text: &str| {
        let is_amount = |&(space, _): &(usize, &str)| {
            let (number, unit) = split_unit(text[space..].trim());
            (number_in(number).is_some() || doubt(number).is_some())
                && (unit.is_empty() || measure(unit).is_some())
        };
        let (name, amount) = text.split_at(
            text.rmatch_indices(' ')
                .find(is_amount)
                .map_or(text.len(), |found| found.0),
        );
        let cells = [name.trim_end_matches([' ', ':', '=']), amount.trim()];
        Row {
            line,
            cells: cells.map(Cell::from).into(),
            fault: None,
        }
    };
    // The first line was taken for a header, unless it is a known name.
    let head = Some(split(1, first)).filter(|row| !row.cells[1].written().is_empty());
    let rows = sheet.rows.iter().map(|row| Row {
        fault: row.fault.clone(),
        ..split(row.line, &row.cells[0].written())
    });
    Some(Sheet {
        file: sheet.file.clone(),
        columns: ["name", "amount"].map(str::to_owned).into(),
        rows: head.into_iter().chain(rows).collect(),
    })
}
