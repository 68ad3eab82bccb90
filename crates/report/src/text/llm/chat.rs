//! The OpenAI-compatible chat API, in the dialect that the server accepts.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use reqwest::{StatusCode, Url};
use serde::Serialize;
use serde_json::{Value, json};
use sillage_base::Job;
use sillage_core::host::http::{Body, Request};
use sillage_core::host::{Secret, Settings};

use super::{LlmError, answer};

/// Room for a reasoning model to think before a reply of a few sentences.
const MAX_TOKENS: u32 = 4096;
/// The most bytes in an answer.
const MAX_ANSWER: u64 = 1 << 20;
/// How often a busy server is asked again.
const RETRIES: u32 = 3;
/// The longest wait before that. A server that asks for more is given up on.
const MAX_WAIT: Duration = Duration::from_secs(30);
/// The most characters of a server's complaint that are passed on.
const MAX_QUOTED: usize = 300;
/// A shorter value in the URL is a version or a flag.
const SHORTEST_KEY: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Message {
    pub role: &'static str,
    pub content: String,
}

pub(super) struct Completion {
    pub content: String,
    /// What the server calls its model.
    pub model: Option<String>,
}

/// The optional parameters that the server has not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Dialect {
    token_limit: Option<&'static str>,
    temperature: bool,
}

impl Dialect {
    const FULL: Self = Self {
        token_limit: Some("max_tokens"),
        temperature: true,
    };
    const BARE: Self = Self {
        token_limit: None,
        temperature: false,
    };

    /// The dialect without what `complaint` names; without all of it if it names nothing.
    fn after(mut self, complaint: &str) -> Self {
        let before = self;
        if self
            .token_limit
            .is_some_and(|name| complaint.contains(name))
        {
            let first = self.token_limit == Self::FULL.token_limit;
            self.token_limit = first.then_some("max_completion_tokens");
        }
        // vLLM names no parameter when the limit leaves no room for the prompt.
        self.token_limit = self
            .token_limit
            .filter(|_| !complaint.contains("context length"));
        self.temperature &= !complaint.contains("temperature");

        if self == before { Self::BARE } else { self }
    }
}

/// One server.
pub(super) struct Chat {
    pub root: Secret,
    pub model: Option<String>,
    key: Option<Secret>,
    temperature: f64,
    timeout: Duration,
    dialect: Mutex<Dialect>,
}

impl Chat {
    pub fn new(settings: &Settings) -> Option<Self> {
        let given = |secret: &Option<Secret>| secret.clone().filter(|it| !it.expose().is_empty());
        Some(Self {
            root: given(&settings.llm_url)?,
            model: settings.llm_model.clone(),
            key: given(&settings.llm_key),
            temperature: settings.llm_temperature,
            timeout: Duration::from_secs(settings.llm_timeout.into()),
            dialect: Mutex::new(Dialect::FULL),
        })
    }

    fn url(&self) -> Result<Url, LlmError> {
        let url = Url::parse(self.root.expose()).ok();
        let mut url = url
            .filter(|url| ["http", "https"].contains(&url.scheme()))
            .ok_or(LlmError::Address)?;
        let root = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions");
        url.set_path(&format!("{root}/chat/completions"));
        Ok(url)
    }

    fn body(&self, messages: &[Message], dialect: Dialect) -> Value {
        let mut body = json!({ "messages": messages });
        if let Some(model) = &self.model {
            body["model"] = json!(model);
        }
        if let Some(name) = dialect.token_limit {
            body[name] = json!(MAX_TOKENS);
        }
        if dialect.temperature {
            body["temperature"] = json!(self.temperature);
        }
        body
    }

    /// The LLM's next message.
    pub fn complete(&self, messages: &[Message], job: &Job) -> Result<Completion, LlmError> {
        let known = || self.dialect.lock().unwrap_or_else(PoisonError::into_inner);
        let (url, mut dialect, mut retries) = (self.url()?, *known(), 0);
        loop {
            let post = Request {
                limit: MAX_ANSWER,
                url: url.clone(),
                key: self.key.clone(),
                body: Some(Body::Json(self.body(messages, dialect).to_string())),
                timeout: self.timeout,
            };
            let answer = post.send(job)?.map_err(|cause| LlmError::Silent {
                server: url.origin().ascii_serialization(),
                cause: self.without_secrets(&cause),
            })?;
            let json = answer::json(&answer);
            let Some((status, reason)) = answer::error(answer.status, &json) else {
                *known() = dialect;
                return self.completion(&json);
            };

            let said = String::from_utf8_lossy(&answer.body);
            let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
            // Gemini answers 400 to a bad key.
            let blames_the_request = [StatusCode::BAD_REQUEST, StatusCode::UNPROCESSABLE_ENTITY]
                .contains(&status)
                && !says(&["API key", "API_KEY"]);
            let busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            let wait = answer
                .retry_after()
                .unwrap_or(Duration::from_secs(1 << retries));
            if blames_the_request
                && self.model.is_none()
                && says(&["model parameter", "model is required", "'model'"])
            {
                return Err(LlmError::NoModel);
            } else if blames_the_request && dialect != Dialect::BARE {
                dialect = dialect.after(&said);
            } else if busy
                && retries < RETRIES
                && wait <= MAX_WAIT
                && !says(&["insufficient_quota"])
            {
                retries += 1;
                job.sleep(wait)?;
            } else {
                return Err(LlmError::Refused {
                    status,
                    message: self.quoted(reason),
                });
            }
        }
    }

    fn completion(&self, json: &Value) -> Result<Completion, LlmError> {
        let choice = &json["choices"][0];
        let (message, content) = (&choice["message"], answer::reply(&choice["message"]));
        if !message.is_object() {
            return Err(LlmError::NotChat);
        } else if choice["finish_reason"] == "length" {
            return Err(LlmError::OutOfTokens);
        } else if content.is_empty() {
            let reason = message["refusal"].as_str();
            return Err(reason.map_or(LlmError::Empty, |it| LlmError::Declined(self.quoted(it))));
        }
        // llama.cpp gives the path of its file.
        let model = json["model"]
            .as_str()
            .and_then(|name| name.rsplit('/').next());
        Ok(Completion {
            content,
            model: model.map(|name| self.quoted(name)),
        })
    }

    /// A server's words, fit to be shown.
    fn quoted(&self, text: &str) -> String {
        let line = self.without_secrets(text).split_whitespace().join(" ");
        line.chars().take(MAX_QUOTED).collect()
    }

    /// Some servers repeat the key that they were sent.
    pub fn without_secrets(&self, text: &str) -> String {
        let mut in_url: Vec<String> = Vec::new();
        if let Ok(url) = self.url() {
            let written = [url.password(), url.query()]
                .into_iter()
                .flatten()
                .map(str::to_owned);
            let values = url
                .query()
                .into_iter()
                .flat_map(|query| query.split(['&', '=']));
            let decoded = values
                .chain(url.password())
                .flat_map(|value| [value.into(), percent_decode_str(value).decode_utf8_lossy()]);
            in_url.extend(
                written.chain(
                    decoded
                        .filter(|value| value.len() >= SHORTEST_KEY)
                        .map(String::from),
                ),
            );
        }
        let secrets = self
            .key
            .iter()
            .map(Secret::expose)
            .chain(in_url.iter().map(String::as_str));
        let secrets = secrets.filter(|secret| !secret.is_empty());
        secrets.fold(text.to_owned(), |text, secret| {
            text.replace(secret, "[hidden]")
        })
    }
}
