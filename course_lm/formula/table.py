"""Read the columns of a pandas frame, a polars frame or a dict as numbers and factors."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError, suggest
from course_lm.formula.syntax import spell_number
from course_lm.formula.values import MAX_LEVELS, Factor, Numeric, Value, in_alphabetical_order

Data = Any
"""A pandas or polars DataFrame, or a dict of columns."""


class Table:
    """The caller's data. A column is converted when first asked for, and never changed."""

    def __init__(self, data: Data) -> None:
        if isinstance(data, pd.Series):  # one row of a frame, or one column
            is_row = all(isinstance(label, str) for label in data.index[:2000])
            if is_row:
                label = pd.Index([0 if data.name is None else data.name])
                data = {name: pd.Series([cell], label) for name, cell in data.items()}
            else:
                data = data.to_frame()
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

    @classmethod
    def of_values(cls, columns: dict[str, Value], n_rows: int) -> "Table":
        """Make a table of columns that need no reading."""
        table = cls({})
        table.names, table.index, table.data = tuple(columns), pd.RangeIndex(n_rows), columns
        table.keys = {name: name for name in columns}
        return table

    def column(self, name: str) -> Value:
        """Return a column as numbers or as a factor, or say why there is no such column."""
        if name not in self.columns:
            if name not in self.keys:
                raise CourseError(f"The data has no column {name!r}. {suggest(name, self.names)}")
            if len(self.keys) < len(self.names) and self.names.count(name) > 1:
                raise CourseError(f"The data has duplicate columns named {name!r}. Rename one.")
            self.columns[name] = read_column(self.data[self.keys[name]], name, len(self.index))
        return self.columns[name]


def array_columns(rows: Any, one_row: bool = False) -> list[Any]:
    """Return the columns of an array or of nested lists. A flat list is a column, or else a row."""
    try:
        array = np.asanyarray(rows)
    except ValueError:
        raise CourseError("The rows of X must all have the same length.") from None
    if array.ndim > 2:
        raise CourseError(f"X must have one or two dimensions, not {array.ndim}.")
    return list((array if array.ndim == 2 else array.reshape((1, -1) if one_row else (-1, 1))).T)


def rows_as_columns(rows: Any, names: tuple[str, ...]) -> Data:
    """For a model from ``lm_fit``, give X's columns their names: by label if they have them."""
    if not names or isinstance(rows, Mapping):
        return rows
    labels = rows.index if isinstance(rows, pd.Series) else getattr(rows, "columns", ())
    if set(names) <= set(map(str, labels[:2000])):
        return rows
    is_named = hasattr(rows, "columns") and any(isinstance(label, str) for label in labels)
    if is_named and names != tuple(f"x{number + 1}" for number in range(len(names))):
        return rows  # and the missing column is reported by name
    if isinstance(rows, pd.Series) and len(names) == 1:
        columns = [rows]
    elif hasattr(rows, "columns"):
        columns = [rows[label] for label in labels]
    else:
        columns = array_columns(rows, one_row=len(names) > 1)
    if len(columns) != len(names):
        raise CourseError(f"The model needs {len(names)} columns of X, not {len(columns)}.")
    return dict(zip(names, columns, strict=True))


def is_polars(thing: object) -> bool:
    """Recognise an object from polars, without importing polars."""
    return type(thing).__module__.startswith("polars.")


def shared_index(columns: Mapping[Any, Any]) -> pd.Index:
    """Return the row labels of a dict of columns, in which a single value serves every row."""
    if lazy := [name for name, column in columns.items() if isinstance(column, Iterator)]:
        raise CourseError(f"The column {lazy[0]!r} is an iterator. Make it a list.")
    lengths = {name: len(c) for name, c in columns.items() if pd.api.types.is_list_like(c)}
    if len(set(lengths.values())) > 1:
        raise CourseError(f"The columns have different numbers of rows: {lengths}.")
    indexes = [column.index for column in columns.values() if isinstance(column, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise CourseError("The columns label their rows differently. Put them in one DataFrame.")
    return indexes[0].view() if indexes else pd.RangeIndex(max(lengths.values(), default=1))


def read_column(column: Any, name: str, n_rows: int) -> Value:
    """Turn a column into numbers or a factor, according to its type."""
    if isinstance(column, Numeric | Factor):
        return column
    if not isinstance(column, pd.Series):
        column = as_series(column, name, n_rows)
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        values = column.array
        if len(values.categories) > MAX_LEVELS:
            values = values.remove_unused_categories()
        if len(values.categories) > MAX_LEVELS:
            return Factor(values.codes, tuple(map(str, values.categories.tolist())))
        levels = tuple(map(spell_level, values.categories))
        return Factor(values.codes, levels).with_levels(tuple(dict.fromkeys(levels)))
    if dtype.kind in "fiu" and isinstance(dtype, np.dtype):
        return Numeric(column.values)
    if dtype.kind in "fiub":
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        return Numeric(numbers, "logical" if dtype.kind == "b" else "number")
    if dtype.kind in "Mm":
        return read_days(column)
    return read_objects(column, name)


def as_series(column: Any, name: str, n_rows: int) -> pd.Series:
    """Turn a list, an array, a polars column or one repeated value into a pandas Series."""
    if is_polars(column):
        if type(column.dtype).__name__ == "Enum":
            return pd.Series(pd.Categorical(column.to_numpy(), column.dtype.categories.to_list()))
        column = column.to_numpy()
    if not pd.api.types.is_list_like(column):
        column = [column.item() if isinstance(column, np.ndarray) else column] * n_rows
    if getattr(column, "ndim", 1) != 1 or isinstance(column, set | frozenset | Mapping):
        raise CourseError(f"The column {name!r} must be a list with one value for each row.")
    return pd.Series(column, copy=False)


def read_days(column: pd.Series) -> Numeric:
    """Count days: since 1970 for a date, in all for a duration."""
    if column.dtype.kind == "m":
        return Numeric((column / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan))
    moments = pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy()
    return Numeric((moments - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"), "date")


def read_objects(column: pd.Series, name: str) -> Value:
    """Read text, or a column of Python objects by what those objects are."""
    held = pd.api.types.infer_dtype(column, skipna=True)
    if held in ("date", "datetime", "datetime64"):
        return read_days(pd.to_datetime(column, utc=True))
    if held in ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"):
        numbers = column.astype(object).where(column.notna(), np.nan).to_numpy(dtype=float)
        return Numeric(numbers, "logical" if held == "boolean" else "number")
    if held != "string" and not all(isinstance(item, str | Real) for item in column.dropna()):
        raise CourseError(f"The column {name!r} is not numeric, text, True/False or dates.")
    codes, distinct = column.array.factorize()
    if len(distinct) > MAX_LEVELS:  # fine in y ~ . - id, and refused as a term
        return Factor(codes, tuple(map(str, distinct.tolist())), from_text=True)
    levels = tuple(map(spell_level, distinct.tolist()))
    return Factor(codes, levels, from_text=True).with_levels(in_alphabetical_order(levels))


def spell_level(level: object) -> str:
    """Write a value as the name of a level, in R's spelling."""
    if isinstance(level, str):
        return level
    if isinstance(level, bool | np.bool_):
        return "TRUE" if level else "FALSE"
    return spell_number(float(level)) if isinstance(level, Real) else str(level)
