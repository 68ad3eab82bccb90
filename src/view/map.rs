//! Maps, clusters and studies.

use itertools::{Itertools, izip};
use ndarray::Array2;

use super::picture::{Picture, Plot, Role, Series};
use super::{Block, View, number};
use crate::data::known::name_or_smiles;
use crate::explain::{Clustering, OdorMap};
use crate::learn::metrics::mean;
use crate::learn::tune::Study;
use crate::table::{Cell, Table, free_name};
use crate::text::english::{counted, percent};

/// The features that are named for each component, and the molecules for each cluster.
const NAMED: usize = 3;

/// Classes in the order of their colours, and the place among them of each molecule's.
#[derive(Clone, Debug, Default)]
pub struct Colouring {
    /// What they are classes of.
    pub title: String,
    /// The names of the classes.
    pub classes: Vec<String>,
    /// The class of each molecule.
    pub members: Vec<usize>,
}

fn xy(points: &Array2<f64>) -> impl Iterator<Item = (f64, f64)> {
    points.rows().into_iter().map(|point| (point[0], point[1]))
}

impl OdorMap {
    fn title(&self) -> String {
        format!(
            "{} of {}",
            if self.components().is_some() {
                "PCA"
            } else {
                "UMAP"
            },
            self.features.name()
        )
    }

    /// Its molecules in their colours, over the points `behind`, and under the named `marks`.
    pub fn plot(
        &self,
        colouring: Option<&Colouring>,
        behind: Option<&Array2<f64>>,
        marks: &[(String, Array2<f64>)],
    ) -> Picture {
        let mut series = Vec::from_iter(behind.map(|points| Series {
            role: Role::Behind,
            ..Series::new("background", xy(points))
        }));
        match colouring {
            Some(Colouring {
                classes, members, ..
            }) => series.extend(classes.iter().enumerate().map(|(class, name)| {
                Series::new(
                    name,
                    izip!(xy(&self.points), members)
                        .filter(|it| *it.1 == class)
                        .map(|it| it.0),
                )
            })),
            None => series.push(Series::new("", xy(&self.points))),
        }
        series.extend(marks.iter().map(|(name, points)| Series {
            role: Role::Marked,
            ..Series::new(name, xy(points))
        }));
        let axis = |index: usize| {
            let share = self
                .components()
                .map(|pca| format!(" ({} of the variance)", percent(pca.explained[index])));
            format!("{}{}", self.axes()[index], share.unwrap_or_default())
        };
        let by = colouring
            .map(|colouring| format!(", by {}", colouring.title))
            .unwrap_or_default();
        Picture::of_plot(
            format!("{}{by}", self.title()),
            Plot::Points {
                axes: [0, 1].map(axis),
                series,
                joined: false,
            },
        )
    }
}

impl View for OdorMap {
    fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![
            Block::Heading(format!(
                "{} for {}",
                self.title(),
                counted(self.points.nrows(), "molecule")
            )),
            Block::Illustration(self.plot(None, None, &[])),
        ];
        if let Some(pca) = self.components() {
            let columns = self.features.columns();
            let rows = izip!(self.axes(), &pca.explained, pca.components.rows()).map(
                |(axis, &share, loadings)| -> [Cell; 3] {
                    let largest =
                        izip!(&columns, loadings).sorted_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
                    [
                        axis.into(),
                        share.into(),
                        largest
                            .take(NAMED)
                            .map(|(column, _)| column.meaning.as_str())
                            .join("; ")
                            .into(),
                    ]
                },
            );
            blocks.push(Block::Table(Table::new(
                ["component", "explained", "largest loadings"],
                rows,
            )));
        }
        blocks.push(Block::Aside(format!(
            "Trustworthiness is {:.2}: 1 if neighbors on the map are neighbors in truth, 0.5 by chance. .points has the coordinates, and plot(map, #{{ by: … }}) colours them.",
            self.trustworthiness
        )));
        blocks
    }
}

impl Clustering {
    /// A colour for each of the largest clusters, and one for all else.
    pub fn colouring(&self) -> Colouring {
        let shown = self.count().min(6);
        let members = self
            .clusters
            .iter()
            .map(|cluster| cluster.map_or(shown, |cluster| cluster.min(shown)))
            .collect_vec();
        let rest = members.contains(&shown).then(|| "others".to_owned());
        Colouring {
            title: "cluster".to_owned(),
            classes: (0..shown)
                .map(|cluster| cluster.to_string())
                .chain(rest)
                .collect(),
            members,
        }
    }
}

