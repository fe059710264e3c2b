"""Accuracy against exact fractions, on problems made to be hard."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_lm as clm
from course_lm.solver.precise import cut, precise_product

pytestmark = pytest.mark.filterwarnings("ignore:Nearly")
exactly = np.vectorize(Fraction, otypes=[object])


def exact_fit(X, y, weights=None):
    """Solve the normal equations by elimination, with no rounding until the end."""
    X, y = exactly(np.column_stack([np.ones(len(y)), X])), exactly(y)
    w = exactly(np.ones(len(y)) if weights is None else weights)
    p = X.shape[1]
    system = np.column_stack([(X.T * w) @ X, exactly(np.eye(p)), (X.T * w) @ y])
    for j in range(p):
        system[j] /= system[j, j]
        for i in set(range(p)) - {j}:
            system[i] -= system[i, j] * system[j]
    coef = system[:, -1]
    mse = (w * (y - X @ coef) ** 2).sum() / (len(y) - p)
    return coef.astype(float), np.sqrt((mse * system[:, p:-1].diagonal()).astype(float))


def hard_problem(kind, rng, n):
    noise = rng.normal(size=n)
    if kind == "degree 8":
        X = rng.uniform(2, 9, (n, 1)) ** np.arange(1, 9)
    elif kind == "quartic in years":
        X = rng.integers(1900, 2020, (n, 1)).astype(float) ** np.arange(1, 5)
    elif kind == "timestamps":
        X = np.column_stack([1.7e12 + rng.integers(0, 10**5, n), rng.normal(size=n)])
    elif kind == "near twins":
        X = rng.normal(size=(n, 1)) + 1e-7 * rng.normal(size=(n, 3))
    elif kind == "mixed units":
        X = rng.normal(size=(n, 3)) * [1e-40, 1, 1e40]
    else:  # a nearly perfect fit
        X, noise = rng.normal(size=(n, 3)), 1e-11 * noise
    return X, 3 + X @ (1 / X.std(axis=0)) + noise


KINDS = [
    "degree 8",
    "quartic in years",
    "timestamps",
    "near twins",
    "mixed units",
    "nearly perfect",
]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_small_hard_problems_get_thirteen_digits(kind, seed, weighted):
    rng = np.random.default_rng(seed)
    X, y = hard_problem(kind, rng, 40)
    weights = rng.choice([0.25, 1, 8], 40) if weighted else None
    fit, (coef, std_error) = clm.lm_fit(X, y, weights=weights), exact_fit(X, y, weights)
    assert_allclose(fit.coef, coef, rtol=1e-13)
    assert_allclose(fit.std_error, std_error, rtol=1e-13)


@pytest.mark.parametrize("kind", ["quartic in years", "timestamps", "near twins", "nearly perfect"])
def test_a_problem_of_many_blocks_is_as_accurate(kind):
    X, y = hard_problem(kind, np.random.default_rng(7), 5200)
    fit, (coef, std_error) = clm.lm_fit(X, y), exact_fit(X, y)
    assert_allclose(fit.coef, coef, rtol=1e-13)
    assert_allclose(fit.std_error, std_error, rtol=1e-13)


@pytest.mark.parametrize("x_scale", [1e-150, 1, 1e150])
@pytest.mark.parametrize("y_scale", [1e-150, 1, 1e150])
def test_extreme_units_change_no_test_or_diagnostic(mixed, x_scale, y_scale):
    usual = clm.lm("y ~ x + z", mixed)
    fit = clm.lm("y ~ x + z", mixed.assign(x=mixed.x * x_scale, y=mixed.y * y_scale))
    assert_allclose(fit.coef["x"] / y_scale * x_scale, usual.coef["x"])
    for measure in (
        lambda f: [*f.t_value, f.r_squared, f.f_statistic, clm.jarque_bera_test(f).p_value],
        lambda f: clm.coef_table(f, cov="HC3")["t_value"],
        lambda f: clm.drop1(f)["f_value"],
        clm.influence,
        clm.dfbetas,
        clm.vif,
    ):
        assert_allclose(measure(fit), measure(usual), rtol=1e-9)


def test_a_difference_of_large_columns_is_aliased():
    rng = np.random.default_rng(1)
    start, length = rng.uniform(1e9, 2e9, 30), rng.uniform(0, 10, 30)
    data = {"start": start, "end": start + 1e3 * length, "length": length, "y": rng.normal(size=30)}
    with pytest.warns(clm.CourseWarning, match="Aliased.*length"):
        assert clm.lm("y ~ start + end + length", data).rank == 3


@given(st.integers(0, 10**6))
def test_a_precise_product_has_twenty_five_digits(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(-1, 1, (3, 20)), rng.normal(size=20) * 10.0 ** rng.integers(-50, 50)
    high, low = precise_product(b, cut(a.T))
    error = exactly(high) + exactly(low) - exactly(a) @ exactly(b)
    assert np.abs(error.astype(float)).max() < 1e-25 * np.abs(b).max()


def test_the_textbook_methods_agree_with_exact_arithmetic_on_an_easy_problem(mixed):
    X, y = np.column_stack([np.ones(60), mixed.x, mixed.z]), mixed.y.to_numpy()
    coef, std_error = exact_fit(X[:, 1:], y)
    svd = clm.solve_svd(X, y)
    assert_allclose([clm.solve_normal_equations(X, y), clm.solve_qr(X, y), svd.coef], [coef] * 3)
    assert_allclose(np.sqrt(svd.covariance.diagonal()), std_error)


def test_svd_gives_the_shortest_solution_and_counts_freedom_by_rank(mixed):
    X, y = np.column_stack([np.ones(60), mixed.x, mixed.z, 10 * (mixed.x + mixed.z)]), mixed.y
    found, inverse = clm.solve_svd(X, y), np.linalg.pinv(X, rcond=1e-10)
    assert found.rank == 3
    assert_allclose(found.coef, inverse @ y)
    assert_allclose(found.covariance, clm.lm("y ~ x + z", mixed).rse ** 2 * inverse @ inverse.T)
    with pytest.raises(clm.CourseError, match="dependent"):
        clm.solve_qr(X, y)


def test_svd_does_not_mistake_small_units_for_dependence(mixed):
    assert clm.solve_svd(np.column_stack([mixed.x * 1e10, mixed.z * 1e-10]), mixed.y).rank == 2
