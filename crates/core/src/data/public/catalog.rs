//! The public data sets: where they come from, and getting them into the data folder.

use std::path::Path;

use sha2::{Digest, Sha256};
use sillage_base::suggest::hint;
use sillage_base::{Job, Unit};

use crate::data::DataError;
use crate::host::files::{read, write};
use crate::host::{Settings, http};
use crate::table::{Row, Sheet, Table};

/// Where each folder of the data folder comes from, at a fixed commit.
const ORIGINS: [(&str, &str); 4] = [
    (
        "enantiomers/",
        "https://raw.githubusercontent.com/colemanliyah/enantiomerlist/0351895c78882319c71bc3363c1fe5e17ef23db5/docs/",
    ),
    (
        "pyrfume/",
        "https://raw.githubusercontent.com/pyrfume/pyrfume-data/8054ea98ed675005ec10e67359902f500e4911b0/",
    ),
    (
        "dream/",
        "https://raw.githubusercontent.com/dream-olfaction/olfaction-prediction/fb47cb343cdfd5cd8b06b33161dfa8b82c0319c6/data/",
    ),
    (
        "openpom/",
        "https://raw.githubusercontent.com/BioMachineLearning/openpom/d0c011c65fcaa1e1cc6f093a698ef1a8e5758306/openpom/data/curated_datasets/",
    ),
];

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

pub(crate) mod files {
    use super::SourceFile;

    pub const LEFFINGWELL: SourceFile = SourceFile {
        path: "pyrfume/leffingwell/leffingwell_data.csv",
        bytes: 596_695,
        sha256: "b8ff52ccec8a5a467142525266c0168d9bef5594787b561731addd40a2d9d2e9",
    };
    pub const GSLF: SourceFile = SourceFile {
        path: "openpom/curated_GS_LF_merged_4983.csv",
        bytes: 1_647_971,
        sha256: "0c18b6e9f0f99b772203ba4da30a96b3d60db700349376cbafe23512a9baa704",
    };
    pub const MAYHEW: SourceFile = SourceFile {
        path: "pyrfume/mayhew_2022/behavior_1.csv",
        bytes: 261_621,
        sha256: "6345941817692791bce55f6116dfd9d0512b1e4e75676b4d90aa4012f598420e",
    };
    pub const ARCTANDER: SourceFile = SourceFile {
        path: "pyrfume/arctander_1960/arctander.csv",
        bytes: 718_463,
        sha256: "07faa5cd5767cf2883bed8b5cd303c86a1ceaffdaf47595177f9a376481dfb37",
    };
    pub const GOODSCENTS_MOLECULES: SourceFile = SourceFile {
        path: "pyrfume/goodscents/molecules.csv",
        bytes: 433_942,
        sha256: "0d9bd38c54a40a051ae7b771d51f11ac1fcf021e0369fc53583e5f634e6e8bb4",
    };
    pub const GOODSCENTS_STIMULI: SourceFile = SourceFile {
        path: "pyrfume/goodscents/stimuli.csv",
        bytes: 174_606,
        sha256: "356cdd74a859ab1e8e061952dbb21587afc8981bb460cc670481d688afac923f",
    };
    pub const GOODSCENTS_ODORS: SourceFile = SourceFile {
        path: "pyrfume/goodscents/data_rw_odor.csv",
        bytes: 813_420,
        sha256: "91452770a3f38e0324fa95ca62155c0d4c6e582f6378c970dff786b06330d0ce",
    };
    pub const ARCTANDER_LABELS: SourceFile = SourceFile {
        path: "pyrfume/arctander_1960/behavior_1_sparse.csv",
        bytes: 69_782,
        sha256: "825bc5c902bfd420ece29a32cec6863c9ba8152e5c3f9144a31f4887158a0cf5",
    };
    pub const SIGMA_LABELS: SourceFile = SourceFile {
        path: "pyrfume/sigma_2014/behavior_sparse.csv",
        bytes: 35_184,
        sha256: "98adbe52e7d4312e9b06b49e7446087ed2474dabfefaed5f1b756c2ef1785e8f",
    };
    pub const SIGMA_MOLECULES: SourceFile = SourceFile {
        path: "pyrfume/sigma_2014/molecules.csv",
        bytes: 71_821,
        sha256: "0c61ea5683646e91070323e7c56a1225d831686e8d6e6960393b45a8d3e439da",
    };
    pub const FLAVORNET_LABELS: SourceFile = SourceFile {
        path: "pyrfume/flavornet/behavior.csv",
        bytes: 12_738,
        sha256: "784983058da1c96faafe833c77a6e09f69d003d7c17d22663cbd91aa4cc4bfbf",
    };
    pub const FLAVORNET_MOLECULES: SourceFile = SourceFile {
        path: "pyrfume/flavornet/molecules.csv",
        bytes: 60_140,
        sha256: "0bd70e9097f55c06fe5e560da645a23f4f4e1ea8c75dead0d49a911291dccf25",
    };
    pub const AROMADB_LABELS: SourceFile = SourceFile {
        path: "pyrfume/aromadb/behavior.csv",
        bytes: 22_681,
        sha256: "a651f4aae1f3c29872f6b4e9774419036e2e530ad919a2692a6a89fae737baca",
    };
    pub const AROMADB_MOLECULES: SourceFile = SourceFile {
        path: "pyrfume/aromadb/molecules.csv",
        bytes: 78_206,
        sha256: "02dc3029d49b14ad8899158da871a16ae7fae66ffea4f4db347727d4e676619f",
    };
    pub const ENANTIOMERS: SourceFile = SourceFile {
        path: "enantiomers/enantiomer_data.csv",
        bytes: 115_134,
        sha256: "32c2abe7816bf4863ab4a849a82ddbc04ce220e5a4ad39778edcca809fb00a4b",
    };
    pub const KELLER_MOLECULES: SourceFile = SourceFile {
        path: "pyrfume/keller_2016/molecules.csv",
        bytes: 35_670,
        sha256: "5f862b6ea62dd3ee0a15138605ea2567d06a527263284348a5982844f9bec81f",
    };
    pub const KELLER_RATINGS: SourceFile = SourceFile {
        path: "dream/TrainSet.txt",
        bytes: 3_592_988,
        sha256: "ae43841013a9c5ecb3975953b85e5965663d416d2445178e86ad577d907575a0",
    };
}

