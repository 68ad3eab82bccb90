//! Explanations of whole scents.

use itertools::Itertools;
use serde_json::json;
use sillage_core::explain::{Contrast, Family, Scent};
use sillage_core::table::Table;

use super::value::{Field, Value, field};

/// A family as it is stored, and what its row in `.families` derives from that.
fn family(family: &Family) -> serde_json::Value {
    let mut json = json!(family);
    json["name"] = json!(family.rule.name());
    json["precision"] = json!(family.held_out.precision());
    json["coverage"] = json!(family.held_out.coverage());
    json
}

impl Value for Scent {
    const NAME: &str = "Scent";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("label", "the scent", |scent: &Self| scent.label.clone()),
            field(
                "families",
                "a Table of its structural families: name, rule, molecules, precision, coverage, examples, near_miss, agreement, stability, checked",
                |scent: &Self| scent.families.table(),
            ),
            field(
                "unexplained",
                "the share of its molecules that no family holds",
                |scent: &Self| scent.families.unexplained(),
            ),
            field(
                "nearest",
                "the scent that most often goes with it",
                |scent: &Self| scent.nearest.as_ref().map(|it| it.label.clone()),
            ),
            field(
                "findings",
                "a Table of what raises it, then what lowers it: name, smarts, effect, t, share, telling",
                Self::table,
            ),
            field(
                "examples",
                "the bundled odorants that the model scores highest for it",
                |scent: &Self| scent.examples.clone(),
            ),
            field(
                "molecules",
                "the number of molecules that have it",
                |scent: &Self| scent.molecules,
            ),
            field(
                "neighbors",
                "the number of neighbors that the findings rest on",
                |scent: &Self| scent.neighbors,
            ),
            field(
                "correlation",
                "the weighted correlation between the surrogate and the model",
                |scent: &Self| scent.correlation,
            ),
            field(
                "auroc",
                "the model's held-out AUROC for it",
                |scent: &Self| scent.auroc,
            ),
            field(
                "recall",
                "the model's held-out recall for it",
                |scent: &Self| scent.recall,
            ),
            field(
                "trusted",
                "whether the AUROC is over 0.8 and the recall over 70%",
                Self::trusted,
            ),
            field(
                "shares",
                "the share of its molecules that have each feature",
                |scent: &Self| json!(scent.shares),
            ),
            field("model", "the model's name", |scent: &Self| {
                scent.model.clone()
            }),
            field(
                "checksum",
                "the SHA-256 of the model's file",
                |scent: &Self| scent.checksum.clone(),
            ),
            field("data", "the name of the data", |scent: &Self| {
                scent.data.clone()
            }),
            field("options", "how it was made", |scent: &Self| {
                json!(scent.options)
            }),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }

    fn json(&self) -> Option<serde_json::Value> {
        let mut json = json!(self);
        json["trusted"] = json!(self.trusted());
        json["unexplained"] = json!(self.families.unexplained());
        json["families"] = json!(self.families.list.iter().map(family).collect_vec());
        Some(json)
    }
}

impl Value for Contrast {
    const NAME: &str = "Contrast";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("labels", "the two scents", |contrast: &Self| {
                contrast
                    .scents
                    .iter()
                    .map(|scent| scent.label.clone())
                    .collect_vec()
            }),
            field(
                "findings",
                "a Table of what separates them: name, smarts, toward, share, other_share, z",
                Self::table,
            ),
            field(
                "common",
                "the names of the features that raise both alike",
                |contrast: &Self| {
                    contrast
                        .common
                        .iter()
                        .map(|feature| feature.name.clone())
                        .collect_vec()
                },
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }
}
