//! The kinds of plot, and their axes.

use itertools::Itertools;

use crate::learn::metrics::quantile;

/// A bar from one number to another.
#[derive(Clone, Debug)]
pub struct Bar {
    /// What it stands for.
    pub label: String,
    /// Where it starts and ends. It has one colour if it goes up and another if it goes down.
    pub span: (f64, f64),
    /// Where a threshold is marked on its row.
    pub mark: Option<f64>,
}

/// Points of one colour.
#[derive(Clone, Debug)]
pub struct Series {
    /// What they stand for.
    pub name: String,
    /// Their x and y.
    pub points: Vec<(f64, f64)>,
}

/// Finite numbers, arranged for the eye.
#[derive(Clone, Debug)]
pub enum Plot {
    /// A row for each bar.
    Bars(Vec<Bar>),
    /// A row for each class: its least value, its quartiles and its greatest.
    Boxes(Vec<(String, [f64; 5])>),
    /// Points or curves.
    Points {
        /// The names of x and y.
        axes: [String; 2],
        /// The points.
        series: Vec<Series>,
        /// Whether each series is a curve.
        joined: bool,
    },
    /// Counts, with a row for each true class and a column for each predicted one.
    Matrix(Vec<String>, Vec<Vec<usize>>),
}

impl Plot {
    /// Bars from 0.
    pub fn bars(bars: impl IntoIterator<Item = (String, f64, Option<f64>)>) -> Self {
        Self::Bars(
            bars.into_iter()
                .map(|(label, value, mark)| Bar {
                    label,
                    span: (0.0, value),
                    mark,
                })
                .collect(),
        )
    }

    /// The counts of `values` in about so many ranges with round ends.
    pub fn histogram(values: &[f64], bins: usize) -> Self {
        let axis = Axis::over(values.iter().copied());
        let step = axis.step(bins);
        // The nudge keeps 0.3 out of the range that ends at 0.3.
        let counts = values
            .iter()
            .counts_by(|value| (value / step + 1e-9).floor() as i64);
        let (first, last) = counts
            .keys()
            .copied()
            .minmax()
            .into_option()
            .unwrap_or((0, -1));
        let edge = |bin: i64| written(bin as f64 * step, step);
        Self::bars((first..=last).map(|bin| {
            (
                format!("{} to {}", edge(bin), edge(bin + 1)),
                counts.get(&bin).map_or(0.0, |&count| count as f64),
                None,
            )
        }))
    }

    /// A box for each class, none of which is empty.
    pub fn boxes(classes: impl IntoIterator<Item = (String, Vec<f64>)>) -> Self {
        let summary = |(name, values): (String, Vec<f64>)| {
            (
                name,
                [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(values.clone(), share)),
            )
        };
        Self::Boxes(classes.into_iter().map(summary).collect())
    }
}

impl Bar {
    /// Its length, as it is written beside it.
    pub(super) fn figure(&self) -> String {
        match self.span.1 - self.span.0 {
            whole if whole.fract() == 0.0 && whole.abs() < 1e9 => format!("{whole}"),
            other => crate::view::number(other),
        }
    }
}

/// A range of numbers that is never empty.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
}

fn written(value: f64, step: f64) -> String {
    if (1e-6..1e9).contains(&step) {
        format!(
            "{:.*}",
            (-step.log10().floor()).max(0.0) as usize,
            value + 0.0
        )
    } else {
        format!("{value:.2e}")
    }
}

impl Axis {
    pub fn over(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = values
            .into_iter()
            .minmax()
            .into_option()
            .unwrap_or((0.0, 1.0));
        let room = if high - low > 1e-9 * low.abs() {
            0.0
        } else {
            0.5 * low.abs().max(1.0)
        };
        Self {
            low: low - room,
            high: high + room,
        }
    }

    pub fn of_bars(bars: &[Bar]) -> Self {
        Self::over(
            bars.iter()
                .flat_map(|bar| [bar.span.0, bar.span.1].into_iter().chain(bar.mark)),
        )
    }

    /// How far along it a value is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// The least of 1, 2 and 5 times a power of ten that divides it into at most `parts`.
    fn step(self, parts: usize) -> f64 {
        let least = (self.high - self.low) / parts as f64;
        let power = 10f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power)
    }

    /// Round numbers along it, each with its text.
    pub fn ticks(self, most: usize) -> Vec<(f64, String)> {
        let step = self.step(most.max(1));
        let places =
            (self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        places
            .map(|place| (place as f64 * step, written(place as f64 * step, step)))
            .collect()
    }
}
