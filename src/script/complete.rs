//! What could come next in a line of code.

use std::any::TypeId;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;
use rhai::{Dynamic, ImmutableString, Map, Scope};
use sillage_core::data::odorants;
use sillage_core::data::public::catalog;
use sillage_core::identity::registry;
use sillage_core::model::bundled;

use super::help::Entry;
use super::runtime::Runtime;
use super::types::Type;
use super::values::{AnyTable, Document};

/// Rhai's keywords, for completing and for colouring.
pub const KEYWORDS: [&str; 19] = [
    "let", "const", "fn", "if", "else", "for", "in", "while", "loop", "break", "continue",
    "return", "true", "false", "try", "catch", "throw", "import", "as",
];

/// Strings, open or closed, and comments; then numbers, words and single marks.
pub static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r##"(?s)#".*?(?:"#|\z)|"(?:\\.|[^"\\])*"?|`[^`]*`?|//[^\n]*|\d[\d_]*(?:\.\d+)?(?:e-?\d+)?|\w+|#\{|\S"##;
    Regex::new(pattern).expect("the pattern should be sound")
});

/// The ways to go on from some place in a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// Where the text that they replace starts.
    pub start: usize,
    /// Each whole.
    pub words: Vec<String>,
    /// Whether a path would do too.
    pub path: bool,
}

/// What is in reach at the prompt.
pub struct Vocabulary {
    pub(super) context: Arc<Runtime>,
    pub(super) scope: Scope<'static>,
    /// The signatures of the user's own functions, each after its name.
    pub(super) functions: Vec<(String, String)>,
}

/// The names that `typed` could be the start of: those of the well-known odorants, or if it is the start
/// of none of them, all in the registry.
pub fn molecules(typed: &str) -> Vec<String> {
    let typed = typed.to_lowercase();
    let fits = |name: &&str| name.to_lowercase().starts_with(&typed);
    let mut names = odorants::all()
        .iter()
        .map(|odorant| odorant.name)
        .filter(fits)
        .collect_vec();
    if names.is_empty() {
        names.extend(registry::all().map(|identity| identity.name).filter(fits));
    }
    names.into_iter().map(str::to_owned).collect()
}

impl Offer {
    /// Those of `words` that start as the text of `line` from `start` does, whatever its case.
    pub fn of(line: &str, start: usize, words: impl IntoIterator<Item = String>) -> Self {
        let typed = line[start..].to_lowercase();
        let words = words
            .into_iter()
            .filter(|word| word.to_lowercase().starts_with(&typed));
        Self {
            start,
            words: words.sorted().dedup().collect(),
            path: false,
        }
    }
}

