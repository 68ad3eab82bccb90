//! Blocks as text for a terminal, a pipe or a file.

use console::Style;
use itertools::Itertools;

use crate::escape::printable;
use crate::layout::Layout;
use crate::{Block, grid};

impl Layout {
    /// The text of `blocks`, without a final line end.
    pub fn render(&self, blocks: &[Block]) -> String {
        let blocks = blocks
            .iter()
            .filter(|block| block.is_shown(self.width.is_some()))
            .collect_vec();
        let mut text = String::new();
        for (index, block) in blocks.iter().enumerate() {
            // A heading stays with what follows it, and an aside with what it comments on.
            let attached = |before: &Block| {
                matches!(
                    (before, block),
                    (Block::Heading(_), _)
                        | (_, Block::Aside(_))
                        | (Block::Caution(_), Block::Caution(_))
                )
            };
            if let Some(before) = index.checked_sub(1).map(|before| blocks[before]) {
                text.push_str(if attached(before) { "\n" } else { "\n\n" });
            }
            text.push_str(&self.block(block));
        }
        text
    }

    fn block(&self, block: &Block) -> String {
        match block {
            Block::Heading(text) => self.prose(text, Style::new().bold().cyan()),
            Block::Paragraph(text) => self.prose(text, Style::new()),
            Block::Aside(text) => self.prose(text, Style::new().dim()),
            Block::Caution(text) => self.prose(text, Style::new().yellow()),
            Block::Verbatim(text) => printable(text).into_owned(),
            Block::Fields(fields) => self.fields(fields),
            Block::Table(rows) => grid::render(rows, self),
            Block::Picture(picture) | Block::Illustration(picture) => picture.text(self),
            Block::Index | Block::InReport(_) | Block::Source(_) => String::new(),
        }
    }

    fn fields(&self, fields: &[(String, String)]) -> String {
        let widest = fields.iter().map(|(name, _)| name.chars().count()).max();
        let indent = widest.unwrap_or(0) + 2;
        let line = |(name, value): &(String, String)| {
            let name = self.paint(&format!("{:indent$}", printable(name)), &Style::new().dim());
            [
                name,
                self.wrap(value, indent).join(&format!("\n{:indent$}", "")),
            ]
            .concat()
        };
        fields.iter().map(line).join("\n")
    }
}

/// A message for standard error, with its line end.
pub fn error_line(message: &str) -> String {
    format!(
        "{}: {}\n",
        console::style("error").for_stderr().red().bold(),
        printable(message)
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use sillage_core::table::Table;

    #[test]
    fn no_block_lets_an_escape_through() {
        let text = || "a\u{1b}[2Jb".to_owned();
        let blocks = [
            Block::Heading(text()),
            Block::Verbatim(text()),
            Block::Fields(vec![(text(), text())]),
            Block::Table(Table::new([text()], [[text().into()]])),
        ];
        let shown = Layout::default().render(&blocks);
        assert!(!shown.contains('\u{1b}'));
        assert_eq!(shown.matches(r"a\u{1b}[2Jb").count(), 6);
    }

    #[test]
    fn prose_fits_the_width_and_keeps_names_whole() {
        let layout = Layout {
            width: Some(30),
            ..Layout::default()
        };
        let text = "The nearest of them is (E,Z)-2,6-nonadienal, as before.";
        let shown = layout.render(&[Block::Paragraph(text.into())]);
        assert_eq!(
            shown,
            "The nearest of them is\n(E,Z)-2,6-nonadienal, as\nbefore."
        );
    }
}
