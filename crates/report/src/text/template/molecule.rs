//! The text for one molecule.

use itertools::Itertools;
use sillage_base::english::{against, counted, figure, list, percent, with_article};
use sillage_core::explain::{FeatureKind, Finding, Lime, Membership, Question};
use sillage_core::identity::name_or_smiles;
use sillage_core::model::{ODORLESS, Output};

use super::outcome::{any_outcome, quantity, verdict};
use super::{attribution, change, in_vain, listed, precision};
use crate::amount::{gap, interval, noun, title, value};
use crate::text::passage::{Passage, slot};
use crate::text::{Audience, Evidence, Length, Style};

/// Below this correlation, a surrogate misses most of what the model does.
const LOOSE_FIT: f64 = 0.5;

pub(super) fn draft(evidence: &Evidence, style: &Style) -> Vec<Passage> {
    let question = &evidence.question;
    let mut passages = vec![opening(question)];
    passages.extend(question.prediction.warning().map(Passage::fixed));
    passages.extend(
        evidence
            .membership
            .iter()
            .flat_map(|it| family(it, question, style.length)),
    );
    if let Some(lime) = &evidence.lime {
        passages.extend(reasons(lime, style));
    }
    if let Some(shares) = &evidence.attribution {
        passages.extend(attribution::passages(shares, style.length));
    }
    if let Some(found) = &evidence.counterfactuals {
        passages.extend(change::passages(found, style.length));
    }
    passages.extend(skill(question.output(), style.audience));
    passages
}

fn opening(question: &Question) -> Passage {
    let (output, label) = (question.output(), &question.output().label);
    let (outcome, detail) = match output.level(question.score()) {
        Some(level) => (
            format!("the {label} grade \"{level}\""),
            format!(
                "(a score of {} on a scale from 0, {}, to {}, {})",
                figure(question.score()),
                output.levels[0],
                output.levels.len() - 1,
                output.levels[output.levels.len() - 1]
            ),
        ),
        None if output.is_yes_or_no() => {
            let (score, threshold) = against(question.score(), output.threshold);
            let of_what = if label == ODORLESS { " of none" } else { "" };
            let detail = format!(
                "({}{of_what} {score}, against a threshold of {threshold})",
                quantity(output)
            );
            (verdict(output, question.holds()), detail)
        }
        None => {
            let name = match noun(output) {
                Some(_) if output.is_detection_threshold() => title(output).replace('_', " "),
                Some(noun) => noun.to_owned(),
                None => format!("{label} score"),
            };
            let at = question
                .prediction
                .conditions
                .iter()
                .map(|condition| format!(" at {condition}"))
                .join(" and");
            let context = match question.prediction.interval(output) {
                Some(ends) if output.is_detection_threshold() => format!(
                    "{}; a lower threshold is a more potent odorant",
                    interval(output, ends)
                ),
                _ => format!(
                    "against a mean of {} {}",
                    value(output, output.usual),
                    output.reference()
                ),
            };
            (
                with_article(&name),
                format!("of {}{at} ({context})", value(output, question.score())),
            )
        }
    };
    let molecule = slot("this molecule", name_or_smiles(question.molecule()));
    Passage::new(
        "The model predicts that {} has {}.",
        [
            molecule,
            slot(any_outcome(output), format!("{outcome} {detail}")),
        ],
    )
}

fn family(membership: &Membership, question: &Question, length: Length) -> Vec<Passage> {
    let label = &question.output().label;
    let (handle, phrase) = match membership {
        Membership::Member { family, .. } => (
            format!("the family of {}", family.rule.noun()),
            format!(
                "the family of {} ({})",
                family.rule.name(),
                precision(family, label)
            ),
        ),
        Membership::NearMiss { family, failure } => (
            format!("a near miss for the family of {}", family.rule.noun()),
            format!(
                "a near miss for the {label} family of {} (it {failure})",
                family.rule.name()
            ),
        ),
        Membership::Outsider(largest) => (
            "outside the known families".to_owned(),
            format!(
                "outside the known families of {label} (such as {})",
                largest.rule.name()
            ),
        ),
    };
    let frame = membership
        .family()
        .map_or("The molecule is {}.", |_| "The molecule belongs to {}.");
    let passage = Passage::new(frame, [slot(handle, phrase)]);
    let relatives = membership.relatives().iter().map(|it| &it.name);
    let names = list(relatives.take(length.findings()), "and");
    let relatives = (!names.is_empty()).then(|| {
        Passage::new(
            "Its relatives in that family include {}.",
            [slot("some known odorants", names)],
        )
    });
    [passage].into_iter().chain(relatives).collect()
}

