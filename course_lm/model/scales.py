"""Take predictions back from the scale of the formula's response to that of its column."""

from collections.abc import Callable

import numpy as np

from course_lm.arrays import Vector
from course_lm.formula.expressions import Evaluator
from course_lm.formula.inverse import undo
from course_lm.formula.table import Table
from course_lm.model.fit import Fit

STEP = 1e-4
"""In standard errors: the half-width of the difference that stands in for a derivative."""


def back_to_the_column(fit: Fit) -> Callable[[Vector], Vector]:
    """Return the function that undoes the response's transform."""
    table = Table.of_values(fit.sample.columns, len(fit.sample.index))
    evaluator = Evaluator(table, fit.recipe.memories, fit.recipe.constants)

    def back(values: Vector) -> Vector:
        """Return the column's values that would give these responses."""
        with np.errstate(all="ignore"):
            return undo(fit.recipe.formula.response, values, evaluator)

    return back


def on_original_scale(fit: Fit, columns: dict[str, Vector]) -> dict[str, Vector]:
    """An interval keeps its level, since a transform keeps values in order, or reverses it."""
    back = back_to_the_column(fit)
    with np.errstate(all="ignore"):
        result = {"fit": back(columns["fit"])}
        if "lower" in columns:  # a falling transform, such as 1/y, exchanges the two
            ends = back(columns["lower"]), back(columns["upper"])
            result |= {"lower": np.minimum(*ends), "upper": np.maximum(*ends)}
        if "std_error" in columns:
            step = STEP * columns["std_error"]
            rise = back(columns["fit"] + step) - back(columns["fit"] - step)
            result["std_error"] = np.abs(rise) / (2 * STEP)
    return result
