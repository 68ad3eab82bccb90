//! The outputs in the manual are the program's, and its links lead somewhere.
//!
//! A fence marked `text` that starts with `» ` is a session at the prompt, and one that starts with `$ ` is one in a shell. An input
//! goes on in lines that start with `… `. An output that ends in a line `⋮` is only the start. Fences marked `text,data` need the
//! data sets. A fence marked `csv NAME` or `rhai NAME` is a file that the page's sessions can read. With `SILLAGE_REWRITE` set, the
//! outputs are written into the pages, and so are the pictures that a session saves and its page shows. `SILLAGE_PAGE` picks one page.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::support::*;

const MORE: &str = "⋮";
const MARK: &str = "␞";

pub fn pages() -> Vec<PathBuf> {
    let folders =
        ["", "docs", "docs/guides", "docs/methods", "models"].map(|folder| root().join(folder));
    let paths = folders
        .iter()
        .flat_map(|folder| folder.read_dir())
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .sorted()
        .collect()
}

/// An input as the page has it, and the lines of its output.
struct Step {
    input: Vec<String>,
    output: Vec<String>,
}

impl Step {
    fn code(&self) -> String {
        self.input
            .iter()
            .map(|line| line.split_once(' ').unwrap().1)
            .join("\n")
    }

    fn is_shell(&self) -> bool {
        self.input[0].starts_with('$')
    }
}

/// The steps of a fence, if it is a session of this kind.
fn steps(fence: &str, kind: &str) -> Vec<Step> {
    let starts = |line: &str| line.starts_with("» ") || line.starts_with("$ ");
    let mut steps: Vec<Step> = Vec::new();
    let body = fence
        .split_once('\n')
        .filter(|(marked, body)| *marked == kind && starts(body));
    for line in body.iter().flat_map(|it| it.1.lines()) {
        match steps.last_mut() {
            Some(step) if line.starts_with("… ") && step.output.is_empty() => {
                step.input.push(line.to_owned())
            }
            Some(step) if !starts(line) => step.output.push(line.to_owned()),
            _ => steps.push(Step {
                input: vec![line.to_owned()],
                output: Vec::new(),
            }),
        }
    }
    steps
}

