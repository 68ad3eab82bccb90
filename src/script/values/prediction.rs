//! Predictions as values of the language.

use itertools::Itertools;
use sillage_chem::Molecule;
use sillage_core::data::public::known::{self, Relation};
use sillage_core::data::public::physical::HOURS;
use sillage_core::data::public::potency::INTENSITY;
use sillage_core::identity::{cas_of, name_of, registry};
use sillage_core::model::{Output, Prediction, bundled};
use sillage_core::table::{Cell, Table, distinct_names};
use sillage_core::verbs::{Card, Smell};
use sillage_report::views::model::brief;

use super::value::{Field, Value, field};

const RECORDED: &str = "a Table of what the data sets record of the molecule and its stereoisomers: fact, value, number, source, of, name, smiles";

pub(super) fn by_label(
    outputs: &[Output],
    values: impl IntoIterator<Item = f64>,
) -> serde_json::Value {
    outputs
        .iter()
        .map(|output| output.label.clone())
        .zip(values)
        .collect()
}

impl Value for Smell {
    const NAME: &str = "Prediction";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "molecule",
                "the molecule",
                |Self { prediction: p, .. }: &Self| p.molecule.clone(),
            ),
            field(
                "model",
                "the model's name",
                |Self { prediction: p, .. }: &Self| p.model.to_string(),
            ),
            field(
                "notes",
                "the labels that reach their thresholds, the likeliest first",
                |Self { prediction: p, .. }: &Self| {
                    p.notes()
                        .map(|(output, _)| output.label.clone())
                        .collect_vec()
                },
            ),
            field(
                "top",
                "the label with the highest score",
                |Self { prediction: p, .. }: &Self| p.top().map(|output| output.label.clone()),
            ),
            field(
                "strength",
                "the score of strength, from 0 to 3, if the model has that label",
                |Self { prediction: p, .. }: &Self| {
                    p.find_own(bundled::STRENGTH).map(|index| p.scores[index])
                },
            ),
            field(
                "grade",
                "the name of the nearest grade, such as \"medium\", of the first grade that the model predicts",
                |Self { prediction: p, .. }: &Self| {
                    p.numbers()
                        .find_map(|(output, score)| p.level(output, score).map(str::to_owned))
                },
            ),
            field(
                "scores",
                "each label's score; prediction[label] gives one",
                |Self { prediction: p, .. }: &Self| by_label(&p.outputs, p.scores.iter().copied()),
            ),
            field(
                "spreads",
                "for each label, the standard deviation within the ensemble, or ()",
                |Self { prediction: p, .. }: &Self| {
                    p.outputs
                        .iter()
                        .map(|output| output.label.clone())
                        .zip(p.spreads.clone())
                        .collect::<serde_json::Value>()
                },
            ),
            field(
                "tenacity",
                "\"top\", \"heart\" or \"base\", if the model has that label",
                |Self { prediction: p, .. }: &Self| {
                    let index = p.find_own(bundled::TENACITY)?;
                    p.outputs[index].level(p.scores[index]).map(str::to_owned)
                },
            ),
            field(
                "hours",
                "the predicted hours that it lasts on a blotter, if the model has that label",
                |Self { prediction: p, .. }: &Self| {
                    p.find_own(HOURS).map(|index| 10f64.powf(p.scores[index]))
                },
            ),
            field(
                "intensity",
                "the predicted intensity from 0 to 100, if a dilution was given",
                |Self { prediction: p, .. }: &Self| {
                    p.find_own(INTENSITY).map(|index| p.scores[index])
                },
            ),
            field(
                "intervals",
                "for each amount that has one, the ends of the 80% interval of its score",
                |Self { prediction: p, .. }: &Self| {
                    p.numbers()
                        .filter_map(|(output, _)| {
                            Some((output.label.clone(), p.interval(output)?.to_vec()))
                        })
                        .collect::<serde_json::Value>()
                },
            ),
            field(
                "units",
                "the unit of each score that has one, such as \"log10 ng/L\"",
                |Self { prediction: p, .. }: &Self| {
                    p.numbers()
                        .filter_map(|(output, _)| {
                            Some((output.label.clone(), output.unit.clone()?))
                        })
                        .collect::<serde_json::Value>()
                },
            ),
            field("recorded", RECORDED, |smell: &Self| {
                known::recorded(&smell.recorded())
            }),
            field(
                "evidence",
                "a Table of the nearest known odorants, if the data sets are there: name, smiles, similarity, notes, source",
                |smell: &Self| known::evidence(&smell.evidence()),
            ),
            field(
                "learned",
                "whether the model learned from this molecule, stereocentres aside",
                |Self { prediction: p, .. }: &Self| {
                    p.applicability
                        .as_ref()
                        .map(|applicability| applicability.learned)
                },
            ),
            field(
                "in_domain",
                "whether the molecule is like those that the model learned from",
                |Self { prediction: p, .. }: &Self| p.warning().is_none(),
            ),
            field("warning", "why it is not, or ()", |smell: &Self| {
                smell.prediction.warning()
            }),
            field(
                "similarity",
                "its similarity to the nearest training molecule",
                |Self { prediction: p, .. }: &Self| {
                    p.applicability
                        .as_ref()
                        .map(|applicability| applicability.similarity)
                },
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.prediction.table())
    }
}

