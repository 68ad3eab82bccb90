//! What one molecule or several smell of: first what is recorded, and then what is predicted.

use itertools::Itertools;
use sillage_base::english::list;
use sillage_chem::Molecule;
use sillage_chem::descriptors::stereocentres;
use sillage_core::data::public::facts::Topic;
use sillage_core::data::public::known::{Known, Relation};
use sillage_core::data::public::potency::INTENSITY;
use sillage_core::data::units::Medium;
use sillage_core::identity::name_or_smiles;
use sillage_core::model::{Output, Prediction, Scale};
use sillage_core::table::{Cell, Table};
use sillage_core::verbs::Smell;

use super::model::brief;
use super::warnings::Footnotes;
use super::{illustrate, numbers};
use crate::amount::title;
use crate::{Block, View, number};

/// The notes that get a row. If fewer are present, the next likeliest fill the rows up to the first number.
const ROWS: std::ops::RangeInclusive<usize> = 3..=5;
/// The most recorded notes in a line.
const MAX_RECORDED: usize = 7;
/// The most characters of a description in a line.
const MAX_DESCRIPTION: usize = 60;
/// An odorant that is less similar than this says nothing of a molecule.
const LEAST_SIMILARITY: f64 = 0.2;
/// The notes of each molecule of a list.
const LEADING: usize = 3;
/// The length of the bar for a probability of 1.
const BAR_WIDTH: f64 = 16.0;

pub(super) const HOW_TO_FETCH: &str =
    "To see what is recorded of a molecule, run `sillage data fetch known`.";

pub(super) fn bar(probability: f64) -> String {
    let halves = (2.0 * BAR_WIDTH * probability).round() as usize;
    ["━".repeat(halves / 2), "╸".repeat(halves % 2)].concat()
}

/// One short line: whether the model learned from this molecule, and what it cannot tell it from.
pub(super) fn caveats(prediction: &Prediction) -> Option<String> {
    let applicability = prediction.applicability.as_ref()?;
    let learned = match applicability.similarity {
        _ if applicability.learned => "The model learned from this molecule".to_owned(),
        1.0 => "The model learned from an isomer".to_owned(),
        similarity => format!("New to the model (similarity {similarity:.2})"),
    };
    let is_chiral = stereocentres(&prediction.molecule).is_ok_and(|count| count > 0);
    Some(format!(
        "{learned}{}.",
        if is_chiral {
            "; enantiomers get the same prediction"
        } else {
            ""
        }
    ))
}

/// As much of a description as fits a line.
fn start_of(text: &str) -> String {
    match &textwrap::wrap(text, MAX_DESCRIPTION)[..] {
        [first, _, ..] => format!("{first} …"),
        _ => text.to_owned(),
    }
}

pub(super) fn name_of(known: &Known) -> &str {
    known.name().unwrap_or(&known.smiles)
}

/// The recorded notes of an odorant. Where the sources are level, the note that `prediction` has most comes first.
fn leading(known: &Known, prediction: &Prediction) -> Vec<String> {
    known.notes(|note| {
        prediction
            .find_own(note)
            .map_or(0.0, |index| prediction.scores[index])
    })
}

/// The leading notes of an odorant, or else the start of its description, and who records them.
pub(super) fn odor(known: &Known, prediction: &Prediction) -> Option<String> {
    let sources = known
        .on(Topic::Notes)
        .map(|fact| fact.source.as_str())
        .collect_vec();
    let notes = leading(known, prediction)
        .into_iter()
        .take(MAX_RECORDED)
        .join(", ");
    match sources[..] {
        [] => known
            .on(Topic::Odor)
            .next()
            .map(|fact| format!("{} ({})", start_of(&fact.text), fact.source)),
        [only] => Some(format!("{notes} ({only})")),
        _ => Some(format!("{notes} ({} sources)", sources.len())),
    }
}

