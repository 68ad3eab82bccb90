//! Explanations of whole scents.

use sillage_base::english::{counted, percent};
use sillage_core::explain::{Contrast, Scent, ScentFinding};
use sillage_core::identity::resolve;
use sillage_core::table::{Cell, Table};

use super::{family, illustrate};
use crate::picture::{Drawing, Picture};
use crate::{Block, View};

/// The most findings on each side that a display shows. The published method has scores of them.
const MAX_SHOWN: usize = 8;

/// The pictures of a scent that has no families, for a report.
fn plates(scent: &Scent) -> Vec<Block> {
    let examples = scent.examples.iter().filter_map(|name| resolve(name).ok());
    let drawings: Vec<Drawing> = examples
        .map(|molecule| illustrate::named(&molecule))
        .collect();
    let examples = (!drawings.is_empty()).then(|| Picture::of_molecules("", drawings));
    [illustrate::scent(scent)]
        .into_iter()
        .chain(examples)
        .map(Block::Picture)
        .collect()
}

impl View for Scent {
    fn blocks(&self) -> Vec<Block> {
        let heading = Block::Heading(format!("Why molecules are called {}", self.label));
        let source = Block::source(&self.model, Some(self.options.sampling.seed));
        [
            vec![heading],
            family::families(self),
            findings(self),
            vec![source],
        ]
        .concat()
    }
}

/// What the surrogate found.
fn findings(scent: &Scent) -> Vec<Block> {
    let heading = Block::Heading(
        "What moves the model's score, on average over all its molecules".to_owned(),
    );
    let basis = counted(scent.neighbors, "neighbor");
    if scent.findings.is_empty() {
        return vec![
            heading,
            Block::Paragraph(format!("Nothing significant among {basis}.")),
        ];
    }
    let side = |raises: bool| {
        scent
            .findings
            .iter()
            .filter(move |finding| finding.telling && (finding.effect > 0.0) == raises)
            .take(MAX_SHOWN)
    };
    let row = |finding: &ScentFinding| -> [Cell; 5] {
        let side = if finding.effect > 0.0 {
            "for"
        } else {
            "against"
        };
        [
            side.into(),
            finding.feature.name.as_str().into(),
            finding.effect.into(),
            finding.t.into(),
            finding.share.into(),
        ]
    };
    let shown = Table::new(
        ["", "name", "effect", "t", "share"],
        side(true).chain(side(false)).map(row),
    );
    let others = match scent.findings.len() - shown.rows().len() {
        0 => String::new(),
        count => format!(" .findings has {count} more, which say less about this scent."),
    };
    let aside = Block::Aside(format!(
        "The share is that of the scent's typical molecules that have the feature. The fit correlates {:.2} with the model on {basis} ({}).{others}",
        scent.correlation, scent.data
    ));
    let table = (!shown.rows().is_empty()).then_some(Block::Table(shown));
    let plates = (scent.families.list.is_empty()).then(|| Block::InReport(plates(scent)));
    [Some(heading), table, Some(aside), plates]
        .into_iter()
        .flatten()
        .collect()
}

impl View for Contrast {
    fn blocks(&self) -> Vec<Block> {
        let [first, second] = self.scents.each_ref().map(|scent| scent.label.as_str());
        let heading = Block::Heading(format!("What separates {first} from {second}"));
        if self.differences.is_empty() {
            return vec![heading, Block::Paragraph("Nothing significant.".to_owned())];
        }
        let rows = self.differences.iter().map(|difference| -> [Cell; 5] {
            [
                difference.feature.name.as_str().into(),
                self.scents[difference.toward].label.as_str().into(),
                percent(difference.shares[0]).into(),
                percent(difference.shares[1]).into(),
                difference.z.into(),
            ]
        });
        vec![
            heading,
            Block::Table(Table::new(
                [
                    "name",
                    "toward",
                    &format!("of {first}"),
                    &format!("of {second}"),
                    "z",
                ],
                rows,
            )),
            Block::Aside(
                "Each favors one scent in the model, and more of that scent's molecules have it."
                    .to_owned(),
            ),
        ]
    }
}
