//! The explanations of the bundled scent model, as `scripts/explain_scents.rhai` wrote them.

use std::sync::LazyLock;

use super::{Scent, ScentOptions};
use crate::data::words;
use crate::model::Model;
use crate::model::bundled::{self, PERFUMERY, SCENT};

static SCENTS: LazyLock<Vec<Scent>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../models/scent.explanations.json"))
        .expect("the bundled explanations should be sound")
});

/// The explanations of the outputs of `model` at `indices`, if they are bundled and were made with `options`.
pub fn bundled_scents(
    model: &dyn Model,
    indices: &[usize],
    options: &ScentOptions,
) -> Option<Vec<Scent>> {
    let checksum = |name: &str| bundled::open(name).ok()?.checksum();
    if ![SCENT, PERFUMERY].contains(&model.name()) || model.checksum() != checksum(model.name()) {
        return None;
    }
    SCENTS
        .first()
        .filter(|first| first.options == *options && first.checksum == checksum(SCENT))?;
    let scent = |&index: &usize| {
        let label = model.outputs()[index].label.clone();
        let found = words::find(SCENTS.iter().map(|scent| scent.label.as_str()), &label)?;
        Some(Scent {
            label,
            model: model.name().to_owned(),
            checksum: model.checksum(),
            ..SCENTS[found].clone()
        })
    };
    indices.iter().map(scent).collect()
}
