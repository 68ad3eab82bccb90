//! The public data sets: where they come from, and getting them into the data folder.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::DataError;
use crate::host::suggest::hint;
use crate::host::{Job, Settings, Unit, files, http};
use crate::table::Table;

/// Pyrfume's archive, at a fixed commit. It is the data folder's `pyrfume/`.
const PYRFUME: &str = "https://raw.githubusercontent.com/pyrfume/pyrfume-data/8054ea98ed675005ec10e67359902f500e4911b0/";

/// A public data set.
#[derive(Debug)]
pub struct Source {
    /// What the user calls it.
    pub name: &'static str,
    /// What it holds.
    pub content: &'static str,
    /// Who made it.
    pub credit: &'static str,
    /// What may be done with it.
    pub terms: &'static str,
    /// Its files.
    pub files: &'static [SourceFile],
}

/// One file of a data set.
#[derive(Debug)]
pub struct SourceFile {
    /// Its place in the data folder.
    pub path: &'static str,
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in hexadecimal.
    pub sha256: &'static str,
}

/// Leffingwell's scent labels, with the split and folds of Sanchez-Lengeling et al.
pub const LEFFINGWELL: Source = Source {
    name: "leffingwell",
    content: "3,523 molecules labelled with 112 scents or as odorless",
    credit: "J. Leffingwell; Sanchez-Lengeling et al., doi:10.5281/zenodo.4085098",
    terms: "CC BY-NC: non-commercial use only",
    files: &[SourceFile {
        path: "pyrfume/leffingwell/leffingwell_data.csv",
        bytes: 596_695,
        sha256: "b8ff52ccec8a5a467142525266c0168d9bef5594787b561731addd40a2d9d2e9",
    }],
};

/// Every data set that can be fetched.
pub const SOURCES: [Source; 2] = [
    LEFFINGWELL,
    Source {
        name: "goodscents",
        content: "structures by CAS number, against which the bundled odorants are checked",
        credit: "The Good Scents Company, via Contrebande Labs and Pyrfume",
        terms: "copyright The Good Scents Company",
        files: &[
            SourceFile {
                path: "pyrfume/goodscents/molecules.csv",
                bytes: 433_942,
                sha256: "0d9bd38c54a40a051ae7b771d51f11ac1fcf021e0369fc53583e5f634e6e8bb4",
            },
            SourceFile {
                path: "pyrfume/goodscents/stimuli.csv",
                bytes: 174_606,
                sha256: "356cdd74a859ab1e8e061952dbb21587afc8981bb460cc670481d688afac923f",
            },
        ],
    },
];

/// The data set with this name.
pub fn find(name: &str) -> Result<&'static Source, DataError> {
    let sources: &[Source] = &SOURCES;
    let found = sources
        .iter()
        .find(|source| source.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| DataError::Unknown {
        name: name.to_owned(),
        hint: hint(name, sources.iter().map(|source| source.name)),
    })
}

/// Every data set, and whether it is in `folder`.
pub fn list(folder: &Path) -> Table {
    let rows = SOURCES.map(|source| {
        let status = match source
            .files
            .iter()
            .try_for_each(|file| source.read(file, folder).map(drop))
        {
            Ok(()) => "present",
            Err(DataError::Missing { .. }) => "missing",
            Err(_) => "damaged",
        };
        [
            source.name,
            status,
            source.content,
            source.credit,
            source.terms,
        ]
        .map(Into::into)
    });
    Table::new(["name", "status", "content", "credit", "terms"], rows)
}

impl Source {
    /// The bytes of one of its files, checked against the published checksum.
    pub fn read(&self, file: &SourceFile, folder: &Path) -> Result<Vec<u8>, DataError> {
        let (name, path) = (self.name, folder.join(file.path));
        if !path.exists() {
            return Err(DataError::Missing {
                name,
                folder: folder.to_owned(),
            });
        }
        let bytes = files::read(&path)?;
        if file.is(&bytes) {
            Ok(bytes)
        } else {
            Err(DataError::Damaged { name, path })
        }
    }

    /// Downloads each file that is missing or damaged, and says how many there were.
    pub fn fetch(&self, settings: &Settings, job: &Job) -> Result<usize, DataError> {
        let needed = |file: &&SourceFile| self.read(file, &settings.data).is_err();
        let files: Vec<&SourceFile> = self.files.iter().filter(needed).collect();
        let bytes = files.iter().map(|file| file.bytes).sum();
        let stage = job.stage_in(&format!("Fetching {}", self.name), bytes, Unit::Bytes);
        for file in &files {
            let url = match &settings.data_mirror {
                Some(mirror) => format!("{}/{}", mirror.trim_end_matches('/'), file.path),
                None => file.path.replacen("pyrfume/", PYRFUME, 1),
            };
            let body = http::download(&url, file.bytes, &stage)?;
            if !file.is(&body) {
                return Err(DataError::WrongChecksum { url });
            }
            files::write(&settings.data.join(file.path), &body)?;
        }
        Ok(files.len())
    }
}

impl SourceFile {
    fn is(&self, bytes: &[u8]) -> bool {
        hex::encode(Sha256::digest(bytes)) == self.sha256
    }
}
