//! Amounts in their units, and the words for them.

use sillage_base::english::{figure, significant};
use sillage_core::data::public::physical::{HOURS, VOLATILITY};
use sillage_core::data::public::potency::INTENSITY;
use sillage_core::model::{Output, Scale};

use crate::number;

/// The unit whose logarithm an output is, if it is one.
fn logarithm_of(output: &Output) -> Option<&str> {
    output.unit.as_deref()?.strip_prefix("log10 ")
}

/// An amount without its unit. A logarithm is undone, and keeps two digits.
fn bare(output: &Output, score: f64) -> String {
    match (logarithm_of(output), output.unit.as_deref()) {
        (Some(_), _) => significant(10f64.powf(score)),
        (None, Some("of 100")) => format!("{score:.0}"),
        (None, _) => number(score),
    }
}

/// An amount in its unit.
pub(crate) fn amount(output: &Output, score: f64) -> String {
    match logarithm_of(output).or(output.unit.as_deref()) {
        Some(unit) => format!("{} {unit}", bare(output, score)),
        None => number(score),
    }
}

/// "80% interval 0.4 to 12 ng/L".
pub(crate) fn interval(output: &Output, [low, high]: [f64; 2]) -> String {
    format!(
        "80% interval {} to {}",
        bare(output, low),
        amount(output, high)
    )
}

/// A difference between two amounts: "a factor of 3" for logarithms.
pub(crate) fn difference(output: &Output, size: f64) -> String {
    match logarithm_of(output) {
        Some(_) => format!("a factor of {}", significant(10f64.powf(size.abs()))),
        None if output.unit.as_deref() == Some("of 100") => format!("{:.0} points", size.abs()),
        None => amount(output, size.abs()),
    }
}

/// A score, or the amount that it stands for if that has a unit.
pub(crate) fn value(output: &Output, score: f64) -> String {
    output
        .unit
        .as_ref()
        .map_or_else(|| figure(score), |_| amount(output, score))
}

/// A difference between two scores, or between the amounts that they stand for if those have a unit.
pub(crate) fn gap(output: &Output, size: f64) -> String {
    output
        .unit
        .as_ref()
        .map_or_else(|| figure(size.abs()), |_| difference(output, size))
}

/// What a chemist calls an amount, if it is one of those that have a name: "threshold" for `air_threshold`.
pub(crate) fn noun(output: &Output) -> Option<&'static str> {
    match output.label.as_str() {
        _ if output.scale != Scale::Amount => None,
        _ if output.is_detection_threshold() => Some("threshold"),
        INTENSITY => Some(INTENSITY),
        VOLATILITY => Some("vapor pressure"),
        HOURS => Some("tenacity"),
        _ => None,
    }
}

/// What to call an output in a heading or beside its value.
pub(crate) fn title(output: &Output) -> &str {
    match output.label.as_str() {
        "air_threshold" => "threshold in air",
        "water_threshold" => "threshold in water",
        other => other,
    }
}
