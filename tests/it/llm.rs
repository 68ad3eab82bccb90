//! The summarizer, against a stand-in for each way in which servers fail, and against a real one.

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::prompt::Terminal;
use crate::server::{Request, Server, response};
use crate::support::*;

const KEY: &str = "sk-0123456789abcdef";
/// What the stand-in puts before each passage.
const FAITHFUL: &str = "Overall, ";

/// The passage that a request asks for.
fn draft(request: &Request) -> String {
    let body = body(request);
    let last = body["messages"].as_array().unwrap().last().unwrap()["content"]
        .as_str()
        .unwrap();
    last.lines()
        .find_map(|line| line.strip_prefix("Passage: "))
        .unwrap()
        .to_owned()
}

fn reply(request: &Request) -> String {
    format!("{FAITHFUL}{}", draft(request))
}

fn completion(content: impl Into<Value>, finish_reason: &str) -> Vec<u8> {
    let choice = json!({"message": {"content": content.into()}, "finish_reason": finish_reason});
    response(
        200,
        "",
        json!({"model": "/models/tiny.gguf", "choices": [choice]}).to_string(),
    )
}

fn says(request: &Request) -> Vec<u8> {
    completion(reply(request), "stop")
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

/// The short summary of musk, which has three passages: how much the families explain, the largest, and how reliable they are.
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
    let text = summary["text"].as_str().unwrap();
    assert_eq!(text.matches(FAITHFUL).count(), 3, "{text}");
    let template = musk(&User::new())["text"].as_str().unwrap().to_lowercase();
    assert_eq!(text.replace(FAITHFUL, "").to_lowercase(), template);
}

#[track_caller]
fn assert_by_template(summary: &Value, because: &str) {
    assert_eq!(summary["writer"], "template");
    assert_eq!(summary["text"], musk(&User::new())["text"]);
    assert_says(summary["note"].as_str().unwrap(), because);
}

