//! The arithmetic that Rhai lacks.

use rhai::plugin::*;
use rhai::{Array, INT};

use super::arguments;
use crate::script::{Outcome, fail};

#[export_module]
pub mod functions {
    /// A number rounded to so many decimals.
    ///
    /// ```rhai
    /// round(2 / 3, 2)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn round(number: Dynamic, decimals: INT) -> Outcome<f64> {
        let (number, scale) = (
            arguments::number(&number)?,
            10_f64.powi(decimals.clamp(-300, 300) as i32),
        );
        let scaled = (number * scale).round();
        Ok(if scaled.is_finite() {
            scaled / scale
        } else {
            number
        })
    }

    /// The sum of an array of numbers.
    ///
    /// ```rhai
    /// [1, 2.5].sum()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn sum(numbers: Array) -> Outcome<f64> {
        numbers
            .iter()
            .try_fold(0.0, |sum, number| Ok(sum + arguments::number(number)?))
    }

    /// The mean of an array of numbers.
    ///
    /// ```rhai
    /// [1, 2, 6].mean()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn mean(numbers: Array) -> Outcome<f64> {
        match numbers.len() {
            0 => fail("an empty array has no mean"),
            count => Ok(sum(numbers)? / count as f64),
        }
    }
}
