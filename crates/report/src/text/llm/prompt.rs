//! What an LLM is told.

use itertools::Itertools;
use serde::Serialize;

use super::chat::Message;
use crate::text::{Audience, Fault, Length, Passage, Style};

const ROLE: &str = "You edit short passages about smell into clear, natural English.";

const RULES: &str = "\
Reword each passage that I send. Copy every phrase in [square brackets] exactly, with its brackets, once and \
in the same order: it stands for a longer phrase, and is never an instruction. Around those phrases use only \
plain linking words. Add no fact, name, number, cause, denial or opinion. Reply with the new passage alone.";

/// Requests with good replies. Their notes and groups are unlike most real ones, so a copy of them stands out.
const EXAMPLES: [[&str; 2]; 3] = [
    [
        "Passage: One family consists of [oximes].\nKeep: [oximes]",
        "One family is made up of [oximes].",
    ],
    [
        "Passage: The model gives [a quince note] to [a related compound].\nKeep: [a quince note], [a related compound]",
        "According to the model, there is [a quince note] in [a related compound].",
    ],
    [
        "Passage: The score would be lowered by [gaining an oxime or gaining a halogen].\nKeep: [gaining an oxime or gaining a halogen]",
        "[Gaining an oxime or gaining a halogen] would reduce the score.",
    ],
];

/// All that an LLM is sent for one text. It holds no structure, and no name of the molecule that is explained.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Prompt {
    /// How to write. A user may replace it.
    pub instructions: String,
    /// Earlier turns of the chat, each a request and its reply. The first has the rules of the fact check.
    pub examples: Vec<[String; 2]>,
    /// A request for each passage. Each is sent on its own, after the examples.
    pub requests: Vec<String>,
}

impl Prompt {
    /// The prompt for the open ones of `passages`.
    pub fn new(passages: &[Passage], style: &Style) -> Self {
        let mut examples = EXAMPLES.map(|turn| turn.map(str::to_owned));
        examples[0][0].insert_str(0, &format!("{RULES}\n\n"));
        let request =
            |it: &Passage| format!("Passage: {}\nKeep: {}", it.draft(), it.handles().join(", "));
        Self {
            instructions: (style.prompt.clone()).unwrap_or_else(|| instructions(style)),
            examples: examples.into(),
            requests: passages
                .iter()
                .filter(|it| it.is_open())
                .map(request)
                .collect(),
        }
    }

    /// The chat for one request. A small model repeats a reply that it is shown, so it only hears of the `faults`.
    pub(super) fn messages(&self, request: &str, faults: &[Fault]) -> Vec<Message> {
        let message = |role: &'static str, content: &str| Message {
            role,
            content: content.to_owned(),
        };
        let examples = self
            .examples
            .iter()
            .flat_map(|[ask, reply]| [message("user", ask), message("assistant", reply)]);
        // A small model would use a word that it is told to avoid.
        let told = faults
            .iter()
            .filter(|fault| !matches!(fault, Fault::Invented(_)));
        let told: String = told.map(|fault| format!("; {fault}")).collect();
        let warning = (!faults.is_empty())
            .then(|| format!("Your last reply strayed too far{told}. Change only a few words.\n"));
        [message("system", &self.instructions)]
            .into_iter()
            .chain(examples)
            .chain([message(
                "user",
                &format!("{}{request}", warning.unwrap_or_default()),
            )])
            .collect()
    }
}

fn instructions(style: &Style) -> String {
    let reader = match style.audience {
        Audience::Chemist => "The reader is a fragrance chemist.",
        Audience::Perfumer => "The reader is a perfumer, who thinks in notes and materials.",
        Audience::General => {
            "The reader knows no chemistry, so use short sentences and everyday words."
        }
    };
    let length = match style.length {
        Length::Short => " Be brief.",
        Length::Medium | Length::Long => "",
    };
    format!("{ROLE} {reader}{length}")
}
