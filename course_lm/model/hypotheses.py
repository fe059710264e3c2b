"""Questions about several coefficients at once: their combinations, and joint tests."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError, list_some
from course_lm.formula.arguments import numeric
from course_lm.formula.parser import parse_equation
from course_lm.model.combinations import Coefficients, as_list, linear_rows
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit, require_residuals
from course_lm.model.results import TestResult, f_test
from course_lm.model.support import warn_of_gaps
from course_lm.model.tables import table

DEPENDENT = 1e-10
STEP = 1e-5


def linear_combination(
    fit: Fit,
    expressions: str | Sequence[str],
    *,
    level: float = 0.95,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Estimate a sum or difference of coefficients, with its interval and its test against zero.

    For weights l, the estimate is lβ̂ and its standard error is RSE × √(l (X'X)⁻¹ l').
    In R: ``car::deltaMethod``, or ``multcomp::glht``.

    Parameters
    ----------
    fit : LinearModel
    expressions : str or list of str
        In the labels of ``fit.coef``. Put backticks round a label with spaces or signs.
    level : float
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species", clm.load_data("penguins"))
    >>> fit.linear_combination("speciesGentoo - speciesChinstrap").round(1).iloc[0].to_dict()
    {'estimate': 1342.9, 'std_error': 69.9, 'lower': 1205.5, 'upper': 1480.3, 't_value': 19.2, ...}
    """
    covariance, texts = covariance_of(fit, cov, lags, cluster), as_list(expressions)
    L, constants = linear_rows(fit.recipe.layout.labels, texts, has_sides=False)
    return full_table(Estimates(fit.solution, covariance, L, constants), texts, level)


def full_table(estimates: Estimates, names: list[str], level: float) -> pd.DataFrame:
    """Return each estimate with its error, its interval and its test."""
    index = pd.Index(names)
    warn_of_gaps(estimates, index, "an estimate of")
    return table(index, **estimates.columns(), **estimates.interval(level), **estimates.tests())


def linear_hypothesis(
    fit: Fit,
    hypotheses: str | Sequence[str],
    *,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> TestResult:
    """Test several linear equations in the coefficients together, with one F.

    With d the gaps between the two sides and V their covariance, F is d'V⁻¹d over the number of
    equations. In R: ``car::linearHypothesis(fit, hypotheses)``.

    Parameters
    ----------
    fit : LinearModel
    hypotheses : str or list of str
        Such as ``"a = b"``. With no ``=``, the right side is 0.
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("length ~ .", clm.load_data("larches"))
    >>> round(fit.linear_hypothesis(["nitrogen = 0", "potassium = 0", "residu = 0"]).statistic, 2)
    14.24
    """
    require_residuals(fit, "A test")
    covariance, texts = covariance_of(fit, cov, lags, cluster), as_list(hypotheses)
    L, constants = linear_rows(fit.recipe.layout.labels, texts, has_sides=True)
    gaps = Estimates(fit.solution, covariance, L, constants)
    if not gaps.is_estimable.all():
        unknown = list_some(np.array(texts)[~gaps.is_estimable].tolist())
        raise CourseError(f"The data cannot test {unknown}: it depends on an aliased coefficient.")
    distance, df = wald(gaps)
    null = " and ".join(text if "=" in text else f"{text} = 0" for text in texts)
    return f_test("Linear hypothesis", null, distance / df, df, covariance.df)


def wald(gaps: Estimates) -> tuple[float, int]:
    """Return d'V⁻¹d, and how many of the rows are independent. A repeated row counts once."""
    if not len(gaps.value):
        return 0.0, 0
    # In units of its classical standard error, each gap has variance 1 whatever its scale.
    units = gaps.covariance.sigma * gaps.unit_error
    d, spread = gaps.value / units, gaps.spread / units[:, None]
    shortest, _, rank, sizes = np.linalg.lstsq(spread, d, rcond=DEPENDENT)
    is_unknown = gaps.covariance.shape is not None and sizes[: rank or 1].min() < 1e-6
    if is_unknown or np.abs(spread @ shortest - d).max() > 1e-6 * max(1, np.abs(d).max()):
        raise CourseError(
            "These equations cannot be tested together: they contradict each other or, with a "
            "robust covariance, there are too few clusters or rows to estimate theirs."
        )
    return float(shortest @ shortest), int(rank)


def delta_method(
    fit: Fit,
    expressions: str | Sequence[str],
    *,
    level: float = 0.95,
    cov: str = "classical",
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Estimate any function of the coefficients, such as a ratio, with an approximate error.

    Near β̂ the function is nearly linear, with its gradient as the weights l. That is poor when a
    divisor is not clearly different from zero. In R: ``car::deltaMethod(fit, expression)``, whose
    interval uses the normal distribution where this uses t.

    Parameters
    ----------
    fit : LinearModel
    expressions : str or list of str
        In the labels of ``fit.coef``, with a formula's functions.
    level : float
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("log(CWD.BASA) ~ RIP.DENS + I(RIP.DENS^2)", clm.load_data("lakes"))
    >>> peak = fit.delta_method("-RIP.DENS / (2 * `I(RIP.DENS^2)`)")
    >>> peak[["estimate", "std_error"]].round().to_numpy()
    array([[1740.,  123.]])
    """
    covariance, texts = covariance_of(fit, cov, lags, cluster), as_list(expressions)
    coef, errors = np.nan_to_num(fit.coef.to_numpy()), np.nan_to_num(fit.std_error.to_numpy())
    steps = STEP * np.maximum(np.abs(coef), errors / 100)
    steps[steps == 0] = STEP
    points = coef + np.vstack([np.zeros_like(coef), np.diag(steps), -np.diag(steps)])
    reader, values, gradients = Coefficients(fit.recipe.layout.labels, points), [], []
    for text in texts:
        with np.errstate(all="ignore"):
            results = numeric(reader.evaluate(parse_equation(text, has_sides=False)[0]))
        if not results.ndim or not np.isfinite(results).all():
            raise CourseError(f"{text!r} has no coefficient in it, or no value at the estimates.")
        above, below = np.split(results[1:], 2)
        values.append(results[0])
        gradients.append((above - below) / (2 * steps))
    L = np.array(gradients)
    offset = np.array(values) - fit.solution.times_coef(L)  # so that the tangent touches the curve
    return full_table(Estimates(fit.solution, covariance, L, offset), texts, level)
