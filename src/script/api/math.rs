//! The arithmetic and the statistics that Rhai lacks.

use std::cmp::Ordering;

use itertools::Itertools;
use ndarray::aview1;
use rhai::plugin::*;
use rhai::{Array, INT, Map};
use serde::{Deserialize, Serialize};
use sillage_learn::grades::{pearson, spearman};
use sillage_learn::metrics;

use super::arguments;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::{Outcome, fail};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Method {
    #[default]
    Pearson,
    Spearman,
}

#[derive(Default, Serialize, Deserialize)]
struct Correlating {
    method: Method,
}

/// The numbers of an array without its gaps, if they are enough for a `statistic`.
fn filled(items: &[Dynamic], least: usize, statistic: &str) -> Outcome<Vec<f64>> {
    let numbers: Vec<f64> = items
        .iter()
        .filter(|item| !item.is_unit())
        .map(arguments::number)
        .try_collect()?;
    match numbers.len() {
        count if count >= least => Ok(numbers),
        0 => fail(format!("an empty array has no {statistic}")),
        _ => fail(format!("one number has no {statistic}")),
    }
}

/// The item that lies furthest to one `side`. A whole number stays whole.
fn extreme(mut items: Array, side: Ordering, statistic: &str) -> Outcome<Dynamic> {
    items.retain(|item| !item.is_unit());
    let numbers = filled(&items, 1, statistic)?;
    let further = |best: usize, place: usize| {
        if numbers[place].total_cmp(&numbers[best]) == side {
            place
        } else {
            best
        }
    };
    Ok(items.swap_remove((0..numbers.len()).fold(0, further)))
}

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

    /// The sum of an array of numbers. Gaps are left out.
    ///
    /// ```rhai
    /// [1, 2.5].sum()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn sum(numbers: Array) -> Outcome<f64> {
        Ok(filled(&numbers, 0, "sum")?
            .iter()
            .fold(0.0, |sum, number| sum + number))
    }

    /// The mean of an array of numbers. Gaps are left out.
    ///
    /// ```rhai
    /// [1, 2, 6].mean()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn mean(numbers: Array) -> Outcome<f64> {
        Ok(metrics::mean(&filled(&numbers, 1, "mean")?))
    }

    /// The median of an array of numbers. Gaps are left out.
    ///
    /// ```rhai
    /// [1, 2, 6].median()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn median(numbers: Array) -> Outcome<f64> {
        Ok(metrics::quantile(filled(&numbers, 1, "median")?, 0.5))
    }

    /// The standard deviation of an array of numbers. It is that of a sample, which divides by n - 1. Gaps are left out.
    ///
    /// ```rhai
    /// [1, 2, 6].std()
    /// ```
    #[rhai_fn(name = "std", return_raw)]
    pub fn deviation(numbers: Array) -> Outcome<f64> {
        Ok(aview1(&filled(&numbers, 2, "standard deviation")?).std(1.0))
    }

    /// The least of an array of numbers. Gaps are left out.
    ///
    /// ```rhai
    /// [3, 1.5, 6].min()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn min(numbers: Array) -> Outcome<Dynamic> {
        extreme(numbers, Ordering::Less, "minimum")
    }

    /// The greatest of an array of numbers. Gaps are left out.
    ///
    /// ```rhai
    /// [3, 1.5, 6].max()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn max(numbers: Array) -> Outcome<Dynamic> {
        extreme(numbers, Ordering::Greater, "maximum")
    }

    /// The correlation of two arrays of numbers. A pair with a gap is left out.
    ///
    /// - `method` ("pearson"): "spearman" is the correlation of their ranks
    ///
    /// ```rhai
    /// let scores = model("scent").predict(odorants());
    /// correlation(scores.rose, scores.floral)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn correlation(
        call: NativeCallContext,
        first: Array,
        second: Array,
        options: Map,
    ) -> Outcome<f64> {
        let Correlating { method } = Options::only(options, &Runtime::of(&call))?;
        if first.len() != second.len() {
            return fail(format!(
                "a correlation takes two arrays of one length, and these have {} and {} items",
                first.len(),
                second.len()
            ));
        }
        let (first, second): (Array, Array) = first
            .into_iter()
            .zip(second)
            .filter(|(a, b)| !a.is_unit() && !b.is_unit())
            .unzip();
        let measure = match method {
            Method::Pearson => pearson,
            Method::Spearman => spearman,
        };
        measure(
            &filled(&first, 2, "correlation")?,
            &filled(&second, 2, "correlation")?,
        )
        .map_or_else(
            || fail("numbers that are all the same have no correlation"),
            Ok,
        )
    }
}
