"""What must hold for any data: invariances, identities, and shortcuts against refitting."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_lm as clm

FORMULA = "y ~ x + z + a"
any_study = given(st.integers(0, 10**6), st.sampled_from([None, "w"]))
pytestmark = pytest.mark.filterwarnings("ignore:Extrapolation")


def study(seed, n=24):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["y", "x", "z"])
    return data.assign(a=np.resize(list("pqr"), n), w=rng.uniform(0.3, 3, n))


@any_study
def test_row_order_does_not_matter(seed, weights):
    data = study(seed)
    fit, shuffled = (
        clm.lm(FORMULA, d, weights=weights) for d in (data, data.sample(frac=1, random_state=seed))
    )
    assert_allclose(clm.coef_table(shuffled), clm.coef_table(fit), rtol=1e-9)
    assert_allclose(shuffled.residuals.sort_index(), fit.residuals, atol=1e-12)


@any_study
def test_scale_and_shift_change_no_slopes_test(seed, weights):
    data = study(seed)
    moved = data.assign(x=1e4 + 250 * data.x, y=data.y / 8 - 30)
    fit, other = clm.lm(FORMULA, data, weights=weights), clm.lm(FORMULA, moved, weights=weights)
    assert_allclose(other.t_value[1:], fit.t_value[1:], rtol=1e-7)
    assert_allclose(other.coef["x"] * 2000, fit.coef["x"], rtol=1e-7)


@any_study
def test_t_squared_is_f_by_all_three_routes(seed, weights):
    data = study(seed)
    fit = clm.lm(FORMULA, data, weights=weights)
    nested = clm.anova(clm.lm("y ~ x + a", data, weights=weights), fit)["f_value"][2]
    last = clm.anova(clm.lm("y ~ x + a + z", data, weights=weights))["f_value"]["z"]
    assert_allclose(
        [nested, last, clm.drop1(fit)["f_value"]["z"]], fit.t_value["z"] ** 2, atol=1e-10
    )


@settings(max_examples=10)
@any_study
def test_deletion_shortcuts_agree_with_refitting(seed, weights):
    data = study(seed)
    fit, w = clm.lm(FORMULA, data, weights=weights), data.w if weights else 1
    without = [clm.lm(FORMULA, data.drop(row), weights=weights) for row in data.index]
    errors = data.y - [f.predict(data.loc[[i]])["fit"].item() for i, f in enumerate(without)]
    pulls = [(fit.coef - f.coef) / (fit.std_error / fit.rse * f.rse) for f in without]
    assert_allclose(clm.dfbetas(fit), pulls, atol=1e-10)
    assert_allclose(clm.press(fit), np.sum(w * errors**2))
    assert_allclose(clm.cross_validate(fit, folds=len(data)), errors)


@settings(max_examples=10)
@any_study
def test_cross_validation_agrees_with_refitting(seed, weights):
    data = study(seed, n=61)
    errors = clm.cross_validate(clm.lm(FORMULA, data, weights=weights), folds=4, rng=seed)
    for _, held_out in data.groupby(np.random.default_rng(seed).permutation(61) % 4):
        trained = clm.lm(FORMULA, data.drop(held_out.index), weights=weights)
        assert_allclose(errors[held_out.index], held_out.y - trained.predict(held_out)["fit"])


@settings(max_examples=10)
@any_study
def test_the_sampling_distribution_is_the_fits_to_the_simulated_responses(seed, weights):
    data = study(seed)
    fit = clm.lm(FORMULA, data, weights=weights)
    responses = clm.simulate(fit, 3, rng=seed)
    refits = [clm.lm(FORMULA, data.assign(y=y), weights=weights).coef for _, y in responses.items()]
    assert_allclose(clm.sampling_distribution(fit, 3, rng=seed), refits, atol=1e-12)


@pytest.mark.filterwarnings("ignore::course_lm.CourseWarning")
@settings(max_examples=10)
@any_study
def test_the_bootstrap_agrees_with_refitting_and_is_nan_when_a_level_is_missed(seed, weights):
    data = study(seed, n=12).assign(a=list("ppqqqqqrrrrr"))
    replicates = clm.bootstrap(clm.lm(FORMULA, data, weights=weights), 30, rng=seed).to_numpy()
    for rows, found in zip(
        np.random.default_rng(seed).integers(12, size=(30, 12)), replicates, strict=True
    ):
        if data.a[rows].nunique() < 3 or len(set(rows)) < 5:
            assert np.isnan(found).all()
        else:
            assert_allclose(
                found, clm.lm(FORMULA, data.iloc[rows], weights=weights).coef, atol=1e-8
            )


@any_study
def test_drop1_reports_the_aic_of_the_smaller_fit(seed, weights):
    data = study(seed)
    table = clm.drop1(clm.lm(FORMULA, data, weights=weights))
    assert_allclose(table["aic"]["a"], clm.lm("y ~ x + z", data, weights=weights).aic)


def test_intervals_cover_as_often_as_they_claim():
    rng, x, hits = np.random.default_rng(3), np.arange(6.0), []
    for _ in range(1500):
        fit = clm.lm("y ~ x", {"x": x, "y": 2 * x + rng.normal(size=6)})
        limits = [
            fit.confint(level=0.8).to_numpy()[1],
            *(
                fit.predict({"x": 1}, interval=k, level=0.8).to_numpy()[0, 1:]
                for k in ("confidence", "prediction")
            ),
        ]
        lower, upper = np.transpose(limits)
        targets = [2, 2, 2 + rng.normal()]
        hits.append((lower < targets) & (targets < upper))
    assert_allclose(np.mean(hits, axis=0), 0.8, atol=0.035)  # over 3 standard errors


@pytest.mark.parametrize("weights", [None, "w"])
def test_a_fit_of_many_blocks_agrees_with_statsmodels(weights):
    import statsmodels.formula.api as smf

    data = study(1, n=9000)
    fit, peer = (
        clm.lm("y ~ a + x + z", data, weights=weights),
        smf.wls("y ~ a + x + z", data, weights=data.w if weights else 1).fit(),
    )
    assert_allclose(fit.coef, peer.params)
    assert_allclose(fit.residuals, peer.resid, atol=1e-12)
    assert_allclose(clm.vcov(fit, cov="HC1"), peer.cov_HC1, atol=1e-14)
