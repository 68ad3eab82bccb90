//! The native functions, a module for each topic. Their doc comments are the help.

#![expect(
    clippy::unwrap_used,
    reason = "`export_module` unwraps each `&mut` argument"
)]

mod arguments;
mod closure;
mod curation;
mod data;
mod descriptors;
mod design;
mod document;
mod evaluation;
mod explain;
mod files;
mod formula;
mod map;
mod math;
mod model;
mod molecule;
mod output;
mod picture;

mod plot;
mod pubchem;
mod reshape;
mod scent;
mod shap;
mod table;
mod text;
mod training;
mod tuning;
mod verbs;

use rhai::{Engine, Module, exported_module};

pub(super) fn topics() -> Vec<(&'static str, Module)> {
    vec![
        ("Start here", exported_module!(verbs::functions)),
        ("Molecules", exported_module!(molecule::functions)),
        ("Descriptors", exported_module!(descriptors::functions)),
        ("Models", exported_module!(model::functions)),
        ("Training", exported_module!(training::functions)),
        ("Evaluation", exported_module!(evaluation::functions)),
        ("Tuning", exported_module!(tuning::functions)),
        ("Explanations", exported_module!(explain::functions)),
        ("Design", exported_module!(design::functions)),
        ("Formulas", exported_module!(formula::functions)),
        ("Shapley values", exported_module!(shap::functions)),
        ("Scents", exported_module!(scent::functions)),
        ("Words", exported_module!(text::functions)),
        ("Pictures", exported_module!(picture::functions)),
        ("Plots of tables", exported_module!(plot::functions)),
        ("Maps", exported_module!(map::functions)),
        ("Data", exported_module!(data::functions)),
        ("Files", exported_module!(files::functions)),
        ("Curation", exported_module!(curation::functions)),
        ("PubChem", exported_module!(pubchem::functions)),
        ("Tables", exported_module!(table::functions)),
        (
            "Reshaping and joining tables",
            exported_module!(reshape::functions),
        ),
        ("Numbers", exported_module!(math::functions)),
        ("Documents", exported_module!(document::functions)),
        ("Output", exported_module!(output::functions)),
    ]
}

/// What an exported module cannot declare.
pub(super) fn register_extras(engine: &mut Engine) {
    molecule::register_string_fields(engine);
    table::register_iterator(engine);
}
