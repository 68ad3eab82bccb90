//! Numbers that are written with a decimal comma.

use std::io;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::RegexSet;

use super::Rows;
use crate::table::Row;

/// The rows from which each column's habit is judged.
const SAMPLE: usize = 1_000;

/// How a number is written. Any other, such as 1,234 or 1.234, could be meant either way.
const COMMA: usize = 0;
const POINT: usize = 1;
static FORMS: LazyLock<RegexSet> = LazyLock::new(|| {
    let forms = [
        r"^[-+]?([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]+)?([eE][-+]?[0-9]+)?$|^[-+]?[1-9][0-9]{0,2}(\s[0-9]{3})+,[0-9]+$",
        r"^[-+]?([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?([eE][-+]?[0-9]+)?$",
    ];
    RegexSet::new(forms).expect("the patterns should be sound")
});

/// Whether a field can be a number with a decimal comma, and one with a decimal point.
fn forms(field: &str) -> [bool; 2] {
    let found = FORMS.matches(field);
    [COMMA, POINT].map(|form| found.matched(form))
}

/// The same rows, with a decimal point in each column of numbers that has decimal commas. That is a
/// column with a number that can only be read so, or, between semicolons, with none that cannot.
/// Elsewhere a number such as 1,234 stays text, and is refused where a number is needed.
pub(super) fn with_points(mut rows: Rows, semicolons: bool) -> io::Result<Rows> {
    let top: Vec<Row> = rows.by_ref().take(SAMPLE).try_collect()?;
    let has_commas = |column: usize| {
        let fields = || {
            top.iter()
                .map(|row| &row.fields[column])
                .filter(|field| !field.is_empty())
        };
        let kinds = fields().map(|field| forms(field)).counts();
        let count = |kind: [bool; 2]| kinds.get(&kind).copied().unwrap_or(0);
        let likely = count([true, false]) > 0
            || semicolons && fields().any(|field| field.contains(',') && forms(field)[COMMA]);
        likely && count([false, true]) == 0 && 2 * count([false, false]) <= fields().count()
    };
    let columns = (0..top.first().map_or(0, |row| row.fields.len()))
        .filter(|&column| has_commas(column))
        .collect_vec();
    Ok(Box::new(top.into_iter().map(Ok).chain(rows).map_ok(
        move |mut row| {
            for &column in &columns {
                if forms(&row.fields[column])[COMMA] {
                    row.fields[column] = row.fields[column]
                        .replace(|c: char| c == '.' || c.is_whitespace(), "")
                        .replace(',', ".");
                }
            }
            row
        },
    )))
}
