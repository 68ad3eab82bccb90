//! Sillage's results as the user sees them: in words, in a terminal, as Markdown, HTML and pictures, and in files.
//!
//! Each result is marked up once, as [`Block`]s, by its [`View`] in [`views`]. The formats come after that.

mod amount;
mod block;
pub mod escape;
mod grid;
pub mod html;
pub mod json;
mod layout;
pub mod markdown;
pub mod picture;
mod progress;
pub mod screening;
pub mod terminal;
pub mod text;
pub mod views;
pub mod write;

pub use block::{Block, View};
pub use grid::{number, text as cell_text};
pub use layout::{Graphics, Layout};
pub use progress::Bars;
pub use write::Format;
