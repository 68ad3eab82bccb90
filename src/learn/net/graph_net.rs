//! The net's weights and its forward pass.

use std::collections::BTreeMap;

use ndarray::ArrayView2;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::batch::Batch;
use super::tape::{Moments, NORM_EPSILON, Tape, Var};
use super::{GraphInput, Matrix};
use crate::host::random::Rng;
use crate::learn::sigmoid;

/// The sizes that fix a net's weights.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The number of node features, at most 64.
    pub node_features: usize,
    /// The number of edge features, at most 64.
    pub edge_features: usize,
    /// The length of a node's state.
    pub width: usize,
    /// The number of message-passing layers.
    pub layers: usize,
    /// The width of each dense layer after pooling.
    pub dense: Vec<usize>,
    /// The number of labels.
    pub outputs: usize,
}

impl Shape {
    /// The name, rows and columns of every tensor.
    fn tensors(&self) -> Vec<(String, (usize, usize))> {
        let width = self.width;
        let mut tensors = vec![("embedding.weight".to_owned(), (self.node_features, width))];
        let mut norms = vec![("pooled".to_owned(), 2 * width)];
        for layer in 0..self.layers {
            tensors.push((format!("edges{layer}.weight"), (self.edge_features, width)));
            tensors.push((format!("update{layer}.weight"), (2 * width, width)));
            norms.push((format!("update{layer}"), width));
        }
        let mut inputs = 2 * width;
        for (layer, &outputs) in self.dense.iter().enumerate() {
            tensors.push((format!("dense{layer}.weight"), (inputs, outputs)));
            norms.push((format!("dense{layer}"), outputs));
            inputs = outputs;
        }
        tensors.push(("output.weight".to_owned(), (inputs, self.outputs)));
        tensors.push(("output.bias".to_owned(), (1, self.outputs)));
        for (name, width) in norms {
            let parts = ["scale", "shift", "mean", "variance"];
            tensors.extend(parts.map(|part| (format!("{name}.{part}"), (1, width))));
        }
        tensors
    }
}

/// Each layer is `x += relu(norm(W [x, Σ relu(neighbor + E edge)]))`. The nodes are then pooled
/// by sum and maximum and passed through dense layers to one logit for each label.
#[derive(Clone, Debug)]
pub struct GraphNet {
    shape: Shape,
    pub(super) tensors: BTreeMap<String, Matrix>,
}

impl GraphNet {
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
        })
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

    /// The mean probability of each label over `nets`, which have one shape: a row for each graph.
    ///
    /// A graph's row does not depend on the other graphs.
    pub fn predict(nets: &[Self], graphs: &[GraphInput]) -> Matrix {
        let batch = nets[0].batch(graphs);
        let mut sum = Matrix::zeros((graphs.len(), nets[0].shape.outputs));
        for net in nets {
            let mut pass = Pass::new(net, None);
            let logits = pass.logits(&batch);
            sum.zip_mut_with(&pass.tape.value(logits), |sum, &logit| {
                *sum += sigmoid(logit)
            });
        }
        sum / nets.len() as f32
    }

    pub(super) fn batch<'a>(&self, graphs: impl IntoIterator<Item = &'a GraphInput>) -> Batch {
        Batch::new(graphs, self.shape.node_features, self.shape.edge_features)
    }
}

/// What a forward pass needs in training.
pub(super) struct Noise<'a> {
    pub dropout: f32,
    pub rng: &'a mut Rng,
}

type Named<T> = Vec<(String, T)>;

/// One forward pass.
pub(super) struct Pass<'a> {
    net: &'a GraphNet,
    training: Option<Noise<'a>>,
    tape: Tape<'a>,
    /// The trainable tensors that it used.
    parameters: Named<Var>,
    /// In training, the batch's statistics at each normalization.
    moments: Named<Moments>,
}

impl<'a> Pass<'a> {
    pub fn new(net: &'a GraphNet, training: Option<Noise<'a>>) -> Self {
        Self {
            net,
            training,
            tape: Tape::default(),
            parameters: Vec::new(),
            moments: Vec::new(),
        }
    }

    /// Each tensor's gradient and each normalization's statistics over a batch. `loss` takes the
    /// logits and gives the gradient with respect to them.
    pub fn differentiate(
        mut self,
        batch: &'a Batch,
        loss: impl FnOnce(ArrayView2<f32>) -> Matrix,
    ) -> (Named<Matrix>, Named<Moments>) {
        let logits = self.logits(batch);
        let seed = loss(self.tape.value(logits));
        let mut gradients = self.tape.backward(logits, seed);
        let parameters = self.parameters.into_iter();
        let named = parameters.filter_map(|(name, var)| Some((name, gradients.take(var)?)));
        (named.collect(), self.moments)
    }

    fn logits(&mut self, batch: &'a Batch) -> Var {
        let embedding = self.parameter("embedding", "weight");
        let mut x = self.tape.embed(&batch.nodes, embedding);
        for layer in 0..self.net.shape.layers {
            let edges = self.parameter(&format!("edges{layer}"), "weight");
            let kinds = self.tape.embed(&batch.edge_kinds, edges);
            let gathered = self.tape.gather(x, kinds, &batch.links);
            let update = self.dense(gathered, &format!("update{layer}"));
            x = self.tape.add(x, update);
        }
        x = self.tape.pool(x, &batch.graphs);
        x = self.normalize(x, "pooled");
        for layer in 0..self.net.shape.dense.len() {
            x = self.dense(x, &format!("dense{layer}"));
            x = self.drop_out(x);
        }
        let (weight, bias) = (
            self.parameter("output", "weight"),
            self.parameter("output", "bias"),
        );
        x = self.tape.matmul(x, weight);
        self.tape.add_row(x, bias)
    }

    fn parameter(&mut self, layer: &str, part: &str) -> Var {
        let name = format!("{layer}.{part}");
        let var = self.tape.input(&self.net.tensors[&name]);
        self.parameters.push((name, var));
        var
    }

    fn dense(&mut self, x: Var, layer: &str) -> Var {
        let weight = self.parameter(layer, "weight");
        let x = self.tape.matmul(x, weight);
        let x = self.normalize(x, layer);
        self.tape.relu(x)
    }

    fn normalize(&mut self, x: Var, layer: &str) -> Var {
        if self.training.is_some() {
            let (scale, shift) = (
                self.parameter(layer, "scale"),
                self.parameter(layer, "shift"),
            );
            let (x, moments) = self.tape.batch_norm(x, scale, shift);
            self.moments.push((layer.to_owned(), moments));
            return x;
        }
        let stored = |part: &str| self.net.tensors[&format!("{layer}.{part}")].row(0);
        let scale = &stored("scale") / stored("variance").mapv(|v| (v + NORM_EPSILON).sqrt());
        let shift = &stored("shift") - &stored("mean") * &scale;
        self.tape.affine(x, scale, &shift)
    }

    fn drop_out(&mut self, x: Var) -> Var {
        let Some(Noise { dropout, rng }) = &mut self.training else {
            return x;
        };
        let kept = (1.0 - *dropout).recip();
        let mask = Matrix::from_shape_simple_fn(self.tape.value(x).dim(), || {
            f32::from(rng.random::<f32>() >= *dropout) * kept
        });
        self.tape.mask(x, mask)
    }
}