/// The odor of the molecule, or else of the closest stereoisomer; that of its mirror image; or, failing all,
/// that of the nearest odorant.
fn recorded_odor(smell: &Smell, entries: &[(Relation, &Known)]) -> Vec<(&'static str, String)> {
    let described = entries
        .iter()
        .filter_map(|&(relation, known)| Some((relation, known, odor(known, &smell.prediction)?)));
    let (mirror, others): (Vec<_>, Vec<_>) =
        described.partition(|entry| entry.0 == Relation::Mirror);
    let line = |(relation, known, odor): (Relation, &Known, String)| match relation {
        Relation::Same => ("recorded", odor),
        Relation::Mirror => (
            "mirror image",
            known.name().into_iter().chain([odor.as_str()]).join(": "),
        ),
        Relation::Unspecified => ("recorded", format!("of mixed isomers: {odor}")),
        Relation::Isomer => ("recorded", format!("of a stereoisomer: {odor}")),
    };
    let lines = others
        .into_iter()
        .take(1)
        .chain(mirror)
        .map(line)
        .collect_vec();
    if !lines.is_empty() {
        return lines;
    }
    let nearest = smell
        .evidence()
        .into_iter()
        .take(1)
        .filter(|near| near.similarity >= LEAST_SIMILARITY)
        .filter_map(|near| {
            Some((
                "nearest known",
                format!(
                    "{}, similarity {:.2}: {}",
                    name_of(near.known),
                    near.similarity,
                    odor(near.known, &smell.prediction)?
                ),
            ))
        });
    nearest.collect()
}

/// A molecule's name and its SMILES.
pub(super) fn heading(molecule: &Molecule) -> Block {
    Block::Heading(match name_or_smiles(molecule) {
        name if name == molecule.smiles() => name.to_owned(),
        name => format!("{name}  {molecule}"),
    })
}

/// How the molecule's name was understood.
pub(super) fn reading(smell: &Smell) -> Option<Block> {
    Some(Block::Aside(format!(
        "Read as {}.",
        smell.read_as.as_ref()?
    )))
}

/// The warning and the conditions of a prediction.
pub(super) fn circumstances(prediction: &Prediction) -> impl Iterator<Item = Block> {
    let conditions = (!prediction.conditions.is_empty()).then(|| {
        let conditions = list(prediction.conditions.iter(), "and");
        Block::Paragraph(match prediction.find_own(INTENSITY) {
            Some(_) if prediction.outputs.len() > 1 => {
                format!("The intensity is at {conditions}. The rest does not depend on that.")
            }
            _ => format!("At {conditions}. `at` gives the model at other conditions."),
        })
    });
    prediction
        .warning()
        .map(Block::Caution)
        .into_iter()
        .chain(conditions)
}

/// A row for each of the leading notes, and a line for the other notes that are present.
fn notes(prediction: &Prediction) -> Vec<Block> {
    let present = prediction.notes().collect_vec();
    let absent = prediction
        .ranked()
        .filter(|(output, score)| !output.accepts(*score));
    let shown = present
        .iter()
        .copied()
        .chain(absent)
        .take(present.len().clamp(*ROWS.start(), *ROWS.end()));
    let row = |(output, score): (&Output, f64)| -> [Cell; 4] {
        let bar = if output.accepts(score) {
            bar(score)
        } else {
            "below its threshold".to_owned()
        };
        [
            output.label.as_str().into(),
            score.into(),
            prediction.spread(output).into(),
            bar.into(),
        ]
    };
    let others = present
        .iter()
        .skip(*ROWS.end())
        .map(|(output, _)| &output.label)
        .join(", ");
    let table = Block::Table(Table::new(
        ["predicted", "probability", "±", ""],
        shown.map(row),
    ));
    [table]
        .into_iter()
        .chain((!others.is_empty()).then(|| Block::Aside(format!("and {others}"))))
        .collect()
}

