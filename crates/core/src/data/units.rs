//! The units of a concentration in air or in water.

use serde::{Deserialize, Serialize};
use sillage_base::suggest::excerpt;

/// The litres that a mole of gas fills at 25 °C and one atmosphere.
const MOLAR_VOLUME: f64 = 24.465;
/// One atmosphere, in pascals.
pub const ATMOSPHERE: f64 = 101_325.0;
const PREFIXES: [(&str, f64); 5] = [
    ("", 1.0),
    ("m", 1e-3),
    ("u", 1e-6),
    ("n", 1e-9),
    ("p", 1e-12),
];

/// What an odorant is smelled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    /// Air.
    Air,
    /// Water, which is smelled from above.
    Water,
}

impl Medium {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Air, Self::Water];

    /// "air" or "water".
    pub const fn name(self) -> &'static str {
        ["air", "water"][self as usize]
    }

    /// The name of the logarithm of a threshold in it, as a target, a model and a data set.
    pub const fn target(self) -> &'static str {
        ["air_threshold", "water_threshold"][self as usize]
    }

    /// The unit of a concentration in it.
    pub const fn unit(self) -> &'static str {
        ["ng/L", "µg/kg"][self as usize]
    }

    /// The medium that a word names. The error is a clause.
    pub fn read(word: &str) -> Result<Self, String> {
        let found = Self::ALL
            .into_iter()
            .find(|medium| medium.name().eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| format!("the medium is \"{}\", not air or water", excerpt(word)))
    }
}

/// The ng/L of a gas of this molecular `weight` that makes up a `share` of the air, by volume.
pub fn in_air(share: f64, weight: f64) -> f64 {
    1e9 * share * weight / MOLAR_VOLUME
}

/// The size of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    /// In grams per litre, which in water are grams per kilogram.
    Grams(f64),
    /// In moles per litre.
    Moles(f64),
    /// A share: by volume of air, and by weight of water.
    Share(f64),
}

/// A unit of concentration in a medium.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// The medium.
    pub medium: Medium,
    size: Size,
}

/// The size of a unit without spaces, and the medium if it is used in only one.
fn size(unit: &str) -> Option<(Size, Option<Medium>)> {
    let shares = [("ppm", 1e-6), ("ppb", 1e-9), ("ppt", 1e-12)];
    if let Some((rest, share)) = shares
        .into_iter()
        .find_map(|(name, share)| Some((unit.strip_prefix(name)?, share)))
    {
        return match rest {
            "" => Some((Size::Share(share), None)),
            "v" | "v/v" => Some((Size::Share(share), Some(Medium::Air))),
            "w" | "w/w" => Some((Size::Share(share), Some(Medium::Water))),
            _ => None,
        };
    }
    let (amount, per) = unit.split_once('/')?;
    let (litres, medium) = match per {
        "l" => (1.0, None),
        "ml" => (1e-3, None),
        "m3" => (1e3, Some(Medium::Air)),
        "kg" => (1.0, Some(Medium::Water)),
        "g" => (1e-3, Some(Medium::Water)),
        _ => return None,
    };
    let size = |(prefix, factor): (&str, f64)| match amount.strip_prefix(prefix)? {
        "g" => Some(Size::Grams(factor / litres)),
        "mol" => Some(Size::Moles(factor / litres)),
        _ => None,
    };
    Some((PREFIXES.into_iter().find_map(size)?, medium))
}

/// The size of a unit as people write it, and the medium that it names or implies.
fn parse(text: &str) -> Option<(Size, Option<Medium>)> {
    let text = text
        .to_lowercase()
        .replace(['µ', 'μ'], "u")
        .replace('³', "3")
        .replace(['(', ')', '[', ']', ',', '^'], " ");
    let (named, rest): (Vec<&str>, Vec<&str>) = text
        .split_whitespace()
        .filter(|&word| word != "in")
        .partition(|word| Medium::read(word).is_ok());
    let (size, implied) = size(&rest.concat())?;
    let mut media = named.into_iter().flat_map(Medium::read).chain(implied);
    let first = media.next();
    media
        .all(|other| Some(other) == first)
        .then_some((size, first))
}

impl Unit {
    /// Whether `text` is a unit of concentration.
    pub fn is_one(text: &str) -> bool {
        parse(text).is_some()
    }

    /// Reads "ppb", "µg/kg", "mg/m³" or "ng/L in air". The error is a clause.
    pub fn read(text: &str, medium: Option<Medium>) -> Result<Self, String> {
        let (size, own) = parse(text).ok_or_else(|| {
            format!("the unit is \"{}\", not a concentration such as ng/L, mg/m³, µg/kg, mg/L, ppm or ppb", excerpt(text))
        })?;
        match (own, medium) {
            (Some(own), Some(given)) if own != given => Err(format!(
                "\"{}\" is no unit for {}",
                excerpt(text),
                given.name()
            )),
            (Some(medium), _) | (_, Some(medium)) => Ok(Self { medium, size }),
            (None, None) => Err(format!(
                "\"{}\" may be in air or in water: say which in a column `medium`, or with the option `medium`",
                excerpt(text)
            )),
        }
    }

    /// What 1 of it is in the [unit of its medium](Medium::unit), for a molecule of this `weight`.
    pub fn factor(self, weight: f64) -> f64 {
        let per_gram = [1e9, 1e6][self.medium as usize];
        match (self.size, self.medium) {
            (Size::Grams(grams), _) => per_gram * grams,
            (Size::Moles(moles), _) => per_gram * moles * weight,
            (Size::Share(share), Medium::Air) => in_air(share, weight),
            (Size::Share(share), Medium::Water) => 1e9 * share,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_convert_as_the_handbooks_have_it() {
        use Medium::{Air, Water};
        // One ppm of toluene is 3.77 mg/m³ at 25 °C.
        for (text, medium, expected) in [
            ("ppm", Some(Air), 3770.0),
            ("ppbv", None, 3.77),
            ("mg/m³", None, 1000.0),
            ("μg/L (air)", None, 1000.0),
            ("ppm", Some(Water), 1000.0),
            ("PPT in water", None, 0.001),
            ("mg / kg", None, 1000.0),
            ("ng/L", Some(Water), 0.001),
            ("ng/g", None, 1.0),
            ("nmol/L", Some(Water), 0.0921),
        ] {
            let factor = Unit::read(text, medium).unwrap().factor(92.14);
            assert!((factor / expected - 1.0).abs() < 2e-3, "{text}: {factor}");
        }
        for (text, medium) in [
            ("ppb", None),
            ("mg/kg", Some(Air)),
            ("ppb in wine", Some(Water)),
            ("drops", Some(Air)),
        ] {
            assert!(Unit::read(text, medium).is_err(), "{text}");
        }
    }
}