impl View for Clustering {
    fn blocks(&self) -> Vec<Block> {
        let row = |cluster: usize| -> [Cell; 3] {
            let members = self
                .clusters
                .iter()
                .positions(|own| *own == Some(cluster))
                .collect_vec();
            let points = self.map.points.select(ndarray::Axis(0), &members);
            let offsets = &points - points.mean_axis(ndarray::Axis(0)).unwrap_or_default();
            let central = izip!(&members, offsets.rows())
                .sorted_by(|a, b| a.1.dot(&a.1).total_cmp(&b.1.dot(&b.1)));
            [
                cluster.into(),
                members.len().into(),
                central
                    .take(NAMED)
                    .map(|(&row, _)| name_or_smiles(&self.map.cast.molecules[row]))
                    .join("; ")
                    .into(),
            ]
        };
        let alone = self
            .clusters
            .iter()
            .filter(|cluster| cluster.is_none())
            .count();
        let notes = [
            self.silhouette.map(|width| format!("The silhouette is {width:.2}: near 1 for clusters that stand apart, near 0 for ones that run together.")),
            (alone > 0).then(|| format!("No cluster has the other {}.", counted(alone, "molecule"))),
        ];
        vec![
            Block::Heading(format!(
                "{} on the {}",
                counted(self.count(), "cluster"),
                self.map.title()
            )),
            Block::Table(Table::new(
                ["cluster", "molecules", "most typical"],
                (0..self.count()).map(row),
            )),
            Block::Aside(notes.into_iter().flatten().join(" ")),
            Block::InReport(vec![Block::Picture(self.map.plot(
                Some(&self.colouring()),
                None,
                &[],
            ))]),
        ]
    }
}

fn cell(value: &serde_json::Value) -> Cell {
    match value {
        serde_json::Value::Array(items) => items.iter().map(cell).collect(),
        serde_json::Value::Null => Cell::Empty,
        other => (other.as_i64().map(Cell::Int))
            .or(other.as_f64().map(Cell::from))
            .or(other.as_bool().map(Cell::from))
            .or(other.as_str().map(Cell::from))
            .unwrap_or_else(|| other.to_string().into()),
    }
}

impl Study {
    /// A row for each trial, in order.
    pub fn table(&self) -> Table {
        let mut columns = Vec::new();
        for name in ["trial", &self.plan.figure, "pruned"]
            .into_iter()
            .chain(self.plan.space.keys().map(String::as_str))
        {
            columns.push(free_name(name, &columns));
        }
        let rows = self.trials.iter().enumerate().map(|(number, trial)| {
            [
                number.into(),
                mean(&trial.scores).into(),
                (!self.is_whole(trial)).into(),
            ]
            .into_iter()
            .chain(self.settings(trial).values().map(cell))
            .collect_vec()
        });
        Table::new(columns, rows)
    }

    /// The score of each trial.
    pub fn plot(&self) -> Picture {
        let series = [("whole", true), ("pruned", false)].map(|(name, whole)| {
            let trials = (0..)
                .zip(&self.trials)
                .filter(|(_, trial)| self.is_whole(trial) == whole);
            Series::new(
                name,
                trials.map(|(number, trial)| (f64::from(number), mean(&trial.scores))),
            )
        });
        let series = series
            .into_iter()
            .filter(|series| !series.points.is_empty())
            .collect();
        Picture::of_plot(
            "The trials",
            Plot::Points {
                axes: ["trial".to_owned(), self.plan.figure.clone()],
                series,
                joined: false,
            },
        )
    }
}

impl View for Study {
    fn blocks(&self) -> Vec<Block> {
        let Some(best) = self.best() else {
            return vec![Block::Paragraph("No trial has run to its end.".to_owned())];
        };
        let (settings, pruned) = (
            self.settings(best),
            self.trials
                .iter()
                .filter(|trial| !self.is_whole(trial))
                .count(),
        );
        vec![
            Block::Heading(format!(
                "The best of {}: {} {}",
                counted(self.trials.len(), "trial"),
                self.plan.figure,
                number(mean(&best.scores))
            )),
            Block::fields(
                settings
                    .iter()
                    .map(|(name, value)| (name.as_str(), super::cell_text(&cell(value)))),
            ),
            Block::Aside(format!(
                "{pruned} were pruned. The best of many tries is partly luck, so score .best on molecules that the search did not see."
            )),
            Block::InReport(vec![Block::Picture(self.plot())]),
        ]
    }
}
