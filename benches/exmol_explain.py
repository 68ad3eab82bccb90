"""The job of `explain.rhai` in exmol, with a 100-tree forest as the model.

Importing and fitting the forest are not part of the time that it reports.
"""

import json
import sys
import time

import exmol
import numpy as np
import pandas as pd
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator
from sklearn.ensemble import RandomForestClassifier

MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)


def features(smiles: list[str]) -> np.ndarray:
    return np.array([MORGAN.GetFingerprintAsNumPy(Chem.MolFromSmiles(one)) for one in smiles])


def main(leffingwell: str) -> None:
    data = pd.read_csv(leffingwell)
    fruity = data["odor_labels_filtered"].str.contains("'fruity'")
    forest = RandomForestClassifier(100, random_state=0).fit(features(list(data["smiles"])), fruity)

    def score(smiles: list[str], _selfies: list[str]) -> list[int]:
        return [int(label) for label in forest.predict(features(smiles))]

    start = time.perf_counter()
    space = exmol.sample_space("CCOC(=O)c1ccccc1", score, num_samples=20_000, quiet=True)
    exmol.cf_explain(space)
    for kind in ("MACCS", "ECFP"):
        exmol.lime_explain(space, descriptor_type=kind)
    print(json.dumps({"molecules": len(space), "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(sys.argv[1])
