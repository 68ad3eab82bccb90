//! `sillage doctor`: what this installation is, and where it keeps things.

use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use reqwest::Url;
use sillage_chem::rdkit_version;
use sillage_core::Context;
use sillage_core::data::public::catalog;
use sillage_core::host::Settings;
use sillage_core::model::{Model, bundled};
use sillage_core::table::{Cell, Table};
use sillage_core::verbs::ScentRequest;
use sillage_report::text::{Length, Llm, Narrated, Style};

use super::Failure;
use super::stdout::Stdout;
use crate::script::Format;

/// Shows the facts, and gives the exit status. It asks no server unless it is to try the `llm`.
pub fn run(llm: bool, format: Format, context: &Context) -> Result<u8, Failure> {
    let trial = llm.then(|| trial(context)).transpose()?;
    let status = u8::from(matches!(trial, Some(Err(_))));
    let trial = trial.map(|(Ok(words) | Err(words))| ("llm trial", words));
    let rows = facts(&context.settings).into_iter().chain(trial);
    let rows = rows.map(|(item, value)| [Cell::from(item), value.into()]);
    Stdout.table(&Table::new(["item", "value"], rows), format)?;
    Ok(status)
}

/// Has the LLM write a short text, and says how that went.
fn trial(context: &Context) -> Result<Result<String, String>, Failure> {
    let Some(llm) = Llm::new(&context.settings).map(Llm::uncached) else {
        return Ok(Err(
            "failed: no LLM is set up; set SILLAGE_LLM_URL".to_owned()
        ));
    };
    let scent = context.why_scent(Some("coconut"), ScentRequest::default())?;
    let style = Style {
        length: Length::Short,
        ..Style::default()
    };
    let start = Instant::now();
    let summary = Narrated::new(scent, &style, Some(&llm), &context.job)?.summary;
    Ok(match summary.note {
        Some(cause) => Err(format!("failed: {cause}")),
        None => Ok(format!(
            "{} wrote a text that passed the fact check, in {:.1} s",
            summary.writer,
            start.elapsed().as_secs_f64()
        )),
    })
}

/// No fact holds a key or a password.
fn facts(settings: &Settings) -> Vec<(&'static str, String)> {
    let place = |path: Option<&Path>| match path {
        Some(path) => format!(
            "{}{}",
            path.display(),
            if path.exists() { "" } else { " (not there)" }
        ),
        None => "none: there is no home folder".to_owned(),
    };
    let server = |url: &str| {
        Url::parse(url).ok().filter(Url::has_host).map_or_else(
            || "not a URL".to_owned(),
            |url| url.origin().ascii_serialization(),
        )
    };
    let llm = settings.llm_url.as_ref().map_or_else(
        || "none: texts come from the template".to_owned(),
        |url| {
            let key = if settings.llm_key.is_some() {
                "with a key"
            } else {
                "without a key"
            };
            format!(
                "{}, model {}, {key}; `sillage doctor --llm` tries it",
                server(url.expose()),
                settings
                    .llm_model
                    .as_deref()
                    .unwrap_or("as the server chooses")
            )
        },
    );
    let sets = catalog::list(&settings.data);
    vec![
        ("sillage", env!("CARGO_PKG_VERSION").to_owned()),
        ("rdkit", rdkit_version()),
        ("threads", rayon::current_num_threads().to_string()),
        (
            "models",
            bundled::all()
                .map(|model| {
                    format!(
                        "{} {:.8}",
                        model.name(),
                        model.checksum().unwrap_or_default()
                    )
                })
                .join(", "),
        ),
        ("settings", place(Settings::file().as_deref())),
        ("history", place(Settings::history_file().as_deref())),
        ("cache", place(settings.cache.as_deref())),
        ("data", place(Some(&settings.data))),
        (
            "data sets",
            sets.rows()
                .iter()
                .map(|row| format!("{} {}", row[0], row[1]))
                .join(", "),
        ),
        ("llm", llm),
        ("pubchem", server(&settings.pubchem_url)),
    ]
}
