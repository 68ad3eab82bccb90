//! The bits of grammar that sentences and messages need.

use std::fmt::Display;

use itertools::Itertools;

/// "a, b and c". Items with commas of their own are set apart by semicolons.
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items = items.into_iter().map(|item| item.to_string()).collect_vec();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [start @ .., last] if items.iter().any(|item| item.contains(", ")) => {
            format!("{}; {conjunction} {last}", start.join("; "))
        }
        [start @ .., last] => format!("{} {conjunction} {last}", start.join(", ")),
    }
}

/// "an apple", "a pear".
pub fn with_article(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {noun}")
}

/// "1 molecule", "3,523 molecules".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(count as u64))
}

/// A share, in whole hundredths. Only none is 0 and only all is 100.
pub fn per_hundred(share: f64) -> u32 {
    let (least, most) = (u32::from(share > 0.0), 100 - u32::from(share < 1.0));
    ((100.0 * share).round() as u32).clamp(least, most)
}

/// "72%".
pub fn percent(share: f64) -> String {
    format!("{}%", per_hundred(share))
}

/// A number to two decimals, or to two digits if it is smaller than those can show.
pub fn figure(number: f64) -> String {
    let decimals = if number == 0.0 {
        2.0
    } else {
        (1.0 - number.abs().log10().floor()).clamp(2.0, 12.0)
    };
    format!("{number:.*}", decimals as usize)
}

/// A positive number with two significant digits: "0.046", "1200" or "3.1e-5".
pub fn significant(number: f64) -> String {
    let power = number.log10().floor();
    if !(-4.0..7.0).contains(&power) {
        return format!("{number:.1e}");
    }
    let step = 10f64.powf(power - 1.0);
    format!(
        "{:.*}",
        (1.0 - power).max(0.0) as usize,
        (number / step).round() * step
    )
}

/// The text with a capital, to start a sentence.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .map(|first| first.to_ascii_uppercase())
        .into_iter()
        .chain(letters)
        .collect()
}

/// A score and its threshold to two decimals, or to as many more as it takes to tell them apart.
pub fn against(score: f64, threshold: f64) -> (String, String) {
    let written = |decimals: usize| {
        (
            format!("{score:.decimals$}"),
            format!("{threshold:.decimals$}"),
        )
    };
    (2..8)
        .map(written)
        .find(|(score, threshold)| score != threshold)
        .unwrap_or_else(|| written(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_stay_unambiguous() {
        assert_eq!(list(["a"], "and"), "a");
        assert_eq!(list(["a", "1,2-b", "c"], "or"), "a, 1,2-b or c");
        assert_eq!(list(["N, O or S", "c"], "and"), "N, O or S; and c");
    }

    #[test]
    fn a_score_never_reads_as_its_threshold_unless_it_is() {
        assert_eq!(against(0.3491, 0.3512), ("0.349".into(), "0.351".into()));
        assert_eq!(against(0.5, 0.5), ("0.50".into(), "0.50".into()));
    }
}
