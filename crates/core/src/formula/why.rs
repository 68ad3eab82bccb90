//! Which ingredients give a formula a note, and what change of dose would flip it.

use itertools::{Itertools, izip};

use super::odorants::{NOTES, Odorants};
use super::smell::{Notes, threshold};
use super::{Formula, FormulaError, Kind};
use crate::Context;
use crate::identity::name_or_smiles;
use crate::model::Output;
use crate::table::{Cell, Table};

/// A dose is changed by at most so many doublings or halvings, before the ingredient is taken out altogether. No more is
/// added than the whole formula weighs.
const MAX_DOUBLINGS: i32 = 7;
/// The steps within each. One step is 9% of a dose.
const STEPS: i32 = 8;
const MAX_CHANGES: usize = 3;

/// What one ingredient does for a note.
#[derive(Clone, Debug)]
pub struct Contribution {
    /// Its name.
    pub name: String,
    /// Its amount.
    pub amount: f64,
    /// Its say in the blend as a whole.
    pub say: f64,
    /// Its Shapley value. An ingredient that is left out is replaced by an average odorant of the same say.
    pub value: f64,
    /// In a natural or a base, the molecule that gives the most of that value.
    pub through: Option<String>,
    /// The score of the formula without it.
    pub without: f64,
}

/// Another dose of one ingredient, at which the formula gains the note or loses it.
#[derive(Clone, Debug)]
pub struct DoseChange {
    /// The ingredient.
    pub name: String,
    /// Its new amount.
    pub amount: f64,
    /// That over its present amount; 0 if it is taken out.
    pub factor: f64,
    /// The score then.
    pub score: f64,
}

/// Why a formula has a note, or has not.
#[derive(Clone, Debug)]
pub struct Drivers {
    /// The formula.
    pub formula: Formula,
    /// The note. Its usual score, with the Shapley values, adds up to the formula's.
    pub output: Output,
    /// The formula's score.
    pub score: f64,
    /// The score from which it has the note.
    pub threshold: f64,
    /// The largest value first.
    pub contributions: Vec<Contribution>,
    /// The smallest change first.
    pub changes: Vec<DoseChange>,
}

impl Drivers {
    /// Whether the formula has the note.
    pub fn is_present(&self) -> bool {
        self.score >= self.threshold
    }

    /// A row for each ingredient: name, amount, odor_share, value, without, through.
    pub fn table(&self) -> Table {
        let row = |it: &Contribution| -> [Cell; 6] {
            [
                it.name.as_str().into(),
                it.amount.into(),
                it.say.into(),
                it.value.into(),
                it.without.into(),
                it.through.as_deref().into(),
            ]
        };
        Table::new(
            [
                "name",
                "amount",
                "odor_share",
                "value",
                "without",
                "through",
            ],
            self.contributions.iter().map(row),
        )
    }

    /// A row for each change: name, amount, factor, score.
    pub fn change_table(&self) -> Table {
        let row = |it: &DoseChange| -> [Cell; 4] {
            [
                it.name.as_str().into(),
                it.amount.into(),
                it.factor.into(),
                it.score.into(),
            ]
        };
        Table::new(
            ["name", "amount", "factor", "score"],
            self.changes.iter().map(row),
        )
    }
}

/// The sums behind one score, which a change of one ingredient alters in only a few terms.
struct Sums<'a> {
    odorants: &'a Odorants,
    shares: &'a [f64],
    note: usize,
    /// Of the says, of their squares, and of each times its molecule's score.
    totals: [f64; 3],
}

impl<'a> Sums<'a> {
    fn terms(&self, place: usize, share: f64) -> [f64; 3] {
        let say = self.odorants.say(place, share, NOTES);
        [
            say,
            say * say,
            say * self.odorants.scores[[place, self.note]],
        ]
    }

    fn new(odorants: &'a Odorants, shares: &'a [f64], note: usize) -> Self {
        let mut sums = Self {
            odorants,
            shares,
            note,
            totals: [0.0; 3],
        };
        for (place, &share) in shares.iter().enumerate() {
            let terms = sums.terms(place, share);
            izip!(&mut sums.totals, terms).for_each(|(total, term)| *total += term);
        }
        sums
    }

