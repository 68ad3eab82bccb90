//! Blocks as Markdown.

use itertools::Itertools;
use sillage_core::table::{Cell, Table};

use crate::escape::printable;
use crate::{Block, Layout, grid};

/// The Markdown of `blocks`, without a final line end. The first heading is the title.
pub fn render(blocks: &[Block]) -> String {
    let block = |(index, block): (usize, &Block)| match block {
        Block::Heading(text) => {
            format!("{} {}", if index == 0 { "#" } else { "##" }, escaped(text))
        }
        Block::Paragraph(text) => escaped(text),
        Block::Aside(text) => format!("*{}*", escaped(text)),
        Block::Caution(text) => format!("> {}", escaped(text)),
        Block::Verbatim(text) => printable(text)
            .split(['\n', '\r'])
            .map(|line| format!("    {line}"))
            .join("\n"),
        Block::Fields(fields) => {
            let field = |(name, value): &(String, String)| {
                format!("- **{}**: {}", escaped(name), escaped(value))
            };
            fields.iter().map(field).join("\n")
        }
        Block::Table(rows) => grid(rows),
        Block::Picture(picture) => render(&[Block::Verbatim(picture.text(&Layout::default()))]),
        Block::Illustration(_) | Block::Index | Block::InReport(_) | Block::Source(_) => {
            String::new()
        }
    };
    blocks
        .iter()
        .filter(|block| block.is_shown(false))
        .enumerate()
        .map(block)
        .join("\n\n")
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |", cells.format(" | "))
}

/// The two lines above the rows of a table.
pub(super) fn head(rows: &Table) -> String {
    let rule = |column: usize| {
        if grid::is_of_figures(rows.rows(), column) {
            "--:"
        } else {
            "---"
        }
        .to_owned()
    };
    [
        line(rows.columns().iter().map(|name| escaped(name))),
        line((0..rows.columns().len()).map(rule)),
    ]
    .join("\n")
}

pub(super) fn row(cells: &[Cell]) -> String {
    line(cells.iter().map(|cell| escaped(&grid::text(cell))))
}

fn grid(rows: &Table) -> String {
    [head(rows)]
        .into_iter()
        .chain(rows.rows().iter().map(|cells| row(cells)))
        .join("\n")
}

/// Text on one line that stays text: no markup, no link and no HTML.
fn escaped(text: &str) -> String {
    let text = printable(text).split_whitespace().join(" ");
    // A mark that would start a list, such as "- " or "12. ".
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let starts_list = text
        .get(digits + 1..)
        .is_some_and(|rest| rest.starts_with([' ', '-']));
    let escape = |(at, c): (usize, char)| {
        let special =
            r"\`*_[]<>|#&~$".contains(c) || (at == digits && starts_list && "+-.)".contains(c));
        special.then_some('\\').into_iter().chain([c])
    };
    text.char_indices().flat_map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let blocks = [
            Block::Heading("<b>\n# x".into()),
            Block::Paragraph("1. [a](b) C#N".into()),
            Block::Table(Table::new(["a|b", "n"], [["*".into(), (-0.5).into()]])),
        ];
        let expected = "# \\<b\\> \\# x\n\n1\\. \\[a\\](b) C\\#N\n\n| a\\|b | n |\n| --- | --: |\n| \\* | -0.500 |";
        assert_eq!(render(&blocks), expected);
    }
}
