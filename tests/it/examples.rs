//! Every example that a user can read must run: in the help, in the docs and in `examples/`.

use std::path::PathBuf;

use itertools::Itertools;

use crate::support::*;

fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let paths = root()
        .join(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == ending))
        .sorted()
        .collect()
}

/// The code in each fence that is marked `language`, in doc comments and in Markdown.
fn fences(language: &str) -> Vec<String> {
    let sources = [
        files("src/script/api", "rs"),
        files("stdlib", "rhai"),
        crate::manual::pages(),
    ];
    let fences_of = |path: &PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        let text = text
            .lines()
            .map(|line| line.trim_start().trim_start_matches("///").trim_start())
            .join("\n");
        let blocks = text.split("```").skip(1).step_by(2);
        let blocks = blocks.filter_map(|block| {
            block
                .split_once('\n')
                .filter(|(marked, _)| *marked == language)
        });
        blocks.map(|(_, code)| code.to_owned()).collect_vec()
    };
    sources
        .iter()
        .flatten()
        .flat_map(fences_of)
        .unique()
        .collect()
}

fn assert_all_run(user: &User, examples: Vec<String>) {
    assert!(!examples.is_empty());
    for code in examples {
        let run = user.pipe(&code, &["run", "-"]);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{code}");
    }
}

#[test]
fn the_examples_in_the_help_and_the_docs_run() {
    assert_all_run(&User::new(), fences("rhai"));
}

#[test]
fn the_reference_is_the_help_and_every_function_in_it_has_an_example() {
    let reference: String = value("reference()");
    assert!(
        reference == std::fs::read_to_string(root().join("docs/reference.md")).unwrap(),
        "run `make docs`"
    );
    for entry in reference
        .split("\n## Types")
        .next()
        .unwrap()
        .split("\n### ")
        .skip(1)
    {
        assert_says(entry, "```rhai");
    }
}

#[test]
fn the_tutorials_run() {
    for path in files("examples", "rhai") {
        let run = User::new().run(&["run", path.to_str().unwrap()]);
        // A file of marks is always told which of its columns are labels.
        let mut warnings = run
            .err
            .lines()
            .filter(|line| !line.contains("the labels are the columns"));
        assert_eq!((run.status, warnings.next()), (0, None), "{path:?}");
    }
}

#[test]
#[ignore = "needs the data sets"]
fn the_examples_that_need_data_run() {
    assert_all_run(&with_data(), fences("rhai,data"));
}
