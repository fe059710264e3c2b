"""Each line of lines.tsv gives what its line of R gave. make_lines.R stores those results."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import course_lm as clm

HERE = Path(__file__).parent
LINES = pd.read_csv(HERE / "lines.tsv", sep="\t", quoting=3, keep_default_na=False)
RESULTS = json.loads((HERE / "lines.json").read_text("utf-8"))


def points(ax):
    return ax.collections[-1].get_offsets()


def curve(ax, which):
    return ax.lines[which].get_xydata()


def both(test):
    return [test.statistic, test.p_value]


@pytest.mark.filterwarnings("ignore::course_lm.CourseWarning")
@pytest.mark.parametrize(
    ("line", "theirs"),
    [
        pytest.param(line, result, id=f"{line.Index}: {line.formula}: {line.ours}"[:100])
        for line, result in zip(LINES.itertuples(), RESULTS, strict=True)
    ],
)
def test_a_line_gives_rs_result(line, theirs):
    d = pd.read_csv(HERE / f"{line.data}.csv")
    fit = clm.lm(line.formula, d, weights=line.weights or None)
    ours = eval(line.ours, globals() | {"d": d, "fit": fit, "line": line})
    if isinstance(theirs[0], str):
        assert list(ours) == theirs
    else:
        ours, theirs = (np.asarray(each, dtype=float).ravel() for each in (ours, theirs))
        assert ours.shape == theirs.shape
        assert_allclose(ours, theirs, rtol=float(line.rtol or 1e-8), atol=1e-10)
