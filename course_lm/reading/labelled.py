"""Open the files of Stata and SPSS, in which values have labels."""

import re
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
NO_ANSWER = re.compile(
    r"refus|know|answer|applic|missing|unsure|not sure|\b(?:n/?a|dk|niu)\b", re.I
)


def open_labelled(path: Path, said: Said) -> tuple[Source, Header, list]:
    """Return the columns, with a blank sheet and its header by which to number their rows."""
    require_within_limit(path)
    program = PROGRAMS[path.suffix.lower()]
    if program == "SPSS":
        require_extra("spss", "pyreadstat")
    try:
        codes, table = read_stata(path) if program == "Stata" else read_spss(path)
    except (ValueError, LookupError, OSError, struct.error) as error:
        reason = " ".join(str(error).split())[:400]
        raise CourseError(f"{path.name} cannot be read as a file of {program}: {reason}") from None
    if table.empty:
        raise CourseError(f"{path.name} is empty: it holds no table.")
    source = Source(path.name, b"", sheet=[[]] * len(table))
    columns = [as_column(table[name], codes[name], said) for name in table]
    return source, Header(",", list(table.columns), line=1, records_above_data=0), columns


def read_stata(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table with its codes, and with their labels."""
    codes, table = pd.read_stata(path, convert_categoricals=False), pd.read_stata(path)
    for name in codes.select_dtypes("float32"):
        # Stata's usual type holds 0.1 as 0.10000000149, which would count as over 0.1.
        places, distinct = pd.factorize(codes[name].to_numpy(), use_na_sentinel=False)
        codes[name] = distinct.astype(str).astype(float)[places]
        if table[name].dtype == "float32":
            table[name] = codes[name]
    return codes, table


def read_spss(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table with its codes, and with their labels."""
    import pyreadstat

    try:
        codes, about = pyreadstat.read_sav(str(path))
    except pyreadstat.ReadstatError as error:
        raise ValueError(error) from None
    return codes, pyreadstat.set_value_labels(codes, about)


def as_column(column: pd.Series, codes: pd.Series, said: Said) -> Any:
    """Return a factor, numbers or dates, or else text that is then typed as any file's is."""
    name = str(column.name)
    if isinstance(column.dtype, pd.CategoricalDtype) and name not in said.text:
        labels = column.astype(object).groupby(codes).first().to_dict()
        if all(isinstance(label, str) for label in labels.values()):
            return as_factor(codes, labels, said)
        return as_numbers(codes, labels, said)
    if column.dtype.kind in "fiu" and not said.needs_text(name):
        return column.to_numpy(dtype=float, na_value=np.nan)
    if column.dtype.kind in "Mm" and name not in said.text:
        return column.array
    return Text.of(name, ["" if pd.isna(cell) else spell(cell) for cell in column.tolist()])


def as_factor(codes: pd.Series, labels: dict[Any, str], said: Said) -> pd.Categorical:
    """Make the labels levels, in the order of their codes. A gap may be named by either."""
    changes, marks = said.changes(str(codes.name)), said.marks(str(codes.name))
    levels = {
        code: changes.get(label, label)
        for code, label in labels.items()
        if label not in marks and spell(code) not in marks and changes.get(label, label)
    }
    return pd.Categorical(codes.map(levels), list(dict.fromkeys(levels.values())))


def as_numbers(codes: pd.Series, labels: dict[Any, Any], said: Said) -> Text:
    """Where only some numbers have labels, 1 "never" is a number, and 6 "refused" a word."""
    name, cells = str(codes.name), {code: spell(code) for code in labels}
    for code, label in labels.items():
        is_word = isinstance(label, str) and label != code
        is_settled = cells[code] in said.marks(name) + said.kept(name)
        if is_word and not is_settled and (NO_ANSWER.search(label) or label in said.marks(name)):
            cells[code] = label
    return Text.of(name, codes.map(cells).fillna(""))
