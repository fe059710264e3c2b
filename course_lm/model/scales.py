"""Take estimates back from the scale of the formula's response to that of its column."""

from collections.abc import Callable

import numpy as np

from course_lm.arrays import Vector
from course_lm.errors import CourseError, warn
from course_lm.formula.expressions import Evaluator
from course_lm.formula.inverse import log_base, undo
from course_lm.formula.table import Table
from course_lm.model.fit import Fit

Columns = dict[str, Vector]
"""A table's columns, the estimate first."""
STEP = 1e-4
"""In standard errors: the half-width of the difference that stands in for a derivative."""


def evaluator_of(fit: Fit) -> Evaluator:
    """Return what computes a formula's expressions on the rows that count."""
    table = Table.of_values(fit.counted.columns, fit.nobs)
    return Evaluator(table, fit.recipe.memories, fit.recipe.constants)


def back_to_the_column(fit: Fit) -> Callable[[Vector], Vector]:
    """Return the function that undoes the response's transform."""
    evaluator = evaluator_of(fit)

    def back(values: Vector) -> Vector:
        """Return the column's values that would give these responses."""
        with np.errstate(all="ignore"):
            return undo(fit.recipe.formula.response, values, evaluator)

    return back


def on_original_scale(fit: Fit, columns: Columns) -> Columns:
    """Undo the response's transform in a table of means."""
    return transformed(columns, back_to_the_column(fit))


def as_ratios(fit: Fit, columns: Columns) -> Columns:
    """Turn differences of logs into ratios."""
    response = fit.recipe.formula.response
    if (base := log_base(response, evaluator_of(fit))) is None:
        raise CourseError(
            f"A difference in {response.label} has no one size on the original scale: only that of "
            "a plain log is a ratio. Use marginal_means with original_scale=True."
        )
    return transformed(columns, lambda values: base**values)


def transformed(columns: Columns, back: Callable[[Vector], Vector]) -> Columns:
    """An interval keeps its level, since a transform keeps values in order, or reverses it."""
    name, estimate = next(iter(columns.items()))
    with np.errstate(all="ignore"):
        result = columns | {name: back(estimate)}
        if (is_beyond := np.isinf(result[name])).any():
            result[name] = np.where(is_beyond, np.nan, result[name])
            warn("An estimate is NaN: no value on the original scale gives the model's mean.")
        if "lower" in columns:  # a falling transform, such as 1/y, exchanges the two
            ends = back(columns["lower"]), back(columns["upper"])
            result |= {"lower": np.minimum(*ends), "upper": np.maximum(*ends)}
        if "std_error" in columns:
            step = STEP * columns["std_error"]
            rise = back(estimate + step) - back(estimate - step)
            result["std_error"] = np.abs(rise) / (2 * STEP)
    return result
