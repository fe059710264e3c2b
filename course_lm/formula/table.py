"""Read the columns of a pandas frame, a polars frame or a dict as numbers and factors."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix
from course_lm.errors import CourseError, suggest
from course_lm.formula.syntax import spell_number
from course_lm.formula.values import Factor, Numbers, Value

Data = Any
"""A pandas or polars DataFrame, or a dict of columns."""


class Table:
    """The caller's data. A column is converted when first asked for, and never changed."""

    def __init__(self, data: Data) -> None:
        if isinstance(data, pd.Series):  # one row of a frame
            data = data.to_dict()
        if isinstance(data, pd.DataFrame):
            keys, self.index = data.columns.tolist(), data.index.view()
        elif isinstance(data, Mapping):
            keys, self.index = list(data), shared_index(data)
        elif is_polars(data) and hasattr(data, "height"):
            keys, self.index = data.columns, pd.RangeIndex(data.height)
        else:
            raise CourseError(
                f"The data must be a DataFrame or a dict of columns, not a {type(data).__name__}."
            )
        self.data = data
        self.names = tuple(map(str, keys))
        self.keys = dict(zip(self.names, keys, strict=True))
        self.columns: dict[str, Value] = {}

    def column(self, name: str) -> Value:
        if name not in self.columns:
            if name not in self.keys:
                raise CourseError(f"The data has no column {name!r}. {suggest(name, self.names)}")
            if len(self.keys) < len(self.names) and self.names.count(name) > 1:
                raise CourseError(f"The data has duplicate columns named {name!r}. Rename one.")
            self.columns[name] = read_column(self.data[self.keys[name]], name, len(self.index))
        return self.columns[name]


def rows_as_columns(rows: Any, names: tuple[str, ...]) -> Data:
    """Name the columns of an array. Anything that has its own names, or needs none, is kept."""
    if isinstance(rows, pd.DataFrame) and names and isinstance(rows.columns, pd.RangeIndex):
        return rows.set_axis(names, axis=1) if rows.shape[1] == len(names) else rows
    if not names or isinstance(rows, Mapping) or hasattr(rows, "columns"):
        return rows
    if isinstance(rows, pd.Series) and set(names) <= set(rows.index):
        return rows
    array = as_array(rows, one_row=len(names) > 1)
    if array.shape[1] != len(names):
        raise CourseError(f"The model needs {len(names)} columns of X, not {array.shape[1]}.")
    is_column = isinstance(rows, pd.Series) and len(names) == 1
    return pd.DataFrame(array, rows.index if is_column else None, names, copy=False)


def as_array(rows: Any, one_row: bool = False) -> Matrix:
    """Return numbers as a matrix. A flat list is one column, or else one row."""
    try:
        array: Matrix = np.ma.filled(np.ma.asarray(rows, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise CourseError(f"X must be numeric, with rows of equal length: {error}") from None
    if array.ndim > 2:
        raise CourseError(f"X must have one or two dimensions, not {array.ndim}.")
    return array if array.ndim == 2 else array.reshape((1, -1) if one_row else (-1, 1))


def is_polars(thing: object) -> bool:
    return type(thing).__module__.startswith("polars.")


def shared_index(columns: Mapping[Any, Any]) -> pd.Index:
    """Return the row labels of a dict of columns, in which a single value serves every row."""
    lengths = {name: len(c) for name, c in columns.items() if pd.api.types.is_list_like(c)}
    if len(set(lengths.values())) > 1:
        raise CourseError(f"The columns have different numbers of rows: {lengths}.")
    indexes = [column.index for column in columns.values() if isinstance(column, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise CourseError("The columns label their rows differently. Put them in one DataFrame.")
    return indexes[0].view() if indexes else pd.RangeIndex(max(lengths.values(), default=1))


def read_column(column: Any, name: str, n_rows: int) -> Value:
    if not isinstance(column, pd.Series):
        column = as_series(column, name, n_rows)
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        levels = tuple(map(spell_level, dtype.categories))
        return Factor(column.array.codes, levels).with_levels(tuple(dict.fromkeys(levels)))
    if dtype.kind in "fiu" and isinstance(dtype, np.dtype):
        return Numbers(column.to_numpy())
    if dtype.kind in "fiub":
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        return Numbers(numbers, "logical" if dtype.kind == "b" else "number")
    if dtype.kind in "Mm":
        return read_days(column)
    return read_objects(column, name)


def as_series(column: Any, name: str, n_rows: int) -> pd.Series:
    if is_polars(column):
        if type(column.dtype).__name__ == "Enum":
            return pd.Series(pd.Categorical(column.to_numpy(), column.dtype.categories.to_list()))
        column = column.to_numpy()
    if not pd.api.types.is_list_like(column):
        column = [column.item() if isinstance(column, np.ndarray) else column] * n_rows
    if getattr(column, "ndim", 1) != 1 or isinstance(column, set | frozenset | Mapping):
        raise CourseError(f"The column {name!r} must be a list with one value for each row.")
    return pd.Series(column, copy=False)


def read_days(column: pd.Series) -> Numbers:
    """Count days: since 1970 for a date, in all for a duration."""
    if column.dtype.kind == "m":
        return Numbers((column / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan))
    moments = pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy()
    return Numbers((moments - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"), "date")


def read_objects(column: pd.Series, name: str) -> Value:
    """Read text, or a column of Python objects by what those objects are."""
    held = pd.api.types.infer_dtype(column, skipna=True)
    if held in ("date", "datetime", "datetime64"):
        return read_days(pd.to_datetime(column, utc=True))
    if held in ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"):
        numbers = column.astype(object).where(column.notna(), np.nan).to_numpy(dtype=float)
        return Numbers(numbers, "logical" if held == "boolean" else "number")
    if held != "string" and not all(isinstance(item, str | Real) for item in column.dropna()):
        raise CourseError(f"The column {name!r} is not numeric, text, True/False or dates.")
    codes, distinct = pd.factorize(column)
    levels = tuple(map(spell_level, distinct.tolist()))
    in_order = sorted(set(levels), key=lambda level: (level.lower(), level.swapcase()))
    return Factor(codes, levels, from_text=True).with_levels(tuple(in_order))


def spell_level(level: object) -> str:
    if isinstance(level, str):
        return level
    if isinstance(level, bool | np.bool_):
        return "TRUE" if level else "FALSE"
    return spell_number(float(level)) if isinstance(level, Real) else str(level)
