"""Quantities with one value per row, on which robust errors and diagnostics are built.

A weighted fit is an ordinary fit to rows multiplied by √weight, and everything here is on that
scale. Rows of weight zero are left out.
"""

from collections.abc import Iterator

import numpy as np

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError, name_rows
from course_lm.model.fit import Fit

FULL_LEVERAGE = 1 - 1e-12


def weighted_residuals(fit: Fit) -> Vector:
    weights = fit.sample.weights
    return fit._residuals if weights is None else (fit._residuals * np.sqrt(weights))[weights > 0]


def q_blocks(fit: Fit) -> Iterator[tuple[slice, Matrix]]:
    """Yield Q, the design with its columns made orthonormal, a block of rows at a time."""
    weights = fit.counted.weights
    for rows, block in fit.solution.centred_blocks(fit.counted.xy[:, :-1]):
        q = (fit.solution.factor.inverse.T @ block.T).T
        if weights is not None:
            q *= np.sqrt(weights[rows, None])
        yield rows, q


def q_matrix(fit: Fit) -> Matrix:
    q = np.empty((fit.nobs, fit.rank))
    for rows, block in q_blocks(fit):
        q[rows] = block
    return q


def leverage(fit: Fit) -> Vector:
    """Return the diagonal of the hat matrix QQ'."""
    weights = fit.counted.weights
    values = fit._variance_factors if weights is None else fit._variance_factors * weights
    return np.where(values > FULL_LEVERAGE, 1.0, values)


def leverage_below_one(fit: Fit, purpose: str) -> Vector:
    values = leverage(fit)
    if (values == 1).any():
        raise CourseError(
            f"{purpose} divides by 1 - leverage, and the leverage is 1 in "
            f"{name_rows(fit.counted.index[values == 1])}: such a row alone decides a "
            "coefficient. Is it the only row of its level?"
        )
    return values


def residual_quartiles(fit: Fit) -> Vector:
    """Return the minimum, the three quartiles and the maximum of the residuals."""
    return np.quantile(weighted_residuals(fit), [0, 0.25, 0.5, 0.75, 1])


def fitted_values(fit: Fit) -> Vector:
    """Return the fitted values in the response's own units, not weighted."""
    return fit.solution.centre[-1] + fit.solution.above_centre(fit.counted.xy[:, :-1])


def explained_parts(fit: Fit) -> Vector:
    """Return each fitted value's distance from the mean. Their squares add up to SSR."""
    parts, weights = fit.solution.above_centre(fit.counted.xy[:, :-1]), fit.counted.weights
    if fit.has_intercept:
        parts -= np.average(parts, weights=weights)
    return parts if weights is None else parts * np.sqrt(weights)
