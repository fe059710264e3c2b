"""Write larches.csv: 26 synthetic trees with the published means and covariances.

Least squares sees only means and covariances, so a model built from these columns, and from the two
products in larches_moments.json, has the same results here as on the real trees.
Usage: python datasets/make_larches.py
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

FOLDER = Path(__file__).parent
SEED = 13
MEASURED = 5  # the other columns are products of these


def make_larches() -> pd.DataFrame:
    target = json.loads((FOLDER / "larches_moments.json").read_text("utf-8"))
    n, mean = target["n"], np.array(target["mean"])
    covariance = np.array(target["covariance_n_minus_1"])
    whiten = np.linalg.inv(np.linalg.cholesky(covariance))

    def mismatch(logs: np.ndarray) -> np.ndarray:
        trees = np.exp(logs.reshape(n, MEASURED))  # working in logs keeps every value positive
        nitrogen, phosphor, _, residu, _ = trees.T
        z = (np.column_stack([trees, nitrogen * phosphor, phosphor * residu]) - mean) @ whiten.T
        off_identity = np.cov(z, rowvar=False) - np.eye(len(mean))
        return np.concatenate([z.mean(axis=0), off_identity[np.triu_indices(len(mean))]])

    random = np.random.default_rng(SEED)
    draw = random.multivariate_normal(
        mean[:MEASURED], covariance[:MEASURED, :MEASURED], size=n, method="cholesky"
    )
    start = np.log(np.maximum(draw, mean[:MEASURED] / 3)).ravel()
    found = least_squares(mismatch, start, jac="3-point", xtol=1e-15, ftol=1e-15, gtol=1e-15)
    if np.abs(found.fun).max() > 1e-12:
        raise RuntimeError("The moments were not matched. Try another seed.")
    return pd.DataFrame(np.exp(found.x.reshape(n, MEASURED)), columns=target["columns"][:MEASURED])


if __name__ == "__main__":
    path = FOLDER / "larches.csv"
    make_larches().to_csv(path, index=False, float_format="%.10f", lineterminator="\n")
