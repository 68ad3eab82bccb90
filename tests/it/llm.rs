//! The summarizer, against a stand-in for each way in which servers fail, and against a real one.

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::prompt::Terminal;
use crate::server::{Request, Server, response};
use crate::support::*;

const KEY: &str = "sk-0123456789abcdef";
const FAITHFUL: &str = "Macrocycles, found in 35% of these materials, strengthen the musk note, whereas a straight tail of 5+ carbons weakens it.";
const FLIPPED: &str = "A large ring weakens the musk note.";

fn reply(text: &str) -> String {
    json!({"sentences": [{"text": text, "states": [{"finding": "F1", "direction": "raises"}, {"finding": "F2", "direction": "lowers"}]}]})
        .to_string()
}

fn completion(content: impl Into<Value>, finish_reason: &str) -> Vec<u8> {
    let choice = json!({"message": {"content": content.into()}, "finish_reason": finish_reason});
    response(
        200,
        "",
        json!({"model": "/models/tiny.gguf", "choices": [choice]}).to_string(),
    )
}

fn says(text: &str) -> Vec<u8> {
    completion(reply(text), "stop")
}

fn refusal(status: u16, headers: &str, message: &str) -> Vec<u8> {
    response(
        status,
        headers,
        json!({"error": {"message": message}}).to_string(),
    )
}

fn body(request: &Request) -> Value {
    serde_json::from_str(&request.body).unwrap()
}

fn user_of(server: &Server) -> User {
    let user = User::new().with("SILLAGE_LLM_URL", format!("{}/v1/", server.url));
    user.with("SILLAGE_LLM_MODEL", "scribe")
        .with("SILLAGE_LLM_KEY", KEY)
}

/// The short summary of musk, whose findings are a large ring and, against it, a straight tail.
fn musk(user: &User) -> Value {
    let run = user.run(&["scent", "musk", "--length", "short", "--format", "json"]);
    assert!(!format!("{run:?}").contains(KEY), "{run:?}");
    serde_json::from_str(&run.ok()).unwrap()
}

#[track_caller]
fn assert_by_llm(summary: &Value) {
    assert_eq!(
        (&summary["writer"], &summary["note"]),
        (&json!("scribe"), &Value::Null),
        "{summary}"
    );
    assert!(
        summary["text"].as_str().unwrap().starts_with(FAITHFUL),
        "{summary}"
    );
}

#[track_caller]
fn assert_by_template(summary: &Value, because: &str) {
    assert_eq!(summary["writer"], "template");
    assert_eq!(summary["text"], musk(&User::new())["text"]);
    assert_says(summary["note"].as_str().unwrap(), because);
}

