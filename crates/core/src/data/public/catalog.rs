//! The public data sets: where they come from, and getting them into the data folder.

use std::path::Path;

use sillage_base::suggest::hint;
use sillage_base::{Job, Unit};

use super::files::{self, SourceFile};
use crate::data::DataError;
use crate::host::files::{read, write};
use crate::host::{Settings, http};
use crate::table::{Row, Sheet, Table};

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

/// Those pressures, and the ones that Yaws' measured Antoine equations give at 25 °C.
pub const VAPOR_PRESSURE: Source = Source {
    name: "vapor_pressure",
    content: "measured vapor pressures at 25 °C: those of volatility, and those of Antoine equations",
    credit: "Mayhew et al., PNAS 2022, via Pyrfume; C. Yaws, extracted by Lansford and Barnes",
    terms: "those of their authors",
    files: &[files::MAYHEW, files::YAWS],
};

/// The hours behind those grades.
pub const HOURS: Source = Source {
    name: "hours",
    content: "the hours that materials last on a blotter, some as lower bounds",
    ..TENACITY
};

/// The dilutions at which materials are evaluated.
pub const SMELLING_DILUTION: Source = Source {
    name: "smelling_dilution",
    content: "the dilutions at which evaluators smelled materials to describe them",
    ..TENACITY
};

/// Intensities at several dilutions.
pub const INTENSITY: Source = Source {
    name: "intensity",
    content: "the panel of keller at both dilutions of each molecule, from 1/10 to 1/10,000,000",
    ..KELLER
};

/// Detection thresholds in air.
pub const AIR_THRESHOLD: Source = Source {
    name: "air_threshold",
    content: "detection thresholds in air, measured or implied by a curve of intensity",
    credit: "Abraham et al., Chemical Senses 2012, and Wakayama et al. 2019, via Pyrfume",
    terms: OWNERS_TERMS,
    files: &[
        files::ABRAHAM,
        files::ABRAHAM_MOLECULES,
        files::WAKAYAMA,
        files::WAKAYAMA_MOLECULES,
    ],
};

/// Detection thresholds in water.
pub const WATER_THRESHOLD: Source = Source {
    name: "water_threshold",
    content: "odor thresholds in water of 992 compounds; six salts are left out",
    credit: "compiled in the repository yuanhonglun/odor_prediction_models",
    terms: OWNERS_TERMS,
    files: &[files::WATER],
};

/// Curves of intensity against concentration.
pub const CURVES: Source = Source {
    name: "curves",
    content: "the midpoint, ceiling and width of 314 curves of intensity against concentration in air",
    credit: "Wakayama et al. 2019, via Pyrfume",
    terms: OWNERS_TERMS,
    files: &[files::WAKAYAMA, files::WAKAYAMA_MOLECULES],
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
    content: "the notes, strength, thresholds, hours on a blotter and vapor pressure that are recorded of odorants",
    credit: "the sources of scents, volatility, air_threshold and water_threshold; L. Coleman's list of enantiomers",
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
        files::ABRAHAM,
        files::ABRAHAM_MOLECULES,
        files::WAKAYAMA,
        files::WAKAYAMA_MOLECULES,
        files::WATER,
    ],
};

/// Mixtures as panels rated and compared them.
pub const MIXTURES: Source = Source {
    name: "mixtures",
    content: "393 mixtures and their parts rated on 51 words, and the perceived distance of 865 pairs of mixtures",
    credit: "the DREAM Olfactory Mixtures Challenge 2025; Tom et al. 2025, from Snitz, Bushdid and Ravia",
    terms: OWNERS_TERMS,
    files: &[
        files::DREAM_MOLECULES,
        files::DREAM_COMPONENTS,
        files::DREAM_DEFINITIONS,
        files::DREAM_MIXTURES,
        files::DREAM_PARTS,
        files::DREAM_SINGLE_DEFINITIONS,
        files::DREAM_SINGLES,
        files::POMMIX_MIXTURES,
        files::POMMIX_PAIRS,
    ],
};

/// What `check` holds a formula against.
pub const LIMITS: Source = Source {
    name: "limits",
    content: "IFRA's overview of its 51st amendment, the restricted constituents of naturals, and the EU's allergens",
    credit: "IFRA; a digest of its annex in the repository kijjaz/miniPinscher; the European Commission's CosIng",
    terms: "those of their owners",
    files: &[files::IFRA, files::IFRA_NATURALS, files::ANNEX_III],
};

/// Every data set that can be fetched.
pub const SOURCES: [Source; 22] = [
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
    INTENSITY,
    AIR_THRESHOLD,
    WATER_THRESHOLD,
    CURVES,
    SMELLING_DILUTION,
    VOLATILITY,
    VAPOR_PRESSURE,
    TENACITY,
    HOURS,
    KNOWN,
    MIXTURES,
    LIMITS,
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

    /// The rows of one of its files.
    pub(crate) fn sheet(&self, file: &SourceFile, folder: &Path) -> Result<Sheet, DataError> {
        let delimiter = if file.path.ends_with(".txt") {
            b'\t'
        } else {
            b','
        };
        Ok(Sheet::parse(
            file.path,
            &encoding_rs::UTF_8.decode(&self.read(file, folder)?).0,
            delimiter,
        )?)
    }

    /// The trimmed text of some columns of one of its files, row by row.
    pub(crate) fn columns<const N: usize>(
        &self,
        file: &SourceFile,
        folder: &Path,
        names: [&str; N],
    ) -> Result<Vec<[String; N]>, DataError> {
        let sheet = self.sheet(file, folder)?;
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
                None => file.url(),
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
