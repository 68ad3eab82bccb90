//! The words that may stand between slots.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use sillage_chem::bundled_rows;

/// The classes of the words that any passage may use.
const FREE: [&str; 3] = ["plain", "one", "predicts"];
/// The classes of which a reply must keep a word. Without one, a lowering would read as a raising,
/// what would happen as what does, a prediction as a fact, and one family as the only one.
const NEEDED: [&str; 8] = [
    "one", "more", "raises", "lowers", "would", "predicts", "alike", "differs",
];

/// The class of each word, by its stem.
static CLASSES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let rows = bundled_rows(include_str!("words.tsv"));
    rows.flat_map(|[class, words]| words.split(' ').map(move |word| (stem(word), class)))
        .collect()
});

fn stem(word: &str) -> String {
    let word = word.to_lowercase().replace('’', "'");
    Stemmer::create(Algorithm::English).stem(&word).into_owned()
}

/// The words of a text. Any other sign than these stays in its word, which no list then has.
pub(super) fn of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split([' ', ',', '.', ';', ':', '-', '–', '—']);
    words.filter(|word| !word.is_empty())
}

/// Whether a text has a word of one of `classes`.
pub(super) fn has_any(text: &str, classes: &[&str]) -> bool {
    of(text).any(|word| {
        CLASSES
            .get(&stem(word))
            .is_some_and(|class| classes.contains(class))
    })
}

/// What may be said in place of some words of ours.
pub(super) struct Vocabulary<'a> {
    stems: HashSet<String>,
    /// The classes that they draw on, each with one of the words.
    classes: HashMap<&'static str, &'a str>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(ours: &'a str) -> Self {
        let classed = |word: &'a str| Some((*CLASSES.get(&stem(word))?, word));
        Self {
            stems: of(ours).map(stem).collect(),
            classes: of(ours).filter_map(classed).collect(),
        }
    }

    /// Whether a word is one of ours, a plain one, or of the same class as one of ours.
    pub fn allows(&self, word: &str) -> bool {
        let stem = stem(word);
        let is_open = |class: &&str| FREE.contains(class) || self.classes.contains_key(class);
        self.stems.contains(&stem) || CLASSES.get(&stem).is_some_and(is_open)
    }

    /// Those of our words that are needed, and for which `theirs` has nothing.
    pub fn unsaid_in(&self, theirs: &str) -> impl Iterator<Item = &'a str> {
        let said: HashSet<&str> = Vocabulary::of(theirs).classes.into_keys().collect();
        let unsaid = NEEDED
            .into_iter()
            .filter(move |class| !said.contains(class));
        unsaid.filter_map(|class| self.classes.get(class).copied())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use sillage_core::model::{Model, bundled};

    use super::*;

    #[test]
    fn no_listed_word_is_a_note_or_in_two_classes() {
        let model = bundled::open(bundled::SCENT).unwrap();
        let notes = model.outputs().iter().map(|output| &output.label);
        let listed = notes.filter(|note| CLASSES.contains_key(&stem(note)));
        assert_eq!(listed.collect_vec(), [""; 0]);
        for [class, words] in bundled_rows(include_str!("words.tsv")) {
            for word in words.split(' ') {
                assert_eq!(CLASSES[&stem(word)], class, "{word}");
            }
        }
    }
}
