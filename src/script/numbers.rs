//! Numbers as a scientist expects them.
//!
//! In plain Rhai `1/2` is 0, `sqrt(4)` is an unknown function, and `1e-17 > 0.0` is false.

use std::any::TypeId;

use rhai::{Dynamic, Engine, FLOAT, INT};

use super::{Outcome, fail};

type Function = fn(FLOAT) -> FLOAT;
type Comparison = fn(&FLOAT, &FLOAT) -> bool;

const FUNCTIONS: [(&str, Function); 14] = [
    ("sqrt", FLOAT::sqrt),
    ("exp", FLOAT::exp),
    ("ln", FLOAT::ln),
    ("log", FLOAT::log10),
    ("sin", FLOAT::sin),
    ("cos", FLOAT::cos),
    ("tan", FLOAT::tan),
    ("asin", FLOAT::asin),
    ("acos", FLOAT::acos),
    ("atan", FLOAT::atan),
    ("sinh", FLOAT::sinh),
    ("cosh", FLOAT::cosh),
    ("tanh", FLOAT::tanh),
    ("to_radians", FLOAT::to_radians),
];

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", FLOAT::eq),
    ("!=", FLOAT::ne),
    ("<", FLOAT::lt),
    ("<=", FLOAT::le),
    (">", FLOAT::gt),
    (">=", FLOAT::ge),
];

pub(super) fn mend(engine: &mut Engine) {
    engine.set_fast_operators(false);
    for (name, function) in FUNCTIONS {
        engine.register_fn(name, move |x: INT| function(x as FLOAT));
    }
    for name in ["round", "floor", "ceiling", "ceil"] {
        engine.register_fn(name, |x: INT| x);
    }
    engine.register_fn("ceil", FLOAT::ceil);
    for (name, compare) in COMPARISONS {
        engine.register_fn(name, move |a: FLOAT, b: FLOAT| compare(&a, &b));
        engine.register_fn(name, move |a: FLOAT, b: INT| compare(&a, &(b as FLOAT)));
        engine.register_fn(name, move |a: INT, b: FLOAT| compare(&(a as FLOAT), &b));
    }
    engine.register_fn("log", |x: INT, base: INT| (x as FLOAT).log(base as FLOAT));
    engine.register_fn("log", |x: FLOAT, base: INT| x.log(base as FLOAT));
    engine.register_fn("log", |x: INT, base: FLOAT| (x as FLOAT).log(base));
    engine.register_fn("/", divide).register_fn("**", power);

    // These change the variable's type, which only a raw function can.
    for (name, operator) in [
        ("/=", divide as fn(INT, INT) -> Outcome<Dynamic>),
        ("**=", power),
    ] {
        engine.register_raw_fn(name, [TypeId::of::<INT>(); 2], move |_, arguments| {
            *arguments[0] = operator(arguments[0].as_int()?, arguments[1].as_int()?)?;
            Ok(())
        });
    }
}

fn divide(a: INT, b: INT) -> Outcome<Dynamic> {
    if b == 0 {
        return fail(format!("division by zero: {a} / {b}"));
    }
    Ok((a as FLOAT / b as FLOAT).into())
}

/// A whole number if the result is one and fits.
fn power(base: INT, exponent: INT) -> Outcome<Dynamic> {
    match u32::try_from(exponent)
        .ok()
        .and_then(|exponent| base.checked_pow(exponent))
    {
        Some(whole) => Ok(whole.into()),
        None if base == 0 && exponent < 0 => fail(format!("division by zero: 0 ** {exponent}")),
        None => Ok((base as FLOAT).powf(exponent as FLOAT).into()),
    }
}
