//! Replacing an ingredient, or matching a whole formula, with a few materials of a palette.
//!
//! It is a greedy search. Each step adds the material and the amount that bring the notes nearest to the target's,
//! at the start and in the dry-down, and then finds each amount again.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use ndarray::{Array1, Array2, Axis, Zip};
use rayon::prelude::*;
use sillage_learn::OutOfRange;

use super::drydown::{Film, faded};
use super::limits::Ledger;
use super::odorants::{NOTES, Odorants};
use super::panel::Panels;
use super::{
    Check, Formula, FormulaError, Ingredient, Kind, Materials, Natural, Product, solvents,
};
use crate::Context;
use crate::data::odorants;

/// The hours at which the match is judged.
const HOURS: [f64; 3] = [0.0, 4.0, 24.0];
/// What it costs that the total say is off by a factor of e, where notes that have nothing in common cost about 2.
const STRENGTH_COST: f64 = 0.05;
/// A further material must take away this share of the mismatch that is left.
const LEAST_GAIN: f64 = 0.1;
/// The amounts that are tried first, as halvings of the most that may be added.
const HALVINGS: i32 = 14;
/// One material takes the place of at most so many times its own weight, or else of this share of the formula.
const ROOM: (f64, f64) = (3.0, 0.02);

/// What a reformulation is to do.
#[derive(Clone, Debug, Default)]
pub struct Brief {
    /// The ingredients to replace. If there are none, the whole formula is matched.
    pub without: Vec<String>,
    /// The materials to choose from. If absent, the bundled odorants and naturals.
    pub palette: Option<Formula>,
    /// The most materials to add. If absent, 3 for a replacement and 8 for a match.
    pub count: Option<usize>,
    /// The product whose limits must be kept, if any.
    pub product: Option<Product>,
}

/// A formula that stands for another.
#[derive(Clone, Debug)]
pub struct Reformulation {
    /// The one that it stands for.
    pub target: Formula,
    /// The new one.
    pub formula: Formula,
    /// The names of the ingredients that were taken out; none for a match.
    pub removed: Vec<String>,
    /// What was put in. Solvent makes up any weight that is missing.
    pub added: Vec<Ingredient>,
    /// At each of some hours, the distance that remains; and for a replacement, that of leaving the ingredients out.
    pub distances: Vec<(f64, f64, Option<f64>)>,
    /// The new formula against the limits, if a product was given.
    pub check: Option<Check>,
}

/// A material of the palette.
struct Candidate<'a> {
    ingredient: &'a Ingredient,
    parts: Vec<(usize, f64)>,
    /// The share of each limit that it uses, for each share of the formula.
    usage: Vec<(usize, f64)>,
}

/// A blend as the search has it so far. Its rows are the times.
#[derive(Clone)]
struct Sums {
    /// The says times the scores.
    notes: Array2<f64>,
    says: Array1<f64>,
}

struct Search<'a> {
    odorants: &'a Odorants,
    /// Times × molecules: the say of a share of 1, of which only some is left by then.
    lasting: Array2<f64>,
    /// The roots of the target's scores, and its total says.
    target: Sums,
    shares: Vec<f64>,
    sums: Sums,
    used: HashMap<usize, f64>,
    /// The most of one material, as a share of the target's weight.
    room: f64,
}

