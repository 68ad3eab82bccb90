//! One value of a table.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use sillage_chem::Molecule;

use super::number::{Bound, number_in, with_spelling};

/// One value of a table. Two cells are equal if their values are, however they were spelled.
#[derive(Clone, Debug)]
pub enum Cell {
    /// No value.
    Empty,
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any other number.
    Number(f64),
    /// Text.
    Text(String),
    /// A molecule. It reads as its SMILES, but need not be parsed again.
    Molecule(Molecule),
    /// Several values.
    List(Vec<Cell>),
    /// A value that a file spells in a way of its own, such as `1,50` or `n/a`.
    Spelled(Box<Spelled>),
}

/// A value with what it takes to write it again as it was read.
#[derive(Clone, Debug)]
pub struct Spelled {
    /// What it means. This is never itself [`Cell::Spelled`].
    pub value: Cell,
    /// How the file has it.
    pub text: String,
    /// What the file says that it is.
    pub stated: Stated,
}

/// What a file says that one of its fields is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stated {
    /// The format has no types.
    #[default]
    Nothing,
    /// The format has no types, and the field is one of two numbers, as 1.200 is.
    Doubtful,
    /// Text, even if it reads as a number.
    Text,
    /// True or false.
    Bool,
    /// A number, with a workbook's number format if it has one.
    Number(Option<String>),
    /// A workbook's date, in ISO 8601, with its number format if it has one.
    Date(Option<String>),
    /// An array or an object, which is this JSON.
    Json(String),
}

impl Cell {
    /// What it means, without its spelling.
    pub fn value(&self) -> &Self {
        match self {
            Self::Spelled(spelled) => &spelled.value,
            plain => plain,
        }
    }

    /// What its file says that it is.
    pub fn stated(&self) -> &Stated {
        match self {
            Self::Spelled(spelled) => &spelled.stated,
            _ => &Stated::Nothing,
        }
    }

    /// Its text as it was read, or as a file is to hold it.
    pub fn written(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Spelled(spelled) => spelled.text.as_str().into(),
            Self::Molecule(molecule) => molecule.smiles().into(),
            other => other.to_string().into(),
        }
    }

    /// Text that equal values share, as 2 and 2.0 do.
    pub(crate) fn key(&self) -> Cow<'_, str> {
        match self.value() {
            Self::Number(number) => number.to_string().into(),
            other => other.written(),
        }
    }

    /// Whether it has no value.
    pub fn is_empty(&self) -> bool {
        matches!(self.value(), Self::Empty)
    }

    /// Its value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        match *self.value() {
            Self::Int(number) => Some(number as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Its value where a number is needed, which may be text that can only be one number.
    pub fn to_number(&self) -> Option<f64> {
        match self.value() {
            Self::Text(text) if *self.stated() != Stated::Doubtful => number_in(text),
            other => other.as_number(),
        }
    }

    /// Its place among numbers, if it is one, a bound, a percentage or a price.
    fn rank(&self) -> Option<(f64, Ordering)> {
        let Self::Text(text) = self.value() else {
            return Some((self.as_number()?, Ordering::Equal));
        };
        let bare = text.trim_matches(['%', '$', '€', '£', '¥']);
        let amount = (bare.len() < text.len()).then(|| number_in(bare)).flatten();
        let amount = amount.map(|amount| (amount, Ordering::Equal));
        amount.or_else(|| Bound::read(bare).map(Bound::rank))
    }

    /// About how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len().next_multiple_of(8),
                Self::List(cells) => cells.iter().map(Self::size).sum(),
                Self::Spelled(spelled) => {
                    size_of::<Spelled>() + spelled.text.len().next_multiple_of(8)
                }
                _ => 0,
            }
    }

    /// Numbers and bounds by size, and after them everything else by its text.
    pub fn compare(&self, other: &Self) -> Ordering {
        let (a, b) = (self.value(), other.value());
        if let (Self::Int(a), Self::Int(b)) = (a, b) {
            return a.cmp(b);
        }
        let by_size = match (a.rank(), b.rank()) {
            (Some(a), Some(b)) => a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)),
            (a, b) => a.is_none().cmp(&b.is_none()),
        };
        let [first, second] =
            [a, b].map(|cell| move || cell.as_number().is_none().then(|| cell.written()));
        by_size.then_with(|| first().cmp(&second()))
    }

    /// The places of `cells` from the least up, or the greatest down. Ties keep their order, and empty cells come last.
    pub fn order(cells: &[&Self], descending: bool) -> Vec<usize> {
        let sorted = (0..cells.len()).sorted_by(|&a, &b| {
            let (first, second) = if descending { (b, a) } else { (a, b) };
            let by_presence = cells[a].is_empty().cmp(&cells[b].is_empty());
            by_presence.then_with(|| cells[first].compare(cells[second]))
        });
        sorted.collect()
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        match (self.value(), other.value()) {
            (Self::Empty, Self::Empty) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Molecule(a), Self::Molecule(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            _ => false,
        }
    }
}

/// Its value, in full.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Number(value) => with_spelling(*value, |text| f.write_str(text)),
            Self::Text(value) => value.fmt(f),
            Self::Molecule(value) => value.fmt(f),
            Self::List(cells) => cells.iter().format("; ").fmt(f),
            Self::Spelled(spelled) => spelled.value.fmt(f),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Int(value) => value.serialize(serializer),
            Self::Number(value) => value.serialize(serializer),
            Self::Text(value) => value.serialize(serializer),
            Self::Molecule(value) => value.smiles().serialize(serializer),
            Self::List(cells) => cells.serialize(serializer),
            Self::Spelled(spelled) => match &spelled.stated {
                Stated::Text => spelled.text.serialize(serializer),
                Stated::Json(json) => serde_json::from_str::<serde_json::Value>(json)
                    .map_err(serde::ser::Error::custom)?
                    .serialize(serializer),
                _ => spelled.value.serialize(serializer),
            },
        }
    }
}

macro_rules! cell_from {
    ($($source:ty => $convert:expr,)*) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

cell_from! {
    bool => Cell::Bool,
    usize => |value| Cell::Int(value as i64),
    u32 => |value| Cell::Int(i64::from(value)),
    f64 => Cell::Number,
    String => Cell::Text,
    &str => |value| Cell::Text(String::from(value)),
    &Molecule => |value| Cell::Molecule(Molecule::clone(value)),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl<T: Into<Cell>> FromIterator<T> for Cell {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}
