"""Read a column of dates, when the order of day and month is clear."""

import re

import pandas as pd

from course_lm.reading.cells import Grid, distinct
from course_lm.reading.columns import cell_error, converted, mostly, without_gaps
from course_lm.reading.spellings import NAMED_MONTH, YEAR_LAST, is_date


def looks_like_dates(column: pd.Series) -> bool:
    return mostly(column, is_date)


def read_dates(column: pd.Series, dayfirst: bool | None, grid: Grid) -> pd.Series:
    column = without_gaps(column)
    cells = pd.Index(distinct(column))
    standard = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if not standard.hasnans and cells.str.len().min() >= len("2025-4-3"):
        return converted(column, standard.tz_localize(None))
    orders = [True, False] if dayfirst is None else [dayfirst]
    readings = [
        pd.to_datetime(
            [year_first(c, order) for c in cells], format="mixed", errors="coerce", utc=True
        )
        for order in orders
    ]
    best = min(readings, key=lambda dates: dates.isna().sum())
    if best.hasnans:
        fault = f"is not a date like the others. Correct it, or give text=[{column.name!r}]."
        raise cell_error(grid, column, cells[best.isna()][0], fault)
    unclear = cells.str.fullmatch(r"\d\d-\d\d-\d\d")  # the year may even come first
    if cells.str.fullmatch(r"\d\d\D\d\d\D\d\d").all() and cells.str[:2].nunique() == 1:
        unclear |= cells.str[-2:].nunique() > 2  # one day in several years, or the reverse?
    if not any(dates.hasnans for dates in readings):
        unclear |= readings[0] != readings[-1]
    if dayfirst is None and unclear.any():
        fault = (
            "could have the day or the month first, and no other date settles it. "
            "Give dayfirst=True or dayfirst=False, or write dates as 2025-04-03."
        )
        raise cell_error(grid, column, cells[unclear][0], fault)
    return converted(column, best.tz_localize(None))


def year_first(cell: str, dayfirst: bool) -> str | None:
    """Spell a date so that it has one reading, or return None if it has none."""
    if NAMED_MONTH.fullmatch(cell):
        return re.sub(r"(?<=[a-z.][- ])\d\d(?=$|,? \d\d?:)", lambda year: in_full(year[0]), cell)
    parts = YEAR_LAST.fullmatch(cell)
    if not parts:
        return cell if is_date(cell) else None
    day, month = (parts["a"], parts["b"]) if dayfirst else (parts["b"], parts["a"])
    date = f"{in_full(parts['year'])}-{month:0>2}-{day:0>2}{parts['time'] or ''}"
    return date if int(month) <= 12 else None


def in_full(year: str) -> str:
    return year if len(year) == 4 else ("20" if year < "30" else "19") + year
