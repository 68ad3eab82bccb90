//! Drawings of molecules, and plots. Each is plain data, and becomes SVG, pixels or text when shown.

mod canvas;
mod molecules;
mod plot;
mod plot_svg;
mod plot_text;
mod raster;
mod svg;

pub use molecules::Drawing;
pub use plot::{Bar, Plot, Role, Series, Violin};

use sillage_chem::ChemError;

use crate::Layout;
use crate::escape::printable;
use crate::layout::Graphics;

/// The most molecules in a grid.
pub const MAX_DRAWINGS: usize = 200;

/// A picture could not be made.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    /// RDKit could not draw a molecule.
    #[error(transparent)]
    Chem(#[from] ChemError),
    /// It could not be turned into pixels.
    #[error("cannot make a PNG: {0}")]
    Raster(String),
}

/// What a picture shows.
#[derive(Clone, Debug)]
pub enum Content {
    /// Molecules in a grid.
    Molecules(Vec<Drawing>),
    /// Numbers.
    Plot(Plot),
}

/// A drawing or a plot.
#[derive(Clone, Debug)]
pub struct Picture {
    /// What it is of, or how to read it.
    pub title: String,
    /// What it shows.
    pub content: Content,
    /// The names of a plot's x and y. Either may be empty.
    pub axes: [String; 2],
}

impl Picture {
    /// Molecules in a grid.
    pub fn of_molecules(title: impl Into<String>, drawings: Vec<Drawing>) -> Self {
        Self {
            title: title.into(),
            content: Content::Molecules(drawings),
            axes: Default::default(),
        }
    }

    /// A plot.
    pub fn of_plot(title: impl Into<String>, plot: Plot) -> Self {
        Self {
            title: title.into(),
            content: Content::Plot(plot),
            axes: Default::default(),
        }
    }

    /// The same with these names for x and y.
    pub fn with_axes(self, axes: [String; 2]) -> Self {
        Self { axes, ..self }
    }

    /// An `svg` element, which is also a whole SVG file.
    pub fn svg(&self) -> Result<String, PictureError> {
        let shapes = match &self.content {
            Content::Molecules(drawings) => molecules::svg(drawings)?,
            Content::Plot(plot) => plot_svg::shapes(plot, &self.axes),
        };
        Ok(shapes.titled(&self.title))
    }

    /// A PNG file, at two pixels to the unit.
    pub fn png(&self) -> Result<Vec<u8>, PictureError> {
        raster::png(&self.svg()?)
    }

    /// The picture in a terminal: as an image if it shows those, and otherwise in characters.
    pub(super) fn text(&self, layout: &Layout) -> String {
        let image = |graphics: Graphics| graphics.show(&self.svg().ok()?, layout.columns()).ok();
        layout.graphics.and_then(image).unwrap_or_else(|| {
            let body = match &self.content {
                Content::Molecules(drawings) => molecules::text(drawings, layout),
                Content::Plot(plot) => plot_text::text(plot, &self.axes, layout),
            };
            let title = (!self.title.is_empty())
                .then(|| layout.prose(&self.title, console::Style::new().dim()));
            title
                .into_iter()
                .chain([body])
                .collect::<Vec<String>>()
                .join("\n")
        })
    }
}

/// The colours of series, as RGB and as the nearest of a terminal's 256. They are Okabe and Ito's,
/// which stay apart for the colour-blind. The first stands for "raises" and the second for "lowers".
pub(super) const PALETTE: [([u8; 3], u8); 7] = [
    ([230, 159, 0], 214),
    ([0, 114, 178], 32),
    ([0, 158, 115], 36),
    ([204, 121, 167], 175),
    ([213, 94, 0], 166),
    ([86, 180, 233], 117),
    ([120, 120, 120], 244),
];

/// The place in the palette for the sign of a number.
fn tone(value: f64) -> usize {
    usize::from(value < 0.0)
}

fn ink(tone: usize) -> console::Style {
    console::Style::new().color256(PALETTE[tone % PALETTE.len()].1)
}

/// `text` on one line of at most `width` columns.
fn clipped(text: &str, width: usize) -> String {
    let line = printable(text).replace(['\n', '\t'], " ");
    console::truncate_str(&line, width, "…").into_owned()
}
