//! Model files: one safetensors file, described in `docs/development.md`.

pub(crate) mod tensors;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sillage_base::suggest::excerpt;
use sillage_learn::scaler::Scaler;

use super::domain::Bounds;
use super::ensemble::{Ensemble, Member, Step};
use super::features::estimator::Estimator;
use super::learners::Stored;
use super::nearest::Index;
use super::response::Readout;
use super::train::recipe::Part;
use super::train::task::Task;
use super::trained::Description;
use super::{ApplicabilityDomain, DoseResponse, Metrics, ModelError, Trained};
use crate::data::Condition;
use crate::host::files;
use crate::model::store::tensors::{Reader, Writer};

/// The version that is written, and the newest that is read.
const FORMAT_VERSION: u32 = 2;

/// The one metadata key. With several, their order in the file would differ from run to run.
const KEY: &str = "sillage";

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u32,
    #[serde(flatten)]
    description: Description,
    conditions: Vec<Condition>,
    domain: Bounds,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    response: Option<DoseResponse>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    estimator: Option<EstimatorPlace>,
    /// The SHA-256 of the tensors, by which damage to them is found.
    tensors: String,
}

/// Where the estimator of a model is.
#[derive(Serialize, Deserialize)]
struct EstimatorPlace {
    checksum: String,
    /// The name of a file beside the model's. If absent, it is the tensor `estimator`.
    file: Option<String>,
}

/// Opens an estimator by the name of its file.
pub(crate) type Beside<'a> = &'a dyn Fn(&str) -> Option<Arc<Estimator>>;

impl EstimatorPlace {
    fn open(&self, tensors: &Reader, beside: Beside) -> Result<Arc<Estimator>, String> {
        let found = match &self.file {
            Some(file) => beside(file),
            None => tensors
                .list("estimator")
                .and_then(|bytes| Estimator::from_bytes(&bytes))
                .map(Arc::new),
        };
        found
            .filter(|estimator| estimator.checksum == self.checksum)
            .ok_or_else(|| match &self.file {
                Some(file) => format!(
                    "it needs the file {} beside it, as that was when the two were saved",
                    excerpt(file)
                ),
                None => "its estimator is missing or damaged".to_owned(),
            })
    }
}

