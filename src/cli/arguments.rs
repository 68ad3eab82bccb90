//! The grammar of the command line.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use serde::Serialize;
use sillage_core::data::{DataError, Level};
use sillage_core::host::files::{self, FileError};
use sillage_core::model::screen::{Filter, Shard};
use sillage_core::table::number::Decimal;
use sillage_report::text::{Audience, Length, Style};

use crate::script::Format;

/// Says what a molecule or a formula smells of, why, and what to change. With no command, it starts the REPL.
#[derive(Debug, Parser)]
#[command(name = "sillage", version)]
pub struct Arguments {
    /// Run CODE and print its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    pub eval: Option<String>,

    #[command(subcommand)]
    pub command: Option<Command>,

    /// How to write results [default: table; markdown for scent --all]
    #[arg(long, global = true, value_enum)]
    pub format: Option<Format>,

    /// The seed of everything random [default: 0]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,

    /// The number of worker threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Arguments {
    /// Exits with a usage error if the arguments contradict each other.
    pub fn check(&self) {
        if self.eval.is_some() && self.command.is_some() {
            Self::command()
                .error(
                    ErrorKind::ArgumentConflict,
                    "-e cannot be used with a command",
                )
                .exit();
        }
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run a script
    Run {
        /// The script, or - for standard input
        file: PathBuf,
        /// What the script finds in ARGS. Those that start with a hyphen go after --
        #[arg(value_name = "ARG", allow_negative_numbers = true)]
        arguments: Vec<String>,
    },
    /// Say what molecules smell of, and how strongly
    Predict(Predict),
    /// Show a material's card: its names, what is recorded of it, and what is predicted
    About {
        /// A SMILES, a SELFIES, a name or a CAS number
        molecule: String,
        /// Write an HTML page with a drawing instead
        #[arg(long, value_name = "FILE")]
        report: Option<String>,
    },
    /// Say why a molecule has a note, and what would change that
    Explain(Explain),
    /// Say what makes molecules smell of a scent
    Scent(Scent),
    /// Say what a formula smells of, what drives that, how it dries down, and whether it is allowed
    Blend(Box<Blend>),
    /// Download or list the public data sets
    #[command(subcommand)]
    Data(DataCommand),
    /// Show the versions, the folders, the data sets and the LLM setting
    Doctor {
        /// Also have the configured LLM write a text, and say what is wrong if it cannot
        #[arg(long)]
        llm: bool,
    },
    /// Print the script that makes a shell complete these commands
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the manual pages of these commands, for man
    Man {
        /// The folder to write them into, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

fn dilution(text: &str) -> Result<Level, DataError> {
    let level = Level::of(&text.into()).unwrap_or_else(|| Level::Word(text.to_owned()));
    level.dilution().map(|_| level)
}

#[derive(Debug, Args)]
pub struct Predict {
    /// SMILES, SELFIES, names or CAS numbers
    #[arg(
        value_name = "MOLECULE",
        required_unless_present = "input",
        conflicts_with = "input"
    )]
    pub molecules: Vec<String>,
    /// A CSV, TSV, xlsx, SMILES, SDF, MOL or JSON Lines file, gzipped or not; or - for standard input
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write to this file, in the format of its ending. It is replaced only if all goes well
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The column of molecules [default: found]
    #[arg(long, value_name = "NAME", conflicts_with = "molecules")]
    pub column: Option<String>,
    /// The sheet of a workbook [default: the one with molecules]
    #[arg(long, value_name = "NAME", conflicts_with = "molecules")]
    pub sheet: Option<String>,
    /// The decimal mark of numbers such as 1.200, which have two meanings [default: found]
    #[arg(long, value_name = ".|,", conflicts_with = "molecules")]
    pub decimal: Option<Decimal>,
    /// Keep only rows with such a score, as in 'rose>0.5'; may be repeated
    #[arg(
        long,
        visible_alias = "where",
        value_name = "BOUND",
        conflicts_with = "molecules"
    )]
    pub filter: Vec<Filter>,
    /// Keep only the N highest
    #[arg(long, value_name = "N", conflicts_with = "molecules")]
    pub top: Option<usize>,
    /// Rank the rows by this label [default for --top: that of the first filter]
    #[arg(long, value_name = "LABEL", conflicts_with = "molecules")]
    pub by: Option<String>,
    /// Take only the I-th of N equal runs of the rows, counted from 1. The outputs, end to end, are the whole
    #[arg(long, value_name = "I/N", conflicts_with = "molecules")]
    pub shard: Option<Shard>,
    /// Predict the intensity too, at this dilution: a fraction such as 0.001, or 0.1%
    #[arg(long, value_name = "FRACTION", value_parser = dilution, allow_negative_numbers = true)]
    pub dilution: Option<Level>,
    /// A bundled model's name, or a model file [default: scent, strength, volatility, tenacity, hours and the thresholds]
    #[arg(long, value_name = "NAME|PATH")]
    pub model: Option<String>,
}

