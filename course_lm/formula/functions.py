"""The functions that a formula may call, with R's names and R's arguments.

Some learn from the data: ``scale(x)`` finds a mean and a standard deviation. Each call keeps what
it learns in its ``memory``, so that new data is transformed exactly as the fitted data was.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import special

from course_lm.arrays import Vector
from course_lm.errors import CourseError
from course_lm.formula import bases, factors
from course_lm.formula.arguments import (
    FALSE,
    TRUE,
    Argument,
    Listed,
    Memory,
    numeric,
    several,
    single,
    whole,
    words,
)
from course_lm.formula.values import MAX_LEVELS, Factor, Numeric, in_alphabetical_order


def elementwise(function: Callable[[Vector], Vector]) -> Callable[..., Numeric]:
    """Make a function that works on each row by itself, and so learns nothing."""
    return lambda memory, x: Numeric(np.asarray(function(numeric(x))))


def summarising(function: Callable[[Vector], float]) -> Callable[..., Numeric]:
    """Make a function that reduces a column to one number, and remembers it."""

    def summarise(memory: Memory, x: Argument, *, na_rm: Argument = FALSE) -> Numeric:
        """Return the fitted data's summary, whatever rows are given later."""
        if not memory:
            memory["value"] = function(without_gaps(x, na_rm))
        return Numeric(np.array(memory["value"]))

    return summarise


def without_gaps(x: Argument, na_rm: Argument) -> Vector:
    """Return the values that are there, if the formula allows that."""
    gaps = np.isnan(numeric(x))
    if gaps.all():
        raise CourseError("All the values are missing.")
    if gaps.any() and not single(na_rm, "na.rm"):
        raise CourseError("Some values are missing. Add na.rm = TRUE to leave them out.")
    return numeric(x)[~gaps]


def mean(values: Vector) -> float:
    """Return the mean, which is NaN if there are no values."""
    return values.sum() / np.float64(values.size)


def spread_about(centre: float, values: Vector) -> float:
    """Return the standard deviation, measured from any centre."""
    return np.hypot.reduce(values - centre, initial=0) / np.sqrt(values.size - 1)


def quantile(
    memory: Memory, x: Argument, probs: Argument | None = None, na_rm: Argument = FALSE
) -> Argument:
    """Return quantiles, to use as knots or breaks. By default, the quartiles and both ends."""
    if not memory:
        shares = np.linspace(0, 1, 5) if probs is None else several(probs, "probs")
        if not ((shares >= 0) & (shares <= 1)).all():
            raise CourseError("probs must lie between 0 and 1.")
        memory["values"] = tuple(np.quantile(without_gaps(x, na_rm), shares).tolist())
    values = memory["values"]
    return values if len(values) > 1 else Numeric(np.array(values[0]))


def log(memory: Memory, x: Argument, base: Argument | None = None) -> Numeric:
    """Return the natural logarithm, or that to a base."""
    if base is None:
        return Numeric(np.asarray(np.log(numeric(x))))
    return Numeric(np.asarray(np.log2(numeric(x)) / np.log2(numeric(base))))


def round_to(memory: Memory, x: Argument, digits: Argument = FALSE) -> Numeric:
    """Round as R does: to the nearer of the two candidates as float64 holds them, or the even."""
    values, power = numeric(x), 10.0 ** whole(digits, "digits", -15, 15)
    below = np.floor(values * power)
    down, up = below / power, np.ceil(values * power) / power
    goes_down = (values - down < up - values) | ((values - down == up - values) & (below % 2 == 0))
    return Numeric(np.where(goes_down, down, up))


