//! What is to be learned from a table, and what one of its cells says of that.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use sillage_learn::Observation;

use super::labels::grade_of;
use super::units::Medium;
use crate::table::Cell;
use crate::table::number::Bound;

/// The learners work in single precision, and square their errors.
const MAX_NUMBER: f64 = 1e15;

/// Which column of a table is to be predicted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetOptions {
    /// A column of numbers, grades or yes and no. If absent it is `labels`, or else `strength`.
    pub target: Option<String>,
    /// Several columns of numbers, or of yes and no, in place of that. An empty cell is unknown.
    pub targets: Vec<String>,
    /// The names of the grades, from 0 up.
    pub levels: Vec<String>,
    /// The unit of a number.
    pub unit: Option<String>,
    /// The medium of thresholds whose rows and unit do not say.
    pub medium: Option<Medium>,
    /// The columns of marks that are labels. If absent, and there is no other target, they are found.
    pub labels: Vec<String>,
    /// The column that holds the molecules.
    pub column: Option<String>,
    /// The columns that say under what conditions a row was measured. If absent, they are found.
    pub conditions: Option<Vec<String>>,
    /// The column that says who observed a row. A label that a source never uses is unknown in its rows.
    pub source: Option<String>,
}

/// The number, the bound or the grade in a cell. The error says what was wanted.
pub(super) fn number(cell: &Cell, levels: &[String]) -> Result<Observation, String> {
    if !levels.is_empty() {
        let grade = grade_of(&cell.written(), levels).map(|grade| Observation::Exact(grade as f64));
        return grade.ok_or_else(|| format!("one of {} or its place from 0", levels.join(", ")));
    }
    let observation = match (cell.to_number(), Bound::read(&cell.written())) {
        (Some(number), _) => Observation::Exact(number),
        (
            _,
            Some(Bound {
                limit,
                side: Ordering::Less,
                ..
            }),
        ) => Observation::AtMost(limit),
        (
            _,
            Some(Bound {
                limit,
                side: Ordering::Greater,
                ..
            }),
        ) => Observation::AtLeast(limit),
        (_, Some(_)) => return Err("a measured number or a bound such as <0.1".to_owned()),
        (None, None) => Observation::Unknown,
    };
    let is_sound = observation
        .value()
        .is_some_and(|number| number.abs() <= MAX_NUMBER);
    is_sound
        .then_some(observation)
        .ok_or_else(|| format!("a number up to {MAX_NUMBER:e}"))
}
