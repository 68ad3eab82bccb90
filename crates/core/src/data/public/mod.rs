//! The public data sets: where their files come from, and how each is curated.

pub mod catalog;
pub(super) mod corrections;
pub mod facts;
mod goodscents;
mod keywords;
pub mod known;
pub(super) mod notes;
pub(super) mod physical;
pub mod strength;
