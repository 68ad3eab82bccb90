//! The text for two scents.

use itertools::Itertools;
use sillage_base::english::{capitalized, list, percent};
use sillage_core::explain::{Contrast, Difference, TRUSTED_AUROC};

use crate::text::Length;

/// "A and b point to it.", if there is an a.
fn acting(subjects: impl Iterator<Item = String>, verb: &str, rest: &str) -> Option<String> {
    let subjects = subjects.collect_vec();
    let ending = if subjects.len() == 1 { "s" } else { "" };
    (!subjects.is_empty()).then(|| {
        format!(
            "{} {verb}{ending} {rest}.",
            capitalized(&list(subjects, "and"))
        )
    })
}

pub(super) fn sentences(contrast: &Contrast, length: Length) -> String {
    let labels = contrast.scents.each_ref().map(|scent| scent.label.as_str());
    let most = length.findings();
    let common = contrast
        .common
        .iter()
        .take(most)
        .map(|it| it.phrase.clone());
    let both = format!("to both {} and {}", labels[0], labels[1]);
    let mut sentences = Vec::from_iter(acting(common, "point", &both));

    for side in [0, 1] {
        let shared = |difference: &Difference| {
            format!(
                "{} ({} against {})",
                difference.feature.phrase,
                percent(difference.shares[side]),
                percent(difference.shares[1 - side])
            )
        };
        let own = contrast.differences.iter().filter(|it| it.toward == side);
        let rest = format!("to {} rather than {}", labels[side], labels[1 - side]);
        sentences.extend(acting(own.take(most).map(shared), "point", &rest));
    }
    if contrast.differences.is_empty() {
        sentences.push(format!(
            "Nothing significant separates {}.",
            list(labels, "from")
        ));
    }

    let weak = contrast
        .scents
        .iter()
        .filter(|it| it.auroc <= Some(TRUSTED_AUROC));
    let weak = list(weak.map(|scent| &scent.label).unique(), "and");
    sentences.extend((!weak.is_empty()).then(|| {
        format!("The model is not known to be good enough on {weak} for this to be trusted.")
    }));
    sentences.join(" ")
}
