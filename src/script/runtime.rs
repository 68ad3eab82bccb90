//! What every function of a session can reach.

use std::ops::Deref;
use std::sync::Arc;

use rhai::{Engine, NativeCallContext};
use sillage_base::memory::Allowance;
use sillage_core::Context;
use sillage_report::Layout;
use sillage_report::text::Llm;

use super::help::Manual;
use super::lookups::Lookups;
use super::traps::Assignments;

/// Where a script's output goes.
pub trait Console: Send + Sync {
    /// What it can show now.
    fn layout(&self) -> Layout;

    /// Writes `text` as it is.
    fn write(&self, text: &str);

    /// Writes CSV or JSON, which may hold characters that a terminal must not get.
    fn write_data(&self, text: &str) {
        self.write(text);
    }
}

/// The library's context, and what the interpreter adds to it.
pub(super) struct Runtime {
    pub context: Context,
    pub allowance: Arc<Allowance>,
    pub console: Arc<dyn Console>,
    pub assignments: Assignments,
    pub lookups: Lookups,
    pub manual: Manual,
    pub llm: Option<Llm>,
}

impl Deref for Runtime {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Runtime {
    /// The runtime of the session in which a call is made.
    pub fn of(call: &NativeCallContext) -> Arc<Self> {
        Self::of_engine(call.engine())
    }

    /// The runtime of the session that has this engine.
    pub fn of_engine(engine: &Engine) -> Arc<Self> {
        let tag = engine.default_tag().clone();
        tag.try_cast()
            .expect("an engine's tag should be its runtime")
    }
}
