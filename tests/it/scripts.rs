//! The scripts that make the bundled models and repeat the papers, each at a tiny size.

use itertools::Itertools;

use crate::support::*;

/// Each call of the first is turned into one of the second, which `tests/data/tiny.rhai` defines.
const SMALLER: [(&str, &str); 7] = [
    ("train_mixtures(", "tiny_mixtures("),
    ("dataset(", "tiny_dataset("),
    ("train(", "tiny_train("),
    ("cross_validate(", "tiny_cross_validate("),
    ("explain_scents(", "tiny_scents("),
    ("samples: 20000", "samples: 200"),
    ("generated(protocol.background)", "generated(50)"),
];

/// Each script, its arguments, and the files that it writes.
const SCRIPTS: [(&str, &[&str], &[&str]); 8] = [
    ("explain_scents", &["."], &["scent.explanations.json"]),
    ("scent_paper", &[], &["scent_paper.html"]),
    ("score_gslf", &[], &[]),
    ("score_numbers", &[], &[]),
    ("strength_paper", &[], &["strength_paper.html"]),
    ("train_mixtures", &["m.safetensors"], &[]),
    (
        "train_numbers",
        &["."],
        &[
            "strength.safetensors",
            "curve.safetensors",
            "intensity.safetensors",
        ],
    ),
    ("train_scent", &["m.safetensors"], &["m.safetensors"]),
];

#[test]
fn every_script_is_among_those_that_are_run() {
    let paths = std::fs::read_dir(root().join("scripts"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let names = paths.filter_map(|name| Some(name.to_str()?.strip_suffix(".rhai")?.to_owned()));
    assert_eq!(names.sorted().collect_vec(), SCRIPTS.map(|script| script.0));
}

#[test]
#[ignore = "needs the data sets"]
fn each_script_runs_and_writes_its_files() {
    for (name, arguments, files) in SCRIPTS {
        let user = with_data();
        let code = std::fs::read_to_string(root().join(format!("scripts/{name}.rhai"))).unwrap();
        let code = SMALLER
            .iter()
            .fold(code, |code, (full, tiny)| code.replace(full, tiny));
        user.write(
            "tiny.rhai",
            [include_str!("../data/tiny.rhai"), &code].concat(),
        );
        std::fs::copy(
            root().join("models/scent.safetensors"),
            user.path("scent.safetensors"),
        )
        .unwrap();
        let run = user.run(&[&["run", "tiny.rhai"], arguments].concat());
        assert_eq!(run.status, 0, "{name}: {}", run.err);
        for file in files {
            let written = std::fs::read(user.path(file)).unwrap();
            match file.rsplit_once('.').unwrap().1 {
                "safetensors" => assert!(
                    user.value::<bool>(&format!("model({file:?}).validation.molecules > 50"))
                ),
                "json" => assert_eq!(
                    serde_json::from_slice::<Vec<sillage::explain::Scent>>(&written)
                        .unwrap()
                        .len(),
                    2
                ),
                _ => assert_says(&String::from_utf8_lossy(&written), "<svg"),
            }
        }
    }
}
