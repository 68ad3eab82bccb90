//! The library's types as values of the language. Each lists its fields once, for getters, JSON, help
//! and suggestions alike.

mod chem;
mod data;
mod document;
mod evaluation;
mod formula;
mod listing;
mod map;
mod model;
mod picture;
mod potency;
mod prediction;
mod scent;
mod shap;
mod study;
mod surrogate;
mod table;
mod text;
mod value;

pub use document::Document;
pub use listing::Listing;
pub use model::{AnyModel, CLOSURE};
pub use prediction::many;
pub use table::{AnyTable, row, row_place, rows};
pub use value::{Field, ToScript, Value, from_cell};
