"""Tests of the residuals: for normality, equal variance and independence.

A large p-value is never a verdict that all is well: with few rows these tests miss most faults.
A weighted fit is tested on √weight × residual, which should have equal variance.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from course_lm.arrays import Vector
from course_lm.errors import CourseError, require_count
from course_lm.model.fit import Fit, require_residuals
from course_lm.model.rows import weighted_residuals
from course_lm.solver.least_squares import solve

NORMAL = "the errors are normally distributed"


@dataclass(frozen=True, repr=False)
class TestResult:
    """The outcome of a test: ``statistic``, ``df``, ``p_value`` and the hypothesis ``null``.

    Examples
    --------
    >>> result = clm.jarque_bera_test(clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes")))
    >>> result.df, result.null
    (2, 'the errors are normally distributed')
    """

    __test__ = False  # not something for pytest to collect

    name: str
    null: str
    statistic: float
    df: int | None
    p_value: float

    def __repr__(self) -> str:
        df = "" if self.df is None else f", df = {self.df}"
        return (
            f"{self.name} test\nNull hypothesis: {self.null}\n"
            f"statistic = {self.statistic:.4g}{df}, p-value = {self.p_value:.4g}"
        )


def jarque_bera_test(fit: Fit) -> TestResult:
    """Test normality by skewness S and kurtosis K: n/6 (S² + (K - 3)²/4), against χ² on 2.

    In R: ``tseries::jarque.bera.test(residuals(fit))``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("y ~ 1", {"y": [-1, -1, 1, 1]})  # S = 0 and K = 1
    >>> round(clm.jarque_bera_test(fit).statistic, 4)
    0.6667
    """
    z = standardise(scaled_residuals(fit, "The Jarque-Bera test"))
    squares = z * z
    skewness, kurtosis = squares @ z / len(z), squares @ squares / len(z)
    statistic = len(z) / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)
    return chi_squared_test("Jarque-Bera", NORMAL, statistic, df=2)


def shapiro_test(fit: Fit) -> TestResult:
    """Test normality by how straight the residuals' normal Q-Q plot is.

    It takes 3 to 5,000 rows. In R: ``shapiro.test(residuals(fit))``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> clm.shapiro_test(fit).name
    'Shapiro-Wilk'
    """
    from scipy import stats  # slow to import, and needed only here

    errors = standardise(scaled_residuals(fit, "The Shapiro-Wilk test"))
    if not 3 <= len(errors) <= 5000:
        raise CourseError(
            f"The Shapiro-Wilk test takes 3 to 5,000 rows, not {len(errors):,}. Look at plot_qq."
        )
    statistic, p_value = stats.shapiro(errors)
    return TestResult("Shapiro-Wilk", NORMAL, float(statistic), None, float(p_value))


def breusch_pagan_test(fit: Fit) -> TestResult:
    """Test equal variance by n R² from regressing the squared residuals on the predictors.

    This is Koenker's studentized form. That regression always has an intercept and no weights.
    In R: ``lmtest::bptest(fit)``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> clm.breusch_pagan_test(fit).df
    1
    """
    squares = standardise(scaled_residuals(fit, "The Breusch-Pagan test") ** 2)
    predictors = fit.counted.xy[:, int(fit.has_intercept) : -1]
    xy = np.vstack([np.ones(fit.nobs), predictors.T, squares]).T
    effects = solve(xy, None, has_intercept=True).factor.effects[1:]
    if not len(effects):
        raise CourseError("The Breusch-Pagan test needs a predictor for the variance to follow.")
    # The squares have variance 1, so their SST is n, and n R² is their SSR.
    null = "the errors' variance does not change with the predictors"
    return chi_squared_test("Breusch-Pagan", null, np.sum(effects**2), df=len(effects))


def ljung_box_test(fit: Fit, *, lags: int) -> TestResult:
    """Test independence by the autocorrelations r: n(n + 2) Σ r_k² / (n - k), against χ².

    It has meaning only when the order of the rows has. Dropped rows are closed up.
    In R: ``Box.test(residuals(fit), lag = lags, type = "Ljung-Box")``.

    Parameters
    ----------
    fit : LinearModel
    lags : int
        How many autocorrelations to include.

    Examples
    --------
    >>> fit = clm.lm("y ~ 1", {"y": [1, -1, 1, -1]})  # r = -3/4
    >>> round(clm.ljung_box_test(fit, lags=1).statistic, 4)
    4.5
    """
    z = standardise(scaled_residuals(fit, "The Ljung-Box test"))
    n, lags = len(z), require_count("lags", lags, 1, len(z) - 1)
    r = np.array([z[lag:] @ z[:-lag] for lag in range(1, lags + 1)]) / n
    statistic = n * (n + 2) * np.sum(r**2 / (n - np.arange(1, lags + 1)))
    null = f"the errors are uncorrelated up to lag {lags}"
    return chi_squared_test("Ljung-Box", null, statistic, df=lags)


def durbin_watson(fit: Fit) -> float:
    """Return Σ(e_i - e_(i-1))² / Σe_i²: near 2 if neighbouring errors are uncorrelated.

    It falls towards 0 when neighbours are alike. In R: ``lmtest::dwtest(fit)$statistic``.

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


def scaled_residuals(fit: Fit, purpose: str) -> Vector:
    require_residuals(fit, purpose)
    return weighted_residuals(fit) / fit.rse


def standardise(values: Vector) -> Vector:
    spread = values.std()
    if spread < 1e-12:
        raise CourseError("The residuals are all the same size, so there is nothing to test.")
    return (values - values.mean()) / spread


def chi_squared_test(name: str, null: str, statistic: float, df: int) -> TestResult:
    return TestResult(name, null, float(statistic), df, float(special.chdtrc(df, statistic)))
