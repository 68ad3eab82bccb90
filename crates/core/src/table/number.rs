//! What people write in a column of numbers: a number in either notation, a bound, or a gap.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Cell;

/// What stands for a value that is not known.
const MISSING: [&str; 15] = [
    "", "na", "n/a", "n.a.", "#n/a", "#nv", "nan", "null", "nd", "n.d.", "?", "-", "--", "–", "—",
];
/// What a chromatographer writes for an amount that is too small to measure.
const TRACE: [&str; 5] = ["trace", "traces", "tr", "tr.", "t"];
/// The words for the sign of a bound.
const BOUNDS: [(&str, char); 6] = [
    ("below ", '<'),
    ("under ", '<'),
    ("less than ", '<'),
    ("above ", '>'),
    ("over ", '>'),
    ("more than ", '>'),
];
/// What parts the thousands in either notation.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

fn is_among(text: &str, words: &[&str]) -> bool {
    let text = text.trim();
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether text says that a value is not known, as an empty cell or `n/a` does.
pub fn is_missing(text: &str) -> bool {
    !text.starts_with(|c: char| c.is_ascii_digit()) && is_among(text, &MISSING)
}

/// The mark before a number's decimals. The other mark may part its thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    #[serde(rename = ".")]
    #[value(name = ".")]
    Point,
    /// 1.234,5
    #[serde(rename = ",")]
    #[value(name = ",")]
    Comma,
}

impl Decimal {
    /// The number that `text` is in this notation. A code such as 007, or one too long for an
    /// integer, is no number.
    pub fn read(self, text: &str) -> Option<Cell> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let (mantissa, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
        let (whole, decimals) = match mantissa.split_once(mark) {
            Some((whole, decimals)) => (whole, Some(decimals)),
            None => (mantissa, None),
        };
        let mut groups = whole.split(|c| c == other || SPACERS.contains(&c));
        let first = groups.next()?;
        let grouped = first.len() < whole.len();
        let sound = digits(first)
            && decimals.is_none_or(digits)
            && groups.all(|group| group.len() == 3 && digits(group))
            && (!grouped || (1..=3).contains(&first.len()))
            && (whole.len() < 2 || !whole.starts_with('0'));
        if !sound {
            return None;
        }
        let mut plain = String::from(if text.starts_with(['-', '−']) {
            "-"
        } else {
            ""
        });
        plain.extend(whole.chars().filter(char::is_ascii_digit));
        if decimals.is_none() && exponent.is_empty() {
            return plain.parse().ok().map(Cell::Int);
        }
        plain.extend([".", decimals.unwrap_or_default(), exponent]);
        let number = plain.parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Cell::Number)
    }
}

/// What a piece of text is as a number.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Numeral {
    /// The same in both notations, as 12 is.
    Either(Cell),
    /// A number in only one of them, as 12,5 is.
    Only(Decimal, Cell),
    /// Two different numbers, as 1.200 is.
    Doubtful,
}

impl Numeral {
    pub fn of(text: &str) -> Option<Self> {
        match plain(text) {
            Some((_, true)) => Some(Self::Doubtful),
            Some((whole @ Cell::Int(_), _)) => Some(Self::Either(whole)),
            Some((number, _)) => Some(Self::Only(Decimal::Point, number)),
            None => Self::in_any_notation(text),
        }
    }

    fn in_any_notation(text: &str) -> Option<Self> {
        let point = Decimal::Point.read(text);
        if !text.contains(['.', ',']) {
            return point.map(Self::Either);
        }
        Some(match (point, Decimal::Comma.read(text)) {
            (Some(_), Some(_)) => Self::Doubtful,
            (Some(number), None) => Self::Only(Decimal::Point, number),
            (None, number) => Self::Only(Decimal::Comma, number?),
        })
    }
}

/// The number that text is, in Rust's notation or in the only one that it can have.
pub fn number_in(text: &str) -> Option<f64> {
    let text = text.trim();
    let plain = text.parse().ok().filter(|number: &f64| number.is_finite());
    plain.or_else(|| match Numeral::of(text)? {
        Numeral::Either(number) | Numeral::Only(_, number) => number.as_number(),
        Numeral::Doubtful => None,
    })
}

/// Gives `take` a number in the fewest digits that read as it again. It is spelled as Rust's `{:?}` spells it, but much sooner.
pub fn with_spelling<T>(number: f64, take: impl FnOnce(&str) -> T) -> T {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format(number);
    // The two differ only in where exponents begin, and in the sign of a positive one.
    match number.abs() {
        1e-5..1e-4 => {
            let digits = text.trim_start_matches(['-', '0', '.']);
            let (sign, point) = (
                if number < 0.0 { "-" } else { "" },
                if digits.len() > 1 { "." } else { "" },
            );
            take(&[sign, &digits[..1], point, &digits[1..], "e-5"].concat())
        }
        1e15.. => take(&format!("{number:?}")),
        _ => take(text),
    }
}

/// The number that `text` is if it has only a minus, digits and at most one point between digits, as most numbers have; and
/// whether it could also be one with a decimal comma, as 1.200 could. A code such as 007 is none.
pub(super) fn plain(text: &str) -> Option<(Cell, bool)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let (whole, rest) = unsigned.split_at(
        unsigned
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count(),
    );
    match (whole, rest) {
        ([] | [b'0', _, ..], _) => None,
        (_, []) => Some((Cell::Int(text.parse().ok()?), false)),
        (_, [b'.', decimals @ ..])
            if !decimals.is_empty() && decimals.iter().all(u8::is_ascii_digit) =>
        {
            let number = text
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())?;
            Some((
                Cell::Number(number),
                decimals.len() == 3 && whole.len() <= 3 && whole != b"0",
            ))
        }
        _ => None,
    }
}

