//! Texts, and what an LLM is told.

use itertools::Itertools;

use crate::text::{Narrated, Prompt, Summary};
use crate::{Block, View};

impl View for Summary {
    fn blocks(&self) -> Vec<Block> {
        let because = self.note.as_ref().map(|note| format!(", because {note}"));
        vec![
            Block::Paragraph(self.text.clone()),
            Block::Aside(format!(
                "Written by: {}{}",
                self.writer,
                because.unwrap_or_default()
            )),
        ]
    }
}

impl<T: View> View for Narrated<T> {
    fn blocks(&self) -> Vec<Block> {
        let heading = Block::Heading("In words".to_owned());
        [self.result.blocks(), vec![heading], self.summary.blocks()].concat()
    }
}

impl View for Prompt {
    fn blocks(&self) -> Vec<Block> {
        vec![
            Block::Heading("Instructions".to_owned()),
            Block::Paragraph(self.instructions.clone()),
            Block::Heading("Rules and examples".to_owned()),
            Block::Verbatim(
                self.examples
                    .iter()
                    .map(|[ask, reply]| format!("{ask}\nReply: {reply}"))
                    .join("\n\n"),
            ),
            Block::Heading("Requests, each sent on its own".to_owned()),
            Block::Verbatim(self.requests.join("\n\n")),
        ]
    }
}
