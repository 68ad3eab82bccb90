//! Sillage as a Rust library, without Rhai.

use sillage::Context;
use sillage::base::Job;
use sillage::host::Settings;
use sillage::verbs::{ScentRequest, WhyOptions};
use tempfile::TempDir;

use crate::support::*;

fn context(data: &std::path::Path, threads: u16) -> Context {
    let settings = Settings {
        data: data.to_owned(),
        threads: Some(threads),
        cache: None,
        ..Settings::default()
    };
    Context::new(settings, Job::default()).unwrap()
}

#[test]
fn the_library_the_language_and_the_command_line_give_one_answer() {
    let empty = TempDir::new().unwrap();
    let context = context(empty.path(), 1);
    let options = WhyOptions {
        label: Some("fruity"),
        ..WhyOptions::default()
    };
    let found = context.why(&mol("ethyl benzoate"), options).unwrap();
    assert_eq!(found.surrogate.findings[0].feature.name, "ester");

    let scripted: serde_json::Value = value(r#"why("ethyl benzoate", "fruity")"#);
    let command = User::new()
        .run(&[
            "explain",
            "ethyl benzoate",
            "--scent",
            "fruity",
            "--format",
            "json",
        ])
        .ok();
    assert_eq!(
        scripted,
        serde_json::from_str::<serde_json::Value>(&command).unwrap()
    );
    assert_eq!(
        scripted["findings"],
        serde_json::json!(found.surrogate.table())
    );
    assert_eq!(
        scripted["counterfactuals"],
        serde_json::json!(found.counterfactuals.table())
    );

    let amber = context
        .why_scent(Some("amber"), ScentRequest::default())
        .unwrap();
    assert_eq!(amber.model, "scent");
}

#[test]
fn each_context_has_its_own_threads_and_data_folder() {
    let folders = [(); 2].map(|()| TempDir::new().unwrap());
    for (folder, threads) in folders.iter().zip([1, 3]) {
        let context = context(folder.path(), threads);
        assert_eq!(
            context.install(rayon::current_num_threads),
            usize::from(threads)
        );
        let missing = context.dataset("keller", &Default::default()).unwrap_err();
        assert_says(&missing.to_string(), &folder.path().display().to_string());
    }
}

#[test]
#[ignore = "needs the data sets"]
fn only_the_context_that_has_the_data_gives_evidence() {
    let empty = TempDir::new().unwrap();
    let [without, with] = [empty.path(), &data_folder()].map(|folder| context(folder, 1));
    let evidence = |context: &Context| {
        context
            .smell(&mol("vanillin"), None)
            .unwrap()
            .evidence()
            .len()
    };
    assert_eq!(evidence(&without), 0);
    assert!(evidence(&with) >= 3);
    assert_eq!(evidence(&without), 0);
}