#[test]
fn a_faithful_text_is_shown_with_our_caveats_and_costs_nothing_twice() {
    let server = Server::new(|_, _| says(FAITHFUL));
    let user = user_of(&server);
    let summary = musk(&user);
    assert_by_llm(&summary);
    assert_says(summary["text"].as_str().unwrap(), "misses too many");
    assert_says(
        &user.run(&["scent", "musk", "--length", "short"]).ok(),
        "Written by: scribe",
    );

    let [request] = &server.requests()[..] else {
        panic!("the second run should use the cache")
    };
    assert_eq!(request.path, "/v1/chat/completions");
    assert!(
        request
            .headers
            .contains(&format!("authorization: bearer {KEY}"))
    );
    let prompt: Value =
        value(r#"prompt(model("scent").explain_scent("musk"), #{ length: "short" })"#);
    assert_eq!(
        body(request)["messages"][0]["content"],
        prompt["instructions"]
    );
    assert_eq!(body(request)["messages"][1]["content"], prompt["request"]);
}

#[test]
fn the_prompt_can_be_replaced_and_the_llm_left_out() {
    let server = Server::new(|_, _| says(FAITHFUL));
    let user = User::new().with("SILLAGE_LLM_URL", &server.url);
    assert_says(
        &user.run(&["scent", "musk", "--template"]).ok(),
        "Written by: template\n",
    );
    assert!(server.requests().is_empty());

    user.write("style.txt", "Write for a catalogue.");
    let run = user.run(&[
        "scent",
        "musk",
        "--length",
        "short",
        "--prompt",
        "style.txt",
    ]);
    assert_says(&run.ok(), "Written by: tiny.gguf");
    assert_eq!(
        body(&server.requests()[0])["messages"][0]["content"],
        "Write for a catalogue."
    );
}

#[test]
fn an_unfaithful_text_is_sent_back_once() {
    let server = Server::new(|_, count| says(if count == 0 { FLIPPED } else { FAITHFUL }));
    assert_by_llm(&musk(&user_of(&server)));
    let complaint = &body(&server.requests()[1])["messages"][3]["content"];
    assert_says(
        complaint.as_str().unwrap(),
        "does not say that large ring raises",
    );
}

#[test]
fn text_that_flips_drops_or_invents_is_never_shown() {
    for (message, because) in [
        (reply(FLIPPED), "does not say that large ring raises"),
        (
            reply("Musk is strengthened by its structure."),
            "leaves out large ring",
        ),
        (
            reply("A large ring and a nitro group strengthen musk."),
            "brings in \"nitro group\"",
        ),
        (
            reply("A large ring, found in 90% of them, strengthens musk."),
            "brings in \"90\"",
        ),
        (
            reply(FAITHFUL).replace("raises", "lowers"),
            "does not say that large ring raises",
        ),
        (FAITHFUL.to_owned(), "not the JSON"),
    ] {
        let server = Server::new(move |_, _| completion(message.as_str(), "stop"));
        assert_by_template(&musk(&user_of(&server)), because);
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn parameters_that_a_server_refuses_are_left_out() {
    let server = Server::new(|request, _| {
        let refused = ["max_tokens", "temperature", "response_format"];
        match refused
            .into_iter()
            .find(|name| body(request).get(name).is_some())
        {
            Some(name) => refusal(400, "", &format!("Unsupported parameter: '{name}'")),
            None => says(FAITHFUL),
        }
    });
    assert_by_llm(&musk(&user_of(&server)));
    assert!(body(server.requests().last().unwrap())["max_completion_tokens"].is_number());
}

#[test]
fn thoughts_and_code_fences_are_not_part_of_the_answer() {
    let thought = reply(FLIPPED);
    for before in [
        format!("<think>{thought}</think>"),
        format!("{thought}</think>\n```json\n"),
    ] {
        let server =
            Server::new(move |_, _| completion(format!("{before}{}", reply(FAITHFUL)), "stop"));
        assert_by_llm(&musk(&user_of(&server)));
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn a_reply_that_ran_out_of_tokens_says_so() {
    for content in [json!(""), Value::Null, json!("<think>Let me see")] {
        let server = Server::new(move |_, _| completion(content.clone(), "length"));
        assert_by_template(&musk(&user_of(&server)), "ran out of tokens");
    }
}

#[test]
fn a_busy_server_is_asked_again_within_limits() {
    let server = Server::new(|_, count| match count {
        0 => refusal(429, "Retry-After: 1\r\n", "slow down"),
        _ => says(FAITHFUL),
    });
    assert_by_llm(&musk(&user_of(&server)));

    for (status, wait, message, requests) in [
        (503, 0, "loading", 4),
        (429, 3600, "slow down", 1),
        (429, 0, "insufficient_quota", 1),
    ] {
        let server =
            Server::new(move |_, _| refusal(status, &format!("Retry-After: {wait}\r\n"), message));
        assert_by_template(&musk(&user_of(&server)), message);
        assert_eq!(server.requests().len(), requests);
    }
}

#[test]
fn the_key_is_in_no_message_and_goes_to_no_other_server() {
    let server = Server::new(|_, _| refusal(401, "", &format!("Incorrect API key: {KEY}")));
    assert_by_template(
        &musk(&user_of(&server)),
        "401 Unauthorized: Incorrect API key: [hidden]",
    );

    let user = User::new();
    user.configure(&format!("\nllm_key = {KEY}"));
    let message = user.run(&["scent", "musk"]).failure();
    assert!(
        message.contains("line 2 of") && !message.contains(KEY),
        "{message}"
    );

    let other = Server::new(|_, _| says(FAITHFUL));
    user.configure(&format!("llm_url = '{}'\nllm_key = '{KEY}'", server.url));
    musk(&user.with("SILLAGE_LLM_URL", &other.url));
    assert!(!other.requests()[0].headers.concat().contains(KEY));

    let location = format!("Location: {}\r\n", other.url);
    let redirecting = Server::new(move |_, _| response(307, &location, ""));
    assert_by_template(&musk(&user_of(&redirecting)), "307");
    assert_eq!(other.requests().len(), 1);
}

#[test]
fn a_server_that_is_wrong_or_silent_is_named() {
    let page = Server::new(|_, _| response(200, "", "<html>"));
    assert_by_template(&musk(&user_of(&page)), "not a chat completion");
    assert_by_template(
        &musk(&User::new().with("SILLAGE_LLM_URL", "no scheme")),
        "URL is not like",
    );

    let (_held, never) = mpsc::channel::<Vec<u8>>();
    let silent = Server::new(move |_, _| never.recv().unwrap_or_default());
    let user = user_of(&silent);
    user.configure("llm_timeout = 1");
    assert_by_template(&musk(&user), "timed out after 1 s");
}

#[test]
fn all_scents_resume_after_an_outage_which_is_met_only_once() {
    let server = Server::new(|request, count| {
        if count == 5 {
            return refusal(401, "", "expired");
        }
        let request = body(request)["messages"][1]["content"]
            .as_str()
            .unwrap()
            .to_owned();
        let brief: Value = serde_json::from_str(request.lines().nth(1).unwrap()).unwrap();
        let sentences = brief["findings"].as_array().unwrap().iter().map(|claim| {
            let [name, direction] = ["name", "direction"].map(|field| claim[field].as_str().unwrap());
            json!({"text": format!("The {name} {direction} it."), "states": [{"finding": claim["id"], "direction": direction}]})
        });
        completion(
            json!({"sentences": sentences.collect::<Vec<_>>()}).to_string(),
            "stop",
        )
    });
    let user = user_of(&server);
    let by_llm = || {
        user.run(&["scent", "--all"])
            .ok()
            .matches("Written by: scribe")
            .count()
    };
    assert_eq!((by_llm(), server.requests().len()), (5, 6));
    let written = by_llm();
    assert!(written > 105, "{written}");
    assert_eq!(server.requests().len(), written + 1);
}

#[test]
fn ctrl_c_stops_the_wait_for_a_reply() {
    let (arrived, arrivals) = mpsc::channel();
    let (_held, never) = mpsc::channel::<Vec<u8>>();
    let server = Server::new(move |_, _| {
        arrived.send(()).unwrap();
        never.recv().unwrap_or_default()
    });
    let user = user_of(&server);
    let mut terminal = Terminal::open(&user);
    terminal.interrupt(r#"why_scent("musk")"#, || arrivals.recv().unwrap());
    terminal.close();
}

/// The model is too small to write well, so either outcome is right. The protocol must work.
#[test]
#[ignore = "needs an LLM"]
fn a_real_server_gives_a_faithful_text_or_the_template() {
    let url =
        std::env::var("SILLAGE_TEST_LLM").expect("SILLAGE_TEST_LLM should be the URL of a server");
    let summary = musk(&User::new().with("SILLAGE_LLM_URL", url));
    match summary["note"].as_str() {
        Some(note) if note.contains("ran out of tokens") => assert_by_template(&summary, "tokens"),
        Some(_) => assert_by_template(&summary, "failed the fact check twice"),
        None => assert_says(summary["writer"].as_str().unwrap(), ".gguf"),
    }
}

#[test]
fn a_key_in_the_url_is_hidden_too() {
    let server = Server::new(|_, _| refusal(401, "", &format!("Incorrect API key: {KEY}")));
    let user = User::new().with(
        "SILLAGE_LLM_URL",
        format!("{}/v1?api-key={KEY}&v=1", server.url),
    );
    assert_by_template(&musk(&user), "Incorrect API key: [hidden]");
}

#[test]
fn a_missing_model_name_and_a_refusal_to_write_are_told() {
    let server = Server::new(|_, _| refusal(400, "", "you must provide a model parameter"));
    assert_by_template(
        &musk(&User::new().with("SILLAGE_LLM_URL", &server.url)),
        "set SILLAGE_LLM_MODEL",
    );
    assert_eq!(server.requests().len(), 1);

    let declined = json!({"choices": [{"message": {"content": null, "refusal": "Not today."}}]});
    let server = Server::new(move |_, _| response(200, "", declined.to_string()));
    assert_by_template(&musk(&user_of(&server)), "declined: Not today.");
}
