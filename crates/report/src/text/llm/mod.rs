//! An LLM as a writer: ask for each passage, check it, ask again, and remember what passed.

mod answer;
mod chat;
mod prompt;

use itertools::Itertools;
use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sillage_base::{Cancelled, Job, Stage};
use sillage_core::host::Settings;
use sillage_core::host::cache::Cache;

use self::chat::Chat;
use super::check::reworded;
use super::{Passage, Style, TEMPLATE};

pub use prompt::Prompt;

/// How often a passage is asked for.
const TRIES: usize = 4;
/// The most faults that a note names, and that the LLM hears of.
const MAX_NOTED: usize = 2;

/// Why an LLM gave no text that can be shown. No message holds a key.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum LlmError {
    #[error("the LLM's URL is not like http://localhost:11434/v1")]
    Address,
    #[error("no answer came from the LLM at {server}: {cause}")]
    Silent { server: String, cause: String },
    #[error("the LLM's server answered {status}: {message}")]
    Refused { status: StatusCode, message: String },
    #[error("the answer of the LLM's server is not a chat completion; its URL usually ends in /v1")]
    NotChat,
    #[error("the LLM ran out of tokens before it finished its reply")]
    OutOfTokens,
    #[error("the LLM's reply was empty")]
    Empty,
    #[error("the LLM declined: {0}")]
    Declined(String),
    #[error("the LLM's server needs the name of a model: set SILLAGE_LLM_MODEL")]
    NoModel,
    #[error("the LLM's text failed the fact check {TRIES} times: {0}")]
    Unfaithful(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl LlmError {
    /// Whether a request for another text would fail too.
    pub fn is_outage(&self) -> bool {
        match self {
            Self::Address
            | Self::Silent { .. }
            | Self::NotChat
            | Self::NoModel
            | Self::Cancelled(_) => true,
            // Our requests are small and alike. Only a filter of content would take one and refuse another.
            Self::Refused { message, .. } => !["filter", "moderation", "flagged"]
                .iter()
                .any(|word| message.contains(word)),
            Self::OutOfTokens | Self::Empty | Self::Declined(_) | Self::Unfaithful(_) => false,
        }
    }
}

/// A reply that passed the fact check.
#[derive(Serialize, Deserialize)]
struct Words {
    writer: String,
    reply: String,
}

/// The LLM that the user has configured.
pub struct Llm {
    chat: Chat,
    cache: Option<Cache>,
}

impl Llm {
    /// Nothing unless the settings name a server.
    pub fn new(settings: &Settings) -> Option<Self> {
        Some(Self {
            chat: Chat::new(settings)?,
            cache: Cache::of(settings, "summaries"),
        })
    }

    /// The same without its memory of earlier replies, so that the server is really asked.
    pub fn uncached(self) -> Self {
        Self {
            cache: None,
            ..self
        }
    }

    /// The passages in the LLM's words, and its name. After an `outage`, only what is remembered is used.
    pub(super) fn write(
        &self,
        passages: &[Passage],
        style: &Style,
        outage: Option<&LlmError>,
        stage: &Stage,
        job: &Job,
    ) -> Result<(Vec<Passage>, String), LlmError> {
        let prompt = Prompt::new(passages, style);
        let (mut passages, mut writer) = (passages.to_vec(), String::new());
        let open = passages.iter_mut().filter(|it| it.is_open());
        for (passage, request) in open.zip(&prompt.requests) {
            let question = json!([
                self.chat.root.expose(),
                self.chat.model,
                prompt.messages(request, &[])
            ]);
            let question = question.to_string();
            let recalled = self.cache.as_ref().and_then(|cache| cache.get(&question));
            let recalled = recalled
                .and_then(|words: Words| Some((reworded(passage, &words.reply).ok()?, words)));
            let (accepted, words) = match (recalled, outage) {
                (Some(recalled), _) => recalled,
                (None, Some(error)) => return Err(error.clone()),
                (None, None) => {
                    // This shows the bar, if the wait has been long.
                    stage.advance(0)?;
                    let (accepted, words) = self.ask(&prompt, request, passage, job)?;
                    if let Some(Err(error)) =
                        self.cache.as_ref().map(|it| it.put(&question, &words))
                    {
                        job.warn(&format!("the LLM's text is not cached: {error}"));
                    }
                    (accepted, words)
                }
            };
            (*passage, writer) = (accepted, words.writer);
        }
        Ok((passages, writer))
    }

    fn ask(
        &self,
        prompt: &Prompt,
        request: &str,
        passage: &Passage,
        job: &Job,
    ) -> Result<(Passage, Words), LlmError> {
        let mut faults = Vec::new();
        for _ in 0..TRIES {
            let completion = self
                .chat
                .complete(&prompt.messages(request, &faults), job)?;
            match reworded(passage, &completion.content) {
                Ok(accepted) => {
                    let name = self.chat.model.clone().or(completion.model);
                    let name = name.filter(|name| !name.is_empty() && name != TEMPLATE);
                    let words = Words {
                        writer: name.unwrap_or_else(|| "an LLM".to_owned()),
                        reply: completion.content,
                    };
                    return Ok((accepted, words));
                }
                Err(found) => faults = found.into_iter().take(MAX_NOTED).collect(),
            }
        }
        Err(LlmError::Unfaithful(
            self.chat.without_secrets(&faults.iter().join("; ")),
        ))
    }
}
