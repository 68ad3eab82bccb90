//! The text for a whole scent.

use itertools::Itertools;
use sillage_base::english::{counted, list, percent};
use sillage_core::explain::{Family, Mark, NearestScent, Scent, ScentFinding, TRUSTED_AUROC};

use super::{in_vain, listed, precision};
use crate::text::passage::{Passage, Slot, slot};
use crate::text::{Audience, Length, Style};

/// Families that hold fewer unseen molecules with the scent than this rest on very little.
const FEW_HITS: usize = 10;
/// From this precision, or this coverage, a family says more than it leaves open.
const MOST: f64 = 0.5;
/// Below this precision, a family is only a tendency.
const A_THIRD: f64 = 0.33;
/// Below this coverage, most of the scent is unexplained.
const A_QUARTER: f64 = 0.25;
/// For a common note, a good family must also have it this many times as often as any molecule.
const STRIKING: f64 = 2.5;

pub(super) fn draft(scent: &Scent, style: &Style) -> Vec<Passage> {
    let mut passages = if scent.families.list.is_empty() {
        without_families(scent, style.length)
    } else {
        families(scent, style.length)
    };
    if style.length == Length::Long {
        passages.extend(
            scent
                .families
                .list
                .iter()
                .filter_map(|it| near_miss(it, &scent.label)),
        );
    }
    if style.length != Length::Short {
        passages.extend(scent.nearest.iter().flat_map(|it| nearest(scent, it)));
    }
    passages.push(reliability(scent, style.audience));
    passages
}

/// "the 190 molecules recorded as musk".
fn basis(scent: &Scent) -> String {
    let source = if scent.recorded {
        "recorded"
    } else {
        "predicted"
    };
    format!(
        "the {} {source} as {}",
        counted(scent.molecules, "molecule"),
        scent.label
    )
}

/// Each family has a passage of its own, so that an LLM cannot relate one to another.
fn families(scent: &Scent, length: Length) -> Vec<Passage> {
    let all = &scent.families.list;
    let (count, frame) = match all.len() {
        1 => ("one structural family", "{} accounts for {}."),
        2 => ("two structural families", "{} account for {}."),
        3 => ("three structural families", "{} account for {}."),
        _ => ("four structural families", "{} account for {}."),
    };
    let share = format!("{} of {}", percent(scent.families.explained), basis(scent));
    let share = slot(format!("a share of the {} molecules", scent.label), share);
    let (told, examples) = match length {
        Length::Short => (1, 2),
        Length::Medium => (all.len(), 2),
        Length::Long => (all.len(), 3),
    };
    let family = |family: &Family| {
        let names = family.examples.iter().take(examples).map(|it| &it.name);
        let phrase = format!(
            "{} (such as {}; {})",
            family.rule.name(),
            list(names, "and"),
            precision(family, &scent.label)
        );
        slot(family.rule.noun(), phrase)
    };
    let frames = [
        if all.len() == 1 {
            "This family consists of {}."
        } else {
            "One family consists of {}."
        },
        "Another family consists of {}.",
        "The note is also found in {}.",
        "It also appears in {}.",
    ];
    let each = frames.into_iter().zip(all).take(told);
    let each = each.map(|(frame, it)| Passage::new(frame, [family(it)]));
    [Passage::new(frame, [slot(count, count), share])]
        .into_iter()
        .chain(each)
        .collect()
}

/// What the surrogate found is all that there is to say.
fn without_families(scent: &Scent, length: Length) -> Vec<Passage> {
    let mut raising: Vec<&ScentFinding> = Vec::new();
    for finding in scent
        .findings
        .iter()
        .filter(|it| it.telling && it.effect > 0.0)
    {
        if !raising
            .iter()
            .any(|it| it.feature.is_kin_of(&finding.feature))
        {
            raising.push(finding);
        }
    }
    let thing = |it: &&ScentFinding| {
        let phrase = &it.feature.phrase;
        (
            phrase.clone(),
            format!(
                "{phrase} (in {} of its typical molecules)",
                percent(it.share)
            ),
        )
    };
    let things = raising
        .iter()
        .take(length.findings())
        .map(thing)
        .collect_vec();

    let more = if things.is_empty() {
        ", and nothing significant,"
    } else {
        ""
    };
    let none = in_vain(format!(
        "no structural family that holds up{more} among {}",
        basis(scent)
    ));
    let signs = (!things.is_empty()).then(|| {
        Passage::new(
            "In the model, the probability is raised by {}.",
            [listed(&things, "and")],
        )
    });
    [none].into_iter().chain(signs).collect()
}

