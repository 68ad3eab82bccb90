//! How a formula evaporates from a blotter.
//!
//! By Raoult's law each molecule leaves at `RATE × mole fraction × vapor pressure`. On a clock that runs at
//! `RATE / moles left`, each then decays by itself, as `exp(-pressure × clock)`, and the hours are a sum of such terms.

use itertools::{Itertools, chain, izip};
use sillage_learn::OutOfRange;

use super::odorants::{NOTES, Odorants};
use super::smell::Notes;
use super::{Formula, FormulaError, Ingredient, Kind};
use crate::Context;
use crate::table::{Cell, Table};

/// The moles that leave each gram on a blotter in an hour, for each pascal. It is the median of `1 / (weight × pressure × hours)`
/// over the materials that Good Scents followed to their end.
pub(crate) const RATE: f64 = 2.2e-5;
/// The hours that are shown unless the user chooses others.
pub const HOURS: [f64; 6] = [0.0, 1.0, 2.0, 4.0, 8.0, 24.0];
const MAX_HOURS: f64 = 1e5;
const MAX_MOMENTS: usize = 500;

/// The molecules of a formula on a blotter.
pub(super) struct Film<'a> {
    pressures: &'a [f64],
    /// Of each molecule, in a gram.
    moles: Vec<f64>,
}

impl<'a> Film<'a> {
    /// The unidentified part of a natural evaporates as the rest of it does.
    pub fn of(
        formula: &Formula,
        odorants: &Odorants,
        pressures: &'a [f64],
    ) -> Result<Self, FormulaError> {
        let mut moles = vec![0.0; pressures.len()];
        for (piece, share) in formula.pieces() {
            let identified: f64 = piece.molecules.iter().map(|part| part.1).sum();
            piece.molecules.iter().for_each(|(molecule, own)| {
                moles[odorants.place(molecule)] += share * own / identified
            });
        }
        for (moles, molecule) in izip!(&mut moles, &odorants.molecules).filter(|it| *it.0 > 0.0) {
            *moles /= molecule.weight()?;
        }
        Ok(Self { pressures, moles })
    }

