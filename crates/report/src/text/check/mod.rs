//! The fact check between an LLM and the reader.
//!
//! It does not read English. A reply must have every slot of its passage, once and in order, and between
//! them only words from a list that can state no fact: no number, no name, no denial, no other direction.

mod shape;
mod words;

use itertools::Itertools;
use regex::Regex;
use sillage_base::suggest::excerpt;

use self::shape::{has_loose_end, lacks_a_verb, turns_the_cause};
use self::words::Vocabulary;
use super::passage::{Passage, Slot};

/// The longest reply that is read, in bytes.
const MAX_REPLY: usize = 1500;
/// A reply may have twice the words of the draft between its slots, and this many more.
const SPARE_WORDS: usize = 8;
/// What may stand before a slot's noun. These go with the slot, whose phrase brings its own.
const DETERMINERS: [&str; 9] = [
    "a",
    "an",
    "the",
    "its",
    "some",
    "several",
    "certain",
    "specific",
    "particular",
];

/// A way in which a reply is not true to its passage.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Fault {
    /// A whole reply has another number of lines than there are passages.
    #[error("it needs a line for each of {expected} passages, and has {found}")]
    Lines {
        /// The number of passages.
        expected: usize,
        /// The number of lines.
        found: usize,
    },
    /// It says much more than the passage.
    #[error("it is too long")]
    TooLong,
    /// A slot is missing, or changed.
    #[error("it leaves out [{0}]")]
    Dropped(String),
    /// A slot comes too early.
    #[error("it has [{0}] out of order")]
    Misordered(String),
    /// A slot comes again.
    #[error("it repeats [{0}]")]
    Repeated(String),
    /// A sentence, or a clause at the end, has no slot, and so rests on no fact.
    #[error("it has a sentence or a clause without a phrase in brackets")]
    Untied,
    /// Slots stand together with nothing to say how they relate.
    #[error("it has lost the words that link its phrases")]
    Broken,
    /// What raises or lowers the score is said to be raised or lowered.
    #[error("it turns cause and effect around")]
    Turned,
    /// It has a word that could state a fact.
    #[error("it brings in \"{0}\"")]
    Invented(String),
    /// It lacks a word without which the passage would mean something else.
    #[error("it has no word like \"{0}\"")]
    Unsaid(String),
}

/// Finds a slot by its words. A small model often loses its brackets, or changes its article.
fn finder(slot: &Slot) -> Regex {
    let determiners = format!(r"(?:\b(?:{}) )*", DETERMINERS.join("|"));
    let words = slot.handle.split(' ').collect_vec();
    let (last, before) = words.split_last().unwrap_or((&"", &[]));
    let words = before
        .iter()
        .filter(|word| !DETERMINERS.contains(word))
        .chain([last]);
    let words = words
        .map(|word| regex::escape(word))
        .join(&format!(" {determiners}"));
    let pattern = format!(r"(?i){determiners}\b{{start-half}}{words}\b{{end-half}}");
    Regex::new(&pattern).expect("an escaped text should be a pattern")
}

/// The words of `reply` before each slot of `passage`, and after the last.
fn links(passage: &Passage, reply: &str) -> Result<Vec<String>, Vec<Fault>> {
    let (mut links, mut faults, mut from) = (Vec::new(), Vec::new(), 0);
    let draft = passage.draft();
    for slot in &passage.slots {
        let (finder, handle) = (finder(slot), slot.handle.clone());
        let count = |text: &str| finder.find_iter(text).count();
        match finder.find_at(reply, from) {
            None if count(reply) == 0 => faults.push(Fault::Dropped(handle)),
            None => faults.push(Fault::Misordered(handle)),
            Some(_) if count(reply) > count(&draft) => faults.push(Fault::Repeated(handle)),
            Some(found) => {
                links.push(reply[from..found.start()].to_owned());
                from = found.end();
            }
        }
    }
    links.push(reply[from..].to_owned());
    if faults.is_empty() {
        Ok(links)
    } else {
        Err(faults)
    }
}

/// The passage in the words of `reply`, or what is wrong with that.
pub(super) fn reworded(passage: &Passage, reply: &str) -> Result<Passage, Vec<Fault>> {
    if reply.len() > MAX_REPLY {
        return Err(vec![Fault::TooLong]);
    }
    let bare = reply.replace(['[', ']', '*', '`', '"', '“', '”'], "");
    let bare = bare.split_whitespace().join(" ");
    let links = links(passage, &format!("{}.", bare.trim_end_matches('.')))?;

    let [ours, theirs] = [&passage.links, &links].map(|links| links.join(" "));
    let vocabulary = Vocabulary::of(&ours);
    let invented = words::of(&theirs).filter(|word| !vocabulary.allows(word));
    let mut faults = invented
        .map(|word| Fault::Invented(excerpt(word)))
        .unique()
        .collect_vec();
    faults.extend(
        vocabulary
            .unsaid_in(&theirs)
            .map(|word| Fault::Unsaid(word.to_owned())),
    );
    faults.extend(has_loose_end(&links).then_some(Fault::Untied));
    faults.extend(lacks_a_verb(&passage.links, &links).then_some(Fault::Broken));
    faults.extend(turns_the_cause(&links).then_some(Fault::Turned));
    if words::of(&theirs).count() > 2 * words::of(&ours).count() + SPARE_WORDS {
        faults.push(Fault::TooLong);
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    Ok(Passage {
        links,
        slots: passage.slots.clone(),
    })
}

/// What is wrong with a `reply` that has a line for each open one of `passages`; nothing if it is faithful.
pub fn fact_check(passages: &[Passage], reply: &str) -> Vec<Fault> {
    let passages = passages.iter().filter(|it| it.is_open()).collect_vec();
    let lines = reply
        .lines()
        .filter(|it| !it.trim().is_empty())
        .collect_vec();
    if lines.len() != passages.len() {
        return vec![Fault::Lines {
            expected: passages.len(),
            found: lines.len(),
        }];
    }
    let checked = passages
        .into_iter()
        .zip(lines)
        .map(|(passage, line)| reworded(passage, line));
    checked.filter_map(Result::err).flatten().collect()
}
