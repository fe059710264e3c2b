"""Open the files of Stata and SPSS, in which values have labels."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.extras import require_extra
from course_lm.reading.cells import Text
from course_lm.reading.header import Header
from course_lm.reading.options import Said
from course_lm.reading.source import Source, require_within_limit
from course_lm.reading.workbook import spell

PROGRAMS = {".dta": "Stata", ".sav": "SPSS", ".zsav": "SPSS"}


def open_labelled(path: Path, said: Said) -> tuple[Source, Header, list]:
    """Return the columns, with a blank sheet and its header by which to number their rows."""
    require_within_limit(path)
    program = PROGRAMS[path.suffix.lower()]
    if program == "SPSS":
        require_extra("spss", "pyreadstat")
    try:
        table = pd.read_stata(path) if program == "Stata" else read_spss(path)
    except (ValueError, LookupError, OSError, struct.error) as error:
        reason = " ".join(str(error).split())[:400]
        raise CourseError(f"{path.name} cannot be read as a file of {program}: {reason}") from None
    if table.empty:
        raise CourseError(f"{path.name} is empty: it holds no table.")
    source = Source(path.name, b"", sheet=[[]] * len(table))
    columns = [as_column(name, column, said) for name, column in table.items()]
    return source, Header(",", list(table.columns), line=1, records_above_data=0), columns


def read_spss(path: Path) -> pd.DataFrame:
    """Read the labels in the order of their codes, as pandas does for Stata."""
    import pyreadstat

    try:
        table, about = pyreadstat.read_sav(str(path), apply_value_formats=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(error) from None
    for name, labels in about.variable_value_labels.items():
        cells = table[name].astype(object)
        in_order = dict.fromkeys([*map(labels.get, sorted(labels)), *cells.dropna().unique()])
        table[name] = pd.Categorical(cells, list(in_order)).remove_unused_categories()
    return table


def as_column(name: str, column: pd.Series, said: Said) -> Any:
    """Keep labels in their order. Where only some numbers have one, the cells are read as typed."""
    levels = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else []
    if len(levels) and all(isinstance(level, str) for level in levels) and name not in said.text:
        changes = said.changes(name) | dict.fromkeys(said.marks(name), "")
        order = dict.fromkeys(changes.get(level, level) for level in levels)
        cells = column.astype(object).map(lambda cell: changes.get(cell, cell) or None)
        return pd.Categorical(cells, [level for level in order if level])
    if column.dtype.kind in "fiu" and not said.needs_text(name):
        return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind in "Mm" and name not in said.text:
        return column.array
    return Text.of(name, ["" if pd.isna(cell) else spell(cell) for cell in column.tolist()])
