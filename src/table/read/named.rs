//! Records that each name their own fields.

use std::collections::HashMap;
use std::io::{self, BufReader, BufWriter, Seek};

use itertools::Itertools;

use super::{MAX_COLUMNS, Rows, refusal};
use crate::table::Row;

/// The name and the text of each field.
pub(super) type Fields = Vec<(String, String)>;
/// A record's line, its fields, and what is wrong with it.
pub(super) type Record = (usize, Fields, Option<String>);

/// The rows of `records`, under every name that any of them has. The last record may have a name of its
/// own, so they all wait in a private file that has no name, and memory stays flat.
pub(super) fn spooled(
    records: impl Iterator<Item = io::Result<Record>>,
) -> io::Result<(Vec<String>, Rows)> {
    let (mut spool, mut places) = (
        BufWriter::new(tempfile::tempfile()?),
        HashMap::<String, usize>::new(),
    );
    for record in records {
        let (line, fields, fault) = record?;
        let placed = |(name, text): (String, String)| {
            let next = places.len();
            (*places.entry(name).or_insert(next), text)
        };
        serde_json::to_writer(
            &mut spool,
            &(line, fields.into_iter().map(placed).collect_vec(), fault),
        )?;
        if places.len() > MAX_COLUMNS {
            return Err(refusal(format!(
                "it has more than the limit of {MAX_COLUMNS} columns"
            )));
        }
    }
    let (mut spool, width) = (spool.into_inner()?, places.len());
    spool.rewind()?;
    let rows = serde_json::Deserializer::from_reader(BufReader::new(spool))
        .into_iter()
        .map(move |record| {
            let (line, placed, fault): (usize, Vec<(usize, String)>, Option<String>) = record?;
            let mut fields = vec![String::new(); width];
            for (place, text) in placed {
                // A record may have one name twice.
                fields[place] = [std::mem::take(&mut fields[place]), text]
                    .iter()
                    .filter(|text| !text.is_empty())
                    .join("; ");
            }
            Ok(Row {
                line,
                fields,
                fault,
            })
        });
    Ok((
        places
            .into_iter()
            .sorted_by_key(|it| it.1)
            .map(|it| it.0)
            .collect(),
        Box::new(rows),
    ))
}
