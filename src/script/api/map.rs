//! Maps and clusters.

use itertools::Itertools;
use ndarray::Array2;
use rhai::Map;
use rhai::plugin::*;
use serde::{Deserialize, Serialize};
use sillage_base::suggest::hint;
use sillage_core::Context;
use sillage_core::data::{self, Dataset};
use sillage_core::identity::name_or_smiles;
use sillage_core::map::{Clustering, MappedMolecules, OdorMap};
use sillage_core::model::{Encoding, Features, Model, bundled, find_output};
use sillage_core::table::{Cell, Table};
use sillage_learn::partition::PartitionOptions;
use sillage_report::picture::Picture;
use sillage_report::views;
use sillage_report::views::map::Colouring;

use super::arguments;
use super::plot::labelled;
use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::kind;
use crate::script::values::{AnyModel, AnyTable, Listing};
use crate::script::{OrThrow, Outcome, fail};

/// The most marked molecules that each get a shape and a name.
const MAX_NAMED: usize = 5;
/// The principal components that are clustered, unless a map is given.
const CLUSTERED_DIMENSIONS: usize = 10;

/// Some molecules with their rows, from anything that has molecules.
fn mapped(value: &Dynamic, context: &Context) -> Outcome<MappedMolecules> {
    let of_data = |data: &Dataset| MappedMolecules {
        molecules: data.molecules(),
        rows: data.table(),
        target: data.target().cloned(),
    };
    if let Some(data) = value.read_lock::<Dataset>() {
        return Ok(of_data(&data));
    } else if value.is_string() && data::public::catalog::find(&value.to_string()).is_ok() {
        return Ok(of_data(
            &context
                .dataset(&value.to_string(), &Default::default())
                .or_throw()?,
        ));
    }
    let molecules = arguments::one_or_more(value, &context.job)?;
    let plain = || {
        Table::new(
            ["smiles"],
            molecules.iter().map(|molecule| [molecule.into()]),
        )
    };
    Ok(MappedMolecules {
        rows: arguments::rows(value).unwrap_or_else(plain),
        target: None,
        molecules,
    })
}

/// The molecules of a map, and the features that the options ask for.
fn subject(
    molecules: &Dynamic,
    mut options: Options,
    context: &Context,
) -> Outcome<(MappedMolecules, Features)> {
    #[derive(Default, Serialize, Deserialize)]
    struct Reading {
        encoder: Vec<Encoding>,
        columns: Vec<String>,
    }
    let (
        Reading {
            mut encoder,
            columns,
        },
        model,
    ) = (options.take()?, options.take_value("model"));
    options.finish()?;
    arguments::size(molecules)
        .map_or(Ok(()), OdorMap::check_size)
        .or_throw()?;
    let (mapped, plain) = (
        mapped(molecules, context)?,
        encoder.is_empty() && columns.is_empty(),
    );
    OdorMap::check_size(mapped.molecules.len()).or_throw()?;
    let features = match model.as_ref().map(AnyModel::of).transpose()? {
        Some(AnyModel::Trained(model)) if plain => Features::learned(model),
        Some(_) => {
            return fail(
                "a map of an embedding takes one trained model, and no encoder or columns",
            );
        }
        None => {
            encoder.extend(plain.then_some(Encoding::Descriptors));
            Features::encoded(encoder, &columns, &mapped.rows).or_throw()?
        }
    };
    Ok((mapped, features))
}

/// What `by` says of each molecule: a column, a label that the rows record, or a bundled model's score.
fn classes(mapped: &MappedMolecules, by: &str, context: &Context) -> Outcome<(String, Vec<Cell>)> {
    let rows = &mapped.rows;
    if let Ok(cells) = rows.column(by) {
        let levels = mapped
            .target
            .iter()
            .filter(|target| target.name == by)
            .flat_map(|target| &target.levels)
            .collect_vec();
        let named = |cell: &Cell| {
            Some(format!("{cell} {}", levels.get(cell.as_number()? as usize)?).into())
        };
        return Ok((
            by.to_owned(),
            cells
                .map(|cell| named(cell).unwrap_or_else(|| cell.clone()))
                .collect(),
        ));
    }
    let has = |cell: &Cell| matches!(cell, Cell::List(labels) if labels.contains(&by.into()));
    let verdict = |has: bool| {
        Cell::from(if has {
            by.to_owned()
        } else {
            format!("not {by}")
        })
    };
    if let Some(recorded) = rows
        .column("labels")
        .ok()
        .map(|cells| cells.map(has).collect_vec())
        .filter(|recorded| recorded.contains(&true))
    {
        return Ok((
            format!("recorded {by}"),
            recorded.into_iter().map(verdict).collect(),
        ));
    }
    let Some(model) = bundled::with_label(by) else {
        let labels = bundled::labels();
        return fail(format!(
            "there is no column or label \"{by}\"{}",
            hint(by, rows.columns().iter().chain(&labels).map(String::as_str))
        ));
    };
    let index = find_output(model.name(), model.outputs(), Some(by)).or_throw()?;
    let (output, scores) = (
        &model.outputs()[index],
        model.score(&mapped.molecules, &context.job).or_throw()?,
    );
    let class = |&score: &f64| match output.level(score) {
        Some(level) => format!("{} {level}", score.round()).into(),
        None if output.is_yes_or_no() => verdict(output.accepts(score)),
        None => score.into(),
    };
    Ok((
        format!("predicted {by}"),
        scores.column(index).iter().map(class).collect(),
    ))
}

