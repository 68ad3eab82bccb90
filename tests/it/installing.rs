//! How the build finds RDKit, and how `make setup` installs it, on machines that are mocks.

#[path = "../../crates/chem/find_rdkit.rs"]
mod find_rdkit;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::*;

const OWN_PREFIX: &str = "home/.local/share/sillage/rdkit";

/// A folder that stands for a machine: `usr` is its only usual prefix, and `bin` its whole path.
struct Machine(tempfile::TempDir);

impl Machine {
    /// One with a compiler, on which the user is root.
    fn new() -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        fs::create_dir(machine.path("bin")).unwrap();
        let path = std::env::var_os("PATH").unwrap();
        for tool in ["cp", "env", "mkdir", "readlink", "sed"] {
            let mut places = std::env::split_paths(&path).map(|folder| folder.join(tool));
            let real = places.find(|place| place.exists()).unwrap();
            symlink(real, machine.path("bin").join(tool)).unwrap();
        }
        machine.rdkit("new", "so.1.2025.09.2");
        machine.program("id", "echo 0").program("c++", "")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Lays out an RDKit whose library's name has this ending.
    fn rdkit(&self, prefix: &str, ending: &str) -> PathBuf {
        let (prefix, library) = (self.path(prefix), format!("libRDKitRDGeneral.{ending}"));
        for file in [
            "include/rdkit/GraphMol/GraphMol.h",
            "include/boost/version.hpp",
            &format!("lib/{library}"),
        ] {
            fs::create_dir_all(prefix.join(file).parent().unwrap()).unwrap();
            fs::write(prefix.join(file), "").unwrap();
        }
        let kind = if ending.ends_with("dylib") {
            "dylib"
        } else {
            "so"
        };
        symlink(
            library,
            prefix.join(format!("lib/libRDKitRDGeneral.{kind}")),
        )
        .unwrap();
        prefix
    }

