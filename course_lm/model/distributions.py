"""The tail areas and critical values behind tests and intervals."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import special

from course_lm.errors import CourseError


def t_critical(level: float, df: int) -> float:
    """Return the t such that the share ``level`` of the distribution lies between -t and t."""
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        percent = isinstance(level, Real) and 1 < float(level) < 100
        hint = f" For {level}%, write level={level / 100:g}." if percent else ""
        raise CourseError(f"level must be a number between 0 and 1, not {level!r}.{hint}")
    # t² / (df + t²) follows a beta distribution. Older scipy's own t quantile has only 9 digits.
    share = special.betaincinv(1 / 2, (df or np.nan) / 2, level)
    rest = special.betaincinv((df or np.nan) / 2, 1 / 2, 1 - level)
    return np.sqrt(df * share / rest)


def t_p_value(t: Any, df: int) -> Any:
    """Return the chance of a t at least this far from zero, on either side."""
    return 2 * special.stdtr(df or np.nan, -np.abs(t))


def f_p_value(f: Any, df_numerator: Any, df_denominator: int) -> Any:
    """Return the chance of an F at least this large."""
    return special.fdtrc(df_numerator, df_denominator or np.nan, f)


def ratio(top: Any, bottom: Any) -> Any:
    """Divide quietly. A perfect fit has t = x/0 = inf, and 0/0 is NaN, as in R."""
    with np.errstate(all="ignore"):
        return np.divide(top, bottom)