impl Trained {
    /// Reads a model file. The model is named after it.
    pub fn load(path: &Path) -> Result<Self, ModelError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |file: &str| {
            let bytes = files::read(&path.with_file_name(Path::new(file).file_name()?)).ok()?;
            Estimator::from_bytes(&bytes).map(Arc::new)
        };
        Self::from_bytes(&name, &files::read(path)?, &beside, false).map_err(|cause| {
            ModelError::BadFile {
                file: path.display().to_string(),
                cause,
            }
        })
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), ModelError> {
        Ok(files::write(path, &self.to_bytes())?)
    }

    /// Writes a model file without its estimator, and that to the file `estimator` beside it. Models that
    /// learned from the same auxiliary data with the same seed can share that file.
    pub fn save_apart(&self, path: &Path, estimator: &str) -> Result<(), ModelError> {
        let Some(own) = &self.recipe().estimator else {
            return self.save(path);
        };
        let beside = path.with_file_name(estimator);
        if Path::new(estimator).file_name() != Some(estimator.as_ref()) || beside == path {
            return Err(ModelError::NotBeside(excerpt(estimator)));
        }
        files::write(&beside, &own.to_bytes())?;
        Ok(files::write(path, &self.bytes(Some(estimator)))?)
    }

    /// The content of its model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes(None)
    }

    fn bytes(&self, estimator_file: Option<&str>) -> Vec<u8> {
        let (mut tensors, index) = (Writer::default(), &self.domain.index);
        tensors.list("domain.features", &index.features);
        tensors.list("domain.ends", &index.ends);
        tensors.list("domain.molecules", &index.molecules);
        tensors.list("domain.counts", &index.counts);
        tensors.list("domain.signatures", &index.signatures);
        tensors.list("domain.inherited", &index.inherited);
        tensors.matrix("background", &self.background);
        for (number, member) in self.ensemble.members.iter().enumerate() {
            tensors.matrix(&format!("part{number}.scaler"), &member.scaler.0);
            let steps = member
                .with_spreads
                .as_ref()
                .map_or(&member.steps[..], std::slice::from_ref);
            for (step, Step { fitted, .. }) in steps.iter().enumerate() {
                fitted.store(&format!("part{number}.step{step}"), &mut tensors);
            }
        }
        let estimator = self.recipe().estimator.as_ref();
        if let Some(estimator) = estimator.filter(|_| estimator_file.is_none()) {
            tensors.list("estimator", &estimator.to_bytes());
        }
        let header = Header {
            format_version: FORMAT_VERSION,
            response: match self.ensemble.readout {
                Some(Readout::Curve { response, .. }) => Some(response),
                _ => None,
            },
            estimator: estimator.map(|estimator| EstimatorPlace {
                checksum: estimator.checksum.clone(),
                file: estimator_file.map(str::to_owned),
            }),
            description: self.description.clone(),
            conditions: self.conditions().to_vec(),
            domain: self.domain.bounds.clone(),
            tensors: tensors.checksum(),
        };
        let header = serde_json::to_string(&header).expect("a header should be JSON");
        tensors.finish(HashMap::from([(KEY.to_owned(), header)]))
    }

    /// Reads the content of a model file. The error is a clause that names the fault.
    pub(crate) fn from_bytes(
        name: &str,
        bytes: &[u8],
        beside: Beside,
        is_bundled: bool,
    ) -> Result<Self, String> {
        let Header {
            response,
            estimator,
            mut description,
            conditions,
            domain,
            tensors: checksum,
            ..
        } = read_header(bytes)?;
        let tensors = Reader(SafeTensors::deserialize(bytes).map_err(|error| error.to_string())?);
        // The program's own bytes cannot be damaged, and a user is waiting.
        if !is_bundled && tensors.checksum() != checksum {
            return Err(
                "its tensors are damaged: they have not the checksum that it records".to_owned(),
            );
        }
        description.recipe.conditions = conditions;
        description.recipe.estimator = estimator
            .map(|place| place.open(&tensors, beside))
            .transpose()?;
        let (recipe, task) = (
            &description.recipe,
            Task::of(&description.targets, description.labels.len()),
        );
        if !description.is_consistent(task)
            || recipe.is_curve() != response.is_some_and(DoseResponse::is_sound)
        {
            return Err("its description contradicts itself".to_owned());
        }
        recipe.check(task).map_err(|error| error.to_string())?;

        let (is_student, recipe) = (recipe.student.is_some(), recipe.served());
        let damaged = |name: &str| format!("its tensor {name} is missing or damaged");
        let member = |(number, (part, (share, places))): (usize, (&Part, (f64, Vec<usize>)))| {
            let step = |(step, task): (usize, Task)| {
                let (_, outputs, link) = task.plan(part.learner.outputs());
                let name = &format!("part{number}.step{step}");
                let stored = Stored {
                    tensors: &tensors,
                    name,
                    features: places.len(),
                    blocks: &recipe.encoder_of(part).blocks(),
                    outputs: if is_student { 2 * outputs } else { outputs },
                    members: part.members.unwrap_or(1),
                };
                let fitted = part.learner.load(&stored).ok_or_else(|| damaged(name))?;
                Ok::<_, String>(Step { fitted, link })
            };
            if is_student {
                return Ok(Member::student(step((0, task))?.fitted.nets().to_vec()));
            }
            let name = format!("part{number}.scaler");
            Ok::<_, String>(Member {
                scaler: Scaler(
                    tensors
                        .sized(&name, (3, places.len()))
                        .ok_or_else(|| damaged(&name))?,
                ),
                steps: part
                    .tasks(task)
                    .into_iter()
                    .enumerate()
                    .map(step)
                    .try_collect()?,
                standardized: part.learner.standardizes(),
                places,
                share,
                with_spreads: None,
            })
        };
        let ensemble = Ensemble {
            members: recipe
                .parts
                .iter()
                .zip(recipe.seats())
                .enumerate()
                .map(member)
                .try_collect()?,
            readout: recipe.readout(task, response),
        };
        let background = tensors
            .matrix("background")
            .filter(|rows| rows.ncols() == recipe.encoder().len() && rows.nrows() > 0);
        let domain =
            index(&tensors).and_then(|index| ApplicabilityDomain::from_parts(domain, index));
        let domain = domain.ok_or("its training fingerprints are missing or damaged")?;
        let mut model = Self::new(
            name,
            description,
            ensemble,
            background.ok_or_else(|| damaged("background"))?,
            domain,
        );
        model.checksum = hex::encode(Sha256::digest(bytes)).into();
        Ok(model)
    }
}

