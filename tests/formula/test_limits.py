"""What is within a limit works, and what is too large is refused by name."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import course_lm as clm


@pytest.mark.parametrize("opening", ["(", "I(", "abs(", "pmax(0, "])
def test_a_formula_may_be_nested_fifty_deep_and_no_deeper(mixed, opening):
    def nested(depth):
        return "y ~ " + opening * depth + "x" + ")" * depth

    fit = clm.lm(nested(50), mixed)
    assert_allclose(fit.coef, np.polyfit(mixed.x, mixed.y, 1)[::-1])
    assert_allclose(fit.predict(mixed)["fit"], fit.fitted)
    with pytest.raises(clm.CourseError, match="more than 50 deep"):
        clm.lm(nested(51), mixed)


@pytest.mark.parametrize("term", ['I(a == "u")', 'I(a %in% "u")', 'ifelse(a != "u", 0, 1)'])
def test_one_long_cell_does_not_make_every_row_as_long(term):
    a = ["u", "v"] * 50_000
    a[1] = "v" * 20_000
    data = pd.DataFrame({"a": a, "y": np.random.default_rng(1).normal(size=len(a))})
    tracemalloc.start()
    try:
        fit = clm.lm(f"y ~ {term}", data)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50e6
    assert_allclose(fit.coef.iloc[1], data.y[::2].mean() - data.y[1::2].mean())


UNDER_4_GB = """
import resource
import numpy as np
import course_lm as clm
x = np.random.default_rng(1).normal(size=1_000_000)
data = {"y": x} | {f"x{number}": x for number in range(599)}
resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
try:
    clm.lm("y ~ .", data)
except clm.CourseError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on memory")
def test_a_design_at_the_cell_limit_says_how_much_memory_it_lacks():
    run = subprocess.run([sys.executable, "-c", UNDER_4_GB], capture_output=True, text=True)
    assert "1,000,000 rows and 600 columns, which takes 4.8 GB" in run.stdout, run.stderr