impl Search<'_> {
    fn with(&self, parts: &[(usize, f64)], amount: f64) -> Sums {
        let mut sums = self.sums.clone();
        for &(place, own) in parts {
            let gain = (self.shares[place] + amount * own)
                .max(0.0)
                .powf(NOTES.dose)
                - self.shares[place].powf(NOTES.dose);
            for (mut notes, says, lasting) in izip!(
                sums.notes.rows_mut(),
                &mut sums.says,
                self.lasting.column(place)
            ) {
                notes.scaled_add(gain * lasting, &self.odorants.scores.row(place));
                *says += gain * lasting;
            }
        }
        sums
    }

    fn add(&mut self, parts: &[(usize, f64)], usage: &[(usize, f64)], amount: f64) {
        self.sums = self.with(parts, amount);
        parts.iter().for_each(|&(place, own)| {
            self.shares[place] = (self.shares[place] + amount * own).max(0.0)
        });
        usage
            .iter()
            .for_each(|&(limit, used)| *self.used.entry(limit).or_default() += amount * used);
    }

    /// The sum over the times of the squared distance between the roots of the scores, and of what the strength is off.
    fn mismatch(&self, sums: &Sums) -> f64 {
        let at = |(notes, &says, wanted, &strength): (
            ndarray::ArrayView1<f64>,
            &f64,
            ndarray::ArrayView1<f64>,
            &f64,
        )| {
            let says = says.max(1e-6 * strength);
            let apart = Zip::from(notes).and(wanted).fold(0.0, |sum, own, wanted| {
                sum + ((own / says).max(0.0).sqrt() - wanted).powi(2)
            });
            apart / wanted.dot(&wanted) + STRENGTH_COST * (says / strength).ln().powi(2)
        };
        izip!(
            sums.notes.rows(),
            &sums.says,
            self.target.notes.rows(),
            &self.target.says
        )
        .map(at)
        .sum()
    }

    /// The best amount of a material, and the mismatch with it; nothing if no limit leaves room for it.
    fn best(&self, candidate: &Candidate) -> Option<(f64, f64)> {
        let headroom =
            |&(limit, used): &(usize, f64)| (1.0 - self.used.get(&limit).unwrap_or(&0.0)) / used;
        let most = Some(
            candidate
                .usage
                .iter()
                .map(headroom)
                .fold(self.room, f64::min),
        )
        .filter(|&most| most > 0.0)?;
        let least = |amounts: &mut dyn Iterator<Item = f64>| {
            let tried =
                amounts.map(|amount| (amount, self.mismatch(&self.with(&candidate.parts, amount))));
            tried.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (rough, _) = least(
            &mut (0..HALVINGS)
                .step_by(2)
                .map(|halvings| most / f64::from(halvings).exp2()),
        )?;
        least(&mut (-4..=4).map(|thirds| (rough * (f64::from(thirds) / 3.0).exp2()).min(most)))
    }

    /// The places of up to `count` candidates, with their amounts.
    fn run(
        &mut self,
        candidates: &[Candidate],
        count: usize,
        context: &Context,
    ) -> Result<Vec<(usize, f64)>, FormulaError> {
        let mut chosen: Vec<(usize, f64)> = Vec::new();

        while chosen.len() < count {
            context.job.check()?;
            let free = candidates
                .par_iter()
                .enumerate()
                .filter(|(place, _)| chosen.iter().all(|own| own.0 != *place));
            let found = context.install(|| {
                free.filter_map(|(place, it)| Some((place, self.best(it)?)))
                    .min_by(|a, b| a.1.1.total_cmp(&b.1.1).then(a.0.cmp(&b.0)))
            });
            let now = self.mismatch(&self.sums);
            let Some((place, (amount, _))) =
                found.filter(|found| now - found.1.1 > LEAST_GAIN * now)
            else {
                break;
            };
            self.add(&candidates[place].parts, &candidates[place].usage, amount);
            chosen.push((place, amount));
            for turn in 0..3 * chosen.len() {
                let turn = turn % chosen.len();
                let (it, amount) = (&candidates[chosen[turn].0], &mut chosen[turn].1);
                let before = self.mismatch(&self.sums);
                self.add(&it.parts, &it.usage, -*amount);
                *amount = self
                    .best(it)
                    .filter(|best| best.1 < before)
                    .map_or(*amount, |best| best.0);
                self.add(&it.parts, &it.usage, *amount);
            }
        }
        Ok(chosen)
    }
}

/// The bundled odorants and naturals.
fn usual_palette() -> Result<Formula, FormulaError> {
    let molecules = izip!(odorants::all(), odorants::molecules())
        .map(|(it, molecule)| Ingredient::of_molecule(it.name, molecule));
    Formula::new(
        "the bundled materials",
        molecules.chain(
            Natural::all()
                .iter()
                .filter_map(|natural| Materials::default().mixture(natural.name)),
        ),
    )
}

/// To two digits, and never more than it was, so that a limit that it keeps stays kept.
fn weighable(amount: f64) -> f64 {
    let digits = 1 - amount.log10().floor() as i32;
    format!("{}e{}", (amount * 10f64.powi(digits)).floor(), -digits)
        .parse()
        .unwrap_or(amount)
}

