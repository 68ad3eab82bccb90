//! A message-passing net for graphs with several yes-or-no labels.

mod batch;
mod graph_net;
mod optimizer;
mod tape;
mod train;

pub use batch::{Edge, GraphInput};
pub use graph_net::{GraphNet, Shape};
pub use train::{NetOptions, train};

/// Rows of numbers.
pub type Matrix = ndarray::Array2<f32>;
