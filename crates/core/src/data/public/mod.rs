//! The public data sets: where their files come from, and how each is curated.

pub mod catalog;
pub(super) mod corrections;
mod enantiomers;
pub mod facts;
pub(crate) mod files;
mod goodscents;
mod keywords;
pub mod known;
pub(crate) mod mixtures;
pub(super) mod notes;
pub mod physical;
pub mod potency;
pub mod strength;
