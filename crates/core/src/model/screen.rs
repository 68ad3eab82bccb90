//! Screening a file of any length, in batches.

use std::path::PathBuf;
use std::str::FromStr;

use itertools::{Itertools, izip};
use sillage_base::suggest::excerpt;
use sillage_base::{Job, Unit};
use sillage_learn::OutOfRange;

use super::{Model, ModelError, Prediction, ScreenError, Trained, find_output, predict};
use crate::data::{self, FileOptions, Level, MoleculeColumns};
use crate::identity::Material;
use crate::table::read::Reader;
use crate::table::{Row, Sheet, Table};

/// The rows that are in memory at one time.
const BATCH: usize = 3_072;
/// The most rows that `top` keeps.
const MAX_TOP: usize = 100_000;

/// A bound on one score, such as `rose>0.5`.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    label: String,
    above: bool,
    inclusive: bool,
    bound: f64,
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (label, rest) = text.split_once(['>', '<'])?;
            let bound = rest
                .strip_prefix('=')
                .unwrap_or(rest)
                .trim()
                .parse()
                .ok()
                .filter(|bound: &f64| bound.is_finite())?;
            Some(Self {
                label: label.trim().to_owned(),
                above: text.contains('>'),
                inclusive: rest.starts_with('='),
                bound,
            })
        };
        read().ok_or_else(|| format!("\"{}\" is no filter: write a label, one of > >= < <=, and a number, as in \"rose>0.5\"", excerpt(text)))
    }
}

impl Filter {
    fn passes(&self, score: f64) -> bool {
        if score == self.bound {
            self.inclusive
        } else {
            (score > self.bound) == self.above
        }
    }
}

/// One of several equal runs of the rows of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which, from 1.
    pub number: u32,
    /// Of how many.
    pub count: u32,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/').and_then(|(number, count)| {
            Some(Self {
                number: number.trim().parse().ok()?,
                count: count.trim().parse().ok()?,
            })
        });
        parts
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| {
                format!(
                    "\"{}\" is no shard: write I/N with I from 1 to N, as in 2/8",
                    excerpt(text)
                )
            })
    }
}

/// What is screened, and which rows are wanted.
#[derive(Clone, Debug, Default)]
pub struct Screen {
    /// The file, or `-`.
    pub input: PathBuf,
    /// What that file may leave in doubt.
    pub file: FileOptions,
    /// The column of molecules.
    pub column: Option<String>,
    /// What a row's scores must meet.
    pub filters: Vec<Filter>,
    /// How many of the highest to keep.
    pub top: Option<usize>,
    /// The label to rank by. If absent, `top` takes that of the first filter, or the only one.
    pub by: Option<String>,
    /// The part of the rows to take.
    pub shard: Option<Shard>,
}

/// A row, with its prediction or the reason why it has none.
#[derive(Clone, Debug)]
pub struct Scored {
    /// The row.
    pub row: Row,
    /// What came of it.
    pub result: Result<Prediction, String>,
    /// How its molecule was understood, if that took more than looking it up.
    pub read_as: Option<String>,
}

/// The rows of a screen so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// All of them.
    pub rows: usize,
    /// Those without a prediction.
    pub failed: usize,
    /// Those that were wanted.
    pub kept: usize,
}

impl Tally {
    /// Whether there are rows, and none has a prediction.
    pub fn is_all_bad(self) -> bool {
        self.failed > 0 && self.failed == self.rows
    }
}

/// The prediction for the molecule of each row.
pub fn score(
    model: &dyn Model,
    sheet: Sheet,
    columns: &MoleculeColumns,
    job: &Job,
) -> Result<Vec<Scored>, ModelError> {
    let read = job
        .stage("Reading molecules", sheet.rows.len())
        .map(&sheet.rows, |row| {
            let material = columns.read(row)?;
            let trained = model.trained_models().into_iter();
            for condition in trained
                .flat_map(Trained::conditions)
                .filter(|condition| !condition.is_chosen)
            {
                let level = sheet
                    .find(&condition.name)
                    .and_then(|column| Level::of(&row.cells[column]));
                level
                    .map(|level| condition.features(&level))
                    .transpose()
                    .map_err(|error| error.to_string())?;
            }
            Ok(material)
        })?;
    let molecules = read
        .iter()
        .flatten()
        .map(|material| material.molecule.clone())
        .collect_vec();
    let rows = model.reads_columns().then(|| {
        let sound = read.iter().positions(Result::is_ok);
        Table::new(
            &sheet.columns,
            sound.map(|row| sheet.rows[row].cells.clone()),
        )
    });
    let mut predictions = predict(model, &molecules, rows.as_ref(), job)?.into_iter();
    let scored = |(row, read): (Row, Result<Material, String>)| {
        let (result, read_as) = match read {
            Ok(material) => (Ok(predictions.next()?), material.read_as),
            Err(cause) => (Err(cause), None),
        };
        Some(Scored {
            row,
            result,
            read_as,
        })
    };
    Ok(izip!(sheet.rows, read).filter_map(scored).collect())
}

