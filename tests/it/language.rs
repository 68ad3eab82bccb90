use serde_json::{Value, json};
use sillage::script::{Format, Session};

use crate::support::*;

#[test]
fn numbers_behave_as_a_scientist_expects() {
    assert_eq!(
        value::<[f64; 4]>("[1 / 2, sqrt(4), 2 ** -1, { let x = 3; x /= 2; x }]"),
        [0.5, 2.0, 0.5, 1.5]
    );
    assert_eq!(
        value::<[bool; 3]>("[1e-17 > 0.0, 1e-17 > 0, 1e-17 == 0.0]"),
        [true, true, false]
    );
    assert_says(&error("1 / 0"), "division by zero");
}

#[test]
fn a_mistake_is_named_and_what_was_meant_is_suggested() {
    for (code, expected) in [
        (r#"smell("CC/C=C\CCO")"#, r##"#"CC/C=C\CCO"#"##),
        (
            "let t = 0.5; fn f(x) { x > t } f(0.7)",
            "functions see no outer variables",
        ),
        (r#"smel("CCO")"#, r#"did you mean "smell""#),
        (
            "smell(vanillin)",
            r#"a molecule goes in quotes: "vanillin""#,
        ),
        (r#"why("CCO", "friuty")"#, r#"did you mean "fruity""#),
        (
            r#"why("CCO", #{ sampels: 5 })"#,
            r#"did you mean "samples""#,
        ),
        (
            r#"why("CCO", #{ features: "macs" })"#,
            r#"did you mean "maccs""#,
        ),
        (r#"mol("CCO").smile"#, r#"did you mean "smiles""#),
        (r#"model("sent")"#, r#"did you mean "scent""#),
        ("#{ a: 1 }.b", r#"the map has no key "b""#),
        (
            r#"let m = mol("CCO"); m.groups.map(|group| m.matches(group))"#,
            "split the chain",
        ),
        ("smell(3)", "expected a molecule"),
    ] {
        assert_says(&error(code), expected);
    }
}

#[test]
fn an_error_points_into_the_source() {
    assert_eq!(
        error("let a = 1;\nlet b = mol(\"C1CC\");"),
        "\
error: \"C1CC\" is not valid SMILES: ring 1 is opened but never closed
  ┌─ test:2:9
  │
2 │ let b = mol(\"C1CC\");
  │         ^^^
"
    );
}

#[test]
fn the_newest_definition_wins_and_a_failure_changes_nothing() {
    let mut script = Script::new();
    let mut run = |code| script.run(code, Format::Table);
    run("let x = 1; fn smell(x) { 1 }").unwrap();
    run("fn smell(x) { 2 }").unwrap();
    run("x = 5; fn smell(x) { 3 } throw 0").unwrap_err();
    assert_eq!(run(r#"[x, smell("CCO")]"#).unwrap(), "[1, 2]\n");
}

#[test]
fn no_operation_limit_ends_a_long_script() {
    assert_eq!(
        value::<i64>("let sum = 0; for i in 0..1000000 { sum += 2 } sum"),
        2_000_000
    );
}

#[test]
fn endless_recursion_is_an_error() {
    assert_says(
        &User::new()
            .run(&["-e", "fn f(x) { f(x) + 1 } f(1)"])
            .failure(),
        "nest too deeply",
    );
}

#[test]
fn native_values_go_through_to_json_wherever_they_are() {
    let text: String = value(r#"to_json(#{ m: mol("OCC"), rows: [table([#{ a: 1, b: "\"" }])] })"#);
    assert_eq!(
        serde_json::from_str::<Value>(&text).unwrap(),
        json!({ "m": "CCO", "rows": [[{ "a": 1, "b": "\"" }]] })
    );
}

#[test]
fn tables_are_filtered_sorted_and_indexed() {
    let code = r#"
        let t = table([#{ n: 2, s: "b" }, #{ n: 10, s: "a" }, #{ s: "c" }]);
        [t.sort_by("n", #{ descending: true }).s, t.filter(|row| row.s != "a").len, t[-1].s]"#;
    assert_eq!(value::<Value>(code), json!([["a", "b", "c"], 2, "c"]));
}

#[test]
fn text_cannot_command_the_terminal() {
    for output in [
        shown(r#"print("\x1b[2J")"#),
        shown(r#"table([#{ a: "\x1b[2J" }])"#),
        error(r#"mol("\x1b[2J")"#),
    ] {
        assert!(!output.contains('\x1b'), "{output:?}");
    }
}

#[test]
fn only_an_input_that_more_lines_could_finish_is_unfinished() {
    for code in [
        "[1,",
        "f(1",
        "fn f(x) {",
        "#{ a: 1,",
        "1 +",
        "`a",
        "f([1, // ]",
        "let x =",
        "if x { 1 } else",
    ] {
        assert!(Session::is_unfinished(code), "{code}");
    }
    for code in ["1", "f(1))", "[1 2", r#"f("a"#, "let 1", "// {", r#""{""#] {
        assert!(!Session::is_unfinished(code), "{code}");
    }
}
