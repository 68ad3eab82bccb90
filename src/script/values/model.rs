//! Models.

use std::sync::Arc;

use itertools::Itertools;
use rhai::FnPtr;
use serde_json::json;
use sillage_core::model::{Evaluation, Model, Output, Panel, Program, Scale, Trained};
use sillage_core::table::{Cell, Table};
use sillage_report::{Block, View};

use super::prediction::by_label;
use super::value::{Field, Value, field};

/// The name of a model that is a closure.
pub const CLOSURE: &str = "closure";

/// A model as scripts hold it.
#[derive(Clone)]
pub enum AnyModel {
    Trained(Arc<Trained>),
    Panel(Arc<Panel>),
    Closure(FnPtr, Arc<[Output; 1]>),
    Program(Arc<Program>),
}

impl From<Panel> for AnyModel {
    fn from(panel: Panel) -> Self {
        match panel.models() {
            [only] => Self::Trained(only.clone()),
            _ => Self::Panel(panel.into()),
        }
    }
}

impl AnyModel {
    pub fn trained(&self) -> Option<&Trained> {
        match self {
            Self::Trained(model) => Some(model),
            _ => None,
        }
    }

    /// Its trained models; nothing for a closure or a program.
    pub fn panel(&self) -> Option<Panel> {
        match self {
            Self::Trained(model) => Panel::new(vec![model.clone()]).ok(),
            Self::Panel(panel) => Some((**panel).clone()),
            Self::Closure(..) | Self::Program(_) => None,
        }
    }

    pub fn outputs(&self) -> &[Output] {
        match self {
            Self::Trained(model) => model.outputs(),
            Self::Panel(panel) => panel.outputs(),
            Self::Closure(_, outputs) => &**outputs,
            Self::Program(program) => program.outputs(),
        }
    }
}

impl View for AnyModel {
    fn blocks(&self) -> Vec<Block> {
        match self {
            Self::Trained(model) => model.blocks(),
            Self::Panel(panel) => panel
                .models()
                .iter()
                .flat_map(|model| model.blocks())
                .collect(),
            Self::Closure(_, outputs) => own_blocks("a closure", &**outputs),
            Self::Program(program) => own_blocks(
                &format!("the command \"{}\"", program.name()),
                program.outputs(),
            ),
        }
    }
}

/// How a model that the user brought is shown.
fn own_blocks(origin: &str, outputs: &[Output]) -> Vec<Block> {
    let row = |output: &Output| -> [Cell; 3] {
        let kind = match output.scale {
            Scale::Probability => "probability",
            Scale::Number => "label",
            Scale::Grade | Scale::Amount => "number",
        };
        [
            output.label.as_str().into(),
            kind.into(),
            output.is_yes_or_no().then_some(output.threshold).into(),
        ]
    };
    vec![
        Block::Heading(format!("Model from {origin}")),
        Block::Table(Table::new(
            ["label", "kind", "threshold"],
            outputs.iter().map(row),
        )),
    ]
}

impl Value for AnyModel {
    const NAME: &str = "Model";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("name", "its name", |model: &Self| {
                match model {
                    Self::Trained(model) => model.name(),
                    Self::Panel(panel) => panel.name(),
                    Self::Closure(..) => CLOSURE,
                    Self::Program(program) => program.name(),
                }
                .to_owned()
            }),
            field("labels", "what it scores", |model: &Self| {
                model
                    .outputs()
                    .iter()
                    .map(|output| output.label.clone())
                    .collect_vec()
            }),
            field(
                "thresholds",
                "for each label, the score from which a molecule has it",
                |model: &Self| {
                    by_label(
                        model.outputs(),
                        model.outputs().iter().map(|output| output.threshold),
                    )
                },
            ),
            field(
                "levels",
                "the names of its grades from 0 up, if it predicts one",
                |model: &Self| {
                    model
                        .outputs()
                        .iter()
                        .flat_map(|output| output.levels.clone())
                        .collect_vec()
                },
            ),
            field(
                "data",
                "the name of the data that it learned from",
                |model: &Self| model.trained().map(|model| model.data().to_owned()),
            ),
            field("recipe", "the options that trained it", |model: &Self| {
                let recipe = model.trained()?.recipe();
                let mut options = json!(recipe);
                // The options of a lone learner stand beside the others.
                if let ([only], Some(options)) = (&recipe.parts[..], options.as_object_mut()) {
                    options.extend(json!(only).as_object().cloned()?);
                }
                Some(options)
            }),
            field(
                "validation",
                "its out-of-fold scores, as an Evaluation",
                |model: &Self| model.trained().map(Evaluation::out_of_fold),
            ),
        ]
    }
}