/// A screen whose file is open, and whose options are found sound.
pub struct Screening<'a> {
    model: &'a dyn Model,
    reader: Reader,
    first: Sheet,
    molecules: MoleculeColumns,
    filters: Vec<(usize, Filter)>,
    /// The output to rank by, and how many to keep if not all.
    ranking: Option<(usize, Option<usize>)>,
    /// The places of the rows to take.
    wanted: std::ops::Range<usize>,
}

impl Screen {
    /// Opens the file. A shard reads it through once, to count its rows.
    pub fn open<'a>(&self, model: &'a dyn Model, job: &Job) -> Result<Screening<'a>, ModelError> {
        let find = |label: Option<&str>| find_output(model.name(), model.outputs(), label);
        let filters = self
            .filters
            .iter()
            .map(|filter| find(Some(&filter.label)).map(|index| (index, filter.clone())))
            .try_collect()?;
        let by = self.by.as_deref().or(self
            .filters
            .iter()
            .find(|filter| filter.above)
            .map(|filter| filter.label.as_str()));
        let ranks = self.top.is_some() || self.by.is_some();
        if ranks && by.is_none() && model.outputs().len() > 1 {
            return Err(ScreenError::NothingToRankBy.into());
        } else if ranks && self.shard.is_some() {
            return Err(ScreenError::RankedShard.into());
        }
        OutOfRange::check_count("top", self.top.unwrap_or(1), 1, MAX_TOP)?;
        let ranking = ranks
            .then(|| find(by).map(|index| (index, self.top)))
            .transpose()?;

        let open = || data::open(&self.input, &self.file);
        let (mut reader, mut wanted) = (open()?, 0..usize::MAX);
        if let Some(Shard { number, count }) = self.shard {
            if reader.gauge.size.is_none() {
                return Err(ScreenError::PipedShard.into());
            }
            let mut rows = 0;
            while let more @ 1.. = reader.batch(BATCH)?.rows.len() {
                job.check()?;
                rows += more;
            }
            let end =
                |number: u32| (rows as u128 * u128::from(number) / u128::from(count)) as usize;
            (reader, wanted) = (open()?, end(number - 1)..end(number));
        }
        let first = reader.batch(BATCH)?;
        Ok(Screening {
            molecules: MoleculeColumns::find(&first, self.column.as_deref())?,
            model,
            reader,
            first,
            filters,
            ranking,
            wanted,
        })
    }
}

impl Screening<'_> {
    /// The columns of the file.
    pub fn columns(&self) -> &[String] {
        &self.reader.columns
    }

    /// The outputs that rows are ranked or filtered by.
    pub fn focus(&self) -> Vec<usize> {
        let filtered = self.filters.iter().map(|filter| filter.0);
        self.ranking
            .map(|ranking| ranking.0)
            .into_iter()
            .chain(filtered)
            .unique()
            .collect()
    }

    /// Gives the wanted rows to `emit`, in batches. A bad row is reported through `job`, and keeps its
    /// place unless rows are chosen by their scores.
    pub fn run<E: From<ModelError>>(
        mut self,
        job: &Job,
        mut emit: impl FnMut(&[Scored]) -> Result<(), E>,
    ) -> Result<Tally, E> {
        let stage = job.stage_in(
            "Screening",
            self.reader.gauge.size.unwrap_or(0),
            Unit::Bytes,
        );
        let (mut tally, mut best, mut place) = (Tally::default(), Vec::new(), 0);
        let mut batch = self.first.clone();
        while !batch.rows.is_empty() && place < self.wanted.end {
            let mut places = place..;
            place += batch.rows.len();
            batch.rows.retain(|_| {
                places
                    .next()
                    .is_some_and(|place| self.wanted.contains(&place))
            });
            let mut scored = score(self.model, batch, &self.molecules, &job.without_stages())?;
            tally.rows += scored.len();
            for (line, cause) in scored
                .iter()
                .filter_map(|it| Some((it.row.line, it.result.as_ref().err()?)))
            {
                tally.failed += 1;
                job.warn(&format!("{}, line {line}: {cause}", self.reader.file));
            }
            scored.retain(|it| match &it.result {
                Ok(prediction) => self
                    .filters
                    .iter()
                    .all(|(index, filter)| filter.passes(prediction.scores[*index])),
                Err(_) => {
                    self.filters.is_empty() && self.ranking.is_none_or(|(_, top)| top.is_none())
                }
            });
            if let Some((index, top)) = self.ranking {
                let score = |it: &Scored| {
                    it.result
                        .as_ref()
                        .map_or(f64::MIN, |prediction| prediction.scores[index])
                };
                best.extend(scored);
                best.sort_by(|a, b| score(b).total_cmp(&score(a)));
                best.truncate(top.unwrap_or(usize::MAX));
                if best.len() > MAX_TOP {
                    return Err(ModelError::from(ScreenError::TooManyRanked(MAX_TOP)).into());
                }
            } else {
                tally.kept += scored.len();
                emit(&scored)?;
            }
            stage
                .advance(self.reader.gauge.progress())
                .map_err(ModelError::from)?;
            batch = self.reader.batch(BATCH).map_err(ModelError::from)?;
        }
        tally.kept += best.len();
        best.chunks(BATCH).try_for_each(emit)?;
        Ok(tally)
    }
}
