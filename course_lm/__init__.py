"""Linear regression with R's formulas and R's answers, written to be read.

>>> import course_lm as clm
>>> fit = clm.lm("length ~ nitrogen * phosphor + potassium", clm.load_data("larches"))
>>> round(fit.f_statistic, 2)
39.85
"""

import importlib
from typing import TYPE_CHECKING

from course_lm.course import load_data
from course_lm.diagnostics.collinearity import condition_number, singular_values, vif
from course_lm.diagnostics.deletion import dfbetas, influence
from course_lm.diagnostics.residual_tests import (
    TestResult,
    breusch_pagan_test,
    durbin_watson,
    jarque_bera_test,
    ljung_box_test,
    shapiro_test,
)
from course_lm.display.diagnostic_plots import (
    plot,
    plot_leverage,
    plot_qq,
    plot_residuals,
    plot_scale_location,
)
from course_lm.display.marks import COLORS
from course_lm.display.model_plots import plot_added_variable, plot_fit, plot_variability
from course_lm.display.notebook import use_course_style
from course_lm.display.report import summary
from course_lm.errors import CourseError, CourseWarning
from course_lm.linear_model import LinearModel, lm, lm_fit
from course_lm.model.comparison import anova
from course_lm.model.inference import coef_table, confint, model_matrix, vcov
from course_lm.model.prediction import predict
from course_lm.model.selection import drop1, step
from course_lm.model.simulation import bootstrap, sampling_distribution, simulate
from course_lm.model.validation import cross_validate, press
from course_lm.solver.textbook import solve_normal_equations, solve_qr, solve_svd

if TYPE_CHECKING:
    from course_lm.reading.reader import read_data
    from course_lm.teaching.explorers import explore
    from course_lm.teaching.homework import Homework
    from course_lm.teaching.practice import exercise

# Fitting a model needs none of these, so they are imported when first used.
_ON_FIRST_USE = {
    "read_data": "reading.reader",
    "explore": "teaching.explorers",
    "Homework": "teaching.homework",
    "exercise": "teaching.practice",
}

__all__ = [
    "COLORS",
    "CourseError",
    "CourseWarning",
    "Homework",
    "LinearModel",
    "TestResult",
    "anova",
    "bootstrap",
    "breusch_pagan_test",
    "coef_table",
    "condition_number",
    "confint",
    "cross_validate",
    "dfbetas",
    "drop1",
    "durbin_watson",
    "exercise",
    "explore",
    "influence",
    "jarque_bera_test",
    "ljung_box_test",
    "lm",
    "lm_fit",
    "load_data",
    "model_matrix",
    "plot",
    "plot_added_variable",
    "plot_fit",
    "plot_leverage",
    "plot_qq",
    "plot_residuals",
    "plot_scale_location",
    "plot_variability",
    "predict",
    "press",
    "read_data",
    "sampling_distribution",
    "shapiro_test",
    "simulate",
    "singular_values",
    "solve_normal_equations",
    "solve_qr",
    "solve_svd",
    "step",
    "summary",
    "use_course_style",
    "vcov",
    "vif",
]


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'course_lm' has no attribute {name!r}")
    return getattr(importlib.import_module(f"course_lm.{_ON_FIRST_USE[name]}"), name)


def __dir__() -> list[str]:
    return __all__
