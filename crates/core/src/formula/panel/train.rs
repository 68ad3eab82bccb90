//! Training the models of mixtures on the public data, and scoring them on what they were not trained on.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use ndarray::{Array2, Axis};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use sillage_base::random::stream;
use sillage_chem::Molecule;
use sillage_learn::grades::pearson;
use sillage_learn::metrics::mean;

use super::super::FormulaError;
use super::super::odorants::{NOTES, Odorants};
use super::distance::{self, Distances};
use super::profile::Profiles;
use crate::Context;
use crate::data::public::mixtures::{self, Pair};
use crate::model::store::tensors::Writer;
use crate::table::{Cell, Table};

const FOLDS: usize = 5;

/// One held-out figure.
#[derive(Clone, Debug)]
pub struct Trial {
    /// "profile" or "distance".
    pub model: &'static str,
    /// What was held out, and what is scored.
    pub held_out: String,
    /// Pearson's correlation with the panel.
    pub r: f64,
}

impl Trial {
    /// A row for each.
    pub fn table(trials: &[Self]) -> Table {
        Table::new(
            ["model", "held_out", "r"],
            trials.iter().map(|it| -> [Cell; 3] {
                [it.model.into(), it.held_out.as_str().into(), it.r.into()]
            }),
        )
    }
}

fn shares<'a>(odorants: &Odorants, parts: impl Iterator<Item = (&'a Molecule, f64)>) -> Vec<f64> {
    let mut shares = vec![0.0; odorants.molecules.len()];
    parts.for_each(|(molecule, share)| shares[odorants.place(molecule)] += share);
    shares
}

/// A fold for each of `count` things.
fn deal(count: usize) -> Vec<usize> {
    let mut folds = (0..count).map(|place| place % FOLDS).collect_vec();
    folds.shuffle(&mut stream(0, 0));
    folds
}

fn profiles(
    context: &Context,
    tensors: &mut Writer,
) -> Result<(Vec<String>, Vec<Trial>), FormulaError> {
    let (words, stimuli) = mixtures::rated(&context.settings.data)?;
    let odorants = Odorants::of(
        stimuli.iter().flat_map(|it| &it.parts).map(|part| &part.0),
        context,
    )?;
    let says = stimuli
        .iter()
        .map(|it| {
            odorants.weights(
                &shares(&odorants, it.parts.iter().map(|part| (&part.0, part.1))),
                NOTES,
            )
        })
        .collect_vec();
    let says = Array2::from_shape_fn((stimuli.len(), odorants.molecules.len()), |(row, place)| {
        says[row][place]
    });
    let ratings = Array2::from_shape_fn((stimuli.len(), words.len()), |(row, word)| {
        stimuli[row].ratings[word]
    });
    let fit = |rows: &[usize]| {
        Profiles::fit(
            &odorants,
            says.select(Axis(0), rows).view(),
            ratings.select(Axis(0), rows).view(),
        )
    };
    let agreement = |row: usize, predicted: &[f64]| pearson(predicted, &stimuli[row].ratings);

    let trial = |held_out: &str, is_held: &dyn Fn(usize, usize) -> bool| {
        let mut all = Vec::new();
        for fold in 0..FOLDS {
            let (unseen, seen): (Vec<usize>, Vec<usize>) =
                (0..stimuli.len()).partition(|&row| is_held(row, fold));
            let predicted = fit(&seen).predict(&odorants, says.select(Axis(0), &unseen).view());
            all.extend(
                izip!(unseen, predicted.rows())
                    .filter(|(row, _)| stimuli[*row].is_mixture)
                    .filter_map(|(row, own)| agreement(row, &own.to_vec())),
            );
        }
        Trial {
            model: "profile",
            held_out: held_out.to_owned(),
            r: mean(&all),
        }
    };
    let (by_stimulus, by_molecule) = (deal(stimuli.len()), deal(odorants.molecules.len()));
    let average = (ratings.sum_axis(Axis(0)) / stimuli.len() as f64).to_vec();
    let plain = stimuli
        .iter()
        .positions(|it| it.is_mixture)
        .filter_map(|row| agreement(row, &average))
        .collect_vec();
    let trials = vec![
        trial("a fifth of the mixtures", &|row, fold| {
            stimuli[row].is_mixture && by_stimulus[row] == fold
        }),
        trial(
            "a fifth of the molecules, and all that have one",
            &|row, fold| {
                stimuli[row]
                    .parts
                    .iter()
                    .any(|part| by_molecule[odorants.place(&part.0)] == fold)
            },
        ),
        Trial {
            model: "profile",
            held_out: "nothing: the average profile, for comparison".to_owned(),
            r: mean(&plain),
        },
    ];
    fit(&(0..stimuli.len()).collect_vec()).store(tensors);
    Ok((words, trials))
}

