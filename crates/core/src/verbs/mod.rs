//! The questions that Sillage answers, as methods of a [`Context`](crate::Context): what a molecule smells
//! of, why, and what makes a scent. The command line and the scripting language both call these.

mod choice;
mod potency;
mod smell;
mod why;
mod why_scent;

pub use potency::{Potency, Quantity};
pub use smell::{Card, Smell};
pub use why::{Explanation, WhyOptions};
pub use why_scent::ScentRequest;