impl Formula {
    /// A formula that smells as much like this one as the `brief` allows. It has nothing that the EU prohibits, unless that stays from this one.
    pub fn reformulate(
        &self,
        brief: &Brief,
        context: &Context,
    ) -> Result<Reformulation, FormulaError> {
        let places: Vec<usize> = brief
            .without
            .iter()
            .map(|name| self.find(name))
            .try_collect()?;
        let (removed, kept): (Vec<_>, Vec<_>) = self
            .ingredients
            .iter()
            .enumerate()
            .partition(|(place, _)| places.is_empty() || places.contains(place));
        let [removed, kept] =
            [removed, kept].map(|some| some.into_iter().map(|it| it.1).collect_vec());
        let count = brief.count.unwrap_or(if places.is_empty() { 8 } else { 3 });
        OutOfRange::check_count("count", count, 1, 30)?;
        let ledger = brief
            .product
            .as_ref()
            .map(|product| Ledger::open(product, context))
            .transpose()?;
        let usage = |it: &Ingredient| {
            ledger
                .as_ref()
                .map(|ledger| ledger.usage(it))
                .unwrap_or_default()
        };

        let palette = brief.palette.clone().map_or_else(usual_palette, Ok)?;
        let banished = removed.iter().filter(|_| !places.is_empty()).collect_vec();
        let outlines = banished
            .iter()
            .filter(|it| it.kind == Kind::Molecule)
            .filter_map(|it| it.molecules().next())
            .map(|part| part.0.outline())
            .collect_vec();
        let is_allowed = |it: &&Ingredient| {
            let returns = banished.iter().any(|own| own.identity == it.identity)
                || it
                    .molecules()
                    .any(|part| outlines.contains(&part.0.outline()));
            it.kind != Kind::Solvent && !returns && !it.is_prohibited_in_eu()
        };
        let odorants = Odorants::of_formulas([self, &palette], context)?;
        let candidates = palette
            .known()
            .filter(is_allowed)
            .map(|ingredient| Candidate {
                ingredient,
                parts: odorants.parts(ingredient),
                usage: usage(ingredient),
            })
            .collect_vec();
        if candidates.is_empty() {
            return Err(FormulaError::EmptyPalette);
        }

        let pressures = odorants.pressures(context)?;
        let (film, wanted) = (
            Film::of(self, &odorants, &pressures)?,
            odorants.shares(self),
        );
        let moments = HOURS
            .into_iter()
            .map(|hours| (hours, film.left(hours)))
            .filter(|(_, left)| {
                faded(&odorants, &wanted, left)
                    .iter()
                    .any(|&share| share > 0.0)
            })
            .collect_vec();
        let lasting = Array2::from_shape_fn((moments.len(), wanted.len()), |(time, place)| {
            odorants.say(place, moments[time].1[place], NOTES)
        });
        let says = &lasting * &ndarray::aview1(&wanted).powf(NOTES.dose);
        let totals = says
            .sum_axis(Axis(1))
            .mapv(|total| total.max(f64::MIN_POSITIVE));
        let freed = removed.iter().map(|it| it.amount).sum::<f64>() / self.total;
        let mut search = Search {
            odorants: &odorants,
            target: Sums {
                notes: (says.dot(&odorants.scores) / totals.view().insert_axis(Axis(1))).sqrt(),
                says: totals,
            },
            shares: vec![0.0; wanted.len()],
            sums: Sums {
                notes: Array2::zeros((moments.len(), odorants.outputs.len())),
                says: Array1::zeros(moments.len()),
            },
            used: HashMap::new(),
            room: (ROOM.0 * freed).clamp(ROOM.1, 1.0),
            lasting,
        };
        kept.iter()
            .filter(|it| it.amount > 0.0)
            .for_each(|it| search.add(&odorants.parts(it), &usage(it), it.amount / self.total));
        let chosen = search.run(&candidates, count, context)?.into_iter();
        let added = chosen.map(|(place, share)| {
            candidates[place]
                .ingredient
                .clone()
                .weighed(weighable(share * self.total))
        });
        let mut added = added
            .sorted_by(|a, b| b.amount.total_cmp(&a.amount))
            .collect_vec();
        let missing = freed * self.total - added.iter().map(|it| it.amount).sum::<f64>();
        let filler = (missing > 1e-9 * self.total).then(|| {
            Ingredient::of_molecule("dipropylene glycol", solvents::usual()).weighed(missing)
        });

        // The filler dilutes, and is not among the molecules that were scored.
        let scored = self.with(kept.iter().copied().chain(&added).cloned()).ok();
        let apart =
            |other: Option<&Formula>, hours: f64, left: &[f64]| -> Result<f64, FormulaError> {
                let Some(other) = other else { return Ok(1.0) };
                let theirs =
                    Film::of(other, &odorants, &pressures)?.left(hours * self.total / other.total);
                Ok(Panels::bundled().distance(
                    &odorants,
                    &faded(&odorants, &wanted, left),
                    &faded(&odorants, &odorants.shares(other), &theirs),
                ))
            };
        let rest = self.with(kept.iter().copied().cloned()).ok();
        let distance = |(hours, left): &(f64, Vec<f64>)| {
            Ok((
                *hours,
                apart(scored.as_ref(), *hours, left)?,
                rest.as_ref()
                    .map(|rest| apart(Some(rest), *hours, left))
                    .transpose()?,
            ))
        };
        let distances = moments
            .iter()
            .map(distance)
            .collect::<Result<_, FormulaError>>()?;
        added.extend(filler);
        let formula = self.with(kept.into_iter().chain(&added).cloned())?;
        Ok(Reformulation {
            target: self.clone(),
            check: brief
                .product
                .as_ref()
                .map(|product| formula.check(product, context))
                .transpose()?,
            removed: banished.iter().map(|it| it.name.clone()).collect(),
            formula,
            added,
            distances,
        })
    }
}
