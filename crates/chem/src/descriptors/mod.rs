//! The 217 descriptors of RDKit 2025.03, with the names and order of its `Descriptors.descList`.
//!
//! They are computed here, from the graph: over half of them exist only in RDKit's Python, and
//! several of the rest differ between versions of its C++.

mod counts;
mod crippen;
mod electrons;
mod paths;
mod qed;
mod spectrum;
mod stereo;
mod structure;
mod surface;
mod topology;

use std::sync::LazyLock;

use counts::Counts;
use electrons::Charges;
use itertools::Itertools;
use structure::{Element, Structure};
use surface::binned;
use topology::KierHall;

use crate::{ChemError, Molecule, Query, bundled_rows, element};

/// In daltons.
const ELECTRON_MASS: f64 = 0.000_548_579_91;
const TABLE: &str = include_str!("descriptors.tsv");

/// A number that describes a molecule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    /// RDKit's name for it, such as "TPSA".
    pub name: &'static str,
    /// A noun phrase, such as "polar surface area".
    pub meaning: &'static str,
    /// What it and its like are about, such as "polarity".
    pub theme: &'static str,
}

static ALL: LazyLock<Vec<Descriptor>> = LazyLock::new(|| {
    let rows = bundled_rows(TABLE).map(|[name, theme, meaning, _]| Descriptor {
        name,
        meaning,
        theme,
    });
    rows.collect()
});

/// The patterns of the fragment counts, which end the list.
static FRAGMENTS: LazyLock<Vec<Query>> = LazyLock::new(|| {
    let rows = bundled_rows(TABLE).filter(|[name, _, _, _]| name.starts_with("fr_"));
    rows.map(|[.., smarts]| Query::bundled(smarts)).collect()
});

/// Every descriptor.
pub fn all() -> &'static [Descriptor] {
    &ALL
}

/// The value of each descriptor, in the order of [`all`]. One that is not defined for the molecule,
/// such as a partial charge next to a metal, is NaN.
pub fn of(molecule: &Molecule) -> Result<Vec<f64>, ChemError> {
    let structure = &Structure::new(molecule)?;
    let states = electrons::states(structure);
    let charges = Charges::new(structure);
    let [logp, refractivity] = crippen::shares(structure);
    let (areas, area) = surface::labute(structure);
    let polar_area = surface::polar(structure);
    let counts = Counts::new(structure);
    let indices = KierHall::new(structure);
    let composition @ [weight, ..] = composition(structure);
    let [mean_information, information] = spectrum::information(structure);
    let [highest, lowest] = extremes(states.iter().copied());
    let [strongest, weakest] = extremes(states.iter().map(|state| state.abs()));

    let mut values = Vec::with_capacity(all().len());
    values.extend([strongest, highest, weakest, lowest]);
    values.push(qed::of(structure, &counts, weight, logp.total, polar_area));
    values.push(stereo::spacial_score(structure));
    values.extend(composition);
    let is_radical = structure.atoms.iter().any(|atom| atom.radical);
    values.push(if is_radical {
        molecule.rdkit()?.unpaired_electrons()?.into()
    } else {
        0.0
    });
    values.extend(charges.summary());
    values.extend(morgan_densities(molecule)?);
    for property in [
        &structure.masses,
        &charges.values,
        &logp.atoms,
        &refractivity.atoms,
    ] {
        values.extend(if charges.complete {
            spectrum::bcut(structure, property)
        } else {
            [f64::NAN; 2]
        });
    }
    values.push(mean_information);
    values.extend(topology::balaban_and_bertz(structure));
    values.extend(indices.chi);
    values.extend([indices.alpha, information]);
    values.extend(indices.kappa);
    values.push(area);
    values.extend(binned(&areas, &charges.values, surface::CHARGE_EDGES));
    values.extend(binned(
        &areas,
        &refractivity.atoms,
        surface::REFRACTIVITY_EDGES,
    ));
    values.extend(binned(&areas, &logp.atoms, surface::LOGP_EDGES));
    values.push(polar_area);
    values.extend(binned(&areas, &states, surface::STATE_EDGES));
    values.extend(binned(&states, &areas, surface::AREA_EDGES));
    values.push(counts::saturated_fraction(structure));
    values.extend(counts.in_order.map(|count| count as f64));
    values.extend([indices.phi, structure.rings.len() as f64]);
    values.extend([logp.total, refractivity.total]);
    values.extend(
        FRAGMENTS
            .iter()
            .map(|query| query.count(&structure.target) as f64),
    );
    // An empty sum is minus zero, which would print with its sign.
    Ok(values.into_iter().map(|value| value + 0.0).collect())
}

/// The number of atoms whose substituents all differ, whatever its SMILES says of them.
pub fn stereocentres(molecule: &Molecule) -> Result<usize, ChemError> {
    Ok(stereo::centres(&Structure::new(molecule)?).len())
}

/// The weight, the weight without hydrogens, the monoisotopic mass and the valence electrons.
fn composition(structure: &Structure) -> [f64; 4] {
    let hydrogen = Element::of(element::H);
    let [mut weight, mut heavy, mut exact, mut electrons] = [0.0; 4];
    for (atom, &mass) in structure.atoms.iter().zip(&structure.masses) {
        let (hydrogens, charge) = (f64::from(atom.hydrogens), f64::from(atom.charge));
        let constants = Element::of(atom.element);
        weight += mass + hydrogens * hydrogen.weight;
        if atom.element != element::H {
            heavy += mass;
        }
        exact += match atom.isotope {
            0 => constants.commonest_isotope_mass,
            _ => mass,
        };
        exact += hydrogens * hydrogen.commonest_isotope_mass - charge * ELECTRON_MASS;
        electrons += constants.outer_electrons + hydrogens - charge;
    }
    [weight, heavy, exact, electrons]
}

/// The distinct Morgan environments per heavy atom, up to radius 1, 2 and 3.
fn morgan_densities(molecule: &Molecule) -> Result<[f64; 3], ChemError> {
    let environments = molecule.environments(3)?;
    Ok([1, 2, 3].map(|radius| {
        let within = environments.iter().filter(|place| place.radius <= radius);
        let distinct = within.map(|place| place.id).dedup().count();
        ratio(distinct as f64, molecule.graph().heavy_atoms())
    }))
}

fn number(text: &str) -> f64 {
    text.parse().expect("a bundled constant should be a number")
}

/// A quotient that is 0 where there is nothing to divide by.
fn ratio(amount: f64, count: usize) -> f64 {
    if count == 0 {
        0.0
    } else {
        amount / count as f64
    }
}

/// The highest and the lowest.
fn extremes(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[high, low]: [f64; 2], value| [high.max(value), low.min(value)];
    values.into_iter().fold([f64::NAN; 2], widen)
}

/// The entropy, in bits, of the distribution with these frequencies.
fn entropy(frequencies: &[f64]) -> f64 {
    let total: f64 = frequencies.iter().sum();
    let shares = frequencies.iter().filter(|&&x| x > 0.0).map(|x| x / total);
    shares.map(|share| -share * share.log2()).sum()
}

/// For each key, the number of keys that are less.
fn ranks<T: Ord>(keys: &[T]) -> Vec<usize> {
    let sorted = keys.iter().sorted_unstable().collect_vec();
    let rank = |key| sorted.partition_point(|&other| other < key);
    keys.iter().map(rank).collect()
}
