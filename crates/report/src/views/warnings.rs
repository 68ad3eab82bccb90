//! The warnings of many predictions, as footnotes to their table.

use itertools::Itertools;
use sillage_core::identity::name_or_smiles;
use sillage_core::model::Prediction;

use crate::Block;

/// Further warnings share the last footnote.
const MAX_FOOTNOTES: usize = 5;

pub(super) struct Footnotes {
    warnings: Vec<String>,
    /// Whether two of the molecules differ only in their stereocentres, and so have the same scores.
    has_twins: bool,
}

impl Footnotes {
    pub fn of<'a>(predictions: impl Iterator<Item = &'a Prediction> + Clone) -> Self {
        let trained = predictions
            .clone()
            .filter(|it| it.applicability.is_some())
            .map(|it| &it.molecule);
        Self {
            warnings: predictions
                .filter_map(Prediction::warning)
                .unique()
                .take(MAX_FOOTNOTES + 1)
                .collect(),
            has_twins: !trained
                .unique()
                .map(|molecule| molecule.graph().signature())
                .all_unique(),
        }
    }

    /// The name of the molecule, with the number of its footnote if it has one.
    pub fn name(&self, prediction: &Prediction) -> String {
        let name = name_or_smiles(&prediction.molecule);
        let place = |warning: String| {
            self.warnings
                .iter()
                .position(|own| *own == warning)
                .unwrap_or(MAX_FOOTNOTES)
        };
        prediction.warning().map(place).map_or_else(
            || name.to_owned(),
            |place| format!("{name} [{}]", place + 1),
        )
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        let footnote = |(place, warning): (usize, &String)| {
            let others =
                "These are outside what the model knows too; the column `warning` says why.";
            Block::Caution(format!(
                "[{}] {}",
                place + 1,
                if place < MAX_FOOTNOTES {
                    warning
                } else {
                    others
                }
            ))
        };
        let twins = "Stereocentres are not read: enantiomers get the same prediction, though they can smell different.";
        self.warnings
            .iter()
            .enumerate()
            .map(footnote)
            .chain(self.has_twins.then(|| Block::Aside(twins.to_owned())))
    }
}
