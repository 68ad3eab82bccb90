//! Finds RDKit, and compiles the bridge to it.

mod find_rdkit;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use find_rdkit::Rdkit;

const LIBRARIES: [&str; 10] = [
    "FileParsers",
    "MolDraw2D",
    "Depictor",
    "RDGeometryLib",
    "Fingerprints",
    "SubstructMatch",
    "SmilesParse",
    "GraphMol",
    "DataStructs",
    "RDGeneral",
];

const BRIDGE: &str = "src/rdkit";

/// Where apt and Homebrew put RDKit.
const USUAL_PREFIXES: [&str; 4] = [
    "/usr",
    "/usr/local",
    "/opt/homebrew",
    "/home/linuxbrew/.linuxbrew",
];

/// Where `make setup` puts the RDKit of conda-forge.
fn own_prefix() -> Option<PathBuf> {
    let data = folder("XDG_DATA_HOME").or_else(|| Some(folder("HOME")?.join(".local/share")))?;
    Some(data.join("sillage/rdkit"))
}

fn folder(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn find() -> Result<Rdkit, String> {
    match folder("RDKIT_PREFIX") {
        Some(prefix) => find_rdkit::named(&prefix),
        None => {
            let usual = USUAL_PREFIXES.into_iter().map(PathBuf::from);
            find_rdkit::among(&usual.chain(own_prefix()).collect::<Vec<_>>())
        }
    }
}

fn main() -> ExitCode {
    let Rdkit { prefix, library } = match find() {
        Ok(rdkit) => rdkit,
        Err(problem) => {
            eprintln!("{problem}");
            return ExitCode::FAILURE;
        }
    };
    println!("cargo::rerun-if-env-changed=RDKIT_PREFIX");
    println!("cargo::rerun-if-changed={BRIDGE}");
    if let Some(library) = library {
        // Its name holds the version, so it is gone after an upgrade.
        println!("cargo::rerun-if-changed={}", library.display());
    }

    let mut build = cxx_build::bridge(format!("{BRIDGE}/mod.rs"));
    build.file(format!("{BRIDGE}/all.cc")).std("c++20");
    // As system headers, so that warnings are about our code alone.
    build.flag("-isystem").flag(prefix.join("include/rdkit"));
    if prefix != Path::new("/usr") {
        build.flag("-isystem").flag(prefix.join("include"));
        let libraries = prefix.join("lib");
        println!("cargo::rustc-link-search=native={}", libraries.display());
        // A link argument reaches only this crate's own programs. Those above it read DEP_RDKIT_LINK_ARG.
        let rpath = format!("-Wl,-rpath,{}", libraries.display());
        println!("cargo::rustc-link-arg={rpath}");
        println!("cargo::metadata=link_arg={rpath}");
    }
    build.compile("sillage-rdkit");
    for library in LIBRARIES {
        println!("cargo::rustc-link-lib=dylib=RDKit{library}");
    }
    ExitCode::SUCCESS
}
