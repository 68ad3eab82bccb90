//! Neural nets that read a graph, a row of features, or both.

mod batch;
mod heads;
mod optimizer;
mod pass;
mod rows;
mod shared;
mod tape;
mod train;
mod weights;

pub use batch::{Edge, GraphInput};
pub use train::{DenseOptions, GraphOptions};
pub use weights::{Body, Net, Pretrained, Shape};

/// Rows of numbers.
pub type Matrix = ndarray::Array2<f32>;
