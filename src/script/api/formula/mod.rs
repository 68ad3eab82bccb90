//! Formulas, and the questions about them.

mod arguments;

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{INT, Map};
use serde::{Deserialize, Serialize};
use sillage_base::suggest::some_of;
use sillage_core::data::units::Medium;
use sillage_core::formula::{
    self as blends, BlendSmell, Brief, Check, Drydown, Formula, Materials, Natural, ReadOptions,
    Reformulation, Setting, panel,
};
use sillage_core::host::files;
use sillage_core::identity::resolve;
use sillage_report::text::{Narrated, Style};

use super::arguments::{label as label_of, labels, number};
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::values::{AnyTable, Document, Listing};
use crate::script::{OrThrow, Outcome, export};

#[derive(Default, Serialize, Deserialize)]
struct Naming {
    name: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Tasting {
    medium: Option<Medium>,
    thresholds: BTreeMap<String, f64>,
}

#[derive(Serialize, Deserialize)]
struct Times {
    hours: Vec<f64>,
}

impl Default for Times {
    fn default() -> Self {
        Self {
            hours: blends::HOURS.to_vec(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Replacing {
    without: Vec<String>,
    count: Option<usize>,
}

#[export_module]
pub mod functions {
    /// A Formula, from a file, a Table, a map from names to amounts, or an array of pairs. An ingredient is a molecule, a
    /// solvent, one of the `naturals()`, another formula, or the name of another formula's file. Its dilution is in its
    /// name, as in "indole 10% DPG", or in a column. An unknown ingredient is an error. See help("Formula"). It takes
    /// the options of `read_table`, and:
    ///
    /// - `column` (found): the column of ingredients
    /// - `amount` (found): the column of amounts, which may be parts, weights, percentages, ppm or peak areas
    /// - `unit` (found): their unit, such as "g" or "ppm"
    /// - `materials` (none): a map that says what your own names stand for: a formula or a file, for a base or your analysis
    ///   of a natural; or another name or a SMILES
    /// - `skip_unknown` (false): go on without the unknown ingredients; each result then states their share
    /// - `name` (the file's): what to call it
    ///
    /// ```rhai
    /// formula(#{ "bergamot oil": 40, linalool: 10, "indole 10% DPG": 0.5 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn formula(call: NativeCallContext, source: Dynamic, options: Map) -> Outcome<Formula> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (reading, Naming { name }) =
            (arguments::reading(&mut options, &context)?, options.take()?);
        options.finish()?;
        let mut formula = arguments::formula(&source, reading, &context)?;
        formula.name = name.unwrap_or(formula.name);
        if formula.unit.as_deref() == Some("%") && (formula.total() - 100.0).abs() > 5.0 {
            context.job.warn(&format!(
                "the percentages of {} add up to {:.1}, so they are taken as parts",
                formula.name,
                formula.total()
            ));
        }
        Ok(formula)
    }

    /// A Table of the naturals that have a bundled composition: name, cas, identified (the percentage that the
    /// composition covers) and composition. The figures are typical, and model-labelled.
    ///
    /// ```rhai
    /// naturals().head(3)
    /// ```
    pub fn naturals() -> AnyTable {
        Natural::table().into()
    }

    /// What a formula smells of: its notes, the ratings that a panel would give it, and its intensity. Solvents only
    /// dilute. See help("FormulaSmell").
    ///
    /// - `dilution` (1): the dilution of the whole, at which the intensity is predicted
    ///
    /// ```rhai
    /// smell(formula(#{ "lavender oil": 30, coumarin: 10, geraniol: 5 }))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn smell(call: NativeCallContext, formula: Formula, options: Map) -> Outcome<BlendSmell> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let dilution = arguments::fraction(&mut options, "dilution")?;
        options.finish()?;
        formula.smell(dilution.unwrap_or(1.0), &context).or_throw()
    }

    /// Which ingredients give a formula a note, and the nearest changes of one dose with which it would gain or lose
    /// the note. Without a label, it explains the leading note. The result has the fields `label`, `score`, `threshold`,
    /// `present`, `base`, `left_out`, `text`, `writer` and `note`, and two Tables. `ingredients` has name, amount, odor_share, value
    /// (the Shapley value), without (the score without it) and through. `changes` has name, amount, factor and
    /// score. It takes the options of `summarize`. An LLM is told no ingredient and no amount.
    ///
    /// ```rhai
    /// why(formula(#{ "lemon oil": 60, linalool: 30, vanillin: 1 }), "citrus")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn why(
        call: NativeCallContext,
        formula: Formula,
        label: Dynamic,
        options: Map,
    ) -> Outcome<Document> {
        let context = Runtime::of(&call);
        let style: Style = Options::only(options, &context)?;
        let drivers = formula
            .why(label_of(&label)?.as_deref(), &context)
            .or_throw()?;
        Document::of_drivers(
            &Narrated::new(drivers, &style, context.llm.as_ref(), &context.job).or_throw()?,
        )
    }

    /// A Table of the odor value of each molecule in a formula, the largest first: its concentration over its detection
    /// threshold. The columns are name, amount, concentration, threshold, unit, source, odor_value and smiles.
    ///
    /// - `medium` ("water" for amounts such as ppm, and otherwise "air"): "air" or "water"
    /// - `dose` (0.001 in water, unless the amounts are concentrations such as ppm; otherwise 1): the formula's share of the liquid
    /// - `thresholds` (none): a map from molecules to your own thresholds, in µg/kg of water or ng/L of air
    ///
    /// ```rhai
    /// formula(#{ limonene: 80, "ethyl butyrate": 1, linalool: 2 }, #{ unit: "ppm" }).impact()
    /// ```
    #[rhai_fn(return_raw)]
    pub fn impact(call: NativeCallContext, formula: Formula, options: Map) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (Tasting { medium, thresholds }, dose) =
            (options.take()?, arguments::fraction(&mut options, "dose")?);
        options.finish()?;
        let thresholds = thresholds
            .into_iter()
            .map(|(name, own)| resolve(&name).map(|molecule| (molecule, own)));
        let thresholds = thresholds.try_collect().or_throw()?;
        let impact = formula.impact(
            &Setting {
                medium,
                dose,
                thresholds,
            },
            &context,
        );
        Ok(Listing::Impact(impact.or_throw()?).into())
    }

