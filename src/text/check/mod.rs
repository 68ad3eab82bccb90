//! The fact check between an LLM and the reader.
//!
//! It has two independent witnesses. The LLM ties each sentence to findings and directions, which
//! are compared with the brief. And each sentence is read for what it names and which way it says
//! that moves the score, since an LLM can cite one thing and write another.

mod lexicon;
mod stance;
mod words;

use itertools::Itertools;

use self::lexicon::{Lexicon, Meaning, Role, Term, is_part_of};
use self::stance::Reading;
use super::{About, Brief, Claim, Direction, Reply, Sentence};
use crate::host::suggest::excerpt;

/// The longest text that is read, in bytes.
const MAX_TEXT: usize = 6000;
/// How far a rounded share may be from the true one, in hundredths: "two thirds" for 63%.
const ROUNDING: f64 = 5.0;
/// How many terms after a finding's name its definition may reach.
const DEFINITION_REACH: usize = 12;

/// A way in which a text is not true to its findings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Fault {
    /// The reply is not in the format.
    #[error("it is not the JSON that was asked for")]
    Unreadable,
    /// The text is past the limit.
    #[error("it is longer than {MAX_TEXT} characters")]
    TooLong,
    /// A sentence, counted from 1, is tied to nothing.
    #[error("sentence {0} states no finding")]
    Untied(usize),
    /// A finding is not stated.
    #[error("it leaves out {0}")]
    Dropped(String),
    /// A finding is given the other direction, or none.
    #[error("it does not say that {0} {verb}s the score", verb = .1.verb())]
    Flipped(String, Direction),
    /// A group is said to be where it is not, or the reverse.
    #[error("it misstates which molecule has {0}")]
    Misplaced(String),
    /// A finding is called the most important, and is not.
    #[error("it puts {0} first")]
    Misranked(String),
    /// A figure is given to the wrong finding.
    #[error("it gives {0} a figure that is not its own")]
    Misquoted(String),
    /// It names something that is in no finding.
    #[error("it brings in \"{0}\", which is in no finding")]
    Invented(String),
}

/// What is wrong with `reply` as a statement of the findings in `brief`; nothing if it is faithful.
pub fn fact_check(brief: &Brief, reply: &Reply) -> Vec<Fault> {
    if reply
        .sentences
        .iter()
        .map(|sentence| sentence.text.len() + 1)
        .sum::<usize>()
        > MAX_TEXT
    {
        return vec![Fault::TooLong];
    }
    let lexicon = Lexicon::of(brief);
    let (mut faults, mut named, mut cited) = (Vec::new(), Vec::<&Claim>::new(), Vec::new());
    let mut before: Option<Reading> = None;
    for (number, sentence) in (1..).zip(&reply.sentences) {
        let reading = Reading::new(lexicon.read(&sentence.text), before.as_ref());
        let mut check = Check {
            brief,
            reading: &reading,
            cited: Vec::new(),
            named: Vec::new(),
            faults: &mut faults,
        };
        check.citations(sentence);
        check.names(&named);
        check.numbers();
        if check.named.is_empty() {
            check.follow_up(number);
        }
        cited.extend(check.cited);
        named.extend(check.named.into_iter().map(|(_, claim)| claim));
        before = Some(reading);
    }
    let dropped = brief
        .findings
        .iter()
        .filter(|claim| !named.contains(claim) || !cited.contains(claim));
    faults.extend(dropped.map(|claim| Fault::Dropped(claim.name.clone())));
    faults.into_iter().unique().collect()
}

/// The check of one sentence.
struct Check<'brief, 'work> {
    brief: &'brief Brief,
    reading: &'work Reading,
    /// The findings that the sentence is tied to.
    cited: Vec<&'brief Claim>,
    /// Those that its words name, each with the place of its name.
    named: Vec<(usize, &'brief Claim)>,
    faults: &'work mut Vec<Fault>,
}

fn flipped(claim: &Claim) -> Fault {
    Fault::Flipped(claim.name.clone(), claim.direction)
}

impl<'brief> Check<'brief, '_> {
    fn citations(&mut self, sentence: &Sentence) {
        for citation in &sentence.states {
            let Some(claim) = self
                .brief
                .findings
                .iter()
                .find(|claim| claim.id == citation.finding)
            else {
                self.faults
                    .push(Fault::Invented(excerpt(&citation.finding)));
                continue;
            };
            self.faults
                .extend((citation.direction != claim.direction).then(|| flipped(claim)));
            self.cited.push(claim);
        }
    }

