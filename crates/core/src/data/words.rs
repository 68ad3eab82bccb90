//! One word for each note, however a source or a user spells it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use sillage_chem::bundled_rows;

static SYNONYMS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let rows = bundled_rows(include_str!("words.tsv"));
    rows.flat_map(|[word, synonyms]| synonyms.split('|').map(move |synonym| (synonym, word)))
        .collect()
});

/// The word that `label` means: "mint" for "Minty", and "muguet" for "lily-of-the-valley".
pub fn word(label: &str) -> Cow<'static, str> {
    let plain = label.trim().to_lowercase().replace(['-', '_'], " ");
    let plain = plain.strip_suffix(" like").unwrap_or(&plain);
    SYNONYMS
        .get(plain)
        .map_or_else(|| plain.to_owned().into(), |&word| word.into())
}

/// The place of `wanted` among `labels`, or else that of its first synonym.
pub fn find<'a>(mut labels: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    let (spelled, meant) = (wanted.trim().to_lowercase(), word(wanted));
    let exact = labels
        .clone()
        .position(|label| label.to_lowercase() == spelled);
    exact.or_else(|| labels.position(|label| word(label) == meant))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_is_the_synonym_of_another() {
        assert!(SYNONYMS.values().all(|word| !SYNONYMS.contains_key(word)));
    }

    #[test]
    fn a_label_is_found_by_its_own_spelling_before_its_meaning() {
        let find = |wanted| find(["minty", "mint", "muguet"].into_iter(), wanted);
        assert_eq!(
            ["Mint", "mint-like", "Lily-of-the-valley", "lily"].map(find),
            [Some(1), Some(0), Some(2), None]
        );
    }
}
