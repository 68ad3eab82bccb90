//! Ways to run scripts, the program and the Python oracles.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sillage::Context;
use sillage::base::Job;
use sillage::chem::Molecule;
use sillage::data::{self, Dataset};
use sillage::host::Settings;
use sillage::report::Layout;
use sillage::script::{Console, Format, Session};
use tempfile::TempDir;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn mol(text: &str) -> Molecule {
    sillage::identity::resolve(text).unwrap()
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

#[derive(Default)]
struct Screen(Mutex<String>);

impl Console for Screen {
    fn layout(&self) -> Layout {
        Layout::default()
    }

    fn write(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}

/// An interpreter in this process.
pub struct Script(Session, Arc<Screen>);

impl Script {
    pub fn new() -> Self {
        let screen = Arc::new(Screen::default());
        let settings = Settings {
            data: data_folder(),
            ..Settings::default()
        };
        let context = Context::new(settings, Job::default()).unwrap();
        Self(Session::new(context, screen.clone()), screen)
    }

    pub fn run(&mut self, code: &str, format: Format) -> Result<String, String> {
        let outcome = self.0.run("test", code, format, None);
        let output = std::mem::take(&mut *self.1.0.lock().unwrap());
        outcome
            .map(|()| output)
            .map_err(|error| error.render(false))
    }
}

#[track_caller]
fn succeed(code: &str, format: Format) -> String {
    match Script::new().run(code, format) {
        Ok(output) => output,
        Err(error) => panic!("{error}"),
    }
}

/// What `code` shows.
#[track_caller]
pub fn shown(code: &str) -> String {
    succeed(code, Format::Table)
}

/// The value of `code`.
#[track_caller]
pub fn value<T: DeserializeOwned>(code: &str) -> T {
    serde_json::from_str(&succeed(code, Format::Json)).unwrap()
}

/// The error that `code` ends in.
#[track_caller]
pub fn error(code: &str) -> String {
    Script::new().run(code, Format::Table).unwrap_err()
}

/// A user with a home and a working folder of their own, and no settings.
pub struct User {
    pub home: TempDir,
    pub folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl User {
    pub fn new() -> Self {
        Self {
            home: TempDir::new().unwrap(),
            folder: TempDir::new().unwrap(),
            environment: Vec::new(),
        }
    }

    pub fn with(mut self, variable: &'static str, value: impl ToString) -> Self {
        self.environment.push((variable, value.to_string()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn configure(&self, text: &str) {
        let folder = self.home.path().join(if cfg!(target_os = "macos") {
            "Library/Application Support/sillage"
        } else {
            ".config/sillage"
        });
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("config.toml"), text).unwrap();
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sillage"));
        command
            .env_clear()
            .env("HOME", self.home.path())
            .env("TERM", "xterm");
        command
            .envs(self.environment.clone())
            .current_dir(self.folder.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe("", arguments)
    }

    /// The value of `code`.
    #[track_caller]
    pub fn value<T: DeserializeOwned>(&self, code: &str) -> T {
        serde_json::from_str(&self.run(&["-e", code, "--format", "json"]).ok()).unwrap()
    }

    pub fn pipe(&self, input: &str, arguments: &[&str]) -> Run {
        communicate(self.command().args(arguments), input)
    }
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// The message of a run that must have failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.status, 1, "{self:?}");
        self.err
    }
}

fn communicate(command: &mut Command, input: &str) -> Run {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    Run {
        status: output
            .status
            .code()
            .expect("the program should not be killed"),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The answer of a function of `tests/oracle/oracle.py`.
pub fn oracle<T: DeserializeOwned>(function: &str, input: &Value) -> T {
    let python = std::env::var_os("SILLAGE_PYTHON").expect("`make test-full` sets SILLAGE_PYTHON");
    let mut command = Command::new(python);
    command
        .arg(root().join("tests/oracle/oracle.py"))
        .arg(function);
    serde_json::from_str(&communicate(&mut command, &input.to_string()).ok()).unwrap()
}

/// Where the second tier finds the data sets.
pub fn data_folder() -> PathBuf {
    Settings::load().unwrap().data
}

/// As it was published.
pub fn leffingwell() -> &'static Dataset {
    static DATA: LazyLock<Dataset> = LazyLock::new(|| {
        data::load(
            "leffingwell",
            &data::LoadOptions {
                structures: data::Structures::Published,
                ..Default::default()
            },
            &Settings::load().unwrap(),
            &Job::default(),
        )
        .unwrap()
    });
    &DATA
}

/// A user who has fetched the data sets.
pub fn with_data() -> User {
    User::new().with(
        "SILLAGE_DATA",
        std::path::absolute(data_folder()).unwrap().display(),
    )
}
