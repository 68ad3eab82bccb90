//! What a chemist asks of a molecule before ordering or making it.

use std::sync::LazyLock;

use sillage_chem::descriptors::stereocentres;
use sillage_chem::{Molecule, Query, Target, bundled_rows};

use crate::Context;

use crate::identity::registry::{self, Identity};
use crate::model::{Model, ModelError, bundled};
use crate::regulation::Status;
use crate::table::Cell;

static ALERTS: LazyLock<Vec<(String, Query)>> = LazyLock::new(|| {
    let alert = |[name, risk, smarts, _example]: [&str; 4]| {
        (format!("{name} ({risk})"), Query::bundled(smarts))
    };
    bundled_rows(include_str!("alerts.tsv"))
        .map(alert)
        .collect()
});

/// The motifs of a molecule that may sensitize, harm or not keep, each with its risk.
pub fn alerts(molecule: &Molecule) -> Vec<&'static str> {
    let target = Target::new(molecule.graph());
    ALERTS
        .iter()
        .filter(|alert| alert.1.is_in(&target))
        .map(|alert| alert.0.as_str())
        .collect()
}

/// How hard a molecule is to make, from 1 to 10, after Ertl and Schuffenhauer (2009). It is hard if few known odorants
/// have its fragments, and if it has stereocentres or bridges. The weights put it on the scale of their score.
pub fn difficulty(molecule: &Molecule) -> Result<f64, ModelError> {
    let (scent, graph) = (bundled::open(bundled::SCENT)?, molecule.graph());
    let (domains, features) = (scent.domains(), molecule.fingerprint().features());
    let commonness = |id: u32| (domains[0].1.support(id) as f64 + 1.0).log10();
    let total: f64 = features.iter().map(|it| f64::from(it.count)).sum();
    let familiarity = features
        .iter()
        .map(|it| f64::from(it.count) * commonness(it.id))
        .sum::<f64>()
        / total;
    let atoms = graph.atoms.len() as f64;
    let aromatic = graph.atoms.iter().filter(|atom| atom.aromatic).count() as f64 / atoms;
    let shape =
        1.4 * (stereocentres(molecule)? as f64 + 1.0).log10() + 0.9 * f64::from(graph.is_bridged());
    Ok((5.8 - 1.3 * familiarity + shape - 1.6 * aromatic + 0.027 * atoms).clamp(1.0, 10.0))
}

/// A molecule as a candidate for the bench.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The compound that it is, if it is known.
    pub identity: Option<Identity>,
    /// What the rules say of it.
    pub status: Status,
    /// See [`difficulty`].
    pub difficulty: f64,
    /// See [`alerts`].
    pub alerts: Vec<&'static str>,
}

impl Standing {
    /// The columns of [`cells`](Self::cells).
    pub const COLUMNS: [&str; 4] = ["cas", "status", "difficulty", "alerts"];

    /// That of a molecule.
    pub fn of(molecule: &Molecule, context: &Context) -> Result<Self, ModelError> {
        // The public records have odorants without a name.
        let status = match context.regulations().status(molecule) {
            Status::New if !context.archive().about(molecule).is_empty() => Status::KnownOdorant,
            status => status,
        };
        Ok(Self {
            identity: registry::nearest(molecule),
            status,
            difficulty: difficulty(molecule)?,
            alerts: alerts(molecule),
        })
    }

    /// Its name, if it is known.
    pub fn name(&self) -> Option<&'static str> {
        self.identity.map(|identity| identity.name)
    }

    /// Its main CAS number, if it has one.
    pub fn cas(&self) -> Option<&'static str> {
        self.identity?.cas().next()
    }

    /// Its part of a row.
    pub fn cells(&self) -> [Cell; 4] {
        [
            self.cas().into(),
            (&self.status).into(),
            self.difficulty.into(),
            self.alerts.iter().copied().collect(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_alert_is_raised_by_its_example_and_none_by_a_stable_musk() {
        let raised = |smiles: &str| alerts(&Molecule::from_smiles(smiles).unwrap());
        for [name, _, _, example] in bundled_rows(include_str!("alerts.tsv")) {
            assert!(
                raised(example).iter().any(|alert| alert.starts_with(name)),
                "{name}"
            );
        }
        assert_eq!(
            [raised("O=C1CCCCCCCCCCCCCCO1"), raised("CCc1ccc2OCOc2c1")],
            [[""; 0]; 2]
        );
    }
}
