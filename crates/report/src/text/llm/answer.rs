//! What a chat server's answer says, in whichever shape the server gives it.

use reqwest::StatusCode;
use serde_json::Value;
use sillage_core::host::http::Answer;

/// The JSON of an answer. Gemini wraps its errors in an array.
pub(super) fn json(answer: &Answer) -> Value {
    match serde_json::from_slice(&answer.body).unwrap_or_default() {
        Value::Array(items) => items.into_iter().next().unwrap_or_default(),
        json => json,
    }
}

/// The status and the reason, if the answer is an error. OpenRouter sends its errors with status 200.
pub(super) fn error(status: StatusCode, json: &Value) -> Option<(StatusCode, &str)> {
    let errors = [&json["error"], &json["choices"][0]["error"]];
    let error = errors.into_iter().find(|error| !error.is_null());
    let status = if status.is_success() {
        let code = error?["code"].to_string();
        let code = code.trim_matches('"').parse::<StatusCode>().ok();
        code.filter(|code| !code.is_success())
            .unwrap_or(StatusCode::BAD_GATEWAY)
    } else {
        status
    };
    let places = error
        .into_iter()
        .flat_map(|error| [&error["message"], error]);
    let reason = places
        .chain([&json["message"], &json["detail"]])
        .find_map(Value::as_str);
    Some((status, reason.unwrap_or("it gave no reason")))
}

/// The reply in a message, without the thoughts of a reasoning model.
pub(super) fn reply(message: &Value) -> String {
    // Mistral sends a list of parts, in which those that are thoughts have no text.
    let text = |field: &str| match &message[field] {
        Value::Array(parts) => parts
            .iter()
            .filter_map(|part| part["text"].as_str())
            .collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    // LM Studio can take the whole reply for thoughts.
    let texts = ["content", "reasoning_content", "reasoning"].map(text);
    let mut replies = texts.iter().map(|text| without_thoughts(text));
    replies
        .find(|reply| !reply.is_empty())
        .unwrap_or_default()
        .to_owned()
}

/// Some chat templates put the opening tag in the prompt.
fn without_thoughts(content: &str) -> &str {
    let answer = content.rsplit("</think>").next().unwrap_or(content);
    answer.split("<think>").next().unwrap_or(answer).trim()
}
