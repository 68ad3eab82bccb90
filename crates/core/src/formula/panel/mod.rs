//! What was learned from panels that smelled mixtures: their ratings, and how different they found two.

mod distance;
mod profile;
mod train;

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;
use ndarray::{Axis, aview1};
use safetensors::SafeTensors;

use super::odorants::{NOTES, Odorants};
use crate::model::store::tensors::Reader;
use distance::Distances;
use profile::Profiles;
pub use train::{Trial, train};

/// The metadata that has the panel's words, with commas between them.
const WORDS: &str = "words";
static FILE: &[u8] = include_bytes!("../../../models/mixtures.safetensors");

/// The bundled models of mixtures.
pub(super) struct Panels {
    words: Vec<String>,
    profiles: Profiles,
    /// It is the larger, and is read when it is first needed.
    distances: OnceLock<Distances>,
}

fn tensors() -> Option<Reader<'static>> {
    SafeTensors::deserialize(FILE).ok().map(Reader)
}

impl Panels {
    pub fn bundled() -> &'static Self {
        static PANELS: LazyLock<Panels> = LazyLock::new(|| {
            let read = || {
                let metadata: HashMap<String, String> = SafeTensors::read_metadata(FILE)
                    .ok()?
                    .1
                    .metadata()
                    .clone()?;
                Some(Panels {
                    words: metadata.get(WORDS)?.split(',').map(str::to_owned).collect(),
                    profiles: Profiles::load(&tensors()?)?,
                    distances: OnceLock::new(),
                })
            };
            read().expect("the bundled model of profiles should be sound")
        });
        &PANELS
    }

    /// The rating for each word, the highest first.
    pub fn profile(&'static self, odorants: &Odorants, shares: &[f64]) -> Vec<(&'static str, f64)> {
        let says = odorants.weights(shares, NOTES).insert_axis(Axis(0));
        let ratings = self
            .words
            .iter()
            .map(String::as_str)
            .zip(self.profiles.predict(odorants, says.view()));
        ratings.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
    }

    pub fn distance(&self, odorants: &Odorants, first: &[f64], second: &[f64]) -> f64 {
        let read = || {
            tensors()
                .and_then(|tensors| Distances::load(&tensors, odorants.outputs.len()))
                .expect("the bundled model of distances should be sound")
        };
        let pair = distance::features(odorants, [first, second]);
        self.distances
            .get_or_init(read)
            .predict(aview1(&pair).insert_axis(Axis(0)))[0]
    }
}
