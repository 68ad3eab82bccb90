//! What to make or use in a molecule's place: a search by edits toward a brief, smell-alikes, and comparisons.

mod alike;
mod bench;
mod brief;
mod comparison;
mod precedents;
mod proposal;
mod search;

pub use alike::{Alike, AlikeOptions, Alikes, Likeness};
pub use bench::{Standing, alerts, difficulty};
pub use brief::{DesignOptions, Goal};
pub use comparison::{Comparison, carbons};
pub(crate) use precedents::Precedents;
pub use proposal::{Proposal, Trial};
pub use search::{Design, Obstacle};

/// The cosine between two vectors, given pair by pair; nothing if either has no length.
fn cosine(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let [both, first, second] = pairs.fold([0.0; 3], |[both, first, second], (a, b)| {
        [both + a * b, first + a * a, second + b * b]
    });
    (first * second > 0.0).then(|| both / (first * second).sqrt())
}
