//! Reshaping, joining and summing up tables, and the statistics of arrays.

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};
use sillage::base::Job;
use sillage::table::{Cell, Table};

use crate::support::*;

const RATINGS: &str = r#"let t = table([
    #{ id: 1, dose: "low", note: "rose", y: 10 }, #{ id: 1, dose: "high", note: "rose", y: 30 },
    #{ id: 2, dose: "low", note: "lemon", y: 5.5 }, #{ id: 2, dose: "low", note: "rose", y: () },
]);"#;

fn of_ratings(code: &str) -> Value {
    value(&format!("{RATINGS} {code}"))
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_table_that_is_melted_and_pivoted_is_as_it_was(rows in prop::collection::vec(any::<[Option<u32>; 3]>(), 1..20)) {
        let rows = rows.iter().enumerate().map(|(id, row)| [Cell::from(id)].into_iter().chain(row.map(Cell::from)).collect_vec());
        let (wide, kept, job) = (Table::new(["id", "c", "a", "b"], rows), ["id".to_owned()], Job::default());
        let long = wide.melt(&kept, ["name", "value"], &job).unwrap();
        prop_assert_eq!(long.rows().len(), 3 * wide.rows().len());
        prop_assert_eq!(long.pivot(&kept, ["name", "value"], false, &job).unwrap(), wide);
    }
}