    /// What is left of a formula on a blotter, and what that smells of, hour by hour. `plot` draws it. See help("Drydown").
    ///
    /// - `hours` ([0, 1, 2, 4, 8, 24]): the times
    ///
    /// ```rhai
    /// formula(#{ "lemon oil": 60, linalool: 20, galaxolide: 10 }).drydown(#{ hours: [0, 4, 24] })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn drydown(call: NativeCallContext, formula: Formula, options: Map) -> Outcome<Drydown> {
        let context = Runtime::of(&call);
        let Times { hours } = Options::only(options, &context)?;
        formula.drydown(&hours, &context).or_throw()
    }

    /// Holds a formula against IFRA's standards, with what its naturals bring, and against the EU's prohibitions and
    /// its list of allergens. What cannot be checked is listed, and never passes. It is no safety assessment. See help("Check").
    ///
    /// - `category` ("4", fine fragrance): IFRA's category of the product, such as "5A" or "9"
    /// - `dose` (1): the share of the product that the formula is
    /// - `workbook` (the one from `sillage data fetch limits`): your own copy of IFRA's overview of its standards
    ///
    /// ```rhai,data
    /// formula(#{ "bergamot oil": 40, eugenol: 15, linalool: 45 }).check(#{ category: "4", dose: 0.2 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn check(call: NativeCallContext, formula: Formula, options: Map) -> Outcome<Check> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let product = arguments::product(&mut options)?.unwrap_or_default();
        options.finish()?;
        formula.check(&product, &context).or_throw()
    }

    /// The same formula without an ingredient, or without an array of them. What its naturals bring of it stays.
    ///
    /// ```rhai
    /// formula(#{ "lemon oil": 60, linalool: 40 }).without("linalool").len
    /// ```
    #[rhai_fn(return_raw)]
    pub fn without(formula: Formula, ingredients: Dynamic) -> Outcome<Formula> {
        formula.without(&labels(ingredients)?).or_throw()
    }

    /// The same formula with an amount of a molecule, a natural or another formula added to it.
    ///
    /// ```rhai
    /// formula(#{ "benzyl acetate": 60, linalool: 40 }).plus("indole 10%", 5).total
    /// ```
    #[rhai_fn(return_raw)]
    pub fn plus(formula: Formula, ingredient: Dynamic, amount: Dynamic) -> Outcome<Formula> {
        let mut materials = Materials::default();
        let label = arguments::ingredient(&ingredient, &mut materials)?.to_string();
        formula
            .plus(
                materials
                    .ingredient(&label)
                    .or_throw()?
                    .weighed(number(&amount)?),
            )
            .or_throw()
    }

    /// How different two formulas smell, as a panel would rate it: from 0, the same, to 1. Unrelated mixtures are about 0.5 apart.
    ///
    /// ```rhai
    /// let f = formula(#{ "benzyl acetate": 60, linalool: 40, indole: 1 });
    /// distance(f, f.without("indole"))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn distance(call: NativeCallContext, formula: Formula, other: Formula) -> Outcome<f64> {
        let context = Runtime::of(&call);
        let omissions = [&formula, &other].map(Formula::omission);
        omissions
            .iter()
            .flatten()
            .dedup()
            .for_each(|omission| context.job.warn(omission));
        formula.distance(&other, &context).or_throw()
    }

    /// Replaces some ingredients of a formula with a few materials, or matches the whole of it, so that it smells as
    /// nearly the same as it can, at the start and in the dry-down. To a fragrance it adds nothing that the EU prohibits. With any option
    /// of `check`, it also keeps IFRA's limits. See help("Reformulation").
    ///
    /// - `without` (all of them, for a match): an ingredient, or an array of them
    /// - `palette` (the bundled odorants and naturals): the materials to choose from, as a file, a Table or an array
    /// - `count` (3, or 8 for a match): the most materials to add
    ///
    /// ```rhai
    /// let f = formula(#{ lilial: 10, "phenethyl alcohol": 30, linalool: 20 });
    /// reformulate(f, #{ without: "lilial", palette: ["florol", "hydroxycitronellal", "cyclamen aldehyde", "vanillin"] })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn reformulate(
        call: NativeCallContext,
        formula: Formula,
        options: Map,
    ) -> Outcome<Reformulation> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (Replacing { without, count }, product) =
            (options.take()?, arguments::product(&mut options)?);
        let given = options
            .take_value("palette")
            .filter(|given| !given.is_unit());
        options.finish()?;
        // A shelf always has a few materials that are not known, and no answer depends on them.
        let reading = ReadOptions {
            is_palette: true,
            skip_unknown: true,
            ..ReadOptions::default()
        };
        let palette = given
            .map(|given| arguments::formula(&given, reading, &context))
            .transpose()?;
        let unknown = palette
            .iter()
            .flat_map(|palette| palette.left_out().0)
            .collect::<Vec<&str>>();
        if !unknown.is_empty() {
            context.job.warn(&format!(
                "these materials of the palette are not known, and are not used: {}",
                some_of(unknown)
            ));
        }
        formula
            .reformulate(
                &Brief {
                    without,
                    palette,
                    count,
                    product,
                },
                &context,
            )
            .or_throw()
    }

    /// Trains the models of a panel's profile and of distances on the public mixtures, and writes them to a file as they are
    /// bundled. It gives a Table of their correlations with the panels, on held-out mixtures.
    ///
    /// - `splits` (five random folds): a Table with a row for each pair of mixtures, whose columns say "test" for those to hold out;
    ///   with none, the distances are not scored
    ///
    /// ```rhai,data
    /// train_mixtures("mixtures.safetensors", #{ splits: [] })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn train_mixtures(call: NativeCallContext, path: &str, options: Map) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let splits = options
            .take_value("splits")
            .filter(|given| !given.is_unit());
        options.finish()?;
        let splits = splits.as_ref().map(export::table).transpose()?;
        let (bytes, trials) = panel::train(splits.as_ref(), &context).or_throw()?;
        files::write(Path::new(path), &bytes).or_throw()?;
        Ok(panel::Trial::table(&trials).into())
    }

    #[rhai_fn(name = "len", pure)]
    pub fn size(formula: &mut Formula) -> INT {
        formula.known().count() as INT
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn score_of(smell: &mut BlendSmell, label: &str) -> Outcome<f64> {
        Ok(smell.notes.scores[smell.notes.find(label).or_throw()?])
    }
}
