//! The pieces that a result is marked up as, once for every format.

use sillage_core::model::bundled;
use sillage_core::table::Table;

use crate::picture::Picture;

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
    /// A picture that was asked for.
    Picture(Picture),
    /// A picture that goes with a result on a screen or in a report, but not into a pipe or a text file.
    Illustration(Picture),
    /// In a report, an index of the headings below the title, with a link to each.
    Index,
    /// What only a report has room for.
    InReport(Vec<Block>),
    /// The model and the seed behind a result, for the foot of a report.
    Source(String),
}

impl Block {
    /// The source of a result of `model`.
    pub fn source(model: &str, seed: Option<u64>) -> Self {
        let seed = seed.map(|seed| format!(", sampled with seed {seed}"));
        let is_bundled = model
            .split(" + ")
            .any(|part| bundled::names().any(|name| name == part));
        let terms = if is_bundled {
            "; the bundled models are for non-commercial use only"
        } else {
            ""
        };
        Self::Source(format!(
            "Model \"{model}\"{}{terms}",
            seed.unwrap_or_default()
        ))
    }

    /// Whether it is shown outside a report, on a screen or elsewhere.
    pub(super) fn is_shown(&self, on_screen: bool) -> bool {
        match self {
            Self::Illustration(_) => on_screen,
            Self::Index | Self::InReport(_) | Self::Source(_) => false,
            _ => true,
        }
    }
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

impl View for Picture {
    fn blocks(&self) -> Vec<Block> {
        vec![Block::Picture(self.clone())]
    }
}

impl View for Table {
    fn blocks(&self) -> Vec<Block> {
        vec![Block::Table(self.clone())]
    }
}
