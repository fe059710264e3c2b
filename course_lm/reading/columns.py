"""Decide whether a column of text is numbers, and which mark is the decimal one."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.reading.cells import Grid, distinct, is_text, respell
from course_lm.reading.spellings import (
    IDENTIFIER,
    MISSING_AMONG_NUMBERS,
    NUMBER,
    WITH_A_SIGN,
    is_number,
    needs_mark,
    to_number,
)


def mostly(column: pd.Series, test: Callable[[str], object]) -> bool:
    """Tell whether half the cells or more pass a test, judging by up to 1,000 of them."""
    cells = column.iloc[:: len(column) // 1000 + 1].dropna()
    if len(cells) < 20:
        cells = column.dropna().head(1000)
    real = [cell for cell in cells.tolist() if cell.lower() not in MISSING_AMONG_NUMBERS]
    return bool(real) and 2 * sum(bool(test(cell)) for cell in real) >= len(real)


def is_numeric(column: pd.Series) -> bool:
    """Tell whether a column is still text, but is meant to be numbers."""
    return (
        is_text(column)
        and mostly(column, lambda cell: is_number(cell) or WITH_A_SIGN.fullmatch(cell))
        and not is_identifier(column)
    )


def is_identifier(column: pd.Series) -> bool:
    cells = distinct(column)
    return any(map(IDENTIFIER.fullmatch, cells)) and not {".", ","} & set("".join(cells))


def without_gaps(column: pd.Series) -> pd.Series:
    cells = distinct(column)
    return respell(
        column, [None if cell.lower() in MISSING_AMONG_NUMBERS else cell for cell in cells]
    )


def converted(column: pd.Series, values: Any) -> pd.Series:
    """Put one value in the place of each distinct cell."""
    taken = pd.Series(values).array.take(column.cat.codes.to_numpy(), allow_fill=True)
    return pd.Series(taken, column.index, name=column.name, copy=False)


def read_numbers(
    columns: dict[str, pd.Series], decimal: str | None, grid: Grid
) -> dict[str, pd.Series]:
    """Convert the columns, all with the same decimal mark."""
    columns = {name: without_gaps(column) for name, column in columns.items()}
    if decimal != "," and all(map(is_plain, columns.values())):
        with contextlib.suppress(ValueError):  # a typo, which is found and named below
            return {name: converted(c, np.array(distinct(c), float)) for name, c in columns.items()}
    spellings = {name: column.dropna().unique().tolist() for name, column in columns.items()}

    def refuse(name: str, cell: str, fault: str) -> CourseError:
        return cell_error(grid, columns[name], cell, fault)

    def first(test: Callable[[str], object]) -> tuple[str, str] | None:
        return next(
            ((name, c) for name, cells in spellings.items() for c in cells if test(c)), None
        )

    if typo := first(lambda cell: not is_number(cell)):
        raise refuse(*typo, explain_typo(grid, columns[typo[0]], typo[1]))
    if decimal is None:
        comma = first(lambda cell: "," in cell and needs_mark(cell, ","))
        cells = [cell for column in spellings.values() for cell in column[:10_000]] if comma else []
        points, commas = (sum(needs_mark(cell, mark) for cell in cells) for mark in ".,")
        decimal = "," if comma and commas >= points else "."
        either_way = 'Say which with decimal="," or decimal=".".'
        if comma and (
            unclear := first(lambda c: "." in c and "," not in c and not needs_mark(c, "."))
        ):
            fault = (
                f"could have a decimal point or mark thousands, as {comma[1]} has a decimal comma."
            )
            raise refuse(*unclear, f"{fault} {either_way}")
        grouped = first(lambda cell: "," in cell)
        if not comma and grouped and not first(lambda cell: "," in cell and needs_mark(cell, ".")):
            raise refuse(*grouped, f"could have a decimal comma or mark thousands. {either_way}")
    if other := first(lambda cell: not NUMBER[decimal].fullmatch(cell)):
        raise refuse(
            *other,
            f"does not use the decimal mark {decimal!r}, as the other numbers do. "
            f"Correct it, or give decimal= or text=[{other[0]!r}].",
        )
    return {
        name: converted(column, np.array([to_number(cell, decimal) for cell in distinct(column)]))
        for name, column in columns.items()
    }


def is_plain(column: pd.Series) -> bool:
    return not "".join(distinct(column)).encode().translate(None, b"0123456789.eE+-")


def cell_error(grid: Grid, column: pd.Series, cell: str, fault: str) -> CourseError:
    row = (column == cell).idxmax()
    return grid.error(row, f"{cell[:60]!r} in the column {column.name!r} {fault}")


def explain_typo(grid: Grid, column: pd.Series, cell: str) -> str:
    row, as_text = (column == cell).idxmax(), f"text=[{column.name!r}]"
    if WITH_A_SIGN.fullmatch(cell):
        return f"has a unit's sign in it. Save the column as plain numbers, or give {as_text}."
    line = grid.line(row)
    if row == column.index[0]:
        return (
            f"is not a number. Correct it, or give {as_text}. If this is a row of units, give "
            f"skip_lines=[{line}]; if it is the real header, header={line}."
        )
    return (
        f"is not a number, unlike most of the column. Correct it, list it in missing=[...], give "
        f"skip_lines=[{line}] if the row is not data, or give {as_text}."
    )


def is_whole(column: pd.Series) -> bool:
    if column.dtype.kind != "f":
        return column.dtype.kind in "iu"
    values = column.to_numpy()
    return all(((part == np.floor(part)) | np.isnan(part)).all() for part in (values[:100], values))


def read_words(column: pd.Series) -> pd.Series:
    """Return True and False as such, and anything else as text."""
    cells = distinct(column)
    if len(cells) < 10 and {cell.lower() for cell in cells} <= {"true", "false"}:
        flags = converted(column, pd.array([cell.lower() == "true" for cell in cells], "boolean"))
        return flags if flags.hasnans else flags.astype(bool)
    return converted(column, cells)
