"""Trustworthiness and time of Sillage's UMAP and of umap-learn's, on the descriptors of the strength table.

    pip install umap-learn scikit-learn
    python benches/umap_learn.py
"""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
from sklearn.manifold import trustworthiness
from umap import UMAP

PROGRAM = Path(__file__).parent.parent / "target/release/sillage"
SCRIPT = """
let data = dataset("strength");
let start = timestamp();
let points = umap(data).points;
let seconds = start.elapsed;
#{ seconds: seconds, points: points.map(|row| [row.umap1, row.umap2]), values: data.molecules.map(|m| m.descriptors().value),
   ipc: "CCO".descriptors().name.index_of("Ipc") }
"""


def standardized(values: np.ndarray, ipc: int) -> np.ndarray:
    """The features as Sillage prepares them."""
    values[:, ipc] = np.log1p(values[:, ipc])
    spread = np.nanstd(values, axis=0)
    filled = np.where(np.isnan(values), np.nanmedian(values, axis=0), values)
    return np.clip((filled - np.nanmean(values, axis=0)) / np.where(spread > 0, spread, np.inf), -5, 5)


def main() -> None:
    ours = json.loads(subprocess.check_output([PROGRAM, "-e", SCRIPT, "--format", "json"]))
    features = standardized(np.array(ours["values"], dtype=float), ours["ipc"])
    start = time.perf_counter()
    theirs = UMAP(random_state=0).fit_transform(features)
    seconds = time.perf_counter() - start
    for name, points, took in [("Sillage", ours["points"], ours["seconds"]), ("umap-learn", theirs, seconds)]:
        print(f"{name}: trustworthiness {trustworthiness(features, points, n_neighbors=15):.4f} in {took:.1f} s")


if __name__ == "__main__":
    main()
