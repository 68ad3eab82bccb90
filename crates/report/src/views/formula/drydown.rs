//! A formula hour by hour.

use itertools::{Itertools, chain, izip};
use sillage_base::english::percent;
use sillage_core::formula::{Drydown, Moment};
use sillage_core::table::{Cell, Table};

use super::{plain_cell, provisos};
use crate::picture::{Picture, Plot, Series};
use crate::{Block, View};

/// The notes in a row.
const LEADING: usize = 4;
/// The lines in a plot: one for each colour.
const LINES: usize = 7;

fn over_hours(title: String, measure: &str, series: Vec<Series>) -> Picture {
    let axes = ["hours on a blotter", measure].map(str::to_owned);
    Picture::of_plot(
        title,
        Plot::Points {
            series,
            joined: true,
        },
    )
    .with_axes(axes)
}

/// The scores of the notes that lead at any time.
pub fn plot(drydown: &Drydown) -> Picture {
    let moments = &drydown.moments;
    let leaders = |rank: usize| {
        moments.iter().filter_map(move |it| {
            it.notes
                .ranked()
                .filter(|&note| it.notes.has(note))
                .nth(rank)
        })
    };
    let line = |note: usize| {
        Series::new(
            &moments[0].notes.outputs[note].label,
            moments.iter().map(|it| (it.hours, it.notes.scores[note])),
        )
    };
    let notes = (0..LINES)
        .flat_map(leaders)
        .chain(moments[0].notes.ranked().take(1))
        .unique()
        .take(LINES);
    over_hours(
        format!("The notes of {} as it dries down", drydown.formula.name),
        "score",
        notes.map(line).collect(),
    )
}

/// What is left of the ingredients that count most at any time.
fn remains(drydown: &Drydown) -> Picture {
    let moments = &drydown.moments;
    let greatest = |place: usize| moments.iter().map(|it| it.says[place]).fold(0.0, f64::max);
    let leaders = drydown
        .formula
        .known()
        .enumerate()
        .sorted_by(|a, b| greatest(b.0).total_cmp(&greatest(a.0)));
    let lines = leaders.take(LINES).map(|(place, it)| {
        Series::new(
            &it.name,
            moments
                .iter()
                .map(|at| (at.hours, 100.0 * at.ingredients[place][1])),
        )
    });
    over_hours(
        "What is left of its leading ingredients".to_owned(),
        "% left",
        lines.collect(),
    )
}

impl View for Drydown {
    fn blocks(&self) -> Vec<Block> {
        let row = |it: &Moment| -> [Cell; 5] {
            let leaders = izip!(self.formula.known(), &it.says)
                .filter(|own| *own.1 >= 0.1)
                .sorted_by(|a, b| b.1.total_cmp(a.1));
            let none = if it.intensity > 0.0 {
                "no clear note"
            } else {
                "nothing"
            };
            [
                plain_cell(it.hours),
                it.notes
                    .present()
                    .take(LEADING)
                    .pad_using(1, |_| none)
                    .collect(),
                leaders.take(2).map(|own| own.0.name.as_str()).collect(),
                (it.intensity.round() as usize).into(),
                percent(it.left).into(),
            ]
        };
        let legend = "The hours are those of a blotter at 25 °C, by Raoult's law. Skin is warmer, and faster.";
        let pictures = (self.moments.len() > 1).then(|| {
            [
                Block::Illustration(plot(self)),
                Block::InReport(vec![Block::Picture(remains(self))]),
            ]
        });
        chain![
            [
                Block::Heading(format!("The dry-down of {}", self.formula.name)),
                Block::Table(Table::new(
                    ["hours", "notes", "led by", "intensity", "weight left"],
                    self.moments.iter().map(row)
                )),
                Block::Aside(legend.to_owned()),
            ],
            pictures.into_iter().flatten(),
            provisos(&self.formula),
        ]
        .collect()
    }
}
