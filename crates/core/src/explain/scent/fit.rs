//! From a survey to one scent's findings.

use std::collections::BTreeMap;

use itertools::{Itertools, izip};
use ndarray::ArrayView1;
use sillage_base::random::scatter;
use sillage_chem::ChemError;
use sillage_learn::regression::{Observation, Sample};

use super::ScentFinding;
use super::survey::{Site, Survey};
use crate::explain::features::Vocabulary;
use crate::explain::surrogate::{Preferences, Surrogate, Term};
use crate::explain::{FitMethod, LimeOptions, rounded};
use crate::model::Scale;

/// What raises a scent is telling if this share of its molecules have it.
const TELLING_SHARE: f64 = 0.1;
/// What raises it is ranked by how much commoner it is in the scent, but by at least this part of its share.
const LEAST_EXCESS: f64 = 0.1;
/// What lowers a scent is telling if other scents feel less than this share of the effect...
const TELLING_RATIO: f64 = 0.6;
/// ...and less than this much in all, in log-odds...
const GENERAL_EFFECT: f64 = 1.0;
/// ...and this share of other molecules have it.
const TELLING_PREVALENCE: f64 = 0.02;

/// Added to each share, so that the ratio of two small ones is not left to chance.
const RARE: f64 = 0.02;

pub(super) struct Fitted {
    pub neighbors: usize,
    pub correlation: f64,
    pub findings: Vec<ScentFinding>,
    pub shares: BTreeMap<String, f64>,
}

/// Among collinear features, those that mark the scent's molecules out from others should speak.
struct Characteristic<'a> {
    shares: &'a [f64],
    elsewhere: &'a [f64],
}

impl Preferences for Characteristic<'_> {
    // Special cases are wanted: "sulfur" alone would explain garlic, onion and beef alike.
    const LEAST_SHARE: f64 = 0.004;
    // A cluster is a whole space here, and the rarest scents have only ten in a half.
    const LEAST_SUPPORT: f64 = 2.0;

    /// How many times as common the feature is in the scent as elsewhere.
    fn favor(&self, feature: u32) -> f64 {
        let (share, elsewhere) = (
            self.shares[feature as usize],
            self.elsewhere[feature as usize],
        );
        ((share + RARE) / (elsewhere + RARE)).max(1.0)
    }

    fn clash(&self, _: u32, _: u32) -> bool {
        false
    }
}

pub(super) fn fit(
    survey: &Survey,
    index: usize,
    scale: Scale,
    options: LimeOptions,
) -> Result<Fitted, ChemError> {
    let (sites, rest): (Vec<&Site>, Vec<&Site>) = survey
        .0
        .iter()
        .partition(|site| site.labels.contains(&index));
    let bases = sites.iter().map(|site| site.molecule.clone()).collect_vec();
    let vocabulary = Vocabulary::new(options.features, &bases)?;
    let shares = prevalence(&sites, &vocabulary);
    let rows = observations(&sites, &vocabulary, |site, responses| {
        responses[site.labels.partition_point(|&label| label < index)]
    });

    let (surrogate, ranked) = match options.fit {
        FitMethod::Paper => {
            let surrogate = Surrogate::as_published(&rows, &vocabulary);
            let ranked = surrogate
                .terms
                .iter()
                .map(|&term| (term, term.importance, true))
                .collect();
            (surrogate, ranked)
        }
        FitMethod::Select => {
            let others = rest
                .into_iter()
                .filter(|site| site.background && !site.labels.is_empty())
                .collect_vec();
            let marks = Characteristic {
                shares: &shares,
                elsewhere: &prevalence(&others, &vocabulary),
            };
            let keys = paired_keys(&sites, &marks, &vocabulary);
            let surrogate = Surrogate::selected(&rows, &keys, vocabulary.len(), scale, &marks);
            let ranked = rank(&surrogate.terms, &marks, &others, &vocabulary);
            (surrogate, ranked)
        }
    };
    let ranked = ranked
        .into_iter()
        .sorted_by(|(a, a_rank, a_telling), (b, b_rank, b_telling)| {
            let sides = (b.effect > 0.0, b_telling).cmp(&(a.effect > 0.0, a_telling));
            sides.then(b_rank.total_cmp(a_rank))
        });
    let findings = ranked.map(|(term, _, telling)| {
        Ok::<_, ChemError>(ScentFinding {
            feature: vocabulary.describe(term.feature)?,
            effect: rounded(term.effect),
            t: rounded(term.t),
            share: rounded(shares[term.feature as usize]),
            telling,
        })
    });
    let occurring = (0..).zip(&shares).filter(|&(_, &share)| share > 0.0);
    Ok(Fitted {
        neighbors: rows.len(),
        correlation: surrogate.correlation,
        findings: findings.try_collect()?,
        shares: occurring
            .map(|(feature, &share)| {
                vocabulary
                    .describe(feature)
                    .map(|feature| (feature.name, rounded(share)))
            })
            .try_collect()?,
    })
}

