"""Each edge gets a right answer or a clear error. Any numpy warning fails the test."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num
from numpy.testing import assert_allclose

import course_lm as clm

ON_RESIDUALS = [clm.jarque_bera_test, clm.shapiro_test, clm.breusch_pagan_test, clm.durbin_watson]
ON_RESIDUALS += [clm.step, clm.plot, lambda fit: clm.bootstrap(fit, 5, rng=1)]
ALWAYS = [clm.summary, clm.confint, clm.vcov, clm.anova, clm.drop1, clm.influence, clm.dfbetas]
ALWAYS += [clm.vif, clm.condition_number, lambda fit: fit.predict(interval="prediction")]


def refused(message):
    return pytest.raises(clm.CourseError, match=message)


def warned(message):
    return pytest.warns(clm.CourseWarning, match=message)


def test_too_few_rows(mixed):
    with refused("no rows"):
        clm.lm("y ~ x", mixed.head(0))
    with refused("No rows are left.*gap"):
        clm.lm("y ~ gap", mixed.loc[[1, 8]])
    with refused(r"more parameters \(4\) than rows \(3\)"):
        clm.lm("y ~ x + z + w", mixed.head(3))


@pytest.mark.parametrize(
    ("y", "message", "coef", "r_squared"),
    [
        ([1, 3], "no residual degrees", [-1, 2], 1),
        ([2, 4, 6, 8], "perfect fit", [0, 2], 1),
        ([0.1, 0.1, 0.1], "constant", [0.1, 0], np.nan),
        ([0, 0, 0], "constant", [0, 0], np.nan),
    ],
)
def test_a_fit_without_residuals_says_so_and_refuses_to_study_them(y, message, coef, r_squared):
    with warned(message):
        fit = clm.lm("y ~ x", {"x": np.arange(1, len(y) + 1), "y": y})
    assert fit.coef.tolist() == coef
    assert_allclose([fit.ss_residual, fit.r_squared], [0, r_squared])
    assert all(str(verb(fit)) for verb in ALWAYS)
    for verb in ON_RESIDUALS:
        with refused("perfect fit|degrees of freedom"):
            verb(fit)


def test_leverage_one(mixed):
    fit = clm.lm("y ~ x + a", mixed.assign(a=["fir", *mixed.a[1:]]))
    first = clm.influence(fit).iloc[0]
    assert first["leverage"] == 1
    assert first.iloc[1:].isna().all()
    assert "1 with leverage 1 not shown" in clm.plot(fit).axes[3].get_xlabel()
    for verb in (clm.press, clm.cross_validate, lambda f: clm.vcov(f, cov="HC3")):
        with refused("row 0"):
            verb(fit)


def test_weights(mixed):
    gappy = clm.lm("y ~ x", mixed, weights=mixed.w0.replace(0, np.nan).to_numpy())
    zeros = clm.lm("y ~ x", mixed, weights=mixed.w0[::-1])  # matched by label
    assert (gappy.n_dropped, len(gappy.fitted), zeros.n_dropped, len(zeros.fitted)) == (
        2,
        58,
        0,
        60,
    )
    assert_allclose(clm.coef_table(zeros), clm.coef_table(gappy))
    for weights, message in [
        (-mixed.w, "negative"),
        (0 * mixed.w, "all zero"),
        ([1, 2], "2 weights"),
        ("a", "numeric"),
    ]:
        with refused(message):
            clm.lm("y ~ x", mixed, weights=weights)
    with refused("needs weights="):
        zeros.predict({"x": 3}, interval="prediction")


def test_options_are_checked(mixed):
    fit = clm.lm("y ~ x", mixed)
    for message, call in {
        "level=0.95": lambda: fit.confint(level=95),
        "Did you mean 'prediction'": lambda: fit.predict(interval="predict"),
        "Did you mean 'HC3'": lambda: clm.vcov(fit, cov="hc3"),
        "Give lags": lambda: clm.vcov(fit, cov="newey-west"),
        "folds must": lambda: clm.cross_validate(fit, folds=1),
        "nsim must": lambda: clm.simulate(fit, 10**12, rng=1),
        "needs a model": lambda: clm.anova(mixed),
        "formula comes first": lambda: clm.lm(mixed, "y ~ x"),
        "too large": lambda: clm.lm("I(y * 1e200) ~ x", mixed),
    }.items():
        with refused(message):
            call()


def test_the_fit_and_the_callers_data_cannot_change_each_other(mixed):
    data = {name: column.to_numpy(copy=True) for name, column in mixed.items()}
    fit = clm.lm("y ~ x + log(w) + gap + a", data, weights=data["w"])
    pd.testing.assert_frame_equal(pd.DataFrame(data), mixed)
    twin = clm.lm(fit.formula, mixed, weights="w")
    for column in data.values():
        column[:] = column[0]
    for result in (fit.coef, fit.residuals, fit.fitted, clm.model_matrix(fit)):
        result.iloc[:] = 0
    with pytest.raises(AttributeError):
        fit.rse = 1
    for verb in (clm.coef_table, clm.influence, lambda f: clm.step(f).coef):
        assert verb(pickle.loads(pickle.dumps(fit))).equals(verb(twin))


def test_anova_judges_nesting_by_the_columns_not_their_names(mixed):
    line, parabola = clm.lm("y ~ x", mixed), clm.lm("y ~ poly(x, 2)", mixed)
    assert_allclose(clm.anova(line, parabola)["f_value"][2], parabola.t_value.iloc[2] ** 2)
    assert clm.anova(parabola, line)["df"][2] == -1
    for message, other in {
        "not nested": clm.lm("y ~ x + z", mixed.assign(x=mixed.w)),
        "different rows": clm.lm("y ~ x + gap", mixed),
        "response": clm.lm("log(y) ~ x + z", mixed),
        "weights": clm.lm("y ~ x + z", mixed, weights="w"),
    }.items():
        with refused(message):
            clm.anova(line, other)


def test_step_keeps_the_rows_of_the_first_model(mixed):
    chosen = clm.step(clm.lm("y ~ x + gap + z", mixed), criterion="bic")
    assert (chosen.formula, chosen.nobs, chosen.n_dropped) == ("y ~ x + z", 57, 3)
    assert_allclose(chosen.coef, clm.lm("y ~ x + z", mixed.dropna()).coef)


def test_predictions_keep_their_rows_and_warn_when_the_data_is_silent(mixed):
    new = pd.DataFrame({"x": [3, None, 4], "a": ["oak", "elm", None]}, index=list("pqr"))
    found = clm.lm("y ~ x + a", mixed).predict(new, interval="confidence")
    assert found.isna().all(axis=1).to_dict() == {"p": False, "q": True, "r": True}
    with warned("Extrapolation in row 1"):
        clm.lm("y ~ x", mixed).predict({"x": [5, 50]})
    with warned("Aliased.*sum"):
        aliased = clm.lm("y ~ x + z + sum", mixed)
    with warned("cannot support a prediction for row 1:"):
        aliased.predict({"x": 4, "z": 5, "sum": [9, 12]})


def test_arrays_give_the_formulas_fit(mixed):
    X, expected = mixed[["x", "z"]], clm.lm("y ~ x + z - 1", mixed)
    for predictors in (X, X.to_numpy(), X.to_numpy().tolist()):
        fit = clm.lm_fit(predictors, mixed.y.tolist(), intercept=False)
        assert_allclose(clm.coef_table(fit), clm.coef_table(expected))
        assert_allclose(fit.predict(X.to_numpy()[:2])["fit"], expected.fitted[:2])
    with refused("2 columns of X"):
        fit.predict([[1, 2, 3]])
    with refused("different numbers of rows"):
        clm.lm_fit(X, [1, 2])


def test_a_fit_to_arrays_predicts_its_own_rows_whatever_they_hold(mixed):
    days = pd.Series(pd.date_range("2024-01-01", periods=60))
    unnamed = pd.DataFrame(mixed[["x", "z"]].to_numpy())
    dummies = pd.get_dummies(mixed.a, drop_first=True)
    for X, rows in [
        (days, days),
        (days.to_numpy(), days),
        (mixed.a, mixed.a),
        (unnamed[[1, 0]], unnamed),
        (unnamed.to_numpy(), mixed[["x", "z"]]),
        (dummies, dummies.to_numpy(int)),
    ]:
        fit = clm.lm_fit(X, mixed.y)
        assert_allclose(fit.predict(rows)["fit"], fit.fitted)


def test_a_number_is_not_taken_for_a_date(mixed):
    days = pd.date_range("2024-01-01", periods=60)
    fit = clm.lm("y ~ day", mixed.assign(day=days))
    with refused("day was a date"):
        fit.predict({"day": 2024})
    line = clm.plot_fit(fit, interval="both", span=days[[5, 9]]).lines[0]
    assert line.get_xdata()[0] == date2num(days[5])


def test_the_extrapolation_warning_is_true_of_a_gap_in_the_middle():
    x = np.array([0, 0.1, 0.2, 0.3, 9.7, 9.8, 9.9, 10])
    fit = clm.lm("y ~ poly(x, 2)", {"x": x, "y": [1, 3, 2, 4, 6, 5, 8, 7]})
    with pytest.warns(clm.CourseWarning, match="say less about the mean there than at any"):
        middle = fit.predict({"x": x.mean()}, std_error=True)
    assert middle["std_error"][0] > fit.predict(std_error=True)["std_error"].max()
