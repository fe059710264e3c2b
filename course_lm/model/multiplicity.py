"""Allow for making many comparisons, so that the chance of any false alarm stays at the level."""

from functools import lru_cache

import numpy as np

from course_lm.arrays import Vector
from course_lm.model.distributions import require_level, t_critical
from course_lm.model.estimates import Estimates

ADJUSTMENTS = ("tukey", "holm", "bonferroni", "none")
MOST_INTEGRALS = 120


def adjusted(pairs: Estimates, method: str, level: float, n_means: int) -> dict[str, Vector]:
    """Return limits and p-values. As in emmeans, comparisons that cannot be estimated count too."""
    require_level(level)
    p, df = pairs.tests()["p_value"], pairs.covariance.df
    count = len(p)
    if method == "none" or count < 2:
        return pairs.interval(level) | {"p_value": p}
    bonferroni = np.minimum(count * p, 1)
    if method == "tukey":
        critical = tukey_critical(level, n_means, df)
        # The integral is good to about 1e-11. Below that, these two bounds on it are closer.
        p_values = np.clip(tukey_p_values(np.abs(pairs.t_value), n_means, df), p, bonferroni)
    else:
        critical = t_critical(1 - (1 - level) / count, df)
        p_values = holm(p) if method == "holm" else bonferroni
    margin = critical * pairs.std_error
    return {"lower": pairs.value - margin, "upper": pairs.value + margin, "p_value": p_values}


def holm(p: Vector) -> Vector:
    """Multiply the smallest p by m, the next by m - 1, and so on, never letting them fall."""
    order, result = np.argsort(p), np.empty(len(p))
    result[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return result


@lru_cache(maxsize=64)
def tukey_critical(level: float, n_means: int, df: int) -> float:
    """Return the t that the largest of all the pairs' t values stays below, at this level."""
    from scipy.stats import studentized_range  # slow to import

    return studentized_range.ppf(level, n_means, df) / np.sqrt(2)


def tukey_p_values(t: Vector, n_means: int, df: int) -> Vector:
    """Return the chance that the range of ``n_means`` equal means gives a t this large."""
    from scipy.interpolate import CubicSpline
    from scipy.stats import studentized_range

    if len(t) <= MOST_INTEGRALS:
        return studentized_range.sf(np.sqrt(2) * t, n_means, df)
    # Each value is a slow integral, so for many pairs a smooth curve is drawn through some.
    places = np.linspace(0, np.log1p(np.nanmax(t[t < np.inf], initial=1)), MOST_INTEGRALS)
    tails = studentized_range.sf(np.sqrt(2) * np.expm1(places), n_means, df)
    return np.exp(CubicSpline(places, np.log(tails.clip(1e-300)))(np.log1p(t).clip(max=places[-1])))
