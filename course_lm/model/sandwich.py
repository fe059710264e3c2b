"""The middle of each robust covariance.

A robust covariance is the sandwich (X'X)⁻¹ X'ΩX (X'X)⁻¹. With X = QR that is R⁻¹ (Q'ΩQ) R⁻ᵀ, so
each kind only has to supply its "meat", Q'ΩQ, here in units of σ̂². A row's *score* is its row of Q
times its residual: that row's pull on the estimates.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.model.fit import Fit
from course_lm.model.rows import leverage_below_one, q_blocks, q_matrix, weighted_residuals
from course_lm.solver.grouped import GroupedRows


def robust_meat(fit: Fit, kind: str) -> Matrix:
    """Estimate each row's variance by its own squared residual, enlarged as ``kind`` says."""
    errors = weighted_residuals(fit) / fit.rse
    if kind == "HC1":
        errors *= np.sqrt(fit.nobs / fit.df_residual)
    elif kind == "HC2":
        errors /= np.sqrt(1 - leverage_below_one(fit, kind))
    elif kind == "HC3":
        errors /= 1 - leverage_below_one(fit, kind)
    if isinstance(fit.counted.x, GroupedRows):
        return products_of_totals(fit, errors, groups=np.arange(fit.nobs))
    meat = np.zeros((fit.rank, fit.rank))
    for rows, q in q_blocks(fit):
        q *= errors[rows, None]
        meat += q.T @ q
    return meat


def newey_west_meat(fit: Fit, lags: int) -> Matrix:
    """Also count products of residuals up to ``lags`` rows apart, with weights that taper."""
    scores = q_matrix(fit)
    scores *= weighted_residuals(fit)[:, None] / fit.rse
    # Two rows k apart share lags + 1 - k windows of length lags + 1, so summing the scores over
    # every such window gives the tapering weights, in one pass whatever the number of lags.
    windows = np.zeros((fit.nobs + lags, fit.rank), order="F")
    running = np.cumsum(scores, axis=0, out=scores)
    windows[: fit.nobs] = running
    windows[fit.nobs :] = running[-1]
    windows[lags + 1 :] -= running[:-1]
    return windows.T @ windows / (lags + 1)


def clustered_meat(fit: Fit, ways: list[Positions]) -> Matrix:
    """Add up the scores within each cluster, so that its errors may be correlated in any way."""
    if len(ways) == 2:  # rows that share both clusters would be counted twice
        first, second = ways
        both = pd.factorize(first * (second.max() + 1) + second)[0]
        meats = [clustered_meat(fit, [groups]) for groups in (first, second, both)]
        return meats[0] + meats[1] - meats[2]
    count = ways[0].max() + 1
    small_sample = count / (count - 1) * (fit.nobs - 1) / fit.df_residual
    return small_sample * products_of_totals(fit, weighted_residuals(fit) / fit.rse, ways[0])


def products_of_totals(fit: Fit, errors: Vector, groups: Positions) -> Matrix:
    """Return T'T, where each row of T is the total of one group's scores."""
    if not isinstance(fit.counted.x, GroupedRows) or groups.max() < 2 * fit.rank:
        totals = score_totals(fit, errors, groups)
        return totals.T @ totals
    levels, within, basis = totals_in_parts(fit, fit.counted.x, errors, groups)
    mixed = levels.T @ within
    products = sparse.block_array([[levels.T @ levels, mixed], [mixed.T, within.T @ within]])
    return basis.T @ (products.tocsr() @ basis)


def score_totals(fit: Fit, errors: Vector, groups: Positions) -> Matrix:
    """Return, for each group, the total of its rows of Q times their errors."""
    if not isinstance(fit.counted.x, GroupedRows):
        return sparse.csc_array((errors, (groups, np.arange(fit.nobs)))) @ q_matrix(fit)
    levels, within, basis = totals_in_parts(fit, fit.counted.x, errors, groups)
    return levels @ basis[: levels.shape[1]] + within @ basis[levels.shape[1] :]


def totals_in_parts(
    fit: Fit, x: GroupedRows, errors: Vector, groups: Positions
) -> tuple[sparse.csr_array, Matrix, Matrix]:
    """With a wide factor, Q is too large to write out, so the totals are taken of its thin parts.

    Q is [levels within] @ basis, where ``levels`` has a single 1 in each row.
    """
    within, basis = fit.solution.q_in_parts(x)
    errors = fit.solution.weighted(errors)
    levels = sparse.csr_array((errors, (groups, x.group)), (groups.max() + 1, len(x.shared)))
    return levels, sparse.csc_array((errors, (groups, np.arange(fit.nobs)))) @ within, basis


def unseen_directions(fit: Fit, groups: Positions) -> Matrix:
    """Return, as rows in Q's coordinates, the means of the clusters that have their own parameter.

    Such a cluster's residuals add up to zero, so they cannot show how far chance moved its mean.
    """
    root_weights, errors = fit.solution.weighted(np.ones(fit.nobs)), weighted_residuals(fit)
    lengths = np.sqrt(np.bincount(groups, root_weights**2))
    adds_to_zero = np.abs(np.bincount(groups, root_weights * errors)) < 1e-8 * fit.rse * lengths
    if not adds_to_zero.any():
        return np.empty((0, fit.rank))
    shares = root_weights * (adds_to_zero / lengths)[groups]
    directions = score_totals(fit, shares, (np.cumsum(adds_to_zero) - 1).clip(0)[groups])
    return directions[np.linalg.norm(directions, axis=1) > 1 - 1e-8]  # or the zero was chance