/// The points to mark. Counterfactuals and designs bring the molecule that they start from.
fn marks(map: &OdorMap, value: &Dynamic, context: &Context) -> Outcome<Vec<(String, Array2<f64>)>> {
    let listing = AnyTable::listing(value);
    let origin = match listing.as_deref() {
        Some(Listing::Counterfactuals(found)) => {
            Some((found.question.molecule(), "counterfactuals"))
        }
        Some(Listing::Design(design)) => Some((&design.base.molecule, "proposals")),
        _ => None,
    };
    let place = |value: &Dynamic| map.place(&mapped(value, context)?, &context.job).or_throw();
    let (marked, points) = (mapped(value, context)?.molecules, place(value)?);
    Ok(match origin {
        Some((base, name)) => vec![
            (
                name_or_smiles(base).to_owned(),
                place(&Dynamic::from(base.clone()))?,
            ),
            (name.to_owned(), points),
        ],
        None if marked.len() > MAX_NAMED => vec![("marked".to_owned(), points)],
        None => marked
            .iter()
            .enumerate()
            .map(|(row, molecule)| {
                (
                    name_or_smiles(molecule).to_owned(),
                    points.select(ndarray::Axis(0), &[row]),
                )
            })
            .collect(),
    })
}

fn plot(
    call: &NativeCallContext,
    map: &OdorMap,
    usual: Option<Colouring>,
    options: &mut Options,
) -> Outcome<Picture> {
    let context = Runtime::of(call);
    let [by, behind, mark] = ["by", "behind", "mark"].map(|name| options.take_value(name));
    let by = arguments::label(&by.unwrap_or_default())?
        .map(|by| classes(&map.mapped, &by, &context))
        .transpose()?;
    let behind = behind
        .map(|others| {
            map.place(&mapped(&others, &context)?, &context.job)
                .or_throw()
        })
        .transpose()?;
    let marks = mark.map(|value| marks(map, &value, &context)).transpose()?;
    Ok(views::map::plot(
        map,
        by.map(|(title, cells)| Colouring::of(title, &cells))
            .or(usual)
            .as_ref(),
        behind.as_ref(),
        &marks.unwrap_or_default(),
    ))
}