#[test]
fn a_faithful_text_is_shown_with_its_slots_filled_and_costs_nothing_twice() {
    let server = Server::new(|request, _| says(request));
    let user = user_of(&server);
    let summary = musk(&user);
    assert_by_llm(&summary);

    assert_says(
        &user.run(&["scent", "musk", "--length", "short"]).ok(),
        "Written by: scribe",
    );

    let [request, _, _] = &server.requests()[..] else {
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
    assert_eq!(
        body(request)["messages"][1]["content"],
        prompt["examples"][0][0]
    );
    assert_eq!(
        body(request)["messages"][7]["content"],
        prompt["requests"][0]
    );
    assert!(body(request).get("response_format").is_none());
}

#[test]
fn the_prompt_can_be_replaced_and_the_llm_left_out() {
    let server = Server::new(|request, _| says(request));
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
fn a_refused_passage_is_asked_for_again() {
    let server = Server::new(|request, count| match count {
        0 => completion("Musks are nice.", "stop"),
        _ => says(request),
    });
    assert_by_llm(&musk(&user_of(&server)));
    let complaint = &body(&server.requests()[1])["messages"][7]["content"];
    assert_says(
        complaint.as_str().unwrap(),
        "it leaves out [three structural families]",
    );
}

#[test]
fn text_that_denies_drops_or_invents_is_never_shown() {
    for (old, new, because) in [
        ("account for", "never account for", "brings in \"never\""),
        (
            "[three structural families]",
            "them",
            "leaves out [three structural families]",
        ),
        (
            "[three structural families]",
            "[three structural families] and nitriles",
            "brings in \"nitriles\"",
        ),
        (
            "[three structural families]",
            "90 [three structural families]",
            "brings in \"90\"",
        ),
    ] {
        let server =
            Server::new(move |request, _| completion(draft(request).replace(old, new), "stop"));
        assert_by_template(&musk(&user_of(&server)), because);
        assert_eq!(server.requests().len(), 4);
    }
}

#[test]
fn parameters_that_a_server_refuses_are_left_out() {
    let server = Server::new(|request, _| {
        let refused = ["max_tokens", "temperature"];
        match refused
            .into_iter()
            .find(|name| body(request).get(name).is_some())
        {
            Some(name) => refusal(400, "", &format!("Unsupported parameter: '{name}'")),
            None => says(request),
        }
    });
    assert_by_llm(&musk(&user_of(&server)));
    assert!(body(server.requests().last().unwrap())["max_completion_tokens"].is_number());
}

#[test]
fn the_reply_is_found_wherever_a_server_puts_it() {
    let shapes: [fn(String) -> Value; 5] = [
        |reply| json!({"content": format!("<think>Not roses.</think>{reply}")}),
        |reply| json!({"content": format!("Not roses.</think>\n```\n{reply}\n```")}),
        |reply| json!({"content": reply, "reasoning_content": "Not roses."}),
        |reply| json!({"content": "", "reasoning_content": reply}),
        |reply| json!({"content": [{"type": "thinking", "thinking": [{"text": "Not roses."}]}, {"type": "text", "text": reply}]}),
    ];
    for shape in shapes {
        let server = Server::new(move |request, _| {
            response(
                200,
                "",
                json!({"choices": [{"message": shape(reply(request))}]}).to_string(),
            )
        });
        assert_by_llm(&musk(&user_of(&server)));
        assert_eq!(server.requests().len(), 3);
    }
}

#[test]
fn an_error_is_read_in_any_wrapping_and_stops_the_asking() {
    for (status, error, because) in [
        (
            200,
            json!({"error": {"code": 402, "message": "Add credits"}}),
            "402 Payment Required: Add credits",
        ),
        (
            400,
            json!([{"error": {"code": 400, "message": "API key not valid."}}]),
            "400 Bad Request: API key not valid.",
        ),
    ] {
        let server = Server::new(move |_, _| response(status, "", error.to_string()));
        let page = user_of(&server).run(&["scent", "--all"]).ok();
        assert_says(&page, because);
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn the_temperature_is_a_setting_and_is_not_zero() {
    let server = Server::new(|request, _| says(request));
    musk(&user_of(&server));
    let user = user_of(&server);
    user.configure("llm_temperature = 0.25");
    musk(&user);
    let sent = [0, 3].map(|place| body(&server.requests()[place])["temperature"].clone());
    assert_eq!(sent, [0.7, 0.25]);
}

#[test]
fn the_doctor_tries_the_server_only_if_asked_and_says_what_is_wrong() {
    let server = Server::new(|request, _| says(request));
    let user = user_of(&server);
    user.run(&["doctor"]).ok();
    assert!(server.requests().is_empty());
    for asked in [3, 6] {
        assert_says(
            &user.run(&["doctor", "--llm"]).ok(),
            "scribe wrote a text that passed",
        );
        assert_eq!(server.requests().len(), asked);
    }
    let refusing = Server::new(|_, _| refusal(404, "", "no model scribe"));
    for (user, cause) in [
        (user_of(&refusing), "404 Not Found: no model scribe"),
        (User::new(), "set SILLAGE_LLM_URL"),
    ] {
        let run = user.run(&["doctor", "--llm"]);
        assert_eq!(run.status, 1);
        assert_says(&run.out, cause);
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
    let server = Server::new(|request, count| match count {
        0 => refusal(429, "Retry-After: 1\r\n", "slow down"),
        _ => says(request),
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

    let other = Server::new(|request, _| says(request));
    user.configure(&format!("llm_url = '{}'\nllm_key = '{KEY}'", server.url));
    musk(&user.with("SILLAGE_LLM_URL", &other.url));
    assert!(!other.requests()[0].headers.concat().contains(KEY));

    let location = format!("Location: {}\r\n", other.url);
    let redirecting = Server::new(move |_, _| response(307, &location, ""));
    assert_by_template(&musk(&user_of(&redirecting)), "307");
    assert_eq!(other.requests().len(), 3);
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
    let server = Server::new(|request, count| match count {
        3 => refusal(401, "", "expired"),
        _ => says(request),
    });
    let user = user_of(&server);
    let by_llm = || {
        let code = r#"why_scents(#{ labels: ["musk", "rose", "mint"], length: "short" })"#;
        user.run(&["-e", code])
            .ok()
            .matches("Written by: scribe")
            .count()
    };
    assert_eq!((by_llm(), server.requests().len()), (1, 4));
    assert_eq!(by_llm(), 3);
    let asked = server.requests().iter().map(draft).collect::<Vec<_>>();
    assert_eq!(asked.iter().filter(|it| it.contains("musk")).count(), 1);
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

/// The server's model is tiny, and often strays. If it wrote no text at all, the prompt or the check would be at fault.
#[test]
#[ignore = "needs an LLM"]
fn a_real_server_writes_a_text() {
    let url =
        std::env::var("SILLAGE_TEST_LLM").expect("SILLAGE_TEST_LLM should be the URL of a server");
    let user = User::new().with("SILLAGE_LLM_URL", url);
    let summary = |label: &str| -> Value {
        user.value(&format!(r#"why_scent("{label}", #{{ length: "short" }})"#))
    };
    let labels = [
        "coconut", "peach", "vanilla", "almond", "radish", "lavender", "fishy", "ozone", "sour",
        "amber",
    ];
    let mut notes = Vec::new();
    for summary in labels.into_iter().map(summary) {
        if summary["note"].is_null() {
            assert_says(summary["writer"].as_str().unwrap(), ".gguf");
            let family = &summary["families"][0];
            return assert_says(
                &summary["text"].as_str().unwrap().to_lowercase(),
                &family["name"].as_str().unwrap().to_lowercase(),
            );
        }
        notes.push(summary["note"].clone());
    }
    panic!("no text passed: {notes:#?}");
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
