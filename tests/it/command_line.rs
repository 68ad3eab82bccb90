use itertools::Itertools;
use serde_json::Value;
use sillage::table::Sheet;

use crate::support::*;

#[test]
fn predict_keeps_every_row_in_its_place() {
    let user = User::new();
    user.write(
        "in.csv",
        "id,SMILES,green\n007,OCC,=x\n8,C1CC,\n9,vanillin,\"a,b\"\n",
    );
    let run = user.run(&["predict", "--input", "in.csv", "--format", "csv"]);
    assert_says(&run.err, "in.csv, line 3: ");
    let sheet = Sheet::parse("out", &run.ok(), b',').unwrap();
    assert_eq!(
        sheet.columns[..5],
        ["id", "SMILES", "green", "smiles", "acetic"]
    );
    assert_eq!(sheet.columns.len(), 3 + 1 + 211 + 6 + 1);
    let column = |name: &str| {
        let index = sheet
            .columns
            .iter()
            .position(|column| column == name)
            .unwrap();
        sheet
            .rows
            .iter()
            .map(|row| row.cells[index].to_string())
            .collect_vec()
    };
    assert_eq!(column("id"), ["007", "8", "9"]);
    assert_eq!(column("green"), ["=x", "", "a,b"]);
    assert_eq!(column("smiles"), ["CCO", "", "COc1cc(C=O)ccc1O"]);
    assert_says(&column("error")[1], "never closed");
    assert_eq!(
        column("vanilla")[2].parse::<f64>().unwrap(),
        value::<f64>(r#"smell("vanillin")["vanilla"]"#)
    );
}

#[test]
fn the_exit_status_tells_failure_from_wrong_usage() {
    let user = User::new();
    for (arguments, status) in [
        (&["predict", "CCO"][..], 0),
        (&["predict", "CCO", "C1CC"], 1),
        (&["predict", "--input", "absent.csv"], 1),
        (&["run", "absent.rhai"], 1),
        (&["-e", "1 +"], 1),
        (&["-e", "exit(7)"], 7),
        (&["predict"], 2),
        (&["predict", "CCO", "--format", "xml"], 2),
    ] {
        assert_eq!(user.run(arguments).status, status, "{arguments:?}");
    }
}

#[test]
fn explain_gives_the_same_bytes_on_any_threads_and_follows_the_seed() {
    let user = User::new();
    let explain = |molecule, flag, value| {
        user.run(&[
            "explain", molecule, "--scent", "green", "--format", "json", flag, value,
        ])
        .ok()
    };
    let first = explain("hexanal", "--threads", "1");
    assert_eq!(explain("O=CCCCCC", "--threads", "3"), first);
    assert_ne!(explain("hexanal", "--seed", "1"), first);
    assert_eq!(
        serde_json::from_str::<Value>(&first).unwrap(),
        value::<Value>(r#"why("hexanal", "green")"#)
    );
}

#[test]
fn a_script_comes_from_a_file_or_standard_input_and_sees_its_arguments() {
    let user = User::new();
    user.write("a.rhai", "print(ARGS[1]); ARGS[0].formula");
    assert_eq!(
        user.run(&["run", "a.rhai", "ethanol", "-1"]).ok(),
        "-1\nC2H6O\n"
    );
    assert_eq!(user.pipe("ARGS.len", &["run", "-", "x"]).ok(), "1\n");
}

#[test]
fn save_chooses_the_format_by_the_ending() {
    let user = User::new();
    user.run(&[
        "-e",
        r#"let t = table([#{ a: 1 }]); t.save("t.csv"); t.save("new/t.json")"#,
    ])
    .ok();
    let read = |name| std::fs::read_to_string(user.path(name)).unwrap();
    assert_eq!(read("t.csv"), "a\n1\n");
    assert_eq!(
        serde_json::from_str::<Value>(&read("new/t.json")).unwrap()[0]["a"],
        1
    );
}

#[test]
fn the_environment_overrides_the_configuration_file() {
    let user = User::new();
    user.configure("data = 'from-file'");
    let complaint = |user: &User| user.run(&["-e", r#"dataset("leffingwell")"#]).failure();
    assert_says(&complaint(&user), "from-file");
    let user = user.with("SILLAGE_DATA", "from-variable");
    assert_says(&complaint(&user), "from-variable");
    user.configure("dta = 1");
    assert_says(&complaint(&user), "config.toml is not valid");
}

#[test]
fn a_shell_gets_completions() {
    assert_says(&User::new().run(&["completions", "fish"]).ok(), "-l versus");
}

#[test]
fn each_command_gets_a_manual_page() {
    let user = User::new();
    user.run(&["man", "man/man1"]).ok();
    let page = |name| std::fs::read_to_string(user.path("man/man1").join(name)).unwrap();
    assert_says(&page("sillage.1"), r"sillage\-predict(1)");
    assert_says(&page("sillage-scent.1"), r"\-\-versus");
    assert_says(&page("sillage-data-fetch.1"), "Download data sets");
    user.write("taken", "");
    assert_says(&user.run(&["man", "taken"]).failure(), "cannot write");
}
