//! Rows as a file has them, before their fields are given types.

use std::io::{self, BufRead, BufReader, BufWriter, Seek};
use std::ops::Deref;

use compact_str::CompactString;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::table::Stated;

/// The text of one field, without the spaces around it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Field {
    /// Most are short, and so need no memory of their own.
    pub text: CompactString,
    pub stated: Stated,
}

impl Deref for Field {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<T: Into<CompactString>> From<T> for Field {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            stated: Stated::Nothing,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    /// The line that it starts on, from 1.
    pub line: usize,
    pub fields: Vec<Field>,
    /// What is wrong with its shape, if its fields cannot be trusted to be in their columns.
    pub fault: Option<String>,
}

impl Record {
    pub fn new(line: usize, fields: impl IntoIterator<Item = impl Into<Field>>) -> Self {
        Self {
            line,
            fields: fields.into_iter().map(Into::into).collect(),
            fault: None,
        }
    }

    /// The text in a column, which is empty beyond its last field.
    pub fn text(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", Deref::deref)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(Deref::deref)
    }

    /// The number of its fields that are not empty.
    pub fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }
}

/// Records, until one of them says why the rest cannot be read.
pub(super) type Records = Box<dyn Iterator<Item = io::Result<Record>>>;

/// Values that wait in a private file that has no name, so that memory stays flat.
pub(super) struct Spool(BufWriter<std::fs::File>);

impl Spool {
    pub fn new() -> io::Result<Self> {
        Ok(Self(BufWriter::new(tempfile::tempfile()?)))
    }

    pub fn push(&mut self, value: &impl Serialize) -> io::Result<()> {
        rmp_serde::encode::write(&mut self.0, value).map_err(io::Error::other)
    }

    /// The values, in the order in which they were pushed.
    pub fn drain<T: DeserializeOwned>(self) -> io::Result<impl Iterator<Item = io::Result<T>>> {
        let mut file = self.0.into_inner()?;
        file.rewind()?;
        let mut file = BufReader::new(file);
        Ok(std::iter::from_fn(move || match file.fill_buf() {
            Ok([]) => None,
            Ok(_) => Some(rmp_serde::from_read(&mut file).map_err(io::Error::other)),
            Err(error) => Some(Err(error)),
        }))
    }
}
