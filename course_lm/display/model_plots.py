"""Pictures of what a model says: its line and bands, and the variability that it explains."""

from typing import TYPE_CHECKING, Any

import numpy as np

from course_lm.diagnostics.views import added_variable, numeric_predictors, slices
from course_lm.display.marks import (
    COLORS,
    GROUP_COLORS,
    GROUP_LINES,
    GROUP_MARKERS,
    MANY_POINTS,
    along_axis,
    axes_or_new,
    draw_points,
    draw_reference,
    plain,
    sideways,
)
from course_lm.errors import CourseError, require_choice, suggest
from course_lm.formula.table import Table
from course_lm.formula.values import Numeric
from course_lm.model.fit import Fit, require_fit
from course_lm.model.grid import Grid
from course_lm.model.prediction import error_of_a_new_row
from course_lm.model.rows import explained_parts, weighted_residuals

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BANDS = {
    None: [],
    "confidence": ["confidence"],
    "prediction": ["prediction"],
    "both": ["prediction", "confidence"],
}


def plot_fit(
    fit: Fit,
    x: str | None = None,
    *,
    interval: str | None = None,
    level: float = 0.95,
    span: tuple[float, float] | None = None,
    residuals: bool = False,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the response against a predictor, with the fitted line for each group.

    Other numeric predictors are held at their means, as the legend then says. The points are not,
    so they need not follow the line: see ``plot_partial_residuals``. A model with no single numeric
    predictor, and no ``x`` named, is drawn as observed against fitted values.

    Parameters
    ----------
    fit : LinearModel
    x : str, optional
        The column for the horizontal axis.
    interval : {None, "confidence", "prediction", "both"}
    level : float
    span : (float, float), optional
        Where the line starts and ends; by default, with the data.
    residuals : bool
        Whether to join each point to its fitted value.
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> fit = clm.lm("log(CWD.BASA) ~ RIP.DENS + I(RIP.DENS^2)", clm.load_data("lakes"))
    >>> ax = clm.plot_fit(fit, interval="both")
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('RIP.DENS', 'log(CWD.BASA)')
    """
    require_fit(fit)
    if interval is not None:
        require_choice("interval", interval, ("confidence", "prediction", "both"))
    if x is not None and not isinstance(x, str):
        raise CourseError(f"x must be a column's name, not a {type(x).__name__}.")
    span = None if span is None else read_span(span)
    numeric = numeric_predictors(fit)
    if x is None and len(numeric) == 1:
        x = numeric[0]
    if not numeric and (x is not None or interval or span):
        raise CourseError(
            "This model has no numeric predictor to draw a line or a band along. Call plot_fit "
            "with the fit alone, or get each group's interval from predict."
        )
    if x is None and (interval or span):
        raise CourseError(f"A band or a span needs a numeric predictor, x. {suggest('', numeric)}")
    if x is not None and x not in numeric:
        raise CourseError(f"{x!r} is not a numeric predictor of this model. {suggest(x, numeric)}")
    if fit.sample.weights is not None and "prediction" in BANDS[interval]:
        raise CourseError("A weighted model has no one prediction band: it depends on the weight.")

    ax, observed, fitted = axes_or_new(ax), fit.sample.y, fit.fitted.to_numpy()
    if x is None:
        position, ends = fitted, [fitted.min(), fitted.max()]
        draw_points(ax, fitted, observed)
        ax.plot(ends, ends, color=COLORS["fit"])
    else:
        position = draw_lines(ax, fit, x, BANDS[interval], level, span)
    if residuals and len(observed) <= MANY_POINTS:
        ax.vlines(position, fitted, observed, color=COLORS["residual"], linewidth=1.2)
    ax.set(xlabel=plain(x or "Fitted value"), ylabel=plain(fit.recipe.formula.response.label))
    return ax


def read_span(span: Any) -> tuple[float, float]:
    """Read the two ends of a line."""
    ends = Table({"span": span}).column("span")
    if not isinstance(ends, Numeric) or len(ends.values) != 2 or not np.isfinite(ends.values).all():
        raise CourseError(f"span must be two numbers, or two dates, not {span!r}.")
    return ends.floats[0], ends.floats[1]


def draw_lines(
    ax: "Axes", fit: Fit, x: str, bands: list[str], level: float, span: tuple[float, float] | None
) -> np.ndarray:
    """Draw each group's points, line and bands, and return the points' places along x."""
    position = along_axis(ax, fit.sample.columns[x])
    for i, (group, rows, places, means) in enumerate(slices(fit, x, span)):
        color = GROUP_COLORS[i] if group else COLORS["fit"]
        point_color = color if group else COLORS["data"]
        draw_points(ax, position[rows], fit.sample.y[rows], point_color, marker=GROUP_MARKERS[i])
        for band in bands:
            wide = band == "prediction"
            limits = means.interval(level, error_of_a_new_row(means, 1) if wide else None)
            ax.fill_between(
                places,
                limits["lower"],
                limits["upper"],
                facecolor=(color, 0.08 if wide else 0.25),
                edgecolor=color if wide else "none",
                linestyle=":",
                label=None if i else f"{100 * level:g}% {band}",
            )
        label = plain(group) or ("fitted line" if len(numeric_predictors(fit)) > 1 else None)
        style = GROUP_LINES[i]
        ax.plot(places, means.value, color=color, ls=style, zorder=4, linewidth=2, label=label)
    add_legend(ax, fit, x)
    return position


def add_legend(ax: "Axes", fit: Fit, x: str) -> None:
    """Name the lines and bands, and say where the lines hold the other numbers."""
    grid = Grid.of(fit)
    grid = grid.holding(x, grid.values[x])
    held = grid.describe([x, *(name for name in fit.sample.columns if grid.is_group(name))])
    if ax.get_legend_handles_labels()[0]:
        place: Any = "best" if fit.nobs <= MANY_POINTS else "upper left"
        note = plain(f"Drawn {held}\n(the points are not)".replace(", ", ",\n")) if held else None
        style: dict[str, Any] = {"frameon": True, "edgecolor": "none", "alignment": "left"}
        ax.legend(loc=place, title=note, **style)


def plot_variability(fit: Fit, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the spread of the residuals beside that of the centred fitted values.

    Their sums of squares are SSE and SSR. Without an intercept nothing is centred.

    Parameters
    ----------
    fit : LinearModel
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> ax = clm.plot_variability(clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes")))
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['Residual', 'Explained']
    """
    require_fit(fit)
    ax = axes_or_new(ax)
    draw_reference(ax, 0)
    strips = [(weighted_residuals(fit), "residual", "o"), (explained_parts(fit), "fit", "D")]
    for place, (values, role, marker) in enumerate(strips):
        if len(values) > MANY_POINTS:  # evenly spaced ranks keep the shape and both ends
            values = np.sort(values)[np.linspace(0, len(values) - 1, MANY_POINTS).astype(int)]
        draw_points(ax, place + sideways(len(values)), values, COLORS[role], marker=marker)
    ax.set_xticks([0, 1], ["Residual", "Explained"])
    ax.set(xlim=(-0.6, 1.6), ylabel=plain(f"Deviation in {fit.recipe.formula.response.label}"))
    return ax


def plot_added_variable(fit: Fit, column: str, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the response against one column, after taking the other columns out of both.

    The line's slope is that column's coefficient. In R: ``car::avPlot(fit, column)``.

    Parameters
    ----------
    fit : LinearModel
    column : str
        A coefficient's label, as in ``fit.coef``.
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> fit = clm.lm("bodyfat ~ triceps + midarm", clm.load_data("body_fat"))
    >>> clm.plot_added_variable(fit, "midarm").get_xlabel()
    'midarm | others'
    """
    require_fit(fit)
    x_left, y_left, slope = added_variable(fit, column)
    ax, ends = axes_or_new(ax), np.array([x_left.min(), x_left.max()])
    draw_reference(ax, 0)
    draw_points(ax, x_left, y_left)
    ax.plot(ends, slope * ends, color=COLORS["fit"])
    response = fit.recipe.formula.response.label
    ax.set(xlabel=plain(f"{column} | others"), ylabel=plain(f"{response} | others"))
    return ax
