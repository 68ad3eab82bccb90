//! How different two mixtures smell. A Gaussian process and extra trees read features of the pair that do not
//! depend on its order.

use itertools::{Itertools, chain, izip};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, aview1, s};
use sillage_base::random::stream;
use sillage_base::{Cancelled, Job};
use sillage_learn::gaussian::{Block, Kind, Process, ProcessOptions};
use sillage_learn::trees::{ForestOptions, Packed, Trees};
use sillage_learn::{Loss, Observation, TrainingSet};

use super::super::odorants::{NOTES, Odorants, Weighting};
use crate::model::store::tensors::{Reader, Writer};

/// It is about the root of that of the notes: two mixtures are told apart by their weaker parts too.
const WEIGHTING: Weighting = Weighting {
    dose: 0.3,
    potency: 0.45,
};
/// The features that sum up a pair. The first is its [`difference`].
const SUMMARIES: usize = 10;
/// The blocks of features that have a column for each note.
const BY_NOTE: usize = 3;
/// A molecule's notes stand out in full if it has this much of the leading molecule's say.
const AUDIBLE: f64 = 0.15;
/// The length to which fingerprints are folded.
const BITS: usize = 256;
/// What the panels gave two samples of one mixture. It is 0 on our scale.
const SAME: f64 = 0.13;
/// A distance is at least this share of the [`difference`].
const LEAST: f64 = 0.1;
/// The panels had hardly a pair whose scores are closer than this. Below it, the distance falls to 0 with their difference.
const SMALL: f64 = 0.03;
/// What it adds to that difference that no molecule is shared, since enantiomers have the same scores.
const UNSHARED: f64 = 0.4;

pub(super) struct Distances {
    process: Process,
    trees: Trees,
}

fn blocks(notes: usize) -> Vec<Block> {
    let widths = [
        (SUMMARIES, Kind::Estimates),
        (notes, Kind::Counts),
        (notes, Kind::Counts),
        (notes, Kind::Counts),
        (BITS, Kind::Counts),
        (BITS, Kind::Counts),
    ];
    let block = |end: &mut usize, (width, kind): (usize, Kind)| {
        *end += width;
        Some(Block {
            columns: *end - width..*end,
            kind,
        })
    };
    widths.into_iter().scan(0, block).collect()
}

fn cosine(a: &Array1<f64>, b: &Array1<f64>) -> f64 {
    a.dot(b) / (a.dot(a) * b.dot(b)).sqrt().max(f64::MIN_POSITIVE)
}

/// One mixture, as the models read it.
struct Mixture {
    says: Array1<f64>,
    /// The mean of its molecules' scores, each by its say.
    scores: Array1<f64>,
    /// The same of their roots.
    roots: Array1<f64>,
    /// The highest of those roots. One molecule can give a whole mixture a note that the other lacks.
    peaks: Array1<f64>,
    /// The mean of their fingerprints.
    bits: Array1<f64>,
}

impl Mixture {
    fn of(odorants: &Odorants, shares: &[f64]) -> Self {
        let (says, zeros) = (
            odorants.weights(shares, WEIGHTING),
            Array1::<f64>::zeros(odorants.outputs.len()),
        );
        let (mut roots, mut peaks, mut bits) = (zeros.clone(), zeros, Array1::zeros(BITS));
        let audible = AUDIBLE * says.iter().copied().fold(0.0, f64::max);
        for (&say, molecule, scores) in
            izip!(&says, &odorants.molecules, odorants.scores.rows()).filter(|it| *it.0 > 0.0)
        {
            let own = scores.sqrt();
            roots.scaled_add(say, &own);
            peaks.zip_mut_with(&own, |peak, own| {
                *peak = peak.max(own * (say / audible).min(1.0))
            });
            let features = molecule.fingerprint().features().iter();
            features
                .map(|feature| feature.id as usize % BITS)
                .unique()
                .for_each(|bit| bits[bit] += say);
        }
        Self {
            scores: says.dot(&odorants.scores),
            says,
            roots,
            peaks,
            bits,
        }
    }
}

/// How far apart the notes of two mixtures are, as `smell` gives them. It is 0 only if they are one mixture.
fn difference(odorants: &Odorants, shares: [&[f64]; 2]) -> f64 {
    let [a, b] = shares.map(|shares| odorants.weights(shares, NOTES));
    let moved = a - b;
    let gaps = moved.dot(&odorants.scores.sqrt());
    gaps.dot(&gaps).sqrt() + UNSHARED * moved.abs().sum() / 2.0
}

