//! A model that is another program: SMILES go to its standard input, and it writes CSV.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use itertools::{Itertools, izip};
use ndarray::{Array2, aview1};
use sillage_base::Job;
use sillage_base::english::counted;
use sillage_base::suggest::excerpt;
use sillage_chem::Molecule;

use super::{Model, ModelError, Output, OwnKind, OwnOptions, Scale};
use crate::table::Table;

/// How often a program is asked whether it has ended.
const POLL: Duration = Duration::from_millis(2);
/// A program is stopped once it has written more than this for each molecule, and as much again for a thousand.
const BYTES_A_MOLECULE: u64 = 64 * 1024;
/// So much of the end of its messages is shown if it fails.
const MESSAGE_BYTES: u64 = 2_000;
/// The most scores that are remembered.
const MEMORY: usize = 4_000_000;

/// A program, with what it scores.
#[derive(Debug)]
pub struct Program {
    command: Vec<String>,
    name: String,
    outputs: Vec<Output>,
    memory: Mutex<Memory>,
}

#[derive(Debug, Default)]
struct Memory {
    /// The job's round in which the scores were given. The user may change the program between two rounds.
    round: u64,
    known: HashMap<Molecule, Vec<f64>>,
    expected: Vec<Molecule>,
}

/// The end of what a program has written to `file`.
fn last_words(mut file: File) -> io::Result<String> {
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    file.seek(io::SeekFrom::Start(length.saturating_sub(MESSAGE_BYTES)))?;
    file.take(MESSAGE_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

/// The labels in a program's output, and a row of scores for each of `molecules`.
fn read_scores(
    output: File,
    molecules: &[Molecule],
) -> Result<(Vec<String>, Vec<Vec<f64>>), String> {
    let mut reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .flexible(true)
        .from_reader(output);
    let not_csv = |error: csv::Error| format!("wrote something that is not CSV: {error}");
    let header = reader.headers().map_err(not_csv)?.clone();
    let rows: Vec<csv::StringRecord> = reader.records().try_collect().map_err(not_csv)?;
    if rows.len() != molecules.len() {
        return Err(format!(
            "wrote {} for {} after its first line, \"{}\". It must write a header of labels, and then one row for each molecule",
            counted(rows.len(), "row"),
            counted(molecules.len(), "molecule"),
            excerpt(&header.iter().join(","))
        ));
    }
    let places: HashMap<&str, usize> = molecules.iter().map(Molecule::smiles).zip(0..).collect();
    for column in header
        .iter()
        .positions(|name| name.eq_ignore_ascii_case("smiles"))
    {
        let misplaced = |(place, row): (usize, &csv::StringRecord)| {
            places
                .get(row.get(column)?)
                .filter(|&&own| own != place)
                .map(|&own| &molecules[own])
        };
        if let Some(molecule) = rows.iter().enumerate().find_map(misplaced) {
            return Err(format!(
                "wrote the row of {molecule} in the place of another. It must keep the order of its input"
            ));
        }
    }
    // Programs often repeat the SMILES, and pandas numbers its rows in a column without a name.
    let scored = header
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty() && !name.eq_ignore_ascii_case("smiles"))
        .collect_vec();
    if scored.is_empty() || !scored.iter().map(|column| column.1).all_unique() {
        return Err(format!(
            "must name each of its scores once, and its header is \"{}\"",
            excerpt(&header.iter().join(","))
        ));
    }
    let scores = |(row, molecule): (&csv::StringRecord, &Molecule)| {
        if row.len() != header.len() {
            return Err(format!(
                "wrote {} for {molecule}, under a header of {}",
                counted(row.len(), "field"),
                header.len()
            ));
        }
        let score = |&(column, label): &(usize, &str)| {
            let text = &row[column];
            let number = text
                .parse()
                .ok()
                .or_else(|| text.to_lowercase().parse::<bool>().ok().map(f64::from));
            number
                .filter(|score: &f64| score.is_finite())
                .ok_or_else(|| format!("wrote \"{}\" as the {label} of {molecule}; a score must be a finite number", excerpt(text)))
        };
        scored.iter().map(score).collect()
    };
    Ok((
        scored.iter().map(|column| column.1.to_owned()).collect(),
        izip!(&rows, molecules).map(scores).try_collect()?,
    ))
}

impl Program {
    /// Runs `command` once, to learn its labels and what scores are usual, unless the `labels` of probabilities are given.
    /// No shell reads it.
    pub fn open(
        command: Vec<String>,
        labels: Vec<String>,
        options: &OwnOptions,
        job: &Job,
    ) -> Result<Self, ModelError> {
        if command.is_empty() {
            return Err(ModelError::NoCommand);
        }
        let mut program = Self {
            name: command.join(" "),
            command,
            outputs: Vec::new(),
            memory: Mutex::default(),
        };
        let (header, rows) = match options.kind {
            Some(OwnKind::Probability | OwnKind::Label) if !labels.is_empty() => {
                (labels.clone(), Vec::new())
            }
            _ => program.run(&OwnOptions::probes(), job)?,
        };
        let labels = if labels.is_empty() {
            header.clone()
        } else {
            labels
        };
        program.expect_header(&header, &labels)?;
        let output = |(column, label): (usize, &String)| {
            options.output(
                label,
                aview1(&rows.iter().map(|row| row[column]).collect_vec()),
            )
        };
        program.outputs = labels.iter().enumerate().map(output).try_collect()?;
        Ok(program)
    }

    fn failure(&self, cause: String) -> ModelError {
        ModelError::Program {
            command: self.name.clone(),
            cause,
        }
    }

    /// How the program ends, unless it had to be stopped; and its output and its messages. These are files, so that neither
    /// side waits for the other to read.
    fn execute(
        &self,
        molecules: &[Molecule],
        job: &Job,
    ) -> io::Result<(Option<ExitStatus>, File, String)> {
        let (mut input, mut output, messages) = (
            tempfile::tempfile()?,
            tempfile::tempfile()?,
            tempfile::tempfile()?,
        );
        input.write_all((molecules.iter().map(Molecule::smiles).join("\n") + "\n").as_bytes())?;
        input.rewind()?;
        let mut child = Command::new(&self.command[0])
            .args(&self.command[1..])
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(messages.try_clone()?)
            .spawn()?;
        let most = BYTES_A_MOLECULE * (molecules.len() as u64 + 1_000);
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break Some(status);
            }
            if job.sleep(POLL).is_err()
                || output.metadata()?.len() + messages.metadata()?.len() > most
            {
                child.kill()?;
                child.wait()?;
                break None;
            }
        };
        output.rewind()?;
        Ok((status, output, last_words(messages)?))
    }

    fn run(
        &self,
        molecules: &[Molecule],
        job: &Job,
    ) -> Result<(Vec<String>, Vec<Vec<f64>>), ModelError> {
        let _stage = job.stage("Running the model's program", 0);
        let (status, output, messages) = self.execute(molecules, job).map_err(|error| {
            let is_a_line =
                self.command[0].contains(' ') && error.kind() == io::ErrorKind::NotFound;
            let advice = if is_a_line {
                ". Give each word apart, as in [\"python\", \"score.py\"]"
            } else {
                ""
            };
            self.failure(format!("could not be run: {error}{advice}"))
        })?;
        job.check()?;
        let scores = match status {
            Some(status) if status.success() => read_scores(output, molecules),
            Some(status) => Err(format!("failed ({status})")),
            None => Err("wrote far more than its scores, and was stopped".to_owned()),
        };
        scores.map_err(|cause| {
            self.failure(if messages.is_empty() {
                cause
            } else {
                format!("{cause}. It said:\n{messages}")
            })
        })
    }

    fn expect_header(&self, header: &[String], labels: &[String]) -> Result<(), ModelError> {
        let [found, wanted] = [header, labels].map(|names| excerpt(&names.join(",")));
        if header == labels {
            Ok(())
        } else {
            Err(self.failure(format!(
                "wrote the header \"{found}\", and the model's labels are \"{wanted}\""
            )))
        }
    }

    /// The scores, which must be those that it gave at first.
    fn checked_scores(
        &self,
        molecules: &[Molecule],
        job: &Job,
    ) -> Result<Vec<Vec<f64>>, ModelError> {
        let (labels, rows) = self.run(molecules, job)?;
        self.expect_header(
            &labels,
            &self
                .outputs
                .iter()
                .map(|output| output.label.clone())
                .collect_vec(),
        )?;
        for (molecule, row) in izip!(molecules, &rows) {
            for (output, score) in izip!(&self.outputs, row) {
                if output.scale == Scale::Probability && !(0.0..=1.0).contains(score) {
                    return Err(self.failure(format!(
                        "wrote {score} as the {} of {molecule}, which is no probability; give kind: \"number\" or \"label\"",
                        output.label
                    )));
                }
            }
        }
        Ok(rows)
    }
}

impl Model for Program {
    fn name(&self) -> &str {
        &self.name
    }

    fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    fn expect(&self, molecules: &[Molecule]) {
        self.memory
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .expected = molecules.to_vec();
    }

    fn score_rows(
        &self,
        molecules: &[Molecule],
        _: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        let mut memory = self.memory.lock().unwrap_or_else(PoisonError::into_inner);
        let (
            Memory {
                round,
                known,
                expected,
            },
            width,
        ) = (&mut *memory, self.outputs.len());
        // A molecule takes about as much memory as a hundred scores.
        if std::mem::replace(round, job.round()) != job.round()
            || known.len() * (width + 100) > MEMORY
        {
            known.clear();
        }
        let expected = std::mem::take(expected);
        let new = molecules
            .iter()
            .chain(&expected)
            .filter(|it| !known.contains_key(it))
            .unique()
            .cloned()
            .collect_vec();
        if !new.is_empty() {
            let rows = self.checked_scores(&new, job)?;
            known.extend(izip!(new, rows));
        }
        let rows = molecules
            .iter()
            .map(|molecule| &known[molecule])
            .collect_vec();
        Ok(Array2::from_shape_fn(
            (rows.len(), width),
            |(row, column)| rows[row][column],
        ))
    }
}
