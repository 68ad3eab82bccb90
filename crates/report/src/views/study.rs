//! Studies of tuning.

use itertools::Itertools;
use sillage_base::english::counted;
use sillage_core::table::{Cell, Table, distinct_names};
use sillage_learn::metrics::mean;
use sillage_learn::tune::Study;

use crate::picture::{Picture, Plot, Series};
use crate::{Block, View, cell_text, number};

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

/// A row for each trial, in order.
pub fn table(study: &Study) -> Table {
    let columns = distinct_names(
        ["trial", &study.plan.figure, "pruned"]
            .into_iter()
            .chain(study.plan.space.keys().map(String::as_str)),
    );
    let rows = study.trials.iter().enumerate().map(|(number, trial)| {
        [
            number.into(),
            mean(&trial.scores).into(),
            (!study.is_whole(trial)).into(),
        ]
        .into_iter()
        .chain(study.settings(trial).values().map(cell))
        .collect_vec()
    });
    Table::new(columns, rows)
}

/// The score of each trial.
pub fn plot(study: &Study) -> Picture {
    let series = [("whole", true), ("pruned", false)].map(|(name, whole)| {
        let trials = (0..)
            .zip(&study.trials)
            .filter(|(_, trial)| study.is_whole(trial) == whole);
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
            series,
            joined: false,
        },
    )
    .with_axes(["trial".to_owned(), study.plan.figure.clone()])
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
                    .map(|(name, value)| (name.as_str(), cell_text(&cell(value)))),
            ),
            Block::Aside(format!(
                "{pruned} were pruned. The best of many tries is partly luck, so score .best on molecules that the search did not see."
            )),
            Block::InReport(vec![Block::Picture(plot(self))]),
        ]
    }
}
