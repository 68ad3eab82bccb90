//! Writing rows in any format, a batch at a time.

mod sdf;
mod xlsx;

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sillage_base::Job;
use sillage_base::suggest::some_of;
use sillage_core::host::files::{Draft, FileError};
use sillage_core::table::number::{number_in, with_spelling};
use sillage_core::table::read::sheets_of;
use sillage_core::table::{Cell, Table};

use self::xlsx::Workbook;
use crate::{Block, Layout, json, markdown};

/// The rows whose text is in memory at one time.
const CHUNK: usize = 8_192;

/// How a result is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For reading.
    #[default]
    #[value(alias = "txt")]
    Table,
    /// For a document.
    #[value(alias = "md")]
    Markdown,
    /// Its rows, as comma-separated values.
    Csv,
    /// Its rows, as tab-separated values.
    Tsv,
    /// All its fields, as JSON.
    Json,
    /// Its rows, as a JSON object on each line.
    #[value(alias = "ndjson")]
    Jsonl,
    /// Its rows, as an SD file.
    #[value(alias = "sd")]
    Sdf,
    /// Its rows, as an Excel workbook, into a file.
    Xlsx,
}

impl Format {
    /// The format that a file's ending stands for, before any `.gz`.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        clap::ValueEnum::from_str(name.trim_end_matches(".gz").rsplit_once('.')?.1, false).ok()
    }

    /// Whether the files of several shards, one after another, are one file.
    pub fn can_be_joined(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Sdf)
    }
}

