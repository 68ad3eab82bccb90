//! Option maps, read into the library's option structs.

use itertools::Itertools;
use rhai::{Dynamic, Map};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sillage_base::suggest::{excerpt, hint};
use sillage_core::Context;

use super::values::ToScript;
use super::{Outcome, export, fail};

/// A map of options, from which each part of a function takes its own.
pub(super) struct Options {
    given: Map,
    /// The names that have been looked for.
    known: Vec<String>,
    seed: u64,
}

impl Options {
    pub fn new(given: Map, context: &Context) -> Self {
        Self {
            given,
            known: Vec::new(),
            seed: context.settings.seed,
        }
    }

    /// All the options of a function that has one struct of them.
    pub fn only<T: Default + Serialize + DeserializeOwned>(
        given: Map,
        context: &Context,
    ) -> Outcome<T> {
        let mut options = Self::new(given, context);
        let taken = options.take()?;
        options.finish()?;
        Ok(taken)
    }

    /// Gives an option a value if it has none.
    pub fn default_to(&mut self, name: &str, value: Dynamic) {
        self.given.entry(name.into()).or_insert(value);
    }

    /// The same for each field of a JSON object.
    pub fn defaults(&mut self, values: Value) -> Outcome<()> {
        for (name, value) in values.to_script()?.cast::<Map>() {
            self.default_to(&name, value);
        }
        Ok(())
    }

    /// The options that nothing has taken.
    pub fn rest(self) -> Map {
        self.given
    }

    /// Reads `own` options, with ours as their defaults. Those of ours that it reads count as taken.
    pub fn branch<T>(
        &mut self,
        own: Map,
        read: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let given = self.given.clone().into_iter().chain(own.clone()).collect();
        let mut branch = Self {
            given,
            known: Vec::new(),
            seed: self.seed,
        };
        let found = read(&mut branch)?;
        self.known.extend(branch.known.clone());
        branch.given.retain(|name, _| own.contains_key(name));
        branch.finish().map(|()| found)
    }

    /// Reads `own` options, which ours have no say in.
    pub fn apart<T: Default + Serialize + DeserializeOwned>(&self, own: Map) -> Outcome<T> {
        let mut options = Self {
            given: own,
            known: Vec::new(),
            seed: self.seed,
        };
        let taken = options.take()?;
        options.finish().map(|()| taken)
    }

    /// Whether an option is given and not yet taken.
    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    /// An option that is not plain data.
    pub fn take_value(&mut self, name: &str) -> Option<Dynamic> {
        self.known.push(name.to_owned());
        self.given.remove(name).map(Dynamic::flatten)
    }

    /// The options that are fields of `T`, with its defaults for the rest and the session's seed.
    pub fn take<T: Default + Serialize + DeserializeOwned>(&mut self) -> Outcome<T> {
        self.amend(T::default())
    }

    /// The same, with the fields of `usual` as the defaults.
    pub fn amend<T: Serialize + DeserializeOwned>(&mut self, usual: T) -> Outcome<T> {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(usual) else {
            unreachable!("options should be a struct");
        };
        if let Some(seed) = fields.get_mut("seed") {
            *seed = self.seed.into();
        }
        let read =
            |fields: &serde_json::Map<String, Value>| T::deserialize(Value::Object(fields.clone()));
        for name in fields.keys().cloned().collect::<Vec<String>>() {
            let Some(given) = self.take_value(&name) else {
                continue;
            };
            fields[&name] = match whole_if_possible(export::json(&given)?) {
                // An array of strings may be given as just one.
                one @ Value::String(_)
                    if fields[&name]
                        .as_array()
                        .is_some_and(|usual| usual.iter().all(Value::is_string)) =>
                {
                    vec![one].into()
                }
                given => given,
            };
            // One at a time, so that an error names its option.
            if let Err(error) = read(&fields) {
                return fail(complaint(&name, &fields[&name], &error.to_string()));
            }
        }
        read(&fields).or_else(fail)
    }

    /// Fails if an option is left that nothing took.
    pub fn finish(self) -> Outcome<()> {
        match self
            .given
            .keys()
            .find(|name| !self.known.iter().any(|known| known == name.as_str()))
        {
            None => Ok(()),
            Some(name) => fail(format!(
                "there is no option \"{}\"{}",
                excerpt(name),
                hint(name, self.known.iter().map(String::as_str).unique())
            )),
        }
    }
}

/// So that `1e4` and `n / 2` can be counts.
fn whole_if_possible(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(whole_if_possible).collect(),
        _ => match value.as_f64().filter(|_| value.is_f64()) {
            Some(number) if number as i64 as f64 == number => (number as i64).into(),
            _ => value,
        },
    }
}

/// Serde's complaint about `value`, in the user's terms.
fn complaint(name: &str, value: &Value, error: &str) -> String {
    let given = excerpt(&value.to_string());
    let expected = error
        .rsplit_once("expected ")
        .map_or(error, |(_, expected)| expected);
    let wanted = match expected {
        "usize" | "u64" | "u32" => "a whole number, not below 0",
        "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "an array",
        "a string" | "string or map" => "a string",
        choices if choices.contains('`') => {
            let choices = choices.split('`').skip(1).step_by(2);
            return format!(
                "the option \"{name}\" cannot be {given}{}",
                hint(
                    error
                        .split('`')
                        .nth(1)
                        .filter(|_| error.starts_with("unknown"))
                        .unwrap_or_default(),
                    choices
                )
            );
        }
        other => other,
    };
    format!("the option \"{name}\" cannot be {given}: it takes {wanted}")
}
