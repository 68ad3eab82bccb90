//! Replacing an ingredient, or matching a whole formula, with a few materials of a palette.

mod search;

use itertools::{Itertools, izip};
use sillage_learn::OutOfRange;

use super::drydown::{Film, faded};
use super::limits::Ledger;
use super::odorants::Odorants;
use super::panel::Panels;
use super::{
    Check, Formula, FormulaError, Ingredient, Kind, Materials, Natural, Product, solvents,
};
use crate::Context;
use crate::data::odorants;
use crate::data::units::Medium;
use search::{Aim, Candidate, Search};

/// The hours at which the match is judged.
const HOURS: [f64; 3] = [0.0, 4.0, 24.0];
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

/// To some digits, and never more than it was, so that a limit that it keeps stays kept.
fn weighable(amount: f64, digits: i32) -> f64 {
    let digits = digits - 1 - amount.log10().floor() as i32;
    format!("{}e{}", (amount * 10f64.powi(digits)).floor(), -digits)
        .parse()
        .unwrap_or(amount)
}

impl Formula {
    /// One part of its main solvent, or else of the usual one.
    fn filler(&self) -> Ingredient {
        let own = self
            .known()
            .filter(|it| it.kind == Kind::Solvent && it.dilution == 1.0)
            .max_by(|a, b| a.amount.total_cmp(&b.amount));
        own.cloned().unwrap_or_else(solvents::usual)
    }

    /// A formula that smells as much like this one as the `brief` allows. Nothing that the EU prohibits in
    /// cosmetics is added, except to a food from the user's own palette.
    pub fn reformulate(
        &self,
        brief: &Brief,
        context: &Context,
    ) -> Result<Reformulation, FormulaError> {
        self.expect_odorants()?;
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
            .map(|product| Ledger::open(product, self.concentration(), context))
            .transpose()?;
        let usage = |it: &Ingredient| {
            ledger
                .as_ref()
                .map(|ledger| ledger.usage(it))
                .unwrap_or_default()
        };

        let palette = brief.palette.clone().map_or_else(usual_palette, Ok)?;
        // The EU's list is for cosmetics, and has flavourings such as acetaldehyde.
        let is_food = self.medium() == Medium::Water;
        let is_own_food = is_food && brief.palette.is_some() && brief.product.is_none();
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
            it.kind != Kind::Solvent && !returns && (is_own_food || !it.is_prohibited_in_eu())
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
            .take(if is_food { 1 } else { HOURS.len() })
            .map(|hours| (hours, film.left(hours)))
            .filter(|(_, left)| {
                faded(&odorants, &wanted, left)
                    .iter()
                    .any(|&share| share > 0.0)
            })
            .collect_vec();
        let freed = removed.iter().map(|it| it.amount).sum::<f64>() / self.total;
        let room = (ROOM.0 * freed).clamp(ROOM.1, 1.0);
        // A replacement must keep its balance with what stays. In a match of a concentrate only the proportions count, and where two
        // materials would do, the one that the target has is the safer.
        let aim = if places.is_empty() {
            Aim {
                count,
                room,
                strength_cost: if is_food { 0.05 } else { 0.002 },
                least_effect: 0.0,
                foreign_cost: 0.04,
            }
        } else {
            Aim {
                count,
                room,
                strength_cost: 0.05,
                least_effect: 0.03,
                foreign_cost: 0.0,
            }
        };
        let left = moments
            .iter()
            .map(|moment| moment.1.as_slice())
            .collect_vec();
        let mut search = Search::new(&odorants, &wanted, &left, aim);
        kept.iter()
            .filter(|it| it.amount > 0.0)
            .for_each(|it| search.add(&odorants.parts(it), &usage(it), it.amount / self.total));
        let chosen = search.run(&candidates, context)?;
        // A match for a concentrate weighs no more than its target.
        let excess = if kept.is_empty() && !is_food {
            chosen.iter().map(|own| own.1).sum::<f64>().max(1.0)
        } else {
            1.0
        };
        let added = chosen.into_iter().map(|(place, share)| {
            candidates[place]
                .ingredient
                .clone()
                .weighed(weighable(share / excess * self.total, 2))
        });
        let mut added = added
            .sorted_by(|a, b| b.amount.total_cmp(&a.amount))
            .collect_vec();
        let missing = freed * self.total - added.iter().map(|it| it.amount).sum::<f64>();
        let filler = (missing > 1e-9 * self.total && !is_food).then(|| {
            self.filler()
                .weighed(weighable(missing * (1.0 + 1e-12), 10))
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
