//! The display of each kind of result, and the pictures that go with it.

mod card;
mod chem;
pub mod design;
mod evaluation;
mod explain;
pub mod family;
pub mod formula;
pub mod illustrate;
pub mod map;
pub mod model;
mod numbers;
pub mod potency;
mod scent;
pub mod screen;
mod shap;
mod smell;
pub mod study;
mod text;
mod warnings;
