//! Maps and clusters.

use serde_json::json;
use sillage_core::map::{Clustering, OdorMap};
use sillage_core::table::Table;

use super::value::{Field, Value, field};

impl Value for OdorMap {
    const NAME: &str = "OdorMap";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "points",
                "a Table of its molecules' rows, with their coordinates: pc1, pc2 or umap1, umap2",
                |map: &Self| map.rows(),
            ),
            field(
                "explained",
                "the share of the variance that each principal component explains",
                |map: &Self| map.components().map(|pca| pca.explained.clone()),
            ),
            field(
                "loadings",
                "a Table of each feature's weight in each principal component",
                Self::loadings,
            ),
            field(
                "trustworthiness",
                "how far the 15 nearest neighbors on the map are near in truth, from 0 to 1; judged on at most 500 molecules",
                Self::trustworthiness,
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table(&self.mapped.rows, &self.points))
    }
}

impl Value for Clustering {
    const NAME: &str = "Clustering";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "points",
                "a Table of the molecules' rows, with their cluster and coordinates",
                |it: &Self| it.rows(),
            ),
            field("count", "the number of clusters", Self::count),
            field(
                "silhouette",
                "how far the clusters stand apart, from -1 to 1",
                |it: &Self| it.silhouette,
            ),
            field("method", "how they were found", |it: &Self| {
                json!(it.options.method)
            }),
        ]
    }

    fn rows(&self) -> Option<Table> {
        self.map.rows()
    }
}
