"""Estimates of Lβ: the one calculation behind every standard error, t test and interval.

Each row l of L is a set of weights for the coefficients. A row of the identity picks out one
coefficient, a row of the design gives a fitted value, and a difference of two rows compares them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lm.arrays import Mask, Matrix, Vector
from course_lm.model.distributions import ratio, t_critical, t_p_value
from course_lm.solver.grouped import Tall
from course_lm.solver.householder import row_lengths
from course_lm.solver.solution import Solution


@dataclass(frozen=True)
class Covariance:
    """The covariance of β̂, as σ² (R⁻¹ S)(R⁻¹ S)', where X = QR.

    Classically S is the identity, which gives σ² (X'X)⁻¹. A robust covariance has another S.
    """

    sigma: float
    """σ̂, which is the fit's RSE."""
    df: int
    """The degrees of freedom of its t and F distributions."""
    shape: Matrix | None = None
    """S, or None for the identity."""
    name: str = "classical"


@dataclass(frozen=True)
class Estimates:
    """lβ̂ for each row l of ``L``, or each coefficient if there is no ``L``."""

    solution: Solution
    covariance: Covariance
    L: Tall | None = None
    offset: Vector | None = None
    """A known amount to add to each."""

    @cached_property
    def is_estimable(self) -> Mask:
        """Whether the data decide each row. If not, it is NaN in everything below."""
        if self.L is None:
            return ~np.isnan(with_aliased(self.solution, self.solution.coef))
        return self.solution.can_estimate(self.L)

    @cached_property
    def value(self) -> Vector:
        """lβ̂."""
        if self.L is None:
            return with_aliased(self.solution, self.solution.coef)
        values = self.solution.times_coef(self.L)
        values[~self.is_estimable] = np.nan
        return values if self.offset is None else values + self.offset

    @cached_property
    def unit_error(self) -> Vector:
        """√h, where h = l (X'X)⁻¹ l'. That is the length of l R⁻¹."""
        if self.L is None:  # l picks out one coefficient, so l R⁻¹ is one row of R⁻¹
            return with_aliased(self.solution, row_lengths(self.solution.root))
        return np.where(self.is_estimable, self.solution.unit_errors(self.L), np.nan)

    @cached_property
    def std_error(self) -> Vector:
        """σ̂ √h, or for a robust covariance σ̂ times the length of l R⁻¹ S."""
        if self.covariance.shape is None:
            return self.covariance.sigma * self.unit_error
        return row_lengths(self.spread)

    @cached_property
    def spread(self) -> Matrix:
        """σ̂ L R⁻¹ S. Times its own transpose, it is the covariance of the estimates."""
        if self.L is None:
            rows = with_aliased(self.solution, self.solution.root.T).T
        else:
            rows = np.empty((len(self.L), len(self.solution.kept)))
            for some, block in self.solution.times_root(self.L):
                rows[some] = block
            rows[~self.is_estimable] = np.nan
        shape = self.covariance.shape
        return self.covariance.sigma * (rows if shape is None else rows @ shape)

    @property
    def t_value(self) -> Vector:
        """Estimate / standard error."""
        return ratio(self.value, self.std_error)

    def tests(self) -> dict[str, Vector]:
        """Return t, and its two-sided p-value, for the hypothesis that each lβ is zero."""
        t = self.t_value
        return {"t_value": t, "p_value": t_p_value(t, self.covariance.df)}

    def interval(self, level: float, std_error: Vector | None = None) -> dict[str, Vector]:
        """Return estimate ± t × standard error. A prediction gives its own, larger, error."""
        error = self.std_error if std_error is None else std_error
        margin = t_critical(level, self.covariance.df) * error
        return {"lower": self.value - margin, "upper": self.value + margin}

    def columns(self) -> dict[str, Vector]:
        """Return the two columns with which every table of estimates starts."""
        return {"estimate": self.value, "std_error": self.std_error}


def with_aliased(solution: Solution, values: Matrix) -> Matrix:
    """Take a value for each kept column, along the last axis, and add NaN for each aliased one."""
    if len(solution.kept) == solution.width:
        return values.copy()
    padded = np.full((*values.shape[:-1], solution.width), np.nan)
    padded[..., solution.kept] = values
    return padded
