"""Find the rows that can be used, and refuse values that would give a wrong model."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Mask, Vector
from course_lm.errors import CourseError, list_some, name_rows
from course_lm.formula.design import ROWS_AT_ONCE
from course_lm.formula.syntax import Node
from course_lm.formula.table import Table, read_column
from course_lm.formula.terms import names_in
from course_lm.formula.values import Factor, Numbers, Value

NUMBER_AS_TEXT = re.compile(r"[\s$€£<>+−-]*[.,]?\d[\d.,' \u00a0]*([eE][-+]?\d+)?[\s%$€£]*")
WITH_A_UNIT = re.compile(NUMBER_AS_TEXT.pattern + r" [^\d\s]{1,6}")
FEW_LEVELS = 12  # "5 mg" and "10 mg" are groups; dozens of such values are measurements


def incomplete_rows(variables: Iterable[tuple[Node, Value]], table: Table, skip: Mask) -> Mask:
    """Add the rows with a missing value to ``skip``, and refuse bad numbers in the others."""
    variables, not_finite = list(variables), []
    numbers = [value.values for _, value in variables if isinstance(value, Numbers)]
    starts = range(0, len(skip), ROWS_AT_ONCE)
    clean = all(
        np.isfinite(v[start : start + ROWS_AT_ONCE]).all() for start in starts for v in numbers
    )
    for node, value in variables:
        if isinstance(value, Numbers) and (clean or np.isfinite(value.values).all()):
            continue
        gaps_in_data = np.zeros_like(skip)
        for name in table.columns.keys() & names_in(node):
            gaps_in_data |= table.columns[name].missing()
        skip = skip | (value.missing() & gaps_in_data)
        not_finite.append((node, value))
    for node, value in not_finite:
        faults = {"undefined, like the log of a negative number,": value.missing()}
        if isinstance(value, Numbers):
            faults["infinite"] = Numbers(np.where(np.isinf(value.values), np.nan, 0)).missing()
        for fault, found in faults.items():
            if (found & ~skip).any():
                raise node.place.error(
                    f"{node.label} is {fault} in {name_rows(table.index[found & ~skip])}. "
                    "Correct or remove those rows, or change the formula."
                )
    return skip


def check_levels(node: Node, factor: Factor, levels: tuple[str, ...]) -> None:
    """Refuse a factor that is really a column of numbers, or that never varies."""
    sample = levels[:: len(levels) // 1000 + 1] if factor.from_text else ()
    words = [level for level in sample if not NUMBER_AS_TEXT.fullmatch(level)]
    measured = sum(map(bool, map(WITH_A_UNIT.fullmatch, words))) if len(levels) > FEW_LEVELS else 0
    if sample and 2 * (len(words) - measured) <= len(sample):
        cause = f", perhaps because of {list_some([repr(w) for w in words])}" if words else ""
        raise node.place.error(
            f"{node.label} holds numbers stored as text{cause}. Make it numeric with "
            f"pd.to_numeric, or write factor({node.label}) if the values name groups."
        )
    if len(levels) < 2:
        raise node.place.error(
            f"{node.label} has only the level {levels[0]!r} in the rows used, so there is "
            "nothing to compare. Remove it from the formula."
        )


def read_weights(weights: Any, table: Table) -> Vector:
    """Return one weight per row, NaN where it is missing."""
    n_rows = len(table.index)
    if isinstance(weights, pd.Series) and not weights.index.equals(table.index):
        if not (weights.index.is_unique and table.index.isin(weights.index).all()):
            raise CourseError(
                "The weights label their rows differently from the data. "
                "Pass weights.to_numpy() to match them by position."
            )
        weights = weights.reindex(table.index)
    if isinstance(weights, str):
        column = table.column(weights)
    else:
        column = read_column(weights, "weights", n_rows)
    if not isinstance(column, Numbers):
        raise CourseError("The weights must be numeric, but they are text.")
    values = np.array(column.values, dtype=float)
    if len(values) != n_rows:
        raise CourseError(f"There are {len(values):,} weights for {n_rows:,} rows.")
    bad = (values < 0) | np.isinf(values)
    if bad.any():
        raise CourseError(f"The weights are negative or infinite in {name_rows(table.index[bad])}.")
    return values
