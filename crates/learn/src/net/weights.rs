//! A net's shape and weights.

use std::collections::BTreeMap;

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};
use rand::RngExt;
use sillage_base::random::Rng;

use super::batch::Batch;
use super::pass::Pass;
use super::tape::NORM_EPSILON;
use super::{GraphInput, Matrix};

/// How a net reads a graph. The first two then pool the nodes by sum and maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// Nodes pass messages: `x += relu(norm(W [x, Σ relu(neighbor + E edge)]))`.
    Nodes,
    /// Directed edges do, and none hears its own reverse (Yang et al. 2019).
    Edges,
    /// Nodes pass messages and feed a vector for the whole graph, as in Seshadri et al.: `x = norm(x +
    /// σ(W Σ σ(E neighbor)))` and `u += σ(U Σ x)`. It reads only these bits of a node, and no edge features.
    /// Its dense layers are linear.
    Global(u64),
}

/// The sizes that fix a net's weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Nothing for a net that reads no graph.
    pub body: Option<Body>,
    /// The number of node features, at most 64.
    pub node_features: usize,
    /// The number of edge features, at most 64.
    pub edge_features: usize,
    /// The length of a node's state.
    pub width: usize,
    /// The number of message-passing layers.
    pub layers: usize,
    /// The number of features of the whole case, which join the pooled nodes.
    pub features: usize,
    /// The width of each dense layer after that.
    pub dense: Vec<usize>,
    /// The number of outputs.
    pub outputs: usize,
    /// Whether the outputs differ only in their bias, which keeps them in order (Cao et al. 2020).
    pub ranked: bool,
}

impl Shape {
    /// The length of what the last layer reads.
    pub fn embedding(&self) -> usize {
        *self
            .dense
            .last()
            .unwrap_or(&(self.features + 2 * self.width))
    }

    pub(super) fn is_linear(&self) -> bool {
        matches!(self.body, Some(Body::Global(_)))
    }

    /// The name, rows and columns of every tensor.
    fn tensors(&self) -> Vec<(String, (usize, usize))> {
        let width = self.width;
        let (mut weights, mut norms, mut inputs) = (Vec::new(), Vec::new(), self.features);
        if let Some(Body::Global(_)) = self.body {
            weights.push(("embedding".to_owned(), (self.node_features, width)));
            inputs += 2 * width;
            for layer in 0..self.layers {
                weights.extend(
                    [("message", width), ("update", width), ("global", 2 * width)]
                        .map(|(name, outputs)| (format!("{name}{layer}"), (width, outputs))),
                );
            }
        } else if let Some(body) = self.body {
            weights.push(("embedding".to_owned(), (self.node_features, width)));
            norms.push(("pooled".to_owned(), 2 * width));
            inputs += 2 * width;
            for layer in 0..if body == Body::Nodes { self.layers } else { 1 } {
                weights.push((format!("edges{layer}"), (self.edge_features, width)));
                weights.push((format!("update{layer}"), (2 * width, width)));
                norms.push((format!("update{layer}"), width));
            }
            weights.extend((body == Body::Edges).then(|| ("message".to_owned(), (width, width))));
        }
        for (layer, &outputs) in self.dense.iter().enumerate() {
            weights.push((format!("dense{layer}"), (inputs, outputs)));
            norms.extend((!self.is_linear()).then(|| (format!("dense{layer}"), outputs)));
            inputs = outputs;
        }
        weights.push((
            "output".to_owned(),
            (inputs, if self.ranked { 1 } else { self.outputs }),
        ));

        let weights = weights
            .into_iter()
            .map(|(name, size)| (format!("{name}.weight"), size));
        let norms = norms.into_iter().flat_map(|(name, width)| {
            ["scale", "shift", "mean", "variance"]
                .map(|part| (format!("{name}.{part}"), (1, width)))
        });
        weights
            .chain([("output.bias".to_owned(), (1, self.outputs))])
            .chain(norms)
            .collect()
    }
}

/// What a net takes from one that differs only in its outputs.
#[derive(Clone, Copy, Debug)]
pub enum Pretrained<'a> {
    /// Everything. An output takes the weights of the old one that is given for it, or else starts from
    /// its bias alone.
    Whole(&'a Net, &'a [Option<usize>]),
    /// The layers that read the graph.
    Body(&'a Net),
}

/// A body that reads a graph, if it has one, then dense layers, then the outputs.
#[derive(Clone, Debug)]
pub struct Net {
    pub(super) shape: Shape,
    pub(super) tensors: BTreeMap<String, Matrix>,
    /// The mean squared error in each epoch of its training. A file does not keep it.
    pub errors: Vec<f32>,
}

