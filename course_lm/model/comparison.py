"""Analysis of variance: F tests for the terms of one model, or between nested models."""

from itertools import pairwise

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.errors import CourseError
from course_lm.model.distributions import f_p_value, ratio
from course_lm.model.fit import Fit, require_fit
from course_lm.model.tables import labels, table
from course_lm.solver.householder import column_lengths, triangularise
from course_lm.solver.least_squares import find_centre
from course_lm.solver.rank import ALIASED, uncentre

SAME_SPACE = 1e-8


def anova(fit: Fit, *others: Fit) -> pd.DataFrame:
    """Return an analysis of variance, by term for one model and by model for several.

    Each F is (fall in SSE / parameters added) / MSE, where MSE comes from the largest model.
    For one model the terms enter in order, so a term is judged given only those above it.
    In R: ``anova(fit)`` and ``anova(simple, complex)``.

    Parameters
    ----------
    fit, *others : LinearModel
        Several models must be nested, and share their rows, response and weights.

    Examples
    --------
    >>> larches = clm.load_data("larches")
    >>> simple = clm.lm("length ~ phosphor", larches)
    >>> full = clm.lm("length ~ nitrogen + phosphor + potassium + residu", larches)
    >>> clm.anova(simple, full).round(2)
       df_residual  ss_residual   df    sum_sq  f_value  p_value
    1         24.0     91404.49  NaN       NaN      NaN      NaN
    2         21.0     30121.92  3.0  61282.58    14.24      0.0
    """
    for model in (fit, *others):
        require_fit(model)
    return compare_models([fit, *others]) if others else compare_terms(fit)


def f_test(sum_sq: Vector, df: Vector, largest: Fit) -> dict[str, Vector]:
    """Weigh sums of squares against the largest model's residual variance."""
    f = ratio(sum_sq / np.where(df == 0, np.nan, df), largest.rse**2)
    return {"f_value": f, "p_value": f_p_value(f, np.abs(df), largest.df_residual)}


def compare_terms(fit: Fit) -> pd.DataFrame:
    factor = fit.solution.factor
    names, df, sum_sq = [], [], []
    for term, columns in fit.recipe.layout.columns.items():
        first, end = factor.kept.searchsorted([columns.start, columns.stop])
        if end > first:  # a term that is wholly aliased has no row
            names.append(":".join(term))
            df.append(end - first)
            sum_sq.append(float(factor.effects[first:end] @ factor.effects[first:end]))
    tests = f_test(np.array([*sum_sq, np.nan]), np.array([*df, np.nan]), fit)
    df.append(fit.df_residual)
    sum_sq.append(fit.ss_residual)
    index = labels((*names, "Residuals"))
    return table(index, df=df, sum_sq=sum_sq, mean_sq=ratio(sum_sq, df), **tests)


def compare_models(fits: list[Fit]) -> pd.DataFrame:
    for one, other in pairwise(sorted(fits, key=lambda fit: fit.rank)):
        require_same_data(one, other)
        if not lies_within(one, other):
            raise CourseError(
                f"The models are not nested: {one.formula!r} is not a special case of "
                f"{other.formula!r}, so no F test compares them. Compare their aic instead."
            )
    df_residual = np.array([fit.df_residual for fit in fits], dtype=float)
    ss_residual = np.array([fit.ss_residual for fit in fits])
    df = -np.diff(df_residual, prepend=np.nan)
    # A larger model cannot fit worse: a fall in SSE with the wrong sign is rounding.
    sum_sq = np.sign(df) * np.maximum(-np.diff(ss_residual, prepend=np.nan) * np.sign(df), 0)
    return table(
        pd.RangeIndex(1, len(fits) + 1),
        df_residual=df_residual,
        ss_residual=ss_residual,
        df=df + 0.0,
        sum_sq=sum_sq + 0.0,
        **f_test(sum_sq, df, max(fits, key=lambda fit: fit.rank)),
    )


def require_same_data(one: Fit, other: Fit) -> None:
    a, b = one.counted, other.counted
    if not a.index.equals(b.index):
        if one.nobs == other.nobs and set(a.index) == set(b.index):
            raise CourseError(
                "The models have their rows in different orders. Fit both to one table."
            )
        raise CourseError(
            f"The models were fitted to different rows ({one.nobs:,} and {other.nobs:,} of them). "
            "Drop the rows with missing values first, and fit both to what is left."
        )
    if not np.array_equal(a.xy[:, -1], b.xy[:, -1]):
        raise CourseError(
            f"The response differs between {one.formula!r} and {other.formula!r}, "
            "so their sums of squares cannot be compared."
        )
    if not np.all(
        (1 if a.weights is None else a.weights) == (1 if b.weights is None else b.weights)
    ):
        raise CourseError("The models have different weights. Fit both with the same weights.")


def lies_within(small: Fit, large: Fit) -> bool:
    """Tell whether each column of one design is a combination of the columns of the other."""
    x, big_x = small.counted.xy, large.counted.xy
    position = {label: column for column, label in enumerate(large.recipe.layout.labels)}
    unmatched = [
        column
        for column, label in enumerate(small.recipe.layout.labels)
        if label not in position or not np.array_equal(x[:, column], big_x[:, position[label]])
    ]
    if not unmatched:
        return True
    both = np.hstack([big_x[:, large.solution.factor.kept], x[:, unmatched]])
    centre = find_centre(both, None) if large.has_intercept else np.zeros(both.shape[1])
    triangle, extra = triangularise(both, centre), slice(large.rank, None)
    allowed = SAME_SPACE * column_lengths(triangle) + ALIASED * column_lengths(
        uncentre(triangle, centre)
    )
    return bool((column_lengths(triangle[extra, extra]) <= allowed[extra]).all())
