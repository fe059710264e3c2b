"""A fit's own covariance is used everywhere, stays with its rows, and says what it cannot give."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import course_lm as clm
from course_lm.formula import storage


@pytest.fixture
def panel():
    rng, firm = np.random.default_rng(1), np.repeat(np.arange(30), 6)
    data = pd.DataFrame({"firm": firm, "year": rng.integers(12, size=180)})
    data = data.assign(x=rng.normal(size=180), z=rng.normal(size=180), w=rng.uniform(1, 3, 180))
    data = data.assign(g=np.array(["a", "b", "c"])[firm % 3], size=rng.normal(size=30)[firm])
    return data.assign(y=data.x + firm % 3 + rng.normal(size=30)[firm] + rng.normal(size=180))


CALLS = [
    lambda f, **o: f.coef_table(**o),
    lambda f, **o: f.confint(**o),
    lambda f, **o: f.vcov(**o),
    lambda f, **o: f.anova(type=2, **o),
    lambda f, **o: f.anova(type=3, **o),
    lambda f, **o: f.predict(interval="confidence", **o),
    lambda f, **o: f.pairwise("g", against="a", **o),
    lambda f, **o: f.marginal_slopes("x", **o),
    lambda f, **o: f.delta_method("x / gb", **o),
    lambda f, **o: f.linear_hypothesis("x", **o).p_value,
    lambda f, **o: f.model_table(**o).body,
    lambda f, **o: f.summary(**o).coefficients,
]


@pytest.mark.parametrize("call", CALLS)
def test_a_fit_uses_its_own_covariance_unless_a_call_gives_another(panel, call):
    plain = clm.lm("y ~ g * x", panel)
    own = pickle.loads(pickle.dumps(clm.lm("y ~ g * x", panel, cov="cluster", cluster="firm")))
    assert str(call(own)) == str(call(plain, cov="cluster", cluster=panel.firm))
    assert str(call(own, cov="classical")) == str(call(plain)) != str(call(own))


def test_a_new_model_from_a_fit_keeps_its_covariance(panel):
    expected = clm.lm("y ~ x", panel[20:], cluster=["firm", "year"]).std_error
    for cluster in (["firm", "year"], panel[["firm", "year"]], [panel.firm.to_numpy(), "year"]):
        fit = clm.lm("y ~ x + z", panel, cluster=cluster)
        assert_allclose(fit.update(". ~ . - z", panel[20:][::-1]).std_error, expected)
    chosen = clm.lm("y ~ x + z", panel[20:], cluster=["firm", "year"]).step(criterion="bic")
    assert_allclose(chosen.std_error, expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f, d: f.anova(), "type=2"),
        (lambda f, d: f.bootstrap(9), "independent"),
        (lambda f, d: f.permutation_test("x", 9), "independent"),
        (lambda f, d: f.predict(interval="prediction"), "prediction interval"),
        (lambda f, d: f.plot_fit(interval="prediction"), "prediction interval"),
        (lambda f, d: f.anova(clm.lm("y ~ 1", d)), "errors differ"),
        (lambda f, d: clm.lm("y ~ x", d, cluster="frim"), "Did you mean 'firm'"),
        (lambda f, d: clm.lm("y ~ x", d, cluster=["firm", "year", "g"]), "one column or two"),
    ],
)
def test_what_a_clustered_fit_cannot_do_is_refused(panel, call, message):
    with pytest.raises(clm.CourseError, match=message):
        call(clm.lm("y ~ x", panel, cluster="firm"), panel)


@pytest.mark.parametrize("option", ["weights", "cluster"])
def test_values_are_never_matched_to_other_rows_by_a_reset_index(panel, option):
    column = panel.w if option == "weights" else panel.firm
    fit = clm.lm("y ~ x + g", panel, **{option: column.to_numpy()})
    some = panel[panel.x > 0]
    for moved in (some, panel.sort_values("x"), panel.sort_values(["firm", "x"])):
        with pytest.raises(clm.CourseError, match=f"{option}.*reset_index"):
            fit.update(". ~ .", moved.reset_index(drop=True))
    with pytest.raises(clm.CourseError, match=f"{option}.*reset_index"):
        clm.lm("y ~ x", some.reset_index(drop=True), **{option: column})
    changed = some.assign(y=some.y**2)  # x still shows that these are the same rows
    expected = clm.lm(fit.formula, changed, **{option: column.name})
    assert_allclose(fit.update(". ~ .", changed).std_error, expected.std_error)


@pytest.mark.filterwarnings("ignore:Aliased")
@pytest.mark.parametrize(
    "call",
    [
        clm.coef_table,
        clm.confint,
        clm.vcov,
        clm.summary,
        clm.model_table,
        lambda fit: fit.pairwise("g"),
        lambda fit: fit.marginal_means("g"),
        lambda fit: fit.linear_combination("b - a", means="g"),
        lambda fit: fit.predict(interval="confidence"),
    ],
)
def test_a_model_with_a_parameter_for_each_cluster_has_no_errors(panel, call):
    with pytest.warns(clm.CourseWarning, match="cannot be estimated"):
        fit = clm.lm("y ~ g + factor(firm)", panel, cluster="firm")
    assert fit.p_value.isna().all()
    with pytest.warns(clm.CourseWarning, match="cannot be estimated"):
        assert "a parameter for each cluster" in " ".join(str(call(fit)).split())


def test_the_errors_of_clusters_own_parameters_are_not_to_be_used(panel):
    fit = clm.lm("y ~ x + factor(firm)", panel, cluster="firm")
    assert "Do not use the standard error of '(Intercept)', 'factor(firm)1'" in str(fit.confint())
    assert "Do not use" not in str(fit.marginal_slopes("x"))
    assert [row[1].count("*") for row in fit.model_table(stars=True, omit=[]).body[:4:2]] == [0, 3]
    assert [row[0] for row in fit.model_table().body] == ["x", ""]
    assert "Do not use" not in str(clm.lm("y ~ x + g", panel, cluster="firm").summary())


def test_very_few_clusters_are_named(panel):
    with pytest.warns(clm.CourseWarning, match="only 3 clusters"):
        fit = clm.lm("y ~ x", panel, cluster="g")
    for shown in (fit.summary(), fit.coef_table(), fit.model_table(), fit.anova(type=2)):
        assert "only 3 clusters" in " ".join(str(shown).split())


def test_one_term_that_cannot_be_tested_leaves_the_others(panel):
    fit = clm.lm("y ~ x + factor(firm)", panel, cluster="firm")
    with pytest.warns(clm.CourseWarning, match="no test of 'factor\\(firm\\)'"):
        table = fit.anova(type=2)
    assert_allclose(table["p_value"], [fit.p_value["x"], np.nan, np.nan])


@pytest.mark.filterwarnings("ignore::course_lm.CourseWarning")
@pytest.mark.parametrize(
    "formula", ["y ~ I(x + 1e6) + size + factor(firm)", "y ~ 0 + factor(firm)"]
)
@pytest.mark.parametrize(
    "options", [{"cov": "HC1"}, {"cluster": "firm"}, {"cluster": ["year", "g"]}]
)
def test_a_wide_factor_stored_once_gives_the_same_covariance(panel, monkeypatch, formula, options):
    in_full = clm.lm(formula, panel, weights="w", **options)
    monkeypatch.setattr(storage, "SMALL", 0)
    grouped = clm.lm(formula, panel, weights="w", **options)
    assert not isinstance(grouped.sample.xy, np.ndarray)
    assert_allclose(grouped.vcov(), in_full.vcov(), rtol=1e-6, atol=1e-9)
    assert grouped.confint().attrs == in_full.confint().attrs


def test_coefficients_that_depend_on_the_dropped_column_are_marked(panel):
    with pytest.warns(clm.CourseWarning, match=r"confounded: size, factor\(firm\)\."):
        fit = clm.lm("y ~ x + size + factor(firm)", panel)
    with pytest.warns(clm.CourseWarning):
        other = clm.lm("y ~ x + factor(firm) + size", panel)
    moved = (fit.coef - other.coef.fillna(0)).abs().loc[lambda gap: gap > 1e-9].index
    assert set(fit.coef_table().attrs["marked"]) == set(moved)
    for shown in (fit, fit.summary(), fit.confint().round(2), fit.model_table(stars=True)):
        lines = {line.split()[0]: line for line in str(shown).splitlines() if line.strip()}
        assert "†" in lines["size"]
        assert "†" not in lines["x"]
    assert not any("†*" in row[1] for row in fit.model_table(stars=[0.999]).body)
    assert "size †" in fit.coef_table()._repr_html_()


def test_rows_that_come_back_in_an_update_have_their_clusters(panel):
    data = panel.assign(z=panel.z.where(panel.x > -1))
    updated = clm.lm("y ~ x + z", data, cluster=data.firm).update(". ~ . - z", data)
    assert_allclose(updated.std_error, clm.lm("y ~ x", data, cluster="firm").std_error)
    merged = (data.firm // 2).rename("firm")  # the same name, but not the same clusters
    updated = clm.lm("y ~ x + w", data, cluster=merged).update(". ~ . - w", data)
    assert_allclose(updated.std_error, clm.lm("y ~ x", data, cluster=merged).std_error)


@pytest.mark.filterwarnings("ignore::course_lm.CourseWarning")
def test_a_joint_test_or_region_with_no_covariance_is_refused(panel):
    fit = clm.lm("y ~ g", panel, cluster="g")
    with pytest.raises(clm.CourseError, match="too few clusters"):
        fit.linear_hypothesis(["gb", "gc"])
    with pytest.raises(clm.CourseError, match="cannot be estimated"):
        fit.plot_confidence_region()


def test_residuals_that_add_to_zero_by_chance_raise_no_doubt():
    data = {"y": [-1, 1] * 8 + [2, 3, -2, -3], "g": np.repeat(range(10), 2)}
    assert not clm.lm("y ~ 1", data, cluster="g").coef_table().attrs
