//! The outside world: cancellation and progress, settings, files, HTTP and randomness.

pub mod files;
pub mod http;
mod job;
pub mod random;
mod settings;
pub mod suggest;

pub use job::{Cancelled, Job, Meter, Progress, Stage, Unit};
pub use settings::{Settings, SettingsError};
