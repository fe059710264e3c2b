"""The lecture's printed values. They are typed here, so no refresh can change them."""

import json
import os

import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_lm as clm
from course_lm.course.folder import INSTALLED

INTERACTION = "length ~ nitrogen * phosphor + potassium"
WITH_ASH = "length ~ nitrogen + phosphor + potassium + residu"
TREE = {"nitrogen": 1.9, "phosphor": 0.2, "potassium": 0.7}


@pytest.fixture
def larches():
    return clm.load_data("larches")


def test_the_larch_model(larches):
    fit = clm.lm(INTERACTION, larches)
    assert fit.coef.round(2).tolist() == [160.66, -76.5, -1120.7, 138.06, 724.38]
    assert round(fit.predict(TREE)["fit"].item(), 1) == 163.1
    assert (round(fit.rse, 2), fit.df_residual) == (35.55, 21)
    assert (round(fit.r_squared, 4), round(fit.adj_r_squared, 4)) == (0.8836, 0.8614)
    assert f"{fit.f_statistic:.2f} {fit.f_p_value:.3e}" == "39.85 1.603e-09"


def test_the_lakes_model():
    fit = clm.lm("I(log(CWD.BASA)) ~ RIP.DENS + I(RIP.DENS^2)", clm.load_data("lakes"))
    assert (round(fit.rse, 2), fit.df_residual) == (1.01, 13)
    assert (round(fit.r_squared, 4), round(fit.adj_r_squared, 4)) == (0.7159, 0.6722)


def test_the_f_test(larches):
    table = clm.anova(clm.lm("length ~ phosphor", larches), clm.lm(WITH_ASH, larches))
    assert table["ss_residual"].round(2).tolist() == [91404.49, 30121.92]
    assert f"{table['f_value'][2]:.5f} {table['p_value'][2]:.3e}" == "14.24139 2.744e-05"


def test_the_twin_has_the_stored_means_and_covariances(larches):
    moments = json.loads((INSTALLED / "datasets" / "larches_moments.json").read_text("utf-8"))
    columns = [larches[name.split(":")].prod(axis=1) for name in moments["columns"]]
    assert_allclose(np.mean(columns, axis=1), moments["mean"], rtol=1e-9)
    assert_allclose(np.cov(columns), moments["covariance_n_minus_1"], rtol=1e-8)


def test_the_guides_intervals_from_ten_points():
    ten = clm.load_data("streamflow").head(10)
    fit = clm.lm_fit(ten[["area"]].to_numpy().tolist(), ten["peak_flow"].tolist())
    from_r = [
        [4207.45346746, 3110.1031319, 5304.80380302],
        [7228.47960524, 6120.21429448, 8336.744916],
        [10249.505743, 9061.15320656, 11437.8582795],
    ]
    assert_allclose(
        fit.predict([[50], [100], [150]], interval="prediction", level=0.9), from_r, 1e-10
    )


def test_the_guides_streamflow_prediction():
    fit = clm.lm_fit(*np.hsplit(clm.load_data("streamflow").to_numpy(), [3]))
    answer = fit.predict([[100, 41, 780]], interval="prediction", level=0.9)
    assert answer.round().to_numpy().tolist() == [[6961, 6559, 7363]]


@pytest.mark.skipif("COURSE_LM_ORIGINAL_LARCHES" not in os.environ, reason="no original larches")
@pytest.mark.parametrize(
    "formula", ["length ~ phosphor", INTERACTION, WITH_ASH, INTERACTION + " + phosphor * residu"]
)
def test_the_twin_agrees_with_the_real_trees_and_shares_no_row(larches, formula):
    real = clm.read_data(os.environ["COURSE_LM_ORIGINAL_LARCHES"])
    twin_fit, real_fit = clm.lm(formula, larches), clm.lm(formula, real)
    for verb in (clm.coef_table, clm.confint, clm.anova):
        assert_allclose(verb(twin_fit), verb(real_fit), rtol=1e-6)
    assert real.merge(
        larches.round({"nitrogen": 2, "phosphor": 3}), on=["nitrogen", "phosphor"]
    ).empty
