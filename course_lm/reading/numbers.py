"""Read the columns of numbers, all with the same decimal mark."""

import contextlib
import re

import numpy as np

from course_lm.arrays import Vector
from course_lm.reading.cells import Text, is_gap
from course_lm.reading.doubts import Doubts
from course_lm.spellings import IDENTIFIER, NUMBER, SIGNS, is_number, shows_mark, to_number


def holds_numbers(column: Text, gaps: list[str]) -> bool:
    """Most cells must be numbers. Whole numbers with one such as 007 among them are codes."""
    lines = "\n".join(["", *column.cells, ""])
    is_code = not re.search(r"[.,]\d", lines) and re.search(f"\n({IDENTIFIER.pattern})\n", lines)
    return column.mostly(is_number, gaps) and not is_code


def find_mark(columns: list[Text], known: str | None, doubts: Doubts) -> str:
    """Find the decimal mark. A cell such as 2,5 shows it, and 2,500 does not."""
    sample = [cell for column in columns for cell in column.cells[:500] if is_number(cell)]
    points, commas = (sum(shows_mark(c, mark) for c in sample if mark in c) for mark in ".,")
    sep = doubts.header.sep
    if known == "," or commas >= max(1, points):
        if any("." in cell and shows_mark(cell, ",") for cell in sample):  # 1.019,75
            return ","
        likelier, unclear = ",", "."
    elif known or points or any(cell[0] in "$£" for cell in sample):
        return "."
    elif any("," in "".join(column.cells) for column in columns):
        is_decimal = sep == ";" and not any(map(has_commas_beside_hundreds, columns))
        likelier, unclear = "," if is_decimal else ".", ","
    elif not doubts.source.sheet and any(may_group(column, sep) for column in columns):
        likelier, unclear = ",", "."
    else:
        return "."
    for column in columns:
        either = column.where(
            lambda c: unclear in c and all(n.fullmatch(c) for n in NUMBER.values())
        )
        fault = f"could have a decimal mark or mark thousands. Is the decimal mark {likelier!r}?"
        doubts.add_cell(column, either, fault, decimal=likelier)
    return likelier


def has_commas_beside_hundreds(column: Text) -> bool:
    """Beside a bare 980, the cell 1,250 is likelier to be over a thousand than under two."""
    has_hundreds = any(cell.isdigit() and len(cell) == 3 for cell in column.cells)
    return has_hundreds and any("," in cell for cell in column.cells)


def may_group(column: Text, sep: str) -> bool:
    """Could 1.250 be over a thousand? It could between semicolons, or beside a bare 980."""
    pointed = [cell for cell in column.cells if "." in cell and is_number(cell)]
    bare = [cell for cell in column.cells if cell.isdigit() and 1 < len(cell) < 4]
    is_padded = any(cell.endswith("0") for cell in pointed)
    return bool(pointed) and (sep == ";" or (bool(bare) and (is_padded or sep != ",")))


def read_numbers(column: Text, mark: str, gaps: list[str], doubts: Doubts) -> Vector:
    """Convert a column. A cell that is no number is noted as a doubt."""
    cells = ["nan" if not cell or cell in gaps else cell for cell in column.cells]
    joined = "\n".join(cells)
    if not joined.encode().translate(None, f"0123456789{mark}eE+-na\n".encode()):
        with contextlib.suppress(ValueError):  # a typo, which is named below
            return np.array([cell.replace(",", ".") for cell in cells], float)[column.codes]
    values = np.array([to_number(c, mark) if NUMBER[mark].fullmatch(c) else np.nan for c in cells])
    typos = [code for code in np.flatnonzero(np.isnan(values)) if not is_gap(cells[code], gaps)]
    for code in typos[:100]:
        if is_number(cells[code]):
            fault = f"lacks the other numbers' decimal mark, {mark!r}."
            doubts.add_cell(column, column.codes == code, fault)
        else:
            doubts.add_odd_cell(column, cells[code], "is not a number")
    if signs := [sign for sign in SIGNS if sign in joined]:
        # $5 beside 7 is money, but 5% beside 7 could be 0.07, and $5 beside €7 has no one unit.
        others = [sign for sign in SIGNS if sign != signs[0]]
        odd = column.where(lambda c: "%" not in c if signs == ["%"] else set(c) & set(others))
        doubts.add_cell(column, odd & (abs(values) > 0)[column.codes], f"is not in {signs[0]}.")
    return values[column.codes]
