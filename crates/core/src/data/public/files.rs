//! The files of the public data sets: their addresses and their checksums.

use sha2::{Digest, Sha256};

/// Where the files come from, at a fixed commit, by the start of their paths. The first that fits holds.
const ORIGINS: [(&str, &str); 12] = [
    (
        "dream_2025/TASK1_",
        "https://raw.githubusercontent.com/Satarifard/Olfactory-Mixtures-Prediction-2025/1aff2ea1764b8434e703a0eb8c27302ec2910f60/data/Task1/TASK1_",
    ),
    (
        "dream_2025/",
        "https://raw.githubusercontent.com/Satarifard/Olfactory-Mixtures-Prediction-2025/1aff2ea1764b8434e703a0eb8c27302ec2910f60/Task2/Data/",
    ),
    (
        "pommix/",
        "https://raw.githubusercontent.com/chemcognition-lab/pom-mix/2558557ac4793ce982d0bd26cfa79cdf4dfbbb6f/datasets/mixtures/",
    ),
    (
        "ifra/DB_",
        "https://raw.githubusercontent.com/kijjaz/miniPinscher/8316499e76b318a68c4e5c485ddb0cb1e9515567/google_sheets_release/DB_",
    ),
    (
        "ifra/",
        "https://raw.githubusercontent.com/kijjaz/miniPinscher/8316499e76b318a68c4e5c485ddb0cb1e9515567/",
    ),
    (
        "cosing/",
        "https://raw.githubusercontent.com/inhouse-work/cosing/268e3cd368c2aa581046beb914b72f70093480fd/data/",
    ),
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
    (
        "thresholds/",
        "https://raw.githubusercontent.com/yuanhonglun/odor_prediction_models/8afa8031fb23a766b3dabb5334aa9095f5b70f20/data/",
    ),
    (
        "vapor/",
        "https://raw.githubusercontent.com/JLans/vp_model/46124b5860cec5577b10beb2c7720b912dc97fe5/data/",
    ),
];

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

impl SourceFile {
    pub(super) fn is(&self, bytes: &[u8]) -> bool {
        hex::encode(Sha256::digest(bytes)) == self.sha256
    }

    /// Where it is published.
    pub(super) fn url(&self) -> String {
        let url = |(folder, origin): &(&str, &str)| {
            Some(format!("{origin}{}", self.path.strip_prefix(folder)?))
        };
        ORIGINS
            .iter()
            .find_map(url)
            .expect("each file should have an origin")
    }
}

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
pub const WATER: SourceFile = SourceFile {
    path: "thresholds/threshold_data.csv",
    bytes: 366_186,
    sha256: "1da4dca624e99f0e7bc09731a394210b99d2cade3f004687814e929f4a020071",
};
pub const YAWS: SourceFile = SourceFile {
    path: "vapor/Yaw_vp_w_SMILES.csv",
    bytes: 2_737_534,
    sha256: "a48be6ce9835b58449d2d0628156e9b87031ed379e1b9864176dec836cc7259b",
};
pub const ABRAHAM: SourceFile = SourceFile {
    path: "pyrfume/abraham_2012/behavior.csv",
    bytes: 28_003,
    sha256: "d0d4f8682e0bbad9163f3d908bfd106f91930f8ea464c731413852f60d170e08",
};
pub const ABRAHAM_MOLECULES: SourceFile = SourceFile {
    path: "pyrfume/abraham_2012/molecules.csv",
    bytes: 15_237,
    sha256: "75415d71c881f0fe450bab1a79c9f8ffef6f1194649bfb5646dcd478cbf08e6e",
};
pub const WAKAYAMA: SourceFile = SourceFile {
    path: "pyrfume/wakayama_2019/behavior.csv",
    bytes: 7_020,
    sha256: "ae385e682e184fb88c1cb732c889339a8e6afbf03ba1c3d6a5c0a953c7e7accd",
};
pub const WAKAYAMA_MOLECULES: SourceFile = SourceFile {
    path: "pyrfume/wakayama_2019/molecules.csv",
    bytes: 27_286,
    sha256: "aed169848b356d70963839fc7630f9e3d1166fba166499a7bc8871d56767871c",
};
pub const DREAM_MOLECULES: SourceFile = SourceFile {
    path: "dream_2025/CID.csv",
    bytes: 6_096,
    sha256: "2d5e3fed6adbbbe3a616d323d770c6f322e13bf75264af0faf227ec216b4928f",
};
pub const DREAM_COMPONENTS: SourceFile = SourceFile {
    path: "dream_2025/TASK2_Components_definition.csv",
    bytes: 10_691,
    sha256: "869963db3d4c7e22c8425c3b1dd28e0542fa589a4673b7a9c0a100e864427240",
};
pub const DREAM_DEFINITIONS: SourceFile = SourceFile {
    path: "dream_2025/TASK2_Stimulus_definition.csv",
    bytes: 19_465,
    sha256: "34849275bd0d3078d68e3f179fe291f8a174a9d31ec361a0046f412445295ac9",
};
pub const DREAM_MIXTURES: SourceFile = SourceFile {
    path: "dream_2025/TASK2_Train_mixture_Dataset.csv",
    bytes: 157_561,
    sha256: "db0856de2a1b957ae1a6bfd7823b4d3c56b6958ed26489087bfa0da906d3049e",
};
pub const DREAM_PARTS: SourceFile = SourceFile {
    path: "dream_2025/Task2_single_RATA.csv",
    bytes: 73_200,
    sha256: "3b312729bb136746432c5b7879070857cc020a11590ee09891cd2ddd85feb14a",
};
pub const DREAM_SINGLE_DEFINITIONS: SourceFile = SourceFile {
    path: "dream_2025/TASK1_Stimulus_definition.csv",
    bytes: 6_590,
    sha256: "9f8f232a7df7099ccd3f9ea3042410a9dbdd5ea187b5f128ebd49850435762d6",
};
pub const DREAM_SINGLES: SourceFile = SourceFile {
    path: "dream_2025/TASK1_training_All.csv",
    bytes: 92_350,
    sha256: "6a8157e78d346729c0f67a5f5681056f47cd86842f25461e37596925832c2420",
};
pub const POMMIX_MIXTURES: SourceFile = SourceFile {
    path: "pommix/mixture_smi_definitions_clean.csv",
    bytes: 233_570,
    sha256: "72ff4367eb6c36f79858359b0ef3d4992c73f887be043e643464547c5edde08a",
};
pub const POMMIX_PAIRS: SourceFile = SourceFile {
    path: "pommix/mixtures_combined.csv",
    bytes: 28_948,
    sha256: "85fffe5a8124401a9ed0fa6de43f7c3a79f3454e9e446d77e3411a4b770de732",
};
pub const IFRA: SourceFile = SourceFile {
    path: "ifra/ifra-51st-amendment-ifra-standards-overview.xlsx",
    bytes: 102_609,
    sha256: "0580e1e71cd98335136f46f2c2beea272b72c863183d42fe92b9833ea546ed9e",
};
pub const IFRA_NATURALS: SourceFile = SourceFile {
    path: "ifra/DB_Naturals.csv",
    bytes: 49_911,
    sha256: "39138af288a12e0ae457faa6b0571d51570bf9b0ac3f364657c3096b2ee51fa6",
};
pub const ANNEX_III: SourceFile = SourceFile {
    path: "cosing/annex.III.csv",
    bytes: 279_733,
    sha256: "a41fcfdf49eece7c498149d86a86a3addc476dcc68e611256edafb07d4a0aeaf",
};
