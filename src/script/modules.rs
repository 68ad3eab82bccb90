//! Finding the user's modules.

use std::sync::{Arc, Mutex, PoisonError};

use rhai::module_resolvers::FileModuleResolver;
use rhai::{Engine, Module, ModuleResolver, Position};

use super::{Outcome, fail};

/// Rhai's resolver of files, which would follow a circle of imports until the stack ends.
pub(super) struct Modules {
    files: FileModuleResolver,
    /// The imports that are under way.
    depth: Mutex<usize>,
}

/// Only a circle goes deeper.
const MAX_DEPTH: usize = 16;

impl Modules {
    pub fn new() -> Self {
        Self {
            files: FileModuleResolver::new(),
            depth: Mutex::new(0),
        }
    }
}

impl ModuleResolver for Modules {
    fn resolve(
        &self,
        engine: &Engine,
        source: Option<&str>,
        path: &str,
        position: Position,
    ) -> Outcome<Arc<Module>> {
        let depth = || self.depth.lock().unwrap_or_else(PoisonError::into_inner);
        if *depth() == MAX_DEPTH {
            return fail(format!(
                "imports nest more than {MAX_DEPTH} deep: \"{path}\" may import itself, directly or through others"
            ));
        }
        *depth() += 1;
        let module = self.files.resolve(engine, source, path, position);
        *depth() -= 1;
        module
    }
}
