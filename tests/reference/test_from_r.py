"""The calls on the page "From R" run, and those that it leaves to statsmodels give R's numbers."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_lm as clm
from course_lm.course.folder import INSTALLED

PAGE = (INSTALLED / "book" / "reference" / "from-r.md").read_text("utf-8")


def test_every_call_in_the_two_column_tables_runs(mixed):
    mixed = mixed.assign(g=mixed.index % 12, h=mixed.index // 5)
    formulas = {"fit": "y ~ x + z", "small": "y ~ x", "two": "y ~ a * b + x"}
    names = {name: clm.lm(formula, mixed) for name, formula in formulas.items()}
    calls = re.findall(r"(?m)^\| `[^`]+` \| `([^`]+)` \|$", PAGE)
    assert len(calls) > 30
    for call in calls:
        assert eval(call, names | {"clm": clm, "d": mixed, "new": mixed[:2]}) is not None


@pytest.mark.parametrize(
    ("method", "in_r"),  # the coefficients from the page's own lines of R
    [
        ("robust", [20.3695558, 2.2082030, 0.9692045]),
        ("generalised", [20.5761489, 2.1465147, 0.9985425]),
        ("instrumental", [37.433020, -1.886201, 1.182037]),
    ],
)
def test_the_statsmodels_lines_give_rs_coefficients(mixed, method, in_r):
    names = {"d": mixed}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    line = re.search(rf"(?m)^\| {method}.* \| `([^`]+)` \|$", PAGE)[1]
    assert_allclose(eval(line, names).params, in_r, rtol=1e-5)


def test_an_offset_is_no_part_of_what_the_model_explains(mixed):
    fit = clm.lm("y ~ x + offset(z)", mixed)
    assert_allclose(fit.r_squared, np.corrcoef(mixed.y - mixed.z, mixed.x)[0, 1] ** 2)


def test_a_forward_search_keeps_the_offset(mixed):
    noise = np.random.default_rng(1).normal(size=len(mixed))
    fit = clm.lm("y ~ x + noise + offset(z)", mixed.assign(noise=noise))
    assert fit.step(direction="forward").formula == "y ~ x + offset(z)"


@pytest.mark.parametrize("term", ["cut(x, c(2, 4, 6))", "factor(a, levels = c('oak', 'elm'))"])
def test_a_value_outside_the_levels_or_breaks_is_refused(mixed, term):
    with pytest.raises(clm.CourseError, match="outside the levels or breaks, in rows"):
        clm.lm(f"y ~ {term}", mixed)