/// What a line of a shell writes, with its warnings and errors.
fn shell(user: &User, line: &str) -> String {
    let program = user.command();
    let path = format!(
        "{}:/usr/bin:/bin",
        Path::new(program.get_program()).parent().unwrap().display()
    );
    let mut shell = Command::new("sh");
    shell.env_clear().envs(
        program
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    shell
        .env("PATH", path)
        .env("SILLAGE_WIDTH", "100")
        .current_dir(user.path(""));
    String::from_utf8(
        shell
            .args(["-c", &format!("exec 2>&1 </dev/null\n{line}")])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

/// Whether two outputs differ only as they may on two processors: in the last digit of a number, and so in a bar or a line break.
fn agree(a: &[String], b: &[String]) -> bool {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-?[0-9]+(\.[0-9]+)?|\p{L}+").unwrap());
    let [a, b] = [a, b].map(|lines| {
        lines
            .iter()
            .flat_map(|line| WORDS.find_iter(line))
            .map(|word| word.as_str())
            .collect_vec()
    });
    let is_near = |a: &str, b: &str| {
        let decimals = |text: &str| text.split_once('.').map_or(0, |it| it.1.len()) as i32;
        let digit = 0.1_f64.powi(decimals(a).max(decimals(b)));
        matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if (a - b).abs() <= (1.5 * digit).max(0.002 * a.abs()))
    };
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| *a == b || is_near(a, b))
}

/// Runs the sessions of a page, and gives a message for each output that is no longer true.
fn check(page: &Path, kind: &str, user: User) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let mut parts = text.split("```").map(str::to_owned).collect_vec();
    for (name, rows) in parts.iter().skip(1).step_by(2).filter_map(|fence| {
        fence
            .strip_prefix("csv ")
            .or(fence.strip_prefix("rhai "))?
            .split_once('\n')
    }) {
        user.write(name, rows);
    }
    let mut sessions = (1..parts.len())
        .step_by(2)
        .map(|place| (place, steps(&parts[place], kind)))
        .filter(|it| !it.1.is_empty())
        .collect_vec();
    let at_prompt = sessions
        .iter()
        .flat_map(|it| &it.1)
        .filter(|step| !step.is_shell());
    user.write(
        "inputs",
        at_prompt
            .map(|step| format!("{}\nprint(\"{MARK}\")\n", step.code()))
            .join(""),
    );
    let answers = shell(&user, "sillage < inputs");
    let (mut answers, mut stale) = (answers.split(MARK), Vec::new());
    for (place, steps) in &mut sessions {
        for step in &mut *steps {
            let answer = if step.is_shell() {
                shell(&user, &step.code())
            } else {
                answers.next().unwrap_or_default().to_owned()
            };
            let mut lines = answer
                .trim_matches('\n')
                .lines()
                .map(|line| line.trim_end().to_owned())
                .collect_vec();
            if step.output.last().is_some_and(|line| line == MORE)
                && lines.len() >= step.output.len()
            {
                lines.splice(step.output.len() - 1.., [MORE.to_owned()]);
            }
            if !agree(&step.output, &lines) {
                stale.push(format!(
                    "{}: {} now gives\n{}",
                    page.display(),
                    step.input[0],
                    lines.join("\n")
                ));
                step.output = lines;
            }
        }
        parts[*place] = format!(
            "{kind}\n{}\n",
            steps
                .iter()
                .flat_map(|step| step.input.iter().chain(&step.output))
                .join("\n")
        );
    }
    if std::env::var_os("SILLAGE_REWRITE").is_none() {
        return stale;
    }
    if !stale.is_empty() {
        std::fs::write(page, parts.join("```")).unwrap();
    }
    for link in links(&text).filter(|link| link.ends_with(".png")) {
        let saved = user.path(link.rsplit('/').next().unwrap());
        if saved.exists() {
            std::fs::copy(saved, page.with_file_name(link)).unwrap();
        }
    }
    Vec::new()
}

fn assert_true(kind: &str, user: fn() -> User) {
    let wanted = std::env::var("SILLAGE_PAGE").unwrap_or_default();
    let pages = pages()
        .into_iter()
        .filter(|page| page.to_string_lossy().contains(&wanted));
    let stale = pages
        .flat_map(|page| check(&page, kind, user()))
        .collect_vec();
    assert!(
        stale.is_empty(),
        "{}\n\nRun `make docs`, and read the text around what changes.",
        stale.join("\n\n")
    );
}

#[test]
fn the_outputs_in_the_manual_are_the_programs() {
    assert_true("text", User::new);
}

#[test]
#[ignore = "needs the data sets"]
fn the_outputs_that_need_data_are_the_programs() {
    assert_true("text,data", with_data);
}

#[test]
fn an_output_that_has_changed_is_noticed() {
    let user = User::new();
    user.write("page.md", "```text\n» let x = 2.004\n» x * 2\n4.009\n» (x +\n… 1)\n5\n$ sillage -e 'print(1); 2'\n1\n⋮\n```");
    let stale = check(&user.path("page.md"), "text", User::new());
    assert!(
        stale.len() == 1 && stale[0].ends_with("3.004")
            || std::env::var_os("SILLAGE_REWRITE").is_some(),
        "{stale:?}"
    );
}

/// Where a page's links within the project lead.
fn links(text: &str) -> impl Iterator<Item = &str> {
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[[^\]\n]*\]\(([^):\s]+)\)").unwrap());
    // Code, where a SMILES looks like a link, is between backticks.
    let prose = text.split("```").step_by(2);
    let found = prose.flat_map(|prose| {
        LINK.captures_iter(prose)
            .filter(|link| prose[..link.get(1).unwrap().start()].matches('`').count() % 2 == 0)
    });
    found.map(|link| link.get(1).unwrap().as_str())
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut broken = Vec::new();
    // The generated pages have SMILES in their prose.
    for page in pages()
        .into_iter()
        .filter(|page| !page.ends_with("scents.md"))
    {
        for link in links(&std::fs::read_to_string(&page).unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists() || !heading.is_empty() && !has_heading() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