/// Leffingwell's scent labels, with the split and folds of Sanchez-Lengeling et al.
pub const LEFFINGWELL: Source = Source {
    name: "leffingwell",
    content: "3,523 molecules labelled with 112 scents or as odorless",
    credit: "J. Leffingwell; Sanchez-Lengeling et al., doi:10.5281/zenodo.4085098",
    terms: "CC BY-NC: non-commercial use only",
    files: &[files::LEFFINGWELL],
};

/// The files from which the grades of odor strength are curated.
pub const STRENGTH: Source = Source {
    name: "strength",
    content: "1,865 molecules graded from odorless to high, curated from four sources",
    credit: "Mayhew et al., PNAS 2022; The Good Scents Company, via Contrebande Labs; J. Leffingwell; S. Arctander; all via Pyrfume",
    terms: GOODSCENTS_TERMS,
    files: &[
        files::MAYHEW,
        files::GOODSCENTS_MOLECULES,
        files::GOODSCENTS_STIMULI,
        files::GOODSCENTS_ODORS,
        files::LEFFINGWELL,
        files::ARCTANDER,
    ],
};

/// Intensities as a panel rated them.
pub const KELLER: Source = Source {
    name: "keller",
    content: "mean intensities from 0 to 100, as 49 people rated them at a dilution of 1/1,000",
    credit: "Keller and Vosshall, BMC Neuroscience 2016; the DREAM olfaction challenge",
    terms: "those of its authors and of the challenge",
    files: &[files::KELLER_MOLECULES, files::KELLER_RATINGS],
};

