//! The conditions that a family's rule is made of, and which of them a molecule meets.

use std::sync::LazyLock;

use itertools::{Itertools, chain, iproduct};
use sillage_base::english::with_article;
use sillage_chem::{
    Atom, ChemError, Molecule, Pattern, Query, Target, bundled_rows, element, groups,
};

/// The limits on the number of carbons run up to this.
const MOST_CARBONS: usize = 24;
/// Two sites are at most this many bonds apart...
const MOST_BONDS: usize = 10;
/// ...and a range of distances has at most this many values.
const WIDEST_RANGE: usize = 3;

/// A row of `features.tsv`: a group or a skeleton, or the lack of one.
#[derive(Debug)]
pub(super) struct Feature {
    pub phrase: &'static str,
    /// What molecules with it are called; empty if it cannot be a family on its own.
    pub noun: &'static str,
    /// What can stand for it before another noun, or nothing.
    pub adjective: &'static str,
    /// Whether a molecule must lack the patterns.
    pub is_absence: bool,
    patterns: Vec<&'static str>,
    queries: Vec<Query>,
}

impl Feature {
    /// Whether it is one of several things, as "an aldehyde or acetal" is.
    pub fn is_union(&self) -> bool {
        self.phrase.contains(" or ")
    }
}

static FEATURES: LazyLock<Vec<Feature>> = LazyLock::new(|| {
    let feature = |[phrase, smarts, noun, adjective, _example]: [&'static str; 5]| {
        let patterns = if smarts.is_empty() {
            let group = groups::all().iter().find(|group| group.phrase() == phrase);
            let group = group.unwrap_or_else(|| panic!("{phrase} should be a named group"));
            vec![group.pattern.smarts()]
        } else {
            smarts.trim_start_matches('!').split(' ').collect()
        };
        Feature {
            phrase,
            noun,
            adjective,
            is_absence: smarts.starts_with('!'),
            queries: patterns.iter().copied().map(Query::bundled).collect(),
            patterns,
        }
    };
    bundled_rows(include_str!("features.tsv"))
        .map(feature)
        .collect()
});

/// A kind of atom between which distances are measured.
#[derive(Debug)]
pub(super) struct Site {
    pub name: &'static str,
    /// What molecules with it are called. Distances are measured from the sites that have a noun.
    pub noun: &'static str,
    query: Query,
}

static SITES: LazyLock<[Site; 10]> = LazyLock::new(|| {
    [
        ("hydroxyl group", "alcohols", "[OX2H][CX4]"),
        ("aldehyde", "aldehydes", "[CX3H1](=O)[#6]"),
        ("ketone", "ketones", "[#6X3](=O)([#6])[#6]"),
        ("ester carbonyl", "esters", "[CX3](=O)!@[OX2][#6]"),
        ("ether oxygen", "ethers", "[OX2;!$(OC=O)]([#6])[#6]"),
        ("sulfur atom", "sulfur compounds", "[#16]"),
        ("nitrogen atom", "nitrogen compounds", "[#7]"),
        ("C=C double bond", "", "C=C"),
        ("aromatic ring", "", "a"),
        ("quaternary carbon", "", "[CX4]([#6])([#6])([#6])[#6]"),
    ]
    .map(|(name, noun, smarts)| Site {
        name,
        noun,
        query: Query::bundled(smarts),
    })
});

