//! Fitting a net.

use std::borrow::Cow;

use half::f16;
use itertools::izip;
use ndarray::{Array1, Axis, aview1};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use sillage_base::random::Rng;
use sillage_base::{Cancelled, Stage};

use super::batch::Batch;
use super::heads::Heads;
use super::optimizer::AdamW;
use super::pass::{Noise, Pass};
use super::{GraphInput, Net, Pretrained, Shape};
use crate::{Loss, OutOfRange, TrainingSet};

/// The weight of the newest batch in the running statistics of batch normalization.
const NORM_MOMENTUM: f32 = 0.1;

/// A net's dense layers, and how the whole net is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DenseOptions {
    /// The width of each dense layer.
    pub dense: Vec<usize>,
    /// The share of each dense layer's outputs that is dropped in training.
    pub dropout: f64,
    /// The number of passes over the data.
    pub epochs: usize,
    /// The number of cases in a step.
    pub batch: usize,
    /// The peak learning rate.
    pub learning_rate: f64,
    /// AdamW's weight decay.
    pub weight_decay: f64,
}

impl Default for DenseOptions {
    fn default() -> Self {
        Self {
            dense: vec![320, 256],
            dropout: 0.45,
            epochs: 60,
            batch: 64,
            learning_rate: 8e-3,
            weight_decay: 0.3,
        }
    }
}

/// The settings of a net that reads a graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraphOptions {
    /// The length of a node's state.
    pub width: usize,
    /// The number of message-passing layers.
    pub layers: usize,
    /// The rest.
    #[serde(flatten)]
    pub head: DenseOptions,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self {
            width: 64,
            layers: 3,
            head: DenseOptions::default(),
        }
    }
}

impl GraphOptions {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        OutOfRange::check_count("width", self.width, 1, 512)?;
        OutOfRange::check_count("layers", self.layers, 1, 12)?;
        self.head.check()
    }
}

impl DenseOptions {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<(), OutOfRange> {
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

    /// Fits a net. It has a graph for each case if `shape` has a body. Each epoch advances `stage` by one.
    ///
    /// The weight matrices are rounded to half precision, so that a saved net is the net that was scored.
    pub fn fit(
        &self,
        shape: Shape,
        training: &TrainingSet,
        graphs: &[&GraphInput],
        pretrained: Option<Pretrained>,
        mut rng: Rng,
        stage: &Stage,
    ) -> Result<Net, Cancelled> {
        let mut net = Net::random(shape, &mut rng);
        // A number is learned in standard deviations from its mean, whatever its units.
        let (mut training, mut scale) = (Cow::Borrowed(training), None);
        if training.loss == Loss::Squared {
            let (centre, spread) = (
                Array1::from(training.means()),
                Array1::from(training.spreads()),
            );
            for ((_, task), target) in training.to_mut().targets.indexed_iter_mut() {
                *target = target.map(|value| (value - centre[task]) / spread[task]);
            }
            scale = Some((centre, spread));
        } else {
            net.tensor_mut("output.bias")
                .assign(&aview1(&training.starts()));
        }
        if let Some(pretrained) = pretrained {
            net.inherit(pretrained);
        }
        let mut descent = Descent {
            options: self,
            spread: scale.as_ref().map_or_else(
                || Array1::ones(training.targets.ncols()),
                |scale| scale.1.clone(),
            ),
            settled: matches!(pretrained, Some(Pretrained::Whole(..))),
            rng,
            stage,
        };
        // Ranked outputs share their weights already.
        if training.origins.is_empty() || net.shape.ranked {
            descent.run(&mut net, &training, graphs, None)?;
        } else {
            let (mut heads, by_subject, rows) = Heads::split(&mut net, &training);
            let graphs: Vec<&GraphInput> = rows
                .iter()
                .filter_map(|&row| graphs.get(row).copied())
                .collect();
            descent.spread = descent.spread.select(Axis(0), &heads.tasks);
            descent.run(&mut net, &by_subject, &graphs, Some(&mut heads))?;
            heads.merge(&mut net);
        }
        for tensor in net.tensors.values_mut().filter(|tensor| tensor.nrows() > 1) {
            tensor.mapv_inplace(|weight| f16::from_f32(weight).to_f32());
        }
        if let Some((centre, spread)) = scale {
            net.rescale(spread.view(), centre.view());
        }
        Ok(net)
    }
}

/// One run of gradient descent.
struct Descent<'a> {
    options: &'a DenseOptions,
    /// The size of a unit of each output, in which the errors are reported.
    spread: Array1<f32>,
    /// Whether normalization stays as it is stored.
    settled: bool,
    rng: Rng,
    stage: &'a Stage<'a>,
}