/// The places of the brackets in `tokens` that are still open, the innermost last.
fn open_brackets(tokens: &[&str]) -> Vec<usize> {
    let mut open = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        match *token {
            "(" | "[" | "{" | "#{" => open.push(place),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// The name of the innermost call that is still open.
fn callee<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    let place = open_brackets(tokens)
        .into_iter()
        .rfind(|&place| tokens[place] == "(")?;
    tokens[..place].last().copied()
}

impl Vocabulary {
    /// The ways to finish what ends `line`.
    pub fn complete(&self, line: &str) -> Offer {
        let found = TOKEN.find_iter(line).collect_vec();
        let mut tokens = found.iter().map(|token| token.as_str()).collect_vec();
        let last = found.last().filter(|last| last.end() == line.len());
        let (start, typed) = last.map_or((line.len(), ""), |last| (last.start(), last.as_str()));
        if typed.starts_with('"') && (typed.len() == 1 || !typed.ends_with('"')) {
            tokens.pop();
            let (words, path) = self.strings(&tokens, &line[start + 1..]);
            return Offer {
                path,
                ..Offer::of(line, start + 1, words)
            };
        }
        let start = if typed.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            tokens.pop().map_or(start, |_| start)
        } else {
            line.len()
        };
        let in_map = open_brackets(&tokens)
            .last()
            .is_some_and(|&place| tokens[place] == "#{");
        let words = match tokens[..] {
            [ref before @ .., "."] => self.members(before),
            [.., "#{" | ","] if in_map => self
                .options(&tokens)
                .into_iter()
                .map(|(name, _)| format!("{name}: "))
                .collect(),
            _ if start == line.len() => Vec::new(),
            _ => {
                let names = self
                    .entries()
                    .map(|entry| &entry.name)
                    .chain(self.functions.iter().map(|function| &function.0));
                let plain = self
                    .scope
                    .iter_raw()
                    .map(|variable| variable.0)
                    .chain(KEYWORDS)
                    .map(str::to_owned);
                names.map(|name| format!("{name}(")).chain(plain).collect()
            }
        };
        Offer::of(line, start, words)
    }

    /// The parameters of the call whose parenthesis ends `line`.
    pub fn parameters(&self, line: &str) -> Option<String> {
        let tokens = TOKEN
            .find_iter(line)
            .map(|token| token.as_str())
            .collect_vec();
        let [ref before @ .., name, "("] = tokens[..] else {
            return None;
        };
        let own = self
            .functions
            .iter()
            .find(|function| function.0 == name)
            .map(|function| &function.1);
        let signature = own.or_else(|| {
            self.context
                .manual
                .find(name)?
                .signatures
                .iter()
                .max_by_key(|form| form.len())
        })?;
        let parameters = signature.split_once('(')?.1;
        Some(
            if before.last() == Some(&".") {
                parameters.split_once(", ").map_or(")", |(_, rest)| rest)
            } else {
                parameters
            }
            .to_owned(),
        )
    }

    /// The names that `help` takes.
    pub fn topics(&self) -> Vec<String> {
        let types = Type::all().iter().map(|known| known.name.to_owned());
        self.entries()
            .map(|entry| entry.name.clone())
            .chain(types)
            .collect()
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.context.manual.entries().iter()
    }

    fn options(&self, tokens: &[&str]) -> Vec<(String, Vec<String>)> {
        callee(tokens)
            .map(|name| self.context.manual.options(name))
            .unwrap_or_default()
    }

    /// What a string after `tokens` that starts with `typed` could be, and whether it could be a path.
    fn strings(&self, tokens: &[&str], typed: &str) -> (Vec<String>, bool) {
        let models = || bundled::names().map(str::to_owned).collect();
        match (tokens, callee(tokens)) {
            ([.., "import"], _) | (_, Some("save" | "read_table" | "screen" | "stream")) => {
                (Vec::new(), true)
            }
            ([.., "model", ":"], _) | (_, Some("model")) => (models(), true),
            ([.., key, ":"] | [.., key, ":", "["], _) if *key != "labels" => {
                let option = self
                    .options(tokens)
                    .into_iter()
                    .find(|option| option.0 == *key);
                (option.map(|option| option.1).unwrap_or_default(), false)
            }
            (_, Some("dataset")) => (
                catalog::SOURCES
                    .iter()
                    .map(|source| source.name.to_owned())
                    .collect(),
                true,
            ),
            (_, Some("help")) => (self.topics(), false),
            (_, Some("why_scent" | "why_scents" | "explain_scent" | "explain_scents" | "roc")) => {
                (bundled::labels(), false)
            }
            ([.., ","], Some("report")) => (Vec::new(), true),
            ([.., ","], Some("why" | "lime" | "counterfactuals" | "shap" | "importance")) => {
                (bundled::labels(), false)
            }
            ([.., "("], Some("mol" | "about" | "smell" | "why" | "draw" | "predict")) => {
                (molecules(typed), false)
            }
            _ => ([molecules(typed), bundled::labels()].concat(), false),
        }
    }

    /// The fields and methods of the value that ends `tokens`, as far as that can be told without running anything.
    fn members(&self, tokens: &[&str]) -> Vec<String> {
        let value = self.value(tokens);
        let known = match (&value, tokens) {
            (Some(value), _) if !value.is_string() => Type::of(value),
            (None, [before @ .., ")"]) => {
                callee(before).and_then(|name| self.context.manual.find(name)?.returns)
            }
            (None, [.., last]) if !last.starts_with(['"', '#']) => None,
            _ => Type::named("Molecule"),
        };
        let mut fields = known
            .iter()
            .flat_map(|known| &known.fields)
            .map(|field| field.name.to_owned())
            .collect_vec();
        if let Some(value) = &value {
            fields.extend(
                value
                    .read_lock::<AnyTable>()
                    .iter()
                    .flat_map(|table| table.columns().to_vec()),
            );
            fields.extend(
                keys(value)
                    .iter()
                    .flat_map(|map| map.keys().map(ToString::to_string)),
            );
        }
        let takes = |(name, id): &(String, TypeId)| match known {
            None => true,
            Some(known) if *id != TypeId::of::<Dynamic>() => {
                *id == known.id || *id == TypeId::of::<ImmutableString>() && name == "smiles"
            }
            Some(known) => {
                ["value", "result"].contains(&name.as_str())
                    || name.eq_ignore_ascii_case(known.name)
                    || name == "molecule" && known.name == "Table"
            }
        };
        let methods = self
            .entries()
            .filter(|entry| entry.receivers.iter().any(takes));
        fields
            .into_iter()
            .chain(methods.map(|entry| format!("{}(", entry.name)))
            .collect()
    }

    /// The value of a variable, or of a chain of its fields.
    fn value(&self, tokens: &[&str]) -> Option<Dynamic> {
        match *tokens {
            [ref before @ .., ".", name] => {
                let owner = self.value(before)?;
                let field = || {
                    (Type::of(&owner)?
                        .fields
                        .iter()
                        .find(|field| field.name == name)?
                        .get)(&owner)
                    .ok()
                };
                keys(&owner)
                    .and_then(|mut map| map.remove(name))
                    .or_else(field)
            }
            [.., name] => self.scope.get(name).map(Dynamic::flatten_clone),
            [] => None,
        }
    }
}

fn keys(value: &Dynamic) -> Option<Map> {
    let of_document = || Some(value.read_lock::<Document>()?.fields.clone());
    value
        .read_lock::<Map>()
        .map(|map| map.clone())
        .or_else(of_document)
}
