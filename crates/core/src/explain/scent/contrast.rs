//! What separates two scents.

use itertools::Itertools;
use sillage_learn::significance::{holm, p_value, proportions_z};

use super::{Scent, ScentFinding};
use crate::explain::{ExplainError, Feature};
use crate::table::{Cell, Table};

/// The chance of any false difference.
const FAMILY_LEVEL: f64 = 0.05;
/// The least difference in share that matters.
const LEAST_GAP: f64 = 0.1;

/// A feature that moves the score of one of two scents, and is more common in one of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The feature.
    pub feature: Feature,
    /// Which of the two scents it points to: 0 or 1.
    pub toward: usize,
    /// The share of each scent's molecules that have it.
    pub shares: [f64; 2],
    /// The difference in share over its standard error.
    pub z: f64,
}

/// Two scents, side by side.
#[derive(Clone, Debug)]
pub struct Contrast {
    /// The scents.
    pub scents: [Scent; 2],
    /// What raises both and does not separate them.
    pub common: Vec<Feature>,
    /// What separates them, the largest difference first.
    pub differences: Vec<Difference>,
}

impl Contrast {
    /// A feature separates two scents if the model and the molecules agree on it: it favors one of
    /// them in the surrogates, and significantly more of that one's molecules have it.
    pub fn of(scents: [Scent; 2]) -> Result<Self, ExplainError> {
        if scents[0].options.surrogate.features != scents[1].options.surrogate.features {
            return Err(ExplainError::Mismatch);
        }
        let effect = |scent: &Scent, feature: &Feature| {
            let finding = scent
                .findings
                .iter()
                .find(|finding| finding.feature == *feature);
            finding.map_or(0.0, |finding| finding.effect)
        };
        let features = scents
            .iter()
            .flat_map(|scent| &scent.findings)
            .map(|finding| &finding.feature);
        let favored = features
            .unique_by(|feature| &feature.name)
            .filter_map(|feature| {
                let difference = Difference::of(feature, &scents);
                let (toward, away) = (&scents[difference.toward], &scents[1 - difference.toward]);
                (effect(toward, feature) > effect(away, feature)).then_some(difference)
            });
        let favored = favored.collect_vec();
        let freedom = (scents[0].molecules + scents[1].molecules) as f64 - 2.0;
        let p_values = favored
            .iter()
            .map(|difference| p_value(difference.z, freedom));
        let significant = holm(&p_values.collect_vec(), FAMILY_LEVEL);
        let differences = (favored.into_iter().zip(significant))
            .filter_map(|(difference, significant)| {
                (significant && difference.gap() >= LEAST_GAP).then_some(difference)
            })
            .sorted_by(|a, b| b.gap().total_cmp(&a.gap()))
            .collect_vec();

        let raises = |finding: &&ScentFinding| finding.effect > 0.0 && finding.telling;
        let [first, second] = scents.each_ref().map(|scent| {
            scent
                .findings
                .iter()
                .filter(raises)
                .map(|finding| &finding.feature)
        });
        let common = first.filter(|feature| {
            second.clone().contains(feature)
                && !differences
                    .iter()
                    .any(|difference| difference.feature == **feature)
        });
        Ok(Self {
            common: common.cloned().collect(),
            differences,
            scents,
        })
    }

    /// A row for each difference.
    pub fn table(&self) -> Table {
        let row = |difference: &Difference| -> [Cell; 6] {
            [
                difference.feature.name.as_str().into(),
                difference.feature.smarts.as_str().into(),
                self.scents[difference.toward].label.as_str().into(),
                difference.shares[difference.toward].into(),
                difference.shares[1 - difference.toward].into(),
                difference.z.into(),
            ]
        };
        Table::new(
            ["name", "smarts", "toward", "share", "other_share", "z"],
            self.differences.iter().map(row),
        )
    }
}

impl Difference {
    /// The two-proportion test. It takes the scents for separate samples, which errs on the safe
    /// side where they have molecules in common.
    fn of(feature: &Feature, scents: &[Scent; 2]) -> Self {
        let shares = scents
            .each_ref()
            .map(|scent| scent.shares.get(&feature.name).copied().unwrap_or(0.0));
        Self {
            feature: feature.clone(),
            toward: usize::from(shares[1] > shares[0]),
            shares,
            z: proportions_z(shares, scents.each_ref().map(|scent| scent.molecules)),
        }
    }

    fn gap(&self) -> f64 {
        (self.shares[0] - self.shares[1]).abs()
    }
}
