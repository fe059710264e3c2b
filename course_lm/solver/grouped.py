"""A tall matrix whose rows fall into groups that agree in most columns, as a wide factor's do."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lm.arrays import Matrix, Positions, Vector


@dataclass(frozen=True)
class GroupedRows:
    """Stores each group's shared columns once. ``matrix[rows]`` writes those rows out in full."""

    shared: Matrix
    """A row for each group, with zeros in the columns that differ within groups."""
    group: Positions
    own: Matrix
    """The columns that differ within groups, with a row for each row."""
    own_columns: Positions

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the full matrix."""
        return len(self.group), self.shared.shape[1]

    def __len__(self) -> int:
        return len(self.group)

    def __getitem__(self, rows: slice | Positions) -> Matrix:
        block = self.shared.T.take(self.group[rows], axis=1).T
        block[:, self.own_columns] = self.own[rows]
        return block

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Matrix:
        return self[:]


Tall = Matrix | GroupedRows
"""A matrix that may be too large to hold in full, so it is read a block of rows at a time."""


def without_last_column(matrix: Tall) -> Tall:
    """Return X from [X y]."""
    if isinstance(matrix, np.ndarray):
        return matrix[:, :-1]
    shared, own = matrix.shared[:, :-1], matrix.own[:, :-1]
    return GroupedRows(shared, matrix.group, own, matrix.own_columns[:-1])


def column_of(matrix: Tall, column: int) -> Matrix:
    """Return, without copying, a column that differs within groups."""
    if isinstance(matrix, np.ndarray):
        return matrix[:, column]
    return matrix.own[:, matrix.own_columns.searchsorted(column % matrix.shape[1])]


def some_rows(matrix: Tall, rows: Positions) -> Tall:
    """Return the chosen rows, stored as the matrix is."""
    if isinstance(matrix, np.ndarray):
        return matrix.T[:, rows].T
    return GroupedRows(matrix.shared, matrix.group[rows], matrix.own[rows], matrix.own_columns)


def take_out_means(
    columns: Matrix, group: Positions, n_groups: int, weights: Vector | None
) -> tuple[Matrix, Vector]:
    """Subtract each group's means from the columns, in place. Return them, and the sizes."""
    sizes, means = np.bincount(group, weights, n_groups), np.empty((columns.shape[1], n_groups))
    for values, mean in zip(columns.T, means, strict=True):
        sums = np.bincount(group, values if weights is None else values * weights, n_groups)
        mean[:] = sums / np.where(sizes, sizes, 1)
        values -= mean[group]
    return means.T, sizes
