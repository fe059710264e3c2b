"""Make labelled pandas tables quickly. On small data this costs more than the fit."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


@lru_cache(maxsize=256)
def cached_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)


def labels(names: tuple[str, ...]) -> pd.Index:
    return cached_index(names).view()  # a view, so that naming one index names no other


def table(index: pd.Index, **columns: ArrayLike) -> pd.DataFrame:
    values = np.array(list(columns.values()), dtype=float).T
    return pd.DataFrame(values, index=index.view(), columns=labels(tuple(columns)), copy=False)
