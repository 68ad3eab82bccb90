//! Text as words, with one spelling for what means the same.

use std::sync::LazyLock;

use regex::Regex;

/// Applied in order to the text in lower case.
const RESPELLINGS: &[(&str, &str)] = &[
    (r"n['’]t\b", " not"),
    ("sulph", "sulf"),
    ("α", " alpha "),
    ("β", " beta "),
    ("γ", " gamma "),
    ("δ", " delta "),
    (r"alpha\s*,\s*beta", "alpha beta"),
    (r"(\d),(\d)", "$1 $2"),
    (r"\bhalf\b", "50"),
    (r"\b(a|one)[ -]third\b", "33"),
    (r"\btwo[ -]thirds\b", "67"),
    (r"\b(a|one)[ -]quarter\b", "25"),
    (r"\bthree[ -]quarters\b", "75"),
    (r"\b(a|one)[ -]fifth\b", "20"),
    (r"\bfour\b", "4"),
    (r"\bfive\b", "5"),
    (r"\bsix\b", "6"),
    (r"\bseven\b", "7"),
    (r"\beight\b", "8"),
    (r"\bnine\b", "9"),
    (r"\bten\b", "10"),
    (r"\btwelve\b", "12"),
    (r"\bone (in|out of|of) (every )?10\b", "10"),
    (r"\btwo (in|out of|of) (every )?10\b", "20"),
    (r"\bthree (in|out of|of) (every )?10\b", "30"),
    (r"\b(\d) (in|out of|of) (every )?10\b", "${1}0"),
    (r" (in|out of|of) (every )?100\b", ""),
    // The ways to say "8+ carbons".
    (
        r"\bat least\b|\bno fewer than\b|[ -]or[ -](more|longer)\b",
        " ",
    ),
    (r"(\d)[ -]plus\b", "$1"),
    (r"\bcarbons\b|\bcarbon atoms?\b", "carbon"),
    (r"[:—–!?]\s|—| - |\.(\s|$)", " ; "),
];

/// Words, numbers, and the marks `,` `;` and `=`. A word may end in `*` for [`matches`].
pub(super) fn words(text: &str) -> Vec<String> {
    fn regex(pattern: &str) -> Regex {
        Regex::new(pattern).expect("a bundled pattern should be sound")
    }
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        RESPELLINGS
            .iter()
            .map(|&(from, to)| (regex(from), to))
            .collect()
    });
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"\d*\.\d+|[\p{L}\d]+\*?|[,;=]"));

    let respelled = (RULES.iter()).fold(text.to_lowercase(), |text, (from, to)| {
        from.replace_all(&text, *to).into_owned()
    });
    WORD.find_iter(&respelled)
        .map(|word| word.as_str().to_owned())
        .collect()
}

/// Whether `word` is `pattern` or its plural. A final `*` stands for any ending.
pub(super) fn matches(pattern: &str, word: &str) -> bool {
    // Markdown's emphasis.
    let word = word.trim_end_matches('*');
    match pattern.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => word
            .strip_prefix(pattern)
            .is_some_and(|ending| match ending {
                "" => true,
                "s" => pattern.len() > 2,
                _ => ending == "es" && pattern.ends_with("ch"),
            }),
    }
}
