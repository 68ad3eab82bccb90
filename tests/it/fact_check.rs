//! The fact check: what an LLM may write around the slots.

use itertools::Itertools;
use proptest::prelude::*;
use sillage::report::text::{Fault, Passage, Style, Subject, fact_check};
use sillage::verbs::WhyOptions;

use crate::support::*;

/// The passages of why ethyl benzoate is fruity: the verdict, the family, the relatives, what raises the note, what
/// lowers it, a counterfactual, and the model's skill.
fn passages() -> &'static [Passage] {
    static PASSAGES: std::sync::LazyLock<Vec<Passage>> = std::sync::LazyLock::new(|| {
        let context = sillage::Context::new(Default::default(), Default::default()).unwrap();
        let options = WhyOptions {
            label: Some("fruity"),
            ..WhyOptions::default()
        };
        let why = context.why(&mol("ethyl benzoate"), options).unwrap();
        Subject::from(why).passages(&Style {
            length: sillage::report::text::Length::Short,
            ..Style::default()
        })
    });
    &PASSAGES
}

fn faults(passage: usize, reply: &str) -> String {
    fact_check(&passages()[passage..=passage], reply)
        .iter()
        .join("; ")
}

#[test]
fn other_words_around_the_same_slots_pass() {
    for (passage, reply) in [
        (
            0,
            "According to the model, [this molecule] carries [a certain note].",
        ),
        (0, "This molecule is predicted to have a specific note"),
        (1, "It is a member of [the family of esters]."),
        (2, "It is related to [some known odorants]."),
        (3, "**[Its ester]** boosts the likelihood of the note."),
        (4, "\"The [its benzene ring] weakens the note.\""),
    ] {
        assert_eq!(faults(passage, reply), "", "{reply}");
    }
}

#[test]
fn a_reply_that_could_be_false_is_refused_with_the_cause() {
    for (passage, reply, cause) in [
        (
            0,
            "[This molecule] has [a certain note].",
            "no word like \"predicts\"",
        ),
        (
            0,
            "[A certain note] is predicted for [this molecule].",
            "out of order",
        ),
        (
            0,
            "The model predicts that [this molecule] has not [a certain note].",
            "\"not\"",
        ),
        (
            0,
            "The model predicts that [this molecule] has [a certain note] or rose.",
            "\"rose\"",
        ),
        (2, "It has relatives.", "leaves out [some known odorants]"),
        (
            4,
            "[Its benzene ring] is lowered by the probability.",
            "cause and effect",
        ),
        (
            4,
            "The probability lowers [its benzene ring].",
            "cause and effect",
        ),
        (3, "[Its ester] lowers the probability.", "\"lowers\""),
        (
            3,
            "[Its ester] hardly raises the probability.",
            "\"hardly\"",
        ),
        (
            3,
            "[Its ester] doesn't raise the probability.",
            "\"doesn't\"",
        ),
        (
            3,
            "The probability has yet to be raised by [its ester].",
            "\"yet\"",
        ),
        (3, "[Its ester] raises the probability by 50%.", "\"50%\""),
        (3, "[Its ester] raises the probability twice.", "\"twice\""),
        (
            3,
            "[Its ester] and a nitrile raise the probability.",
            "\"nitrile\"",
        ),
        (
            3,
            "[Its ester] raises the probability, as in vanillin.",
            "\"vanillin\"",
        ),
        (
            3,
            "[Its ester] raises the probability n\u{43e}t.",
            "brings in",
        ),
        (
            3,
            "[Its ester] raises the probability \u{1b}[2J.",
            "brings in",
        ),
        (
            3,
            "[Its ester] raises the probability, as [its ester] can.",
            "repeats [its ester]",
        ),
        (
            3,
            "[Its ester] raises the probability. It is a fragrance.",
            "a sentence or",
        ),
        (
            3,
            "[Its ester] raises the probability, and it accounts for the note.",
            "a clause without",
        ),
        (
            5,
            "The model gives [a certain note], [a related compound].",
            "lost the words",
        ),
        (
            3,
            "[Its esters] raise the probability.",
            "leaves out [its ester]",
        ),
        (
            4,
            "[Its benzene ring] is linked to the note.",
            "no word like \"lowered\"",
        ),
        (
            4,
            "[Its benzene ring] lowers the score of the note of the scent of the odor of the aroma of the smell of the fragrance.",
            "too long",
        ),
        (
            5,
            "The model gives [a certain note] to this molecule and to [a related compound].",
            "\"molecule\"",
        ),
    ] {
        assert_says(&faults(passage, reply), cause);
    }
}

#[test]
fn a_script_checks_a_reply_with_a_line_for_each_request() {
    let [sound, short, flipped]: [Vec<String>; 3] = value(
        r#"
        let why = why("ethyl benzoate", "fruity", #{ samples: 2000 });
        let reply = "";
        for request in prompt(why).requests { reply += request.split("\n")[0].sub_string(9) + "\n"; }
        let flipped = reply;
        flipped.replace("raised", "lowered");
        [fact_check(why, reply), fact_check(why, "Esters are fruity."), fact_check(why, flipped)]"#,
    );
    assert_eq!(sound, [""; 0]);
    assert_says(&short[0], "needs a line for each of");
    assert_says(&flipped[0], "lowered");
}

#[test]
fn no_structure_and_no_markup_of_the_user_reaches_the_llm() {
    let secret = "CC(=O)OCC1CC(C)(C)CC(C)=C1CCC#N";
    let prompts: Vec<String> = value(&format!(
        r#"let nose = model("scent");
        [why("{secret}", "fruity"), nose.lime("{secret}", "fruity", #{{ features: "ecfp", samples: 2000 }}), nose.shap("{secret}", "fruity")]
            .map(|result| prompt(result, #{{ length: "long" }}).request)"#
    ));
    let smiles = regex::Regex::new(r"C[C(=1#]").unwrap();
    for prompt in prompts {
        assert!(
            !smiles.is_match(&prompt.replace("C=C", "").replace("C1 to", "")),
            "{prompt}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Whatever else a reply has, it passes only with nothing but words around the slots.
    #[test]
    fn no_digit_or_sign_passes(noise in "[a-z ]{0,6}[0-9%<>?!/_=+&#\u{200b}-\u{200f}α-ω][a-z ]{0,6}", place in 0..2_usize) {
        let mut parts = ["[Its ester] raises", "the probability"].map(str::to_owned);
        parts[place] += &format!(" {noise}");
        prop_assert!(fact_check(&passages()[3..4], &parts.join(" ")).iter().any(|fault| matches!(fault, Fault::Invented(_))));
    }
}
