//! The command line.

mod arguments;
mod doctor;
mod predict;
mod stdout;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use rhai::Dynamic;

use self::arguments::{Arguments, Command, DataCommand};
use self::stdout::Stdout;
use crate::data::{catalog, known, resolve};
use crate::host::{Job, Settings, files};
use crate::repl;
use crate::script::screening::Failure;
use crate::script::{Console, Format, ScriptError, Session};
use crate::view::Bars;
use crate::view::terminal::{error_line, printable};

/// Room for the deepest recursion that a script is allowed.
const STACK_BYTES: usize = 256 << 20;

/// Does what the process's arguments ask.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    arguments.check();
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
    if let Some(threads) = threads.or(settings.threads) {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()?;
    }
    known::consult(&settings);
    let all_scents = matches!(&command, Some(Command::Scent(scent)) if scent.all);
    let (given, format) = (
        format,
        format.unwrap_or(if all_scents {
            Format::Markdown
        } else {
            Format::Table
        }),
    );
    let job = Job::new(Bars);
    let session = || Session::new(settings.clone(), job.clone(), Arc::new(Stdout));

    match (command, eval) {
        (None, None) => return Ok(repl::run(session(), &job, format)?),
        (None, Some(code)) => session().run("-e", &code, format, None)?,
        (Some(Command::Run { file, arguments }), _) => {
            let mut session = session();
            session.set_arguments(&arguments);
            let code = files::read_text(&file)?;
            session.run(&file.to_string_lossy(), &code, format, None)?;
        }
        (Some(Command::Predict(request)), _) => return predict::run(request, given, &job),
        (
            Some(Command::Explain {
                molecule,
                scent,
                model,
                report,
                wording,
            }),
            _,
        ) => {
            let mut options = wording.options(model)?;
            if let Some(path) = report {
                options.extend(scent.map(|label| ("label".into(), label.into())));
                let molecule = Dynamic::from(resolve(&molecule)?);
                session().call(
                    "report",
                    vec![molecule, path.into(), options.into()],
                    format,
                )?;
            } else {
                let arguments = [molecule].into_iter().chain(scent).map(Dynamic::from);
                session().call("why", arguments.chain([options.into()]).collect(), format)?;
            }
        }
        (Some(Command::Scent(scent)), _) => {
            let (session, verb) = (
                session(),
                if scent.all { "why_scents" } else { "why_scent" },
            );
            let labels = scent
                .label
                .into_iter()
                .chain(scent.versus)
                .map(Dynamic::from);
            let arguments = labels
                .chain([scent.wording.options(scent.model)?.into()])
                .collect();
            match scent.report {
                Some(path) => session.call(
                    "report",
                    vec![session.value_of(verb, arguments)?, path.into()],
                    format,
                )?,
                None => session.call(verb, arguments, format)?,
            }
        }
        (Some(Command::Completions { shell }), _) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sillage", &mut script);
            Stdout.write(&String::from_utf8_lossy(&script));
        }
        (Some(Command::Data(DataCommand::List)), _) => {
            Stdout.table(&catalog::list(&settings.data), format)?
        }
        (Some(Command::Doctor), _) => Stdout.table(&doctor::facts(&settings), format)?,
        (Some(Command::Data(DataCommand::Fetch { names })), _) => fetch(&names, &settings, &job)?,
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
