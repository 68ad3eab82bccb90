//! The explanations of the bundled model, as `scripts/explain_scents.rhai` wrote them.

use std::sync::LazyLock;

use super::{Scent, ScentOptions};
use crate::model::Model;

static SCENTS: LazyLock<Vec<Scent>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../models/scent.explanations.json"))
        .expect("the bundled explanations should be sound")
});

/// The explanation of each output of `model`, if they are bundled and were made with `options`.
pub fn bundled_scents(model: &dyn Model, options: &ScentOptions) -> Option<&'static [Scent]> {
    let first = SCENTS.first()?;
    (first.options == *options && first.checksum == model.checksum()).then_some(&SCENTS)
}
