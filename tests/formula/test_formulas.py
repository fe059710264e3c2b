"""What formulas accept, remember and refuse. Agreement with R is in tests/reference."""

import datetime
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_lm as clm


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ x + x^2", r"I\(x\^2\)"),
        ("y ~ summ", "Did you mean 'sum'"),
        ("y ~ C(a)", "Did you mean 'factor'"),
        ("y ~ np.log(x)", r"cannot call np.log\(\)"),
        ("y ~ __import__('os')", "cannot call"),
        ("y ~ (x + z", r"a \) to close"),
        ("y ~ x z", "backticks"),
        ("y ~ x %o% a", "%o% has no meaning"),
        ("y ~ x > 2", r"I\(x > 2\)"),
        ("y ~ 2 * x", "cannot be a term"),
        ("y ~ x:1", "cannot be a term"),
        ("y ~ I(1 < x < 3)", "chained"),
        ("y ~ I(x:z)", "multiply with"),
        ("y ~ y + x", "also be a predictor"),
        ("~ x", "needs a response"),
        ("y", "expected a ~"),
        ("y ~ 0", "nothing to fit"),
        ("a ~ x", "response a must be one numeric"),
        ("y ~ log(a)", "numeric"),
        ("y ~ mean(x)", "single value"),
        ("y ~ log(x - 2)", "undefined.*rows"),
        ("y ~ I(log(x - 2) > 0)", "undefined"),
        ("y ~ I(1/w0)", "infinite in rows 6, 20"),
        ("y ~ I(gap - mean(gap))", "na.rm"),
        ("y ~ poly(gap, 2)", "missing"),
        ("y ~ poly(g, 3)", "distinct"),
        ("y ~ log(x, bass = 2)", "bass"),
        ("y ~ relevel(a, ref = 'fir')", "no level 'fir'"),
        ("y ~ " + "(" * 60 + "x" + ")" * 60, "nested more than"),
        ("y ~ " + "x + " * 20_000 + "x", "limit is 50,000"),
        ("y ~ .^20 * log(x)", "2,000 terms|too many terms"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_formula_is_refused_by_name(mixed, formula, message):
    with pytest.raises(clm.CourseError, match=message):
        clm.lm(formula, mixed)


def test_an_error_underlines_its_place(mixed):
    with pytest.raises(clm.CourseError) as caught:
        clm.lm("y ~ x + log(zz)", mixed)
    assert str(caught.value).splitlines()[1:] == ["  y ~ x + log(zz)", "              ^^"]


def test_an_id_used_as_a_factor_is_refused_before_any_matrix_is_made():
    data = {"y": np.arange(50_000.0), "id": [f"p{i}" for i in range(50_000)]}
    with pytest.raises(clm.CourseError, match="id alone has 50,000 levels"):
        clm.lm("y ~ id", data)
    huge = pd.DataFrame({"y": np.arange(60_000) % 7, "x": np.arange(60_000)})
    for ids in (huge.x, huge.x.astype(str), huge.x.astype("category")):
        with pytest.raises(clm.CourseError, match="60,000 levels"):
            clm.lm("y ~ factor(id)", huge.assign(id=ids))
        assert clm.lm("y ~ . - id", huge.assign(id=ids)).rank == 2
    with pytest.raises(clm.CourseError, match="cells"):
        clm.lm("y ~ factor(g)", {"y": np.ones(400_000), "g": np.arange(400_000) % 1900})


@pytest.mark.parametrize(
    "spell", [str, lambda v: str(v).replace(".", ","), lambda v: f"{v}%", lambda v: f"{v}mm"]
)
def test_numbers_stored_as_text_never_become_dummies(mixed, spell):
    with pytest.raises(clm.CourseError, match="numbers stored as text"):
        clm.lm("y ~ x", mixed.assign(x=mixed.x.map(spell)))


def test_bands_and_long_ids_are_levels(mixed):
    bands, ids = ["<18", "18-65", ">65"] * 20, [4 * 10**15 + i for i in (1, 2, 9)] * 20
    assert clm.lm("y ~ band", mixed.assign(band=bands)).rank == 3
    assert clm.lm("y ~ factor(i)", mixed.assign(i=ids)).rank == 3


def test_the_cell_that_made_a_column_text_is_named(mixed):
    with pytest.raises(clm.CourseError, match="because of 'l4'"):
        clm.lm("y ~ x", mixed.assign(x=[*mixed.x[1:], "l4"]))


def test_a_duplicate_column_is_refused_only_when_used(mixed):
    doubled = pd.concat([mixed, mixed.z], axis=1)
    assert clm.lm("y ~ x", doubled).rank == 2
    with pytest.raises(clm.CourseError, match="duplicate columns named 'z'"):
        clm.lm("y ~ z", doubled)


@pytest.mark.parametrize(
    "convert",
    [
        lambda d: d.to_dict("list"),
        lambda d: d.convert_dtypes(),
        lambda d: d.astype(object),
        lambda d: d.set_axis([7] * len(d)),
        lambda d: pl.DataFrame(d.to_dict("list")).fill_nan(None),
    ],
)
def test_every_kind_of_table_gives_the_same_fit(mixed, convert):
    formula = "y ~ x + a + ok + gap + factor(g)"
    pd.testing.assert_series_equal(
        clm.lm(formula, convert(mixed)).coef, clm.lm(formula, mixed).coef
    )


def test_categories_keep_their_order_and_lose_unused_levels(mixed):
    order = ["oak", "fir", "elm", "Ash"]
    in_pandas = mixed.assign(a=pd.Categorical(mixed.a, order, ordered=True))
    in_polars = pl.DataFrame(
        {"y": mixed.y.tolist(), "a": pl.Series(mixed.a.tolist(), dtype=pl.Enum(order))}
    )
    for data in (in_pandas, in_polars):
        assert clm.lm("y ~ a", data).coef.index.tolist() == ["(Intercept)", "aelm", "aAsh"]


def test_dates_count_days_since_1970():
    days = [datetime.date(1970, 1, day) for day in (2, 3, 11)]
    for column in (days, pd.to_datetime(days), pl.Series(days)):
        fit = clm.lm("y ~ day", {"y": [1, 3, 2], "day": column})
        assert clm.model_matrix(fit)["day"].tolist() == [1, 2, 10]


def test_large_integers_do_not_wrap_round():
    fit = clm.lm("y ~ k:m", {"y": [1, 3, 2], "k": [4 * 10**9] * 3, "m": [4 * 10**9, 1, 2]})
    assert clm.model_matrix(fit)["k:m"][0] == 1.6e19


def test_labels_are_spelled_as_r_prints_them(mixed):
    data = mixed.rename(columns={"z": "my z", "w": "class", "x": "größe"})
    fit = clm.lm("y ~ I(größe**2) + log(`my z`+1e5) + I(class/.50)", data)
    assert fit.coef.index[1:].tolist() == ["I(größe^2)", "log(`my z` + 1e+05)", "I(class/0.5)"]


@pytest.mark.parametrize(
    "terms",
    ["scale(x)", "poly(x, 3)", "I((x - mean(x))/sd(x))", "relevel(a, 'oak')", "factor(g):scale(z)"],
)
def test_transforms_remember_their_training_values(mixed, terms):
    fit = clm.lm(f"y ~ {terms}", mixed)
    assert_allclose(fit.predict(mixed.iloc[[4]])["fit"], fit.fitted[[4]])


def test_new_data_must_be_of_the_kind_that_was_fitted(mixed):
    fit = clm.lm("y ~ x + a", mixed)
    with pytest.raises(clm.CourseError, match="not seen the level 'fir'"):
        fit.predict({"x": 3, "a": "fir"})
    with pytest.raises(clm.CourseError, match="x was numeric"):
        fit.predict({"x": "3", "a": "oak"})


PIECES = [*"xzawy.01+-*/:^()(), ~`'=<&!", "2", "I(", "log(", "poly(", "factor(", "scale(", "gap"]
PIECES += ["relevel(", "mean(", "sd(", "TRUE", "1e999", "ok", "'oak'", "==", "pi"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map(lambda p: "y ~ " + "".join(p)) | st.text())
def test_any_string_gives_a_fit_or_a_course_error(formula):
    rng = np.random.default_rng(0)
    data = dict(zip("xzwy", rng.uniform(1, 2, (4, 12)), strict=True))
    data |= {"a": ["oak", "elm"] * 6, "ok": [True, False, False] * 4, "gap": [None, *range(11)]}
    with warnings.catch_warnings(action="ignore", category=clm.CourseWarning):
        try:
            assert clm.lm(formula, data).rank >= 1
        except clm.CourseError as error:
            assert str(error)