    /// The share of each molecule that is left after so many hours.
    pub fn left(&self, hours: f64) -> Vec<f64> {
        let elapsed = |clock: f64| {
            izip!(&self.moles, self.pressures)
                .map(|(moles, pressure)| -moles * (-pressure * clock).exp_m1() / pressure)
                .sum::<f64>()
                / RATE
        };
        // Bisection of the clock's logarithm. At its upper end even an oil is gone.
        let (mut low, mut high) = (-60.0_f64, 60.0_f64);
        for _ in 0..56 {
            let middle = low.midpoint(high);
            *(if elapsed(middle.exp()) < hours {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        let clock = if hours > 0.0 { high.exp() } else { 0.0 };
        self.pressures
            .iter()
            .map(|pressure| (-pressure * clock).exp())
            .collect()
    }
}

/// A formula at one time.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The hours since it was put on the blotter.
    pub hours: f64,
    /// What it smells of then.
    pub notes: Notes,
    /// From 0 to 100, as if what is left were diluted to the first weight.
    pub intensity: f64,
    /// The share of the weight of its known ingredients that is left.
    pub left: f64,
    /// The share that is left of each of those, with its solvent or without.
    pub ingredients: Vec<[f64; 2]>,
    /// The say of each of those.
    pub says: Vec<f64>,
}

/// A formula hour by hour.
#[derive(Clone, Debug)]
pub struct Drydown {
    /// The formula.
    pub formula: Formula,
    /// In the order of the hours.
    pub moments: Vec<Moment>,
}

impl Drydown {
    /// A row for each time: hours, notes, intensity, left.
    pub fn table(&self) -> Table {
        let row = |it: &Moment| -> [Cell; 4] {
            [
                it.hours.into(),
                it.notes.present().collect(),
                it.intensity.into(),
                it.left.into(),
            ]
        };
        Table::new(
            ["hours", "notes", "intensity", "left"],
            self.moments.iter().map(row),
        )
    }

    /// A row for each time: hours, and a column for each note.
    pub fn score_table(&self) -> Table {
        let labels = self.moments[0]
            .notes
            .outputs
            .iter()
            .map(|output| output.label.as_str());
        let row = |it: &Moment| {
            chain(&[it.hours], &it.notes.scores)
                .map(|&number| Cell::from(number))
                .collect_vec()
        };
        Table::new(chain(["hours"], labels), self.moments.iter().map(row))
    }

    /// A row for each ingredient at each time: hours, name, left (of the material itself), its odor_share, and the amounts that remain and have
    /// evaporated, with its solvent.
    pub fn ingredient_table(&self) -> Table {
        let rows = self.moments.iter().flat_map(|moment| {
            izip!(self.formula.known(), &moment.ingredients, &moment.says).map(
                |(it, &[whole, own], &say)| -> [Cell; 6] {
                    [
                        moment.hours.into(),
                        it.name.as_str().into(),
                        own.into(),
                        say.into(),
                        (whole * it.amount).into(),
                        ((1.0 - whole) * it.amount).into(),
                    ]
                },
            )
        });
        Table::new(
            [
                "hours",
                "name",
                "left",
                "odor_share",
                "amount",
                "evaporated",
            ],
            rows,
        )
    }
}

/// The share of an ingredient that is left, with its solvents and without, given that of each molecule.
fn left_of(ingredient: &Ingredient, odorants: &Odorants, left: &[f64]) -> [f64; 2] {
    let of = |with_solvents: bool| {
        let pieces = ingredient.pieces.iter().filter(|piece| {
            piece
                .molecules
                .first()
                .is_some_and(|first| with_solvents || super::solvents::pressure(&first.0).is_none())
        });
        let (kept, all) = pieces.fold((0.0, 0.0), |(kept, all), piece| {
            let identified: f64 = piece.molecules.iter().map(|part| part.1).sum();
            let own: f64 = piece
                .molecules
                .iter()
                .map(|(molecule, share)| share * left[odorants.place(molecule)])
                .sum();
            (kept + piece.share * own / identified, all + piece.share)
        });
        (all > 0.0).then(|| kept / all)
    };
    let whole = of(true).unwrap_or(1.0);
    [whole, of(false).unwrap_or(whole)]
}

impl Formula {
    /// What is left of it after each of `hours`, and what that smells of.
    pub fn drydown(&self, hours: &[f64], context: &Context) -> Result<Drydown, FormulaError> {
        OutOfRange::check_count("the number of hours", hours.len(), 1, MAX_MOMENTS)?;
        hours
            .iter()
            .try_for_each(|&hours| OutOfRange::check("hours", hours, 0.0, MAX_HOURS))?;
        let odorants = Odorants::of_formulas([self], context)?;
        let (shares, pressures) = (odorants.shares(self), odorants.pressures(context)?);
        let film = Film::of(self, &odorants, &pressures)?;
        let known: f64 = self.known().map(|it| it.amount).sum();
        let moment = |&hours: &f64| {
            let left = film.left(hours);
            let now = faded(&odorants, &shares, &left);
            let weights = odorants.weights(&now, NOTES);
            // Each molecule fades alike in every ingredient, so it is shared out among them as at the start.
            let says = izip!(self.ingredients(), self.says(&odorants, &shares, &weights))
                .filter(|(it, _)| it.kind != Kind::Unknown);
            let says = says
                .map(|(_, parts)| parts.iter().map(|part| part.1).sum::<f64>() + 0.0)
                .collect();
            let ingredients = self
                .known()
                .map(|it| left_of(it, &odorants, &left))
                .collect_vec();
            Moment {
                hours,
                notes: Notes::of(&odorants, &weights),
                intensity: odorants.intensity(&now, 1.0),
                says,
                left: izip!(self.known(), &ingredients)
                    .map(|(it, left)| it.amount * left[0])
                    .sum::<f64>()
                    / known,
                ingredients,
            }
        };
        let hours = hours
            .iter()
            .copied()
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect_vec();
        let stage = context.job.stage("Drying down", hours.len());
        Ok(Drydown {
            formula: self.clone(),
            moments: context.install(|| stage.map(&hours, moment))?,
        })
    }
}

/// Below this intensity nothing is smelled.
const GONE: f64 = 1.0;

/// The `shares` that remain. Once the odorants have gone, neither their last traces nor a solvent has any notes.
pub(super) fn faded(odorants: &Odorants, shares: &[f64], left: &[f64]) -> Vec<f64> {
    let weights = odorants.weights(shares, NOTES);
    let remaining = izip!(shares, left, weights)
        .map(|(share, left, weight)| if weight > 0.0 { share * left } else { 0.0 })
        .collect_vec();
    let is_gone = left.iter().any(|&left| left < 1.0) && odorants.intensity(&remaining, 1.0) < GONE;
    if is_gone {
        vec![0.0; shares.len()]
    } else {
        remaining
    }
}
