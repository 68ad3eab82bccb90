//! Arrangements of slots and allowed words that garble a passage. Each function takes the words before each slot,
//! and after the last.

use itertools::Itertools;

use super::words;

const BEING: [&str; 8] = ["is", "are", "was", "were", "be", "been", "get", "gets"];

/// Whether a sentence has no slot, or a new clause starts after the last one, or the verb is left hanging.
pub(super) fn has_loose_end(links: &[String]) -> bool {
    let end = links.last().map_or("", String::as_str);
    links
        .join("_")
        .split_terminator('.')
        .any(|sentence| !sentence.contains('_'))
        || end.contains([',', ';', ':'])
        || words::of(end)
            .last()
            .is_some_and(|word| BEING.contains(&word))
        || words::of(end).any(|word| ["and", "which", "while"].contains(&word))
}

/// Whether two slots that our words relate have none between them, or the reply is hardly a sentence.
pub(super) fn lacks_a_verb(ours: &[String], theirs: &[String]) -> bool {
    let count = |link: &String| words::of(link).filter(|&word| word != "and").count();
    let mut inner = ours.iter().zip(theirs).skip(1).rev().skip(1);
    let total = |links: &[String]| links.iter().map(count).sum::<usize>();
    inner.any(|(ours, theirs)| count(ours) > 0 && count(theirs) == 0)
        || total(theirs) < total(ours).min(2)
}

/// Whether a slot that acts is now acted on, as in "the score lowers […]", "[…] is lowered" or "[…] are distinct".
pub(super) fn turns_the_cause(links: &[String]) -> bool {
    let [before, after] = links else { return false };
    let is_directed = |link: &str| words::has_any(link, &["raises", "lowers"]);
    let is_agent = words::of(before)
        .last()
        .is_some_and(|word| ["by", "to", "with", "from"].contains(&word));
    let is_passive = words::of(after).take(2).any(|word| BEING.contains(&word));
    is_passive && words::has_any(after, &["differs"])
        || is_directed(before) && !is_agent
        || is_directed(after) && (is_passive || words::of(after).contains(&"by"))
}
