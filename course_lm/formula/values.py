"""The two things that a column or a variable can be: numbers, or a factor."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from course_lm.arrays import Mask, Positions, Vector
from course_lm.errors import CourseError
from course_lm.formula.syntax import spell_number

Rows = Positions | slice
EVERY_ROW = slice(None)
MAX_LEVELS = 50_000
"""Far more than a design can hold. Past it, levels are not even spelled out and sorted."""
SECONDS_PER_DAY = 86_400


@dataclass(frozen=True)
class Numeric:
    """One number, one per row, or (from ``poly``) several per row. NaN is missing."""

    values: Vector
    kind: Literal["number", "logical", "date"] = "number"
    names: tuple[str, ...] = ()
    """What to call several columns, if not 1, 2 and so on."""

    @property
    def endings(self) -> tuple[str, ...]:
        """What follows the variable's label in the label of each of its columns."""
        if self.values.ndim < 2 or self.values.shape[1] == 1:
            return ("",)
        return self.names or tuple(str(number + 1) for number in range(self.values.shape[1]))

    @property
    def floats(self) -> Vector:
        """The values as float64, which the caller's integers need not be."""
        return np.asarray(self.values, dtype=float)

    def take(self, rows: Rows) -> "Numeric":
        """Return some of the rows."""
        return self if rows is EVERY_ROW else Numeric(self.values[rows], self.kind, self.names)

    def copy(self) -> "Numeric":
        """Return the values as float64, sharing no memory with the caller's data."""
        return Numeric(np.array(self.values, dtype=float), self.kind)

    def missing(self) -> Mask:
        """Tell for each row whether it lacks a value."""
        return rows_with_any(np.isnan(self.values))

    def to_pandas(self) -> Any:
        """Return the values as pandas holds them: numbers, True and False, or dates."""
        if self.kind == "date":
            return pd.to_datetime(self.values * SECONDS_PER_DAY, unit="s").round("us")
        if self.kind == "logical":
            return pd.array(self.values, dtype="boolean")
        return self.values


@dataclass(frozen=True)
class Factor:
    """Each row's position among the levels. The code -1 is missing."""

    codes: Positions
    levels: tuple[str, ...]
    from_text: bool = False
    """True until the user has said that these are categories; text may be numbers in disguise."""

    @property
    def kind(self) -> str:
        """What messages call such a column, as ``Numeric.kind`` does for numbers."""
        return "text"

    @property
    def endings(self) -> tuple[str, ...]:
        """The levels, which label the columns where each has its own."""
        return self.levels

    def take(self, rows: Rows) -> "Factor":
        """Return some of the rows, with all the levels."""
        return self if rows is EVERY_ROW else replace(self, codes=self.codes[rows])

    def copy(self) -> "Factor":
        """Return a factor that shares no memory with the caller's data."""
        return replace(self, codes=self.codes.copy())

    def missing(self) -> Mask:
        """Tell for each row whether it lacks a level."""
        return self.codes < 0

    def to_pandas(self) -> Any:
        """Return the factor as a pandas Categorical."""
        return pd.Categorical.from_codes(self.codes, self.levels)

    def used_levels(self) -> tuple[str, ...]:
        """Return the levels that at least one row has, in their order."""
        counts = np.bincount(self.codes + np.intp(1), minlength=len(self.levels) + 1)[1:]
        return tuple(self.levels[code] for code in np.flatnonzero(counts))

    def with_levels(self, levels: tuple[str, ...]) -> "Factor":
        """Number the same rows by other levels. A row whose level is absent becomes missing."""
        position = {level: code for code, level in enumerate(levels)}
        new_codes = [position.get(level, -1) for level in self.levels]
        # The extra last entry is the one that the code -1 picks.
        lookup = np.array([*new_codes, -1], dtype=np.min_scalar_type(-len(levels) - 1))
        return Factor(lookup[self.codes], levels, self.from_text)


Value = Numeric | Factor


def in_alphabetical_order(levels: Iterable[str]) -> tuple[str, ...]:
    """Sort as R does in an English locale: small letters and capitals together."""
    return tuple(sorted(set(levels), key=lambda level: (level.lower(), level.swapcase())))


def rows_with_any(flags: Mask) -> Mask:
    """Tell for each row whether any of its flags is set."""
    return np.asarray(flags.any(axis=1)) if flags.ndim == 2 else flags


def too_many_levels(count: int) -> str:
    """Return the message for a factor that is past ``MAX_LEVELS``."""
    return f"This has {count:,} levels, past the limit of {MAX_LEVELS:,} for a factor. Is it an id?"


def as_factor(value: Value) -> Factor:
    """Make each distinct value a level, as R's ``factor`` does."""
    if isinstance(value, Factor):
        return replace(value, from_text=False)
    codes, distinct = pd.factorize(np.atleast_1d(value.floats), sort=True)
    if len(distinct) > MAX_LEVELS:
        raise CourseError(too_many_levels(len(distinct)))
    if value.kind == "logical":
        levels = ["TRUE" if flag else "FALSE" for flag in distinct]
    elif value.kind == "date":
        levels = list(Numeric(distinct, "date").to_pandas().astype(str))
    else:
        levels = [spell_number(number) for number in distinct.tolist()]
    # Numbers that agree to 15 digits, such as 0.3 and 0.1 + 0.2, are one level.
    return Factor(codes, tuple(levels)).with_levels(tuple(dict.fromkeys(levels)))
