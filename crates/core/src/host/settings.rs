//! Settings from the environment and the configuration file.

use std::path::PathBuf;
use std::{env, fmt};

use directories::ProjectDirs;
use serde::{Deserialize, Deserializer, de};
use sillage_base::random::DEFAULT_SEED;

use super::files::{self, FileError};

/// The settings could not be read.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    /// The configuration file exists but cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The configuration file is not valid.
    #[error("line {line} of {} is not valid: {cause}", .path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, from 1. It is not quoted, because it may hold a key.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

/// Text that must never be shown.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// The text, to be sent to its server.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.trim().to_owned())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[hidden]")
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        // Serde's own complaint would quote the value.
        let text =
            String::deserialize(source).map_err(|_| de::Error::custom("expected a string"))?;
        Ok(text.as_str().into())
    }
}

/// What the user can configure. Flags override the environment, which overrides the file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder that holds the data sets (`SILLAGE_DATA`).
    pub data: PathBuf,
    /// A server laid out like the data folder, to download from (`SILLAGE_DATA_MIRROR`).
    pub data_mirror: Option<String>,
    /// The seed of every function that is not given one.
    pub seed: u64,
    /// The number of worker threads; every core if absent.
    pub threads: Option<u16>,
    /// The most megabytes that one script, or one input at the prompt, may take.
    pub memory: u32,
    /// The folder that holds what can be made again, such as an LLM's accepted replies.
    pub cache: Option<PathBuf>,
    /// The root of an OpenAI-compatible API (`SILLAGE_LLM_URL`). It may hold a password.
    pub llm_url: Option<Secret>,
    /// The LLM to ask for (`SILLAGE_LLM_MODEL`).
    pub llm_model: Option<String>,
    /// The key to that API (`SILLAGE_LLM_KEY`).
    pub llm_key: Option<Secret>,
    /// How freely the LLM chooses its words.
    pub llm_temperature: f64,
    /// How many seconds to wait for one reply.
    pub llm_timeout: u32,
    /// The root of PubChem's services (`SILLAGE_PUBCHEM_URL`).
    pub pubchem_url: String,
}

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "sillage")
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data: folders().map_or_else(|| "data".into(), |dirs| dirs.data_dir().join("data")),
            data_mirror: None,
            seed: DEFAULT_SEED,
            threads: None,
            memory: 4_096,
            cache: folders().map(|dirs| dirs.cache_dir().to_owned()),
            llm_url: None,
            llm_model: None,
            llm_key: None,
            // At 0, reasoning models such as Qwen3 repeat themselves, and a refused reply comes again.
            llm_temperature: 0.7,
            // A large model on a laptop takes minutes to load.
            llm_timeout: 300,
            pubchem_url: "https://pubchem.ncbi.nlm.nih.gov/rest".to_owned(),
        }
    }
}

impl Settings {
    /// Reads `config.toml` in the platform's configuration folder, then the environment.
    pub fn load() -> Result<Self, SettingsError> {
        let mut settings = match Self::file().filter(|path| path.exists()) {
            Some(path) => Self::read(path)?,
            None => Self::default(),
        };
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty());
        if let Some(data) = variable("SILLAGE_DATA") {
            settings.data = data.into();
        }
        let text = |name: &str| Some(variable(name)?.to_string_lossy().into_owned());
        let secret = |name: &str| text(name).as_deref().map(Secret::from);
        if let Some(url) = secret("SILLAGE_LLM_URL") {
            // The file's key belongs to the file's server.
            if settings.llm_url.is_some_and(|own| own.0 != url.0) {
                settings.llm_key = None;
            }
            settings.llm_url = Some(url);
        }
        settings.llm_key = secret("SILLAGE_LLM_KEY").or(settings.llm_key);
        settings.llm_model = text("SILLAGE_LLM_MODEL").or(settings.llm_model);
        settings.pubchem_url = text("SILLAGE_PUBCHEM_URL").unwrap_or(settings.pubchem_url);
        settings.data_mirror = text("SILLAGE_DATA_MIRROR").or(settings.data_mirror);
        settings.data = files::expanded(&settings.data);
        settings.cache = settings.cache.as_deref().map(files::expanded);
        Ok(settings)
    }

    fn read(path: PathBuf) -> Result<Self, SettingsError> {
        let text = files::read_text(&path)?;
        toml::from_str(&text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            SettingsError::Invalid {
                path,
                line: 1 + before.filter(|&byte| byte == b'\n').count(),
                cause: error.message().to_owned(),
            }
        })
    }

    /// The configuration file, if the user has a home folder.
    pub fn file() -> Option<PathBuf> {
        folders().map(|dirs| dirs.config_dir().join("config.toml"))
    }

    /// Where the REPL keeps its history, if the user has a home folder.
    pub fn history_file() -> Option<PathBuf> {
        folders().map(|dirs| dirs.data_local_dir().join("history"))
    }
}