fn reasons(lime: &Lime, style: &Style) -> Vec<Passage> {
    let quantity = quantity(lime.question.output());
    if lime.findings.is_empty() {
        let neighbors = counted(lime.neighbors, "neighbor");
        return vec![in_vain(format!(
            "nothing significant in the molecule's own features (judged on {neighbors})"
        ))];
    }
    let thing = |finding: &Finding| {
        let words = match (finding.present, lime.options.features) {
            (true, FeatureKind::Groups) => format!("its {}", finding.feature.name),
            (true, _) => format!("having {}", finding.feature.phrase),
            (false, _) => format!("gaining {}", finding.feature.phrase),
        };
        // A fragment would give a part of the structure away.
        let is_secret = lime.options.features == FeatureKind::Ecfp;
        (
            if is_secret {
                "a certain fragment".to_owned()
            } else {
                words.clone()
            },
            words,
        )
    };
    // Each kind is whether the molecule has the feature, and whether the feature raises the score.
    // First comes what makes the verdict so. Of what it lacks, only what would change the verdict is told.
    let holds = lime.question.holds();
    let kinds = [(true, holds), (true, !holds), (false, !holds)];
    let passages = kinds.into_iter().filter_map(|(present, raises)| {
        let findings = lime
            .findings
            .iter()
            .filter(|it| it.present == present && (it.effect > 0.0) == raises);
        let things = findings
            .take(style.length.findings())
            .map(thing)
            .collect_vec();
        let (mood, conjunction) = if present {
            ("is", "and")
        } else {
            ("would be", "or")
        };
        let verb = if raises { "raised" } else { "lowered" };
        let frame = format!("The {quantity} {mood} {verb} by {{}}.");
        (!things.is_empty()).then(|| Passage::new(&frame, [listed(&things, conjunction)]))
    });
    let figure = match style.audience {
        Audience::Chemist => format!(" (correlation {:.2})", lime.correlation),
        Audience::Perfumer | Audience::General => String::new(),
    };
    let caution = (lime.correlation < LOOSE_FIT).then(|| {
        Passage::fixed(format!(
            "These findings follow the model only loosely{figure}."
        ))
    });
    passages.chain(caution).collect()
}

/// An explanation describes the model, so the reader needs to know how good that is.
fn skill(output: &Output, audience: Audience) -> Option<Passage> {
    let label = &output.label;
    let result = match (&output.figures, audience) {
        (Some(figures), _) => match &figures.grades {
            Some(grades) => slot(
                "a certain accuracy",
                format!(
                    "an accuracy of {} ({} within one grade)",
                    percent(grades.accuracy),
                    percent(grades.within_one())
                ),
            ),
            None => slot(
                "a typical error",
                format!("a typical error of {}", gap(output, figures.rmse()?)),
            ),
        },
        (None, Audience::Chemist) => slot(
            "a certain AUROC",
            format!(
                "an AUROC of {:.2} for {label} ({} of those that it called {label} were recorded so)",
                output.skill?.auroc,
                percent(output.skill?.precision)
            ),
        ),
        (None, Audience::Perfumer | Audience::General) => slot(
            "a certain hit rate",
            format!(
                "a hit rate of {} among those that it called {label}",
                percent(output.skill?.precision)
            ),
        ),
    };
    Some(Passage::new(
        "In tests on new molecules, the model reached {}.",
        [result],
    ))
}
