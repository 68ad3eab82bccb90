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
        files("docs", "md"),
        files(".", "md"),
    ];
    let fences_of = |path: &PathBuf| {
        let text = std::fs::read_to_string(path).unwrap();
        let text = text
            .lines()
            .map(|line| line.trim_start().trim_start_matches("///"))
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
fn the_tutorials_run() {
    let tutorials = files("examples", "rhai")
        .into_iter()
        .map(|path| std::fs::read_to_string(path).unwrap());
    assert_all_run(&User::new(), tutorials.collect());
}

#[test]
#[ignore = "needs the data sets"]
fn the_examples_that_need_data_run() {
    let folder = std::path::absolute(data_folder()).unwrap();
    assert_all_run(
        &User::new().with("SILLAGE_DATA", folder.display()),
        fences("rhai,data"),
    );
}
