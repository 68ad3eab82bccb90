//! Potency as a value of the language.

use sillage_core::data::units::Medium;
use sillage_core::identity::name_of;
use sillage_core::table::{Cell, Table};
use sillage_core::verbs::Potency;
use sillage_report::views::potency::{DILUTIONS, concentrations};

use super::value::{Field, Value, field};

impl Value for Potency {
    const NAME: &str = "Potency";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("molecule", "the molecule", |p: &Self| p.molecule().clone()),
            field(
                "air",
                "its detection threshold in air, in ng/L: measured, or else predicted; () if it is predicted to be odorless",
                |p: &Self| p.detectable(Medium::Air),
            ),
            field(
                "air_source",
                "who measured that, or \"predicted\"",
                |p: &Self| p.air.source().to_owned(),
            ),
            field(
                "air_predicted",
                "the predicted threshold in air, in ng/L, even if one is measured",
                |p: &Self| p.air.predicted,
            ),
            field(
                "air_interval",
                "the 80% interval of that prediction, in ng/L",
                |p: &Self| p.air.interval.to_vec(),
            ),
            field(
                "water",
                "its detection threshold in water, in µg/kg, likewise",
                |p: &Self| p.detectable(Medium::Water),
            ),
            field(
                "water_source",
                "who measured that, or \"predicted\"",
                |p: &Self| p.water.source().to_owned(),
            ),
            field(
                "water_predicted",
                "the predicted threshold in water, in µg/kg, even if one is measured",
                |p: &Self| p.water.predicted,
            ),
            field(
                "water_interval",
                "the 80% interval of that prediction, in µg/kg",
                |p: &Self| p.water.interval.to_vec(),
            ),
            field(
                "units",
                "the unit of each of those, and of the other numbers",
                |_: &Self| {
                    let air = Medium::Air.unit();
                    serde_json::json!({ "air": air, "water": Medium::Water.unit(), "midpoint": air, "headspace": air, "concentration": air, "pressure": "Pa" })
                },
            ),
            field(
                "midpoint",
                "the ng/L of air at which it has half its greatest intensity",
                |p: &Self| 10f64.powf(p.curve.midpoint),
            ),
            field(
                "ceiling",
                "that greatest intensity, from 0 to 100",
                |p: &Self| p.curve.ceiling,
            ),
            field(
                "width",
                "the width of its curve, in powers of ten; a steep curve has a low one",
                |p: &Self| p.curve.width,
            ),
            field(
                "curve_source",
                "who measured the curve, or \"predicted\"",
                |p: &Self| curve_source(p).to_owned(),
            ),
            field(
                "curve",
                "a Table of the curve: concentration, in ng/L of air, and intensity",
                |p: &Self| {
                    let row =
                        |x: f64| -> [Cell; 2] { [10f64.powf(x).into(), p.curve.at(x).into()] };
                    Table::new(
                        ["concentration", "intensity"],
                        concentrations(std::slice::from_ref(p)).map(row),
                    )
                },
            ),
            field(
                "pressure",
                "its vapor pressure at 25 °C, in Pa: measured, or else predicted",
                |p: &Self| p.pressure.value(),
            ),
            field(
                "headspace",
                "the ng/L in the air over the neat material",
                |p: &Self| p.headspace,
            ),
            field(
                "dilutions",
                "a Table of the predicted intensity of its solutions: dilution, intensity",
                |p: &Self| {
                    let row = |(dilution, _): (f64, &str)| -> [Cell; 2] {
                        [dilution.into(), p.intensity.at(dilution).into()]
                    };
                    Table::new(["dilution", "intensity"], DILUTIONS.map(row))
                },
            ),
            field(
                "warning",
                "why the molecule is unlike those that the models learned from, or ()",
                |p: &Self| p.smell.prediction.warning(),
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(table(std::slice::from_ref(self)))
    }
}

fn curve_source(potency: &Potency) -> &str {
    potency.curve_source.as_deref().unwrap_or("predicted")
}

/// A row for each. An interval is given where the threshold is predicted.
pub fn table(all: &[Potency]) -> Table {
    let row = |p: &Potency| {
        let threshold = |medium: Medium| -> [Cell; 5] {
            let own = p.threshold(medium);
            let [low, high] = own.interval.map(|end| {
                (own.measured.is_empty() && !p.is_odorless())
                    .then_some(end)
                    .into()
            });
            [
                p.detectable(medium).into(),
                medium.unit().into(),
                own.source().into(),
                low,
                high,
            ]
        };
        let curve = [
            10f64.powf(p.curve.midpoint).into(),
            p.curve.ceiling.into(),
            p.curve.width.into(),
            curve_source(p).into(),
            p.smell.prediction.warning().into(),
        ];
        [
            &[p.molecule().into(), name_of(p.molecule()).into()],
            Medium::ALL.map(threshold).as_flattened(),
            &curve,
        ]
        .concat()
    };
    let columns = [
        "smiles",
        "name",
        "air",
        "air_unit",
        "air_source",
        "air_low",
        "air_high",
        "water",
        "water_unit",
        "water_source",
        "water_low",
        "water_high",
        "midpoint",
        "ceiling",
        "width",
        "curve_source",
        "warning",
    ];
    Table::new(columns, all.iter().map(row))
}