const GOODSCENTS_TERMS: &str =
    "copyright The Good Scents Company, and CC BY-NC: non-commercial use only";

/// The labels of Good Scents and Leffingwell, as OpenPOM merged them.
pub const GSLF: Source = Source {
    name: "gslf",
    content: "4,983 materials with 138 labels, from Good Scents and Leffingwell; 140 mixtures and salts are left out",
    credit: "The Good Scents Company; J. Leffingwell; merged by the OpenPOM project",
    terms: GOODSCENTS_TERMS,
    files: &[files::GSLF],
};

/// Measured vapor pressures.
pub const VOLATILITY: Source = Source {
    name: "volatility",
    content: "measured vapor pressures of organic molecules",
    credit: "Mayhew et al., PNAS 2022, via Pyrfume",
    terms: "those of its authors",
    files: &[files::MAYHEW],
};

/// How long materials last on a blotter.
pub const TENACITY: Source = Source {
    name: "tenacity",
    content: "top, heart and base notes, from hours on a blotter",
    credit: "The Good Scents Company, via Contrebande Labs and Pyrfume",
    terms: GOODSCENTS_TERMS,
    files: &[
        files::GOODSCENTS_MOLECULES,
        files::GOODSCENTS_STIMULI,
        files::GOODSCENTS_ODORS,
    ],
};

/// The descriptors of Good Scents, which has many words that GS-LF drops.
pub const GOODSCENTS: Source = Source {
    name: "goodscents",
    content: "perfumery and flavour materials with several hundred descriptors",
    credit: "The Good Scents Company, via Contrebande Labs and Pyrfume",
    terms: GOODSCENTS_TERMS,
    files: TENACITY.files,
};

/// Labels read from Arctander's descriptions.
pub const ARCTANDER: Source = Source {
    name: "arctander",
    content: "the aroma chemicals of Arctander's handbook, with 77 labels",
    credit: "S. Arctander, via Pyrfume",
    terms: LEFFINGWELL.terms,
    files: &[files::ARCTANDER, files::ARCTANDER_LABELS],
};

const OWNERS_TERMS: &str = "those of its owners; treat it as for non-commercial use";

/// The labels of Sigma-Aldrich's catalogue.
pub const SIGMA: Source = Source {
    name: "sigma",
    content: "the labels of a supplier's catalogue of flavours and fragrances",
    credit: "Sigma-Aldrich's catalogue of 2014, via Pyrfume",
    terms: OWNERS_TERMS,
    files: &[files::SIGMA_LABELS, files::SIGMA_MOLECULES],
};

/// Odors as they are smelled at the outlet of a gas chromatograph.
pub const FLAVORNET: Source = Source {
    name: "flavornet",
    content: "food odorants as they are described in gas chromatography-olfactometry",
    credit: "T. Acree and H. Arn, via Pyrfume",
    terms: OWNERS_TERMS,
    files: &[files::FLAVORNET_LABELS, files::FLAVORNET_MOLECULES],
};

/// The labels of AromaDb.
pub const AROMADB: Source = Source {
    name: "aromadb",
    content: "the constituents of aromatic plants, most with one label",
    credit: "Kumar et al., Frontiers in Plant Science 2018, via Pyrfume",
    terms: OWNERS_TERMS,
    files: &[files::AROMADB_LABELS, files::AROMADB_MOLECULES],
};

/// The data sets of labels that the scent model learns from.
pub const LABEL_SETS: [&Source; 7] = [
    &LEFFINGWELL,
    &GSLF,
    &GOODSCENTS,
    &ARCTANDER,
    &SIGMA,
    &FLAVORNET,
    &AROMADB,
];