#[test]
fn rows_and_columns_are_picked_and_renamed() {
    for (code, expected) in [
        (
            r#"t.rename(#{ id: "y", y: "id" }).drop(["dose", "note"])[0]"#,
            json!({ "id": 10, "y": 1 }),
        ),
        (
            "t.concat([#{ id: 3, extra: true }]).extra",
            json!([null, null, null, null, true]),
        ),
        (
            r#"[t.unique("id").y, t.unique(["id", "dose"]).len, concat([t, t]).unique().len]"#,
            json!([[10, 5.5], 3, 4]),
        ),
        (
            "[t.slice(1, 3).y, t.slice(-1).id, t.slice(3, 1).len, t.slice(-99, 99).len]",
            json!([[30, 5.5], [2], 0, 4]),
        ),
        (
            r#"table([#{ Structure: "OCC" }, #{ Structure: "CCO" }, #{}, #{}]).unique().len"#,
            json!(3),
        ),
        (r#"t.add_column("z", [4, 3, 2, 1]).z"#, json!([4, 3, 2, 1])),
        (
            "[t.sample(4).unique().len, t.sample(2) == t.sample(2)]",
            json!([4, true]),
        ),
        (
            "odorants().sample(9) == odorants().sample(9, #{ seed: 1 })",
            json!(false),
        ),
        (
            r#"t.pivot("id", "note", "y", #{ mean: true })"#,
            json!([{ "id": 1, "rose": 20.0, "lemon": null }, { "id": 2, "rose": null, "lemon": 5.5 }]),
        ),
    ] {
        assert_eq!(of_ratings(code), expected, "{code}");
    }
    for (code, expected) in [
        (
            r#"t.pivot("id", "note", "y")"#,
            r#"2 rows have a value for "1" and "rose""#,
        ),
        (r#"t.rename("id", "y")"#, "two columns named \"y\""),
        (r#"t.drop("dosee")"#, "did you mean \"dose\""),
        (
            r#"t.add_column("z", [1])"#,
            "the array has 1 item, and the table 4 rows",
        ),
        ("t.sample(5)", "the size of the sample"),
        (
            r#"t.join(t, "id", #{ stereo: false })"#,
            "needs a column of SMILES",
        ),
    ] {
        assert_says(&error(&format!("{RATINGS} {code}")), expected);
    }
}

#[test]
fn a_join_takes_several_keys_other_names_and_structures_without_stereo() {
    let other =
        r#"table([#{ cid: 1.0, level: "high", price: 7 }, #{ cid: 2, level: "high", price: 8 }])"#;
    assert_eq!(
        of_ratings(&format!(
            r#"t.join({other}, #{{ id: "cid", dose: "level" }}).price"#
        )),
        json!([null, 7, null, null])
    );
    let join = |stereo: bool| -> Value {
        value(&format!(
            r#"table([#{{ smiles: "CC(O)CC" }}, #{{ smiles: "OCC" }}]).join(table([#{{ IsomericSMILES: "C[C@H](O)CC", n: 1 }}, #{{ IsomericSMILES: "CCO", n: 2 }}]), #{{ smiles: "IsomericSMILES" }}, #{{ stereo: {stereo} }}).n"#
        ))
    };
    assert_eq!([join(true), join(false)], [json!([null, 2]), json!([1, 2])]);
}

#[test]
fn statistics_have_their_textbook_values_and_pass_over_gaps() {
    let found: Vec<f64> = value(
        r#"let a = [2, 4, (), 4, 4, 5, 5, 7, 9.0]; let d = table(a.map(|x| #{ x: x })).describe()[0];
        [a.min(), a.max(), a.median(), a.mean(), a.std() ** 2, d.std ** 2, d.q3, d.empty, d.distinct,
         correlation([1, 2, 3, 4], [1, 3, 2, ()]), correlation([1, 2, 3], [1, 10, 1000], #{ method: "spearman" })]"#,
    );
    let expected = [
        2.0,
        9.0,
        4.5,
        5.0,
        32.0 / 7.0,
        32.0 / 7.0,
        5.5,
        1.0,
        5.0,
        0.5,
        1.0,
    ];
    assert!(
        found
            .iter()
            .zip_eq(expected)
            .all(|(a, b)| (a - b).abs() < 1e-12),
        "{found:?}"
    );
    assert_says(&error("[].median()"), "an empty array has no median");
    assert_says(&error("correlation([1, 1], [1, 2])"), "all the same");
}

#[test]
fn a_split_by_scaffold_keeps_each_ring_system_on_one_side_and_amounts_get_their_rmse() {
    let data = r#"let rows = odorants(); let data = dataset(rows.add_column("w", |row| row.smiles.weight).select(["smiles", "w"]), #{ target: "w" });"#;
    let shared = |by: &str| {
        let [train, test]: [Vec<String>; 2] = value(&format!(
            r#"{data} let s = data.split(#{{ by: "{by}" }}); [s.train.table.smiles, s.test.table.smiles]"#
        ));
        let scaffolds = |side: &[String]| {
            side.iter()
                .filter_map(|it| mol(it).graph().scaffold())
                .collect_vec()
        };
        let seen = scaffolds(&train);
        scaffolds(&test)
            .iter()
            .filter(|it| seen.contains(it))
            .count()
    };
    assert!(shared("scaffold") == 0 && shared("similarity") > 0);
    let (rmse, mse, name): (f64, f64, String) = value(&format!(
        r#"{data} let e = cross_validate(data, #{{ learner: "linear", by: "scaffold" }}); [e.rmse, e.mse, e.data]"#
    ));
    assert!((rmse * rmse / mse - 1.0).abs() < 1e-9 && name.ends_with("by scaffold"));
}

#[test]
fn a_plot_takes_a_title_and_labels_as_text_and_a_diagonal() {
    let labels = r#"title: "A <b>", x_label: "x & x", y_label: "why""#;
    for plot in [
        r#"t.head(3).bars("note", "y", "#,
        r#"t.scatter("id", "y", "#,
        r#"t.histogram("y", "#,
        r#"plot(smell("citral"), "#,
    ] {
        let svg = of_ratings(&format!("{plot}#{{ {labels} }}).svg"));
        ["A &lt;b&gt;", "x &amp; x", ">why<"]
            .iter()
            .for_each(|text| assert_says(svg.as_str().unwrap(), text));
    }
    let dots = |diagonal: bool| {
        shown(&format!(
            r#"{RATINGS} t.scatter("id", "y", #{{ diagonal: {diagonal} }})"#
        ))
        .matches('·')
        .count()
    };
    assert!(dots(false) == 0 && dots(true) > 20);
}

#[test]
#[ignore = "needs the data sets"]
fn a_short_script_goes_from_the_files_of_dravnieks_to_a_model_a_figure_and_texts() {
    let (user, script) = (User::new(), root().join("examples/pyrfume/dravnieks.rhai"));
    let folder = std::path::absolute(data_folder())
        .unwrap()
        .join("pyrfume/dravnieks_1985");
    let out = user
        .run(&["run", script.to_str().unwrap(), folder.to_str().unwrap()])
        .ok();
    assert!(
        std::fs::read_to_string(script).unwrap().lines().count() < 25
            && user.path("dravnieks.png").exists()
    );
    assert_eq!(out.matches("The model predicts that").count(), 10);
    assert_eq!(
        user.value::<usize>(r#"model("dravnieks.safetensors").labels.len"#),
        10
    );
}

#[test]
fn a_cell_that_is_read_by_its_index_is_as_that_of_the_whole_column() {
    let found = of_ratings(
        "let y = t.y; [t.y[2], y[2], t.y[-3], t.note[0].to_upper(), t.note[0], t.y[t.id[2]], [t][0].id[3], type_of(t.y)]",
    );
    assert_eq!(
        found,
        json!([5.5, 5.5, 30, "ROSE", "rose", 5.5, 2, "array"])
    );
    for (code, expected) in [
        ("t.y[4]", "4"),
        ("t.y[0] = 1", "cannot be changed"),
        ("t.yy[0]", "no column"),
    ] {
        assert_says(&error(&format!("{RATINGS} {code}")), expected);
    }
}
