"""A model for Sillage: `score.py FOREST.pkl` reads one SMILES a line, and writes a header and a score for each."""

import pickle
import sys
from pathlib import Path

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator


def fingerprints(smiles: list[str]) -> np.ndarray:
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    return np.array([generator.GetFingerprintAsNumPy(Chem.MolFromSmiles(one)) for one in smiles])


if __name__ == "__main__":
    forest = pickle.loads(Path(sys.argv[1]).read_bytes())
    probabilities = forest.predict_proba(fingerprints(sys.stdin.read().split()))[:, 1]
    print("fruity", *probabilities, sep="\n")
