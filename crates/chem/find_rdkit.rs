//! Chooses the RDKit to build with. `.ci/install-rdkit` chooses in the same way.

use std::fs;
use std::path::{Path, PathBuf};

/// The year and month of the oldest release that the bridge compiles with.
const OLDEST: (u16, u8) = (2022, 9);

/// An installation that Sillage can be built with.
#[derive(Debug)]
pub struct Rdkit {
    /// The folder that holds `include` and `lib`.
    pub prefix: PathBuf,
    /// The file of one of its libraries, unless they are in an unusual folder.
    pub library: Option<PathBuf>,
}

/// The file behind the link that the linker follows.
fn library(prefix: &Path) -> Option<PathBuf> {
    let by_architecture = format!("lib/{}-linux-gnu", std::env::consts::ARCH);
    ["lib", "lib64", &by_architecture]
        .into_iter()
        .flat_map(|folder| ["so", "dylib"].map(|end| format!("{folder}/libRDKitRDGeneral.{end}")))
        .find_map(|link| fs::canonicalize(prefix.join(link)).ok())
}

/// The year and month in a name such as `libRDKitRDGeneral.so.1.2022.09.3`. RDKit's headers hold no version.
fn release(library: &Path) -> Option<(u16, u8)> {
    let parts: Vec<&str> = library.file_name()?.to_str()?.split('.').collect();
    parts
        .windows(2)
        .filter(|pair| pair[0].len() == 4)
        .find_map(|pair| Some((pair[0].parse().ok()?, pair[1].parse().ok()?)))
}

fn has_headers(prefix: &Path) -> bool {
    prefix.join("include/rdkit/GraphMol/GraphMol.h").is_file()
}

fn recent_enough(prefix: &Path) -> Result<Rdkit, String> {
    let library = library(prefix);
    match library.as_deref().and_then(release) {
        Some((year, month)) if (year, month) < OLDEST => Err(format!(
            "The RDKit in {} is {year}.{month:02}, but Sillage needs {}.{:02} or later.",
            prefix.display(),
            OLDEST.0,
            OLDEST.1
        )),
        _ => Ok(Rdkit {
            prefix: prefix.to_owned(),
            library,
        }),
    }
}

/// The RDKit in the folder that `RDKIT_PREFIX` names, or what is wrong and what to do.
pub fn named(prefix: &Path) -> Result<Rdkit, String> {
    if has_headers(prefix) {
        recent_enough(prefix)
    } else {
        Err(format!(
            "{} has no include/rdkit folder with RDKit's C++ headers.",
            prefix.display()
        ))
    }
    .map_err(|problem| {
        format!(
            "{problem}\nRDKIT_PREFIX names that folder. Name another, or unset it and run `make setup`."
        )
    })
}

/// The first RDKit among `prefixes` that will do, or what is wrong and what to do.
pub fn among(prefixes: &[PathBuf]) -> Result<Rdkit, String> {
    let mut problem = None;
    for prefix in prefixes.iter().filter(|prefix| has_headers(prefix)) {
        match recent_enough(prefix) {
            Ok(rdkit) if prefix.join("include/boost/version.hpp").is_file() => return Ok(rdkit),
            Ok(_) => problem.get_or_insert(format!(
                "The RDKit in {} lacks Boost's headers, which it needs.",
                prefix.display()
            )),
            Err(too_old) => problem.get_or_insert(too_old),
        };
    }
    Err(format!(
        "{}\nRun `make setup` in Sillage's source folder. It installs RDKit with apt or Homebrew, or else\n\
         from conda-forge into your home folder. To use an RDKit of your own, set RDKIT_PREFIX to its folder.",
        problem
            .as_deref()
            .unwrap_or("Sillage needs RDKit's C++ library, which was not found.")
    ))
}
