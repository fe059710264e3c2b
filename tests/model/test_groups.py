"""Means, slopes and pairs: thresholds, notes, refusals, and the two largest-t distributions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

import course_lm as clm
from course_lm.model.largest_t import dunnett_tail, tukey_tail


@pytest.mark.parametrize(("n_means", "df"), [(3, 1), (3, 48), (10, 5), (80, 2000), (300, 12)])
def test_tukeys_distribution_is_scipys(n_means, df):
    t = np.array([0.3, 1.5, 3, 5.5])
    theirs = stats.studentized_range.sf(np.sqrt(2) * t, n_means, df)
    assert_allclose(tukey_tail(n_means, df)(t), theirs, rtol=2e-6, atol=1e-10)


@pytest.mark.parametrize("df", [1, 7, 10**6])
def test_for_two_means_tukeys_distribution_is_t_far_into_the_tail(df):
    t = np.array([0.1, 2, 8])
    assert_allclose(tukey_tail(2, df)(t), 2 * stats.t.sf(t, df), rtol=1e-6)


@pytest.mark.parametrize(("count", "df"), [(2, 5), (5, 60), (25, 100)])
def test_dunnetts_distribution_is_the_integral_for_equal_groups(count, df):
    z, s = np.linspace(-8, 8, 400)[:, None], np.linspace(0, 4, 800)

    def exact(t):  # given the control's mean z and the RSE s, the comparisons are independent
        inside = stats.norm.cdf(z + 2**0.5 * t * s) - stats.norm.cdf(z - 2**0.5 * t * s)
        density = stats.norm.pdf(z) * stats.chi.pdf(s, df, scale=df**-0.5)
        return 1 - integrate.trapezoid(integrate.trapezoid(density * inside**count, s), z[:, 0])

    t = np.array([1, 2, 3, 4.0])
    ours = dunnett_tail((np.eye(count) + 1) / 2, df)(t)
    assert_allclose(ours, list(map(exact, t)), atol=1.5e-3, rtol=0)
    assert_allclose(ours, list(map(exact, t)), rtol=0.05)


def test_dunnetts_comparisons_are_scipys(mixed):
    ours = clm.lm("y ~ a", mixed).pairwise("a", against="elm")
    groups = {name: rows.y for name, rows in mixed.groupby("a")}
    others = [groups[label.removesuffix(" - elm")] for label in ours.index]
    theirs = stats.dunnett(*others, control=groups["elm"], random_state=1)
    assert_allclose(ours["p_value"], theirs.pvalue, atol=1e-3)
    assert_allclose(ours["lower"], theirs.confidence_interval().low, atol=0.02)


@pytest.mark.parametrize("term", ["I(x > 3)", "cut(x, 3)", "ifelse(x > 3, 'hi', 'lo')"])
@pytest.mark.parametrize("rest", ["b * {} + z", "0 + x + b * {}"])
def test_a_threshold_is_the_factor_that_a_column_would_be(mixed, term, rest):
    fit = clm.lm(f"y ~ {rest.format(term)}", mixed)
    cell = clm.lm(f"y ~ 0 + {term}", mixed).model_matrix().to_numpy().argmax(axis=1)
    plain = clm.lm(f"y ~ {rest.format('factor(k)')}", mixed.assign(k=cell))
    assert_allclose(fit.pairwise("b"), plain.pairwise("b"))
    label = next(name for name in fit.recipe.levels if name != "b")
    assert_allclose(fit.pairwise(label, by="b"), plain.pairwise("k", by="b"))


@pytest.mark.parametrize(
    ("terms", "at"),
    [
        ("I(x > 3)", None),
        ("I(x > 3)", {"x": 3}),
        ("cut(x, 3)", None),
        ("floor(x)", None),
        ("I(x > mean(x))", None),
        ("x + ifelse(x > 3, 1, 0)", {"x": [1, 3]}),
        ("x + pmax(x - 3, 0)", {"x": 3}),
    ],
)
def test_a_step_or_a_corner_has_no_slope(mixed, terms, at):
    with pytest.raises(clm.CourseError, match="x has no slope.*pairwise"):
        clm.lm(f"y ~ {terms} + z", mixed).marginal_slopes("x", at=at)


def test_each_side_of_a_threshold_has_its_own_slope(mixed):
    fit = clm.lm("y ~ x * I(x > 3)", mixed)
    sides = [clm.lm("y ~ x", rows).coef["x"] for _, rows in mixed.groupby(mixed.x > 3)]
    assert_allclose(fit.marginal_slopes("x", by="I(x>3)")["estimate"], sides)
    assert_allclose(fit.marginal_slopes("x", at={"x": [2, 4]})["estimate"], sides)
    parabola = clm.lm("y ~ x + I(x^2)", mixed)
    assert_allclose(parabola.marginal_slopes("x", at={"x": 0})["estimate"], parabola.coef["x"])


def test_tables_say_where_they_test_and_what_they_average_over(mixed):
    fit = clm.lm("y ~ a * b + b * x", mixed)
    assert "b is tested at x = 0" in str(fit.anova(type=3))
    assert "tested at" not in str(fit.anova(type=2)) + str(clm.lm("y ~ a * b", mixed).anova(type=3))
    assert "interaction of a with b" in str(fit.pairwise("a").round(2))
    assert "interaction" not in str(fit.pairwise("a", by="b"))


def test_a_long_note_hides_no_column_and_stays_text(mixed):
    name = "<b>a very long name for a predictor, as a survey would give it"
    table = clm.lm(f"y ~ a + `{name}`", mixed.assign(**{name: mixed.x})).marginal_means("a")
    assert "..." not in str(table)
    assert "&lt;b&gt;a very long" in table._repr_html_()


def test_a_level_that_is_a_number_needs_backticks(mixed):
    fit = clm.lm("y ~ factor(k)", mixed.assign(k=np.arange(len(mixed)) % 3 + 1))
    means = fit.marginal_means("k")["estimate"]
    contrast = fit.linear_combination("(`1` + `2`) / 2 - `3`", means="k")
    assert_allclose(contrast["estimate"], means @ [0.5, 0.5, -1])
    with pytest.raises(clm.CourseError, match="backticks"):
        fit.linear_combination("(1 + 2) / 2 - 3", means="k")
    assert fit.pairwise("k", against=2).index.tolist() == ["1 - 2", "3 - 2"]


@pytest.mark.filterwarnings("ignore:Aliased")
def test_an_empty_cell_of_crossed_factors_is_not_taken_for_nesting(mixed):
    fit = clm.lm("y ~ a * b", mixed[(mixed.a != "oak") | (mixed.b != "wet")])
    with pytest.warns(clm.CourseWarning, match="cannot support an estimate of 'oak'"):
        assert np.isnan(fit.marginal_means("a").loc["oak", "estimate"])


@pytest.mark.parametrize(
    ("response", "call", "message"),
    [
        ("sqrt(y)", lambda f: f.pairwise("a", original_scale=True), "plain log"),
        ("log(y + 1)", lambda f: f.pairwise("a", original_scale=True), "plain log"),
        ("log(y)", lambda f: f.pairwise("a", slope="x", original_scale=True), "formula's scale"),
        ("I((y - 38)^2)", lambda f: f.predict(original_scale=True), "both sides of zero"),
        ("I(1 / (y - 38))", lambda f: f.predict(original_scale=True), "both sides of zero"),
        ("y", lambda f: f.pairwise("a", against="oka"), "Did you mean 'oak'"),
        ("y", lambda f: f.pairwise("a", adjust="dunnett"), "against="),
        ("y", lambda f: f.pairwise("a", by="a"), "not also in by"),
        ("y", lambda f: f.pairwise("a", at={"a": "oak"}), "too few"),
        ("y", lambda f: f.levene_test("x"), "three rows"),
    ],
)
def test_what_has_no_answer_is_refused(mixed, response, call, message):
    with pytest.raises(clm.CourseError, match=message):
        call(clm.lm(f"{response} ~ a * x", mixed))


def test_a_mean_that_no_response_could_give_is_nan():
    data = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1, 1.4, 2.6, 9]})
    with pytest.warns(clm.CourseWarning) as caught:
        far = clm.lm("I(1 / y) ~ x", data).predict({"x": 9}, original_scale=True)
    assert far["fit"].isna().all()
    assert "original scale" in str(caught[-1].message)


def test_slopes_that_the_formula_makes_equal_are_not_compared(mixed):
    with pytest.raises(clm.CourseError, match=r"same slope.*a \* x"):
        clm.lm("y ~ a + b * x", mixed).pairwise("a", slope="x")
    fit = clm.lm("y ~ x * I(x > 3)", mixed)
    assert_allclose(fit.pairwise("I(x > 3)", slope="x")["estimate"], fit.coef.iloc[-1])


@pytest.mark.filterwarnings("ignore:Aliased")
def test_an_empty_cell_above_a_nested_factor_is_not_skipped(mixed):
    data = mixed[(mixed.a != "oak") | (mixed.b != "wet")]
    fit = clm.lm("y ~ a * b + plot", data.assign(plot=data.a + data.b + data.ok.astype(str)))
    with pytest.warns(clm.CourseWarning, match="cannot support an estimate of 'oak'"):
        assert fit.marginal_means("a")["estimate"].isna().sum() == 1


def test_a_difference_is_not_taken_for_a_level_that_is_spelled_so():
    fit = clm.lm("y ~ g", {"y": [1, 2, 4, 5, 9, 10], "g": ["a", "a", "b", "b", "a - b", "a - b"]})
    assert_allclose(fit.linear_combination(["a - b", "`a - b`"], means="g")["estimate"], [-3, 9.5])


@pytest.mark.parametrize("slip", ["(`5` + `10`) / 2 - 0", "`10` - 5", "0.5 * 5 + 0.5 * 10 - `0`"])
def test_a_level_that_is_a_number_is_not_taken_for_a_constant(slip):
    fit = clm.lm("y ~ factor(dose)", {"y": [1, 3, 4, 6, 8, 10], "dose": [0, 0, 5, 5, 10, 10]})
    with pytest.raises(clm.CourseError, match="also a level. Put backticks"):
        fit.linear_combination(slip, means="dose")
    meant = fit.linear_combination(["(`5` + `10`) / 2 - `0`", "5 * `10` - 3"], means="dose")
    assert_allclose(meant["estimate"], [(5 + 9) / 2 - 2, 5 * 9 - 3])


def test_means_say_when_they_cross_thresholds_that_cannot_meet(mixed):
    fit = clm.lm("y ~ I(x > 2) + I(x > 4)", mixed)
    crossed = fit.marginal_means("I(x > 2)")
    assert crossed["estimate"]["FALSE"] != pytest.approx(mixed.y[mixed.x <= 2].mean())
    assert "combinations that no row has" in " ".join(crossed.attrs["notes"])
    at_one = fit.marginal_means("x", at={"x": 1})
    assert_allclose(at_one["estimate"], mixed.y[mixed.x <= 2].mean())
    apart = clm.lm("y ~ I(x > 3) + I(z > median(z))", mixed).marginal_means("I(x > 3)")
    assert "combinations" not in str(at_one) + str(apart)


@pytest.mark.parametrize("type", [1, 2, 3])
def test_with_no_intercept_a_table_says_that_it_tests_the_means_against_zero(type):
    data = {"y": [9, 11, 9, 11], "g": ["a", "a", "b", "b"], "x": [1, 2, 3, 5]}
    table = clm.lm("y ~ 0 + g", data).anova(type=type)
    assert_allclose(table["sum_sq"]["g"], 4 * 10**2)  # though both groups have the mean 10
    assert "g is about whether its means are all zero" in " ".join(table.attrs["notes"])
    for formula in ("y ~ g", "y ~ 0 + x"):
        assert "intercept" not in str(clm.lm(formula, data).anova(type=type))


def test_a_table_says_why_a_confounded_term_has_no_test(mixed):
    with pytest.warns(clm.CourseWarning, match="confounded: a, plot"):
        table = clm.lm("y ~ a + plot", mixed.assign(plot=mixed.a + mixed.b)).anova(type=2)
    assert table["p_value"].isna().tolist() == [True, False, True]
    assert "There is no test of a: the other terms" in " ".join(table.attrs["notes"])
