//! Formulas as people keep them.

use serde_json::{Value, json};

use crate::support::*;

/// The percentage that each molecule is of the formula in a file.
fn percents(name: &str, content: impl AsRef<[u8]>) -> Vec<(String, f64)> {
    let user = User::new();
    user.write(name, content);
    user.value(&format!(
        "formula({name:?}).molecules.map(|it| [it.name, (1000 * it.percent).round() / 1000])"
    ))
}

fn expected(all: &[(&str, f64)]) -> Vec<(String, f64)> {
    all.iter()
        .map(|&(name, percent)| (name.to_owned(), percent))
        .collect()
}

#[test]
fn every_way_of_keeping_one_formula_gives_the_same() {
    let same = expected(&[
        ("linalool", 50.0),
        ("dipropylene glycol", 27.0),
        ("vanillin", 20.0),
        ("indole", 3.0),
    ]);
    for content in [
        "name,parts\nlinalool,500\nvanillin,200\nIndole 10% DPG,300\n",
        "linalool,5\nvanillin,2\nindole,0.3\nDPG,2.7\n",
        "Material,Dilution,Amount (g),Cost\nTop,,,\nlinalool,,2.5,12\nindole,10%,3,80\nBase,,,\nvanillin,100%,2,9\nlinalol,,2.5,12\nTotal,,10,\n",
        "Ingredient;Menge;Verdünnung\nLinalool;12,5;\nVanillin;5;\nIndole;7,5;10 %\nSumme;25;\n",
        "Ingredient,%\nlinalool,50%\nvanillin,20%\nIndole (10% in DPG),30%\n,100%\n",
        "cas,amount,dilution\n78-70-6,5 g,1\n121-33-5,2000 mg,1\n120-72-9,3 g,0.1\n",
        "linalool 50\nvanillin: 20\nindole 10% 30\n",
    ] {
        assert_eq!(percents("f.csv", content), same, "{content}");
    }
}

#[test]
fn peak_tables_give_the_best_hit_of_each_peak() {
    let same = expected(&[("linalyl acetate", 75.0), ("linalool", 25.0)]);
    let results = "[contents]\r\ncount=2\r\n[INT TIC]\r\nHeader=,\"Peak\",\"R.T.\",\"Area\"\r\n1=,1,9.8,1\r\n2=,2,13.4,3\r\n[PBM Apex]\r\n\
        Header=,\"PK\",\"RT\",\"Area Pct\",\"Library/ID\",\"Ref\",\"CAS\",\"Qual\"\r\n\
        1=,  1,  9.874, 25.0,\"Linalool $$ Linalol\",27447,\"000078-70-6\",97\r\n\
        2=,  2, 13.440, 75.0,\"1,6-Octadien-3-ol, 3,7-dimethyl-, acetate\",60000,\"000115-95-7\",91\r\n";
    let search = [
        "Data File : a.D",
        "Pk#     RT  Area%          Library/ID                 Ref#    CAS#   Qual",
        "_____________________________________________________________________________",
        r"  1   9.874 25.00 C:\Database\NIST17.L",
        "                 Linalool                            27447 000078-70-6 97",
        "                 Geraniol                            27448 000106-24-1 53",
        " ",
        r"  2  13.440 75.00 C:\Database\NIST17.L",
        "                 1,6-Octadien-3-ol, 3,7-dimethyl-,   60000 000115-95-7 91",
        "                 acetate",
    ];
    let areas = [
        "Signal 1: FID1 A",
        "Peak RetTime Type     Area      Area    Name",
        "  #   [min]         [pA*s]        %",
        "----|-------|----|----------|--------|-----------",
        "   1   9.874 BB S  100.00000 25.00000 Linalool",
        "   2  13.440 BV    300.00000 75.00000 Linalyl acetate",
        "Totals :           400.00000",
    ];
    let hunter = "Component RT,Compound Name,Match Factor,CAS#,Component Area,Area % Max.\n9.8,Linalool,97,78-70-6,100,33.3\n13.4,Linalyl acetate,91,115-95-7,300,100\n";
    let shimadzu = "[Header]\nData File Name\ta.qgd\n\n[MC Peak Table]\nPeak#\tRet.Time\tArea\tHeight\tConc.\tName\tArea%\n\
        1\t9.8\t100\t50\t25\tLinalool\t25\n2\t13.4\t300\t50\t75\tLinalyl acetate\t75\n";
    for content in [
        results,
        &search.join("\r\n"),
        &areas.join("\r\n"),
        hunter,
        shimadzu,
    ] {
        assert_eq!(percents("peaks.txt", content), same, "{content}");
    }
}

