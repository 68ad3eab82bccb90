//! Showing and saving results, help, and ending a script.

use std::path::Path;
use std::time::Duration;

use rhai::plugin::*;
use rhai::{INT, Map};
use sillage_core::host::files;
use sillage_report::picture::Picture;
use sillage_report::{Layout, html, json, write};

use super::{arguments, picture};
use crate::script::runtime::Runtime;
use crate::script::types::{Type, kind};
use crate::script::values::{AnyModel, Document};
use crate::script::{Format, OrThrow, Outcome, export, fail};

/// Rhai's own `sleep` cannot be interrupted.
fn pause(call: &NativeCallContext, seconds: f64) -> Outcome<()> {
    let duration = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
    Runtime::of(call).job.sleep(duration).or_throw()
}

fn unknown_ending(value: &Dynamic, path: &Path) -> String {
    format!(
        "cannot save a {} as {}: end the name in .csv, .tsv, .json, .jsonl, .sdf, .xlsx, .md, .txt, .html, .svg or .png",
        kind(value),
        path.display()
    )
}

#[export_module]
pub mod functions {
    /// Any value as JSON. A Table is an array of objects, and a molecule is its SMILES.
    ///
    /// ```rhai
    /// to_json(#{ molecule: mol("ethanol"), first: odorants().select(["name"]).head(1) })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn to_json(value: Dynamic) -> Outcome<String> {
        Ok(json::compact(&export::json(&value)?))
    }

    // Takes the place of Rhai's own, which writes a native value as the name of its type.
    #[rhai_fn(name = "to_json", return_raw)]
    pub fn map_to_json(value: Map) -> Outcome<String> {
        to_json(value.into())
    }

    /// The rows of a result, or an array of maps, as CSV.
    ///
    /// ```rhai
    /// to_csv(odorants().head(2))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn to_csv(value: Dynamic) -> Outcome<String> {
        export::text(&value, Format::Csv, &Layout::default())
    }

    /// Writes a value to a file, whole or not at all. The path's ending chooses the format: `.csv`,
    /// `.tsv`, `.json`, `.jsonl`, `.sdf`, `.xlsx`, `.md`, `.txt` or `.html`, with `.gz` after it to gzip; `.svg` or `.png` for a Picture or anything that `draw` takes; or
    /// `.safetensors` for a model. A string is written as it is.
    ///
    /// ```rhai
    /// smell("vanillin").save("vanillin.json")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn save(call: NativeCallContext, value: Dynamic, path: &str) -> Outcome<()> {
        let path = Path::new(path);
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let (_, ending) = name
            .trim_end_matches(".gz")
            .rsplit_once('.')
            .unwrap_or_default();
        let format = match (value.read_lock::<AnyModel>(), ending) {
            _ if value.is_string() => {
                return files::write(path, value.to_string().as_bytes()).or_throw();
            }
            (Some(_), _) if Format::of(path).is_some() || name.ends_with(".gz") => {
                return fail(
                    "a model is saved as a .safetensors file; to_json(model) describes it",
                );
            }
            (Some(model), _) => {
                return match model.trained() {
                    Some(model) => model.save(path).or_throw(),
                    None => fail(
                        "only one trained model can be saved as a file: keep a closure, a command or an array of models in a script",
                    ),
                };
            }
            (_, "html") => {
                return files::write(
                    path,
                    html::render(&export::blocks(&value)?)
                        .or_throw()?
                        .as_bytes(),
                )
                .or_throw();
            }
            (_, "svg" | "png") => {
                let picture = value.read_lock::<Picture>().map(|picture| picture.clone());
                let picture = picture.map_or_else(
                    || picture::functions::draw(call, value.clone(), Map::new()),
                    Ok,
                )?;
                let bytes = if ending == "svg" {
                    picture.svg().map(String::into_bytes)
                } else {
                    picture.png()
                };
                return files::write(path, &bytes.or_throw()?).or_throw();
            }
            _ => Format::of(path).ok_or_else(|| unknown_ending(&value, path))?,
        };
        match format {
            Format::Table | Format::Markdown | Format::Json => {
                let text = export::text(&value, format, &Layout::default())?;
                files::write(path, text.as_bytes())
            }
            _ => write::save(
                &export::table(&value)?,
                path,
                format,
                &Runtime::of(&call).job,
            ),
        }
        .or_throw()
    }

    /// Shows a value as the prompt does, in colour on a terminal. `print` writes plain text.
    ///
    /// ```rhai
    /// for name in ["nerol", "geraniol"] { show(smell(name)) }
    /// ```
    #[rhai_fn(return_raw)]
    pub fn show(call: NativeCallContext, value: Dynamic) -> Outcome<()> {
        let console = &Runtime::of(&call).console;
        console.write(&export::text(&value, Format::Table, &console.layout())?);
        Ok(())
    }

    #[rhai_fn(name = "help")]
    pub fn overview(call: NativeCallContext) -> Document {
        Runtime::of(&call).manual.overview().into()
    }

    /// Lists the functions, or describes one function or type, or the type of a value.
    ///
    /// ```rhai
    /// help("Prediction")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn help(call: NativeCallContext, topic: Dynamic) -> Outcome<Document> {
        let name = match topic.read_lock::<rhai::FnPtr>() {
            Some(function) => function.fn_name().to_owned(),
            None => {
                Type::of(&topic).map_or_else(|| topic.to_string(), |known| known.name.to_owned())
            }
        };
        Runtime::of(&call).manual.page(&name).map(Into::into)
    }

    /// The help on every function and type, as one text in Markdown.
    ///
    /// ```rhai
    /// reference().save("reference.md")
    /// ```
    pub fn reference(call: NativeCallContext) -> String {
        Runtime::of(&call).manual.markdown()
    }

    #[rhai_fn(name = "exit", return_raw)]
    pub fn succeed() -> Outcome<()> {
        exit(0.into())
    }

    /// Ends the script or the REPL, with an exit status from 0 to 255.
    ///
    /// ```rhai
    /// if !"vanillin".has("phenol") { exit(1) }
    /// ```
    #[rhai_fn(return_raw)]
    pub fn exit(status: Dynamic) -> Outcome<()> {
        match u8::try_from(arguments::count(&status)?) {
            Ok(status) => {
                Err(EvalAltResult::ErrorTerminated(INT::from(status).into(), Position::NONE).into())
            }
            Err(_) => fail(format!("an exit status is from 0 to 255, not {status}")),
        }
    }

    #[rhai_fn(name = "sleep", return_raw)]
    pub fn sleep_float(call: NativeCallContext, seconds: f64) -> Outcome<()> {
        pause(&call, seconds)
    }

    #[rhai_fn(name = "sleep", return_raw)]
    pub fn sleep_int(call: NativeCallContext, seconds: INT) -> Outcome<()> {
        pause(&call, seconds as f64)
    }
}
