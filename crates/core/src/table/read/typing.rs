//! Giving fields their types. The first rows decide what each column holds, so that a file has the
//! same types whether it is read whole or in batches.

use itertools::Itertools;

use super::record::{Field, Record};
use crate::table::number::{Bound, Decimal, Numeral, is_missing, plain, with_spelling};
use crate::table::{Cell, Row, Spelled, Stated};

/// The rows from which the columns are judged.
pub(super) const SAMPLE: usize = 1_000;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Truth,
    /// Numbers, among gaps, bounds and stray words. Each field says in which notation a doubtful
    /// number is read; without one it stays text.
    Numbers {
        /// For one such as 1.200.
        dotted: Option<Decimal>,
        /// For one such as 1,200.
        with_comma: Option<Decimal>,
    },
}

/// As spreadsheets write them in English, German and French.
fn truth(text: &str) -> Option<bool> {
    let words = [["false", "falsch", "faux"], ["true", "wahr", "vrai"]];
    let is_it = |words: &[&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    words.iter().position(is_it).map(|place| place == 1)
}

/// Whether it is a code that a number would not keep, such as 007 or the FLAVIS number 02.010.
fn is_code(text: &str) -> bool {
    let padded = text.len() > 1 && text.starts_with('0') && text.as_bytes()[1].is_ascii_digit();
    let digits = |more: &str| text.chars().all(|c| c.is_ascii_digit() || more.contains(c));
    padded && digits(".") || text.len() > 18 && digits("")
}

/// How many of a column's fields are of each sort.
#[derive(Default)]
struct Census {
    truths: usize,
    /// Numbers, bounds and marks of a gap.
    numbers: usize,
    words: usize,
    has_codes: bool,
    /// Whether a field such as 12E3 is there, which may be a code.
    has_bare_exponents: bool,
    has_stated_numbers: bool,
    has_stated_text: bool,
    /// Whether some number can only have a decimal point, and whether one can only have a comma.
    has_points: bool,
    has_commas: bool,
    /// Whether a number such as 1.234,5 shows that points part thousands.
    has_dotted_thousands: bool,
}

impl Census {
    fn of<'a>(fields: impl Iterator<Item = &'a Field>) -> Self {
        let mut census = Self::default();
        for field in fields.filter(|field| !is_missing(field)) {
            census.add(field);
        }
        census
    }

    fn add(&mut self, field: &Field) {
        let numeral = match field.stated {
            Stated::Number(_) => {
                self.has_stated_numbers = true;
                self.numbers += 1;
                return;
            }
            Stated::Date(_) | Stated::Json(_) => None,
            _ => Numeral::of(field),
        };
        self.has_stated_text |= field.stated == Stated::Text;
        match numeral {
            Some(Numeral::Only(Decimal::Point, _)) => self.has_points = true,
            Some(Numeral::Only(Decimal::Comma, _)) => {
                self.has_commas = true;
                self.has_dotted_thousands |= field.contains('.');
            }
            Some(Numeral::Either(_)) => {
                self.has_bare_exponents |=
                    field.contains(['e', 'E']) && !field.contains(['-', '+']);
            }
            Some(Numeral::Doubtful) => {}
            None if Bound::read(field).is_some() => {}
            None if truth(field).is_some() => return self.truths += 1,
            None => {
                self.has_codes |= is_code(field);
                return self.words += 1;
            }
        }
        self.numbers += 1;
    }

    fn is_numeric(&self) -> bool {
        let others = self.words + self.truths;
        let may_be_codes = self.has_bare_exponents && !self.has_points && !self.has_commas;
        // In a workbook, a column of text such as "2,6" was not meant as numbers.
        let meant_as_text = self.has_stated_text && self.has_commas;
        let is_text = (self.has_codes || may_be_codes || meant_as_text) && !self.has_stated_numbers;
        !is_text && (others == 0 || self.numbers > others)
    }
}

