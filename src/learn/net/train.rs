//! Fitting a net.

use half::f16;
use ndarray::{ArrayView2, Axis};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::graph_net::{Noise, Pass};
use super::optimizer::AdamW;
use super::{GraphInput, GraphNet, Matrix, Shape};
use crate::host::random::Rng;
use crate::host::{Cancelled, Stage};
use crate::learn::{OutOfRange, sigmoid};

/// The weight of the newest batch in the running statistics of batch normalization.
const NORM_MOMENTUM: f32 = 0.1;

/// A net's size and how it is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NetOptions {
    /// The length of a node's state.
    pub width: usize,
    /// The number of message-passing layers.
    pub layers: usize,
    /// The width of each dense layer after pooling.
    pub dense: Vec<usize>,
    /// The share of each dense layer's outputs that is dropped in training.
    pub dropout: f64,
    /// The number of passes over the data.
    pub epochs: usize,
    /// The number of graphs in a step.
    pub batch: usize,
    /// The peak learning rate.
    pub learning_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: f64,
}

impl Default for NetOptions {
    fn default() -> Self {
        Self {
            width: 64,
            layers: 3,
            dense: vec![320, 256],
            dropout: 0.45,
            epochs: 60,
            batch: 64,
            learning_rate: 8e-3,
            weight_decay: 0.3,
        }
    }
}

impl NetOptions {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        OutOfRange::check_count("width", self.width, 1, 512)?;
        OutOfRange::check_count("layers", self.layers, 1, 12)?;
        OutOfRange::check_count("the number of dense layers", self.dense.len(), 0, 6)?;
        for &width in &self.dense {
            OutOfRange::check_count("a dense layer's width", width, 1, 2048)?;
        }
        OutOfRange::check("dropout", self.dropout, 0.0, 0.9)?;
        OutOfRange::check_count("epochs", self.epochs, 1, 10_000)?;
        OutOfRange::check_count("batch", self.batch, 4, 4096)?;
        OutOfRange::check("learning_rate", self.learning_rate, 1e-6, 0.1)?;
        OutOfRange::check("weight_decay", self.weight_decay, 0.0, 5.0)
    }

    /// The shape of a net with these sizes.
    pub fn shape(&self, node_features: usize, edge_features: usize, outputs: usize) -> Shape {
        Shape {
            node_features,
            edge_features,
            width: self.width,
            layers: self.layers,
            dense: self.dense.clone(),
            outputs,
        }
    }
}

/// Fits a net to `targets` by cross-entropy. Each epoch advances `stage` by one.
///
/// The weight matrices are rounded to half precision, so that a saved net is the net that was scored.
pub fn train(
    shape: Shape,
    options: &NetOptions,
    graphs: &[&GraphInput],
    targets: ArrayView2<f32>,
    mut rng: Rng,
    stage: &Stage,
) -> Result<GraphNet, Cancelled> {
    let mut net = GraphNet::random(shape, &mut rng);
    let priors = (targets.sum_axis(Axis(0)) + 0.5) / (graphs.len() as f32 + 1.0);
    let odds = priors.mapv(|prior| (prior / (1.0 - prior)).ln());
    net.tensors
        .insert("output.bias".to_owned(), odds.insert_axis(Axis(0)));

    // Batches of nearly equal size: a last one of a few graphs would upset normalization.
    let batches = graphs.len().div_ceil(options.batch);
    let (rate, decay) = (options.learning_rate as f32, options.weight_decay as f32);
    let mut optimizer = AdamW::new(rate, decay, options.epochs * batches);
    let mut order: Vec<usize> = (0..graphs.len()).collect();
    for _ in 0..options.epochs {
        order.shuffle(&mut rng);
        for index in 0..batches {
            stage.advance(0)?;
            let rows = &order[index * order.len() / batches..(index + 1) * order.len() / batches];
            let batch = net.batch(rows.iter().map(|&row| graphs[row]));
            let noise = Noise {
                dropout: options.dropout as f32,
                rng: &mut rng,
            };
            let (gradients, moments) =
                Pass::new(&net, Some(noise)).differentiate(&batch, |logits| {
                    let errors = logits.mapv(sigmoid) - targets.select(Axis(0), rows);
                    let count = errors.len() as f32;
                    errors / count
                });

            optimizer.advance();
            for (name, gradient) in gradients {
                if let Some(tensor) = net.tensors.get_mut(&name) {
                    optimizer.update(name, tensor, &gradient);
                }
            }
            for (layer, moments) in moments {
                for (part, newest) in [("mean", moments.mean), ("variance", moments.variance)] {
                    net.tensors.entry(format!("{layer}.{part}")).and_modify(
                        |running: &mut Matrix| {
                            running.zip_mut_with(&newest, |old, new| {
                                *old += NORM_MOMENTUM * (new - *old)
                            });
                        },
                    );
                }
            }
        }
        stage.advance(1)?;
    }
    for tensor in net.tensors.values_mut().filter(|tensor| tensor.nrows() > 1) {
        tensor.mapv_inplace(|weight| f16::from_f32(weight).to_f32());
    }
    Ok(net)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::host::Job;
    use crate::host::random::stream;
    use crate::learn::metrics::auroc;
    use crate::learn::net::Edge;

    /// Chains of two kinds of node, labelled by whether two of the second kind are adjacent.
    fn chains(count: usize, seed: u64) -> (Vec<GraphInput>, Vec<bool>) {
        let mut rng = stream(seed, 0);
        (0..count)
            .map(|_| {
                let nodes: Vec<u64> = (0..6)
                    .map(|_| 1 << u64::from(rng.random_bool(0.35)))
                    .collect();
                let label = nodes.windows(2).any(|pair| pair == [2, 2]);
                let edges = (0..5)
                    .map(|i| Edge {
                        ends: (i, i + 1),
                        features: 1,
                    })
                    .collect();
                (GraphInput { nodes, edges }, label)
            })
            .unzip()
    }

    #[test]
    fn learns_a_rule_that_needs_messages_and_scores_each_graph_on_its_own() {
        let (graphs, labels) = chains(200, 1);
        let targets = Matrix::from_shape_fn((200, 1), |(row, _)| f32::from(labels[row]));
        let options = NetOptions {
            width: 8,
            layers: 1,
            dense: vec![16],
            epochs: 30,
            batch: 16,
            ..NetOptions::default()
        };
        let job = Job::default();
        let graphs: Vec<&GraphInput> = graphs.iter().collect();
        let net = train(
            options.shape(2, 1, 1),
            &options,
            &graphs,
            targets.view(),
            stream(0, 0),
            &job.stage("", 0),
        );
        let nets = [net.unwrap()];

        let (unseen, truth) = chains(100, 2);
        let scores = GraphNet::predict(&nets, &unseen);
        assert!(auroc(&scores.column(0).mapv(f64::from).to_vec(), &truth).unwrap() > 0.99);
        assert_eq!(
            GraphNet::predict(&nets, &unseen[37..38])[[0, 0]],
            scores[[37, 0]]
        );
    }
}
