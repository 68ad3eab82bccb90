//! Sillage as a library: what a molecule smells of, why, and what to change. Start with [`Context`].
//!
//! Each module imports only from those before it in this list: [`host`], [`table`], [`identity`], [`data`],
//! [`model`], [`neighbors`], [`explain`], [`design`], [`map`], [`verbs`]. Nothing here prints.

mod context;
pub mod data;
pub mod design;
pub mod explain;
pub mod formula;
pub mod host;
pub mod identity;
pub mod map;
pub mod model;
pub mod neighbors;
pub mod regulation;
pub mod table;
pub mod verbs;

pub use context::Context;
pub use sillage_base as base;
pub use sillage_chem as chem;
pub use sillage_learn as learn;
