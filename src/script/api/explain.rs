//! Neighbors, counterfactuals and surrogates.

use rhai::Map;
use rhai::plugin::*;
use serde::{Deserialize, Serialize};
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_core::Context;
use sillage_core::explain::{
    Counterfactuals, FeatureKind, FitMethod, Lime, LimeOptions, Question, Search,
};
use sillage_core::neighbors::{Method, NeighborOptions, Space};

use super::arguments;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, AnyTable, Listing, ToScript};
use crate::script::{OrThrow, Outcome, fail};

/// The options of a surrogate. `method: "paper"` changes the fit and the defaults for the rest.
pub fn surrogate_options(options: &mut Options) -> Outcome<LimeOptions> {
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Method {
        #[default]
        Stoned,
        Edits,
        Paper,
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Given {
        method: Method,
        features: Option<FeatureKind>,
    }
    let Given { method, features } = options.take()?;
    let (fit, usual) = match method {
        Method::Edits => {
            options.default_to("method", "edits".into());
            (FitMethod::Select, FeatureKind::Groups)
        }
        Method::Stoned => (FitMethod::Select, FeatureKind::Groups),
        Method::Paper => (FitMethod::Paper, FeatureKind::Maccs),
    };
    if fit == FitMethod::Paper && !options.has("space") {
        options.default_to("plausible", false.into());
    }
    Ok(LimeOptions {
        features: features.unwrap_or(usual),
        fit,
    })
}

/// The remaining `options`: how to make neighbors, and the space if they give one instead.
pub fn neighborhood(
    base: &Molecule,
    mut options: Options,
    context: &Context,
) -> Outcome<(NeighborOptions, Option<Space>)> {
    let (given, library) = (options.take_value("space"), options.take_value("library"));
    let making: NeighborOptions = options.take()?;
    options.finish()?;
    let unset = NeighborOptions {
        seed: making.seed,
        ..NeighborOptions::default()
    };
    let space = match (given, library) {
        (None, None) => None,
        (Some(given), None) if making == unset => Some(given_space(base, &given, &context.job)?),
        (None, Some(library))
            if making
                == (NeighborOptions {
                    constraints: making.constraints.clone(),
                    ..unset
                }) =>
        {
            Some(
                Space::of_library(
                    base,
                    arguments::library(&library, context)?,
                    &making.constraints,
                    &context.job,
                )
                .or_throw()?,
            )
        }
        (None, _) => {
            return fail(
                "a library takes the options keep and avoid, and no others for making neighbors",
            );
        }
        _ => return fail("a space is already made, so it takes no options for making one"),
    };
    Ok((
        space
            .as_ref()
            .and_then(Space::options)
            .cloned()
            .unwrap_or(making),
        space,
    ))
}

fn given_space(base: &Molecule, given: &Dynamic, job: &Job) -> Outcome<Space> {
    if let Some(Listing::Neighbors(space)) = AnyTable::listing(given).as_deref()
        && space.base() == base
    {
        return Ok(space.clone());
    }
    match arguments::molecules(given, job)? {
        Some(molecules) => Ok(Space::of(base, molecules)),
        None => fail(format!(
            "a space is a Table, an array or a data set of molecules, not {}",
            kind(given)
        )),
    }
}

/// Fails if an option is given that belongs to the other method of making neighbors.
pub fn refuse_foreign_options(making: &NeighborOptions) -> Outcome<()> {
    let usual = NeighborOptions::default();
    let sampling = |it: &NeighborOptions| (it.samples, it.distinct, it.mutations);
    match making.method {
        Method::Stoned if making.steps != usual.steps => {
            fail("steps is an option of method: \"edits\"")
        }
        Method::Edits if sampling(making) != sampling(&usual) => {
            fail("edits are not sampled, so they take none of samples, distinct and mutations")
        }
        _ => Ok(()),
    }
}

/// The space that the remaining `options` give or describe.
fn space(base: &Molecule, options: Options, context: &Context) -> Outcome<Space> {
    let (making, given) = neighborhood(base, options, context)?;
    refuse_foreign_options(&making)?;
    given.map_or_else(|| Space::sample(base, &making, &context.job).or_throw(), Ok)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Edits {
    pub edits: Option<bool>,
}

fn question(
    model: &dyn sillage_core::model::Model,
    molecule: &Dynamic,
    label: &Dynamic,
    job: &Job,
) -> Outcome<Question> {
    Question::new(
        model,
        &arguments::molecule(molecule)?,
        arguments::label(label)?.as_deref(),
        job,
    )
    .or_throw()
}

#[export_module]
pub mod functions {
    /// A Table of distinct molecules near a molecule, the most similar first. `draws` is how
    /// many of the samples gave each, and `edits` says what makes it.
    ///
    /// - `method` ("stoned"): random changes to the molecule's SELFIES; or "edits", every named edit
    /// - `steps` (1): the most edits in one neighbor, 1 or 2
    /// - `library` (none): a file, a Table, an array or a data set, whose molecules to take instead
    /// - `keep` (none): a SMARTS or a group, or an array of them, that must stay
    /// - `avoid` (none): the same, that must be absent, and must not be released, as an aldehyde is by its acetal
    /// - `precursors` (false): allow what only releases an avoided group
    /// - `samples` (20000): the number of mutants to draw, up to a million; many repeat
    /// - `distinct` (all): the most distinct mutants to examine, of which some prove implausible; those
    ///   drawn often are preferred
    /// - `mutations` (2): the most changes in one mutant
    /// - `elements` (["C", "N", "O", "S"]): the elements that a change may add
    /// - `plausible` (true): lean toward small, likely changes, and drop mutants that gain an enol, a
    ///   peroxide or the like; false is STONED as published
    /// - `seed` (0): the seed of the changes
    ///
    /// ```rhai
    /// "linalool".neighbors(#{ samples: 500, elements: ["C", "O"] }).head(5)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn neighbors(
        call: NativeCallContext,
        molecule: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let space = space(
            &arguments::molecule(&molecule)?,
            Options::new(options, &context),
            &context,
        )?;
        Ok(Listing::Neighbors(space).into())
    }

    /// An array of up to so many distinct, plausible mutants of the bundled odorants.
    ///
    /// ```rhai
    /// generated(3)
    /// ```
    #[rhai_fn(return_raw)]
    pub fn generated(call: NativeCallContext, count: Dynamic) -> Outcome<Dynamic> {
        let context = Runtime::of(&call);
        sillage_core::neighbors::generated(
            arguments::count(&count)?,
            context.settings.seed,
            &context.job,
        )
        .or_throw()?
        .to_script()
    }

    /// A Table of the nearest neighbors on the other side of a label's threshold; for a grade, those of
    /// another grade; for any other number, those half a standard deviation away. They differ from
    /// each other. Named edits of what the molecule has are preferred, and so are known compounds, and those
    /// that flip few other labels. It takes the options of `neighbors`, and:
    ///
    /// - `edits` (true, unless a method, a space or a library is given): whether to try edits first
    /// - `count` (3): the most to give in each direction, up to 100
    /// - `direction` ("either"): "up", "down", "stronger" or "weaker"; a stronger molecule has a lower threshold
    /// - `by` (a clear change): the least change of a grade or an amount; for a threshold, 1 is ten times
    /// - `prohibited` (false): whether to give molecules that the EU or IFRA prohibits too
    /// - `space` (sampled): molecules already made, to search instead
    ///
    /// ```rhai
    /// model("scent").counterfactuals("hexanal", "green", #{ count: 2 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn counterfactuals(
        call: NativeCallContext,
        model: AnyModel,
        molecule: Dynamic,
        label: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let (job, mut options) = (&context.job, Options::new(options, &context));
        let wanted = options.take()?;
        let usual = !["method", "space", "library"]
            .iter()
            .any(|name| options.has(name));
        let Edits { edits } = options.take()?;
        model.with(&call, |model| {
            let (neighbors, space) =
                neighborhood(&arguments::molecule(&molecule)?, options, &context)?;
            model.expect(space.as_ref().map_or(&[], Space::neighbors));
            let question = question(model, &molecule, &label, job)?;
            let edits =
                edits.unwrap_or(usual || neighbors.method == Method::Edits && space.is_none());
            let search = Search {
                regulations: context.regulations(),
                edits,
                space: space.as_ref(),
                neighbors: &neighbors,
            };
            let found = Counterfactuals::find(model, question, search, wanted, job).or_throw()?;
            Ok(Listing::Counterfactuals(found).into())
        })
    }

    /// Fits a linear surrogate to a model's scores for a molecule's neighbors, and gives the features
    /// that significantly move them as `.findings`. It takes the options of `neighbors`, and:
    ///
    /// - `features` ("groups"): the vocabulary; or "maccs" or "ecfp"
    /// - `method` ("stoned"): "paper" is the published sampling, features and fit, whose t-statistics are exmol's
    /// - `space` (sampled): molecules already made, to fit to instead
    ///
    /// ```rhai
    /// model("scent").lime("gamma-nonalactone", "coconut").findings.select(["name", "effect"])
    /// ```
    #[rhai_fn(return_raw)]
    pub fn lime(
        call: NativeCallContext,
        model: AnyModel,
        molecule: Dynamic,
        label: Dynamic,
        options: Map,
    ) -> Outcome<Lime> {
        let context = Runtime::of(&call);
        let (job, mut options) = (&context.job, Options::new(options, &context));
        let fitting = surrogate_options(&mut options)?;
        model.with(&call, |model| {
            let space = space(&arguments::molecule(&molecule)?, options, &context)?;
            model.expect(space.neighbors());
            let question = question(model, &molecule, &label, job)?;
            Lime::fit(model, question, &space, fitting, job).or_throw()
        })
    }
}
