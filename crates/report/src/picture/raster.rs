//! From SVG to pixels, and pixels into a terminal.

use std::io::Write;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use super::PictureError;
use crate::layout::Graphics;

/// About the width of a terminal's column, in the units of an SVG.
const COLUMN: f32 = 8.5;
/// The most base-64 characters in one of kitty's messages.
const KITTY_CHUNK: usize = 4096;
/// The pixels of a PNG to a unit.
const SCALE: f32 = 2.0;
/// The most pixels that are in memory at one time.
const BAND_PIXELS: u32 = 6 << 20;

static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    // For a system that has none of the families that a picture names.
    let any = fonts
        .faces()
        .find_map(|face| Some(face.families.first()?.0.clone()));
    fonts.set_sans_serif_family(any.unwrap_or_default());
    fonts.into()
});

fn failure(cause: impl ToString) -> PictureError {
    PictureError::Raster(cause.to_string())
}

fn parse(svg: &str) -> Result<usvg::Tree, PictureError> {
    if FONTS.is_empty() && svg.contains("<text") {
        return Err(failure(
            "this system has no font for its text; save it as .svg, or install one",
        ));
    }
    let font = &usvg::FontdbResolver::new(|| FONTS.clone());
    let resolvers = usvg::Resolvers {
        font,
        ..usvg::Resolvers::default()
    };
    usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(failure)
}

/// The width and the height of a picture in pixels.
fn size(tree: &usvg::Tree, scale: f32) -> [u32; 2] {
    [tree.size().width(), tree.size().height()].map(|length| (scale * length) as u32)
}

/// Those of some `rows`, or of as many of them as the picture has.
fn pixels(tree: &usvg::Tree, scale: f32, rows: Range<u32>) -> Result<Pixmap, PictureError> {
    let [width, height] = size(tree, scale);
    let mut pixmap = Pixmap::new(width, rows.end.min(height) - rows.start)
        .ok_or_else(|| failure("it has no size"))?;
    resvg::render(
        tree,
        Transform::from_scale(scale, scale).post_translate(0.0, -(rows.start as f32)),
        &mut pixmap.as_mut(),
    );
    Ok(pixmap)
}

/// A PNG file. A picture is opaque, so its premultiplied pixels are its colours.
fn encode(tree: &usvg::Tree) -> Result<Vec<u8>, PictureError> {
    let ([width, height], mut file) = (size(tree, SCALE), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().map_err(failure)?;
    let (mut stream, band) = (
        writer.stream_writer().map_err(failure)?,
        (BAND_PIXELS / width).max(1),
    );
    for top in (0..height).step_by(band as usize) {
        stream
            .write_all(pixels(tree, SCALE, top..top + band)?.data())
            .map_err(failure)?;
    }
    stream.finish().map_err(failure)?;
    writer.finish().map_err(failure)?;
    Ok(file)
}

pub(super) fn png(svg: &str) -> Result<Vec<u8>, PictureError> {
    encode(&parse(svg)?)
}

impl Graphics {
    /// The escape sequences that show `svg` in at most so many columns.
    pub(super) fn show(self, svg: &str, columns: usize) -> Result<String, PictureError> {
        let tree = parse(svg)?;
        let columns = columns.min((tree.size().width() / COLUMN) as usize);
        let encoded = || encode(&tree).map(|file| BASE64_STANDARD.encode(file));
        Ok(match self {
            Self::Iterm => format!("\x1b]1337;File=inline=1;width={columns}:{}\x07", encoded()?),
            Self::Kitty => {
                let encoded = encoded()?;
                let message = |start: usize| {
                    let (end, head) = (
                        encoded.len().min(start + KITTY_CHUNK),
                        (start == 0).then(|| format!("a=T,f=100,q=2,c={columns},")),
                    );
                    format!(
                        "\x1b_G{}m={};{}\x1b\\",
                        head.unwrap_or_default(),
                        u8::from(end < encoded.len()),
                        &encoded[start..end]
                    )
                };
                (0..encoded.len())
                    .step_by(KITTY_CHUNK)
                    .map(message)
                    .join("")
            }
            Self::Sixel => sixel(&pixels(
                &tree,
                columns as f32 * COLUMN / tree.size().width(),
                0..u32::MAX,
            )?),
        })
    }
}

/// Six levels of each primary are plenty for lines and flat colours, so no palette need be found.
fn sixel(pixmap: &Pixmap) -> String {
    let level = |part: u8| (usize::from(part) + 25) / 51;
    let colors = pixmap
        .pixels()
        .iter()
        .map(|pixel| 36 * level(pixel.red()) + 6 * level(pixel.green()) + level(pixel.blue()))
        .collect_vec();
    let width = pixmap.width() as usize;
    let band = |rows: &[usize]| {
        let layer = |&color: &usize| {
            let column = |x: usize| {
                (0..6)
                    .filter(|y| rows.get(y * width + x) == Some(&color))
                    .fold(b'?', |code, y| code + (1 << y))
            };
            let runs = (0..width).map(|x| char::from(column(x))).dedup_with_count();
            format!(
                "#{color}{}",
                runs.map(|(count, code)| format!("!{count}{code}")).join("")
            )
        };
        rows.iter().unique().map(layer).join("$")
    };
    let palette = colors.iter().unique().map(|color| {
        format!(
            "#{color};2;{};{};{}",
            color / 36 * 20,
            color / 6 % 6 * 20,
            color % 6 * 20
        )
    });
    format!(
        "\x1bPq\"1;1;{width};{}{}{}\x1b\\",
        pixmap.height(),
        palette.format(""),
        colors.chunks(6 * width).map(band).format("-")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixels_are_columns_of_six_pixels_for_each_colour() {
        let svg = r##"<svg xmlns="http://www.w3.org/2000/svg" width="3" height="7"><rect width="3" height="7" fill="#fff"/><rect width="1" height="2" fill="#f00"/></svg>"##;
        let expected =
            "\x1bPq\"1;1;3;7#180;2;100;0;0#215;2;100;100;100#180!1B!2?$#215!1{!2~-#215!3@\x1b\\";
        assert_eq!(
            sixel(&pixels(&parse(svg).unwrap(), 1.0, 0..7).unwrap()),
            expected
        );
    }
}