impl View for Smell {
    fn blocks(&self) -> Vec<Block> {
        let prediction = &self.prediction;
        let mut blocks = vec![
            heading(&prediction.molecule),
            Block::Illustration(illustrate::molecule(&prediction.molecule)),
            Block::source(&prediction.model, None),
        ];
        blocks.extend(circumstances(prediction));
        if let [
            Output {
                scale: Scale::Number,
                label,
                threshold,
                ..
            },
        ] = &*prediction.outputs
        {
            blocks.push(Block::fields([
                (label.as_str(), number(prediction.scores[0])),
                ("threshold", number(*threshold)),
            ]));
            return blocks;
        }
        let has_notes = prediction.ranked().next().is_some();
        if has_notes {
            let lines = recorded_odor(self, &self.recorded());
            blocks.extend((!lines.is_empty()).then(|| Block::fields(lines)));
            blocks.extend(notes(prediction));
        }
        blocks.extend(
            numbers::with_records(self)
                .into_iter()
                .chain(numbers::traces(self)),
        );
        blocks.extend(
            reading(self)
                .into_iter()
                .chain(caveats(prediction).map(Block::Aside)),
        );
        blocks.extend(
            (has_notes && self.advises_fetching()).then(|| Block::Aside(HOW_TO_FETCH.to_owned())),
        );
        blocks.push(Block::InReport(vec![Block::Picture(illustrate::profile(
            prediction,
        ))]));
        blocks
    }
}

/// A row for each molecule, with its leading notes.
impl View for [Smell] {
    fn blocks(&self) -> Vec<Block> {
        let Some(first) = self.first() else {
            return Vec::new();
        };
        let footnotes = Footnotes::of(self.iter().map(|smell| &smell.prediction));
        let recorded = |smell: &Smell| {
            // A molecule without stereochemistry is a mixture of its isomers.
            let is_mixture = !smell.prediction.molecule.graph().has_marks();
            let stands_for =
                |relation| is_mixture || matches!(relation, Relation::Same | Relation::Unspecified);
            let own = smell
                .recorded()
                .into_iter()
                .filter(|entry| stands_for(entry.0));
            let notes = own
                .map(|entry| leading(entry.1, &smell.prediction))
                .find(|notes| !notes.is_empty());
            notes.into_iter().flatten().take(LEADING).collect_vec()
        };
        let has_notes = first.prediction.ranked().next().is_some();
        let recorded = self
            .iter()
            .filter(|_| has_notes)
            .map(recorded)
            .collect_vec();
        let has_records = recorded.iter().any(|notes| !notes.is_empty());
        // The width goes to the notes, if there are any.
        let numbers = |prediction: &Prediction| {
            let shown = prediction.numbers().filter(|(output, _)| {
                !has_notes
                    || output.scale == Scale::Grade
                    || [INTENSITY, Medium::Air.target()].contains(&output.label.as_str())
            });
            let cell = |(output, score): (&Output, f64)| {
                let text = match prediction.level(output, score) {
                    _ if numbers::is_void(prediction, output) => String::new(),
                    Some(level) => level.to_owned(),
                    None => brief(prediction, output, score),
                };
                (title(output).to_owned(), text)
            };
            shown.map(cell).collect_vec()
        };
        let row = |(place, Smell { prediction, .. }): (usize, &Smell)| {
            let predicted = prediction
                .notes()
                .take(LEADING)
                .map(|(output, _)| output.label.as_str());
            let cells = [footnotes.name(prediction).into()].into_iter();
            cells
                .chain(has_records.then(|| recorded[place].iter().cloned().collect()))
                .chain(has_notes.then(|| predicted.pad_using(1, |_| "no note").collect()))
                .chain(
                    numbers(prediction)
                        .into_iter()
                        .map(|number| number.1.into()),
                )
                .collect::<Vec<Cell>>()
        };
        let notes = [
            Some("molecule"),
            has_records.then_some("recorded"),
            has_notes.then_some("predicted"),
        ];
        let columns = notes.into_iter().flatten().map(str::to_owned).chain(
            numbers(&first.prediction)
                .into_iter()
                .map(|number| number.0),
        );
        let mut blocks = vec![
            Block::Table(Table::new(columns, self.iter().enumerate().map(row))),
            Block::source(&first.prediction.model, None),
        ];
        blocks.extend(footnotes.blocks());
        blocks.extend(
            (has_notes && first.advises_fetching()).then(|| Block::Aside(HOW_TO_FETCH.to_owned())),
        );
        blocks
    }
}
