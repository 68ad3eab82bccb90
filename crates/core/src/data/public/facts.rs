//! What the public files record of single molecules: notes, strength, hours on a blotter and vapor pressure.

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sillage_base::english::significant;
use sillage_chem::Molecule;

use super::catalog::{ARCTANDER, AROMADB, FLAVORNET, GOODSCENTS, KNOWN, SIGMA, files};

use super::{goodscents, notes, physical};
use crate::data::labels::listed;
use crate::data::{DataError, Structures};

/// The pairs of the list of enantiomers whose names and structures give different configurations, by their
/// first row.
const DOUBTFUL_PAIRS: [usize; 5] = [106, 110, 238, 250, 260];

/// What a fact is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// Words for its notes.
    Notes,
    /// A description of its odor, in prose.
    Odor,
    /// A grade of its strength.
    Strength,
    /// Its hours on a blotter.
    Hours,
    /// Its measured vapor pressure.
    Pressure,
}

impl Topic {
    /// What to call it.
    pub fn name(self) -> &'static str {
        [
            "notes",
            "odor",
            "strength",
            "on a blotter",
            "vapor pressure",
        ][self as usize]
    }

    /// The topic that the bundled output with this label predicts.
    pub fn predicted_by(label: &str) -> Option<Self> {
        match label {
            "strength" => Some(Self::Strength),
            "tenacity" => Some(Self::Hours),
            "volatility" => Some(Self::Pressure),
            _ => None,
        }
    }
}

/// One thing that one source records of a molecule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    /// What it is about.
    pub topic: Topic,
    /// Who records it.
    pub source: String,
    /// What it says. Notes have commas between them.
    pub text: String,
    /// The same in hours or in pascals.
    pub number: Option<f64>,
}

impl Fact {
    fn new(topic: Topic, source: &str, text: String) -> Self {
        Self {
            topic,
            source: source.to_owned(),
            text,
            number: None,
        }
    }

    /// The notes that it lists.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.text.split(", ").filter(|_| self.topic == Topic::Notes)
    }
}

/// A SMILES, and a fact about it.
type Facts = Result<Vec<(String, Fact)>, DataError>;

fn leffingwell(folder: &Path) -> Facts {
    let rows = KNOWN.columns(
        &files::LEFFINGWELL,
        folder,
        ["database_id", "smiles", "odor_labels_filtered"],
    )?;
    let fact = |[id, smiles, labels]: &[String; 3]| {
        let smiles = Structures::Corrected.of("leffingwell", id, smiles)?;
        Some((
            smiles.to_owned(),
            Fact::new(
                Topic::Notes,
                "Leffingwell",
                listed(labels).sorted().join(", "),
            ),
        ))
    };
    Ok(rows.iter().filter_map(fact).collect())
}

fn strength_and_hours(folder: &Path) -> Facts {
    let structures = goodscents::structures(&KNOWN, folder, Structures::Corrected)?;
    let columns = [
        "TGSC ID",
        "Strength",
        "Substantivity (Hours)",
        "Substantivity Min (Hours)",
        "Substantivity Concentration %",
    ];
    let mut facts = Vec::new();
    for [id, strength, exact, least, share] in
        KNOWN.columns(&files::GOODSCENTS_ODORS, folder, columns)?
    {
        let Some(smiles) = structures.get(&id) else {
            continue;
        };
        facts.push((
            smiles.clone(),
            Fact::new(Topic::Strength, "Good Scents", strength),
        ));
        if let Ok(hours) = exact.parse::<f64>().or_else(|_| least.parse()) {
            let diluted = share
                .parse()
                .ok()
                .filter(|&share: &f64| share < 100.0)
                .map(|share| format!(" at {share}%"));
            let (bound, plural) = (
                if exact.is_empty() { "over " } else { "" },
                if hours == 1.0 { "" } else { "s" },
            );
            let text = format!("{bound}{hours} hour{plural}{}", diluted.unwrap_or_default());
            facts.push((
                smiles.clone(),
                Fact {
                    number: Some(hours),
                    ..Fact::new(Topic::Hours, "Good Scents", text)
                },
            ));
        }
    }
    Ok(facts)
}

