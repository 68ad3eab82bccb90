//! The command line.

mod arguments;
mod doctor;
mod explain;
mod predict;
mod stdout;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use sillage_base::Job;
use sillage_core::Context;
use sillage_core::data::public::catalog;
use sillage_core::host::Settings;
use sillage_core::host::files::{self, FileError};
use sillage_report::Bars;
use sillage_report::escape::printable;
use sillage_report::screening::Failure;
use sillage_report::terminal::error_line;

use self::arguments::{Arguments, Command, DataCommand};
use self::stdout::Stdout;
use crate::repl;
use crate::script::{Console, Format, ScriptError, Session};

/// Room for the deepest recursion that a script is allowed.
const STACK_BYTES: usize = 256 << 20;

/// Does what the process's arguments ask.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.check();
    sillage_chem::set_up();
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(|| dispatch(arguments));
    let failure = match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(status))) => return status.into(),
        Ok(Ok(Err(failure))) => failure,
        Ok(Err(_panic)) => return ExitCode::FAILURE,
        Err(error) => error.into(),
    };
    let message = match failure.downcast_ref::<ScriptError>() {
        Some(ScriptError::Exit(status)) => return (*status).into(),
        Some(error) => error.render(console::colors_enabled_stderr()),
        None => error_line(&failure.to_string()),
    };
    write!(std::io::stderr(), "{message}").ok();
    ExitCode::FAILURE
}

fn dispatch(arguments: Arguments) -> Result<u8, Failure> {
    let Arguments {
        eval,
        command,
        format,
        seed,
        threads,
    } = arguments;
    let mut settings = Settings::load()?;
    settings.seed = seed.unwrap_or(settings.seed);
    settings.threads = threads.or(settings.threads);
    let context = Context::on_this_thread(settings, Job::new(Bars))?;
    let all_scents = matches!(&command, Some(Command::Scent(scent)) if scent.all);
    let (given, format) = (
        format,
        format.unwrap_or(if all_scents {
            Format::Markdown
        } else {
            Format::Table
        }),
    );
    let Context { settings, job, .. } = &context;
    let session = || Session::new(context.clone(), Arc::new(Stdout));

    match (command, eval) {
        (None, None) => return Ok(repl::run(session(), job, format)?),
        (None, Some(code)) => session().run("-e", &code, format, None)?,
        (Some(Command::Run { file, arguments }), _) => {
            let mut session = session();
            session.set_arguments(&arguments);
            let code = files::read_text(&file)?;
            session.run(&file.to_string_lossy(), &code, format, None)?;
        }
        (Some(Command::Predict(request)), _) => return predict::run(request, given, &context),
        (Some(Command::About { molecule, report }), _) => {
            explain::about(&molecule, report, format, &context)?
        }
        (Some(Command::Explain(request)), _) => explain::molecule(request, format, &context)?,
        (Some(Command::Scent(request)), _) => explain::scent(request, format, &context)?,
        (Some(Command::Blend(request)), _) => explain::blend(*request, format, &context)?,
        (Some(Command::Completions { shell }), _) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sillage", &mut script);
            Stdout.write(&String::from_utf8_lossy(&script));
        }
        (Some(Command::Man { folder }), _) => {
            let folder = files::expanded(&folder);
            std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
                .map_err(FileError::of("write", &folder))?
        }
        (Some(Command::Data(DataCommand::List)), _) => {
            Stdout.table(&catalog::list(&settings.data), format)?
        }
        (Some(Command::Doctor { llm }), _) => return doctor::run(llm, format, &context),
        (Some(Command::Data(DataCommand::Fetch { names })), _) => fetch(&names, settings, job)?,
    }
    Ok(0)
}

fn fetch(names: &[String], settings: &Settings, job: &Job) -> Result<(), Failure> {
    let sources: Vec<&catalog::Source> = match names {
        [] => catalog::SOURCES.iter().collect(),
        _ => names
            .iter()
            .map(|name| catalog::find(name))
            .collect::<Result<_, _>>()?,
    };
    for source in sources {
        let state = if source.fetch(settings, job)? == 0 {
            "already in"
        } else {
            "fetched into"
        };
        let folder = settings.data.display();
        Stdout.write(&printable(&format!(
            "{}: {state} {folder}\n  credit: {}\n  terms: {}\n",
            source.name, source.credit, source.terms
        )));
    }
    Ok(())
}
