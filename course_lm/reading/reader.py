"""Read someone's own file into the table that they meant, or say why that is not clear."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError, require_choice, require_count
from course_lm.reading.cells import Text, cut_columns
from course_lm.reading.dates import read_dates
from course_lm.reading.doubts import Doubts
from course_lm.reading.header import find_header
from course_lm.reading.numbers import find_mark, holds_numbers, read_numbers
from course_lm.reading.rows import other_rows
from course_lm.reading.separator import find_separator
from course_lm.reading.source import open_source
from course_lm.reading.table import ROW_NAMES, data_rows, name_columns, with_row_names
from course_lm.reading.words import query_na, query_quotes, read_words
from course_lm.spellings import DATE, MISSING, NUMBER, to_number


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
    yearfirst: bool = False,
    totals: bool = True,
) -> pd.DataFrame:
    """Read a table from delimited text or a workbook (.xlsx, .xls or .ods).

    The separator, decimal mark, encoding and header are found from the file. Where it could be read
    in two ways, or looks damaged, one error names each line and the call that settles them.
    Row names become the index. The limits are 500 MB of text, and 100 MB for a workbook unpacked.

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
    yearfirst : bool
        Whether 23/01/05 is in 2023.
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
    skip_lines, text = as_list(skip_lines), as_list(text)
    missing = None if missing is None else as_list(missing)
    given = {name: value for name, value in locals().items() if name in DEFAULTS}
    given = {name: value for name, value in given.items() if value != DEFAULTS[name]}
    check_options(path, **given)
    gaps = [str(mark) for mark in (MISSING if missing is None else missing)]

    # Open the file as text, and find the table in it.
    source = open_source(Path(path).expanduser(), encoding, sheet, decimal or ".")
    top = find_header(source, sep or find_separator(source, header or 1), header, names)
    cut, mark = cut_columns(source, top, text, gaps, decimal)
    kept = data_rows(cut, source, top, set(skip_lines))
    doubts = Doubts(source, top, np.flatnonzero(kept))
    columns = name_columns(cut if kept.all() else [column[kept] for column in cut], text, doubts)

    # Type each column.
    texts = {name: column for name, column in columns.items() if isinstance(column, Text)}
    numeric = {n: c for n, c in texts.items() if n not in text and holds_numbers(c, gaps)}
    mark = decimal or find_mark(list(numeric.values()), mark, doubts)
    order = "ymd" if yearfirst else {True: "dmy", False: "mdy", None: None}[dayfirst]
    table: dict[str, Any] = {}
    for name, column in columns.items():
        if name in numeric or name not in texts:
            values = read_numbers(column, mark, gaps, doubts) if name in numeric else column
            table[name] = finish_numbers(values, gaps)
        elif name not in text and column.mostly(DATE.fullmatch, gaps):
            table[name] = read_dates(column, order, gaps, doubts)
        else:
            table[name] = read_words(column, gaps, as_text=name in text)
            if missing is None:
                query_na(column, doubts)

    # Check the rows.
    for name in texts.keys() - text:
        query_quotes(texts[name], doubts)
    numbers = {n: table[n] for n in table if n != ROW_NAMES and (n in numeric or n not in texts)}
    doubts.other_rows = other_rows(texts, numbers, doubts.records) if totals else {}
    doubts.refuse(os.fspath(path), given)
    return with_row_names(pd.DataFrame(table, copy=False))


DEFAULTS: dict[str, Any] = (read_data.__kwdefaults__ or {}) | {"skip_lines": [], "text": []}


def as_list(option: Any) -> list:
    is_many = isinstance(option, Collection) and not isinstance(option, str)
    return list(option) if is_many else [option]


def check_options(path: object, sep: str = ",", names: Sequence[str] = (), **given: Any) -> None:
    if not isinstance(path, str | os.PathLike):
        raise CourseError(f"Give the file's path, not a {type(path).__name__}.")
    if not isinstance(sep, str) or len(sep.encode()) != 1 or sep in '"\r\n':
        raise CourseError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    if len(set(as_list(names))) != len(names):
        raise CourseError("names must be a list, with no name twice.")
    if given.get("dayfirst") not in (None, True, False):
        raise CourseError(f"dayfirst must be True or False, not {given['dayfirst']!r}.")
    require_choice("decimal", given.get("decimal", "."), (".", ","))
    require_count("header", given.get("header", 1), 1, 100_000)
    for line in given.get("skip_lines", ()):
        require_count("A line to skip", line, 1, 10**9)


def finish_numbers(values: Any, gaps: list[str]) -> Any:
    """Make gaps of codes such as -999 however they were spelled, and integers of whole numbers."""
    if codes := [to_number(gap, ".") for gap in gaps if NUMBER["."].fullmatch(gap)]:
        values = np.where(np.isin(values, codes), np.nan, values)
    is_whole = all((part == np.floor(part)).all() for part in (values[:100], values))
    return values.astype("int64") if is_whole and np.abs(values).max() < 1e15 else values