def scale(memory: Memory, x: Argument, center: Argument = TRUE, scale: Argument = TRUE) -> Numeric:
    """Subtract the mean and divide by the standard deviation, or use the numbers given."""

    def setting(option: Argument, name: str, if_true: float, if_false: float) -> float:
        """Read an option that is TRUE, FALSE or a number of its own."""
        if isinstance(option, Numeric) and option.kind == "logical":
            return if_true if single(option, name) else if_false
        return single(option, name)

    values = numeric(x)
    if not memory:
        present = values[np.isfinite(values)]
        memory["centre"] = setting(center, "center", mean(present), 0)
        memory["spread"] = setting(scale, "scale", spread_about(memory["centre"], present), 1)
    return Numeric(np.asarray((values - memory["centre"]) / memory["spread"]))


def row_by_row(choose: Callable[[Vector, Vector], Vector]) -> Callable[..., Numeric]:
    """Make ``pmin`` or ``pmax``, which compare their arguments within each row."""
    return lambda memory, x, *more: Numeric(np.asarray(reduce(choose, map(numeric, (x, *more)))))


def ifelse(memory: Memory, test: Argument, yes: Argument, no: Argument) -> Numeric | Factor:
    """Take ``yes`` in the rows where the test holds, and ``no`` in the others."""
    holds = numeric(test)
    if isinstance(yes, Numeric) and isinstance(no, Numeric):
        chosen = np.where(holds != 0, numeric(yes), numeric(no))
        kind = yes.kind if yes.kind == no.kind else "number"
        return Numeric(np.where(np.isnan(holds), np.nan, chosen), kind)
    if not holds.ndim or not (isinstance(yes, str | Factor) and isinstance(no, str | Factor)):
        raise CourseError("ifelse() needs a test on a column, and then two numbers or two texts.")
    sides = [Factor(np.array(0), (side,)) if isinstance(side, str) else side for side in (yes, no)]
    levels = in_alphabetical_order(sides[0].levels + sides[1].levels)
    codes = np.where(holds != 0, *(side.with_levels(levels).codes for side in sides))
    return Factor(np.where(np.isnan(holds), -1, codes), levels)


def combine(memory: Memory, *items: Argument) -> Listed:
    """R's ``c``: a list of numbers or, if any item is text, of texts."""
    if any(
        isinstance(item, str) or (isinstance(item, tuple) and isinstance(item[0], str))
        for item in items
    ):
        return tuple(word for item in items for word in words(item, "Each item"))
    return tuple(number for item in items for number in several(item, "Each item").tolist())


def sequence(start: float, end: float, step: float) -> Listed:
    """R's ``seq`` and ``1:5``."""
    count = (end - start) / step if step else -1
    if not 0 <= count < MAX_LEVELS:
        raise CourseError(f"Steps of {step:g} cannot list the numbers from {start:g} to {end:g}.")
    return tuple((start + step * np.arange(int(count + 1e-10) + 1)).tolist())


def seq(memory: Memory, start: Argument, to: Argument, by: Argument = TRUE) -> Listed:
    """List evenly spaced numbers."""
    return sequence(single(start, "from"), single(to, "to"), single(by, "by"))


FUNCTIONS: dict[str, Callable[..., Argument]] = {
    "I": lambda memory, x: x,
    "log": log,
    **{
        name: elementwise(getattr(np, name))
        for name in ("log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos", "floor")
    },
    "asin": elementwise(np.arcsin),
    "qlogis": elementwise(special.logit),
    "ceiling": elementwise(np.ceil),
    "round": round_to,
    "pmin": row_by_row(np.minimum),
    "pmax": row_by_row(np.maximum),
    "ifelse": ifelse,
    "mean": summarising(mean),
    "sd": summarising(lambda values: spread_about(mean(values), values)),
    **{name: summarising(getattr(np, name)) for name in ("min", "max", "median")},
    "quantile": quantile,
    "scale": scale,
    "offset": elementwise(np.asarray),
    "poly": bases.poly,
    "ns": bases.ns,
    "bs": bases.bs,
    "factor": factors.factor,
    "as.factor": factors.factor,
    "relevel": factors.relevel,
    "interaction": factors.interaction,
    "cut": factors.cut,
    "as.numeric": factors.as_numeric,
    "c": combine,
    "seq": seq,
}
