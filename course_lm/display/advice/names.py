"""Advice on a name that Python does not know."""

import ast
import builtins
import re
from importlib.metadata import packages_distributions
from pathlib import Path
from types import ModuleType

import pandas as pd

from course_lm.display.advice.attributes import on_a_fit
from course_lm.display.advice.mistake import Mistake, code, did_you_mean, nearest
from course_lm.display.advice.other_programs import R_NAMES
from course_lm.errors import list_some
from course_lm.model.fit import Fit

IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "clm": "import course_lm as clm",
    "math": "import math",
    "scipy": "import scipy",
    "stats": "from scipy import stats",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
}
SHORT_NAMES = {"numpy": "np", "pandas": "pd", "course_lm": "clm"}
ELECTIVES = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}


def about_a_name(mistake: Mistake) -> str | None:
    match mistake.error:
        case NameError(name=str(name)):
            kinds = (not_set_up, a_function, a_missing_quote, another_variable)
            return next(filter(None, (kind(mistake, name) for kind in kinds)))
        case ModuleNotFoundError(name=name) if name in ELECTIVES:
            return f"Run `%pip install {ELECTIVES[name]}` in a cell, and restart the kernel."
        case ModuleNotFoundError(name=str(name)) if close := nearest(
            name, packages_distributions()
        ):
            return did_you_mean(f"`{each}`" for each in close)
        case FileNotFoundError(filename=str(name)):
            close = nearest(Path(name).name, (path.name for path in Path(name).parent.glob("*")))
            return did_you_mean(map(repr, close)) if close else f"Python looks in {Path.cwd()}."
    return None


def not_set_up(mistake: Mistake, name: str) -> str | None:
    if name == "homework":
        return "Run the set-up cell at the top. If it shows an error, correct that first."
    if name in IMPORTS:
        return f"Run `{IMPORTS[name]}` first."
    if SHORT_NAMES.get(name) in mistake.variables:
        return f"This notebook calls it `{SHORT_NAMES[name]}`."
    return None


def a_function(mistake: Mistake, name: str) -> str | None:
    """Find what R, or a formula, would mean by this name."""
    call = mistake.around(mistake.node)
    if isinstance(call, ast.Attribute) and f"{name}.{call.attr}" in R_NAMES:
        name = f"{name}.{call.attr}"
        return f"`{name}` is R. In Python, use {R_NAMES[name]}."
    if not isinstance(call, ast.Call) or call.func is not mistake.node:
        is_a_constant = name.isupper() and name in R_NAMES
        return f"`{name}` is R. In Python, use {R_NAMES[name]}." if is_a_constant else None
    first = call.args[0] if call.args else None
    subject = mistake.value_of(first)
    if isinstance(subject, Fit) and (ours := on_a_fit(subject, name)):
        is_a_verb = hasattr(mistake.variables.get("clm"), name)
        return f"Write `clm.{name}(...)`." if is_a_verb else f"Write `{code(first)}.{ours}`."
    if name in R_NAMES:
        return f"`{name}` is R. In Python, use {R_NAMES[name]}."
    modules = mistake.variables_of(ModuleType)
    if isinstance(subject, pd.DataFrame) and name in ("summary", "head", "tail"):
        return f"Write `{code(first)}.{name.replace('summary', 'describe')}()`."
    if homes := [f"`{short}.{name}`" for short in modules if hasattr(modules[short], name)]:
        return f"Write {' or '.join(homes[:2])}."
    return None


def a_missing_quote(mistake: Mistake, name: str) -> str | None:
    if re.fullmatch(r"answer *= *\(?[A-Ha-h]\)?", mistake.line):
        return f'Put the letter in quotes: `answer = "{name}"`.'
    for called, table in mistake.variables_of(pd.DataFrame).items():
        if name in table.columns:
            return f'A column\'s name needs quotes: `"{name}"`, as in `{called}["{name}"]`.'
        if called in mistake.line and table.select_dtypes(exclude="number").eq(name).any(axis=None):
            return f'Text needs quotes: `"{name}"`.'
    return None


def another_variable(mistake: Mistake, name: str) -> str:
    stem = re.sub(r"(_?\d+)+$", "", name).replace("exercise", "ex")
    family = [each for each in mistake.variables if re.fullmatch(rf"{stem}(_\d+)+", each)]
    if family and stem in ("data", "ex"):  # the nearest of these belongs to another question
        return (
            "Use the numbered name in this question's cell, and run that cell first. "
            f"So far there is {list_some(family[::-1], 3)}."
        )
    own = nearest(name, mistake.variables.keys() - {"In", "Out", "get_ipython", "exit", "quit"})
    if close := own or [each for each in dir(builtins) if each.lower() == name.lower()]:
        return f"{did_you_mean(f'`{each}`' for each in close)} If not, run the cell that makes it."
    for short, module in mistake.variables_of(ModuleType).items():
        if isinstance(getattr(module, name, None), float):
            return f"Write `{short}.{name}`."
    for called, fit in mistake.variables_of(Fit).items():
        if hasattr(fit, name):
            return f"{did_you_mean([f'`{called}.{name}`'])} If not, run the cell that makes it."
    return f"Run the cell that makes `{name}`. If it is meant as text, put it in quotes."
