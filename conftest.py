"""Settings for every test, the docstrings' examples included."""

import warnings

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import course_lm

matplotlib.use("agg")
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def leave_no_trace(doctest_namespace, monkeypatch, tmp_path):
    """Give examples the name ``clm``, and undo any file, figure or style that a test leaves."""
    from matplotlib import pyplot

    doctest_namespace["clm"] = course_lm
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)
    with (
        matplotlib.rc_context(),
        np.printoptions(),
        pd.option_context("display.float_format", None),
    ):
        yield
    pyplot.close("all")
