"""An error's advice leads somewhere."""

import pytest

import course_lm as clm


@pytest.fixture
def data(mixed):
    odd = {"Height (cm)": mixed.y, "my y": mixed.y, "a-b": mixed.z, "2nd": mixed.z}
    return mixed[["y", "x", "a"]].assign(**odd)


@pytest.mark.parametrize(
    "formula", ["Height (cm) ~ x", "my y ~ x + 2nd", "y ~ a-b", "y ~ '2nd'", "log(my y) ~ `2nd`"]
)
def test_the_formula_with_backticks_that_is_offered_works(data, formula):
    with pytest.raises(clm.CourseError, match="needs backticks") as raised:
        clm.lm(formula, data.assign(**{"my y": data.y.abs() + 1}))
    offered = str(raised.value).partition("name: ")[2].partition("\n")[0]
    assert clm.lm(offered, data.assign(**{"my y": data.y.abs() + 1})).nobs > 10


@pytest.mark.parametrize(
    ("call", "said", "not_said"),
    [
        (lambda d: clm.lm("y ~ x + (1 | a)", d), "random effect", "I("),
        (lambda d: clm.lm("y ~ (x || a)", d), "factor(a)", "I("),
        (lambda d: clm.lm("d$y ~ d$x", d), "name alone: y", "backticks"),
        (lambda d: clm.lm("y ~ d['my y']", d), "name alone: `my y`", "no meaning"),
        (lambda d: clm.lm("y ~ cosh(x)", d), "'cos'", "Did you mean"),
        (lambda d: clm.lm("y ~ ln(x)", d), "Did you mean 'log'", "choices"),
        (lambda d: clm.vcov(clm.lm("y ~ x", d), cov="HAC"), "'newey-west'", "Did you mean"),
        (lambda d: clm.vcov(clm.lm("y ~ x", d), cov="HC4"), "'HC3'", "Did you mean"),
        (lambda d: clm.vcov(clm.lm("y ~ x", d), cov="hc3"), "Did you mean 'HC3'", "choices"),
        (lambda d: clm.plot_fit(clm.lm("y ~ a", d), interval="both"), "no numeric", "choices"),
        (lambda d: clm.lm("y ~ x + a", d).predict({"x": 1}), "The levels of a are", "'x'"),
        (lambda d: clm.lm("CABIN ~ .", clm.load_data("lakes")), ". - LAKE", "more rows"),
    ],
)
def test_advice_names_the_cause_and_no_other_method(data, call, said, not_said):
    with pytest.raises(clm.CourseError) as raised:
        call(data)
    assert said in str(raised.value)
    assert not_said not in str(raised.value)
