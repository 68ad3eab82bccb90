"""Independent answers for the tests: `oracle.py FUNCTION` maps JSON on stdin to JSON on stdout."""

import json
import sys
from typing import Any

import numpy as np
import selfies
import statsmodels.api as sm
from rdkit import Chem, RDLogger
from rdkit.Chem import Descriptors, MACCSkeys, rdFingerprintGenerator, rdMolDescriptors
from sklearn import metrics

RDLogger.DisableLog("rdApp.*")


def _canonical(smiles: str) -> str | None:
    molecule = Chem.MolFromSmiles(smiles)
    return None if molecule is None else Chem.MolToSmiles(molecule)


def selfies_disagreements(pairs: list[list[str]]) -> list[list[str]]:
    """The pairs of a SELFIES and a SMILES that are not the same molecule."""
    decoded = ([text, ours, selfies.decoder(text)] for text, ours in pairs)
    return [row for row in decoded if row[1] != row[2] and _canonical(row[1]) != _canonical(row[2])]


def describe(smiles: list[str]) -> list[dict[str, Any]]:
    """The fingerprints, formula and weight of each molecule."""
    unfolded = rdFingerprintGenerator.GetMorganGenerator(radius=2)
    folded = rdFingerprintGenerator.GetMorganGenerator(radius=3, fpSize=2048)
    return [
        {
            "counts": sorted(unfolded.GetSparseCountFingerprint(m).GetNonzeroElements().items()),
            "bits": list(folded.GetFingerprint(m).GetOnBits()),
            "maccs": list(MACCSkeys.GenMACCSKeys(m).GetOnBits()),
            "formula": rdMolDescriptors.CalcMolFormula(m),
            "weight": Descriptors.MolWt(m),
        }
        for m in map(Chem.MolFromSmiles, smiles)
    ]


def descriptors(smiles: list[str]) -> dict[str, Any]:
    """The names of RDKit's descriptors, and their values for each molecule; None where there is none."""
    rows = (Descriptors.CalcMolDescriptors(m, np.nan).values() for m in map(Chem.MolFromSmiles, smiles))
    return {
        "names": [name for name, _ in Descriptors.descList],
        "values": [[float(value) if np.isfinite(value) else None for value in row] for row in rows],
    }


def path_fingerprints(smiles: list[str]) -> list[list[list[tuple[int, int]]]]:
    """The RDKit fingerprint, the torsions and the atom pairs of each molecule, as features with counts."""
    paths = rdFingerprintGenerator.GetRDKitFPGenerator()
    counted = [rdFingerprintGenerator.GetTopologicalTorsionGenerator(), rdFingerprintGenerator.GetAtomPairGenerator()]
    return [
        [[(bit, 1) for bit in paths.GetFingerprint(m).GetOnBits()]]
        + [sorted(generator.GetCountFingerprint(m).GetNonzeroElements().items()) for generator in counted]
        for m in map(Chem.MolFromSmiles, smiles)
    ]


def multilabel_scores(case: dict[str, Any]) -> dict[str, list[float]]:
    """AUROC, AUPRC, precision, recall and F1 for each way of averaging."""
    truth, scores, predicted = (np.array(case[key]) for key in ("truth", "scores", "predicted"))

    def figures(average: str | None) -> list[Any]:
        return [
            metrics.roc_auc_score(truth, scores, average=average),
            metrics.average_precision_score(truth, scores, average=average),
            *metrics.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)[:3],
        ]

    averages = {average: figures(average) for average in ("macro", "micro", "weighted")}
    return averages | {"median": [np.median(figure) for figure in figures(None)]}


def regression(case: dict[str, Any]) -> dict[str, list[float]]:
    """Weighted least squares, with textbook and with clustered t-statistics."""
    model = sm.WLS(case["y"], sm.add_constant(np.array(case["x"])), weights=case["weights"])
    clustering = {"groups": np.array(case["clusters"]), "use_correction": False}
    plain, clustered = model.fit(), model.fit(cov_type="cluster", cov_kwds=clustering)
    return {
        "coefficients": list(plain.params[1:]),
        "t": list(plain.tvalues[1:]),
        "clustered_t": list(clustered.tvalues[1:]),
    }


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