/// Keys that put molecules of one kind in opposite halves.
///
/// A rare scent has twenty molecules, and perhaps ten with the group that matters. Chance would
/// often leave one half with too few of them to test it.
fn paired_keys(sites: &[&Site], marks: &Characteristic, vocabulary: &Vocabulary) -> Vec<u64> {
    let kind = |&place: &usize| {
        let own = sites[place]
            .own
            .iter()
            .filter_map(|&id| vocabulary.number(id));
        let kind = own.sorted_by(|&a, &b| marks.favor(b).total_cmp(&marks.favor(a)));
        (kind.collect_vec(), sites[place].molecule.smiles())
    };
    let mut keys = vec![0; sites.len()];
    for pair in (0..sites.len())
        .sorted_by_cached_key(kind)
        .collect_vec()
        .chunks(2)
    {
        let key = scatter(sites[pair[0]].molecule.smiles());
        for (&place, key) in pair.iter().zip([key, !key]) {
            keys[place] = key;
        }
    }
    keys
}

/// Each term with its rank among those of its sign, and whether it is telling.
///
/// Gaining sulfur lowers nearly every scent, so it says little about one. What lowers a scent is
/// therefore measured against what gaining it does to the notes of `others`.
fn rank(
    terms: &[Term],
    marks: &Characteristic,
    others: &[&Site],
    vocabulary: &Vocabulary,
) -> Vec<(Term, f64, bool)> {
    let rows = observations(others, vocabulary, |_, responses| {
        responses.mean().unwrap_or(0.0)
    });
    let features = terms.iter().map(|term| term.feature).collect_vec();
    let usual = |place: usize| {
        let has = |site: &&Site| {
            site.own
                .iter()
                .any(|&id| vocabulary.number(id) == Some(features[place]))
        };
        let has = others.iter().map(has).collect_vec();
        let sample = Sample::new(
            rows.iter().filter(|row| !has[row.cluster]),
            vocabulary.len(),
        );
        sample.fit(&features).coefficients[place]
    };

    // The effect of a special case comes on top of its broader groups'. If it only softens theirs,
    // having it does not do what its sign says.
    let true_to_its_sign = |(_, term): &(usize, &Term)| {
        let broader = terms.iter().filter(|other| {
            other.feature < term.feature && vocabulary.nested(other.feature, term.feature)
        });
        (term.effect + broader.map(|other| other.effect).sum::<f64>()) / term.effect > 0.5
    };
    let ranked = terms
        .iter()
        .enumerate()
        .filter(true_to_its_sign)
        .map(|(place, &term)| {
            let (share, elsewhere) = (
                marks.shares[term.feature as usize],
                marks.elsewhere[term.feature as usize],
            );
            if term.effect > 0.0 {
                // An ester is in a third of all odorants, so a third of a scent's having one marks nothing.
                let excess = (share - elsewhere).max(LEAST_EXCESS * share);
                (term, term.effect * excess, share >= TELLING_SHARE)
            } else if others.is_empty() {
                (term, -term.effect, true)
            } else {
                let usual = usual(place);
                let apart = usual / term.effect < TELLING_RATIO
                    && -usual < GENERAL_EFFECT
                    && elsewhere >= TELLING_PREVALENCE
                    && share < elsewhere;
                (term, (usual - term.effect) * elsewhere, apart)
            }
        });
    ranked.collect()
}

/// The share of the molecules at `sites` that have each feature.
fn prevalence(sites: &[&Site], vocabulary: &Vocabulary) -> Vec<f64> {
    let mut counts = vec![0.0; vocabulary.len()];
    for feature in sites
        .iter()
        .flat_map(|site| &site.own)
        .filter_map(|&id| vocabulary.number(id))
    {
        counts[feature as usize] += 1.0;
    }
    counts
        .iter()
        .map(|count| count / sites.len().max(1) as f64)
        .collect()
}

/// An observation for each neighbor, with a cluster for each site.
fn observations(
    sites: &[&Site],
    vocabulary: &Vocabulary,
    response: impl Fn(&Site, ArrayView1<f64>) -> f64,
) -> Vec<Observation> {
    let mut rows = Vec::new();
    for (cluster, site) in sites.iter().enumerate() {
        let neighbors =
            izip!(&site.neighbors, site.responses.rows()).filter(|((_, weight), _)| *weight > 0.0);
        rows.extend(
            neighbors.map(|((features, weight), responses)| Observation {
                features: vocabulary.numbered(features),
                response: response(site, responses),
                weight: *weight,
                cluster,
            }),
        );
    }
    rows
}