/// One thing that a rule asks of a molecule.
#[derive(Clone, Copy, Debug)]
pub(super) enum Condition {
    Feature(&'static Feature),
    /// Its heteroatoms are all within two bonds of each other, as in one ester or one acetal.
    Monofunctional,
    AtLeast(usize),
    AtMost(usize),
    /// From an atom of the first site, the nearest other atom of the second is this many bonds away.
    Apart([usize; 2], [usize; 2]),
}

/// Every condition. Its place here is its number.
pub(super) static CONDITIONS: LazyLock<Vec<Condition>> = LazyLock::new(|| {
    let ranges = iproduct!(0..WIDEST_RANGE, 1..=MOST_BONDS)
        .map(|(more, least)| [least, least + more])
        .filter(|range| range[1] <= MOST_BONDS);
    let pairs = iproduct!(0..SITES.len(), 0..SITES.len())
        .filter(|&(from, to)| from <= to && !SITES[from].noun.is_empty());
    chain![
        FEATURES.iter().map(Condition::Feature),
        [Condition::Monofunctional],
        // Of limits that fit equally well, the tightest comes first.
        (4..=MOST_CARBONS).rev().map(Condition::AtLeast),
        (1..=MOST_CARBONS).map(Condition::AtMost),
        iproduct!(pairs, ranges).map(|(pair, range)| Condition::Apart(pair.into(), range)),
    ]
    .collect()
});

/// A molecule, indexed for testing conditions.
pub(super) struct Reading<'a> {
    molecule: &'a Molecule,
    target: Target<'a>,
    carbons: usize,
    /// For each two sites, a bit for each distance that occurs.
    distances: [[u32; 10]; 10],
}

impl<'a> Reading<'a> {
    pub fn of(molecule: &'a Molecule) -> Self {
        let graph = molecule.graph();
        let carbons = graph.atoms.iter().filter(|it| it.element == element::C);
        let mut reading = Self {
            molecule,
            target: Target::new(graph),
            carbons: carbons.count(),
            distances: Default::default(),
        };
        for ([from, to], _, bonds) in reading.spans() {
            reading.distances[from][to] |= 1 << bonds.min(MOST_BONDS + 1);
        }
        reading
    }

    /// From each atom of a site to the nearest of each site: the sites, the atoms, and the bonds between.
    fn spans(&self) -> Vec<([usize; 2], [usize; 2], usize)> {
        let atoms = (SITES.each_ref()).map(|site| site.query.first_atoms(&self.target));
        let mut spans = Vec::new();
        for from in (0..SITES.len()).filter(|&site| !SITES[site].noun.is_empty()) {
            for &start in &atoms[from] {
                let distances = self.molecule.graph().distances(start, |_| true);
                spans.extend((from..SITES.len()).filter_map(|to| {
                    let others = atoms[to].iter().filter(|&&end| end != start);
                    let (bonds, end) = others.map(|&end| (distances[end], end)).min()?;
                    Some(([from, to], [start, end], bonds?))
                }));
            }
        }
        spans
    }

    fn is_monofunctional(&self) -> bool {
        let graph = self.molecule.graph();
        let is_hetero = |atom: &Atom| ![element::C, element::H].contains(&atom.element);
        let heteroatoms = graph.atoms.iter().positions(is_hetero).collect_vec();
        heteroatoms.iter().all(|&start| {
            let distances = graph.distances(start, |_| true);
            heteroatoms.iter().all(|&end| distances[end] <= Some(2))
        })
    }

    pub fn meets(&self, condition: Condition) -> bool {
        match condition {
            Condition::Feature(feature) => {
                feature.is_absence != feature.queries.iter().any(|it| it.is_in(&self.target))
            }
            Condition::Monofunctional => self.is_monofunctional(),
            Condition::AtLeast(carbons) => self.carbons >= carbons,
            Condition::AtMost(carbons) => self.carbons <= carbons,
            Condition::Apart([from, to], [least, most]) => {
                self.distances[from][to] & ((2 << most) - (1 << least)) != 0
            }
        }
    }

    /// The numbers of all the conditions that it meets, in rising order.
    pub fn conditions(&self) -> Vec<u16> {
        let met = CONDITIONS.iter().positions(|&it| self.meets(it));
        met.map(|number| number as u16).collect()
    }

