//! The scripting language: Rhai, with Sillage's values and functions.

mod api;
pub mod complete;

mod diagnostic;
mod engine;
mod export;
mod fields;
mod help;
mod lookups;
mod memory;
mod modules;
mod numbers;
mod optional;
mod options;
mod order;
mod runtime;

mod session;
mod transcript;
mod traps;
mod types;
mod values;

pub use diagnostic::ScriptError;
pub use export::show;
pub use runtime::Console;
pub use session::Session;
pub use sillage_report::Format;
pub use values::Document;

/// What a function that scripts call gives back.
type Outcome<T> = Result<T, Box<rhai::EvalAltResult>>;

/// A struct of options as the map that a script would give.
pub fn map_of(options: &impl serde::Serialize) -> Outcome<rhai::Map> {
    let fields = values::ToScript::to_script(serde_json::to_value(options).or_throw()?)?;
    Ok(fields.try_cast().unwrap_or_default())
}

/// Fails a call with a message.
fn fail<T>(message: impl ToString) -> Outcome<T> {
    Err(message.to_string().into())
}

/// Turns the library's errors into a script's.
trait OrThrow<T> {
    fn or_throw(self) -> Outcome<T>;
}

impl<T, E: std::error::Error> OrThrow<T> for Result<T, E> {
    fn or_throw(self) -> Outcome<T> {
        self.or_else(fail)
    }
}
