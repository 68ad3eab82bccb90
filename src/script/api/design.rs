//! Design, smell-alikes and comparisons.

use itertools::Itertools;
use rhai::plugin::*;
use rhai::{Array, Map};
use serde::{Deserialize, Serialize};
use sillage_chem::Molecule;
use sillage_core::Context;
use sillage_core::design::{AlikeOptions, Alikes, Comparison, Design, DesignOptions};
use sillage_core::model::bundled;
use sillage_core::neighbors::{self, SeriesOptions};

use super::{arguments, model};
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::values::{AnyModel, AnyTable, Listing};
use crate::script::{OrThrow, Outcome};

/// The model that is `given`, or else the bundled ones that have `labels`.
fn chosen(given: Option<AnyModel>, labels: &[String], context: &Context) -> Outcome<AnyModel> {
    let labels = labels.iter().map(String::as_str).collect_vec();
    given.map_or_else(
        || context.scent_model_with(&labels).map(Into::into).or_throw(),
        Ok,
    )
}

fn side_by_side(
    call: &NativeCallContext,
    molecules: &[Molecule],
    mut options: Options,
    series: bool,
) -> Outcome<AnyTable> {
    #[derive(Default, Serialize, Deserialize)]
    struct Labels {
        labels: Vec<String>,
    }
    let context = Runtime::of(call);
    let Labels { labels } = options.take()?;
    let (given, dilution) = (model::given(&mut options)?, model::dilution(&mut options)?);
    options.finish()?;
    let model = match given {
        None if labels.is_empty() => context.usual_models().or_throw()?.into(),
        given => chosen(given, &labels, &context)?,
    };
    model::diluted(model, dilution.as_ref(), &context)?.with(call, |model| {
        let comparison =
            Comparison::of(model, molecules, &labels, series, &context.job).or_throw()?;
        Ok(Listing::Comparison(comparison).into())
    })
}