/// All of those as one.
pub const SCENTS: Source = Source {
    name: "scents",
    content: "leffingwell, gslf, goodscents, arctander, sigma, flavornet and aromadb as one, with Leffingwell's test split",
    credit: "those of each",
    terms: GOODSCENTS_TERMS,
    files: &[
        files::LEFFINGWELL,
        files::GSLF,
        files::GOODSCENTS_MOLECULES,
        files::GOODSCENTS_STIMULI,
        files::GOODSCENTS_ODORS,
        files::ARCTANDER,
        files::ARCTANDER_LABELS,
        files::SIGMA_LABELS,
        files::SIGMA_MOLECULES,
        files::FLAVORNET_LABELS,
        files::FLAVORNET_MOLECULES,
        files::AROMADB_LABELS,
        files::AROMADB_MOLECULES,
    ],
};

/// The files that say what is recorded of a molecule.
pub const KNOWN: Source = Source {
    name: "known",
    content: "the notes, strength, hours on a blotter and vapor pressure that are recorded of odorants",
    credit: "the sources of scents and volatility; L. Coleman's list of enantiomers",
    terms: GOODSCENTS_TERMS,
    files: &[
        files::LEFFINGWELL,
        files::GOODSCENTS_MOLECULES,
        files::GOODSCENTS_STIMULI,
        files::GOODSCENTS_ODORS,
        files::ARCTANDER,
        files::ARCTANDER_LABELS,
        files::SIGMA_LABELS,
        files::SIGMA_MOLECULES,
        files::FLAVORNET_LABELS,
        files::FLAVORNET_MOLECULES,
        files::AROMADB_LABELS,
        files::AROMADB_MOLECULES,
        files::MAYHEW,
        files::ENANTIOMERS,
    ],
};

/// Every data set that can be fetched.
pub const SOURCES: [Source; 13] = [
    LEFFINGWELL,
    GSLF,
    GOODSCENTS,
    ARCTANDER,
    SIGMA,
    FLAVORNET,
    AROMADB,
    SCENTS,
    STRENGTH,
    KELLER,
    VOLATILITY,
    TENACITY,
    KNOWN,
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
        let status = match source.check(folder) {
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
    /// Fails if one of its files is missing or damaged.
    pub(crate) fn check(&self, folder: &Path) -> Result<(), DataError> {
        self.files
            .iter()
            .try_for_each(|file| self.read(file, folder).map(drop))
    }

    /// The bytes of one of its files, checked against the published checksum.
    pub fn read(&self, file: &SourceFile, folder: &Path) -> Result<Vec<u8>, DataError> {
        let (name, path) = (self.name, folder.join(file.path));
        if !path.exists() {
            return Err(DataError::Missing {
                name,
                folder: folder.to_owned(),
            });
        }
        let bytes = read(&path)?;
        if file.is(&bytes) {
            Ok(bytes)
        } else {
            Err(DataError::Damaged { name, path })
        }
    }

    /// The trimmed text of some columns of one of its files, row by row.
    pub(crate) fn columns<const N: usize>(
        &self,
        file: &SourceFile,
        folder: &Path,
        names: [&str; N],
    ) -> Result<Vec<[String; N]>, DataError> {
        let delimiter = if file.path.ends_with(".txt") {
            b'\t'
        } else {
            b','
        };
        let sheet = Sheet::parse(
            file.path,
            &String::from_utf8_lossy(&self.read(file, folder)?),
            delimiter,
        )?;
        let columns: Vec<usize> = names
            .iter()
            .map(|name| sheet.require(name))
            .collect::<Result<_, _>>()?;
        let fields = |row: &Row| std::array::from_fn(|place| row.cells[columns[place]].to_string());
        Ok(sheet.rows.iter().map(fields).collect())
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
                None => ORIGINS
                    .iter()
                    .find_map(|(folder, origin)| {
                        Some(format!("{origin}{}", file.path.strip_prefix(folder)?))
                    })
                    .expect("each file should have an origin"),
            };
            let body = http::download(&url, file.bytes, &stage)?;
            if !file.is(&body) {
                return Err(DataError::WrongChecksum { url });
            }
            write(&settings.data.join(file.path), &body)?;
        }
        Ok(files.len())
    }
}

impl SourceFile {
    fn is(&self, bytes: &[u8]) -> bool {
        hex::encode(Sha256::digest(bytes)) == self.sha256
    }
}
