//! What the label on a bottle says beside the name: the purity, the dilution and the solvent.

use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::table::number::doubt;

/// A percentage from this one up is a purity, unless the label speaks of a solution.
const LEAST_PURITY: f64 = 0.8;
/// Trade marks, and the footnote marks of a published table.
const MARKS: [char; 9] = ['®', '™', '©', 'ᵃ', 'ᵇ', 'ᶜ', 'ᵈ', '†', '‡'];
const SHORT_SOLVENTS: [&str; 11] = [
    "dpg", "ipm", "dep", "tec", "mpg", "pg", "bb", "dpm", "mmb", "mct", "etoh",
];
/// These are also parts of names, so they are solvents only after an amount or the word "in".
const LONG_SOLVENTS: &str = "ethanol|alcohol|water|triacetin|(?:di)?propylene glycol|isopropyl myristate|diethyl phthalate|triethyl citrate|benzyl benzoate";

/// "≥ 98%", "95-98%", "@ 10%", "0,1 % solution in DPG" or "100 ppm TEC".
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let short = SHORT_SOLVENTS.join("|");
    pattern(&format!(
        r"(?P<floor>≥|>=?|\bmin\.?)?\s*(?P<at>@|\bat\b)?\s*(?:\b[89][0-9] ?- ?)?(?P<number>[0-9]+(?:[.,][0-9]+)?|\B\.[0-9]+)\s*\+?(?P<unit>%|pp[mb]\b)\+?(?:\s*(?:[wv]/[wv]|min\b\.?))?(?P<solution>\s*(?:solution|soln?|dilution|dil)\b\.?)?(?:\s*\bin\s+(?P<any>(?u:[^()\[\];])+)|[\s/]*(?P<known>{short}|{LONG_SOLVENTS})\b)?"
    ))
});
/// "in ethanol", "(DPG)" or the "50 IPM" of "Galaxolide 50 IPM", at the end.
static SOLVENT: LazyLock<Regex> = LazyLock::new(|| {
    let short = SHORT_SOLVENTS.join("|");
    pattern(&format!(
        r"(?:[\s(]+in\s+(?P<any>{short}|{LONG_SOLVENTS})|(?:\s(?P<number>[0-9]{{1,2}}))?[\s(/]+(?P<known>{short}))\)?$"
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i-u){}", text.replace('≥', "(?u:≥)")))
        .expect("the pattern should be sound")
}

/// How much of a material is the molecule that it is named for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grade {
    /// The assay, as a fraction.
    pub purity: Option<f64>,
    /// The fraction of a solution that is the material.
    pub dilution: Option<f64>,
    /// The solvent, as it was written.
    pub solvent: Option<String>,
}

/// Nothing for parts per million such as 1,500, which may be a thousand times more or less.
fn number(found: &Captures) -> Option<f64> {
    let (text, is_percent) = (
        found.name("number")?.as_str(),
        found.name("unit").is_none_or(|unit| unit.as_str() == "%"),
    );
    match doubt(text).filter(|_| !is_percent) {
        None => text.replace(',', ".").parse().ok(),
        Some(_) => text
            .replace([',', '.'], "")
            .parse()
            .ok()
            .filter(|_| text.ends_with("000")),
    }
}

fn solvent(found: &Captures) -> Option<String> {
    let solvent = found.name("any").or(found.name("known"))?;
    Some(solvent.as_str().trim().to_owned())
}

/// The text without the brackets and punctuation that are left where something was taken out.
fn tidied(text: &str) -> String {
    let mut text = itertools::join(text.split_whitespace(), " ");
    for (leftover, kept) in [
        ("( ", "("),
        (" )", ")"),
        ("(, ", "("),
        (",)", ")"),
        ("()", ""),
        (" ,", ","),
        (",,", ","),
    ] {
        text = text.replace(leftover, kept);
    }
    text.trim_matches([' ', ',', ';', '/'])
        .trim_end_matches(" -")
        .to_owned()
}

impl Grade {
    /// The name in a label, and what the rest of the label says.
    pub(crate) fn split(label: &str) -> (String, Self) {
        let (mut grade, mut name) = (Self::default(), label.replace(MARKS, " "));
        // The patterns take a millisecond to compile, and most names have no use for them.
        let lowered = name.to_ascii_lowercase();
        if ["%", "ppm", "ppb"]
            .iter()
            .any(|unit| lowered.contains(unit))
        {
            name = AMOUNT
                .replace_all(&name, |found: &Captures| grade.take(found))
                .into_owned();
        }
        name = tidied(&name);
        let lowered = name.to_ascii_lowercase();
        let ends_so = |short: &&str| lowered.trim_end_matches(')').ends_with(short);
        if (lowered.contains("in ") || SHORT_SOLVENTS.iter().any(ends_so))
            && let Some(found) = SOLVENT.captures(&name)
        {
            grade.solvent = solvent(&found);
            let percent = number(&found).map(|percent| percent / 100.0);
            // The 10 of "Aldehyde C 10 DPG" is part of the name.
            let end = found.get_match().start();
            let is_series = lowered[..end].ends_with(" c");
            let end = found
                .name("number")
                .filter(|_| is_series)
                .map_or(end, |number| number.end());
            if let Some(share) = percent.filter(|_| !is_series) {
                grade.dilute(share);
            }
            name = tidied(&name[..end]);
        }
        (name, grade)
    }

    /// Notes one amount, and gives what is to stand in its place. One that cannot be stays in the name.
    fn take(&mut self, found: &Captures) -> String {
        let whole = match found["unit"].to_ascii_lowercase().as_str() {
            "%" => 1e2,
            "ppm" => 1e6,
            _ => 1e9,
        };
        let Some(share) = number(found)
            .map(|number| number / whole)
            .filter(|share| *share > 0.0 && *share <= 1.0)
        else {
            return found[0].to_owned();
        };
        let has = |part: &str| found.name(part).is_some();
        self.solvent = solvent(found).or(self.solvent.take());
        let is_solution = ["at", "solution", "any", "known"].into_iter().any(has);
        if !is_solution && (has("floor") || share >= LEAST_PURITY) {
            self.purity = Some(share);
        } else {
            self.dilute(share);
        }
        // The solvent of "50% in DEP 10% in ethanol" hides a second dilution; that of "10% in ethanol 96%" does not.
        if let Some(solvent) = found.name("any")
            && let Some(inner) = AMOUNT.captures(solvent.as_str().trim())
            && inner.name("any").is_some()
        {
            self.take(&inner);
        }
        " ".to_owned()
    }

    /// A dilution of a dilution is their product, but a label may also say one dilution twice.
    fn dilute(&mut self, share: f64) {
        self.dilution = Some(
            share
                * self
                    .dilution
                    .filter(|&before| before != share)
                    .unwrap_or(1.0),
        );
    }
}

/// The clauses that follow a name, as in ", 99% pure, at 10% in DPG".
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Single precision hides the rounding of the division by 100.
        let percent = |share: f64| (100.0 * share) as f32;
        if let Some(purity) = self.purity {
            write!(f, ", {}% pure", percent(purity))?;
        }
        match (self.dilution.map(percent), &self.solvent) {
            (Some(dilution), Some(solvent)) => write!(f, ", at {dilution}% in {solvent}"),
            (Some(dilution), None) => write!(f, ", at {dilution}%"),
            (None, Some(solvent)) => write!(f, ", in {solvent}"),
            (None, None) => Ok(()),
        }
    }
}
