//! The pictures of results.

use std::collections::HashSet;

use itertools::Itertools;
use sillage_base::english::figure;
use sillage_chem::Molecule;
use sillage_core::design::{Alike, Alikes, Design, Proposal, Standing};
use sillage_core::explain::{
    Attribution, Counterfactuals, Importance, Lime, Players, Question, Scent,
};
use sillage_core::identity::name_or_smiles;
use sillage_core::model::{Evaluation, Model, ModelError, Prediction, Trained};

use crate::picture::{Bar, Drawing, Picture, Plot, Series};

/// The most bars in a plot.
const MAX_BARS: usize = 12;
/// The two-sided 5% threshold of t.
const SIGNIFICANT: f64 = 1.96;
const KEY: &str = "orange ● raises it, and blue ○ lowers it";

/// A molecule with its name under it.
pub fn named(molecule: &Molecule) -> Drawing {
    Drawing::new(molecule, [name_or_smiles(molecule).to_owned()])
}

/// A molecule on its own.
pub fn molecule(molecule: &Molecule) -> Picture {
    Picture::of_molecules("", vec![Drawing::new(molecule, [])])
}

/// The likeliest notes, each with its threshold.
pub fn profile(prediction: &Prediction) -> Picture {
    let mut outputs = prediction
        .ranked()
        .take(MAX_BARS)
        .map(|(output, score)| (output.label.clone(), score, Some(output.threshold)))
        .collect_vec();
    if outputs.is_empty() {
        outputs.extend(
            prediction
                .numbers()
                .map(|(output, score)| (output.label.clone(), score, Some(output.usual))),
        );
    }
    let mark = if prediction.ranked().next().is_some() {
        "threshold".to_owned()
    } else {
        format!("mean {}", prediction.outputs[0].reference())
    };
    Picture::of_plot(
        format!(
            "The scores of {}; a mark is the {mark}",
            name_or_smiles(&prediction.molecule)
        ),
        Plot::bars(outputs),
    )
}

fn t_statistics<'a>(topic: &str, findings: impl Iterator<Item = (&'a String, f64)>) -> Picture {
    let bars = findings
        .sorted_by(|a, b| b.1.abs().total_cmp(&a.1.abs()))
        .take(MAX_BARS)
        .map(|(name, t)| (name.clone(), t, Some(SIGNIFICANT.copysign(t))));
    Picture::of_plot(
        format!("The t-statistics of {topic}; a mark is the 5% threshold"),
        Plot::bars(bars),
    )
}

/// The t of each finding.
pub fn findings(lime: &Lime) -> Picture {
    t_statistics(
        &topic(&lime.question),
        lime.findings
            .iter()
            .map(|finding| (&finding.feature.name, finding.t)),
    )
}

/// The t of each telling finding.
pub fn scent(scent: &Scent) -> Picture {
    let telling = scent.findings.iter().filter(|finding| finding.telling);
    t_statistics(
        &scent.label,
        telling.map(|finding| (&finding.feature.name, finding.t)),
    )
}

/// The molecule with its findings on its atoms.
pub fn painted(lime: &Lime) -> Picture {
    let values = lime
        .findings
        .iter()
        .map(|finding| (finding.atoms.as_slice(), finding.effect));
    Picture::of_molecules(
        format!("Findings on {}: {KEY}", lime.question.output().label),
        vec![Drawing::new(lime.question.molecule(), []).painted(values)],
    )
}

/// The molecule with its Shapley values on its atoms; nothing if they belong to features.
pub fn shares(attribution: &Attribution) -> Option<Picture> {
    let values = attribution
        .contributions
        .iter()
        .map(|it| (it.atoms.as_slice(), it.value));
    let drawing = Drawing::new(attribution.question.molecule(), []).painted(values);
    let title = format!("Shapley values of {}: {KEY}", topic(&attribution.question));
    (attribution.players != Players::Features).then(|| Picture::of_molecules(title, vec![drawing]))
}

/// The steps from the base to the score.
pub fn waterfall(attribution: &Attribution) -> Picture {
    let mut steps = match attribution.players {
        Players::Features => attribution
            .themes()
            .iter()
            .map(|theme| (theme.lead.player.theme.clone(), theme.value))
            .collect_vec(),
        _ => attribution
            .contributions
            .iter()
            .map(|it| (it.player.name.clone(), it.value))
            .collect(),
    };
    if steps.len() > MAX_BARS {
        let rest = steps.split_off(MAX_BARS - 1);
        steps.push((
            format!("{} others", rest.len()),
            rest.iter().map(|step| step.1).sum(),
        ));
    }
    let bars = steps
        .into_iter()
        .scan(attribution.base, |level, (label, value)| {
            *level += value;
            Some(Bar {
                label,
                span: (*level - value, *level),
                mark: None,
            })
        });
    let question = &attribution.question;
    let title = format!(
        "From {} to {}: the Shapley values of {}",
        figure(attribution.base),
        figure(question.score()),
        topic(question)
    );
    Picture::of_plot(title, Plot::Bars(bars.collect()))
}

/// The most important clusters.
pub fn importance(importance: &Importance) -> Picture {
    let rows = importance.values.rows().iter().take(MAX_BARS);
    let bars = rows.map(|row| (row[0].to_string(), row[1].as_number().unwrap_or(0.0), None));
    Picture::of_plot(
        format!(
            "The mean size of the Shapley values of {}",
            importance.label
        ),
        Plot::bars(bars),
    )
}

