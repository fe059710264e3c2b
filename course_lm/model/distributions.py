"""The tail areas and critical values behind tests and intervals."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import special

from course_lm.errors import CourseError


def require_level(level: object) -> None:
    """Refuse a level that is not a share, such as 95."""
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        percent = isinstance(level, Real) and 1 < float(level) < 100
        hint = f" For {level}%, write level={float(str(level)) / 100:g}." if percent else ""
        raise CourseError(f"level must be a number between 0 and 1, not {level!r}.{hint}")


def t_critical(level: float, df: int) -> float:
    """Return the t such that the share ``level`` of the distribution lies between -t and t."""
    require_level(level)
    lower_tail = (1 - level) / 2
    return -special.stdtrit(df or np.nan, lower_tail)  # stdtrit is the quantile function of t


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
