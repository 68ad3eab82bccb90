//! Results with named fields and a display of their own: those of `why` and `why_scent`, and those
//! that a script composes.

use itertools::Itertools;
use rhai::{Dynamic, Map};
use sillage_core::explain::{Contrast, Membership, Scent};

use sillage_core::formula::Drivers;
use sillage_core::table::Table;
use sillage_core::verbs::Explanation;
use sillage_report::text::{Narrated, Subject, Summary};
use sillage_report::{Block, View};

use super::value::{Field, ToScript, Value, field};
use super::{AnyTable, Listing};
use crate::script::Outcome;

/// Named fields, with a display of their own.
#[derive(Clone, Default)]
pub struct Document {
    pub(crate) fields: Map,
    pub(crate) blocks: Vec<Block>,
    /// The rows that it was given, or else those of its first part that has any.
    pub(crate) rows: Option<Table>,
    /// What its text is about, if `why` or `why_scent` made it.
    pub(crate) subject: Option<Subject>,
}

impl From<Vec<Block>> for Document {
    fn from(blocks: Vec<Block>) -> Self {
        Self {
            blocks,
            ..Self::default()
        }
    }
}

/// The fields of `value` that have these names.
fn fields_of<T: Value>(value: &T, names: &[&str]) -> Outcome<Map> {
    let fields = T::fields()
        .into_iter()
        .filter(|field| names.contains(&field.name));
    fields
        .map(|field| Ok((field.name.into(), (field.get)(value)?)))
        .try_collect()
}

impl Document {
    /// Its fields are those `names` of its main `part`, and those of the summary.
    fn narrating<T: View + Into<Subject> + Clone>(
        narrated: &Narrated<T>,
        part: &impl Value,
        names: &[&str],
    ) -> Outcome<Self> {
        let words = fields_of::<Summary>(&narrated.summary, &["text", "writer", "note"])?;
        Ok(Self {
            fields: fields_of(part, names)?.into_iter().chain(words).collect(),
            blocks: narrated.blocks(),
            rows: part.rows(),
            subject: Some(narrated.result.clone().into()),
        })
    }

    /// What `why` gives.
    pub fn of_explanation(narrated: &Narrated<Explanation>) -> Outcome<Self> {
        let Explanation {
            membership,
            surrogate,
            attribution,
            counterfactuals,
        } = &narrated.result;
        let (verdict, extra): (&[&str], _) = match attribution {
            Some(shares) => (&["grade"], ("shap", shares.clone().to_script()?)),
            None => (
                &["threshold", "present"],
                ("probability", surrogate.question.score().into()),
            ),
        };
        let names = [&["molecule", "label", "score", "findings"], verdict].concat();
        let mut document = Self::narrating(narrated, surrogate, &names)?;
        let flips = AnyTable::from(Listing::Counterfactuals(counterfactuals.clone()));
        let family = membership.iter().find_map(Membership::family);
        let relatives = membership.iter().flat_map(Membership::relatives);
        let more = [
            extra,
            ("counterfactuals", flips.to_script()?),
            ("family", family.map(|it| it.rule.name()).to_script()?),
            (
                "relatives",
                relatives
                    .map(|it| it.name.clone())
                    .collect_vec()
                    .to_script()?,
            ),
        ];
        document
            .fields
            .extend(more.map(|(name, value)| (name.into(), value)));
        Ok(document)
    }

    /// What it gives for a formula.
    pub fn of_drivers(narrated: &Narrated<Drivers>) -> Outcome<Self> {
        let names = Drivers::fields()
            .iter()
            .map(|field| field.name)
            .collect_vec();
        Self::narrating(narrated, &narrated.result, &names)
    }

    /// What `why_scent` gives for one scent.
    pub fn of_scent(narrated: &Narrated<Scent>) -> Outcome<Self> {
        let names = [
            "label",
            "families",
            "unexplained",
            "nearest",
            "findings",
            "examples",
            "molecules",
            "neighbors",
            "correlation",
            "auroc",
            "recall",
            "trusted",
        ];
        Self::narrating(narrated, &narrated.result, &names)
    }

    /// What it gives for two.
    pub fn of_contrast(narrated: &Narrated<Contrast>) -> Outcome<Self> {
        Self::narrating(
            narrated,
            &narrated.result,
            &["labels", "findings", "common"],
        )
    }
}

impl View for Document {
    fn blocks(&self) -> Vec<Block> {
        self.blocks.clone()
    }
}

impl Value for Document {
    const NAME: &str = "Document";

    fn fields() -> Vec<Field<Self>> {
        vec![field(
            "fields",
            "all its fields, as a map; each also follows a dot",
            |document: &Self| Dynamic::from_map(document.fields.clone()),
        )]
    }

    fn rows(&self) -> Option<Table> {
        self.rows.clone()
    }
}
