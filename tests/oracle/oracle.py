"""Independent answers for the tests: `oracle.py FUNCTION` maps JSON on stdin to JSON on stdout."""

import csv
import json
import re
import sys
from typing import Any

import numpy as np
import openpyxl
import selfies
import statsmodels.api as sm
import xgboost
from rdkit import Chem, RDLogger
from rdkit.Chem import Descriptors, MACCSkeys, rdChemReactions, rdFingerprintGenerator, rdMolDescriptors
from scipy import stats
from sklearn import cluster, decomposition, ensemble, linear_model, manifold, metrics, utils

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


def _keeps_stereo(before: str, after: str, reaction: str) -> bool:
    products = rdChemReactions.ReactionFromSmarts(reaction).RunReactants([Chem.MolFromSmiles(before)])
    return _canonical(after) in {_canonical(Chem.MolToSmiles(product)) for (product,) in products}


def edit_disagreements(cases: list[list[str]]) -> list[list[str]]:
    """Those of the triples of a molecule, its edited form and a reaction that RDKit's reactions do not give."""
    return [case for case in cases if not _keeps_stereo(*case)]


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
    """Weighted least squares, with clustered t-statistics."""
    model = sm.WLS(case["y"], sm.add_constant(np.array(case["x"])), weights=case["weights"])
    clustering = {"groups": np.array(case["clusters"]), "use_correction": False}
    plain, clustered = model.fit(), model.fit(cov_type="cluster", cov_kwds=clustering)
    return {
        "coefficients": list(plain.params[1:]),
        "clustered_t": list(clustered.tvalues[1:]),
    }


def exmol_lime(case: dict[str, Any]) -> dict[str, list[float]]:
    """The t and the effect of each MACCS key that exmol finds significant, the largest |t| first. The first molecule is the base."""
    import exmol  # It takes seconds to load.
    from exmol.stoned import stoned

    similarities = np.array(stoned.get_fp_scores(case["smiles"], case["smiles"][0], "ECFP4"))
    examples = [
        exmol.Example(smiles, "", similarity, score, index, is_origin=index == 0)
        for index, (smiles, similarity, score) in enumerate(zip(case["smiles"], similarities, case["scores"]))
    ]
    effects = exmol.lime_explain(examples, "MACCS", return_beta=True)
    t, weights = examples[0].descriptors.tstats, 1 / (1 + (1 / (similarities + 1e-6) - 1) ** 5)
    least = stats.t.ppf(0.975, weights.sum() ** 2 / (weights**2).sum())
    order = [key for key in np.argsort(-np.abs(t)) if abs(t[key]) > least]
    return {"t": t[order].tolist(), "effect": effects[order].tolist()}


def strength(case: dict[str, Any]) -> dict[str, float]:
    """The figures of our held-out scores, and the macro MSE of the same learner in Python."""
    x = np.array(case["features"], dtype=float)
    x[:, case["logged"]] = np.log1p(x[:, case["logged"]])
    truth, folds, ours = (np.array(case[key]) for key in ("truth", "folds", "ours"))
    peer = {
        "forest": ensemble.RandomForestRegressor(200, min_samples_leaf=2, max_features=0.3, random_state=0, n_jobs=2),
        "boosting": xgboost.XGBRegressor(
            n_estimators=300, max_depth=5, learning_rate=0.03, subsample=0.8, colsample_bynode=0.3, n_jobs=2
        ),
        "linear": linear_model.Ridge(30),
    }[case["learner"]]
    theirs = np.zeros(len(truth))
    for fold in set(folds):
        seen = folds != fold
        filled = np.where(np.isnan(x), np.nanmedian(x[seen], axis=0), x)
        if case["learner"] == "linear":
            spread = np.nanstd(x[seen], axis=0)
            filled = np.clip((filled - np.nanmean(x[seen], axis=0)) / np.where(spread > 0, spread, np.inf), -5, 5)
        weights = utils.compute_sample_weight("balanced", truth[seen])
        theirs[~seen] = peer.fit(filled[seen], truth[seen], sample_weight=weights).predict(filled[~seen]).clip(0, 3)

    def macro_mse(scores: np.ndarray) -> float:
        return float(np.mean([np.mean((scores.round() - grade)[truth == grade] ** 2) for grade in range(4)]))

    return {
        "macro_mse": macro_mse(ours),
        "micro_mse": metrics.mean_squared_error(truth, ours.round()),
        "accuracy": metrics.accuracy_score(truth, ours.round()),
        "f1": metrics.f1_score(truth, ours.round(), average="macro"),
        "auroc": float(np.mean([metrics.roc_auc_score(truth >= cut, ours) for cut in (1, 2, 3)])),
        "mse": metrics.mean_squared_error(truth, ours),
        "pearson": stats.pearsonr(truth, ours)[0],
        "spearman": stats.spearmanr(truth, ours)[0],
        "kappa": metrics.cohen_kappa_score(truth, ours.round(), weights="quadratic"),
        "unrounded": np.mean([np.mean((ours[truth == grade] - grade) ** 2) for grade in range(4)]),
        "peer_unrounded": np.mean([np.mean((theirs[truth == grade] - grade) ** 2) for grade in range(4)]),
        "distance": float(np.abs(ours - theirs).mean()),
    }


