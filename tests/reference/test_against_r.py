"""Compare with R's stored answers. make_answers.R writes them from cases.tsv."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import course_lm as clm

HERE = Path(__file__).parent
CASES = pd.read_csv(HERE / "cases.tsv", sep="\t", quoting=3, keep_default_na=False)
ANSWERS = json.loads((HERE / "answers.json").read_text("utf-8"))
pytestmark = pytest.mark.filterwarnings("ignore:Aliased")


def cases(*depths):
    pairs = zip(CASES.itertuples(), ANSWERS, strict=True)
    chosen = [
        pytest.param(c, r, id=f"{c.Index}: {c.formula}") for c, r in pairs if c.depth in depths
    ]
    return pytest.mark.parametrize(("case", "r"), chosen)


def fit_of(case):
    own = HERE / f"{case.data}.csv"
    data = pd.read_csv(own) if own.exists() else clm.load_data(case.data)
    if case.rows != "all":
        data = data.iloc[[int(row) - 1 for row in case.rows.split()]]
    return clm.lm(case.formula, data, weights=case.weights or None), data


def same(ours, theirs):
    theirs = np.array(theirs, dtype=float)
    assert np.shape(ours) == theirs.shape
    assert_allclose(ours, theirs, rtol=1e-8, atol=1e-13)


@cases("fit", "step", "full")
def test_the_fit(case, r):
    fit, _ = fit_of(case)
    assert fit.coef.index.tolist() == r["labels"]
    assert clm.anova(fit).index.tolist() == r["terms"]
    same(fit.coef, r["coef"])
    same(fit.fitted, r["fitted"])
    same(clm.anova(fit), r["anova"])


@cases("full")
def test_inference(case, r):
    fit, _ = fit_of(case)
    same([getattr(fit, name) for name in r["scalars"]], list(r["scalars"].values()))
    same(clm.coef_table(fit).dropna(), r["tests"])
    same(np.column_stack([fit.coef, fit.std_error, fit.t_value, fit.p_value]), clm.coef_table(fit))
    same(clm.vcov(fit), r["vcov"])
    same(fit.confint(level=0.8), r["confint"])
    tables = [clm.coef_table(fit, cov=f"HC{i}") for i in range(4)]
    tables.append(clm.coef_table(fit, cov="newey-west", lags=3))
    same(np.column_stack([table["std_error"].dropna() for table in tables]), r["robust"])


@cases("full")
def test_prediction(case, r):
    fit, data = fit_of(case)
    new = data.iloc[2:5]
    same(fit.predict(new, interval="confidence"), r["confidence"])
    same(fit.predict(new, interval="prediction", level=0.9, weights=2), r["prediction"])


@cases("full")
def test_diagnostics(case, r):
    fit, _ = fit_of(case)
    same(clm.influence(fit), r["influence"])
    same(clm.dfbetas(fit), r["dfbetas"])
    assert clm.shapiro_test(fit).p_value == pytest.approx(r["shapiro"], rel=1e-5)
    same(clm.ljung_box_test(fit, lags=2).statistic, r["ljung_box"])
    same(clm.jarque_bera_test(fit).statistic, r["jarque_bera"])
    if r["vif"]:
        same(clm.vif(fit)["vif"], r["vif"])
    if r["breusch_pagan"]:
        same(clm.breusch_pagan_test(fit).p_value, r["breusch_pagan"])


@cases("full")
def test_drop1(case, r):
    ours = clm.drop1(fit_of(case)[0])[["df", "sum_sq", "f_value", "p_value"]]
    assert_allclose(ours, np.array(r["drop1"], dtype=float), rtol=1e-8, atol=1e-10)


@cases("step", "full")
def test_step(case, r):
    assert clm.step(fit_of(case)[0]).coef.index.tolist() == r["step"]


@cases("full")
def test_the_summary_has_rs_lines(case, r):
    fit, _ = fit_of(case)
    ours = [line.removesuffix("†").split() for line in str(fit.summary()).splitlines()]
    start = next(i for i, line in enumerate(r["text"]) if line.startswith("Coefficients"))
    for line in r["text"][start:]:
        if not line.startswith("Signif"):  # whose quotes depend on R's locale
            assert line.replace("< 2e-16", "<2e-16").split() in ours