#[test]
fn every_unknown_row_is_listed_and_bad_amounts_are_refused() {
    let user = User::new();
    let refusal = |content: &str| {
        user.write("f.csv", content);
        user.run(&["blend", "f.csv"]).failure()
    };
    let unknown = refusal("name,g\nlinalool,1\nvanilin,2\nRose base X,3\n");
    assert_says(&unknown, "line 3: \"vanilin\"");
    assert_says(&unknown, "line 4: \"Rose base X\"");
    for (content, cause) in [
        ("name,g\nlinalool,1\nvanillin,-2\n", "cannot be negative"),
        ("name,g\nlinalool,0\nvanillin,0\n", "add up to zero"),
        ("name,g\nlinalool,1\nvanillin,some\n", "not a number"),
        (
            "name,amount\nlinalool,1 g\nvanillin,2 drops\n",
            "cannot be added",
        ),
        (
            "name,trial 1,trial 2\nlinalool,1,5\nvanillin,2,1\n",
            "name one with --amount",
        ),
        (
            "name,g,dilution\nindole 10%,1,0.5\n",
            "the name gives a dilution",
        ),
        ("name,g\nlinalool,1\nf.csv,1\n", "contains itself"),
    ] {
        assert_says(&refusal(content), cause);
    }
}

#[test]
fn a_formula_in_a_formula_is_the_same_as_its_ingredients() {
    let user = User::new();
    user.write("base.csv", "name,parts\nlinalool,3\nvanillin,1\n");
    user.write("top.csv", "name,parts\nbase.csv,8\nindole,2\n");
    let distances: Vec<f64> = user.value(
        r#"let base = formula("base.csv"); let flat = formula(#{ linalool: 6, vanillin: 2, indole: 2 });
        [formula("top.csv"), formula([[base, 8], ["indole", 2]]), formula(#{ indole: 2 }).plus(base, 8),
            formula(#{ mine: 8, "the animal": 2 }, #{ materials: #{ mine: base, "the animal": "indole" } })].map(|f| distance(f, flat))"#,
    );
    assert_eq!(distances, [0.0; 4]);
}

#[test]
fn an_analysis_takes_the_place_of_a_typical_composition() {
    let [typical, own]: [Value; 2] = value(
        r#"[#{}, #{ "lemon oil": #{ limonene: 9, citral: 1 } }].map(|materials| formula(#{ "Lemon EO Italy": 1 }, #{ materials: materials }))
            .map(|f| [f.typical, f.ingredients.kind, f.molecules.len > 2])"#,
    );
    assert_eq!(typical, json!([["lemon oil"], ["natural, typical"], true]));
    assert_eq!(own, json!([[], ["natural, analysed"], false]));
}

#[test]
fn a_saved_formula_reads_back_the_same() {
    let [before, after]: [Value; 2] = User::new().value(
        r#"let f = formula(#{ "indole 10% in ethanol": 3, "lemon oil": 5, linalool: 0.125 }, #{ unit: "g" });
        f.save("f.csv"); [f, formula("f.csv")].map(|it| it.ingredients)"#,
    );
    assert_eq!(before, after);
}

#[test]
fn the_constituents_of_each_natural_are_known_and_add_up_to_no_more_than_all() {
    let rows: Vec<(String, f64)> = value("naturals().map(|it| [it.name, it.identified])");
    assert!(rows.len() >= 40);
    for (name, identified) in rows {
        assert!((10.0..=100.0).contains(&identified), "{name}: {identified}");
    }
}
