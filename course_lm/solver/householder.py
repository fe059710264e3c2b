"""Reduce a tall matrix to the triangle R of its QR factorisation, a block of rows at a time.

R'R equals X'X, so R answers every least-squares question about X, yet it has only as many rows as
X has columns. A block fits in the processor's cache, which is where the speed comes from.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from course_lm.arrays import Matrix, Vector

BLOCK_ROWS = 3000  # not a power of two, which would put every column in the same cache lines


def row_blocks(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK_ROWS) for start in range(0, n_rows, BLOCK_ROWS))


def absorb(triangle: Matrix, rows: Matrix) -> Matrix:
    """Return the triangle of ``triangle`` with ``rows`` stacked below it. Overwrites both."""
    width = len(triangle)
    at_once = min(width, 4 if width < 40 else 8 if width < 200 else 16)  # columns, as measured
    return lapack.dtpqrt(0, at_once, triangle, rows, overwrite_a=True, overwrite_b=True)[0]


def triangularise(
    matrix: Matrix, centre: Vector | float = 0.0, weights: Vector | None = None
) -> Matrix:
    """Return R for the matrix with its columns centred and its rows weighted."""
    triangle = np.zeros((matrix.shape[1], matrix.shape[1]), order="F")
    for rows in row_blocks(len(matrix)):
        block = matrix[rows] - centre
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        triangle = absorb(triangle, block)
    return triangle


def delete_column(triangle: Matrix, column: int) -> Matrix:
    """Return the triangle that the matrix would have had without one of its columns."""
    others = np.arange(len(triangle)) != column
    smaller = triangle[np.ix_(others, others)]
    # The deleted row still says something about the later columns, so fold it back in.
    spare_row = triangle[[column], column + 1 :]
    smaller[column:, column:] = absorb(smaller[column:, column:], spare_row)
    return smaller


def column_lengths(matrix: Matrix) -> Vector:
    """Return each column's Euclidean length, without squaring, which could overflow."""
    return np.hypot.reduce(matrix, axis=0, initial=0.0)
