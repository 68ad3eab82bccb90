//! The inputs that succeeded, as a script that does the same.

use std::path::Path;

use itertools::Itertools;
use rhai::{AST, Engine};

use super::complete::TOKEN;

/// One input.
pub(super) struct Input {
    pub code: String,
    /// Whether it had a value to show.
    pub shown: bool,
}

fn tokens(code: &str) -> impl Iterator<Item = regex::Match<'_>> {
    TOKEN
        .find_iter(code)
        .filter(|token| !token.as_str().starts_with("//"))
}

/// `code` without the comments and semicolons that end it.
fn trimmed(code: &str) -> &str {
    code[..tokens(code)
        .filter(|token| token.as_str() != ";")
        .last()
        .map_or(0, |token| token.end())]
        .trim_start()
}

/// Where each statement of the outermost level could start.
fn starts(code: &str) -> Vec<usize> {
    let (mut depth, mut starts) = (0, vec![0]);
    for token in tokens(code) {
        depth += i32::from(["(", "[", "{", "#{"].contains(&token.as_str()))
            - i32::from([")", "]", "}"].contains(&token.as_str()));
        starts.extend((depth == 0 && [";", "}"].contains(&token.as_str())).then_some(token.end()));
    }
    starts
}

fn statements(code: &str) -> impl Iterator<Item = &str> {
    let ends = starts(code).into_iter().chain([code.len()]).tuple_windows();
    ends.map(|(start, end)| &code[start..end])
}

/// `code` with each token replaced by what `change` makes of it and the tokens on either side.
fn rewritten(code: &str, change: impl Fn(&str, &str, &str) -> Option<String>) -> String {
    let tokens = tokens(code).collect_vec();
    let text = |place: usize| tokens.get(place).map_or("", |token| token.as_str());
    let mut code = code.to_owned();
    for (place, token) in tokens.iter().enumerate().rev() {
        if let Some(new) = change(text(place.wrapping_sub(1)), text(place), text(place + 1)) {
            code.replace_range(token.range(), &new);
        }
    }
    code
}

/// `code` with imports that find the same files from anywhere as they do from `origin`.
pub(super) fn anchored(code: &str, origin: &Path) -> String {
    let folder = origin
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    rewritten(code, |before, token, _| {
        let module = token
            .strip_prefix('"')?
            .strip_suffix('"')
            .filter(|_| before == "import")?;
        Some(format!(
            "{:?}",
            std::path::absolute(folder?.join(module)).ok()?.to_str()?
        ))
    })
}

/// The `import` statements of `code`, on one line. Rhai forgets a module when an input ends.
pub(super) fn imports(code: &str, origin: &Path) -> String {
    let import = |statement: &str| match tokens(trimmed(statement))
        .map(|token| token.as_str())
        .collect_vec()[..]
    {
        ["import", path, "as", name] if path.starts_with('"') => {
            let folder = std::path::absolute(origin).ok()?;
            Some(anchored(&format!("import {path} as {name}; "), &folder))
        }
        _ => None,
    };
    statements(code).filter_map(import).join("")
}

fn defines(ast: &AST) -> Vec<(String, usize)> {
    ast.iter_functions()
        .map(|function| (function.name.to_owned(), function.params.len()))
        .collect()
}

/// Each value is shown, as it was. A script can have only one function of a name, so one that was
/// later defined again gets a number, here and where the inputs of its time call it.
pub(super) fn script(inputs: &[Input], engine: &Engine) -> String {
    let uses_answer = inputs.iter().any(|input| {
        input
            .code
            .split(|c: char| !c.is_alphanumeric())
            .contains("ans")
    });
    let defined = |input: &Input| {
        engine
            .compile(&input.code)
            .iter()
            .flat_map(defines)
            .collect_vec()
    };
    let defined = inputs.iter().map(defined).collect_vec();
    let mut lines = Vec::new();
    for (place, Input { code, shown }) in inputs.iter().enumerate() {
        let (past, future) = defined.split_at(place + 1);
        let numbered = |name: &str| {
            let function = past.iter().flatten().rfind(|function| function.0 == name)?;
            let version = past
                .iter()
                .flatten()
                .filter(|other| *other == function)
                .count();
            future
                .iter()
                .flatten()
                .contains(function)
                .then(|| format!("{name}_{version}"))
        };
        let renamed = |statement: &str| {
            // Another function's body means the newest, as it does at the prompt.
            let owner = tokens(statement)
                .map(|token| token.as_str())
                .next_tuple()
                .filter(|(first, _)| *first == "fn");
            let is_ours = |name: &str| {
                owner.is_none_or(|(_, owner)| owner == name || numbered(owner).is_some())
            };
            rewritten(statement, |_, name, after| {
                numbered(name).filter(|_| after == "(" && is_ours(name))
            })
        };
        let whole = statements(code).map(renamed).join("");

        let code = trimmed(&whole);
        let showing = |start: usize| {
            let (before, value) = (code[..start].trim_end(), code[start..].trim_start());
            let last = if uses_answer {
                format!("let ans = {value};\nshow(ans);")
            } else {
                format!("show({value});")
            };
            let line = format!("{before}\n{last}").trim_start().to_owned();
            (!value.is_empty()
                && engine.compile(before).is_ok()
                && engine.compile(format!("[{value}]")).is_ok())
            .then_some(line)
        };
        let line = starts(code)
            .into_iter()
            .filter(|_| *shown)
            .find_map(showing);
        lines.extend(line.or_else(|| (!code.is_empty()).then(|| format!("{code};"))));
    }
    lines.iter().map(|line| format!("{line}\n")).join("")
}
