//! The families of a scent, and a molecule's place among them.

use itertools::Itertools;
use sillage_base::english::{capitalized, counted, list, percent};
use sillage_chem::Molecule;
use sillage_core::explain::{Family, Membership, Question, Scent};
use sillage_core::identity::name_or_smiles;
use sillage_core::table::{Cell, Table};

use crate::Block;
use crate::picture::{Drawing, Picture};

/// A member with what the rule asks for marked.
fn marked(family: &Family, molecule: &Molecule, name: &str) -> Drawing {
    let atoms = family.rule.atoms_in(molecule).unwrap_or_default();
    Drawing::new(molecule, [name.to_owned()]).painted([(atoms.as_slice(), 1.0)])
}

/// Up to `most` examples, and then the near miss.
fn drawings(family: &Family, most: usize) -> Vec<Drawing> {
    let examples = family.examples.iter().take(most);
    let examples = examples.filter_map(|it| Some(marked(family, &it.molecule().ok()?, &it.name)));
    let near_miss = family.near_miss.iter().filter_map(|it| {
        let caption = [it.name.clone(), "a near miss".to_owned()];
        Some(Drawing::new(&it.molecule().ok()?, caption))
    });
    examples.chain(near_miss).collect()
}

/// A row for each family: two examples with the shared part marked, and the near miss.
pub fn gallery(scent: &Scent) -> Picture {
    let all = scent.families.list.iter().flat_map(|it| drawings(it, 2));
    let title = format!(
        "The families of {}, with what their rules ask for marked",
        scent.label
    );
    Picture::of_molecules(title, all.collect())
}

/// The figures of one family, and why its near miss is one.
fn legend(family: &Family, label: &str) -> String {
    let held_out = family.held_out;
    let near_miss = family.near_miss.as_ref().and_then(|it| {
        let failures = family.rule.failures(&it.molecule().ok()?);
        Some(format!(
            " The near miss, {}, {}.",
            it.name,
            list(failures, "and")
        ))
    });
    format!(
        "Rule: {}. Of {} that did not shape the rule, {} are {label}, and they are {} of all that are. The model gives {} of the members this note.{}",
        family.rule,
        counted(held_out.held, "member"),
        percent(held_out.precision()),
        percent(held_out.coverage()),
        percent(family.agreement),
        near_miss.unwrap_or_default()
    )
}

/// The table of a scent's families, and for a report a plate for each.
pub(super) fn families(scent: &Scent) -> Vec<Block> {
    let all = &scent.families.list;
    if all.is_empty() {
        let among = counted(scent.molecules, "molecule");
        return vec![Block::Paragraph(format!(
            "No structural family holds up among {among}."
        ))];
    }
    let row = |family: &Family| -> [Cell; 5] {
        [
            family.rule.name().into(),
            family.molecules.into(),
            percent(family.held_out.precision()).into(),
            percent(family.held_out.coverage()).into(),
            family.examples.iter().map(|it| &it.name).join(", ").into(),
        ]
    };
    let plate = |family: &Family| {
        let title = capitalized(&family.rule.name());
        [
            Block::Picture(Picture::of_molecules(title, drawings(family, 2))),
            Block::Aside(legend(family, &scent.label)),
        ]
    };
    vec![
        Block::Table(Table::new(
            ["family", "molecules", "precision", "coverage", "examples"],
            all.iter().map(row),
        )),
        Block::Aside(format!(
            "Precision is the share of a family's members that have the note, and coverage their share of all that have it, both on molecules that did not shape its rule. Of its {}, {} are in no family.",
            counted(scent.molecules, "molecule"),
            percent(scent.families.unexplained())
        )),
        Block::InReport(all.iter().flat_map(plate).collect()),
    ]
}

/// The family that holds a molecule, with its relatives there.
pub(super) fn membership(membership: &Membership, question: &Question) -> Vec<Block> {
    let (molecule, label) = (question.molecule(), &question.output().label);
    let heading = Block::Heading(format!(
        "Where {} stands among the families of {label}",
        name_or_smiles(molecule)
    ));
    let (family, relatives) = match membership {
        Membership::Member { family, relatives } => (family, relatives),
        Membership::NearMiss { family, failure } => {
            let words = format!("It just misses the {}: it {failure}.", family.rule.name());
            return vec![heading, Block::Paragraph(words)];
        }
        Membership::Outsider(_) => {
            return vec![heading, Block::Paragraph("No family holds it.".to_owned())];
        }
    };
    let fields = Block::fields([
        ("family", family.rule.name()),
        (
            "precision",
            format!(
                "{} of {}",
                percent(family.held_out.precision()),
                counted(family.held_out.held, "held-out member")
            ),
        ),
        ("relatives", relatives.iter().map(|it| &it.name).join(", ")),
    ]);
    let kin = relatives
        .iter()
        .take(2)
        .filter_map(|it| Some(marked(family, &it.molecule().ok()?, &it.name)));
    let kin = [marked(family, molecule, name_or_smiles(molecule))]
        .into_iter()
        .chain(kin)
        .collect();
    let plate = Picture::of_molecules(
        "The molecule and its relatives, with what the family's rule asks for marked",
        kin,
    );
    vec![
        heading,
        fields,
        Block::InReport(vec![Block::Picture(plate)]),
    ]
}
