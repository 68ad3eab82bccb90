//! Whether a formula is within IFRA's limits, and what the EU's cosmetics regulation says of it.

mod ledger;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::ingredient::{Origin, Piece};
use super::{Formula, FormulaError, Kind, solvents};
use crate::Context;
use crate::identity::{cas_covering, name_or_smiles};
use crate::regulation;
use crate::regulation::{
    eu,
    ifra::{self, Rule},
};
use crate::table::{Cell, Table};
pub(super) use ledger::Ledger;

/// The categories of IFRA whose products are rinsed off.
const RINSED: [&str; 4] = ["6", "7A", "9", "10A"];
/// The percentage of a product above which an allergen goes on its label, if it is left on and if it is rinsed off.
const DECLARED_ABOVE: [f64; 2] = [0.001, 0.01];
/// Rounding must not put a dose that is just at its limit over it.
const TOLERANCE: f64 = 1e-9;

/// What a formula goes into.
#[derive(Clone, Debug)]
pub struct Product {
    /// IFRA's category, such as "4" or "5A".
    pub category: String,
    /// The share of the product that the formula is.
    pub dose: f64,
    /// IFRA's overview of its standards. If absent, it is the one in the data folder.
    pub workbook: Option<PathBuf>,
}

/// A fine fragrance that is all formula.
impl Default for Product {
    fn default() -> Self {
        Self {
            category: crate::regulation::FINE_FRAGRANCE.to_owned(),
            dose: 1.0,
            workbook: None,
        }
    }
}

/// A formula against one standard.
#[derive(Clone, Debug)]
pub struct Limit {
    /// The standard's name.
    pub name: String,
    /// The percentage of the product that falls under it.
    pub percent: f64,
    /// The most that it allows; 0 if it prohibits.
    pub limit: f64,
    /// The ingredients that bring it.
    pub from: Vec<String>,
}

impl Limit {
    /// Whether the percentage is allowed.
    pub fn is_within(&self) -> bool {
        self.percent <= self.limit * (1.0 + TOLERANCE)
    }
}

/// An allergen that must be on the label.
#[derive(Clone, Debug)]
pub struct Allergen {
    /// Its name there.
    pub name: String,
    /// The percentage of the product that it is.
    pub percent: f64,
}

/// A formula against the rules.
#[derive(Clone, Debug)]
pub struct Check {
    /// The formula.
    pub formula: Formula,
    /// The category, as IFRA writes it.
    pub category: String,
    /// The share of the product that the formula is.
    pub dose: f64,
    /// The latest amendment of IFRA's standards in the workbook.
    pub amendment: u32,
    /// Each standard that applies, the nearest to its limit first.
    pub limits: Vec<Limit>,
    /// The ingredients that the EU prohibits, each with its entry in Annex II.
    pub prohibited: Vec<(String, &'static str)>,
    /// The largest first.
    pub allergens: Vec<Allergen>,
    /// The standards that demand a purity or a way of making, which only the supplier can confirm.
    pub specifications: Vec<String>,
    /// What could not be checked, each as a name and a clause.
    pub unchecked: Vec<(String, String)>,
}

impl Check {
    /// No if anything is over its limit or prohibited. Otherwise yes, unless something could not be checked.
    pub fn passes(&self) -> Option<bool> {
        let is_within = self.prohibited.is_empty() && self.limits.iter().all(Limit::is_within);
        (!is_within || self.unchecked.is_empty()).then_some(is_within)
    }

    /// The highest dose at which IFRA's limits are kept; none at all if the EU prohibits an ingredient.
    pub fn max_dose(&self) -> f64 {
        self.limits
            .iter()
            .map(|it| self.dose * it.limit / it.percent)
            .fold(f64::from(self.prohibited.is_empty()), f64::min)
    }

    /// A row for each standard: name, percent, limit, within, from.
    pub fn table(&self) -> Table {
        let row = |it: &Limit| -> [Cell; 5] {
            [
                it.name.as_str().into(),
                it.percent.into(),
                it.limit.into(),
                it.is_within().into(),
                it.from.iter().cloned().collect(),
            ]
        };
        Table::new(
            ["name", "percent", "limit", "within", "from"],
            self.limits.iter().map(row),
        )
    }

