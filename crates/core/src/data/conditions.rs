//! The conditions of a measurement, such as its dilution or its medium.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::suggest::{excerpt, some_of};

use super::DataError;
use crate::table::Cell;
use crate::table::number::{is_missing, number_in};

/// A column of one of these names is a condition if the rows of some molecule differ in it.
const USUAL: [&str; 4] = ["dilution", "concentration", "medium", "solvent"];

/// The name in a heading such as "Dilution (%)", and the unit after it.
fn parts(heading: &str) -> (String, &str) {
    let (name, unit) = heading.split_at(heading.find(['(', '[', '%']).unwrap_or(heading.len()));
    (
        name.trim().to_lowercase(),
        unit.trim().trim_matches(['(', ')', '[', ']']),
    )
}

/// Whether a heading is that of one of the [usual](USUAL) conditions.
pub(super) fn is_usual(heading: &str) -> bool {
    USUAL.contains(&parts(heading).0.as_str())
}

/// The level of a cell under a heading. A bare number under "Dilution (%)" is a percentage.
fn level_under(heading: &str, cell: &Cell) -> Option<Level> {
    let (name, unit) = parts(heading);
    let unit = ["%", "ppm", "ppb"]
        .into_iter()
        .find(|own| name == USUAL[0] && unit.starts_with(own));
    match cell.to_number().zip(unit) {
        Some((number, unit)) => Level::of(&format!("{number}{unit}").into()),
        None => Level::of(cell),
    }
}

/// One value of a condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Level {
    /// A number. A share that has its unit, such as 10%, is a fraction.
    Amount(f64),
    /// A word in lower case, such as "water".
    Word(String),
}

/// The fraction that `0.1%`, `1% in DPG`, `10 ppm`, `1/1,000`, `1:100` or `neat` is.
fn share(text: &str) -> Option<f64> {
    let text = text
        .split_once(" in ")
        .map_or(text, |(share, _solvent)| share.trim());
    let scaled =
        |(unit, whole): (&str, f64)| Some(number_in(text.strip_suffix(unit)?.trim())? / whole);
    let ratio = || {
        // No dilution has a fraction below the line, so a comma or a point there parts thousands.
        let parts = text
            .strip_prefix('1')?
            .trim_start()
            .strip_prefix(['/', ':'])?;
        let parts: u64 = parts
            .replace([',', '.', ' '], "")
            .parse()
            .ok()
            .filter(|parts| parts % 1000 == 0 || !text.contains([',', '.']))?;
        (parts > 0).then(|| 1.0 / parts as f64)
    };
    let neat = ["neat", "pure", "undiluted"].contains(&text).then_some(1.0);
    neat.or_else(|| {
        [("%", 1e2), ("ppm", 1e6), ("ppb", 1e9)]
            .into_iter()
            .find_map(scaled)
    })
    .or_else(ratio)
}

impl Level {
    /// Nothing for a cell that is empty or says that nothing is known.
    pub fn of(cell: &Cell) -> Option<Self> {
        let text = cell.written().trim().to_lowercase();
        // Twelve digits, so that 0.1% and 1/1,000 are one number.
        let rounded = |amount: f64| format!("{amount:.11e}").parse().ok();
        match cell
            .to_number()
            .or_else(|| share(&text))
            .filter(|amount| amount.is_finite())
        {
            Some(amount) => rounded(amount).map(Self::Amount),
            None => (!is_missing(&text)).then_some(Self::Word(text)),
        }
    }

    /// Its number, if it is a dilution.
    pub fn dilution(&self) -> Result<f64, DataError> {
        let fraction = self
            .amount()
            .filter(|&amount| amount > 0.0 && amount <= 1.0);
        fraction.ok_or_else(|| DataError::Dilution(excerpt(&self.to_string())))
    }

    /// Its number, if it is one.
    pub fn amount(&self) -> Option<f64> {
        match self {
            Self::Amount(amount) => Some(*amount),
            Self::Word(_) => None,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amount(amount) if *amount != 0.0 && !(1e-6..1e15).contains(&amount.abs()) => {
                write!(f, "{amount:e}")
            }
            Self::Amount(amount) => write!(f, "{amount}"),
            Self::Word(word) => f.write_str(word),
        }
    }
}

/// The levels that a data set has of a condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Levels {
    /// Numbers from the first to the second.
    Between(f64, f64),
    Among(Vec<Level>),
    /// Any fraction above 0.
    Dilutions,
    /// Any number above 0.
    Concentrations,
}

/// A column that says under what condition each row was measured, and one level of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The name of the column.
    pub name: String,
    levels: Levels,
    /// The level of a molecule that comes without one. At first it is the commonest.
    pub level: Level,
    /// Whether the user chose that level, so that it holds whatever a molecule's row says.
    pub is_chosen: bool,
}

