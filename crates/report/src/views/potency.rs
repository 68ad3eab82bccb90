//! Thresholds, and curves of intensity against concentration.

use itertools::{Itertools, chain};
use sillage_base::english::significant;
use sillage_core::data::units::Medium;
use sillage_core::identity::name_or_smiles;
use sillage_core::table::{Cell, Table};
use sillage_core::verbs::{Potency, Quantity};

use super::illustrate;
use super::smell::{HOW_TO_FETCH, heading, reading};
use super::warnings::Footnotes;
use crate::picture::{Picture, Plot, Series};
use crate::{Block, View};

/// The dilutions at which an intensity is shown, each with its name.
pub const DILUTIONS: [(f64, &str); 6] = [
    (1.0, "neat"),
    (0.1, "10%"),
    (0.01, "1%"),
    (1e-3, "0.1%"),
    (1e-4, "100 ppm"),
    (1e-6, "1 ppm"),
];
/// The most curves that a plot can tell apart.
pub const MAX_CURVES: usize = 20;
/// The points of a curve in each power of ten.
const STEPS: f64 = 10.0;
/// A curve is drawn so many widths to each side of its midpoint, where it is within 2% of its ends.
const REACH: f64 = 4.0;

/// Even steps of log10 ng/L, over which every one of the curves rises and levels off.
pub fn concentrations(all: &[Potency]) -> impl Iterator<Item = f64> + use<> {
    let ends = all
        .iter()
        .flat_map(|it| [-REACH, REACH].map(|side| it.curve.midpoint + side * it.curve.width));
    let (low, high) = ends.minmax().into_option().unwrap_or_default();
    ((STEPS * low.floor()) as i32..=(STEPS * high.ceil()) as i32)
        .map(|step| f64::from(step) / STEPS)
}

/// The curves of some molecules, on one pair of axes.
pub fn plot(all: &[Potency]) -> Picture {
    let named = |it: &Potency| {
        let kind = match it.curve_source {
            Some(_) => "measured",
            None if it.is_odorless() => "predicted odorless",
            None => "predicted",
        };
        format!("{} ({kind})", name_or_smiles(it.molecule()))
    };
    let series =
        |it: &Potency| Series::new(named(it), concentrations(all).map(|x| (x, it.curve.at(x))));
    Picture::of_plot(
        "Intensity against concentration in air",
        Plot::Points {
            series: all.iter().map(series).collect(),
            joined: true,
        },
    )
    .with_axes(["log10 of ng/L in air", "intensity, of 100"].map(str::to_owned))
}

/// Each measurement with its source, and then the prediction.
fn in_full(quantity: &Quantity, unit: &str) -> String {
    let measured = quantity
        .measured
        .iter()
        .map(|(value, source)| format!("measured {} {unit} ({source})", significant(*value)));
    let [low, high] = quantity.interval.map(significant);
    let predicted = format!(
        "predicted {} {unit} (80% interval {low} to {high})",
        significant(quantity.predicted)
    );
    measured.chain([predicted]).join("; ")
}

impl View for Potency {
    fn blocks(&self) -> Vec<Block> {
        let prediction = &self.smell.prediction;
        let head = [
            heading(self.molecule()),
            Block::Illustration(illustrate::molecule(self.molecule())),
            Block::source(&prediction.model, None),
        ];
        let head = chain!(head, prediction.warning().map(Block::Caution));
        if self.is_odorless() {
            return head
                .chain([Block::Paragraph(
                    "It is predicted to be odorless, so it has no threshold and no curve."
                        .to_owned(),
                )])
                .collect();
        }
        let curve = match &self.curve_source {
            Some(source) => format!("measured: {} ({source})", self.curve),
            None => format!("predicted: {}", self.curve),
        };
        let kind = if self.pressure.measured.is_empty() {
            "predicted"
        } else {
            "measured"
        };
        let headspace = format!(
            "{} ng/L over the neat material, from a {kind} vapor pressure of {} Pa",
            significant(self.headspace),
            significant(self.pressure.value())
        );
        let intensities =
            DILUTIONS.map(|(dilution, _)| Cell::from(self.intensity.at(dilution).round() as usize));
        let row = chain!(["predicted intensity".into()], intensities).collect_vec();
        let legend = "The curve and the intensities of solutions are from 0 to 100, but come from different panels. That of the solutions gave odorless samples about 20.";
        chain![
            head,
            [
                Block::fields([
                    ("threshold in air", in_full(&self.air, Medium::Air.unit())),
                    (
                        "threshold in water",
                        in_full(&self.water, Medium::Water.unit())
                    ),
                    ("curve in air", curve),
                    ("headspace", headspace),
                ]),
                Block::Table(Table::new(
                    chain!(["dilution"], DILUTIONS.map(|it| it.1)),
                    [row]
                )),
                Block::Aside(legend.to_owned()),
                Block::InReport(vec![Block::Picture(plot(std::slice::from_ref(self)))]),
            ],
            reading(&self.smell),
            self.smell
                .advises_fetching()
                .then(|| Block::Aside(HOW_TO_FETCH.to_owned())),
        ]
        .collect()
    }
}

/// A row for each molecule.
impl View for [Potency] {
    fn blocks(&self) -> Vec<Block> {
        let footnotes = Footnotes::of(self.iter().map(|it| &it.smell.prediction));
        let sources = self
            .iter()
            .flat_map(|it| [&it.air, &it.water])
            .filter_map(|it| Some(&it.measured.first()?.1))
            .unique()
            .collect_vec();
        let letter = |source: &String| {
            ('a'..)
                .zip(&sources)
                .find(|(_, own)| **own == source)
                .map_or('?', |found| found.0)
        };
        let cell = |it: &Potency, medium: Medium| -> Cell {
            let quantity = it.threshold(medium);
            let [low, high] = quantity.interval.map(significant);
            match quantity.measured.first() {
                Some((value, source)) => {
                    format!("{} measured ({})", significant(*value), letter(source)).into()
                }
                None if it.is_odorless() => "predicted odorless".into(),
                None => format!(
                    "{} predicted ({low} to {high})",
                    significant(quantity.predicted)
                )
                .into(),
            }
        };
        let row = |it: &Potency| {
            [
                footnotes.name(&it.smell.prediction).into(),
                cell(it, Medium::Air),
                cell(it, Medium::Water),
            ]
        };
        let credits = sources
            .iter()
            .map(|source| format!("({}) {}.", letter(source), source.trim_end_matches('.')));
        let legend = chain!(
            ["A predicted threshold has its 80% interval.".to_owned()],
            credits
        )
        .join(" ");
        chain![
            [
                Block::Table(Table::new(
                    [
                        "molecule",
                        "threshold in air, ng/L",
                        "threshold in water, µg/kg"
                    ],
                    self.iter().map(row)
                )),
                Block::Aside(legend)
            ],
            footnotes.blocks(),
            (self.len() <= MAX_CURVES).then(|| Block::InReport(vec![Block::Picture(plot(self))])),
            self.first()
                .filter(|first| first.smell.advises_fetching())
                .map(|_| Block::Aside(HOW_TO_FETCH.to_owned())),
        ]
        .collect()
    }
}