/// The features of a pair, given the shares of the molecules in each.
pub(super) fn features(odorants: &Odorants, shares: [&[f64]; 2]) -> Vec<f32> {
    let [a, b] = shares.map(|shares| Mixture::of(odorants, shares));
    let usual: Array1<f64> = odorants
        .outputs
        .iter()
        .map(|output| output.usual.sqrt())
        .collect();
    let (gaps, peak_gaps) = ((&a.roots - &b.roots).abs(), (&a.peaks - &b.peaks).abs());
    let sizes = [&a, &b].map(|it| -it.says.dot(&it.says).max(1e-9).ln());
    let summaries: [f64; SUMMARIES] = [
        difference(odorants, shares),
        izip!(&a.says, &b.says).map(|(a, b)| a.min(*b)).sum(),
        gaps.dot(&gaps).sqrt(),
        peak_gaps.dot(&peak_gaps).sqrt(),
        cosine(&a.roots, &b.roots),
        cosine(&(&a.roots - &usual), &(&b.roots - &usual)),
        cosine(&a.scores, &b.scores),
        cosine(&a.peaks, &b.peaks),
        sizes[0].min(sizes[1]),
        sizes[0].max(sizes[1]),
    ];
    let bit_gaps = (&a.bits - &b.bits).abs();
    chain!(
        summaries,
        gaps,
        peak_gaps,
        a.roots + b.roots,
        bit_gaps,
        a.bits + b.bits
    )
    .map(|value| value as f32)
    .collect()
}

impl Distances {
    /// `pairs` has a row of [`features`] for each of `distances`.
    pub fn fit(pairs: Array2<f32>, distances: &[f64], job: &Job) -> Result<Self, Cancelled> {
        let (blocks, stage) = (
            blocks((pairs.ncols() - SUMMARIES - 2 * BITS) / BY_NOTE),
            job.stage("", 0),
        );
        let mut training = TrainingSet {
            targets: aview1(distances)
                .mapv(|distance| Observation::Exact(distance as f32))
                .insert_axis(ndarray::Axis(1)),
            weights: vec![1.0; distances.len()],
            features: pairs,
            loss: Loss::Squared,
            origins: Vec::new(),
        };
        let (process, _) =
            ProcessOptions::default().fit(&training, &blocks, &mut stream(0, 0), &stage)?;
        // The trees read all but the fingerprints.
        training.features = training
            .features
            .slice(s![.., ..blocks[BY_NOTE].columns.end])
            .to_owned();
        let trees = ForestOptions {
            trees: 100,
            ..ForestOptions::default()
        }
        .fit(&training, true, &mut stream(0, 1), &stage)?;
        Ok(Self { process, trees })
    }

    pub fn predict(&self, pairs: ArrayView2<f32>) -> Vec<f64> {
        let distance = |(smooth, stepped, pair): (f64, f64, ArrayView1<f32>)| {
            let apart = Some(f64::from(pair[0]))
                .filter(|&apart| apart > 1e-6)
                .unwrap_or(0.0);
            let learned = (smooth.midpoint(stepped) - SAME) / (1.0 - SAME)
                * -(-(apart / SMALL).powi(2)).exp_m1();
            learned.max(LEAST * apart).min(1.0) + 0.0
        };
        izip!(
            self.process.predict(pairs),
            self.trees.predict(pairs),
            pairs.rows()
        )
        .map(distance)
        .collect()
    }

    pub fn store(&self, tensors: &mut Writer) {
        for (name, tensor) in self.process.tensors() {
            tensors.matrix(&format!("distance.{name}"), tensor);
        }
        let Packed { codes, numbers } = self.trees.pack();
        tensors.list("distance.start", &self.trees.start);
        tensors.list("distance.codes", &codes);
        tensors.list("distance.numbers", &numbers);
    }

    pub fn load(tensors: &Reader, notes: usize) -> Option<Self> {
        let (blocks, packed) = (
            blocks(notes),
            Packed {
                codes: tensors.list("distance.codes")?,
                numbers: tensors.list("distance.numbers")?,
            },
        );
        Some(Self {
            process: Process::from_tensors(&blocks, 1, |name| {
                tensors.matrix(&format!("distance.{name}"))
            })?,
            trees: Trees::unpack(
                tensors.list("distance.start")?,
                &packed,
                blocks[BY_NOTE].columns.end,
            )?,
        })
    }
}