fn pressures(folder: &Path) -> Facts {
    // Its rows for inorganic gases are not to be trusted: hydrogen sulfide has the pressure of water.
    let is_sound =
        |(smiles, pascals): &(String, f64)| smiles.contains(['C', 'c']) && *pascals > 0.0;
    let fact = |(smiles, pascals): (String, f64)| {
        let fact = Fact::new(
            Topic::Pressure,
            "Mayhew et al.",
            format!("{} Pa", significant(pascals)),
        );
        (
            smiles,
            Fact {
                number: Some(pascals),
                ..fact
            },
        )
    };
    Ok(physical::pressures(folder)?
        .into_iter()
        .filter(is_sound)
        .map(fact)
        .collect())
}

/// A cell of the list of enantiomers, which was saved with Python's escapes, twice over.
fn unescaped(cell: &str) -> String {
    let once = |bytes: &[u8]| {
        let (mut plain, mut rest) = (Vec::new(), bytes);
        while let [first, after @ ..] = rest {
            let hex = after.get(1..3).and_then(|digits| hex::decode(digits).ok());
            let (byte, length) = match (first, after.first(), hex) {
                (b'\\', Some(b'x'), Some(byte)) => (byte[0], 4),
                (b'\\', Some(b'n' | b'r' | b't'), _) => (b' ', 2),
                (b'\\', Some(&byte @ (b'\\' | b'\'')), _) => (byte, 2),
                _ => (*first, 1),
            };
            plain.push(byte);
            rest = &rest[length..];
        }
        plain
    };
    String::from_utf8_lossy(&once(&once(cell.as_bytes())))
        .split_whitespace()
        .join(" ")
}

/// The descriptions of the pairs whose two structures are indeed mirror images.
fn enantiomers(folder: &Path) -> Facts {
    let rows = KNOWN.columns(
        &files::ENANTIOMERS,
        folder,
        ["SMILES String", "Molecule Odour"],
    )?;
    let read = |[smiles, _]: &[String; 2]| Molecule::from_smiles(&unescaped(smiles)).ok();
    let is_sound = |(place, pair): &(usize, &[[String; 2]; 2])| {
        let molecules = read(&pair[0]).zip(read(&pair[1]));
        !DOUBTFUL_PAIRS.contains(&(2 * place))
            && molecules.is_some_and(|(a, b)| a != b && a.mirrored() == Ok(b))
    };
    let sound = rows
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .filter(is_sound)
        .flat_map(|(_, pair)| pair);
    Ok(sound
        .map(|[smiles, odor]| {
            (
                unescaped(smiles),
                Fact::new(Topic::Odor, "Coleman's list", unescaped(odor)),
            )
        })
        .collect())
}

/// Every fact, with the SMILES that it is about. A file that is missing or damaged says nothing.
pub(super) fn read(folder: &Path) -> Vec<(String, Fact)> {
    let notes = |source, name: &str| -> Facts {
        let entries = notes::read(source, folder, Structures::Corrected)?.into_iter();
        Ok(entries
            .map(|(smiles, notes)| (smiles, Fact::new(Topic::Notes, name, notes.join(", "))))
            .collect())
    };
    let all = [
        notes(&GOODSCENTS, "Good Scents"),
        leffingwell(folder),
        notes(&ARCTANDER, "Arctander"),
        notes(&SIGMA, "Sigma-Aldrich"),
        notes(&FLAVORNET, "Flavornet"),
        notes(&AROMADB, "AromaDb"),
        enantiomers(folder),
        strength_and_hours(folder),
        pressures(folder),
    ];
    all.into_iter()
        .flatten()
        .flatten()
        .filter(|(_, fact)| !fact.text.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_are_undone_and_a_smiles_keeps_its_backslash() {
        assert_eq!(
            super::unescaped(r"sandalwood\\\'s \\xce\\xb2 note\n"),
            "sandalwood's β note"
        );
        assert_eq!(super::unescaped(r"C/C=C\\C(=O)C\r"), r"C/C=C\C(=O)C");
    }
}
