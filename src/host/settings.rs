//! Settings from the environment and the configuration file.

use std::env;
use std::path::PathBuf;

use directories::ProjectDirs;
use serde::Deserialize;

use super::files::{self, FileError};
use super::random::DEFAULT_SEED;

/// The settings could not be read.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    /// The configuration file exists but cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The configuration file is not valid.
    #[error("{} is not valid: {source}", .path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<toml::de::Error>,
    },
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
        }
    }
}

impl Settings {
    /// Reads `config.toml` in the platform's configuration folder, then the environment.
    pub fn load() -> Result<Self, SettingsError> {
        let file = folders().map(|dirs| dirs.config_dir().join("config.toml"));
        let mut settings = match file.filter(|path| path.exists()) {
            Some(path) => toml::from_str(&files::read_text(&path)?).map_err(|error| {
                let source = Box::new(error);
                SettingsError::Invalid { path, source }
            })?,
            None => Self::default(),
        };
        let variable = |name: &str| env::var_os(name).filter(|value| !value.is_empty());
        if let Some(data) = variable("SILLAGE_DATA") {
            settings.data = data.into();
        }
        if let Some(mirror) = variable("SILLAGE_DATA_MIRROR") {
            settings.data_mirror = Some(mirror.to_string_lossy().into_owned());
        }
        Ok(settings)
    }

    /// Where the REPL keeps its history, if the user has a home folder.
    pub fn history_file() -> Option<PathBuf> {
        folders().map(|dirs| dirs.data_local_dir().join("history"))
    }
}
