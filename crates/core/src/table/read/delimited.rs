//! CSV, TSV and their kin.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use compact_str::CompactString;
use itertools::Itertools;
use sillage_chem::smiles::Canonical;

use super::grid::TOP;
use super::heading::{Heading, heading};
use super::record::{Record, Records};
use super::source::Text;
use super::{MAX_RECORD, ReadOptions, refusal, smiles};

/// Where two fit equally well the later wins, since commas are common inside fields.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// The delimiter of a file of one column. It is in no text.
const NONE: u8 = 0x1f;
/// A last line that is added, and that only a quote which is never closed can swallow.
const SENTINEL: &str = "\u{1e}";

/// A field without the spaces around it, nor the quotes that those hid from the parser.
fn tidy(field: &str) -> CompactString {
    if let [b'0'..=b'z', .., b'!'..=b'z'] = field.as_bytes() {
        return field.into();
    }
    let bare = field.trim();
    // The apostrophe that keeps a spreadsheet from taking text for a formula.
    let bare = bare
        .strip_prefix('\'')
        .filter(|rest| rest.len() > 1 && rest.starts_with(['=', '+', '-', '@']))
        .unwrap_or(bare);
    let quoted = bare
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|_| field.starts_with(' '));
    quoted.map_or_else(
        || bare.into(),
        |inner| inner.trim().replace("\"\"", "\"").into(),
    )
}

/// A reader that keeps what it has given, so that a record can be checked against its own bytes.
struct Tee<R> {
    text: io::Take<R>,
    kept: VecDeque<u8>,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.kept.extend(&buffer[..length]);
        Ok(length)
    }
}

/// Whether each field of several lines is quoted as RFC 4180 has it. The parser also lets a stray
/// quote run to the next one, which takes whole rows into one field.
fn is_well_quoted(record: &csv::StringRecord, bytes: &[u8]) -> bool {
    let source = String::from_utf8_lossy(bytes);
    let is_quoted = |field: &str| source.contains(&format!("\"{}\"", field.replace('"', "\"\"")));
    let mut long = record.iter().filter(|field| field.contains('\n'));
    // The parser adds the spaces after a closing quote to its field.
    long.all(|field| is_quoted(field) || is_quoted(field.trim_end_matches(' ')))
}

/// Every record of a text whose lines end in LF.
pub(super) fn records(text: impl Read + 'static, delimiter: u8) -> Records {
    let text = Tee {
        text: text.chain(Cursor::new(format!("\n{SENTINEL}\n"))).take(0),
        kept: VecDeque::new(),
    };
    let mut reader = csv::ReaderBuilder::new()
        .flexible(true)
        .has_headers(false)
        .delimiter(delimiter)
        .from_reader(text);
    let mut record = csv::StringRecord::new();
    let mut next = move || {
        reader.get_mut().text.set_limit(MAX_RECORD);
        let before = reader.position().clone();
        let found = reader.read_record(&mut record);
        if reader.get_ref().text.limit() == 0 {
            return Err(refusal(format!(
                "the row at line {} is longer than the limit of {MAX_RECORD} bytes, or has a quote that is never closed",
                before.line()
            )));
        } else if !found? || record.iter().eq([SENTINEL]) {
            return Ok(None);
        }
        let breaks = record.as_slice().matches('\n').count();
        let swallowed = breaks > 0 && record.as_slice().ends_with(&format!("\n{SENTINEL}\n"));
        let line =
            (reader.position().line() as usize).saturating_sub(breaks + usize::from(!swallowed));
        if swallowed {
            return Err(refusal(format!("a quote on line {line} is never closed")));
        }
        let length = (reader.position().byte() - before.byte()) as usize;
        let bytes = reader.get_mut().kept.drain(..length);
        let is_stray = breaks > 0 && !is_well_quoted(&record, &bytes.collect_vec());
        Ok(Some(Record {
            fault: is_stray.then(|| {
                format!(
                    "a stray quote joins lines {line} to {} into one row",
                    line + breaks
                )
            }),
            ..Record::new(line, record.iter().map(tidy))
        }))
    };
    Box::new(std::iter::from_fn(move || next().transpose()))
}

/// Whether a delimiter gives a header that names structures, and the share of the rows that it gives
/// one width; nothing if that width is 1.
fn fit(start: &str, delimiter: u8) -> Option<(bool, usize)> {
    let rows = records(Cursor::new(start.to_owned()), delimiter).map_while(Result::ok);
    let rows = rows.filter(|row| row.filled() > 0).take(TOP).collect_vec();
    let names = |row: &Record| {
        row.fields.len() > 1
            && row
                .texts()
                .any(|field| heading(field) == Some(Heading::Structure))
    };
    let widths = rows
        .iter()
        .map(|row| row.fields.len())
        .filter(|&width| width > 1)
        .counts();
    let share = 100 * widths.into_values().max()? / rows.len();
    Some((rows.iter().any(names), share))
}

/// The delimiter; nothing for SMILES that are followed by a space.
fn delimiter(start: &str, options: &ReadOptions) -> Option<u8> {
    let best = DELIMITERS
        .into_iter()
        .filter_map(|delimiter| Some((fit(start, delimiter)?, delimiter)))
        .max_by_key(|found| found.0);
    let top = smiles::top_lines(start);
    let mostly =
        |is: &dyn Fn(&str) -> bool| 2 * top.iter().filter(|line| is(line)).count() >= top.len();
    let is_listed = |line: &str| {
        line.split_whitespace()
            .next()
            .is_some_and(|first| Canonical::new(first).is_ok())
    };
    let is_one_name = |line: &str| {
        line.contains(char::is_alphabetic) && !ends_in_a_field(line) && (options.is_molecule)(line)
    };
    match best {
        Some(((true, _), delimiter)) => Some(delimiter),
        _ if mostly(&is_listed) && !matches!(best, Some(((_, 100), b'\t'))) => None,
        // The commas of a list of names, such as 1,8-cineole, part no columns.
        _ if top.first().is_some_and(|line| heading(line).is_some()) => Some(NONE),
        Some(((_, 30..), b',')) if mostly(&is_one_name) => Some(NONE),
        Some(((_, 30..), delimiter)) => Some(delimiter),
        _ => Some(NONE),
    }
}

/// Whether a number follows a line's last comma. In a name, a locant is followed by more.
fn ends_in_a_field(line: &str) -> bool {
    let last = line.rsplit_once(',').map(|(_, last)| last.trim());
    last.is_some_and(|last| {
        last.starts_with(|c: char| c.is_ascii_digit())
            && !last.contains(char::is_alphabetic)
            && !last.ends_with('-')
    })
}

/// The records of a text that is no other format, and its delimiter if it has one.
pub(super) fn read(Text { start, whole }: Text, options: &ReadOptions) -> (Records, Option<u8>) {
    // Excel's own way to say it.
    let stated = start
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("sep=")?.bytes().exactly_one().ok());
    let delimiter = stated.or_else(|| delimiter(&start, options));
    let records = match delimiter {
        Some(delimiter) => Box::new(records(whole, delimiter).skip(usize::from(stated.is_some()))),
        None => smiles::records(&start, whole),
    };
    (records, delimiter)
}
