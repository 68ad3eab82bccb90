//! Graphs as a net reads them, and many graphs joined into one.

use std::ops::Range;

use super::Matrix;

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

/// An edge of a [`Batch`], with its features replaced by their row in `edge_kinds`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub ends: (usize, usize),
    pub kind: usize,
}

/// Several graphs as one, so that each layer is one large matrix product.
pub(super) struct Batch {
    pub nodes: Matrix,
    /// The distinct sets of edge features. There are few, so each is embedded only once.
    pub edge_kinds: Matrix,
    pub links: Vec<Link>,
    /// The nodes of each graph.
    pub graphs: Vec<Range<usize>>,
}

impl Batch {
    pub fn new<'a>(
        graphs: impl IntoIterator<Item = &'a GraphInput>,
        node_features: usize,
        edge_features: usize,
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
        Self {
            nodes: unpack(&nodes, node_features),
            edge_kinds: unpack(&kinds, edge_features),
            links,
            graphs: ranges,
        }
    }
}

fn unpack(rows: &[u64], width: usize) -> Matrix {
    Matrix::from_shape_fn((rows.len(), width), |(row, bit)| {
        ((rows[row] >> bit) & 1) as f32
    })
}
