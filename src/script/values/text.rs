//! Summaries and prompts.

use serde_json::json;
use sillage_report::text::{Prompt, Summary};

use super::value::{Field, Value, field};

impl Value for Summary {
    const NAME: &str = "Summary";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("text", "the sentences", |summary: &Self| {
                summary.text.clone()
            }),
            field(
                "writer",
                "who wrote them: \"template\", or the LLM's name",
                |summary: &Self| summary.writer.clone(),
            ),
            field(
                "note",
                "why the template wrote them, if an LLM was to",
                |summary: &Self| summary.note.clone(),
            ),
        ]
    }
}

impl Value for Prompt {
    const NAME: &str = "Prompt";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "instructions",
                "the system message, which the option `prompt` replaces",
                |prompt: &Self| prompt.instructions.clone(),
            ),
            field(
                "examples",
                "the turns that come before each request, as pairs; the first has the rules",
                |prompt: &Self| json!(prompt.examples),
            ),
            field(
                "requests",
                "a request for each passage of the text",
                |prompt: &Self| prompt.requests.clone(),
            ),
            field(
                "request",
                "all the requests, as one string",
                |prompt: &Self| prompt.requests.join("\n\n"),
            ),
        ]
    }
}
