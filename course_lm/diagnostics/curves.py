"""The numbers behind the plots: smooth trends, normal scores, slices and partial residuals."""

import itertools
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError, CourseWarning, suggest
from course_lm.formula.table import Data
from course_lm.formula.terms import names_in
from course_lm.formula.values import Factor, Numbers, as_factor
from course_lm.model.fit import Fit, aliased_labels
from course_lm.model.prediction import predict
from course_lm.model.rows import q_blocks, weighted_residuals
from course_lm.solver.householder import column_lengths

MAX_GROUPS = 8


def smooth(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Trace y's trend: at each of 40 places, a line through the nearest two thirds of the rows."""
    order = np.flatnonzero(np.isfinite(y))
    if len(order) < 6 or not np.ptp(x[order]):
        return np.empty(0), np.empty(0)
    order = order[np.argsort(x[order])]
    # Averaging runs of neighbours leaves the trend as it is, and bounds the work.
    starts = np.linspace(0, len(order), min(len(order), 1000), endpoint=False).astype(int)
    sizes = np.diff(starts, append=len(order))
    x, y = (np.add.reduceat(values[order], starts) / sizes for values in (x, y))
    grid = np.linspace(x[0], x[-1], 40)
    offset = (x - grid[:, None]) / (x[-1] - x[0])
    reach = np.quantile(np.abs(offset), 2 / 3, axis=1, keepdims=True) * 1.05 + 1e-9
    closeness = (1 - np.minimum(np.abs(offset) / reach, 1) ** 3) ** 3
    closeness /= closeness.sum(axis=1, keepdims=True)
    middle = (closeness * offset).sum(axis=1)
    offset -= middle[:, None]
    slope = (closeness * offset) @ y / ((closeness * offset**2).sum(axis=1) + 1e-6)
    return grid, closeness @ y - slope * middle


def normal_scores(n: int) -> Vector:
    """Return where n sorted normal values are expected to fall. In R: ``qnorm(ppoints(n))``."""
    edge = 3 / 8 if n <= 10 else 1 / 2
    return special.ndtri((np.arange(1, n + 1) - edge) / (n + 1 - 2 * edge))


def quartile_line(values: Vector) -> tuple[float, float]:
    """Return the intercept and slope of the Q-Q line through the quartiles."""
    lower, upper = np.quantile(values, [0.25, 0.75])
    return (lower + upper) / 2, (upper - lower) / (2 * special.ndtri(0.75))


def cooks_contour(fit: Fit, distance: float, leverage: Vector) -> Vector:
    """Return the standardised residual at which each leverage gives this Cook's distance."""
    return np.sqrt(distance * fit.rank * (1 - leverage) / leverage)


def added_variable(fit: Fit, column: str) -> tuple[Vector, Vector, float]:
    """Return what the other columns leave of this one and of y, and the slope between them."""
    names = [fit.recipe.layout.labels[position] for position in fit.solution.factor.kept]
    if not isinstance(column, str):
        raise CourseError(f"Give a coefficient's label, not a {type(column).__name__}.")
    if column in aliased_labels(fit):
        raise CourseError(f"{column} is aliased: the other columns leave nothing of it to plot.")
    if column not in names:
        raise CourseError(f"The model has no coefficient {column!r}. {suggest(column, names)}")
    row, slope = fit.solution.root[names.index(column)], fit.solution.coef[names.index(column)]
    length = column_lengths(row)
    x_left = np.concatenate([q @ (row / length / length) for _, q in q_blocks(fit)])
    return x_left, weighted_residuals(fit) + slope * x_left, slope


def split_predictors(fit: Fit) -> tuple[list[str], list[str]]:
    """Return the columns of the data that act as numbers, and those that act as groups."""
    formula, columns = fit.recipe.formula, fit.sample.columns
    groups: dict[str, bool] = {}
    for label in dict.fromkeys(itertools.chain(*formula.terms)):
        in_factor = fit.recipe.levels.get(label, ("FALSE", "TRUE")) != ("FALSE", "TRUE")
        for name in filter(columns.__contains__, names_in(formula.variables[label])):
            column = columns[name]
            is_group = in_factor or isinstance(column, Factor) or column.kind == "logical"
            groups[name] = groups.get(name, False) or is_group
    return [name for name in groups if not groups[name]], [name for name in groups if groups[name]]


def slices(
    fit: Fit, x: str, span: tuple[float, float] | None
) -> Iterator[tuple[str, Matrix, pd.DataFrame]]:
    """Yield each group's name, its rows, and a grid over x with other numbers at their means."""
    numeric, grouping = split_predictors(fit)
    columns = fit.sample.columns
    factors = [as_factor(columns[name]) for name in grouping]
    group_of_row = np.zeros(len(fit.sample.index), dtype=int)
    for factor in factors:
        group_of_row = pd.factorize(group_of_row * len(factor.levels) + factor.codes, sort=True)[0]
    if group_of_row.max() >= MAX_GROUPS:
        raise CourseError(
            f"There are too many groups to draw a line for each; the limit is {MAX_GROUPS}. "
            "Use plot_added_variable, or plot some of the groups."
        )
    values = {
        name: column.floats for name, column in columns.items() if isinstance(column, Numbers)
    }
    for group in range(group_of_row.max() + 1):
        rows = np.flatnonzero(group_of_row == group)
        start, end = span or (np.nanmin(values[x][rows]), np.nanmax(values[x][rows]))
        grid = pd.DataFrame({name: np.nanmean(values[name]) for name in numeric}, index=range(101))
        grid[x] = np.linspace(start, end, len(grid))
        for name in (name for name in numeric if columns[name].kind == "date"):
            grid[name] = Numbers(grid[name].to_numpy(), "date").to_pandas()
        for name in grouping:
            grid[name] = columns[name].take(rows[:1].repeat(len(grid))).to_pandas()
        yield ", ".join(factor.levels[factor.codes[rows[0]]] for factor in factors), rows, grid


def along(fit: Fit, grid: Data, interval: str | None = None, level: float = 0.95) -> pd.DataFrame:
    """Predict on a grid. The plot itself shows where the data ends, so there is no warning."""
    with warnings.catch_warnings(action="ignore", category=CourseWarning):
        return predict(fit, grid, interval=interval, level=level)
