//! The moves that a chemist would make, enumerated in full.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use sillage_base::Job;
use sillage_chem::{ChemError, Geometry, Molecule, Pattern, Sketch, element};
use sillage_learn::OutOfRange;

use super::moves::{MOVES, Move, TURN};
use super::{Motifs, NeighborOptions, SpaceError};

/// The most molecules that one step may try.
const MAX_TRIED: usize = 200_000;
/// The words for a replacement without rings, and with.
const REPLACED: [&str; 2] = ["side chain replaced", "scaffold replaced"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Edit {
    words: &'static str,
    /// The configuration of a double bond that it makes.
    makes: Option<char>,
}

/// A replacement of a fragment, with the pair of known odorants that it rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct Swap {
    /// The names of the odorant that has the old fragment, and of the one that has the new fragment in its place.
    pub pair: [&'static str; 2],
    /// A note of the second.
    pub note: String,
    /// Whether the first lacks that.
    pub is_gained: bool,
    /// Whether either fragment has a ring.
    pub is_of_rings: bool,
    /// The number of such pairs, each by its similarity to the molecule at hand.
    pub evidence: f64,
}

/// "vanillin to ethyl vanillin, which keeps vanilla"
impl fmt::Display for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_gained { "gains" } else { "keeps" };
        write!(
            f,
            "{} to {}, which {verb} {}",
            self.pair[0], self.pair[1], self.note
        )
    }
}

/// The edits that lead from one molecule to another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route(Vec<Edit>, Option<Arc<Swap>>);

impl Route {
    /// The number of edits.
    pub fn steps(&self) -> usize {
        self.0.len()
    }

    /// The precedent for its first edit, if that has one.
    pub fn swap(&self) -> Option<&Swap> {
        self.1.as_deref()
    }

    /// Whether its first edit replaces a fragment, and is none of the named ones.
    pub fn is_replacement(&self) -> bool {
        self.0
            .first()
            .is_some_and(|edit| REPLACED.contains(&edit.words))
    }

    /// Whether the two make one kind of edit.
    pub fn shares_an_edit_with(&self, other: &Self) -> bool {
        self.0.iter().any(|edit| other.0.contains(edit))
    }
}

/// "ester to ketone; chain shorter by two"
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrase = |edit: &Edit| {
            let words = match (edit.words, edit.makes) {
                (TURN, Some('E')) => "(Z) to (E)".to_owned(),
                (TURN, Some(_)) => "(E) to (Z)".to_owned(),
                (words, Some(letter)) => format!("{words}, as ({letter})"),
                (words, None) => words.to_owned(),
            };
            let times = self.0.iter().filter(|other| *other == edit).count();
            let number = ["two", "three", "four", "five"].get(times.wrapping_sub(2));
            match (number, words.strip_suffix("by one")) {
                (None, _) => words,
                (Some(number), Some(start)) => format!("{start}by {number}"),
                (Some(_), None) if times == 2 => format!("{words} twice"),
                (Some(number), None) => format!("{words} {number} times"),
            }
        };
        self.0.iter().unique().map(phrase).format("; ").fmt(f)
    }
}

/// A molecule, and how it was reached.
#[derive(Clone, Debug)]
pub struct Edited {
    /// The molecule.
    pub molecule: Molecule,
    /// The edits.
    pub route: Route,
}

/// The words of every edit.
pub fn vocabulary() -> impl Iterator<Item = &'static str> {
    MOVES
        .iter()
        .map(|it| {
            if it.words == TURN {
                "(E) to (Z), or (Z) to (E)"
            } else {
                it.words
            }
        })
        .unique()
}

/// Every way to make every move on `molecule`.
fn sketches(molecule: &Molecule) -> Result<Vec<(&'static Move, Sketch)>, ChemError> {
    let (original, mut all) = (Sketch::of(molecule)?, Vec::new());
    for it in MOVES {
        let matches = Pattern::bundled(it.smarts).mappings_in(molecule)?;
        for atoms in matches {
            let mut sketch = original.clone();
            (it.action)(&mut sketch, &atoms);
            if it.either_way {
                all.push((
                    it,
                    sketch.clone().configure(atoms[0], atoms[1], true).clone(),
                ));
                sketch.configure(atoms[0], atoms[1], false);
            }
            all.push((it, sketch));
        }
    }
    Ok(all)
}

/// Walks outward from a molecule, and reaches each other molecule once, by the fewest edits.
pub struct Editor {
    base: Molecule,
    motifs: Option<Motifs>,
    elements: Vec<u8>,
    /// The SMILES of all that has been reached, and of the same without stereochemistry.
    reached: HashSet<String>,
    outlines: HashSet<String>,
}

impl Editor {
    /// It heeds the options `elements` and `plausible`.
    pub fn new(base: &Molecule, options: &NeighborOptions) -> Result<Self, SpaceError> {
        Ok(Self {
            motifs: options.plausible.then(|| Motifs::of(base)),
            elements: options.atomic_numbers()?,
            reached: [base.smiles().to_owned()].into(),
            outlines: [base.without_stereo()?.smiles().to_owned()].into(),
            base: base.clone(),
        })
    }

