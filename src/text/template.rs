//! The writer that needs no LLM. Each sentence says one thing that a result holds.

use itertools::Itertools;

use super::Subject;
use super::english::{against, counted, list, with_article};
use crate::chem::Geometry;
use crate::chem::groups::Group;
use crate::data::odorants::name_or_smiles;
use crate::explain::{Change, Counterfactuals, Lime, Question};
use crate::model::{Output, Scale};

/// The most findings that one sentence names.
const MAX_NAMED: usize = 3;
/// Below this correlation, a surrogate misses most of what the model does.
const LOOSE_FIT: f64 = 0.5;

/// Below this similarity, a neighbor is another molecule altogether.
const DISTANT: f64 = 0.3;

pub(super) fn write(subject: &Subject) -> String {
    let (question, lime, counterfactuals) = subject.parts();
    let mut sentences = vec![verdict(question)];
    sentences.extend(question.prediction.warning());
    sentences.extend(lime.into_iter().flat_map(reasons));
    sentences.extend(counterfactuals.map(nearest));
    sentences.extend(skill(question.output()));
    sentences.join(" ")
}

fn quantity(output: &Output) -> &'static str {
    match output.scale {
        Scale::Probability => "probability",
        Scale::Number => "score",
    }
}

/// What is said of a molecule that has the label, or has not: "has a fruity note".
fn predicate(output: &Output, holds: bool) -> String {
    match (output.scale, output.label.as_str(), holds) {
        (Scale::Number, _, true) => "reaches the threshold".to_owned(),
        (Scale::Number, _, false) => "falls short of the threshold".to_owned(),
        (_, "odorless", true) => "is odorless".to_owned(),
        (_, "odorless", false) => "is not odorless".to_owned(),
        (_, label, true) => format!("has {} note", with_article(label)),
        (_, label, false) => format!("has no {label} note"),
    }
}

fn verdict(question: &Question) -> String {
    let (name, output) = (name_or_smiles(question.molecule()), question.output());
    let (score, threshold) = against(question.score(), output.threshold);
    let predicate = predicate(output, question.holds());
    match output.scale {
        Scale::Number => {
            format!("The model scores {name} at {score}, which {predicate} of {threshold}.")
        }
        Scale::Probability => {
            format!(
                "The model predicts that {name} {predicate}: the probability is {score}, against a threshold of {threshold}."
            )
        }
    }
}

fn reasons(lime: &Lime) -> Vec<String> {
    if lime.findings.is_empty() {
        return vec![format!(
            "Among {}, nothing significant explains this.",
            counted(lime.neighbors, "neighbor")
        )];
    }
    let quantity = quantity(lime.question.output());
    let sentence = |(present, raises): (bool, bool)| {
        let findings = lime
            .findings
            .iter()
            .filter(|finding| finding.present == present && (finding.effect > 0.0) == raises);
        let phrases = findings
            .take(MAX_NAMED)
            .map(|finding| &finding.feature.phrase)
            .collect_vec();
        let verb = if raises { "raise" } else { "lower" };
        let (first, rest) = phrases.split_first()?;
        Some(match (present, rest) {
            (true, []) => format!("Having {first} {verb}s the {quantity}."),
            (true, _) => format!(
                "Having {first} {verb}s the {quantity}, as does having {}.",
                list(rest, "or")
            ),
            (false, _) => format!(
                "Gaining {} would {verb} the {quantity}.",
                list(&phrases, "or")
            ),
        })
    };
    // First what makes the verdict so, then what pulls the other way.
    let holds = lime.question.holds();
    let order = if holds {
        [(true, true), (true, false), (false, false), (false, true)]
    } else {
        [(true, false), (false, true), (true, true), (false, false)]
    };
    let mut sentences = order.into_iter().filter_map(sentence).collect_vec();
    if lime.correlation < LOOSE_FIT {
        sentences.push(format!(
            "These findings follow the model only loosely (correlation {:.2}).",
            lime.correlation
        ));
    }
    sentences
}

fn nearest(counterfactuals: &Counterfactuals) -> String {
    let question = &counterfactuals.question;
    let (output, otherwise) = (
        question.output(),
        predicate(question.output(), !question.holds()),
    );
    let Some(nearest) = counterfactuals.found.first() else {
        return format!(
            "Of {}, there is none that {otherwise}.",
            counted(counterfactuals.neighbors, "neighbor")
        );
    };
    let opening = if nearest.similarity < DISTANT {
        format!("No small change suffices: the closest molecule found that {otherwise}")
    } else {
        format!("A close neighbor that {otherwise}")
    };
    format!(
        "{opening} is {} ({} {}), which {}.",
        name_or_smiles(&nearest.molecule),
        quantity(output),
        against(nearest.score, output.threshold).0,
        difference(&nearest.change)
    )
}

fn difference(change: &Change) -> String {
    match change {
        Change::Groups { lost, gained } => {
            let lost = list(
                lost.iter().map(|group| format!("the {}", group.name)),
                "and",
            );
            let gained = list(gained.iter().copied().map(Group::phrase), "and");
            match (lost.is_empty(), gained.is_empty()) {
                (false, false) => format!("trades {lost} for {gained}"),
                (false, true) => format!("loses {lost}"),
                (true, _) => format!("gains {gained}"),
            }
        }
        Change::Atoms(_) => format!("has {change}"),
        Change::Geometry(Geometry::E) => "has an (E) double bond in place of a (Z)".to_owned(),
        Change::Geometry(_) => "has a (Z) double bond in place of an (E)".to_owned(),
        Change::Arrangement => "has the same groups, differently arranged".to_owned(),
    }
}

/// An explanation describes the model, so the reader needs to know how good that is.
fn skill(output: &Output) -> Option<String> {
    let skill = output.skill?;
    Some(format!(
        "On held-out molecules the model has an AUROC of {:.2} for {}, and {:.0}% of those that it gives this label are recorded with it.",
        skill.auroc,
        output.label,
        100.0 * skill.precision
    ))
}
