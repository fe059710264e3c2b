"""Reduce a tall matrix to the triangle R of its QR factorisation, a block of rows at a time.

R'R equals X'X, so R answers every least-squares question about X, yet it has only as many rows as
X has columns. A block fits in the processor's cache, which is where the speed comes from.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from course_lm.arrays import Matrix, Vector
from course_lm.solver.grouped import GroupedRows, Tall, take_out_means

BLOCK_ROWS = 3000  # not a power of two, which would put every column in the same cache lines


def row_blocks(n_rows: int) -> Iterator[slice]:
    """Cut the rows into blocks. The last has at least two, since numpy sums one row differently."""
    starts = range(0, n_rows - (n_rows > 1), BLOCK_ROWS)
    return map(slice, starts, [*starts[1:], n_rows])


def absorb(triangle: Matrix, rows: Matrix) -> Matrix:
    """Return the triangle of ``triangle`` with ``rows`` stacked below it. Overwrites both."""
    width = len(triangle)
    at_once = min(width, 4 if width < 40 else 8 if width < 200 else 16)  # columns, as measured
    return lapack.dtpqrt(0, at_once, triangle, rows, overwrite_a=True, overwrite_b=True)[0]


def triangularise(
    matrix: Tall, centre: Vector | float = 0.0, weights: Vector | None = None
) -> Matrix:
    """Return R for the matrix with its columns centred and its rows weighted."""
    if isinstance(matrix, GroupedRows):
        return triangularise(fewer_rows(matrix, centre + np.zeros(matrix.shape[1]), weights))
    triangle = np.zeros((matrix.shape[1], matrix.shape[1]), order="F")
    for rows in row_blocks(len(matrix)):
        block = matrix[rows] - centre
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        triangle = absorb(triangle, block)
    return triangle


def fewer_rows(matrix: GroupedRows, centre: Vector, weights: Vector | None) -> Matrix:
    """Return rows with the same cross-products: each group's mean, and R of what is left.

    Within a group the rows differ only in their own columns, so what is left is narrow.
    """
    n_groups, columns = len(matrix.shared), matrix.own_columns
    left = matrix.own - centre[columns]
    rows = np.zeros((n_groups + len(columns), matrix.shape[1]), order="F")
    rows[:n_groups] = matrix.shared - centre
    rows[:n_groups, columns], sizes = take_out_means(left, matrix.group, n_groups, weights)
    rows[:n_groups] *= np.sqrt(sizes)[:, None]
    rows[n_groups:, columns] = triangularise(left, weights=weights)
    return rows


def delete_column(triangle: Matrix, column: int) -> Matrix:
    """Return the triangle that the matrix would have had without one of its columns."""
    others = np.arange(len(triangle)) != column
    smaller = triangle[np.ix_(others, others)]
    # The deleted row still says something about the later columns, so fold it back in.
    spare_row = triangle[[column], column + 1 :]
    smaller[column:, column:] = absorb(smaller[column:, column:], spare_row)
    return smaller


def column_lengths(matrix: Matrix) -> Vector:
    """Return each column's Euclidean length, even where its square would overflow."""
    if matrix.ndim == 2 and matrix.size > 1000:  # squaring is much quicker, where it is safe
        squares = np.einsum("ij,ij->j", matrix, matrix)
        doubtful = ~((squares > 1e-280) & (squares < 1e280))
        lengths = np.sqrt(squares)
        lengths[doubtful] = np.hypot.reduce(matrix[:, doubtful], axis=0, initial=0.0)
        return lengths
    return np.hypot.reduce(matrix, axis=0, initial=0.0)


def row_lengths(matrix: Matrix) -> Vector:
    """Return each row's Euclidean length."""
    return column_lengths(matrix.T)
