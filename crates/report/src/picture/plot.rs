//! The kinds of plot, and their axes.

use itertools::Itertools;
use sillage_learn::metrics::quantile;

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
    /// A name to write beside each, or none.
    pub labels: Vec<String>,
    /// How much they stand out.
    pub role: Role,
}

/// How much a series stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A faint line, to compare the others with.
    Guide,
    /// Faint, and under the others.
    Behind,
    /// In the next colour.
    Plain,
    /// Bold, and over the others.
    Marked,
}

impl Series {
    /// A plain one.
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().collect(),
            labels: Vec::new(),
            role: Role::Plain,
        }
    }

    /// The line on which x equals y, as far as any of the `others` reach.
    pub fn diagonal(others: &[Self]) -> Self {
        let Axis { low, high } = Axis::over(
            others
                .iter()
                .flat_map(|series| &series.points)
                .flat_map(|&(x, y)| [x, y]),
        );
        // A terminal draws the line by its points.
        let points = (0..=48)
            .map(|step| low + (high - low) * f64::from(step) / 48.0)
            .map(|at| (at, at));
        Self {
            role: Role::Guide,
            ..Self::new("", points)
        }
    }

    /// Each series with its number among those of its role.
    pub(super) fn numbered(all: &[Self]) -> impl Iterator<Item = (usize, &Self)> {
        all.iter().enumerate().map(|(index, series)| {
            (
                all[..index]
                    .iter()
                    .filter(|other| other.role == series.role)
                    .count(),
                series,
            )
        })
    }

    /// Every point, in the order in which to draw them. The plain series are mingled, so that the last does
    /// not hide the others.
    pub(super) fn layered(all: &[Self]) -> impl Iterator<Item = (usize, Role, (f64, f64))> {
        let points = Self::numbered(all).flat_map(|(number, series)| {
            series
                .points
                .iter()
                .enumerate()
                .map(move |(place, &point)| {
                    (
                        (series.role as u8, 1024 * place / series.points.len()),
                        (number, series.role, point),
                    )
                })
        });
        points.sorted_by_key(|it| it.0).map(|it| it.1)
    }
}

/// The distribution of some numbers.
#[derive(Clone, Debug)]
pub struct Violin {
    /// What they stand for.
    pub label: String,
    /// The least, the quartiles and the greatest.
    pub marks: [f64; 5],
    /// The density at even steps from the least to the greatest, where the highest of any violin is 1.
    pub densities: Vec<f64>,
}

impl Violin {
    /// The density at a share of the way from the least to the greatest.
    pub(super) fn density(&self, share: f64) -> f64 {
        self.densities[(share * (self.densities.len() - 1) as f64).round() as usize]
    }
}

fn quartiles(values: &[f64]) -> [f64; 5] {
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(values.to_vec(), share))
}

/// Finite numbers, arranged for the eye.
#[derive(Clone, Debug)]
pub enum Plot {
    /// A row for each bar.
    Bars(Vec<Bar>),
    /// A row for each class: its least value, its quartiles and its greatest.
    Boxes(Vec<(String, [f64; 5])>),
    /// A row for each class, with its density.
    Violins(Vec<Violin>),
    /// Points or curves.
    Points {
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
        Self::Boxes(
            classes
                .into_iter()
                .map(|(name, values)| (name, quartiles(&values)))
                .collect(),
        )
    }

    /// A violin of the same area for each class, none of which is empty. The kernel's width is Scott's.
    pub fn violins(classes: impl IntoIterator<Item = (String, Vec<f64>)>) -> Self {
        let violin = |(label, values): (String, Vec<f64>)| {
            let (marks, count) = (quartiles(&values), values.len() as f64);
            let width = ndarray::aview1(&values).std(0.0) * count.powf(-0.2);
            let density = |at: f64| {
                values
                    .iter()
                    .map(|value| (-((value - at) / width).powi(2) / 2.0).exp())
                    .sum::<f64>()
                    / (count * width)
            };
            // Equal numbers have no density.
            let densities = (0..=64).map(|step| {
                density(marks[0] + (marks[4] - marks[0]) * f64::from(step) / 64.0).max(0.0)
            });
            Violin {
                label,
                marks,
                densities: densities
                    .map(|density| if density.is_finite() { density } else { 0.0 })
                    .collect(),
            }
        };
        let mut violins = classes.into_iter().map(violin).collect_vec();
        let highest = violins
            .iter()
            .flat_map(|violin| &violin.densities)
            .fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
        violins
            .iter_mut()
            .flat_map(|violin| &mut violin.densities)
            .for_each(|density| *density /= highest);
        Self::Violins(violins)
    }
}

impl Bar {
    /// Its length, as it is written beside it.
    pub(super) fn figure(&self) -> String {
        match self.span.1 - self.span.0 {
            whole if whole.fract() == 0.0 && whole.abs() < 1e9 => format!("{whole}"),
            other => crate::number(other),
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
        format!(
            "{:.*e}",
            (value.abs() / step).log10().clamp(2.0, 15.0) as usize,
            value
        )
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
        let least = ((self.high - self.low) / parts as f64).max(1e-300);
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