    /// The score and the threshold with `factor` times an ingredient, whose `parts` are shares of the whole.
    fn with(&self, parts: &[(usize, f64)], factor: f64) -> (f64, f64) {
        let mut totals = self.totals;
        for &(place, part) in parts {
            let rest = Some(self.shares[place] - part)
                .filter(|&rest| rest > 1e-12 * part)
                .unwrap_or(0.0);
            izip!(
                &mut totals,
                self.terms(place, self.shares[place]),
                self.terms(place, rest + factor * part)
            )
            .for_each(|(total, old, new)| *total += new - old);
        }
        let ([says, squares, scored], output) = (totals, &self.odorants.outputs[self.note]);
        if says <= 1e-12 * self.totals[0] {
            return (0.0, output.threshold);
        }
        (
            (scored / says).clamp(0.0, 1.0),
            threshold(output, (squares / (says * says)).clamp(0.0, 1.0)),
        )
    }
}

impl Formula {
    /// Explains the note `label`, or else the leading one.
    pub fn why(&self, label: Option<&str>, context: &Context) -> Result<Drivers, FormulaError> {
        self.expect_odorants()?;
        let odorants = Odorants::of_formulas([self], context)?;
        let shares = odorants.shares(self);
        let weights = odorants.weights(&shares, NOTES);
        let notes = Notes::of(&odorants, &weights);
        let note = match label.or(notes.present().next()) {
            Some(label) => notes.find(label)?,
            None => notes.ranked().next().unwrap_or_default(),
        };
        let (sums, output, has) = (
            Sums::new(&odorants, &shares, note),
            &odorants.outputs[note],
            notes.has(note),
        );
        let steps = (1..=MAX_DOUBLINGS * STEPS).flat_map(|step| [-step, step]);
        let factors = steps
            .map(|step| (f64::from(step) / f64::from(STEPS)).exp2())
            .chain([0.0])
            .collect_vec();

        let (mut contributions, mut changes) = (Vec::new(), Vec::new());
        for (it, says) in izip!(self.ingredients(), self.says(&odorants, &shares, &weights))
            .filter(|(it, _)| it.kind != Kind::Unknown)
        {
            context.job.check()?;
            let parts = odorants
                .parts(it)
                .into_iter()
                .map(|(place, own)| (place, own * it.amount / self.total))
                .collect_vec();
            let say = says.iter().map(|part| part.1).sum::<f64>();
            // The game is additive, so each Shapley value is exact without trying any order.
            let values = says.iter().map(|&(place, say)| {
                (place, say * (odorants.scores[[place, note]] - output.usual))
            });
            let value = values.clone().map(|part| part.1).sum::<f64>();
            let leader = values
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .filter(|_| value > 0.0 && !matches!(it.kind, Kind::Molecule | Kind::Solvent));
            contributions.push(Contribution {
                name: it.name.clone(),
                amount: it.amount,
                say,
                value: value + 0.0,
                through: leader
                    .map(|(place, _)| name_or_smiles(&odorants.molecules[place]).to_owned()),
                without: sums.with(&parts, 0.0).0,
            });
            let mut outcomes = factors
                .iter()
                .enumerate()
                .filter(|(_, factor)| (*factor - 1.0) * it.amount <= self.total)
                .map(|(rank, &factor)| (rank, factor, sums.with(&parts, factor)));
            // The score must move the way of the verdict. A threshold that drifts with the blend's focus is no advice.
            let flip = outcomes.find(|&(_, _, (score, threshold))| {
                say > 0.0 && (score >= threshold) != has && (score < notes.scores[note]) == has
            });
            changes.extend(flip.map(|(rank, factor, (score, _))| {
                (
                    rank,
                    DoseChange {
                        name: it.name.clone(),
                        amount: factor * it.amount,
                        factor,
                        score,
                    },
                )
            }));
        }
        contributions.sort_by(|a, b| {
            b.value
                .total_cmp(&a.value)
                .then_with(|| a.name.cmp(&b.name))
        });
        changes.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
        Ok(Drivers {
            formula: self.clone(),
            output: output.clone(),
            score: notes.scores[note],
            threshold: notes.threshold(note),
            contributions,
            changes: changes
                .into_iter()
                .take(MAX_CHANGES)
                .map(|change| change.1)
                .collect(),
        })
    }
}
