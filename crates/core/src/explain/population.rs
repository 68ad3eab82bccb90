//! The molecules on which whole scents are explained, with what the records and the model say of each.

use std::collections::HashMap;

use itertools::Itertools;
use ndarray::Array2;
use sillage_base::Job;
use sillage_chem::Molecule;

use crate::data::{Dataset, Part, words};
use crate::model::{Model, ModelError, Output};

/// The molecules among which those that have a scent are found.
#[derive(Clone, Debug)]
pub enum Population {
    /// A molecule has the labels recorded for it. For other labels, the model decides.
    Labelled(Dataset),
    /// The model decides which molecules have a label.
    Unlabelled(Vec<Molecule>),
}

impl Population {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Labelled(data) => data.name(),
            Self::Unlabelled(_) => "the given molecules",
        }
    }
}

/// How many descriptions of a molecule could have used a word, and how many did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Votes {
    pub cast: u16,
    pub in_favor: u16,
}

/// One distinct molecule of a population.
pub(super) struct Member {
    pub molecule: Molecule,
    /// What the data calls it, or nothing.
    pub name: String,
    /// Whether it is in the data's test split.
    pub is_test: bool,
}

/// A population as one model sees it.
pub(super) struct Census<'a> {
    pub outputs: &'a [Output],
    pub members: Vec<Member>,
    /// The molecules that the data has set aside, and does not hold.
    pub withheld: &'a [Molecule],
    /// Members × outputs.
    pub scores: Array2<f64>,
    /// For each output that the data records, the votes on each member.
    votes: Vec<Option<Vec<Votes>>>,
}

impl<'a> Census<'a> {
    pub fn of(
        model: &'a dyn Model,
        population: &'a Population,
        job: &Job,
    ) -> Result<Self, ModelError> {
        let outputs = model.outputs();
        let member = |molecule: &Molecule, name: &str, is_test: bool| Member {
            molecule: molecule.clone(),
            name: name.to_owned(),
            is_test,
        };
        let (members, votes, withheld): (Vec<Member>, _, &[Molecule]) = match population {
            Population::Unlabelled(molecules) => {
                let members = molecules.iter().unique().map(|it| member(it, "", false));
                (members.collect(), vec![None; outputs.len()], &[])
            }
            Population::Labelled(data) => {
                let is_split = data
                    .records()
                    .iter()
                    .any(|record| record.part != Part::Test);
                let firsts = data.records().iter().unique_by(|record| &record.molecule);
                let members = firsts
                    .map(|it| member(&it.molecule, &it.name, is_split && it.part == Part::Test))
                    .collect_vec();
                let votes = tally(data, &members, outputs);
                (members, votes, data.withheld())
            }
        };
        let molecules = members.iter().map(|it| it.molecule.clone()).collect_vec();
        Ok(Self {
            scores: model.score(&molecules, job)?,
            outputs,
            members,
            withheld,
            votes,
        })
    }

    /// Whether the data records the output at `index`. If not, the model stands in for it.
    pub fn is_recorded(&self, index: usize) -> bool {
        self.votes[index].is_some()
    }

    /// Whether the model gives a member the label.
    pub fn is_predicted(&self, row: usize, index: usize) -> bool {
        self.outputs[index].accepts(self.scores[[row, index]])
    }

    pub fn votes(&self, row: usize, index: usize) -> Votes {
        self.votes[index].as_ref().map_or_else(
            || Votes {
                cast: 1,
                in_favor: self.is_predicted(row, index).into(),
            },
            |votes| votes[row],
        )
    }

    /// Whether any description gives a member the label; nothing if none could have.
    pub fn has(&self, row: usize, index: usize) -> Option<bool> {
        let votes = self.votes(row, index);
        (votes.cast > 0).then_some(votes.in_favor > 0)
    }

    /// Whether a member has the label by the word of half of its descriptions. One stray word is not enough.
    pub fn is_typical(&self, row: usize, index: usize) -> bool {
        let votes = self.votes(row, index);
        votes.in_favor > 0 && 2 * votes.in_favor >= votes.cast
    }
}

fn tally(data: &Dataset, members: &[Member], outputs: &[Output]) -> Vec<Option<Vec<Votes>>> {
    let rows: HashMap<&Molecule, usize> = members.iter().map(|it| &it.molecule).zip(0..).collect();
    let rows = (data.records().iter())
        .map(|record| rows[&record.molecule])
        .collect_vec();
    let column = |output: &Output| {
        let labels = data.labels().iter().map(String::as_str);
        let word = &data.labels()[words::find(labels, &output.label)?];
        let mut votes = vec![Votes::default(); members.len()];
        for (record, &row) in data.records().iter().zip(&rows) {
            if !record.unknown_labels.contains(word) {
                let Votes { cast, in_favor } = &mut votes[row];
                *cast = cast.saturating_add(1);
                *in_favor = in_favor.saturating_add(record.labels.contains(word).into());
            }
        }
        Some(votes)
    };
    outputs.iter().map(column).collect()
}
