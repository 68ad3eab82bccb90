//! Smell-alikes: the molecules of a library that a model expects to smell most like one.

use itertools::{Itertools, chain, izip};
use ndarray::Axis;
use serde::{Deserialize, Serialize};

use sillage_chem::Molecule;
use sillage_learn::OutOfRange;

use super::{Standing, cosine};
use crate::Context;
use crate::data::Library;
use crate::explain::ExplainError;
use crate::model::{self, Model, ModelError, Prediction};
use crate::neighbors::Constraints;
use crate::table::{Cell, Table};

/// The molecules that are scored at one time.
const AT_ONCE: usize = 4_096;
/// The most notes in a row.
const MAX_NOTES: usize = 4;

/// What is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// The probabilities of the notes.
    Profile,
    /// What the nets make of a molecule before their last layer.
    Embedding,
}

/// How smell-alikes are found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AlikeOptions {
    /// What is compared.
    pub by: Likeness,
    /// What they must have, and must lack.
    #[serde(flatten)]
    pub constraints: Constraints,
    /// The most to give.
    pub count: usize,
    /// Whether prohibited molecules may be among them.
    pub prohibited: bool,
}

impl Default for AlikeOptions {
    fn default() -> Self {
        Self {
            by: Likeness::Profile,
            constraints: Constraints::default(),
            count: 10,
            prohibited: false,
        }
    }
}

/// One smell-alike.
#[derive(Clone, Debug)]
pub struct Alike {
    /// What the model says of it.
    pub prediction: Prediction,
    /// Its name in the library.
    pub name: Option<String>,
    /// Its cosine to the base.
    pub likeness: f64,
    /// How fit it is for the bench.
    pub standing: Standing,
}

/// The smell-alikes of one molecule.
#[derive(Clone, Debug)]
pub struct Alikes {
    /// What the model says of that molecule.
    pub base: Prediction,
    /// What was compared.
    pub by: Likeness,
    /// The library's name, and how many of its molecules meet the constraints.
    pub library: (String, usize),
    /// The most alike first.
    pub found: Vec<Alike>,
    /// Whether IFRA's standards were there for the statuses.
    pub has_standards: bool,
}

impl Alikes {
    /// Ranks a library. Stereoisomers count as one, and those of the molecule itself are left out.
    pub fn find(
        model: &dyn Model,
        molecule: &Molecule,
        library: &Library,
        options: &AlikeOptions,
        context: &Context,
    ) -> Result<Self, ExplainError> {
        let job = &context.job;
        OutOfRange::check_count("count", options.count, 1, 10_000)?;
        let (base, sieve) = (
            Prediction::of(model, molecule, job)?,
            options.constraints.sieve()?,
        );
        let notes = model
            .outputs()
            .iter()
            .positions(|output| output.is_yes_or_no())
            .collect_vec();
        let describe = |molecules: &[Molecule]| match (options.by, model.trained()) {
            (Likeness::Profile, _) if notes.len() < 2 => {
                Err(ModelError::NoProfile(model.name().to_owned()))
            }
            (Likeness::Profile, _) => Ok(model
                .score(molecules, &job.quiet())?
                .select(Axis(1), &notes)),
            (Likeness::Embedding, Some(model)) => model.embed(molecules, None, &job.quiet()),
            (Likeness::Embedding, None) => Err(ModelError::NoEmbedding(model.name().to_owned())),
        };
        let ours = describe(std::slice::from_ref(molecule))?;
        let (stage, mut ranked) = (job.stage("Comparing", library.entries.len()), Vec::new());
        for entries in library.entries.chunks(AT_ONCE) {
            let passes: Vec<bool> = job
                .quiet()
                .stage("", 0)
                .map(entries, |entry| sieve.passes(&entry.0))?
                .into_iter()
                .try_collect()?;
            let kept = izip!(entries, passes)
                .filter_map(|(entry, passes)| passes.then_some(entry))
                .collect_vec();
            let theirs = describe(&kept.iter().map(|entry| entry.0.clone()).collect_vec())?;
            let cosines = theirs
                .rows()
                .into_iter()
                .map(|theirs| cosine(izip!(ours.iter().copied(), theirs.iter().copied())));
            ranked.extend(izip!(kept, cosines.map(Option::unwrap_or_default)));
            stage.advance(entries.len())?;
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let outline = molecule.without_stereo()?;
        let distinct = ranked
            .iter()
            .map(|found| (found, found.0.0.without_stereo().ok()))
            .filter(|(_, theirs)| theirs.as_ref() != Some(&outline));
        let best = distinct
            .filter(|(found, _)| {
                options.prohibited || !context.regulations().status(&found.0.0).is_prohibited()
            })
            .unique_by(|(_, outline)| outline.clone())
            .take(options.count)
            .map(|(found, _)| found)
            .collect_vec();
        let predictions = model::predict(
            model,
            &best.iter().map(|found| found.0.0.clone()).collect_vec(),
            None,
            job,
        )?;
        let found = izip!(predictions, best).map(|(prediction, ((molecule, name), likeness))| {
            Standing::of(molecule, context).map(|standing| Alike {
                prediction,
                name: name.clone(),
                likeness: *likeness,
                standing,
            })
        });
        Ok(Self {
            found: found.try_collect()?,
            has_standards: context.regulations().is_complete(),
            library: (library.name.clone(), ranked.len()),
            by: options.by,
            base,
        })
    }

    /// A row for each.
    pub fn table(&self) -> Table {
        let row = |Alike {
                       prediction,
                       name,
                       likeness,
                       standing,
                   }: &Alike| {
            let own: [Cell; 6] = [
                (&prediction.molecule).into(),
                name.clone().into(),
                (*likeness).into(),
                self.base.molecule.similarity(&prediction.molecule).into(),
                prediction
                    .notes()
                    .take(MAX_NOTES)
                    .map(|(output, _)| output.label.as_str())
                    .collect(),
                prediction.warning().into(),
            ];
            chain(own, standing.cells()).collect_vec()
        };
        Table::new(
            chain(
                [
                    "smiles",
                    "name",
                    "likeness",
                    "similarity",
                    "notes",
                    "warning",
                ],
                Standing::COLUMNS,
            ),
            self.found.iter().map(row),
        )
    }
}
