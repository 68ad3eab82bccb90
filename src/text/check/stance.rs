//! What the words around a name say of it: which way it moves the score, and whether it is there.

use std::ops::Range;

use itertools::Itertools;

use super::lexicon::{Meaning, Role, Term};
use crate::text::Direction;

/// How many plain words may stand between a name and the word that governs it: "removing the".
const REACH: usize = 3;

/// A stretch of a sentence between commas or conjunctions.
struct Part {
    terms: Range<usize>,
    /// The number of its clause.
    clause: usize,
}

/// A sentence, cut into parts.
pub(super) struct Reading {
    pub terms: Vec<Term>,
    parts: Vec<Part>,
    /// The direction that the sentence before ended on.
    inherited: Option<Direction>,
}

impl Reading {
    pub fn new(terms: Vec<Term>, before: Option<&Self>) -> Self {
        let (mut parts, mut clause, mut start) = (Vec::<Part>::new(), 0, 0);
        let cuts = terms.iter().positions(|term| {
            [Role::Contrast, Role::Comma, Role::And]
                .iter()
                .any(|&role| term.is(role))
        });
        for end in cuts.chain([terms.len()]) {
            let role_is = |role: Role| terms.get(end).is_some_and(|term| term.is(role));
            // ", and" starts a clause, unless it follows a bare item of a list.
            let bare = |part: &Part| {
                let words = terms[part.terms.clone()].iter();
                words
                    .filter(|term| matches!(term.meaning, Meaning::Word(_)))
                    .count()
                    <= REACH
            };
            let serial = start == end && role_is(Role::And) && !parts.last().is_none_or(bare);
            if start < end {
                parts.push(Part {
                    terms: start..end,
                    clause,
                });
            }
            clause += usize::from(role_is(Role::Contrast) || serial);
            start = end + 1;
        }
        let inherited = before.and_then(|before| before.last_said(before.parts.len()));
        Self {
            terms,
            parts,
            inherited,
        }
    }

    pub fn has(&self, role: Role) -> bool {
        self.terms.iter().any(|term| term.is(role))
    }

    fn of(&self, part: usize) -> &[Term] {
        &self.terms[self.parts[part].terms.clone()]
    }

    fn holds(&self, part: usize, role: Role) -> bool {
        self.of(part).iter().any(|term| term.is(role))
    }

    fn part_of(&self, at: usize) -> usize {
        self.parts.partition_point(|part| part.terms.end <= at)
    }

    /// The terms of the clause that holds the term `at`.
    pub fn clause(&self, at: usize) -> Range<usize> {
        let clause = self.parts[self.part_of(at)].clause;
        let ranges = self
            .parts
            .iter()
            .filter(|part| part.clause == clause)
            .map(|part| part.terms.clone());
        ranges
            .reduce(|first, last| first.start..last.end)
            .unwrap_or_default()
    }

    /// The direction in the words of a part. "Helps to weaken" is down.
    fn said(&self, part: usize) -> Option<Direction> {
        let direction = if self.holds(part, Role::Opposite) {
            self.last_said(part)
                .unwrap_or(Direction::Raises)
                .turned_if(true)
        } else if self.holds(part, Role::Down) {
            Direction::Lowers
        } else if self.holds(part, Role::Up) {
            Direction::Raises
        } else {
            return None;
        };
        Some(direction.turned_if(self.holds(part, Role::Not) != self.holds(part, Role::Undone)))
    }

    fn last_said(&self, before: usize) -> Option<Direction> {
        (0..before)
            .rev()
            .find_map(|part| self.said(part))
            .or(self.inherited)
    }

    /// Whether a part gives its direction before its name, so that a list of more may follow.
    fn opens_list(&self, part: usize) -> bool {
        let terms = self.of(part);
        let cue = terms
            .iter()
            .rposition(|term| term.is(Role::Up) || term.is(Role::Down));
        cue.is_some() && cue < terms.iter().rposition(Term::is_name)
    }

