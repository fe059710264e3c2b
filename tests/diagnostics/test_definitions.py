"""Diagnostics against their slow definitions, where R has no counterpart."""

import numpy as np
from numpy.testing import assert_allclose

import course_lm as clm


def test_vif_is_one_over_one_minus_the_auxiliary_r_squared(mixed):
    fit = clm.lm("y ~ x + sum + a", mixed, weights="w")
    auxiliary = clm.lm("x ~ sum + a", mixed, weights="w")
    assert_allclose(clm.vif(fit)["vif"]["x"], 1 / (1 - auxiliary.r_squared))


def test_singular_values_are_those_of_the_scaled_design(mixed):
    fit = clm.lm("y ~ x * a", mixed, weights="w")
    X = clm.model_matrix(fit).to_numpy() * np.sqrt(mixed[["w"]].to_numpy())
    X /= np.linalg.norm(X, axis=0)
    assert_allclose(clm.singular_values(fit), np.linalg.svd(X, compute_uv=False))
    assert_allclose(clm.condition_number(fit), np.linalg.cond(X))


def test_a_weighted_fit_is_tested_on_its_weighted_residuals(mixed):
    fit = clm.lm("y ~ x + a", mixed, weights="w")
    errors = fit.residuals * np.sqrt(mixed.w)
    auxiliary = clm.lm("square ~ x + a", mixed.assign(square=errors**2))
    assert_allclose(clm.breusch_pagan_test(fit).statistic, 60 * auxiliary.r_squared)
    assert_allclose(clm.durbin_watson(fit), (errors.diff() ** 2).sum() / (errors**2).sum())
