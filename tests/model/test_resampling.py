"""Resampling shortcuts agree with exact results, and with refitting by numpy."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import course_lm as clm


def weighted_problem(data, columns, weights):
    root = np.sqrt(data[weights].to_numpy()) if weights else np.ones(len(data))
    return np.column_stack([np.ones(len(data)), data[columns]]) * root[
        :, None
    ], data.y.values * root


def residuals_of(x, y):
    return y - x @ np.linalg.lstsq(x, y, rcond=None)[0]


def leverage_of(x):
    return np.diag(x @ np.linalg.pinv(x))


@pytest.mark.parametrize("weights", [None, "w"])
def test_the_residual_bootstrap_draws_every_possible_refit_and_no_other(mixed, weights):
    data = mixed[:4]
    x, y = weighted_problem(data, ["x"], weights)
    errors = residuals_of(x, y) / np.sqrt(1 - leverage_of(x))
    resamples = np.array(list(itertools.product(errors - errors.mean(), repeat=4)))
    possible = np.linalg.lstsq(x, (y - residuals_of(x, y) + resamples).T, rcond=None)[0].T

    fit = clm.lm("y ~ x", data, weights=weights)
    drawn = fit.bootstrap(10_000, method="residuals", rng=1).to_numpy()
    gaps = np.abs(drawn[:, None] - possible).max(axis=2)
    assert gaps.min(axis=1).max() < 1e-9
    counts = np.bincount(gaps.argmin(axis=1), minlength=len(possible))
    assert counts.all()
    assert stats.chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(("others", "term"), [([], "x"), (["x"], "z"), (["z"], "poly(x, 2)")])
def test_a_permutation_p_value_is_that_of_trying_every_order(mixed, weights, others, term):
    data = mixed[:7].assign(square=mixed.x**2)
    added = ["x", "square"] if "poly" in term else [term]
    small, y = weighted_problem(data, others, weights)
    large, _ = weighted_problem(data, others + added, weights)
    left = residuals_of(small, y)
    responses = (y - left + np.array(list(itertools.permutations(left)))).T  # the first is y
    sse_small, sse = ((residuals_of(x, responses) ** 2).sum(axis=0) for x in (small, large))
    f = (sse_small - sse) / len(added) / (sse / (7 - large.shape[1]))
    exact, nsim = np.mean(f >= f[0] * (1 - 1e-9)), 100_000

    fit = clm.lm(f"y ~ {' + '.join([*others, term])}", data, weights=weights)
    result = fit.permutation_test(term, nsim, rng=1)
    assert_allclose(result.statistic, f[0])
    assert abs(result.p_value - exact) < 4 * np.sqrt(exact * (1 - exact) / nsim)


def test_a_permutation_p_value_counts_the_observed_order(mixed):
    assert clm.lm("y ~ x", mixed).permutation_test("x", 99, rng=1).p_value == 1 / 100


def test_a_term_inside_an_interaction_is_not_permuted(mixed):
    with pytest.raises(clm.CourseError, match="part of an interaction"):
        clm.lm("y ~ x * a", mixed).permutation_test("x", 99)


@pytest.mark.parametrize("n", [8, 60, 2100])  # the last is drawn from a formula
def test_the_qq_envelope_leaves_one_normal_sample_in_forty_on_each_side(n):
    rng = np.random.default_rng(1)
    x = np.column_stack([np.ones(n), rng.exponential(size=(n, 2))])
    ax = clm.lm_fit(x[:, 1:], rng.normal(size=n)).plot_qq(envelope=True, rng=2)
    outline = ax.collections[0].get_paths()[0].vertices
    limits = [outline[outline[:, 0] == score, 1] for score in np.unique(outline[:, 0])]
    lower, upper = np.array([[each.min(), each.max()] for each in limits]).T

    errors = residuals_of(x, rng.normal(size=(n, 4000))).T
    rse = np.sqrt((errors**2).sum(axis=1, keepdims=True) / (n - 3))
    ordered = np.sort(errors / rse / np.sqrt(1 - leverage_of(x)))
    # The formula ignores that residuals are centred and scaled, so only its ends are this close.
    ranks = slice(None) if n < 2000 else [0, -1]
    for outside in (ordered < lower, ordered > upper):
        assert outside.mean(axis=0).max() < 0.045
        assert_allclose(outside[:, ranks].mean(), 0.025, atol=0.008)
