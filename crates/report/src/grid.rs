//! Tables as aligned text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle};
use console::Style;
use itertools::Itertools;
use sillage_base::english::counted;
use sillage_core::table::{Cell, Table};

use crate::Layout;
use crate::escape::printable;

const STYLE: TableStyle = TableStyle::new().header_separator(LineStyle::none().fill('─'));
/// A column of single words up to this long is never wrapped, so that its SMILES can be copied.
const MAX_UNBROKEN: usize = 36;
/// A table of so few columns is always squeezed into the width.
const FEW_COLUMNS: usize = 8;
/// The narrowest that a column of wrapped text can be read in.
const LEAST_WRAPPED: usize = 16;

/// A number to the precision that is worth reading.
pub fn number(value: f64) -> String {
    match value.abs() {
        // A detection threshold must not read as 0.
        size if size >= 1e9 || (size > 0.0 && size < 5e-4) => format!("{value:.2e}"),
        _ => format!("{value:.3}"),
    }
}

/// A cell as it is shown.
pub fn text(cell: &Cell) -> String {
    match cell {
        Cell::Spelled(spelled) if spelled.value.is_empty() => text(&spelled.text.as_str().into()),
        Cell::Spelled(spelled) => text(&spelled.value),
        Cell::Bool(true) => "yes".to_owned(),
        Cell::Bool(false) => "no".to_owned(),
        Cell::Number(value) => number(*value),
        Cell::List(cells) => cells.iter().map(text).join(", "),
        other => printable(&other.to_string()).replace('\t', " "),
    }
}

/// Whether a column holds numbers, which may be written out as "+0.5" or "20%", and otherwise only empty cells.
pub(super) fn is_of_figures(rows: &[Vec<Cell>], column: usize) -> bool {
    let is_figure = |cell: &Cell| {
        cell.as_number().is_some()
            || cell
                .written()
                .trim_end_matches('%')
                .parse()
                .is_ok_and(f64::is_finite)
    };
    let mut filled = rows
        .iter()
        .map(|row| &row[column])
        .filter(|cell| !cell.is_empty())
        .peekable();
    filled.peek().is_some() && filled.all(is_figure)
}

fn is_unbroken(cell: &Cell) -> bool {
    let text = text(cell);
    text.len() <= MAX_UNBROKEN && !text.contains(' ')
}

/// How many of the first columns can be read in so many characters.
fn fitting(names: &[String], rows: &[Vec<Cell>], width: usize) -> usize {
    let least = |(column, name): (usize, &String)| {
        let cells = || rows.iter().map(|row| &row[column]);
        let widest = cells()
            .map(|cell| text(cell).chars().count())
            .fold(name.chars().count(), usize::max);
        2 + if cells().all(is_unbroken) {
            widest
        } else {
            widest.min(LEAST_WRAPPED)
        }
    };
    let ends = names.iter().enumerate().map(least).scan(0, |end, width| {
        *end += width;
        Some(*end)
    });
    ends.take_while(|&end| end <= width + 2).count().max(1)
}

pub(super) fn render(table: &Table, layout: &Layout) -> String {
    let total = table.rows().len();
    let rows = &table.rows()[..layout.max_rows.map_or(total, |most| most.min(total))];
    let all = table.columns().len();
    let fitting = layout
        .width
        .filter(|_| all > FEW_COLUMNS)
        .map_or(all, |width| fitting(table.columns(), rows, width));
    // Squeezing many columns would break their words. The prompt shows those that fit, and any other output has long lines.
    let shown = if layout.max_rows.is_some() {
        fitting
    } else {
        all
    };
    let mut grid = comfy_table::Table::new();
    grid.load_style(STYLE);
    if let Some(width) = layout.width.filter(|_| shown == fitting) {
        grid.set_content_arrangement(ContentArrangement::Dynamic);
        grid.set_width(u16::try_from(width).unwrap_or(u16::MAX));
    }
    grid.set_header(
        table.columns()[..shown]
            .iter()
            .map(|name| printable(name).replace('\n', " ")),
    );
    grid.add_rows(rows.iter().map(|row| row[..shown].iter().map(text)));

    for (index, column) in grid.column_iter_mut().enumerate() {
        let cells = || {
            rows.iter()
                .map(|row| &row[index])
                .filter(|cell| !cell.is_empty())
        };

        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if is_of_figures(rows, index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if cells().all(is_unbroken) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }

    let text = grid.trim_fmt();
    let mut lines = text.lines().map(str::to_owned).collect_vec();
    if let Some(rule) = lines.iter().position(|line| line.starts_with('─')) {
        for (index, line) in lines[..=rule].iter_mut().enumerate() {
            *line = layout.paint(
                line,
                &if index == rule {
                    Style::new().dim()
                } else {
                    Style::new().bold()
                },
            );
        }
    }
    if shown < all {
        let rest = format!(
            "… {} in all; .columns names them, and select picks some",
            counted(all, "column")
        );
        lines.push(layout.prose(&rest, Style::new().dim()));
    }
    if rows.len() < total {
        let rest = format!(
            "… {} in all; print(…) shows every one",
            counted(total, "row")
        );
        lines.push(layout.paint(&rest, &Style::new().dim()));
    } else if total == 0 {
        lines.push(layout.paint("no rows", &Style::new().dim()));
    }
    lines.join("\n")
}
