//! The library and the program, used as a user would.
//!
//! The ignored tests are the second tier: `make test-full` runs them.
#![allow(clippy::unwrap_used)]

mod cards;
mod cells;
mod command_line;
mod data;
mod descriptors;
mod design;
mod edits;
mod evidence;
mod examples;
mod explanations;
mod fact_check;
mod families;
mod fast_paths;
mod files;
mod formula_files;
mod formulas;
mod identities;
mod identity_rows;
mod installing;
mod language;
mod learners;
mod library;
mod limits;
mod llm;
mod manual;
mod maps;
mod models;
mod molecules;
mod neighbors;
mod numerics;
mod observations;
mod own_models;
mod panel;
mod pictures;
mod potency;
mod prompt;
mod pubchem;
mod reshaping;
mod saving;
mod scent_model;
mod scents;
mod screening;
mod scripts;
mod selfies;
mod server;
mod shap;
mod sources;
mod strength;
mod support;
mod thresholds;
mod tuning;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
