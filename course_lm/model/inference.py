"""Tests and intervals for the coefficients."""

from typing import Any

import numpy as np
import pandas as pd

from course_lm.model.covariance import covariance_of
from course_lm.model.estimates import Estimates
from course_lm.model.fit import Fit, coefficient_labels, require_fit
from course_lm.model.tables import table


def coef_table(
    fit: Fit, *, cov: str = "classical", lags: int | None = None, cluster: Any = None
) -> pd.DataFrame:
    """Return each coefficient's estimate, standard error, t value and p-value.

    t is estimate / standard error, and is compared with the t distribution on n - p degrees of
    freedom. In R: ``coef(summary(fit))``, or ``lmtest::coeftest(fit, sandwich::vcovHC(fit))``.

    Parameters
    ----------
    fit : LinearModel
    cov : {"classical", "HC0", "HC1", "HC2", "HC3", "newey-west", "cluster"}
        HC0 to HC3 allow unequal variance. Newey-West also allows correlation between nearby
        rows; it has no prewhitening and no small-sample factor, and closes up dropped rows.
    lags : int
        For Newey-West only, and required there: how many rows apart errors may be correlated.
    cluster : column, optional
        For ``"cluster"`` only, such as ``data["firm"]``: errors may be correlated within each
        group. As ``sandwich::vcovCL``, with t on one degree of freedom fewer than the clusters.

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
    return table(coefficient_labels(fit), **coefficients.columns(), **coefficients.tests())


def confint(
    fit: Fit,
    *,
    level: float = 0.95,
    cov: str = "classical",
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
    return table(coefficient_labels(fit), **coefficients.interval(level))


def vcov(
    fit: Fit, *, cov: str = "classical", lags: int | None = None, cluster: Any = None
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
    spread, labels = Estimates(fit.solution, covariance).spread, coefficient_labels(fit)
    with np.errstate(over="ignore"):
        return pd.DataFrame(spread @ spread.T, labels, labels.view())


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
