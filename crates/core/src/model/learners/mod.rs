//! The kinds of model that can be trained.
//!
//! To add one, write a file in this folder with a struct of its settings that implements [`Algorithm`],
//! and name both in the list below. The struct's name in snake case is the `learner` of `train`, and its
//! fields are options of `train` and are stored in model files.

use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use sillage_base::Stage;
use sillage_base::random::{Rng, stream};
use sillage_learn::TrainingSet;
use sillage_learn::gaussian::Block;
use sillage_learn::net::{DenseOptions, GraphInput, GraphOptions, Net, Shape};
use sillage_learn::trees::Trees;

use super::ModelError;
use super::store::tensors::{Reader, Writer};
use super::train::start::WarmStart;
use super::train::task::{Outputs, Task};

macro_rules! learners {
    ($($file:ident: $($name:ident),+;)+) => {
        $(mod $file;)+

        /// A kind of model, with its settings.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "learner", rename_all = "snake_case")]
        #[expect(missing_docs, reason = "the struct in each variant has them")]
        pub enum Learner {
            $($($name($file::$name),)+)+
        }

        /// A kind of model, by its name alone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[expect(missing_docs, reason = "the struct of each name has them")]
        pub enum LearnerKind {
            $($($name,)+)+
        }

        /// That kind with its default settings.
        impl From<LearnerKind> for Learner {
            fn from(kind: LearnerKind) -> Self {
                match kind {
                    $($(LearnerKind::$name => Self::$name(Default::default()),)+)+
                }
            }
        }

        impl Deref for Learner {
            type Target = dyn Algorithm;

            fn deref(&self) -> &Self::Target {
                match self {
                    $($(Self::$name(algorithm) => algorithm,)+)+
                }
            }
        }
    };
}

learners! {
    linear: Linear, Logistic;
    gaussian: GaussianProcess;
    trees: Forest, ExtraTrees, Boosting;
    nets: Mlp, Coral, Gnn, Dmpnn, PaperGnn;
}

/// All that one fit is given.
pub struct Fit<'a> {
    pub training: &'a TrainingSet,
    /// A graph for each case, if the learner has a [body](Shape::body).
    pub graphs: &'a [&'a GraphInput],
    /// What kinds of feature those of `training` are.
    pub blocks: &'a [Block],
    /// The number of nets to average.
    pub members: usize,
    /// The nets to start from.
    pub start: Option<&'a WarmStart>,
    /// The recipe's seed, and a number that no other fit has.
    pub seed: (u64, u64),
    /// It is advanced by [`Algorithm::work`] steps for each member.
    pub stage: &'a Stage<'a>,
}

impl Fit<'_> {
    /// The random numbers of one member.
    fn rng(&self, member: usize) -> Rng {
        stream(self.seed.0, self.seed.1 | member as u64)
    }
}

/// The tensors of one fit in a model file, and the sizes that they must have.
pub struct Stored<'a> {
    pub tensors: &'a Reader<'a>,
    /// What their names start with.
    pub name: &'a str,
    pub features: usize,
    pub blocks: &'a [Block],
    pub outputs: usize,
    pub members: usize,
}

impl Stored<'_> {
    fn named(&self, tensor: &str) -> String {
        format!("{}.{tensor}", self.name)
    }
}

/// The settings of a learner, and what it does with them.
pub trait Algorithm: Debug + Sync {
    /// What to call one in a sentence.
    fn noun(&self) -> &'static str;

    /// Fails if a setting is out of range, or if it cannot learn `task`.
    fn check(&self, task: Task) -> Result<(), ModelError>;

    /// Learns from some cases.
    fn fit(&self, fit: &Fit) -> Result<Arc<dyn Fitted>, ModelError>;

    /// Reads what [`Fitted::store`] wrote; nothing if that is missing or damaged.
    fn load(&self, stored: &Stored) -> Option<Arc<dyn Fitted>>;

    /// The settings that are worth tuning, each with its range or its choices.
    fn search_space(&self) -> serde_json::Value;

    /// What its raw outputs are.
    fn outputs(&self) -> Outputs {
        Outputs::LogOdds
    }

    /// Whether it reads features on one scale.
    fn standardizes(&self) -> bool {
        true
    }

    /// The steps by which fitting one member to so many tasks advances a stage.
    fn work(&self, _tasks: usize) -> usize {
        1
    }

    /// How it is trained, and its layout for so many features and outputs, if it is a net.
    fn net(&self, _features: usize, _outputs: usize) -> Option<(&DenseOptions, Shape)> {
        None
    }
}

impl Learner {
    /// A net whose atoms pass messages.
    pub(super) fn graph_net(options: GraphOptions) -> Self {
        Self::Gnn(nets::Gnn(options))
    }

    /// Whether it is a net, of which several members can be averaged.
    pub fn is_net(&self) -> bool {
        self.net(0, 0).is_some()
    }

    pub(super) fn reads_graph(&self) -> bool {
        self.net(0, 0)
            .is_some_and(|(_, shape)| shape.body.is_some())
    }
}

/// What a learner has learned.
pub trait Fitted: Debug + Send + Sync {
    /// The raw outputs of each member, as cases × outputs.
    fn predict(&self, graphs: &[GraphInput], features: ArrayView2<f32>) -> Vec<Array2<f64>>;

    /// Writes its tensors, with names that start with `name`.
    fn store(&self, name: &str, tensors: &mut Writer);

    /// Its nets, which have embeddings and can be started from.
    fn nets(&self) -> &[Net] {
        &[]
    }

    /// Its trees, whose Shapley values are exact.
    fn trees(&self) -> Option<&Trees> {
        None
    }
}

/// A range of a search space in which each factor is as likely as the next.
fn log_range(low: f64, high: f64) -> serde_json::Value {
    serde_json::json!({ "low": low, "high": high, "log": true })
}
