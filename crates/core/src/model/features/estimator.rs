//! Estimates of related properties, as features. A molecule's vapor pressure says much of its threshold in
//! air, and far more pressures than thresholds have been measured.

use std::collections::HashMap;
use std::sync::Arc;

use safetensors::SafeTensors;
use sha2::{Digest, Sha256};
use sillage_learn::gaussian::{Block, Kind, Process};

use super::encoding::{Column, Encoding};
use crate::model::store::tensors::{Reader, Writer};

/// The metadata that has the names of its numbers, as a JSON array.
const KEY: &str = "sillage_estimator";

/// A Gaussian process from the descriptors to the numbers of some auxiliary data sets.
#[derive(Debug)]
pub struct Estimator {
    pub(crate) names: Vec<String>,
    pub(crate) process: Process,
    /// The SHA-256 of its bytes.
    pub(crate) checksum: String,
}

impl PartialEq for Estimator {
    fn eq(&self, other: &Self) -> bool {
        self.checksum == other.checksum
    }
}

/// One number of an estimator.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub estimator: Arc<Estimator>,
    pub index: usize,
}

impl Estimate {
    pub fn name(&self) -> &str {
        &self.estimator.names[self.index]
    }

    pub fn column(&self) -> Column {
        let name = self.name();
        Column {
            name: format!("estimated_{name}"),
            meaning: format!("estimated {}", name.replace('_', " ")),
            theme: "related properties".to_owned(),
        }
    }
}

impl Estimator {
    /// What it reads of a molecule.
    pub(crate) const ENCODING: Encoding = Encoding::Descriptors;

    pub(crate) fn blocks() -> [Block; 1] {
        [Block {
            columns: 0..Self::ENCODING.len(),
            kind: Kind::Measures,
        }]
    }

    pub(crate) fn new(names: Vec<String>, process: Process) -> Self {
        let mut estimator = Self {
            names,
            process,
            checksum: String::new(),
        };
        estimator.checksum = hex::encode(Sha256::digest(estimator.to_bytes()));
        estimator
    }

    /// Itself as a safetensors file.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut tensors = Writer::default();
        for (name, tensor) in self.process.tensors() {
            tensors.matrix(name, tensor);
        }
        tensors.finish(HashMap::from([(
            KEY.to_owned(),
            serde_json::json!(self.names).to_string(),
        )]))
    }

    /// Nothing if `bytes` are not what [`to_bytes`](Self::to_bytes) gives.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).ok()?;
        let names: Vec<String> =
            serde_json::from_str(metadata.metadata().as_ref()?.get(KEY)?).ok()?;
        let tensors = Reader(SafeTensors::deserialize(bytes).ok()?);
        Some(Self {
            process: Process::from_tensors(&Self::blocks(), names.len(), |name| {
                tensors.matrix(name)
            })?,
            names,
            checksum: hex::encode(Sha256::digest(bytes)),
        })
    }
}
