//! Plots in SVG.

use std::ops::Range;

use itertools::Itertools;

use super::plot::{Axis, Plot, Role, Series};
use super::svg::{CHARACTER, GREY, Shapes, color};
use super::{clipped, tone};
use crate::number;

const WIDTH: f64 = 680.0;
const ROW: f64 = 22.0;
const MAX_LABEL: usize = 42;
/// More points than this are drawn smaller.
const CROWD: usize = 500;
const GRID: &str = "#e6e6e6";

pub(super) fn shapes(plot: &Plot, axes: &[String; 2]) -> Shapes {
    let body = match plot {
        Plot::Bars(bars) => {
            let labels = bars
                .iter()
                .map(|bar| (bar.label.as_str(), bar.figure()))
                .collect_vec();
            rows(&labels, ROW, Axis::of_bars(bars), |row, shapes, x, y| {
                let (from, to) = bars[row].span;
                shapes.rectangle(
                    (x(from), x(to)),
                    (y - 7.0, 14.0),
                    &color(tone(to - from)),
                    1.0,
                );
                if let Some(mark) = bars[row].mark {
                    shapes.path(
                        &[(x(mark), y - ROW / 2.0), (x(mark), y + ROW / 2.0)],
                        "#222",
                        1.5,
                    );
                }
            })
        }
        Plot::Boxes(boxes) => {
            let labels = boxes
                .iter()
                .map(|(label, marks)| (label.as_str(), number(marks[2])))
                .collect_vec();
            rows(
                &labels,
                ROW,
                Axis::over(boxes.iter().flat_map(|row| row.1)),
                |row, shapes, x, y| {
                    let [least, low, middle, high, most] = boxes[row].1.map(x);
                    shapes.path(&[(least, y), (most, y)], GREY, 1.5);
                    shapes.rectangle((low, high), (y - 7.0, 14.0), &color(row), 1.0);
                    shapes.path(&[(middle, y - 8.0), (middle, y + 8.0)], "#222", 2.0);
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
                3.0 * ROW,
                Axis::over(violins.iter().flat_map(|it| it.marks)),
                |row, shapes, x, y| {
                    let [least, low, middle, high, most] = violins[row].marks.map(x);
                    let edge = |(step, side): (u8, f64)| {
                        let share = f64::from(step) / 64.0;
                        (
                            least + share * (most - least),
                            y + side * 1.4 * ROW * violins[row].density(share),
                        )
                    };
                    shapes.polygon(
                        (0..=64)
                            .map(|step| (step, -1.0))
                            .chain((0..=64).rev().map(|step| (step, 1.0)))
                            .map(edge),
                        &color(row),
                    );
                    shapes.path(&[(low, y), (high, y)], "#222", 6.0);
                    shapes.path(&[(middle, y - 3.0), (middle, y + 3.0)], "#fff", 2.5);
                },
            )
        }
        Plot::Points { series, joined } => return points(axes, series, *joined),
        Plot::Matrix(classes, counts) => matrix(classes, counts),
    };
    let [below, above] = axes
        .each_ref()
        .map(|name| if name.is_empty() { 0.0 } else { ROW });
    let mut whole = Shapes::new(body.width, above + body.height + below);
    for (name, place, anchor) in [
        (
            &axes[0],
            (0.6 * body.width, above + body.height + 6.0),
            "middle",
        ),
        (&axes[1], (8.0, 10.0), "start"),
    ] {
        if !name.is_empty() {
            whole.text(place, anchor, name);
        }
    }
    whole.nest((0.0, above), body);
    whole
}

fn margin<'a>(labels: impl Iterator<Item = &'a str>) -> f64 {
    16.0 + CHARACTER
        * labels
            .map(|label| label.chars().count().min(MAX_LABEL))
            .max()
            .unwrap_or(0) as f64
}

/// Upright grid lines with their numbers, which `x` places, down to `bottom`.
fn ruler(shapes: &mut Shapes, axis: Axis, x: &dyn Fn(f64) -> f64, (top, bottom): (f64, f64)) {
    for (value, text) in axis.ticks(7) {
        shapes.path(&[(x(value), top), (x(value), bottom)], GRID, 1.0);
        shapes.text((x(value), bottom + 12.0), "middle", &text);
    }
}

fn rows(
    labels: &[(&str, String)],
    height: f64,
    axis: Axis,
    draw: impl Fn(usize, &mut Shapes, &dyn Fn(f64) -> f64, f64),
) -> Shapes {
    let (left, bottom) = (
        margin(labels.iter().map(|label| label.0)),
        height * labels.len() as f64 + 4.0,
    );
    let mut shapes = Shapes::new(WIDTH, bottom + 28.0);
    let x = |value: f64| left + axis.share(value) * (WIDTH - left - 76.0);
    ruler(&mut shapes, axis, &x, (0.0, bottom));
    for (row, (label, figure)) in labels.iter().enumerate() {
        let y = height * (row as f64 + 0.5);
        shapes.text((left - 8.0, y), "end", &clipped(label, MAX_LABEL));
        shapes.text((WIDTH - 8.0, y), "end", figure);
        draw(row, &mut shapes, &x, y);
    }
    shapes
}

