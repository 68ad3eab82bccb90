//! From findings to sentences.

pub mod english;
mod template;

use crate::explain::{Counterfactuals, Lime, Question};

/// What [`Summary::writer`] is when no LLM took part.
pub const TEMPLATE: &str = "template";

/// Results that one text is to cover.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A surrogate for one molecule.
    Lime(Lime),
    /// A molecule's counterfactuals.
    Counterfactuals(Counterfactuals),
    /// Both, for one question.
    Both(Lime, Counterfactuals),
}

impl Subject {
    /// The two as one subject; nothing unless they are a surrogate and counterfactuals for one question.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Lime(lime), Self::Counterfactuals(found))
            | (Self::Counterfactuals(found), Self::Lime(lime)) => {
                (lime.question == found.question).then_some(Self::Both(lime, found))
            }
            _ => None,
        }
    }

    fn parts(&self) -> (&Question, Option<&Lime>, Option<&Counterfactuals>) {
        match self {
            Self::Lime(lime) => (&lime.question, Some(lime), None),
            Self::Counterfactuals(found) => (&found.question, None, Some(found)),
            Self::Both(lime, found) => (&lime.question, Some(lime), Some(found)),
        }
    }
}

/// A few sentences, and who wrote them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The sentences.
    pub text: String,
    /// [`TEMPLATE`].
    pub writer: String,
}

/// Puts results into words.
pub fn summarize(subject: &Subject) -> Summary {
    Summary {
        text: template::write(subject),
        writer: TEMPLATE.to_owned(),
    }
}
