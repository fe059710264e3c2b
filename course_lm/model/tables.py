"""Make labelled pandas tables quickly. On small data this costs more than the fit."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course_lm.arrays import Vector
from course_lm.formula.values import Rows


@lru_cache(maxsize=256)
def cached_index(names: tuple[str, ...]) -> pd.Index:
    """Make each index once."""
    return pd.Index(names)


def labels(names: tuple[str, ...]) -> pd.Index:
    """Return an index. It is a view, so that naming one names no other."""
    return cached_index(names).view()


def table(index: pd.Index, **columns: ArrayLike) -> pd.DataFrame:
    """Return a table of floats."""
    values = np.array(list(columns.values()), dtype=float).T
    return pd.DataFrame(values, index=index.view(), columns=labels(tuple(columns)), copy=False)


def table_with_counts(index: pd.Index, **columns: ArrayLike) -> pd.DataFrame:
    """Return a table in which whole numbers, such as degrees of freedom, stay so."""
    return pd.DataFrame(columns, index=index.view())


def table_with_gaps(index: pd.Index, rows: Rows, columns: dict[str, Vector]) -> pd.DataFrame:
    """Return a table that has these values in the given rows, and NaN in the others."""
    values = np.full((len(columns), len(index)), np.nan)
    for place, column in zip(values, columns.values(), strict=True):
        place[rows] = column
    return pd.DataFrame(values.T, index=index.view(), columns=labels(tuple(columns)), copy=False)
