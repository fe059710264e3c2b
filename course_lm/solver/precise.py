"""Matrix products with about 28 correct digits, from ordinary float64 operations.

A result is a pair (high, low) whose sum is the value. The trick is to cut each factor into slices
of 20 bits. Products of slices have 40 bits, so up to 4,096 of them add up in float64's 53 bits with
no rounding at all, in whatever order the BLAS takes them.
"""

from typing import NamedTuple

import numpy as np

from course_lm.arrays import Matrix, Vector

SLICE_BITS = 20
# Adding a number this large, and taking it off again, rounds to a multiple of 2 ** -20.
COARSE = 1.5 * 2.0 ** (52 - SLICE_BITS)
FINE = COARSE * 2.0**-SLICE_BITS


class Slices(NamedTuple):
    """Three arrays that add up, exactly, to one with no entry above 1 in size."""

    top: Matrix
    middle: Matrix
    rest: Matrix

    def transposed(self) -> "Slices":
        """Return the slices of the transposed matrix."""
        return Slices(self.top.T, self.middle.T, self.rest.T)


def cut(values: Matrix) -> Slices:
    """Split each value into its first 20 bits after the point, the next 20, and the rest."""
    top = values + COARSE
    top -= COARSE
    rest = values - top
    middle = rest + FINE
    middle -= FINE
    rest -= middle
    return Slices(top, middle, rest)


def power_of_two_above(sizes: Vector) -> Vector:
    """Dividing by a power of two changes no digit."""
    return np.ldexp(1.0, np.frexp(sizes)[1])


def two_sum(a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
    """Return a + b as rounded, and exactly what the rounding lost."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def precise_product(left: Matrix, b: Slices) -> tuple[Matrix, Matrix]:
    """Return the product of a vector or matrix and a cut matrix, as (high, low)."""
    scale = power_of_two_above(np.abs(left).max(axis=-1, keepdims=True))
    left = left / scale
    a = cut(left)
    high, low = two_sum(a.top @ b.top, a.top @ b.middle + a.middle @ b.top)  # all exact
    low += a.rest @ b.top + (a.middle + a.rest) @ b.middle + left @ b.rest
    return high * scale, low * scale
