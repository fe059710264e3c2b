"""Win back the digits that rounding cost the factorisation.

The true residuals are orthogonal to every column. Whatever is left of X'We, computed in extra
precision, shows how far the coefficients are off, and the factor turns it into a correction.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.grouped import Tall
from course_lm.solver.householder import column_lengths, row_blocks
from course_lm.solver.precise import Slices, cut, power_of_two_above, precise_product, two_sum
from course_lm.solver.rank import Factorisation

SMALL = 20_000
"""Up to this many cells, refinement is too cheap to go without."""
DIGITS_AT_RISK = 1e3
"""A larger problem is refined when rounding errors could grow by this factor."""
COVARIANCE_AT_RISK = 30
MAX_ROUNDS = 6
EPSILON = np.finfo(float).eps
NEGLIGIBLE = 2.0**-85  # as a share of the response; below even the extra precision


def refine(
    xy: Tall, weights: Vector | None, factor: Factorisation, coef: Vector
) -> tuple[Vector, Matrix, Vector | None]:
    """Return the coefficients, the root and the residuals, each refined if it is worth it."""
    lengths = column_lengths(factor.triangle)
    growth = error_growth(lengths[:-1, None] * factor.inverse)
    is_nearly_perfect = lengths[-1] > DIGITS_AT_RISK * factor.residual_length
    if not (len(xy) * xy.shape[1] <= SMALL or growth > DIGITS_AT_RISK or is_nearly_perfect):
        return coef, factor.root, None
    refiner = Refiner(xy, weights, factor.kept)
    root = refiner.refine_root(factor.root) if growth > COVARIANCE_AT_RISK else factor.root
    coef, residuals = refiner.refine_coef(coef, root)
    return coef, root, residuals


def error_growth(inverse: Matrix) -> float:
    """Return how much R⁻¹, free of units, can magnify rounding errors.

    A few errors may all add up. Hundreds do not: they add like the sides of a right triangle.
    """
    worst = np.abs(inverse).sum(axis=0).max()
    return worst if len(inverse) <= 16 else min(worst, 4 * column_lengths(inverse).max())


class Refiner:
    """Refines the solution for the kept columns of ``xy``."""

    def __init__(self, xy: Tall, weights: Vector | None, kept: Positions) -> None:
        self.xy, self.weights = xy, weights
        self.columns = slice(None) if len(kept) == xy.shape[1] - 1 else np.append(kept, -1)
        largest = reduce(np.maximum, (np.abs(block).max(axis=0) for _, block in self.raw_blocks()))
        self.scale = power_of_two_above(largest)

    def raw_blocks(self) -> Iterator[tuple[slice, Matrix]]:
        """Yield the kept columns and the response, a block of rows at a time."""
        return ((rows, self.xy[rows][:, self.columns]) for rows in row_blocks(len(self.xy)))

    def blocks(self) -> Iterator[tuple[slice, Slices]]:
        """Yield the same blocks, scaled and cut up for exact products."""
        return ((rows, cut(block / self.scale)) for rows, block in self.raw_blocks())

    def refine_root(self, root: Matrix) -> Matrix:
        """X @ root should have orthonormal columns. Measure how nearly, and correct for it."""
        combinations = np.column_stack([root.T * self.scale[:-1], np.zeros(len(root))])
        overlap = np.zeros_like(root)
        for rows, block in self.blocks():
            columns = np.add(*precise_product(combinations, block.transposed()))
            overlap += (
                columns if self.weights is None else columns * self.weights[rows]
            ) @ columns.T
        return solve_triangular(cholesky(overlap), root.T, trans="T").T

    def refine_coef(self, coef: Vector, root: Matrix) -> tuple[Vector, Vector]:
        """Return better coefficients, and their residuals."""
        # In scaled units every column is about 1 in size, so nothing can overflow.
        units = self.scale[-1] / self.scale[:-1]
        coef, root = coef / units, root * self.scale[:-1, None]
        root_sizes = np.abs(root).sum(axis=1)
        total_weight = len(self.xy) if self.weights is None else self.weights.sum()
        shrinkage = EPSILON * root_sizes.sum() * np.sqrt(total_weight)  # of the error, per round
        for _ in range(MAX_ROUNDS):
            residuals, gradient = self.residuals_and_gradient(coef)
            step = gradient @ root
            correction = root @ step
            previous, coef = coef, coef + correction
            error_left = shrinkage * np.abs(step).max() * root_sizes
            if ((error_left <= EPSILON / 8 * np.abs(coef)) | (coef == previous)).all():
                break
        residuals *= self.scale[-1]
        for rows, block in self.raw_blocks():
            residuals[rows] -= block[:, :-1] @ (correction * units)
        coef[np.abs(coef) < NEGLIGIBLE] = 0
        residuals[np.abs(residuals) < NEGLIGIBLE * self.scale[-1]] = 0
        return coef * units, residuals

    def residuals_and_gradient(self, coef: Vector) -> tuple[Vector, Vector]:
        """Return e = y - Xb and X'We, in scaled units."""
        combination = np.concatenate([-coef, [1.0]])
        residuals = np.empty(len(self.xy))
        gradient = gradient_low = np.zeros(len(combination))
        for rows, block in self.blocks():
            high, low = two_sum(*precise_product(combination, block.transposed()))
            residuals[rows] = high
            if self.weights is not None:
                high, low = high * self.weights[rows], low * self.weights[rows]
            part, part_low = precise_product(high, block)
            gradient, lost = two_sum(gradient, part)
            gradient_low = gradient_low + lost + part_low + low @ block.top + low @ block.middle
        return residuals, (gradient + gradient_low)[:-1]
