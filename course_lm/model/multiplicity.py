"""Allow for making many comparisons, so that the chance of any false alarm stays at the level."""

import numpy as np

from course_lm.arrays import Vector
from course_lm.model.distributions import require_level, t_critical
from course_lm.model.estimates import Estimates
from course_lm.model.largest_t import critical_value, dunnett_tail, tukey_tail

ADJUSTMENTS = ("tukey", "dunnett", "holm", "bonferroni", "none")


def adjusted(pairs: Estimates, method: str, level: float, n_means: int) -> dict[str, Vector]:
    """Return limits and p-values. As in emmeans, comparisons that cannot be estimated count too."""
    require_level(level)
    p, df = pairs.tests()["p_value"], pairs.covariance.df
    count, is_known = len(p), ~np.isnan(p)
    if method == "none" or count < 2 or not is_known.any():
        return pairs.interval(level) | {"p_value": p}
    bonferroni, critical = np.minimum(count * p, 1), t_critical(1 - (1 - level) / count, df)
    if method in ("tukey", "dunnett"):
        if method == "tukey":
            tail = tukey_tail(n_means, df)
        else:
            tail = dunnett_tail(pairs.correlation[np.ix_(is_known, is_known)], df)
        critical = critical_value(tail, level, t_critical(level, df), critical)
        # Far in the tail, these two bounds on the integral are closer than it is computed.
        p_values = np.clip(tail(np.abs(pairs.t_value)), p, bonferroni)
    else:
        p_values = holm(p) if method == "holm" else bonferroni
    margin = critical * pairs.std_error
    return {"lower": pairs.value - margin, "upper": pairs.value + margin, "p_value": p_values}


def holm(p: Vector) -> Vector:
    """Multiply the smallest p by m, the next by m - 1, and so on, never letting them fall."""
    order, result = np.argsort(p), np.empty(len(p))
    result[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return result
