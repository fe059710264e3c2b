"""The covariance of the estimates: classical, or robust to unequal variance and dependence."""

import numpy as np

from course_lm.arrays import Matrix
from course_lm.errors import CourseError, require_choice, require_count
from course_lm.model.fit import Fit, require_fit
from course_lm.model.rows import leverage_below_one, q_blocks, q_matrix, weighted_residuals

KINDS = ("classical", "HC0", "HC1", "HC2", "HC3", "newey-west")


def covariance_root(fit: Fit, cov: str, lags: int | None) -> Matrix:
    """Return L such that LL' is the covariance. A row's length is a standard error."""
    require_fit(fit)
    require_choice("cov", cov, KINDS)
    if (cov == "newey-west") != (lags is not None):
        raise CourseError('Give lags with cov="newey-west", and only then: for example lags=2.')
    if cov == "classical" or not fit.rse > 0:
        return fit.rse * fit.solution.root
    # The sandwich is (X'X)⁻¹ X'ΩX (X'X)⁻¹. In terms of Q it is root (Q'ΩQ) root'.
    meat = robust_meat(fit, cov) if lags is None else newey_west_meat(fit, lags)
    variances, directions = np.linalg.eigh(meat)
    return fit.rse * fit.solution.root @ (directions * np.sqrt(variances.clip(0)))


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


def newey_west_meat(fit: Fit, lags: int) -> Matrix:
    """Also count products of residuals up to ``lags`` rows apart, with weights that taper."""
    lags = require_count("lags", lags, 0, fit.nobs - 1)
    scores = q_matrix(fit)
    scores *= weighted_residuals(fit)[:, None] / fit.rse
    # Two rows k apart share lags + 1 - k windows of length lags + 1, so summing the scores over
    # every such window gives the tapering weights, in one pass whatever the number of lags.
    windows = np.zeros((fit.nobs + lags, fit.rank))
    running = np.cumsum(scores, axis=0, out=scores)
    windows[: fit.nobs] = running
    windows[fit.nobs :] = running[-1]
    windows[lags + 1 :] -= running[:-1]
    return windows.T @ windows / (lags + 1)