/// What each of `width` columns holds. `delimiter` is that of a delimited file, and `decimal` is
/// the notation that the user has stated.
pub(super) fn kinds(
    top: &[Record],
    width: usize,
    delimiter: Option<u8>,
    decimal: Option<Decimal>,
) -> Vec<Kind> {
    let census = |column: usize| Census::of(top.iter().map(|record| &record.fields[column]));
    let columns = (0..width).map(census).collect_vec();
    let numeric = || columns.iter().filter(|column| column.is_numeric());
    let in_file = (
        numeric().any(|column| column.has_points),
        numeric().any(|column| column.has_commas),
    );
    // Where the decimal mark is a comma, spreadsheets part their fields with semicolons.
    let semicolons = delimiter == Some(b';');
    let (point, comma) = (Some(Decimal::Point), Some(Decimal::Comma));
    let kind = |column: &Census| {
        if !column.is_numeric() {
            let only_truths = column.truths > 0 && column.numbers + column.words == 0;
            return if only_truths { Kind::Truth } else { Kind::Text };
        }
        let (dotted, with_comma) = match ((column.has_points, column.has_commas), in_file) {
            _ if decimal.is_some() => (decimal, decimal),
            ((true, true), _) => (None, None),
            ((true, false), _) => (point, point),
            ((false, true), _) => (
                comma.filter(|_| semicolons || column.has_dotted_thousands),
                comma,
            ),
            (_, (true, false)) if semicolons => (point, None),
            (_, (false, true)) if semicolons => (comma, comma),
            _ if semicolons => (None, comma),
            (_, (false, true)) if delimiter.is_some_and(|byte| byte != b',') => (None, None),
            _ => (point, None),
        };
        Kind::Numbers { dotted, with_comma }
    };
    columns.iter().map(kind).collect()
}

/// Whether a [`plain`] number is surely written as we would write it. Up to 15 digits come back from a float as they went in.
fn is_plainly_spelled(text: &str) -> bool {
    let bytes = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let has_spare_zero = matches!(bytes, [.., b'0'..=b'9', b'0']) && bytes.contains(&b'.');
    !has_spare_zero
        && !bytes.starts_with(b"0.0000")
        && text != "-0"
        && (bytes.len() <= 15
            || text
                .parse()
                .is_ok_and(|number| with_spelling(number, |ours| ours == text)))
}

impl Kind {
    /// The cell of one field, which keeps its spelling if that is not ours.
    pub fn cell(self, Field { text, mut stated }: Field) -> Cell {
        if let (Stated::Nothing, Self::Numbers { dotted, .. }) = (&stated, self)
            && let Some((value, is_doubtful)) = plain(&text)
            && (!is_doubtful || dotted == Some(Decimal::Point))
            && is_plainly_spelled(&text)
        {
            return value;
        }
        let value = match (&stated, self) {
            _ if text.is_empty() => return Cell::Empty,
            (Stated::Number(_), _) => Decimal::Point
                .read(&text)
                .or_else(|| text.parse().ok().map(Cell::Number)),
            (Stated::Date(_) | Stated::Json(_), _) => Some(text.as_str().into()),
            (Stated::Bool, _) => truth(&text).map(Cell::Bool),
            (_, Self::Text) => None,
            _ if is_missing(&text) => Some(Cell::Empty),
            (_, Self::Truth) => truth(&text).map(Cell::Bool),
            (_, Self::Numbers { dotted, with_comma }) => match Numeral::of(&text) {
                Some(Numeral::Either(number) | Numeral::Only(_, number)) => Some(number),
                Some(Numeral::Doubtful) => match if text.contains('.') {
                    dotted
                } else {
                    with_comma
                } {
                    // Away from its file, the spelling 1.200 would be taken for 1.2.
                    Some(Decimal::Comma) if text.contains('.') && stated == Stated::Nothing => {
                        return Decimal::Comma.read(&text).into();
                    }
                    Some(decimal) => decimal.read(&text),
                    None => {
                        stated = Stated::Doubtful;
                        Some(text.as_str().into())
                    }
                },
                None => None,
            },
        };
        match (value, stated) {
            (None, _) => Cell::Text(text.into()),
            (Some(value), Stated::Bool | Stated::Number(None)) => value,
            (Some(value), Stated::Nothing) if value.written() == text.as_str() => value,
            (Some(value), stated) => Cell::Spelled(Box::new(Spelled {
                value,
                text: text.into(),
                stated,
            })),
        }
    }
}

/// The rows of records whose columns hold these `kinds`.
pub(super) fn rows(kinds: &[Kind], records: Vec<Record>) -> Vec<Row> {
    let row = |Record {
                   line,
                   fields,
                   fault,
               }: Record| {
        let cells = kinds
            .iter()
            .zip(fields)
            .map(|(kind, field)| kind.cell(field));
        Row {
            line,
            cells: cells.collect(),
            fault,
        }
    };
    records.into_iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_number_is_written_as_it_was_read(text in "-?(0|[019]{1,3}|[0-9]{1,18})([.]0{0,5}[0-9]{0,17})?") {
            let kind = Kind::Numbers { dotted: Some(Decimal::Point), with_comma: None };
            let cell = kind.cell(text.clone().into());
            prop_assert_eq!(cell.written(), text.as_str());
            prop_assert!(cell.as_number().is_none_or(|number| Ok(number) == text.parse()));
        }
    }
}
