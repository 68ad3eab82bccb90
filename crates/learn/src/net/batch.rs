//! Graphs as a net reads them, and many graphs joined into one.

use std::cell::OnceCell;
use std::ops::Range;

use super::rows::{Link, unpack};
use super::shared::Neighborhoods;
use super::{Body, Matrix, Shape};

/// An undirected edge.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The indices of its nodes.
    pub ends: (usize, usize),
    /// Its features: bit `i` is set if it has feature `i`.
    pub features: u64,
}

/// A graph whose nodes and edges have yes-or-no features. It has at least one node.
#[derive(Clone, Debug)]
pub struct GraphInput {
    /// Each node's features: bit `i` is set if it has feature `i`.
    pub nodes: Vec<u64>,
    /// The edges.
    pub edges: Vec<Edge>,
}

impl GraphInput {
    /// The graph of the nodes that are `kept`, which keep their features. At least one must be.
    pub fn masked(&self, kept: impl Fn(usize) -> bool) -> Self {
        let (mut nodes, mut places) = (Vec::new(), Vec::new());
        for (node, &features) in self.nodes.iter().enumerate() {
            places.push(kept(node).then_some(nodes.len()));
            nodes.extend(kept(node).then_some(features));
        }
        let moved = |edge: &Edge| {
            Some(Edge {
                ends: (places[edge.ends.0]?, places[edge.ends.1]?),
                ..*edge
            })
        };
        Self {
            nodes,
            edges: self.edges.iter().filter_map(moved).collect(),
        }
    }
}

/// A sum of rows into other rows.
#[derive(Debug, Default)]
pub(super) struct Routes {
    /// The number of rows that come out.
    pub rows: usize,
    /// Each row that goes in, with the row that it is added to.
    pub pairs: Vec<(usize, usize)>,
}

/// The links as directed edges. Link `i` is the arrows `2i` and `2i + 1`.
#[derive(Default)]
pub(super) struct Arrows {
    pub from_tails: Routes,
    pub from_kinds: Routes,
    /// From each arrow to those that go on from its head, but not straight back.
    pub onward: Routes,
    pub to_heads: Routes,
}

impl Arrows {
    fn of(links: &[Link], nodes: usize) -> Self {
        let both_ways = |&Link { ends: (a, b), kind }: &Link| [(a, b, kind), (b, a, kind)];
        let arrows: Vec<(usize, usize, usize)> = links.iter().flat_map(both_ways).collect();
        let mut leaving = vec![Vec::new(); nodes];
        (0..arrows.len()).for_each(|arrow| leaving[arrows[arrow].0].push(arrow));
        let onward = (0..arrows.len()).flat_map(|arrow| {
            let next = leaving[arrows[arrow].1]
                .iter()
                .filter(move |&&next| next != arrow ^ 1);
            next.map(move |&next| (arrow, next))
        });
        let rows = arrows.len();
        Self {
            from_tails: Routes {
                rows,
                pairs: arrows.iter().map(|arrow| arrow.0).zip(0..).collect(),
            },
            from_kinds: Routes {
                rows,
                pairs: arrows.iter().map(|arrow| arrow.2).zip(0..).collect(),
            },
            onward: Routes {
                rows,
                pairs: onward.collect(),
            },
            to_heads: Routes {
                rows: nodes,
                pairs: (0..).zip(arrows.iter().map(|arrow| arrow.1)).collect(),
            },
        }
    }
}

/// Several graphs as one, so that each layer is one large matrix product.
pub(super) struct Batch {
    pub node_bits: Vec<u64>,
    /// The distinct sets of edge features. There are few, so each is embedded only once.
    pub edge_bits: Vec<u64>,
    /// The same as rows.
    pub edge_kinds: Matrix,
    pub links: Vec<Link>,
    /// The nodes of each graph.
    pub graphs: Vec<Range<usize>>,
    /// Empty unless the net passes messages along edges.
    pub arrows: Arrows,
    /// From each node to its neighbors, and to its graph. Empty unless the net has a global vector.
    pub to_neighbors: Routes,
    pub to_graphs: Routes,
    /// A row for each case.
    pub features: Matrix,
    /// Found when the first net predicts.
    pub neighborhoods: OnceCell<Neighborhoods>,
}

impl Batch {
    pub fn new<'a>(
        shape: &Shape,
        graphs: impl IntoIterator<Item = &'a GraphInput>,
        features: Matrix,
    ) -> Self {
        let (mut nodes, mut kinds) = (Vec::new(), Vec::new());
        let (mut links, mut ranges) = (Vec::new(), Vec::new());
        for graph in graphs {
            let start = nodes.len();
            nodes.extend(&graph.nodes);
            ranges.push(start..nodes.len());
            for &Edge {
                ends: (a, b),
                features,
            } in &graph.edges
            {
                let kind = kinds
                    .iter()
                    .position(|&kind| kind == features)
                    .unwrap_or_else(|| {
                        kinds.push(features);
                        kinds.len() - 1
                    });
                links.push(Link {
                    ends: (start + a, start + b),
                    kind,
                });
            }
        }
        let (mut to_neighbors, mut to_graphs) = (Routes::default(), Routes::default());
        if let Some(Body::Global(seen)) = shape.body {
            nodes.iter_mut().for_each(|node| *node &= seen);
            to_neighbors = Routes {
                rows: nodes.len(),
                pairs: links
                    .iter()
                    .flat_map(|&Link { ends: (a, b), .. }| [(a, b), (b, a)])
                    .collect(),
            };
            let members = ranges
                .iter()
                .enumerate()
                .flat_map(|(graph, range)| range.clone().map(move |node| (node, graph)));
            to_graphs = Routes {
                rows: ranges.len(),
                pairs: members.collect(),
            };
        }
        Self {
            to_neighbors,
            to_graphs,
            arrows: if shape.body == Some(Body::Edges) {
                Arrows::of(&links, nodes.len())
            } else {
                Arrows::default()
            },
            features,
            node_bits: nodes,
            edge_kinds: unpack(&kinds, shape.edge_features),
            edge_bits: kinds,
            neighborhoods: OnceCell::new(),
            links,
            graphs: ranges,
        }
    }
}
