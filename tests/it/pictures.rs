//! Drawings, plots and reports.

use itertools::Itertools;
use resvg::tiny_skia::Pixmap;
use sillage::chem::Molecule;
use sillage::report::Graphics;
use sillage::report::picture::{Drawing, Picture, Plot};
use sillage::report::views::illustrate;
use sillage::report::{Block, Layout, View};

use crate::learners::ROWS;
use crate::prompt::Terminal;
use crate::support::*;

#[test]
fn drawings_and_plots_are_plain_text_in_a_pipe() {
    let pictures = [
        r#"plot(model(|m| m.weight).shap("CC(=O)CCS"))"#,
        r#"histogram([0.1, 0.3, 0.35, 0.9].map(|x| #{ x: x }), "x", #{ bins: 4 })"#,
        r#"boxplot([1, 2, 3, 4, 9, 12].map(|x| #{ x: x, odd: x % 2 == 1 }), "x", #{ by: "odd" })"#,
        r#"scatter([1, 2, 3, 4].map(|x| #{ x: x, y: x * x, odd: x % 2 == 1 }), "x", "y", #{ by: "odd" })"#,
    ];
    insta::assert_snapshot!(pictures.map(shown).join("\n"));
    // Where each atom lies differs between versions of RDKit.
    let is_braille = |c: char| ('⠁'..='⣿').contains(&c);
    let drawing = shown(r#"draw(model(|m| m.has("[#16]")).shap("CC(=O)CCSC"))"#);
    let (_, drawing) = drawing.split_once('\n').unwrap();
    assert!(drawing.contains(is_braille));
    assert_eq!(
        drawing
            .chars()
            .filter(|&c| !is_braille(c) && !c.is_whitespace())
            .sorted()
            .join(""),
        "OS●"
    );
    assert!(!shown(r#"smell("vanillin")"#).contains(is_braille));
}

#[test]
fn every_picture_fits_any_width() {
    let long = Molecule::from_smiles(&format!("N{}O", "C".repeat(60))).unwrap();
    let series = vec![sillage::report::picture::Series::new(
        "n".repeat(200),
        vec![(1e9, -5.0), (1e9, -5.0)],
    )];
    let pictures = [
        Picture::of_molecules(
            "",
            [long, mol("O"), mol("muscone")]
                .iter()
                .map(illustrate::named)
                .collect(),
        ),
        Picture::of_plot(
            "",
            Plot::bars([
                ("a".repeat(200), -1e-12, None),
                ("香".repeat(50), 3e12, Some(1.0)),
            ]),
        ),
        Picture::of_plot("", Plot::boxes([("one".to_owned(), vec![2.0])]))
            .with_axes(["x", "香"].map(|name| name.repeat(200))),
        Picture::of_plot(
            "",
            Plot::Points {
                series,
                joined: true,
            },
        )
        .with_axes(["x".repeat(200), "y".to_owned()]),
    ];
    for (picture, width) in itertools::iproduct!(pictures, [30, 47, 80, 120]) {
        let text = Layout {
            width: Some(width),
            color: true,
            ..Layout::default()
        }
        .render(&picture.blocks());
        assert!(
            text.lines()
                .all(|line| console::measure_text_width(line) <= width),
            "{width}:\n{text}"
        );
    }
}

#[test]
fn paint_reaches_the_png_and_each_kind_of_terminal_gets_an_image() {
    let molecule = mol("CCO");
    let picture = |value: f64| {
        Picture::of_molecules(
            "",
            vec![Drawing::new(&molecule, []).painted([([0].as_slice(), value)])],
        )
    };
    let blue = |picture: Picture| {
        let pixmap = Pixmap::decode_png(&picture.png().unwrap()).unwrap();
        pixmap
            .pixels()
            .iter()
            .filter(|pixel| pixel.blue().saturating_sub(pixel.red()) > 50)
            .count()
    };
    assert!(blue(picture(-1.0)) > 200 && blue(picture(1.0)) == 0);

    for (graphics, start) in [
        (Graphics::Kitty, "\x1b_Ga=T"),
        (Graphics::Iterm, "\x1b]1337;File="),
        (Graphics::Sixel, "\x1bPq"),
    ] {
        let layout = Layout {
            width: Some(80),
            graphics: Some(graphics),
            ..Layout::default()
        };
        assert!(
            layout
                .render(&[Block::Picture(picture(1.0))])
                .starts_with(start)
        );
        assert!(
            !layout
                .plain()
                .render(&[Block::Picture(picture(1.0))])
                .contains('\x1b')
        );
    }
}

#[test]
fn a_terminal_gets_a_drawing_with_a_prediction() {
    let user = User::new();
    let mut terminal = Terminal::open(&user);
    // The thiol's hydrogen is in the drawing alone.
    terminal.ask(":smell CCCCS", "SH");
    terminal.close();
}

#[test]
fn a_trained_model_has_curves_and_its_evaluation_a_roc_and_a_matrix() {
    let text = shown(&format!(
        r#"{ROWS} let m = train(grades, #{{ learner: "mlp", dense: [8], epochs: 5 }});
        let scored = m.evaluate(grades);
        [plot(m), plot(scored), roc(scored), plot(m.importance(grades, #{{ molecules: 3 }}))]"#
    ));
    for expected in [
        "perceptron 1",
        "True classes down",
        "large or more (0.9",
        "mean size",
    ] {
        assert_says(&text, expected);
    }
    assert_says(
        &error(r#"plot(model("scent"))"#),
        "a model file does not keep them",
    );
}

#[test]
fn a_report_is_one_page_that_names_its_sources() {
    let user = User::new();
    let page = |arguments: &[&str]| {
        assert_eq!(
            user.run(&[arguments, &["--report", "page.html"]].concat())
                .ok(),
            ""
        );
        std::fs::read_to_string(user.path("page.html")).unwrap()
    };
    let molecule = page(&["explain", "hexanal", "--scent", "green", "--seed", "7"]);
    for expected in [
        "What moves green",
        "What adds up to strength",
        "Model &quot;scent&quot;, sampled with seed 7",
        "Made by Sillage 0.",
    ] {
        assert_says(&molecule, expected);
    }
    assert!(
        molecule.matches("<figure>").count() >= 8
            && !molecule.contains("src=")
            && !molecule.contains("href=")
    );
    assert_eq!(page(&["scent", "--all"]).matches("<h2").count(), 210);
}

#[test]
fn names_from_a_file_stay_text_in_html_and_svg() {
    let user = User::new();
    user.write(
        "in.csv",
        "smiles,<b>name</b>,x\nCCO,</text><script>alert(1)</script>&\u{1b},1\n",
    );
    let script = r#"
        let rows = read_table("in.csv");
        let grid = draw(rows, #{ caption: "<b>name</b>" });
        grid.save("grid.png");
        report(document(#{}, [heading(rows[0]["<b>name</b>"]), rows, grid, rows.boxplot("x", #{ by: "<b>name</b>" })]), "page.html")"#;
    user.run(&["-e", script]).ok();
    let page = std::fs::read_to_string(user.path("page.html")).unwrap();
    assert!(
        !page.contains("<script") && !page.contains("<b>") && !page.contains('\u{1b}'),
        "{page}"
    );
    assert_eq!(page.matches("&lt;/text&gt;&lt;script&gt;").count(), 5);
}

#[test]
fn no_image_goes_to_a_multiplexer_or_an_editor_inside_a_terminal_that_has_them() {
    let has_image = |user: User| {
        let user = user.with("TERM_PROGRAM", "WezTerm");
        let mut command = user.command();
        command.args(["-e", r#"draw("CCO")"#]);
        let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
        terminal.exp_eof().unwrap().contains("\x1b]1337")
    };
    assert!(has_image(User::new()));
    for (variable, value) in [
        ("ZELLIJ", "0"),
        ("NVIM", "/run/nvim"),
        ("STY", "1.pts"),
        ("TERM", "dumb"),
    ] {
        assert!(!has_image(User::new().with(variable, value)), "{variable}");
    }
}
