"""Solve a least-squares problem: centre, factor, back-substitute, refine."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.solver.householder import BLOCK_ROWS, column_lengths, row_blocks, triangularise
from course_lm.solver.rank import Factorisation, factorise
from course_lm.solver.refinement import Refiner

SMALL = 20_000
"""Up to this many cells, refinement is too cheap to go without."""
DIGITS_AT_RISK = 1e3
"""A larger problem is refined when rounding errors could grow by this factor."""
COVARIANCE_AT_RISK = 30
LONGEST, SHORTEST = 1e154, 1e-154
"""The lengths whose squares float64 can hold."""


@dataclass(frozen=True)
class Solution:
    centre: Vector
    """What was subtracted from each column of X, and from y."""
    triangle: Matrix
    """R for all the centred columns, aliased or not, and y."""
    factor: Factorisation
    coef: Vector
    """One for each kept column."""
    centred_coef: Vector
    """The coefficients of the centred columns. Only the intercept differs."""
    root: Matrix
    """The factor's root, refined: root @ root.T is the inverse of X'WX."""
    residual_length: float
    residuals: Vector | None
    """Known already if the solution was refined."""

    def centred_blocks(self, x: Matrix) -> Iterator[tuple[slice, Matrix]]:
        """Yield the kept columns of ``x``, centred, a block of rows at a time."""
        kept = self.factor.kept
        all_kept = len(kept) == x.shape[1]
        for rows in row_blocks(len(x)):
            yield rows, (x[rows] if all_kept else x[rows, kept]) - self.centre[kept]

    def above_centre(self, x: Matrix) -> Vector:
        """Return the fitted value for each row of ``x``, less the centre of y."""
        heights = np.empty(len(x))
        for rows, block in self.centred_blocks(x):
            heights[rows] = block @ self.centred_coef
        return heights

    def variance_factors(self, x: Matrix) -> Vector:
        """Return x'(X'WX)⁻¹x for each row: the variance of its fitted value, over σ²."""
        factors = np.empty(len(x))
        for rows, block in self.centred_blocks(x):
            q = self.factor.inverse.T @ block.T
            factors[rows] = np.einsum("ji,ji->i", q, q)
        return factors


def solve(xy: Matrix, weights: Vector | None, has_intercept: bool) -> Solution:
    """Regress the last column of ``xy`` on the others. An intercept is the first column."""
    with np.errstate(all="ignore"):  # overflow is refused below
        centre = find_centre(xy, weights) if has_intercept else np.zeros(xy.shape[1])
        triangle = triangularise(xy, centre, weights)
        response_length = float(column_lengths(triangle[:, -1]))
        require_in_range(triangle, not response_length or SHORTEST < response_length < LONGEST)
        factor = factorise(triangle, centre)
        if not len(factor.kept):
            raise CourseError("Every column of the design is zero, so there is nothing to fit.")
        centred_coef = blas.dtrsv(factor.triangle[:-1, :-1], factor.effects)
        coef = centred_coef.copy()
        coef[0] += centre[-1] - centre[factor.kept] @ centred_coef
        require_in_range(coef)

        root, residual_length, residuals = factor.root, factor.residual_length, None
        growth = (column_lengths(factor.triangle[:, :-1]) @ np.abs(factor.inverse)).max()
        nearly_perfect = response_length > DIGITS_AT_RISK * residual_length
        if xy.size <= SMALL or growth > DIGITS_AT_RISK or nearly_perfect:
            all_kept = len(coef) == xy.shape[1] - 1
            refiner = Refiner(xy if all_kept else xy[:, [*factor.kept, -1]], weights)
            if growth > COVARIANCE_AT_RISK:
                root = refiner.refine_root(root)
            coef, residuals = refiner.refine_coef(coef, root)
            weighted = residuals if weights is None else residuals * np.sqrt(weights)
            residual_length = blas.dnrm2(weighted)
    return Solution(centre, triangle, factor, coef, centred_coef, root, residual_length, residuals)


def find_centre(xy: Matrix, weights: Vector | None) -> Vector:
    """Return the column means, and 0 for the intercept.

    Centring keeps a large offset, as in a year or a timestamp, from swamping the variation.
    The intercept stays in the factorisation, where it takes up any error in these means, so a
    few thousand evenly spaced rows are enough to find them.
    """
    some = slice(None, None, len(xy) // BLOCK_ROWS + 1)
    shares = np.ones(len(xy[some])) if weights is None else weights[some]
    centre = np.einsum("i,ij->j", shares / shares.sum(), xy[some])
    centre[0] = 0
    response = xy[:, -1]
    if response[0] == response[-1] and (response == response[0]).all():
        centre[-1] = response[0]  # exactly, so that a constant leaves exact zeros
    return centre


def require_in_range(numbers: Matrix, squares_fit: bool = True) -> None:
    if not (squares_fit and np.isfinite(numbers).all()):
        raise CourseError(
            "The values are too large or too small for float64 to hold their sums of squares. "
            "Rescale the columns, for example by changing their units."
        )
