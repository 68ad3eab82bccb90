//! The things that a model scores.

use sillage_learn::grades::{NumberScores, grade};
use sillage_learn::interval::Margin;
use sillage_learn::metrics::Scores;

use crate::data::thresholds::THRESHOLD;

/// The least change of a grade that counts, so that 2.49 to 2.51 is not a step from medium to high.
const LEAST_GRADE_CHANGE: f64 = 0.25;
/// The least change of an amount that counts, in standard deviations of the training molecules.
const LEAST_AMOUNT_CHANGE: f64 = 0.5;

/// The word for a low threshold.
pub const POTENCY: &str = "potency";

/// A word as a label is spelled, and whether it stands for any detection threshold.
pub(crate) fn as_label(word: &str) -> (String, bool) {
    let label = word.trim().to_lowercase().replace(' ', "_");
    let is_threshold = [POTENCY, THRESHOLD].contains(&label.as_str());
    (label, is_threshold)
}

/// Whether a label asks for a low threshold.
pub fn is_potency(label: &str) -> bool {
    label.trim().eq_ignore_ascii_case(POTENCY)
}

/// What an output's scores mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The probability that a molecule has the label.
    Probability,
    /// Any number, with a threshold.
    Number,
    /// A place among ordered levels, counted from 0.
    Grade,
    /// Any number.
    Amount,
}

/// One of the things that a model scores.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// Its name, such as "fruity".
    pub label: String,
    /// The score from which a molecule has the label. For a grade or an amount it is the mean.
    pub threshold: f64,
    /// What the scores mean.
    pub scale: Scale,
    /// The names of the levels of a grade.
    pub levels: Vec<String>,
    /// The unit of an amount, if it is known.
    pub unit: Option<String>,
    /// The mean over the training molecules, or over well-known odorants for a model that was not trained here.
    pub usual: f64,
    /// The standard deviation over them.
    pub spread: f64,
    /// How well a probability did on molecules that were not learned from.
    pub skill: Option<Scores>,
    /// How well a grade or an amount did on them.
    pub figures: Option<NumberScores>,
    /// Half the width of the 80% interval of an amount.
    pub margin: Option<Margin>,
}

impl Output {
    /// A number with a threshold, of which nothing else is known.
    pub fn number(label: &str, threshold: f64) -> Self {
        Self {
            label: label.to_owned(),
            threshold,
            scale: Scale::Number,
            levels: Vec::new(),
            unit: None,
            usual: 0.0,
            spread: 0.0,
            skill: None,
            figures: None,
            margin: None,
        }
    }

    /// The molecules that `usual` is the mean of.
    pub fn reference(&self) -> &'static str {
        if self.figures.is_some() || self.skill.is_some() {
            "in the training data"
        } else {
            "among well-known odorants"
        }
    }

    /// Whether a molecule either has the label or has not.
    pub fn is_yes_or_no(&self) -> bool {
        matches!(self.scale, Scale::Probability | Scale::Number)
    }

    /// Whether it is a detection threshold, so that a lower score is a more potent molecule.
    pub fn is_detection_threshold(&self) -> bool {
        self.scale == Scale::Amount && self.label.ends_with(THRESHOLD)
    }

    /// Whether `word` is its label with spaces for underscores, or a word for any detection threshold.
    pub(crate) fn answers_to(&self, word: &str) -> bool {
        let (label, is_threshold) = as_label(word);
        label == self.label || is_threshold && self.is_detection_threshold()
    }

    /// Whether a molecule with this score has the label.
    pub fn accepts(&self, score: f64) -> bool {
        score >= self.threshold
    }

    /// The name of the level that is nearest to a score, if it is a grade.
    pub fn level(&self, score: f64) -> Option<&str> {
        (!self.levels.is_empty()).then(|| self.levels[grade(score, self.levels.len())].as_str())
    }

    /// Whether the verdict is another at the score `after` than at `before`.
    pub fn differs(&self, before: f64, after: f64) -> bool {
        let change = (after - before).abs();
        match self.scale {
            Scale::Probability | Scale::Number => self.accepts(before) != self.accepts(after),
            Scale::Grade => self.level(before) != self.level(after) && change >= LEAST_GRADE_CHANGE,
            Scale::Amount => change >= LEAST_AMOUNT_CHANGE * self.spread,
        }
    }
}
