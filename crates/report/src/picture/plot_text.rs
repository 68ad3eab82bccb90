//! Plots in characters.

use console::{Alignment, measure_text_width, pad_str};
use itertools::{Itertools, chain};
use rgb::RGB8;
use sillage_core::table::{Cell, Table, free_name};
use textplots::{Chart, ColorPlot, Plot as _, Shape};

use super::canvas::Canvas;
use super::plot::{Axis, Bar, Plot, Role, Series};
use super::{PALETTE, clipped, ink, tone};
use crate::{Layout, grid, number};

/// A wider plot is no easier to read.
const MAX_WIDTH: usize = 100;
const HEIGHT: usize = 16;
/// textplots refuses a narrower chart.
const MIN_CHART_DOTS: usize = 32;
/// They tell series apart without colour.
const MARKERS: [&str; 7] = ["●", "▲", "■", "◆", "×", "○", "+"];

pub(super) fn text(plot: &Plot, axes: &[String; 2], layout: &Layout) -> String {
    let width = layout.columns().min(MAX_WIDTH);
    let body = match plot {
        Plot::Bars(bars) => {
            let labels = bars
                .iter()
                .map(|bar| (bar.label.as_str(), bar.figure()))
                .collect_vec();
            rows(
                &labels,
                Axis::of_bars(bars),
                width,
                layout,
                |row, canvas, x| self::bar(&bars[row], canvas, x),
            )
        }
        Plot::Boxes(boxes) => {
            let labels = boxes
                .iter()
                .map(|(label, marks)| (label.as_str(), number(marks[2])))
                .collect_vec();
            rows(
                &labels,
                Axis::over(boxes.iter().flat_map(|row| row.1)),
                width,
                layout,
                |row, canvas, x| {
                    let [least, low, middle, high, most] = boxes[row].1.map(x);
                    for (from, to, text) in [
                        (least, most, "─"),
                        (least, least, "├"),
                        (most, most, "┤"),
                        (low, high, "▒"),
                        (middle, middle, "█"),
                    ] {
                        canvas.write(
                            (2.0 * from as f64, 0.0),
                            &text.repeat(to - from + 1),
                            Some(row),
                        );
                    }
                },
            )
        }
        Plot::Violins(violins) => {
            let labels = violins
                .iter()
                .map(|it| (it.label.as_str(), number(it.marks[2])))
                .collect_vec();
            rows(
                &labels,
                Axis::over(violins.iter().flat_map(|it| it.marks)),
                width,
                layout,
                |row, canvas, x| {
                    let [least, _, middle, _, most] = violins[row].marks.map(x);
                    for column in least..=most {
                        let density = violins[row]
                            .density((column - least) as f64 / (most - least).max(1) as f64);
                        let text = if column == middle {
                            "┃"
                        } else {
                            ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"]
                                [(7.0 * density).round() as usize]
                        };
                        canvas.write((2.0 * column as f64, 0.0), text, Some(row));
                    }
                },
            )
        }
        Plot::Points { series, joined } => return points(axes, series, *joined, width, layout),
        Plot::Matrix(classes, counts) => {
            let row = |(class, counts): (&String, &Vec<usize>)| {
                let total = counts.iter().sum::<usize>().max(1);
                let shaded = counts.iter().map(|&count| {
                    format!(
                        "{} {count}",
                        ["·", "░", "▒", "▓", "█"][(4 * count).div_ceil(total)]
                    )
                    .into()
                });
                [Cell::from(class.as_str())]
                    .into_iter()
                    .chain(shaded)
                    .collect_vec()
            };
            let columns = [free_name("true", classes)]
                .into_iter()
                .chain(classes.clone());
            grid::render(
                &Table::new(columns, classes.iter().zip(counts).map(row)),
                layout,
            )
        }
    };
    let [below, above] = axes
        .each_ref()
        .map(|name| (!name.is_empty()).then(|| clipped(name, width)));
    chain![
        above,
        [body],
        below.map(|name| pad_str(&name, width, Alignment::Right, None).into_owned())
    ]
    .join("\n")
}

/// The sign and the colour of a series.
fn marker(number: usize, role: Role) -> (&'static str, Option<usize>) {
    match role {
        Role::Guide | Role::Behind => ("·", None),
        Role::Plain => (MARKERS[number % MARKERS.len()], Some(number)),
        Role::Marked => (["A", "B", "C", "D", "E"][number % 5], None),
    }
}

fn bar(bar: &Bar, canvas: &mut Canvas, x: &dyn Fn(f64) -> usize) {
    let ((from, to), side) = (bar.span, tone(bar.span.1 - bar.span.0));
    let length = x(from).abs_diff(x(to));
    let body = if length == 0 && from != to {
        "▏".to_owned()
    } else {
        ["█", "▒"][side].repeat(length)
    };
    canvas.write((2.0 * x(from.min(to)) as f64, 0.0), &body, Some(side));
    if let Some(mark) = bar.mark {
        canvas.write((2.0 * x(mark) as f64, 0.0), "┃", None);
    }
}

/// A line for each label and figure, with what `draw` puts between them, and then the axis.
fn rows(
    labels: &[(&str, String)],
    axis: Axis,
    width: usize,
    layout: &Layout,
    draw: impl Fn(usize, &mut Canvas, &dyn Fn(f64) -> usize),
) -> String {
    let left = labels
        .iter()
        .map(|label| measure_text_width(&clipped(label.0, width * 2 / 5)))
        .max()
        .unwrap_or(0);
    let right = labels.iter().map(|label| label.1.len()).max().unwrap_or(0);
    let span = width.saturating_sub(left + right + 2).max(2);
    let column = |value: f64| (axis.share(value) * (span - 1) as f64).round() as usize;
    let line = |(row, (label, figure)): (usize, &(&str, String))| {
        let mut canvas = Canvas::new(span, 1);
        draw(row, &mut canvas, &column);
        format!(
            "{} {} {figure:>right$}",
            pad_str(&clipped(label, left), left, Alignment::Right, None),
            canvas.lines(layout)[0]
        )
    };
    let scale = ruler(axis, span, layout).map(|line| format!("{:left$} {line}", ""));
    labels.iter().enumerate().map(line).chain(scale).join("\n")
}

