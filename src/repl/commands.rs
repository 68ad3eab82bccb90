//! Commands, which need no quotes: `:why ethyl benzoate fruity`.

use std::path::PathBuf;

use itertools::Itertools;
use sillage_base::suggest::{excerpt, hint};
use sillage_core::data::words;
use sillage_core::host::files;
use sillage_core::model::bundled;
use sillage_report::Block;

use crate::script::Session;
use crate::script::complete::{self, Offer, Vocabulary};

/// Each command's name, its argument, and what it does.
const COMMANDS: [(&str, &str, &str); 11] = [
    ("smell", "MOLECULE", "says what it smells of"),
    (
        "about",
        "MOLECULE",
        "shows its card: names, records and predictions",
    ),
    ("why", "MOLECULE [LABEL]", "says why"),
    ("draw", "MOLECULE", "draws it"),
    ("scent", "LABEL", "says what makes molecules smell of it"),
    ("vars", "", "lists your variables and functions"),
    ("time", "CODE", "runs it, and says how long that took"),
    (
        "load",
        "FILE",
        "runs a script here, and keeps what it defines",
    ),
    (
        "save",
        "FILE",
        "writes the inputs that succeeded as a script",
    ),
    ("help", "[NAME]", "lists the functions, or describes one"),
    ("quit", "", "leaves"),
];

/// What an input asks for.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Nothing,
    Run(String),
    Time(Box<Request>),
    Overview,
    Variables,
    Load(PathBuf),
    Save(PathBuf),
    Quit,
}

/// `text` as a string in Rhai, without any quotes that it came in.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.trim_matches('"')
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', " ")
    )
}

/// The molecule, and the label that follows it, if one does. Both may have spaces.
fn molecule_and_label(text: &str) -> (&str, Option<&str>) {
    let is_molecule = |text: &str| sillage_core::identity::resolve(text.trim_matches('"')).is_ok();
    if is_molecule(text) {
        return (text, None);
    }
    let labels = bundled::labels();
    let splits = text
        .match_indices(' ')
        .map(|(place, _)| text.split_at(place));
    let splits = splits.map(|(molecule, label)| (molecule.trim(), label.trim().trim_matches('"')));
    // What follows the longest name is meant for a label, however it is spelled.
    let rank = |&(molecule, label): &(&str, &str)| {
        (
            words::find(labels.iter().map(String::as_str), label).is_some(),
            is_molecule(molecule),
        )
    };
    let split = splits
        .max_by_key(rank)
        .filter(|split| rank(split) != (false, false));
    split.map_or((text, None), |(molecule, label)| (molecule, Some(label)))
}

impl Request {
    /// The error is a message for the user.
    pub fn read(input: &str) -> Result<Self, String> {
        let line = input.trim();
        let (word, rest) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let name = match (word, rest) {
            ("", _) => return Ok(Self::Nothing),
            ("quit" | "exit", "") => "quit",
            ("help", _) if rest.chars().all(|c| c.is_alphanumeric() || c == '_') => "help",
            _ if !word.starts_with(':') => return Ok(Self::Run(input.to_owned())),
            _ => &word[1..],
        };
        let Some((_, argument, _)) = COMMANDS.iter().find(|command| command.0 == name) else {
            return Err(format!(
                "there is no command \":{}\"{}",
                excerpt(name),
                hint(name, COMMANDS.map(|command| command.0))
            ));
        };
        if rest.is_empty() != argument.is_empty() && !argument.starts_with('[') {
            return Err(format!("it is written :{name} {argument}"));
        }
        let call = |function: &str, arguments: &[&str]| {
            Self::Run(format!(
                "{function}({})",
                arguments.iter().map(|text| quoted(text)).join(", ")
            ))
        };
        let path = || files::expanded(rest.trim_matches('"').as_ref());
        Ok(match name {
            "why" => {
                let (molecule, label) = molecule_and_label(rest);
                call("why", &[molecule].into_iter().chain(label).collect_vec())
            }
            "scent" => call("why_scent", &[rest]),
            "help" if rest.is_empty() => Self::Overview,
            "vars" => Self::Variables,
            "time" => Self::Time(Self::read(rest.trim_start_matches(":time "))?.into()),
            "load" => Self::Load(path()),
            "save" => Self::Save(path()),
            "quit" => Self::Quit,
            function => call(function, &[rest]),
        })
    }
}

/// A paste as the inputs that it would be if it were typed, unless it is one piece of code.
pub fn pieces(paste: &str) -> Vec<String> {
    let is_command = |text: &str| text.trim_start().starts_with(':');
    let join = |before: String, line: String| {
        if !is_command(&before) && Session::is_unfinished(&before) {
            Ok(format!("{before}\n{line}"))
        } else {
            Err((before, line))
        }
    };
    let pieces = paste
        .lines()
        .map(str::to_owned)
        .coalesce(join)
        .collect_vec();
    let sound = pieces
        .iter()
        .all(|piece| is_command(piece) || Session::parses(piece));
    if sound && !Session::parses(paste) {
        pieces
    } else {
        vec![paste.to_owned()]
    }
}

/// The list of commands.
pub fn overview() -> Vec<Block> {
    let fields =
        COMMANDS.map(|(name, argument, what)| (format!(":{name} {argument}"), what.to_owned()));
    vec![
        Block::Heading("Commands, which need no quotes".to_owned()),
        Block::Fields(fields.into()),
    ]
}

/// The ways to finish `line`, which may be a command or code.
pub fn complete(line: &str, vocabulary: &Vocabulary) -> Offer {
    let (name, start) = match line.split_once(' ') {
        None if line.starts_with(':') => {
            return Offer::of(line, 1, COMMANDS.map(|command| format!("{} ", command.0)));
        }
        Some((word, rest)) => (word, line.len() - rest.trim_start().len()),
        None => ("", 0),
    };
    match name {
        ":smell" | ":about" | ":draw" => {
            Offer::of(line, start, complete::molecules(&line[start..]))
        }
        ":why" => match Offer::of(line, start, complete::molecules(&line[start..])) {
            none if none.words.is_empty() => Offer::of(
                line,
                line.rfind(' ').map_or(start, |space| space + 1),
                bundled::labels(),
            ),
            offer => offer,
        },
        ":scent" => Offer::of(line, start, bundled::labels()),
        ":help" | "help" => Offer::of(line, start, vocabulary.topics()),
        ":load" | ":save" => Offer {
            start,
            words: Vec::new(),
            path: true,
        },
        _ => vocabulary.complete(line),
    }
}
