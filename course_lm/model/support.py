"""Warn of estimates that the data do not support."""

import numpy as np
import pandas as pd

from course_lm.errors import list_some, name_rows, warn
from course_lm.model.estimates import Estimates

TOLERANCE = 1e-6


def warn_of_gaps(estimates: Estimates, index: pd.Index, what: str) -> None:
    """Name the rows that cannot be estimated, such as the mean of a cell with no observations."""
    if len(labels := index[np.isnan(estimates.value)]):
        named = name_rows(labels) if what.endswith("for") else list_some(list(map(repr, labels)))
        warn(
            f"The data cannot support {what} {named}: it is NaN, because it depends on an aliased "
            "coefficient, or on a level or combination of levels that has no rows."
        )


def warn_of_extrapolation(estimates: Estimates, index: pd.Index) -> None:
    """Name the new rows whose leverage exceeds that of every observed row."""
    beyond = estimates.unit_error > estimates.solution.unit_errors_of_x.max() * (1 + TOLERANCE)
    if beyond.any():
        warn(
            f"Extrapolation in {name_rows(index[beyond])}: the data say less about the mean there "
            "than at any observed row. No interval allows for the model being wrong there."
        )
