"""Compare groups fairly: their marginal means and slopes, each a row of L from the grid."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError, list_some
from course_lm.formula.values import Numeric
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit
from course_lm.model.grid import Grid, as_shown
from course_lm.model.predictors import thresholds_of
from course_lm.model.scales import on_original_scale
from course_lm.model.support import described

STEP = 1e-6
"""In standard deviations of x: the half-width of the difference that stands in for a slope."""
CORNER = 0.05
"""Slopes to the left and to the right that differ by this share are not one slope."""


def marginal_means(
    fit: Fit,
    factors: str | Sequence[str],
    *,
    at: Mapping[str, Any] | None = None,
    original_scale: bool = False,
    level: float = 0.95,
    cov: str | None = None,
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return the model's mean for each level, with the other predictors made alike.

    Other factors are averaged with equal weights, and numbers stand at their means, as a note
    under the table says. A threshold such as ``I(x > 0)`` is a factor, unless ``at`` sets ``x``.
    A nested factor is averaged over the levels that each outer level has.
    In R: ``emmeans::emmeans(fit, ~ factor)``.

    Parameters
    ----------
    fit : LinearModel
    factors : str or list of str
        Columns of the data. The last changes fastest. A number can be one, if ``at`` has it.
    at : dict, optional
        A value, or a list of values, for any predictor.
    original_scale : bool
        Whether to undo the response's transform, as in ``predict``.
    level : float
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species + sex", clm.load_data("penguins"))
    >>> fit.marginal_means("species").round()
               estimate  std_error   lower   upper
    species
    Adelie       3706.0       26.0  3655.0  3758.0
    Chinstrap    3733.0       38.0  3658.0  3809.0
    Gentoo       5084.0       29.0  5027.0  5141.0
    Averaged over sex.
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    grid, names = grid_with(fit, factors, at)
    index, L, offset = cells_of(grid, names)
    means = Estimates(fit.solution, covariance, L, offset)
    columns, notes = means.columns() | means.interval(level), where_held(grid, names)
    if original_scale:
        columns = on_original_scale(fit, columns)
        notes.append(f"Taken back from the scale of {fit.recipe.formula.response.label}.")
    return described(means, index, columns, notes)


def marginal_slopes(
    fit: Fit,
    x: str,
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    cov: str | None = None,
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return how fast the model's mean changes with a number, overall or within each group.

    On a curve, the slope is taken at the mean of ``x``, or where ``at`` says. At a step or a
    corner there is none.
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
    grid, names = grid_with(fit, by, at)
    grid, x = ready_for_slopes(grid, x)
    if x not in names and len(grid.labels(x)) > 1:
        names.append(x)
    index, L, offset = cells_of(grid, names, slope=x)
    slopes = Estimates(fit.solution, covariance, L, offset)
    columns = slopes.columns() | slopes.interval(level) | slopes.tests()
    return described(slopes, index, columns, where_held(grid, names))


def grid_with(fit: Fit, wanted: Any, at: Mapping[str, Any] | None) -> tuple[Grid, list[str]]:
    """Return the grid, and its names for the predictors that label a table's rows."""
    grid, names = Grid.of(fit, at), []
    for given in as_names(wanted):
        grid, name = grid.knowing(given)
        if not grid.is_group(name) and name not in (at or {}):
            cuts = [repr(label) for label, columns in grid.thresholds.items() if name in columns]
            other_way = f"name its factor, {list_some(cuts)}" if cuts else "use marginal_slopes"
            raise CourseError(
                f"{name} is a number, not a factor. Choose its values, as in "
                f"at={{{name!r}: [1, 2]}}, or {other_way}."
            )
        names.append(name)
    return grid, list(dict.fromkeys(names))


def as_names(given: Any) -> list[Any]:
    """Accept no name, one, or several."""
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def cells_of(
    grid: Grid, names: list[str], slope: str | None = None
) -> tuple[pd.Index, Matrix, Vector]:
    """Return the labels, L and the offset of each combination's mean, or else of its slope."""
    if not names and slope is None:
        raise CourseError("Name at least one factor.")
    L, offset = grid.rows(names) if slope is None else slope_rows(grid, names, slope)
    index = grid.index(names) if names else pd.Index([slope])
    exists = grid.exists(names)
    return index[exists], L[exists], offset[exists]


def ready_for_slopes(grid: Grid, given: str) -> tuple[Grid, str]:
    """Find a numeric predictor, and make its thresholds follow it."""
    grid, x = grid.knowing(given)
    if grid.is_group(x):
        raise CourseError(f"{x} is a factor, so it has no slope. Use marginal_means or pairwise.")
    return grid.holding(x, grid.values[x]), x


def slope_rows(grid: Grid, names: list[str], x: str) -> tuple[Matrix, Vector]:
    """Return how L and the offset change for each unit of x."""
    values, column, fit = grid.values[x], grid.observed(x), grid.fit
    assert isinstance(values, Numeric) and isinstance(column, Numeric)
    spread = np.nanstd(column.floats) or 1
    step = 2.0 ** np.ceil(np.log2(STEP * spread))  # a power of two is added without rounding
    below, middle, above = (
        np.column_stack(grid.holding(x, Numeric(values.floats + shift, values.kind)).rows(names))
        for shift in (-step, 0, step)
    )
    left, right = (middle - below) / step, (above - middle) / step

    # Each column's own spread over that of x is the size of slope to expect of it.
    expected = np.append(fit.solution.aliasing.scale / np.sqrt(fit.nobs) / spread, 0)
    allowed = CORNER * (np.abs(left) + np.abs(right) + expected) + 1e-14 * np.abs(middle) / step
    is_broken, is_flat = (np.abs(right - left) > allowed).any(), not (left.any() or right.any())
    if is_broken or is_flat:
        cuts = [label for label, columns in thresholds_of(fit).items() if x in columns]
        pairs = f"pairwise(fit, {cuts[0]!r})" if cuts else f"pairwise(fit, {x!r}, at=...)"
        shape = "has a step or a corner" if is_broken else "does not change with it"
        raise CourseError(
            f"{x} has no slope at {list_some(list(map(as_shown, grid.labels(x))))}: the model "
            f"{shape} there. Compare the two sides with {pairs}, or choose another place with at=."
        )
    slopes = (above - below) / (2 * step)
    return slopes[:, :-1], slopes[:, -1]


def where_held(grid: Grid, names: list[str]) -> list[str]:
    """Return a note of where the other predictors stand, if there are any."""
    held = grid.describe(names)
    notes = [f"{held[0].upper()}{held[1:]}."] if held else []
    if clashing := grid.clashing_thresholds():
        notes.append(
            f"The means cross {' with '.join(clashing)}, so they include combinations that no row "
            "has. Make these one factor, with cut() or interaction(), or give at= a value."
        )
    return notes
