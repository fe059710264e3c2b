"""Look at the student's own variables, to notice work that was done on the wrong table."""

import inspect
import linecache
import re
from typing import Any

import numpy as np
import pandas as pd

from course_lm.display.kernel import running_kernel
from course_lm.errors import PACKAGE_FOLDER
from course_lm.model.fit import Fit


def students_variables() -> tuple[dict[str, Any], list[str]]:
    """Return the caller's variables, and the names of those that the running cell mentions."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(PACKAGE_FOLDER):
        frame = frame.f_back
    if frame is None:
        return {}, []
    variables = {**frame.f_globals, **frame.f_locals}
    cell = "".join(linecache.getlines(frame.f_code.co_filename)) if running_kernel() else ""
    code = re.sub(r"""(?s)\"\"\".*?\"\"\"|"[^"\n]*"|'[^'\n]*'|#[^\n]*""", " ", cell)
    words = dict.fromkeys(re.findall(r"(?<![\w.])\w+", code))
    return variables, [name for name in words if name in variables]


def comes_from(thing: object, table: pd.DataFrame) -> bool:
    """Tell whether a table or a fit holds this table's values, in the columns that they share."""
    if isinstance(thing, Fit):
        thing = pd.DataFrame({name: c.to_pandas() for name, c in thing.sample.columns.items()})
    if not isinstance(thing, pd.DataFrame):
        return False
    shared = [name for name in table if name in thing]
    return bool(shared) and is_intact(thing, table[shared])


def is_intact(thing: object, table: pd.DataFrame) -> bool:
    """Tell whether something still holds every column of a table, unchanged. It may have more."""
    if not isinstance(thing, pd.DataFrame) or not set(table) <= set(thing.columns):
        return False
    held, wanted = (each[list(table)].to_numpy(object, na_value=None) for each in (thing, table))
    return np.array_equal(held, wanted)
