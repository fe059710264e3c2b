"""The Durbin-Watson statistic, and its test."""

import numpy as np
from scipy import special

from course_lm.arrays import Vector
from course_lm.diagnostics.residual_tests import scaled_residuals
from course_lm.errors import CourseError, require_choice
from course_lm.model.fit import Fit
from course_lm.model.results import TestResult
from course_lm.model.rows import q_matrix

EXACT_BELOW = 100
NULLS = {
    "greater": "neighbouring errors are not positively correlated",
    "less": "neighbouring errors are not negatively correlated",
    "two-sided": "neighbouring errors are not correlated",
}


def durbin_watson(fit: Fit) -> float:
    """Return Σ(e_i - e_(i-1))² / Σe_i²: near 2 if neighbouring errors are uncorrelated.

    It falls towards 0 when neighbours are alike. With weights, e is √weight × residual.
    In R: ``e <- weighted.residuals(fit); sum(diff(e)^2) / sum(e^2)``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> round(clm.durbin_watson(clm.lm("y ~ 1", {"y": [1, -1, 1, -1]})), 6)
    3.0
    """
    errors = scaled_residuals(fit, "The Durbin-Watson statistic")
    return float(np.sum(np.diff(errors) ** 2) / (errors @ errors))


def durbin_watson_test(fit: Fit, *, alternative: str = "greater") -> TestResult:
    """Test independence against a correlation between neighbouring errors.

    The p-value is exact below 100 rows, and from a normal curve above.
    In R: ``lmtest::dwtest(fit)``, which takes no weights.

    Parameters
    ----------
    fit : LinearModel
    alternative : {"greater", "less", "two-sided"}
        The correlation to look for: above zero, below it, or either.

    Examples
    --------
    >>> clm.lm("volume ~ year", clm.load_data("nile")).durbin_watson_test().p_value < 0.001
    True
    """
    require_choice("alternative", alternative, NULLS)
    d, n, df = durbin_watson(fit), fit.nobs, fit.df_residual
    if df < 2:
        raise CourseError("The Durbin-Watson test needs two residual degrees of freedom or more.")
    q = q_matrix(fit)
    if n < EXACT_BELOW:
        # The residuals lie in the directions that Q leaves, where d is a weighted mean of χ²s.
        others = np.linalg.qr(q, mode="complete")[0][:, fit.rank :]
        weights = np.linalg.svd(np.diff(others, axis=0), compute_uv=False) ** 2 - d
        below, above = chance_below_zero(weights), chance_below_zero(-weights)
    else:
        steps = np.diff(q, axis=0)
        overlap, bends = steps.T @ steps, np.diff(steps, axis=0)
        bent = np.einsum("ij,ij->", bends, bends) + steps[0] @ steps[0] + steps[-1] @ steps[-1]
        total = 2 * (n - 1) - np.trace(overlap)  # of those weights; next, of their squares
        squares = 2 * (3 * n - 4) - 2 * bent + np.sum(overlap**2)
        variance = 2 * (squares - total**2 / df) / (df * (df + 2))
        z = (d - total / df) / np.sqrt(variance)
        below, above = special.ndtr(z), special.ndtr(-z)
    p_values = {"greater": below, "less": above, "two-sided": min(2 * below, 2 * above, 1)}
    return TestResult("Durbin-Watson", NULLS[alternative], d, None, float(p_values[alternative]))


def chance_below_zero(weights: Vector) -> float:
    """Return the chance that Σ weight × χ²₁ is negative, from its moment generating function M.

    It is the integral of -M(s) / (π s) up a line through any c < 0. The line is put where that
    function is least, so that even a tiny chance keeps its digits.
    """
    if weights.min() >= 0 or weights.max() <= 0:
        return float(weights.min() < 0)
    edge = 1 / (2 * weights.min())

    def log_integrand(s: Vector) -> Vector:
        """Return log(-M(s) / s)."""
        return -np.log(1 - 2 * np.outer(s, weights)).sum(axis=1) / 2 - np.log(-s)

    candidates = edge * special.expit(np.linspace(-20, 7, 110))
    c = candidates[log_integrand(candidates).argmin()]
    scale, step = min(-c, c - edge), 0.05
    u = np.arange(step / 2, 8 + 80 / len(weights), step)  # t = sinh(u) reaches far in few steps
    heights = np.exp(log_integrand(c + 1j * scale * np.sinh(u))).real
    return float(np.clip(heights @ np.cosh(u) * scale * step / np.pi, 0, 1))
