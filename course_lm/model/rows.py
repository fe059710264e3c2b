"""Quantities with one value per row, on which robust errors and diagnostics are built.

A weighted fit is an ordinary fit to rows multiplied by √weight, and everything here is on that
scale. Rows of weight zero are left out.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError, name_rows
from course_lm.formula.checks import by_label, require_own_labels
from course_lm.model.fit import Fit

FULL_LEVERAGE = 1 - 1e-12


def weighted_residuals(fit: Fit) -> Vector:
    """Return √weight × residual, which has equal variance if the weights are right."""
    return fit.solution.weighted(fit.solution.residuals)


def q_blocks(fit: Fit) -> Iterator[tuple[slice, Matrix]]:
    """Yield Q, the design with its columns made orthonormal, a block of rows at a time."""
    weights = fit.counted.weights
    for rows, q in fit.solution.times_root(fit.counted.x):
        if weights is not None:
            q *= np.sqrt(weights[rows, None])
        yield rows, q


def q_matrix(fit: Fit) -> Matrix:
    """Return all of Q."""
    q = np.empty((fit.nobs, fit.rank), order="F")
    for rows, block in q_blocks(fit):
        q[rows] = block
    return q


def leverage(fit: Fit) -> Vector:
    """Return the diagonal of the hat matrix QQ'."""
    values = fit.solution.weighted(fit.solution.unit_errors_of_x) ** 2
    return np.where(values > FULL_LEVERAGE, 1.0, values)


def leverage_below_one(fit: Fit, purpose: str) -> Vector:
    """Return the leverages, for something that divides by 1 - h."""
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
    return fit.counted.with_offset(fit.solution.times_coef(fit.counted.x))


def explained_parts(fit: Fit) -> Vector:
    """Return each fitted value's distance from the mean. Their squares add up to SSR."""
    parts = fit.solution.times_coef(fit.counted.x)
    if fit.has_intercept:
        parts -= np.average(parts, weights=fit.counted.weights)
    return fit.solution.weighted(parts)


def as_columns(fit: Fit, given: Any) -> list[Any]:
    """Return a list of columns, from one or several, each a name or the values themselves."""
    if isinstance(given, pd.DataFrame):
        return [column for _, column in given.items()]
    if isinstance(given, np.ndarray) and given.ndim == 2:
        return list(given.T)
    # A list as long as the data is one column's values.
    is_short_list = isinstance(given, list | tuple) and len(given) < fit.nobs
    if is_short_list and all(isinstance(each, str) or np.ndim(each) == 1 for each in given):
        return list(given)
    return [given]


def column_for_rows(fit: Fit, column: Any, what: str) -> pd.Series:
    """Return a column for the rows that count: one of the model's by name, or any from the data."""
    rows = fit.counted
    if isinstance(column, str):
        if column not in rows.columns:
            raise CourseError(
                f"The model keeps only its own columns, and {column!r} is not one. "
                f"Give the column itself: data[{column!r}]."
            )
        return pd.Series(rows.columns[column].to_pandas(), rows.index, name=column)
    if not pd.api.types.is_list_like(column) or np.ndim(column) != 1:
        raise CourseError(f'The {what} must be one column, such as data["firm"].')
    if isinstance(column, pd.Series) and not column.index.equals(rows.source.index):
        require_own_labels(column, rows.source.index, what)
        return by_label(column, rows.index, what)
    column = column if isinstance(column, pd.Series) else pd.Series(np.asarray(column))
    if len(column) == len(rows.source.index):
        return column.iloc[rows.rows]
    if len(column) != fit.nobs:
        raise CourseError(f"There are {len(column):,} {what} for {len(rows.source.index):,} rows.")
    return column
