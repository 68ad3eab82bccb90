//! The grades and the amounts of one molecule: first as they are recorded, and then as they are predicted.

use itertools::Itertools;
use sillage_base::english::percent;
use sillage_core::data::public::facts::Topic;
use sillage_core::data::public::physical::HOURS;
use sillage_core::data::public::potency::INTENSITY;
use sillage_core::model::bundled::{STRENGTH, TENACITY};
use sillage_core::model::{Output, Prediction};
use sillage_core::verbs::Smell;

use crate::Block;
use crate::amount::{amount, difference, interval, title};

/// The numbers in the order of their lines, with a threshold beside the strength. The hours share the line of the tenacity.
fn in_order(prediction: &Prediction) -> impl Iterator<Item = (&Output, f64)> {
    let own_line = prediction
        .numbers()
        .filter(|(output, _)| output.label != HOURS || prediction.find_own(TENACITY).is_none());
    own_line.sorted_by_key(|(output, _)| {
        (
            output.label != INTENSITY,
            output.label != STRENGTH,
            !output.is_detection_threshold(),
        )
    })
}

/// Whether a number has no meaning for the molecule, as the threshold of an odorless one has not.
pub(super) fn is_void(prediction: &Prediction, output: &Output) -> bool {
    (output.is_detection_threshold() || [TENACITY, HOURS].contains(&output.label.as_str()))
        && prediction.is_odorless()
}

/// A grade or an amount, and how far to trust it.
fn verdict(prediction: &Prediction, output: &Output, score: f64) -> (String, Option<String>) {
    if is_void(prediction, output) {
        return ("none, as it is odorless".to_owned(), None);
    }
    let figures = output.figures.as_ref();
    let Some(level) = prediction.level(output, score) else {
        let error = || {
            Some(format!(
                "typically off by {}",
                difference(output, figures?.rmse()?)
            ))
        };
        return (
            amount(output, score),
            prediction
                .interval(output)
                .map(|ends| interval(output, ends))
                .or_else(error),
        );
    };
    if let Some(index) = prediction
        .find_own(HOURS)
        .filter(|_| output.label == TENACITY)
    {
        let (hours, trust) = verdict(
            prediction,
            &prediction.outputs[index],
            prediction.scores[index],
        );
        return (format!("{level}, {hours}"), trust);
    }
    let grades = figures.and_then(|figures| figures.grades.as_ref());
    (
        format!("{level} ({score:.1} of {})", output.levels.len() - 1),
        grades.map(|grades| {
            format!(
                "right for {} of held-out molecules",
                percent(grades.accuracy)
            )
        }),
    )
}

/// A line for each number as it is predicted.
pub(super) fn predicted(prediction: &Prediction) -> Block {
    Block::fields(in_order(prediction).map(|(output, score)| {
        let (value, trust) = verdict(prediction, output, score);
        (title(output), [value].into_iter().chain(trust).join("; "))
    }))
}

/// A line for each number, as it is recorded if it is, and then as it is predicted.
pub(super) fn with_records(smell: &Smell) -> Option<Block> {
    let lines = in_order(&smell.prediction).filter_map(|(output, score)| {
        let (value, trust) = verdict(&smell.prediction, output, score);
        // The records take time to read, and say nothing of a user's own number.
        let facts = Topic::predicted_by(&output.label).map(|topic| smell.facts(topic));
        let line = match (facts.unwrap_or_default().first(), trust) {
            (Some(fact), _) => format!(
                "recorded {} ({}); predicted {value}",
                fact.text, fact.source
            ),
            (None, Some(trust)) => format!("predicted {value}; {trust}"),
            (None, None) if is_void(&smell.prediction, output) => return None,
            (None, None) => format!("predicted {value}"),
        };
        Some((title(output), line))
    });
    let lines = lines.collect_vec();
    (!lines.is_empty()).then(|| Block::fields(lines))
}

/// Why a material's strength and its threshold seem to disagree, if they do.
pub(super) fn traces(smell: &Smell) -> Option<Block> {
    let sentence =
        "It evaporates so little that it can seem weak when neat, yet it is detectable in traces.";
    smell
        .is_weak_neat_but_potent()
        .then(|| Block::Paragraph(sentence.to_owned()))
}
