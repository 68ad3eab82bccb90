use std::io::Read;
use std::process::Stdio;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::*;

/// A user with a file of more rows than one batch, of which one is bad.
fn library() -> User {
    let user = User::new();
    let ends = ["O", "S", "C=O", "C(=O)OC", "c1ccccc1"];
    let smiles = |row: usize| match row {
        7 => "C1CC".to_owned(),
        _ => format!("{}{}", "C".repeat(1 + row % 7), ends[row % 5]),
    };
    user.write(
        "in.csv",
        format!(
            "id,smiles\n{}\n",
            (0..4_200)
                .map(|row| format!("{row:05},{}", smiles(row)))
                .join("\n")
        ),
    );
    user
}

fn screen(user: &User, more: &[&str]) -> Run {
    user.run(&[&["predict", "--model", "scent", "--input", "in.csv"], more].concat())
}

#[test]
fn shards_joined_are_the_single_run() {
    let user = library();
    let whole = screen(&user, &["--format", "csv"]);
    assert_says(&whole.err, "in.csv, line 9");
    assert_says(&whole.err, "4,200 rows, 1 without a prediction");
    assert!(
        whole
            .out
            .lines()
            .nth(8)
            .unwrap()
            .starts_with("00007,C1CC,,")
    );
    let joined = ["1/3", "2/3", "3/3"]
        .map(|shard| screen(&user, &["--format", "csv", "--shard", shard]).ok())
        .concat();
    assert!(joined == whole.ok());
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_recipe_for_gnu_parallel_gives_the_single_run() {
    let user = User::new();
    user.write(
        "library.smi",
        (1..30)
            .map(|length| format!("{}O alcohol {length}\n", "C".repeat(length)))
            .join(""),
    );
    let manual = std::fs::read_to_string(root().join("docs/guides/screen.md")).unwrap();
    let recipe = manual
        .lines()
        .find(|line| line.contains("| parallel"))
        .unwrap();
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_sillage"));
    let path = format!(
        "{}:{}",
        program.parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", recipe])
        .env_clear()
        .env("PATH", path)
        .env("HOME", user.home.path())
        .current_dir(user.path(""));
    assert!(shell.status().unwrap().success());
    assert_eq!(
        std::fs::read_to_string(user.path("scores.csv")).unwrap(),
        user.run(&["predict", "--input", "library.smi", "--format", "csv"])
            .ok()
    );
}

#[test]
fn filters_and_top_choose_as_sorting_the_whole_would() {
    let user = library();
    let found: [Vec<String>; 2] = user.value(
        r#"let nose = model("scent");
        let all = nose.screen("in.csv").filter(|row| row.fruity != () && row.fruity > 0.3 && row.fatty < 0.2);
        let best = nose.screen("in.csv", #{ filter: ["fruity>0.3", "fatty<0.2"], top: 150 });
        [all.sort_by("fruity", #{ descending: true }).head(150).id, best.id]"#,
    );
    assert_eq!((found[0].len(), &found[0]), (150, &found[1]));
    assert_says(
        &screen(&user, &["--filter", "fruty>0.5"]).failure(),
        "fruity",
    );
    assert_says(&screen(&user, &["--top", "3"]).failure(), "--by");
}

#[test]
fn a_script_streams_a_file_into_another() {
    let found: Value = library().value(
        r#"let sizes = [];
        let count = stream("in.csv", |rows| { sizes.push(rows.len); rows.head(1) }, #{ rows: 2000, output: "out.tsv" });
        [count, sizes, read_table("out.tsv").id]"#,
    );
    assert_eq!(
        found,
        json!([4200, [2000, 2000, 200], ["00000", "02000", "04000"]])
    );
}

#[test]
fn the_input_is_never_overwritten_and_a_failed_run_leaves_the_old_output() {
    let user = library();
    let input = std::fs::read(user.path("in.csv")).unwrap();
    std::os::unix::fs::symlink("in.csv", user.path("link.csv")).unwrap();
    for output in ["./in.csv", "link.csv"] {
        screen(&user, &["--output", output]).failure();
    }
    assert!(std::fs::read(user.path("in.csv")).unwrap() == input);

    user.write("in.csv", [input, b"1,\"CCO\n".to_vec()].concat());
    user.write("out.csv", "old");
    assert_says(
        &screen(&user, &["--output", "out.csv"]).failure(),
        "never closed",
    );
    assert_eq!(std::fs::read(user.path("out.csv")).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(user.path("")).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_ends_a_screen_quietly() {
    let user = User::new();
    user.write("in.smi", "CCO\n".repeat(1_000));
    let mut child = user
        .command()
        .args(["predict", "--input", "in.smi", "--format", "csv"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn by_alone_ranks_every_row_and_shows_its_score() {
    let user = User::new();
    user.write("f.csv", "name\nnothing known\nhexanal\ngeraniol\n");
    let shown = user
        .run(&[
            "predict", "--input", "f.csv", "--model", "scent", "--by", "rose",
        ])
        .ok();
    let firsts: Vec<&str> = shown
        .lines()
        .skip(2)
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(firsts, ["geraniol", "hexanal", "nothing"]);
    assert_says(shown.lines().next().unwrap(), "rose");
}
