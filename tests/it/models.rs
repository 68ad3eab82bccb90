use itertools::Itertools;
use serde_json::Value;
use sillage::data::odorants;

use crate::support::*;

/// A user with `own.csv`: the odorants, labelled with two of their groups.
fn with_own_data() -> User {
    let rows = odorants::all().iter().enumerate().map(|(index, odorant)| {
        let groups = sillage::chem::groups::of(&mol(odorant.smiles));
        let mut labels = groups
            .iter()
            .map(|group| group.name)
            .filter(|name| ["ester", "sulfur"].contains(name));
        format!(
            "{},{},{}\n",
            odorant.smiles,
            labels.join(";"),
            if index % 4 == 0 { "test" } else { "train" }
        )
    });
    let user = User::new();
    user.write(
        "own.csv",
        format!("smiles,labels,split\n{}", rows.format("")),
    );
    user
}

const TRAIN: &str = r#"
    let data = dataset("own.csv");
    let mine = train(data.train, #{ width: 16, dense: [16], epochs: 25, batch: 32, members: 2, dropout: 0.1 });
    mine.save("mine.safetensors");
    let again = model("mine.safetensors");
    [mine.evaluate(data.test).auroc, mine.predict(data) == again.predict(data), mine.thresholds == again.thresholds]"#;

#[test]
fn a_trained_model_learns_and_is_the_same_once_saved_and_on_any_threads() {
    let user = with_own_data();
    let [one, three] = ["1", "3"].map(|threads| {
        let out = user
            .run(&["-e", TRAIN, "--format", "json", "--threads", threads])
            .ok();
        let (auroc, same_scores, same_thresholds): (f64, bool, bool) =
            serde_json::from_str(&out).unwrap();
        assert!(auroc > 0.95 && same_scores && same_thresholds, "{out}");
        std::fs::read(user.path("mine.safetensors")).unwrap()
    });
    assert!(one == three);
    let csv = user
        .run(&[
            "predict",
            "CCS",
            "--model",
            "mine.safetensors",
            "--format",
            "csv",
        ])
        .ok();
    assert!(
        csv.starts_with("input,smiles,ester,sulfur,error\n"),
        "{csv}"
    );
}

#[test]
fn training_refuses_to_see_the_test_split() {
    let run = with_own_data().run(&["-e", r#"train(dataset("own.csv"))"#]);
    assert_says(&run.failure(), "holds test molecules");
}

#[test]
fn a_damaged_or_newer_model_file_is_refused_by_name() {
    let sound = std::fs::read(root().join("models/scent.safetensors")).unwrap();
    let marker = br#"format_version\":"#;
    let mut newer = sound.clone();
    newer[sound
        .windows(marker.len())
        .position(|window| window == marker)
        .unwrap()
        + marker.len()] = b'9';
    let user = User::new();
    for (bytes, cause) in [
        (&sound[..sound.len() / 2], "cut short"),
        (b"hello", "not a safetensors"),
        (&newer, "format version 9"),
    ] {
        user.write("m.safetensors", bytes);
        let message = user
            .run(&["predict", "CCO", "--model", "m.safetensors"])
            .failure();
        assert_says(&message, "m.safetensors cannot be opened as a model");
        assert_says(&message, cause);
    }
}

#[test]
fn the_bundled_model_knows_the_textbook_smells() {
    for (molecule, note) in [
        ("vanillin", "vanilla"),
        ("isoamyl acetate", "banana"),
        ("gamma-nonalactone", "coconut"),
        ("guaiacol", "smoky"),
        ("benzaldehyde", "almond"),
        ("dimethyl trisulfide", "sulfurous"),
    ] {
        let notes: Vec<String> = value(&format!("smell({molecule:?}).notes"));
        assert!(
            notes.iter().any(|found| found == note),
            "{molecule}: {notes:?}"
        );
    }
}

#[test]
fn a_strange_molecule_gets_finite_numbers_and_a_warning() {
    for (smiles, cause) in [
        ("CC[Se]CC", "contains Se"),
        (&"C".repeat(150), "150 heavy atoms"),
        ("O", "similarity"),
    ] {
        let prediction: Value = value(&format!("smell({smiles:?})"));
        assert_eq!(prediction["in_domain"], false);
        assert_says(prediction["warning"].as_str().unwrap(), cause);
        assert!(
            prediction["scores"]
                .as_object()
                .unwrap()
                .values()
                .all(Value::is_f64)
        );
    }
    assert!(value::<bool>(r#"smell("CCCCCCOC(=O)CC(C)CC").in_domain"#));
}

#[test]
fn a_score_does_not_depend_on_the_batch() {
    assert!(value::<bool>(
        r#"
        let nose = model("scent");
        let together = nose.predict(odorants());
        together.rows.all(|row| row.green == nose.predict(row)["green"])"#
    ));
}
