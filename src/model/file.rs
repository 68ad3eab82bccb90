//! Model files: one safetensors file, described in `docs/models.md`.

use std::collections::HashMap;
use std::path::Path;

use half::f16;
use itertools::Itertools;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::domain::{Bounds, Index};
use super::trained::Provenance;
use super::{CrossValidation, Domain, Model, ModelError, Recipe, Trained, encoder};
use crate::host::files;
use crate::learn::net::{GraphNet, Matrix};

/// The version that is written, and the newest that is read.
const FORMAT_VERSION: u32 = 1;

/// The one metadata key. With several, their order in the file would differ from run to run.
const KEY: &str = "sillage";

#[derive(Deserialize)]
struct Version {
    format_version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format_version: u32,
    encoder: String,
    labels: Vec<String>,
    thresholds: Vec<f64>,
    data: String,
    recipe: Recipe,
    validation: CrossValidation,
    domain: Bounds,
}

/// A tensor's name, type, shape and little-endian bytes.
type Stored = (String, Dtype, Vec<usize>, Vec<u8>);

impl Trained {
    /// Reads a model file. The model is named after it.
    pub fn load(path: &Path) -> Result<Self, ModelError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Self::from_bytes(&name, &files::read(path)?).map_err(|cause| ModelError::BadFile {
            file: path.display().to_string(),
            cause,
        })
    }

    /// Writes a model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), ModelError> {
        Ok(files::write(path, &self.to_bytes())?)
    }

    /// The content of its model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            format_version: FORMAT_VERSION,
            encoder: encoder::NAME.to_owned(),
            labels: self
                .outputs()
                .iter()
                .map(|output| output.label.clone())
                .collect(),
            thresholds: self
                .outputs()
                .iter()
                .map(|output| output.threshold)
                .collect(),
            data: self.data().to_owned(),
            recipe: self.recipe().clone(),
            validation: self.validation().clone(),
            domain: self.domain.bounds.clone(),
        };
        let Index {
            features,
            ends,
            molecules,
            counts,
        } = &self.domain.index;
        let mut stored: Vec<Stored> = vec![(
            "domain.counts".to_owned(),
            Dtype::U8,
            vec![counts.len()],
            counts.clone(),
        )];
        for (name, values) in [
            ("features", features),
            ("ends", ends),
            ("molecules", molecules),
        ] {
            let bytes = values
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect();
            stored.push((
                format!("domain.{name}"),
                Dtype::U32,
                vec![values.len()],
                bytes,
            ));
        }
        for (member, net) in self.nets.iter().enumerate() {
            stored.extend(
                net.tensors()
                    .map(|(name, tensor)| store(format!("net{member}.{name}"), tensor)),
            );
        }

        let views = stored.iter().map(|(name, dtype, shape, bytes)| {
            let view = TensorView::new(*dtype, shape.clone(), bytes);
            (name, view.expect("a tensor's bytes should fit its shape"))
        });
        let header = serde_json::to_string(&header).expect("a header should be JSON");
        safetensors::serialize(views, Some(HashMap::from([(KEY.to_owned(), header)])))
            .expect("sound tensors should serialize")
    }

    /// Reads the content of a model file. The error is a clause that names the fault.
    pub(super) fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, String> {
        let header = read_header(bytes)?;
        let tensors = SafeTensors::deserialize(bytes).map_err(|error| error.to_string())?;
        let Header {
            labels,
            thresholds,
            data,
            recipe,
            validation,
            domain,
            ..
        } = header;
        recipe.net.check().map_err(|error| error.to_string())?;
        let lengths = [
            labels.len(),
            thresholds.len(),
            validation.scores.labels.len(),
        ];
        if labels.is_empty() || !lengths.iter().all_equal() || recipe.members == 0 {
            return Err("its description contradicts itself".to_owned());
        }

        let shape = recipe
            .net
            .shape(encoder::ATOM_FEATURES, encoder::BOND_FEATURES, labels.len());
        let net = |member: usize| {
            GraphNet::from_tensors(shape.clone(), |name| {
                matrix(&tensors, &format!("net{member}.{name}"))
            })
            .map_err(|name| format!("its tensor net{member}.{name} is missing or damaged"))
        };
        let nets = (0..recipe.members).map(net).try_collect()?;
        let domain = index(&tensors).and_then(|index| Domain::from_parts(domain, index));
        let domain = domain.ok_or("its training fingerprints are missing or damaged")?;
        Ok(Self::new(
            name,
            labels,
            thresholds,
            nets,
            domain,
            Provenance {
                data,
                recipe,
                validation,
            },
        ))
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
    let Version { format_version } = serde_json::from_str(json).map_err(damaged)?;
    if format_version > FORMAT_VERSION {
        return Err(format!(
            "it has format version {format_version}, and this Sillage reads up to {FORMAT_VERSION}; upgrade Sillage"
        ));
    }
    let header: Header = serde_json::from_str(json).map_err(damaged)?;
    if header.encoder != encoder::NAME {
        return Err(format!(
            "it needs the encoder \"{}\"; upgrade Sillage",
            header.encoder
        ));
    }
    Ok(header)
}

/// In half precision wherever that loses nothing.
fn store(name: String, tensor: &Matrix) -> Stored {
    let shape = tensor.shape().to_vec();
    if tensor.iter().all(|&x| f16::from_f32(x).to_f32() == x) {
        (
            name,
            Dtype::F16,
            shape,
            tensor
                .iter()
                .flat_map(|&x| f16::from_f32(x).to_le_bytes())
                .collect(),
        )
    } else {
        (
            name,
            Dtype::F32,
            shape,
            tensor.iter().flat_map(|x| x.to_le_bytes()).collect(),
        )
    }
}

fn values<T, const N: usize>(view: &TensorView, read: impl Fn([u8; N]) -> T) -> Vec<T> {
    view.data()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| read(bytes))
        .collect()
}

fn matrix(tensors: &SafeTensors, name: &str) -> Option<Matrix> {
    let view = tensors.tensor(name).ok()?;
    let values = match view.dtype() {
        Dtype::F16 => values(&view, |bytes| f16::from_le_bytes(bytes).to_f32()),
        Dtype::F32 => values(&view, f32::from_le_bytes),
        _ => return None,
    };
    let &[rows, columns] = view.shape() else {
        return None;
    };
    Matrix::from_shape_vec((rows, columns), values).ok()
}

fn index(tensors: &SafeTensors) -> Option<Index> {
    let view = |name: &str, dtype: Dtype| {
        let view = tensors.tensor(&format!("domain.{name}")).ok();
        view.filter(|view| view.dtype() == dtype)
    };
    let numbers = |name: &str| Some(values(&view(name, Dtype::U32)?, u32::from_le_bytes));
    Some(Index {
        features: numbers("features")?,
        ends: numbers("ends")?,
        molecules: numbers("molecules")?,
        counts: view("counts", Dtype::U8)?.data().to_vec(),
    })
}
