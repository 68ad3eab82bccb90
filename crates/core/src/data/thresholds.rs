//! Columns of detection thresholds, in whatever units and media. They are learned as logarithms in one unit
//! for each medium, since they span ten powers of ten.

use itertools::Itertools;
use sillage_base::suggest::excerpt;
use sillage_chem::Molecule;
use sillage_learn::Observation;

use super::units::{Medium, Unit};
use super::wanted::{TargetOptions, number};
use super::{DataError, Target};
use crate::table::number::{doubt, is_missing, split_unit, words};
use crate::table::{Cell, Sheet};

/// What the heading of such a column contains.
pub const THRESHOLD: &str = "threshold";

impl Medium {
    /// The logarithm of a threshold in it.
    pub(super) fn threshold(self) -> Target {
        Target::amount(self.target(), &format!("log10 {}", self.unit()))
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether a heading or a unit says that its numbers are logarithms already.
fn is_logarithm(text: &str) -> bool {
    words(text).any(|word| ["log", "log10", "lg", "ln"].contains(&word.as_str()))
}

/// Whether a heading is that of thresholds, and not of their unit or their source.
pub(super) fn is_heading(heading: &str) -> bool {
    let is_other =
        |word: String| ["unit", "units", "source", "reference", "method"].contains(&word.as_str());
    heading.to_lowercase().contains(THRESHOLD) && !words(heading).any(is_other)
}

/// The number of a cell such as "<0.5 ppb", and the unit after it. A range such as "1 to 5" has no unit.
fn parts(text: &str) -> (&str, &str) {
    match split_unit(text) {
        (_, rest) if has_digit(rest) && !Unit::is_one(rest) => (text, ""),
        both => both,
    }
}

/// The unit of a heading such as "Threshold in water (µg/kg)" or "threshold_mg_kg". A bracket that has a unit in it
/// counts whole, so that a factor beside the unit is refused and not lost.
fn unit_in(heading: &str) -> Option<String> {
    let is_unit = |text: &&str| text.contains('/') || words(text).any(|word| Unit::is_one(&word));
    let bracket = heading
        .split(['(', '['])
        .skip(1)
        .filter_map(|rest| rest.split([')', ']']).next())
        .find(is_unit);
    let bare = words(heading)
        .filter(|word| Medium::read(word).is_err())
        .collect_vec();
    let pairs = bare.windows(2).map(|pair| pair.join("/"));
    bracket
        .map(str::to_owned)
        .or_else(|| pairs.chain(bare.clone()).find(|text| Unit::is_one(text)))
}

/// Media that have thresholds of their own, which a unit such as mg/kg would pass off as those in water.
const OTHER_MEDIA: [&str; 8] = [
    "oil",
    "fat",
    "ethanol",
    "wine",
    "beer",
    "milk",
    "starch",
    "cellulose",
];

/// The medium that a heading names. The error is a clause.
fn medium_in(heading: &str) -> Result<Option<Medium>, String> {
    let after_in = words(heading)
        .tuple_windows()
        .filter(|(first, _)| first == "in")
        .map(|pair| pair.1);
    let named = after_in.filter(|word| {
        unit_in(heading).is_none_or(|unit| words(&unit).next().as_ref() != Some(word))
    });
    named
        .chain(words(heading).filter(|word| OTHER_MEDIA.contains(&word.as_str())))
        .try_for_each(|word| Medium::read(&word).map(drop))?;
    Ok(words(heading).find_map(|word| Medium::read(&word).ok()))
}

/// One column of thresholds, and where its units and its media are.
struct Column {
    values: usize,
    units: Option<usize>,
    media: Option<usize>,
    /// The unit that the heading gives.
    headed: Option<String>,
    /// The unit and the medium of a row that has none of its own.
    unit: Option<String>,
    medium: Option<Medium>,
}

impl Column {
    fn of(sheet: &Sheet, values: usize, options: &TargetOptions) -> Result<Self, String> {
        let (heading, find) = (&sheet.columns[values], |names: &[&str]| {
            names.iter().find_map(|name| sheet.find(name))
        });
        let medium = medium_in(heading)?.or(options.medium);
        Ok(Self {
            values,
            units: find(&["threshold unit", "threshold_unit", "unit", "units"]),
            // For a threshold in air, the solvent is only what the odorant evaporated from.
            media: find(&["medium", "matrix"]).or(sheet
                .find("solvent")
                .filter(|_| medium != Some(Medium::Air))),
            headed: unit_in(heading),
            unit: options.unit.clone(),
            medium,
        })
    }

    /// The unit of a row as it is written: that of its cell, or else of the column beside it, or else of them all.
    fn unit_text(&self, cells: &[Cell]) -> Option<String> {
        let own = parts(&cells[self.values].written()).1.to_owned();
        let beside = self
            .units
            .map(|column| cells[column].written().into_owned());
        [Some(own), beside, self.headed.clone(), self.unit.clone()]
            .into_iter()
            .flatten()
            .find(|text| !is_missing(text))
    }

    fn unit(&self, cells: &[Cell]) -> Result<Unit, String> {
        let text = self.unit_text(cells).ok_or("the threshold has no unit: give it in a column `unit`, in the heading, or with the option `unit`. For logarithms, name the column in the option `target`")?;
        let medium = self
            .media
            .map(|column| cells[column].written())
            .filter(|word| !is_missing(word));
        let medium = medium
            .map(|word| Medium::read(&word))
            .transpose()?
            .or(self.medium);
        let unit = Unit::read(&text, medium)?;
        match &self.headed {
            Some(headed)
                if parts(&cells[self.values].written()).1.is_empty()
                    && Unit::read(headed, medium)? != unit =>
            {
                Err(format!(
                    "the unit is \"{}\" in the heading, and \"{}\" in the column of units",
                    excerpt(headed),
                    excerpt(&text)
                ))
            }
            _ => Ok(unit),
        }
    }

    /// The medium of a row's threshold, and its logarithm in the unit of that medium.
    fn read(&self, cells: &[Cell], weight: f64) -> Result<(Medium, Observation), String> {
        let text = cells[self.values].written();
        let value = match parts(&text) {
            (_, "") => number(&cells[self.values], &[]),
            (bare, _) => match doubt(bare.trim_start_matches(|c: char| !c.is_ascii_digit())) {
                Some(doubt) => return Err(doubt),
                None => number(&bare.into(), &[]),
            },
        };
        let value = value.ok().filter(|value| value.value() > Some(0.0));
        let value = value.ok_or_else(|| {
            format!(
                "its threshold is \"{}\", not a number above 0 or a bound such as <0.1",
                excerpt(&text)
            )
        })?;
        let unit = self.unit(cells)?;
        Ok((
            unit.medium,
            value.map(|value| value.log10() + unit.factor(weight).log10()),
        ))
    }
}

/// The thresholds of a sheet.
pub(super) struct Thresholds {
    columns: Vec<Column>,
    /// Those that occur, each of which is a target.
    media: Vec<Medium>,
}

impl Thresholds {
    /// The columns `named`, if they are of thresholds; or, if none is named and they are the `default`, all such.
    /// Named columns that are logarithms, or come with no unit, are numbers like any other.
    pub fn find(
        sheet: &Sheet,
        named: &[&str],
        options: &TargetOptions,
        default: bool,
    ) -> Result<Option<Self>, DataError> {
        let places: Vec<usize> = match named {
            [] => sheet
                .columns
                .iter()
                .positions(|heading| default && is_heading(heading))
                .collect(),
            _ => named
                .iter()
                .map(|name| sheet.require(name.trim()))
                .try_collect()?,
        };
        let headings = || places.iter().map(|&place| &sheet.columns[place]);
        let is_plain = places.is_empty()
            || !options.levels.is_empty()
            || headings()
                .chain(&options.unit)
                .any(|text| is_logarithm(text))
            || options.medium.is_none() && !headings().all(|heading| is_heading(heading));
        if is_plain {
            return options
                .medium
                .map_or(Ok(None), |_| Err(DataError::MediumWithoutThresholds));
        }
        let columns: Vec<Column> = places
            .iter()
            .map(|&place| Column::of(sheet, place, options))
            .try_collect()
            .map_err(|cause| sheet.malformed(format!("in the heading, {cause}")))?;
        let given = |values: usize| {
            sheet
                .rows
                .iter()
                .filter(move |row| row.fault.is_none() && has_digit(&row.cells[values].written()))
        };
        let has_unit = |column: &Column| {
            given(column.values).any(|row| column.unit_text(&row.cells).is_some())
        };
        if !named.is_empty() && options.medium.is_none() && !columns.iter().any(has_unit) {
            return Ok(None);
        } else if let Some(doubt) = places.iter().find_map(|&place| sheet.doubt(place)) {
            return Err(sheet.malformed(doubt).into());
        }
        let mut media = Vec::new();
        for column in &columns {
            let units = given(column.values).map(|row| {
                column
                    .unit(&row.cells)
                    .map_err(|cause| sheet.malformed(format!("on line {}, {cause}", row.line)))
            });
            units.process_results(|units| media.extend(units.map(|unit| unit.medium).unique()))?;
        }
        if let Some(medium) = media.iter().duplicates().next() {
            return Err(sheet
                .malformed(format!(
                    "several columns have thresholds in {}; the option `target` names one",
                    medium.name()
                ))
                .into());
        }
        media.sort();
        Ok(Some(Self { columns, media }))
    }

    pub fn columns(&self) -> Vec<usize> {
        self.columns
            .iter()
            .flat_map(|column| [Some(column.values), column.units, column.media])
            .flatten()
            .collect()
    }

    pub fn targets(&self) -> Vec<Target> {
        self.media.iter().map(|medium| medium.threshold()).collect()
    }

    /// What a row says of each target. A gap is unknown, unless the row has nothing else.
    pub fn read(&self, cells: &[Cell], molecule: &Molecule) -> Result<Vec<Observation>, String> {
        let weight = molecule.weight().map_err(|error| error.to_string())?;
        let filled = self
            .columns
            .iter()
            .filter(|column| !is_missing(&cells[column.values].written()));
        let found: Vec<_> = filled
            .map(|column| column.read(cells, weight))
            .try_collect()?;
        if found.is_empty() {
            return Err("it has no threshold".to_owned());
        }
        let of = |medium: &Medium| {
            found
                .iter()
                .find(|own| own.0 == *medium)
                .map_or(Observation::Unknown, |own| own.1)
        };
        Ok(self.media.iter().map(of).collect())
    }
}