/// Text that a spreadsheet would run as a formula, behind the apostrophe that keeps it text.
fn defused(text: Cow<'_, str>) -> Cow<'_, [u8]> {
    let formula = text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    match text {
        _ if formula && number_in(&text).is_none() => format!("'{text}").into_bytes().into(),
        Cow::Borrowed(text) => text.as_bytes().into(),
        Cow::Owned(text) => text.into_bytes().into(),
    }
}

fn delimited(delimiter: u8, cells: &[Cell]) -> io::Result<Vec<u8>> {
    let size = 12 * cells.len() + 128;
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .buffer_capacity(size)
        .from_writer(Vec::with_capacity(size));
    for cell in cells {
        match *cell {
            Cell::Number(number) if number.is_finite() => {
                with_spelling(number, |text| writer.write_field(text))?
            }
            _ => writer.write_field(defused(cell.written()))?,
        }
    }
    writer.write_record(None::<&[u8]>)?;
    writer.into_inner().map_err(|error| error.into_error())
}

/// Writes the rows of tables that all have the same columns.
pub struct Writer<W> {
    sink: W,
    /// What an error calls the sink.
    name: PathBuf,
    format: Format,
    layout: Layout,
    /// Nothing until the first table has come.
    rows: Option<usize>,
    header: bool,
    workbook: Option<Workbook>,
}

impl<W: Write + Send> Writer<W> {
    /// Without a `header`, it goes on from the output of another.
    pub fn new(sink: W, format: Format, layout: Layout, header: bool) -> Self {
        Self {
            sink,
            name: "the output".into(),
            format,
            layout,
            rows: None,
            header,
            workbook: (format == Format::Xlsx).then(Workbook::new),
        }
    }

    /// The format that it writes.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Adds the rows of a table. Those that an SD file cannot give a structure are reported through `job`.
    pub fn write(&mut self, table: &Table, job: &Job) -> Result<(), FileError> {
        self.add(table, job)
            .map_err(FileError::of("write", &self.name))
    }

    fn add(&mut self, table: &Table, job: &Job) -> io::Result<()> {
        let (header, before) = (self.header && self.rows.is_none(), self.rows.unwrap_or(0));
        self.rows = Some(before + table.rows().len());
        let stage = job.stage("Writing", table.rows().len());
        let (columns, format) = (table.columns(), self.format);
        if let Some(workbook) = &mut self.workbook {
            if header {
                workbook.push(
                    &columns
                        .iter()
                        .map(|name| name.as_str().into())
                        .collect_vec(),
                )?;
            }
            let push = |row: &Vec<Cell>| {
                workbook
                    .push(row)
                    .and_then(|()| stage.advance(1).map_err(io::Error::other))
            };
            return table.rows().iter().try_for_each(push);
        }
        let delimiter = if format == Format::Tsv { b'\t' } else { b',' };
        self.sink.write_all(&match format {
            Format::Csv | Format::Tsv if header => delimited(
                delimiter,
                &columns
                    .iter()
                    .map(|name| name.as_str().into())
                    .collect_vec(),
            )?,
            Format::Markdown if header => (markdown::head(table) + "\n").into(),
            Format::Table if !table.rows().is_empty() => {
                (self.layout.render(&[Block::Table(table.clone())]) + "\n").into()
            }
            _ => Vec::new(),
        })?;
        let records = (format == Format::Sdf)
            .then(|| sdf::Records::of(table))
            .transpose()?;
        let line = |&(place, row): &(usize, &Vec<Cell>)| -> io::Result<Vec<u8>> {
            let fields = columns
                .iter()
                .zip(row)
                .map(|(name, cell)| (name.clone(), serde_json::json!(cell)));
            Ok(match (format, &records) {
                (_, Some(records)) => {
                    let warn = |cause: &String| {
                        job.warn(&format!(
                            "row {place} is saved without a structure: {cause}"
                        ))
                    };
                    records.record(row, records.molecule(row).inspect_err(warn).ok().as_ref())?
                }
                (Format::Csv | Format::Tsv, _) => delimited(delimiter, row)?,
                (Format::Json, _) => {
                    let object = json::pretty(&fields.collect()).replace('\n', "\n  ");
                    format!("{}\n  {object}", if place == 0 { '[' } else { ',' }).into()
                }
                (Format::Jsonl, _) => (json::compact(&fields.collect()) + "\n").into(),
                (Format::Markdown, _) => (markdown::row(row) + "\n").into(),
                (Format::Table | Format::Sdf | Format::Xlsx, _) => Vec::new(),
            })
        };
        for rows in &(before..).zip(table.rows()).chunks(CHUNK) {
            let lines = stage
                .map(&rows.collect_vec(), line)
                .map_err(io::Error::other)?;
            self.sink
                .write_all(&lines.into_iter().collect::<io::Result<Vec<_>>>()?.concat())?;
        }
        Ok(())
    }

    /// Ends the output.
    pub fn finish(mut self) -> Result<W, FileError> {
        let ended = match (self.format, self.workbook) {
            (_, Some(workbook)) => workbook.save(&mut self.sink),
            (Format::Json, _) if self.rows > Some(0) => self.sink.write_all(b"\n]\n"),
            (Format::Json, _) => self.sink.write_all(b"[]\n"),
            _ => Ok(()),
        };
        ended
            .map(|()| self.sink)
            .map_err(FileError::of("write", &self.name))
    }
}

impl Writer<Draft> {
    /// A writer to a file, which stays as it is until [`save`](Self::save).
    pub fn create(path: &Path, format: Format, header: bool) -> Result<Self, FileError> {
        if let sheets @ [_, _, ..] = &sheets_of(path)[..] {
            let cause = format!(
                "it is a workbook with the sheets {}, which one table would replace; save under another name",
                some_of(sheets.iter().map(String::as_str))
            );
            return Err(FileError::of("write", path)(io::Error::other(cause)));
        }
        Ok(Self {
            name: path.to_owned(),
            ..Self::new(Draft::new(path)?, format, Layout::default(), header)
        })
    }

    /// Ends the output, and puts it in the file's place.
    pub fn save(self) -> Result<(), FileError> {
        // A mark in the middle of joined shards would be part of a field.
        if self.header && matches!(self.format, Format::Csv | Format::Tsv) {
            self.finish()?.persist_marked()
        } else {
            self.finish()?.persist()
        }
    }
}

/// Writes one table to a file, whole or not at all.
pub fn save(table: &Table, path: &Path, format: Format, job: &Job) -> Result<(), FileError> {
    let mut writer = Writer::create(path, format, true)?;
    writer.write(table, job)?;
    writer.save()
}

/// One table as the content of a file.
pub fn bytes(table: &Table, format: Format) -> Result<Vec<u8>, FileError> {
    let mut writer = Writer::new(Vec::new(), format, Layout::default(), true);
    writer.write(table, &Job::default())?;
    writer.finish()
}

/// The same in a format that is text.
pub fn text(table: &Table, format: Format) -> io::Result<String> {
    if format == Format::Xlsx {
        return Err(io::Error::other(
            "a workbook goes into a file: use `save`, or --output with `predict`",
        ));
    }
    String::from_utf8(bytes(table, format).map_err(io::Error::other)?).map_err(io::Error::other)
}
