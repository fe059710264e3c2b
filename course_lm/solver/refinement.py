"""Win back the digits that rounding cost the factorisation.

The true residuals are orthogonal to every column. Whatever is left of X'We, computed in extra
precision, shows how far the coefficients are off, and the factor turns it into a correction.
"""

from collections.abc import Iterator
from functools import cached_property, reduce

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.solver.grouped import Tall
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
    return Refiner(xy, weights, factor).refine(coef, root_too=growth > COVARIANCE_AT_RISK)


def error_growth(inverse: Matrix) -> float:
    """Return how much R⁻¹, free of units, can magnify rounding errors.

    A few errors may all add up. Hundreds do not: they add like the sides of a right triangle.
    """
    worst = np.abs(inverse).sum(axis=0).max()
    return worst if len(inverse) <= 16 else min(worst, 4 * column_lengths(inverse).max())


class Refiner:
    """Refines the solution for the kept columns of ``xy``.

    It works in units in which every column is about 1 in size, so that nothing can overflow.
    """

    def __init__(self, xy: Tall, weights: Vector | None, factor: Factorisation) -> None:
        self.xy, self.weights, self.factor = xy, weights, factor
        all_kept = len(factor.kept) == xy.shape[1] - 1
        self.columns = slice(None) if all_kept else np.append(factor.kept, -1)
        sizes = (np.maximum(block.max(axis=0), -block.min(axis=0)) for _, block in self.blocks())
        self.scale = power_of_two_above(reduce(np.maximum, sizes))
        self.root = factor.root * self.scale[:-1, None]

    def blocks(self) -> Iterator[tuple[slice, Matrix]]:
        """Yield the kept columns and the response, a block of rows at a time."""
        return ((rows, self.xy[rows][:, self.columns]) for rows in row_blocks(len(self.xy)))

    def refine(self, coef: Vector, root_too: bool) -> tuple[Vector, Matrix, Vector]:
        """Return better coefficients, the root, and the residuals."""
        units = self.scale[-1] / self.scale[:-1]
        coef, root = coef / units, self.root
        root_sizes = np.abs(root).sum(axis=1)
        total_weight = len(self.xy) if self.weights is None else self.weights.sum()
        shrinkage = EPSILON * root_sizes.sum() * total_weight**0.5  # of the error, per round
        for round_ in range(MAX_ROUNDS):
            residuals, gradient, overlap = self.measure(coef, with_overlap=root_too and not round_)
            if overlap is not None:  # it would be the identity, if the root were exact
                root = solve_triangular(cholesky(overlap), root.T, trans="T").T
            step = gradient @ root
            correction = root @ step
            previous, coef = coef, coef + correction
            error_left = shrinkage * np.abs(step).max() * root_sizes
            if ((error_left <= EPSILON / 8 * np.abs(coef)) | (coef == previous)).all():
                break
        residuals *= self.scale[-1]
        for rows, block in self.blocks():
            residuals[rows] -= block[:, :-1] @ (correction * units)
        coef[np.abs(coef) < NEGLIGIBLE] = 0
        residuals[np.abs(residuals) < NEGLIGIBLE * self.scale[-1]] = 0
        return coef * units, root / self.scale[:-1, None], residuals

    def measure(self, coef: Vector, with_overlap: bool) -> tuple[Vector, Vector, Matrix | None]:
        """Return e = y - Xb, X'We and, if asked, Q'WQ for Q = X @ root, from one pass."""
        combination = np.concatenate([-coef, [1.0]])
        residuals = np.empty(len(self.xy))
        gradient = gradient_low = np.zeros(len(combination))
        overlap = np.zeros_like(self.root) if with_overlap else None
        for rows, block in self.blocks():
            block = block / self.scale
            slices = cut(block)
            high, low = two_sum(*precise_product(combination, slices.transposed()))
            residuals[rows] = high
            if self.weights is not None:
                high, low = high * self.weights[rows], low * self.weights[rows]
            part, part_low = precise_product(high, slices)
            gradient, lost = two_sum(gradient, part)
            gradient_low = gradient_low + lost + part_low + low @ block
            if overlap is not None:
                q = self.columns_of_q(block, slices)
                overlap += (q if self.weights is None else q * self.weights[rows]) @ q.T
        return residuals, (gradient + gradient_low)[:-1], overlap

    def columns_of_q(self, block: Matrix, slices: Slices) -> Matrix:
        """Return X @ root, transposed, with extra precision for the columns that need it."""
        q = self.root.T @ block[:, :-1].T
        cancelling, combinations = self.cancelling
        if len(cancelling):
            q[cancelling] = np.add(*precise_product(combinations, slices.transposed()))
        return q

    @cached_property
    def cancelling(self) -> tuple[Positions, Matrix]:
        """The columns of Q that are small differences of large ones, and how each is made."""
        growth = self.factor.lengths[:-1] @ np.abs(self.factor.root)
        harmless = min(COVARIANCE_AT_RISK, len(self.xy) ** 0.5 / 4)  # the rows' errors average out
        columns = np.flatnonzero(growth > harmless)
        return columns, np.column_stack([self.root.T[columns], np.zeros(len(columns))])
