"""Tests and intervals for the coefficients."""

from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit, coefficient_labels, require_fit
from course_lm.model.support import arbitrary_labels, doubts_about_errors, note_on_arbitrary
from course_lm.model.tables import table, with_notes


def coef_table(
    fit: Fit, *, cov: str | None = None, lags: int | None = None, cluster: Any = None
) -> pd.DataFrame:
    """Return each coefficient's estimate, standard error, t value and p-value.

    t is estimate / standard error, and is compared with the t distribution on n - p degrees of
    freedom. In R: ``coef(summary(fit))``, or ``lmtest::coeftest(fit, sandwich::vcovHC(fit))``.

    Parameters
    ----------
    fit : LinearModel
    cov, lags, cluster
        As for ``lm``, in place of the fit's own covariance. A fit keeps only the columns that
        ``lm`` was told of, so give any other as ``cluster=data["firm"]``.

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> clm.coef_table(fit).round(4)
                 estimate  std_error  t_value  p_value
    (Intercept)  -77.0991    30.6080  -2.5189   0.0246
    RIP.DENS       0.1155     0.0234   4.9298   0.0002
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    coefficients = Estimates(fit.solution, covariance)
    return by_coefficients(fit, coefficients, coefficients.columns() | coefficients.tests())


def by_coefficients(fit: Fit, coefficients: Estimates, columns: dict[str, Vector]) -> pd.DataFrame:
    """Return a table with a row for each coefficient, and notes on any that could mislead."""
    index, arbitrary = coefficient_labels(fit), arbitrary_labels(fit)
    notes = doubts_about_errors(coefficients, index)
    if arbitrary:
        notes.append(note_on_arbitrary(fit))
    return with_notes(table(index, **columns), notes, arbitrary)


def confint(
    fit: Fit,
    *,
    level: float = 0.95,
    cov: str | None = None,
    lags: int | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Return a confidence interval for each coefficient.

    The interval is estimate ± t × standard error, on n - p degrees of freedom.
    In R: ``confint(fit, level = 0.95)``.

    Parameters
    ----------
    fit : LinearModel
    level : float
        Between 0 and 1.
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> fit.confint().round(3)
                   lower   upper
    (Intercept) -142.747 -11.451
    RIP.DENS       0.065   0.166
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    coefficients = Estimates(fit.solution, covariance)
    return by_coefficients(fit, coefficients, coefficients.interval(level))


def vcov(
    fit: Fit, *, cov: str | None = None, lags: int | None = None, cluster: Any = None
) -> pd.DataFrame:
    """Return the covariance matrix of the estimates: classically, RSE² (X'X)⁻¹.

    In R: ``vcov(fit)``.

    Parameters
    ----------
    fit : LinearModel
    cov, lags, cluster
        As for ``coef_table``.

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> clm.vcov(fit).round(4)
                 (Intercept)  RIP.DENS
    (Intercept)     936.8502   -0.6849
    RIP.DENS         -0.6849    0.0005
    """
    covariance = covariance_of(fit, cov, lags, cluster)
    coefficients, labels = Estimates(fit.solution, covariance), coefficient_labels(fit)
    errors = coefficients.std_error
    with np.errstate(over="ignore", invalid="ignore"):
        matrix = errors[:, None] * coefficients.correlation * errors
    notes = doubts_about_errors(coefficients, labels)
    return with_notes(pd.DataFrame(matrix, labels, labels.view()), notes)


def model_matrix(fit: Fit) -> pd.DataFrame:
    """Return the design matrix X: a row for each row used, a column for each coefficient.

    In R: ``model.matrix(fit)``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("y ~ group", {"y": [3, 5, 4], "group": ["a", "b", "b"]})
    >>> clm.model_matrix(fit)
       (Intercept)  groupb
    0          1.0     0.0
    1          1.0     1.0
    2          1.0     1.0
    """
    require_fit(fit)
    x = np.asarray(fit.sample.x)
    return pd.DataFrame(x, fit.sample.index.view(), coefficient_labels(fit), copy=True)
