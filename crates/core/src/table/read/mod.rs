//! The one reader of tables. What a file is follows from its content, and its rows come one by one.

mod agilent;
mod delimited;
mod grid;
mod heading;
mod json;
mod named;
mod record;
mod sdf;
mod shimadzu;
mod smiles;
mod source;
mod typing;
mod xlsx;

use std::io::{self, BufRead, Read};
use std::path::Path;

use itertools::Itertools;
use sillage_base::Job;

use self::record::{Record, Records};
use self::source::{Content, Text};
use self::typing::Kind;
use super::number::Decimal;
use super::{Sheet, TableError, row_size};
use crate::host::files;

pub use heading::{Heading, heading, names_a_mixture};
pub use source::Gauge;
pub use xlsx::sheets_of;

/// The most bytes in a line, a row or a record of an SD file.
pub const MAX_RECORD: u64 = 1 << 20;
/// The most columns. Embeddings and Mordred's descriptors have about two thousand.
pub const MAX_COLUMNS: usize = 16_384;
/// The most rows and the most cells of a table that is read whole.
const MAX_ROWS: f64 = 5e6;
const MAX_CELLS: f64 = 2e7;

/// What the reader cannot know by itself.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// The notation of numbers such as 1.200, which have two meanings.
    pub decimal: Option<Decimal>,
    /// Whether text stands for a molecule, by which data is told from a title or a header.
    pub is_molecule: fn(&str) -> bool,
}

/// The rows of a file.
pub struct Reader {
    /// The file's name, for messages.
    pub file: String,
    /// The names of the columns, made distinct.
    pub columns: Vec<String>,
    /// How much of the file has been read.
    pub gauge: Gauge,
    kinds: Vec<Kind>,
    records: Records,
}

fn refusal(cause: impl ToString) -> io::Error {
    io::Error::other(cause.to_string())
}

/// The lines of a text, each after its number and without its end.
fn lines(mut text: impl BufRead) -> impl Iterator<Item = io::Result<(usize, String)>> {
    (1..).map_while(move |number| {
        let mut line = String::new();
        match text.by_ref().take(MAX_RECORD).read_line(&mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == MAX_RECORD => Some(Err(refusal(format!(
                "line {number} is longer than the limit of {MAX_RECORD} bytes"
            )))),
            Ok(_) => Some(Ok((number, line.trim_end_matches('\n').to_owned()))),
            Err(error) => Some(Err(error)),
        }
    })
}

impl Reader {
    /// Opens a file, or standard input if the path is `-`.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self, TableError> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin(), None, options);
        }
        let file = files::open(path)?;
        let size = file
            .metadata()
            .ok()
            .filter(std::fs::Metadata::is_file)
            .map(|metadata| metadata.len());
        let name = path.display().to_string();
        if size.is_some() {
            source::check_ratio(files::open(path)?)
                .map_err(|cause| TableError::malformed(&name, cause))?;
        }
        Self::new(&name, file, size, options)
    }

    /// Reads `bytes`, of which there are `size` if that is known.
    pub fn new(
        file: &str,
        bytes: impl Read + 'static,
        size: Option<u64>,
        options: &ReadOptions,
    ) -> Result<Self, TableError> {
        let gauge = Gauge::new(size);
        let opened = source::content(bytes, &gauge).and_then(|content| {
            let ((columns, mut records), delimiter) = records(file, content, options)?;
            if columns.len() > MAX_COLUMNS {
                return Err(refusal(format!(
                    "it has {} columns; the limit is {MAX_COLUMNS}",
                    columns.len()
                )));
            }
            let top = take(&mut records, typing::SAMPLE)?;
            Ok(Self {
                file: file.to_owned(),
                kinds: typing::kinds(&top, columns.len(), delimiter, options.decimal),
                columns: super::distinct_names(columns),
                gauge,
                records: Box::new(top.into_iter().map(Ok).chain(records)),
            })
        });
        opened.map_err(|cause| TableError::malformed(file, cause))
    }

    /// The next rows, at most `count`; none at the end. Very long or wide rows come fewer at a time.
    pub fn batch(&mut self, count: usize) -> Result<Sheet, TableError> {
        let records = take(&mut self.records, count)
            .map_err(|cause| TableError::malformed(&self.file, cause))?;
        Ok(Sheet {
            file: self.file.clone(),
            columns: self.columns.clone(),
            rows: typing::rows(&self.kinds, records),
        })
    }

    /// All the rows that are left. A file that is plainly too large is refused from its first part.
    pub fn whole(mut self, job: &Job) -> Result<Sheet, TableError> {
        let (mut sheet, mut bytes, mut records) = (self.batch(0)?, 0, Vec::new());
        loop {
            // Another thread types one batch while this one reads the next.
            let mut rows = Vec::new();
            let next = rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    rows = typing::rows(&self.kinds, records);
                    bytes += rows.iter().map(|row| row_size(&row.cells)).sum::<u64>();
                });
                take(&mut self.records, 1_024)
            });
            records = next.map_err(|cause| sheet.malformed(cause))?;
            sheet.rows.extend(rows);
            if records.is_empty() {
                return Ok(sheet);
            }
            job.check()?;
            let scale = self.gauge.least_scale();
            let count = scale * (sheet.rows.len() + records.len()) as f64;
            if count > MAX_ROWS || count * sheet.columns.len() as f64 > MAX_CELLS {
                let cause = "it is past the limit of 5 million rows or 20 million cells for a table in memory; `screen` and `stream` take any length";
                return Err(sheet.malformed(cause));
            }
            job.afford(
                &format!(
                    "the whole of {}, which `screen` and `stream` read in batches,",
                    self.file
                ),
                (scale * bytes as f64) as u64,
            )?;
        }
    }
}

