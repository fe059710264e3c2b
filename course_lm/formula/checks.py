"""Find the rows that can be used, and refuse values that would give a wrong model."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Mask, Vector
from course_lm.errors import CourseError, list_some, name_rows, require_choice, suggest
from course_lm.formula.coding import CONTRASTS
from course_lm.formula.design import ROWS_AT_ONCE, Levels
from course_lm.formula.syntax import Node, spell_name
from course_lm.formula.table import Table, read_column
from course_lm.formula.terms import names_in
from course_lm.formula.values import Factor, Numeric, Value, as_factor, rows_with_any
from course_lm.spellings import DATE, DURATION, WITH_UNIT, is_number, tidy

MEASUREMENT = re.compile(
    r"-?(\d+[.,]\d+ ?|\d+ )[^\d\s]{1,6}|\d+([-/.])\d+\2\d+([ T].*)?|\d+(:\d\d)+"
)
"""A number with its unit, a date or a time."""
FEW_LEVELS = 12  # "5 mg" and "10 mg" are groups; dozens of such values are measurements


def incomplete_rows(variables: Iterable[tuple[Node, Value]], table: Table, skip: Mask) -> Mask:
    """Add the rows with a missing value to ``skip``, and refuse bad numbers in the others."""
    variables, not_finite = list(variables), []
    numbers = [value.values for _, value in variables if isinstance(value, Numeric)]
    starts = range(0, len(skip), ROWS_AT_ONCE)
    clean = all(
        np.isfinite(v[start : start + ROWS_AT_ONCE]).all() for start in starts for v in numbers
    )
    for node, value in variables:
        if isinstance(value, Numeric) and (clean or np.isfinite(value.values).all()):
            continue
        gaps_in_data = np.zeros_like(skip)
        for name in table.columns.keys() & names_in(node):
            gaps_in_data |= table.columns[name].missing()
        skip = skip | (value.missing() & gaps_in_data)
        not_finite.append((node, value))
    for node, value in not_finite:
        is_numeric = isinstance(value, Numeric)
        like = (
            "the log of a negative number" if is_numeric else "a value outside the levels or breaks"
        )
        faults = {f"undefined, like {like},": value.missing()}
        if isinstance(value, Numeric):
            faults["infinite"] = rows_with_any(np.isinf(value.values))
        for fault, found in faults.items():
            if (found & ~skip).any():
                raise node.place.error(
                    f"{node.label} is {fault} in {name_rows(table.index[found & ~skip])}. "
                    "Correct or remove those rows, or change the formula."
                )
    return skip


def check_levels(node: Node, factor: Factor, levels: tuple[str, ...]) -> None:
    """Refuse a factor that is really a column of numbers, or that never varies."""
    if factor.from_text:
        sample = [
            factor.levels[code]
            for code in factor.codes[:: len(factor.codes) // 500 + 1]
            if code >= 0
        ]
        words = {level for level in set(sample) if not is_number(tidy(level))}
        if len(levels) > FEW_LEVELS:
            words = {word for word in words if not MEASUREMENT.fullmatch(word)}
        if sample and 2 * sum(map(words.__contains__, sample)) <= len(sample):
            odd = [repr(level) for level in levels if not is_number(tidy(level))]
            raise node.place.error(
                f"{node.label} holds dates or numbers stored as text"
                + (f", perhaps because of {list_some(odd)}" if odd else "")
                + f". {how_to_convert(levels)} For groups, write factor({node.label})."
            )
    if len(levels) < 2:
        raise node.place.error(
            f"{node.label} has only the level {levels[0]!r} in the rows used, so there is "
            "nothing to compare. Remove it from the formula."
        )


def how_to_convert(levels: tuple[str, ...]) -> str:
    """Say what turns this text into numbers, going by a value from the middle."""
    cell = tidy(levels[len(levels) // 2]) if levels else ""
    if DURATION.fullmatch(cell):
        return "For times such as 3:20:15, use pd.to_timedelta(column).dt.total_seconds()."
    if re.fullmatch(r"\d+:\d\d", cell):
        return 'For minutes and seconds, use pd.to_timedelta("0:" + column).dt.total_seconds().'
    if DATE.fullmatch(cell):
        return "Convert dates with pd.to_datetime."
    if WITH_UNIT.fullmatch(cell) and not is_number(cell):
        return "Take the unit out of the cells, as read_data does with units=."
    return "Convert numbers with pd.to_numeric."


def as_in_the_fit(column: Value, kind: str, name: str) -> Value:
    """Return a column of new data as the kind that it was in the fit, where that is safe."""
    if column.kind == kind:
        return column
    if isinstance(column, Numeric):
        known = column.floats[~column.missing()]
        if kind == "text":
            return as_factor(column)
        if kind == "logical" and np.isin(known, [0, 1]).all():
            return Numeric(column.floats, "logical")
        if not len(known):
            return column
    if "date" in (kind, column.kind):
        raise CourseError(
            f"{name} was a {kind} column in the fit, but here it is a {column.kind} column."
        )
    return column


def read_contrasts(contrasts: Any, levels: Levels) -> dict[str, str]:
    """Return the name of the coding that was chosen for each factor."""
    if contrasts is None:
        return {}
    if not isinstance(contrasts, Mapping):
        raise CourseError('Give contrasts for each factor by name, as in {"group": "sum"}.')
    chosen = {}
    for name, kind in contrasts.items():
        label = name if name in levels else spell_name(str(name))
        if label not in levels:
            raise CourseError(f"The formula has no factor {name!r}. {suggest(name, levels)}")
        require_choice(f"The contrasts of {label}", kind, CONTRASTS)
        chosen[label] = kind
    return chosen


def by_label(column: Any, index: pd.Index, name: str) -> Any:
    """Match a Series to rows by their labels. Anything else is matched by position."""
    if not isinstance(column, pd.Series) or column.index.equals(index):
        return column
    same_depth = column.index.nlevels == index.nlevels
    if not (same_depth and column.index.is_unique and index.isin(column.index).all()):
        raise CourseError(
            f"The {name} label their rows differently from the data. "
            "Add .to_numpy() to match them by position."
        )
    return column.reindex(index)


def require_own_labels(column: pd.Series, index: pd.Index, name: str) -> None:
    """Refuse to match a longer table's labels to 0, 1, 2 …, which is what a reset index holds."""
    if len(column) > len(index) and index.equals(pd.RangeIndex(len(index))):
        raise CourseError(
            f"There are {len(column):,} {name} for {len(index):,} rows. The rows are labelled 0, "
            "1, 2 and so on, as after reset_index, so their labels may not be the same rows'. "
            f"Take the {name} from the same table."
        )


def read_weights(weights: Any, table: Table) -> Vector:
    """Return one weight per row, NaN where it is missing."""
    if isinstance(weights, pd.Series):
        require_own_labels(weights, table.index, "weights")
    n_rows, weights = len(table.index), by_label(weights, table.index, "weights")
    if isinstance(weights, str):
        column = table.column(weights)
    else:
        column = read_column(weights, "weights", n_rows)
    if not isinstance(column, Numeric):
        raise CourseError("The weights must be numeric, but they are text.")
    values = np.array(column.values, dtype=float)
    if len(values) != n_rows:
        raise CourseError(f"There are {len(values):,} weights for {n_rows:,} rows.")
    bad = (values < 0) | np.isinf(values)
    if bad.any():
        raise CourseError(f"The weights are negative or infinite in {name_rows(table.index[bad])}.")
    return values
