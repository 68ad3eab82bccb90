//! Results that are composed in Rhai, yet print, export and save as native ones do.

use std::collections::HashSet;

use rhai::plugin::*;
use rhai::{Array, Map};
use serde::{Deserialize, Serialize};
use sillage_base::suggest::{excerpt, hint};
use sillage_report::Block;

use crate::script::options::Options;
use crate::script::runtime::Runtime;
use crate::script::types::Type;
use crate::script::values::Document;
use crate::script::{Outcome, export, fail};

#[derive(Default, Serialize, Deserialize)]
struct Remarks {
    once: bool,
}

#[export_module]
pub mod functions {
    /// A result of your own. The map holds its fields, which `to_json` writes. The array holds the
    /// parts that it shows: strings, headings and other results.
    ///
    /// - `rows` (its first table): the Table that is its CSV
    /// - `once` (false): show a caution or a remark that several parts make only the first time
    ///
    /// ```rhai
    /// let p = model("scent").predict("eugenol");
    /// document(#{ notes: p.notes }, [heading("Clove oil"), "Its main constituent:", p])
    /// ```
    #[rhai_fn(return_raw)]
    pub fn document(
        call: NativeCallContext,
        fields: Map,
        parts: Array,
        options: Map,
    ) -> Outcome<Document> {
        let mut options = Options::new(options, &Runtime::of(&call));
        let rows = options.take_value("rows").map(|rows| export::table(&rows));
        let Remarks { once } = options.take()?;
        options.finish()?;
        let mut document = Document {
            fields,
            rows: rows.transpose()?,
            ..Document::default()
        };
        for part in parts.iter().filter(|part| !part.is_unit()) {
            if part.is_string() {
                document.blocks.push(Block::Paragraph(part.to_string()));
            } else {
                document.blocks.extend(export::blocks(part)?);
            }
            let rows = || (Type::of(part)?.rows)(part);
            document.rows = document.rows.or_else(rows);
        }
        if once {
            let mut said = HashSet::new();
            document.blocks.retain(|block| match block {
                Block::Caution(text) | Block::Aside(text) => said.insert(text.clone()),
                _ => true,
            });
        }
        Ok(document)
    }

    /// A heading, as a part of a `document`.
    ///
    /// ```rhai
    /// heading("Candidates")
    /// ```
    pub fn heading(text: &str) -> Document {
        vec![Block::Heading(text.to_owned())].into()
    }

    /// A part of a `document` that only an HTML report shows: an index of its headings, with links.
    ///
    /// ```rhai
    /// document(#{}, [heading("Accord"), contents(), heading("Top"), "Bergamot", heading("Base"), "Musk"]).save("accord.html")
    /// ```
    pub fn contents() -> Document {
        vec![Block::Index].into()
    }

    /// A part of a `document` that only an HTML report shows: the pictures of a result, and its source.
    ///
    /// ```rhai
    /// document(#{}, [heading("Musk"), illustrations(model("scent").explain_scent("musk"))]).save("musk.html")
    /// ```
    #[rhai_fn(return_raw)]
    pub fn illustrations(result: Dynamic) -> Outcome<Document> {
        let pictures = |block: Block| match block {
            Block::Picture(_) | Block::Illustration(_) | Block::Source(_) => vec![block],
            Block::InReport(blocks) => blocks,
            _ => Vec::new(),
        };
        Ok(vec![Block::InReport(
            export::blocks(&result)?
                .into_iter()
                .flat_map(pictures)
                .collect(),
        )]
        .into())
    }

    #[rhai_fn(index_get, pure, return_raw)]
    pub fn field(document: &mut Document, name: &str) -> Outcome<Dynamic> {
        match document.fields.get(name) {
            Some(value) => Ok(value.clone()),
            None => {
                let names = document.fields.keys().map(|name| name.as_str());
                fail(format!(
                    "the result has no field \"{}\"{}",
                    excerpt(name),
                    hint(name, names)
                ))
            }
        }
    }
}