    /// The atoms by which it meets a condition.
    pub fn atoms(&self, condition: Condition) -> Result<Vec<usize>, ChemError> {
        let mut atoms = Vec::new();
        match condition {
            Condition::Feature(feature) if !feature.is_absence => {
                for smarts in &feature.patterns {
                    atoms.extend(Pattern::bundled(smarts).matches_in(self.molecule)?.concat());
                }
            }
            Condition::Apart(sites, [least, most]) => {
                for (between, [start, end], bonds) in self.spans() {
                    if between == sites && (least..=most).contains(&bonds) {
                        let path = self.molecule.graph().shortest_path(start, end, |_| true);
                        atoms.extend(path.into_iter().flatten());
                    }
                }
            }
            _ => {}
        }
        Ok(atoms)
    }
}

/// "3", "3 or 4", "3 to 5".
pub(super) fn range(least: usize, most: usize) -> String {
    match most.saturating_sub(least) {
        0 => least.to_string(),
        1 => format!("{least} or {most}"),
        _ => format!("{least} to {most}"),
    }
}

impl Condition {
    /// What molecules that meet it are called; empty if it cannot be a family on its own.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Feature(feature) => feature.noun,
            Self::Apart([from, _], _) => SITES[from].noun,
            _ => "",
        }
    }

    /// What can stand for it before a noun, or nothing.
    pub fn adjective(self) -> &'static str {
        match self {
            Self::Feature(feature) => feature.adjective,
            Self::Monofunctional => "monofunctional",
            _ => "",
        }
    }

    /// What a molecule that meets it has. No two conditions have the same phrase.
    pub fn phrase(self) -> String {
        match self {
            Self::Feature(feature) => feature.phrase.to_owned(),
            Self::Monofunctional => "no second functional group".to_owned(),
            Self::AtLeast(carbons) => format!("at least {carbons} carbons"),
            Self::AtMost(1) => "at most 1 carbon".to_owned(),
            Self::AtMost(carbons) => format!("at most {carbons} carbons"),
            Self::Apart([from, to], [least, most]) => {
                let near = if from == to {
                    format!("another {}", SITES[to].name)
                } else {
                    with_article(SITES[to].name)
                };
                let bonds = if most == 1 { "bond" } else { "bonds" };
                format!(
                    "{near} {} {bonds} from the {}",
                    range(least, most),
                    SITES[from].name
                )
            }
        }
    }

    /// How a molecule that does not meet it differs: "lacks a large ring", "has too few carbons".
    pub fn failure(self) -> String {
        match self {
            Self::Feature(feature) if feature.is_absence => {
                match feature.phrase.strip_prefix("no ") {
                    Some(thing)
                        if ["sulfur", "nitrogen", "oxygen"]
                            .iter()
                            .any(|it| thing.starts_with(it)) =>
                    {
                        format!("has {thing}")
                    }
                    Some(thing) => format!("has {}", with_article(thing)),
                    None => "has a heteroatom".to_owned(),
                }
            }
            Self::Monofunctional => "has a second functional group".to_owned(),
            Self::AtLeast(_) => "has too few carbons".to_owned(),
            Self::AtMost(_) => "has too many carbons".to_owned(),
            Self::Feature(feature) => format!("lacks {}", feature.phrase),
            Self::Apart([from, to], [least, most]) => format!(
                "lacks {} whose nearest {} is at a distance of {}",
                with_article(SITES[from].name),
                SITES[to].name,
                range(least, most)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_feature_is_in_its_example_and_no_two_conditions_read_alike() {
        let rows = bundled_rows::<5>(include_str!("features.tsv"));
        for (feature, [phrase, smarts, .., example]) in FEATURES.iter().zip(rows) {
            if !smarts.is_empty() {
                let example = Molecule::from_smiles(example).unwrap();
                assert!(
                    Reading::of(&example).meets(Condition::Feature(feature)),
                    "{phrase}"
                );
            }
        }
        assert!(CONDITIONS.iter().map(|it| it.phrase()).all_unique());
    }
}
