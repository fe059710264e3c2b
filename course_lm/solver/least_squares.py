"""Solve a least-squares problem in four steps: centre, factor, back-substitute, refine."""

import numpy as np
from scipy.linalg import blas

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.solver.centring import find_centre
from course_lm.solver.grouped import Tall
from course_lm.solver.householder import column_lengths, triangularise
from course_lm.solver.rank import Factorisation, factorise
from course_lm.solver.refinement import refine
from course_lm.solver.solution import Solution

LONGEST, SHORTEST = 1e154, 1e-154
"""The lengths whose squares float64 can hold."""


def solve(xy: Tall, weights: Vector | None, has_intercept: bool) -> Solution:
    """Regress the last column of ``xy`` on the others. An intercept is the first column."""
    with np.errstate(all="ignore"):  # overflow is refused by name instead
        centre = find_centre(xy, weights) if has_intercept else np.zeros(xy.shape[1])
        triangle, factor = factor_columns(xy, centre, weights)
        coef = back_substitute(factor)
        coef, root, residuals = refine(xy, weights, factor, coef)
    return Solution(xy, weights, centre, triangle, factor, coef, root, residuals)


def factor_columns(
    xy: Tall, centre: Vector, weights: Vector | None
) -> tuple[Matrix, Factorisation]:
    """Return R of the QR factorisation, and the same without the columns that add nothing."""
    triangle = triangularise(xy, centre, weights)
    response_length = float(column_lengths(triangle[:, -1]))
    require_in_range(triangle, not response_length or SHORTEST < response_length < LONGEST)
    factor = factorise(triangle, centre)
    if not len(factor.kept):
        raise CourseError("Every column of the design is zero, so there is nothing to fit.")
    return triangle, factor


def back_substitute(factor: Factorisation) -> Vector:
    """Solve Rβ = Q'y from the last row up. Then move the intercept back from the centre to zero."""
    coef = blas.dtrsv(factor.triangle[:-1, :-1], factor.effects)
    coef[0] += factor.centre[-1] - factor.centre[:-1] @ coef
    require_in_range(coef)
    return coef


def require_in_range(numbers: Matrix, squares_fit: bool = True) -> None:
    """Refuse a problem that has overflowed, or whose sums of squares would."""
    if not (squares_fit and np.isfinite(numbers).all()):
        raise CourseError(
            "The values are too large or too small for float64 to hold their sums of squares. "
            "Rescale the columns, for example by changing their units."
        )
