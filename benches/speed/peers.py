"""The jobs of `run.py` in the usual Python tools: `peers.py JOB`, in a folder that `prepare.rhai` has filled.

Each function prepares, and gives the work that is timed. That gives the number of molecules it handled.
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

Work = Callable[[], int]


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
        space = exmol.sample_space("CCOC(=O)c1ccccc1", score, num_samples=20_000, quiet=True)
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

    settings = dict(max_depth=5, min_child_weight=3, colsample_bynode=0.3, subsample=0.8, learning_rate=0.03)
    return fit(XGBRegressor(n_estimators=300, tree_method="hist", **settings))


def shap() -> Work:
    from shap import TreeExplainer

    x, y = strength()
    explainer = TreeExplainer(random_forest(10).fit(x, y), x[:: len(x) // 40][:40], feature_perturbation="interventional")
    return lambda: len(explainer.shap_values(x[:100], check_additivity=False))


def start() -> Work:
    def work() -> int:
        import exmol  # noqa: F401

        return 0

    return work


if __name__ == "__main__":
    jobs: list[Callable[[], Work]] = [explain, screen, descriptors, forest, boosting, shap, start]
    work = {job.__name__: job for job in jobs}[sys.argv[1]]()
    wall, cpu = time.perf_counter(), time.process_time()
    molecules = work()
    print(json.dumps([molecules, time.perf_counter() - wall, time.process_time() - cpu]))
