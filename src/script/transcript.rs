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

/// The `import` statements of `code`, on one line. Rhai forgets a module when an input ends.
pub(super) fn imports(code: &str, origin: &Path) -> String {
    let folder = origin.parent().unwrap_or(Path::new(""));
    let words = statements(code).map(|statement| {
        tokens(trimmed(statement))
            .map(|token| token.as_str())
            .collect_vec()
    });
    let import = |words: Vec<&str>| match words[..] {
        ["import", path, "as", name] if path.starts_with('"') => {
            let path = std::path::absolute(folder.join(path.trim_matches('"'))).ok()?;
            Some(format!("import {:?} as {name}; ", path.to_str()?))
        }
        _ => None,
    };
    words.filter_map(import).join("")
}

fn defines(ast: &AST) -> Vec<(String, usize)> {
    ast.iter_functions()
        .map(|function| (function.name.to_owned(), function.params.len()))
        .collect()
}

/// Each value is shown, as it was. A script can have only one function of a name, so the last counts.
pub(super) fn script(inputs: &[Input], engine: &Engine) -> String {
    let uses_answer = inputs.iter().any(|input| {
        input
            .code
            .split(|c: char| !c.is_alphanumeric())
            .contains("ans")
    });
    let (mut later, mut lines) = (Vec::new(), Vec::new());
    for Input { code, shown } in inputs.iter().rev() {
        let outdated = |statement: &&str| {
            let is_function = tokens(statement)
                .next()
                .is_some_and(|first| first.as_str() == "fn");
            is_function
                && engine.compile(statement).is_ok_and(|ast| {
                    defines(&ast)
                        .iter()
                        .any(|function| later.contains(function))
                })
        };
        let whole = statements(code)
            .filter(|statement| !outdated(statement))
            .join("");
        later.extend(engine.compile(code).iter().flat_map(defines));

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
    lines.iter().rev().map(|line| format!("{line}\n")).join("")
}
