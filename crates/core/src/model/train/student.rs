//! The settings of the net that an ensemble is distilled into, and the molecules that it learns on.

use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;
use sillage_learn::net::{DenseOptions, GraphOptions};

/// The settings of a student: graph nets that read nothing but the graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// The number of nets whose scores are averaged.
    pub members: usize,
    /// The settings of each.
    #[serde(flatten)]
    pub net: GraphOptions,
}

/// The teachers' answers have no noise, so nothing needs holding back.
impl Default for Student {
    fn default() -> Self {
        let head = DenseOptions {
            dense: vec![320, 256],
            dropout: 0.0,
            epochs: 12,
            batch: 128,
            learning_rate: 0.01,
            weight_decay: 0.02,
        };
        Self {
            members: 1,
            net: GraphOptions {
                width: 80,
                layers: 3,
                head,
            },
        }
    }
}

/// A molecule without labels, for the teachers to answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Relative {
    /// The molecule.
    pub molecule: Molecule,
    /// The [outlines](Molecule::outline) of those that it was made from.
    pub parents: Vec<u32>,
}