#[export_module]
pub mod functions {
    /// A Table of molecules that best meet a brief while the other notes stay. They are a few named edits away, or have a
    /// fragment replaced as in a pair of known odorants. The columns are smiles, edits, each goal's score, held, confidence,
    /// similarity, name, cas, status, difficulty (of making it, from 1 to 10), alerts and precedent (that pair). It proposes only
    /// what the model knows the like of. `save` writes it as an HTML page with drawings.
    ///
    /// - `more` (none): the labels to raise; a number such as "strength", "tenacity", "intensity" or "potency" can be among them
    /// - `less` (none): the labels to lower
    /// - `still` (none): the labels that must not fade; alone, it asks for analogs; with only `avoid`, the smell as a whole is kept
    /// - `keep` (none): a SMARTS or a group, or an array of them, that must stay
    /// - `avoid` (none): the same, that must be absent, and must not be released, as an aldehyde is by its acetal
    /// - `precursors` (false): allow what only releases an avoided group
    /// - `prohibited` (false): allow what the EU or IFRA prohibits
    /// - `replacements` (true): whether to replace fragments too
    /// - `unseen` (none): molecules from which no replacement is to be learned
    /// - `hold` (0.5): how alike the other notes must stay, from 0 to 1
    /// - `steps` (3): the most edits, up to 5
    /// - `count` (5): the most molecules to give
    /// - `elements` (["C", "N", "O", "S"]): the elements that an edit may add
    /// - `dilution` (0.001): the dilution at which "intensity" is a goal
    /// - `model` (the bundled ones that have the labels): a model, or its name or path
    ///
    /// ```rhai
    /// design("phenylacetaldehyde", #{ more: "rose", less: "green", keep: "c1ccccc1", avoid: "aldehyde", steps: 2 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn design(call: NativeCallContext, molecule: Dynamic, options: Map) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let (brief, given): (DesignOptions, _) = (options.take()?, model::given(&mut options)?);
        let (dilution, unseen) = (model::dilution(&mut options)?, options.take_value("unseen"));
        options.finish()?;
        let unseen = unseen.map_or(Ok(Vec::new()), |given| {
            arguments::one_or_more(&given, &context.job)
        })?;
        let molecule = arguments::molecule(&molecule)?;
        let model = chosen(
            given,
            &[&brief.more[..], &brief.less, &brief.still].concat(),
            &context,
        )?;
        model::diluted(model, dilution.as_ref(), &context)?.with(&call, |model| {
            let design = Design::search(model, &molecule, &brief, &unseen, &context).or_throw()?;
            Ok(Listing::Design(design).into())
        })
    }

    /// A Table of the molecules of a library that are predicted to smell most like one: smiles, name,
    /// likeness, similarity (of structure), notes, warning, cas, status, difficulty, alerts.
    ///
    /// - `library` (every known odorant): a file, a Table, an array, or a data set or its name
    /// - `by` ("profile"): or "embedding"
    /// - `keep` (none): a SMARTS or a group, or an array of them, that each must have
    /// - `avoid` (none): the same, that each must lack, and must not release
    /// - `precursors`, `prohibited` (false): as for `design`
    /// - `count` (10): the most to give
    /// - `model` ("scent"): a model, or its name or path
    ///
    /// ```rhai
    /// smells_like("Lilial", #{ avoid: "aldehyde", count: 3 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn smells_like(
        call: NativeCallContext,
        molecule: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let wanted: AlikeOptions = options.take()?;
        let (given, library) = (options.take_value("model"), options.take_value("library"));
        options.finish()?;
        let molecule = arguments::molecule(&molecule)?;
        let model = AnyModel::of(&given.unwrap_or_else(|| bundled::SCENT.into()))?;
        let library = library.map_or_else(
            || context.known_odorants().or_throw(),
            |given| arguments::library(&given, &context),
        )?;
        model.with(&call, |model| {
            let alikes = Alikes::find(model, &molecule, &library, &wanted, &context).or_throw()?;
            Ok(Listing::Alikes(alikes).into())
        })
    }

    /// Two molecules, or an array of them, side by side, as a Table that `plot` takes too.
    ///
    /// - `labels` (the five likeliest notes, and the numbers): what to compare
    /// - `dilution` (none): the dilution at which to compare the intensity too
    /// - `model` (those of `smell`): a model, or its name or path
    ///
    /// ```rhai
    /// compare(["geraniol", "citronellol", "linalool"])
    /// ```
    #[rhai_fn(name = "compare", return_raw)]
    pub fn several(call: NativeCallContext, molecules: Array, options: Map) -> Outcome<AnyTable> {
        let molecules: Vec<Molecule> = molecules.iter().map(arguments::molecule).try_collect()?;
        side_by_side(
            &call,
            &molecules,
            Options::new(options, &Runtime::of(&call)),
            false,
        )
    }

    #[rhai_fn(name = "compare", return_raw)]
    pub fn listed(call: NativeCallContext, molecules: AnyTable, options: Map) -> Outcome<AnyTable> {
        let molecules = arguments::one_or_more(&Dynamic::from(molecules), &Runtime::of(&call).job)?;
        side_by_side(
            &call,
            &molecules,
            Options::new(options, &Runtime::of(&call)),
            false,
        )
    }

    #[rhai_fn(name = "compare", return_raw)]
    pub fn two(
        call: NativeCallContext,
        molecule: Dynamic,
        other: Dynamic,
        options: Map,
    ) -> Outcome<AnyTable> {
        several(call, vec![molecule, other], options)
    }

    /// A molecule's homologous series, as a Table that `plot` takes too. It takes the options of
    /// `compare`, and:
    ///
    /// - `shorter` (3): the most carbons to take out of the chain or ring
    /// - `longer` (4): the most to add
    /// - `at` (the longest chain): a SMARTS or a group whose first CH2 or CH3 lies in the chain
    ///
    /// ```rhai
    /// plot(series("gamma-nonalactone", #{ labels: ["coconut", "peach"] }))
    /// ```
    #[rhai_fn(return_raw)]
    pub fn series(call: NativeCallContext, molecule: Dynamic, options: Map) -> Outcome<AnyTable> {
        let mut options = Options::new(options, &Runtime::of(&call));
        let wanted: SeriesOptions = options.take()?;
        side_by_side(
            &call,
            &neighbors::homologs(&arguments::molecule(&molecule)?, &wanted).or_throw()?,
            options,
            true,
        )
    }

    /// The words for each named edit.
    ///
    /// ```rhai
    /// edits().filter(|words| words.contains("ester"))
    /// ```
    pub fn edits() -> Array {
        neighbors::vocabulary().map(Dynamic::from).collect()
    }
}