def maps(case: dict[str, Any]) -> list[float]:
    """Two principal components, the scores of four clusters by Ward's linkage, and Dietterich's test."""
    points, truth, differences = (np.array(case[key]) for key in ("points", "truth", "differences"))
    pca = decomposition.PCA(2, svd_solver="full").fit(points)
    placed, clusters = pca.transform(points), cluster.AgglomerativeClustering(4).fit_predict(points)
    t = differences[0, 0] / np.sqrt(differences.var(axis=1, ddof=1).mean())
    scores = [
        metrics.adjusted_rand_score(truth, clusters),
        metrics.normalized_mutual_info_score(truth, clusters),
        metrics.adjusted_mutual_info_score(truth, clusters),
        metrics.silhouette_score(points, clusters),
        manifold.trustworthiness(points, placed, n_neighbors=15),
        t,
        2 * stats.t.sf(abs(t), 5),
    ]
    return np.concatenate([pca.explained_variance_ratio_, pca.components_.ravel(), placed.ravel(), scores]).tolist()


def ifra_limits(given: dict[str, Any]) -> list[dict[str, Any]]:
    """For each case, the percentage and the limit of each standard that applies, and the highest dose."""
    folder = f"{given['folder']}/ifra"
    sheet = openpyxl.load_workbook(f"{folder}/ifra-51st-amendment-ifra-standards-overview.xlsx").active
    _, _, header, *rows = sheet.iter_rows(values_only=True)
    standards = [dict(zip(header, row)) for row in rows if row[0]]
    with open(f"{folder}/DB_Naturals.csv", encoding="utf-8-sig") as file:
        digest = {tuple(row) for row in csv.reader(file)}

    def answer(category: str, dose: float, lines: list[list[Any]]) -> dict[str, Any]:
        total, limits = sum(line[3] for line in lines), {}
        for standard in standards:
            numbers = re.findall(r"\d+-\d\d-\d", standard["CAS numbers"] or "")
            cell = str(standard[f"Category {category} (%)"] or "").split(" ")[0].replace(",", ".")
            is_number = re.fullmatch(r"[0-9.e-]+", cell) is not None
            percent = 0.0
            for _, cas, natural, amount, dilution in lines:
                brought = sum(float(row[3]) / 100 for row in digest if row[0] == natural and row[2] in numbers)
                percent += 100 * dose * amount * dilution / total * ((cas in numbers) + is_number * brought)
            if percent and (is_number or "PROHIBITION" in standard["IFRA Standard type"]):
                name = " ".join(standard["Name of the IFRA Standard"].split())
                limits[name] = [percent, float(cell) if is_number else 0.0]
        return {"limits": limits, "max_dose": min([1.0] + [dose * limit / percent for percent, limit in limits.values()])}

    return [answer(*case) for case in given["cases"]]


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
