"""Functions that make factors, with R's names and R's arguments."""

import numpy as np
import pandas as pd

from course_lm.errors import CourseError, suggest
from course_lm.formula.arguments import (
    FALSE,
    TRUE,
    Argument,
    Memory,
    numeric,
    several,
    single,
    whole,
    words,
)
from course_lm.formula.values import MAX_LEVELS, Factor, Numeric, as_factor, too_many_levels


def factor(
    memory: Memory, x: Argument, levels: Argument | None = None, labels: Argument | None = None
) -> Factor:
    """Make each value a level. ``levels`` sets their order, and ``labels`` renames them."""
    if not isinstance(x, Factor | Numeric) or (isinstance(x, Numeric) and x.values.ndim != 1):
        raise CourseError("factor() needs one column of the data.")
    made = as_factor(x)
    if levels is not None:
        order = words(levels, "levels")
        if len(set(order)) < len(order):
            raise CourseError("A level is listed twice.")
        made = made.with_levels(order)
    if labels is None:
        return made
    made = made.with_levels(
        memory.setdefault("levels", made.levels if levels else made.used_levels())
    )
    return renamed(made, words(labels, "labels"))


def renamed(made: Factor, labels: tuple[str, ...]) -> Factor:
    """Give the levels new names. Levels with the same name are merged."""
    if len(labels) != len(made.levels):
        raise CourseError(f"There are {len(made.levels)} levels, but {len(labels)} labels.")
    return Factor(made.codes, labels).with_levels(tuple(dict.fromkeys(labels)))


def relevel(memory: Memory, x: Argument, ref: Argument) -> Factor:
    """Move one level to the front, where it is the baseline."""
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


def interaction(
    memory: Memory, x: Argument, *more: Argument, sep: Argument = ".", drop: Argument = FALSE
) -> Factor:
    """Make a level for each combination that occurs, the first factor changing fastest."""
    made, (between,) = factor({}, x), words(sep, "sep")
    for other in (factor({}, each) for each in more):
        cell = other.codes * np.int64(len(made.levels)) + made.codes
        codes, cells = pd.factorize(np.where(made.missing() | other.missing(), np.nan, cell), True)
        if len(cells) > MAX_LEVELS:
            raise CourseError(too_many_levels(len(cells)))
        pairs = (divmod(int(each), len(made.levels)) for each in cells)
        names = tuple(made.levels[first] + between + other.levels[last] for last, first in pairs)
        made = renamed(Factor(codes, names), names)
    return made


def cut(
    memory: Memory,
    x: Argument,
    breaks: Argument,
    labels: Argument | None = None,
    include_lowest: Argument = FALSE,
    right: Argument = TRUE,
    dig_lab: Argument | None = None,
) -> Factor | Numeric:
    """Sort numbers into intervals: between the breaks given, or so many of equal width."""
    values = np.atleast_1d(numeric(x))
    if not memory:
        memory["edges"] = edges_for(values[np.isfinite(values)], breaks)
    edges, closed_right = memory["edges"], bool(single(right, "right"))
    codes = edges.searchsorted(values, "left" if closed_right else "right") - 1
    if is_whole := bool(single(include_lowest, "include.lowest")):
        codes[values == edges[0]], codes[values == edges[-1]] = 0, len(edges) - 2
    codes[codes >= len(edges) - 1] = -1
    if isinstance(labels, Numeric) and labels.kind == "logical" and not single(labels, "labels"):
        return Numeric(np.where(codes < 0, np.nan, codes + 1.0))
    digits = 3 if dig_lab is None else whole(dig_lab, "dig.lab", 1, 15)
    made = Factor(codes, interval_names(edges.tolist(), digits, closed_right, is_whole))
    return renamed(made, made.levels if labels is None else words(labels, "labels"))


def edges_for(values: np.ndarray, breaks: Argument) -> np.ndarray:
    """A count of intervals covers the data's range, and a thousandth more at each end."""
    if isinstance(breaks, tuple):
        edges = np.sort(several(breaks, "The breaks"))
    else:
        count = whole(breaks, "The number of intervals", 2, MAX_LEVELS)
        low, high = values.min(initial=np.inf), values.max(initial=-np.inf)
        edges = np.linspace(low, high, count + 1)
        edges[[0, -1]] = low - (high - low) / 1000, high + (high - low) / 1000
    if len(edges) < 2 or not (np.diff(edges) > 0).all():
        raise CourseError("cut() needs at least two breaks, all different.")
    return edges


def interval_names(
    edges: list[float], digits: int, closed_right: bool, is_whole: bool
) -> tuple[str, ...]:
    """Write ``(10,20]``, with more digits if they are needed to tell the edges apart."""
    for shown in range(digits, 18):
        texts = [
            f"{edge + 0.0:.{shown}g}".replace("inf", " Inf").replace("- ", "-") for edge in edges
        ]
        if len(set(texts)) == len(texts):
            break
    opening, closing = ("(", "]") if closed_right else ("[", ")")
    names = [f"{opening}{a},{b}{closing}" for a, b in zip(texts, texts[1:], strict=False)]
    if is_whole:
        end = 0 if closed_right else -1
        names[end] = f"[{names[end][1:-1]}]"
    return tuple(names)


def as_numeric(memory: Memory, x: Argument) -> Numeric:
    """Number a factor's levels from 1. Text that spells numbers gives those numbers."""
    if not isinstance(x, Factor):
        return Numeric(numeric(x))
    if not memory:
        spelled = pd.to_numeric(pd.Series(x.levels), errors="coerce")
        if x.from_text and 0 < spelled.count() < len(spelled):
            raise CourseError(f"{x.levels[spelled.isna().argmax()]!r} is not a number.")
        is_spelled = x.from_text and spelled.count()
        memory["numbers"] = spelled.tolist() if is_spelled else range(1, len(x.levels) + 1)
        memory["levels"] = x.levels
    return Numeric(np.array([*memory["numbers"], np.nan])[x.with_levels(memory["levels"]).codes])
