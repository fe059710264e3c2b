"""Which power of the response suits the model best."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from course_lm.errors import CourseError, name_rows
from course_lm.model.distributions import require_level
from course_lm.model.fit import Fit, log_likelihood, require_residuals
from course_lm.model.rows import q_matrix

FURTHEST = 10
"""Powers are searched this far on each side of 0."""


@dataclass(frozen=True)
class PowerEstimate:
    """The best power, and its interval. A limit beyond ±10 is infinite."""

    power: float
    lower: float
    upper: float
    level: float
    log_likelihood: Callable[[float], float] = field(repr=False)

    @property
    def profile(self) -> pd.DataFrame:
        """The log-likelihood at powers from -2 to 2, or further if the interval needs it."""
        start, end = np.clip(
            [min(-2, self.lower - 0.3), max(2, self.upper + 0.3)], -FURTHEST, FURTHEST
        )
        powers = np.arange(np.floor(10 * start), np.ceil(10 * end) + 1) / 10
        heights = list(map(self.log_likelihood, powers))
        return pd.DataFrame({"log_likelihood": heights}, pd.Index(powers, name="power"))


def estimate_power(fit: Fit, level: float) -> tuple[float, float, float, Callable[[float], float]]:
    """Return the power with the highest likelihood, its limits, and the log-likelihood."""
    from scipy import optimize  # slow to import

    require_residuals(fit, "Box-Cox")
    require_level(level)
    height = cache(profile_of(fit))
    best = optimize.minimize_scalar(
        lambda power: -height(power), bounds=(-FURTHEST, FURTHEST), options={"xatol": 1e-7}
    ).x
    cut_off = height(best) - special.chdtri(1, 1 - level) / 2

    def limit(side: int) -> float:
        """Return the power at which the likelihood falls to the cut-off, below (-1) or above."""
        if height(side * FURTHEST) > cut_off:
            return side * np.inf
        return optimize.brentq(  # on this scale the profile is nearly straight
            lambda power: (
                np.sqrt(max(height(best) - height(power), 0)) - np.sqrt(height(best) - cut_off)
            ),
            best,
            side * FURTHEST,
            xtol=1e-7,
        )

    return float(best), limit(-1), limit(+1), height


def profile_of(fit: Fit) -> Callable[[float], float]:
    """Return the log-likelihood of the model for (y^λ - 1) / λ, as a function of λ.

    Dividing by the geometric mean to the power λ - 1 keeps every λ in the units of y. At λ = 1
    this is the fit's own log-likelihood, if it has an intercept.
    """
    y = fit.counted.y
    if (y <= 0).any():
        raise CourseError(
            "Box-Cox needs a positive response, and it is zero or negative in "
            f"{name_rows(fit.counted.index[y <= 0])}."
        )
    if fit.counted.offset is not None:
        raise CourseError("Box-Cox cannot be used with an offset, which is on the present scale.")
    q, logs = q_matrix(fit), np.log(y)
    middle = logs.mean()
    unit = middle if fit.has_intercept else 0  # an intercept takes up any change of unit
    logs -= unit

    def height(power: float) -> float:
        """Regress the transformed response on X, and return the log-likelihood."""
        with np.errstate(all="ignore"):
            z = fit.solution.weighted(np.expm1(power * logs) / power if power else logs.copy())
            z -= q @ (z @ q)
            length = np.linalg.norm(z) * np.exp(middle + power * (unit - middle))
        return float(log_likelihood(fit, length)) if length < np.inf else -1e300

    return height
