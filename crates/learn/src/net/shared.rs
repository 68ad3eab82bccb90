//! Passing messages once for each distinct neighborhood.
//!
//! After `k` layers a node's state depends only on what lies within `k` edges of it. The graphs that an
//! explainer scores together are small changes to one graph, so most of their nodes repeat.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use itertools::{Itertools, izip};
use ndarray::Axis;
use sillage_base::random::mix;
use smallvec::SmallVec;

use super::rows::{Link, pool, product, relu, row, row_mut, unpack};
use super::{Matrix, Net};

/// A state of the next layer, in terms of the states of this one.
struct Neighborhood {
    own: usize,
    /// Each neighbor's state, and the kind of the edge to it.
    heard: SmallVec<[(usize, usize); 4]>,
}

/// The distinct states of a batch's nodes at each layer.
pub(super) struct Neighborhoods {
    /// The features of the first states.
    first: Matrix,
    layers: Vec<Vec<Neighborhood>>,
    /// Each node's last state.
    last: Vec<usize>,
}

/// For keys that are hashes already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|&byte| self.0 = self.0 << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The number of each of `hashes` among the distinct ones, and where each of those first comes.
fn distinct(hashes: &[u64]) -> (Vec<usize>, Vec<usize>) {
    let mut numbers: HashMap<u64, usize, BuildHasherDefault<Unchanged>> =
        HashMap::with_capacity_and_hasher(hashes.len(), Default::default());
    let mut firsts = Vec::new();
    let number = |(place, &hash): (usize, &u64)| {
        *numbers.entry(hash).or_insert_with(|| {
            firsts.push(place);
            firsts.len() - 1
        })
    };
    (hashes.iter().enumerate().map(number).collect(), firsts)
}

impl Neighborhoods {
    /// A state is known by a 64-bit hash, so two of a batch collide once in about 10¹² batches.
    pub fn of(
        node_bits: &[u64],
        edges: &[Link],
        edge_bits: &[u64],
        node_features: usize,
        layers: usize,
    ) -> Self {
        let mut links: Vec<SmallVec<[(usize, usize); 4]>> = vec![SmallVec::new(); node_bits.len()];
        for link in edges {
            let (a, b) = link.ends;
            links[a].push((b, link.kind));
            links[b].push((a, link.kind));
        }
        let mut hashes = node_bits.iter().map(|&bits| mix(!bits)).collect_vec();
        let (mut states, firsts) = distinct(&hashes);
        let first = unpack(
            &firsts.iter().map(|&node| node_bits[node]).collect_vec(),
            node_features,
        );
        let layer = |_| {
            let message = |&(node, kind): &(usize, usize)| mix(hashes[node] ^ mix(edge_bits[kind]));
            let next = izip!(&hashes, &links)
                .map(|(&own, links)| {
                    mix(links
                        .iter()
                        .map(message)
                        .fold(own.rotate_left(17), u64::wrapping_add))
                })
                .collect_vec();
            let (next_states, firsts) = distinct(&next);
            let neighborhood = |node: usize| {
                // Whichever node stands for the others, its sum must have the same rounding.
                let mut heard = links[node].clone();
                heard.sort_unstable_by_key(message);
                heard.iter_mut().for_each(|(node, _)| *node = states[*node]);
                Neighborhood {
                    own: states[node],
                    heard,
                }
            };
            let layer = firsts.into_iter().map(neighborhood).collect();
            (hashes, states) = (next, next_states);
            layer
        };
        Self {
            first,
            layers: (0..layers).map(layer).collect(),
            last: states,
        }
    }

    /// For each of `graphs`, the sum of its nodes' last states in `net`, and beside it their maximum.
    pub fn pooled(&self, net: &Net, edge_kinds: &Matrix, graphs: &[Range<usize>]) -> Matrix {
        let width = net.shape.width;
        let weights = |layer: &str| net.tensors[&format!("{layer}.weight")].view();
        let mut states = product(self.first.view(), weights("embedding"));
        for (number, layer) in self.layers.iter().enumerate() {
            let (x, edges) = (
                states.view(),
                product(edge_kinds.view(), weights(&format!("edges{number}"))),
            );
            let mut sums = Matrix::zeros((layer.len(), width));
            for (place, neighborhood) in layer.iter().enumerate() {
                let sums = row_mut(&mut sums, place);
                for &(state, kind) in &neighborhood.heard {
                    izip!(&mut *sums, row(x, state), row(edges.view(), kind))
                        .for_each(|(sum, x, edge)| *sum += relu(x + edge));
                }
            }
            // A node's own part of the update is shared by all that had its state, which are more.
            let name = format!("update{number}");
            let (for_own, for_heard) = weights(&name).split_at(Axis(0), width);
            let (own_parts, mut next) = (product(x, for_own), product(sums.view(), for_heard));
            let [scale, shift] = net.normalization(&name).map(|row| row.to_vec());
            for (place, &Neighborhood { own, .. }) in layer.iter().enumerate() {
                izip!(
                    row_mut(&mut next, place),
                    row(x, own),
                    row(own_parts.view(), own),
                    &scale,
                    &shift
                )
                .for_each(|(next, x, part, scale, shift)| {
                    *next = x + relu((*next + part) * scale + shift)
                });
            }
            states = next;
        }
        pool(states.view(), graphs, |node| self.last[node])
    }
}
