"""Choose the covariance of the estimates: classical, or robust to unequal variance or dependence.

A robust covariance is the sandwich (X'X)⁻¹ X'ΩX (X'X)⁻¹. With X = QR that is R⁻¹ (Q'ΩQ) R⁻ᵀ, so
each kind only has to supply its "meat", Q'ΩQ.
"""

from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Positions
from course_lm.errors import CourseError, name_rows, require_choice, require_count
from course_lm.model.estimates import Covariance
from course_lm.model.fit import Fit, classical, require_fit
from course_lm.model.rows import (
    column_for_rows,
    leverage_below_one,
    q_blocks,
    q_matrix,
    weighted_residuals,
)

KINDS = ("classical", "HC0", "HC1", "HC2", "HC3", "newey-west", "cluster")


def covariance_of(fit: Fit, cov: str, lags: int | None, cluster: Any) -> Covariance:
    """Read the three options that every function with a standard error takes."""
    require_fit(fit)
    require_choice("cov", cov, KINDS)
    if (cov == "newey-west") != (lags is not None):
        raise CourseError('Give lags with cov="newey-west", and only then: for example lags=2.')
    if (cov == "cluster") != (cluster is not None):
        raise CourseError(
            'Give cluster with cov="cluster", and only then: for example cluster=data["firm"].'
        )
    if cov == "classical" or not fit.rse > 0:
        return classical(fit)
    df = fit.df_residual
    if cluster is not None:
        groups = cluster_numbers(fit, cluster)
        meat, df = clustered_meat(fit, groups), int(groups.max())
        name = f"clustered, in {df + 1:,} clusters"
    elif lags is not None:
        meat, name = newey_west_meat(fit, lags), f"Newey-West, with {lags} lags"
    else:
        meat, name = robust_meat(fit, cov), cov
    variances, directions = np.linalg.eigh(meat)
    return Covariance(fit.rse, df, directions * np.sqrt(variances.clip(0)), name)


def robust_meat(fit: Fit, cov: str) -> Matrix:
    """Estimate each row's variance by its own squared residual, enlarged as ``cov`` says."""
    errors = weighted_residuals(fit) / fit.rse
    if cov == "HC1":
        errors *= np.sqrt(fit.nobs / fit.df_residual)
    elif cov == "HC2":
        errors /= np.sqrt(1 - leverage_below_one(fit, cov))
    elif cov == "HC3":
        errors /= 1 - leverage_below_one(fit, cov)
    meat = np.zeros((fit.rank, fit.rank))
    for rows, q in q_blocks(fit):
        q *= errors[rows, None]
        meat += q.T @ q
    return meat


def scores_of(fit: Fit) -> Matrix:
    """Return each row of Q times its residual: that row's pull on the estimates."""
    scores = q_matrix(fit)
    scores *= weighted_residuals(fit)[:, None] / fit.rse
    return scores


def newey_west_meat(fit: Fit, lags: int) -> Matrix:
    """Also count products of residuals up to ``lags`` rows apart, with weights that taper."""
    lags, scores = require_count("lags", lags, 0, fit.nobs - 1), scores_of(fit)
    # Two rows k apart share lags + 1 - k windows of length lags + 1, so summing the scores over
    # every such window gives the tapering weights, in one pass whatever the number of lags.
    windows = np.zeros((fit.nobs + lags, fit.rank), order="F")
    running = np.cumsum(scores, axis=0, out=scores)
    windows[: fit.nobs] = running
    windows[fit.nobs :] = running[-1]
    windows[lags + 1 :] -= running[:-1]
    return windows.T @ windows / (lags + 1)


def clustered_meat(fit: Fit, groups: Positions) -> Matrix:
    """Add up the scores within each cluster, so that its errors may be correlated in any way."""
    totals = np.array([np.bincount(groups, column) for column in scores_of(fit).T])
    count = totals.shape[1]
    return totals @ totals.T * count / (count - 1) * (fit.nobs - 1) / fit.df_residual


def cluster_numbers(fit: Fit, cluster: Any) -> Positions:
    """Number the clusters from 0, for the rows that the fit used."""
    groups = pd.factorize(column_for_rows(fit, cluster, "clusters"))[0]
    if (groups < 0).any():
        raise CourseError(
            f"The cluster is missing in {name_rows(fit.counted.index[groups < 0])}. "
            "Drop those rows, and fit again."
        )
    if not groups.any():
        raise CourseError("All the rows are in one cluster. Clustered errors need many.")
    return groups
