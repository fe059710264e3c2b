"""Predictions, with an interval for the mean or for one new observation."""

from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Mask, Matrix, Vector
from course_lm.errors import CourseError, name_rows, require_choice, warn
from course_lm.formula.checks import read_weights
from course_lm.formula.recipe import repeat
from course_lm.formula.table import Data, Table, rows_as_columns
from course_lm.formula.values import EVERY_ROW, Rows
from course_lm.model.distributions import t_critical
from course_lm.model.fit import Fit, require_fit
from course_lm.model.tables import table
from course_lm.solver.householder import column_lengths

TOLERANCE = 1e-6


def predict(
    fit: Fit,
    newdata: Data = None,
    *,
    interval: str | None = None,
    level: float = 0.95,
    weights: Any = None,
) -> pd.DataFrame:
    """Return the model's value for each row, and an interval if asked.

    With h = x'(X'X)⁻¹x, a confidence interval is fit ± t × RSE × √h and aims at the mean response.
    A prediction interval is fit ± t × RSE × √(1 + h) and aims at one new observation. Both are on
    the scale of the formula's response, so on the log scale for ``log(y) ~ x``.
    In R: ``predict(fit, newdata, interval = "prediction")``.

    Parameters
    ----------
    fit : LinearModel
    newdata : DataFrame or dict, optional
        Rows to predict; by default the fitted ones. For a model from ``lm_fit``, rows of X.
        A row with a missing value gives NaN.
    interval : {None, "confidence", "prediction"}
    level : float
        Between 0 and 1.
    weights : column name, number or array, optional
        The new observations' weights. A weighted model needs them for a prediction interval.

    Warns
    -----
    CourseWarning
        When a row's leverage exceeds that of every observed row.

    Examples
    --------
    >>> fit = clm.lm("length ~ nitrogen * phosphor + potassium", clm.load_data("larches"))
    >>> tree = {"nitrogen": 1.9, "phosphor": 0.2, "potassium": 0.7}
    >>> fit.predict(tree, interval="prediction").round(1)
         fit  lower  upper
    0  163.1   85.8  240.4
    """
    require_fit(fit)
    if interval is not None:
        require_choice("interval", interval, ("confidence", "prediction"))
    if weights is not None and interval != "prediction":
        raise CourseError('Weights matter only with interval="prediction".')
    t = t_critical(level, fit.df_residual)

    rows: Rows = EVERY_ROW
    if newdata is None:
        if isinstance(weights, str):
            raise CourseError("Without new data, leave weights out: the fit's own are used.")
        new, x = Table(pd.DataFrame(index=fit.sample.index)), fit.sample.xy[:, :-1]
    else:
        new = Table(rows_as_columns(newdata, fit.recipe.array_columns))
        x, rows = repeat(fit.recipe, fit.sample, new)
    centre = fit.solution.centre[-1] + fit.solution.above_centre(x)
    columns = {"fit": centre}
    if interval or newdata is not None:
        variance = fit.solution.variance_factors(x)
    if newdata is not None:
        warn_of_extrapolation(fit, x, variance, new.index[rows])
    if interval == "prediction":
        variance += own_variance(fit, new, weights, is_new=newdata is not None)[rows]
    if interval:
        margin = t * fit.rse * np.sqrt(variance)
        columns |= {"lower": centre - margin, "upper": centre + margin}
    if rows is not EVERY_ROW:
        for name, values in columns.items():
            columns[name] = np.full(len(new.index), np.nan)
            columns[name][rows] = values
    return table(new.index, **columns)


def own_variance(fit: Fit, new: Table, weights: Any, is_new: bool) -> Vector:
    """Return each observation's variance over σ², which is 1 / weight."""
    if weights is not None:
        values = read_weights(weights, new)
    elif fit.sample.weights is None:
        values = np.ones(len(new.index))
    elif is_new:
        raise CourseError(
            "In a weighted model an observation's scatter depends on its weight, so a prediction "
            "interval needs weights=: a column of the new data, a number or an array."
        )
    else:
        values = fit.sample.weights
    with np.errstate(divide="ignore"):
        return 1 / values


def warn_of_extrapolation(fit: Fit, x: Matrix, variance: Vector, index: pd.Index) -> None:
    beyond = variance > fit._variance_factors.max() * (1 + TOLERANCE)
    if beyond.any():
        warn(
            f"Extrapolation in {name_rows(index[beyond])}: further from the centre of the data "
            "than any observation. No interval allows for the model being wrong out there."
        )
    if fit.rank < x.shape[1] and (unsupported := breaks_aliasing(fit, x)).any():
        warn(
            f"The data cannot support a prediction for {name_rows(index[unsupported])}: it "
            "depends on an aliased coefficient, which was taken as 0."
        )


def breaks_aliasing(fit: Fit, x: Matrix) -> Mask:
    """Find the rows in which an aliased column is not its usual combination of the others."""
    triangle, kept = fit.solution.triangle[:, :-1], fit.solution.factor.kept
    aliased = np.setdiff1d(np.arange(x.shape[1]), kept)
    lengths = column_lengths(triangle[:, kept])
    combination = np.linalg.lstsq(triangle[:, kept] / lengths, triangle[:, aliased], rcond=None)[0]
    combination /= lengths[:, None]
    centred = x - fit.solution.centre[:-1]
    gap = centred[:, aliased] - centred[:, kept] @ combination
    size = np.abs(x[:, kept]) @ np.abs(combination) + np.abs(x[:, aliased])
    return (np.abs(gap) > TOLERANCE * (size + column_lengths(triangle[:, aliased]) / fit.nobs)).any(
        1
    )
