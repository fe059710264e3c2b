"""Find the columns that earlier columns already explain, and factor the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.solver.householder import column_lengths, delete_column

ALIASED = 1e-11
"""A column is aliased when less than this share of it is new. R's 1e-7 loses valid columns."""
ROUNDING = 1e-14
"""It is also aliased when the new part is this share of the columns that combine to make it."""


@dataclass(frozen=True)
class Factorisation:
    """The QR factorisation of the centred columns that are not aliased."""

    kept: Positions
    centre: Vector
    """What was subtracted from each kept column, and from the response."""
    triangle: Matrix
    """R for the kept columns, with the response as the last column."""
    inverse: Matrix
    """The inverse of the kept columns' R. Centred rows of X times this are rows of Q."""
    root: Matrix
    """The same for uncentred columns: root @ root.T is the inverse of X'WX."""
    lengths: Vector
    """The length of each kept column and of the response, before centring."""

    @property
    def effects(self) -> Vector:
        """Q'y. Each square is the sum of squares that a column adds to those before it."""
        return self.triangle[:-1, -1]

    @property
    def residual_length(self) -> float:
        """√SSE, which stands in the triangle's corner."""
        return abs(self.triangle[-1, -1])


def uncentre(triangle: Matrix, centre: Vector) -> Matrix:
    """Return R for the raw columns. Centring only changed the intercept's row."""
    raw = triangle.copy()
    raw[0] += triangle[0, 0] * centre
    return raw


def factorise(triangle: Matrix, centre: Vector) -> Factorisation:
    """Delete aliased columns from left to right. The last column is the response."""
    kept = np.arange(len(triangle) - 1)
    lengths = column_lengths(uncentre(triangle, centre))
    if not lengths[:-1].all():  # empty cells can be many, and their rows of R are empty too
        kept = np.flatnonzero(lengths[:-1])
        chosen = np.append(kept, -1)
        triangle, centre, lengths = (
            triangle[np.ix_(chosen, chosen)],
            centre[chosen],
            lengths[chosen],
        )
    while len(kept):
        aliased = np.abs(triangle.diagonal()[:-1]) <= ALIASED * lengths[:-1]
        if not aliased.any():
            inverse = lapack.dtrtri(triangle[:-1, :-1])[0]
            root = inverse.copy()
            root[0] -= centre[:-1] @ inverse
            aliased = lengths[:-1] @ np.abs(root) > 1 / ROUNDING
            if not aliased.any():
                return Factorisation(kept, centre, triangle, inverse, root, lengths)
        # An aliased column spoils every entry to its right, so trust only the first verdict.
        first = int(aliased.argmax())
        triangle = delete_column(triangle, first)
        kept, centre, lengths = (np.delete(each, first) for each in (kept, centre, lengths))
    return Factorisation(kept, centre, triangle, np.empty((0, 0)), np.empty((0, 0)), lengths)