    /// The direction that the sentence gives to whatever governs the name `at`.
    pub fn direction(&self, at: usize) -> Direction {
        let part = self.part_of(at);
        let near = |other: &usize| self.parts[*other].clause == self.parts[part].clause;
        let says = |other: &usize| self.said(*other).is_some();
        let before = (0..part).rev().find(says);
        let after = (part + 1..self.parts.len()).find(says);
        let run = before.map_or(0, |before| before + 1)..=part;
        let echoes = run.filter(near).any(|part| self.holds(part, Role::Same));

        let continues =
            before.filter(|before| near(before) && (echoes || self.opens_list(*before)));
        // "As for the ester: it lowers the score."
        let resumes = after.filter(|&after| {
            !(part + 1..=after).any(|part| self.of(part).iter().any(Term::is_name))
        });
        let source = Some(part)
            .filter(says)
            .or(continues)
            .or(after.filter(near))
            .or(resumes.filter(|_| !echoes))
            .or(before);
        let said = source
            .and_then(|source| self.said(source))
            .or(self.inherited.filter(|_| echoes));
        // To be named in the explanation of a scent, and no more, is to be named as a cause.
        let denied = source != Some(part) && self.holds(part, Role::Not);
        said.unwrap_or(Direction::Raises).turned_if(denied)
    }

    /// The word such as "without" or "adding" that comes just before the name `at`.
    pub fn governor(&self, at: usize) -> Option<Role> {
        let before = self.terms[..at].iter().rev().take(REACH + 1);
        let mut roles = before.map_while(|term| match term.meaning {
            Meaning::Word(role) => Some(role),
            Meaning::Number(_) => Some(Role::Plain),
            Meaning::Named(_) => None,
        });
        let mut own = None;
        // "Removing its ester" is a removal.
        let role = roles.find(|&role| {
            own = own.or((role == Role::Own).then_some(role));
            ![Role::Plain, Role::Own, Role::Same].contains(&role)
        });
        role.filter(|role| [Role::Removal, Role::Lack, Role::Gain].contains(role))
            .or(own)
    }

    /// The same, also where it comes before the whole list that holds the name.
    pub fn list_governor(&self, at: usize) -> Option<Role> {
        self.governor(at).or_else(|| {
            let joins = |term: &Term| {
                [Role::Plain, Role::Comma, Role::And, Role::Or]
                    .iter()
                    .any(|&role| term.is(role))
            };
            let (gap, term) = self.terms[..at]
                .iter()
                .rev()
                .take(REACH + 1)
                .find_position(|term| !joins(term))?;
            let previous = at - 1 - gap;
            // In "without the ester, the ring...", the comma ends the condition.
            let listed = self.terms[previous..self.clause(at).end.max(previous)]
                .iter()
                .any(|term| term.is(Role::And) || term.is(Role::Or));
            (term.is_name() && listed).then(|| self.list_governor(previous))?
        })
    }

    /// What the words from the start of the clause of `at` say of a neighbor's score or note.
    pub fn outcome(&self, at: usize) -> Option<Direction> {
        let governs_name = |place: usize| {
            let next = (place + 1..self.terms.len())
                .find(|&next| !self.terms[next].is(Role::Plain) && !self.terms[next].is(Role::Own));
            next.is_some_and(|next| {
                next != at && self.terms[next].is_name() && next - place <= REACH
            })
        };
        let search = |places: Range<usize>| {
            let free = places
                .filter(|&place| !governs_name(place))
                .map(|place| &self.terms[place])
                .collect_vec();
            let any = |roles: &[Role]| {
                free.iter()
                    .any(|term| roles.iter().any(|&role| term.is(role)))
            };
            if any(&[Role::Down, Role::Not, Role::Lack, Role::Removal]) {
                Some(Direction::Lowers)
            } else {
                any(&[Role::Up, Role::Gain]).then_some(Direction::Raises)
            }
        };
        let start = self.clause(at).start;
        search(start..self.terms.len()).or_else(|| search(0..start))
    }
}
