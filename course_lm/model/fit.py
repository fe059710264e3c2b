"""The record of a fit, and the statistics that follow directly from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.formula.recipe import Recipe, Sample
from course_lm.model import distributions
from course_lm.model.distributions import ratio
from course_lm.model.tables import labels
from course_lm.solver.householder import column_lengths
from course_lm.solver.least_squares import Solution

PERFECT = 4 * np.finfo(float).eps
"""Residuals this small, beside the response, are no more than its rounding."""


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted linear model. Each statistic is computed when you ask for it."""

    recipe: Recipe
    sample: Sample
    counted: Sample
    """The sample without its rows of weight zero, which count for nothing."""
    solution: Solution

    @property
    def formula(self) -> str:
        """The formula, as it was given."""
        return self.recipe.formula.text

    @property
    def has_intercept(self) -> bool:
        """Whether the model has an intercept."""
        return self.recipe.formula.has_intercept

    @property
    def nobs(self) -> int:
        """n, the number of rows used."""
        return len(self.counted.xy)

    @property
    def n_dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self.sample.n_dropped

    @property
    def rank(self) -> int:
        """p, the number of coefficients that could be estimated, intercept included."""
        return len(self.solution.coef)

    @property
    def df_residual(self) -> int:
        """n - p."""
        return self.nobs - self.rank

    @property
    def df_regression(self) -> int:
        """The number of estimated coefficients, not counting the intercept."""
        return self.rank - self.has_intercept

    @property
    def coef(self) -> pd.Series:
        """The least-squares estimates; NaN for an aliased column."""
        return self._by_coefficient(self.solution.coef, "estimate")

    @property
    def std_error(self) -> pd.Series:
        """RSE × the square root of each diagonal entry of (X'X)⁻¹."""
        return self._by_coefficient(standard_errors(self), "std_error")

    @property
    def t_value(self) -> pd.Series:
        """Estimate / standard error."""
        return self._by_coefficient(ratio(self.solution.coef, standard_errors(self)), "t_value")

    @property
    def p_value(self) -> pd.Series:
        """The two-sided p-value for the hypothesis that a coefficient is zero."""
        return distributions.t_p_value(self.t_value, self.df_residual).rename("p_value")

    @property
    def residuals(self) -> pd.Series:
        """Observed minus fitted, for each row."""
        return pd.Series(self._residuals, self.sample.index.view(), name="residual", copy=True)

    @property
    def fitted(self) -> pd.Series:
        """The model's value for each row."""
        values = self.sample.xy[:, -1] - self._residuals
        return pd.Series(values, self.sample.index.view(), name="fitted", copy=False)

    @property
    def ss_residual(self) -> float:
        """SSE, the sum of the squared residuals."""
        return float(self.solution.residual_length**2)

    @property
    def ss_regression(self) -> float:
        """SSR, the fitted values' sum of squares: about the mean, or 0 with no intercept."""
        return float(np.sum(self.solution.factor.effects[int(self.has_intercept) :] ** 2))

    @property
    def ss_total(self) -> float:
        """SST = SSR + SSE."""
        return self.ss_regression + self.ss_residual

    @property
    def rse(self) -> float:
        """The residual standard error, √(SSE / (n - p))."""
        return float(self.solution.residual_length / (self.df_residual or np.nan) ** 0.5)

    @property
    def r_squared(self) -> float:
        """SSR / SST."""
        return float(ratio(self.ss_regression, self.ss_total))

    @property
    def adj_r_squared(self) -> float:
        """1 - (1 - R²)(n - 1) / (n - p), with n for n - 1 when there is no intercept."""
        df_total = self.nobs - self.has_intercept
        return 1 - (1 - self.r_squared) * df_total / (self.df_residual or np.nan)

    @property
    def f_statistic(self) -> float:
        """The F statistic for the hypothesis that all coefficients but the intercept are zero."""
        return float(ratio(self.ss_regression / (self.df_regression or np.nan), self.rse**2))

    @property
    def f_p_value(self) -> float:
        """The p-value of ``f_statistic``."""
        return float(
            distributions.f_p_value(self.f_statistic, self.df_regression, self.df_residual)
        )

    @property
    def log_likelihood(self) -> float:
        """The normal log-likelihood at its maximum."""
        return float(log_likelihood(self, self.solution.residual_length))

    @property
    def aic(self) -> float:
        """-2 log-likelihood + 2(p + 1), as R's ``AIC``. The 1 counts σ."""
        return float(penalised(self, self.solution.residual_length, self.rank, "aic"))

    @property
    def bic(self) -> float:
        """-2 log-likelihood + log(n)(p + 1), as R's ``BIC``."""
        return float(penalised(self, self.solution.residual_length, self.rank, "bic"))

    def _by_coefficient(self, values: Vector, name: str) -> pd.Series:
        return pd.Series(
            with_aliased(self, values), coefficient_labels(self), name=name, copy=False
        )

    @cached_property
    def _residuals(self) -> Vector:
        solution, xy = self.solution, self.sample.xy
        if solution.residuals is not None and self.counted is self.sample:
            return solution.residuals
        return (xy[:, -1] - solution.centre[-1]) - solution.above_centre(xy[:, :-1])

    @cached_property
    def _variance_factors(self) -> Vector:
        return self.solution.variance_factors(self.counted.xy[:, :-1])


def require_fit(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise CourseError(f"This needs a model from lm(), but was given a {type(fit).__name__}.")


def is_perfect(fit: Fit) -> bool:
    return fit.solution.residual_length <= PERFECT * fit.solution.factor.lengths[-1]


def require_residuals(fit: Fit, purpose: str) -> None:
    require_fit(fit)
    if not fit.df_residual:
        raise CourseError(f"{purpose} needs residual degrees of freedom, and this model has none.")
    if is_perfect(fit):
        raise CourseError(f"{purpose} needs residuals, and this is a perfect fit.")


def coefficient_labels(fit: Fit) -> pd.Index:
    return labels(fit.recipe.layout.labels)


def aliased_labels(fit: Fit) -> list[str]:
    kept = set(fit.solution.factor.kept.tolist())
    return [label for column, label in enumerate(fit.recipe.layout.labels) if column not in kept]


def with_aliased(fit: Fit, values: Matrix) -> Matrix:
    """Spread values for the kept columns, along the last axis, over all columns."""
    spread = np.full((*values.shape[:-1], len(fit.recipe.layout.labels)), np.nan)
    spread[..., fit.solution.factor.kept] = values
    return spread


def standard_errors(fit: Fit) -> Vector:
    return fit.rse * column_lengths(fit.solution.root.T)


def log_likelihood(fit: Fit, residual_length: Any) -> Any:
    n, weights = fit.nobs, fit.counted.weights
    with np.errstate(divide="ignore"):
        log_variance = 2 * np.log(residual_length) - np.log(n)
    from_weights = 0 if weights is None else np.log(weights).sum() / 2
    return from_weights - n / 2 * (np.log(2 * np.pi) + log_variance + 1)


def penalised(fit: Fit, residual_length: Any, rank: Any, criterion: str) -> Any:
    """Return the AIC or BIC of a model on the same rows as this fit."""
    price = 2 if criterion == "aic" else np.log(fit.nobs)
    return -2 * log_likelihood(fit, residual_length) + price * (rank + 1)