/// The words of a heading or a unit, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> + Clone {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The number of a cell such as "<0.5 ppb" or "3%", and what follows it.
pub fn split_unit(text: &str) -> (&str, &str) {
    let digits = text
        .find(|c: char| c.is_ascii_digit())
        .unwrap_or(text.len());
    let unit = text[digits..]
        .find(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E') || matches!(c, '%' | '‰'));
    let (number, unit) = text.split_at(unit.map_or(text.len(), |unit| digits + unit));
    (number.trim(), unit.trim())
}

/// A sentence that gives both meanings of a number such as 1.200, if it has two.
pub fn doubt(text: &str) -> Option<String> {
    let [point, comma] = [Decimal::Point, Decimal::Comma].map(|mark| mark.read(text)?.as_number());
    let (point, comma) = point.zip(comma).filter(|(point, comma)| point != comma)?;
    Some(format!(
        "\"{text}\" is {point} with a decimal point and {comma} with a decimal comma; say which with --decimal or the option `decimal`, as \".\" or \",\""
    ))
}

/// What is known of a value that was not measured exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// The number that it lies beside.
    pub limit: f64,
    /// Its side of that number.
    pub side: Ordering,
    /// Whether it may be that very number.
    inclusive: bool,
}

impl Bound {
    /// Reads `<0.1`, `below 0.1`, `≥ 400` or `trace`, which is more than 0 and less than any other amount.
    pub fn read(text: &str) -> Option<Self> {
        if is_among(text, &TRACE) {
            return Some(Self {
                limit: f64::MIN_POSITIVE,
                side: Ordering::Equal,
                inclusive: true,
            });
        }
        let text = text.trim();
        let signed = |&(words, sign): &(&str, char)| {
            let (start, rest) = text.split_at_checked(words.len())?;
            start
                .eq_ignore_ascii_case(words)
                .then(|| format!("{sign}{rest}"))
        };
        if let Some(signed) = BOUNDS.iter().find_map(signed) {
            return Self::read(&signed);
        }
        let rest = text.strip_prefix(['<', '>', '≤', '≥'])?;
        Some(Self {
            limit: number_in(rest.trim_start_matches('='))?,
            side: if text.starts_with(['<', '≤']) {
                Ordering::Less
            } else {
                Ordering::Greater
            },
            inclusive: rest.starts_with('=') || !text.starts_with(['<', '>']),
        })
    }

    /// How the value compares with `number`, if the bound decides that.
    pub fn compare(self, number: f64) -> Option<Ordering> {
        match self.limit.partial_cmp(&number)? {
            Ordering::Equal => (!self.inclusive).then_some(self.side),
            order => (order != self.side.reverse()).then_some(order),
        }
    }

    /// Its place among numbers.
    pub(super) fn rank(self) -> (f64, Ordering) {
        (self.limit, self.side)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn grouped(whole: u64, spacer: &str) -> String {
        match whole / 1000 {
            0 => whole.to_string(),
            rest => format!("{}{spacer}{:03}", grouped(rest, spacer), whole % 1000),
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn the_quick_ways_to_read_and_to_spell_a_number_equal_the_general_ones(
            text in "-?[0-9]{0,4}[.]?[0-9]{0,4}",
            any: f64,
            digits in -999..999,
            power in -9..18,
        ) {
            prop_assert_eq!(Numeral::of(&text), Numeral::in_any_notation(&text));
            for number in [any, format!("{digits}e{power}").parse().unwrap(), f64::NAN, f64::NEG_INFINITY, 1e-5, 1e-4, 1e15] {
                prop_assert_eq!(with_spelling(number, str::to_owned), format!("{number:?}"));
            }
        }

        #[test]
        fn a_number_is_read_in_each_notation(
            whole in 0..5_000_000_000u64,
            decimals in "[0-9]{1,5}",
            sign in "-?",
            spacer in prop::sample::select(vec!["", " ", "\u{a0}", "'", "other"]),
        ) {
            let expected: f64 = format!("{sign}{whole}.{decimals}").parse().unwrap();
            for (notation, mark, other) in [(Decimal::Point, ".", ","), (Decimal::Comma, ",", ".")] {
                let text = format!("{sign}{}{mark}{decimals}", grouped(whole, &spacer.replace("other", other)));
                prop_assert_eq!(notation.read(&text), Some(Cell::Number(expected)));
            }
        }
    }

    #[test]
    fn codes_and_lists_are_no_numbers() {
        for text in [
            "007",
            "02.010",
            "1,2,3",
            "1.2.3",
            "78-70-6",
            "e",
            ".",
            "-",
            "1e",
            "inf",
            "12345678901234567890",
        ] {
            assert_eq!(Numeral::of(text), None, "{text}");
        }
        assert_eq!(Numeral::of("1.200"), Some(Numeral::Doubtful));
        assert_eq!(doubt("0.125"), None);
    }

    #[test]
    fn a_bound_decides_only_what_it_can() {
        use Ordering::{Greater, Less};
        let order = |text: &str, number: f64| Bound::read(text).unwrap().compare(number);
        assert_eq!([order("<0.1", 10.0), order("< 0,1", 0.1)], [Some(Less); 2]);
        assert_eq!(
            [
                order("<0.1", 0.05),
                order("≤0.1", 0.1),
                order(">400", 500.0)
            ],
            [None; 3]
        );
        assert_eq!(
            [order(">400", 400.0), order("Trace", 0.0)],
            [Some(Greater); 2]
        );
        assert_eq!(order("tr", 0.001), Some(Less));
    }
}