    /// Whether it has come to `molecule`, or to a stereoisomer of it.
    pub fn has_reached(&self, molecule: &Molecule) -> bool {
        (molecule.without_stereo()).is_ok_and(|flat| self.outlines.contains(flat.smiles()))
    }

    /// The molecules that are one edit from the base.
    pub fn first(&mut self, job: &Job) -> Result<Vec<Edited>, SpaceError> {
        self.step(
            &[Edited {
                molecule: self.base.clone(),
                route: Route::default(),
            }],
            job,
        )
    }

    /// Adds to the `edited`, which are one edit from the base, what some replacements make of it. A replacement that is
    /// also a named edit keeps that name.
    pub fn with_swaps(
        &mut self,
        mut edited: Vec<Edited>,
        swaps: impl IntoIterator<Item = (Molecule, Swap)>,
        job: &Job,
    ) -> Result<Vec<Edited>, SpaceError> {
        let swaps = swaps
            .into_iter()
            .unique_by(|it| it.0.outline())
            .collect_vec();
        let by_outline: HashMap<u32, &Swap> = swaps
            .iter()
            .map(|(molecule, swap)| (molecule.outline(), swap))
            .collect();
        for it in &mut edited {
            it.route.1 = by_outline
                .get(&it.molecule.outline())
                .map(|&swap| swap.clone().into());
        }
        let base = Edited {
            molecule: self.base.clone(),
            route: Route::default(),
        };
        let build = |(molecule, swap): &(Molecule, Swap)| {
            let words = REPLACED[usize::from(swap.is_of_rings)];
            self.build(&base, words, false, molecule)
        };
        let built = job
            .stage("Building neighbors", swaps.len())
            .map(&swaps, build)?;
        for (built, (_, swap)) in built.into_iter().zip(swaps) {
            let Some((mut it, outline)) = built? else {
                continue;
            };
            it.route.1 = Some(swap.into());
            self.reached.insert(it.molecule.smiles().to_owned());
            self.outlines.insert(outline);
            edited.push(it);
        }
        Ok(edited)
    }

    /// The molecules not yet reached that are one edit from one of `parents`.
    pub fn step(&mut self, parents: &[Edited], job: &Job) -> Result<Vec<Edited>, SpaceError> {
        let mut fresh = Vec::new();
        let (stage, quiet) = (job.stage("Editing", parents.len()), job.quiet());
        for parent in parents {
            let tried = sketches(&parent.molecule)?;
            OutOfRange::check_count(
                "the number of edits to try",
                tried.len() * parents.len(),
                0,
                MAX_TRIED,
            )?;
            // A symmetric match, or two edits to one effect, draws the same sketch again.
            let distinct = tried
                .iter()
                .unique_by(|(_, sketch)| sketch.outline())
                .collect_vec();
            let made = quiet
                .stage("", 0)
                .map(&distinct, |(it, sketch)| Some((*it, sketch.finish()?)))?;
            let new = made
                .into_iter()
                .flatten()
                .filter(|(_, molecule)| self.reached.insert(molecule.smiles().to_owned()));
            fresh.extend(new.map(|(it, molecule)| (parent, it, molecule)));
            stage.advance(1)?;
        }
        drop(stage);
        let built = job
            .stage("Building neighbors", fresh.len())
            .map(&fresh, |(parent, it, molecule)| {
                self.build(parent, it.words, it.either_way, molecule)
            })?;
        let (edited, outlines): (Vec<Edited>, Vec<String>) = built
            .into_iter()
            .flatten_ok()
            .process_results(|built| built.unzip())?;
        self.outlines.extend(outlines);
        Ok(edited)
    }

    /// The molecule and its outline, unless it is unwanted.
    fn build(
        &self,
        parent: &Edited,
        words: &'static str,
        either_way: bool,
        molecule: &Molecule,
    ) -> Result<Option<(Edited, String)>, ChemError> {
        let before = self.base.graph().composition();
        let allowed = |(element, count): (u8, usize)| {
            element == element::H
                || self.elements.contains(&element)
                || before.get(&element) >= Some(&count)
        };
        let implausible = self
            .motifs
            .as_ref()
            .and_then(|motifs| motifs.first_gained(molecule.graph()));
        if implausible.is_some() || !molecule.graph().composition().into_iter().all(allowed) {
            return Ok(None);
        }
        // A detour that only loses a stereo mark leads to a vaguer spelling, not to another molecule.
        let outline = molecule.without_stereo()?.smiles().to_owned();
        if words != TURN && self.outlines.contains(&outline) {
            return Ok(None);
        }
        let makes = molecule.graph().gained_geometry(parent.molecule.graph());
        let mut route = parent.route.clone();
        route.0.push(Edit {
            words,
            makes: makes
                .filter(|_| either_way || words == TURN)
                .map(|made| if made == Geometry::E { 'E' } else { 'Z' }),
        });
        Ok(Some((
            Edited {
                molecule: molecule.clone(),
                route,
            },
            outline,
        )))
    }
}
