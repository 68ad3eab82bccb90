//! CAS numbers as files have them.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

/// 1978-07-06, 7/6/1978, 06.07.78, 6-Jul-78 or Jul 6, 1978, perhaps with a time.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^([0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|([0-9]{1,2}[-. ]+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+([0-9]{1,2}[, ]+)?[0-9]{2,4})([ T][0-9:]+( [ap]m)?)?$").expect("the pattern should be sound")
});

/// Whether it is a date, as a spreadsheet makes of some CAS numbers.
pub(super) fn is_date(text: &str) -> bool {
    let has_digits = text.ends_with(|c: char| c.is_ascii_digit()) || text.contains(':');
    has_digits && DATE.is_match(text)
}

/// The number without leading zeros, if `text` has the form of one.
fn shaped(text: &str) -> Option<&str> {
    let text = text.trim_matches('-').trim_start_matches('0');
    let (first, second, check) = text.split('-').map(str::len).collect_tuple()?;
    ((2..=7).contains(&first) && second == 2 && check == 1).then_some(text)
}

/// Whether the last digit of a number is the check digit of the others.
pub(super) fn is_sound(number: &str) -> bool {
    let mut digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let check = digits.next();
    check
        == Some(
            (1..)
                .zip(digits)
                .map(|(weight, digit)| weight * digit)
                .sum::<u32>()
                % 10,
        )
}

/// Whether it is one of the codes that the FDA gives to what has no CAS number. Some have no check digit.
pub(super) fn is_fda_code(number: &str) -> bool {
    number.starts_with("977") && number.find('-') == Some(6)
}

/// All that has the form of a CAS number in a text, such as `66 - 25 - 1` or `97-54-1; 5932-68-3`.
pub(crate) fn numbers_in(text: &str) -> Vec<String> {
    let closed = text
        .split(['-', '‐', '‑', '–', '−'])
        .map(str::trim)
        .join("-");
    let runs = closed.split(|c: char| !c.is_ascii_digit() && c != '-');
    runs.filter_map(shaped).map(str::to_owned).collect()
}

/// The same for a text that has nothing else, unless it is a word such as "CAS".
pub(crate) fn numbers_alone(text: &str) -> Vec<String> {
    let is_filler = |word: &str| {
        ["", "cas", "no", "nr", "rn", "and", "or"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(word))
    };
    if text.split(|c: char| !c.is_alphabetic()).all(is_filler) {
        numbers_in(text)
    } else {
        Vec::new()
    }
}

/// The number that NIST's programs write without hyphens, if its check digit is right.
pub(super) fn hyphenated(digits: &str) -> Option<String> {
    let digits = digits.trim_start_matches('0');
    let end = digits
        .len()
        .checked_sub(3)
        .filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    let number = format!(
        "{}-{}-{}",
        &digits[..end],
        &digits[end..end + 2],
        &digits[end + 2..]
    );
    (shaped(&number).is_some() && is_sound(&number)).then_some(number)
}
