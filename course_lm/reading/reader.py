"""Read someone's own file into the table that they meant, or say why that is not clear."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from course_lm.errors import CourseError, require_choice, require_count, suggest
from course_lm.reading.cells import Grid, count_padded, distinct, is_text
from course_lm.reading.columns import converted, is_numeric, is_whole, read_numbers, read_words
from course_lm.reading.dates import looks_like_dates, read_dates
from course_lm.reading.layout import find_layout
from course_lm.reading.other_rows import refuse_other_rows
from course_lm.reading.rows import keep_data_rows
from course_lm.reading.source import open_source
from course_lm.reading.spellings import IDENTIFIER, MISSING, NUMBER, to_number

LARGEST_EXACT = 1e15


def read_data(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: int | None = None,
    names: Sequence[str] | None = None,
    skip_lines: Collection[int] = (),
    missing: Collection[str | float] | None = None,
    text: Collection[str] = (),
    dayfirst: bool | None = None,
    totals: bool = True,
) -> pd.DataFrame:
    """Read a table from delimited text or an .xlsx workbook.

    The separator, decimal mark, encoding and header are found from the file. Where it could be read
    in two ways, or looks damaged, the error names the line and the option that settles it.
    The limits are 500 MB of text, and 100 MB for a workbook once unpacked.

    Parameters
    ----------
    path : str or Path
    sep : str, optional
        One character; ``" "`` means any run of spaces.
    decimal : {".", ","}, optional
        The other mark then separates thousands.
    encoding : str, optional
        Needed only if it is not UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    sheet : str or int, optional
        A sheet's name, or its position from 0.
    header : int, optional
        The line with the columns' names, counting from 1.
    names : list of str, optional
        Names for a file with no header; with ``header``, names to use in its place.
    skip_lines : list of int
        Lines under the header to leave out, such as units or totals.
    missing : list, optional
        What marks a gap, in place of ``NA``, ``N/A``, ``NaN``, ``NULL``, ``.`` and the like.
    text : list of str
        Columns to keep as text.
    dayfirst : bool, optional
        Whether 03/04/2025 is in April.
    totals : bool
        Whether to look for, and refuse, rows of totals and notes.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("trial.csv").write_text("Field trial\\n\\nplot;yield\\n007;12,5\\n008;n/a\\n")
    >>> clm.read_data("trial.csv")
      plot  yield
    0  007   12.5
    1  008    NaN
    """
    if not isinstance(path, str | os.PathLike):
        raise CourseError(f"Give the file's path, not a {type(path).__name__}.")
    if sep is not None and not (
        isinstance(sep, str) and len(sep.encode()) == 1 and sep not in '"\r\n'
    ):
        raise CourseError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    if decimal is not None:
        require_choice("decimal", decimal, (".", ","))
    if dayfirst not in (None, True, False):
        raise CourseError(f"dayfirst must be True or False, not {dayfirst!r}.")
    if header is not None:
        require_count("header", header, 1, 100_000)
    if names is not None and len(set(as_list(names))) != len(names):
        raise CourseError("names must be a list, with no name twice.")
    skipped = {require_count("A line to skip", line, 1, 10**9) for line in as_list(skip_lines)}
    gaps = MISSING if missing is None else [str(mark) for mark in as_list(missing)]

    source = open_source(Path(path).expanduser(), encoding, sheet, decimal or ".")
    text = as_list(text)
    grid = Grid(source, find_layout(source, sep, header, names), free_text=text)
    for name in text:
        if name not in grid.layout.names:
            raise CourseError(f"There is no column {name!r}. {suggest(name, grid.layout.names)}")

    if len(skip := grid.rows_at(skipped)) < len(skipped):
        raise CourseError("skip_lines takes lines of data. To pass over a title, give header=.")

    table = read_cells(grid, gaps, text, decimal, skip)
    numeric = {
        name: cells for name, cells in table.items() if name not in text and is_numeric(cells)
    }
    for name, column in read_numbers(numeric, decimal, grid).items():
        table[name] = column
    if codes := [to_number(gap, ".") for gap in gaps if NUMBER["."].fullmatch(gap)]:
        table = table.mask(table.isin(codes))  # -999 also stands for -999,0
    if totals:
        refuse_other_rows(table, grid)
    table = pd.DataFrame(
        {name: finish(column, name in text, dayfirst, grid) for name, column in table.items()},
        copy=False,
    )
    return table.reset_index(drop=True)


def read_text_rows(path: Path, encoding: str | None) -> tuple[dict[int, dict[str, str]], Grid]:
    """Read every cell as text, for lists of people. The grid can name a row's line."""
    source = replace(open_source(path, encoding, sheet=None), has_options=False)
    grid = Grid(source, find_layout(source, None, None, None))
    table, _ = grid.parse(None)
    return keep_data_rows(table, grid).astype(object).fillna("").to_dict("index"), grid


def as_list(option: object) -> list:
    return (
        list(option) if isinstance(option, Collection) and not isinstance(option, str) else [option]
    )


def read_cells(
    grid: Grid, gaps: Collection[str], text: Collection[str], decimal: str | None, skip: list[int]
) -> pd.DataFrame:
    """Let pandas read the numbers, then read again as text any column that it may have misread."""
    layout, mark = grid.layout, decimal or grid.layout.decimal
    wanted = {i for i, name in enumerate(layout.names) if name in text}
    ids = {i for row in layout.sample for i, cell in enumerate(row) if IDENTIFIER.fullmatch(cell)}
    table, padded_in_text = grid.parse(wanted | ids, gaps, mark, skip)

    whole = {i for i, column in table.items() if is_whole(column) and column.count()}
    doubtful = {i for i in whole if table[i].abs().max() >= LARGEST_EXACT}
    if whole and count_padded(grid.source.utf8, layout.sep, grid.first_byte()) > padded_in_text:
        doubtful = whole
    unread = [
        distinct(column) for i, column in table.items() if i not in wanted and is_numeric(column)
    ]
    marks = ",." if mark == "," else ","
    if decimal is None and any(m in "".join(cells) for cells in unread for m in marks):
        doubtful = set(table.columns)  # the decimal mark is in question
    if doubtful:
        table, _ = grid.parse(wanted | ids | doubtful, gaps, mark, skip)
    return keep_data_rows(table, grid)


def finish(column: pd.Series, as_text: bool, dayfirst: bool | None, grid: Grid) -> pd.Series:
    """Give a column its final type, the same however the file was saved."""
    if not is_text(column):
        is_count = column.dtype.kind == "f" and is_whole(column) and not column.hasnans
        return column.astype("int64") if is_count and column.abs().max() < LARGEST_EXACT else column
    if as_text:
        return converted(column, distinct(column))
    if not distinct(column):
        return converted(column, np.array([]))
    return read_dates(column, dayfirst, grid) if looks_like_dates(column) else read_words(column)
