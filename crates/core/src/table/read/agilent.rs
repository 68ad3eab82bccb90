//! The peak tables that Agilent's ChemStation writes: RESULTS.CSV, a library search report, and a report of areas.

use std::io::{self, BufRead};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::record::{Record, Records};
use super::{delimited, grid, refusal};

/// The heading of the names that a library search found.
const HITS: &str = "Library/ID";
/// A library search report wraps a name at this many characters, in the middle of a word if need be.
const NAME_WIDTH: usize = 35;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern should be sound")
}

/// A peak's number, retention time and area, before the name of the library.
static PEAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ {0,4}([0-9]+) +([0-9.]+) +([0-9.]+) "));
/// A name, its number in the library, its CAS number and the quality of the match.
static HIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ +(.+?) +[0-9]+ ([0-9]+-[0-9]{2}-[0-9]) +([0-9]+) *$"));

fn is_search_heading(line: &str) -> bool {
    line.trim_start().starts_with("Pk#") && line.contains(HITS) && !line.contains([',', ';', '\t'])
}

fn is_ruler(line: &str) -> bool {
    line.contains("-|-") && line.trim().chars().all(|c| "-|".contains(c))
}

fn is_results(start: &str) -> bool {
    start.trim_start().starts_with("[contents]")
}

pub(super) fn is_start(start: &str) -> bool {
    is_results(start)
        || start.lines().any(is_search_heading)
        || start.contains("RetTime") && start.lines().any(is_ruler)
}

/// The rows of the first table that has names, each with the best hit for its peak.
pub(super) fn read(start: &str, text: Box<dyn BufRead>) -> io::Result<(Vec<String>, Records)> {
    let table = if is_results(start) {
        results(delimited::records(text, b',').try_collect()?)
    } else {
        let lines: Vec<String> = text.lines().try_collect()?;
        search(&lines).or_else(|| areas(&lines))
    };
    let (columns, rows) = table.ok_or_else(|| {
        refusal("it is a report of Agilent's in which no peak has a name; run a library search, and export it again")
    })?;
    Ok((
        columns.clone(),
        grid::under(columns, 0, Box::new(rows.into_iter().map(Ok))),
    ))
}

type Peaks = Option<(Vec<String>, Vec<Record>)>;

/// Each line starts with a key, such as `Header=` or `1=`.
fn results(records: Vec<Record>) -> Peaks {
    let mut records = records
        .into_iter()
        .skip_while(|record| !record.texts().contains(HITS));
    let header = records.next()?;
    let columns = header
        .texts()
        .skip(1)
        .map(|name| name.replace(HITS, "Name"))
        .collect();
    let rows = records.take_while(|record| record.text(0).ends_with('='));
    let unkeyed = |mut record: Record| {
        record.fields.remove(0);
        record
    };
    Some((columns, rows.map(unkeyed).collect()))
}

/// Each peak has a line, with its hits on the lines below.
fn search(lines: &[String]) -> Peaks {
    let first = lines.iter().position(|line| is_search_heading(line))?;
    let row = |(place, line): (usize, &String)| {
        let (_, [peak, time, area]) = PEAK.captures(line)?.extract();
        let mut below = lines[place + 1..]
            .iter()
            .take_while(|line| !line.trim().is_empty() && !PEAK.is_match(line));
        let hit = below.next().and_then(|line| HIT.captures(line));
        let [start, cas, quality] = hit.map(|hit| hit.extract().1).unwrap_or_default();
        let pieces = [start].into_iter().chain(
            below
                .take_while(|line| !HIT.is_match(line))
                .map(|line| line.trim()),
        );
        let name: String = pieces
            .map(|piece| {
                format!(
                    "{piece}{}",
                    if piece.len() < NAME_WIDTH - 1 {
                        " "
                    } else {
                        ""
                    }
                )
            })
            .collect();
        Some(Record::new(
            place + 1,
            [peak, time, area, name.trim(), cas, quality].map(str::to_owned),
        ))
    };
    let columns = ["Pk#", "RT", "Area%", "Name", "CAS#", "Qual"].map(str::to_owned);
    Some((
        columns.into(),
        lines
            .iter()
            .enumerate()
            .skip(first)
            .filter_map(row)
            .collect(),
    ))
}

/// A ruler of dashes and bars marks the columns, under two lines of headings. The last column runs on.
fn areas(lines: &[String]) -> Peaks {
    let ruler = (2..lines.len())
        .find(|&place| is_ruler(&lines[place]) && lines[place - 2].contains("Name"))?;
    let starts = [0]
        .into_iter()
        .chain(lines[ruler].match_indices('|').map(|bar| bar.0));
    let spans: Vec<(usize, usize)> = starts.chain([usize::MAX]).tuple_windows().collect();
    let fields = |line: &str| {
        let field = |&(start, end): &(usize, usize)| {
            line.chars()
                .take(end)
                .skip(start)
                .collect::<String>()
                .trim()
                .to_owned()
        };
        spans.iter().map(field).collect_vec()
    };
    let headings = fields(&lines[ruler - 2])
        .into_iter()
        .zip(fields(&lines[ruler - 1]));
    let rows = lines
        .iter()
        .zip(1..)
        .skip(ruler + 1)
        .take_while(|(line, _)| line.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    Some((
        headings
            .map(|(upper, lower)| format!("{upper} {lower}").trim().to_owned())
            .collect(),
        rows.map(|(line, number)| Record::new(number, fields(line)))
            .collect(),
    ))
}