    fn program(self, name: &str, code: &str) -> Self {
        let file = self.path("bin").join(name);
        fs::write(&file, format!("#!/bin/sh\n{code}\n")).unwrap();
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Its lists are empty until they are updated.
    fn apt(self, candidate: &str) -> Self {
        let get = r#"echo "apt-get got $*"
            case $* in update*) : >lists ;; *librdkit-dev*) cp -RP new usr ;; esac
            case $* in *g++*) cp bin/id bin/c++ ;; esac"#;
        let cache = format!("[ -e lists ] && echo '  Candidate: {candidate}'");
        self.program("apt-get", get).program("apt-cache", &cache)
    }

    fn conda(self, name: &str) -> Self {
        let create = r#"echo "conda got $*"; mkdir -p "$4"; cp -RP new/. "$4""#;
        self.program(name, create)
    }

    fn setup(&self, environment: &[(&str, &Path)]) -> Run {
        let script = fs::read_to_string(root().join(".ci/install-rdkit")).unwrap();
        let (before, rest) = script.split_once("\nusual_prefixes=").unwrap();
        let after = rest.split_once('\n').unwrap().1;
        let output = Command::new("/bin/sh")
            .args(["-c", &format!("{before}\nusual_prefixes=usr\n{after}")])
            .current_dir(self.0.path())
            .env_clear()
            .envs([("PATH", self.path("bin")), ("HOME", self.path("home"))])
            .envs(environment.iter().copied())
            .output()
            .unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

#[test]
fn the_build_refuses_an_old_rdkit_and_says_what_to_do() {
    for ending in ["so.1.2022.03.5", "1.2022.03.5.dylib", "2022.03.5.dylib"] {
        let machine = Machine::new();
        let old = machine.rdkit("usr", ending);
        for problem in [find_rdkit::named(&old), find_rdkit::among(&[old])] {
            let problem = problem.unwrap_err();
            assert_says(&problem, "is 2022.03, but Sillage needs 2022.09 or later");
            assert_says(&problem, "`make setup`");
        }
    }
    let nowhere = Machine::new().path("usr");
    assert_says(
        &find_rdkit::named(&nowhere).unwrap_err(),
        "no include/rdkit",
    );
    assert_says(&find_rdkit::among(&[nowhere]).unwrap_err(), "not found");
}

#[test]
fn the_build_takes_the_first_rdkit_that_will_do() {
    let machine = Machine::new();
    let prefixes = [
        machine.path("none"),
        machine.rdkit("old", "so.1.2021.09.2"),
        machine.rdkit("bare", "so.1.2024.03.1"),
        machine.rdkit("oldest", "so.1.2022.09.3"),
        machine.path("new"),
    ];
    fs::remove_dir_all(machine.path("bare/include/boost")).unwrap();
    let found = find_rdkit::among(&prefixes).unwrap();
    assert_eq!(found.prefix, prefixes[3]);
    assert_eq!(found.library.unwrap().extension().unwrap(), "3");
    assert_says(&find_rdkit::among(&prefixes[2..3]).unwrap_err(), "Boost");
    assert!(find_rdkit::named(&machine.rdkit("unnumbered", "so.1")).is_ok());
}

#[test]
fn setup_takes_rdkit_from_apt_if_that_is_recent_enough() {
    let machine = Machine::new().apt("202209.3-1").conda("micromamba");
    let run = machine.setup(&[]);
    assert_says(&run.err, "got install -y -qq librdkit-dev libboost-dev");
    assert_eq!(run.ok(), "usr\n");
    assert_eq!(machine.setup(&[]).err, "");
}

#[test]
fn setup_turns_to_conda_forge_if_apt_will_not_do() {
    let apt = |candidate| Machine::new().apt(candidate);
    for (machine, conda, reason) in [
        (apt("202109.2-1build1"), "micromamba", "only RDKit 2021.09"),
        (apt("(none)"), "mamba", "apt has no RDKit"),
        (
            apt("202209.3-1").program("id", "echo 1000"),
            "conda",
            "without root",
        ),
        (Machine::new(), "conda", "needs RDKit's C++ library"),
    ] {
        let machine = machine.conda(conda);
        let run = machine.setup(&[]);
        let (before, _) = run.err.split_once("conda got create").unwrap();
        assert_says(before, reason);
        assert_says(before, "Installing RDKit 2025.09.2");
        assert!(!run.err.contains("apt-get got install"), "{}", run.err);
        assert_eq!(Path::new(run.ok().trim()), machine.path(OWN_PREFIX));
        assert_eq!(machine.setup(&[]).err, "");
    }
}

#[test]
fn setup_passes_over_an_old_rdkit_and_says_how_to_get_micromamba() {
    let machine = Machine::new().apt("202109.2-1build1");
    machine.rdkit("usr", "so.1.2021.09.2");
    let message = machine.setup(&[]).failure();
    assert_says(&message, "The one in usr is 2021.09");
    assert_says(&message, "Install micromamba");

    let machine = machine.program("mamba", "exit 1");
    assert_says(&machine.setup(&[]).failure(), "mamba could not install");

    let machine = machine.conda("micromamba");
    let run = machine.setup(&[("XDG_DATA_HOME", Path::new("my data"))]);
    assert!(!run.err.contains("apt-get"), "{}", run.err);
    assert_eq!(run.ok(), "my data/sillage/rdkit\n");
}

#[test]
fn setup_adds_only_a_compiler_to_an_rdkit_prefix() {
    let machine = Machine::new();
    fs::remove_file(machine.path("bin/c++")).unwrap();
    let named = [("RDKIT_PREFIX", Path::new("new"))];
    assert_says(&machine.setup(&named).failure(), "Install a C++20 compiler");
    let run = machine.apt("202209.3-1").setup(&named);
    assert_says(&run.err, "got install -y -qq g++ fonts");
    assert_eq!(run.ok(), "new\n");
}
