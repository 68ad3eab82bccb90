//! Results as the user sees them. Each is marked up once, as [`Block`]s, and formatted after that.

mod chem;
mod evaluation;
mod explain;
pub mod markdown;
mod model;
mod progress;
mod scent;
mod shap;
mod table;
pub mod terminal;
mod text;

pub use progress::Bars;
pub use table::number;

use crate::table::Table;

/// A piece of a result's display.
#[derive(Clone, Debug)]
pub enum Block {
    /// A title.
    Heading(String),
    /// Prose, to be wrapped.
    Paragraph(String),
    /// Prose of less importance, such as how to read a table.
    Aside(String),
    /// Prose that the reader must not miss.
    Caution(String),
    /// Text whose lines stay as they are.
    Verbatim(String),
    /// Names with values.
    Fields(Vec<(String, String)>),
    /// Rows.
    Table(Table),
}

impl Block {
    /// The fields that have a value.
    pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let filled = fields.into_iter().filter(|(_, value)| !value.is_empty());
        Self::Fields(
            filled
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        )
    }
}

/// A result that can be shown.
pub trait View {
    /// Its display.
    fn blocks(&self) -> Vec<Block>;
}
