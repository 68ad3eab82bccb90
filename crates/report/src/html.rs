//! Blocks as one self-contained page.

use itertools::Itertools;
use sillage_core::table::Table;

use crate::escape::escaped;
use crate::picture::PictureError;
use crate::{Block, grid};

/// The page can fetch nothing and run nothing, whatever it holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The page of `blocks`. The first heading is its title.
pub fn render(blocks: &[Block]) -> Result<String, PictureError> {
    let blocks = blocks.iter().flat_map(|block| {
        if let Block::InReport(inner) = block {
            inner.as_slice()
        } else {
            std::slice::from_ref(block)
        }
    });
    let blocks = blocks.collect_vec();
    let (mut title, mut body, mut sources) = (None, Vec::new(), Vec::new());
    for (place, block) in blocks.iter().enumerate() {
        let element = |tag: &str, class: &str, text: &str| {
            format!("<{tag} class=\"{class}\">{}</{tag}>", escaped(text))
        };
        body.push(match block {
            Block::Heading(text) if title.is_none() => element("h1", "title", title.insert(text)),
            Block::Heading(text) => format!(
                "<h2 class=\"section\" id=\"s{place}\">{}</h2>",
                escaped(text)
            ),
            Block::Index => index(&blocks),
            Block::Paragraph(text) => element("p", "text", text),
            Block::Aside(text) => element("p", "aside", text),
            Block::Caution(text) => element("p", "caution", text),
            Block::Verbatim(text) => element("pre", "text", text),
            Block::Fields(fields) => {
                let fields = fields.iter().map(|(name, value)| {
                    [element("dt", "aside", name), element("dd", "text", value)].concat()
                });
                format!("<dl>{}</dl>", fields.format(""))
            }
            Block::Table(rows) => grid(rows),
            Block::Picture(picture) | Block::Illustration(picture) => {
                format!("<figure>{}</figure>", picture.svg()?)
            }
            Block::Source(source) => {
                sources.push(escaped(source));
                continue;
            }
            Block::InReport(_) => continue,
        });
    }
    let program = format!(
        "Made by Sillage {} with RDKit {}",
        env!("CARGO_PKG_VERSION"),
        sillage_chem::rdkit_version()
    );
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{}</title>\n<style>\n{}</style>\n<main>\n{}\n</main>\n<footer>{}</footer>\n</html>\n",
        escaped(title.map_or("Sillage", |title| title)),
        include_str!("report.css"),
        body.join("\n"),
        [program]
            .into_iter()
            .chain(sources.into_iter().unique())
            .join("<br>")
    ))
}

fn index(blocks: &[&Block]) -> String {
    let links = blocks
        .iter()
        .enumerate()
        .filter_map(|(place, block)| match block {
            Block::Heading(text) => Some(format!("<a href=\"#s{place}\">{}</a>", escaped(text))),
            _ => None,
        });
    format!("<nav>{}</nav>", links.skip(1).format("\n"))
}

fn grid(rows: &Table) -> String {
    let classes = (0..rows.columns().len())
        .map(|column| {
            if grid::is_of_figures(rows.rows(), column) {
                "number"
            } else {
                "text"
            }
        })
        .collect_vec();
    let line = |tag: &str, cells: Vec<String>| {
        let cells = cells
            .iter()
            .zip(&classes)
            .map(|(text, class)| format!("<{tag} class=\"{class}\">{}</{tag}>", escaped(text)));
        format!("<tr>{}</tr>", cells.format(""))
    };
    let body = rows
        .rows()
        .iter()
        .map(|row| line("td", row.iter().map(grid::text).collect()));
    format!(
        "<table>{}\n{}</table>",
        line("th", rows.columns().to_vec()),
        body.format("\n")
    )
}
