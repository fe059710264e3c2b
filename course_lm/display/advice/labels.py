"""Advice on picking from a table: a column, a row's label or a position."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any, TypeAlias

import pandas as pd

from course_lm.display.advice.mistake import Mistake, code, did_you_mean, nearest
from course_lm.display.advice.other_programs import OF_A_TABLE
from course_lm.errors import list_some

Table: TypeAlias = pd.DataFrame | pd.Series


def about_a_label(mistake: Mistake) -> str | None:
    node = mistake.node
    if isinstance(mistake.error, KeyError) and isinstance(node, ast.Subscript):
        if isinstance(node.slice, ast.Compare) and mistake.message in ("True", "False"):
            return 'Compare the column, not its name: `data[data["x"] == "a"]`.'
        if isinstance(keys := mistake.value_of(node.value), dict):
            return nearest_label(str(mistake.error.args[0]), list(keys), "keys")
    table, given = table_and_arguments(mistake)
    if table is None:
        return None
    way, called = "call", "table"
    if isinstance(node, ast.Subscript):
        way, called = "[]", code(node.value)
        if isinstance(node.value, ast.Attribute) and node.value.attr in ("loc", "iloc", "at"):
            way, called = node.value.attr, code(node.value.value)
        if way == "iloc":
            return about_positions(table, given, called, mistake.error)
        if way == "[]" and isinstance(node.slice, ast.Tuple):
            return about_a_pair(table, given, called, code(node.slice).strip("()"))
    if not isinstance(mistake.error, KeyError):
        return None
    missing = [k for k in given if repr(k) in mistake.message or mistake.message.endswith(f" {k}'")]
    return about_a_key(table, missing[0], called, way) if missing else None


def table_and_arguments(mistake: Mistake) -> tuple[Table | None, list[Any]]:
    """Return the table that pandas was working on, and the labels or positions that it got."""
    for frame in mistake.library_frames:
        call = inspect.getargvalues(frame)
        subject = call.locals.get("self")
        table = subject if isinstance(subject, Table) else getattr(subject, "obj", None)
        if isinstance(table, Table):
            return table, list(keys_in([call.locals.get(name) for name in call.args]))
    return None, []


def keys_in(value: Any) -> Iterator[str | int]:
    if isinstance(value, list | tuple):
        for each in value:
            yield from keys_in(each)
    elif isinstance(value, str):
        yield value
    elif pd.api.types.is_integer(value):
        yield int(value)


def about_positions(table: Table, given: list[Any], called: str, error: object) -> str:
    if not isinstance(error, IndexError) or any(isinstance(key, str) for key in given):
        return f"`.iloc` takes only positions, as whole numbers. With a name, use `{called}.loc`."
    ranges = zip(("rows", "columns"), table.shape, strict=False)
    counted = ", and ".join(f"the {name} 0 to {size - 1}" for name, size in ranges)
    if table.empty:
        return f"`{called}` is empty. Check the condition that picked its rows."
    return f"Positions count from 0: `{called}` has {counted}."


def about_a_pair(table: Table, given: list[Any], called: str, inside: str) -> str | None:
    names = [key for key in given if isinstance(key, str)]
    if len(names) > 1 and all(key in table for key in given):
        return f"Several names go in one list, so two pairs of brackets: `{called}[{names}]`."
    if isinstance(table, pd.Series):
        return f"`{called}` is one column, so it takes one label, or a list of them."
    if not names:
        return f"For positions, write `{called}.iloc[{inside}]`."
    is_a_place = given[-1] in table and all(key in table.index for key in given[:-1])
    return f"For a row and a column, write `{called}.loc[{inside}]`." if is_a_place else None


def about_a_key(table: Table, key: str | int, called: str, way: str) -> str | None:
    if isinstance(key, int):
        axes = zip(("row", "column"), ("", ":, "), table.shape, strict=False)
        ways = [f"`{called}.iloc[{s}{key}]` for the {a}" for a, s, n in axes if -n <= key < n]
        if not ways:
            return f"No row has the label {key}. `{called}` has {len(table)} rows."
        by_position = f"{key} is read as a label. If you mean a position: {', or '.join(ways)}."
        return None if way == "call" else by_position
    if isinstance(table, pd.Series):
        if table.index.dtype.kind == "i":
            return f"`{called}` is already one column, and its labels are row numbers."
        return nearest_label(key, list(table.index), "labels")
    if key in table.index and way == "[]":
        return f'{key!r} is a row, not a column. Write `{called}.loc["{key}"]`.'
    if key in table.columns:
        mended = f'columns="{key}"' if way == "call" else f'{called}["{key}"]'
        return f"{key!r} is a column, not a row. Write `{mended}`."
    if not nearest(key, table.columns) and (rows := nearest(key, table.index)):
        return did_you_mean(f'the row `{called}.loc["{row}"]`' for row in rows)
    if way == "loc" and table.index.dtype.kind != "i":
        return nearest_label(key, [*table.columns, *table.index], "columns and rows")
    return nearest_label(key, list(table.columns), "columns")


def nearest_label(key: str, labels: list[Any], what: str) -> str:
    close = [OF_A_TABLE[key]] if OF_A_TABLE.get(key) in labels else nearest(key, labels)
    if close:
        return did_you_mean(map(repr, close))
    return f"The {what} are {list_some([repr(label) for label in labels], 12)}."
