//! Plots in SVG.

use itertools::Itertools;

use super::plot::{Axis, Plot, Series};
use super::svg::{CHARACTER, GREY, Shapes, color};
use super::{clipped, tone};
use crate::view::number;

const WIDTH: f64 = 680.0;
const ROW: f64 = 22.0;
const MAX_LABEL: usize = 42;
const GRID: &str = "#e6e6e6";

pub(super) fn shapes(plot: &Plot) -> Shapes {
    match plot {
        Plot::Bars(bars) => {
            let labels = bars
                .iter()
                .map(|bar| (bar.label.as_str(), bar.figure()))
                .collect_vec();
            rows(&labels, Axis::of_bars(bars), |row, shapes, x, y| {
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
                Axis::over(boxes.iter().flat_map(|row| row.1)),
                |row, shapes, x, y| {
                    let [least, low, middle, high, most] = boxes[row].1.map(x);
                    shapes.path(&[(least, y), (most, y)], GREY, 1.5);
                    shapes.rectangle((low, high), (y - 7.0, 14.0), &color(row), 1.0);
                    shapes.path(&[(middle, y - 8.0), (middle, y + 8.0)], "#222", 2.0);
                },
            )
        }
        Plot::Points {
            axes,
            series,
            joined,
        } => points(axes, series, *joined),
        Plot::Matrix(classes, counts) => matrix(classes, counts),
    }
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
    axis: Axis,
    draw: impl Fn(usize, &mut Shapes, &dyn Fn(f64) -> f64, f64),
) -> Shapes {
    let (left, bottom) = (
        margin(labels.iter().map(|label| label.0)),
        ROW * labels.len() as f64 + 4.0,
    );
    let mut shapes = Shapes::new(WIDTH, bottom + 28.0);
    let x = |value: f64| left + axis.share(value) * (WIDTH - left - 76.0);
    ruler(&mut shapes, axis, &x, (0.0, bottom));
    for (row, (label, figure)) in labels.iter().enumerate() {
        let y = ROW * (row as f64 + 0.5);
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
    for (tone, Series { name, points }) in series.iter().enumerate() {
        let (points, color) = (
            points
                .iter()
                .map(|point| (x(point.0), y(point.1)))
                .collect_vec(),
            color(tone),
        );
        if joined {
            shapes.path(&points, &color, 2.0);
        } else {
            points
                .into_iter()
                .for_each(|point| shapes.dot(point, &color));
        }
        if !name.is_empty() {
            let level = top + 18.0 * tone as f64;
            shapes.dot((right + 18.0, level), &color);
            shapes.text((right + 28.0, level), "start", &clipped(name, MAX_LABEL));
        }
    }
    shapes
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
