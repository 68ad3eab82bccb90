//! Formulas, and the answers about them, as values of the language.

use itertools::Itertools;
use sillage_core::formula::{BlendSmell, Check, Drivers, Drydown, Formula, Reformulation};
use sillage_core::table::{Cell, Table};

use super::prediction::by_label;
use super::value::{Field, Value, field};

const LEFT_OUT: &str = "the share of the formula that is not known, and was left out";

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}

impl Value for Formula {
    const NAME: &str = "Formula";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "name",
                "the name of its file, or the one that it was given",
                |f: &Self| f.name.clone(),
            ),
            field(
                "len",
                "its number of ingredients, without those that were left out",
                |f: &Self| f.known().count(),
            ),
            field("total", "the sum of the amounts", Self::total),
            field("unit", "the unit of the amounts, or ()", |f: &Self| {
                f.unit.clone()
            }),
            field(
                "medium",
                "\"water\" if the amounts are concentrations such as ppm, and otherwise \"air\"",
                |f: &Self| serde_json::json!(f.medium()),
            ),
            field(
                "ingredients",
                "a Table: name, amount, unit, dilution, solvent, percent (of the material itself) and kind",
                Self::table,
            ),
            field(
                "molecules",
                "a Table of its molecules, with those in its naturals and solvents: name, percent, smiles",
                Self::molecule_table,
            ),
            field(
                "typical",
                "the naturals that stand at their typical compositions",
                |f: &Self| f.typical(),
            ),
            field(
                "unknown",
                "the names of the ingredients that were left out",
                |f: &Self| owned(f.left_out().0),
            ),
            field("left_out", LEFT_OUT, |f: &Self| f.left_out().1),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }
}

impl Value for BlendSmell {
    const NAME: &str = "FormulaSmell";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "notes",
                "the notes that the formula has, the most characteristic first",
                |s: &Self| owned(s.notes.present()),
            ),
            field(
                "scores",
                "each note's score; smell[label] gives one",
                |s: &Self| by_label(&s.notes.outputs, s.notes.scores.iter().copied()),
            ),
            field(
                "profile",
                "a Table of the ratings that a panel would give its 51 words, from 0 to 5: note, rating",
                Self::profile_table,
            ),
            field("intensity", "from 0 to 100, at the dilution", |s: &Self| {
                s.intensity
            }),
            field(
                "dilution",
                "the dilution of the whole formula; 1 is neat",
                |s: &Self| s.dilution,
            ),
            field(
                "ingredients",
                "a Table of each ingredient's share of the odor, the largest first: name, odor_share",
                Self::ingredient_table,
            ),
            field(
                "strangers",
                "the molecules that count much, and are unlike those that the model learned from",
                |s: &Self| s.strangers.clone(),
            ),
            field("left_out", LEFT_OUT, |s: &Self| s.formula.left_out().1),
        ]
    }

    fn rows(&self) -> Option<Table> {
        let notes = &self.notes;
        let row = |note: usize| -> [Cell; 3] {
            [
                notes.outputs[note].label.as_str().into(),
                notes.scores[note].into(),
                notes.has(note).into(),
            ]
        };
        Some(Table::new(
            ["note", "score", "present"],
            notes.ranked().map(row),
        ))
    }
}

/// Scripts meet it only as the fields of what `why` gives.
impl Value for Drivers {
    const NAME: &str = "Drivers";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("label", "", |it: &Self| it.output.label.clone()),
            field("score", "", |it: &Self| it.score),
            field("threshold", "", |it: &Self| it.threshold),
            field("present", "", Self::is_present),
            field("base", "", |it: &Self| it.output.usual),
            field("ingredients", "", Self::table),
            field("changes", "", Self::change_table),
            field("left_out", "", |it: &Self| it.formula.left_out().1),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }
}