    /// `earlier` are the findings that the sentences before have named.
    fn names(&mut self, earlier: &[&Claim]) {
        let mut strangers = Vec::new();
        for (at, term) in self.reading.terms.iter().enumerate() {
            match &term.meaning {
                Meaning::Word(Role::Foreign) => {
                    self.faults.push(Fault::Invented(excerpt(&term.text)))
                }
                Meaning::Named(names) if !self.is_change(at, names) => {
                    match self.resolve(names, earlier) {
                        Some(claim)
                            if !self.defines(at, names)
                                || self.cited.contains(&claim) && !self.has_named(claim) =>
                        {
                            self.named.push((at, claim))
                        }
                        _ => strangers.push((at, term, names)),
                    }
                }
                _ => {}
            }
        }
        for (at, term, names) in strangers {
            self.faults
                .extend((!self.defines(at, names)).then(|| Fault::Invented(excerpt(&term.text))));
        }
        for (at, claim) in self.named.clone() {
            self.direction(at, claim);
            self.presence(at, claim, earlier.contains(&claim));
            self.rank(at, claim);
        }
    }

    fn has_named(&self, claim: &Claim) -> bool {
        self.named.iter().any(|(_, named)| *named == claim)
    }

    /// The finding that a phrase stands for. "A long chain" can stand for several.
    fn resolve(&self, names: &[String], earlier: &[&Claim]) -> Option<&'brief Claim> {
        let claims = self
            .brief
            .findings
            .iter()
            .filter(|claim| names.contains(&claim.name));
        claims.min_by_key(|claim| {
            (
                !self.cited.contains(claim),
                self.has_named(claim),
                earlier.contains(claim),
            )
        })
    }

    /// Whether the name `at` only says what a finding beside it is: "a thiol, a sulfur group".
    fn defines(&self, at: usize, names: &[String]) -> bool {
        self.named.iter().any(|&(place, claim)| {
            let between =
                &self.reading.terms[place.min(at) + 1..place.max(at).max(place.min(at) + 1)];
            let reach = if place < at { DEFINITION_REACH } else { 2 };
            let apart = |term: &Term| {
                [Role::Up, Role::Down, Role::Contrast, Role::Same]
                    .iter()
                    .any(|&role| term.is(role))
            };
            let listed = between
                .iter()
                .rev()
                .take(2)
                .any(|term| term.is(Role::And) || term.is(Role::Or));
            between.len() <= reach
                && !listed
                && !between.iter().any(apart)
                && names.iter().any(|name| is_part_of(name, &claim.name))
        })
    }

    /// Whether the name `at` is a group that a neighbor of this sentence loses or gains.
    fn is_change(&mut self, at: usize, names: &[String]) -> bool {
        let among = |groups: &[String], exactly: bool| {
            let fits = |(name, group): (&String, &String)| {
                name == group || !exactly && is_part_of(name, group)
            };
            names.iter().cartesian_product(groups).any(fits)
        };
        let neighbors = self.cited.iter().filter_map(|claim| match &claim.about {
            About::Neighbor {
                loses,
                gains,
                change,
                ..
            } => Some((loses, gains, change)),
            _ => None,
        });
        let neighbors = neighbors.collect_vec();
        let as_feature = self
            .cited
            .iter()
            .any(|claim| names.contains(&claim.name) && !self.has_named(claim));
        let lost = neighbors.iter().any(|(loses, ..)| among(loses, true));
        let gained = neighbors.iter().any(|(_, gains, _)| among(gains, true));
        let loosely = neighbors.iter().any(|(loses, gains, change)| {
            let text = &self.reading.terms[at].text;
            among(loses, false)
                || among(gains, false)
                || words::words(change).join(" ").contains(text)
        });
        let governor = self.reading.governor(at);
        let against = |role: Role, wrong: bool| governor == Some(role) && wrong;
        if against(Role::Gain, lost && !gained) || against(Role::Removal, gained && !lost) {
            self.faults
                .push(Fault::Misplaced(self.reading.terms[at].text.clone()));
        }
        loosely && !as_feature
    }

    fn direction(&mut self, at: usize, claim: &Claim) {
        let reading = self.reading;
        let said = if matches!(claim.about, About::Neighbor { .. }) {
            // "The neighbor is X, which smells fruity" has no word of direction.
            let quoted = reading
                .terms
                .iter()
                .any(|term| matches!(term.meaning, Meaning::Number(_)));
            let bare = if quoted && !reading.has(Role::Label) {
                claim.direction
            } else {
                Direction::Raises
            };
            reading.outcome(at).unwrap_or(bare)
        } else {
            // "It lacks an ester, which would raise the score" speaks of the ester, but "it lacks an
            // ester, so the score is low" speaks of the lack.
            let of_the_lack = matches!(claim.about, About::Pattern { .. })
                || reading.has(Role::Because) && !reading.has(Role::If);
            let absent = match reading.list_governor(at) {
                Some(Role::Removal) => !reading.has(Role::Gain) || !reading.has(Role::If),
                Some(Role::Lack) => of_the_lack,
                _ => false,
            };
            reading.direction(at).turned_if(absent)
        };
        let denied = reading.terms[reading.clause(at)]
            .iter()
            .any(|term| term.is(Role::Nothing));
        self.faults
            .extend((said != claim.direction || denied).then(|| flipped(claim)));
    }

    fn presence(&mut self, at: usize, claim: &Claim, introduced: bool) {
        let About::Feature { present } = claim.about else {
            return;
        };
        let governor = self.reading.list_governor(at);
        let supposed = [
            Role::If,
            Role::Gain,
            Role::Lack,
            Role::Removal,
            Role::Undone,
        ]
        .iter()
        .any(|&role| self.reading.has(role));
        let wrong = match governor {
            Some(Role::Lack | Role::Gain) => present,
            Some(Role::Own) => !present && self.reading.governor(at) == governor,
            _ => !present && !supposed && !introduced,
        };
        self.faults
            .extend(wrong.then(|| Fault::Misplaced(claim.name.clone())));
    }

    /// A superlative belongs to the nearest name of its clause, or to a list that holds the first.
    fn rank(&mut self, at: usize, claim: &Claim) {
        let clause = self.reading.clause(at);
        let peers = |other: &Claim| {
            other.direction == claim.direction
                && match (&other.about, &claim.about) {
                    (About::Pattern { .. }, About::Pattern { .. }) => true,
                    (About::Feature { present }, About::Feature { present: same }) => {
                        present == same
                    }
                    _ => false,
                }
        };
        let first = self.brief.findings.iter().find(|other| peers(other));
        let inside = self
            .named
            .iter()
            .filter(|(place, _)| clause.contains(place));
        let nearest = |superlative: usize| {
            inside
                .clone()
                .min_by_key(|(place, _)| place.abs_diff(superlative))
        };
        let crowned = clause
            .clone()
            .filter(|&place| self.reading.terms[place].is(Role::First))
            .filter_map(nearest)
            .any(|(place, _)| *place == at);
        let after_first = inside
            .clone()
            .any(|&(place, other)| place < at && Some(other) == first);
        if crowned && first.is_some_and(|first| first != claim) && !after_first {
            self.faults.push(Fault::Misranked(claim.name.clone()));
        }
    }

    /// Each number must be a finding's own, and the numbers must come in the order of the names.
    fn numbers(&mut self) {
        let claims = self
            .named
            .iter()
            .map(|&(_, claim)| claim)
            .chain(self.cited.iter().copied());
        let claims = claims.unique_by(|claim| &claim.id).collect_vec();
        let mut next = 0;
        for term in &self.reading.terms {
            let Meaning::Number(number) = term.meaning else {
                continue;
            };
            let owns = |claim: &&Claim| quotes(number, claim);
            let in_name = claims.iter().any(|claim| {
                let change = if let About::Neighbor { change, .. } = &claim.about {
                    change
                } else {
                    ""
                };
                words::words(&format!("{} {change}", claim.name)).contains(&term.text)
            });
            match (
                claims[next..].iter().position(owns),
                claims.iter().copied().find(owns),
            ) {
                (Some(ahead), _) => next += ahead,
                _ if in_name || number == self.brief.findings.len() as f64 => {}
                (None, Some(_)) => self
                    .faults
                    .push(Fault::Misquoted(claims[next].name.clone())),
                (None, None) => self.faults.push(Fault::Invented(term.text.clone())),
            }
        }
    }

    /// A sentence that names nothing may only go on about the findings that it is tied to.
    fn follow_up(&mut self, number: usize) {
        let reading = self.reading;
        let quoted = reading
            .terms
            .iter()
            .any(|term| matches!(term.meaning, Meaning::Number(_)));
        let directed = reading
            .terms
            .iter()
            .position(|term| term.is(Role::Up) || term.is(Role::Down));
        let changed = reading.terms.iter().any(Term::is_name);
        if self.cited.is_empty() || !(quoted || changed || directed.is_some()) {
            self.faults.push(Fault::Untied(number));
        }
        for claim in self.cited.clone() {
            if let Some(at) = directed {
                self.direction(at, claim);
            }
        }
    }
}

/// Whether `number` is the figure of `claim`, or a fair rounding of it.
fn quotes(number: f64, claim: &Claim) -> bool {
    match claim.about {
        About::Pattern {
            percent: Some(percent),
        } => {
            let gap = (number - f64::from(percent)).abs();
            gap == 0.0 || gap <= ROUNDING && (number % 5.0 == 0.0 || [33.0, 67.0].contains(&number))
        }
        About::Neighbor { score, .. } => {
            (number - score).abs() < 0.0051 || (number - 100.0 * score).abs() < 0.51
        }
        _ => false,
    }
}
