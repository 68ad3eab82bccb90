//! Checking an LLM's reply against the passages of a text.
#![no_main]

use std::sync::LazyLock;

use sillage::Context;
use sillage::report::text::{Passage, Subject, fact_check};

static PASSAGES: LazyLock<Vec<Passage>> = LazyLock::new(|| {
    let context = Context::new(Default::default(), Default::default()).unwrap();
    let musk = context.why_scent(Some("musk"), Default::default()).unwrap();
    Subject::from(musk).passages(&Default::default())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for passage in PASSAGES.chunks(1) {
        fact_check(passage, text);
    }
});