    /// A row for each allergen: name, percent.
    pub fn allergen_table(&self) -> Table {
        Table::new(
            ["name", "percent"],
            self.allergens
                .iter()
                .map(|it| -> [Cell; 2] { [it.name.as_str().into(), it.percent.into()] }),
        )
    }
}

/// A check as it is added up.
struct Tally<'a> {
    ledger: &'a Ledger,
    /// By the standard, and whether the limit is that on what naturals bring of a prohibited material.
    limits: BTreeMap<(usize, bool), Limit>,
    prohibited: BTreeSet<(String, &'static str)>,
    specifications: BTreeSet<String>,
    unchecked: BTreeSet<(String, String)>,
}

impl Tally<'_> {
    fn cannot(&mut self, name: &str, reason: impl Into<String>) {
        self.unchecked.insert((name.to_owned(), reason.into()));
    }

    /// Counts a raw material of the ingredient `name`, which is this `percent` of the product.
    fn add(&mut self, name: &str, piece: &Piece, percent: f64) -> Result<(), FormulaError> {
        let (ledger, numbers) = (self.ledger, piece.cas());
        let loads = ledger.loads(piece);
        match (&piece.origin, piece.molecules.first()) {
            (Origin::Unknown(own), _) => self.cannot(own, "it is not known"),
            (Origin::Oil(oil), _) if oil.is_typical && ledger.annexed(piece).is_none() => self
                .cannot(
                    name,
                    "only its typical main constituents are known, and not IFRA's figures for it",
                ),
            (Origin::Oil(oil), _) if !oil.is_typical => {
                for (molecule, _) in piece
                    .molecules
                    .iter()
                    .filter(|part| eu::prohibition(cas_covering(&part.0)).is_some())
                {
                    self.cannot(
                        name,
                        format!(
                            "its analysis has {}, which the EU prohibits as an ingredient",
                            name_or_smiles(molecule)
                        ),
                    );
                }
            }
            (Origin::Neat, Some((molecule, _))) if solvents::pressure(molecule).is_none() => {
                if loads.is_empty() && regulation::is_alkynoate(molecule) {
                    self.cannot(
                        name,
                        "IFRA prohibits esters of 2-octynoic and 2-nonynoic acid as a class",
                    );
                } else if numbers.is_empty() {
                    self.cannot(name_or_smiles(molecule), "it has no known CAS number");
                }
            }
            _ => {}
        }
        self.prohibited
            .extend(eu::prohibition(numbers).map(|entry| (name.to_owned(), entry)));
        for load in loads.into_iter().filter(|load| load.share > 0.0) {
            let standard = &ledger.standards.all[load.standard];
            self.specifications.extend(
                (standard.has_specification && !load.is_natural).then(|| standard.name.clone()),
            );
            let is_tolerated = load.is_natural && matches!(standard.rule, Rule::Prohibited(_));
            match ledger.limit(load) {
                Some(limit) => {
                    let title = if is_tolerated {
                        format!("{}, from naturals", standard.name)
                    } else {
                        standard.name.clone()
                    };
                    let own = self
                        .limits
                        .entry((load.standard, is_tolerated))
                        .or_insert(Limit {
                            name: title,
                            percent: 0.0,
                            limit,
                            from: Vec::new(),
                        });
                    own.percent += percent * load.share;
                    own.from.extend(
                        (own.from.last().map(String::as_str) != Some(name))
                            .then(|| name.to_owned()),
                    );
                }
                None if is_tolerated => self.cannot(
                    name,
                    format!(
                        "it brings {}, which is prohibited as such and has no limit for naturals",
                        standard.name
                    ),
                ),
                None if standard.rule == Rule::Unread => {
                    self.cannot(name, format!("the limit for {} is in words", standard.name))
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The limits, with the one that all oils with furocoumarins share.
    fn limits(&mut self) -> Vec<Limit> {
        let standards = &self.ledger.standards.all;
        let among = |is: fn(&ifra::Standard) -> bool| {
            self.limits
                .iter()
                .filter(move |(key, _)| is(&standards[key.0]))
                .map(|(_, limit)| limit.clone())
                .collect_vec()
        };
        let (oils, joint) = (among(|it| it.is_of_furocoumarins), among(|it| it.is_joint));
        if joint.len() > 1 {
            self.cannot(
                &joint.iter().map(|it| &it.name).join("; "),
                "the notes of these standards may also limit their sum",
            );
        }
        let together = (oils.len() > 1).then(|| Limit {
            name: "Oils with furocoumarins together, as a percentage of their limits".to_owned(),
            percent: oils.iter().map(|it| 100.0 * it.percent / it.limit).sum(),
            limit: 100.0,
            from: oils.into_iter().flat_map(|it| it.from).collect(),
        });
        let all = self.limits.values().cloned().chain(together);
        all.sorted_by(|a, b| (b.percent / b.limit).total_cmp(&(a.percent / a.limit)))
            .collect()
    }
}

impl Formula {
    /// The allergens that the label of a product must have; nothing if the EU's list is not fetched.
    fn allergens(&self, ledger: &Ledger, context: &Context) -> Option<Vec<Allergen>> {
        let names = context.regulations().allergens()?;
        let named = |numbers: Vec<&str>| numbers.into_iter().find_map(|number| names.get(number));
        let mut percents = BTreeMap::<&String, f64>::new();
        for (piece, share) in self.pieces() {
            let mut own = piece
                .constituents()
                .iter()
                .filter_map(|(molecule, own)| Some((named(cas_covering(molecule))?, *own)))
                .into_grouping_map()
                .sum();
            own.extend(
                ledger
                    .annexed(piece)
                    .into_iter()
                    .flatten()
                    .filter_map(|(number, own)| Some((names.get(number)?, *own)))
                    .into_grouping_map()
                    .sum(),
            );
            own.extend(named(piece.cas()).map(|name| (name, 1.0)));
            own.into_iter().for_each(|(name, own)| {
                *percents.entry(name).or_default() += 100.0 * ledger.dose * share * own
            });
        }
        let least =
            DECLARED_ABOVE[usize::from(RINSED.contains(&ledger.standards.category.as_str()))];
        let declared = percents
            .into_iter()
            .filter(|&(_, percent)| percent > least * (1.0 + TOLERANCE));
        Some(
            declared
                .map(|(name, percent)| Allergen {
                    name: name.clone(),
                    percent,
                })
                .sorted_by(|a, b| b.percent.total_cmp(&a.percent))
                .collect(),
        )
    }

    /// Holds it against IFRA's standards and the EU's regulation, counting what its naturals bring.
    pub fn check(&self, product: &Product, context: &Context) -> Result<Check, FormulaError> {
        let ledger = Ledger::open(product, self.concentration(), context)?;
        let mut tally = Tally {
            ledger: &ledger,
            limits: BTreeMap::new(),
            prohibited: BTreeSet::new(),
            specifications: BTreeSet::new(),
            unchecked: BTreeSet::new(),
        };
        for it in self
            .ingredients()
            .iter()
            .filter(|it| it.amount > 0.0 || it.kind == Kind::Unknown)
        {
            context.job.check()?;
            for piece in &it.pieces {
                let name = match it.kind {
                    Kind::Blend => format!("{} in {}", piece.name(), it.name),
                    _ if it.solvent.as_deref() == Some(piece.name()) => {
                        format!("{} in {}", piece.name(), it.label())
                    }
                    _ => it.name.clone(),
                };
                tally.add(
                    &name,
                    piece,
                    100.0 * ledger.dose * piece.share * it.amount / self.total,
                )?;
            }
        }
        let allergens = self.allergens(&ledger, context);
        if allergens.is_none() {
            tally.cannot(
                "allergens",
                "the EU's list is not in the data folder: run `sillage data fetch limits`",
            );
        }
        Ok(Check {
            formula: self.clone(),
            category: ledger.standards.category.clone(),
            dose: ledger.dose,
            amendment: ledger.standards.amendment,
            limits: tally.limits(),
            prohibited: tally.prohibited.into_iter().collect(),
            allergens: allergens.unwrap_or_default(),
            specifications: tally.specifications.into_iter().collect(),
            unchecked: tally.unchecked.into_iter().collect(),
        })
    }
}
