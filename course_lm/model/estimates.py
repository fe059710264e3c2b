"""Estimates of Lβ: the one calculation behind every standard error, t test and interval.

Each row l of L is a set of weights for the coefficients. A row of the identity picks out one
coefficient, a row of the design gives a fitted value, and a difference of two rows compares them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_lm.arrays import Mask, Matrix, Positions, Vector
from course_lm.model.distributions import ratio, t_critical, t_p_value
from course_lm.solver.grouped import Tall
from course_lm.solver.householder import row_lengths
from course_lm.solver.solution import Solution

FEW_CLUSTERS = 10
ROUNDING = 1e-12
"""A robust variance this small, beside the classical one, is zero but for rounding."""
UNSEEN_SHARE = 0.1
"""An error is called too small when it is blind to this share of the classical variance."""


@dataclass(frozen=True)
class Clusters:
    """One way to sort the rows into groups, within which errors may be correlated."""

    name: str
    groups: Positions
    count: int
    is_by_name: bool
    """Whether they were given as the name of a column, which another table could have too."""


@dataclass(frozen=True)
class Covariance:
    """The covariance of β̂, as σ² R⁻¹ M R⁻ᵀ, where X = QR.

    Classically M is the identity, which gives σ² (X'X)⁻¹. A robust covariance has another M.
    """

    sigma: float
    """σ̂, which is the fit's RSE."""
    df: int
    """The degrees of freedom of its t and F distributions."""
    kind: str = "classical"
    lags: int | None = None
    clusters: tuple[Clusters, ...] = ()
    meat: Matrix | None = None
    """M, or None for the identity."""
    unseen: Matrix | None = None
    """Directions in which M leaves out the clusters' own variation."""

    @property
    def name(self) -> str:
        """The kind, in words."""
        if self.clusters:
            ways = (f"{each.count:,} clusters of {each.name or 'rows'}" for each in self.clusters)
            return f"clustered, in {' and '.join(ways)}"
        return self.kind if self.lags is None else f"Newey-West, with {self.lags} lags"

    @property
    def doubt(self) -> str:
        """A reason not to trust it, if there is one."""
        if self.clusters and self.df + 1 < FEW_CLUSTERS:
            return (
                f"There are only {self.df + 1} clusters. With so few, clustered standard errors "
                "are unreliable, and often far too small."
            )
        return ""

    def wald(self, directions: Matrix, gaps: Vector) -> float:
        """Return d'V⁻¹d, for gaps d along orthonormal directions in the coordinates of Q.

        It is NaN if V has no inverse, as when there are more directions than clusters.
        """
        if self.meat is None or not len(gaps):
            return float(np.sum(ratio(gaps, self.sigma) ** 2))
        variances, axes = np.linalg.eigh(directions.T @ self.meat @ directions)
        if variances[0] < ROUNDING:
            return np.nan
        return float(np.sum((gaps @ axes / self.sigma) ** 2 / variances))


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
        """σ̂ √h, and for a robust covariance so many times that."""
        classical_error = self.covariance.sigma * self.unit_error
        if self.covariance.meat is None:
            return classical_error
        return classical_error * np.sqrt(self.variance_ratio)

    @cached_property
    def directions(self) -> Matrix:
        """Each row l R⁻¹, brought to length 1: the direction of lβ in the coordinates of Q."""
        if self.L is None:
            rows = with_aliased(self.solution, self.solution.root.T).T
        else:
            rows = np.empty((len(self.L), len(self.solution.kept)))
            for some, block in self.solution.times_root(self.L):
                rows[some] = block
        return rows / np.where(self.unit_error == 0, 1, self.unit_error)[:, None]

    @cached_property
    def variance_ratio(self) -> Vector:
        """The robust variance over the classical. It is NaN where the residuals cannot show it."""
        ratios = np.einsum("ij,ij->i", self.directions @ self.covariance.meat, self.directions)
        is_known_exactly = self.unit_error == 0  # as the mean at x = 0 is, with no intercept
        return np.where(is_known_exactly, 1, np.where(ratios < ROUNDING, np.nan, ratios))

    @cached_property
    def is_understated(self) -> Mask:
        """Whether a clustered error rests in part on clusters that have their own parameter."""
        unseen = self.covariance.unseen
        if unseen is None or not len(unseen):
            return np.zeros(len(self.value), dtype=bool)
        return (row_lengths(self.directions @ unseen.T) ** 2 > UNSEEN_SHARE) & (self.std_error > 0)

    @property
    def correlation(self) -> Matrix:
        """The correlations between the estimates."""
        if self.covariance.meat is None:
            return self.directions @ self.directions.T
        scaled = self.directions / np.sqrt(self.variance_ratio)[:, None]
        return scaled @ self.covariance.meat @ scaled.T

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
