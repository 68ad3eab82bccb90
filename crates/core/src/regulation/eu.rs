//! What the EU's cosmetics regulation prohibits, and which allergens it wants on a label.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use sillage_chem::bundled_rows;

use crate::data::public::catalog::LIMITS;
use crate::data::public::files;
use crate::identity::cas;

static PROHIBITIONS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    bundled_rows(include_str!("prohibitions.tsv"))
        .map(|[number, entry]| (number, entry))
        .collect()
});

/// Entries of Annex III that lack their name on a label, or their CAS numbers, in the Commission's database: the name
/// there, the right name, and the numbers to add.
const AMENDS: [(&str, &str, &str); 2] = [
    (
        "CITRUS LIMON PEEL OIL",
        "CITRUS LIMON PEEL OIL",
        "8008-56-8 84929-31-7",
    ),
    (
        "PHENOL, 2-METHOXY-4-(2-PROPENYL)-, ACETATE",
        "EUGENYL ACETATE",
        "",
    ),
];

/// The entry of Annex II that prohibits any of some CAS numbers.
pub(crate) fn prohibition<'a>(numbers: impl IntoIterator<Item = &'a str>) -> Option<&'static str> {
    numbers
        .into_iter()
        .find_map(|number| PROHIBITIONS.get(number).copied())
}

/// The name on a label of each CAS number that Annex III wants there; nothing if that is not fetched.
pub(crate) fn allergens(folder: &Path) -> Option<HashMap<String, String>> {
    let rows = LIMITS
        .columns(
            &files::ANNEX_III,
            folder,
            [
                "inn",
                "common_ingredients",
                "cas_number",
                "other",
                "wording_of_conditions",
            ],
        )
        .ok()?;
    let mut names = HashMap::new();
    for [chemical, common, numbers, other, wording] in rows {
        let Some((demand, _)) = [&other, &wording]
            .into_iter()
            .find_map(|text| text.split_once("list of ingredients"))
        else {
            continue;
        };
        // An entry of several substances gives the one name for them all, in quotation marks.
        let quoted = demand.split(['‘', '’']).nth(1);
        let name = quoted.unwrap_or(if common.len() > 1 { &common } else { &chemical });
        let name = name
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_uppercase()
            .replace("/ ", "/")
            .replace("- ", "-");
        let (name, more) = AMENDS
            .iter()
            .find(|own| own.0 == name)
            .map_or((name.as_str(), ""), |own| (own.1, own.2));
        // The numbers of the orange's flower oils include those of its peel oils, whose entry comes later.
        names.extend(
            cas::numbers_in(&format!("{numbers} {more}"))
                .into_iter()
                .map(|number| (number, name.to_owned())),
        );
    }
    Some(names)
}
