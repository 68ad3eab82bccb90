//! Reading formulas, and the options of the questions about them.

use std::path::PathBuf;

use itertools::Itertools;
use rhai::{Array, Dynamic, Map};
use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;
use sillage_core::Context;
use sillage_core::formula::{Formula, Materials, Product, ReadOptions};
use sillage_core::table::{Cell, Sheet, Table};

use super::super::{arguments, model};
use crate::script::options::Options;
use crate::script::types::kind;
use crate::script::{OrThrow, Outcome, export, fail};

/// What a formula is called that has no file and no name.
const UNNAMED: &str = "the formula";

#[derive(Default, Serialize, Deserialize)]
struct Reading {
    column: Option<String>,
    amount: Option<String>,
    unit: Option<String>,
    skip_unknown: bool,
}

/// The options of `formula`.
pub fn reading(options: &mut Options, context: &Context) -> Outcome<ReadOptions> {
    let Reading {
        column,
        amount,
        unit,
        skip_unknown,
    } = options.take()?;
    let given = options
        .take_value("materials")
        .unwrap_or_else(|| Map::new().into());
    let Some(given) = given.read_lock::<Map>() else {
        return fail(
            r#"materials is a map from names to formulas or files, as in #{ "lemon oil": "lot-12.csv" }"#,
        );
    };
    let plain = ReadOptions {
        skip_unknown,
        ..ReadOptions::default()
    };
    let define = |value: &Dynamic| match value.as_immutable_string_ref() {
        Ok(text) => Materials::define(&text, &plain, &context.job).or_throw(),
        Err(_) => formula(value, plain.clone(), context),
    };
    let materials = given
        .iter()
        .map(|(name, value)| Ok((name.to_string(), define(value)?)));
    Ok(ReadOptions {
        column,
        amount,
        unit,
        materials: Materials(materials.collect::<Outcome<_>>()?),
        file: options.take()?,
        ..plain
    })
}

/// The cell that names an ingredient. A formula joins the `materials`, under a name that none of them has.
pub fn ingredient(value: &Dynamic, materials: &mut Materials) -> Outcome<Cell> {
    let Some(inner) = value.read_lock::<Formula>() else {
        return if value.is_string() || value.is::<Molecule>() {
            Ok(export::cell(value)?.to_string().into())
        } else {
            fail(format!(
                "an ingredient is a name, a molecule or a formula, not {}",
                kind(value)
            ))
        };
    };
    let taken = materials.0.iter().map(|own| own.0.clone()).collect_vec();
    let name = sillage_core::table::free_name(
        if inner.name == UNNAMED {
            "accord"
        } else {
            &inner.name
        },
        &taken,
    );
    materials.0.push((name.clone(), inner.clone()));
    Ok(name.into())
}

/// The rows of a map from names to amounts, of an array of such pairs, or of an array of ingredients for a palette.
fn listed(value: &Dynamic, options: &mut ReadOptions) -> Outcome<Table> {
    let pair = |item: &Dynamic| match item.read_lock::<Array>().as_deref().map(Vec::as_slice) {
        Some([name, amount]) => Ok((name.clone(), amount.clone())),
        None if options.is_palette => Ok((item.clone(), Dynamic::from(1.0))),
        _ => fail(
            r#"each item of a formula is an ingredient with its amount, as in [["linalool", 40], ["lemon oil", 60]]"#,
        ),
    };
    let pairs: Vec<(Dynamic, Dynamic)> =
        match (value.read_lock::<Map>(), value.read_lock::<Array>()) {
            (Some(map), _) => map
                .iter()
                .map(|(name, amount)| (name.to_string().into(), amount.clone()))
                .collect(),
            (_, Some(items)) => items.iter().map(pair).try_collect()?,
            _ => {
                return fail(format!(
                    "a formula is made from a file, a map, a Table or an array of pairs, not {}",
                    kind(value)
                ));
            }
        };
    let row = |(name, amount): &(Dynamic, Dynamic)| {
        Ok([
            ingredient(name, &mut options.materials)?,
            export::cell(amount)?,
        ])
    };
    Ok(Table::new(
        ["name", "amount"],
        pairs.iter().map(row).collect::<Outcome<Vec<_>>>()?,
    ))
}

/// A Formula, or what one is made from.
pub fn formula(value: &Dynamic, mut options: ReadOptions, context: &Context) -> Outcome<Formula> {
    if let Some(formula) = value.read_lock::<Formula>() {
        return Ok(formula.clone());
    } else if value.is_string() {
        return Formula::open(value.to_string().as_ref(), &options, &context.job).or_throw();
    }
    let rows = arguments::rows(value).filter(|_| !value.is_map());
    let rows = rows.map_or_else(|| listed(value, &mut options), Ok)?;
    Formula::read(&Sheet::of(UNNAMED, &rows), &options, &context.job).or_throw()
}

/// An option that is a fraction, such as 0.2 or "20%".
pub fn fraction(options: &mut Options, name: &str) -> Outcome<Option<f64>> {
    let given = options.take_value(name).filter(|given| !given.is_unit());
    let read = |given: Dynamic| {
        let advice = |_| {
            fail(format!(
                "the option \"{name}\" cannot be {given}: it takes a fraction above 0 and up to 1, such as 0.2, or \"20%\""
            ))
        };
        model::level(&given)?.dilution().or_else(advice)
    };
    given.map(read).transpose()
}

#[derive(Default, Serialize, Deserialize)]
struct Rules {
    workbook: Option<PathBuf>,
}

/// The product that the options `category`, `dose` and `workbook` describe; nothing if none of them is given.
pub fn product(options: &mut Options) -> Outcome<Option<Product>> {
    let category = options
        .take_value("category")
        .filter(|given| !given.is_unit());
    let (dose, Rules { workbook }) = (fraction(options, "dose")?, options.take()?);
    let usual = Product::default();
    Ok(
        (category.is_some() || dose.is_some() || workbook.is_some()).then(|| Product {
            category: category.map_or(usual.category, |given| given.to_string()),
            dose: dose.unwrap_or(usual.dose),
            workbook,
        }),
    )
}
