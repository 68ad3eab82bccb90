//! Maps of odor space, and clusters on them.

use std::sync::Arc;

use itertools::{Itertools, izip};
use ndarray::{Array2, Axis};
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_learn::OutOfRange;
use sillage_learn::partition::{self, Agreement, PartitionOptions};
use sillage_learn::project::{Pca, Umap, UmapOptions, trustworthiness};

use crate::data::Target;
use crate::explain::ExplainError;
use crate::model::Features;
use crate::table::{Cell, Table};

/// The most molecules that a map is fitted to. The work grows with their square.
const MAX_MOLECULES: usize = 20_000;
const MAX_DIMENSIONS: usize = 50;
/// The neighbors over which trustworthiness is measured.
const TRUSTED_NEIGHBORS: usize = 15;

/// Molecules, with the rows that they came in.
#[derive(Clone, Debug)]
pub struct MappedMolecules {
    /// The molecules.
    pub molecules: Vec<Molecule>,
    /// A row for each, with a `smiles` column.
    pub rows: Table,
    /// The number among those, if they are a data set's that has one.
    pub target: Option<Target>,
}

/// How molecules get their coordinates.
#[derive(Clone, Debug)]
pub enum Projection {
    /// By principal components.
    Pca(Pca),
    /// By UMAP.
    Umap(Arc<Umap>),
}

/// Molecules laid out so that similar ones lie together.
#[derive(Clone, Debug)]
pub struct OdorMap {
    /// The molecules that it was fitted to.
    pub mapped: MappedMolecules,
    /// What it reads of a molecule.
    pub features: Features,
    /// How that becomes coordinates.
    pub projection: Projection,
    /// The coordinates of those molecules.
    pub points: Array2<f64>,
    /// Their features.
    values: Arc<Array2<f64>>,
}

impl OdorMap {
    /// By principal components: this many, or as many as there are.
    pub fn pca(
        mapped: MappedMolecules,
        features: Features,
        dimensions: usize,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        OutOfRange::check_count("dimensions", dimensions, 2, MAX_DIMENSIONS)?;
        Self::new(mapped, features, job, |values| {
            let pca = Pca::fit(values.view(), dimensions.min(values.ncols()), job)?;
            Ok((pca.place(values.view()), Projection::Pca(pca)))
        })
    }

    /// By UMAP.
    pub fn umap(
        mapped: MappedMolecules,
        features: Features,
        options: UmapOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        options.check()?;
        Self::new(mapped, features, job, |values| {
            let umap = Umap::fit(values.clone(), options, job)?;
            Ok((umap.points(), Projection::Umap(umap.into())))
        })
    }

    fn new(
        mapped: MappedMolecules,
        features: Features,
        job: &Job,
        fit: impl FnOnce(&Array2<f64>) -> Result<(Array2<f64>, Projection), ExplainError>,
    ) -> Result<Self, ExplainError> {
        Self::check_size(mapped.molecules.len())?;
        let (features, values) = features.fitted(&mapped.molecules, Some(&mapped.rows), job)?;
        OutOfRange::check_count("the number of features", values.ncols(), 2, 10_000)?;
        let (points, projection) = fit(&values)?;
        Ok(Self {
            mapped,
            features,
            projection,
            points,
            values: values.into(),
        })
    }

    /// How far neighbors in the first two dimensions are neighbors in truth, from 0 to 1.
    pub fn trustworthiness(&self) -> Option<f64> {
        let neighbors = TRUSTED_NEIGHBORS.min((self.values.nrows() - 1) / 2);
        trustworthiness(
            self.values.view(),
            self.points.select(Axis(1), &[0, 1]).view(),
            neighbors,
            &Job::default(),
        )
        .ok()
    }

    /// Fails unless a map can be fitted to so many molecules.
    pub fn check_size(molecules: usize) -> Result<(), OutOfRange> {
        OutOfRange::check_count(
            "the number of molecules on a map",
            molecules,
            3,
            MAX_MOLECULES,
        )
    }

    /// The coordinates of other molecules on this map, which stays as it is.
    pub fn place(&self, mapped: &MappedMolecules, job: &Job) -> Result<Array2<f64>, ExplainError> {
        let values = self
            .features
            .of(&mapped.molecules, Some(&mapped.rows), job)?;
        Ok(match &self.projection {
            Projection::Pca(pca) => pca.place(values.view()),
            Projection::Umap(umap) => umap.place(values.view(), job)?,
        })
    }

    /// The principal components, if it is made of them.
    pub fn components(&self) -> Option<&Pca> {
        match &self.projection {
            Projection::Pca(pca) => Some(pca),
            Projection::Umap(_) => None,
        }
    }

    /// The names of its dimensions.
    pub fn axes(&self) -> Vec<String> {
        let prefix = if self.components().is_some() {
            "pc"
        } else {
            "umap"
        };
        (1..=self.points.ncols())
            .map(|number| format!("{prefix}{number}"))
            .collect()
    }

    /// Some rows with their coordinates.
    pub fn table(&self, rows: &Table, points: &Array2<f64>) -> Table {
        izip!(self.axes(), points.columns()).fold(rows.clone(), |rows, (axis, values)| {
            rows.with_new_column(&axis, values.iter().map(|&value| value.into()).collect())
        })
    }

    /// A row for each feature with its loading on each component, those of the first the largest first.
    pub fn loadings(&self) -> Option<Table> {
        let (pca, columns) = (self.components()?, self.features.columns());
        let ranked = izip!(columns, pca.components.columns())
            .sorted_by(|a, b| b.1[0].abs().total_cmp(&a.1[0].abs()));
        let rows = ranked.map(|(column, loadings)| {
            [column.name, column.meaning, column.theme]
                .map(Cell::from)
                .into_iter()
                .chain(loadings.iter().map(|&loading| loading.into()))
                .collect_vec()
        });
        Some(Table::new(
            ["name", "meaning", "theme"]
                .map(str::to_owned)
                .into_iter()
                .chain(self.axes()),
            rows,
        ))
    }
}

/// The clusters of the molecules on a map.
#[derive(Clone, Debug)]
pub struct Clustering {
    /// The map, whose rows have gained the column of clusters as their last.
    pub map: OdorMap,
    /// How they were found.
    pub options: PartitionOptions,
    /// The cluster of each molecule, if it is in one.
    pub clusters: Vec<Option<usize>>,
    /// The mean silhouette of those that are in one.
    pub silhouette: Option<f64>,
}

impl Clustering {
    /// Clusters the coordinates of a map.
    pub fn of(
        mut map: OdorMap,
        options: PartitionOptions,
        job: &Job,
    ) -> Result<Self, ExplainError> {
        let clusters = options.run(map.points.view(), job)?;
        let members = map.points.select(
            Axis(0),
            &clusters.iter().positions(Option::is_some).collect_vec(),
        );
        let silhouette = partition::silhouette(
            members.view(),
            &clusters.iter().flatten().copied().collect_vec(),
            job,
        )?;
        map.mapped.rows = map.mapped.rows.with_new_column(
            "cluster",
            clusters.iter().map(|&cluster| cluster.into()).collect(),
        );
        Ok(Self {
            map,
            options,
            clusters,
            silhouette,
        })
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.clusters.iter().flatten().unique().count()
    }

    /// How well the clusters agree with a class for each molecule. Being in no cluster counts as one more.
    pub fn agreement(&self, classes: &[String]) -> Agreement {
        Agreement::of(&izip!(&self.clusters, classes).collect_vec())
    }
}