/// Each kind of split by its name, with the rows that each of its columns holds out. Without a table they are random folds.
fn splits(table: Option<&Table>, pairs: usize) -> Vec<(String, Vec<Vec<usize>>)> {
    let Some(table) = table else {
        let folds = deal(pairs);
        return vec![(
            "random".to_owned(),
            (0..FOLDS)
                .map(|fold| folds.iter().positions(|&own| own == fold).collect())
                .collect(),
        )];
    };
    let column = |(place, name): (usize, &String)| {
        let rows = table
            .rows()
            .iter()
            .take(pairs)
            .positions(|row| row[place].written() == "test")
            .collect_vec();
        (!rows.is_empty()).then(|| {
            (
                name.trim_end_matches(|c: char| c.is_ascii_digit())
                    .to_owned(),
                rows,
            )
        })
    };
    table
        .columns()
        .iter()
        .enumerate()
        .filter_map(column)
        .into_group_map()
        .into_iter()
        .sorted()
        .collect()
}

fn distances(
    table: Option<&Table>,
    context: &Context,
    tensors: &mut Writer,
) -> Result<Vec<Trial>, FormulaError> {
    let pairs = mixtures::compared(&context.settings.data)?;
    let odorants = Odorants::of(
        pairs.iter().flat_map(|pair| &pair.mixtures).flatten(),
        context,
    )?;
    let features = |pair: &Pair| {
        let [first, second] = pair
            .mixtures
            .each_ref()
            .map(|all| shares(&odorants, all.iter().map(|molecule| (molecule, 1.0))));
        distance::features(&odorants, [&first, &second])
    };
    let rows = pairs.iter().map(features).collect_vec();
    let features = Array2::from_shape_fn((rows.len(), rows[0].len()), |(row, column)| {
        rows[row][column]
    });
    let truth = |rows: &[usize]| rows.iter().map(|&row| pairs[row].distance).collect_vec();
    let job = context.job.without_stages();
    let fit = |unseen: &[usize]| {
        let seen = (0..pairs.len())
            .filter(|row| !unseen.contains(row))
            .collect_vec();
        Distances::fit(features.select(Axis(0), &seen), &truth(&seen), &job)
    };

    let mut trials = Vec::new();
    for (kind, tests) in splits(table, pairs.len()) {
        let predict =
            |unseen: &Vec<usize>| Ok(fit(unseen)?.predict(features.select(Axis(0), unseen).view()));
        let predicted: Vec<Vec<f64>> = context.install(|| {
            tests
                .par_iter()
                .map(predict)
                .collect::<Result<_, FormulaError>>()
        })?;
        let each = izip!(&tests, &predicted)
            .filter_map(|(rows, predicted)| pearson(predicted, &truth(rows)))
            .collect_vec();
        trials.push(Trial {
            model: "distance",
            held_out: format!("pairs, by {kind} splits"),
            r: mean(&each),
        });
        // The size of a mixture partly tells which study it is from.
        let by_study = izip!(tests.concat(), predicted.concat())
            .into_group_map_by(|&(row, _)| pairs[row].study.split(' ').next().unwrap_or_default());
        for (study, scored) in by_study.into_iter().sorted_by_key(|group| group.0) {
            let (rows, predicted): (Vec<usize>, Vec<f64>) = scored.into_iter().unzip();
            trials.extend(pearson(&predicted, &truth(&rows)).map(|r| Trial {
                model: "distance",
                held_out: format!("the same, within {study}'s"),
                r,
            }));
        }
    }
    fit(&[])?.store(tensors);
    Ok(trials)
}

/// The bytes of the bundled file, and its held-out figures. `splits` has a row for each pair of mixtures, and columns such
/// as `random0` that say "test" for those to hold out.
pub fn train(
    splits: Option<&Table>,
    context: &Context,
) -> Result<(Vec<u8>, Vec<Trial>), FormulaError> {
    let mut tensors = Writer::default();
    let (words, mut trials) = profiles(context, &mut tensors)?;
    trials.extend(distances(splits, context, &mut tensors)?);
    Ok((
        tensors.finish(HashMap::from([(super::WORDS.to_owned(), words.join(","))])),
        trials,
    ))
}
