"""Fits a forest that tells fruity molecules from others: `train.py DATA.csv FOREST.pkl`."""

import csv
import pickle
import sys
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier

from score import fingerprints

with open(sys.argv[1], newline="", encoding="utf-8-sig") as file:
    rows = list(csv.DictReader(file))
fruity = ["fruity" in row["labels"].split("; ") for row in rows]
forest = RandomForestClassifier(100, random_state=0).fit(fingerprints([row["smiles"] for row in rows]), fruity)
Path(sys.argv[2]).write_bytes(pickle.dumps(forest))
