//! A few sentences, as plain words around slots.
//!
//! Every fact is in a slot: each name, number and denial. A slot's phrase is true on its own, wherever it
//! stands. The words between the slots only join them, and those are what an LLM may write anew.

use itertools::Itertools;
use sillage_base::english::capitalized;

/// The most characters of a handle.
const MAX_HANDLE: usize = 80;

/// A fact in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// What an LLM sees, and copies: a short stand-in that fits a sentence as the phrase does. It is never
    /// a denial, since a small model would turn "has [no rose note]" into "does not have [no rose note]".
    pub(super) handle: String,
    /// What the reader sees.
    phrase: String,
}

/// A slot. What a user may have written reaches the handle only as a short run of plain characters.
pub(super) fn slot(handle: impl AsRef<str>, phrase: impl Into<String>) -> Slot {
    let is_plain = |c: char| c.is_alphanumeric() || "-,+=()".contains(c);
    let words = handle.as_ref().split(|c| !is_plain(c));
    let handle = words.filter(|word| !word.is_empty()).join(" ");
    let handle: String = handle.chars().take(MAX_HANDLE).collect();
    Slot {
        handle: Some(handle.trim())
            .filter(|it| !it.is_empty())
            .unwrap_or("this")
            .to_owned(),
        phrase: phrase.into(),
    }
}

/// A sentence or two that say one thing. An LLM is asked for one passage at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// The words before each slot, and after the last.
    pub(super) links: Vec<String>,
    pub(super) slots: Vec<Slot>,
}

impl Passage {
    /// Sentences with a `{}` for each of `slots`.
    pub(super) fn new(frame: &str, slots: impl IntoIterator<Item = Slot>) -> Self {
        let passage = Self {
            links: frame.split("{}").map(str::to_owned).collect(),
            slots: slots.into_iter().collect(),
        };
        debug_assert_eq!(passage.links.len(), passage.slots.len() + 1, "{frame}");
        passage
    }

    /// Sentences that stand as they are, whoever writes the rest.
    pub(super) fn fixed(sentences: String) -> Self {
        Self {
            links: vec![sentences],
            slots: Vec::new(),
        }
    }

    /// Whether it has slots, and so is for an LLM to word.
    pub fn is_open(&self) -> bool {
        !self.slots.is_empty()
    }

    /// The handles, each in its brackets.
    pub(super) fn handles(&self) -> impl Iterator<Item = String> {
        self.slots.iter().map(|slot| format!("[{}]", slot.handle))
    }

    /// What an LLM is shown.
    pub fn draft(&self) -> String {
        self.links
            .iter()
            .cloned()
            .interleave(self.handles())
            .collect()
    }

    /// What the reader is shown.
    pub fn text(&self) -> String {
        let mut text = self.links[0].clone();
        for (slot, link) in self.slots.iter().zip(&self.links[1..]) {
            let starts_sentence = text.trim_end().is_empty() || text.trim_end().ends_with('.');
            if starts_sentence && takes_a_capital(&slot.phrase) {
                text += &capitalized(&slot.phrase);
            } else {
                text += &slot.phrase;
            }
            text += link;
        }
        text
    }
}

/// A capital would change the meaning of "p-cresol" or of a SMILES, and "trans-" and "gamma-" never take one.
fn takes_a_capital(phrase: &str) -> bool {
    const LOCANTS: [&str; 10] = [
        "alpha", "beta", "gamma", "delta", "epsilon", "trans", "tert", "ortho", "meta", "para",
    ];
    let word = phrase.split(' ').next().unwrap_or_default();
    let (start, is_whole) = word
        .split_once('-')
        .map_or((word, true), |(start, _)| (start, false));
    start.chars().all(|c| c.is_ascii_lowercase())
        && (is_whole || start.len() > 3 && !LOCANTS.contains(&start))
}