impl Value for Drydown {
    const NAME: &str = "Drydown";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("hours", "the hours on the blotter", |it: &Self| {
                it.moments.iter().map(|at| at.hours).collect_vec()
            }),
            field(
                "notes",
                "a Table with a row for each time: hours, notes, intensity, and the share of the weight that is left",
                Self::table,
            ),
            field(
                "scores",
                "a Table with a row for each time: hours, and each note's score",
                Self::score_table,
            ),
            field(
                "ingredients",
                "a Table with a row for each ingredient at each time: hours, name, left (a fraction), odor_share, amount, evaporated",
                Self::ingredient_table,
            ),
            field("left_out", LEFT_OUT, |it: &Self| it.formula.left_out().1),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }
}

fn pairs<T: AsRef<str>>(columns: [&str; 2], rows: &[(String, T)]) -> Table {
    Table::new(
        columns,
        rows.iter()
            .map(|(name, text)| [name.as_str(), text.as_ref()].map(Cell::from)),
    )
}

impl Value for Check {
    const NAME: &str = "Check";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field(
                "passes",
                "true only if nothing is over its limit, prohibited or unchecked",
                |it: &Self| it.passes() == Some(true),
            ),
            field(
                "limits",
                "a Table of IFRA's standards that apply, in percent of the product: name, percent, limit, within, from",
                Self::table,
            ),
            field(
                "max_dose",
                "the highest dose that keeps those limits, as a fraction; 0 if an ingredient is prohibited",
                Self::max_dose,
            ),
            field(
                "prohibited",
                "a Table of the ingredients that the EU prohibits: name, and entry in Annex II",
                |it: &Self| pairs(["name", "entry"], &it.prohibited),
            ),
            field(
                "allergens",
                "a Table of the allergens to declare in the EU: name, percent",
                Self::allergen_table,
            ),
            field(
                "unchecked",
                "a Table of what could not be checked: name, reason",
                |it: &Self| pairs(["name", "reason"], &it.unchecked),
            ),
            field(
                "specifications",
                "the standards that demand a purity or a way of making, which only the supplier can confirm",
                |it: &Self| it.specifications.clone(),
            ),
            field("category", "IFRA's category of the product", |it: &Self| {
                it.category.clone()
            }),
            field(
                "dose",
                "the share of the product that the formula is",
                |it: &Self| it.dose,
            ),
            field(
                "amendment",
                "the latest amendment of IFRA's standards in the workbook",
                |it: &Self| it.amendment,
            ),
            field("left_out", LEFT_OUT, |it: &Self| it.formula.left_out().1),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.table())
    }
}

impl Value for Reformulation {
    const NAME: &str = "Reformulation";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("formula", "the new Formula", |it: &Self| it.formula.clone()),
            field(
                "removed",
                "the names of the ingredients that were taken out",
                |it: &Self| it.removed.clone(),
            ),
            field(
                "added",
                "a Table of what was put in: name, amount, dilution",
                |it: &Self| {
                    let rows = it.added.iter().map(|own| -> [Cell; 3] {
                        [
                            own.name.as_str().into(),
                            own.amount.into(),
                            own.dilution.into(),
                        ]
                    });
                    Table::new(["name", "amount", "dilution"], rows)
                },
            ),
            field(
                "distance",
                "the distance from the original at the start",
                |it: &Self| it.distances.first().map(|first| first.1),
            ),
            field(
                "distances",
                "a Table of that over time: hours, distance, and `without`, the distance if nothing were put in",
                |it: &Self| {
                    let rows = it
                        .distances
                        .iter()
                        .map(|&(hours, left, without)| -> [Cell; 3] {
                            [hours.into(), left.into(), without.into()]
                        });
                    Table::new(["hours", "distance", "without"], rows)
                },
            ),
            field(
                "check",
                "the new formula's Check, or () if no category was given",
                |it: &Self| it.check.clone(),
            ),
            field("left_out", LEFT_OUT, |it: &Self| it.target.left_out().1),
        ]
    }

    fn rows(&self) -> Option<Table> {
        Some(self.formula.table())
    }
}