/// The atoms of `molecule` whose nearest surroundings `other` has nowhere, with the ends that hang on them.
fn changed(molecule: &Molecule, other: &Molecule) -> Vec<usize> {
    let [ours, theirs] =
        [molecule, other].map(|molecule| molecule.environments(3).unwrap_or_default());
    let known: HashSet<u32> = theirs.iter().map(|place| place.id).collect();
    let foreign = ours.iter().filter(|place| !known.contains(&place.id));
    let reach = foreign
        .clone()
        .map(|place| place.radius)
        .min()
        .unwrap_or(0)
        .max(1);
    let centres = foreign
        .filter(|place| place.radius <= reach)
        .map(|place| place.centre as usize);
    let links = molecule.graph().adjacency();
    let ends = |atom: usize| {
        links[atom]
            .iter()
            .map(|link| link.atom)
            .filter(|&end| links[end].len() == 1)
    };
    centres
        .flat_map(|atom| ends(atom).chain([atom]))
        .unique()
        .collect()
}

/// The molecule, and beside it each counterfactual with its change marked.
pub fn counterfactuals(found: &Counterfactuals) -> Picture {
    let (base, score) = (found.question.molecule(), found.question.score());
    let captioned = |molecule: &Molecule, score: f64| {
        Drawing::new(
            molecule,
            [name_or_smiles(molecule).to_owned(), figure(score)],
        )
    };
    let others = found.found.iter().map(|other| {
        captioned(&other.molecule, other.score).painted([(
            changed(&other.molecule, base).as_slice(),
            other.score - score,
        )])
    });
    let title = format!(
        "The score of {}, and of changes to it: {KEY}",
        topic(&found.question)
    );
    Picture::of_molecules(
        title,
        [captioned(base, score)].into_iter().chain(others).collect(),
    )
}

/// The molecule, and beside it each proposal with its changes marked.
pub fn design(design: &Design) -> Picture {
    let captioned = |it: &Prediction, mut lines: Vec<String>| {
        let scores = design.goals.iter().zip(design.labels());
        lines.extend(
            scores.map(|(goal, label)| format!("{label} {}", figure(it.scores[goal.index]))),
        );
        Drawing::new(&it.molecule, lines)
    };
    let marked = |(number, Proposal { trial, standing }): (usize, &Proposal)| {
        let name = format!(
            "{number}. {}",
            standing.name().unwrap_or(trial.molecule().smiles())
        );
        captioned(&trial.prediction, vec![name, papers(standing)]).painted([(
            changed(trial.molecule(), &design.base.molecule).as_slice(),
            1.0,
        )])
    };
    let base = captioned(
        &design.base,
        vec![name_or_smiles(&design.base.molecule).to_owned()],
    );
    Picture::of_molecules(
        "The molecule, and each proposal with its changes marked",
        [base]
            .into_iter()
            .chain((1..).zip(&design.proposals).map(marked))
            .collect(),
    )
}

/// "CAS 121-33-5, allergen".
fn papers(standing: &Standing) -> String {
    standing
        .cas()
        .map(|cas| format!("CAS {cas}"))
        .into_iter()
        .chain([standing.status.name().to_owned()])
        .join(", ")
}

/// A molecule, and the first of its smell-alikes.
pub fn alikes(alikes: &Alikes) -> Picture {
    let drawing = |it: &Alike| {
        let molecule = &it.prediction.molecule;
        Drawing::new(
            molecule,
            [
                it.name.clone().unwrap_or_else(|| molecule.to_string()),
                papers(&it.standing),
                format!("likeness {}", figure(it.likeness)),
            ],
        )
    };
    let all = [named(&alikes.base.molecule)]
        .into_iter()
        .chain(alikes.found.iter().map(drawing));
    Picture::of_molecules(
        "The molecule, and what smells like it",
        all.take(crate::picture::MAX_DRAWINGS).collect(),
    )
}

/// The confusion matrix, if the evaluation has classes.
pub fn confusion(evaluation: &Evaluation) -> Option<Picture> {
    let (classes, counts) = evaluation.confusion()?;
    let title = format!(
        "True classes down and predicted ones across, on {}",
        evaluation.data
    );
    Some(Picture::of_plot(title, Plot::Matrix(classes, counts)))
}

/// ROC curves: of one label, of all labels pooled, or of each cut between grades.
pub fn roc(evaluation: &Evaluation, label: Option<&str>) -> Result<Picture, ModelError> {
    let series = evaluation
        .roc(label)?
        .into_iter()
        .map(|(name, points)| Series::new(name, points))
        .collect();
    let axes = ["false positive rate", "true positive rate"].map(str::to_owned);
    Ok(Picture::of_plot(
        format!("ROC on {}", evaluation.data),
        Plot::Points {
            series,
            joined: true,
        },
    )
    .with_axes(axes))
}

/// The training error of each net by epoch; nothing for a model without such a record.
pub fn training(model: &Trained) -> Option<Picture> {
    let curve = |(name, errors): (String, &[f32])| {
        Series::new(
            name,
            (1..)
                .map(f64::from)
                .zip(errors.iter().map(|&error| error.into())),
        )
    };
    let series = model.curves().into_iter().map(curve).collect_vec();
    let axes = ["epoch", "mean squared error in training"].map(str::to_owned);
    (!series.is_empty()).then(|| {
        Picture::of_plot(
            format!("How \"{}\" learned", model.name()),
            Plot::Points {
                series,
                joined: true,
            },
        )
        .with_axes(axes)
    })
}

/// What a question is about, such as "fruity for ethyl benzoate".
pub(super) fn topic(question: &Question) -> String {
    format!(
        "{} for {}{}",
        crate::amount::title(question.output()),
        name_or_smiles(question.molecule()),
        question
            .prediction
            .conditions
            .iter()
            .map(|condition| format!(", at {condition}"))
            .join("")
    )
}
