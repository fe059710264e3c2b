"""Win back the digits that rounding cost the factorisation.

The true residuals are orthogonal to every column. Whatever is left of X'We, computed in extra
precision, shows how far the coefficients are off, and the factor turns it into a correction.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from course_lm.arrays import Matrix, Vector
from course_lm.solver.householder import row_blocks
from course_lm.solver.precise import Slices, cut, power_of_two_above, precise_product, two_sum

MAX_ROUNDS = 6
EPSILON = np.finfo(float).eps
NEGLIGIBLE = 2.0**-85  # as a share of the response; below even the extra precision


class Refiner:
    """Refines the solution for ``xy``, which holds the kept columns and then the response."""

    def __init__(self, xy: Matrix, weights: Vector | None) -> None:
        self.xy = xy
        self.weights = weights
        self.scale = power_of_two_above(np.maximum(xy.max(axis=0), -xy.min(axis=0)))

    def blocks(self) -> Iterator[tuple[slice, Slices]]:
        return ((rows, cut(self.xy[rows] / self.scale)) for rows in row_blocks(len(self.xy)))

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
        residuals = residuals * self.scale[-1] - self.xy[:, :-1] @ (correction * units)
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