#[export_module]
pub mod functions {
    /// An OdorMap of the principal components of a data set, a Table or an array of molecules.
    ///
    /// - `encoder` ("descriptors"): or "morgan", "maccs", "rdkit", "torsions" or "atom_pairs"; or several
    /// - `columns` (none): columns of the Table that are features
    /// - `model` (none): "scent" or another model of nets, whose embedding to map instead
    /// - `dimensions` (2): the number of components, up to 50
    ///
    /// ```rhai
    /// let map = pca(odorants());
    /// [map.explained, map.loadings.head(3).meaning]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn pca(call: NativeCallContext, molecules: Dynamic, options: Map) -> Outcome<OdorMap> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let dimensions = options
            .take_value("dimensions")
            .map_or(Ok(2), |given| arguments::count(&given))?;
        let (mapped, features) = subject(&molecules, options, &context)?;
        OdorMap::pca(mapped, features, dimensions, &context.job).or_throw()
    }

    /// An OdorMap by UMAP, which keeps neighbors together; distances between its islands mean little.
    /// It takes `encoder`, `columns` and `model` as `pca` does, and:
    ///
    /// - `neighbors` (15): the size of a molecule's neighborhood
    /// - `min_distance` (0.1): how close points may lie
    /// - `seed` (0): the seed of the layout
    ///
    /// ```rhai
    /// umap(odorants(), #{ model: "scent" }).plot(#{ by: "fruity", mark: "vanillin" })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn umap(call: NativeCallContext, molecules: Dynamic, options: Map) -> Outcome<OdorMap> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let wanted = options.take()?;
        let (mapped, features) = subject(&molecules, options, &context)?;
        OdorMap::umap(mapped, features, wanted, &context.job).or_throw()
    }

    /// A Table of where other molecules lie on a map, which stays as it is.
    ///
    /// ```rhai
    /// pca(odorants()).place(["CCCCCCCC#N", "c1ccsc1"])
    /// ```
    #[rhai_fn(return_raw)]
    pub fn place(call: NativeCallContext, map: OdorMap, molecules: Dynamic) -> Outcome<AnyTable> {
        let context = Runtime::of(&call);
        let mapped = mapped(&molecules, &context)?;
        Ok(map
            .table(&mapped.rows, &map.place(&mapped, &context.job).or_throw()?)
            .into())
    }

    /// The plot of an OdorMap or a Clustering.
    ///
    /// - `by` (none, or the cluster): a column or a label to colour by; one that is not recorded is predicted
    /// - `behind` (none): other molecules, to lie behind in grey
    /// - `mark` (none): molecules, counterfactuals or a design, to stand out
    ///
    /// ```rhai
    /// let flips = model("scent").counterfactuals("hexanal", "green");
    /// pca("hexanal".neighbors(#{ samples: 1000 })).plot(#{ by: "green", mark: flips })
    /// ```
    #[rhai_fn(name = "plot", return_raw)]
    pub fn plot_map(call: NativeCallContext, map: OdorMap, options: Map) -> Outcome<Picture> {
        labelled(&call, options, |options| plot(&call, &map, None, options))
    }

    #[rhai_fn(name = "plot", return_raw)]
    pub fn plot_clusters(
        call: NativeCallContext,
        clusters: Clustering,
        options: Map,
    ) -> Outcome<Picture> {
        labelled(&call, options, |options| {
            plot(
                &call,
                &clusters.map,
                Some(views::map::colouring(&clusters)),
                options,
            )
        })
    }

    /// Clusters the coordinates of an OdorMap, or the first ten principal components of some molecules.
    /// For those it takes the options of `pca`, and:
    ///
    /// - `method` ("kmeans"): or "mixture", "dbscan", "agglomerative" or "spectral"
    /// - `count` (4): the number of clusters; "dbscan" finds its own
    /// - `neighbors` (10): for "dbscan" and "spectral", the size of a molecule's neighborhood
    /// - `distance` (the median reach of a neighborhood): for "dbscan", how far it may reach
    /// - `seed` (0): the seed of the first centres
    ///
    /// ```rhai
    /// cluster(odorants(), #{ model: "scent", count: 6 })
    /// ```
    #[rhai_fn(return_raw)]
    pub fn cluster(
        call: NativeCallContext,
        molecules: Dynamic,
        options: Map,
    ) -> Outcome<Clustering> {
        let context = Runtime::of(&call);
        let mut options = Options::new(options, &context);
        let wanted: PartitionOptions = options.take()?;
        arguments::size(&molecules)
            .map_or(Ok(()), |size| wanted.check(size))
            .or_throw()?;
        let map = match molecules.read_lock::<OdorMap>() {
            Some(map) => options.finish().map(|()| map.clone())?,
            None => {
                let dimensions = options
                    .take_value("dimensions")
                    .map_or(Ok(CLUSTERED_DIMENSIONS), |given| arguments::count(&given))?;
                let (mapped, features) = subject(&molecules, options, &context)?;
                OdorMap::pca(mapped, features, dimensions, &context.job).or_throw()?
            }
        };
        Clustering::of(map, wanted, &context.job).or_throw()
    }

    /// How well clusters recover a column or a label, as a map: `ari` (the adjusted Rand index), `nmi` and
    /// `ami` (the normalized and the adjusted mutual information). 1 is fully, and 0 is not at all.
    ///
    /// ```rhai
    /// cluster(odorants().add_column("ring", |row| row.has("[R]")), #{ count: 2 }).recovers("ring")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn recovers(call: NativeCallContext, clusters: Clustering, by: Dynamic) -> Outcome<Map> {
        let Some(by) = arguments::label(&by)? else {
            return fail(format!(
                "expected a column or a label in a string, not {}",
                kind(&by)
            ));
        };
        let (_, cells) = classes(&clusters.map.mapped, &by, &Runtime::of(&call))?;
        let found = clusters.agreement(&cells.iter().map(Cell::to_string).collect_vec());
        Ok([("ari", found.ari), ("nmi", found.nmi), ("ami", found.ami)]
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect())
    }
}
