"""Questions about several coefficients at once: their combinations, and joint tests."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from course_lm.errors import CourseError, list_some
from course_lm.formula.arguments import numeric
from course_lm.formula.parser import parse_equation
from course_lm.formula.table import spell_level
from course_lm.model.combinations import Coefficients, as_list, linear_rows
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit, classical, require_residuals
from course_lm.model.means import cells_of, grid_with, where_held
from course_lm.model.results import TestResult, f_test
from course_lm.model.support import described

DEPENDENT = 1e-10
STEP = 1e-5


def linear_combination(
    fit: Fit,
    expressions: str | Sequence[str],
    *,
    means: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
    cov: str | None = None,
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
    means : str or list of str, optional
        For a planned contrast: a factor, whose levels then stand for their marginal means. Write
        a level that is a number in backticks, and a level of two factors as ``a:b``.
    at : dict, optional
        With ``means``, as for ``marginal_means``.
    level : float
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("body_mass_g ~ species", clm.load_data("penguins"))
    >>> fit.linear_combination("speciesGentoo - speciesChinstrap").round(1).iloc[0].to_dict()
    {'estimate': 1342.9, 'std_error': 69.9, 'lower': 1205.5, 'upper': 1480.3, 't_value': 19.2, ...}
    >>> planned = fit.linear_combination("Gentoo - (Adelie + Chinstrap) / 2", means="species")
    >>> planned["estimate"].round(1).item()
    1359.1
    """
    covariance, texts = covariance_of(fit, cov, lags, cluster), as_list(expressions)
    if means is None:
        if at is not None:
            raise CourseError("at is for marginal means. Name their factor with means=.")
        L, constants = linear_rows(fit.recipe.layout.labels, texts, has_sides=False)
        return full_table(Estimates(fit.solution, covariance, L, constants), texts, level)
    grid, names = grid_with(fit, means, at)
    cells, L, offset = cells_of(grid, names)
    levels = [":".join(map(spell_level, cell if len(names) > 1 else [cell])) for cell in cells]
    weights, constants = linear_rows(levels, texts, has_sides=False, noun="level")
    mixing = sparse.csr_array(weights)  # so that a mean with no weight may be unknown
    contrasts = Estimates(fit.solution, covariance, mixing @ L, mixing @ offset + constants)
    return full_table(contrasts, texts, level, where_held(grid, names))


def full_table(
    estimates: Estimates, names: list[str], level: float, notes: Sequence[str] = ()
) -> pd.DataFrame:
    """Return each estimate with its error, its interval and its test."""
    columns = estimates.columns() | estimates.interval(level) | estimates.tests()
    return described(estimates, pd.Index(names), columns, notes)


def linear_hypothesis(
    fit: Fit,
    hypotheses: str | Sequence[str],
    *,
    cov: str | None = None,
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
    if np.isnan(distance):
        raise CourseError(
            f"These equations cannot be tested together ({covariance.name}): there are too few "
            "clusters or rows to estimate their covariance."
        )
    null = " and ".join(text if "=" in text else f"{text} = 0" for text in texts)
    return f_test("Linear hypothesis", null, distance / df, df, covariance.df)


def wald(gaps: Estimates) -> tuple[float, int]:
    """Return d'V⁻¹d, and how many of the rows are independent. A repeated row counts once."""
    if not len(gaps.value):
        return 0.0, 0
    # Find an orthonormal basis of the rows' directions, and the gaps along that.
    mixtures, sizes, basis = np.linalg.svd(gaps.directions, full_matrices=False)
    rank = int((sizes > DEPENDENT * sizes[0]).sum())
    d, mixtures = gaps.value / gaps.unit_error, mixtures[:, :rank]
    contradiction = np.abs(d - mixtures @ (d @ mixtures)).max()
    if contradiction > 1e-6 * max(gaps.covariance.sigma, np.abs(d).max()):
        raise CourseError("These equations cannot be tested together: they contradict each other.")
    return gaps.covariance.wald(basis[:rank].T, d @ mixtures / sizes[:rank]), rank


def delta_method(
    fit: Fit,
    expressions: str | Sequence[str],
    *,
    level: float = 0.95,
    cov: str | None = None,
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
    coef, errors = np.nan_to_num([*Estimates(fit.solution, classical(fit)).columns().values()])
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
