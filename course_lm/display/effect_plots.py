"""Pictures of one predictor's part in a model, with the others held still."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lm.arrays import Vector
from course_lm.diagnostics.smoothing import smooth
from course_lm.diagnostics.views import MAX_GROUPS, across, component
from course_lm.display.marks import (
    COLORS,
    GROUP_COLORS,
    GROUP_LINES,
    GROUP_MARKERS,
    along_axis,
    axes_or_new,
    draw_points,
    name_levels,
    plain,
)
from course_lm.errors import CourseError, suggest
from course_lm.formula.values import Numeric, as_factor
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit, require_fit
from course_lm.model.grid import Grid, predictors_of
from course_lm.model.support import warn_of_gaps

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_effect(
    fit: Fit,
    x: str,
    *,
    by: str | None = None,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the model's mean and its confidence band against one predictor.

    The other predictors stand as in ``marginal_means``, and the legend says where. With a factor
    for both ``x`` and ``by``, this is the interaction plot. In R: ``emmeans::emmip``.

    Parameters
    ----------
    fit : LinearModel
    x : str
        A number or a factor.
    by : str, optional
        A line for each level or, for a number, at its 10th, 50th and 90th percentiles.
    at, level, cov, lags, cluster
        As for ``marginal_means``. ``at`` can also choose the values of ``x`` and ``by``.
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species * sex + flipper_length_mm", clm.load_data("penguins"))
    >>> fit.plot_effect("species", by="sex").get_legend().get_title().get_text()
    'at flipper_length_mm = 201'
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    grid, names = grid_to_draw(fit, x, by, at or {})
    x, lines = names[-1], grid.labels(names[0]) if by is not None else [""]
    if len(lines) > MAX_GROUPS:
        raise CourseError(f"{by} has over {MAX_GROUPS} values. Choose some with at=.")
    means = Estimates(fit.solution, covariance, *grid.rows(names))
    if grid.is_group(x):
        warn_of_gaps(means, grid.index(names), "an estimate of")
    heights = np.array([means.value, *means.interval(level).values()]).reshape(3, len(lines), -1)

    ax = axes_or_new(ax)
    for i, line in enumerate(lines):
        name = f"{names[0]} = {line:.4g}" if isinstance(line, float) else str(line)
        style = {"color": GROUP_COLORS[i] if name else COLORS["fit"], "linestyle": GROUP_LINES[i]}
        label = plain(name) or f"mean, with {100 * level:g}% interval"
        if grid.is_group(x):
            places = np.arange(heights.shape[2]) + (i - (len(lines) - 1) / 2) * 0.06
            draw_levels(ax, places, heights[:, i], label, style | {"marker": GROUP_MARKERS[i]}, by)
        else:
            places = along_axis(ax, grid.values[x])
            ax.fill_between(places, *heights[1:, i], color=style["color"], alpha=0.18, linewidth=0)
            ax.plot(places, heights[0, i], label=label, linewidth=2, **style)
    if grid.is_group(x):
        name_levels(ax, grid.labels(x))
    add_legend(ax, grid.describe(names))
    ax.set(xlabel=plain(x), ylabel=plain(fit.recipe.formula.response.label))
    return ax


def grid_to_draw(fit: Fit, x: str, by: str | None, at: Mapping[str, Any]) -> tuple[Grid, list[str]]:
    """Spread a numeric ``x`` over its range, and a numeric ``by`` over three of its values."""
    grid, names = Grid.of(fit, at), list[str]()
    for given in [x] if by is None else [by, x]:
        grid, name = grid.knowing(given)
        column = fit.counted.columns.get(name)
        if name in names:
            raise CourseError("x and by must be different predictors.")
        if isinstance(column, Numeric) and not grid.is_group(name) and name not in at:
            three = np.unique(np.nanquantile(column.floats, [0.1, 0.5, 0.9]))
            values = (
                across(column.floats, column.kind) if given is x else Numeric(three, column.kind)
            )
            grid = grid.holding(name, values)
        names.append(name)
    return grid, names


def draw_levels(
    ax: "Axes", places: Vector, heights: Vector, label: str, style: dict[str, Any], by: str | None
) -> None:
    """Draw each level's mean and interval. They are joined only to compare several lines."""
    ax.vlines(places, heights[1], heights[2], color=style["color"], linewidth=1.5)
    (line,) = ax.plot(places, heights[0], label=label, **style)
    line.set_linestyle(style["linestyle"] if by else "none")


def add_legend(ax: "Axes", held: str) -> None:
    """Name the lines, under a note of what is held where."""
    note = plain(held.replace("; ", ";\n").replace(", ", ",\n")) or None
    ax.legend(title=note, alignment="left")


def plot_partial_residuals(fit: Fit, x: str, *, ax: "Axes | None" = None) -> "Axes":
    """Plot one predictor's part of the fit plus the residuals, to judge that predictor's shape.

    If the smooth trend leaves the model's curve, the shape is wrong.
    In R: ``car::crPlot(fit, x)``.

    Parameters
    ----------
    fit : LinearModel
    x : str
        A column of the data that is in no interaction. All its terms count, such as x and x².
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> fit = clm.lm("stack_loss ~ .", clm.load_data("stackloss"))
    >>> fit.plot_partial_residuals("water_temp").get_ylabel()
    'Partial residual of stack_loss'
    """
    require_fit(fit)
    predictors = predictors_of(fit)
    if not isinstance(x, str) or x not in predictors:
        raise CourseError(f"The model has no predictor {x!r}. {suggest(x, predictors)}")
    part, column = component(fit, x), fit.counted.columns[x]
    ax, heights = axes_or_new(ax), part + fit.solution.residuals
    places = along_axis(ax, as_factor(column) if predictors[x] else column, spread_ties=True)
    draw_points(ax, places, heights, COLORS["residual"])
    if predictors[x]:
        levels, first = np.unique(places.round(), return_index=True)
        ax.hlines(part[first], levels - 0.3, levels + 0.3, color=COLORS["fit"], label="model")
    else:
        order = np.argsort(places)[np.linspace(0, len(part) - 1, min(len(part), 1000)).astype(int)]
        ax.plot(places[order], part[order], color=COLORS["fit"], linewidth=2, label="model")
        ax.plot(*smooth(places, heights), "--", color=COLORS["data"], label="smooth trend")
    ax.legend()
    response = fit.recipe.formula.response.label
    ax.set(xlabel=plain(x), ylabel=plain(f"Partial residual of {response}"))
    return ax
