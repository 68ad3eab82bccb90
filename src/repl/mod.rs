//! The interactive prompt.

use std::io::{IsTerminal, Write};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Completer, Config, Editor, Helper, Highlighter, Hinter};

use crate::host::{Job, Settings};
use crate::script::{Format, ScriptError, Session};

const PROMPT: &str = "» ";
/// The rows of a table that are shown when it is not printed on purpose.
const MAX_ROWS: usize = 25;
const HISTORY_LENGTH: usize = 5_000;

const WELCOME: &str = concat!(
    "Sillage ",
    env!("CARGO_PKG_VERSION"),
    r#". Try:

    smell("vanillin")
    why("ethyl benzoate", "fruity")
    help

Ctrl-C stops a computation, and Ctrl-D leaves.
"#
);

#[derive(Completer, Helper, Highlighter, Hinter)]
struct Assistant;

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        // Two empty lines give up on an input that cannot be finished.
        let input = context.input();
        let unfinished = !input.ends_with("\n\n") && Session::is_unfinished(input);
        Ok(if unfinished {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

/// Reads and runs inputs until there are no more, and gives the exit status.
///
/// `job` is the session's. When the inputs come from a pipe, any failure makes the status 1.
pub fn run(mut session: Session, job: &Job, format: Format) -> Result<u8, ReadlineError> {
    let interactive = std::io::stdin().is_terminal();
    let config = Config::builder().max_history_size(HISTORY_LENGTH)?.build();
    let mut editor: Editor<Assistant, FileHistory> = Editor::with_config(config)?;
    editor.set_helper(Some(Assistant));
    let mut history = Settings::history_file().filter(|_| interactive);
    if interactive {
        let job = job.clone();
        ctrlc::set_handler(move || job.cancel()).map_err(std::io::Error::other)?;
        writeln!(std::io::stdout(), "{WELCOME}")?;
    }
    if let Some(file) = history.as_ref().filter(|file| file.exists())
        && let Err(error) = editor.load_history(file)
    {
        job.warn(&format!(
            "cannot read the history in {}: {error}",
            file.display()
        ));
        history = None;
    }

    let mut status = 0;
    loop {
        let input = match editor.readline(if interactive { PROMPT } else { "" }) {
            Ok(input) => input,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(status),
            Err(error) => return Err(error),
        };
        if editor.add_history_entry(input.trim_end())?
            && let Some(file) = &history
        {
            let folder = file.parent().map_or(Ok(()), std::fs::create_dir_all);
            if let Err(error) = folder
                .map_err(Into::into)
                .and_then(|()| editor.append_history(file))
            {
                job.warn(&format!(
                    "cannot keep the history in {}: {error}",
                    file.display()
                ));
                history = None;
            }
        }
        let code = match input.trim().split_once(' ').unwrap_or((input.trim(), "")) {
            ("", _) => continue,
            ("quit" | "exit", "") => return Ok(status),
            ("help", "") => "help()".to_owned(),
            ("help", topic) if topic.starts_with(char::is_alphabetic) => format!("help({topic:?})"),
            _ => input,
        };
        job.reset();
        match session.run("input", &code, format, interactive.then_some(MAX_ROWS)) {
            Ok(()) => {}
            Err(ScriptError::Exit(status)) => return Ok(status),
            Err(error) => {
                write!(
                    std::io::stderr(),
                    "{}",
                    error.render(console::colors_enabled_stderr())
                )?;
                status = u8::from(!interactive);
            }
        }
    }
}
