//! The forward pass of each kind of net.

use ndarray::ArrayView2;
use rand::RngExt;
use sillage_base::random::Rng;

use super::batch::Batch;
use super::rows::unpack;
use super::shared::Neighborhoods;
use super::tape::{Moments, Tape, Var};
use super::{Body, Matrix, Net};

/// What a forward pass needs in training.
pub(super) struct Noise<'a> {
    pub dropout: f32,
    pub rng: &'a mut Rng,
    /// Whether normalization stays as it is stored. A few cases would only blur what many have set.
    pub settled: bool,
}

type Named<T> = Vec<(String, T)>;

/// One forward pass.
pub(super) struct Pass<'a> {
    net: &'a Net,
    training: Option<Noise<'a>>,
    tape: Tape<'a>,
    /// The trainable tensors that it used.
    parameters: Named<Var>,
    /// In training, the batch's statistics at each normalization.
    moments: Named<Moments>,
}

impl<'a> Pass<'a> {
    pub fn new(net: &'a Net, training: Option<Noise<'a>>) -> Self {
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

    pub fn predict(mut self, batch: &'a Batch) -> Matrix {
        let outputs = self.logits(batch);
        self.tape.value(outputs).to_owned()
    }

    pub fn embed(mut self, batch: &'a Batch) -> Matrix {
        let hidden = self.hidden(batch);
        self.tape.value(hidden).to_owned()
    }

    /// What the last layer reads.
    fn hidden(&mut self, batch: &'a Batch) -> Var {
        let shape = &self.net.shape;
        let mut x = self.tape.input(&batch.features);
        if let Some(body) = shape.body {
            let pooled = match body {
                Body::Nodes if self.training.is_none() => self.along_distinct_nodes(batch),
                Body::Nodes => self.along_nodes(batch),
                Body::Edges => self.along_edges(batch),
                Body::Global(_) => self.through_global(batch),
            };
            x = if shape.features == 0 {
                pooled
            } else {
                self.tape.join(pooled, x)
            };
        }
        for layer in 0..shape.dense.len() {
            x = self.dense(x, &format!("dense{layer}"));
            x = self.drop_out(x);
        }
        x
    }

    fn logits(&mut self, batch: &'a Batch) -> Var {
        let (shape, mut x) = (&self.net.shape, self.hidden(batch));
        let (weight, bias) = (
            self.parameter("output", "weight"),
            self.parameter("output", "bias"),
        );
        x = self.tape.matmul(x, weight);
        if shape.ranked {
            x = (1..shape.outputs).fold(x, |copies, _| self.tape.join(copies, x));
        }
        self.tape.add_row(x, bias)
    }

    fn edge_kinds(&mut self, layer: usize, batch: &'a Batch) -> Var {
        let edges = self.parameter(&format!("edges{layer}"), "weight");
        self.tape.embed(batch.edge_kinds.clone(), edges)
    }

    fn nodes(&mut self, batch: &Batch) -> Var {
        let embedding = self.parameter("embedding", "weight");
        self.tape.embed(
            unpack(&batch.node_bits, self.net.shape.node_features),
            embedding,
        )
    }

    /// The same value as [`along_nodes`](Self::along_nodes), sooner and without a gradient.
    fn along_distinct_nodes(&mut self, batch: &Batch) -> Var {
        let shape = &self.net.shape;
        let neighborhoods = batch.neighborhoods.get_or_init(|| {
            Neighborhoods::of(
                &batch.node_bits,
                &batch.links,
                &batch.edge_bits,
                shape.node_features,
                shape.layers,
            )
        });
        let pooled =
            self.tape
                .constant(neighborhoods.pooled(self.net, &batch.edge_kinds, &batch.graphs));
        self.normalize(pooled, "pooled")
    }

    fn along_nodes(&mut self, batch: &'a Batch) -> Var {
        let mut x = self.nodes(batch);
        for layer in 0..self.net.shape.layers {
            let kinds = self.edge_kinds(layer, batch);
            let gathered = self.tape.gather(x, kinds, &batch.links);
            let update = self.dense(gathered, &format!("update{layer}"));
            x = self.tape.add(x, update);
        }
        self.pool(x, batch)
    }

    fn pool(&mut self, nodes: Var, batch: &'a Batch) -> Var {
        let pooled = self.tape.pool(nodes, &batch.graphs);
        self.normalize(pooled, "pooled")
    }

    fn through_global(&mut self, batch: &'a Batch) -> Var {
        let (mut x, mut whole) = (self.nodes(batch), None);
        for layer in 0..self.net.shape.layers {
            let messages = self.leaky(x, &format!("message{layer}"));
            let heard = self.tape.route(messages, &batch.to_neighbors);
            let update = self.leaky(heard, &format!("update{layer}"));
            let sum = self.tape.add(x, update);
            x = self.tape.layer_norm(sum);
            let total = self.tape.route(x, &batch.to_graphs);
            let update = self.leaky(total, &format!("global{layer}"));
            whole = Some(whole.map_or(update, |whole| self.tape.add(whole, update)));
        }
        whole.expect("a net should have a layer")
    }

    fn linear(&mut self, x: Var, layer: &str) -> Var {
        let weight = self.parameter(layer, "weight");
        self.tape.matmul(x, weight)
    }

    fn leaky(&mut self, x: Var, layer: &str) -> Var {
        let x = self.linear(x, layer);
        self.tape.leaky_relu(x)
    }

    fn along_edges(&mut self, batch: &'a Batch) -> Var {
        let (nodes, arrows) = (self.nodes(batch), &batch.arrows);
        let kinds = self.edge_kinds(0, batch);
        let (tails, kinds) = (
            self.tape.route(nodes, &arrows.from_tails),
            self.tape.route(kinds, &arrows.from_kinds),
        );
        let first = self.tape.add(tails, kinds);
        let weight = self.parameter("message", "weight");
        let mut x = self.tape.relu(first);
        for _ in 1..self.net.shape.layers {
            let heard = self.tape.route(x, &arrows.onward);
            let heard = self.tape.matmul(heard, weight);
            let sum = self.tape.add(first, heard);
            x = self.tape.relu(sum);
        }
        let arriving = self.tape.route(x, &arrows.to_heads);
        let joined = self.tape.join(nodes, arriving);
        let nodes = self.dense(joined, "update0");
        self.pool(nodes, batch)
    }

    fn parameter(&mut self, layer: &str, part: &str) -> Var {
        let name = format!("{layer}.{part}");
        let var = self.tape.input(&self.net.tensors[&name]);
        self.parameters.push((name, var));
        var
    }

    fn dense(&mut self, x: Var, layer: &str) -> Var {
        let x = self.linear(x, layer);
        if self.net.shape.is_linear() {
            return x;
        }
        let x = self.normalize(x, layer);
        self.tape.relu(x)
    }

    fn normalize(&mut self, x: Var, layer: &str) -> Var {
        if self.training.as_ref().is_some_and(|noise| !noise.settled) {
            let (scale, shift) = (
                self.parameter(layer, "scale"),
                self.parameter(layer, "shift"),
            );
            let (x, moments) = self.tape.batch_norm(x, scale, shift);
            self.moments.push((layer.to_owned(), moments));
            return x;
        }
        let [scale, shift] = self.net.normalization(layer);
        self.tape.affine(x, scale, &shift)
    }

    fn drop_out(&mut self, x: Var) -> Var {
        let Some(Noise { dropout, rng, .. }) = &mut self.training else {
            return x;
        };
        let kept = (1.0 - *dropout).recip();
        let mask = Matrix::from_shape_simple_fn(self.tape.value(x).dim(), || {
            f32::from(rng.random::<f32>() >= *dropout) * kept
        });
        self.tape.mask(x, mask)
    }
}
