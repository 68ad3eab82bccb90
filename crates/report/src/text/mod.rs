//! From findings to sentences.
//!
//! The template drafts every text, as [passages](Passage) of plain words around slots that hold the facts.
//! An LLM may write those words anew, and the slots are then filled as before.

mod check;
mod llm;
mod passage;
mod template;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::{Cancelled, Job};
use sillage_core::explain::{
    Attribution, Contrast, Counterfactuals, Lime, Membership, Question, Scent,
};
use sillage_core::formula::Drivers;
use sillage_core::verbs::Explanation;

use self::llm::LlmError;

pub use check::{Fault, fact_check};
pub use llm::{Llm, Prompt};
pub use passage::Passage;

/// What [`Summary::writer`] is when no LLM took part.
pub const TEMPLATE: &str = "template";

/// A result, and the same in words.
#[derive(Clone, Debug)]
pub struct Narrated<T> {
    /// The result.
    pub result: T,
    /// The words.
    pub summary: Summary,
}

impl<T: Clone + Into<Subject>> Narrated<T> {
    /// Puts `result` into words, as [`summarize`] does.
    pub fn new(result: T, style: &Style, llm: Option<&Llm>, job: &Job) -> Result<Self, Cancelled> {
        let summary = summarize(&[result.clone().into()], style, llm, job)?.remove(0);
        Ok(Self { result, summary })
    }
}

/// Results that one text is to cover.
#[derive(Clone, Debug)]
pub enum Subject {
    /// One molecule's score.
    Molecule(Box<Evidence>),
    /// A whole scent.
    Scent(Box<Scent>),
    /// Two scents. Only the template writes of these.
    Contrast(Box<Contrast>),
    /// One note of a formula.
    Formula(Box<Drivers>),
}

/// What is known of one molecule's score.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The score.
    pub question: Question,
    /// The molecule's family.
    pub membership: Option<Membership>,
    /// A surrogate.
    pub lime: Option<Lime>,
    /// Shapley values.
    pub attribution: Option<Attribution>,
    /// Counterfactuals.
    pub counterfactuals: Option<Counterfactuals>,
}

impl Evidence {
    /// Nothing as yet.
    pub fn about(question: &Question) -> Self {
        Self {
            question: question.clone(),
            membership: None,
            lime: None,
            attribution: None,
            counterfactuals: None,
        }
    }
}

impl From<Explanation> for Subject {
    fn from(explanation: Explanation) -> Self {
        Self::Molecule(Box::new(Evidence {
            question: explanation.surrogate.question.clone(),
            membership: explanation.membership,
            lime: Some(explanation.surrogate),
            attribution: explanation.attribution,
            counterfactuals: Some(explanation.counterfactuals),
        }))
    }
}

impl From<Scent> for Subject {
    fn from(scent: Scent) -> Self {
        Self::Scent(scent.into())
    }
}

impl From<Contrast> for Subject {
    fn from(contrast: Contrast) -> Self {
        Self::Contrast(contrast.into())
    }
}

impl From<Drivers> for Subject {
    fn from(drivers: Drivers) -> Self {
        Self::Formula(drivers.into())
    }
}

impl Subject {
    /// The two as one subject; nothing unless they are different kinds of evidence for one question.
    pub fn join(self, other: Self) -> Option<Self> {
        fn either<T>(a: Option<T>, b: Option<T>) -> Option<Option<T>> {
            (a.is_none() || b.is_none()).then(|| a.or(b))
        }
        let (Self::Molecule(a), Self::Molecule(b)) = (self, other) else {
            return None;
        };
        let joined = Evidence {
            membership: a.membership.or(b.membership),
            lime: either(a.lime, b.lime)?,
            attribution: either(a.attribution, b.attribution)?,
            counterfactuals: either(a.counterfactuals, b.counterfactuals)?,
            question: a.question,
        };
        (joined.question == b.question).then(|| Self::Molecule(joined.into()))
    }

    /// The passages of its text, in the template's words.
    pub fn passages(&self, style: &Style) -> Vec<Passage> {
        template::draft(self, style)
    }
}

/// How many findings a text names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// The first of each kind.
    Short,
    /// The first three of each kind.
    #[default]
    Medium,
    /// Up to eight of each kind.
    Long,
}

impl Length {
    fn findings(self) -> usize {
        match self {
            Self::Short => 1,
            Self::Medium => 3,
            Self::Long => 8,
        }
    }
}

/// Who reads a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Knows functional groups and statistics.
    #[default]
    Chemist,
    /// Knows materials and notes, but not statistics.
    Perfumer,
    /// Knows neither.
    General,
}

/// How a text is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Style {
    /// How many findings it names.
    pub length: Length,
    /// Who reads it.
    pub audience: Audience,
    /// Instructions for the LLM, in place of ours.
    pub prompt: Option<String>,
    /// Whether the template writes it even if there is an LLM.
    pub template: bool,
}

/// A few sentences, and who wrote them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The sentences.
    pub text: String,
    /// [`TEMPLATE`], or the name of the LLM.
    pub writer: String,
    /// Why the template wrote it, if an LLM was to.
    pub note: Option<String>,
}

/// Puts each subject into words. If `llm` fails or misstates a finding, the template's text stands.
pub fn summarize(
    subjects: &[Subject],
    style: &Style,
    llm: Option<&Llm>,
    job: &Job,
) -> Result<Vec<Summary>, Cancelled> {
    let llm = llm.filter(|_| !style.template);
    let stage = job.stage("Writing", subjects.len());
    // A server that is down would fail each of a hundred texts in the same way, and slowly.
    let mut outage: Option<LlmError> = None;
    let write = |subject: &Subject| {
        let draft = subject.passages(style);
        let asked = llm
            .filter(|_| draft.iter().any(Passage::is_open))
            .map(|llm| llm.write(&draft, style, outage.as_ref(), &stage, job));
        stage.advance(1)?;
        let (passages, writer, note) = match asked {
            None => (draft, TEMPLATE.to_owned(), None),
            Some(Ok((passages, writer))) => (passages, writer, None),
            Some(Err(error)) => {
                let note = Some(error.to_string());
                outage = outage.take().or(error.is_outage().then_some(error));
                (draft, TEMPLATE.to_owned(), note)
            }
        };
        Ok(Summary {
            text: passages.iter().map(Passage::text).join(" "),
            writer,
            note,
        })
    };
    subjects.iter().map(write).collect()
}
