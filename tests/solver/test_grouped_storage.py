"""A wide factor's columns are stored once for each level. That must change no result."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import course_lm as clm
from course_lm.formula import storage
from course_lm.solver.grouped import GroupedRows

pytestmark = pytest.mark.filterwarnings("ignore::course_lm.CourseWarning")


@pytest.fixture(scope="module")
def firms():
    rng, n = np.random.default_rng(1), 4000
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["y", "x", "z"])
    number = rng.integers(30, size=n)
    return data.assign(
        firm=[f"f{each:02}" for each in number],
        b=np.where(number == 7, "p", rng.choice(["p", "q"], n)),  # one cell is empty
        size=np.sqrt(number),  # aliased with firm
        gap=data.z.mask(data.z > 2),
        w=rng.uniform(0.5, 2, n) * (rng.random(n) > 0.02),
    )


def results(fit, data):
    return {
        "design": fit.model_matrix(),
        "coefficients": fit.coef_table(),
        "robust": fit.coef_table(cov="HC3"),
        "clustered": fit.coef_table(cov="cluster", cluster=data.index % 50),
        "residuals": fit.residuals,
        "fitted": fit.fitted,
        "predictions": fit.predict(data, interval="confidence"),
        "influence": fit.influence(),
        "anova": fit.anova(),
        "type 2": fit.anova(type=2),
        "means": fit.marginal_means("firm"),
        "cross-validation": fit.cross_validate(folds=3, rng=1),
        "bootstrap": fit.bootstrap(3, rng=1),
        "tests": [fit.r_squared, fit.breusch_pagan_test().statistic, fit.reset_test().statistic],
    }


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x + firm",
        "y ~ 0 + firm + gap + offset(z)",
        "y ~ firm * b + x",
        "y ~ firm * x",
        "y ~ firm + size + x",
    ],
)
def test_grouped_storage_gives_the_results_of_full_storage(firms, monkeypatch, formula, weights):
    fit = clm.lm(formula, firms, weights=weights)
    assert isinstance(fit.sample.xy, GroupedRows)
    grouped = results(fit, firms)
    monkeypatch.setattr(storage, "SMALL", np.inf)
    fit = clm.lm(formula, firms, weights=weights)
    assert isinstance(fit.sample.xy, np.ndarray)
    for name, full in results(fit, firms).items():
        assert_allclose(grouped[name], full, rtol=1e-7, atol=1e-10, err_msg=name)


def test_a_grouped_fit_agrees_with_statsmodels_on_indicator_columns(firms):
    x = sm.add_constant(pd.get_dummies(firms[["x", "firm"]], drop_first=True, dtype=float))
    theirs = sm.WLS(firms.y, x, firms.w + 1).fit()
    ours = clm.lm("y ~ x + firm", firms, weights=firms.w + 1)
    assert isinstance(ours.sample.xy, GroupedRows)
    assert_allclose([ours.coef, ours.std_error], [theirs.params, theirs.bse], rtol=1e-9)


@pytest.mark.parametrize("rows", [100, 4000])  # stored in full, and grouped
def test_each_group_has_one_fitted_value_which_is_its_mean(firms, rows):
    data = firms[:rows]
    fitted = clm.lm("y ~ firm", data).fitted
    assert fitted.nunique() == data.firm.nunique()
    assert_allclose(fitted, data.groupby("firm").y.transform("mean"), atol=1e-13)
