//! What learners read of a molecule: its graph, its encodings, and the user's columns. [`Features`] are
//! such rows of numbers between which distance means something.

pub(crate) mod encoder;
pub(crate) mod encoding;
pub(crate) mod estimator;
pub(crate) mod graph;

use std::sync::Arc;

use itertools::Itertools;
use ndarray::Array2;
use sillage_base::Job;
use sillage_chem::Molecule;
use sillage_learn::scaler::Scaler;

use super::{Model, ModelError, Trained};
use crate::model::features::encoder::Encoder;
use crate::model::{Column, Encoding};
use crate::table::Table;

/// A way to describe molecules, fitted to some of them.
#[derive(Clone, Debug)]
pub struct Features(Kind);

#[derive(Clone, Debug)]
enum Kind {
    /// Fingerprints need no scaler: standardizing would make a rare bit outweigh all the others.
    Encoded(Encoder, Option<Scaler>),
    Learned(Arc<Trained>),
}

impl Features {
    /// The embedding of a model.
    pub fn learned(model: Arc<Trained>) -> Self {
        Self(Kind::Learned(model))
    }

    /// Some encodings, and those columns of `rows` that the `patterns` name.
    pub fn encoded(
        encodings: Vec<Encoding>,
        patterns: &[String],
        rows: &Table,
    ) -> Result<Self, ModelError> {
        let is_numeric = |column: usize| {
            rows.rows()
                .iter()
                .any(|row| !encoder::feature(&row[column]).is_nan())
        };
        let named = |pattern: &String| {
            encoder::columns_named(pattern, "the table", rows.columns(), is_numeric)
        };
        let columns = patterns.iter().map(named).flatten_ok().try_collect()?;
        let encoder = Encoder::union(
            [Encoder {
                encodings,
                columns,
                ..Encoder::default()
            }]
            .iter(),
        );
        Ok(Self(Kind::Encoded(encoder, None)))
    }

    /// The same features standardized over `molecules`, unless they are all fingerprints or an embedding; and their values.
    pub fn fitted(
        self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<(Self, Array2<f64>), ModelError> {
        match self.0 {
            Kind::Encoded(encoder, _)
                if !encoder.columns.is_empty()
                    || !encoder.encodings.iter().all(|it| it.is_fingerprint()) =>
            {
                let values = encoder.features(molecules, rows, job)?;
                let scaler = Scaler::fit(values.view());
                let values = scaler.standardize(values.view()).mapv(f64::from);
                Ok((Self(Kind::Encoded(encoder, Some(scaler))), values))
            }
            _ => self.of(molecules, rows, job).map(|values| (self, values)),
        }
    }

    /// A row for each molecule.
    pub fn of(
        &self,
        molecules: &[Molecule],
        rows: Option<&Table>,
        job: &Job,
    ) -> Result<Array2<f64>, ModelError> {
        match &self.0 {
            Kind::Learned(model) => model.embed(molecules, rows, job),
            Kind::Encoded(encoder, None) => {
                Ok(encoder.features(molecules, rows, job)?.mapv(f64::from))
            }
            Kind::Encoded(encoder, Some(scaler)) => Ok(scaler
                .standardize(encoder.features(molecules, rows, job)?.view())
                .mapv(f64::from)),
        }
    }

    /// What each feature is; nothing for an embedding, whose features have no meaning of their own.
    pub fn columns(&self) -> Vec<Column> {
        match &self.0 {
            Kind::Encoded(encoder, _) => encoder.describe(),
            Kind::Learned(_) => Vec::new(),
        }
    }

    /// What to call them in a sentence.
    pub fn name(&self) -> String {
        match &self.0 {
            Kind::Learned(model) => format!("the {} model's embedding", model.name()),
            Kind::Encoded(encoder, _) => {
                let names = encoder.encodings.iter().map(|encoding| encoding.name());
                itertools::join(
                    names.chain((!encoder.columns.is_empty()).then(|| "your columns".to_owned())),
                    " and ",
                )
            }
        }
    }
}
