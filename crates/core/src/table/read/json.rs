//! JSON Lines, and an array of objects.

use std::io::{self, BufRead, Read};

use itertools::Itertools;
use serde_json::{Map, Value};

use super::named::spooled;
use super::record::{Field, Records};
use super::{lines, refusal};
use crate::table::Stated;

/// An array is read whole.
const MAX_ARRAY: u64 = 64 << 20;

/// Whether it is meant as JSON, if only under a comment or a fence that JSON does not allow.
pub(super) fn is_start(start: &str) -> bool {
    let start = match start.split_once('\n') {
        Some((first, rest)) if first.starts_with(['#', '/', '`']) => rest.trim_start(),
        _ => start.trim_start(),
    };
    start
        .strip_prefix('[')
        .unwrap_or(start)
        .trim_start()
        .starts_with('{')
}

fn field(value: Value) -> Field {
    let (text, stated) = match &value {
        Value::Null => return Field::default(),
        Value::String(text) => (text.trim().to_owned(), Stated::Text),
        Value::Bool(_) => (value.to_string(), Stated::Bool),
        Value::Number(_) => (value.to_string(), Stated::Number(None)),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            let listed = items
                .iter()
                .filter_map(Value::as_str)
                .map(str::trim)
                .join("; ");
            (listed, Stated::Json(value.to_string()))
        }
        _ => (value.to_string(), Stated::Json(value.to_string())),
    };
    Field {
        text: text.into(),
        stated,
    }
}

fn fields(object: Map<String, Value>) -> Vec<(String, Field)> {
    object
        .into_iter()
        .map(|(name, value)| (name.trim().to_owned(), field(value)))
        .collect()
}

pub(super) fn read(start: &str, whole: Box<dyn BufRead>) -> io::Result<(Vec<String>, Records)> {
    if start.trim_start().starts_with('[') {
        let mut whole = whole.take(MAX_ARRAY);
        let objects: Vec<Map<String, Value>> =
            serde_json::from_reader(&mut whole).map_err(|error| match whole.limit() {
                0 => refusal(
                    "it is past the limit of 64 MB for a JSON array; write it as JSON Lines",
                ),
                _ => refusal(format!("it is not an array of JSON objects: {error}")),
            })?;
        return spooled(
            (1..)
                .zip(objects)
                .map(|(number, object)| Ok((number, fields(object), None))),
        );
    }
    spooled(
        lines(whole)
            .filter_ok(|(_, text)| !text.trim().is_empty())
            .map_ok(|(line, text)| match serde_json::from_str(&text) {
                Ok(object) => (line, fields(object), None),
                Err(_) => (
                    line,
                    Vec::new(),
                    Some("the line is not one JSON object".to_owned()),
                ),
            }),
    )
}
