//! What holds for every odor, though a data set cannot teach it: a molecule must evaporate to be smelled,
//! and nothing is both odorless and fruity. It applies to a model that has the label `odorless`.

use ndarray::ArrayViewMut1;
use sillage_chem::Graph;
use sillage_chem::element::{C, N, O};

/// The [`bulk`] of the heaviest perfumery materials, such as the nitro musks. No note fades up to here.
pub(super) const MOST_BULK: usize = 21;
/// Those materials have at most this many carbons, as Galaxolide has. Each further one counts as bulk.
const MOST_CARBONS: usize = 18;
/// The bulk at which a molecule has lost about half its odor.
const HALF_FADED: f64 = 23.0;
/// What is left of the heaviest molecule's odor. The sources give some notes even to those, from their impurities or taste.
const LEAST_LEFT: f64 = 0.05;
/// The factor by which one more carbon lowers a vapor pressure.
const PER_ATOM: f64 = 3.0;
/// An O-H or N-H group lowers the vapor pressure as much as so many further carbons do.
const PER_DONOR: usize = 3;
/// A molecule is called odorless if that is more likely than not, since the verdict silences every note.
pub(super) const ODORLESS_THRESHOLD: f64 = 0.5;
/// How steeply the ceiling of a note falls, as `odorless` nears its threshold.
const STEEPNESS: f64 = 4.0;

/// How hard it is for a molecule to evaporate: its heavy atoms, and more for each O-H or N-H after the first.
pub(super) fn bulk(graph: &Graph) -> usize {
    let donors = graph
        .atoms
        .iter()
        .filter(|atom| matches!(atom.element, N | O) && atom.hydrogens > 0);
    let carbons = graph.atoms.iter().filter(|atom| atom.element == C).count();
    graph.heavy_atoms().max(carbons + MOST_BULK - MOST_CARBONS)
        + PER_DONOR * donors.count().saturating_sub(1)
}

/// The score of `odorless`, raised if the molecule hardly evaporates. Its notes then fade by [`reconcile`].
pub(super) fn faded(odorless: f64, graph: &Graph) -> f64 {
    let bulk = bulk(graph);
    if bulk <= MOST_BULK {
        return odorless;
    }
    let volatile = (1.0 + PER_ATOM.powf(bulk as f64 - HALF_FADED)).recip();
    1.0 - (1.0 - odorless) * (LEAST_LEFT + (1.0 - LEAST_LEFT) * volatile)
}

/// Holds each note under the chance that the molecule smells at all, and under its own threshold if the
/// molecule is called odorless. The ceiling has no jump, so explainers see none.
pub(super) fn reconcile(
    scores: &mut ArrayViewMut1<f64>,
    odorless: usize,
    threshold: impl Fn(usize) -> f64,
) {
    let (odorous, margin) = (
        1.0 - scores[odorless],
        ODORLESS_THRESHOLD - scores[odorless],
    );
    for (note, score) in scores
        .indexed_iter_mut()
        .filter(|(note, _)| *note != odorless)
    {
        let ceiling = 0.99 * threshold(note) + STEEPNESS * margin.max(0.0);
        *score = score.min(odorous).min(ceiling);
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;
    use rand::RngExt;
    use sillage_base::random::stream;

    use super::*;

    #[test]
    fn no_note_is_present_beside_odorless_and_a_clear_note_is_left_alone() {
        let mut rng = stream(0, 0);
        for _ in 0..2_000 {
            let before: Array1<f64> = (0..4).map(|_| rng.random()).collect();
            let (mut after, threshold) = (before.clone(), rng.random_range(0.01..0.9));
            reconcile(&mut after.view_mut(), 0, |_| threshold);
            for note in 1..4 {
                assert!(after[note] + after[0] <= 1.0 + 1e-12 && after[note] <= before[note]);
                assert!(after[0] < ODORLESS_THRESHOLD || after[note] < threshold);
                assert!(before[0] > 0.25 || after[note] == before[note].min(1.0 - before[0]));
            }
        }
    }
}