/// The names of the columns, and the records under them.
type Headed = (Vec<String>, Records);

/// The names of the columns with the records under them, and the delimiter if there is one.
fn records(
    file: &str,
    content: Content,
    options: &ReadOptions,
) -> io::Result<(Headed, Option<u8>)> {
    Ok(match content {
        Content::Workbook(bytes) => (grid::read(xlsx::read(bytes, options)?, options)?, None),
        Content::Text(_) if options.sheet.is_some() => {
            return Err(refusal("it is no workbook, so it has no sheets"));
        }
        Content::Text(Text { start, whole }) if sdf::is_start(&start) => (sdf::read(whole)?, None),
        Content::Text(Text { start, whole }) if json::is_start(&start) => {
            (json::read(&start, whole)?, None)
        }
        Content::Text(Text { start, whole }) if shimadzu::is_start(&start) => {
            let delimiter = shimadzu::delimiter(&start);
            (shimadzu::read(whole, delimiter)?, Some(delimiter))
        }
        Content::Text(Text { start, whole }) if agilent::is_start(&start) => {
            (agilent::read(&start, whole)?, None)
        }
        Content::Text(text) if smiles::is_bad_list(file, &text.start, options) => {
            (smiles::bad_list(text), None)
        }
        Content::Text(text) => {
            let (records, delimiter) = delimited::read(text, options);
            (grid::read(records, options)?, delimiter)
        }
    })
}

/// The next `count` records, or fewer if they are very large.
fn take(records: &mut Records, count: usize) -> io::Result<Vec<Record>> {
    let mut bytes = 0;
    let has_room = |record: &io::Result<Record>| {
        let fields = record.iter().flat_map(|record| &record.fields);
        bytes += fields
            .map(|field| size_of_val(field) + field.len())
            .sum::<usize>();
        bytes < 16 * MAX_RECORD as usize
    };
    records.take(count).take_while_inclusive(has_room).collect()
}

impl Sheet {
    /// Reads a text whose first line is its header and whose delimiter is known. Its cells stay text.
    pub fn parse(file: &str, text: &str, delimiter: u8) -> Result<Self, TableError> {
        let records =
            delimited::records(source::unified(io::Cursor::new(text.to_owned())), delimiter);
        let (columns, records) =
            grid::under_first(records).map_err(|cause| TableError::malformed(file, cause))?;
        let reader = Reader {
            file: file.to_owned(),
            kinds: vec![Kind::Text; columns.len()],
            columns: super::distinct_names(columns),
            gauge: Gauge::new(None),
            records,
        };
        reader.whole(&Job::default())
    }
}
