//! The MACCS keys, as RDKit defines them.

use std::sync::LazyLock;

use crate::{Graph, Query, Target, bundled_rows};

/// The number of keys.
pub const KEY_COUNT: u32 = 166;
/// The key for two aromatic rings, which its pattern only comes close to.
const AROMATIC_RINGS: u32 = 125;

/// One MACCS key.
#[derive(Debug)]
pub struct Key {
    /// A noun phrase, such as "two or more methyl groups".
    pub name: &'static str,
    /// RDKit's pattern for it; empty for the few keys that have none.
    pub smarts: &'static str,
    /// How many matches set the key.
    pub at_least: usize,
    query: Option<Query>,
}

static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let rows = bundled_rows(include_str!("maccs.tsv"));
    rows.map(|[_, name, smarts, at_least]| Key {
        name,
        smarts,
        query: (!smarts.is_empty()).then(|| Query::bundled(smarts)),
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

/// The numbers of the keys that `graph` sets, in order.
pub(super) fn set_in(graph: &Graph) -> impl Iterator<Item = u32> {
    let target = Target::new(graph);
    (1..).zip(KEYS.iter()).filter_map(move |(number, key)| {
        let set = match (&key.query, key.at_least) {
            _ if number == AROMATIC_RINGS => graph.aromatic_rings > 1,
            (None, _) => false,
            (Some(query), 1) => query.is_in(&target),
            (Some(query), least) => query.count_up_to(&target, least) >= least,
        };
        set.then_some(number)
    })
}
