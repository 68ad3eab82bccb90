//! Maps and clusters.

use itertools::{Itertools, izip};
use ndarray::Array2;
use sillage_base::english::{counted, figure, percent};
use sillage_core::identity::name_or_smiles;
use sillage_core::map::{Clustering, OdorMap};
use sillage_core::table::{Cell, Table};
use sillage_learn::metrics::quantile;

use crate::picture::{PALETTE, Picture, Plot, Role, Series};
use crate::{Block, View, cell_text};

/// The features that are named for each component, and the molecules for each cluster.
const NAMED: usize = 3;
const MAX_COLOURS: usize = PALETTE.len();
/// The ranges into which more numbers than there are colours are put.
const RANGES: usize = 5;
/// The most molecules on a map that have their names beside them.
const MAX_LABELLED: usize = 60;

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

impl Colouring {
    /// Many numbers are put into ranges of equal count, and the rarest of many other classes into one.
    pub fn of(title: String, cells: &[Cell]) -> Self {
        let distinct = cells
            .iter()
            .sorted_by(|a, b| a.compare(b))
            .dedup()
            .collect_vec();
        // Rounding must not make two classes one.
        let name = if distinct.iter().copied().map(cell_text).all_unique() {
            cell_text
        } else {
            Cell::to_string
        };
        let mut names = cells.iter().map(name).collect_vec();
        let numbers = cells.iter().filter_map(Cell::as_number).collect_vec();
        let mut classes = distinct.into_iter().map(name).unique().collect_vec();
        if classes.len() > MAX_COLOURS && 2 * numbers.len() > cells.len() {
            let ends = (0..=RANGES)
                .map(|step| quantile(numbers.clone(), step as f64 / RANGES as f64))
                .collect_vec();
            let range =
                |place: usize| format!("{} to {}", figure(ends[place]), figure(ends[place + 1]));
            let name = |cell: &Cell| {
                cell.as_number().map_or_else(
                    || "others".to_owned(),
                    |number| range(ends[1..RANGES].partition_point(|&end| end < number)),
                )
            };
            (names, classes) = (
                cells.iter().map(name).collect(),
                (0..RANGES).map(range).dedup().collect(),
            );
        } else if classes.len() > MAX_COLOURS {
            let counts = names.iter().counts();
            classes = classes
                .into_iter()
                .sorted_by_key(|class| std::cmp::Reverse(counts[class]))
                .take(MAX_COLOURS - 1)
                .collect();
        } else if classes.len() == 2 && classes[0].starts_with("not ") {
            classes.reverse();
        }
        let members = names
            .iter()
            .map(|name| {
                classes
                    .iter()
                    .position(|class| class == name)
                    .unwrap_or(classes.len())
            })
            .collect_vec();
        classes.extend(
            members
                .contains(&classes.len())
                .then(|| "others".to_owned()),
        );
        Self {
            title,
            classes,
            members,
        }
    }
}

fn xy(points: &Array2<f64>) -> impl Iterator<Item = (f64, f64)> {
    points.rows().into_iter().map(|point| (point[0], point[1]))
}

fn title(map: &OdorMap) -> String {
    format!(
        "{} of {}",
        if map.components().is_some() {
            "PCA"
        } else {
            "UMAP"
        },
        map.features.name()
    )
}

/// Its molecules in their colours, over the points `behind`, and under the named `marks`.
pub fn plot(
    map: &OdorMap,
    colouring: Option<&Colouring>,
    behind: Option<&Array2<f64>>,
    marks: &[(String, Array2<f64>)],
) -> Picture {
    let mut series = Vec::from_iter(behind.map(|points| Series {
        role: Role::Behind,
        ..Series::new("background", xy(points))
    }));
    let of_rows = |name: &str, rows: Vec<usize>| {
        let named = rows.iter().filter(|_| map.points.nrows() <= MAX_LABELLED);
        Series {
            labels: named
                .map(|&row| name_or_smiles(&map.mapped.molecules[row]).to_owned())
                .collect(),
            ..Series::new(name, xy(&map.points.select(ndarray::Axis(0), &rows)))
        }
    };
    match colouring {
        Some(Colouring {
            classes, members, ..
        }) => series.extend(classes.iter().enumerate().map(|(class, name)| {
            of_rows(
                name,
                members.iter().positions(|&own| own == class).collect(),
            )
        })),
        None => series.push(of_rows("", (0..map.points.nrows()).collect())),
    }
    series.extend(marks.iter().map(|(name, points)| Series {
        role: Role::Marked,
        ..Series::new(name, xy(points))
    }));
    let axis = |index: usize| {
        let share = map
            .components()
            .map(|pca| format!(" ({} of the variance)", percent(pca.explained[index])));
        format!("{}{}", map.axes()[index], share.unwrap_or_default())
    };
    let by = colouring
        .map(|colouring| format!(", by {}", colouring.title))
        .unwrap_or_default();
    Picture::of_plot(
        format!("{}{by}", title(map)),
        Plot::Points {
            series,
            joined: false,
        },
    )
    .with_axes([0, 1].map(axis))
}

impl View for OdorMap {
    fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![
            Block::Heading(format!(
                "{} for {}",
                title(self),
                counted(self.points.nrows(), "molecule")
            )),
            Block::Illustration(plot(self, None, None, &[])),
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
            self.trustworthiness().unwrap_or(f64::NAN)
        )));
        blocks
    }
}

/// A colour for each of the largest clusters, and one for all else.
pub fn colouring(clustering: &Clustering) -> Colouring {
    let shown = clustering.count().min(MAX_COLOURS - 1);
    let members = clustering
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
                    .map(|(&row, _)| name_or_smiles(&self.map.mapped.molecules[row]))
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
                title(&self.map)
            )),
            Block::Table(Table::new(
                ["cluster", "molecules", "most typical"],
                (0..self.count()).map(row),
            )),
            Block::Aside(notes.into_iter().flatten().join(" ")),
            Block::InReport(vec![Block::Picture(plot(
                &self.map,
                Some(&colouring(self)),
                None,
                &[],
            ))]),
        ]
    }
}
