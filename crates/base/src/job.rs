//! Cancellation, progress and warnings for long work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::memory::{Allowance, OutOfMemory};

/// How often a wait looks for a cancellation.
pub const POLL: Duration = Duration::from_millis(50);

/// The user asked for the work to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

/// What a stage's total counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Molecules, epochs or other steps.
    Steps,
    /// Bytes.
    Bytes,
}

/// Shows how work is going. The library never prints; a front end supplies one of these.
pub trait Progress: Send + Sync {
    /// Starts a stage, which ends when its meter is dropped.
    fn start(&self, title: &str, total: u64, unit: Unit) -> Box<dyn Meter>;

    /// Tells the user something that is not part of a result.
    fn warn(&self, message: &str);
}

/// The display of one stage.
pub trait Meter: Send + Sync {
    /// Records that `steps` more are done.
    fn advance(&self, steps: u64);
}

/// A handle through which long work reports progress and learns that it should stop.
///
/// The default is silent. Clones share one cancellation flag.
#[derive(Clone, Default)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    round: Arc<AtomicU64>,
    progress: Option<Arc<dyn Progress>>,
    hides_stages: bool,
    allowance: Option<Arc<Allowance>>,
}

impl Job {
    /// A job that reports to `progress`.
    pub fn new(progress: impl Progress + 'static) -> Self {
        Self {
            progress: Some(Arc::new(progress)),
            ..Self::default()
        }
    }

    /// The same job without its display, for the small pieces of a stage that has its own.
    pub fn quiet(&self) -> Self {
        Self {
            progress: None,
            ..self.clone()
        }
    }

    /// The same job with its warnings, but without its stages.
    pub fn without_stages(&self) -> Self {
        Self {
            hides_stages: true,
            ..self.clone()
        }
    }

    /// The same job with a limit on its memory.
    pub fn within(&self, allowance: Arc<Allowance>) -> Self {
        Self {
            allowance: Some(allowance),
            ..self.clone()
        }
    }

    /// Fails if `what`, which is about to take so many bytes, is past the job's limit.
    pub fn afford(&self, what: &str, bytes: u64) -> Result<(), OutOfMemory> {
        let allowance = self.allowance.as_ref();
        allowance.map_or(Ok(()), |allowance| allowance.grant(what, bytes))
    }

    /// Asks the work to stop at its next check.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Begins the next round of work, such as an input at the prompt, and forgets an earlier cancellation.
    pub fn reset(&self) {
        self.cancelled.store(false, Ordering::Relaxed);
        self.round.fetch_add(1, Ordering::Relaxed);
    }

    /// The number of rounds that have begun.
    pub fn round(&self) -> u64 {
        self.round.load(Ordering::Relaxed)
    }

    /// Fails once the job is cancelled.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Cancelled)
        } else {
            Ok(())
        }
    }

    /// Waits, unless the job is cancelled.
    pub fn sleep(&self, duration: Duration) -> Result<(), Cancelled> {
        let start = Instant::now();
        while let Some(left) = duration.checked_sub(start.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(POLL));
        }
        Ok(())
    }

    /// Passes a warning on to the user.
    pub fn warn(&self, message: &str) {
        if let Some(progress) = &self.progress {
            progress.warn(message);
        }
    }

    /// Starts a stage of `total` steps.
    pub fn stage(&self, title: &str, total: usize) -> Stage<'_> {
        self.stage_in(title, total as u64, Unit::Steps)
    }

    /// Starts a stage whose total counts `unit`. A total of 0 is one that is not known.
    pub fn stage_in(&self, title: &str, total: u64, unit: Unit) -> Stage<'_> {
        let progress = self.progress.as_ref().filter(|_| !self.hides_stages);
        Stage {
            job: self,
            meter: progress.map(|progress| progress.start(title, total, unit)),
        }
    }
}

/// One stage of a [`Job`], shared by the threads that work on it.
pub struct Stage<'job> {
    job: &'job Job,
    meter: Option<Box<dyn Meter>>,
}

impl Stage<'_> {
    /// Records that `steps` more are done, and fails once the job is cancelled.
    pub fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        if let Some(meter) = &self.meter {
            meter.advance(steps as u64);
        }
        self.job.check()
    }

    /// Maps `items` on every core, in order, one step each.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>, Cancelled> {
        use rayon::prelude::*;
        items
            .par_iter()
            .map(|item| self.advance(1).map(|()| work(item)))
            .collect()
    }
}