impl Value for Card {
    const NAME: &str = "Card";

    fn fields() -> Vec<Field<Self>> {
        fn molecule(card: &Card) -> &Molecule {
            &card.smell.prediction.molecule
        }
        vec![
            field("molecule", "the molecule", |card: &Self| {
                molecule(card).clone()
            }),
            field("name", "its usual name, or ()", |card: &Self| {
                name_of(molecule(card))
            }),
            field("names", "all the names that it goes by", |card: &Self| {
                registry::of(molecule(card))
                    .into_iter()
                    .flat_map(|identity| identity.names())
                    .collect_vec()
            }),
            field(
                "cas",
                "its CAS numbers, the main one first",
                |card: &Self| cas_of(molecule(card)),
            ),
            field(
                "status",
                "\"prohibited\", \"restricted\", \"allergen\", \"known odorant\" or \"new\"",
                |card: &Self| card.standing.status.name(),
            ),
            field(
                "alerts",
                "its motifs that may sensitize, harm or not keep",
                |card: &Self| card.standing.alerts.clone(),
            ),
            field(
                "difficulty",
                "how hard it is to make, from 1 to 10",
                |card: &Self| card.standing.difficulty,
            ),
            field("formula", "its molecular formula", |card: &Self| {
                molecule(card).graph().formula()
            }),
            field("weight", "its molecular weight, in g/mol", |card: &Self| {
                molecule(card).weight()
            }),
            field("recorded", RECORDED, |card: &Self| {
                known::recorded(&card.smell.recorded())
            }),
            field("predicted", "what `smell` gives for it", |card: &Self| {
                card.smell.clone()
            }),
        ]
    }

    fn rows(&self) -> Option<Table> {
        let prediction = &self.smell.prediction;
        let row = |(output, score): (&Output, f64)| -> [Cell; 8] {
            let (fact, value) = if output.is_yes_or_no() {
                ("notes", output.label.clone())
            } else {
                (output.label.as_str(), brief(prediction, output, score))
            };
            let molecule = &prediction.molecule;
            [
                fact.into(),
                value.into(),
                "predicted".into(),
                Relation::Same.name().into(),
                name_of(molecule).into(),
                molecule.into(),
                score.into(),
                prediction.warning().into(),
            ]
        };
        let columns = [
            "fact", "value", "source", "of", "name", "smiles", "score", "warning",
        ];
        let predicted = Table::new(
            columns,
            prediction.notes().chain(prediction.numbers()).map(row),
        );
        Some(Table::concat(&[
            known::recorded(&self.smell.recorded()),
            predicted,
        ]))
    }
}

/// A row for each prediction.
pub fn many(predictions: &[Prediction], outputs: &[Output]) -> Table {
    let labels = outputs.iter().map(|output| output.label.as_str());
    let columns = distinct_names(["smiles"].into_iter().chain(labels).chain(["warning"]));
    let row = |p: &Prediction| {
        let scores = p.scores.iter().map(|&score| Cell::from(score));
        [Cell::from(&p.molecule)]
            .into_iter()
            .chain(scores)
            .chain([p.warning().into()])
            .collect_vec()
    };
    Table::new(columns, predictions.iter().map(row))
}

/// The same with each molecule's name and notes. There is at least one.
pub fn smells(smells: &[Smell]) -> Table {
    let predictions = smells
        .iter()
        .map(|smell| smell.prediction.clone())
        .collect_vec();
    let names = predictions.iter().map(|it| name_of(&it.molecule).into());
    let notes = predictions.iter().map(|it| {
        it.notes()
            .map(|(output, _)| output.label.as_str())
            .collect()
    });
    let scores = many(&predictions, &predictions[0].outputs);
    scores
        .with_new_column("name", names.collect())
        .with_new_column("notes", notes.collect())
}