fn points([x_name, y_name]: &[String; 2], series: &[Series], joined: bool) -> Shapes {
    let all = || series.iter().flat_map(|series| &series.points);
    let (across, up) = (
        Axis::over(all().map(|point| point.0)),
        Axis::over(all().map(|point| point.1)),
    );
    let (left, top, bottom) = (70.0, 30.0, 370.0);
    let right = WIDTH - 24.0 - margin(series.iter().map(|series| series.name.as_str()));
    let mut shapes = Shapes::new(WIDTH, bottom + 48.0);
    let x = |value: f64| left + across.share(value) * (right - left);
    let y = |value: f64| bottom - up.share(value) * (bottom - top);
    ruler(&mut shapes, across, &x, (top, bottom));
    for (value, text) in up.ticks(6) {
        shapes.path(&[(left, y(value)), (right, y(value))], GRID, 1.0);
        shapes.text((left - 8.0, y(value)), "end", &text);
    }
    shapes.text((8.0, 10.0), "start", y_name);
    shapes.text((left.midpoint(right), bottom + 32.0), "middle", x_name);
    let size = if all().count() > CROWD { 2.0 } else { 3.0 };
    if joined {
        for (tone, Series { points, .. }) in Series::numbered(series) {
            shapes.path(
                &points
                    .iter()
                    .map(|point| (x(point.0), y(point.1)))
                    .collect_vec(),
                &color(tone),
                2.0,
            );
        }
    } else {
        for guide in series.iter().filter(|series| series.role == Role::Guide) {
            shapes.path(
                &guide
                    .points
                    .iter()
                    .map(|point| (x(point.0), y(point.1)))
                    .collect_vec(),
                GREY,
                1.0,
            );
        }
        Series::layered(series).for_each(|(number, role, point)| {
            marker(&mut shapes, (x(point.0), y(point.1)), size, number, role)
        });
    }
    let labelled = series
        .iter()
        .flat_map(|series| series.points.iter().zip(&series.labels));
    name_points(
        &mut shapes,
        labelled.map(|(point, label)| ((x(point.0), y(point.1)), label)),
        left..right,
    );
    for (row, (number, it)) in Series::numbered(series)
        .filter(|(_, it)| !it.name.is_empty())
        .enumerate()
    {
        let level = top + 18.0 * row as f64;
        marker(&mut shapes, (right + 18.0, level), 4.0, number, it.role);
        shapes.text(
            (right + 28.0, level),
            "start",
            &clipped(&it.name, MAX_LABEL),
        );
    }
    shapes
}

/// Writes each name beside its point, where it stays `within` the plot and covers no other name or point.
fn name_points<'a>(
    shapes: &mut Shapes,
    points: impl Iterator<Item = ((f64, f64), &'a String)>,
    within: Range<f64>,
) {
    let points = points.collect_vec();
    let lowest = points.iter().map(|((_, y), _)| *y).fold(0.0, f64::max);
    // Each as its level, and its ends.
    let mut taken = points
        .iter()
        .map(|&((x, y), _)| (y, x - 3.0, x + 3.0))
        .collect_vec();
    for ((x, y), label) in points {
        let label = clipped(label, MAX_LABEL / 2);
        let width = CHARACTER * label.chars().count() as f64;
        let places = [0.0, -12.0, 12.0].into_iter().cartesian_product([
            x + 5.0,
            x - 5.0 - width,
            x - width / 2.0,
        ]);
        let is_free = |&(level, start, end): &(f64, f64, f64)| {
            level <= lowest
                && within.start - 10.0 < start
                && end < within.end + 10.0
                && taken
                    .iter()
                    .all(|other| (other.0 - level).abs() > 11.0 || other.2 < start || end < other.1)
        };
        if let Some(place) = places
            .map(|(down, start)| (y + down, start, start + width))
            .find(is_free)
        {
            let (anchor, at) = if place.1 > x {
                ("start", place.1)
            } else if place.2 < x {
                ("end", place.2)
            } else {
                ("middle", x)
            };
            if place.0 != y {
                shapes.path(&[(x, y), (at, y + 0.6 * (place.0 - y))], GREY, 1.0);
            }
            shapes.text((at, place.0), anchor, &label);
            taken.push(place);
        }
    }
}

/// A marked series has a polygon with its own number of corners.
fn marker(shapes: &mut Shapes, (x, y): (f64, f64), radius: f64, number: usize, role: Role) {
    let corners = 3 + number % 5;
    let corner = |place: usize| {
        let (sin, cos) = (std::f64::consts::TAU * place as f64 / corners as f64).sin_cos();
        (x + 7.0 * sin, y - 7.0 * cos)
    };
    match role {
        Role::Guide => {}
        Role::Behind => shapes.dot((x, y), radius, "#ccc"),
        Role::Plain => shapes.dot((x, y), radius, &color(number)),
        Role::Marked => shapes.polygon((0..corners).map(corner), ["#222", "#fff"][number % 2]),
    }
}

fn matrix(classes: &[String], counts: &[Vec<usize>]) -> Shapes {
    let (left, (across, down)) = (margin(classes.iter().map(String::as_str)), (84.0, 40.0));
    let mut shapes = Shapes::new(
        (left + across * classes.len() as f64 + 8.0).max(WIDTH / 2.0),
        down * (classes.len() as f64 + 0.8),
    );
    for (row, (class, counts)) in classes.iter().zip(counts).enumerate() {
        let (y, total) = (
            down * (row as f64 + 0.6),
            counts.iter().sum::<usize>().max(1) as f64,
        );
        shapes.text(
            (left - 8.0, y + down / 2.0),
            "end",
            &clipped(class, MAX_LABEL),
        );
        shapes.text(
            (left + across * (row as f64 + 0.5), 10.0),
            "middle",
            &clipped(class, 11),
        );
        for (column, &count) in counts.iter().enumerate() {
            let x = left + across * column as f64;
            shapes.rectangle(
                (x, x + across - 2.0),
                (y, down - 2.0),
                &color(0),
                0.05 + 0.95 * count as f64 / total,
            );
            shapes.text(
                (x + across / 2.0, y + down / 2.0),
                "middle",
                &count.to_string(),
            );
        }
    }
    shapes
}
