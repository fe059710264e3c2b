"""What a function in a formula can be given, and how to read each kind."""

from typing import Any

import numpy as np

from course_lm.arrays import Vector
from course_lm.errors import CourseError
from course_lm.formula.syntax import spell_number
from course_lm.formula.values import Numeric, Value

Memory = dict[str, Any]
"""What one call has learned from the fitted data, so that new data is treated alike."""
Listed = tuple[float, ...] | tuple[str, ...]
"""What ``c(...)`` makes."""
Argument = Value | Listed | str
TRUE = Numeric(np.array(1.0), "logical")
FALSE = Numeric(np.array(0.0), "logical")


def numeric(value: Argument) -> Vector:
    """Read one number, or one for each row."""
    if isinstance(value, tuple):
        raise CourseError("A list cannot stand here. To ask for any of its values, use %in%.")
    if not isinstance(value, Numeric):
        raise CourseError("This needs numeric values, but was given text or a factor.")
    if value.values.ndim > 1:
        raise CourseError(
            "poly(), ns() and bs() give several columns, so each must stand as a term by itself."
        )
    return value.floats


def single(value: Argument, name: str) -> float:
    """Read a setting, such as a degree."""
    if numeric(value).ndim:
        raise CourseError(f"{name} must be a single value, not a column.")
    return float(numeric(value))


def whole(value: Argument, name: str, lowest: int, highest: int) -> int:
    """Read a setting that counts something."""
    number = single(value, name)
    if not (lowest <= number <= highest and number.is_integer()):
        raise CourseError(f"{name} must be a whole number from {lowest} to {highest}.")
    return int(number)


def several(value: Argument, name: str) -> Vector:
    """Read ``c(1, 2)``, or one number."""
    items = value if isinstance(value, tuple) else [single(value, name)]
    if any(isinstance(item, str) or item != item for item in items):
        raise CourseError(f"{name} must be numbers.")
    return np.array(items, dtype=float)


def words(value: Argument, name: str) -> tuple[str, ...]:
    """Read ``c("a", "b")`` or ``c(1, 2)`` as the names of levels."""
    items = (
        value
        if isinstance(value, tuple)
        else [value if isinstance(value, str) else single(value, name)]
    )
    return tuple(item if isinstance(item, str) else spell_number(item) for item in items)