impl Descent<'_> {
    fn run(
        &mut self,
        net: &mut Net,
        training: &TrainingSet,
        graphs: &[&GraphInput],
        mut heads: Option<&mut Heads>,
    ) -> Result<(), Cancelled> {
        let (options, cases) = (self.options, training.targets.nrows());
        let known = training
            .targets
            .iter()
            .filter_map(|target| target.value())
            .count();
        // Batches of nearly equal size: a last one of a few cases would upset normalization.
        let batches = cases.div_ceil(options.batch);
        let mut optimizer = AdamW::new(
            options.learning_rate as f32,
            options.weight_decay as f32,
            options.epochs * batches,
        );
        let mut order: Vec<usize> = (0..cases).collect();
        for _ in 0..options.epochs {
            order.shuffle(&mut self.rng);
            let mut squares = 0.0;
            for index in 0..batches {
                self.stage.advance(0)?;
                let rows = &order[index * cases / batches..(index + 1) * cases / batches];
                let graphs = rows.iter().filter_map(|&row| graphs.get(row).copied());
                let batch = Batch::new(&net.shape, graphs, training.features.select(Axis(0), rows));
                let noise = Noise {
                    dropout: options.dropout as f32,
                    rng: &mut self.rng,
                    settled: self.settled,
                };
                let (gradients, moments) =
                    Pass::new(net, Some(noise)).differentiate(&batch, |outputs| {
                        let (mut errors, count) = (outputs.to_owned(), outputs.len() as f32);
                        for (errors, &row) in izip!(errors.rows_mut(), rows) {
                            let weight = training.weights[row] / count;
                            for (error, &target, spread) in
                                izip!(errors, training.targets.row(row), &self.spread)
                            {
                                *error = training.loss.error(*error, target);
                                squares += (*error * spread).powi(2);
                                *error *= weight;
                            }
                        }
                        errors
                    });
                optimizer.advance();
                for (name, gradient) in gradients {
                    let tensor = net.tensor_mut(&name);
                    match &mut heads {
                        Some(heads) if name == "output.weight" => {
                            heads.update(&mut optimizer, tensor, &gradient)
                        }
                        _ => optimizer.update(name, tensor, &gradient),
                    }
                }
                for (layer, moments) in moments {
                    for (part, newest) in [("mean", moments.mean), ("variance", moments.variance)] {
                        net.tensor_mut(&format!("{layer}.{part}"))
                            .zip_mut_with(&newest, |old, new| *old += NORM_MOMENTUM * (new - *old));
                    }
                }
            }
            net.errors.push(squares / known.max(1) as f32);
            self.stage.advance(1)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use rand::RngExt;

    use super::*;
    use crate::Observation;
    use crate::metrics::auroc;
    use crate::net::{Body, Edge, Matrix};
    use sillage_base::Job;
    use sillage_base::random::stream;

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
    fn each_body_learns_a_rule_that_needs_messages_and_scores_each_graph_on_its_own() {
        let (graphs, labels) = chains(200, 1);
        let training = TrainingSet {
            features: Matrix::zeros((200, 0)),
            targets: Array2::from_shape_fn((200, 1), |(row, _)| {
                Observation::Exact(labels[row].into())
            }),
            weights: vec![1.0; 200],
            loss: Loss::Logistic,
            origins: Vec::new(),
        };
        let options = DenseOptions {
            epochs: 30,
            batch: 16,
            ..DenseOptions::default()
        };
        let (job, graphs) = (Job::default(), graphs.iter().collect::<Vec<_>>());
        for body in [Body::Nodes, Body::Edges, Body::Global(3)] {
            let shape = Shape {
                body: Some(body),
                node_features: 2,
                edge_features: 1,
                width: 8,
                layers: 2,
                features: 0,
                dense: vec![16],
                outputs: 1,
                ranked: false,
            };
            let nets = [options
                .fit(
                    shape,
                    &training,
                    &graphs,
                    None,
                    stream(0, 0),
                    &job.stage("", 0),
                )
                .unwrap()];
            let predict = |graphs: &[GraphInput]| {
                Net::predict(&nets, graphs, Matrix::zeros((graphs.len(), 0)).view()).remove(0)
            };

            let (unseen, truth) = chains(100, 2);
            let scores = predict(&unseen);
            assert!(auroc(&scores.column(0).mapv(f64::from).to_vec(), &truth).unwrap() > 0.99);
            assert_eq!(predict(&unseen[37..38])[[0, 0]], scores[[37, 0]]);

            // Training passes every node's messages, where prediction shares them.
            let batch = Batch::new(nets[0].shape(), &unseen, Matrix::zeros((100, 0)));
            let plain = Noise {
                dropout: 0.0,
                rng: &mut stream(0, 0),
                settled: true,
            };
            let gaps = Pass::new(&nets[0], Some(plain)).predict(&batch) - scores;
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-4), "{gaps}");
        }
    }
}
