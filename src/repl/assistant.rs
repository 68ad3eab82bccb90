//! What the line editor asks as the user types: completions, hints, colours, and whether the input is whole.

use std::borrow::Cow;

use console::{Style, style};
use regex::Captures;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter, HistoryHinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::commands;
use crate::script::Session;
use crate::script::complete::{KEYWORDS, TOKEN, Vocabulary};

#[derive(Helper)]
pub struct Assistant(pub Vocabulary);

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let input = context.input();
        let code = input.strip_prefix(":time ").unwrap_or(input);
        // Two empty lines give up on an input that cannot be finished.
        let unfinished = !input.ends_with("\n\n")
            && !code.trim_start().starts_with(':')
            && Session::is_unfinished(code);
        Ok(if unfinished {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let offer = commands::complete(&line[..at], &self.0);
        let pair = |word: String| Pair {
            display: word.trim_end_matches([' ', ':']).to_owned(),
            replacement: word,
        };
        let mut pairs: Vec<Pair> = offer.words.into_iter().map(pair).collect();
        if offer.path {
            // As if in single quotes, so that a space needs no escape.
            let typed = format!("'{}", &line[offer.start..at]);
            let (start, paths) = FilenameCompleter::new().complete_path(&typed, typed.len())?;
            pairs.extend(
                paths
                    .into_iter()
                    .filter(|path| start == 1 && !path.replacement.contains(char::is_control)),
            );
        }
        Ok((offer.start, pairs))
    }
}

/// Grey text after the cursor.
pub enum Suggestion {
    /// The rest of an earlier input, which the right arrow takes.
    History(String),
    /// The parameters of a call.
    Parameters(String),
}

impl Hint for Suggestion {
    fn display(&self) -> &str {
        let (Self::History(text) | Self::Parameters(text)) = self;
        text
    }

    fn completion(&self) -> Option<&str> {
        matches!(self, Self::History(_)).then(|| self.display())
    }
}

impl Hinter for Assistant {
    type Hint = Suggestion;

    /// Without colour a hint could not be told from what is typed.
    fn hint(&self, line: &str, at: usize, context: &Context) -> Option<Suggestion> {
        if at < line.len() || !console::colors_enabled() {
            return None;
        }
        let earlier = || {
            HistoryHinter::new()
                .hint(line, at, context)
                .filter(|rest| !rest.contains('\n'))
        };
        self.0
            .parameters(line)
            .map(Suggestion::Parameters)
            .or_else(|| earlier().map(Suggestion::History))
    }
}

impl Highlighter for Assistant {
    fn highlight<'line>(&self, line: &'line str, _: usize) -> Cow<'line, str> {
        if line.starts_with(':') {
            let (command, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
            return format!("{}{rest}", style(command).magenta()).into();
        }
        TOKEN.replace_all(line, |found: &Captures| {
            let token = found.get_match();
            let look = match token.as_str() {
                text if text.starts_with(['"', '`']) || text.starts_with("#\"") => {
                    Style::new().green()
                }
                text if text.starts_with("//") => Style::new().dim(),
                text if text.starts_with(|c: char| c.is_ascii_digit()) => Style::new().yellow(),
                text if KEYWORDS.contains(&text) => Style::new().magenta(),
                text if text.starts_with(char::is_alphabetic)
                    && line[token.end()..].starts_with('(') =>
                {
                    Style::new().cyan()
                }
                _ => Style::new(),
            };
            look.apply_to(token.as_str()).to_string()
        })
    }

    fn highlight_hint<'hint>(&self, hint: &'hint str) -> Cow<'hint, str> {
        style(hint).dim().to_string().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor && console::colors_enabled()
    }
}
