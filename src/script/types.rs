//! The native types, for code that learns only at run time which one a value has.

use std::any::TypeId;
use std::sync::{Arc, LazyLock};

use rhai::Dynamic;
use sillage_chem::{Fingerprint, Molecule};
use sillage_core::data::Dataset;
use sillage_core::explain::{Attribution, Contrast, Importance, Lime, Scent};
use sillage_core::formula::{BlendSmell, Check, Drydown, Formula, Reformulation};
use sillage_core::map::{Clustering, OdorMap};
use sillage_core::model::Evaluation;
use sillage_core::table::Table;
use sillage_core::verbs::{Card, Potency, Smell};
use sillage_learn::tune::Study;
use sillage_report::Block;
use sillage_report::picture::Picture;
use sillage_report::text::{Prompt, Summary};

use super::values::{AnyModel, AnyTable, Document, Field, Value};

/// A [`Value`] whose type is known only at run time.
pub(super) struct Type {
    pub id: TypeId,
    pub name: &'static str,
    pub fields: Vec<Field<Dynamic>>,
    pub blocks: fn(&Dynamic) -> Vec<Block>,
    pub rows: fn(&Dynamic) -> Option<Table>,
    pub json: fn(&Dynamic) -> Option<serde_json::Value>,
    pub inline: fn(&Dynamic) -> Option<String>,
    /// The name that Rhai gives it unless it is told another.
    pub rust_name: &'static str,
}

static TYPES: LazyLock<Vec<Type>> = LazyLock::new(|| {
    vec![
        Type::new::<Molecule>(),
        Type::new::<Fingerprint>(),
        Type::new::<AnyModel>(),
        Type::new::<Smell>(),
        Type::new::<Card>(),
        Type::new::<Potency>(),
        Type::new::<Formula>(),
        Type::new::<BlendSmell>(),
        Type::new::<Drydown>(),
        Type::new::<Check>(),
        Type::new::<Reformulation>(),
        Type::new::<Evaluation>(),
        Type::new::<Lime>(),
        Type::new::<Attribution>(),
        Type::new::<Importance>(),
        Type::new::<Scent>(),
        Type::new::<Contrast>(),
        Type::new::<OdorMap>(),
        Type::new::<Clustering>(),
        Type::new::<Study>(),
        Type::new::<Summary>(),
        Type::new::<Prompt>(),
        Type::new::<Picture>(),
        Type::new::<Dataset>(),
        Type::new::<AnyTable>(),
        Type::new::<Document>(),
    ]
});

fn with<T: Value, R>(value: &Dynamic, work: impl FnOnce(&T) -> R) -> R {
    work(
        &value
            .read_lock::<T>()
            .expect("a type should be given only its own values"),
    )
}

impl Type {
    fn new<T: Value>() -> Self {
        let erased = |Field { name, doc, get }: Field<T>| Field {
            name,
            doc,
            get: Arc::new(move |value| with(value, &*get)),
        };
        Self {
            id: TypeId::of::<T>(),
            name: T::NAME,
            fields: T::fields().into_iter().map(erased).collect(),
            blocks: |value| with(value, T::blocks),
            rows: |value| with(value, T::rows),
            json: |value| with(value, T::json),
            inline: |value| with(value, T::inline),
            rust_name: std::any::type_name::<T>(),
        }
    }

    pub fn all() -> &'static [Self] {
        &TYPES
    }

    /// The type of `value`, if it is native.
    pub fn of(value: &Dynamic) -> Option<&'static Self> {
        let id = value.type_id();
        TYPES.iter().find(|known| known.id == id)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        TYPES.iter().find(|known| known.name == name)
    }
}

/// What to call the type of `value` in a message.
pub(super) fn kind(value: &Dynamic) -> &'static str {
    Type::of(value).map_or_else(|| plain_kind(value.type_name()), |known| known.name)
}

/// What users call the type that Rhai calls `name`.
pub(super) fn plain_kind(name: &str) -> &str {
    match name {
        "i64" => "int",
        "f64" => "float",
        "Fn" => "function",
        name if name.contains("String") || name == "&str" => "string",
        other => other,
    }
}
