//! Comma-separated files.

use std::path::Path;

use itertools::Itertools;

use super::{Cell, Table, TableError, free_name};
use crate::host::files;

/// A file's rows as text, and where each came from.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The file's name, for messages.
    pub file: String,
    /// The names of the columns, made distinct.
    pub columns: Vec<String>,
    /// The rows, each with a field for every column.
    pub rows: Vec<Row>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Debug)]
pub struct Row {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Its fields.
    pub fields: Vec<String>,
    /// What is wrong with its shape, if its fields cannot be trusted to be in their columns.
    pub fault: Option<String>,
}

impl Sheet {
    /// Reads a UTF-8 file with a header, or standard input if the path is `-`.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        Self::parse(&path.display().to_string(), &files::read_text(path)?, b',')
    }

    /// Reads the text of a file.
    pub fn parse(file: &str, text: &str, delimiter: u8) -> Result<Self, TableError> {
        let mut sheet = Self {
            file: file.to_owned(),
            columns: Vec::new(),
            rows: Vec::new(),
        };
        let mut reader = csv::ReaderBuilder::new()
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        for name in reader.headers().map_err(|error| sheet.malformed(error))? {
            sheet.columns.push(free_name(name, &sheet.columns));
        }
        if sheet.columns.is_empty() {
            return Err(sheet.malformed("it is empty"));
        }
        let width = sheet.columns.len();
        for record in reader.records() {
            let record = record.map_err(|error| sheet.malformed(error))?;
            let mut fields: Vec<String> = record.iter().map(str::to_owned).collect();
            let extra = fields.split_off(width.min(fields.len()));
            fields.resize(width, String::new());
            let fault = extra.iter().any(|field| !field.trim().is_empty()).then(|| {
                format!(
                    "the row has more fields than the header; left over: {}",
                    extra.join(",")
                )
            });
            // The reader takes all that follows a quote that is never closed for one field.
            let raw = record
                .position()
                .and_then(|position| text.get(position.byte() as usize..))
                .unwrap_or_default();
            let swallowed = record
                .iter()
                .next_back()
                .filter(|last| last.trim_end().contains('\n'));
            if swallowed
                .is_some_and(|last| raw.ends_with(&format!("\"{}", last.replace('"', "\"\""))))
            {
                let line = record
                    .position()
                    .map_or(0, |position| first_line(text, position));
                return Err(sheet.malformed(format!("a quote on line {line} is never closed")));
            }
            let line = record
                .position()
                .map_or(0, |position| first_line(text, position));
            sheet.rows.push(Row {
                line,
                fields,
                fault,
            });
        }
        Ok(sheet)
    }

    /// A table as the file that it would be saved as.
    pub fn of(name: &str, table: &Table) -> Self {
        let row = |(line, cells): (usize, &Vec<Cell>)| Row {
            line,
            fields: cells.iter().map(Cell::to_string).collect(),
            fault: None,
        };
        Self {
            file: name.to_owned(),
            columns: table.columns().to_vec(),
            rows: (2..).zip(table.rows()).map(row).collect(),
        }
    }

    /// Its rows, with numbers in each column that holds nothing else.
    pub fn table(&self) -> Table {
        let numeric = |column: usize| {
            self.rows
                .iter()
                .all(|row| as_number(&row.fields[column]).is_some())
        };
        let numeric = (0..self.columns.len()).map(numeric).collect_vec();
        let cell = |(text, &numeric): (&String, &bool)| {
            let number = as_number(text).filter(|_| numeric || text.is_empty());
            number.unwrap_or_else(|| text.as_str().into())
        };
        Table::new(
            &self.columns,
            self.rows
                .iter()
                .map(|row| row.fields.iter().zip(&numeric).map(cell).collect_vec()),
        )
    }

    /// The index of a column, whatever its letter case and the spaces around it.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| column.trim().eq_ignore_ascii_case(name))
    }

    /// The index of a column that the file must have.
    pub fn require(&self, name: &str) -> Result<usize, TableError> {
        self.find(name).ok_or_else(|| {
            let columns = self
                .columns
                .iter()
                .map(|column| format!("\"{column}\""))
                .join(", ");
            self.malformed(format!(
                "its first line names no \"{name}\" column among comma-separated {columns}"
            ))
        })
    }

    /// An error about this file.
    pub fn malformed(&self, cause: impl ToString) -> TableError {
        TableError::Malformed {
            file: self.file.clone(),
            cause: cause.to_string(),
        }
    }
}

/// A number or the lack of one. A code such as 007, or one too long for an integer, is neither.
fn as_number(text: &str) -> Option<Cell> {
    let text = text.trim();
    if ["", "NA", "NaN", "nan"].contains(&text) {
        return Some(Cell::Empty);
    } else if !text
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-')
    {
        return text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Cell::Number);
    }
    text.parse()
        .ok()
        .filter(|whole: &i64| whole.to_string() == text)
        .map(Cell::Int)
}

/// The reader's position is where the last record ended, before blank lines and the LF of a CRLF.
fn first_line(text: &str, position: &csv::Position) -> usize {
    let ahead = text.bytes().skip(position.byte() as usize);
    let skipped = ahead
        .take_while(|byte| b"\r\n".contains(byte))
        .filter(|&byte| byte == b'\n');
    position.line() as usize + skipped.count()
}

/// A table as CSV, with a header.
pub fn write(table: &Table) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = table
        .columns()
        .iter()
        .map(|name| defused(name.clone()))
        .collect_vec();
    let field = |cell: &Cell| defused(cell.to_string());
    let rows = table
        .rows()
        .iter()
        .map(|row| row.iter().map(field).collect_vec());
    for record in std::iter::once(header).chain(rows) {
        writer
            .write_record(record)
            .expect("rows of one length should go into memory");
    }
    let bytes = writer
        .into_inner()
        .expect("memory should not fail to flush");
    String::from_utf8(bytes).expect("CSV of text should be text")
}

/// Text that a spreadsheet would run as a formula, behind the apostrophe that keeps it text.
fn defused(text: String) -> String {
    let formula = text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if formula && text.parse::<f64>().is_err() {
        format!("'{text}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_know_their_lines() {
        for end in ["\n", "\r\n"] {
            let text = ["a,b", "1,2", "", "\"3", "3\",4", "5,6,7", "8"].join(end);
            let rows = Sheet::parse("f", &text, b',').unwrap().rows;
            assert_eq!(rows.iter().map(|row| row.line).collect_vec(), [2, 4, 6, 7]);
            assert_eq!(
                rows.iter().map(|row| row.fault.is_some()).collect_vec(),
                [false, false, true, false]
            );
            assert_eq!(rows[3].fields, ["8", ""]);
        }
    }

    #[test]
    fn text_never_becomes_a_formula_and_numbers_stay_numbers() {
        let row = [
            "=1+1".into(),
            "-2.5".into(),
            (-0.5).into(),
            "(-)-menthol".into(),
            "a,b".into(),
        ];
        let table = Table::new(["@x", "b", "c", "d", "e"], [row]);
        assert_eq!(
            write(&table),
            "'@x,b,c,d,e\n'=1+1,-2.5,-0.5,(-)-menthol,\"a,b\"\n"
        );
    }
}
