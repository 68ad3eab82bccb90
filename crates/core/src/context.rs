//! The settings, the data folder and the threads that a piece of work uses.

use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use sillage_base::Job;

use crate::data::public::known::Archive;
use crate::data::{self, DataError, Dataset, Library, LoadOptions};
use crate::design::Precedents;
use crate::host::Settings;
use crate::model::ModelError;
use crate::regulation::Regulations;

/// Everything that the library needs from its surroundings. Clones share the threads and what was read.
///
/// A process may have several, each with its own data folder. The bundled models and the registry of
/// identities never change, so they are read once for all.
#[derive(Clone)]
pub struct Context {
    /// The data folder, the seed and the other settings.
    pub settings: Arc<Settings>,
    /// Where progress and warnings go, and how the work is stopped.
    pub job: Job,
    archive: Arc<Archive>,
    regulations: Arc<Regulations>,
    precedents: Arc<OnceLock<Precedents>>,
    pool: Arc<ThreadPool>,
}

impl Context {
    /// A context with a pool of as many threads as `settings` ask for.
    pub fn new(settings: Settings, job: Job) -> Result<Self, ThreadPoolBuildError> {
        Self::build(settings, job, ThreadPoolBuilder::new())
    }

    /// The same, with the calling thread as one of the pool for the rest of its life. All that it does
    /// then uses the pool without [`install`](Self::install), and keeps its own stack.
    pub fn on_this_thread(settings: Settings, job: Job) -> Result<Self, ThreadPoolBuildError> {
        Self::build(settings, job, ThreadPoolBuilder::new().use_current_thread())
    }

    fn build(
        settings: Settings,
        job: Job,
        pool: ThreadPoolBuilder,
    ) -> Result<Self, ThreadPoolBuildError> {
        sillage_chem::set_up();
        let (threads, settings) = (settings.threads.map_or(0, usize::from), Arc::new(settings));
        Ok(Self {
            archive: Archive::new(settings.clone()).into(),
            regulations: Regulations::new(settings.data.clone()).into(),
            precedents: Arc::default(),
            pool: pool.num_threads(threads).build()?.into(),
            settings,
            job,
        })
    }

    /// Runs `work` so that whatever it does in parallel uses this context's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// What the data sets record of their odorants.
    pub fn archive(&self) -> &Arc<Archive> {
        &self.archive
    }

    /// What IFRA and the EU say of molecules.
    pub fn regulations(&self) -> &Regulations {
        &self.regulations
    }

    /// The known odorants, cut into the fragments that `design` exchanges.
    pub(crate) fn precedents(&self) -> Result<&Precedents, ModelError> {
        if let Some(known) = self.precedents.get() {
            return Ok(known);
        }
        let made = self.install(|| Precedents::gather(self))?;
        Ok(self.precedents.get_or_init(|| made))
    }

    /// A public data set by its name, or the user's own by the path of a file.
    pub fn dataset(&self, name: &str, options: &LoadOptions) -> Result<Dataset, DataError> {
        self.install(|| data::load(name, options, &self.settings, &self.job))
    }

    /// The molecules of a public data set or of a file.
    pub fn library(&self, name: &str) -> Result<Library, DataError> {
        self.install(|| Library::open(name, &self.settings, &self.job))
    }

    /// The bundled odorants, and those of the data sets if they are there.
    pub fn known_odorants(&self) -> Result<Library, DataError> {
        self.install(|| Library::known(&self.archive, &self.job))
    }
}
