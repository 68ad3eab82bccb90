//! A material's card: what it is, what is recorded of it, and what is predicted.

use itertools::Itertools;
use sillage_core::data::public::facts::Topic;
use sillage_core::data::public::known::{Known, Relation};
use sillage_core::identity::{name_or_smiles, registry};
use sillage_core::model::{Output, Prediction};
use sillage_core::table::{Cell, Table};
use sillage_core::verbs::{Card, Smell};

use super::smell::{HOW_TO_FETCH, bar, caveats, circumstances, name_of, odor, reading};
use super::{illustrate, numbers};
use crate::{Block, View};

/// The most synonyms that are shown.
const MAX_NAMES: usize = 6;
/// The most stereoisomers that get a line.
const MAX_ISOMERS: usize = 4;
/// At least this many notes are shown, whether or not they reach their thresholds.
const LEAST_NOTES: usize = 5;

/// Each fact with its source.
fn facts(known: &Known) -> Block {
    Block::fields(known.facts.iter().map(|fact| {
        (
            fact.topic.name(),
            format!("{} ({})", fact.text, fact.source),
        )
    }))
}

fn recorded(smell: &Smell) -> Vec<Block> {
    let (entries, mut blocks) = (smell.recorded(), Vec::new());
    let (near, isomers): (Vec<_>, Vec<_>) = entries
        .iter()
        .partition(|entry| entry.0 != Relation::Isomer);
    for &&(relation, known) in &near {
        let heading = match relation {
            Relation::Same => "Recorded".to_owned(),
            Relation::Mirror => format!("Recorded of its mirror image, {}", name_of(known)),
            _ => format!("Recorded of {}, the mixture of isomers", name_of(known)),
        };
        blocks.extend([Block::Heading(heading), facts(known)]);
    }
    let line = |known: &Known| {
        Some([
            name_of(known).into(),
            odor(known, &smell.prediction)?.into(),
        ])
    };
    let isomers: Vec<[Cell; 2]> = isomers
        .iter()
        .filter_map(|entry| line(entry.1))
        .take(MAX_ISOMERS)
        .collect();
    blocks.extend(
        (!isomers.is_empty())
            .then(|| Block::Table(Table::new(["stereoisomer", "recorded"], isomers))),
    );
    if !entries
        .iter()
        .any(|entry| entry.1.on(Topic::Notes).next().is_some())
    {
        let nearest = smell.evidence().into_iter().filter_map(|near| {
            Some([
                name_of(near.known).into(),
                near.similarity.into(),
                odor(near.known, &smell.prediction)?.into(),
            ])
        });
        let nearest: Vec<[Cell; 3]> = nearest.collect();
        if !nearest.is_empty() {
            blocks.push(Block::Paragraph(
                "The data sets record no notes of this molecule.".to_owned(),
            ));
            blocks.push(Block::Table(Table::new(
                ["nearest known", "similarity", "recorded"],
                nearest,
            )));
        }
    }
    blocks.extend((!smell.has_all_records()).then(|| Block::Paragraph(HOW_TO_FETCH.to_owned())));
    blocks
}

fn predicted(prediction: &Prediction) -> Vec<Block> {
    let shown = prediction
        .ranked()
        .enumerate()
        .filter(|(rank, (output, score))| *rank < LEAST_NOTES || output.accepts(*score));
    let row = |(_, (output, score)): (usize, (&Output, f64))| -> [Cell; 7] {
        [
            output.label.as_str().into(),
            score.into(),
            prediction.spread(output).into(),
            bar(score).into(),
            output.threshold.into(),
            output.accepts(score).into(),
            output.skill.map(|skill| skill.auroc).into(),
        ]
    };
    let legend = "A note is present from its threshold up. ± is the spread within the ensemble, and AUROC its skill on held-out molecules: 0.5 is chance.";
    let mut blocks = vec![Block::Heading("Predicted".to_owned())];
    blocks.extend(circumstances(prediction));
    blocks.extend([
        Block::Table(Table::new(
            [
                "note",
                "probability",
                "±",
                "",
                "threshold",
                "present",
                "auroc",
            ],
            shown.map(row),
        )),
        numbers::predicted(prediction),
        Block::Aside(
            [legend.to_owned()]
                .into_iter()
                .chain(caveats(prediction))
                .join(" "),
        ),
        Block::InReport(vec![Block::Picture(illustrate::profile(prediction))]),
        Block::source(&prediction.model, None),
    ]);
    blocks
}

impl View for Card {
    fn blocks(&self) -> Vec<Block> {
        let molecule = &self.smell.prediction.molecule;
        let synonyms = registry::of(molecule)
            .into_iter()
            .flat_map(|identity| identity.names().skip(1).take(MAX_NAMES));
        let structure = super::chem::identity(molecule);
        let identity = [("also called", synonyms.collect_vec().join("; "))]
            .into_iter()
            .chain(structure)
            .chain([
                ("status", self.standing.status.to_string()),
                ("alerts", self.standing.alerts.join("; ")),
            ]);
        let head = vec![
            Block::Heading(name_or_smiles(molecule).to_owned()),
            Block::Illustration(illustrate::molecule(molecule)),
            Block::fields(identity),
        ];
        [
            head,
            reading(&self.smell)
                .into_iter()
                .chain(super::design::without_standards(self.has_standards))
                .collect(),
            recorded(&self.smell),
            predicted(&self.smell.prediction),
            Vec::from_iter(numbers::traces(&self.smell)),
        ]
        .concat()
    }
}
