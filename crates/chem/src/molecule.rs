//! The molecule value.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use cxx::UniquePtr;

use crate::rdkit::{self, Mol};
use crate::smiles::{self, Canonical};
use crate::{ChemError, Fingerprint, Graph, conjugation, selfies};

/// One molecule: immutable, cheap to clone, and equal to every other spelling of itself.
#[derive(Clone)]
pub struct Molecule(Arc<Inner>);

struct Inner {
    smiles: Canonical,
    graph: Graph,
    fingerprint: Fingerprint,
}

type Handle = Rc<UniquePtr<Mol>>;

thread_local! {
    /// RDKit's form of the molecule that this thread used last. Work on a molecule comes in runs,
    /// such as a hundred patterns in a row, so one entry saves nearly all the parsing.
    static LAST_USED: RefCell<Option<(Molecule, Handle)>> = const { RefCell::new(None) };
}

pub(super) fn perceive(handle: &Mol) -> Result<Graph, ChemError> {
    Ok(conjugation::settled(Graph {
        atoms: handle.atoms()?,
        bonds: handle.bonds()?,
        aromatic_rings: handle.aromatic_rings()?,
    }))
}

/// A SMILES that has been read, but not yet given its identity, which takes as long again.
pub struct Reading<'a> {
    text: &'a str,
    handle: UniquePtr<Mol>,
    graph: Graph,
}

impl<'a> Reading<'a> {
    /// Reads any SMILES within the limits.
    pub fn of(text: &'a str) -> Result<Self, ChemError> {
        let text = text.trim();
        let handle = smiles::parse(text)?;
        Ok(Self {
            graph: perceive(&handle)?,
            text,
            handle,
        })
    }

    /// The atoms and bonds, in the order written.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The molecule, if it is one. Nothing of its graph depends on how it was spelled.
    pub fn finish(self) -> Result<Molecule, ChemError> {
        let (smiles, order) = Canonical::of(&self.handle, self.text)?;
        // Marks refer to a spelling, and around a bridge so does RDKit's choice of rings.
        if !self.graph.has_marks() && !self.graph.is_bridged() {
            return Ok(Molecule::new(smiles, self.graph.renumbered(&order)));
        }
        let (handle, mut graph) = if self.text == smiles.as_str() {
            (self.handle, self.graph)
        } else {
            let handle = rdkit::from_smiles(smiles.as_str())?;
            let graph = perceive(&handle)?;
            (handle, graph)
        };
        if !graph.has_marks() {
            graph = graph.renumbered(&Vec::from_iter(0..handle.size()));
        }
        let molecule = Molecule::new(smiles, graph);
        LAST_USED.set(Some((molecule.clone(), Rc::new(handle))));
        Ok(molecule)
    }
}

impl Molecule {
    fn new(smiles: Canonical, graph: Graph) -> Self {
        Self(Arc::new(Inner {
            fingerprint: Fingerprint::for_similarity(&graph),
            graph,
            smiles,
        }))
    }

    /// Reads a SMILES.
    pub fn from_smiles(smiles: &str) -> Result<Self, ChemError> {
        Reading::of(smiles)?.finish()
    }

    /// Reads a SELFIES.
    pub fn from_selfies(selfies: &str) -> Result<Self, ChemError> {
        Self::from_smiles(&selfies::to_smiles(selfies)?)
    }

    /// RDKit's form of this molecule, for this thread alone.
    pub(super) fn rdkit(&self) -> Result<Handle, ChemError> {
        LAST_USED.with_borrow_mut(|last| match last {
            Some((molecule, handle)) if Arc::ptr_eq(&molecule.0, &self.0) => Ok(handle.clone()),
            _ => {
                let handle = Rc::new(rdkit::from_smiles(self.smiles())?);
                *last = Some((self.clone(), handle.clone()));
                Ok(handle)
            }
        })
    }

    /// The canonical SMILES, with stereochemistry.
    pub fn smiles(&self) -> &str {
        self.0.smiles.as_str()
    }

    /// The SELFIES, with the atoms in the order of the SMILES.
    pub fn selfies(&self) -> Result<String, ChemError> {
        let tokens = selfies::Encoder::new(self)?.in_order();
        Ok(tokens.iter().map(ToString::to_string).collect())
    }

    /// The atoms and bonds.
    pub fn graph(&self) -> &Graph {
        &self.0.graph
    }

    /// The molecular weight, in g/mol.
    pub fn weight(&self) -> Result<f64, ChemError> {
        Ok(self.rdkit()?.weight()?)
    }

    /// The fingerprint behind [`similarity`](Self::similarity): Morgan counts of radius 2.
    pub fn fingerprint(&self) -> &Fingerprint {
        &self.0.fingerprint
    }

    /// The Tanimoto similarity to another molecule, from 0 to 1.
    pub fn similarity(&self, other: &Self) -> f64 {
        self.fingerprint().tanimoto(other.fingerprint())
    }

    /// The same molecule with the configuration of its stereocentres left open, as in a racemate.
    pub fn without_centres(&self) -> Result<Self, ChemError> {
        if !self.smiles().contains('@') {
            return Ok(self.clone());
        }
        Self::from_smiles(&self.smiles().replace('@', ""))
    }

    /// Its mirror image, which is itself unless it is chiral.
    pub fn mirrored(&self) -> Result<Self, ChemError> {
        let pieces: Vec<String> = self
            .smiles()
            .split("@@")
            .map(|piece| piece.replace('@', "@@"))
            .collect();
        Self::from_smiles(&pieces.join("@"))
    }

    /// A sum of its Morgan identifiers. Stereoisomers share it, few other molecules do, and unlike a
    /// canonical SMILES it is the same in every version of RDKit.
    pub fn outline(&self) -> u32 {
        let features = self.fingerprint().features().iter();
        features
            .map(|feature| feature.id.wrapping_mul(feature.count))
            .fold(0, u32::wrapping_add)
    }

    /// Whether the two differ at most in their stereochemistry.
    pub fn is_stereoisomer_of(&self, other: &Self) -> bool {
        self == other
            || self.fingerprint() == other.fingerprint()
                && self.without_stereo() == other.without_stereo()
    }

    /// The same molecule with no stereochemistry.
    pub fn without_stereo(&self) -> Result<Self, ChemError> {
        if !self.smiles().contains(['@', '/', '\\']) {
            return Ok(self.clone());
        }
        Self::from_smiles(&self.smiles().replace(['@', '/', '\\'], ""))
    }
}

impl PartialEq for Molecule {
    fn eq(&self, other: &Self) -> bool {
        self.smiles() == other.smiles()
    }
}

impl Eq for Molecule {}

impl Hash for Molecule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.smiles().hash(state);
    }
}

impl fmt::Display for Molecule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.smiles())
    }
}

impl fmt::Debug for Molecule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Molecule({self})")
    }
}
