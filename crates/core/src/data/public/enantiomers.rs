//! Coleman's list of enantiomers, in which each two rows are a pair.

use std::path::Path;

use itertools::Itertools;
use sillage_chem::Molecule;

use super::catalog::KNOWN;
use super::files;
use crate::data::DataError;

pub(super) const SOURCE: &str = "Coleman's list";
/// The pairs of the list of enantiomers whose names and structures give different configurations, by their
/// first row.
const DOUBTFUL_PAIRS: [usize; 5] = [106, 110, 238, 250, 260];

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

/// Some columns, the first of which is the SMILES, of the pairs whose two structures are indeed mirror images.
pub(super) fn rows<const N: usize>(
    folder: &Path,
    columns: [&str; N],
) -> Result<Vec<[String; N]>, DataError> {
    let rows = KNOWN
        .columns(&files::ENANTIOMERS, folder, columns)?
        .into_iter();
    let pairs = rows
        .map(|row| row.map(|cell| unescaped(&cell)))
        .tuples()
        .enumerate();
    let read = |row: &[String; N]| Molecule::from_smiles(&row[0]).ok();
    let sound = pairs.filter(|(place, (first, second))| {
        let molecules = read(first).zip(read(second));
        !DOUBTFUL_PAIRS.contains(&(2 * place))
            && molecules.is_some_and(|(a, b)| a != b && a.mirrored() == Ok(b))
    });
    Ok(sound
        .flat_map(|(_, (first, second))| [first, second])
        .collect())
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
