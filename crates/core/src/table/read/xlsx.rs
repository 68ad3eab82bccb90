//! Excel workbooks.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};
use itertools::Itertools;
use sillage_base::suggest::{excerpt, hint};

use super::grid::TOP;
use super::heading::{Heading, heading};
use super::record::{Field, Record, Records, Spool};
use super::{MAX_COLUMNS, MAX_RECORD, ReadOptions, refusal};
use crate::host::files;
use crate::table::Stated;

/// The most bytes that all the parts unpack to, and that the part with the text does, which stays in memory.
const MAX_UNPACKED: u64 = 2 << 30;
const MAX_STRINGS: u64 = 256 << 20;
/// The most times that a large workbook's parts may shrink. Real ones shrink 5 to 20 times.
const MAX_RATIO: u64 = 100;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(error: impl std::fmt::Display) -> io::Error {
    refusal(format!("it is not a sound xlsx workbook ({error})"))
}

/// The sizes that an archive states may be false, so this unpacks it.
fn check_size(bytes: &[u8]) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = (MAX_RATIO * bytes.len() as u64).clamp(32 << 20, MAX_UNPACKED);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let limit = if part.name_raw().ends_with(b"Strings.xml") {
            room.min(MAX_STRINGS)
        } else {
            room
        };
        match io::copy(&mut part.take(limit), &mut io::sink()).map_err(damaged)? {
            size if size < limit => room -= size,
            _ => {
                return Err(refusal(format!(
                    "it unpacks to more than the limit of {MAX_RATIO} times its size, 2 GB, or 256 MB of text; save it as CSV"
                )));
            }
        }
    }
    Ok(())
}

/// A cell with its number format, if it has one.
fn field(cell: &DataRef, format: Option<&str>) -> Field {
    let format = format
        .filter(|format| !format.eq_ignore_ascii_case("general"))
        .map(str::to_owned);
    let (text, stated) = match cell {
        DataRef::Int(number) => (number.to_string(), Stated::Number(format)),
        DataRef::Float(number) => (number.to_string(), Stated::Number(format)),
        DataRef::String(text) | DataRef::DurationIso(text) => {
            (text.trim().to_owned(), Stated::Text)
        }
        DataRef::SharedString(text) => (text.trim().to_owned(), Stated::Text),
        DataRef::Bool(yes) => (yes.to_string(), Stated::Bool),
        DataRef::DateTime(time) if time.is_duration() || !(1.0..3e6).contains(&time.as_f64()) => {
            (time.as_f64().to_string(), Stated::Number(format))
        }
        DataRef::DateTime(time) => {
            let text = match time.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
                (year, month, day, hour, minute, second, _) => {
                    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                }
            };
            (text, Stated::Date(format))
        }
        DataRef::DateTimeIso(text) => (text.clone(), Stated::Date(format)),
        DataRef::Error(error) => (error.to_string(), Stated::Text),
        DataRef::Empty => return Field::default(),
    };
    Field {
        text: text.into(),
        stated,
    }
}

/// Gives `take` each row that has a field, for as long as it wants more.
fn visit(
    workbook: &mut Workbook,
    sheet: &str,
    mut take: impl FnMut(Record) -> io::Result<bool>,
) -> io::Result<()> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut line, mut fields, mut size) = (0, Vec::new(), 0);
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let format = cells
            .styles()
            .get(style)
            .and_then(|style| style.number_format.as_ref());
        let field = field(
            cell.get_value(),
            format.map(|format| format.format_code.as_str()),
        );
        let (row, column) = cell.get_position();
        let (row, column) = (row as usize + 1, column as usize);
        if row != line
            && !fields.is_empty()
            && !take(Record::new(line, std::mem::take(&mut fields)))?
        {
            return Ok(());
        }
        (size, line) = (if row == line { size } else { 0 } + field.len() as u64, row);
        if column >= MAX_COLUMNS || size > MAX_RECORD {
            return Err(refusal(format!(
                "row {line} is past the limit of {MAX_COLUMNS} columns or {MAX_RECORD} bytes"
            )));
        } else if !field.is_empty() {
            fields.resize(fields.len().max(column + 1), Field::default());
            fields[column] = field;
        }
    }
    if fields.is_empty() {
        Ok(())
    } else {
        take(Record::new(line, fields)).map(drop)
    }
}

/// The names of the sheets of the workbook at `path`; none if no workbook is there.
pub fn sheets_of(path: &Path) -> Vec<String> {
    let workbook = files::open(path)
        .ok()
        .and_then(|file| Xlsx::new(BufReader::new(file)).ok());
    workbook
        .map(|workbook| workbook.sheet_names())
        .unwrap_or_default()
}

/// The one that the user names; or else the only visible one with molecules, or with anything.
fn choose(workbook: &mut Workbook, options: &ReadOptions) -> io::Result<String> {
    let sheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect_vec();
    if let Some(wanted) = &options.sheet {
        let names = || sheets.iter().map(|sheet| sheet.name.as_str());
        let found = names().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        return found.map(str::to_owned).ok_or_else(|| {
            refusal(format!(
                "it has no sheet \"{}\"{}",
                excerpt(wanted),
                hint(wanted, names())
            ))
        });
    }
    let mut filled = Vec::new();
    for sheet in sheets
        .into_iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible)
    {
        let (mut rows, mut has_molecules) = (0, false);
        visit(workbook, &sheet.name, |record| {
            rows += 1;
            has_molecules |= record.texts().any(|field| {
                heading(field) == Some(Heading::Structure)
                    || field.len() > 2 && (options.is_molecule)(field)
            });
            Ok(rows < TOP && !has_molecules)
        })?;
        filled.extend((rows > 0).then_some((has_molecules, sheet.name)));
    }
    match &filled.into_iter().max_set_by_key(|sheet| sheet.0)[..] {
        [] => Err(refusal("it is empty")),
        [(_, only)] => Ok(only.clone()),
        several => Err(refusal(format!(
            "it has several sheets that could be meant: {}; name one with --sheet or the option `sheet`",
            several.iter().map(|it| format!("\"{}\"", it.1)).join(", ")
        ))),
    }
}

pub(super) fn read(bytes: Vec<u8>, options: &ReadOptions) -> io::Result<Records> {
    check_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes.as_slice())).map_err(damaged)?;
    let sheet = choose(&mut workbook, options)?;
    // The cells borrow the workbook, so they cannot be handed out as they are read.
    let mut spool = Spool::new()?;
    visit(&mut workbook, &sheet, |record| {
        spool.push(&record).map(|()| true)
    })?;
    Ok(Box::new(spool.drain()?))
}
