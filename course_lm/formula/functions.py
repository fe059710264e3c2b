"""The functions that a formula may call, with R's names and R's arguments.

Some learn from the data: ``scale(x)`` finds a mean and a standard deviation. Each call keeps what
it learns in its ``memory``, so that new data is transformed exactly as the fitted data was.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError, suggest
from course_lm.formula.values import Factor, Numbers, Value, as_factor

MAX_DEGREE = 30

Memory = dict[str, Any]
Argument = Value | str
TRUE = Numbers(np.array(1.0), "logical")
FALSE = Numbers(np.array(0.0), "logical")


def numeric(value: Argument) -> Vector:
    if not isinstance(value, Numbers):
        raise CourseError("This needs numeric values, but was given text or a factor.")
    if value.values.ndim > 1:
        raise CourseError("poly() gives several columns, so it must stand as a term by itself.")
    return value.floats


def single(value: Argument, name: str) -> float:
    if numeric(value).ndim:
        raise CourseError(f"{name} must be a single value, not a column.")
    return float(numeric(value))


def elementwise(function: Callable[[Vector], Vector]) -> Callable[..., Numbers]:
    return lambda memory, x: Numbers(np.asarray(function(numeric(x))))


def summarising(function: Callable[[Vector], float]) -> Callable[..., Numbers]:
    def summarise(memory: Memory, x: Argument, *, na_rm: Argument = FALSE) -> Numbers:
        if not memory:
            gaps = np.isnan(numeric(x))
            if gaps.any() and not single(na_rm, "na.rm"):
                raise CourseError("Some values are missing. Add na.rm = TRUE to leave them out.")
            memory["value"] = function(numeric(x)[~gaps])
        return Numbers(np.array(memory["value"]))

    return summarise


def mean(values: Vector) -> float:
    return values.sum() / np.float64(values.size)


def spread_about(centre: float, values: Vector) -> float:
    return np.hypot.reduce(values - centre, initial=0) / np.sqrt(values.size - 1)


def log(memory: Memory, x: Argument, base: Argument | None = None) -> Numbers:
    if base is None:
        return Numbers(np.asarray(np.log(numeric(x))))
    return Numbers(np.asarray(np.log2(numeric(x)) / np.log2(numeric(base))))


def scale(memory: Memory, x: Argument, center: Argument = TRUE, scale: Argument = TRUE) -> Numbers:
    def setting(option: Argument, name: str, if_true: float, if_false: float) -> float:
        if isinstance(option, Numbers) and option.kind == "logical":
            return if_true if single(option, name) else if_false
        return single(option, name)

    values = numeric(x)
    if not memory:
        present = values[np.isfinite(values)]
        memory["centre"] = setting(center, "center", mean(present), 0)
        memory["spread"] = setting(scale, "scale", spread_about(memory["centre"], present), 1)
    return Numbers(np.asarray((values - memory["centre"]) / memory["spread"]))


def poly(memory: Memory, x: Argument, degree: Argument = TRUE, *, raw: Argument = FALSE) -> Numbers:
    values, highest = np.atleast_1d(numeric(x)), single(degree, "The degree")
    if not (1 <= highest <= MAX_DEGREE and highest.is_integer()):
        raise CourseError(f"The degree must be a whole number from 1 to {MAX_DEGREE}.")
    if single(raw, "raw"):
        return Numbers(values[:, None] ** np.arange(1, highest + 1))
    if not memory and not np.isfinite(values).all():
        raise CourseError("poly() cannot use missing or infinite values. Drop those rows first.")
    if not memory and highest >= len(np.unique(values)):
        raise CourseError("The degree must be less than the number of distinct values.")
    return Numbers(orthogonal_polynomials(memory, values, int(highest)))


def orthogonal_polynomials(memory: Memory, x: Vector, degree: int) -> Matrix:
    """Multiply the last column by x, and take out what the earlier columns already hold."""
    x = x - memory.setdefault("centre", mean(x))
    columns = np.empty((len(x), degree + 1), order="F")
    columns[:, 0] = memory.setdefault("constant", 1 / np.sqrt(len(x)))
    for power in range(1, degree + 1):
        earlier, column = columns[:, :power], x * columns[:, power - 1]
        for sweep in (1, 2):  # the second removes what rounding left of the first
            name = f"overlap {power} {sweep}"
            memory.setdefault(name, column @ earlier)
            column -= earlier @ memory[name]
        columns[:, power] = column / memory.setdefault(f"length {power}", np.hypot.reduce(column))
    return columns[:, 1:]


def factor(memory: Memory, x: Argument) -> Factor:
    if isinstance(x, str) or (isinstance(x, Numbers) and x.values.ndim != 1):
        raise CourseError("factor() needs one column of the data.")
    return as_factor(x)


def relevel(memory: Memory, x: Argument, ref: Argument) -> Factor:
    if not isinstance(x, Factor):
        raise CourseError("relevel() needs a factor. Write relevel(factor(x), ref = ...).")
    if not memory:
        if not isinstance(ref, str):  # a number is a position among the levels
            position = single(ref, "ref")
            if position not in range(1, len(x.levels) + 1):
                raise CourseError(f"ref must be a level in quotes, or 1 to {len(x.levels)}.")
            ref = x.levels[int(position) - 1]
        if ref not in x.levels:
            raise CourseError(f"There is no level {ref!r}. {suggest(ref, x.levels)}")
        memory["ref"] = ref
    return as_factor(x).with_levels(tuple(dict.fromkeys([memory["ref"], *x.levels])))


FUNCTIONS: dict[str, Callable[..., Argument]] = {
    "I": lambda memory, x: x,
    "log": log,
    **{
        name: elementwise(getattr(np, name))
        for name in ("log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
    },
    "mean": summarising(mean),
    "sd": summarising(lambda values: spread_about(mean(values), values)),
    "scale": scale,
    "poly": poly,
    "factor": factor,
    "as.factor": factor,
    "relevel": relevel,
}
