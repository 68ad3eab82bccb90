//! How well a model did.

use sillage_base::english::counted;
use sillage_core::model::{Evaluation, Metrics, Overlap};
use sillage_learn::calibration::LEAST_MEASURED;

use crate::{Block, View};

impl View for Evaluation {
    fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![
            Block::Heading(format!("Model \"{}\" on {}", self.model, self.data)),
            Block::Table(self.averages()),
        ];
        blocks.extend(self.by_source().map(Block::Table));
        let cases = counted(self.figures.cases(), "prediction");
        let mut notes = vec![match &self.figures {
            Metrics::Labels(scores) => {
                let scored = scores
                    .labels
                    .iter()
                    .filter(|label| label.scores.is_some())
                    .count();
                format!(
                    "{cases} of {}; .by_label has each.",
                    counted(scored, "label")
                )
            }
            Metrics::Number(scores) if scores.grades.is_some() => {
                blocks.extend(self.confusion_table().map(Block::Table));
                format!(
                    "{cases}, with a column for each predicted grade. The first four figures are of rounded scores."
                )
            }
            Metrics::Number(scores) if scores.mse.is_none() => format!(
                "{cases}. The data has another scale than the model, so only correlations apply."
            ),
            Metrics::Number(_) => format!("{cases}."),
            Metrics::Numbers(each) => {
                blocks.extend(self.by_label().map(Block::Table));
                format!(
                    "The first row is the mean over {}. Gaps and bounds are not scored.",
                    counted(each.len(), "number")
                )
            }
        }];
        notes.extend(self.auroc_interval.map(|[low, high]| {
            format!("The 95% bootstrap interval of the macro AUROC is {low:.3} to {high:.3}.")
        }));
        notes.extend(self.figures.calibration().map(|error| {
            format!("Probabilities above {LEAST_MEASURED} are off by {error:.3} on average.")
        }));
        match self.overlap {
Some(Overlap { molecules, scored: true }) => blocks.push(Block::Caution(format!("The starting model had learned from {molecules} of these molecules, and too few are new to it to be scored alone. Expect lower figures on new molecules."))),
Some(Overlap { molecules, .. }) => notes.push(format!("The starting model had learned from {molecules} more, which are not scored.")),
None => {} }
        notes.extend(self.single_auroc.map(|auroc| {
            format!("One net on one fold has a macro AUROC of {auroc:.4} on average.")
        }));
        notes.extend(self.seen.filter(|&seen| seen > 0).map(|seen| {
            format!("{seen} of the molecules have the fingerprint of a training molecule.")
        }));
        blocks.push(Block::Aside(notes.join(" ")));
        blocks
    }
}
