//! The few SVG shapes that pictures are made of.

use itertools::Itertools;

use super::{PALETTE, clipped};
use crate::escape::escaped;

/// About the width of a character.
pub(super) const CHARACTER: f64 = 7.2;
const LINE: f64 = 18.0;
pub(super) const GREY: &str = "#999";

pub(super) fn color(tone: usize) -> String {
    format!("#{}", hex::encode(PALETTE[tone % PALETTE.len()].0))
}

pub(super) struct Shapes {
    pub width: f64,
    pub height: f64,
    body: Vec<String>,
}

impl Shapes {
    pub fn new(width: f64, height: f64) -> Self {
        Self {
            width,
            height,
            body: Vec::new(),
        }
    }

    /// Markup that is already SVG, with its origin at `(x, y)`.
    pub fn place(&mut self, (x, y): (f64, f64), markup: &str) {
        self.body.push(format!(
            r#"<g transform="translate({x:.1} {y:.1})">{markup}</g>"#
        ));
    }

    pub fn nest(&mut self, at: (f64, f64), inner: Self) {
        self.place(at, &inner.body.concat());
    }

    pub fn rectangle(
        &mut self,
        (left, right): (f64, f64),
        (top, height): (f64, f64),
        fill: &str,
        opacity: f64,
    ) {
        let (x, width) = (left.min(right), (right - left).abs());
        self.body.push(format!(
            r#"<rect x="{x:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}" opacity="{opacity:.2}"/>"#
        ));
    }

    pub fn path(&mut self, points: &[(f64, f64)], stroke: &str, width: f64) {
        let points = points
            .iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .join(" ");
        self.body.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{stroke}" stroke-width="{width}"/>"#
        ));
    }

    pub fn dot(&mut self, (x, y): (f64, f64), radius: f64, fill: &str) {
        self.body.push(format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}" opacity="0.7"/>"#
        ));
    }

    /// A filled shape with a dark edge.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = (f64, f64)>, fill: &str) {
        let corners = corners
            .into_iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .join(" ");
        self.body.push(format!(
            r##"<polygon points="{corners}" fill="{fill}" stroke="#222"/>"##
        ));
    }

    /// `anchor` is "start", "middle" or "end". `y` is the middle of the letters.
    pub fn text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str) {
        let text = escaped(&clipped(text, usize::MAX));
        self.body.push(format!(
            r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}">{text}</text>"#,
            y + 4.5
        ));
    }

    /// The whole element, with a title above.
    pub fn titled(self, title: &str) -> String {
        let lines = textwrap::wrap(title, (self.width / CHARACTER) as usize);
        let top = if title.is_empty() {
            0.0
        } else {
            LINE * (lines.len() as f64 + 0.5)
        };
        let mut whole = Self::new(self.width, self.height + top);
        for (row, line) in lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.is_empty())
        {
            whole.text((8.0, LINE * (row as f64 + 0.8)), "start", line);
        }
        whole.nest((0.0, top), self);
        let Self {
            width,
            height,
            body,
        } = whole;
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="Helvetica, Arial, DejaVu Sans, Liberation Sans, Noto Sans, sans-serif" font-size="12.5" fill="#222"><rect width="100%" height="100%" fill="#fff"/>{}</svg>"##,
            body.concat()
        )
    }
}
