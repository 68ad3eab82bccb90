"""The jobs of `run.py` in the usual Python tools: `peers.py JOB SIZE`, in a folder that `prepare.rhai` has filled.

Each function prepares, and gives the work that is timed.
Imports are local, so that a job's memory is its own.
"""

import csv
import json
import os
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Work = Callable[[], object]
SIZE = int(sys.argv[2])
BOOSTING = dict(max_depth=5, min_child_weight=3, colsample_bynode=0.3, subsample=0.8, learning_rate=0.03)


def records(name: str) -> list[dict[str, Any]]:
    return json.loads(Path(f"{name}.json").read_text())


def morgan(smiles: list[str]) -> np.ndarray:
    from rdkit import Chem
    from rdkit.Chem import rdFingerprintGenerator

    generator = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    return np.array([generator.GetFingerprintAsNumPy(Chem.MolFromSmiles(one)) for one in smiles])


def explain() -> Work:
    import exmol
    from sklearn.ensemble import RandomForestClassifier

    rows = records("leffingwell")
    fruity = ["fruity" in row["labels"] for row in rows]
    forest = RandomForestClassifier(100, random_state=0).fit(morgan([row["smiles"] for row in rows]), fruity)
    Path("forest.pkl").write_bytes(pickle.dumps(forest))

    def score(smiles: list[str], _selfies: list[str]) -> list[int]:
        return [int(label) for label in forest.predict(morgan(smiles))]

    def work() -> int:
        space = exmol.sample_space("CCOC(=O)c1ccccc1", score, num_samples=SIZE, quiet=True)
        exmol.cf_explain(space)
        for kind in ("MACCS", "ECFP"):
            exmol.lime_explain(space, descriptor_type=kind)
        return len(space)

    return work


def screen() -> Work:
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.preprocessing import MultiLabelBinarizer

    rows = records("leffingwell")
    truth = MultiLabelBinarizer().fit_transform([row["labels"] for row in rows])
    forest = RandomForestRegressor(100, max_features="sqrt", n_jobs=-1, random_state=0)
    forest.fit(morgan([row["smiles"] for row in rows]), truth)

    def work() -> int:
        library = Path("library.csv").read_text().split()[1:]
        with open(os.devnull, "w") as sink:
            for start in range(0, len(library), 4096):
                smiles = library[start : start + 4096]
                scores = forest.predict(morgan(smiles)).round(7).tolist()
                csv.writer(sink).writerows([one, *row] for one, row in zip(smiles, scores))
        return len(library)

    return work


def descriptors() -> Work:
    from rdkit import Chem
    from rdkit.Chem import Descriptors

    molecules = [Chem.MolFromSmiles(row["smiles"]) for row in records("leffingwell")]
    return lambda: sum(1 for molecule in molecules if Descriptors.CalcMolDescriptors(molecule))


def strength() -> tuple[np.ndarray, np.ndarray]:
    rows = records("strength")
    features = np.array([row["x"] for row in rows], dtype=float)
    return np.nan_to_num(features).clip(-1e15, 1e15), np.array([row["y"] for row in rows])


def fit(learner: Any) -> Work:
    from sklearn.model_selection import KFold, cross_val_predict

    x, y = strength()

    def work() -> int:
        cross_val_predict(learner, x, y, cv=KFold(5, shuffle=True, random_state=0))
        learner.fit(x, y)
        return len(y)

    return work


def random_forest(depth: int | None) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(200, max_depth=depth, min_samples_leaf=2, max_features=0.3, n_jobs=-1, random_state=0)


def forest() -> Work:
    return fit(random_forest(None))


def boosting() -> Work:
    from xgboost import XGBRegressor

    return fit(XGBRegressor(n_estimators=300, tree_method="hist", **BOOSTING))


def shap() -> Work:
    from shap import TreeExplainer

    x, y = strength()
    explainer = TreeExplainer(random_forest(10).fit(x, y), x[:: len(x) // 40][:40], feature_perturbation="interventional")
    return lambda: len(explainer.shap_values(x[:SIZE], check_additivity=False))


def labels() -> Work:
    from rdkit import Chem
    from rdkit.Chem import Descriptors
    from sklearn.model_selection import KFold
    from xgboost import XGBClassifier

    smiles, truth = labelled()
    x = np.array([list(Descriptors.CalcMolDescriptors(Chem.MolFromSmiles(one)).values()) for one in smiles])
    x = np.nan_to_num(x).clip(-1e15, 1e15)
    learner = XGBClassifier(n_estimators=50, tree_method="hist", **{**BOOSTING, "min_child_weight": 0})
    folds = KFold(2, shuffle=True, random_state=0)
    return lambda: [learner.fit(x[train], truth[train]).predict_proba(x[test]) for train, test in folds.split(x)]


def labelled() -> tuple[list[str], np.ndarray]:
    from sklearn.preprocessing import MultiLabelBinarizer

    with open("labelled.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    notes = [filter(None, row["labels"].split("; ")) for row in rows]
    return [row["smiles"] for row in rows], MultiLabelBinarizer().fit_transform(notes)


def net() -> Work:
    """It only writes the graphs, since PyTorch may be in another environment; see graph_net.py."""
    from rdkit import Chem

    smiles, truth = labelled()
    graphs = [
        {
            "atoms": [[a.GetAtomicNum() % 11, 11 + min(a.GetDegree(), 4), 16 + min(a.GetTotalNumHs(), 4)] for a in m.GetAtoms()],
            "bonds": [[b.GetBeginAtomIdx(), b.GetEndAtomIdx(), int(b.GetBondType()) % 8] for b in m.GetBonds()],
            "labels": row.tolist(),
        }
        for m, row in zip(map(Chem.MolFromSmiles, smiles), truth)
    ]
    return lambda: Path("graphs.json").write_text(json.dumps(graphs))


def pca() -> Work:
    import pandas as pd
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    rows = pd.read_csv("profiles.csv")
    return lambda: PCA(2).fit_transform(StandardScaler().fit_transform(rows))


def spectral() -> Work:
    import pandas as pd
    from sklearn.cluster import SpectralClustering

    points = pd.read_csv("points.csv").filter(regex=r"^pc\d").to_numpy()
    return lambda: SpectralClustering(4, affinity="nearest_neighbors", random_state=0).fit_predict(points)


def read() -> Work:
    import pandas as pd

    return lambda: pd.read_csv(f"rows{SIZE}.csv")


def reshape() -> Work:
    import pandas as pd

    rows = pd.read_csv(f"rows{SIZE}.csv").drop(columns=["smiles", "batch"])
    wide = lambda: rows.melt("name").pivot(index="name", columns="variable", values="value").reset_index()  # noqa: E731
    return lambda: wide().merge(rows, on="name").describe(include="all")


def start() -> Work:
    return lambda: __import__("exmol")


if __name__ == "__main__":
    work = globals()[sys.argv[1]]()
    begun = time.perf_counter()
    work()
    print(time.perf_counter() - begun)
