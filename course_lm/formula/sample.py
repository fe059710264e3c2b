"""The rows that a model was fitted to."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from course_lm.arrays import Positions, Vector
from course_lm.formula.values import Rows, Value
from course_lm.solver.grouped import Tall, some_rows, without_last_column


@dataclass(frozen=True)
class Source:
    """The table that the rows came from, as far as it is needed to match other columns to them."""

    index: pd.Index
    weights: Any
    """A column's name, or a weight for each row of that table, or None."""


@dataclass(frozen=True)
class Sample:
    """The complete rows of the data, copied, so that the caller may change theirs."""

    xy: Tall
    """The design matrix and, as one more column, the response less any offset."""
    y: Vector
    """The response."""
    offset: Vector | None
    weights: Vector | None
    index: pd.Index
    columns: dict[str, Value]
    """The columns that the formula reads, before any transform."""
    source: Source
    rows: Rows
    """Where these rows stand in the source."""

    @property
    def x(self) -> Tall:
        """The design matrix."""
        return without_last_column(self.xy)

    def with_offset(self, values: Vector) -> Vector:
        """Add the offset to a value for each row."""
        return values if self.offset is None else values + self.offset

    def take(self, rows: Positions) -> "Sample":
        """Return some of the rows."""
        return replace(
            self,
            xy=some_rows(self.xy, rows),
            y=self.y[rows],
            offset=None if self.offset is None else self.offset[rows],
            weights=None if self.weights is None else self.weights[rows],
            index=self.index[rows],
            columns={name: column.take(rows) for name, column in self.columns.items()},
            rows=rows if isinstance(self.rows, slice) else self.rows[rows],
        )