impl Net {
    /// An untrained net, with weights uniform within one over the root of their inputs.
    pub(super) fn random(shape: Shape, rng: &mut Rng) -> Self {
        let tensors = shape.tensors().into_iter().map(|(name, size)| {
            let bound = (size.0 as f32).sqrt().recip();
            let tensor = match name.rsplit('.').next() {
                Some("weight") => {
                    Matrix::from_shape_simple_fn(size, || rng.random_range(-bound..bound))
                }
                Some("scale" | "variance") => Matrix::ones(size),
                _ => Matrix::zeros(size),
            };
            (name, tensor)
        });
        Self {
            tensors: tensors.collect(),
            shape,
            errors: Vec::new(),
        }
    }

    /// A net made of stored tensors, which `load` gives by name. The error names a bad one.
    pub fn from_tensors(
        shape: Shape,
        load: impl Fn(&str) -> Option<Matrix>,
    ) -> Result<Self, String> {
        let tensors = shape.tensors().into_iter().map(|(name, size)| {
            let sound = |tensor: &Matrix| {
                let least = if name.ends_with("variance") {
                    0.0
                } else {
                    f32::MIN
                };
                tensor.dim() == size && tensor.iter().all(|x| (least..=f32::MAX).contains(x))
            };
            match load(&name).filter(sound) {
                Some(tensor) => Ok((name, tensor)),
                None => Err(name),
            }
        });
        Ok(Self {
            tensors: tensors.collect::<Result<_, _>>()?,
            shape,
            errors: Vec::new(),
        })
    }

    pub(super) fn inherit(&mut self, pretrained: Pretrained) {
        let (Pretrained::Whole(old, _) | Pretrained::Body(old)) = pretrained;
        for (name, tensor) in &mut self.tensors {
            match (pretrained, name.starts_with("output")) {
                (Pretrained::Whole(_, sources), true) => {
                    if name == "output.weight" {
                        tensor.fill(0.0);
                    }
                    let known = tensor
                        .columns_mut()
                        .into_iter()
                        .zip(sources)
                        .filter_map(|(column, source)| Some((column, (*source)?)));
                    known.for_each(|(mut column, source)| {
                        column.assign(&old.tensors[name].column(source))
                    });
                }
                (Pretrained::Body(_), true) => {}
                (Pretrained::Body(_), _) if name.starts_with("dense") => {}
                _ => tensor.assign(&old.tensors[name]),
            }
        }
    }

    pub(super) fn tensor_mut(&mut self, name: &str) -> &mut Matrix {
        self.tensors
            .get_mut(name)
            .expect("a net should have every tensor of its shape")
    }

    /// The same net with only these outputs, in this order. It must not be ranked.
    pub fn with_outputs(&self, outputs: &[usize]) -> Self {
        let mut net = self.clone();
        net.shape.outputs = outputs.len();
        for name in ["output.weight", "output.bias"] {
            let chosen = self.tensors[name].select(Axis(1), outputs);
            *net.tensor_mut(name) = chosen.as_standard_layout().into_owned();
        }
        net
    }

    /// Multiplies each output by its `scale`, and adds its `shift`.
    pub fn rescale(&mut self, scale: ArrayView1<f32>, shift: ArrayView1<f32>) {
        *self.tensor_mut("output.weight") *= &scale;
        let bias = self.tensor_mut("output.bias");
        *bias = &*bias * &scale + shift;
    }

    /// The scale and the shift that a layer's stored normalization comes to.
    pub(super) fn normalization(&self, layer: &str) -> [Array1<f32>; 2] {
        let stored = |part: &str| self.tensors[&format!("{layer}.{part}")].row(0);
        let scale = &stored("scale") / stored("variance").mapv(|v| (v + NORM_EPSILON).sqrt());
        let shift = &stored("shift") - &stored("mean") * &scale;
        [scale, shift]
    }

    /// What the last layer reads of each case.
    pub fn embed(&self, graphs: &[GraphInput], features: ArrayView2<f32>) -> Matrix {
        Pass::new(self, None).embed(&Batch::new(&self.shape, graphs, features.to_owned()))
    }

    /// Its sizes.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its tensors, by name.
    pub fn tensors(&self) -> impl Iterator<Item = (&str, &Matrix)> {
        self.tensors
            .iter()
            .map(|(name, tensor)| (name.as_str(), tensor))
    }

    /// The outputs of each of `nets`, which have one shape, with a row for each case.
    ///
    /// A case's row does not depend on the other cases.
    pub fn predict(nets: &[Self], graphs: &[GraphInput], features: ArrayView2<f32>) -> Vec<Matrix> {
        let batch = Batch::new(&nets[0].shape, graphs, features.to_owned());
        nets.iter()
            .map(|net| Pass::new(net, None).predict(&batch))
            .collect()
    }
}
