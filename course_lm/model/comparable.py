"""Make sure that two models can be compared by an F test."""

import numpy as np

from course_lm.errors import CourseError
from course_lm.model.fit import Fit
from course_lm.solver.centring import find_centre
from course_lm.solver.householder import column_lengths, triangularise
from course_lm.solver.rank import ALIASED, uncentre

SAME_SPACE = 1e-8


def require_nested(small: Fit, large: Fit) -> None:
    """Refuse models unless the first is a special case of the second, on the same data."""
    require_same_data(small, large)
    if not lies_within(small, large):
        raise CourseError(
            f"The models are not nested: {small.formula!r} is not a special case of "
            f"{large.formula!r}, so no F test compares them. Compare their aic instead."
        )


def require_same_data(one: Fit, other: Fit) -> None:
    """Refuse models with other rows, another response or other weights."""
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
    if not np.array_equal(a.y, b.y):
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
    x, big_x = np.asarray(small.counted.xy), np.asarray(large.counted.xy)
    position = {label: column for column, label in enumerate(large.recipe.layout.labels)}
    unmatched = [
        column
        for column, label in enumerate(small.recipe.layout.labels)
        if label not in position or not np.array_equal(x[:, column], big_x[:, position[label]])
    ]
    shift = x[:, -1:] - big_x[:, -1:]  # a difference in offsets must be within reach too
    if not unmatched and not shift.any():
        return True
    both = np.hstack([big_x[:, large.solution.kept], x[:, unmatched], shift])
    centre = find_centre(both, None) if large.has_intercept else np.zeros(both.shape[1])
    triangle, extra = triangularise(both, centre), slice(large.rank, None)
    allowed = SAME_SPACE * column_lengths(triangle) + ALIASED * column_lengths(
        uncentre(triangle, centre)
    )
    return bool((column_lengths(triangle[extra, extra]) <= allowed[extra]).all())