/// The line of an x axis, and the line of its numbers.
fn ruler(axis: Axis, span: usize, layout: &Layout) -> impl Iterator<Item = String> {
    let mut canvas = Canvas::new(span, 2);
    canvas.write((0.0, 0.0), &"─".repeat(span), None);
    for (value, text) in axis.ticks(span / 10) {
        let column = (axis.share(value) * (span - 1) as f64).round() as usize;
        canvas.write((2.0 * column as f64, 0.0), "┬", None);
        canvas.write(
            (
                2.0 * column
                    .saturating_sub(text.len() / 2)
                    .min(span.saturating_sub(text.len())) as f64,
                4.0,
            ),
            &text,
            None,
        );
    }
    canvas
        .lines(layout)
        .into_iter()
        .map(|line| line.trim_end().to_owned())
}

fn points(
    [x_name, y_name]: &[String; 2],
    series: &[Series],
    joined: bool,
    width: usize,
    layout: &Layout,
) -> String {
    let all = || series.iter().flat_map(|series| &series.points);
    let (x, y) = (
        Axis::over(all().map(|point| point.0)),
        Axis::over(all().map(|point| point.1)),
    );
    let ticks = y.ticks(HEIGHT / 3);
    let left = ticks.iter().map(|tick| tick.1.len()).max().unwrap_or(0);
    let span = width.saturating_sub(left + 2).max(2);
    let at = |&(across, up): &(f64, f64)| {
        (
            x.share(across) * (2 * span - 1) as f64,
            (1.0 - y.share(up)) * (4 * HEIGHT - 1) as f64,
        )
    };
    let charts: Vec<(Option<&str>, Vec<String>)> = if !joined {
        let mut canvas = Canvas::new(span, HEIGHT);
        for (number, role, point) in Series::layered(series) {
            let (text, tone) = marker(number, role);
            canvas.write(at(&point), text, tone);
        }
        vec![(None, canvas.lines(layout))]
    } else if layout.color || series.len() == 1 {
        vec![(None, curves(series, (x, y), span, layout.color))]
    } else {
        // Only colour tells curves apart, so without it each has its own chart.
        let alone = series.chunks(1);
        alone
            .map(|one| (Some(one[0].name.as_str()), curves(one, (x, y), span, false)))
            .collect()
    };
    let line = |(row, line): (usize, String)| {
        let tick = ticks
            .iter()
            .find(|tick| at(&(0.0, tick.0)).1.round() as usize / 4 == row);
        format!(
            "{:>left$} {}{}",
            tick.map_or("", |tick| &tick.1),
            if tick.is_some() { "┤" } else { "│" },
            line.trim_end()
        )
    };
    let scale = || {
        ruler(x, span, layout)
            .zip(["└", " "])
            .map(|(line, corner)| format!("{:left$} {corner}{line}", ""))
    };
    let named =
        Series::numbered(series).filter(|(_, series)| !series.name.is_empty() && charts.len() == 1);
    let key = named.map(|(number, series)| {
        let (text, tone) = marker(number, series.role);
        let sign = layout.paint(
            if joined { "━" } else { text },
            &tone.map(ink).unwrap_or_default(),
        );
        format!("{sign} {}", clipped(&series.name, width - 2))
    });
    let key = key.coalesce(|a, b| {
        if measure_text_width(&a) + measure_text_width(&b) + 3 <= width {
            Ok(format!("{a}   {b}"))
        } else {
            Err((a, b))
        }
    });
    let x_name = pad_str(&clipped(x_name, width), width, Alignment::Right, None).into_owned();
    let chart = |(name, lines): &(Option<&str>, Vec<String>)| {
        let title = name.map_or_else(|| y_name.clone(), |name| format!("{name}: {y_name}"));
        chain![
            [clipped(&title, width)],
            lines.iter().cloned().enumerate().map(line),
            scale()
        ]
        .collect_vec()
    };
    chain![charts.iter().flat_map(chart), [x_name], key].join("\n")
}

/// The lines of a chart of curves, which is `span` columns wide.
fn curves(series: &[Series], (x, y): (Axis, Axis), span: usize, color: bool) -> Vec<String> {
    // As shares of the axes, since textplots works in single precision.
    let shares = |series: &Series| {
        series
            .points
            .iter()
            .map(|point| (x.share(point.0) as f32, y.share(point.1) as f32))
            .collect_vec()
    };
    let points = series.iter().map(shares).collect_vec();
    let shapes = points
        .iter()
        .map(|points| {
            if points.len() > 1 {
                Shape::Lines(points)
            } else {
                Shape::Points(points)
            }
        })
        .collect_vec();
    let mut chart = Chart::new_with_y_range(
        (2 * span - 1).max(MIN_CHART_DOTS) as u32,
        4 * HEIGHT as u32 - 1,
        0.0,
        1.0,
        0.0,
        1.0,
    );
    let chart =
        shapes
            .iter()
            .zip(PALETTE.iter().cycle())
            .fold(&mut chart, |chart, (shape, (rgb, _))| {
                if color {
                    chart.linecolorplot(shape, RGB8::from(*rgb))
                } else {
                    chart.lineplot(shape)
                }
            });
    chart.figures();
    chart.frame().lines().map(str::to_owned).collect()
}
