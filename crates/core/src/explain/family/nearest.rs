//! The scent that most often goes with a scent, and what tells their molecules apart.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_learn::significance::proportions_z;

use super::Evidence;
use super::condition::{CONDITIONS, Condition};
use super::trial::jaccard;
use crate::explain::rounded;

/// Two scents are neighbors only if the Jaccard index of their molecules reaches this.
const LEAST_OVERLAP: f64 = 0.05;
/// The least difference in share that is worth a mention.
const LEAST_GAP: f64 = 0.15;
/// The least z of that difference. It is the largest of about two hundred.
const LEAST_Z: f64 = 3.5;

/// A feature that more molecules of one scent have than of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The feature, such as "a large ring".
    pub phrase: String,
    /// The share of the scent's molecules that have it, and of its neighbor's.
    pub shares: [f64; 2],
}

/// A scent's nearest neighbor among the scents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearestScent {
    /// The neighbor.
    pub label: String,
    /// What most marks the scent, and then what most marks the neighbor, as far as either is significant.
    pub marks: Vec<Mark>,
}

impl NearestScent {
    /// The output whose molecules overlap most with those of the output at `index`.
    pub(in crate::explain) fn of(evidence: &Evidence, index: usize) -> Option<Self> {
        let census = evidence.census;
        let rows = 0..census.members.len();
        let overlap = |other: usize| {
            let both = |row: usize| census.has(row, index).zip(census.has(row, other));
            (other, jaccard(rows.clone().filter_map(both)))
        };
        let (other, _) = (0..census.outputs.len())
            .filter(|&other| other != index && census.outputs[other].is_yes_or_no())
            .map(overlap)
            .filter(|&(_, overlap)| overlap >= LEAST_OVERLAP)
            .max_by(|a, b| a.1.total_cmp(&b.1))?;

        let [(ours, m), (theirs, n)] = [index, other].map(|scent| {
            let (mut counts, mut total) = (vec![0.0; CONDITIONS.len()], 0);
            for row in rows
                .clone()
                .filter(|&row| census.has(row, scent) == Some(true))
            {
                (evidence.cases[row].iter()).for_each(|&it| counts[usize::from(it)] += 1.0);
                total += 1;
            }
            (counts, total)
        });
        let marks = CONDITIONS
            .iter()
            .enumerate()
            .filter_map(|(number, condition)| {
                let shares = [ours[number] / m as f64, theirs[number] / n as f64];
                let is_plain =
                    matches!(condition, Condition::Feature(it) if !it.noun.is_empty() && !it.is_absence && !it.is_union());
                (is_plain && proportions_z(shares, [m, n]) >= LEAST_Z).then(|| Mark {
                    phrase: condition.phrase(),
                    shares: shares.map(rounded),
                })
            });
        let marks = marks.collect_vec();
        let strongest = |side: usize| {
            let gap = |mark: &&Mark| mark.shares[side] - mark.shares[1 - side];
            let wide = marks.iter().filter(|mark| gap(mark) >= LEAST_GAP);
            wide.rev().max_by(|a, b| gap(a).total_cmp(&gap(b))).cloned()
        };
        Some(Self {
            label: census.outputs[other].label.clone(),
            marks: [0, 1].into_iter().filter_map(strongest).collect(),
        })
    }
}
