"""Compare groups fairly: marginal means, slopes and pairs, each a row of L from the grid."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.errors import CourseError, require_choice
from course_lm.formula.values import Numeric
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit
from course_lm.model.grid import MAX_CELLS, Grid
from course_lm.model.multiplicity import ADJUSTMENTS, adjusted
from course_lm.model.support import warn_of_gaps
from course_lm.model.tables import table

STEP = 1e-6
"""In standard deviations of x: the half-width of the difference that stands in for a slope."""


def marginal_means(
    fit: Fit,
    factors: str | Sequence[str],
    *,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return the model's mean for each level, with the other predictors made alike.

    Other factors are averaged with equal weights, and numbers stand at their means. The table's
    corner says so. The means are on the scale of the formula's response.
    In R: ``emmeans::emmeans(fit, ~ factor)``.

    Parameters
    ----------
    fit : LinearModel
    factors : str or list of str
        Columns of the data. The last changes fastest. A number can be one, if ``at`` has it.
    at : dict, optional
        A value, or a list of values, for any predictor.
    level : float
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species + sex", clm.load_data("penguins"))
    >>> fit.marginal_means("species").round()
    averaged over sex  estimate  std_error   lower   upper
    species
    Adelie               3706.0       26.0  3655.0  3758.0
    Chinstrap            3733.0       38.0  3658.0  3809.0
    Gentoo               5084.0       29.0  5027.0  5141.0
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    grid, names = grid_with(fit, factors, at)
    if not names:
        raise CourseError("Name at least one factor.")
    means = Estimates(fit.solution, covariance, *grid.rows(names))
    return described(means, grid.index(names), means.interval(level), grid.describe(names))


def marginal_slopes(
    fit: Fit,
    x: str,
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return how fast the model's mean changes with a number, overall or within each group.

    On a curve, the slope is taken at the mean of ``x``, or where ``at`` says.
    In R: ``emmeans::emtrends(fit, ~ by, var = "x")``.

    Parameters
    ----------
    fit : LinearModel
    x : str
        A numeric column of the data.
    by : str or list of str, optional
    at, level, cov, lags, cluster
        As for ``marginal_means``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species * flipper_length_mm", clm.load_data("penguins"))
    >>> fit.marginal_slopes("flipper_length_mm", by="species")["estimate"].round(1).tolist()
    [32.8, 34.6, 54.6]
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    grid, names = grid_with(fit, [] if by is None else by, at)
    grid, x = grid.knowing(x)
    values, column = grid.values[x], fit.counted.columns.get(x)
    if grid.is_group(x) or not isinstance(values, Numeric) or not isinstance(column, Numeric):
        raise CourseError(f"{x} is a factor, so it has no slope. Use marginal_means or pairwise.")
    if x not in names and len(values.values) > 1:
        names.append(x)
    # A power of two can be added to x without rounding.
    step = 2.0 ** np.ceil(np.log2(STEP * (np.nanstd(column.floats) or 1)))
    (above, offset_above), (below, offset_below) = (
        grid.holding(x, Numeric(values.floats + shift, values.kind)).rows(names)
        for shift in (step, -step)
    )
    L, offset = (above - below) / (2 * step), (offset_above - offset_below) / (2 * step)
    slopes, index = (
        Estimates(fit.solution, covariance, L, offset),
        grid.index(names) if names else pd.Index([x]),
    )
    return described(slopes, index, slopes.interval(level), grid.describe(names))


def pairwise(
    fit: Fit,
    factor: str | Sequence[str],
    *,
    at: Mapping[str, Any] | None = None,
    adjust: str = "tukey",
    level: float = 0.95,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return the difference between each pair of marginal means, allowing for their number.

    Holm's method has no intervals of its own, so it gets Bonferroni's.
    In R: ``pairs(emmeans::emmeans(fit, ~ factor), reverse = TRUE)``, or ``TukeyHSD``.

    Parameters
    ----------
    fit : LinearModel
    factor : str or list of str
        With several, their combinations are compared.
    adjust : {"tukey", "holm", "bonferroni", "none"}
    at, level, cov, lags, cluster
        As for ``marginal_means``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species", clm.load_data("penguins"))
    >>> fit.pairwise("species")[["estimate", "p_value"]].round(2)
                        estimate  p_value
    Chinstrap - Adelie     32.43     0.88
    Gentoo - Adelie      1375.35     0.00
    Gentoo - Chinstrap   1342.93     0.00
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    require_choice("adjust", adjust, ADJUSTMENTS)
    grid, names = grid_with(fit, factor, at)
    L, offset = grid.rows(names)
    if len(L) < 2 or len(L) ** 2 / 2 * L.shape[1] > MAX_CELLS:
        raise CourseError(
            f"There are {len(L):,} means: too {'few' if len(L) < 2 else 'many'} to pair."
        )
    first, second = np.triu_indices(len(L), k=1)
    differences = Estimates(
        fit.solution, covariance, L[second] - L[first], offset[second] - offset[first]
    )
    cells = [" ".join(map(str, cell)) if len(names) > 1 else cell for cell in grid.index(names)]
    index = pd.Index([f"{cells[b]} - {cells[a]}" for a, b in zip(first, second, strict=True)])
    return described(
        differences, index, adjusted(differences, adjust, level, len(L)), grid.describe(names)
    )


def grid_with(fit: Fit, wanted: Any, at: Mapping[str, Any] | None) -> tuple[Grid, list[str]]:
    """Return the grid, and its names for the predictors that label a table's rows."""
    grid, names = Grid.of(fit, at), []
    for given in wanted if isinstance(wanted, list | tuple) else [wanted]:
        grid, name = grid.knowing(given)
        if not grid.is_group(name) and name not in (at or {}):
            raise CourseError(
                f"{name} is a number, not a factor. Choose its values, as in "
                f"at={{{name!r}: [1, 2]}}, or use marginal_slopes."
            )
        names.append(name)
    return grid, list(dict.fromkeys(names))


def described(
    estimates: Estimates, index: pd.Index, more: dict[str, Vector], held: str
) -> pd.DataFrame:
    """Return the table, with what was held where written in its corner."""
    warn_of_gaps(estimates, index, "an estimate of")
    result = table(index, **estimates.columns(), **more)
    result.columns.name = held or None
    return result