#[derive(Debug, Args)]
pub struct Explain {
    /// A SMILES, a SELFIES, a name or a CAS number
    pub molecule: String,
    /// The note to explain, or a number such as strength, intensity or air_threshold [default: the likeliest note]
    #[arg(long, value_name = "LABEL")]
    pub scent: Option<String>,
    /// The dilution at which to explain the intensity
    #[arg(long, value_name = "FRACTION", value_parser = dilution, allow_negative_numbers = true)]
    pub dilution: Option<Level>,
    /// A bundled model's name, or a model file
    #[arg(long, value_name = "NAME|PATH")]
    pub model: Option<String>,
    /// Write an HTML page with drawings and plots instead
    #[arg(long, value_name = "FILE")]
    pub report: Option<String>,
    #[command(flatten)]
    pub wording: Wording,
}

#[derive(Debug, Args)]
pub struct Scent {
    /// The scent, such as coconut
    #[arg(required_unless_present = "all", conflicts_with = "all")]
    pub label: Option<String>,
    /// Write a text for every scent
    #[arg(long)]
    pub all: bool,
    /// Say what separates it from this other scent
    #[arg(long, value_name = "LABEL", conflicts_with = "all")]
    pub versus: Option<String>,
    /// A bundled model's name, or a model file
    #[arg(long, value_name = "NAME|PATH")]
    pub model: Option<String>,
    /// Write an HTML page with drawings and plots instead
    #[arg(long, value_name = "FILE")]
    pub report: Option<String>,
    #[command(flatten)]
    pub wording: Wording,
}

#[derive(Debug, Args)]
pub struct Blend {
    /// A CSV, TSV or xlsx file of ingredients and amounts, or a peak table; or - for standard input
    pub file: String,
    #[command(flatten)]
    pub questions: Questions,
    /// What a name stands for: a file, for your own base or your analysis of a natural, or another name; may be repeated
    #[arg(long, value_name = "NAME=WHAT", value_parser = material)]
    pub material: Vec<(String, String)>,
    /// Write an HTML page with plots instead
    #[arg(long, value_name = "FILE")]
    pub report: Option<String>,
    #[command(flatten)]
    pub wording: Wording,
}

fn material(text: &str) -> Result<(String, String), &'static str> {
    let (name, file) = text
        .split_once('=')
        .ok_or("write it as NAME=WHAT, as in 'lemon oil=lot-12.csv'")?;
    Ok((name.to_owned(), file.to_owned()))
}

/// The options that go to the function `blend` as they are.
#[derive(Debug, Args, Serialize)]
pub struct Questions {
    /// The note to explain [default: the leading one]
    #[arg(long = "scent", value_name = "LABEL")]
    label: Option<String>,
    /// The times of the dry-down [default: 0,1,2,4,8,24]
    #[arg(long, value_name = "HOURS", value_delimiter = ',')]
    hours: Option<Vec<f64>>,
    /// What the odor values are in [default: water for amounts such as ppm, and otherwise air]
    #[arg(long, value_parser = ["air", "water"])]
    medium: Option<String>,
    /// Check IFRA's limits for this category of product, such as 4 or 5A
    #[arg(long)]
    category: Option<String>,
    /// The share of the product that the formula is: a fraction such as 0.2, or 20%
    #[arg(long, value_name = "FRACTION", allow_negative_numbers = true)]
    dose: Option<String>,
    /// Your own copy of IFRA's overview of its standards [default: the fetched one]
    #[arg(long, value_name = "FILE")]
    workbook: Option<String>,
    /// Find what can replace this ingredient; may be repeated
    #[arg(long, value_name = "NAME")]
    without: Option<Vec<String>>,
    /// A file of the materials to replace it with; alone, to match the whole formula with
    #[arg(long, value_name = "FILE")]
    palette: Option<String>,
    /// Go on without the ingredients that are not known
    #[arg(long)]
    skip_unknown: bool,
    /// The column of ingredients [default: found]
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The column of amounts [default: found]
    #[arg(long, value_name = "NAME")]
    amount: Option<String>,
    /// The unit of the amounts, such as g or ppm [default: found]
    #[arg(long)]
    unit: Option<String>,
    /// The sheet of a workbook [default: the one with molecules]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The decimal mark of numbers such as 1.200, which have two meanings [default: found]
    #[arg(long, value_name = ".|,")]
    decimal: Option<Decimal>,
}

/// The options of `summarize`.
#[derive(Debug, Args)]
#[command(next_help_heading = "Text")]
pub struct Wording {
    /// How many findings the text names
    #[arg(long, value_enum, default_value_t)]
    length: Length,
    /// Who reads the text
    #[arg(long, value_enum, default_value_t)]
    audience: Audience,
    /// A file of instructions for the LLM, in place of ours
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    /// Write the text without the LLM, even if one is set up
    #[arg(long, conflicts_with = "prompt")]
    template: bool,
}

impl Wording {
    pub fn style(self) -> Result<Style, FileError> {
        Ok(Style {
            length: self.length,
            audience: self.audience,
            prompt: self.prompt.as_deref().map(files::read_text).transpose()?,
            template: self.template,
        })
    }
}

#[derive(Debug, Subcommand)]
pub enum DataCommand {
    /// Download data sets into the data folder, and check them
    Fetch {
        /// Their names [default: all]
        names: Vec<String>,
    },
    /// List the data sets, with their terms
    List,
}
