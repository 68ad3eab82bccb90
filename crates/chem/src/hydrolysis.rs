//! What a molecule gives off in water or in weak acid, as a product or on the skin.
//!
//! The list is model-labelled. It has the bonds that break over days, and not those of plain esters and amides.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::element::O;
use crate::{ChemError, Molecule, Pattern, Query, Sketch, Target};

/// Breaks the bonds, given the atoms that match in the order of the SMARTS.
type Cleavage = for<'a> fn(&'a mut Sketch, &[usize]) -> &'a mut Sketch;

/// The first atom loses its bonds to all the others, and becomes a carbonyl group.
fn to_carbonyl<'a>(sketch: &'a mut Sketch, at: &[usize]) -> &'a mut Sketch {
    for &leaving in &at[1..] {
        sketch.bond(at[0], leaving, 0);
    }
    sketch.sprout(at[0], O, 2);
    sketch
}

/// The name of the one precursor that IFRA counts as its aldehyde.
pub const SCHIFF_BASE: &str = "Schiff base";

const RULES: [(&str, &str, Cleavage); 5] = [
    // A methylenedioxy bridge on an aromatic ring is stable.
    (
        "acetal",
        "[CX4;!$([CH2]1Oc:cO1)]([OX2,SX2,NX3])[OX2,SX2,NX3]",
        to_carbonyl,
    ),
    (SCHIFF_BASE, "[CX3]=!@[NX2;$(N[#6])]", to_carbonyl),
    (
        "enol ether or ester",
        "[CX3](-!@[OX2;$(O([#6])[#6])])=[CX3]",
        |sketch, at| to_carbonyl(sketch.bond(at[0], at[2], 1), &at[..2]),
    ),
    (
        "active ester",
        "[CX3;$(C=O)]-!@[$([OX2]c),$([SX2]([#6])[#6]),$([OX2](C=O)C=O)]",
        |sketch, at| sketch.bond(at[0], at[1], 0).attach(at[0], &[O]),
    ),
    ("disulfide", "[SX2][SX2]", |sketch, at| {
        sketch.bond(at[0], at[1], 0)
    }),
];

static QUERIES: LazyLock<[Query; RULES.len()]> =
    LazyLock::new(|| RULES.map(|rule| Query::bundled(rule.1)));

/// Each molecule that one cleavage of `molecule` gives, with the kind of precursor that `molecule` then is.
pub fn products(molecule: &Molecule) -> Result<Vec<(&'static str, Molecule)>, ChemError> {
    let (target, mut all) = (Target::new(molecule.graph()), Vec::new());
    for ((kind, smarts, cleave), _) in RULES
        .into_iter()
        .zip(&*QUERIES)
        .filter(|(_, query)| query.is_in(&target))
    {
        for atoms in Pattern::bundled(smarts).mappings_in(molecule)? {
            let mut broken = Sketch::of(molecule)?;
            cleave(&mut broken, &atoms);
            all.extend(
                atoms
                    .iter()
                    .filter_map(|&atom| Some((kind, broken.clone().isolate(atom).finish()?))),
            );
        }
    }
    Ok(all.into_iter().unique().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn precursors_give_their_parts_and_stable_molecules_give_nothing() {
        let read = |smiles: &str| Molecule::from_smiles(smiles).unwrap();
        for (precursor, parts) in [
            ("CCC(OC)OC", "CCC=O CO"),
            ("CC1(C)OCCO1", "CC(C)=O OCCO"),
            ("CCC=Nc1ccccc1", "CCC=O Nc1ccccc1"),
            ("CCC=COC(C)=O", "CCCC=O CC(=O)O"),
            ("CC(=O)Oc1ccccc1", "CC(=O)O Oc1ccccc1"),
            ("CCSC(C)=O", "CCS CC(=O)O"),
            ("CCSSC", "CCS CS"),
            ("O=Cc1ccc2OCOc2c1", ""),
            ("CCOC(=O)CC", ""),
        ] {
            let found = products(&read(precursor))
                .unwrap()
                .into_iter()
                .map(|part| part.1.to_string());
            let wanted = parts
                .split_terminator(' ')
                .map(|part| read(part).to_string());
            assert_eq!(
                found.sorted().collect_vec(),
                wanted.sorted().collect_vec(),
                "{precursor}"
            );
        }
    }
}
