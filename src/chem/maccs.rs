//! What each MACCS key means.

use std::sync::LazyLock;

use super::bundled_rows;

/// The number of keys.
pub const KEY_COUNT: u32 = 166;

/// One MACCS key.
#[derive(Debug)]
pub struct Key {
    /// A noun phrase, such as "two or more methyl groups".
    pub name: &'static str,
    /// RDKit's pattern for it; empty for the few keys that have none.
    pub smarts: &'static str,
    /// How many matches set the key.
    pub at_least: usize,
}

static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let rows = bundled_rows(include_str!("maccs.tsv"));
    rows.map(|[_, name, smarts, at_least]| Key {
        name,
        smarts,
        at_least: at_least
            .parse()
            .expect("a bundled count should be a number"),
    })
    .collect()
});

/// The key with this number, from 1 to 166.
pub fn key(number: u32) -> Option<&'static Key> {
    KEYS.get(number.checked_sub(1)? as usize)
}