impl Description {
    fn is_consistent(&self, task: Task) -> bool {
        let scored = match (&self.validation.figures, task) {
            (Metrics::Labels(scores), Task::Labels(count)) => scores.labels.len() == count,
            (Metrics::Number(scores), Task::Amounts(1)) => scores.grades.is_none(),
            (Metrics::Numbers(each), Task::Amounts(count)) => {
                each.len() == count
                    && each.iter().flatten().all(|scores| scores.grades.is_none())
                    && self.targets.iter().all(|target| target.levels.is_empty())
            }
            (Metrics::Number(scores), Task::Grades { high, .. }) => {
                scores.grades.as_ref().is_some_and(|grades| {
                    let mut lengths = grades
                        .confusion
                        .iter()
                        .map(Vec::len)
                        .chain([grades.confusion.len()]);
                    high > 0 && lengths.all(|length| length == high + 1)
                })
            }
            _ => false,
        };
        scored
            && self
                .calibration
                .is_none_or(|calibration| calibration.keeps_order())
            && self
                .grading
                .as_ref()
                .is_none_or(|grading| task == Task::Amounts(1) && grading.cuts[0] < grading.cuts[1])
            && self.labels.len() == task.outputs()
    }
}

fn read_header(bytes: &[u8]) -> Result<Header, String> {
    let (_, metadata) = SafeTensors::read_metadata(bytes)
        .map_err(|error| format!("it is cut short, or is not a safetensors file ({error})"))?;
    let json = metadata
        .metadata()
        .as_ref()
        .and_then(|metadata| metadata.get(KEY));
    let json = json.ok_or("Sillage did not write it")?;
    let damaged = |error: serde_json::Error| format!("its description is damaged ({error})");
    let mut header: Value = serde_json::from_str(json).map_err(damaged)?;
    match u32::deserialize(&header["format_version"]).map_err(damaged)? {
        1 => migrate_from_1(&mut header),
        newer if newer > FORMAT_VERSION => {
            return Err(format!(
                "it has format version {newer}, and this Sillage reads up to {FORMAT_VERSION}; upgrade Sillage"
            ));
        }
        _ => {}
    }
    Header::deserialize(header).map_err(damaged)
}

/// Format 1 has at most one `target`, and no conditions. Its tensors are those of format 2.
fn migrate_from_1(header: &mut Value) {
    let target = Some(header["target"].take()).filter(|target| !target.is_null());
    (header["targets"], header["conditions"]) = (target.into_iter().collect(), json!([]));
}

fn index(tensors: &Reader) -> Option<Index> {
    Some(Index {
        features: tensors.list("domain.features")?,
        ends: tensors.list("domain.ends")?,
        molecules: tensors.list("domain.molecules")?,
        counts: tensors.list("domain.counts")?,
        signatures: tensors.list("domain.signatures")?,
        inherited: tensors.list("domain.inherited")?,
    })
}
