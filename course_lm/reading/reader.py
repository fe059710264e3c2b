"""Read someone's own file into the table that they meant, or say why that is not clear."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.reading.cells import Text, cut_columns
from course_lm.reading.codes import query_codes
from course_lm.reading.dates import read_dates
from course_lm.reading.doubts import Doubts
from course_lm.reading.header import find_header
from course_lm.reading.labelled import PROGRAMS, open_labelled
from course_lm.reading.numbers import find_mark, holds_numbers, read_numbers
from course_lm.reading.options import Said, as_cells, as_list, check_options, numbers_among
from course_lm.reading.rows import other_rows
from course_lm.reading.separator import find_separator
from course_lm.reading.source import open_source
from course_lm.reading.table import ROW_NAMES, data_rows, name_columns, with_row_names
from course_lm.reading.units import query_unit, read_durations, without_unit
from course_lm.reading.words import query_na, query_quotes, query_spellings, read_words
from course_lm.spellings import DATE, DURATION

Cells = Collection[str | float] | Mapping[str, Collection[str | float]]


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
    missing: Cells | None = None,
    keep: Cells | None = None,
    replace: Mapping[str, Mapping[str, str]] | None = None,
    units: Mapping[str, str] | None = None,
    text: Collection[str] = (),
    dayfirst: bool | None = None,
    yearfirst: bool = False,
    totals: bool = True,
    check_values: bool = True,
) -> pd.DataFrame:
    """Read a table from delimited text, a workbook (.xlsx, .xls, .ods), Stata or SPSS (.dta, .sav).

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
    missing : list, or dict of lists by column, optional
        What marks a gap, besides ``NA``, ``N/A``, ``NaN``, ``NULL``, ``.`` and the like, which an
        empty list turns off. In a dict, the key ``"*"`` stands for every column.
    keep : list, or dict of lists by column, optional
        Cells that are right as they are, though they look like a gap, a code or a misspelling.
    replace : dict of dicts by column, optional
        Cells to read as others, such as ``{"sex": {"male": "Male"}}``.
    units : dict by column, optional
        The unit to take out of cells such as ``10 kg``. Durations such as ``3:20:15`` become
        ``"seconds"``, ``"minutes"`` or ``"hours"``.
    text : list of str
        Columns to keep as text.
    dayfirst : bool, optional
        Whether 03/04/2025 is in April.
    yearfirst : bool
        Whether 23/01/05 is in 2023.
    totals : bool
        Whether to look for, and refuse, rows of totals and notes.
    check_values : bool
        Whether to ask about codes such as -999, second spellings, units and durations.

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
    missing, keep = as_cells(missing), as_cells(keep)
    given = {name: value for name, value in locals().items() if name in DEFAULTS}
    given = {name: value for name, value in given.items() if value != DEFAULTS[name]}
    check_options(path, **given)
    file, said = Path(path).expanduser(), Said.of(missing, keep, replace or {}, units or {}, text)

    # Open the file, and find the table in it.
    if is_labelled := file.suffix.lower() in PROGRAMS:
        if layout := given.keys() & ABOUT_LAYOUT:
            raise CourseError(f"{file.name} has its own layout, so leave {min(layout)}= out.")
        source, top, cut = open_labelled(file, said)
        kept, mark = np.ones(len(source.sheet or ()), dtype=bool), None
    else:
        source = open_source(file, encoding, sheet, decimal or ".")
        top = find_header(source, sep or find_separator(source, header or 1), header, names)
        cut, mark = cut_columns(source, top, said, decimal)
        kept = data_rows(cut, source, top, set(skip_lines))
    said.require_among([*top.names, ROW_NAMES])
    doubts = Doubts(source, top, np.flatnonzero(kept))
    columns = name_columns(cut if kept.all() else [column[kept] for column in cut], doubts)

    # Type each column.
    columns = {n: mended(n, column, said, doubts, check_values) for n, column in columns.items()}
    texts = {name: column for name, column in columns.items() if isinstance(column, Text)}
    numeric = {n: c for n, c in texts.items() if n not in text and holds_numbers(c, said.gaps(n))}
    mark = decimal or find_mark(list(numeric.values()), mark, doubts)
    order = "ymd" if yearfirst else {True: "dmy", False: "mdy", None: None}[dayfirst]
    table, numbers = dict(columns), {}
    for name, column in columns.items():
        gaps = said.gaps(name)
        if name in numeric or isinstance(column, np.ndarray):
            values = read_numbers(column, mark, gaps, doubts) if name in numeric else column
            table[name] = numbers[name] = finish_numbers(values, numbers_among(gaps))
        elif name in texts and name not in text and column.mostly(DATE.fullmatch, gaps):
            table[name] = read_dates(column, order, gaps, doubts)
        elif name in texts:
            table[name] = read_words(column, gaps, as_text=name in text)
            if "NA" not in said.marks(name) + said.kept(name):
                query_na(column, doubts)
            if check_values and name not in (*text, ROW_NAMES):
                query_spellings(column, gaps + said.kept(name), doubts)

    # Check the rows, and then the values of those that are observations.
    for name in texts.keys() - text:
        query_quotes(texts[name], doubts)
    numbers.pop(ROW_NAMES, None)
    if totals and not is_labelled:
        doubts.other_rows = other_rows(texts, numbers, doubts.records)
    if check_values:
        for name, values in numbers.items():
            query_codes(name, values, numbers_among(said.kept(name)), doubts)
    doubts.refuse(os.fspath(path), given)
    return with_row_names(pd.DataFrame(table, copy=False))


DEFAULTS: dict[str, Any] = (read_data.__kwdefaults__ or {}) | {"skip_lines": [], "text": []}
ABOUT_LAYOUT = {"sep", "encoding", "sheet", "header", "names", "skip_lines"}


def mended(name: str, column: Any, said: Said, doubts: Doubts, may_ask: bool) -> Any:
    """Make the caller's replacements in a column of text, and take any unit out of its cells."""
    if not isinstance(column, Text):
        return column
    if changes := said.changes(name):
        column = column.rewritten(lambda cell: changes.get(cell, cell))
    if name in (*said.text, ROW_NAMES):
        return column
    gaps = said.gaps(name)
    unit = said.units.get(name)
    if may_ask and not unit:
        unit = query_unit(column, gaps, doubts)
    if unit and column.mostly(DURATION.fullmatch, gaps):
        return read_durations(column, unit, gaps, doubts)
    return without_unit(column, unit) if unit else column


def finish_numbers(values: Any, codes: list[float]) -> Any:
    """Make gaps of codes such as -999 however they were spelled, and integers of whole numbers."""
    if codes:
        values = np.where(np.isin(values, codes), np.nan, values)
    is_whole = all((part == np.floor(part)).all() for part in (values[:100], values))
    return values.astype("int64") if is_whole and np.abs(values).max() < 1e15 else values