impl Condition {
    /// The condition of a column; nothing unless it has two levels.
    pub(super) fn of<'a>(name: &str, cells: impl Iterator<Item = &'a Cell>) -> Option<Self> {
        let all = cells
            .filter_map(|cell| level_under(name, cell))
            .collect_vec();
        let (counts, distinct) = (
            all.iter().counts_by(Level::to_string),
            all.iter()
                .unique_by(|level| level.to_string())
                .collect_vec(),
        );
        let commonest = distinct
            .iter()
            .rev()
            .max_by_key(|level| counts[&level.to_string()])
            .filter(|_| distinct.len() > 1)?;
        let amounts: Option<Vec<f64>> = distinct.iter().map(|level| level.amount()).collect();
        let range = amounts.and_then(|amounts| amounts.into_iter().minmax().into_option());
        Some(Self {
            name: name.to_owned(),
            level: (*commonest).clone(),
            levels: range.map_or_else(
                || Levels::Among(distinct.into_iter().cloned().collect()),
                |(low, high)| Levels::Between(low, high),
            ),
            is_chosen: false,
        })
    }

    /// Whether it has this name, with or without the unit of its heading.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || parts(&self.name).0.eq_ignore_ascii_case(name)
    }

    /// The level that a cell of its column gives.
    pub fn level_in(&self, cell: &Cell) -> Option<Level> {
        level_under(&self.name, cell)
    }

    /// Whether it is a dilution or a concentration, in numbers.
    pub fn is_dose(&self) -> bool {
        USUAL[..2].iter().any(|name| self.is_named(name))
            && !matches!(self.levels, Levels::Among(_))
    }

    /// Opens a dose to the levels outside the data, which a curve can reach.
    pub(crate) fn allow_any_dose(&mut self) -> Result<(), DataError> {
        let Levels::Between(low, high) = self.levels else {
            return Ok(());
        };
        let is_dilution = self.is_named(USUAL[0]);
        self.levels = if is_dilution {
            Levels::Dilutions
        } else {
            Levels::Concentrations
        };
        if is_dilution {
            Level::Amount(high).dilution()?;
        }
        if low > 0.0 {
            Ok(())
        } else {
            Err(DataError::NoDose(low))
        }
    }

    /// The names of the features that a learner gets of it.
    pub fn feature_names(&self) -> Vec<String> {
        match &self.levels {
            Levels::Between(..) | Levels::Dilutions | Levels::Concentrations => {
                vec![self.name.clone()]
            }
            Levels::Among(levels) => levels
                .iter()
                .map(|level| format!("{} {level}", self.name))
                .collect(),
        }
    }

    /// Those features at `level`: the logarithm of an amount that was always above 0, or a 1 for the word
    /// that it is. Nothing is guessed of a level outside the data.
    pub fn features(&self, level: &Level) -> Result<Vec<f64>, DataError> {
        match (&self.levels, level) {
            (&Levels::Between(low, high), &Level::Amount(amount))
                if (low..=high).contains(&amount) =>
            {
                Ok(vec![if low > 0.0 { amount.log10() } else { amount }])
            }
            (Levels::Dilutions, _) => Ok(vec![level.dilution()?.log10()]),
            (Levels::Concentrations, &Level::Amount(amount)) if amount > 0.0 => {
                Ok(vec![amount.log10()])
            }
            (Levels::Among(levels), _) if levels.contains(level) => {
                Ok(levels.iter().map(|own| f64::from(own == level)).collect())
            }
            _ => Err(DataError::UnseenLevel {
                name: self.name.clone(),
                level: excerpt(&level.to_string()),
                seen: self.levels(),
            }),
        }
    }

    /// Its levels in words, such as "from 0.001 to 0.1".
    pub fn levels(&self) -> String {
        match &self.levels {
            Levels::Between(low, high) => format!("from {low} to {high}"),
            Levels::Dilutions => "above 0 and up to 1".to_owned(),
            Levels::Concentrations => "above 0".to_owned(),
            Levels::Among(levels) => some_of(
                levels
                    .iter()
                    .map(Level::to_string)
                    .collect_vec()
                    .iter()
                    .map(String::as_str),
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_dilution_is_one_level() {
        for text in [
            "0.001",
            "1e-3",
            "0.1%",
            "0,1 %",
            "1000 ppm",
            "1/1,000",
            "1/1.000",
            "1:1000",
            "1 : 1 000",
        ] {
            assert_eq!(
                Level::of(&text.into()),
                Some(Level::Amount(0.001)),
                "{text}"
            );
        }
        assert_eq!(
            Level::of(&" Water".into()),
            Some(Level::Word("water".to_owned()))
        );
        assert_eq!(
            Level::of(&"1:2.5".into()),
            Some(Level::Word("1:2.5".to_owned()))
        );
        assert_eq!(Level::of(&"n/a".into()), None);
    }
}
