"""The search for the best subsets finds what fitting every subset finds."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import course_lm as clm
from course_lm.solver import subset_search

pytestmark = pytest.mark.filterwarnings("ignore::course_lm.CourseWarning")
TERMS = [
    "a + b + c + x",
    "x + z + v + I(x + z) + I(x > 0)",
    "a * b + x + c",
    "a * x + b + z",
    "a / plot + x + b",
    "a + plot + x + z",
    "a:b + a:c + x",
    "x + x:a + x:b + z",
    "a:x + b + z + offset(v)",
    "I(x + 1000) + I((x + 1000)^2) + I((x + 1000)^3) + z",
]


def random_data(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(60, 3)) + rng.normal(size=(60, 1)), columns=list("xzv"))
    codes = {
        name: rng.integers(count, size=60) for name, count in zip("abc", (3, 2, 4), strict=True)
    }
    data = data.assign(**{name: [f"L{i}" for i in each] for name, each in codes.items()})
    effects = sum(rng.normal(size=4)[each] for each in codes.values())
    y = -5 + effects + data[["x", "z", "v"]] @ rng.normal(size=3) + rng.normal(size=60)
    return data.assign(y=y, plot=data.a + data.c, w=rng.integers(0, 9, 60))


@pytest.mark.parametrize("start", ["1", "0"])
@pytest.mark.parametrize(("seed", "terms"), list(enumerate(TERMS)))
def test_the_winners_are_those_of_brute_force(seed, terms, start):
    data, weights = random_data(seed), "w" if seed % 2 else None
    fit = clm.lm(f"y ~ {start} + {terms}", data, weights=weights)
    every, offsets = fit.recipe.formula.terms, [o.label for o in fit.recipe.formula.offsets]
    for size, row in fit.best_subsets().iterrows():
        sse = [
            clm.lm(
                " + ".join([f"y ~ {start}", *map(":".join, some), *offsets]), data, weights=weights
            ).ss_residual
            for some in combinations(every, size)
            if all(part in some for term in some for part in every if set(part) < set(term))
        ]
        named = clm.lm(row["formula"], data, weights=weights)
        assert_allclose([row["ss_residual"], named.ss_residual], min(sse), rtol=1e-5)
        assert_allclose(row["bic"], named.bic, rtol=1e-5)


def test_no_branch_with_a_winner_is_closed():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(25, 10)) + 2 * rng.normal(size=(25, 1))
    y = X @ rng.normal(size=10) + 3 * rng.normal(size=25)
    least = [
        min(
            np.linalg.lstsq(X[:, some], y, rcond=None)[1][0]
            for some in combinations(range(10), size)
        )
        for size in range(1, 11)
    ]
    assert_allclose(clm.lm_fit(X, y, intercept=False).best_subsets()["ss_residual"], least)


def test_a_search_that_cannot_be_right_or_cannot_be_held_is_refused(monkeypatch):
    with pytest.raises(clm.CourseError, match="lower terms"):
        clm.lm("y ~ a:x + a:b", random_data(1)).best_subsets()
    monkeypatch.setattr(subset_search, "MAX_CELLS", 10)
    with pytest.raises(clm.CourseError, match="Use step"):
        clm.lm("y ~ x + z + v", random_data(1)).best_subsets()
