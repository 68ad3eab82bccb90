//! What a destination can show: its width, its colours and its images.

use std::borrow::Cow;

use console::{Style, Term};
use itertools::Itertools;

use crate::escape::printable;

/// Prose is hard to read in longer lines than this.
const MAX_PROSE_WIDTH: usize = 100;
/// Nothing useful fits in fewer columns than this.
const MIN_WIDTH: usize = 30;

/// What the destination can show. The default suits a file: no colour, no wrapping, every row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    /// The number of columns to fit into.
    pub width: Option<usize>,
    /// Whether to use colour.
    pub color: bool,
    /// The most rows of a table to show.
    pub max_rows: Option<usize>,
    /// How to show images, if it can.
    pub graphics: Option<Graphics>,
}

impl Layout {
    /// What suits standard output now. `SILLAGE_WIDTH` sets the width, also for a pipe.
    pub fn of_stdout() -> Self {
        let stdout = Term::stdout();
        let size = stdout.is_term().then(|| stdout.size());
        let chosen = std::env::var("SILLAGE_WIDTH")
            .ok()
            .and_then(|width| width.parse().ok());
        Self {
            width: chosen
                .or(size.map(|(_, columns)| columns.into()))
                .map(|columns: usize| columns.max(MIN_WIDTH)),
            color: console::colors_enabled(),
            max_rows: None,
            graphics: size.and_then(|_| Graphics::of_terminal()),
        }
    }

    /// The same without colour or images.
    pub fn plain(self) -> Self {
        Self {
            color: false,
            graphics: None,
            ..self
        }
    }

    /// The number of columns for a picture.
    pub(super) fn columns(&self) -> usize {
        self.width.unwrap_or(80)
    }

    pub(super) fn paint(&self, text: &str, style: &Style) -> String {
        style
            .clone()
            .force_styling(self.color)
            .apply_to(text)
            .to_string()
    }

    /// Breaks at spaces only, so that a SMILES or a chemical name stays whole.
    pub(super) fn wrap(&self, text: &str, indent: usize) -> Vec<String> {
        let width = self.width.map_or(usize::MAX, |width| {
            width.min(MAX_PROSE_WIDTH).saturating_sub(indent)
        });
        let options = textwrap::Options::new(width)
            .break_words(false)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&printable(text), options)
            .into_iter()
            .map(Cow::into_owned)
            .collect()
    }

    pub(super) fn prose(&self, text: &str, style: Style) -> String {
        self.wrap(text, 0)
            .iter()
            .map(|line| self.paint(line, &style))
            .join("\n")
    }
}

/// A way in which a terminal shows images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graphics {
    /// kitty's protocol, which Ghostty has too.
    Kitty,
    /// iTerm2's, which WezTerm has too.
    Iterm,
    /// DEC's.
    Sixel,
}

impl Graphics {
    /// What `SILLAGE_IMAGES` says, or else what the terminal is known for. A multiplexer or an
    /// editor would swallow an image.
    pub fn of_terminal() -> Option<Self> {
        let variable = |name: &str| std::env::var(name).unwrap_or_default().to_lowercase();
        let (chosen, term) = (variable("SILLAGE_IMAGES"), variable("TERM"));
        // These inherit the variables of the terminal that they run in.
        let inside = [
            "TMUX",
            "STY",
            "ZELLIJ",
            "NVIM",
            "VIM_TERMINAL",
            "INSIDE_EMACS",
        ];
        let multiplexed = ["screen", "tmux", "dumb"]
            .iter()
            .any(|name| term.starts_with(name))
            || inside.iter().any(|name| !variable(name).is_empty());
        let name = if chosen.is_empty() && !multiplexed {
            format!("{term} {}", variable("TERM_PROGRAM"))
        } else {
            chosen
        };
        let known = [
            (Self::Kitty, ["kitty", "ghostty"].as_slice()),
            (Self::Iterm, &["iterm", "wezterm"]),
            (Self::Sixel, &["sixel", "foot", "mlterm", "contour"]),
        ];
        known
            .into_iter()
            .find(|(_, names)| names.iter().any(|known| name.contains(known)))
            .map(|known| known.0)
    }
}