fn near_miss(family: &Family, label: &str) -> Option<Passage> {
    let outsider = family.near_miss.as_ref()?;
    let failures = family.rule.failures(&outsider.molecule().ok()?);
    let noun = family.rule.noun();
    let miss = slot(
        format!("a near miss for the {noun}"),
        format!("a near miss for the {noun}"),
    );
    let phrase = format!(
        "{} (it {}, and is not called {label})",
        outsider.name,
        list(failures, "and")
    );
    Some(Passage::new(
        "{} is {}.",
        [slot("a related compound", phrase), miss],
    ))
}

fn nearest(scent: &Scent, nearest: &NearestScent) -> [Passage; 2] {
    let thing = |mark: &Mark| {
        let mut sides = [
            (&scent.label, mark.shares[0]),
            (&nearest.label, mark.shares[1]),
        ];
        sides.sort_by(|a, b| b.1.total_cmp(&a.1));
        let [more, fewer] =
            sides.map(|(label, share)| format!("{} of the {label}", percent(share)));
        (
            mark.phrase.clone(),
            format!("{} (in {more} molecules and {fewer} ones)", mark.phrase),
        )
    };
    let marks: Slot = match &nearest.marks.iter().map(thing).collect_vec()[..] {
        [] => slot("a certain feature", "no single feature of structure"),
        things => listed(things, "and"),
    };
    [
        Passage::new(
            "The closest scent is {}.",
            [slot(&nearest.label, &nearest.label)],
        ),
        Passage::new("The two scents are set apart by {}.", [marks]),
    ]
}

/// How far the families can be relied on, from how they did on molecules that did not shape them.
fn reliability(scent: &Scent, audience: Audience) -> Passage {
    let families = &scent.families;
    let (precision, coverage) = (families.held_out.precision(), families.explained);
    let subject = match families.list.len() {
        0 => {
            let reason = match scent.auroc {
                Some(auroc) if auroc > TRUSTED_AUROC => {
                    "the model tells the note apart, but by no simple rule"
                }
                Some(_) => "the model is weak on this note",
                None => "nothing shows that the model is right",
            };
            return Passage::new(
                "This is {}.",
                [slot(
                    "a tentative guide",
                    format!("a tentative guide ({reason})"),
                )],
            );
        }
        1 => "This family is {}.",
        _ => "These families are {}.",
    };
    let lift = precision / families.prevalence.max(f64::EPSILON);
    let likelier = match audience {
        Audience::Chemist => format!(
            "on held-out molecules, {} of the members are {}, against {} of all molecules",
            percent(precision),
            scent.label,
            percent(families.prevalence)
        ),
        Audience::Perfumer | Audience::General => format!(
            "a member is {lift:.*} times as likely to be {} as the average molecule",
            usize::from(lift < 3.0),
            scent.label
        ),
    };
    let quality = match precision {
        MOST.. if lift >= STRIKING => "good",
        A_THIRD.. => "fair",
        _ => "rough",
    };
    let (verdict, reason) = match (families.held_out.hits, quality) {
        (hits @ ..FEW_HITS, _) => (
            "a tentative guide".to_owned(),
            format!("only {hits} held-out molecules bear it out"),
        ),
        (_, "good") if coverage < MOST => ("a good but partial guide".to_owned(), likelier),
        _ if coverage < A_QUARTER => (format!("a {quality} and partial guide"), likelier),
        _ => (format!("a {quality} guide"), likelier),
    };
    let basis = if scent.recorded { "" } else { " to the model" };
    Passage::new(
        subject,
        [slot(&verdict, format!("{verdict}{basis} ({reason})"))],
    )
}
