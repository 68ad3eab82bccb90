//! What sets a neighbor apart from its base, in a chemist's words.

use std::fmt;

use itertools::Itertools;
use sillage_chem::groups::{self, Group};
use sillage_chem::{ChemError, Geometry, Molecule, element};

/// The most groups that are named on each side.
const MAX_NAMED: usize = 3;

/// The difference between two molecules.
#[derive(Clone, Debug)]
pub enum Change {
    /// Groups that only one of them has. One list may be empty.
    Groups {
        /// Those of the first.
        lost: Vec<&'static Group>,
        /// Those of the second.
        gained: Vec<&'static Group>,
    },
    /// They have the same groups, but for each of these elements the second has so many atoms more.
    Atoms(Vec<(u8, isize)>),
    /// The second has a double bond turned to this configuration.
    Geometry(Geometry),
    /// They have the same groups and heavy atoms.
    Arrangement,
}

impl Change {
    /// How `neighbor` differs from `base`.
    pub fn between(base: &Molecule, neighbor: &Molecule) -> Result<Self, ChemError> {
        if let Some(geometry) = neighbor.graph().gained_geometry(base.graph())
            && base.without_stereo()? == neighbor.without_stereo()?
        {
            return Ok(Self::Geometry(geometry));
        }

        let (before, after) = (groups::present_in(base), groups::present_in(neighbor));
        let only = |a: &[bool], b: &[bool]| {
            (0..a.len())
                .filter(|&group| a[group] && !b[group])
                .collect_vec()
        };
        let (lost, gained) = (only(&before, &after), only(&after, &before));
        if !lost.is_empty() || !gained.is_empty() {
            // Losing the ester implies losing the acetate; gaining a thiol implies gaining sulfur.
            let broadest = lost.iter().filter(|&&group| {
                !groups::broader_than(group).any(|broader| lost.contains(&broader))
            });
            let implied = gained
                .iter()
                .flat_map(|&group| groups::broader_than(group))
                .collect_vec();
            let narrowest = gained.iter().filter(|group| !implied.contains(group));
            let group = |&index: &usize| &groups::all()[index];
            return Ok(Self::Groups {
                lost: broadest.take(MAX_NAMED).map(group).collect(),
                gained: narrowest.take(MAX_NAMED).map(group).collect(),
            });
        }

        let (before, after) = (base.graph().composition(), neighbor.graph().composition());
        let elements = before
            .keys()
            .merge(after.keys())
            .dedup()
            .filter(|&&element| element != element::H);
        let surplus = elements.map(|element| {
            let [before, after] = [&before, &after]
                .map(|counts| counts.get(element).map_or(0, |&count| count as isize));
            (*element, after - before)
        });
        let surplus = surplus.filter(|&(_, count)| count != 0).collect_vec();
        Ok(if surplus.is_empty() {
            Self::Arrangement
        } else {
            Self::Atoms(surplus)
        })
    }
}

/// As a table shows it.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Groups { lost, gained } => {
                let sides = [("loses", lost), ("gains", gained)]
                    .into_iter()
                    .filter(|(_, groups)| !groups.is_empty());
                let clauses = sides.map(|(verb, groups)| {
                    format!(
                        "{verb} {}",
                        groups.iter().map(|group| group.name).join(", ")
                    )
                });
                clauses.format("; ").fmt(f)
            }
            Self::Atoms(surplus) => {
                let clauses = surplus.iter().map(|&(element, count)| {
                    let (more, plural) = (
                        if count > 0 { "more" } else { "fewer" },
                        if count.abs() > 1 { "s" } else { "" },
                    );
                    format!("{} {more} {}{plural}", count.abs(), element::name(element))
                });
                clauses.format(", ").fmt(f)
            }
            Self::Geometry(Geometry::E) => f.write_str("(Z) to (E)"),
            Self::Geometry(_) => f.write_str("(E) to (Z)"),
            Self::Arrangement => f.write_str("same groups, rearranged"),
        }
    }
}

/// An element of `molecule` other than carbon, hydrogen and oxygen that `base` has not.
pub(super) fn foreign_element(base: &Molecule, molecule: &Molecule) -> Option<u8> {
    let is_own = |&element: &u8| {
        [element::C, element::H, element::O].contains(&element)
            || base
                .graph()
                .atoms
                .iter()
                .any(|atom| atom.element == element)
    };
    (molecule.graph().atoms.iter())
        .map(|atom| atom.element)
        .find(|element| !is_own(element))
}
